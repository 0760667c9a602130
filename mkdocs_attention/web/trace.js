// Whatever the browser has laid out, traced into plain SVG.
import { all, element } from "./dom.js";
import { svgElement } from "./shapes.js";
import { follow } from "./small_print.js";

const LEFT_OUT = ".attention-controls, .attention-readout, .attention-overlay, .attention-warning > button, .attention-fuller";
const STROKE = ["stroke-width", "stroke-dasharray", "stroke-linecap", "stroke-linejoin", "paint-order", "vector-effect"];
const TYPE = ["font-family", "font-size", "font-weight", "font-style"];
const round = (value) => Math.round(value * 100) / 100;
const clean = (text) => text.replace(/[^\t\n\r -\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu, "\ufffd");
const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/;
const colours = new Map();
const canvas = document.createElement("canvas").getContext("2d", { willReadFrequently: true });

function make(parent, name, attributes, text = "") {
  const written = Object.entries(attributes).map(([key, value]) => [key, typeof value === "number" ? round(value) : value]);
  const made = svgElement(name, Object.fromEntries(written), text ? [clean(text)] : []);
  parent?.append(made);
  return made;
}

/** `fill` or `stroke` as attributes that any viewer knows. */
function paint(name, colour, opacity = 1) {
  if (!CSS.supports("color", colour)) return { [name]: "none" };
  if (!colours.has(colour)) {
    const read = (fillStyle) => {
      canvas.clearRect(0, 0, 1, 1);
      Object.assign(canvas, { fillStyle }).fillRect(0, 0, 1, 1);
      return [...canvas.getImageData(0, 0, 1, 1).data];
    };
    const opaque = colour.replace(/\/.*/, ")").replace(/^rgba(.*),.*/, "rgb$1)");
    const rgb = read(opaque).slice(0, 3);
    colours.set(colour, [`#${rgb.map((part) => part.toString(16).padStart(2, "0")).join("")}`, read(colour)[3] / 255]);
  }
  const [hex, alpha] = colours.get(colour);
  if (alpha * opacity === 0) return { [name]: "none" };
  return alpha * opacity < 1 ? { [name]: hex, [`${name}-opacity`]: alpha * opacity } : { [name]: hex };
}

const picked = (style, names) => Object.fromEntries(names.map((name) => [name, style.getPropertyValue(name)]));

function copyShape(shape, parent) {
  const style = getComputedStyle(shape);
  if (style.display === "none" || style.visibility === "hidden") return;
  const kept = [...shape.attributes].filter(({ name }) => !/^(class|style|display|role|tabindex|data-(?!weight)|aria-)/.test(name));
  const attributes = Object.fromEntries(kept.map(({ name, value }) => [name, clean(value)]));
  if (style.opacity !== "1") attributes.opacity = style.opacity;
  if (shape.localName === "svg") attributes.overflow = style.overflow;
  else if (shape.localName === "image") attributes.style = `image-rendering:${style.imageRendering}`;
  else if (shape.localName !== "g") {
    Object.assign(attributes, paint("fill", style.fill, +style.fillOpacity), paint("stroke", style.stroke, +style.strokeOpacity));
    if (attributes.stroke !== "none") Object.assign(attributes, picked(style, STROKE));
    else if (attributes.fill === "none") return;
    else delete attributes.stroke;
  }
  if (shape.localName === "text") {
    const text = { ...attributes, ...picked(style, [...TYPE, "text-anchor", "dominant-baseline"]) };
    return make(parent, "text", text, shape.textContent);
  }
  const copy = make(parent, shape.localName, attributes);
  for (const child of shape.children) copyShape(child, copy);
  return copy;
}

/**
 * A text's stretches that lie on one line and run one way, each with its box. The letters say
 * which way, since WebKit rounds their boxes too coarsely to tell.
 */
function stretches(/** @type {Text} */ node, /** @type {boolean} */ inRightToLeft) {
  const [range, isMixed, found] = [document.createRange(), inRightToLeft || RIGHT_TO_LEFT.test(node.data), []];
  let last;
  for (const { 0: letter, index } of node.data.matchAll(/.[\p{M}\u200c\u200d]*/gsu)) {
    range.setStart(node, index);
    range.setEnd(node, index + letter.length);
    const box = [...range.getClientRects()].findLast(({ width }) => width);
    // Among right-to-left words, punctuation may stand at either end of its neighbour.
    const way = isMixed && /[\p{P}\p{Sm}]/u.test(letter) ? 0 : RIGHT_TO_LEFT.test(letter) && !/\p{N}/u.test(letter) ? -1 : 1;
    if (!letter.trim()) last = null;
    else if (last && !box) last.text += letter;
    else if (way && way === last?.way && Math.abs(box.top - last.top) < box.height / 2) {
      Object.assign(last, { text: last.text + letter, left: Math.min(box.left, last.left), right: Math.max(box.right, last.right) });
    } else if (box) {
      last = { text: letter, way, left: box.left, right: box.right, top: box.top, height: box.height };
      found.push(last);
    }
  }
  return found;
}

function write(parent, style, text, { left, right, top, height }) {
  canvas.font = `${style.fontSize} ${style.fontFamily}`;
  const { fontBoundingBoxAscent: above, fontBoundingBoxDescent: below } = canvas.measureText("");
  const place = { x: left, y: top + (height + above - below) / 2, textLength: right - left, lengthAdjust: "spacingAndGlyphs" };
  make(parent, "text", { ...place, ...picked(style, TYPE), ...paint("fill", style.webkitTextFillColor) }, text);
}

function traceText(node, parent, style) {
  const mirrors = getComputedStyle(node.parentElement.closest("[dir]") ?? node.parentElement).direction === "rtl";
  for (const stretch of stretches(node, mirrors)) {
    const turned = stretch.way === -1 || (mirrors && !stretch.way);
    write(parent, style, turned ? `\u200f${stretch.text}\u200f` : stretch.text, stretch);
  }
}

function trace(source, parent) {
  const style = getComputedStyle(source);
  if (source.matches(LEFT_OUT) || style.display === "none" || style.visibility === "hidden") return;
  const { x, y, width, height, right, bottom } = source.getBoundingClientRect();
  if (source instanceof SVGElement) {
    const copy = copyShape(source, parent);
    for (const [name, value] of Object.entries({ x, y, width, height })) copy.setAttribute(name, `${round(value)}`);
    return;
  }
  if (source.dataset.weight) parent = make(parent, "g", { "data-weight": source.dataset.weight });
  const ground = paint("fill", style.backgroundColor);
  for (const box of source.dataset.weight && ground.fill !== "none" ? source.getClientRects() : []) {
    make(parent, "rect", { x: box.x, y: box.y, width: box.width, height: box.height, rx: 3, ...ground });
  }
  const isBoxed = source.matches(".attention-focus, .attention-explained");
  for (const box of isBoxed ? source.getClientRects() : []) {
    make(parent, "rect", { x: box.x, y: box.y, width: box.width, height: box.height, rx: 3, fill: "none", ...paint("stroke", style.color) });
  }
  for (const [side, level] of isBoxed ? [] : [["Top", y], ["Bottom", bottom]]) {
    const stroke = paint("stroke", style[`border${side}Color`]);
    if (parseFloat(style[`border${side}Width`])) make(parent, "line", { x1: x, x2: right, y1: level, y2: level, ...stroke });
  }
  for (const box of source.matches(".changed") ? source.getClientRects() : []) {
    const level = style.textDecorationLine === "overline" ? box.top : box.bottom + 2;
    make(parent, "line", { x1: box.left, x2: box.right, y1: level, y2: level, "stroke-width": 1.5, ...paint("stroke", style.color) });
  }
  for (const child of source.childNodes) {
    if (child.nodeType === Node.TEXT_NODE) traceText(child, parent, style);
    else if (child.nodeType === Node.ELEMENT_NODE) trace(child, parent);
  }
}

/** The words that the style sheet sets before an element have no box to trace, so they become real. */
function spellOut(/** @type {Element} */ owner) {
  const [, words] = getComputedStyle(owner, "::before").content.match(/^"(.*?) ?"$/) ?? [];
  return words ? [owner.insertAdjacentElement("afterbegin", element("small", { textContent: ` ${words} ` }))] : [];
}

/** In place of the pickers, as render/paper.py words it: which view this is. */
function noteChoices(/** @type {Element} */ controls) {
  const notes = /** @type {HTMLSelectElement[]} */ (all(controls, "[data-note]")).map((select) => {
    const choice = select.dataset.note === "number" ? `${select.selectedIndex + 1} of ${select.length}` : select.value;
    return `${select.previousElementSibling.textContent} ${choice}`;
  });
  const note = element("div", { className: "attention-note", textContent: notes.join(" · ") });
  return notes.length ? [controls.insertAdjacentElement("afterend", note)] : [];
}

/** A picture has no outline, so the chosen dot of a map bears its number. */
function callOut(/** @type {SVGElement} */ dot) {
  const [x, y] = ["cx", "cy"].map((name) => dot.firstElementChild.getAttribute(name));
  const number = `${+dot.dataset.choose.split(":")[1] + 1}`;
  return dot.parentElement.appendChild(svgElement("text", { x, y: +y - 11, class: "middle strong" }, [number]));
}

/** The small print goes under the picture. */
function addRemark(/** @type {Element} */ body, /** @type {Element} */ remark) {
  const copy = element("div", { className: "attention-remarks" });
  copy.append(remark.cloneNode(true));
  for (const views of all(copy, ".attention-unscripted")) views.remove();
  return body.appendChild(copy);
}

export function figureSvg(/** @type {HTMLElement} */ body) {
  const figure = body.parentElement;
  // While it is traced, the style sheet hides the controls, unrolls what scrolls, and uses ink on white.
  const scrolled = all(body, "[tabindex]").map((box) => ({ box, left: box.scrollLeft, top: box.scrollTop }));
  const marked = all(body, ".attention-chosen, .attention-marked").map((mark) => ({ mark, names: mark.getAttribute("class") }));
  const added = [
    ...all(body, ".attention-unread, [data-blank], .attention-context > .attention-heading").flatMap(spellOut),
    ...all(body, ".attention-controls").flatMap(noteChoices),
    ...[...body.querySelectorAll(".attention-projection g.attention-chosen")].map(callOut),
    ...follow(figure).map((remark) => addRemark(body, remark)),
  ];
  for (const { mark } of marked) mark.classList.remove("attention-chosen", "attention-marked");
  figure.classList.add("attention-tracing");
  const root = make(null, "svg", {});
  const ground = make(root, "rect", { fill: "#ffffff" });
  const drawn = make(root, "g", {});
  trace(body, drawn);
  figure.classList.remove("attention-tracing");
  for (const words of added) words.remove();
  for (const { mark, names } of marked) mark.setAttribute("class", names);
  for (const { box, left, top } of scrolled) box.scrollTo(left, top);
  document.body.append(root);
  const ink = /** @type {SVGGElement} */ (drawn).getBBox();
  root.remove();
  const [x, y, width, height] = [ink.x - 8, ink.y - 8, ink.width + 16, ink.height + 16].map(round);
  for (const [name, value] of Object.entries({ x, y, width, height })) ground.setAttribute(name, `${value}`);
  for (const [name, value] of Object.entries({ width, height, viewBox: `${x} ${y} ${width} ${height}` })) root.setAttribute(name, `${value}`);
  return new XMLSerializer().serializeToString(root);
}
