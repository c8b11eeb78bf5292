/* The page's own arithmetic, which needs no browser. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { it } from "node:test";

const text = readFileSync(new URL("../../web/page/rules.js", import.meta.url), "utf8");
const { territoryOf } = await import(`data:text/javascript,${encodeURIComponent(text)}`);
const sizes = (trails) => territoryOf(8, trails).map(({ length }) => length);

it("gives a square at equal distance to neither king", () => {
  assert.deepEqual(sizes([[{ x: 1, y: 1 }], [{ x: 8, y: 8 }]]), [27, 27]);
});

it("stops territory at a trail", () => {
  const wall = Array.from({ length: 8 }, (_, index) => ({ x: 3, y: index + 1 }));
  assert.deepEqual(sizes([[...wall, { x: 2, y: 8 }], [{ x: 8, y: 8 }]]), [15, 39]);
});
