// The reader swaps words in the running text. Each swappable word has a picker, which the address
// keeps; a list over the word sets it. Every variant was drawn at build time.
import { remember, whenUnlocked } from "./address.js";
import { setPicker } from "./attention.js";
import { all, element, on } from "./dom.js";
import { point, whenPointed } from "./pointing.js";
import { scrollDown } from "./sight.js";
import { showTip } from "./tip.js";
import { unpack, View } from "./views.js";
import { describe } from "./words.js";

/** @typedef {import("./dom.js").Found} Found */
const ROOT = "div.attention-swapping";
const isShown = (/** @type {Element} */ inner) => !inner.closest("[data-when][hidden]");

/** Not registered with the other views, since it holds some of them. */
class Swapping extends View {
  /** @type {(Element | string)[]} Markup, until it is first shown. */
  variants = [];
  shown = 0;

  constructor(/** @type {HTMLElement} */ root) {
    super(all(root, ":scope > .attention-packed")[0]);
    this.controls = all(root, ":scope > .attention-controls")[0];
    this.pickers = all(this.controls, "select");
    this.variants[0] = this.root.firstElementChild;
    this.status = root.appendChild(element("div", { className: "attention-readout attention-spoken", role: "status" }));
    this.prepare(this.variants[0]);
    this.offerTheRest();
  }

  fetch() {
    return this.once(async () => {
      const markup = new TextDecoder().decode(await unpack((await this.load()).packed));
      this.variants.push(...JSON.parse(markup));
      this.show();
    });
  }

  /** @type {(number: number) => Element} */
  variant(number) {
    const own = this.variants[number];
    return typeof own === "string" ? element("template", { innerHTML: own }).content.firstElementChild : own;
  }

  show() {
    const number = this.pickers.reduce((sum, picker) => sum * picker.length + picker.selectedIndex, 0);
    if (number === this.shown) return this.matchLists(this.variants[number]);
    const [before, next] = [this.variant(this.shown), document.adoptNode(this.variant(number))];
    if (typeof this.variants[number] === "string") this.prepare(next, true);
    const active = before.contains(document.activeElement) ? document.activeElement : null;
    const [top, family] = [active?.getBoundingClientRect().top, `select[name="${active?.getAttribute("name")}"]`];
    const place = all(before, family).indexOf(/** @type {Found} */ (active));
    [this.variants[number], this.shown] = [next, number];
    point();
    before.replaceWith(next);
    this.matchLists(next);
    this.matchPickers(before, next);
    this.offerTheRest();
    const verdict = all(next, ".attention-verdict").find(isShown);
    this.status.textContent = all(verdict, ".attention-swaps > .attention-plain, .attention-facts, [role=img]").map((own) => own.ariaLabel ?? own.textContent).join(". ");
    if (!active) return;
    const heir = [all(next, family)[place], ...all(next, ".attention-slot select"), ...this.pickers].find((own) => own?.getClientRects().length);
    heir?.focus({ preventScroll: true });
    // The lines above may have grown, and the word must stay under the reader's finger.
    if (place >= 0 && heir) scrollDown(heir.getBoundingClientRect().top - top);
  }

  matchLists(/** @type {Element | string} */ variant) {
    for (const list of all(/** @type {Element} */ (variant), ".attention-slot select")) {
      const { selectedIndex } = this.pickers[+list.name];
      if (list.selectedIndex !== selectedIndex) list.selectedIndex = selectedIndex; // Else an open list might close.
    }
  }

  /** The figure's other pickers stay as the reader has set them. */
  matchPickers(/** @type {Element} */ before, /** @type {Element} */ next) {
    showPicked(next, this.root);
    const earlier = all(before, "[data-pick]");
    all(next, "[data-pick]").forEach((picker, at) => {
      const index = earlier[at]?.length === picker.length ? earlier[at].selectedIndex : picker.selectedIndex;
      if (index !== picker.selectedIndex) setPicker(picker, index);
    });
  }

  /** A word that no running text shows keeps its picker in sight. */
  offerTheRest() {
    const placed = new Set(all(this.root, ".attention-slot select").map((list) => +list.name));
    for (const [at, picker] of this.pickers.entries()) picker.parentElement.hidden = placed.has(at);
    this.controls.classList.toggle("attention-needed", placed.size < this.pickers.length);
  }

  prepare(/** @type {Element} */ variant, isSwapped = false) {
    for (const view of all(variant, "[data-slots]")) {
      const [text] = all(view, ".attention-text");
      const [words, seen] = [text ? all(text, "[data-weight]") : [], new Set()];
      for (const [picker, word, start, end] of text ? JSON.parse(view.dataset.slots) : []) {
        const pieces = words[word] ? wrap(text, words[word], start, end) : [];
        // Wherever a word stands, it changes with the others. One stop serves the keyboard.
        pieces.at(-1)?.append(this.list(picker, seen.has(picker)));
        for (const piece of pieces.slice(0, -1)) piece.onclick = () => open(pieces.at(-1).lastElementChild);
        seen.add(picker);
      }
    }
    const reset = () => {
      for (const picker of this.pickers) picker.selectedIndex = 0;
      this.show();
      remember(this.root);
    };
    for (const line of isSwapped ? all(variant, ".attention-swaps") : []) {
      line.append(element("button", { type: "button", className: "attention-readout", textContent: "Back to the original", onclick: reset }));
    }
  }

  /** Its options have labels and no text, so that the text around it stays the document's. */
  list(/** @type {number} */ at, /** @type {boolean} */ isRepeat) {
    const picker = this.pickers[at];
    const list = element("select", { name: `${at}`, ariaLabel: picker.previousElementSibling.textContent, tabIndex: isRepeat ? -1 : 0 });
    list.append(...[...picker.options].map(({ text }) => element("option", { label: text, value: text })));
    list.onchange = () => setPicker(picker, list.selectedIndex);
    list.onfocus = () => this.fetch();
    return list;
  }
}

/** @type {(variant: Element, holder: Element) => void} Its panels follow the pickers around it. */
function showPicked(variant, holder) {
  for (const panel of all(variant, "[data-when]")) {
    const [name, option] = panel.dataset.when.split(":");
    const picker = all(holder.closest("figure"), `[data-pick="${name}"]`).find((own) => !own.closest(".attention-packed"));
    if (picker) panel.hidden = picker.selectedIndex !== +option;
  }
}

function open(/** @type {any} */ list) {
  list.focus();
  list.showPicker?.();
}

/**
 * Puts a span around each piece of a stretch of a text, which is counted from a word's start.
 * @type {(text: Element, word: Element, start: number, end: number) => HTMLElement[]}
 */
function wrap(text, word, start, end) {
  const [walker, nodes] = [document.createTreeWalker(text, NodeFilter.SHOW_TEXT), []];
  while (walker.nextNode()) nodes.push(walker.currentNode);
  const first = nodes.findIndex((node) => word.contains(node));
  let at = -nodes.slice(0, first).reduce((sum, node) => sum + node.length, 0);
  const slot = () => element("span", { className: "attention-slot" });
  const pieces = [];
  for (const node of nodes) {
    const [left, right, length] = [Math.max(start - at, 0), Math.min(end - at, node.length), node.length];
    at += length;
    // After a space, the gap goes with what follows, which may be on the next line.
    if (start === end && left === right && !(left === length && /\s$/.test(node.data) && node !== nodes.at(-1))) {
      const [gap, holder] = [slot(), node.parentElement.closest("[data-weight]")];
      if (holder && left === length) holder.after(gap);
      else if (holder && !left) holder.before(gap);
      else node.splitText(left).before(gap);
      gap.classList.add("attention-gap");
      return [gap];
    }
    if (left >= right) continue;
    const piece = left ? node.splitText(left) : node;
    if (right < length) piece.splitText(right - left);
    pieces.push(slot());
    piece.replaceWith(pieces.at(-1));
    pieces.at(-1).append(piece);
  }
  return pieces;
}

/** @type {WeakMap<Element, Swapping>} */
const made = new WeakMap();
const swappingOf = (/** @type {HTMLElement} */ root) => made.get(root) ?? made.set(root, new Swapping(root)).get(root);

async function update(/** @type {HTMLElement} */ root) {
  const own = swappingOf(root);
  if ((own.shown || own.pickers.some((picker) => picker.selectedIndex)) && (await own.fetch())) own.show();
}

/** @type {(holder: Element) => Promise<Element>} All the variants, out of the page, for the table of a download. */
export async function everyVariant(holder) {
  const [own, whole] = [swappingOf(holder.parentElement), element("div", {})];
  await own.fetch();
  whole.append(...own.variants.map((_, at) => own.variant(at).cloneNode(true)));
  showPicked(whole, holder);
  return whole;
}

const updateShown = () => all(document, ROOT).filter(isShown).forEach(update);

export function start() {
  if (document.readyState === "loading") on("DOMContentLoaded", updateShown);
  else updateShown();
}

whenUnlocked.push(updateShown);
// After the panels have followed the picker.
addEventListener("change", ({ target }) => /** @type {Found} */ (target).dataset?.pick && updateShown());
// A click on a swappable word opens its list, and does not strike it out.
addEventListener("click", (event) => {
  const slot = /** @type {HTMLElement} */ (/** @type {Element} */ (event.target).closest?.(".attention-slot"));
  if (!slot) return;
  event.stopPropagation();
  slot.onclick?.(/** @type {PointerEvent} */ (event));
}, true);
whenPointed.push((mark) => {
  const view = /** @type {HTMLElement} */ (mark?.closest("[data-was]"));
  if (!view || mark.closest(".attention-written") || !mark.closest(".attention-text")) return;
  const was = JSON.parse(view.dataset.was)[all(view, ".attention-text [data-weight]").indexOf(mark)];
  if (was) showTip(mark, [...describe(mark).lines, `in the original: ${was}`]);
});
