// Running text with a mark on each word, as render/html/prose.py writes it.
import { element } from "./dom.js";
import { CLOSING, markWords } from "./marking.js";
import { lengthInCharacters } from "./measure.js";

/** @typedef {[number, number]} Span In a string's own units, which are UTF-16's and not Python's code points. */
/**
 * @typedef {object} Prose
 * @property {string} text
 * @property {Span[]} spans The words that the model read.
 * @property {(number | undefined)[]} weights A word without one gets no mark.
 * @property {import("./word_marks.js").Mark} mark
 * @property {import("./scale.js").Scale} scale
 * @property {(gap: string) => number} countWords How many words a stretch outside the spans holds.
 * @property {string} [layout] `flow` or `columns`.
 * @property {number} [bodyAt] Where the body starts, after a title.
 * @property {number} [pairAt] Where the second segment of a pair starts.
 */
/** @typedef {{start: number, end: number, index?: number, unread?: number}} Piece */
const MOST_UNREAD_SHOWN = 500;
const MOST_UNFOLDED = 30;
const LONGEST_BAR = 12;
const COUNTS = new Intl.NumberFormat("en");

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${COUNTS.format(count)} ${noun}${count === 1 ? "" : "s"}`;

/** @type {(text: string, spans: Span[]) => number} As long as the longest word, up to a limit. */
export const fullBar = (text, spans) => Math.min(LONGEST_BAR, spans.reduce((most, span) => Math.max(most, lengthInCharacters(text.slice(...span))), 0));

/** The words, and what lies between them, cut wherever a line may start. */
function piecesOf(/** @type {Prose} */ { text, spans, countWords, layout, bodyAt, pairAt }) {
  /** @type {Piece[]} */
  const pieces = [];
  const between = (start, end) => {
    const cut = [bodyAt, pairAt].find((at) => start < at && at < end);
    if (cut) return [between(start, cut), between(cut, end)];
    if (start === end) return;
    const gap = text.slice(start, end);
    const unread = /[^\t-\r -/:-@[-`{-~]/.test(gap) ? countWords(gap) : 0;
    const closing = unread && start && ![bodyAt, pairAt].includes(start) && gap.match(CLOSING)?.[0];
    if (closing && !countWords(closing)) return pieces.push({ start, end: start + closing.length }, { start: start + closing.length, end, unread });
    const afterSpace = start + gap.lastIndexOf(" ") + 1;
    if (layout === "columns" && !unread && start < afterSpace && afterSpace < end) pieces.push({ start, end: afterSpace }, { start: afterSpace, end });
    else pieces.push({ start, end, unread });
  };
  spans.forEach(([start, end], index) => {
    between(spans[index - 1]?.[1] ?? 0, start);
    pieces.push({ start, end, index });
  });
  between(spans.at(-1)?.[1] ?? 0, text.length);
  return pieces;
}

/** In columns, an opening bracket or a minus sign starts the line of its word. */
function cellStarts(/** @type {string} */ text, /** @type {Piece[]} */ pieces) {
  const isText = (piece) => piece.index !== undefined || piece.unread;
  const leads = (piece) => !isText(piece) && /\S/.test(text[piece.end - 1]) && (!piece.start || /\s/.test(text[piece.start - 1]));
  return new Set(pieces.map((piece, at) => (at && isText(piece) ? (leads(pieces[at - 1]) ? pieces[at - 1] : piece).start : 0)));
}

/** A long stretch is folded, under a label that is no part of the text. */
function unreadWords(/** @type {string} */ textContent, /** @type {number} */ count) {
  const made = element("span", { className: "attention-unread", textContent });
  if (count <= MOST_UNFOLDED || !textContent) return made;
  const [fold, summary, label] = [element("details", { className: "attention-fold" }), element("summary", {}), element("span", {})];
  label.dataset.count = counted(count, "word");
  summary.append(label);
  fold.append(summary, made);
  return fold;
}

/** @type {(prose: Prose) => {drawn: HTMLElement, words: HTMLElement[], note: string}} `note` is on the unread words, if any. */
export function drawProse(prose) {
  const { text, weights, mark, layout = "flow", bodyAt, pairAt } = prose;
  const [drawn, words, pieces] = [element("div", { className: "attention-text", dir: "auto" }), [], piecesOf(prose)];
  drawn.dataset.layout = layout;
  const unread = pieces.reduce((sum, piece) => sum + (piece.unread ?? 0), 0);
  const hidesUnread = unread > MOST_UNREAD_SHOWN;
  const cells = layout === "columns" ? cellStarts(text, pieces) : null;
  let line = drawn;
  for (const piece of pieces) {
    const own = text.slice(piece.start, piece.end);
    if (cells?.has(piece.start)) line = drawn.appendChild(element("div", piece.unread ? { className: "attention-across" } : {}));
    if (!cells && bodyAt && piece.start === bodyAt) line.append(element("br", {}));
    if (pairAt && piece.start === pairAt) line.append(element("span", { className: "attention-pair" }));
    if (piece.index !== undefined) words.push(line.appendChild(element("span", { textContent: own })));
    else line.append(piece.unread ? unreadWords(hidesUnread ? "" : own, piece.unread) : own);
  }
  markWords(drawn, words, weights, mark, prose.scale);
  const count = counted(unread, "word");
  const which = unread > MOST_UNFOLDED ? `another ${count}` : `the ${count} in italics`;
  const note = hidesUnread ? `${count} that the model did not read are left out.` : `The model did not read ${which}.`;
  return { drawn, words, note: unread ? note : "" };
}
