/* A gate: its verdict, both sides' faults, and the path of the log-likelihood ratio. */
/** @import {Context, Gate, Rating, View} from "./types.js" */
import { html, svg } from "./dom.js";
import { capitalized, counted, countText, errorText, reasonText, signed } from "./format.js";
import { linearScale, plot, plotBox, plotPlace, plotPoint, roundTicks } from "./plot.js";
import { botLink, card, emptyNote, figureTiles, note } from "./widgets.js";

/** @param {Gate} gate */
function llrPlot({ path, lower_bound: lower, upper_bound: upper }) {
  const points = path[0]?.[0] === 0 ? path : [[0, 0], ...path];
  const [pairs, llr] = points[points.length - 1], values = points.map(([, value]) => value);
  const margin = 0.14 * (upper - lower), width = Math.max(4, pairs * 1.04);
  const x = linearScale(0, width);
  const y = linearScale(Math.min(lower, ...values) - margin, Math.max(upper, ...values) + margin);
  /** @param {number} value @param {string} tone */
  const bound = (value, tone) => svg("polyline",
    { class: `bound ${tone}`, points: `${plotPoint(0, y(value))} ${plotPoint(1, y(value))}` });
  return plot({
    label: `The LLR is ${signed(llr, 2)} after ${counted(pairs, "pair")}`,
    xTicks: roundTicks(0, width, 7).map((tick) => [x(tick), countText(tick)]),
    yTicks: [lower, 0, upper].map((tick) => [y(tick), signed(tick, tick ? 2 : 0)]),
    shapes: [
      plotBox("zone won", 0, 1, y(upper), 1), plotBox("zone lost", 0, 1, 0, y(lower)),
      bound(upper, "won"), bound(lower, "lost"),
      svg("polyline", {
        class: "curve",
        points: points.map(([pair, value]) => plotPoint(x(pair), y(value))).join(" "),
      }),
    ],
    marks: [
      html("b", { class: "zone-name won" }, "Pass"),
      html("b", { class: "zone-name lost" }, "Fail"),
      html("i", { class: "dot", style: plotPlace(x(pairs), y(llr)) }),
    ],
  });
}

/** A gate says "mine@v1", but the tournament knows that bot as "mine", or as "mine#2".
 * @param {string} scope @param {Rating[]} ratings @param {string} label */
function versionLink(scope, ratings, label) {
  const rating = ratings.find(({ bot, version }) => label === (version ? `${bot}@${version}` : bot))
    ?? ratings.find(({ version }) => label.endsWith(`@${version}`));
  return botLink(scope, rating?.bot ?? label, label);
}

/** @param {string} label @param {Record<string, number>} faults How many, by reason.
 * @returns {[string, string, string]} */
function faultTile(label, faults) {
  const counts = Object.entries(faults);
  const total = counts.reduce((sum, [, count]) => sum + count, 0);
  const reasons = counts.map(([reason, count]) => `${reasonText(reason)}: ${countText(count)}`);
  return [label, countText(total), reasons.join(", ")];
}

/** @param {Gate} gate */
function plotNote({ no_evidence: leftOut }) {
  return note("A pair is two games on one opening, with the seats swapped. ",
    "The test ends when the line crosses a bound, unless a pass needs more pairs.",
    leftOut > 0 && ` Left out, because both sides faulted: ${counted(leftOut, "pair")}.`);
}

/** @param {Context} context @returns {Promise<View>} */
export async function gateView({ source, scope, tournament }) {
  const title = "Gate", { gate, ratings } = await source.standings(scope);
  if (!gate) return { title, body: card(title, null, emptyNote("This is not a gate.")) };
  const { won, split, lost } = gate.pairs;
  const tone = gate.verdict === "pass" ? "won" : gate.verdict === "fail" ? "lost" : "";
  const verdict = gate.verdict ?? (tournament?.state === "running" ? "testing" : "unfinished");
  return {
    title,
    body: [
      html("section", { class: `card verdict ${tone}` },
        html("strong", {}, capitalized(verdict)),
        html("div", {},
          html("div", { class: "line" },
            versionLink(scope, ratings, gate.new), html("small", {}, "against"),
            versionLink(scope, ratings, gate.old)),
          gate.sentence && html("p", {}, gate.sentence.replace(/^[A-Z]+: /, "")))),
      figureTiles([
        ["LLR", signed(gate.llr, 2)],
        ["Elo of the new", gate.elo === null ? "–" : signed(gate.elo),
          gate.error !== null && errorText(gate.error)],
        ["Pairs won", countText(won)], ["Pairs split", countText(split)],
        ["Pairs lost", countText(lost)],
        faultTile("Faults of the new", gate.faults.new),
        faultTile("Faults of the old", gate.faults.old),
      ]),
      card("Log-likelihood ratio, pair by pair", null, html("div", { class: "llr" }, llrPlot(gate)),
        plotNote(gate)),
    ],
  };
}
