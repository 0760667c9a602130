// An input and its output in running text: the word that the reader is on lights those that led to it.
import { all, element, on } from "./dom.js";
import { estimate, round } from "./numbers.js";
import { pointed } from "./pointing.js";
import { strengthOf } from "./scale.js";
import { showTip } from "./tip.js";
import { errorsOf, trace, traceTable } from "./traces.js";
import { register, View, viewAround } from "./views.js";
import { setError, wordShape } from "./word_marks.js";
import { describe, named } from "./words.js";

/** @typedef {import("./dom.js").Found} Found */
const WHOLE = -1;
/** As many words as a frame has time to paint. */
const AT_ONCE = 100;
/** @type {Output | undefined} The view whose output the reader is in. */
let previewing;

class Output extends View {
  shown = WHOLE;
  /** @type {number[]} The places of the words that still show another view. */
  waiting = [];

  constructor(/** @type {HTMLElement} */ root) {
    super(root);
    /** @type {import("./traces.js").Packed} */
    this.packed = JSON.parse(root.dataset.traces);
    /** @type {{curve: string, invert: boolean, bar: number, top: number, words: {top: number, legend: string}[]}} */
    this.views = JSON.parse(root.dataset.views);
    const [input, output] = all(root, ".attention-text");
    this.text = output;
    this.inputs = all(input, "[data-weight]");
    this.outputs = all(output, "[data-tip]");
    this.words = [...this.inputs, ...this.outputs];
    this.whole = this.inputs.map((word) => +word.dataset.weight);
    [this.weights, this.errors] = [this.whole, errorsOf(this.packed, WHOLE)];
    this.select = all(root, "[data-pick=word]")[0];
    this.readout = all(root, ".attention-readout")[0];
    this.readout.setAttribute("role", "status");
    this.atRest = { legend: root.querySelector(".attention-legend").outerHTML, hint: this.readout.textContent };
  }

  get pinned() {
    return this.select.selectedIndex - 1;
  }

  /** Views side by side show the same word, as far as their outputs agree. */
  together(/** @type {number} */ at) {
    const linked = this.root.closest("[data-linked]");
    const views = /** @type {Output[]} */ (linked ? all(linked, "div.attention-written").map(viewAround) : [this]);
    return views.map((view) => ({ view, own: view === this || view.upTo(at) === this.upTo(at) ? at : WHOLE }));
  }

  upTo(/** @type {number} */ at) {
    return this.outputs.slice(0, at + 1).map((word) => word.textContent).join(" ");
  }

  preview(/** @type {number} */ at) {
    if (previewing !== this) previewing?.leave();
    previewing = this;
    for (const { view, own } of this.together(at)) view.show(view.pinned === WHOLE ? own : view.pinned);
  }

  leave() {
    previewing = undefined;
    for (const { view } of this.together(WHOLE)) view.show(view.pinned);
  }

  pin(/** @type {number} */ at) {
    for (const { view, own } of this.together(at)) {
      view.select.selectedIndex = own + 1;
      view.show(own);
      view.paintSome(Infinity);
    }
  }

  show(/** @type {number} */ at) {
    const { root, views } = this;
    if (at !== this.shown) {
      // The words must not move under the pointer as the lines above them change.
      const guide = this.readout.parentElement;
      guide.style.height = at === WHOLE ? "" : `${guide.getBoundingClientRect().height}px`;
      const before = at === WHOLE ? this.shown : WHOLE;
      this.shown = at;
      this.weights = at === WHOLE ? this.whole : trace(this.packed, at);
      this.errors = errorsOf(this.packed, at);
      const { top, legend } = views.words[at] ?? { top: views.top, legend: this.atRest.legend };
      this.top = top;
      const centre = this.words.includes(pointed()) ? this.words.indexOf(pointed()) : this.inputs.length + Math.max(at, before);
      this.waiting = [...this.words.keys()].sort((a, b) => Math.abs(a - centre) - Math.abs(b - centre));
      this.paintSome();
      this.outputs.forEach((word, place) => void word.classList.toggle("attention-explained", place === at));
      // Only its content: a new element here would have the browser restyle every word.
      root.querySelector(".attention-legend").replaceChildren(...element("template", { innerHTML: legend }).content.firstChild.childNodes);
      root.dataset.shown = this.upTo(at);
    }
    const said = at === WHOLE ? this.atRest.hint : this.summary();
    if (said !== this.readout.textContent) this.readout.textContent = said;
  }

  /** A long text is painted over several frames, from the reader's word outwards. */
  paintSome(count = AT_ONCE) {
    const { waiting } = this;
    for (const place of waiting.splice(0, count)) {
      this.paint(this.words[place], this.weights[place]);
      setError(this.words[place], this.errors[place]);
    }
    if (waiting.length) requestAnimationFrame(() => setTimeout(() => waiting === this.waiting && this.paintOn()));
  }

  paintOn() {
    this.paintSome();
    const view = /** @type {Output} */ (viewAround(pointed()));
    if (!this.waiting.length && view instanceof Output) view.tellInput(pointed());
  }

  /** A word's rank and twins are read from the page, so they wait until that is painted. */
  tellInput(/** @type {Found} */ mark) {
    const at = this.inputs.indexOf(mark);
    if (at < 0) return;
    const { lines } = describe(mark);
    const isPainted = this.together(WHOLE).every(({ view }) => !view.waiting.length);
    showTip(mark, isPainted ? lines : [lines[0], `weight ${estimate(this.weights[at], this.errors[at])}`]);
  }

  /** @type {(word: Found, value: number | undefined) => void} */
  paint(word, value) {
    const [{ curve, invert, bar }, { top }] = [this.views, this];
    const shape = word.querySelector("svg"); // The style sheet sizes it.
    const before = word.className.match(/\bv\d+\b/)?.[0];
    if (value === undefined) {
      word.removeAttribute("data-weight");
      if (before) word.classList.remove(before);
      return shape?.remove();
    }
    const strength = strengthOf({ top, curve, invert }, value);
    const name = `v${round(strength * 100)}`;
    word.setAttribute("data-weight", `${value}`);
    if (name === before) return;
    word.className = `${name} ${word.className.replace(before, "")}`.trim();
    const made = shape ? undefined : wordShape({ name: this.text.dataset.mark, bar }, strength);
    if (made) word.prepend(made);
  }

  /** In words too: the input may be off the screen, or the reader may be listening. */
  summary() {
    const { shown, weights, words } = this;
    const order = [...weights.keys()].filter((at) => weights[at]).sort((a, b) => Math.abs(weights[b]) - Math.abs(weights[a]));
    const largest = order.slice(0, 3).map((at) => `${named(words[at].textContent)} ${estimate(weights[at], this.errors[at])}`);
    const pinned = shown === this.pinned ? " Pinned: click it again, or press Escape, to let go." : "";
    return `Largest weights for ${named(this.outputs[shown].textContent)}: ${largest.join(", ") || "none"}.${pinned}`;
  }

  pointMark(/** @type {Found | null} */ mark) {
    const at = this.outputs.indexOf(mark);
    if (at < 0) return this.pointElsewhere(mark);
    this.preview(at);
    const numbers = mark.dataset.weight && at !== this.shown ? describe(mark).lines.slice(1) : [];
    showTip(mark, [mark.dataset.tip, `probability ${this.packed.printed[at]}`, ...numbers]);
  }

  pointElsewhere(/** @type {Found | null} */ mark) {
    const wasStale = previewing === this || this.waiting.length;
    // Between two words of the output, the last stays: the text would flicker otherwise.
    if (previewing === this && (mark || !this.text.matches(":hover"))) this.leave();
    // The input word's tip was made from another view's weights.
    if (mark && wasStale) this.tellInput(mark);
  }

  pressMark(/** @type {Found} */ mark) {
    const at = this.outputs.indexOf(mark);
    if (at < 0) return;
    const isPinned = at === this.pinned;
    this.pin(isPinned ? WHOLE : at);
    if (!isPinned) this.pointMark(mark);
  }

  pick(/** @type {Found} */ select) {
    if (select === this.select) this.pin(this.pinned);
  }

  table() {
    const [inputs, outputs] = [this.inputs, this.outputs].map((words) => words.map((word) => word.textContent));
    return traceTable({ ...this.packed, inputs, outputs, whole: this.whole });
  }
}

register("written", Output);
on("pointermove", ({ target }) => previewing && !pointed() && !previewing.text.contains(target) && previewing.leave());
on("keydown", ({ key, target }) => {
  if (key !== "Escape") return;
  previewing?.leave();
  for (const select of all(target.closest?.("figure.attention") ?? document, ".attention-written [data-pick=word]")) {
    if (select.selectedIndex) /** @type {Output} */ (viewAround(select)).pin(WHOLE);
  }
});
