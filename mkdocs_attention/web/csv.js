// The table that render/csv.py writes, for the panels that are on show.
import { all } from "./dom.js";
import { traceTable } from "./traces.js";
import { viewAround } from "./views.js";

/** @typedef {import("./views.js").Table} Table */
/** @typedef {Record<string, string>} Keys Those of the facets around a table. */

function cell(/** @type {Table[0][0]} */ value) {
  if (typeof value !== "string") return String(value ?? "");
  // An apostrophe keeps a spreadsheet from running a text as a formula.
  const text = /^(\s*[=+\-@＝＋－＠]|[\t\r])/.test(value) ? `'${value}` : value;
  return /[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** @type {(text: Element) => Table} */
function wordTable(text) {
  // A lane, such as a sentence's, has more columns for its words.
  const lane = (word) => JSON.parse(word?.closest("[data-layout=lanes] > div")?.querySelector("[data-columns]").dataset.columns ?? "{}");
  const words = all(text, "[data-weight]");
  const more = (word) => ({ ...lane(word), ...(word?.dataset.error && { "standard error": +word.dataset.error }) });
  const rows = words.map((word, at) => [at + 1, word.textContent, +word.dataset.weight, ...Object.values(more(word))]);
  return [["position", "word", "weight", ...Object.keys(more(words[0]))], ...rows];
}

/**
 * Nothing, if the element only holds others.
 * @type {(element: HTMLElement) => Table | Promise<Table> | undefined}
 */
function tableOf(element) {
  if (element.dataset.numbers) return JSON.parse(element.dataset.numbers);
  return element.matches(".attention-text") ? wordTable(element) : viewAround(element)?.table();
}

/** @type {(parent: Element, outer: Keys) => Promise<[Keys, Table][]>} */
async function tablesWithin(parent, outer) {
  const found = all(parent, ":scope > :not([hidden], details, svg:not([data-numbers]))").map(async (element) => {
    const keys = { ...outer, ...JSON.parse(element.dataset.facet ?? "{}") };
    if (element.matches(".attention-packed")) return tablesWithin(await Reflect.get(window.mkdocsAttention, "swap").everyVariant(element), keys);
    const table = await tableOf(element);
    return table ? [/** @type {[Keys, Table]} */ ([keys, table])] : tablesWithin(element, keys);
  });
  return (await Promise.all(found)).flat();
}

/** With a byte-order mark, without which Excel misreads UTF-8. */
export async function figureCsv(/** @type {Element} */ body) {
  // A fixed figure carries its tables.
  const packed = JSON.parse(body.querySelector("[data-tables]")?.getAttribute("data-tables") ?? "null");
  /** @type {[Keys, Table][]} */
  const found = packed?.map(([keys, own]) => [keys, Array.isArray(own) ? own : traceTable(own)]) ?? (await tablesWithin(body, {}));
  const tables = found.filter(([, table]) => table.length > 1);
  const columns = [...new Set([...tables.flatMap(([keys]) => Object.keys(keys)), ...tables.flatMap(([, [own]]) => own)])];
  const rows = tables.flatMap(([keys, [own, ...rest]]) => {
    const places = columns.map((name) => own.indexOf(name));
    return rest.map((row) => places.map((place, at) => (place < 0 ? keys[columns[at]] : row[place])));
  });
  return `\ufeff${[columns, ...rows].map((row) => `${row.map(cell).join(",")}\r\n`).join("")}`;
}
