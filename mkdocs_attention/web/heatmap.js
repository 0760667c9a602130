// The heatmap: pointing at cells, pinning one, and sorting.
import { keyFor, placeOf } from "./address.js";
import { drawContexts } from "./context.js";
import { all, clamp, on } from "./dom.js";
import { GridView } from "./grid.js";
import { drawCells, drawLegend, markBox, SIDE } from "./heatmap_cells.js";
import { estimate } from "./numbers.js";
import { outline } from "./shapes.js";
import { clearTop, scrollDown } from "./sight.js";
import { register } from "./views.js";

/** @typedef {[row: number, column: number]} Cell Counted as Python drew them, whatever the sort. */
const STATES = { "-1": "absent", "-2": "not read" };
/** The room between a cell and the charts, and that which its tip needs. */
const [GAP, TIP] = [12, 60];
/** @type {Heatmap | undefined} The one that the reader was on last. */
let latest;

class Heatmap extends GridView {
  /** @type {Cell | null} */
  pinned = null;

  constructor(/** @type {HTMLElement} */ root) {
    /** @type {import("./heatmap_cells.js").Data} */
    const data = JSON.parse(root.dataset.grid);
    super(root, data, true);
    this.data = data;
    for (const [at, column] of data.documents.entries()) column.name ??= `${at + 1}. ${column.title}`;
    this.encoding = data.encodings[0];
    /** It lasts, since a tip hangs on it. */
    this.cursor = this.frame([0, 0], "cursor", SIDE);
    this.order = { rows: data.orders.rows[0], columns: data.orders.columns[0] };
    this.charts = all(root, ".attention-context");
    this.panel = this.charts[0].parentElement;
    this.ids = data.documents.map(({ id }) => id);
  }

  /** @returns {Cell | null} Its row is undefined on a column's glyph. */
  get cell() {
    return this.place && [this.order.rows[this.place[0]], this.order.columns[this.place[1]]];
  }

  /** The place of a cell's word among its document's; below zero, or undefined, if it has none. */
  slot(/** @type {Cell | null} */ cell) {
    return cell ? this.data.documents[cell[1]].cells[cell[0]] : undefined;
  }

  /** What stands for the reader's cell. */
  element(/** @type {Cell} */ [row, column]) {
    return row === undefined ? this.feet.children[column] : this.cursor;
  }

  showPlace() {
    const { cell } = this;
    this.drawOverlay();
    if (!cell) return this.float();
    const [{ name, verdict, weights, errors }, slot] = [this.data.documents[cell[1]], this.slot(cell)];
    if (slot >= 0) this.chart(cell);
    if (slot === undefined) this.tell(this.element(cell), [name, verdict]);
    else this.tell(this.element(cell), [`${this.data.rows[cell[0]]}: ${STATES[slot] ?? `weight ${estimate(weights[slot], errors?.[cell[0]])}`}`, name]);
    this.float();
  }

  /** Charts that would change below the window's edge float up, clear of the reader's cell. */
  float() {
    const { panel, cell } = this;
    latest = this;
    panel.style.removeProperty("translate");
    const [own, mark] = [panel, cell ? this.element(cell) : panel].map((part) => part.getBoundingClientRect());
    const floats = !!cell && own.bottom > innerHeight + 1 && mark.top < innerHeight;
    panel.classList.toggle("attention-floating", floats);
    if (!floats) return;
    const [under, over] = [innerHeight - own.height, mark.top - TIP - own.height];
    const top = under >= mark.bottom + GAP ? under : clearTop() - over < mark.bottom + GAP - under ? over : mark.bottom + GAP;
    panel.style.translate = `0 ${Math.round(top - own.top)}px`;
  }

  /** The keyboard may move the page, so it brings the charts too, as far as the cell stays in sight. */
  bringIntoSight() {
    super.bringIntoSight();
    if (!this.cell) return;
    this.panel.style.removeProperty("translate");
    const room = this.element(this.cell).getBoundingClientRect().top - clearTop();
    scrollDown(clamp(this.panel.getBoundingClientRect().bottom - innerHeight, 0, room));
    this.float();
  }

  pressPlace(/** @type {boolean} */ byTouch) {
    const again = String(this.cell) === String(this.pinned);
    // A finger cannot hover, so once a cell is pinned its taps only point.
    if (!(this.slot(this.cell) >= 0) || (byTouch && this.pinned && !again)) return;
    this.pinned = again ? null : this.cell;
    this.drawOverlay();
    this.chart(this.cell);
    this.float();
  }

  state() {
    return this.pinned ? { pin: keyFor(this.data.rows, this.pinned[0]), in: keyFor(this.ids, this.pinned[1]) } : {};
  }

  restore(/** @type {import("./address.js").Asked} */ asked) {
    /** @type {Cell} */
    const cell = [placeOf(this.data.rows, asked("pin")), placeOf(this.ids, asked("in"))];
    if (cell.includes(-1) || this.slot(cell) < 0) return;
    this.pinned = cell;
    this.rest = [this.order.rows.indexOf(cell[0]), this.order.columns.indexOf(cell[1])];
    this.scrollTo(this.rest);
    this.drawOverlay();
    this.chart(cell);
  }

  chart(/** @type {Cell} */ current) {
    const contexts = [current, this.pinned].map((cell) => cell && { ...this.data.documents[cell[1]], centre: this.slot(cell) });
    drawContexts(this.charts, contexts, this.data.signed);
  }

  drawOverlay() {
    const { order, pitch, place, pinned, cursor } = this;
    const frames = pinned ? [this.frame([order.rows.indexOf(pinned[0]), order.columns.indexOf(pinned[1])], "dashed", SIDE)] : [];
    if (place?.[0] < this.rowCount) {
      cursor.setAttribute("x", `${place[1] * pitch}`);
      cursor.setAttribute("y", `${place[0] * pitch}`);
      frames.unshift(cursor);
    }
    this.overlay.replaceChildren(...this.ghosts(), ...frames);
  }

  /** The current cell's bar or square, laid over every other cell that has one. */
  ghosts() {
    const { cell, data, order, pitch } = this;
    const column = this.slot(cell) >= 0 && data.documents[cell[1]];
    const mark = column && markBox(data, this.encoding, column, column.weights[this.slot(cell)]);
    if (!mark) return [];
    const [x, y, width, height] = mark;
    const box = `h${width}v${height}h${-width}z`;
    const steps = order.columns.flatMap((column, across) =>
      order.rows.map((row, down) => (this.slot([row, column]) < 0 ? "" : `M${across * pitch + x} ${down * pitch + y}${box}`)),
    );
    return [outline(steps.join(""), "")];
  }

  pick(/** @type {HTMLSelectElement} */ { dataset: { pick }, selectedIndex }) {
    if (pick === "cell") {
      this.encoding = this.data.encodings[selectedIndex];
      drawLegend(this.data, this.data.legends[selectedIndex], this.root.querySelector(".attention-legend"));
    } else {
      this.order[pick] = this.data.orders[pick][selectedIndex];
      this.order[pick].forEach((index, place) => {
        const transform = pick === "rows" ? `translate(0 ${place * this.pitch})` : `translate(${place * this.pitch} 0)`;
        (pick === "rows" ? this.names : this.feet).children[index].setAttribute("transform", transform);
      });
    }
    this.body.replaceChildren(drawCells(this.data, this.encoding, this.order));
    this.drawOverlay();
  }

  table() {
    const ifSigned = (cell) => (this.data.signed ? [cell] : []);
    const isSampled = this.data.documents.some(({ errors }) => errors);
    const ifSampled = (cell) => (isSampled ? [cell] : []);
    const rows = this.order.columns.flatMap((column) => {
      const { id, target, title, cells, weights, errors } = this.data.documents[column];
      return this.order.rows.map((row) => [id, ...ifSigned(target), title, this.data.rows[row], weights[cells[row]], STATES[cells[row]] ?? "read", ...ifSampled(errors?.[row])]);
    });
    return [["document", ...ifSigned("target"), "title", "word", "weight", "state", ...ifSampled("standard error")], ...rows];
  }
}

register("heatmap", Heatmap);
on("scroll", () => latest?.place && latest.float());
