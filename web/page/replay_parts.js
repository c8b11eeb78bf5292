/* What is written beside a replay's board. */
/** @import {Game} from "./types.js" */
import { html } from "./dom.js";
import { capitalized, counted, endingOf, isFault, isolated, millisText,
  reasonText } from "./format.js";
import { loserOf, movesOf, SEATS } from "./rules.js";
import { botLink, botsOf, icon, nameTag, playersOf, reasonBadge, seatMark } from "./widgets.js";

/** The wait that lost the game, if it was lost on time. @param {Game} game */
export function timeoutOf(game) {
  return game.reason === "timeout" ? { seat: loserOf(game), ms: game.timeout_ms ?? 0 } : null;
}

/** Each player's name, territory and latest reply time.
 * @param {Game} game @param {string} scope @param {number} ply @param {number[]} land
 * @param {boolean} hasLinks */
export function playerRows(game, scope, ply, land, hasLinks) {
  const timeout = ply === game.plies ? timeoutOf(game) : null;
  return playersOf(game, scope).map((name, seat) => {
    const latest = ply % 2 === seat ? ply - 2 : ply - 1; // the index of its last move
    const replyMs = latest < game.given ? null : game.reply_ms[latest];
    const hasWon = !game.void && game.winner_seat === SEATS[seat];
    return html("div", { class: "player line" },
      seatMark(SEATS[seat]),
      hasLinks ? botLink(scope, botsOf(game, scope)[seat], name) : nameTag(name),
      hasWon && html("span", { class: "crown", role: "img", "aria-label": "Won" }, icon("crown")),
      html("small", { class: "last", title: "Territory" }, counted(land[seat], "square")),
      html("span", {
        class: ply < game.plies && ply % 2 === seat ? "clock to-move" : "clock",
        title: "Time of its last move",
      }, millisText(timeout?.seat === seat ? timeout.ms : replyMs)));
  });
}

/** Two plies a row, with a fault in the place of the move that never came.
 * @param {Game} game @param {(ply: number) => void} go */
export function moveList(game, go) {
  const buttons = movesOf(game).map((move, index) => {
    const isGiven = index < game.given;
    return html("button", { tabindex: -1, class: isGiven && "given", click: () => go(index + 1) },
      html("small", { class: "ply" }, index + 1), html("b", {}, move),
      html("small", {}, isGiven ? "given" : millisText(game.reply_ms[index])));
  });
  const timeout = timeoutOf(game);
  const fault = isFault(endingOf(game)) && html("button", {
    tabindex: -1, click: () => go(game.plies), style: { "grid-column": loserOf(game) + 1 },
  }, reasonBadge(game.reason), timeout && html("small", {}, millisText(timeout.ms)));
  const list = html("div", { class: "moves", tabindex: -1, role: "group", "aria-label": "Moves" },
    buttons, fault);
  return { list, buttons };
}

/** @param {Game} game */
function evidenceList({ evidence, timeout_ms }) {
  if (!evidence) return null;
  const { ply, request, status, waited_ms, reply, url } = evidence;
  const limit = timeout_ms ? ` of ${millisText(timeout_ms)} allowed` : "";
  return html("dl", { class: "evidence" },
    html("dt", {}, "When"), html("dd", {}, ply ? `Ply ${ply}` : "Before the first move"),
    url && [html("dt", {}, "Address"), html("dd", {}, html("code", {}, url))],
    html("dt", {}, "Request"), html("dd", {}, html("code", {}, request)),
    html("dt", {}, "Status"), html("dd", {}, status || "none"),
    html("dt", {}, "Waited"), html("dd", {}, millisText(waited_ms), limit),
    html("dt", {}, "Reply"),
    html("dd", {}, status && reply ? html("pre", { tabindex: 0 }, reply) : "nothing"));
}

/** How the game ended. @param {Game} game @param {string} scope */
export function outcomeBox(game, scope) {
  const players = playersOf(game, scope), loser = loserOf(game), ending = endingOf(game);
  const detail = game.by_withdrawal
    ? `${isolated(players[loser])} had withdrawn, so the game was not played.`
    : game.detail && capitalized(game.detail);
  return html("div", { class: isFault(ending) ? "outcome faulted" : "outcome" },
    html("div", { class: "line winner" }, game.void
      ? html("span", {}, `Void, and counts for nothing · ${reasonText(ending)}`)
      : [nameTag(players[1 - loser]), html("span", {}, `wins · ${reasonText(ending)}`)]),
    detail && html("p", {}, detail),
    evidenceList(game));
}
