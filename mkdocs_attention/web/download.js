// Saves a figure as the reader sees it. Both files are made from the page, so they can hold
// nothing that the page does not.
import { figureCsv } from "./csv.js";
import { all, element } from "./dom.js";
import { point } from "./pointing.js";
import { figureSvg } from "./trace.js";
import { viewAround } from "./views.js";

const SCRIPT = /** @type {HTMLScriptElement} */ (document.currentScript)?.src;

/**
 * Its first words, in about `most` characters at the most.
 * @type {(text: string, most: number) => string}
 */
function slug(text, most) {
  const whole = [...(text.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? []).join("-")];
  const cut = whole.slice(0, most + 1).join("");
  return whole.length > most ? cut.replace(/-[^-]*$/, "") : cut;
}

/** Options that would be cut to the same name are told apart by their numbers. */
function picked(/** @type {HTMLSelectElement} */ select) {
  const { dataset, options, selectedIndex } = select;
  // A view's own keys are bare numbers, which would say little.
  const keys = dataset.keys && !viewAround(select) ? JSON.parse(dataset.keys) : [...options].map((option) => option.text);
  const names = keys.map((key) => slug(key, 40));
  const name = names[selectedIndex];
  return `${dataset.pick} ${name} ${names.indexOf(name) === names.lastIndexOf(name) ? "" : selectedIndex + 1}`;
}

/** Its path within the site, whose root it shares with this script. */
function pageName() {
  const steps = location.pathname.replace(/(\/index)?(\.html?)?\/?$/, "").split("/");
  const root = SCRIPT ? new URL(SCRIPT).pathname.split("/") : steps.slice(0, -1);
  const own = steps.findIndex((step, at) => step !== root[at]);
  return own < 0 ? "" : decodeURIComponent(steps.slice(own).join(" "));
}

/** The page, the figure, and what the reader has picked. */
function fileName(/** @type {HTMLElement} */ figure) {
  const own = figure.id || `${[...document.querySelectorAll("figure.attention")].indexOf(figure) + 1} ${figure.dataset.idiom}`;
  const shown = (selector) => all(figure, selector).filter((inner) => !inner.closest("[hidden]"));
  const views = new Set(shown("[data-weight]").map(viewAround));
  const isEdited = shown("[data-document]").some((inner) => inner.dataset.facet?.includes('"document":"edited"'));
  // A swap's picker is hidden while its word has a list.
  const swaps = all(figure, "[data-pick^=swap-]").filter((own) => own.selectedIndex && !own.closest("[data-when][hidden]"));
  const pickers = [...shown("[data-pick]").filter((own) => !(isEdited && own.dataset.pick === "document")), ...swaps];
  const picks = [isEdited ? "edited" : "", ...new Set(pickers.map(picked)), ...[...views].flatMap((view) => view?.choices() ?? [])];
  return [slug(pageName(), 70) || "index", slug(own, 40), slug(picks.join(" "), 120)].filter(Boolean).join("-");
}

/** @type {(figure: HTMLElement, format: string) => Promise<boolean>} Says whether it could. */
export async function save(figure, format) {
  const [body] = all(figure, ".attention-body");
  point();
  const text = format === "svg" ? figureSvg(body) : await figureCsv(body);
  // A view whose data did not load has said so. Half a table would mislead.
  if (format === "csv" && all(body, "[role=alert]").some((alert) => !alert.closest("[hidden]"))) return false;
  const href = URL.createObjectURL(new Blob([text], { type: format === "svg" ? "image/svg+xml" : "text/csv" }));
  element("a", { href, download: `${fileName(figure)}.${format}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  return true;
}
