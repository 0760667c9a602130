// The shapes of figures/shapes.py that change in a page, drawn as render/html/shapes.py draws them.
// A script runs only with the style sheet, so a paint needs just its classes.
import { round } from "./numbers.js";

/** @typedef {number | {of: number}} Length In pixels, or as a share of the picture's. */
const UNFILLED = /(^| )(frame|link|outline|unit)( |$)/;

/** @type {(of: number) => Length} */
export const share = (of) => ({ of });

/** @type {(value: Length) => string} */
const length = (value) => (typeof value === "number" ? `${Number.isInteger(value) ? value : round(value, 2)}` : `${round(value.of * 100, 2)}%`);
/** @type {(value: Length) => string | null} */
const unlessZero = (value) => (value === 0 ? null : length(value));

/** @type {(paint: string, strength?: number) => object} */
const painted = (paint, strength) => ({
  class: paint || null,
  [UNFILLED.test(paint) ? "stroke-opacity" : "fill-opacity"]: strength == null ? null : round(strength, 2),
});

/** @type {(name: string, attributes: object, children?: (Node | string)[]) => SVGElement} */
export function svgElement(name, attributes, children = []) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) if (value != null) made.setAttribute(key, value);
  made.append(...children);
  return made;
}

/** @type {(x: Length, y: Length, width: Length, height: Length, paint: string, strength?: number) => SVGElement} */
export const rect = (x, y, width, height, paint, strength) =>
  svgElement("rect", { x: unlessZero(x), y: unlessZero(y), width: length(width), height: length(height), ...painted(paint, strength) });

/** @type {(x1: Length, y1: Length, x2: Length, y2: Length, paint: string) => SVGElement} */
export const segment = (x1, y1, x2, y2, paint) =>
  svgElement("line", { x1: length(x1), y1: length(y1), x2: length(x2), y2: length(y2), class: paint });

/** @type {(steps: string, paint: string, strength?: number) => SVGElement} */
export const outline = (steps, paint, strength) => svgElement("path", { d: steps, ...painted(paint, strength) });

/** @type {(x: Length, y: Length, text: string, paint: string, dx?: number) => SVGElement} */
export const label = (x, y, text, paint, dx = 0) =>
  svgElement("text", { x: unlessZero(x), y: unlessZero(y), dx: unlessZero(dx), ...painted(paint) }, [text]);

/** @type {(shapes: SVGElement[], data?: Record<string, string | number>) => SVGElement} */
export const group = (shapes, data = {}) =>
  svgElement("g", Object.fromEntries(Object.entries(data).map(([name, value]) => [`data-${name}`, value])), shapes);

/**
 * A picture without a description is decoration. One without a width takes all that there is.
 * @type {(shapes: SVGElement[], height: number, width: number | null, description?: string) => SVGElement}
 */
export const picture = (shapes, height, width, description) =>
  svgElement("svg", { width: width ?? "100%", height, viewBox: width ? `0 0 ${width} ${height}` : null, ...(description ? { role: "img", "aria-label": description } : { "aria-hidden": true }) }, shapes);

/**
 * A word's strength from 0 to 1, and its hue if that is not the page's, as the classes that Python gives it.
 * @type {(word: Element, strength: number, hue?: string) => void}
 */
export function paintWord(word, strength, hue = "") {
  const others = [...word.classList].filter((name) => !/^[vh]\d+$/.test(name));
  word.className = [...others, `v${round(strength * 100)}`, hue].join(" ").trim();
}
