// Sets texts word against word. Each stays one run of real text; they lie over one another, a line
// apart, and wrap alike because the cells of a column are equally wide.
import { whenUnlocked } from "./address.js";
import { all, element, on } from "./dom.js";
import { whenPointed } from "./pointing.js";
import { showTip } from "./tip.js";
import { describe, printedWeight } from "./words.js";

/** @typedef {import("./dom.js").Found} Found */
const WORD_GAP = 5;
const GUTTER = 24;
/** @type {WeakMap<Element, {rows: HTMLElement[][], widest: number}>} */
const grids = new WeakMap();

/** @type {(text: Element, lengths: number[]) => HTMLElement[]} */
function intoCells(text, lengths) {
  const waiting = [...text.childNodes].reverse();
  const isBreak = (node) => node?.matches?.("br, .attention-pair");
  let owed = 0;
  const cells = lengths.map((length) => {
    const cell = element("span", { className: "attention-cell" });
    for (owed += length; owed > 0 && waiting.length; ) {
      const node = waiting.pop();
      if (node instanceof Text && node.length > owed) waiting.push(node.splitText(owed));
      owed -= node.textContent.length;
      if (isBreak(node)) Object.assign(cell, { opening: node });
      else cell.append(node);
    }
    return cell;
  });
  text.replaceChildren(...cells.flatMap((cell) => [Reflect.get(cell, "opening"), cell].filter(Boolean)), ...waiting.reverse());
  return cells;
}

function build(/** @type {HTMLElement} */ root) {
  const [lengths, differing] = [JSON.parse(root.dataset.cells), JSON.parse(root.dataset.differing)];
  const texts = all(root, ".attention-text");
  const rows = texts.map((text, at) => intoCells(text, lengths[at]));
  // Where one text starts a line, after a title or at a pair's second text, all do.
  rows[0].forEach((_, column) => {
    const starts = rows.map((cells) => cells[column].previousElementSibling?.matches("br, .attention-pair"));
    if (starts.includes(true)) rows.forEach((cells, at) => void (starts[at] || cells[column].before(element("span", { className: "attention-break" }))));
  });
  rows.forEach((cells, at) => {
    for (const column of differing[at]) cells[column].classList.add("attention-differs");
  });
  root.style.setProperty("--texts", `${texts.length}`);
  root.dir = getComputedStyle(texts[0]).direction;
  [...root.children].forEach((/** @type {HTMLElement} */ version, at) => {
    version.style.setProperty("--text", `${at}`);
    version.dataset.gutter = `${at + 1}\n`.repeat(lengths[0].length);
  });
  return rows;
}

function measure(/** @type {HTMLElement} */ root) {
  const rows = grids.get(root)?.rows ?? build(root);
  root.classList.add("attention-interlinear");
  for (const cell of rows.flat()) cell.style.width = "";
  // A page may be scaled by a transform, which a cell's own width knows nothing of.
  const scale = root.getBoundingClientRect().width / root.offsetWidth;
  const widths = rows[0].map((_, column) => {
    const cells = rows.map((own) => own[column]);
    const gap = cells.some((cell) => /\s$/.test(cell.textContent)) ? WORD_GAP : 0;
    return Math.ceil(Math.max(...cells.map((cell) => cell.getBoundingClientRect().width)) / scale) + gap;
  });
  for (const cells of rows) for (const [column, cell] of cells.entries()) cell.style.width = `${widths[column]}px`;
  grids.set(root, { rows, widest: Math.max(...widths) });
}

/** Where a column is wider than a line, as a whole sentence may be, each text stands by itself. */
function fit(/** @type {HTMLElement} */ root) {
  if (!root.offsetWidth) return;
  if (!grids.has(root)) measure(root);
  root.classList.toggle("attention-interlinear", grids.get(root).widest <= root.offsetWidth - GUTTER);
}

const sizes = new ResizeObserver((entries) => requestAnimationFrame(() => entries.forEach(({ target }) => void fit(/** @type {HTMLElement} */ (target)))));
const roots = () => all(document, "div.attention-aligned[data-cells]");

export function start() {
  if (document.readyState === "loading") return on("DOMContentLoaded", start);
  for (const root of roots()) {
    fit(root);
    sizes.observe(root);
  }
}

whenUnlocked.push(start);
document.fonts.addEventListener("loadingdone", () => {
  for (const root of roots().filter((own) => own.offsetWidth)) {
    measure(root);
    fit(root);
  }
});
whenPointed.push((mark) => {
  const cell = /** @type {HTMLElement} */ (mark?.dataset.weight && mark.closest(".attention-cell"));
  if (!cell) return;
  const { rows } = grids.get(cell.closest(".attention-aligned"));
  const column = Math.max(...rows.map((cells) => cells.indexOf(cell)));
  const others = rows.flatMap((cells, at) => {
    const words = cells[column] === cell ? [] : all(cells[column], "[data-weight]");
    return words.length ? `text ${at + 1}: ${words.map((word) => `${word.textContent} ${printedWeight(word)}`).join(", ")}` : [];
  });
  showTip(mark, [...describe(mark).lines, ...others]);
});
