/* The page's own arithmetic, which needs no browser. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { it } from "node:test";

const text = readFileSync(new URL("../../web/page/rules.js", import.meta.url), "utf8");
const { legalMoves, squareText, territoryOf } =
  await import(`data:text/javascript,${encodeURIComponent(text)}`);
const sizes = (trails) => territoryOf(8, trails).map(({ length }) => length);

it("gives a square at equal distance to neither king", () => {
  assert.deepEqual(sizes([[{ x: 1, y: 1 }], [{ x: 8, y: 8 }]]), [27, 27]);
});

it("stops territory at a trail", () => {
  const wall = Array.from({ length: 8 }, (_, index) => ({ x: 3, y: index + 1 }));
  assert.deepEqual(sizes([[...wall, { x: 2, y: 8 }], [{ x: 8, y: 8 }]]), [15, 39]);
});

it("allows a move onto the other king, but not onto its trail or off the board", () => {
  const legal = (moves) => legalMoves({ size: 8, first_start: "1|1", second_start: "3|2", moves })
    .map(squareText).sort();
  assert.deepEqual(legal(""), ["1|2", "2|1", "2|2"]);
  assert.deepEqual(legal("2|1 2|2"), ["1|2", "2|2", "3|1"]);
});
