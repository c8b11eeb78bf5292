/* The page says what the terminal says, from a file and from the server alike. */
import assert from "node:assert/strict";
import { after, describe, it } from "node:test";
import { Arena, click, DESKTOP, follow, launchBrowser, link, mockBot, PHONE, PROJECTOR, texts,
  visit, withPage } from "./harness.mjs";

const arena = new Arena();
after(() => arena.close());

const run = (name, ...words) =>
  arena.json("run", ...words, "--name", name, "--seed", 1, "--sizes", 8);
const gamesOf = async (name) =>
  (await arena.json("games", "--tournament", name)).games.sort((a, b) => b.id - a.id);
const FIELD = ["Ada=reference", "Bo=random", "Cy=random", "Di=reference", "Ed=random"];

// Each round has a bye, and one game of the last is void.
await run("swiss", ...FIELD, "--format", "swiss", "--rounds", 3, "--pairs", 2);
const [voided] = await gamesOf("swiss");
await arena.kings("void", voided.id, "--note", "again");
const swiss = await arena.json("standings", "--tournament", "swiss");
const swissGames = await gamesOf("swiss");

// Two bots must meet in every round.
await run("rematch", ...FIELD.slice(0, 2), "--format", "swiss", "--rounds", 2, "--pairs", 1);
const rematches = await gamesOf("rematch");

await run("cup", ...FIELD, "--format", "knockout", "--pairs", 1);
const seeds = [...(await arena.kings("standings")).matchAll(/^ (\d) (\w+) ─/gm)];
await run("level", "Ada=reference", "Di=reference", "--pairs", 1);

// Three of its eight crashes become forfeits.
await run("left", `Gone=${await mockBot(() => "crash")}`, ...FIELD.slice(0, 2), "--pairs", 2);
const crashes = (await gamesOf("left")).filter(({ loser }) => loser === "Gone");
await arena.kings("void", ...crashes.slice(0, 3).map(({ id }) => id), "--note", "again");
await arena.kings("withdraw", "Gone", "--tournament", "left", "--note", "went home");
await arena.kings("resume", "left");

// It has a replica for each game, since the referee waits for a bot that has hung.
const hang = () => mockBot(() => new Promise(() => {}));
await run("slow", `Snail=${await hang()},${await hang()}`, "Ada=reference", "--pairs", 1,
  "--timeout", 400);
const timedOut = (await gamesOf("slow")).find(({ first }) => first === "Ada");

const gate = (name, ...words) => arena.json("gate", "mine@v2=reference", "mine@v1=random",
  "--name", name, "--seed", 1, ...words).catch(({ stdout }) => JSON.parse(stdout));
await gate("passed", "--elo0", -200);
const trial = await gamesOf("passed");
const hurried = await gate("hurried", "--max-time", 0.001, "--min-pairs", 5000);
const history = await arena.json("standings", "--all");

const browser = await launchBrowser();
after(() => browser.close());
const places = { file: await arena.report(), server: (await arena.serve()).url };

const listed = async (page) => (await texts(page, ".games .id")).map((id) => Number(id.slice(1)));
const idsOf = (games) => games.map(({ id }) => id);
const pressEnter = (page, selector) =>
  follow(page, () => page.locator(selector).first().press("Enter"));
const tile = (page, label) =>
  page.locator(`.tiles div:has(dt:text-is("${label}")) dd`).textContent();
const ranks = (page) => page.$$eval(".rank", (badges) => badges.map((badge) =>
  getComputedStyle(badge, "::before").content.replaceAll('"', "") + badge.textContent));
const fitsWidth = (page) =>
  page.evaluate(() => document.documentElement.scrollWidth <= window.innerWidth);

for (const [place, url] of Object.entries(places)) {
  // Between them, the two places cover a phone and a desktop.
  const viewport = place === "file" ? PHONE : DESKTOP;
  const at = (view, query, use) => withPage(browser, url + link(view, query), use, { viewport });

  describe(`from the ${place}`, () => {
    it("calls a gate's two sides by their versions", () =>
      at("games", { t: "passed" }, async (page) => {
        const names = async (selector) => [...new Set(await texts(page, selector))].sort();
        assert.deepEqual(await names(".games .who .name"), ["mine@v1", "mine@v2"]);
        await visit(page, "standings", { t: "passed" });
        assert.deepEqual(await names(".standings .who .name"), ["mine@v1", "mine@v2"]);
      }));

    it("gives the verdict of a gate that ran out of time", () =>
      at("gate", { t: "hurried" }, async (page) => {
        const [[verdict], [sentence]] =
          [await texts(page, ".verdict strong"), await texts(page, ".verdict p")];
        assert.equal(hurried.ending, "max_time");
        assert.equal(`${verdict.toUpperCase()}: ${sentence}`, hurried.sentence);
      }));

    it("counts timeouts among the reply times", () =>
      at("bot", { t: "slow", bot: "Snail" }, async (page) => {
        assert.deepEqual(await texts(page, ".headroom b"), ["400 ms", "400 ms", "400 ms"]);
        assert.deepEqual((await texts(page, ".histogram li")).slice(-2), ["100%", "2over"]);
        await visit(page, "game", { t: "slow", id: timedOut.id });
        await page.waitForSelector(".outcome");
        assert.equal((await texts(page, ".clock"))[1], "400 ms");
        assert.equal(await page.locator(".bar.second.timed-out").count(), 1);
      }));

    it("shows a withdrawn team's forfeits apart from its crashes", () =>
      at("standings", { t: "left" }, async (page) => {
        assert.deepEqual(await texts(page, ".standings a.fault"), ["5"]);
        assert.deepEqual(await texts(page, ".standings a.forfeits"), ["3"]);
        await visit(page, "bot", { t: "left", bot: "Gone" });
        assert.equal(await tile(page, "Faults"), "5 and 3 forfeits");
        assert.deepEqual(await texts(page, ".faults .reason"), Array(5).fill("Bad reply"));
        await pressEnter(page, ".note a[href*=withdrawal]");
        assert.deepEqual(await texts(page, ".games .reason"), Array(3).fill("Withdrawal"));
        assert.equal(await page.locator(".games .fault").count(), 0);
        await pressEnter(page, ".games .id a");
        assert.match(await page.textContent(".outcome:not(.faulted)"), /Withdrawal.*had withdrawn/);
        for (const [reason, count] of [["fault", 5], ["absent", 0]]) {
          await visit(page, "games", { t: "left", reason });
          assert.equal((await listed(page)).length, count);
        }
      }));

    it("marks shared ranks, byes and seeds", () =>
      at("standings", { t: "level" }, async (page) => {
        assert.deepEqual(await ranks(page), ["=1", "=1"]);
        assert.deepEqual(await texts(page, ".standings .points"), ["1", "1"]);
        await visit(page, "bot", { t: "level", bot: "Di" });
        assert.equal(await tile(page, "Rank"), "=1 of 2, shared");
        await visit(page, "standings", { t: "swiss" });
        assert.deepEqual(await texts(page, ".standings tbody tr:has(.tag:text('4 by bye')) .bot"),
          swiss.ratings.filter(({ points, wins }) => points > wins).map(({ name }) => name));
        await visit(page, "bracket", { t: "cup" });
        assert.deepEqual(
          await texts(page, ".bracket section:first-child .line:has(.bot) > :not(.tally)"),
          seeds.flatMap(([, seed, bot]) => [seed, bot]));
        await visit(page, "bot", { t: "cup", bot: seeds[0][2] });
        assert.match(await tile(page, "Rank"), /seed 1, with 2 points by bye/);
      }));

    it("gives an unfinished match no result", () =>
      at("rounds", { t: "swiss" }, async (page) => {
        const row = ".matches li:has(small:text-is('3 of 4 played'))";
        assert.deepEqual((await texts(page, `${row} .bot`)).sort(),
          [voided.first, voided.second].sort());
        assert.equal(await page.locator(`${row} :is(.winner, .muted)`).count(), 0);
        assert(await fitsWidth(page));
        await visit(page, "standings", { t: "swiss" });
        assert.deepEqual(await texts(page, ".chip[title*='3 of 4 played']"), ["…", "…"]);
      }));

    it("lists one round's games behind its links", () =>
      at("rounds", { t: "swiss", round: 2 }, async (page) => {
        await pressEnter(page, ".note a");
        assert.deepEqual(await listed(page), idsOf(swissGames.filter(({ round }) => round === 2)));
        assert.equal(await page.inputValue("select[name=round]"), "2");
        await visit(page, "rounds", { t: "rematch", round: 1 });
        await pressEnter(page, "a.score");
        assert.deepEqual(await listed(page), idsOf(rematches.filter(({ round }) => round === 1)));
        await visit(page, "bracket", { t: "cup" });
        await click(page, ".bracket section:nth-child(3) .tally");
        assert.match(page.url(), /round=3/);
        assert((await listed(page)).length >= 2);
      }));

    it("compares a bot's versions", () =>
      at("bot", { t: "passed", bot: "mine" }, async (page) => {
        assert.deepEqual((await texts(page, ".compared tbody th")).sort(), ["v1", "v2"]);
        const score = ["mine", "mine#2"].map((bot) =>
          trial.filter(({ winner }) => winner === bot).length);
        const [newer] = await texts(page, ".meetings .name");
        assert.deepEqual(await texts(page, ".meetings a"),
          [(newer === "v2" ? score : score.reverse()).join("–")]);
        await pressEnter(page, ".note a:text('all history')");
        for (const { version, elo, error, games } of history.ratings.filter((row) => row.version)) {
          const cells = await texts(page, `.compared tr:has(th :text-is("${version}")) .number`);
          assert.deepEqual(cells.slice(0, 2).map((text) => text.replace("−", "-")),
            [`${elo > 0 ? "+" : ""}${Math.round(elo)} ±${Math.round(error)}`, `${games}`]);
        }
        assert(await fitsWidth(page));
      }));
  });
}

it("names no winner of a void game", () =>
  withPage(browser, places.server + link("game", { t: "swiss", id: voided.id }), async (page) => {
    assert.match(await page.textContent(".outcome"), /^Void, and counts for nothing/);
    assert.doesNotMatch(await page.textContent("main"), /wins|won/i);
    assert.equal(await page.locator(".player .crown").count(), 0);
  }));

it("marks shared ranks on the projector", () =>
  withPage(browser, places.server + link("projector", { t: "level" }), async (page) => {
    assert.deepEqual(await ranks(page), ["=1", "=1"]);
  }, { viewport: PROJECTOR }));
