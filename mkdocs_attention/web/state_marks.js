// The chart and the rows of `states`, as idioms/inside/state_marks.py draws them.
import { clamp, range, shorten } from "./dom.js";
import { group, label, outline, picture, rect, segment } from "./shapes.js";

/** @typedef {{document: number, start: number, end: number}} Phrase */
/** @typedef {Phrase & {threshold: number, before: boolean, after: boolean}} Selection */
/** @typedef {Phrase & {shared: number, union: number}} Match */
/** @typedef {{id: string, name: string, html: string, words: string[], tags: string[][], tracks: [string, string[]][], edges: number[], packed: string}} Strip */
/**
 * @typedef {Record<"chart" | "word" | "track" | "lead" | "room" | "title" | "units" | "step" | "reach" | "faintness" | "longest" | "count", number>
 *   & {layer: number | null, columns: string[], start: Selection, texts: Strip[]}} Data
 */

/** In pixels, on the wide side, in a match's title. */
const LETTER = 5.6;

export class StateMarks {
  /**
   * @param {Data} data
   * @param {import("./state_search.js").StateSearch} search
   */
  constructor(data, search) {
    this.data = data;
    this.search = search;
    this.rowHeight = data.word + data.track * data.texts[0].tags.length;
  }

  quote(/** @type {Phrase} */ { document, start, end }) {
    return this.data.texts[document].words.slice(start, end).join(" ");
  }

  y(/** @type {number} */ steps) {
    return Math.round(4 + ((this.data.chart - 8) * (1 - clamp(steps / this.data.reach, -1, 1))) / 2);
  }

  /** @type {(document: number, shown: number[], units: number[]) => string} */
  curves(document, shown, units) {
    const [{ edges }, values] = [this.data.texts[document], this.search.values[document]];
    const middles = shown.map((at) => ((edges[at] + edges[at + 1]) >> 1) - edges[shown[0]]);
    const points = (unit) => shown.map((at, index) => `${middles[index]} ${this.y(values[at * this.data.units + unit] - 128)}`);
    return units.map((unit) => `M${points(unit).join(" ")}h.1`).join("");
  }

  /**
   * Two pictures, one over the other: every unit, and room for `selected`. A drag repaints only the second.
   * @type {(document: number, shown: number[]) => SVGElement[]}
   */
  layers(document, shown) {
    const { chart, faintness, texts, units } = this.data;
    const [height, width] = [chart + 2 + this.rowHeight, texts[document].edges[shown.at(-1) + 1] - texts[document].edges[shown[0]]];
    const every = outline(this.curves(document, shown, range(0, units)), "unit", faintness);
    return [picture([every], height, width), picture([], height, width, "Each unit's value along the text")];
  }

  /** @type {(selection: Selection, shown: number[]) => SVGElement[]} */
  selected(selection, shown) {
    const [{ chart, texts }, { document, start, end, threshold }] = [this.data, selection];
    const { edges } = texts[document];
    const [origin, level] = [edges[shown[0]], this.y(threshold)];
    return [
      rect(edges[start] - origin, 0, edges[end] - edges[start], chart, "track"),
      outline(this.curves(document, shown, this.search.chosen), "unit on"),
      segment(0, level, edges[shown.at(-1) + 1] - origin, level, "whisker dashed"),
      ...this.words(selection, shown, origin, chart + 2),
      ...shown.map((at) => group([rect(edges[at] - origin, 0, edges[at + 1] - edges[at], chart + 2 + this.rowHeight, "hit")], { at })),
    ];
  }

  /** @type {(phrase: Phrase, shown: number[], origin: number, top: number) => SVGElement[]} */
  words({ document, start, end }, shown, origin, top) {
    const { word: height, track, texts } = this.data;
    const { edges, words, tags } = texts[document];
    const cells = shown.flatMap((at) => {
      const [left, width, inside] = [edges[at] - origin, edges[at + 1] - edges[at], start <= at && at < end];
      const paint = inside ? "tiny middle" : "tiny middle quiet";
      return [
        rect(left, top, width - 1, height - 3, "wash", this.search.share(document, at)),
        label(left + width / 2, top + 14, words[at], inside ? "middle strong" : "middle"),
        ...tags.flatMap((own, row) => (own[at] ? [label(left + width / 2, top + height + row * track + 11, own[at], paint)] : [])),
      ];
    });
    return [...cells, rect(edges[start] - origin, top + height - 3, edges[end] - edges[start] - 1, 2, "ink")];
  }

  /** @type {(match: Match, rank: number, available: number) => SVGElement} With only the words that there is room for. */
  match(match, rank, available) {
    const { title: top, texts } = this.data;
    const room = Math.min(this.data.room, available);
    const lead = Math.round((this.data.lead * room) / this.data.room);
    const { edges, name } = texts[match.document];
    const origin = edges[match.start] - lead;
    const last = Math.max(edges.findLastIndex((edge) => edge <= origin + room), match.end);
    const title = `${match.shared} shared, ${match.union} in all · ${name}`;
    const [height, width] = [top + this.rowHeight, Math.max(edges[last] - origin, room)];
    const words = this.words(match, range(edges.findIndex((edge) => edge >= origin), last), origin, top);
    const shapes = [label(lead, 11, shorten(title, Math.floor((room - lead) / LETTER)), "quiet small"), ...words, rect(0, 0, width, height, "hit")];
    const pointable = group(shapes, { match: rank, tip: `${this.quote(match)}\nClick to select this phrase` });
    return picture([pointable], height, width, `“${this.quote(match)}”: ${title}`);
  }
}
