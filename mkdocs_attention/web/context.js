// The chart of a word among its neighbours, as idioms/heatmap/context.py draws it.
import { range } from "./dom.js";
import { column } from "./numbers.js";
import { label, rect, segment, share } from "./shapes.js";

/** @typedef {{name?: string, words: string[], weights: number[], centre: number}} Context */
const [REACH, PITCH] = [5, 16];

const around = (/** @type {Context} */ { centre }) => range(centre - REACH, centre + REACH + 1);

/**
 * The charts end at the same weight, so that their bars compare.
 * @type {(charts: Element[], contexts: (Context | null)[], signed: boolean) => void}
 */
export function drawContexts(charts, contexts, signed) {
  const sizes = contexts.flatMap((context) => (context ? around(context).map((at) => Math.abs(context.weights[at] ?? 0)) : []));
  const reach = Math.max(...sizes) || 1;
  const show = column(sizes);
  const x = (/** @type {number} */ value) => (signed ? (value + reach) / (2 * reach) : value / reach);
  contexts.forEach((context, index) => {
    charts[index].classList.toggle("attention-on", !!context);
    if (!context) return;
    const rows = around(context).flatMap((at, row) => {
      const [word, value, top] = [context.words[at] ?? "", context.weights[at] ?? 0, row * PITCH];
      const [tone, fading] = at === context.centre ? ["small strong", ""] : ["small quiet", " faded"];
      const [left, right] = [x(Math.min(value, 0)), x(Math.max(value, 0))];
      return [
        rect(0, top, share(1), PITCH, "hit"),
        label(-8, top + 12, word, `${tone} end`),
        rect(share(left), top + 3, share(right - left), 10, (value < 0 ? "mark minus" : "mark") + fading),
        label(share(1), top + 12, word && show(value), tone, 10),
      ];
    });
    const zero = segment(share(x(0)), 0, share(x(0)), (2 * REACH + 1) * PITCH, "rule");
    charts[index].firstElementChild.textContent = context.name;
    charts[index].querySelector(".hit").parentElement.replaceChildren(...rows, zero);
  });
}
