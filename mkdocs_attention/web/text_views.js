// Draws a view of running text when a picker first shows it, from what figures/text_views.py left in the page.
import { all, element, on } from "./dom.js";
import { markWords } from "./marking.js";
import { setError, weightLegend } from "./word_marks.js";

/**
 * @typedef {object} Numbers
 * @property {number} [like] How many views back is the one whose text it has, and whatever else it does not give.
 * @property {string} [weights] With spaces between them, and no zero before a point.
 * @property {string} [errors] Likewise, if the weights were sampled.
 * @property {string[]} [without] The verdict without each word.
 * @typedef {import("./word_marks.js").Mark & import("./scale.js").Scale & Numbers & {title: string}} Marks
 */

/** @type {(view: HTMLElement) => Marks} */
const marksOf = (view) => JSON.parse(view.dataset.marks);
const textOf = (/** @type {Element} */ view) => all(view, ".attention-text")[0];
const listed = (/** @type {string | undefined} */ numbers) => numbers?.replaceAll(" .", " 0.").split(" ");

/** Gives each word an element. Python has tagged those that are not just a run of plain letters and digits. */
function bareWords(/** @type {Element} */ parent) {
  /** @type {HTMLElement[]} */
  const words = [];
  const word = (textContent, className = "") => words[words.push(element("span", { textContent, className })) - 1];
  for (const node of [...parent.childNodes]) {
    if (node instanceof Text) node.replaceWith(...node.data.split(/([A-Za-z0-9]+)/).map((piece, at) => (at % 2 ? word(piece) : piece)));
    else if (node instanceof Element && node.localName === "b") node.replaceWith(word(node.textContent, node.className));
    else if (node instanceof Element && node.matches("div, mark")) words.push(...bareWords(node));
  }
  return words;
}

/** @type {(views: HTMLElement[], at: number) => boolean} Says whether there was anything to do. */
function fill(views, at) {
  const view = views[at];
  const { like, weights, errors, without, ...own } = marksOf(view);
  if (!like && !weights) return false;
  if (like) fill(views, at - like);
  const marks = { ...(like && marksOf(views[at - like])), ...own };
  const text = like ? /** @type {HTMLElement} */ (textOf(views[at - like]).cloneNode(true)) : textOf(view);
  const words = like ? all(text, "[data-weight]") : bareWords(text);
  markWords(text, words, listed(weights) ?? words.map((word) => word.dataset.weight), marks, marks);
  const sampled = listed(errors);
  if (weights) words.forEach((word, at) => void setError(word, sampled?.[at]));
  if (without?.length) text.dataset.without = JSON.stringify(without);
  else if (without) delete text.dataset.without;
  view.querySelector(":scope > .attention-unscripted")?.remove();
  view.prepend(weightLegend(marks.title, marks, marks));
  view.append(text);
  view.dataset.marks = JSON.stringify(marks);
  return true;
}

/** @type {(root: ParentNode, evenHidden?: boolean) => boolean} Says whether there was anything to do. */
export function fillViews(root, evenHidden = false) {
  const views = all(root, "[data-marks]");
  return views.filter((view, at) => (evenHidden || !view.closest("[data-when][hidden]")) && fill(views, at)).length > 0;
}

on("change", ({ target }) => target.dataset?.pick && fillViews(target.closest("figure")));

function fillShown() {
  // The address may have set the pickers before this script came. What it says of a word is still to do.
  if (fillViews(document)) window.mkdocsAttention.address?.start();
  // Figures also come with instant navigation, in a notebook's output, and when a page is unlocked.
  const arrivals = new MutationObserver((changes) => {
    for (const added of changes.flatMap((change) => [...change.addedNodes])) if (added instanceof Element && added.querySelector(".attention-body")) fillViews(added);
  });
  arrivals.observe(document.documentElement, { childList: true, subtree: true });
}

if (document.readyState === "loading") on("DOMContentLoaded", fillShown);
else fillShown();
