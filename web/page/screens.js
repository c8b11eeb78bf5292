/* Boards that play by themselves. The projector's show live games, or else replay the latest. */
/** @import {Context, Game} from "./types.js" */
/** @import {LiveGame} from "./live.js" */
/** @import {Drawn} from "./rules.js" */
import { drawBoard } from "./board.js";
import { every, html, island, patch } from "./dom.js";
import { endingOf } from "./format.js";
import { placeBoards, watchBoards } from "./live.js";
import { linkTo } from "./route.js";
import { movesOf, SEATS } from "./rules.js";
import { emptyNote, icon, nameTag, playersOf, reasonBadge, seatMark } from "./widgets.js";

const GAMES_IN_ROTATION = 12;
const TICK_MS = 220;
const TICKS_ON_RESULT = 14;
/** A game that has just been stored is on a live board within this time, if it ever will be. */
const STREAM_LAG_MS = 1500;

/** Shared between the redraws, which bring the stored games, and the island, which plays them. */
export const projection = {
  games: /** @type {Game[]} */ ([]),
  screens: 0,
  isPaused: false,
  liveUntil: 0,
  /** The earliest that is on a live board, or 0. */
  round: 0,
  /** Is a game still being shown for the first time? */
  get isLive() {
    return performance.now() < this.liveUntil;
  },
};

/** @param {string} scope @param {Drawn} game @param {string[]} names @param {number} ply
 * @param {string} label */
function gameScreen(scope, game, names, ply, label) {
  const winner = ply === movesOf(game).length && game.winner_seat;
  const players = names.map((name, seat) => {
    const hasLost = winner && winner !== SEATS[seat];
    return html("div", { class: hasLost ? "line muted" : "line" },
      seatMark(SEATS[seat]), nameTag(name),
      hasLost ? html("small", {}, game.reason === "capture" ? "Captured"
        : reasonBadge(endingOf(game)))
        : winner ? html("span", { class: "crown", role: "img", "aria-label": "Won" }, icon("crown"))
          : seat === 0 && html("span", { class: `tag last ${label}` }, label));
  });
  return html("a", { class: "screen", href: game.id && linkTo("game", scope, { id: game.id }) },
    html("div", { class: "caption" }, players),
    html("div", { class: "picture" }, drawBoard(game, ply)));
}

/** @param {string} scope @param {(LiveGame | undefined)[]} places */
export function liveScreens(scope, places) {
  return places.map((game) => (!game ? html("a", { class: "screen" })
    : gameScreen(scope, game, [game.first, game.second], movesOf(game).length,
      game.is_replay ? "replay" : "live")));
}

/** Replays the projection's games in turn. */
class Rotation {
  /** @type {{game: Game, tick: number}[]} */
  screens = [];
  /** @type {Map<number, number>} when each game was last put on */
  shownAt = new Map();
  clock = 0;

  /** The newest game not yet shown, or else the one shown longest ago. */
  pick() {
    const shownAt = new Map(projection.games.map(({ id }) => [id, this.shownAt.get(id) ?? 0]));
    const [game] = projection.games
      .filter(({ id }) => !this.screens.some((on) => on.game.id === id))
      .sort((a, b) => (shownAt.get(a.id) ?? 0) - (shownAt.get(b.id) ?? 0));
    this.shownAt = game ? shownAt.set(game.id, this.clock) : shownAt;
    return game;
  }

  advance() {
    const { screens } = this;
    this.clock++;
    for (const screen of screens) {
      if (++screen.tick <= screen.game.plies + TICKS_ON_RESULT) continue;
      screen.game = this.pick() ?? screen.game;
      screen.tick = 0;
    }
    screens.splice(projection.screens);
    for (let game; screens.length < projection.screens && (game = this.pick());) {
      screens.push({ game, tick: 0 });
    }
  }

  /** @param {string} scope */
  draw(scope) {
    return !this.screens.length ? emptyNote("Waiting for the first game.")
      : this.screens.map(({ game, tick }) =>
        gameScreen(scope, game, playersOf(game, scope), Math.min(tick, game.plies), "replay"));
  }
}

/** @param {string} scope @param {boolean} hasStream
 * @param {HTMLElement} host @param {AbortSignal} gone */
function runScreens(scope, hasStream, host, gone) {
  const rotation = new Rotation();
  /** @type {(LiveGame | undefined)[]} */
  let places = [];
  const showLive = () => {
    places = placeBoards(places, boards, projection.screens);
    projection.round = boards.size && Math.min(...[...boards.values()].map(({ round }) => round));
    if (!places.length) return;
    projection.liveUntil = performance.now() + STREAM_LAG_MS;
    if (!projection.isPaused) patch(host, liveScreens(scope, places));
  };
  const boards = hasStream ? watchBoards(scope, gone, showLive) : new Map();
  gone.addEventListener("abort", () => (projection.round = 0));
  const replay = () => {
    rotation.advance();
    patch(host, rotation.draw(scope));
  };
  replay();
  every(TICK_MS, gone, () => {
    if (boards.size) showLive(); // since a slow game is still live between its moves
    if (projection.isLive) rotation.screens = []; // which are old news once it is over
    if (!projection.isPaused && !projection.isLive) replay();
  });
}

/** @param {Context} context @param {number} count
 * @param {string} round whose games to replay, or "" for the latest */
export async function gameScreens({ source, scope, visit }, count, round) {
  const { games: latest } = await source.games(scope, { round, limit: GAMES_IN_ROTATION });
  const played = latest.filter(({ plies }) => plies > 0), games = played.length ? played : latest;
  const hasStream = !source.generatedAt && scope !== "";
  if (!hasStream) projection.liveUntil = 0;
  else if (games[0] && games[0].id !== projection.games[0]?.id) {
    projection.liveUntil = performance.now() + STREAM_LAG_MS;
  }
  Object.assign(projection, { screens: count, games });
  return island({ key: `${visit} ${scope}`, class: "screens" },
    (host, gone) => runScreens(scope, hasStream, host, gone));
}
