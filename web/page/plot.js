/* Charts. Shapes are SVG that stretches to fit; labels and dots are HTML, which must not. */
/** @import {Child} from "./types.js" */
import { html, svg } from "./dom.js";
import { cssShare } from "./format.js";

/** @typedef {(value: number) => number} Scale from a value to a share of the length */
/** @typedef {[share: number, label: Child][]} Ticks */

/** @param {number} low @param {number} high @returns {Scale} */
export function linearScale(low, high) {
  return (value) => (high > low ? (value - low) / (high - low) : 0.5);
}

/** Up to `most` or so round whole numbers in a range.
 * @param {number} low @param {number} high @param {number} most */
export function roundTicks(low, high, most) {
  const rough = Math.max(1, (high - low) / most), power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const ticks = [];
  for (let tick = Math.ceil(low / step) * step; tick <= high; tick += step) ticks.push(tick);
  return ticks;
}

/** A scale with room for 0 and every error bar.
 * @param {{elo: number | null, error: number | null}[]} ratings */
export function eloAxis(ratings) {
  let low = -10, high = 10;
  for (const { elo, error } of ratings) {
    low = Math.min(low, (elo ?? 0) - (error ?? 0));
    high = Math.max(high, (elo ?? 0) + (error ?? 0));
  }
  const margin = (high - low) * 0.05;
  return { scale: linearScale(low - margin, high + margin), ticks: roundTicks(low, high, 6) };
}

/** A dot on a whisker.
 * @param {{elo: number | null, error: number | null}} rating @param {Scale} scale */
export function errorBar({ elo, error }, scale) {
  const style = { "--zero": cssShare(scale(0)) };
  if (elo === null || error === null) return html("div", { class: "error-bar", style });
  const left = scale(elo - error), width = scale(elo + error) - left;
  return html("div", { class: "error-bar", style },
    html("i", { style: { left: cssShare(left), width: cssShare(width) } }));
}

/** @param {number} x @param {number} y shares, from the bottom left */
export function plotPoint(x, y) {
  return `${(1000 * x).toFixed(1)},${(1000 * (1 - y)).toFixed(1)}`;
}

/** @param {string} classes @param {number} left @param {number} right
 * @param {number} from @param {number} to */
export function plotBox(classes, left, right, from, to) {
  const corners = [[left, from], [right, from], [right, to], [left, to]];
  const points = corners.map(([x, y]) => plotPoint(x, y)).join(" ");
  return svg("polygon", { class: classes, points });
}

/** @param {number} x @param {number} y */
export function plotPlace(x, y) {
  return { left: cssShare(x), bottom: cssShare(y) };
}

/**
 * @param {{label: string, xTicks?: Ticks, yTicks: Ticks, shapes: Child, marks?: Child}} parts
 */
export function plot({ label, xTicks = [], yTicks, shapes, marks }) {
  return html("div", { class: "plot" }, html("div", { class: "area" },
    yTicks.map(([y, text]) =>
      html("div", { class: "y-tick", style: { bottom: cssShare(y) } }, html("span", {}, text))),
    xTicks.map(([x, text]) => html("div", { class: "x-tick", style: { left: cssShare(x) } }, text)),
    svg("svg",
      { viewBox: "0 0 1000 1000", preserveAspectRatio: "none", role: "img", "aria-label": label },
      shapes),
    marks));
}
