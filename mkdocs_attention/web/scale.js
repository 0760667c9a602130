// Maps a weight to the strength of its mark, as figures/scale.py does.
import { significant } from "./numbers.js";

/** @typedef {{top: number, signed?: boolean, curve: string, invert?: boolean, clipped?: boolean, own?: boolean}} Scale */
const logarithm = (x) => Math.log1p(99 * x) / Math.log(100);
const exponential = (x) => Math.expm1(x * Math.log(100)) / 99;
const square = (x) => x * x;
/** Each curve on [0, 1], with its inverse. */
const CURVES = {
  linear: [Number, Number],
  sqrt: [Math.sqrt, square],
  log: [logarithm, exponential],
  quadratic: [square, Math.sqrt],
  exponential: [exponential, logarithm],
};

/** @type {(scale: Scale, weight: number) => number} */
export function strengthOf({ top, curve, invert }, weight) {
  const curved = CURVES[curve][0](top ? Math.min(Math.abs(weight) / top, 1) : 0);
  return invert ? Math.max(1 - curved, 0) : curved;
}

const ROUND_STEPS = [[4, 8], [2, 4, 6], [2, 4], [1, 2, 3], [1, 2], [0.5, 1, 1.5], [0.5, 1]];

const oneTwoFive = (/** @type {number} */ size) => +significant(size, 1).toExponential().replace(/\d/, (digit) => "0122555555"[digit]);

/** Round weights for a legend, whose marks step about evenly. */
export function samples(/** @type {Scale} */ { top, curve, signed, clipped }) {
  if (!top) return [0];
  const power = top.toExponential().split("e")[1];
  const steps = ROUND_STEPS.map((own) => own.map((step) => +`${step}e${power}`)).find((own) => own.at(-1) <= top);
  const [curved, inverse] = CURVES[curve];
  let last = clipped || /^\d(\.5)?e/.test(top.toExponential()) ? top : steps.at(-1);
  if (curved(last / top) < 0.5) last = significant(0.95 * top, 2);
  const between = inverse(0.5) >= 0.5 ? (signed ? steps.slice(0, 1) : top === 1 ? [0.25, 0.5, 0.75] : steps) : (signed ? [0.5] : [0.25, 0.5, 0.75]).map((step) => oneTwoFive(inverse(step) * top));
  const sizes = [0, ...between.filter((size) => size < 0.9 * last), last];
  return [...new Set(signed ? [...sizes, ...sizes.map((size) => -size)] : sizes)].sort((a, b) => a - b);
}
