/* Draws a position. */
/** @import {Drawn, Square} from "./rules.js" */
import { svg } from "./dom.js";
import { endingOf, isFault, sizeText } from "./format.js";
import { isOnBoard, loserOf, movesOf, parseSquare, SEATS, squareText, territoryOf,
  trailsAt } from "./rules.js";
import { ICONS } from "./widgets.js";

/** A disc for the first mover and a square for the second, so that colour is never the only cue.
 * @param {number} seat @param {number} x @param {number} y @param {number} r */
function seatShape(seat, x, y, r) {
  const half = 0.92 * r;
  return seat === 0 ? svg("circle", { cx: x, cy: y, r })
    : svg("rect", { x: x - half, y: y - half, width: 2 * half, height: 2 * half, rx: r / 4 });
}

/** @param {Square} square @param {number} size */
function centreOf({ x, y }, size) {
  return [x - 0.5, size - y + 0.5];
}

/** Marks the square that an illegal move named, which comes first in the referee's sentence. One
 * that is off the board is marked on the edge that it lies beyond.
 * @param {Drawn} game @param {Square} king */
function refusedMark({ reason, detail, size }, king) {
  const named = reason === "illegal_move" && /-?\d+\|-?\d+/.exec(detail ?? "");
  if (!named) return null;
  const square = parseSquare(named[0]);
  const [x, y] = centreOf(square, size).map((each) => Math.max(0.24, Math.min(size - 0.24, each)));
  return svg("g", { class: "refused", "data-square": named[0] },
    svg("title", {}, `The illegal move, to ${named[0]}`),
    svg("path", { class: "reach", d: `M${centreOf(king, size)}L${x} ${y}` }),
    isOnBoard(square, size) && svg("rect", { x: x - 0.46, y: y - 0.46, width: 0.92, height: 0.92 }),
    svg("circle", { cx: x, cy: y, r: 0.23 }),
    svg("path", { class: "cross", d: `M${x} ${y}m-.1-.1l.2.2m0-.2l-.2.2` }));
}

/** @typedef {{squares: Square[], choose: (square: Square) => void}} Targets */

/** The squares that a click can move to. @param {Targets} targets @param {number} size */
function targetMarks({ squares, choose }, size) {
  return squares.map((square) => {
    const [x, y] = centreOf(square, size);
    return svg("g",
      { class: "target", "data-square": squareText(square), click: () => choose(square) },
      svg("rect", { x: x - 0.5, y: y - 0.5, width: 1, height: 1 }),
      svg("circle", { cx: x, cy: y, r: 0.17 }));
  });
}

/** @typedef {{ply: number, better: Square[], played: Square | null}} Advice */

/** A tick on each move that was better at that ply, and a cross on the one that was played.
 * @param {Drawn} game @param {Advice} advice @param {number} shown the ply on the board */
function adviceMarks(game, { ply, better, played }, shown) {
  const trail = trailsAt(game, ply - 1)[(ply - 1) % 2];
  const from = centreOf(trail[trail.length - 1], game.size);
  /** @param {string} kind @param {Square} square @param {string} sign */
  const mark = (kind, square, sign) => {
    const [x, y] = centreOf(square, game.size);
    return svg("g", { class: `advice ${kind}`, "data-square": squareText(square) },
      svg("title", {}, `${kind === "better" ? "Better" : "Played"}: ${squareText(square)}`),
      svg("path", { class: "reach", d: `M${(from[0] + x) / 2} ${(from[1] + y) / 2}L${x} ${y}` }),
      svg("circle", { cx: x, cy: y, r: 0.27 }),
      svg("path", { class: "sign", d: `M${x} ${y}${sign}` }));
  };
  return [better.map((square) => mark("better", square, "m-.13 0l.09.1l.17-.19")),
    played && shown < ply && mark("played", played, "m-.1-.1l.2.2m0-.2l-.2.2")];
}

/** @param {number} size */
function coordinateLabels(size) {
  return svg("g", { class: "coordinates", "font-size": size * 0.027 },
    Array.from({ length: size }, (_, index) => [
      svg("text", { x: index + 0.5, y: size * 1.026 }, index + 1),
      svg("text", { x: size * -0.024, y: size - index - 0.5 }, index + 1),
    ]));
}

/**
 * @param {Drawn} game @param {number} ply
 * @param {{coordinates?: boolean, territory?: boolean, targets?: Targets, advice?: Advice}} options
 */
export function drawBoard(game, ply, options = {}) {
  const { size } = game, trails = trailsAt(game, ply);
  const kings = trails.map((trail) => trail[trail.length - 1]);
  const isOver = ply === movesOf(game).length && !!game.winner_seat, loser = loserOf(game);
  const centre = (/** @type {Square} */ square) => centreOf(square, size);
  const tiles = (/** @type {Square[]} */ squares) =>
    squares.map(({ x, y }) => `M${x - 1} ${size - y}h1v1h-1z`).join("");
  const darkSquares = Array.from({ length: size * size },
    (_, cell) => ({ x: (cell % size) + 1, y: Math.floor(cell / size) + 1 }))
    .filter(({ x, y }) => (x + y) % 2 === 0);

  const land = options.territory && territoryOf(size, trails).map((squares, seat) =>
    svg("g", { class: `land ${SEATS[seat]}` }, svg("path", { d: tiles(squares) }),
      squares.map(centre).map(([x, y]) => seatShape(seat, x, y, 0.085))));

  const paths = trails.map((trail, seat) => {
    const points = trail.map(centre), given = Math.floor(((game.given ?? 0) + 1 - seat) / 2);
    return svg("g", { class: `trail ${SEATS[seat]}` },
      given > 0 &&
        svg("polyline", { class: "given", points: points.slice(0, given + 1).join(" ") }),
      svg("polyline", { points: points.slice(given).join(" ") }),
      seatShape(seat, points[0][0], points[0][1], 0.18));
  });

  const pieces = [0, 1].map((seat) => {
    const [x, y] = centre(kings[seat]), hasLost = isOver && seat === loser;
    const fate = !hasLost ? "" : game.reason === "capture" ? "captured" : "beaten";
    return svg("g", {
      class: `king ${SEATS[seat]} ${fate}`,
      "data-square": squareText(kings[seat]),
      style: { transform: `translate(${x}px, ${y}px)` },
    },
    seatShape(seat, 0, 0, 0.42),
    svg("path", { d: ICONS.crown, transform: "scale(0.021) translate(-12 -12.5)" }),
    hasLost && isFault(endingOf(game)) && svg("g", { class: "alarm" },
      svg("circle", { cx: 0.28, cy: -0.28, r: 0.2 }),
      svg("path", { d: "M.28-.39v.12m0 .1v.001" })));
  });

  const margin = options.coordinates ? size * 0.048 : 0;
  return svg("svg", {
    key: game.key ?? game.id,
    class: "board",
    viewBox: `${-margin} 0 ${size + margin} ${size + margin}`,
    role: "img",
    "aria-label": `${sizeText(size)} board at ply ${ply}: the first king is on ` +
      `${squareText(kings[0])} and the second on ${squareText(kings[1])}`,
  },
  svg("rect", { class: "light", width: size, height: size }),
  svg("path", { class: "dark", d: tiles(darkSquares) }),
  trails.map((trail, seat) => svg("path", { class: `visited ${SEATS[seat]}`, d: tiles(trail) })),
  svg("g", {}, land), paths, pieces,
  svg("g", { key: "marks", class: SEATS[ply % 2] }, isOver && refusedMark(game, kings[loser]),
    options.advice && adviceMarks(game, options.advice, ply),
    options.targets && targetMarks(options.targets, size)),
  options.coordinates && coordinateLabels(size));
}
