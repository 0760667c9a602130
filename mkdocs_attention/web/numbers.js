// Numbers as figures/numbers.py prints them.

// Python rounds an exact tie to the even digit, and JavaScript away from zero.
const TIE = /(?<=[02468]\.?)50{39}(?=e|$)/;

/** @type {(write: (places: number) => string, places: number) => number} */
function evenly(write, places) {
  const exact = write(places + 40);
  return Number(TIE.test(exact) ? exact.replace(TIE, "") : write(places));
}

/** @type {(value: number, places?: number) => number} */
export function round(value, places = 0) {
  // Most numbers are nowhere near a tie, and a page rounds thousands for each key.
  const [unit, scaled] = [10 ** places, value * 10 ** places];
  const isClear = Math.abs(scaled) < 1e9 && Math.abs(Math.abs(scaled % 1) - 0.5) > 1e-4;
  return isClear ? Math.round(scaled) / unit : evenly((count) => value.toFixed(count), places);
}

/** @type {(value: number, digits: number) => number} */
export const significant = (value, digits) => evenly((count) => value.toExponential(count), digits - 1);

/** @type {(value: number, digits?: number) => string} */
export function weight(value, digits = 3) {
  const rounded = significant(value, digits);
  const isPlain = !rounded || (Math.abs(rounded) >= 1e-4 && Math.abs(rounded) < 1e6);
  return (isPlain ? String(rounded) : rounded.toExponential().replace(/\b(\d)$/, "0$1")).replaceAll("-", "−");
}

/** @type {(value: number | string, error?: number | string) => string} With two standard errors, if it was sampled. */
export const estimate = (value, error) => weight(+value) + (+error ? ` ± ${weight(2 * +error, 2)}` : "");

/** @type {(values: number[]) => (value: number) => string} How to print values that stand together. */
export function column(values) {
  const power = +significant(Math.max(0, ...values.map(Math.abs)), 3).toExponential().split("e")[1];
  const fixed = (value, places) => (round(value, places) + 0).toFixed(places).replace("-", "−");
  if (power > -6 && power < 9) return (value) => fixed(value, Math.max(2 - power, 0));
  return (value) => `${fixed(value / 10 ** power, 2)}×10${`${power}`.replace(/./g, (sign) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[sign] ?? "⁻")}`;
}
