/* The data that `kings report` embeds, answering as the API would. */
/** @import {Game, GameQuery, PackedGame, Report, Source} from "./types.js" */
import { isFault } from "./format.js";
import { DIRECTIONS, parseSquare, squareText } from "./rules.js";
import { Refusal } from "./source.js";

const BASE64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/** @param {PackedGame} packed @param {Report} report @returns {Game} */
function unpackGame(packed, report) {
  const [id, tournament, round, first, second, firstBot, secondBot, size, first_start,
    second_start, winner_seat, reason, detail, ended_at, path, times, evidence, withdrew,
    extras] = packed;
  const kings = [parseSquare(first_start), parseSquare(second_start)];
  const moves = [...path].map((digit, ply) => {
    const king = kings[ply % 2], [dx, dy] = DIRECTIONS[Number(digit)];
    return squareText(kings[ply % 2] = { x: king.x + dx, y: king.y + dy });
  });
  const reply_ms = moves.map((_, ply) => {
    const code = 64 * BASE64.indexOf(times[2 * ply]) + BASE64.indexOf(times[2 * ply + 1]);
    return 0.01 * Math.exp(code / 200);
  });
  return {
    id, tournament, round, first, second, size, first_start, second_start, winner_seat, reason,
    detail, ended_at, evidence, reply_ms,
    by_withdrawal: !!withdrew,
    first_bot: firstBot ?? first,
    second_bot: secondBot ?? second,
    plies: moves.length,
    moves: moves.join(" "),
    timeout_ms: report.tournaments.find(({ name }) => name === tournament)?.timeout_ms ?? null,
    void: false,
    given: 0,
    ...extras,
  };
}

/** @param {PackedGame} packed @param {string} scope @param {GameQuery} query */
function gameMatches(packed, scope, query) {
  const [, tournament, round, first, second, firstBot, secondBot, size, , , winner, reason, , , , ,
    , withdrew] = packed;
  if (scope && tournament !== scope) return false;
  if (query.round && round !== Number(query.round)) return false;
  if (query.by_withdrawal && withdrew !== Number(query.by_withdrawal)) return false;
  if (query.size && size !== Number(query.size)) return false;
  if (query.reason && (query.reason === "fault" ? !isFault(reason) : reason !== query.reason)) {
    return false;
  }
  const players = scope ? [first, second] : [firstBot ?? first, secondBot ?? second];
  return ["first", "second"].some((seat, index) =>
    (!query.bot || players[index] === query.bot) &&
    (!query.opponent || players[1 - index] === query.opponent) &&
    (!query.result || (winner === seat) === (query.result === "won")));
}

/** @template T @param {T | undefined} value @param {string} what */
function required(value, what) {
  if (value === undefined) throw new Refusal(`This report has no such ${what}.`);
  return value;
}

/** @param {Report} report @returns {Source} */
export function fileSource(report) {
  const scopes = new Map(report.scopes.map((scope) => [scope.tournament ?? "", scope]));
  const scopeNamed = (/** @type {string} */ name) => required(scopes.get(name), "tournament");
  return {
    generatedAt: report.generated_at,
    hasHistory: report.has_history,
    selection: report.selection,
    tournaments: () => report.tournaments,
    host: () => null,
    defaultScope: () => report.opens_on ?? "",
    poll: async () => false,
    standings: async (scope) => scopeNamed(scope).standings,
    bot: async (scope, name) =>
      required(scopeNamed(scope).bots.find(({ bot }) => bot === name), "bot"),
    career: async (name) => report.careers.find((each) => each.name === name)?.tournaments ?? [],
    async games(scope, query) {
      const matches = report.games.filter((packed) => gameMatches(packed, scope, query));
      const rest = query.before ? matches.filter(([id]) => id < Number(query.before)) : matches;
      const games = rest.slice(0, query.limit).map((packed) => unpackGame(packed, report));
      const next = rest.length > games.length ? games[games.length - 1].id : null;
      return { total: matches.length, next, games };
    },
    async matches(scope, { bot, before, limit }) {
      const { ladder, league } = scopeNamed(scope).standings;
      const rest = ((ladder ?? league)?.matches ?? [])
        .filter(({ challenger, opponent }) => !bot || challenger === bot || opponent === bot)
        .filter(({ id }) => !before || id < Number(before))
        .sort((a, b) => b.id - a.id);
      return { matches: rest.slice(0, limit), next: rest[limit] ? rest[limit - 1].id : null };
    },
    async game(wanted) {
      const index = report.games.findIndex(([id]) => `${id}` === wanted);
      const game = unpackGame(required(report.games[index], "game"), report);
      return { ...game, notes: report.notes?.[index] };
    },
  };
}
