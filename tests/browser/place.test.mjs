/* The reader keeps their place: through Back, Forward and a reload, and while games arrive. */
import assert from "node:assert/strict";
import { after, describe, it } from "node:test";
import { Arena, click, DESKTOP, follow, launchBrowser, link, PHONE, PROJECTOR, texts, travel,
  visit, withPage } from "./harness.mjs";

const arena = new Arena();
after(() => arena.close());

const BOTS = Array.from({ length: 49 }, (_, index) => `bot-${index}=random`);
await arena.kings("run", ...BOTS, "--name", "swiss", "--format", "swiss", "--rounds", 4,
  "--pairs", 1, "--sizes", 8, "--seed", 1);
const places = { file: await arena.report(), live: (await arena.serve()).url };

const browser = await launchBrowser();
after(() => browser.close());

function placeOf(page) {
  return page.evaluate(() => ({
    top: Math.round(scrollY),
    boxes: [...document.querySelectorAll(".scroller")]
      .map((box) => [box.scrollLeft, box.scrollTop].map(Math.round)),
    focus: document.activeElement.getAttribute("href") ?? document.activeElement.tagName,
    fields: [...document.querySelectorAll("main :is(input, select)")].map(({ value }) => value),
  }));
}

async function reload(page) {
  await page.reload();
  await page.waitForSelector("main");
}

const press = (page, key) => follow(page, () => page.keyboard.press(key));

for (const [name, url] of Object.entries(places)) describe(`in the ${name} page`, () => {
  for (const viewport of name === "file" ? [DESKTOP] : [PHONE, PROJECTOR]) {
    it(`returns to a crosstable's cell, ${viewport.width} wide`, () =>
      withPage(browser, url + link("crosstable", { t: "swiss" }), async (page) => {
        await page.focus(".crosstable tbody tr:last-child .bot");
        for (let step = 0; step < 3; step++) await page.keyboard.press("ArrowRight");
        await page.evaluate(() => scrollTo(0, 90));
        const cell = await placeOf(page);
        assert(cell.top === 90 && cell.boxes[0][1] > 0 && /opponent=/.test(cell.focus));
        await press(page, "Enter");
        assert.equal((await placeOf(page)).top, 0);
        await page.focus(".games .id a >> nth=1");
        const games = await placeOf(page);
        await travel(page, -1);
        assert.deepEqual(await placeOf(page), cell);
        await reload(page);
        assert.deepEqual(await placeOf(page), cell);
        await travel(page, 1);
        assert.deepEqual(await placeOf(page), games);
        await visit(page, "crosstable", { t: "swiss" }); // a new visit starts afresh
        assert.deepEqual(await placeOf(page), { ...cell, top: 0, boxes: [[0, 0]], focus: "MAIN" });
      }, { viewport }));
  }

  it("returns to a search, and to the link that was clicked", () =>
    withPage(browser, url + link("standings", { t: "swiss" }), async (page) => {
      await follow(page, () => page.getByLabel("Find a bot").fill("bot-1"));
      await page.evaluate(() => location.assign(location.hash)); // which is no new entry
      await page.focus(".standings .bot >> nth=10");
      const found = await placeOf(page);
      assert(found.top > 0);
      await click(page, ":focus");
      await travel(page, -1);
      assert.deepEqual(await placeOf(page), found);
      await reload(page);
      assert.deepEqual(await placeOf(page), { ...found, fields: ["bot-1"] });

      await visit(page, "standings", { t: "swiss", find: "bot-2" });
      await page.getByLabel("Find a bot").focus();
      await travel(page, -1);
      assert.deepEqual(await placeOf(page), found);
    }, { viewport: PHONE }));
});

describe("while games arrive", () => {
  let runs = 0;

  /** Adds a tournament to all history, and waits until the page has drawn it. */
  async function play(page, ...words) {
    const name = `more-${++runs}`;
    await arena.kings("run", ...words, "--name", name, "--sizes", 8, "--seed", runs);
    await page.waitForFunction((games) => document.querySelector(".banner p").textContent
      .endsWith(` ${games} games`), (await (await fetch(`${places.live}api/games`)).json()).total);
  }
  const playMany = (page) => play(page, ...BOTS.slice(0, 2), "--pairs", 30); // more than a page
  const listed = (page) => texts(page, ".games .id");

  it("holds a list that is in use, and lets it go", () =>
    withPage(browser, places.live + link("games", { t: "" }), async (page) => {
      for (const [way, use] of Object.entries({
        pointer: () => page.hover(".games tbody tr"),
        selection: () => page.$eval(".games .name", (at) => getSelection().selectAllChildren(at)),
        scroll: () => page.evaluate(() => scrollTo(0, 600)),
        focus: () => page.focus(".games .id a >> nth=2"),
      })) {
        await page.mouse.move(0, 0);
        await use();
        const before = [await listed(page), await placeOf(page)];
        await playMany(page);
        assert.deepEqual([await listed(page), await placeOf(page)], before, way);
        if (way === "focus") {
          await press(page, "Enter");
          await travel(page, -1);
          assert.deepEqual([await listed(page), await placeOf(page)], before, "after Back");
        }
        await page.mouse.move(0, 0);
        if (way !== "pointer") await page.getByText("Show newer games").press("Enter");
        await page.waitForSelector(".newer", { state: "detached" });
        assert.equal((await listed(page))[0], `#${Number(before[0][0].slice(1)) + 60}`);
      }
    }));

  it("keeps focus and a selection in rows that change rank", () =>
    withPage(browser, places.live + link("standings", { t: "" }), async (page) => {
      const names = await texts(page, ".standings .bot");
      const [focused, selected] = names.filter((name) => !/-[01]$/.test(name)).slice(-2);
      await page.getByRole("link", { name: focused, exact: true }).focus();
      await page.locator(".standings").getByTitle(selected, { exact: true }).evaluate((name) => {
        getSelection().setBaseAndExtent(name.firstChild, 1, name.firstChild, 5);
        addEventListener("focusout", () => (window.hasLostFocus = true));
      });
      await page.getByRole("link", { name: focused, exact: true }).evaluate(() => scrollTo(0, 900));
      const before = await placeOf(page);
      await play(page, `${focused}=reference`, `${selected}=reference`, `${names[0]}=random`,
        "--pairs", 10);
      await page.waitForFunction((last) =>
        [...document.querySelectorAll(".standings .bot")].slice(-9)
          .every((bot) => !last.includes(bot.textContent)), [focused, selected]);
      assert.deepEqual(await placeOf(page), before);
      assert.deepEqual(await page.evaluate(() => [`${getSelection()}`, !!window.hasLostFocus]),
        [selected.slice(1, 5), false]);
    }));

  it("keeps the row with the focus where it is, in a list that grows above it", () =>
    withPage(browser, places.live + link("bot", { t: "", bot: "bot-0" }), async (page) => {
      await page.focus(".career .bot:has-text('swiss')");
      const rows = await page.locator(".career .bot").count();
      const top = () => page.evaluate(() => document.activeElement.getBoundingClientRect().top);
      const before = await top();
      await playMany(page);
      await page.waitForSelector(`.career .bot >> nth=${rows}`);
      assert(Math.abs(await top() - before) <= 1, `${await top()} is not ${before}`);
    }, { viewport: PHONE }));

  it("keeps a half-typed search, and its caret", () =>
    withPage(browser, places.live + link("standings", { t: "" }), async (page) => {
      await page.getByLabel("Find a bot").pressSequentially("bo-47");
      for (let step = 0; step < 3; step++) await page.keyboard.press("ArrowLeft");
      await playMany(page);
      await press(page, "t");
      assert.deepEqual(await texts(page, ".standings .bot"), ["bot-47"]);
    }, { viewport: PHONE }));
});
