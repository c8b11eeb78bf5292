/* The projector's boards, on which the latest games replay by themselves. */
/** @import {Context, Game} from "./types.js" */
import { drawBoard } from "./board.js";
import { every, html, island, patch } from "./dom.js";
import { linkTo } from "./route.js";
import { loserOf, SEATS } from "./rules.js";
import { emptyNote, icon, nameTag, playersOf, reasonBadge, seatMark } from "./widgets.js";

const GAMES_IN_ROTATION = 12;
const TICK_MS = 220;
const TICKS_ON_RESULT = 14;

/** Shared between the redraws, which bring the games, and the island, which plays them. */
export const projection = {
  games: /** @type {Game[]} */ ([]), screens: 0, isPaused: false,
  isLive: false, // a game of this tournament is still being shown for the first time
};

/** @param {string} scope @param {Game} game @param {number} tick */
function gameScreen(scope, game, tick) {
  const ply = Math.min(tick, game.plies), isOver = ply === game.plies;
  const players = playersOf(game, scope).map((name, seat) => {
    const hasLost = isOver && seat === loserOf(game);
    return html("div", { class: hasLost ? "line muted" : "line" },
      seatMark(SEATS[seat]), nameTag(name),
      hasLost ? html("small", {}, reasonBadge(game.reason))
        : isOver && html("span", { class: "crown" }, icon("crown")));
  });
  return html("a", { class: "screen", href: linkTo("game", scope, { id: game.id }) },
    html("div", { class: "caption" }, players),
    html("div", { class: "picture" }, drawBoard(game, ply)));
}

/** @param {string} scope @param {HTMLElement} host @param {AbortSignal} gone */
function runScreens(scope, host, gone) {
  /** @type {{game: Game, tick: number}[]} */
  const screens = [];
  /** @type {Map<number, number>} when each game in the rotation was last put on */
  let shownAt = new Map();
  let clock = 0;
  /** The newest game not yet shown, or else the one shown longest ago. */
  const pick = () => {
    shownAt = new Map(projection.games.map(({ id }) => [id, shownAt.get(id) ?? 0]));
    const [game] = projection.games.filter(({ id }) => !screens.some((on) => on.game.id === id))
      .sort((a, b) => (shownAt.get(a.id) ?? 0) - (shownAt.get(b.id) ?? 0));
    if (game) shownAt.set(game.id, clock);
    return game;
  };
  const advance = () => {
    clock++;
    for (const screen of screens) {
      if (++screen.tick <= screen.game.plies + TICKS_ON_RESULT) continue;
      screen.game = pick() ?? screen.game;
      screen.tick = 0;
    }
    screens.splice(projection.screens);
    for (let game; screens.length < projection.screens && (game = pick());) {
      screens.push({ game, tick: 0 });
    }
    patch(host, screens.map(({ game, tick }) => gameScreen(scope, game, tick)),
      !screens.length && emptyNote("Waiting for the first game."));
  };
  advance();
  every(TICK_MS, gone, () => projection.isPaused || advance());
}

/** @param {Context} context @param {number} count */
export async function gameScreens({ source, scope, visit }, count) {
  const { games } = await source.games(scope, { limit: GAMES_IN_ROTATION });
  const played = games.filter(({ plies }) => plies > 0);
  Object.assign(projection, { screens: count, games: played.length ? played : games });
  return island({ key: `${visit} ${scope}`, class: "screens" },
    (host, gone) => runScreens(scope, host, gone));
}
