// Thresholds as figures/thresholds.py prints them, and a prediction's grounds as figures/verdicts.py does.
import { clamp } from "./dom.js";
import { round } from "./numbers.js";

const MOST_PLACES = 14;

/** @type {(value: number, places: number) => string} */
export const percent = (value, places) => `${round(value * 100, places).toFixed(places)}%`;

/** @type {(positive: string, chance: number, threshold: number) => string} */
export function grounds(positive, chance, threshold) {
  const gap = Math.min(threshold, 1 - threshold);
  let places = gap > 0 ? clamp(Math.ceil(-Math.log10(gap) - 1e-6) - 1, 1, MOST_PLACES) : 1;
  while (places < MOST_PLACES && chance !== threshold && percent(chance, places) === percent(threshold, places)) places++;
  const least = 10 ** -(places + 2);
  const [shown, limit] = [(chance > 1 - least ? ">" : chance < least ? "<" : "") + percent(clamp(chance, least, 1 - least), places), percent(threshold, places)];
  if (chance >= threshold) return `${shown}, ${shown === limit ? "at" : "over"} the threshold of ${limit}`;
  return `${shown} for ${positive}, under the threshold of ${limit}`;
}
