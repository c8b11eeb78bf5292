/* What a replay says about an analysed game. It always tells a proof from an estimate. */
/** @import {Analysis, Game} from "./types.js" */
import { html } from "./dom.js";
import { isolated } from "./format.js";
import { loserOf, parseSquare } from "./rules.js";
import { playersOf } from "./widgets.js";

/** @param {Analysis} analysis @param {string} loser */
function findingText({ verdict, thrown, lost_from_ply }, loser) {
  if (verdict === "always_lost") return `${loser} was lost from its first turn.`;
  if (!thrown) {
    const lost = lost_from_ply ? ` It is proven lost from ply ${lost_from_ply} on.` : "";
    return `No move of ${loser} stands out.${lost}`;
  }
  const deed = `at ply ${thrown.ply}, with ${thrown.played ?? "its fault"}`;
  const better = thrown.better.join(" or ");
  if (!verdict.startsWith("likely")) return `${loser} threw the game away ${deed}. ${better} wins.`;
  const erred = thrown.hopeless ? "was already far behind, and made its worst move" : "went wrong";
  return `${loser} ${erred} ${deed}. ${better} looks better.`;
}

/** @param {Game} game @param {string} scope @param {(ply: number) => void} go */
export function findingBox(game, scope, go) {
  const { analysis } = game;
  if (!analysis || analysis.verdict === "no_moves") return null;
  const { thrown, proven } = analysis;
  return html("div", { class: "blame" },
    html("p", {}, html("b", {}, proven ? "Proven: " : "Estimate: "),
      findingText(analysis, isolated(playersOf(game, scope)[loserOf(game)]))),
    thrown && html("button", { class: "button", click: () => go(thrown.ply - 1) }, "Show"));
}

/** How to read the graph, and who is the favourite at a ply.
 * @param {Game} game @param {string} scope @param {number} ply */
export function chanceText(game, scope, ply) {
  const chance = game.analysis?.chances?.[ply];
  const names = playersOf(game, scope).map(isolated), key = `Up is good for ${names[0]}.`;
  if (chance === undefined || chance === null) return key;
  const loser = loserOf(game), best = Math.max(chance, 1 - chance);
  const favourite = names[chance > 0.5 ? loser : 1 - loser], percent = Math.round(100 * best);
  if (best === 1) return `${key} Here ${favourite} has a proven win.`;
  return `${key} Here ${favourite} has a chance of ${percent === 100 ? "over 99" : percent}%.`;
}

/** Marks the move in the list as chess does. @param {Game} game @param {Element[]} buttons */
export function markBlunder({ analysis }, buttons) {
  if (!analysis?.thrown?.played) return;
  const title = analysis.proven ? "Proven to lose the game" : "Estimated to be the worst move";
  buttons[analysis.thrown.ply - 1].querySelector("b")
    ?.append(html("abbr", { class: "blunder", title }, analysis.proven ? "??" : "?"));
}

/** The moves to draw on the board, just before the blamed move and just after it.
 * @param {Game} game @param {number} ply */
export function adviceAt({ analysis }, ply) {
  const thrown = analysis?.thrown;
  if (!thrown || (ply !== thrown.ply - 1 && ply !== thrown.ply)) return undefined;
  return {
    ply: thrown.ply,
    better: thrown.better.map(parseSquare),
    played: thrown.played ? parseSquare(thrown.played) : null,
  };
}
