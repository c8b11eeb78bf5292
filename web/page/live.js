/* A tournament's live boards, as the server streams them. The server sets the pace. */
/** @import {Drawn} from "./rules.js" */
import { queryParams } from "./route.js";

/** @typedef {Drawn & {key: number, first: string, second: string, round: number,
 *     is_replay: boolean}} LiveGame */

const RETRY_MS = 3000;

/** What each event does to the boards.
 * @type {Record<string, (boards: Map<number, LiveGame>, data: any) => void>} */
const EVENTS = {
  reset: (boards) => boards.clear(),
  game: (boards, game) => boards.set(game.key, game),
  result: (boards, result) => Object.assign(boards.get(result.key) ?? {}, result),
  gone: (boards, { key }) => boards.delete(key),
  moves(boards, moves) {
    for (const game of boards.values()) {
      if (moves[game.key]) game.moves = `${game.moves} ${moves[game.key]}`.trim();
    }
  },
};

/**
 * Keeps the boards up to date until `gone`, and calls `changed` before the next frame.
 * A hidden page holds no stream, since a browser has only six connections to a server.
 * @param {string} tournament @param {AbortSignal} gone @param {() => void} changed
 */
export function watchBoards(tournament, gone, changed) {
  /** @type {Map<number, LiveGame>} oldest first */
  const boards = new Map();
  /** @type {EventSource | undefined} */
  let stream;
  let timer = 0, frame = 0;
  const apply = (/** @type {string} */ name, /** @type {any} */ data) => {
    EVENTS[name](boards, data);
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(() => gone.aborted || changed());
  };
  const close = () => {
    clearTimeout(timer);
    stream?.close();
  };
  const connect = () => {
    close();
    if (document.hidden) return;
    stream = new EventSource(`api/live?${queryParams({ tournament })}`);
    for (const name of Object.keys(EVENTS)) {
      stream.addEventListener(name, ({ data }) => apply(name, JSON.parse(data)));
    }
    // A browser would try again by itself, but not after a refusal.
    stream.addEventListener("error", () => {
      close();
      apply("reset", null);
      timer = window.setTimeout(connect, RETRY_MS);
    });
  };
  document.addEventListener("visibilitychange", connect, { signal: gone });
  addEventListener("beforeunload", close, { signal: gone }); // or Firefox reports an error
  gone.addEventListener("abort", close);
  connect();
  return boards;
}

/**
 * Gives each game a place, and leaves it there until it is gone, so that no board jumps.
 * @param {(LiveGame | undefined)[]} places as they were
 * @param {Map<number, LiveGame>} boards @param {number} most
 */
export function placeBoards(places, boards, most) {
  const kept = places.slice(0, most).map((game) => game && boards.get(game.key));
  const others = [...boards.values()].filter((game) => !kept.includes(game));
  for (let place = 0; place < most && others.length; place++) kept[place] ??= others.pop();
  while (kept.length && !kept.at(-1)) kept.pop();
  return kept;
}
