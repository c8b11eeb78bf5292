/* One bot's record. */
/** @import {Bot, Child, Context, Game, Rating, Replies, Standings, Stint, Tally,
 *     View} from "./types.js" */
import { versionsCompared } from "./bot_versions.js";
import { html, svg } from "./dom.js";
import { readFeed } from "./feed.js";
import { capitalized, counted, countText, cssShare, endingQuery, errorText, isFault, isolated,
  millisText, percentText, pointsText, rankText, reasonText, signed, sizeText } from "./format.js";
import { eloAxis, plot, plotPlace, plotPoint } from "./plot.js";
import { linkTo } from "./route.js";
import { loserOf } from "./rules.js";
import { botLink, byePoints, card, dataTable, eloCell, emptyNote, figureTiles, nameTag, note,
  playersOf, reasonBadge, scoreBar, scoreText, scroller, seatMark, standingTag,
  textLink } from "./widgets.js";

const FAULTS_SHOWN = 6;
const STINTS_DRAWN = 30;

/**
 * @param {string} title @param {Tally[]} tallies @param {(key: string) => Child} label
 * @param {((key: string) => string) | null} linkFor
 * @param {number} [whole] the games that fill a bar, if not each row's own
 */
function tallyCard(title, tallies, label, linkFor, whole) {
  const rows = tallies.map(([key, wins, losses]) => html("tr", { key },
    html("th", { scope: "row" }, html("div", { class: "line" }, label(`${key}`))),
    html("td", { class: "bars" }, scoreBar(wins, losses, whole)),
    html("td", { class: "number" },
      html("a", { href: linkFor?.(`${key}`) }, scoreText(wins, losses))),
    html("td", { class: "number muted" }, percentText(wins, wins + losses))));
  return card(title, "won–lost", rows.length
    ? scroller(title, html("table", { class: "tallies" }, html("tbody", {}, rows)))
    : emptyNote("No games yet."));
}

/** @param {Replies} replies */
function repliesCard({ count, timeouts, mean_ms, max_ms, limit_ms, slowest }) {
  const title = "Reply times";
  if (!count) return card(title, null, emptyNote("No moves yet."));
  // The last step includes the timeouts, which get a bar of their own.
  const bars = slowest.map(([share, games]) => ({
    label: `${Number((100 * share).toPrecision(3))}%`,
    games: share === 1 ? games - timeouts : games,
    isSlow: share > 0.5,
  }));
  if (timeouts) bars.push({ label: "over", games: timeouts, isSlow: true });
  const most = Math.max(1, ...bars.map(({ games }) => games));
  const used = limit_ms ? (max_ms ?? 0) / limit_ms : 0;
  return card(title, counted(count - timeouts, "move") +
    (timeouts ? ` and ${counted(timeouts, "timeout")}` : ""),
    html("div", { class: "headroom" },
      html("div", { class: "line" },
        html("span", {}, "Mean ", html("b", {}, millisText(mean_ms))),
        html("span", {}, "Slowest ", html("b", {}, millisText(max_ms))),
        html("span", {}, "Limit ", html("b", {}, millisText(limit_ms)))),
      html("div", { class: "meter" }, html("i", { style: { width: cssShare(used) } }))),
    html("ol", { class: "histogram" }, bars.map(({ label, games, isSlow }) => html("li", {},
      html("div", {}, html("small", {}, games > 0 && countText(games)),
        html("i", {
          class: isSlow ? "lost" : "won", style: { height: cssShare((0.8 * games) / most) },
        })),
      html("small", {}, label)))),
    note("Games by their slowest reply, up to each share of the limit.",
      timeouts > 0 && " A timeout counts as a reply that took the whole limit."));
}

/** @param {string} scope @param {Bot} record
 * @param {{games: Game[], listProps: import("./dom.js").Props}} feed @param {number} total */
function faultsCard(scope, record, { games, listProps }, total) {
  const { bot, by_withdrawal: { losses: forfeits } } = record;
  const lostBy = (/** @type {string} */ reason) =>
    linkTo("games", scope, { bot, result: "lost", reason });
  return card("Faults",
    total > 0 && html("a", { href: lostBy("fault") }, `All ${countText(total)}`),
    !total && !games.length && emptyNote("None."),
    html("ul", { class: "faults", ...listProps }, games.map((game) => html("li", { key: game.id },
      html("a", { href: linkTo("game", scope, { id: game.id }) },
        html("div", { class: "line" }, reasonBadge(game.reason), html("small", {}, "against"),
          nameTag(playersOf(game, scope)[1 - loserOf(game)]),
          html("small", { class: "last" }, `#${game.id}`)),
        html("small", {}, game.detail))))),
    forfeits > 0 && note("It also forfeited ",
      textLink(lostBy("withdrawal"), counted(forfeits, "game")), " by withdrawing."));
}

/** With withdrawals taken out of absence. @param {Bot} record @returns {Tally[]} */
function endingsOf({ endings, by_withdrawal: { wins, losses } }) {
  /** @type {Tally[]} */
  const tallies = endings.map(([reason, won, lost]) =>
    reason === "absent" ? [reason, won - wins, lost - losses] : [reason, won, lost]);
  tallies.push(["withdrawal", wins, losses]);
  return tallies.filter(([, won, lost]) => won + lost > 0);
}

/** What the standings say beside a rank. @param {Rating} rating @param {Standings} standings */
function rankRemarks(rating, standings) {
  const { bot, tiebreak, points } = rating, byes = byePoints(rating, standings);
  const tie = standings.bracket?.find((each) => each.bot === bot || each.opponent === bot);
  return [
    standings.ladder && `on ${pointsText(points)} points`,
    tiebreak && (tiebreak === "shared" ? tiebreak : `by ${tiebreak}`),
    tie && `seed ${tie.bot === bot ? tie.bot_seed : tie.opponent_seed}`,
    byes > 0 && `with ${counted(byes, "point")} by bye`,
  ].filter(Boolean);
}

/** @param {Stint[]} stints all with a rating @param {string} scope */
function careerPlot(stints, scope) {
  const { scale: y, ticks } = eloAxis(stints);
  const points = stints.map((stint, index) =>
    ({ ...stint, x: (index + 0.5) / stints.length, elo: stint.elo ?? 0, error: stint.error ?? 0 }));
  return plot({
    label: "Elo in each tournament, oldest first",
    yTicks: ticks.map((tick) => [y(tick), signed(tick)]),
    shapes: [
      points.map(({ x, elo, error }) => svg("polyline", {
        class: "whisker", points: `${plotPoint(x, y(elo - error))} ${plotPoint(x, y(elo + error))}`,
      })),
      svg("polyline",
        { class: "curve", points: points.map(({ x, elo }) => plotPoint(x, y(elo))).join(" ") }),
    ],
    marks: points.map(({ x, elo, tournament, bot }) => html("a", {
      class: tournament === scope ? "dot current" : "dot",
      style: plotPlace(x, y(elo)),
      tabindex: -1,
      href: linkTo("bot", tournament, { bot }),
      title: `${isolated(tournament)}: ${signed(elo)}`,
    })),
  });
}

/** @param {Stint[]} stints @param {string} scope */
function careerCard(stints, scope) {
  const title = "Rating over tournaments";
  const rated = stints.filter(({ elo }) => elo !== null).slice(-STINTS_DRAWN);
  const rows = stints.map(({ tournament, bot, version, rank, tiebreak, entrants, elo, error }) =>
    html("tr", { key: `${tournament} ${bot}` },
      html("td", { class: "who" }, html("div", { class: "line" },
        botLink(tournament, bot, tournament),
        version && html("small", { class: "version" }, nameTag(version)))),
      html("td", { class: "number muted" },
        rank ? `${rankText({ rank, tiebreak })} of ${countText(entrants)}` : "–"),
      eloCell(elo, error))).reverse();
  return stints.length > 0 && card(title, "from each field's mean",
    rated.length > 1 && careerPlot(rated, scope),
    scroller(title, dataTable({ class: "career" },
      [["Tournament"], ["Rank", "number"], ["Elo", "number"]], rows)));
}

/** @param {Context} context @returns {Promise<View>} */
export async function botView({ source, scope, params }) {
  const bot = params.get("bot") ?? "", record = await source.bot(scope, bot);
  const [standings, stints, faults] = await Promise.all([
    source.standings(scope),
    source.career(record.name),
    readFeed("games", "", (before) => source.games(scope,
      { bot, result: "lost", ...endingQuery("fault"), before, limit: FAULTS_SHOWN })),
  ]);
  const { ratings, ladder, league } = standings, endings = endingsOf(record);
  const { wins, losses, versions, by_withdrawal: { losses: forfeits } } = record;
  const rating = ratings.find((each) => each.bot === bot);
  const places = new Map(ratings.map((each, index) => [each.bot, index]));
  const opponents = [...record.opponents]
    .sort(([a], [b]) => (places.get(`${a}`) ?? 0) - (places.get(`${b}`) ?? 0));
  const faultCount =
    endings.reduce((sum, [reason, , lost]) => sum + (isFault(`${reason}`) ? lost : 0), 0);
  const gamesBy = (/** @type {string} */ filter) => (/** @type {string} */ key) =>
    linkTo("games", scope, { bot, [filter]: key });
  const elo = rating?.elo ?? null;
  const hasOtherVersions = versions.length > 1 ||
    stints.some(({ version }) => version !== stints[0].version);
  const version = versions.find((each) => each.bot === bot)?.version;
  const historyLink = !!scope && source.hasHistory && hasOtherVersions && wins + losses > 0 &&
    linkTo("bot", "", { bot: version ? `${record.name}@${version}` : record.name });
  return {
    title: bot,
    body: [
      html("div", { class: "bot-title" },
        html("h2", {}, html("bdi", {}, bot)),
        scope && rating?.version && html("span", { class: "tag" }, nameTag(rating.version)),
        rating && standingTag(rating),
        historyLink && versions.length < 2 &&
          html("a", { class: "button", href: historyLink }, "Compare versions"),
        (ladder || league) &&
          html("a", { class: "button", href: linkTo("matches", scope, { bot }) }, "Matches"),
        html("a", { class: "button", href: linkTo("games", scope, { bot }) },
          counted(wins + losses, "game"))),
      figureTiles([
        ["Rank", rating ? rankText(rating) : "–",
          [`of ${countText(ratings.length)}`, ...rating ? rankRemarks(rating, standings) : []]
            .join(", ")],
        ["Elo", elo === null ? "unrated" : signed(elo),
          elo !== null && errorText(rating?.error ?? null)],
        ["Won–lost", scoreText(wins, losses), percentText(wins, wins + losses)],
        ["Faults", countText(faultCount), forfeits > 0 && `and ${counted(forfeits, "forfeit")}`],
      ]),
      versions.length > 1 && versionsCompared(scope, bot, versions, ratings, historyLink),
      html("div", { class: "halves" },
        html("div", {},
          tallyCard("By opponent", opponents, (key) => botLink(scope, key), gamesBy("opponent")),
          tallyCard("By size", record.sizes, sizeText, gamesBy("size")),
          tallyCard("By seat", record.seats, (key) => [seatMark(key), capitalized(key)], null),
          tallyCard("How its games ended", endings, reasonText, gamesBy("reason"),
            Math.max(...endings.map(([, won, lost]) => won + lost)))),
        html("div", {},
          careerCard(stints, scope),
          repliesCard(record.replies),
          faultsCard(scope, record, faults, faultCount))),
    ],
  };
}
