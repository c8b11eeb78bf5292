/* A replay shows a game's analysis and its given moves, from a file and from the server alike. */
import assert from "node:assert/strict";
import { after, describe, it } from "node:test";
import { Arena, launchBrowser, link, mockBot, PHONE, texts, withPage } from "./harness.mjs";

const arena = new Arena();
after(() => arena.close());

const run = (name, opening, ...bots) => {
  arena.write("openings.txt", `${opening}\n`);
  return arena.kings("run", ...bots, "--name", name, "--seed", 1, "--openings", "openings.txt");
};
// In game 1, Rash walks up to the other king. Games 3 and 4 are lost from their given moves on.
await run("rash", "15 7|7 9|7", `Rash=${await mockBot(() => '{"m": "8|7"}')}`, "Ada=reference");
await run("given", "8 3|3 6|6 4|4 5|5", "Bo=random", "Ada=reference");
const { games } = await arena.json("games", "--all");
const rash = games.find(({ first }) => first === "Rash").id;
const [given, later] = games.filter(({ tournament }) => tournament === "given").map(({ id }) => id);
const { thrown, chances } = (await arena.json("analyse", rash, given)).games[0].analysis;

const browser = await launchBrowser();
after(() => browser.close());
const places = { file: await arena.report("all.html", "--all"), server: (await arena.serve()).url };

const squares = (page, selector) =>
  page.locator(selector).evaluateAll((marks) => marks.map(({ dataset }) => dataset.square));
const count = (page, selector) => page.locator(selector).count();
const blame = async (page) =>
  (await page.locator(".blame p").textContent()).replace(/[\u2066-\u2069]/g, "");

for (const [place, url] of Object.entries(places)) {
  describe(`from the ${place}`, () => {
    it("calls an estimate one, and shows the better moves", () =>
      withPage(browser, url + link("game", { id: rash }), async (page) => {
        assert.equal(await blame(page), "Estimate: Rash went wrong at ply 1, with 8|7. " +
          `${thrown.better.join(" or ")} looks better.`);
        assert.deepEqual(await texts(page, ".moves b"), ["8|7?", "8|7"]);
        assert.equal(await count(page, ".advice"), 0);
        await page.locator(".blame button").click();
        assert.deepEqual(await squares(page, ".advice.better"), thrown.better);
        assert.deepEqual(await squares(page, ".advice.played"), ["8|7"]);
        assert.deepEqual(await texts(page, ".evaluation h2"), ["Chance of winning"]);
        const percent = Math.round(100 * Math.max(chances[0], 1 - chances[0]));
        assert.match(await page.locator(".chance").textContent(), new RegExp(`Rash.*${percent}%`));
        await page.keyboard.press("End");
        assert.match(await page.locator(".chance").textContent(), /Here .?Ada.? has a proven win/);
        // The first mover lost, so the proven part runs along the bottom.
        assert.equal(await page.locator(".evaluation .proven").getAttribute("points"),
          "500.0,1000.0 1000.0,1000.0");
        assert.match(await page.locator(".evaluation .estimated").getAttribute("points"),
          /^0\.0,\S+ 500\.0,1000\.0$/);
        assert(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
      }, { viewport: PHONE }));

    it("marks given moves, and blames none of them", () =>
      withPage(browser, url + link("game", { id: given }), async (page) => {
        assert.match(await blame(page), /^Proven: \w+ was lost from its first turn\.$/);
        assert.deepEqual(await texts(page, ".moves small:last-child:text-is('given')"),
          ["given", "given"]);
        assert.equal(await count(page, ".trail .given"), 2);
        assert.equal(await count(page, ".blunder"), 0);
        assert.equal(await page.locator(".evaluation .proven").getAttribute("points"),
          "666.7,0.0 1000.0,0.0");
      }));
  });
}

it("adds an analysis to a replay that is open", () =>
  withPage(browser, places.server + link("game", { id: later }), async (page) => {
    await page.waitForSelector(".moves");
    assert.equal(await count(page, ".evaluation, .blame"), 0);
    await arena.kings("analyse", later);
    await page.waitForSelector(".evaluation");
  }));
