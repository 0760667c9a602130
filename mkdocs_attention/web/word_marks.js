// The five ways to mark a word, as in figures/word_marks.py: the shape that goes with a word, and the legend.
import { element } from "./dom.js";
import { round, weight } from "./numbers.js";
import { samples, strengthOf } from "./scale.js";
import { label, rect, share, svgElement } from "./shapes.js";

/** @typedef {{name: string, bar?: number}} Mark `bar` is the length of a full bar, in characters. */
const TEXT_SIZE = 16;
const diameter = (strength) => 1.4 * Math.sqrt(strength);
/** The style sheet makes an `em` of a bar exactly two characters. */
const inEms = (characters) => (characters >= 0.01 ? `${round(characters / 2, 2)}em` : "0");

/** @type {Map<string, SVGElement>} A copy is quicker than a new shape, and sizes go in steps. */
const shapes = new Map();

/** @type {(name: string, steps: number) => SVGElement} */
function newShape(name, steps) {
  if (name === "bar") return svgElement("svg", { width: inEms(steps / 50), height: 5 }, [rect(0, 0, share(1), 5, "")]);
  const size = `${Math.max(steps / 100, 0.01)}em`; // WebKit takes 0 for 150
  return svgElement("svg", { width: size, height: size }, [svgElement("circle", { cx: "50%", cy: "50%", r: "50%" })]);
}

/** @type {(mark: Mark, strength: number) => Node | undefined} */
export function wordShape({ name, bar }, strength) {
  if (name !== "bar" && name !== "circle") return;
  const steps = round(name === "bar" ? bar * strength * 50 : diameter(strength) * 100);
  if (!shapes.has(name + steps)) shapes.set(name + steps, newShape(name, steps));
  return shapes.get(name + steps).cloneNode(true);
}

/** @type {(word: Element, error?: number | string) => void} The standard error of its weight, or none. */
export const setError = (word, error) => (error === undefined ? word.removeAttribute("data-error") : word.setAttribute("data-error", `${error}`));

/** @type {(mark: Mark, value: number, strength: number, signed: boolean) => Element} */
function swatch({ name, bar }, value, strength, signed) {
  const paint = (names) => (value < 0 ? `${names} minus` : names);
  const picture = (shape, height, width) => svgElement("svg", { width, height: height || 1 }, [shape]);
  const having = (shape, attribute, given) => {
    shape.setAttribute(attribute, given);
    return shape;
  };
  if (name === "background") return picture(having(rect(0, 0, 22, 14, paint("wash edged"), strength), "rx", 3), 14, 22);
  if (name === "font-luminance") {
    const letters = label(0, 14, "Aa", `${signed ? paint("shade toned") : "shade"} v${round(strength * 100)}`);
    return picture(having(letters, "font-size", TEXT_SIZE), 18, 22);
  }
  if (name === "font-size") {
    const size = (0.75 + 1.25 * strength) * TEXT_SIZE;
    return picture(having(label(0, 25, "A", signed ? paint("toned") : ""), "font-size", round(size, 1)), 32, round(size * 0.7));
  }
  if (name === "bar") {
    const holder = element("span", { className: "attention-characters" });
    holder.append(picture(rect(0, 0, share(1), 5, paint("mark")), 5, inEms(bar * strength)));
    return holder;
  }
  const radius = round((diameter(strength) * TEXT_SIZE) / 2, 1);
  return picture(svgElement("circle", { cx: radius, cy: radius, r: radius, class: paint("mark") }), 2 * radius, 2 * radius);
}

/** @type {(title: string, mark: Mark, scale: import("./scale.js").Scale) => HTMLElement} */
export function weightLegend(title, mark, scale) {
  const entries = element("div", {});
  for (const value of samples(scale)) {
    const bound = scale.clipped && Math.abs(value) === scale.top ? (value > 0 ? "≥ " : "≤ ") : "";
    const entry = element("span", { textContent: bound + (scale.signed && value > 0 ? "+" : "") + weight(value) });
    entry.prepend(swatch(mark, value, strengthOf(scale, value), scale.signed));
    entries.append(...(entries.firstChild ? [" "] : []), entry);
  }
  const remarks = [scale.curve !== "linear" && `${scale.curve} scale`, scale.invert && "inverted", scale.own && "scaled to this document"];
  const notes = remarks.filter(Boolean).join(", ");
  const legend = element("div", { className: "attention-legend" });
  legend.append(element("span", { textContent: notes ? `${title} (${notes})` : title }), entries);
  return legend;
}
