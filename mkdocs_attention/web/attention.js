// What every figure does: pointing, pickers, and the Download buttons.
import { all, element, on, warning, within } from "./dom.js";
import { whenPressed } from "./pointing.js";

/** @typedef {import("./dom.js").Found} Found */

function pick(/** @type {Found} */ select) {
  const scope = select.closest(".attention-controls").parentElement;
  const prefix = `${select.dataset.pick}:`;
  const chosen = prefix + select.selectedIndex;
  for (const panel of all(scope, `[data-when^="${prefix}"]`)) {
    panel.hidden = panel.dataset.when !== chosen;
    // Panels may share a scroller, and a new one is read from its top.
    if (!panel.hidden) panel.parentElement.scrollTop = 0;
  }
  for (const mark of all(scope, `[data-choose^="${prefix}"]`)) {
    mark.classList.toggle("attention-chosen", mark.dataset.choose === chosen);
  }
}

/** @type {(select: Found, index: number) => void} */
export function setPicker(select, index) {
  select.selectedIndex = index;
  select.dispatchEvent(new Event("change", { bubbles: true }));
}

/** Sets the nearest picker of the name that the mark gives. */
function choose(/** @type {Found} */ mark) {
  const [name, index] = mark.dataset.choose.split(":");
  for (let scope = mark.parentElement; scope.closest(".attention"); scope = scope.parentElement) {
    const [select] = all(scope, `[data-pick="${name}"]`);
    if (select) return setPicker(select, +index);
  }
}

/** A site's page only names the script that does it, which is fetched at the first use. */
function download(/** @type {Found} */ button) {
  const menu = button.parentElement;
  const fail = () => menu.append(warning("Nothing was saved: a file did not load. Try again."));
  const save = async () => (await window.mkdocsAttention.download?.save(button.closest(".attention"), button.dataset.save)) || fail();
  menu.querySelector(".attention-warning")?.remove();
  if (window.mkdocsAttention.download) return save();
  const src = /** @type {HTMLLinkElement} */ (document.querySelector("link[rel=attention-download]")).href;
  document.head.append(element("script", { src, onload: save, onerror: fail }));
}

whenPressed.push((mark) => mark.dataset.choose && choose(mark));
on("click", (event) => within(event, ".attention-save [data-save]") && download(event.target));
on("change", (event) => event.target.dataset?.pick && pick(event.target));
document.documentElement.dataset.attentionScript = ""; // so that the style sheet shows the controls
