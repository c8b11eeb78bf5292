/* Squares, positions and territory. Seat 0 moves first. */
/** @import {Game} from "./types.js" */

/** @typedef {{x: number, y: number}} Square */
/** A game as far as it has got, which may have no result yet.
 * @typedef {Pick<Game, "size" | "first_start" | "second_start" | "moves"> & Partial<Game> &
 *     {key?: number}} Drawn */

export const SEATS = /** @type {const} */ (["first", "second"]);
/** East, then counter-clockwise. */
export const DIRECTIONS = [[1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1], [1, -1]];

/** @param {string} text @returns {Square} */
export function parseSquare(text) {
  const [x, y] = text.split("|").map(Number);
  return { x, y };
}

/** @param {Square} square */
export function squareText({ x, y }) {
  return `${x}|${y}`;
}

/** @param {Drawn} game */
export function movesOf(game) {
  return game.moves ? game.moves.split(" ") : [];
}

/** @param {Drawn} game */
export function loserOf(game) {
  return game.winner_seat === "first" ? 1 : 0;
}

/** Each king's squares from its start up to `ply`. @param {Drawn} game @param {number} ply */
export function trailsAt(game, ply) {
  const trails = [[parseSquare(game.first_start)], [parseSquare(game.second_start)]];
  movesOf(game).slice(0, ply).forEach((move, index) => trails[index % 2].push(parseSquare(move)));
  return trails;
}

/** @param {Square} square @param {number} size */
export function isOnBoard({ x, y }, size) {
  return Math.min(x, y) >= 1 && Math.max(x, y) <= size;
}

/** Where the king that is on move can go. It may take the other. @param {Drawn} game */
export function legalMoves(game) {
  const trails = trailsAt(game, Infinity), mover = movesOf(game).length % 2;
  const { x, y } = trails[mover][trails[mover].length - 1];
  const closed = [...trails[mover], ...trails[1 - mover].slice(0, -1)].map(squareText);
  return DIRECTIONS.map(([dx, dy]) => ({ x: x + dx, y: y + dy }))
    .filter((to) => isOnBoard(to, game.size) && !closed.includes(squareText(to)));
}

/** The steps from `start` to each cell, or Infinity.
 * @param {boolean[]} isOpen @param {number} width @param {number} start */
function stepsFrom(isOpen, width, start) {
  const steps = isOpen.map((_, cell) => (cell === start ? 0 : Infinity));
  const offsets = DIRECTIONS.map(([dx, dy]) => dy * width + dx);
  const queue = [start];
  for (const cell of queue) {
    for (const offset of offsets) {
      const next = cell + offset;
      if (!isOpen[next] || steps[next] !== Infinity) continue;
      steps[next] = steps[cell] + 1;
      queue.push(next);
    }
  }
  return steps;
}

/**
 * The open squares that each king reaches in fewer steps than the other.
 * @param {number} size @param {Square[][]} trails
 */
export function territoryOf(size, trails) {
  const width = size + 2; // with a closed rim
  const squares = Array.from({ length: width * width },
    (_, cell) => ({ x: cell % width, y: Math.floor(cell / width) }));
  const cellOf = (/** @type {Square} */ { x, y }) => y * width + x;
  const isOpen = squares.map((square) => isOnBoard(square, size));
  for (const square of trails.flat()) isOpen[cellOf(square)] = false;
  const steps = trails.map((trail) => stepsFrom(isOpen, width, cellOf(trail[trail.length - 1])));
  return [0, 1].map((seat) =>
    squares.filter((_, cell) => isOpen[cell] && steps[seat][cell] < steps[1 - seat][cell]));
}
