/* What the bots had to say of a game: each move's info, and what they printed. Only those who may
 * see these are sent them. */
/** @import {Game} from "./types.js" */
import { html } from "./dom.js";
import { counted } from "./format.js";
import { movesOf, SEATS } from "./rules.js";
import { card, nameTag, note, playersOf, seatMark } from "./widgets.js";

/** @param {unknown} value */
function valueText(value) {
  return typeof value === "string" ? value : JSON.stringify(value);
}

/** The info of the move that led to this position. @param {Game} game @param {number} ply */
export function infoBox(game, ply) {
  const infos = game.notes?.info ?? [], info = infos[ply - 1] ?? null;
  if (infos.every((each) => each === null)) return null;
  const entries = info === null ? [] : info.constructor === Object ? Object.entries(info)
    : [["info", info]];
  return html("dl", { class: "info", "aria-label": "The move's info" },
    entries.length === 0 ? html("div", { class: "muted" }, "No info with this move")
      : [html("div", {}, seatMark(SEATS[(ply - 1) % 2]), " ", movesOf(game)[ply - 1]),
        entries.map(([key, value]) =>
          html("div", {}, html("dt", {}, key), html("dd", {}, valueText(value))))]);
}

/** @param {Game} game @param {string} scope */
export function logCards(game, scope) {
  return SEATS.map((seat, index) => {
    const log = game.notes?.logs[seat];
    return log && card(`Printed by the ${seat} mover`, nameTag(playersOf(game, scope)[index]),
      log.bytes_dropped > 0 &&
        note(`The first ${counted(log.bytes_dropped, "byte")} are left out.`),
      html("pre", { class: "log", tabindex: 0 }, log.text),
      log.exit_status !== null && note(`It exited with status ${log.exit_status}.`));
  });
}
