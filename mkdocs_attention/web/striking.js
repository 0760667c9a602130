// Under occlusion, a press strikes a word out. It comes with address.js, which keeps that word.
import { all } from "./dom.js";
import { whenPressed } from "./pointing.js";
import { showTip } from "./tip.js";
import { describe } from "./words.js";

/** @typedef {import("./dom.js").Found} Found */

/** @type {(word: Found, text: HTMLElement) => string[]} Gives the word's new tip. */
export function strike(word, text) {
  const readout = all(text.parentElement, ".attention-readout")[0];
  const wasRemoved = word.classList.contains("attention-removed");
  text.querySelector(".attention-removed")?.classList.remove("attention-removed");
  readout.dataset.hint ??= readout.textContent;
  word.classList.toggle("attention-removed", !wasRemoved);
  const without = [`Without “${word.textContent}”`, JSON.parse(text.dataset.without)[all(text, "[data-weight]").indexOf(word)]];
  readout.textContent = wasRemoved ? readout.dataset.hint : without.join(": ");
  return wasRemoved ? describe(word).lines : without;
}

whenPressed.push((mark) => mark.matches("[data-without] [data-weight]") && showTip(mark, strike(mark, mark.closest("[data-without]"))));
