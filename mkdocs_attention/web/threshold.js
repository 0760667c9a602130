// `threshold`: the reader moves it, and the counts, the markers and the missed records follow.
import { keyFor, placeOf, remember, whenUnlocked } from "./address.js";
import { all, element, on, within } from "./dom.js";
import { recallMarker, scoreMarker, scorePlace } from "./threshold_marks.js";
import { percent } from "./thresholds.js";
import { register, View, viewAround } from "./views.js";

/** @typedef {[threshold: number | null, text: string, read: number, found: number]} Stop */
/** @typedef {[named: number, score: number, text: string, isFound: number]} Hard A sought record with a low score. */
/** @typedef {{name: string, axis: import("./threshold_marks.js").Axis, stops: Stop[], own: number, hardest: Hard[]}} Model */
const ROOT = "div.attention-threshold";
const Z = 1.959963984540054;
const COLUMNS = ["model", "threshold", "own", "read", "saved", "found", "missed", "recall", "document", "title", "probability"];

const count = (/** @type {number} */ value) => value.toLocaleString("en");
const share = (/** @type {number} */ value) => (value > 0 && value < 0.005 ? "<1%" : value >= 0.995 && value < 1 ? ">99%" : percent(value, 0));
const quiet = (/** @type {string} */ textContent) => element("bdi", { className: "attention-quiet", textContent });

/** @type {(found: number, sought: number) => string} As core/results/scores.py has it. */
function wilson(found, sought) {
  const [centre, spread] = [found + Z ** 2 / 2, Z * Math.sqrt((found * (sought - found)) / sought + Z ** 2 / 4)];
  return [-spread, spread].map((end) => percent(Math.abs(centre + end) / (sought + Z ** 2), 1).slice(0, -1)).join("–");
}

class Threshold extends View {
  /** @type {Map<number, HTMLElement>} The lines of the missed records, by their place among those named. */
  lines = new Map();
  opened = -1;

  constructor(/** @type {HTMLElement} */ root) {
    super(root);
    /** @type {{records: number, sought: number, frame: number[], named: string[][], opening: number, models: Model[]}} The first so many `named` open into their text. */
    this.data = JSON.parse(root.dataset.sweep);
    this.ids = this.data.named.map(([id]) => id);
    this.rules = all(root, ".attention-outcome .attention-facts > :first-child > .attention-note").map((note) => note.textContent);
    const controls = all(root, ":scope > .attention-controls")[0] ?? root.insertAdjacentElement("afterbegin", element("div", { className: "attention-controls" }));
    this.slider = element("input", { type: "range", min: "0", autocomplete: "off", oninput: () => this.move(this.slider.valueAsNumber) });
    this.back = element("button", { type: "button", textContent: "Reset to the model's own", onclick: () => this.move(this.model.own) });
    const label = element("label", { className: "attention-slider" });
    label.append(element("span", { textContent: "Threshold" }), this.slider);
    controls.append(label, this.back);
    root.dataset.live = "";
    this.pick(all(controls, "select")[0]);
  }

  /** Each model has scores of its own, so a threshold does not carry over. */
  pick(/** @type {import("./dom.js").Found | undefined} */ select) {
    this.chosen = select?.selectedIndex ?? 0;
    this.model = this.data.models[this.chosen];
    this.slider.max = `${this.model.stops.length - 1}`;
    this.lines.clear();
    this.opened = -1;
    this.part(".attention-missed > .attention-list").replaceChildren();
    this.move(this.model.own);
  }

  /** The chosen model's. */
  part(/** @type {string} */ selector) {
    return all(this.root, selector)[this.chosen];
  }

  get missed() {
    const { hardest, stops, own } = this.model;
    return hardest.filter(([, score, , isFound]) => (this.at === own ? !isFound : score < stops[this.at][0]));
  }

  move(/** @type {number} */ at) {
    this.at = at;
    const [{ records, sought, frame }, { stops, own, axis }, missed] = [this.data, this.model, this.missed];
    const [threshold, text, read, found] = stops[at];
    const [saved, recall] = [records - read, percent(found / sought, 1)];
    const tiles = [[text], [count(saved), `(${share(saved / records)})`], [count(sought - found)], [recall, wilson(found, sought)]];
    const facts = this.part(".attention-outcome .attention-facts");
    all(facts, ".attention-figure").forEach((tile, place) => {
      const [value, beside] = tiles[place];
      tile.replaceChildren(value, ...(beside ? [element("bdi", { className: "attention-interval", textContent: ` ${beside}` })] : []));
    });
    facts.querySelector(".attention-note").textContent = at === own ? this.rules[this.chosen] : "Threshold, with hindsight";
    this.slider.value = `${at}`;
    const counts = `${count(saved)} of ${count(records)} records saved, ${count(sought - found)} of ${count(sought)} missed, recall ${recall}`;
    this.slider.setAttribute("aria-valuetext", `${text}${at === own ? ", the model's own" : ""}: ${counts}`);
    // Not `disabled`, which would drop the keyboard's place.
    this.back.setAttribute("aria-disabled", `${at === own}`);
    this.root.querySelector(".attention-recall .attention-marker").replaceChildren(...recallMarker(frame, read / records, found / sought));
    this.part(".attention-scores .attention-marker").replaceChildren(...scoreMarker(frame, axis, threshold, missed.map(([, score]) => score)));
    this.list(missed, sought - found);
  }

  /** @type {(missed: Hard[], total: number) => void} */
  list(missed, total) {
    const lines = missed.map((own) => this.lines.get(own[0]) ?? this.lines.set(own[0], this.line(own)).get(own[0]));
    const textContent = total ? `And ${count(total - lines.length)} more.` : "None.";
    const note = total > lines.length || !total ? [element("div", { className: "attention-note", textContent })] : [];
    this.part(".attention-missed > .attention-list").replaceChildren(...lines, ...note);
  }

  line(/** @type {Hard} */ [place, , chance]) {
    const [id, name] = this.data.named[place];
    const words = [quiet(`${chance} `), name, quiet(name === id ? "" : ` · ID ${id}`)];
    const line = element("div", { className: "attention-plain", dir: "auto" });
    if (place < this.data.opening) {
      const button = line.appendChild(element("button", { type: "button", onclick: () => this.open(place === this.opened ? -1 : place) }));
      button.setAttribute("aria-expanded", "false");
      button.append(...words);
    } else line.appendChild(element("div", { className: this.data.opening ? "attention-shut" : "" })).append(...words);
    return line;
  }

  /** One at a time. The texts come at the first asking. */
  async open(/** @type {number} */ place) {
    this.opened = place;
    if (this.texts) return this.showOpened();
    await this.once(async () => {
      this.texts = (await this.load()).texts;
      this.showOpened();
    });
  }

  showOpened() {
    for (const [place, line] of this.lines) {
      line.querySelector(".attention-excerpt")?.remove();
      line.querySelector("button")?.setAttribute("aria-expanded", `${place === this.opened}`);
      if (place !== this.opened) continue;
      line.append(element("div", { className: "attention-excerpt", dir: "auto", textContent: this.texts[place] || "It has only its title." }));
      if (line.isConnected) line.parentElement.scrollTop += line.getBoundingClientRect().top - line.parentElement.getBoundingClientRect().top;
    }
  }

  /** Goes to the stop for which `place` is nearest to a value. */
  seek(/** @type {(stop: Stop) => number} */ place, /** @type {number} */ value) {
    const gaps = this.model.stops.map((stop) => (stop[0] === null ? Infinity : Math.abs(place(stop) - value)));
    const at = gaps.indexOf(Math.min(...gaps));
    if (at >= 0 && at !== this.at) this.move(at);
  }

  /** @type {(chart: Element, x: number) => void} */
  dragTo(chart, x) {
    const { left, width } = chart.getBoundingClientRect();
    const isRecall = chart.closest(".attention-recall");
    this.seek(([threshold, , read]) => (isRecall ? read / this.data.records : scorePlace(this.model.axis, threshold)), (x - left) / width);
  }

  state() {
    const threshold = this.at === this.model.own ? "" : this.model.stops[this.at][0];
    return { threshold, open: this.lines.get(this.opened)?.isConnected ? keyFor(this.ids, this.opened) : "" };
  }

  restore(/** @type {import("./address.js").Asked} */ asked) {
    const wanted = Number.parseFloat(asked("threshold"));
    if (wanted >= 0 && wanted <= 1) this.seek(([threshold]) => threshold, wanted);
    const place = placeOf(this.ids, asked("open"));
    if (this.lines.get(place)?.querySelector("button")) this.open(place);
  }

  choices() {
    return this.at === this.model.own ? [] : ["threshold", this.model.stops[this.at][0]];
  }

  table() {
    const { records, sought, named, models } = this.data;
    const rows = models.flatMap((model) => {
      const { name, stops, own, hardest } = model;
      const [at, missed] = model === this.model ? [this.at, this.missed] : [own, hardest.filter(([, , , isFound]) => !isFound)];
      return [
        ...stops.map(([threshold, , read, found], place) => [name, threshold, +(place === own), read, records - read, found, sought - found, found / sought]),
        ...missed.map(([place, score]) => [name, stops[at][0], ...Array(6).fill(null), ...named[place], score]),
      ];
    });
    return [COLUMNS, ...rows];
  }
}

register("threshold", Threshold);

/** @type {{view: Threshold, chart: Element, from: number} | undefined} */
let drag;
on("pointerdown", (event) => {
  const chart = within(event, `${ROOT} svg`);
  if (!chart || event.button || !event.isPrimary) return;
  const view = /** @type {Threshold} */ (viewAround(chart));
  drag = { view, chart, from: view.at };
  chart.setPointerCapture(event.pointerId);
  // A finger may yet turn out to be scrolling.
  if (event.pointerType !== "touch") view.dragTo(chart, event.clientX);
});
on("pointermove", (event) => event.isPrimary && drag?.view.dragTo(drag.chart, event.clientX));
on("pointerup", (event) => {
  if (!drag || !event.isPrimary) return;
  drag.view.dragTo(drag.chart, event.clientX);
  // The arrow keys go on from here.
  if (event.pointerType !== "touch") drag.view.slider.focus({ preventScroll: true });
  drag = undefined;
});
on("pointercancel", () => {
  drag?.view.move(drag.from);
  remember(drag?.chart);
  drag = undefined;
});

/** This runs again for each page that instant navigation brings, and each notebook cell. */
export function start() {
  if (document.readyState === "loading") return on("DOMContentLoaded", start);
  for (const root of all(document, ROOT)) viewAround(root);
}
whenUnlocked.push(start);
