// `study`: puts the questions, one at a time. The answers stay in this page's memory.
import { all, element, on } from "./dom.js";
import { save } from "./download.js";
import { round } from "./numbers.js";
import { design } from "./study_design.js";
import { LEAST, MOST, parseRatio, score } from "./study_numbers.js";
import { box, results } from "./study_results.js";
import { register, View, viewAround } from "./views.js";

/**
 * @typedef {{name: string, title: string, rough: boolean, predicted: number[][], marks: string}} Encoding
 * @typedef {{words: [string, string][], pair: number[]}} Phrase
 * @typedef {{encoding: Encoding, phrase: Phrase, weights: number[], heavierFirst: boolean, predicted?: number}} Question
 * @typedef {{table: import("./views.js").Table, bands: number[][][], example: number[], weights: number[], phrases: Phrase[], encodings: Encoding[], rough: string}} Plan
 */

/** @type {(textContent: string, onclick: () => void, className?: string) => HTMLButtonElement} */
const button = (textContent, onclick, className = "") => element("button", { type: "button", textContent, onclick, className });

/** The places of the heavier word and of the lighter. */
const places = (/** @type {Question} */ { phrase, heavierFirst }) => (heavierFirst ? phrase.pair : [...phrase.pair].reverse());

class Study extends View {
  /** @type {Plan} */
  plan = JSON.parse(this.root.dataset.plan);
  /** @type {Question[]} The first is for practice. */
  questions = [];
  /** @type {{answer: number, seconds: number}[]} */
  answers = [];
  panel = box("study-panel");

  invite() {
    if (this.panel.isConnected) return;
    const count = this.plan.encodings.length * this.plan.bands.length;
    const terms = `${count} questions like this, judged by eye, in about two minutes. The weights are invented. Your answers never leave this page.`;
    this.root.append(this.panel);
    this.show("start", box("study-actions", button("Start the study", () => this.begin(), "attention-primary"), box("note", terms)));
  }

  /** @type {(stage: string, ...content: HTMLElement[]) => void} */
  show(stage, ...content) {
    this.root.dataset.stage = stage;
    all(this.root, ".attention-study-sheet")[0].hidden = stage !== "start";
    this.panel.replaceChildren(...content);
  }

  begin() {
    const { encodings, bands, phrases, example } = this.plan;
    const trials = design(encodings.length, bands).map(({ encoding, band, pair, phrase, heavierFirst }) => ({
      encoding: encodings[encoding],
      phrase: phrases[(phrase + 1) % phrases.length],
      weights: bands[band][pair],
      predicted: encodings[encoding].predicted[band][pair],
      heavierFirst,
    }));
    // The last of the first round, so that the first real question is in another encoding.
    const { encoding } = trials[encodings.length - 1];
    this.questions = [{ encoding, phrase: phrases[0], weights: example, heavierFirst: true }, ...trials];
    this.answers = [];
    this.show("question", ...this.form());
    this.ask();
    this.root.scrollIntoView({ block: "nearest" });
  }

  /** One form serves every question, so that a phone's keyboard stays open. */
  form() {
    this.status = box("note");
    this.progress = element("progress", { max: this.questions.length - 1, ariaHidden: "true" });
    this.stimulus = box("study-stimulus");
    this.hint = box("note");
    this.status.ariaLive = this.hint.ariaLive = "polite";
    this.stimulus.setAttribute("role", "img");
    this.input = element("input", { type: "text", inputMode: "decimal", enterKeyHint: "go", autocomplete: "off", spellcheck: false, maxLength: 16 });
    this.input.addEventListener("keydown", (event) => event.key === "Enter" && !event.repeat && !event.isComposing && this.answer());
    this.back = button("Back", () => this.answers.pop() && this.ask());
    const question = element("label", {});
    question.append(element("span", { textContent: "How many times heavier is A than B?" }), this.input);
    return [
      box("study-progress", this.status, this.progress),
      this.stimulus,
      box("study-actions", question, button("Next", () => this.answer(), "attention-primary")),
      this.hint,
      box("study-actions", this.back, button("Start again", () => this.begin())),
    ];
  }

  ask() {
    const at = this.answers.length;
    const question = this.questions[at];
    this.status.textContent = `${at ? `Question ${at} of ${this.progress.max}` : "Practice"} · ${question.encoding.title}`;
    this.progress.value = Math.max(at - 1, 0);
    this.stimulus.ariaLabel = `A phrase with two words, A and B, marked by ${question.encoding.title.toLowerCase()}`;
    this.stimulus.replaceChildren(this.marked(question));
    const practice = "A is always the heavier, and the other words weigh nothing. This one does not count.";
    this.say(at ? "Go by your first impression." : `Type a number, such as 2 or 4.5. ${practice}`, false);
    this.back.disabled = !at;
    this.input.value = "";
    this.input.focus({ preventScroll: true });
    this.askedAt = performance.now();
  }

  /** @type {(message: string, isFault: boolean) => void} */
  say(message, isFault) {
    this.hint.textContent = message;
    this.hint.className = isFault ? "attention-warning" : "attention-note";
    this.input.ariaInvalid = `${isFault}`;
  }

  /** The phrase, in copies of the marks that Python drew. They lose the weights that a tooltip reads. */
  marked(/** @type {Question} */ question) {
    const [text] = all(element("template", { innerHTML: question.encoding.marks }).content, ".attention-text");
    const [marks, compared] = [all(text, "[data-weight]"), places(question)];
    const words = question.phrase.words.flatMap(([before, word], at) => {
      const side = compared.indexOf(at);
      const mark = /** @type {HTMLElement} */ (marks[this.plan.weights.indexOf(question.weights[side] ?? 0)].cloneNode(true));
      mark.lastChild.replaceWith(word);
      mark.dataset.weight = "";
      if (side >= 0) mark.dataset.letter = "AB"[side];
      return [before, mark];
    });
    text.replaceChildren(...words);
    return text;
  }

  answer() {
    const answer = parseRatio(this.input.value);
    if (Number.isNaN(answer)) {
      this.say(`Type a number from ${LEAST} to ${MOST}, such as 2 or 4.5. If they look the same, type 1.`, true);
      this.input.focus();
      this.input.select();
      return;
    }
    this.answers.push({ answer, seconds: (performance.now() - this.askedAt) / 1000 });
    if (this.answers.length < this.questions.length) this.ask();
    else this.finish();
  }

  /** Without the practice. */
  answered() {
    return this.questions.map((own, at) => ({ ...own, ...this.answers[at], ratio: own.weights[0] / own.weights[1], predicted: own.predicted })).slice(1);
  }

  finish() {
    const answered = this.answered();
    const rows = this.plan.encodings.map((own) => ({ ...own, ...score(answered.filter(({ encoding }) => encoding === own)) }));
    const title = Object.assign(box("title", "Your error in each encoding"), { tabIndex: -1 });
    const keep = button("Save your answers (CSV)", () => save(this.root.closest(".attention"), "csv"), "attention-primary");
    this.show("results", title, ...results(rows, this.plan.rough), box("study-actions", keep, button("Start again", () => this.begin())));
    title.focus({ preventScroll: true });
    this.root.scrollIntoView({ block: "nearest" });
  }

  /** The true ratios are given only at the end. */
  table() {
    if (this.root.dataset.stage !== "results") return this.plan.table;
    const rows = this.answered().map((own, at) => [
      at + 1,
      own.encoding.name,
      ...places(own).map((place) => own.phrase.words[place][1]),
      ...own.weights,
      round(own.ratio, 4),
      own.predicted,
      own.heavierFirst ? "first" : "second",
      round(own.answer, 4),
      round(Math.log2(own.answer / own.ratio), 4),
      round(own.seconds, 1),
    ]);
    return [["question", ...this.plan.table[0], "heavier place", "answer", "log2 error", "seconds"], ...rows];
  }
}

register("study", Study);

/** This runs again for each page that instant navigation brings, and each notebook cell. */
export function start() {
  for (const root of all(document, "div.attention-study")) /** @type {Study} */ (viewAround(root)).invite();
}
on("DOMContentLoaded", start);
