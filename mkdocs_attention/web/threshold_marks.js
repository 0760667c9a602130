// The markers of `threshold`'s two charts, as idioms/threshold/charts.py draws them.
import { clamp } from "./dom.js";
import { round } from "./numbers.js";
import { label, rect, segment, share, svgElement } from "./shapes.js";

/** @typedef {[low: number, high: number, isStretched: boolean]} Axis */
const MOST_LOG_ODDS = 36;

/** @type {(x: number, y: number, r: number) => SVGElement} */
const ring = (x, y, r) => svgElement("circle", { cx: `${round(x * 100, 2)}%`, cy: round(y, 2), r, class: "outline whisker" });

/** @type {(axis: Axis, score: number) => number} */
export function scorePlace([low, high, isStretched], score) {
  if (isStretched && (score <= 0 || score >= 1)) return +(score >= 1);
  const value = isStretched ? clamp(Math.log(score) - Math.log(1 - score), -MOST_LOG_ODDS, MOST_LOG_ODDS) : score;
  return clamp((value - low) / (high - low), 0, 1);
}

/** @type {(frame: number[], x: number, recall: number) => SVGElement[]} */
export function recallMarker([top, bottom], x, recall) {
  const y = bottom - (bottom - top) * recall;
  return [
    rect(share(x), top, share(1 - x), bottom - top, "track"),
    segment(share(x), y, share(x), bottom, "grid"),
    segment(share(x), top, share(x), y, "frame"),
    ring(x, y, 8),
    label(share(1), bottom - 7, x < 0.8 ? "saved" : "", "quiet small end", -6),
  ];
}

/** @type {(frame: number[], axis: Axis, threshold: number | null, missed: number[]) => SVGElement[]} */
export function scoreMarker([top, bottom, base], axis, threshold, missed) {
  const places = new Set(missed.map((score) => round(scorePlace(axis, score), 3)));
  const ticks = [...places].map((x) => segment(share(x), base + 2, share(x), base + 9, "frame"));
  if (threshold === null) return ticks;
  const x = scorePlace(axis, threshold);
  return [
    rect(0, top, share(x), bottom - top, "track"),
    segment(share(x), top, share(x), bottom, "whisker"),
    ring(x, top - 4, 4),
    label(share(x), top - 1, x > 0.15 ? "saved" : "", "quiet small end", -9),
    label(share(x), top - 1, x < 0.85 ? "read" : "", "quiet small", 9),
    ...ticks,
  ];
}
