// The line after a caption keeps to the view in sight. In the figure, an empty <template> names the
// remarks that belong where it stands. A remark that a script draws there is hidden, and copied.
import { all, on, within } from "./dom.js";

/** @type {WeakSet<Element>} */
const watched = new WeakSet();

/** @type {(figure: Element) => Element[]} The remarks that apply now. */
export function follow(figure) {
  const [list] = all(figure, ".attention-remarks");
  if (!list) return [];
  const inSight = (selector) => all(figure, `.attention-body ${selector}`).filter((own) => !own.closest("[data-when][hidden]"));
  const numbers = new Set(inSight("[data-aside]").flatMap((mark) => mark.dataset.aside.split(" ")));
  for (const own of all(list, "[data-remark]")) own.hidden = !numbers.has(own.dataset.remark);
  for (const own of all(list, "[data-drawn]")) own.remove();
  const drawn = new Map(inSight("[data-drawn]").map((own) => [own.textContent, own]));
  list.prepend(...[...drawn.values()].map((own) => own.cloneNode(true)));
  return all(list, ":scope > :not([hidden])");
}

on("toggle", ({ target }) => {
  if (!target.matches(".attention-small-print[open]")) return;
  const figure = target.parentElement;
  follow(figure);
  if (watched.has(figure)) return;
  watched.add(figure);
  const observer = new MutationObserver(() => target.hasAttribute("open") && follow(figure));
  observer.observe(all(figure, ".attention-body")[0], { subtree: true, childList: true, attributeFilter: ["hidden"] });
});
// A toggle is told only after the line has opened.
on("click", (event) => within(event, ".attention-small-print > summary") && follow(within(event, "figure")));
addEventListener("beforeprint", () => {
  all(document, "figure.attention").forEach(follow);
  for (const { parentElement, selectedIndex, length } of all(document, ".attention [data-place] > select")) {
    parentElement.dataset.place = `${selectedIndex + 1} of ${length}`;
  }
});
