// The heatmap's cells, as idioms/heatmap/cells.py draws them.
import { element } from "./dom.js";
import { round } from "./numbers.js";
import { strengthOf } from "./scale.js";
import { label, outline, picture, rect, svgElement } from "./shapes.js";

/** @typedef {{id: string, target?: string, title: string, name?: string, verdict: string, top: number, cells: number[], words: string[], weights: number[],
 *   errors?: Record<number, number>}} Column Its `errors` are by row. */
/** @typedef {{title: string, encoding: string, top: number, samples: [number, string][]}} Legend */
/**
 * @typedef {{pitch: number, encodings: string[], scale: {curve: string, invert: boolean}, factor: number, signed: boolean,
 *   legends: Legend[], rows: string[], documents: Column[], orders: Record<string, number[][]>}} Data
 */
export const SIDE = 26;
const [BAR, INSET] = [14, 6];
/** The paint, start and steps of the stroke in a cell without a weight. */
const EMPTY = { "-1": ["curve faded", 13, 13, "h.1"], "-2": ["whisker", 7, 19, "l12-12"] };
const LAYERS = {
  luminance: ["tint"],
  text: ["number"],
  "text-luminance": ["tint", "number"],
  "vertical-bar": ["tall"],
  "horizontal-bar": ["wide"],
  area: ["square"],
};

/** @type {(data: Data, column: {top: number}, weight: number) => number} */
const strengthIn = ({ scale }, { top }, weight) => round(Math.sqrt(strengthOf({ ...scale, top }, weight)) * 200) ** 2 / 40000;

/** @type {(data: Data, encoding: string, column: {top: number}, weight: number) => number[] | undefined} A bar's or a square's place and size. */
export function markBox(data, encoding, column, weight) {
  const strength = strengthIn(data, column, weight);
  const [long, side] = [strength, Math.sqrt(strength)].map((share) => round(SIDE * share, 1));
  return { tall: [INSET, SIDE - long, BAR, long], wide: [0, INSET, long, BAR], square: [0, SIDE - side, side, side] }[LAYERS[encoding][0]];
}

/** @type {(data: Data, encoding: string, column: {top: number}, weight: number) => SVGElement[]} */
function marks(data, encoding, column, weight) {
  const [sign, value] = [weight < 0 ? " minus" : "", weight * data.factor];
  const layers = LAYERS[encoding].map((layer) => {
    if (layer === "tint") return rect(0, 0, SIDE, SIDE, `wash tint${sign}`, strengthIn(data, column, weight));
    if (layer === "number") return label(SIDE / 2, 17, `${round(value)}`.replace("-", "−"), "number tiny middle");
    const [x, y, width, height] = markBox(data, encoding, column, weight);
    return rect(x, y, width, height, `mark ${layer}${sign}`);
  });
  return [rect(0, 0, SIDE, SIDE, "tile"), ...layers];
}

/** @type {(data: Data, encoding: string, order: {rows: number[], columns: number[]}) => DocumentFragment} */
export function drawCells(data, encoding, { rows, columns }) {
  const [drawn, strokes] = [new DocumentFragment(), { "-1": "", "-2": "" }];
  rows.forEach((row, down) => {
    columns.forEach((index, across) => {
      const [column, x, y] = [data.documents[index], across * data.pitch, down * data.pitch];
      const slot = column.cells[row];
      if (slot < 0) strokes[slot] += `M${x + EMPTY[slot][1]} ${y + EMPTY[slot][2]}${EMPTY[slot][3]}`;
      else {
        const shapes = marks(data, encoding, column, column.weights[slot]);
        drawn.append(svgElement("g", { transform: x || y ? `translate(${x} ${y})` : null }, shapes));
      }
    });
  });
  drawn.prepend(...Object.entries(strokes).flatMap(([slot, steps]) => (steps ? [outline(steps, EMPTY[slot][0])] : [])));
  return drawn;
}

/** @type {(data: Data, legend: Legend, drawn: Element) => void} The entries for empty cells stay. */
export function drawLegend(data, legend, drawn) {
  const [title, entries] = drawn.children;
  title.textContent = legend.title;
  const samples = legend.samples.map(([weight, name]) => {
    const entry = element("span", {});
    entry.append(picture(marks(data, legend.encoding, legend, weight), SIDE, SIDE), name);
    return entry;
  });
  entries.replaceChildren(...samples, ...entries.querySelectorAll(":scope > :not(:has(.tile))"));
}
