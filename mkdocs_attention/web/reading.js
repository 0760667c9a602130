// What the LSTM makes of a text: its prediction and its weights, as analyses/ finds them.
import { range } from "./dom.js";
import { softmax } from "./lstm.js";

/** @typedef {{labels: string[], threshold: number | null, positive: string | null, chunks: boolean}} Rules */

/** @type {(logits: number[], target: number, against: number) => number} The log-odds; or with `against`, the log ratio. */
function score(logits, target, against) {
  const others = against < 0 ? logits.filter((_, at) => at !== target) : [logits[against]];
  const top = Math.max(...others);
  return logits[target] - top - Math.log(others.reduce((sum, own) => sum + Math.exp(own - top), 0));
}

export class Reading {
  /**
   * As in occlusion, a word that is struck out leaves its window, and no other takes its place.
   * `struck` has the places in the text where those words start.
   */
  constructor(/** @type {import("./lstm.js").Lstm} */ model, /** @type {Rules} */ rules, /** @type {string} */ text, struck = new Set()) {
    this.model = model;
    this.rules = rules;
    this.text = text;
    this.spans = model.findWords(text).slice(0, rules.chunks ? Infinity : model.window);
    this.ids = this.spans.map((span) => model.idOf(text.slice(...span)));
    this.kept = range(0, this.spans.length).filter((at) => !struck.has(this.spans[at][0]));
    this.windows = range(0, Math.ceil(this.spans.length / model.window)).map((number) => ({
      places: this.kept.filter((at) => Math.floor(at / model.window) === number),
      share: Math.min(model.window, this.spans.length - number * model.window) / this.spans.length,
      /** @type {import("./lstm.js").Pass} */
      pass: null,
      /** @type {number[][]} The logits without each word. */
      without: [],
    }));
  }

  /** Pauses between windows. One that is as it was in the `earlier` reading is not read again. */
  *predict(/** @type {Reading} */ earlier = undefined) {
    for (const [number, window] of this.windows.entries()) {
      const [ids, known] = [window.places.map((at) => this.ids[at]), earlier?.windows[number]];
      if (number) yield;
      if (known?.pass?.ids.join() === ids.join()) [window.pass, window.without] = [known.pass, known.without];
      else window.pass = this.model.read(ids, known?.pass);
    }
    const chances = this.windows.map(({ pass, share }) => softmax(pass.logits).map((chance) => chance * share));
    this.probabilities = this.rules.labels.map((_, at) => chances.reduce((sum, own) => sum + own[at], 0));
  }

  /** Pauses between words. */
  *occlude() {
    for (const { pass, without } of this.windows) {
      while (without.length < pass.ids.length) {
        without.push(this.model.without(pass, without.length));
        yield;
      }
    }
  }

  get isOccluded() {
    return this.windows.every(({ places, without }) => without.length === places.length);
  }

  likeliest(/** @type {string | null} */ but) {
    const chances = this.probabilities.map((chance, at) => (this.rules.labels[at] === but ? -1 : chance));
    return this.rules.labels[chances.indexOf(Math.max(...chances))];
  }

  get predicted() {
    const { labels, threshold, positive } = this.rules;
    if (threshold === null) return this.likeliest(null);
    return this.probabilities[labels.indexOf(positive)] >= threshold ? positive : this.likeliest(positive);
  }

  /** @type {(asked: string | null, against: string | null) => string} The class that occlusion explains. */
  target(asked, against) {
    return asked ?? (against === null ? this.predicted : this.likeliest(against));
  }

  /** @type {(method: string, asked: string | null, against: string | null) => {target?: string, weights: (number | undefined)[]}} */
  explain(method, asked, against) {
    const target = method === "attention" ? undefined : this.target(asked, against);
    const [own, other] = [target, against].map((name) => this.rules.labels.indexOf(name));
    const weights = this.spans.map(() => undefined);
    for (const { places, share, pass, without } of this.windows) {
      places.forEach((place, at) => {
        weights[place] = share * (own < 0 ? pass.attention[at] : score(pass.logits, own, other) - score(without[at], own, other));
      });
    }
    return { target, weights };
  }
}
