// The weights that led to each word of an output, as figures/output.py packs them.
import { range } from "./dom.js";

/** @typedef {{lengths: number[], powers: number[], digits: number, high: string, low: string, bytes?: string}} Rows */
/** @typedef {Rows & {chances: number[], printed: string[], errors?: Rows}} Packed */

/**
 * One output word's weights: on each word of the input, and then of the output so far.
 * @type {(packed: Rows, at: number) => number[]}
 */
export function trace(packed, at) {
  const { lengths, powers, digits, high, low } = packed;
  packed.bytes ??= atob(low);
  const [start, least] = [lengths.slice(0, at).reduce((sum, length) => sum + length, 0), 10 ** (digits - 1)];
  return range(start, start + lengths[at]).map((place) => {
    const code = (high.charCodeAt(place) - 63) * 256 + packed.bytes.charCodeAt(place);
    const [count, sign] = [(code >> 1) - 1, code & 1 ? "-" : ""];
    return code && Number(`${sign}${least + (count % (9 * least))}e${powers[at] - Math.floor(count / (9 * least))}`);
  });
}

/** @type {(packed: Packed, at: number) => number[]} Their standard errors, if they were sampled. At -1, the whole output's. */
export const errorsOf = ({ errors }, at) => (errors ? trace(errors, at < 0 ? errors.lengths.length - 1 : at) : []);

/** @type {(packed: Packed & {inputs: string[], outputs: string[], whole?: number[]}) => import("./views.js").Table} */
export function traceTable(packed) {
  const { inputs, outputs, whole = [] } = packed;
  const sources = [...inputs.map((word, at) => ["input", at + 1, word]), ...outputs.map((word, at) => ["output", at + 1, word])];
  const records = (about, weights, errors) => weights.map((weight, at) => [...about, ...sources[at], weight, ...errors.slice(at, at + 1)]);
  return [
    ["output position", "output word", "probability", "source", "position", "word", "weight", ...(packed.errors ? ["standard error"] : [])],
    ...records([null, "(whole output)", null], whole, errorsOf(packed, -1)),
    ...outputs.flatMap((word, row) => records([row + 1, word, packed.chances[row]], trace(packed, row), errorsOf(packed, row))),
  ];
}
