/* A knockout on the big screen: as much of its bracket as a room can read, then its champion. */
/** @import {Context, Standings, Tie} from "./types.js" */
import { html } from "./dom.js";
import { capitalized, counted } from "./format.js";
import { before, heldRound, lastRound, openRound, roundName } from "./knockout.js";
import { projection } from "./screens.js";
import { bracket } from "./view_rounds.js";
import { icon, nameTag, scoreText } from "./widgets.js";

/** The last four rounds begin with eight ties, which is as many as fit one above the other. */
const MOST_IN_TREE = 4;
const FEWEST_IN_TREE = 3;
const ROUNDS_UNDER_CHAMPION = 2;

/** The round that the room has got to, on this visit to this knockout. */
const audience = { key: "", round: 1 };

/** The bracket with only some of its ties. The style hides the columns that this leaves empty.
 * @param {string} scope @param {Standings} knockout @param {Tie[]} ties @param {number} round */
function partOfBracket(scope, knockout, ties, round) {
  const node = bracket(scope, { ...knockout, bracket: ties });
  node.querySelectorAll("section")[round - 1]?.setAttribute("aria-current", "step");
  if (round === lastRound(knockout)) {
    node.querySelector(".third-place section")?.setAttribute("aria-current", "step");
  }
  return node;
}

/** @param {Standings} knockout @param {number} count */
function lastRounds(knockout, count) {
  return knockout.bracket?.filter(({ round }) => round > lastRound(knockout) - count) ?? [];
}

/** @param {string} scope @param {Standings} knockout @param {number} round
 * @param {boolean} hasScores */
function roundCard(scope, knockout, round, hasScores) {
  const own = knockout.bracket?.filter((tie) => tie.round === round) ?? [];
  const contested = own.filter(({ decided_by: how }) => how !== "bye");
  const left = lastRound(knockout) - round + 1, isEarly = left > MOST_IN_TREE;
  const ties = isEarly ? [...contested, ...lastRounds(knockout, 1)]
    : lastRounds(knockout, left < FEWEST_IN_TREE ? FEWEST_IN_TREE : MOST_IN_TREE);
  const name = roundName(knockout, round), isHeld = heldRound(knockout) === round;
  const byes = own.length - contested.length;
  return html("section", {
    class: isEarly ? "card knockout early" : "card knockout", "data-held": isHeld,
    "data-scoreless": !hasScores, "data-ties": ties.length,
  },
  html("header", {},
    html("h2", { "aria-live": "polite" }, isHeld ? `Next: ${name}` : capitalized(name)),
    isEarly && byes > 0 && html("span", { class: "muted" }, `and ${counted(byes, "bye")}`)),
  partOfBracket(scope, knockout, ties, round));
}

/** @param {Tie} final @param {string} winner */
function victory({ bot, opponent, wins, losses, decided_by: how }, winner) {
  const scores = [wins ?? 0, losses ?? 0];
  const margin = how === "score" ? scoreText(Math.max(...scores), Math.min(...scores))
    : `by ${how}`;
  return [`won ${margin} against `, nameTag((winner === bot ? opponent : bot) ?? "")];
}

/** @param {string} scope @param {Standings} knockout */
function championCard(scope, knockout) {
  const [final] = lastRounds(knockout, 1), { winner } = final;
  return html("section", { class: "card knockout over" },
    html("header", { class: "champion", style: { "--letters": [...winner ?? ""].length } },
      icon("crown"), html("h2", { "aria-live": "polite" }, winner ? "Champion" : "No champion"),
      winner && [nameTag(winner), html("p", {}, victory(final, winner))]),
    partOfBracket(scope, knockout, lastRounds(knockout, ROUNDS_UNDER_CHAMPION), 0));
}

/**
 * Fast bots finish a round long before the boards have shown it, so the bracket keeps pace with the
 * boards. Someone who opens or reloads the page is told at once how things stand.
 * @param {Context} context @param {Standings} knockout
 * @param {boolean} hasFollowed whether the projector came here by itself, from an earlier stage
 */
export function knockoutCard({ scope, visit }, knockout, hasFollowed) {
  const key = `${visit} ${scope}`, open = openRound(knockout);
  const reached = open || lastRound(knockout) + 1;
  if (audience.key !== key) Object.assign(audience, { key, round: hasFollowed ? 1 : reached });
  const round = audience.round = !projection.isLive ? reached
    : Math.min(reached, Math.max(audience.round, projection.round));
  if (round < reached) return roundCard(scope, before(knockout, round), round, false);
  return open ? roundCard(scope, knockout, open, !heldRound(knockout))
    : championCard(scope, knockout);
}
