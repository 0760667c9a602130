// What pointing at a word of running text says, and which other words it lights.
import { all, shorten } from "./dom.js";
import { estimate } from "./numbers.js";

/** @type {(word: string) => string} */
export const fold = (word) => word.toLowerCase().normalize("NFC").replaceAll("’", "'").replace(/(\S)\s+(?=\S)/g, "$1 ");

/**
 * A word in quotes, for a line that must keep its own direction.
 * @type {(word: string) => string}
 */
export function named(word) {
  const short = shorten(word.trim().replace(/\s+/g, " "), 30) || (word.includes("\n") ? "↵" : "␣");
  return /[\u0590-\u08ff]/.test(short) ? `\u200e“\u2068${short}\u2069”` : `“${short}”`;
}

/** @type {(word: Element) => string} */
export const printedWeight = (word) => estimate(word.getAttribute("data-weight"), word.getAttribute("data-error"));

/** @typedef {{start: number, end: number}} Word */
/** @type {WeakMap<Element, Map<Element, Word>>} */
const indexes = new WeakMap();

/** Each word of a text, with its place among the characters. */
function wordsOf(/** @type {Element} */ text) {
  if (!indexes.has(text)) {
    const words = new Map();
    const walker = document.createTreeWalker(text, NodeFilter.SHOW_TEXT);
    for (let start = 0; walker.nextNode(); ) {
      const { parentElement, nodeValue } = walker.currentNode;
      const element = parentElement.closest("[data-weight], [data-tip]");
      if (element && !words.has(element)) words.set(element, { start, end: start + element.textContent.length });
      if (!parentElement.closest("rt")) start += nodeValue.length;
    }
    indexes.set(text, words);
  }
  return indexes.get(text);
}

/** @type {Map<string, string>} A text repeats its words, and folding is slow. */
const forms = new Map();
const formOf = (/** @type {Element} */ { textContent }) => forms.get(textContent) ?? forms.set(textContent, fold(textContent)).get(textContent);
const sizeOf = (/** @type {Element} */ word) => Math.abs(+word.getAttribute("data-weight"));
/** Two texts can be compared if they are on one side, and weighed for one word of an output. */
const subject = (/** @type {Element} */ text) => `${text.hasAttribute("data-output")} ${text.parentElement.dataset.shown ?? ""}`;

/** @type {(element: Element) => {lines: string[], related: Element[]}} */
export function describe(element) {
  const text = element.closest(".attention-text");
  const words = all(text.matches("div.attention-written > *") ? text.parentElement : text, "[data-weight]");
  const [form, size] = [formOf(element), sizeOf(element)];
  const related = words.filter((other) => formOf(other) === form);
  const rank = 1 + words.filter((other) => sizeOf(other) > size).length;
  const lines = [shorten(element.textContent, 60), `weight ${printedWeight(element)} · rank ${rank} of ${words.length}`];
  const linked = element.closest("[data-linked]");
  for (const other of linked ? all(linked, ".attention-text") : []) {
    if (other === text || subject(other) !== subject(text) || !other.getClientRects().length) continue;
    const word = wordsOf(text).get(element);
    const twins = all(other, "[data-weight]").filter((twin) => wordsOf(other).get(twin).start < word.end && wordsOf(other).get(twin).end > word.start);
    const name = other.closest("[data-linked] > *").firstElementChild.textContent;
    if (twins.length) lines.push(`${name}: ${twins.map(printedWeight).join(", ")}`);
    related.push(...twins);
  }
  return { lines, related };
}
