/* What several views show of a ladder: its matches, and its points through the day. */
/** @import {Context, LadderMatch, PointsPath} from "./types.js" */
/** @import {Props} from "./dom.js" */
import { html, svg } from "./dom.js";
import { countText, isolated, pointsText, sentence, signed, timeText } from "./format.js";
import { linearScale, plot, plotPoint, roundTicks } from "./plot.js";
import { linkTo, linkWith } from "./route.js";
import { botLink, card, nameTag, note, scoreText } from "./widgets.js";

const HUES = 5;
const MINUTE_MS = 60_000;
const DAY_MINUTES = 1440;
const TICK_MINUTES = [1, 2, 5, 10, 15, 30, 60, 120, 180, 360, 720];
const MOST_TIME_TICKS = 4;
const DAY_FORMAT = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric" });

/** One team's line of a match. @param {string} scope @param {LadderMatch} match
 * @param {boolean} isChallenger */
function matchSide(scope, match, isChallenger) {
  const sign = isChallenger ? 1 : -1, isPlayed = match.state === "played";
  const lead = isPlayed ? sign * ((match.wins ?? 0) - (match.losses ?? 0)) : 0;
  const change = sign * (match.moved ?? 0) + (match.bonus ?? 0);
  const points = isChallenger ? match.challenger_points : match.opponent_points;
  return html("div", { class: lead > 0 ? "side winner" : "side" },
    botLink(scope, isChallenger ? match.challenger : match.opponent),
    match.moved !== null && [
      html("span", { class: `change ${change > 0 ? "won" : change < 0 ? "lost" : "muted"}` },
        signed(change, 2)),
      html("small", { class: "after", title: "Points afterwards" },
        points !== null && pointsText(points))]);
}

/** @param {string} scope @param {LadderMatch} match */
function matchItem(scope, match) {
  const { id, state, wins, losses, bonus, why_lapsed: whyLapsed, games } = match;
  return html("li", { key: id, "data-state": state },
    state === "played" ? html("b", { class: "score" }, scoreText(wins ?? 0, losses ?? 0))
      : html("span", { class: `score ${state}` }, state),
    matchSide(scope, match, true), matchSide(scope, match, false),
    html("small", { class: "remarks" },
      html("span", {}, timeText(match.ended_at ?? match.accepted_at)),
      games.map((game) => html("a",
        { key: game, class: "link", href: linkTo("game", scope, { id: game }) }, `Game ${game}`)),
      state === "played" && !!bonus && html("span", {}, "First meeting"),
      whyLapsed && html("span", {}, sentence(whyLapsed))));
}

/** The challenger comes first.
 * @param {string} scope @param {LadderMatch[]} matches @param {Props} props */
export function matchList(scope, matches, props = {}) {
  return html("ol", { class: "ledger", ...props }, matches.map((match) => matchItem(scope, match)));
}

/** Round local times in a range, with their labels.
 * @param {number} from @param {number} to @returns {[number, string][]} */
function timeTicks(from, to) {
  const rough = (to - from) / MINUTE_MS / MOST_TIME_TICKS;
  const minutes = TICK_MINUTES.find((each) => each >= rough)
    ?? Math.ceil(rough / DAY_MINUTES) * DAY_MINUTES;
  const step = minutes * MINUTE_MS, zone = new Date(from).getTimezoneOffset() * MINUTE_MS;
  const ticks = [];
  for (let at = Math.ceil((from - zone) / step) * step + zone; at <= to; at += step) ticks.push(at);
  return (ticks.length ? ticks : [from]).map((at) =>
    [at, minutes < DAY_MINUTES ? timeText(at) : DAY_FORMAT.format(at)]);
}

/** The leaders' points, as steps. The legend picks out one line.
 * @param {Context} context @param {PointsPath[]} paths */
export function pointsCard(context, paths) {
  const lines = paths.filter(({ path }) => path.length).map(({ bot, path }, index) => ({
    bot,
    steps: path.map(([time, points]) => ({ at: Date.parse(time), points })),
    look: `hue-${index % HUES}${index < HUES ? "" : " dashed"}`,
  }));
  const all = lines.flatMap(({ steps }) => steps), times = all.map(({ at }) => at);
  const from = Math.min(...times), to = Math.max(...times);
  if (!(to > from)) return null;
  const most = Math.max(1, ...all.map(({ points }) => points));
  const x = linearScale(from, to + 0.04 * (to - from)), y = linearScale(0, 1.05 * most);
  const picked = lines.find(({ bot }) => bot === context.params.get("line"))?.bot;
  const curves = lines.map(({ bot, steps, look }) => svg("polyline", {
    class: `curve ${look}${picked && picked !== bot ? " faint" : ""}`,
    points: steps.flatMap(({ at, points }, index) => [
      plotPoint(x(at), y(points)),
      plotPoint(steps[index + 1] ? x(steps[index + 1].at) : 1, y(points)),
    ]).join(" "),
  }, svg("title", {}, isolated(bot))));
  return card("Points through the day", `the top ${lines.length}`,
    html("div", { class: "race" }, plot({
      label: "The leaders' points over time",
      xTicks: timeTicks(from, to).map(([at, text]) => [x(at), text]),
      yTicks: roundTicks(0, most, 5).map((tick) => [y(tick), countText(tick)]),
      shapes: curves.reverse(), // the leader on top
    })),
    html("div", { class: "legend" }, lines.map(({ bot, look }) => html("a", {
      key: bot, class: "line", "aria-current": bot === picked && "true",
      href: linkWith(context, { line: bot === picked ? null : bot }),
    }, html("i", { class: look }), nameTag(bot)))));
}

export function ladderNote() {
  return note("Everyone starts on 8 points. A match is two games, and a team that wins both takes ",
    "half of the loser's points. After their first meeting, both teams also gain 1 point. ",
    "A team on 0.00 is out.");
}
