/* The leaderboard. */
/** @import {Context, Match, Rating, Standings, View} from "./types.js" */
import { drawBoard } from "./board.js";
import { html } from "./dom.js";
import { readFeed } from "./feed.js";
import { counted, countText, cssShare, endingOf, isolated, percentText, pointsText, shortHash,
  signed,
  sizeText } from "./format.js";
import { ladderNote, pointsCard } from "./ladder.js";
import { leagueNote } from "./league.js";
import { eloAxis, errorBar } from "./plot.js";
import { linkTo, linkWith, numberParam } from "./route.js";
import { nameMatches } from "./search.js";
import { matchRemark } from "./view_rounds.js";
import { botLink, byePoints, card, eloCell, emptyNote, icon, nameTag, note, pager, playerLines,
  ratingLabel, rankBadge, reasonBadge, scoreText, standingTag } from "./widgets.js";

const BOTS_A_PAGE = 100;
const ROUNDS_IN_FORM = 8;
const TIEBREAK_MARKS =
  new Map([["head-to-head", "*"], ["Sonneborn-Berger", "†"], ["Buchholz", "†"]]);

/** Each bot's Swiss matches, from its own side. @param {Match[]} matches */
function matchesByBot(matches) {
  /** @type {Map<string, Match[]>} */
  const byBot = new Map();
  const add = (/** @type {Match} */ match) =>
    byBot.get(match.bot)?.push(match) ?? byBot.set(match.bot, [match]);
  for (const match of matches) {
    const { bot, opponent, wins, losses } = match;
    add(match);
    if (opponent) add({ ...match, bot: opponent, opponent: bot, wins: losses, losses: wins });
  }
  return byBot;
}

/** @param {Match} match @returns {[letter: string, tone: string]} */
function formLetter(match) {
  const { bot, wins, losses, finished, bye_for } = match;
  if (bye_for === bot) return ["B", ""];
  if (matchRemark(match)) return [finished ? "–" : "…", ""];
  return wins > losses ? ["W", "won"] : wins < losses ? ["L", "lost"] : ["=", ""];
}

/** @param {string} scope @param {Match[]} matches */
function formStrip(scope, matches) {
  return matches.slice(-ROUNDS_IN_FORM).map((match) => {
    const { round, bot, opponent, wins, losses, bye_for } = match;
    const [letter, tone] = formLetter(match);
    if (!opponent) return html("span", { class: "chip", title: `Round ${round}: bye` }, letter);
    const result = bye_for ? "disqualification" : matchRemark(match) || scoreText(wins, losses);
    return html("a", {
      key: round,
      class: `chip ${tone}`,
      tabindex: -1,
      href: linkTo("games", scope, { bot, opponent, round }),
      title: `Round ${round}: ${result} against ${isolated(opponent)}`,
    }, letter);
  });
}

/** @param {Context} context @param {Standings} standings @param {Rating[]} shown */
function standingsTable({ scope }, standings, shown) {
  const { ratings, rounds, ladder } = standings;
  const { scale, ticks } = eloAxis(ratings);
  const form = rounds?.length ? matchesByBot(rounds) : null;
  const hasFaults = ratings.some(({ faults, by_withdrawal }) => faults > by_withdrawal);
  const hasForfeits = ratings.some(({ by_withdrawal }) => by_withdrawal > 0);
  /** @param {string} text @param {string} classes */
  const heading = (text, classes) => html("th", { scope: "col", class: classes }, text);
  const head = html("tr", {},
    heading("#", "place"), heading("Bot", "who"), form && heading("Rounds", "wide"),
    heading(scope ? "Points" : "Wins", "number"), heading("Games", "number wide spare"),
    heading("Won", "number wide spare"), hasFaults && heading("Faults", "number wide"),
    hasForfeits && heading("Forfeits", "number wide"), heading("Elo", "number"),
    html("th", { scope: "col", class: "bars", "aria-label": "Elo and its 95% interval" },
      html("div", { class: "axis" }, ticks.map((tick) =>
        html("span", { class: !tick && "zero", style: { left: cssShare(scale(tick)) } },
          signed(tick))))));
  const rows = shown.map((rating) => {
    const { bot, version, elo, error, faults, by_withdrawal, tiebreak, adjustment } = rating;
    const byes = byePoints(rating, standings), label = ratingLabel(rating, standings.ratings);
    /** @param {string} classes @param {string} reason @param {number} count */
    const lossCell = (classes, reason, count) => html("td", { key: reason, class: "number wide" },
      count > 0 && html("a",
        { class: classes, href: linkTo("games", scope, { bot, result: "lost", reason }) },
        countText(count)));
    return html("tr", { key: bot },
      html("td", { class: "place" }, rankBadge(rating)),
      html("th", { scope: "row", class: "who" }, html("div", { class: "line" },
        botLink(scope, bot, label),
        scope && version && label === bot &&
          html("small", { class: "version" }, nameTag(shortHash(version))),
        standingTag(rating),
        !!rating.missed && html("span", { class: "tag" }, `missed ${rating.missed}`),
        byes > 0 && html("span", { class: "tag" }, `${countText(byes)} by bye`),
        adjustment !== 0 &&
          html("span", { class: "tag" }, `${signed(adjustment, ladder ? 2 : 0)} by ruling`))),
      form && html("td", { key: "form", class: "wide form" },
        formStrip(scope, form.get(bot) ?? [])),
      html("td", { class: "number points", title: tiebreak && `Tie-break: ${tiebreak}` },
        pointsText(rating.points, !!ladder), html("sup", {}, TIEBREAK_MARKS.get(tiebreak ?? ""))),
      html("td", { class: "number wide spare muted" }, countText(rating.games)),
      html("td", { class: "number wide spare muted" }, percentText(rating.wins, rating.games)),
      hasFaults && lossCell("fault", "fault", faults - by_withdrawal),
      hasForfeits && lossCell("forfeits muted", "withdrawal", by_withdrawal),
      eloCell(elo, error),
      html("td", { class: "bars" }, errorBar(rating, scale)));
  });
  return html("table", { class: "standings" }, html("thead", {}, head), html("tbody", {}, rows));
}

/** @param {Standings} standings */
function standingsNotes({ first_move_elo: elo, first_move_error: error, ...standings }) {
  const tiebreaks = new Set(standings.ratings.map(({ tiebreak }) => tiebreak));
  return [
    standings.warnings.map((text) =>
      html("p", { class: "note warning" }, icon("warning"), html("span", {}, "Warning: ", text))),
    standings.ladder && ladderNote(),
    standings.league && leagueNote(),
    note("Elo is measured from the mean of the field; the bars are 95% intervals. ",
      elo !== null && `Moving first is worth ${signed(elo)} ± ${Math.round(error ?? 0)} Elo. `,
      !!standings.repeats && `Of the games, ${counted(standings.repeats, "repeats", "repeat")} ` +
        "an earlier one move for move, which scores but does not narrow the bars. ",
      standings.ratings.some(({ disqualified }) => disqualified) &&
        "The games of a disqualified bot are not counted for anyone. ",
      standings.ratings.some(({ by_withdrawal }) => by_withdrawal > 0) &&
        "Forfeits are the games that a bot lost unplayed, because it had withdrawn. ",
      tiebreaks.has("shared") && "A rank with = is shared. ",
      [...TIEBREAK_MARKS].filter(([name]) => tiebreaks.has(name))
        .map(([name, mark]) => `${mark} Placed by the ${name} tie-break. `)),
  ];
}

/** @param {Context} context */
async function latestGames({ source, scope }) {
  const { games, listProps } =
    await readFeed("games", "", (before) => source.games(scope, { before, limit: 4 }));
  const previews = games.map((game) =>
    html("a", { key: game.id, class: "preview", href: linkTo("game", scope, { id: game.id }) },
      drawBoard(game, game.plies),
      html("div", {}, playerLines(game, scope),
        html("small", {}, reasonBadge(endingOf(game)), ` · ${sizeText(game.size)}`))));
  return games.length > 0 && card("Latest games",
    html("a", { href: linkTo("games", scope) }, "All games"),
    html("div", { class: "previews", ...listProps }, previews));
}

/** @param {Context} context @returns {Promise<View>} */
export async function standingsView(context) {
  const { source, scope, params } = context;
  const [standings, latest] = await Promise.all([source.standings(scope), latestGames(context)]);
  const search = params.get("find") ?? "";
  const found = standings.ratings.filter(({ bot }) => nameMatches(bot, search));
  const pages = Math.max(1, Math.ceil(found.length / BOTS_A_PAGE));
  const page = numberParam(params, "page", 1, pages, 1), skipped = (page - 1) * BOTS_A_PAGE;
  const shown = found.slice(skipped, skipped + BOTS_A_PAGE);
  const finder = (standings.ratings.length > 12 || search) && html("input", {
    type: "search", placeholder: "Find a bot", "aria-label": "Find a bot", value: search,
    input: ({ target }) => location.replace(linkWith(context, { find: target.value, page: null })),
  });
  const leaderboard = card("Standings", finder,
    shown.length ? standingsTable(context, standings, shown)
      : emptyNote(search ? "No bot has that in its name." : "No games have been played yet."),
    pages > 1 && pager(`${skipped + 1}–${skipped + shown.length} of ${countText(found.length)}`, [
      ["Previous", page > 1 && linkWith(context, { page: page - 1 })],
      ["Next", page < pages && linkWith(context, { page: page + 1 })],
    ]),
    standingsNotes(standings));
  const race = standings.ladder && pointsCard(context, standings.ladder.points);
  return {
    title: "Standings",
    body: html("div", { class: "with-side" }, html("div", {}, leaderboard, race), latest),
  };
}
