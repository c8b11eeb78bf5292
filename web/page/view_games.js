/* The list of games, with its filters. */
/** @import {Context, Game, Standings, View} from "./types.js" */
/** @import {Props} from "./dom.js" */
import { html } from "./dom.js";
import { newerButton, readFeed } from "./feed.js";
import { BOARD_SIZES, byName, counted, dateText, endingOf, endingQuery, ENDINGS,
  sizeText } from "./format.js";
import { linkTo, linkWith } from "./route.js";
import { SEATS } from "./rules.js";
import { card, chooser, dataTable, emptyNote, nameTag, note, pager, playerLines,
  reasonBadge } from "./widgets.js";

const GAMES_A_PAGE = 50;

/** @param {string} scope @param {Game[]} games @param {Props} listProps */
function gamesTable(scope, games, listProps) {
  const rows = games.map((game) => {
    const [first, second] = playerLines(game, scope).map((line, seat) =>
      html("td", { class: `who ${SEATS[seat]}-player` }, line));
    return html("tr", { key: game.id },
      html("td", { class: "id" },
        html("a", { class: "whole-row", href: linkTo("game", scope, { id: game.id }) },
          `#${game.id}`)),
      first, html("td", { class: "result" }, game.winner_seat === "first" ? "1–0" : "0–1"), second,
      html("td", { class: "ending" }, reasonBadge(endingOf(game))),
      html("td", { class: "number size muted" }, sizeText(game.size)),
      html("td", { class: "number wide muted" }, game.plies),
      scope ? html("td", { class: "number wide muted" }, game.round)
        : html("td", { class: "event wide muted" }, nameTag(game.tournament)),
      html("td", { class: "number wider muted" }, dateText(game.ended_at)));
  });
  return dataTable({ class: "games", ...listProps }, [
    ["Game"], ["First"], ["Result", "result"], ["Second"], ["Ending"], ["Size", "number"],
    ["Plies", "number wide"], scope ? ["Round", "number wide"] : ["Tournament", "wide"],
    ["Ended", "number wider"],
  ], rows);
}

/** @param {Context} context @param {Standings} standings */
function gameFilters(context, { ratings, rounds, bracket }) {
  const { params, scope } = context;
  /** @param {string} name @param {string} label @param {[string, string][]} options */
  const filter = (name, label, options, disabled = false) => html("label", {}, label,
    chooser({ name, disabled }, params.get(name) ?? "", [["", "Any"], ...options], (value) =>
      linkWith(context, {
        [name]: value, before: null, newer: null, ...(name === "bot" && !value && { result: null }),
      })));
  /** @type {[string, string][]} */
  const names = ratings.map(({ bot }) => bot).sort(byName).map((bot) => [bot, bot]);
  const drawn = new Set((rounds ?? bracket ?? []).map(({ round }) => `${round}`));
  const isFiltered = [...params.keys()].some((name) => !["t", "before", "newer"].includes(name));
  return html("div", { class: "filters" },
    filter("bot", "Bot", names),
    filter("opponent", "Opponent", names),
    filter("result", "Result", [["won", "Won"], ["lost", "Lost"]], !params.get("bot")),
    filter("reason", "Ending", [["fault", "Any fault"], ...ENDINGS]),
    (drawn.size > 0 || params.has("round")) &&
      filter("round", "Round", [...drawn].map((round) => [round, round])),
    filter("size", "Size", BOARD_SIZES.map((size) => [`${size}`, sizeText(size)])),
    html("a", {
      class: "button", href: isFiltered && linkTo("games", scope),
      "aria-disabled": !isFiltered && "true",
    }, "Clear"));
}

/** @param {Context} context @returns {Promise<View>} */
export async function gamesView(context) {
  const { source, scope, params } = context;
  const [bot, opponent, result, reason, round, size, before] =
    ["bot", "opponent", "result", "reason", "round", "size", "before"]
      .map((key) => params.get(key) ?? "");
  const query = {
    bot, opponent, result: bot && result, ...endingQuery(reason), round: scope && round, size,
    limit: GAMES_A_PAGE,
  };
  const [standings, { total, next, games, isHeld, listProps }] = await Promise.all([
    source.standings(scope),
    readFeed("games", before, (from) => source.games(scope, { ...query, before: from })),
  ]);
  // Pages are found only from newer to older, so the link remembers the way back.
  const newer = params.get("newer")?.split(".") ?? [];
  const pages = pager(counted(total, "game"), [
    ["Newest", !!before && linkWith(context, { before: null, newer: null })],
    ["Newer", !!before && linkWith(context, { before: newer[0], newer: newer.slice(1).join(".") })],
    ["Older", next !== null &&
      linkWith(context, { before: next, newer: before && [before, ...newer].join(".") })],
  ]);
  return {
    title: "Games",
    body: card("Games", html("span", { class: "total" }, counted(total, "game")),
      gameFilters(context, standings),
      source.selection && note(source.selection),
      isHeld && newerButton("Show newer games"),
      games.length ? gamesTable(scope, games, listProps) : emptyNote("No games match."),
      (before || next !== null) && pages),
  };
}
