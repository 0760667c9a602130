// `states`: selecting words, and keeping the selection in the page's address.
import { remember, whenUnlocked } from "./address.js";
import { all, clamp, element, on, range } from "./dom.js";
import { significant, weight } from "./numbers.js";
import { goTo, pointed } from "./pointing.js";
import { paintWord } from "./shapes.js";
import { StateMarks } from "./state_marks.js";
import { StateSearch } from "./state_search.js";
import { showTip } from "./tip.js";
import { register, unpack, View, viewAround } from "./views.js";

/** @typedef {import("./dom.js").Found} Found */
/** @typedef {import("./state_marks.js").Selection} Selection */
const ROOT = "div.attention-states";
const MOST_POINTS = 30000;
const MOST_NAMED = 12;
const FIELDS = ["words", "threshold", "off"];
const SIDES = ["before", "after"];

class States extends View {
  /** Whether a finger has tapped a phrase's first word, and not yet its last. */
  tapped = false;
  dragsChart = false;
  /** The word where the selection began, and the one that it reaches. */
  tail = 0;
  head = 0;

  constructor(/** @type {HTMLElement} */ root) {
    super(root);
    this.chartBox = all(root, ".attention-scroll")[0];
    this.matchBox = all(root, ".attention-scroll")[1];
    this.picker = all(root, "[data-pick=document]")[0];
    this.readout = all(root, ".attention-readout")[0];
    this.hint = this.readout.textContent;
  }

  start() {
    return this.once(async () => {
      /** @type {import("./state_marks.js").Data} */
      this.data = await this.load();
      const { texts, units, longest, start } = this.data;
      this.search = new StateSearch(await Promise.all(texts.map((text) => unpack(text.packed))), units, longest);
      this.marks = new StateMarks(this.data, this.search);
      /** @type {Selection} */
      this.selection = { ...start };
      // The address, or the reader, may have chosen while the data was on its way.
      const document = this.picker?.selectedIndex ?? start.document;
      if (document !== start.document) Object.assign(this.selection, { document, start: 0, end: 1 });
      Object.assign(this.selection, this.fromAddress());
      this.asked = null;
      [this.tail, this.head] = [this.selection.start, this.selection.end - 1];
      this.addControls();
      this.draw();
      const refit = () => this.matchBox.clientWidth !== this.room && this.drawMatches();
      new ResizeObserver(() => requestAnimationFrame(refit)).observe(this.matchBox);
      this.root.dataset.live = "";
      remember();
    });
  }

  /** The parts of what was asked for that fit these documents. */
  fromAddress() {
    const { texts, step, reach, longest } = this.data;
    const { words, threshold, off } = this.asked ?? {};
    const [, first, end] = (words?.match(/^(\d+)-(\d+)$/) ?? []).map(Number);
    const fits = first > 0 && first <= end && end <= Math.min(texts[this.selection.document].words.length, first - 1 + longest);
    const steps = Math.round(Number.parseFloat(threshold) / step);
    return {
      ...(fits && { start: first - 1, end }),
      ...(Math.abs(steps) <= reach && { threshold: steps }),
      ...(/^(none|before|after|before,after)$/.test(off) && { before: off.includes("before"), after: off.includes("after") }),
    };
  }

  state() {
    if (!this.selection) return this.asked ?? {};
    const fields = (/** @type {Selection} */ own) => ({
      words: `${own.start + 1}-${own.end}`,
      threshold: `${significant(own.threshold * this.data.step, 4)}`,
      off: SIDES.filter((side) => own[side]).join() || "none",
    });
    const [now, built] = [fields(this.selection), fields(this.data.start)];
    if (this.selection.document !== this.data.start.document) built.words = "1-1";
    return Object.fromEntries(Object.entries(now).filter(([name, value]) => value !== built[name]));
  }

  restore(/** @type {import("./address.js").Asked} */ asked) {
    this.asked = Object.fromEntries(FIELDS.map((name) => [name, asked(name)]));
    // Even far from the window, since the page may be printed.
    this.start();
  }

  addControls() {
    const [controls, { reach }] = [element("div", { className: "attention-controls" }), this.data];
    controls.innerHTML = `<label><span>Threshold</span><input type="range" name="threshold" min="${-reach}" max="${reach}"><output></output></label>
      <label><input type="checkbox" name="before">Off just before</label><label><input type="checkbox" name="after">Off just after</label>`;
    this.chartBox.parentElement.before(controls);
    const [slider, before, after] = all(controls, "input");
    [slider.valueAsNumber, before.checked, after.checked] = [this.selection.threshold, this.selection.before, this.selection.after];
    controls.oninput = () => this.change({ threshold: +slider.value, before: before.checked, after: after.checked });
    this.slider = slider;
  }

  change(/** @type {Partial<Selection>} */ changes) {
    if (Object.entries(changes).every(([name, value]) => this.selection[name] === value)) return;
    Object.assign(this.selection, changes);
    this.draw();
  }

  /** From the word where the reader began, to another. */
  reach(/** @type {number} */ word) {
    const { longest, texts } = this.data;
    const last = texts[this.selection.document].words.length - 1;
    this.head = clamp(word, Math.max(0, this.tail - longest + 1), Math.min(last, this.tail + longest - 1));
    this.change({ start: Math.min(this.tail, this.head), end: Math.max(this.tail, this.head) + 1 });
  }

  begin(/** @type {number} */ word) {
    this.tail = word;
    this.awaitTap(false);
    this.reach(word);
  }

  open(/** @type {import("./state_marks.js").Phrase} */ { document, start, end }) {
    [this.tail, this.head] = [start, end - 1];
    this.awaitTap(false);
    this.change({ document, start, end });
  }

  /** The reader must be able to see which tap comes next. */
  awaitTap(/** @type {boolean} */ tapped) {
    if (tapped === this.tapped) return;
    this.tapped = tapped;
    this.readout.style.minHeight = tapped ? `${this.readout.offsetHeight}px` : "";
    this.readout.textContent = tapped ? "Now tap the phrase’s last word, or the same word again." : this.hint;
  }

  /** A finger's drag scrolls, so it taps a phrase's first word and then its last. */
  tap(/** @type {number} */ word) {
    const isFirst = !this.tapped || Math.abs(word - this.tail) >= this.data.longest;
    if (isFirst) this.begin(word);
    else this.reach(word);
    this.awaitTap(isFirst);
  }

  /** In the text or in the chart; else -1. */
  wordAt(/** @type {Element} */ inner) {
    return +(inner.closest("[data-at]")?.getAttribute("data-at") ?? this.words.indexOf(inner.closest("[data-weight]")));
  }

  draw() {
    const { selection, data, marks } = this;
    this.found = this.search.matches(selection, data.count);
    this.drawText();
    this.drawChart();
    this.drawMatches();
    const [value, { chosen }] = [weight(selection.threshold * data.step), this.search];
    this.slider.setAttribute("aria-valuetext", value);
    this.slider.nextSibling.textContent = value;
    const sides = SIDES.filter((side) => selection[side]).join(" and ");
    const named = chosen.slice(0, MOST_NAMED).join(", ") + (chosen.length > MOST_NAMED ? ", …" : "");
    this.root.querySelector(".attention-verdict").textContent =
      `Units at or above ${value} over “${marks.quote(selection)}”${sides && `, and off just ${sides}`}: ` +
      `${chosen.length} of ${data.units}${named && ` (no. ${named})`}`;
  }

  drawMatches() {
    const { matchBox, marks, found } = this;
    this.room = matchBox.clientWidth || this.data.room;
    const none = element("div", { className: "attention-note", textContent: "No other phrase turns these units on." });
    matchBox.replaceChildren(...(found.length ? found.map((match, rank) => marks.match(match, rank, this.room)) : [none]));
  }

  drawText() {
    const { document, start, end } = this.selection;
    const reading = this.root.querySelector(".attention-reading");
    if ((this.document ?? this.data.start.document) !== document) reading.innerHTML = this.data.texts[document].html;
    if (this.document !== document) {
      this.document = document;
      this.charted = null;
      this.words = all(reading, "[data-weight]");
    }
    if (this.picker) this.picker.selectedIndex = document;
    this.words.forEach((word, at) => {
      paintWord(word, this.search.share(document, at));
      word.dataset.weight = `${this.search.count(document, at)}`;
      word.classList.toggle("attention-selected", start <= at && at < end);
    });
  }

  /** As much of the text as the browser can draw briskly: all of it, for a narrow model. */
  drawChart() {
    const { selection, data, chartBox } = this;
    const { edges, words } = data.texts[selection.document];
    const isNew = !this.charted || selection.start < this.charted[0] || selection.end > this.charted.at(-1) + 1;
    if (isNew) {
      const count = Math.min(words.length, Math.max(2 * data.longest, Math.floor(MOST_POINTS / data.units)));
      const first = clamp(Math.round((selection.start + selection.end - count) / 2), 0, words.length - count);
      this.charted = range(first, first + count);
      chartBox.replaceChildren(...this.marks.layers(selection.document, this.charted));
      chartBox.classList.add("attention-layered");
    }
    chartBox.lastElementChild.replaceChildren(...this.marks.selected(selection, this.charted));
    const [left, right] = [selection.start, selection.end].map((at) => edges[at] - edges[this.charted[0]]);
    const hidden = left < chartBox.scrollLeft || right > chartBox.scrollLeft + chartBox.clientWidth;
    if (!isNew && (!hidden || this.dragsChart)) return;
    // It opens on a whole word.
    const first = edges.find((edge) => edge >= edges[selection.start] - Math.min(data.lead, chartBox.clientWidth / 4));
    chartBox.scrollLeft = first - edges[this.charted[0]];
  }

  pointMark(/** @type {Found | null} */ mark) {
    if (!mark?.dataset.weight) return;
    const count = this.words ? `${mark.dataset.weight} of ${this.search.chosen.length}` : +mark.dataset.weight;
    showTip(mark, [mark.textContent, `${count} selected units on`]);
  }

  pressMark(/** @type {Found} */ mark, /** @type {boolean} */ byKey) {
    if (mark.dataset.match) {
      this.open(this.found[mark.dataset.match]);
      // The match has left the list. It is now the selection, so the reader goes there.
      goTo(this.words[this.selection.start]);
    } else if (byKey) this.selectByKey(mark, 0);
  }

  /**
   * Selects the word; or, with a step, extends the selection that began there.
   * @type {(mark: Found, step: number) => void}
   */
  selectByKey(mark, step) {
    if (!this.words?.includes(mark)) return;
    if (!step || this.tail !== this.wordAt(mark)) this.begin(this.wordAt(mark));
    if (step) this.reach(this.head + step);
    this.pointMark(mark);
  }

  pick(/** @type {Found} */ { selectedIndex }) {
    this.asked &&= { ...this.asked, words: null };
    if (this.selection) this.open({ document: selectedIndex, start: 0, end: 1 });
    else this.start();
  }

  choices() {
    const { start, end, threshold, before, after } = this.selection ?? {};
    const value = weight(threshold * this.data?.step).replaceAll("−", "minus ");
    return this.selection ? ["words", start + 1, end, "from", value, before ? "before" : "", after ? "after" : ""] : [];
  }

  async table() {
    if (!(await this.start())) return [];
    const { columns, layer, step, texts, units } = this.data;
    const level = (steps) => +(steps * step).toPrecision(12);
    const phrases = [{ ...this.selection, name: "selection", shared: null, union: null }, ...this.found.map((match, at) => ({ ...match, name: `match ${at + 1}` }))];
    const rows = texts.flatMap(({ id, html, tracks }, document) =>
      all(element("template", { innerHTML: html }).content, "[data-weight]").flatMap((word, at) => {
        const phrase = phrases.find((own) => own.document === document && own.start <= at && at < own.end);
        if (!phrase && document !== this.document) return [];
        const values = Array.from(this.search.values[document].subarray(at * units, (at + 1) * units), (byte) => level(byte - 128));
        const found = [level(this.selection.threshold), this.search.count(document, at), phrase?.name, phrase?.shared, phrase?.union];
        return [[id, layer, at + 1, word.textContent, ...found, ...tracks.map(([, tags]) => tags[at]), ...values]];
      }),
    );
    return [[...columns, ...texts[0].tracks.map(([name]) => `track ${name}`), ...range(0, units).map((unit) => `unit ${unit}`)], ...rows];
  }
}

const statesAround = (/** @type {Element} */ inner) => /** @type {States | undefined} */ (viewAround(inner?.closest?.(ROOT)));

/** @type {(event: {target: Element}) => [States, number] | []} */
function wordUnder({ target }) {
  const view = statesAround(target);
  return view?.words && view.wordAt(target) >= 0 ? [view, view.wordAt(target)] : [];
}

/** @type {States | null} */
let dragged = null;
on("pointerdown", (event) => {
  const [view, word] = wordUnder(event);
  if (!view || event.pointerType === "touch" || event.button) return;
  [dragged, view.dragsChart] = [view, view.chartBox.contains(event.target)];
  if (event.shiftKey) view.reach(word);
  else view.begin(word);
});
on("pointermove", (event) => {
  const [view, word] = dragged ? wordUnder(event) : [];
  if (view === dragged) view.reach(word);
});
on("pointerup", (event) => {
  if (dragged) dragged.dragsChart = false;
  // A drag may end outside its figure.
  if (dragged) remember(dragged.root);
  dragged = null;
  const [view, word] = event.pointerType === "touch" ? wordUnder(event) : [];
  view?.tap(word);
});
on("keydown", (event) => {
  const [step, view] = [event.shiftKey && { ArrowLeft: -1, ArrowRight: 1 }[event.key], statesAround(pointed())];
  if (!step || !view || !event.target.matches(".attention-body")) return;
  view.selectByKey(pointed(), step);
  event.preventDefault();
});

const near = new IntersectionObserver(
  (entries) => {
    for (const entry of entries) if (entry.isIntersecting) statesAround(entry.target).start();
  },
  { rootMargin: "300px" },
);
register("states", States);
whenUnlocked.push(start);

/** Links of the form `?states-ID=start,end,threshold,before,after,document` have been sent, and must still open. */
function followOldLink(/** @type {Found} */ root) {
  const [figure, address] = [root.closest("figure"), new URL(location.href)];
  const key = ["states", figure.id, all(figure.id ? figure : document, ROOT).indexOf(root) || ""].filter(Boolean).join("-");
  const [start, end, threshold, before, after, ...id] = address.searchParams.get(key)?.split(",") ?? [];
  if (!id.length) return;
  address.searchParams.delete(key);
  history.replaceState(history.state, "", address);
  const view = statesAround(root);
  const at = view.picker ? JSON.parse(view.picker.dataset.keys).indexOf(id.join()) : 0;
  if (at < 0) return;
  if (view.picker) view.picker.selectedIndex = at;
  view.asked = { words: `${+start + 1}-${end}`, threshold, off: SIDES.filter((_, side) => +[before, after][side]).join() || "none" };
  remember(root);
}

/** This runs again for each page that instant navigation brings, and each notebook cell. */
export function start() {
  for (const root of all(document, ROOT)) followOldLink(root);
  for (const root of all(document, ROOT)) near.observe(root);
}
