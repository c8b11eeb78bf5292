/* The rounds of a Swiss, and the bracket of a knockout. */
/** @import {Context, Match, Standings, Tie, View} from "./types.js" */
import { html } from "./dom.js";
import { counted } from "./format.js";
import { heldRound, roundName } from "./knockout.js";
import { linkTo, numberParam } from "./route.js";
import { botLink, card, emptyNote, icon, note, scoreText, scroller, textLink } from "./widgets.js";

/** Why a match has no result, or "" if it has one. @param {Match} match */
export function matchRemark({ opponent, wins, losses, games, finished, bye_for }) {
  if (bye_for) return `${counted(games, "point")}${opponent ? ", by disqualification" : ""}`;
  if (wins + losses >= games) return "";
  return finished ? "called off" : `${wins + losses} of ${games} played`;
}

/** @param {string} scope @param {Match} match @param {number} index */
function matchRow(scope, match, index) {
  const { round, bot, opponent, wins, losses, bye_for } = match, remark = matchRemark(match);
  const lead = bye_for ? (bye_for === bot ? 1 : -1) : remark ? 0 : wins - losses;
  const tone = (/** @type {number} */ own) => (own > 0 ? "winner" : own < 0 ? "muted" : "");
  const isBye = bye_for || !opponent;
  return html("li", { key: bot },
    html("small", {}, index + 1),
    html("div", { class: `line home ${tone(lead)}` }, botLink(scope, bot)),
    html(isBye ? "span" : "a", {
      class: remark ? "score unsettled" : "score",
      href: !isBye && linkTo("games", scope, { bot, opponent, round }),
    }, isBye ? "bye" : wins + losses ? scoreText(wins, losses) : "vs",
    remark && html("small", {}, remark)),
    html("div", { class: `line ${tone(-lead)}` }, opponent && botLink(scope, opponent)));
}

/** @param {Context} context @returns {Promise<View>} */
export async function roundsView({ source, scope, params }) {
  const matches = (await source.standings(scope)).rounds ?? [];
  const last = matches.reduce((most, { round }) => Math.max(most, round), 0);
  if (!last) return { title: "Rounds", body: card("Rounds", null, emptyNote("No rounds drawn.")) };
  const shown = numberParam(params, "round", 1, last, last);
  const pills = html("nav", { class: "pills", "aria-label": "Rounds" },
    Array.from({ length: last }, (_, index) => index + 1).map((round) => html("a", {
      class: "button square",
      href: linkTo("rounds", scope, { round }),
      "aria-label": `Round ${round}`,
      "aria-current": round === shown && "true",
    }, round)));
  return {
    title: `Round ${shown}`,
    body: card("Rounds", pills, html("ol", { class: "matches" },
      matches.filter(({ round }) => round === shown)
        .map((match, index) => matchRow(scope, match, index))),
    note(textLink(linkTo("games", scope, { round: shown }), `The games of round ${shown}`))),
  };
}

/** @param {string} scope @param {Tie} tie */
function tieBox(scope, tie) {
  const { round, bot, opponent, wins, losses, winner, decided_by, extra_pairs } = tie;
  const href = bot && opponent && linkTo("games", scope, { bot, opponent, round });
  /** @param {string | null} name @param {number | null} seed @param {number | null} score */
  const side = (name, seed, score) =>
    html("div", { class: `line ${!name ? "muted" : !winner ? "" : name === winner ? "winner"
      : "muted"}` },
    html("small", { class: "seed", title: seed && `Seed ${seed}` }, seed),
    name ? botLink(scope, name) : html("em", {}, decided_by === "bye" ? "bye" : "to be decided"),
    href && html("a", { class: "tally", href, title: "The games of this tie" },
      decided_by === "disqualification" ? "–" : score ?? 0));
  const remarks = [
    extra_pairs && counted(extra_pairs, "extra pair"),
    (decided_by === "seed" || decided_by === "disqualification") && `decided by ${decided_by}`,
  ].filter(Boolean);
  return html("li", {}, html("div", { class: "tie" },
    side(bot, tie.bot_seed, wins), side(opponent, tie.opponent_seed, losses),
    remarks.length > 0 && html("small", {}, remarks.join(", "))));
}

/** @param {string} scope @param {Standings} standings whose bracket has at least one tie */
export function bracket(scope, { bracket: ties = [], third_place: third }) {
  const { round: last, winner, decided_by } = ties[ties.length - 1];
  const columns = Array.from({ length: last }, (_, index) => html("section", {},
    html("h3", {},
      ["Final", "Semi-finals", "Quarter-finals"][last - 1 - index] ?? `Round ${index + 1}`),
    html("ol", {},
      ties.filter(({ round }) => round === index + 1).map((tie) => tieBox(scope, tie)))));
  const champion = html("section", {}, html("h3", {}, "Champion"), html("ol", {}, html("li", {},
    html("div", { class: "tie champion line" }, icon("crown"),
      winner ? botLink(scope, winner)
        : html("em", { class: "muted" }, decided_by ? "nobody" : "to be decided")))));
  return scroller("Bracket", [html("div", { class: "bracket" }, columns, champion),
    third && html("div", { class: "bracket third-place" },
      html("section", {}, html("h3", {}, "Third place"), html("ol", {}, tieBox(scope, third))))]);
}

/** @param {Context} context @returns {Promise<View>} */
export async function bracketView({ source, scope }) {
  const title = "Bracket", standings = await source.standings(scope), held = heldRound(standings);
  return {
    title,
    body: card(title, held > 0 && `Next: ${roundName(standings, held)}`,
      standings.bracket?.length
        ? [bracket(scope, standings), note("The number before a name is its seed.")]
        : emptyNote("No bracket drawn.")),
  };
}
