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

/** @typedef {{element: Element, start: number, end: number, form: string}} Word */
/** @type {WeakMap<Element, Map<Element, Word>>} */
const indexes = new WeakMap();

/** Each word of a text, with its folded form and its place among the characters. */
function wordsOf(/** @type {Element} */ text) {
  if (!indexes.has(text)) {
    const words = new Map();
    const walker = document.createTreeWalker(text, NodeFilter.SHOW_TEXT);
    for (let start = 0; walker.nextNode(); ) {
      const { parentElement, nodeValue } = walker.currentNode;
      const element = parentElement.closest("[data-weight], [data-tip]");
      const word = element?.textContent;
      if (element && !words.has(element)) words.set(element, { element, start, end: start + word.length, form: fold(word) });
      if (!parentElement.closest("rt")) start += nodeValue.length;
    }
    indexes.set(text, words);
  }
  return indexes.get(text);
}

/** An output's words have weights only while a later one is explained, and they change. */
const weighted = (/** @type {Element} */ text) => [...wordsOf(text).values()].filter(({ element }) => element.hasAttribute("data-weight"));
const weightOf = (/** @type {Word} */ word) => +word.element.getAttribute("data-weight");
/** Two texts can be compared if they are on one side, and weighed for one word of an output. */
const subject = (/** @type {Element} */ text) => `${text.hasAttribute("data-output")} ${text.parentElement.dataset.shown ?? ""}`;

/** @type {(element: Element) => {lines: string[], related: Element[]}} */
export function describe(element) {
  const text = element.closest(".attention-text");
  const words = (text.matches("div.attention-written > *") ? all(text.parentElement, ".attention-text") : [text]).flatMap(weighted);
  const word = wordsOf(text).get(element);
  const [same, own] = [words.filter((other) => other.form === word.form), weightOf(word)];
  const rank = 1 + words.filter((other) => Math.abs(weightOf(other)) > Math.abs(own)).length;
  const lines = [shorten(element.textContent, 60), `weight ${printedWeight(element)} · rank ${rank} of ${words.length}`];
  const linked = element.closest("[data-linked]");
  for (const other of linked ? all(linked, ".attention-text") : []) {
    if (other === text || subject(other) !== subject(text) || !other.getClientRects().length) continue;
    const twins = weighted(other).filter((twin) => twin.start < word.end && twin.end > word.start);
    const name = other.closest("[data-linked] > *").firstElementChild.textContent;
    if (twins.length) lines.push(`${name}: ${twins.map((twin) => printedWeight(twin.element)).join(", ")}`);
    same.push(...twins);
  }
  return { lines, related: same.map((other) => other.element) };
}
