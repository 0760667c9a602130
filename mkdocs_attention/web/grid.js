// Moving through a pinned grid by pointer, finger and keys. Its cells are not marks: there are too many.
import { addBands } from "./bands.js";
import { all, clamp, isPress, isShortcut, on, within } from "./dom.js";
import { picture, rect } from "./shapes.js";
import { reveal } from "./sight.js";
import { hideTip, showTip } from "./tip.js";
import { View, viewAround } from "./views.js";

/** @typedef {[row: number, column: number]} Place Counted as the grid now stands. */
const FAR = 1e6;
const STEPS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0], Home: [0, -FAR], End: [0, FAR] };

export class GridView extends View {
  /** @type {Place | null} */
  place = null;
  /** @type {Place | null} Where the keys were last, or a click. They go on from there. */
  rest = null;

  /**
   * @param {HTMLElement} root
   * @param {{pitch: number}} data What Python gives the view.
   * @param {boolean} withFeet Whether the columns' names can be pointed at, as one more row.
   */
  constructor(root, { pitch }, withFeet = false) {
    super(root);
    this.pitch = pitch;
    this.scroller = root.querySelector(".attention-pinned");
    if (!this.scroller) return;
    const [names, body, , feet] = this.scroller.querySelectorAll("svg");
    this.names = names;
    this.body = body;
    this.feet = feet;
    this.rowCount = this.names.children.length;
    this.last = [this.rowCount - (withFeet ? 0 : 1), this.feet.children.length - 1];
    this.overlay = picture([], body.viewBox.baseVal.height, body.viewBox.baseVal.width);
    this.overlay.classList.add("attention-overlay");
    this.body.after(this.overlay);
  }

  /** How far apart the cells are on the screen, where the grid is fitted to its room. */
  get drawnPitch() {
    return (this.pitch * this.body.getBoundingClientRect().width) / this.body.viewBox.baseVal.width;
  }

  /** Draw what shows that the reader is on `place`, or nowhere. */
  showPlace() {}

  pressPlace(/** @type {boolean} */ _byTouch) {}

  /** @type {(place: Place, paint: string, side?: number) => SVGElement} */
  frame([row, column], paint, side = this.pitch) {
    return rect(column * this.pitch, row * this.pitch, side, side, paint);
  }

  /** @type {(mark: Element, lines: string[]) => void} */
  tell(mark, lines) {
    this.told = mark;
    showTip(mark, lines);
  }

  moveTo(/** @type {Place | null} */ place) {
    if (String(place) === String(this.place)) return;
    this.place = place;
    if (!place) hideTip(this.told);
    this.showPlace();
  }

  /** @type {(event: MouseEvent & {target: Element}) => Place | null} */
  placeAt({ target, clientX, clientY }) {
    const [box, pitch] = [this.body.getBoundingClientRect(), this.drawnPitch];
    const column = clamp(Math.floor((clientX - box.left) / pitch), 0, this.last[1]);
    if (this.body.contains(target)) return [clamp(Math.floor((clientY - box.top) / pitch), 0, this.rowCount - 1), column];
    return this.feet.contains(target) && this.last[0] === this.rowCount ? [this.rowCount, column] : null;
  }

  step(/** @type {number[]} */ by) {
    const from = this.place ?? this.rest;
    this.rest = /** @type {Place} */ (by.map((step, side) => (from || step === FAR ? clamp((from?.[side] ?? 0) + step, 0, this.last[side]) : 0)));
    this.scrollTo(this.rest);
    this.moveTo(this.rest);
    this.bringIntoSight();
  }

  bringIntoSight() {
    if (this.place) reveal(this.overlay.querySelector(".cursor") ?? this.told);
  }

  scrollTo(/** @type {Place} */ [row, column]) {
    const { drawnPitch: pitch, scroller } = this;
    // The names cover the scroller's left and bottom edges.
    const [across, down] = [scroller.clientWidth - this.names.getBoundingClientRect().width, scroller.clientHeight - this.feet.getBoundingClientRect().height];
    scroller.scrollLeft = clamp(scroller.scrollLeft, (column + 1) * pitch - across, column * pitch);
    scroller.scrollTop = clamp(scroller.scrollTop, (row + 1) * pitch - down, row * pitch);
  }
}

/** @type {GridView | undefined} */
let active;

/** The grid that an event is in. The reader has then left any other. */
function enter(/** @type {Event} */ event) {
  const view = /** @type {GridView | undefined} */ (viewAround(within(event, ".attention-pinned")));
  if (view !== active) active?.moveTo(null);
  active = view;
  return view;
}

on("pointermove", (event) => event.pointerType === "touch" || enter(event)?.moveTo(active.placeAt(event)));
on("click", (event) => {
  enter(event)?.moveTo(active.placeAt(event));
  if (!active) return;
  active.rest = active.place ?? active.rest;
  active.pressPlace(event.pointerType === "touch");
});
on("focusin", (event) => {
  if (!event.target.matches?.(":focus-visible") || !enter(event)) return;
  active.step([0, 0]);
  // The browser scrolls to the whole grid after this event.
  requestAnimationFrame(() => active?.bringIntoSight());
});
on("focusout", () => active?.moveTo(null));
on("keydown", (event) => {
  if (event.key === "Escape") return active?.moveTo(null);
  if (isShortcut(event) || !(event.key in STEPS || isPress(event)) || !enter(event)) return;
  if (isPress(event)) active.pressPlace(false);
  else active.step(STEPS[event.key]);
  event.preventDefault();
});

const unband = () => all(document, ".attention-bands").forEach((bands) => void bands.remove());
addEventListener("afterprint", unband);
addEventListener("beforeprint", () => {
  unband();
  for (const view of all(document, ".attention-pinned").map(viewAround)) if (view instanceof GridView) addBands(view);
});
