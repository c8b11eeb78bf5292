/* The graphs under a replay. All run from ply 0 to the last, and scrub when dragged. */
/** @import {Analysis, Child, Game} from "./types.js" */
import { html, svg } from "./dom.js";
import { millisText } from "./format.js";
import { linearScale, plot, plotBox, plotPlace, plotPoint } from "./plot.js";
import { timeoutOf } from "./replay_parts.js";
import { loserOf, SEATS } from "./rules.js";

const SCORE_WON = 1000;

/**
 * The first mover's side is above the middle, and the second's below.
 * @param {string} label @param {string} extreme @param {Child} shapes
 * @param {(share: number) => void} seek @param {Element | null} [marks]
 * @param {string} [middle]
 */
function mirroredPlot(label, extreme, shapes, seek, marks, middle = "0") {
  const chart = plot({
    label, shapes,
    yTicks: [[1, extreme], [0.5, middle], [0, extreme]],
    marks: [html("i", { class: "cursor" }), marks],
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
  const bars = times.map((ms, index) => bar("", index + 1, index % 2, ms)).slice(game.given);
  // The move that never came stands at the last ply, on its own player's side.
  if (timeout) bars.push(bar("timed-out", plies, timeout.seat, timeout.ms));
  return mirroredPlot("The time of each move", millisText(most), bars, seek);
}

/** The scores are the loser's, and are drawn from the first mover's side like the other graphs.
 * @param {Game} game @param {Analysis} analysis @param {(share: number) => void} seek */
export function scoreChart(game, { scores, chances, thrown }, seek) {
  const x = linearScale(0, game.plies), y = linearScale(-SCORE_WON, SCORE_WON);
  const known = scores.flatMap((score, ply) =>
    (score === null ? [] : [{ ply, lead: loserOf(game) ? -score : score }]));
  /** @param {typeof known} points */
  const line = (points) => points.map(({ ply, lead }) => plotPoint(x(ply), y(lead))).join(" ");
  const ends = known.length ? [known[0], known[known.length - 1]] : [];
  // Where the lead changes hands, both fills must meet the line at the middle.
  const outline = known.flatMap((point, index) => {
    const { ply, lead } = known[index - 1] ?? point;
    const crossing = ply + (point.ply - ply) * lead / (lead - point.lead);
    return lead * point.lead < 0 ? [{ ply: crossing, lead: 0 }, point] : [point];
  });
  const fills = SEATS.map((name, seat) => svg("polygon", {
    class: `share ${name}`,
    points: line([
      ...outline.map(({ ply, lead }) => ({ ply, lead: (seat ? Math.min : Math.max)(0, lead) })),
      ...ends.map(({ ply }) => ({ ply, lead: 0 })).reverse()]),
  }));
  // Proofs run back from the end of the game, so they are its last scores.
  const estimates = known.filter(({ lead }) => Math.abs(lead) < SCORE_WON).length;
  const lines = [
    svg("polyline", { class: "lead estimated", points: line(known.slice(0, estimates + 1)) }),
    svg("polyline", { class: "lead proven", points: line(known.slice(estimates)) })];
  const blamed = thrown && known.find(({ ply }) => ply === thrown.ply - 1);
  return mirroredPlot("Who stands better, by ply", chances ? "100%" : "wins", [fills, lines], seek,
    blamed && html("i", { class: "dot", style: plotPlace(x(blamed.ply), y(blamed.lead)) }),
    chances ? "50%" : "0");
}
