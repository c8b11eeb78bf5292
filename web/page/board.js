/* Draws a position. */
/** @import {Game} from "./types.js" */
/** @import {Square} from "./rules.js" */
import { svg } from "./dom.js";
import { isFault, sizeText } from "./format.js";
import { loserOf, parseSquare, SEATS, squareText, territoryOf, trailsAt } from "./rules.js";
import { ICONS } from "./widgets.js";

/** A disc for the first mover and a square for the second, so that colour is never the only cue.
 * @param {number} seat @param {number} x @param {number} y @param {number} r */
function seatShape(seat, x, y, r) {
  const half = 0.92 * r;
  return seat === 0 ? svg("circle", { cx: x, cy: y, r })
    : svg("rect", { x: x - half, y: y - half, width: 2 * half, height: 2 * half, rx: r / 4 });
}

/** The square that an illegal move named, if it is on the board. The referee's sentence names it
 * before any other. @param {Game} game */
function refusedSquare({ reason, detail, size }) {
  const named = reason === "illegal_move" && /(-?\d+\|-?\d+)/.exec(detail ?? "");
  if (!named) return null;
  const square = parseSquare(named[1]);
  return [square.x, square.y].every((each) => each >= 1 && each <= size) ? square : null;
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
 * @param {Game} game @param {number} ply
 * @param {{coordinates?: boolean, territory?: boolean}} options
 */
export function drawBoard(game, ply, options = {}) {
  const { size } = game, trails = trailsAt(game, ply);
  const kings = trails.map((trail) => trail[trail.length - 1]);
  const isOver = ply === game.plies, loser = loserOf(game);
  const centre = (/** @type {Square} */ { x, y }) => [x - 0.5, size - y + 0.5];
  const tiles = (/** @type {Square[]} */ squares) =>
    squares.map(({ x, y }) => `M${x - 1} ${size - y}h1v1h-1z`).join("");
  const darkSquares = Array.from({ length: size * size },
    (_, cell) => ({ x: (cell % size) + 1, y: Math.floor(cell / size) + 1 }))
    .filter(({ x, y }) => (x + y) % 2 === 0);

  const land = options.territory && territoryOf(size, trails).map((squares, seat) =>
    svg("g", { class: `land ${SEATS[seat]}` }, svg("path", { d: tiles(squares) }),
      squares.map(centre).map(([x, y]) => seatShape(seat, x, y, 0.085))));

  const paths = trails.map((trail, seat) => {
    const points = trail.map(centre);
    return svg("g", { class: `trail ${SEATS[seat]}` },
      svg("polyline", { points: points.join(" ") }),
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
    hasLost && isFault(game.reason) && svg("g", { class: "alarm" },
      svg("circle", { cx: 0.28, cy: -0.28, r: 0.2 }),
      svg("path", { d: "M.28-.39v.12m0 .1v.001" })));
  });

  const refused = isOver && refusedSquare(game);
  const cross = refused && svg("path", {
    class: "refused",
    d: `M${centre(kings[loser])}L${centre(refused)}m-.22-.22l.44.44m0-.44l-.44.44`,
  });

  const margin = options.coordinates ? size * 0.048 : 0;
  return svg("svg", {
    key: game.id,
    class: "board",
    viewBox: `${-margin} 0 ${size + margin} ${size + margin}`,
    role: "img",
    "aria-label": `${sizeText(size)} board at ply ${ply}: the first king is on ` +
      `${squareText(kings[0])} and the second on ${squareText(kings[1])}`,
  },
  svg("rect", { class: "light", width: size, height: size }),
  svg("path", { class: "dark", d: tiles(darkSquares) }),
  trails.map((trail, seat) => svg("path", { class: `visited ${SEATS[seat]}`, d: tiles(trail) })),
  svg("g", {}, land), paths, svg("g", {}, cross), pieces,
  options.coordinates && coordinateLabels(size));
}
