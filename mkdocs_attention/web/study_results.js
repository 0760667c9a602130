// The reader's error in each encoding: a chart, and the same in a table.
import { element, range } from "./dom.js";
import { group, label, picture, rect, segment, share, svgElement } from "./shapes.js";

/** @typedef {import("./study_numbers.js").Score & {title: string, rough: boolean}} Row */
const [PITCH, MOST_TICKS] = [34, 5];

/** @type {(role: string, ...content: (Node | string)[]) => HTMLElement} */
export function box(role, ...content) {
  const made = element("div", { className: `attention-${role}` });
  made.append(...content);
  return made;
}

const factor = (/** @type {number} */ log) => (2 ** log).toFixed(2);
const interval = (/** @type {Row} */ { low, high }) => `${factor(low)}–${factor(high)}`;
const predicted = (/** @type {Row} */ { rough, law }) => `${rough ? "≈\u00a0" : ""}${factor(law)}×`;

/** @type {(x: number | string, y: number, radius: number, paint: string) => SVGElement} */
const dot = (x, y, radius, paint) => svgElement("circle", { cx: x, cy: y, r: radius, class: paint });
/** @type {(x: import("./shapes.js").Length, y: number, reach: number, rough: boolean) => SVGElement} */
const lawMark = (x, y, reach, rough) => segment(x, y - reach, x, y + reach, rough ? "curve c0 study-rough" : "curve c0");

function chart(/** @type {Row[]} */ rows) {
  const extremes = [-1, 1, ...rows.flatMap(({ errors, low, high, law }) => [...errors, low, high, law])];
  const [least, most] = [Math.min(...extremes), Math.max(...extremes)];
  const step = Math.ceil((most - least) / (MOST_TICKS - 1));
  const [first, last] = [Math.floor(least / step), Math.ceil(most / step)];
  const part = (/** @type {number} */ log) => (log / step - first) / (last - first);
  const at = (/** @type {number} */ log) => share(part(log));
  const across = (/** @type {number} */ log) => `${part(log) * 100}%`;
  const bottom = rows.length * PITCH;
  const ticks = range(first, last + 1).flatMap((count) => [
    segment(at(count * step), 0, at(count * step), bottom + 4, count ? "grid" : "whisker"),
    label(at(count * step), bottom + 18, `${count < 0 ? "1/" : ""}${2 ** Math.abs(count * step)}×`, "quiet small middle"),
  ]);
  const marks = rows.map((row, index) => {
    const y = (index + 0.5) * PITCH;
    const shapes = [
      rect(0, index * PITCH, share(1), PITCH, "hit"),
      label(-10, y + 4, row.title, "end"),
      segment(at(row.low), y, at(row.high), y, "range"),
      lawMark(at(row.law), y, 11, row.rough),
      ...row.errors.map((error) => dot(across(error), y + 9, 2, "neutral")),
      dot(across(row.bias), y, 4.5, "mark"),
    ];
    return group(shapes, { tip: `${row.title}\nyou ${factor(row.bias)}× (${interval(row)}) · the law ${predicted(row)}` });
  });
  const title = label(share(0.5), bottom + 36, "Your answer ÷ the true ratio", "quiet middle");
  const drawn = picture([...ticks, ...marks, title], bottom + 42, null, "Your error in each encoding. The table below has the numbers.");
  return box("picture l124 r16", drawn);
}

function legend() {
  /** @type {[SVGElement[], number, string][]} */
  const entries = [
    [[segment(0, 7, 26, 7, "range"), dot(13, 7, 4.5, "mark")], 26, "Your mean, with its 95% interval"],
    [[dot(3, 7, 2, "neutral")], 6, "One answer"],
    [[lawMark(3, 7, 7, false)], 6, "Stevens’ law"],
    [[lawMark(3, 7, 7, true)], 6, "The law, roughly"],
  ];
  const list = element("div", {});
  for (const [shapes, width, name] of entries) list.appendChild(element("span", {})).append(picture(shapes, 14, width), name);
  return box("legend", list);
}

function table(/** @type {Row[]} */ rows) {
  const made = element("table", { className: "attention-table" });
  const headings = ["Encoding", "You", "The law", "Typical miss"];
  made.createTHead().insertRow().append(...headings.map((textContent) => element("th", { scope: "col", textContent })));
  const body = made.createTBody();
  for (const row of rows) {
    const line = body.insertRow();
    line.append(element("th", { scope: "row", textContent: row.title }));
    line.insertCell().append(`${factor(row.bias)}× `, element("span", { className: "attention-interval", textContent: interval(row) }));
    line.insertCell().append(predicted(row));
    line.insertCell().append(`${factor(row.miss)}×`);
  }
  return made;
}

/** @type {(rows: Row[], rough: string) => HTMLElement[]} */
export const results = (rows, rough) => [
  box("plain", "At 1× you were right. To its left, you saw less difference between the words than there was."),
  legend(),
  chart(rows),
  table(rows),
  box(
    "note",
    `The typical miss is the factor by which you were out, either way. ${rough} ` +
      "This is one reader on one screen, with four answers for each encoding: it can show only large differences.",
  ),
];
