// Small helpers that every script uses.

/** @typedef {HTMLElement & HTMLSelectElement & HTMLInputElement} Found An element of any kind. */

/** @type {(root: ParentNode, selector: string) => Found[]} */
export const all = (root, selector) => /** @type {Found[]} */ ([...root.querySelectorAll(selector)]);

/** @type {(event: {target: any}, selector: string) => Found | undefined} */
export const within = (event, selector) => event.target.closest?.(selector);

/**
 * Listeners sit on the document, so figures that arrive later need no set-up.
 * @type {<Type extends keyof DocumentEventMap>(type: Type, listener: (event: DocumentEventMap[Type] & {target: Found}) => void) => void}
 */
export const on = (type, listener) => document.addEventListener(type, listener, true);

/** @type {<Name extends keyof HTMLElementTagNameMap>(name: Name, properties: Partial<HTMLElementTagNameMap[Name]>) => HTMLElementTagNameMap[Name]} */
export const element = (name, properties) => Object.assign(document.createElement(name), properties);

/** A line that a screen reader says at once. */
export function warning(/** @type {string} */ textContent) {
  const made = element("div", { className: "attention-warning", textContent });
  made.setAttribute("role", "alert");
  return made;
}

/** @type {(event: KeyboardEvent) => boolean} */
export const isPress = (event) => event.key === "Enter" || event.key === " ";

/** @type {(event: KeyboardEvent) => boolean} */
export const isShortcut = (event) => event.altKey || event.ctrlKey || event.metaKey;

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.max(low, Math.min(value, high));

/** @type {(start: number, end: number) => number[]} */
export const range = (start, end) => Array.from({ length: end - start }, (_, at) => start + at);

/** @type {(text: string, most: number) => string} */
export const shorten = (text, most) => ([...text].length > most ? `${[...text].slice(0, most).join("")}…` : text);
