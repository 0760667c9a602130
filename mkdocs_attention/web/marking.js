// Puts a mark on each word of a running text, as render/html/prose.py does.
import { all, element } from "./dom.js";
import { direction, hasRightToLeft, leastWidth } from "./measure.js";
import { round } from "./numbers.js";
import { strengthOf } from "./scale.js";
import { wordShape } from "./word_marks.js";

const LONGEST_UNBROKEN = 16;
/** As in figures/prose.py: the punctuation that closes a word, and that which opens one. */
export const CLOSING = /^(\S{1,8}(?=\s)|[^\s([{“‘«‹¿¡「『（【《〈]{1,8})/u;
const OPENING = /(?<=\s)\S{1,8}$|[([{“‘«‹¿¡「『（【《〈]{1,8}$/u;

const strengthClass = (/** @type {number} */ strength) => `v${round(strength * 100)}`;
const roomClass = (/** @type {number} */ characters) => characters > 0 && `p${Math.ceil(characters * 2)}`;
const textOf = (/** @type {Node} */ node) => (node instanceof Text ? node.data : "");

/** The punctuation that a word's bar or circle would push away from it. */
function punctuation(/** @type {Element} */ { previousSibling: before, nextSibling: after }, /** @type {string} */ mark) {
  if (mark === "bar") return textOf(after).match(CLOSING)?.[0];
  const followsWord = /** @type {Element} */ (before?.previousSibling)?.matches?.(":not(br, .attention-pair)");
  return `${followsWord ? "" : " "}${textOf(before)}`.match(OPENING)?.[0];
}

/** Wraps a word with its punctuation, so that the room for its mark is outside both. */
function hold(/** @type {Element} */ word, /** @type {string} */ signs, /** @type {boolean} */ areAfter, /** @type {string | false} */ name) {
  const gap = /** @type {Text} */ (areAfter ? word.nextSibling : word.previousSibling);
  const held = element("span", { className: `attention-held ${name || ""}`.trim() });
  gap.deleteData(areAfter ? 0 : gap.length - signs.length, signs.length);
  word.replaceWith(held);
  held.append(...(areAfter ? [word, signs] : [signs, word]));
}

/**
 * `words` are the elements of `text` that hold one word each. Any marks that they had are replaced.
 * A word without a weight gets no mark.
 * @type {(text: HTMLElement, words: Element[], weights: (number | string | undefined)[], mark: import("./word_marks.js").Mark, scale: import("./scale.js").Scale) => void}
 */
export function markWords(text, words, weights, mark, scale) {
  for (const old of all(text, ".attention-held")) old.replaceWith(...old.childNodes);
  for (const old of all(text, "svg, i")) old.remove();
  text.normalize();
  text.dataset.mark = mark.name;
  text.toggleAttribute("data-signed", !!scale.signed);
  const [isBar, isCircle] = [mark.name === "bar", mark.name === "circle"];
  const holds = isCircle || (isBar && text.dataset.layout !== "columns");
  // Among mixed directions, a shape strays from its word unless the word's own is stated.
  const base = (isBar || isCircle) && hasRightToLeft(text.textContent) && direction(text.textContent);
  const strengths = weights.map((weight) => strengthOf(scale, +weight));
  words.forEach((word, at) => {
    const [written, strength, isWeighed] = [word.textContent, strengths[at], weights[at] !== undefined];
    const own = base && direction(written);
    // No letter is narrower than a sixth of a character, which spares most words the measuring.
    const overhang = isBar && mark.bar * strength > 1 / 6 ? mark.bar * strength - leastWidth(written) : 0;
    const isHeld = holds && isWeighed && (isCircle || overhang > 0) && (!own || own === base) && word.parentElement.localName !== "mark";
    const signs = isHeld && punctuation(word, mark.name);
    const isLong = written.length > LONGEST_UNBROKEN && [...written].length > LONGEST_UNBROKEN;
    const names = [isWeighed && strengthClass(strength), isLong && "long", own, word.classList.contains("phrase") && "phrase", !signs && roomClass(overhang)];
    word.className = names.filter(Boolean).join(" ");
    if (!isWeighed) return;
    word.setAttribute("data-weight", `${weights[at]}`);
    const shape = wordShape(mark, strength);
    if (shape) word.prepend(shape);
    if (signs) hold(word, signs, isBar, isBar ? roomClass(overhang - leastWidth(signs)) : strengthClass(strength));
  });
  // The box around the focus grows with its largest word.
  const boxed = strengths.filter((_, at) => words[at].parentElement.localName === "mark");
  for (const box of all(text, "mark")) box.className = `attention-focus ${strengthClass(Math.max(...boxed))}`;
}
