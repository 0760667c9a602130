// On paper, a grid that would have to shrink past reading is cut into bands, one under another.
import { element, range } from "./dom.js";

/** In the grid's own pixels. A sheet of A4 takes this at two thirds of its size. */
const [WIDEST, BAND] = [1200, 1000];

/** @type {(shape: Element, from: number, to: number) => Element} A copy without the groups that stand elsewhere. */
function between(shape, from, to) {
  if (!shape.matches("svg, g")) return /** @type {Element} */ (shape.cloneNode(true));
  const copy = /** @type {Element} */ (shape.cloneNode());
  for (const child of shape.children) {
    const x = Number.parseFloat(child.getAttribute("transform")?.split("translate(")[1] ?? "0");
    if (x) copy.append(...(from <= x && x < to ? [child.cloneNode(true)] : []));
    else if (!from || !child.querySelector(":scope > text")) copy.append(between(child, from, to));
  }
  return copy;
}

/** @type {(grid: import("./grid.js").GridView) => void} */
export function addBands({ scroller, names, body, feet, pitch, last }) {
  const [margin, count] = [names.viewBox.baseVal.width, last[1] + 1];
  if (margin + count * pitch <= WIDEST) return;
  const number = Math.ceil(count / Math.floor((BAND - margin) / pitch));
  const width = Math.ceil(count / number) * pitch;
  const band = (/** @type {number} */ at) => {
    const rows = [body, feet].map((whole) => {
      const [own, { width: full, height }] = [between(whole, at * width, (at + 1) * width), whole.viewBox.baseVal];
      own.setAttribute("viewBox", `${at * width} 0 ${width} ${height}`);
      own.setAttribute("width", `${(+whole.getAttribute("width") * width) / full}`);
      const [row, cell] = [element("div", {}), element("div", {})];
      cell.append(own);
      row.append(whole.parentElement.previousElementSibling.cloneNode(true), cell);
      return row;
    });
    const grid = element("div", { className: "attention-pinned" });
    grid.append(...rows);
    return grid;
  };
  const bands = element("div", { className: "attention-bands" });
  bands.append(...range(0, number).map(band));
  scroller.before(bands);
}
