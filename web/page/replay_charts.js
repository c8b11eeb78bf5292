/* The two graphs under a replay. Both run from ply 0 to the last, and scrub when dragged. */
/** @import {Child, Game} from "./types.js" */
import { html, svg } from "./dom.js";
import { millisText } from "./format.js";
import { linearScale, plot, plotBox, plotPoint } from "./plot.js";
import { timeoutOf } from "./replay_parts.js";
import { SEATS } from "./rules.js";

/**
 * The first mover's side is above the middle, and the second's below.
 * @param {string} label @param {string} extreme @param {Child} shapes
 * @param {(share: number) => void} seek
 */
function mirroredPlot(label, extreme, shapes, seek) {
  const chart = plot({
    label, shapes,
    yTicks: [[1, extreme], [0.5, "0"], [0, extreme]],
    marks: html("i", { class: "cursor" }),
  });
  const area = /** @type {HTMLElement} */ (chart.firstChild);
  const follow = (/** @type {PointerEvent} */ event) => {
    const { left, width } = area.getBoundingClientRect();
    if (area.hasPointerCapture(event.pointerId)) seek((event.clientX - left) / width);
  };
  area.addEventListener("pointermove", follow);
  area.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    area.setPointerCapture(event.pointerId);
    follow(event);
  });
  return chart;
}

/** @param {number[][]} land each seat's squares at each ply
 * @param {(share: number) => void} seek */
export function territoryChart(land, seek) {
  const most = Math.max(1, ...land.flat());
  const x = linearScale(0, land.length - 1), y = linearScale(-most, most);
  /** @param {(counts: number[]) => number} value */
  const line = (value) => land.map((each, ply) => plotPoint(x(ply), y(value(each)))).join(" ");
  const shapes = SEATS.map((name, seat) => svg("polygon", {
    class: `fill ${name}`,
    points: `0,500 ${line((counts) => (seat ? -counts[1] : counts[0]))} 1000,500`,
  }));
  const lead = svg("polyline", { class: "lead", points: line(([a, b]) => a - b) });
  return mirroredPlot("Each king's territory, and the lead, by ply", `${most}`, [shapes, lead],
    seek);
}

/** @param {Game} game @param {(share: number) => void} seek */
export function timeChart(game, seek) {
  const { reply_ms: times, plies } = game, timeout = timeoutOf(game);
  const most = Math.max(0.01, timeout?.ms ?? 0, ...times);
  const x = linearScale(0, plies), y = linearScale(-most, most);
  const half = Math.min(0.6, plies / 60);
  /** @param {string} classes @param {number} ply @param {number} seat @param {number} ms */
  const bar = (classes, ply, seat, ms) => plotBox(`bar ${SEATS[seat]} ${classes}`,
    x(ply - half), x(Math.min(plies, ply + half)), y(0), y(seat ? -ms : ms));
  const bars = times.map((ms, index) => bar("", index + 1, index % 2, ms));
  // The move that never came stands at the last ply, on its own player's side.
  if (timeout) bars.push(bar("timed-out", plies, timeout.seat, timeout.ms));
  return mirroredPlot("The time of each move", millisText(most), bars, seek);
}
