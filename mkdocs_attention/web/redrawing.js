// One document of an editable figure, drawn again from a reading. What was built is kept, and can be put back.
import { all, element } from "./dom.js";
import { round } from "./numbers.js";
import { counted, drawProse, fullBar } from "./prose.js";
import { fillViews } from "./text_views.js";
import { grounds } from "./thresholds.js";
import { weightLegend } from "./word_marks.js";
import { named } from "./words.js";

/** @typedef {import("./reading.js").Reading} Reading */
/** @typedef {{method: string, targets: (string | null)[], against: string | null, quantity: string, evidence: string}} Series */
/** As in site/editing.py. */
const TARGET = "\ue000";
const MOSTLY_UNKNOWN = 0.5;
const MOST_NAMED = 12;

const probability = (value) => (value > 0.999 ? ">99.9%" : value < 0.001 ? "<0.1%" : `${round(value * 100, 1).toFixed(1)}%`);
const percent = (value) => (value < 0.005 ? "<1%" : value >= 0.995 && value < 1 ? ">99%" : `${round(value * 100)}%`);
const styled = (textContent, style) => element("bdi", { className: `attention-${style}`, textContent });
const aimed = (wording, target) => wording.replaceAll(TARGET, () => target);

/** @type {(role: string, ...content: (Node | string)[]) => HTMLElement} */
function line(role, ...content) {
  const made = element("div", { className: `attention-${role}` });
  made.append(...content);
  return made;
}

/** As figures/verdicts.py words it. */
function predictionLine(/** @type {Reading} */ { predicted, probabilities, windows, rules: { labels, threshold, positive } }) {
  const chance = probability(probabilities[labels.indexOf(predicted)]);
  const said = threshold === null ? chance : grounds(positive, probabilities[labels.indexOf(positive)], threshold);
  const made = line("plain", styled("Prediction ", "quiet"), styled(predicted, "strong"), threshold === null && /\p{L}$/u.test(predicted) ? ` ${said}` : ` (${said})`);
  if (windows.length > 1) made.append(styled(` (mean of ${windows.length} chunks)`, "quiet"));
  return made;
}

/** Names the words that are struck out, for a saved picture and for a reader who listens. */
function struckNote(/** @type {Reading} */ { text, spans, kept }) {
  const places = new Set(kept);
  const words = spans.filter((_, at) => !places.has(at)).map((span) => named(text.slice(...span)));
  return words.length ? `Without ${words.length > MOST_NAMED ? counted(words.length, "word") : words.join(", ")}` : "";
}

export class Redrawing {
  /** @type {Map<HTMLElement, {nodes: Node[], facet?: string}>} */
  built = new Map();
  /** @type {Map<Element, Reading | null>} What each part shows. Null is a copy of what was built. */
  showing = new Map();
  /** @type {WeakMap<Element, {view: Element, at: number}>} */
  places = new WeakMap();
  /** @type {Map<Element, Element[]>} */
  words = new Map();

  constructor(/** @type {HTMLElement} */ root, /** @type {Series[]} */ series) {
    this.series = series;
    fillViews(root, true);
    this.header = all(root, ".attention-header")[0];
    this.views = all(root, "[data-weighs]");
    this.notes = all(root, "[data-evidence]");
    for (const part of [this.header, ...this.views, ...this.notes]) this.built.set(part, { nodes: [...part.childNodes], facet: part.dataset.facet });
    this.facets = root.dataset.facet && { root, keys: root.dataset.facet };
  }

  /** @type {(view: HTMLElement) => HTMLElement} */
  builtText(view) {
    return /** @type {HTMLElement} */ (this.built.get(view).nodes.find((node) => node instanceof Element && node.matches(".attention-text")));
  }

  /** As much of it as the page shows. A title, and a second segment, get a line of their own. */
  get original() {
    const copy = /** @type {HTMLElement} */ (this.builtText(this.views[0]).cloneNode(true));
    for (const end of all(copy, "br, .attention-pair")) end.replaceWith("\0");
    return copy.textContent.replace(/ ?\0/g, "\n");
  }

  restore() {
    for (const [part, { nodes, facet }] of this.built) {
      part.replaceChildren(...nodes);
      part.removeAttribute("aria-busy");
      if (facet) part.dataset.facet = facet;
    }
    if (this.facets) this.facets.root.dataset.facet = this.facets.keys;
    this.header.removeAttribute("aria-live");
    this.showing.clear();
  }

  /** Shows what was built, but with the editor's own way to strike words out. */
  asBuilt() {
    this.restore();
    this.header.setAttribute("aria-live", "polite");
    for (const view of this.views) {
      view.replaceChildren(...[...view.children].filter((own) => !own.matches(".attention-readout")).map((own) => own.cloneNode(true)));
      view.querySelector(".attention-text").removeAttribute("data-without");
      const words = all(view, ".attention-text [data-weight]");
      for (const word of words) word.classList.remove("attention-removed", "attention-current", "attention-lit");
      this.adopt(view, words, null);
    }
  }

  /** @type {(view: Element, words: Element[], reading: Reading | null) => void} */
  adopt(view, words, reading) {
    words.forEach((word, at) => void this.places.set(word, { view, at }));
    this.words.set(view, words);
    this.showing.set(view, reading);
  }

  /** In place of everything, where there is nothing to read. */
  say(/** @type {string} */ message) {
    for (const part of this.built.keys()) {
      part.replaceChildren();
      part.removeAttribute("aria-busy");
    }
    this.header.append(line("note", message));
    this.showing.clear();
  }

  /** Draws the parts that are on show. One that waits for its weights keeps its old ones, dimmed. */
  draw(/** @type {Reading} */ reading) {
    const isDue = (part) => this.showing.get(part) !== reading && !part.closest("[data-when][hidden]");
    // The saved table must not put the reader's text under a document's ID.
    if (this.facets) this.facets.root.dataset.facet = JSON.stringify({ document: "edited" });
    const facts = line("facts", predictionLine(reading), ...[struckNote(reading)].filter(Boolean).map((said) => line("plain", said)));
    const heading = [line("note", "Edited by the reader"), facts];
    // It is a live region, which would speak again.
    if (this.header.textContent !== heading.map((own) => own.textContent).join("")) this.header.replaceChildren(...heading);
    for (const view of this.views.filter(isDue)) {
      const [number, target] = JSON.parse(view.dataset.weighs);
      const waits = this.series[number].method === "occlusion" && !reading.isOccluded;
      view.setAttribute("aria-busy", `${waits}`);
      if (!waits) this.drawView(view, reading, this.series[number], target);
    }
    for (const note of this.notes.filter(isDue)) {
      note.replaceChildren(...this.evidence(reading, +note.dataset.evidence));
      this.showing.set(note, reading);
    }
  }

  /** @type {(view: HTMLElement, reading: Reading, series: Series, at: number) => void} */
  drawView(view, reading, series, at) {
    const { text, spans, model } = reading;
    const explained = series.targets.map((asked) => reading.explain(series.method, asked, series.against));
    const { target, weights } = explained[at];
    const largest = explained.flatMap((own) => own.weights).reduce((most, own) => Math.max(most, Math.abs(own ?? 0)), 0);
    const given = JSON.parse(view.dataset.scale);
    const top = given.grows ? Math.max(given.top, largest) : given.top;
    const scale = { ...given, top, clipped: largest > top };
    const { mark: name, layout } = this.builtText(view).dataset;
    const mark = { name, bar: name === "bar" ? fullBar(text, spans) : 0 };
    const { drawn, words, note } = drawProse({ text, spans, weights, mark, scale, layout, countWords: (gap) => model.findWords(gap).length });
    for (const word of words.filter((_, place) => weights[place] === undefined)) {
      word.classList.add("attention-removed");
      word.dataset.tip = "Struck out. Click to put it back.";
    }
    view.replaceChildren(weightLegend(aimed(series.quantity, target), mark, scale), ...(note ? [line("note", note)] : []), drawn);
    if (view.dataset.facet) view.dataset.facet = JSON.stringify({ ...JSON.parse(view.dataset.facet), target });
    this.adopt(view, words, reading);
  }

  /** @type {(reading: Reading, at: number) => Element[]} As figures/evidence.py words it. */
  evidence(reading, at) {
    const unknown = reading.model.unknownShare(reading.kept.map((place) => reading.ids[place]));
    const notes = this.series.map((series) => {
      const made = element("template", { innerHTML: series.evidence }).content.firstElementChild;
      const target = reading.target(series.targets[at], series.against);
      const [summary, more] = made.children;
      for (const part of [summary, more]) part.textContent = aimed(part.textContent, target);
      if (series.method === "attention") summary.append(` · ${counted(reading.kept.length, "word")} read`);
      if (unknown) more.append(` Of what was read, ${percent(unknown)} is outside the vocabulary.`);
      if (reading.windows.length > 1) {
        more.append(` The text was read in ${reading.windows.length} chunks, each explained alone.`);
        more.append(" A weight is the effect within its own chunk, times that chunk's share.");
      }
      return made;
    });
    return unknown >= MOSTLY_UNKNOWN ? [line("warning", `${percent(unknown)} of this text is unknown to the model's vocabulary.`), ...notes] : notes;
  }
}
