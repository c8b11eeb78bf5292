/* A ladder's matches, with the points that moved, or a league's. */
/** @import {Context, View} from "./types.js" */
import { newerButton, readFeed } from "./feed.js";
import { byName } from "./format.js";
import { ladderNote, matchList } from "./ladder.js";
import { linkWith } from "./route.js";
import { card, chooser, emptyNote, pager } from "./widgets.js";

const MATCHES_A_PAGE = 50;

/** @param {Context} context @returns {Promise<View>} */
export async function matchesView(context) {
  const { source, scope, params, tournament } = context, title = "Matches";
  if (tournament?.kind !== "ladder" && tournament?.kind !== "league") {
    return { title, body: card(title, null, emptyNote("This is not a ladder or a league.")) };
  }
  const bot = params.get("bot") ?? "", before = params.get("before") ?? "";
  const [{ ratings }, { matches, next, isHeld, listProps }] = await Promise.all([
    source.standings(scope),
    readFeed("matches", before,
      (from) => source.matches(scope, { bot, before: from, limit: MATCHES_A_PAGE })),
  ]);
  /** @type {[string, string][]} */
  const teams = ratings.map((rating) => rating.bot).sort(byName).map((name) => [name, name]);
  const filter = chooser({ name: "bot", "aria-label": "Team" }, bot, [["", "All teams"], ...teams],
    (chosen) => linkWith(context, { bot: chosen, before: null }));
  return {
    title,
    body: card(title, filter,
      isHeld && newerButton("Show newer matches"),
      matches.length ? matchList(scope, matches, listProps) : emptyNote("No matches yet."),
      (before || next !== null) && pager(null, [
        ["Newest", !!before && linkWith(context, { before: null })],
        ["Older", next !== null && linkWith(context, { before: next })],
      ]),
      tournament.kind === "ladder" && ladderNote()),
  };
}
