// A bot for the Battle of the Kings. Its strategy is chooseMove(): start there.
"use strict";

const http = require("http");

/** @typedef {{x: number, y: number}} Square 1|1 is at the bottom left */
/** @typedef {{size: number, me: Square, opponent: Square, visited: Set<string>}} Game */

const STEPS = [[1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1], [1, -1]];

/**
 * Captures if it can, and otherwise takes the safe square with the most exits.
 * @param {Game} game
 * @returns {Square}
 */
function chooseMove(game) {
  if (areAdjacent(game.me, game.opponent)) return game.opponent;

  /** @param {Square} move */
  function score(move) {
    const isSafe = !areAdjacent(move, game.opponent);
    return isSafe ? exits(game, move).length : -1;
  }

  // The referee never asks a king that has no move.
  return exits(game, game.me).reduce((best, move) => (score(move) > score(best) ? move : best));
}

/**
 * The unvisited squares one step away.
 * @param {Game} game
 * @param {Square} square
 * @returns {Square[]}
 */
function exits(game, square) {
  return STEPS.map(([dx, dy]) => ({ x: square.x + dx, y: square.y + dy }))
    .filter(({ x, y }) => x >= 1 && x <= game.size && y >= 1 && y <= game.size)
    .filter((next) => !game.visited.has(formatSquare(next)));
}

/**
 * @param {Square} a
 * @param {Square} b
 */
function areAdjacent(a, b) {
  return Math.max(Math.abs(a.x - b.x), Math.abs(a.y - b.y)) === 1;
}

// The rest speaks the protocol.

/** @type {Game | undefined} */
let currentGame;

/** @param {Square} square */
function formatSquare(square) {
  return `${square.x}|${square.y}`;
}

/**
 * @param {string | null} text
 * @returns {Square}
 */
function parseSquare(text) {
  const match = /^(\d+)\|(\d+)$/.exec(text || "");
  if (!match) throw new Error(`not a square: ${text}`);
  return { x: Number(match[1]), y: Number(match[2]) };
}

/** @param {URLSearchParams} query */
function start(query) {
  const me = parseSquare(query.get("y"));
  const opponent = parseSquare(query.get("o"));
  // A game that starts from a position, as a test does, lists the squares that are already used.
  const used = (query.get("v") || "").split(",").filter(Boolean).map(parseSquare);
  const visited = new Set([me, opponent, ...used].map(formatSquare));
  currentGame = { size: Number(query.get("g")), me, opponent, visited };
  return { ok: true };
}

/**
 * @param {Game} game
 * @param {URLSearchParams} query
 */
function play(game, query) {
  // If we move first, this "move" is the opponent's start square.
  game.opponent = parseSquare(query.get("m"));
  game.visited.add(formatSquare(game.opponent));
  game.me = chooseMove(game);
  game.visited.add(formatSquare(game.me));
  return { m: formatSquare(game.me) };
}

/**
 * @param {http.ServerResponse} response
 * @param {number} status
 * @param {object} content
 */
function reply(response, status, content) {
  response.statusCode = status;
  response.setHeader("Content-Type", "application/json");
  response.end(JSON.stringify(content));
}

const server = http.createServer((request, response) => {
  try {
    const { pathname: path, searchParams: query } = new URL(request.url || "/", "http://bot");
    if (path === "/ping") reply(response, 200, { ok: true, keepalive: true, positions: true });
    else if (path === "/start") reply(response, 200, start(query));
    else if (path === "/play" && currentGame) reply(response, 200, play(currentGame, query));
    else reply(response, 400, { error: "expected /ping, or /start and then /play" });
  } catch (error) {
    // The referee keeps the reply as evidence, and the log gets the stack.
    console.error(error);
    reply(response, 500, { error: String(error) });
  }
});

const host = process.env.HOST || "127.0.0.1";
const port = Number(process.env.PORT || 8080);
server.keepAliveTimeout = 0; // stay connected however long the opponent thinks
server.listen(port, host, () => console.log(`Listening on http://${host}:${port}`));
