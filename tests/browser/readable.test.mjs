/* Names, headings and the board can be read, on a screen of any size. */
import assert from "node:assert/strict";
import { after, it } from "node:test";
import { Arena, DESKTOP, follow, launchBrowser, link, PHONE, PROJECTOR, texts, visit,
  withPage } from "./harness.mjs";

const ALPHA = "The Team Rocket Alpha", BETA = "The Team Rocket Beta";
const LONG = "Department of Science, group 12";
const FEW = [ALPHA, BETA, LONG, "Böse", "Straße", "Søren of Łódź"];
const MANY = [...FEW, ...Array.from({ length: 43 }, (_, index) => `Team Rocket ${index}`)];

const arena = new Arena();
after(() => arena.close());

function run(name, bots, ...options) {
  const rows = bots.map((bot) => `"${bot}",random,2026-12-01-final`);
  arena.write("roster.csv", ["name,url,version", ...rows].join("\n"));
  return arena.kings("run", "--roster", "roster.csv", "--name", name, "--seed", 1, "--pairs", 1,
    "--sizes", 8, ...options);
}
await run("few", FEW);
await run("cup", FEW, "--format", "knockout");
await run("swiss", MANY, "--format", "swiss", "--rounds", 8);
const url = await arena.report();

const browser = await launchBrowser();
after(() => browser.close());

/** The names that are cut short, or squeezed to a few letters a line. */
function unreadable(page, selector) {
  return page.$$eval(selector, (names) => (!names.length ? ["no names"] : names.filter((name) => {
    const text = new Range();
    text.selectNodeContents(name);
    const needs = text.getBoundingClientRect(), has = name.getBoundingClientRect();
    const slack = 6; // for a space that hangs at the end of a line
    return needs.width > has.width + slack || needs.height > has.height + slack ||
      Math.max(has.width, has.height) < 15 ||
      new Set([...text.getClientRects()].map(({ y }) => y)).size > 4;
  }).map((name) => name.textContent)));
}

const sized = (width, height = 800) => ({ width, height });
for (const viewport of [PHONE, sized(800), sized(1100), PROJECTOR]) {
  it(`shows whole names, ${viewport.width} wide`, () => withPage(browser, url, async (page) => {
    for (const [view, query, names] of [
      ["standings", { t: "swiss" }, ".standings .bot .name, .preview .name"],
      ["crosstable", { t: "few" }, ".crosstable .name"],
      ["crosstable", { t: "swiss" }, ".crosstable .name"],
      ["rounds", { t: "swiss" }, ".matches .name"], ["bracket", { t: "cup" }, ".tie .name"],
      ["games", { t: "few" }, ".games .name"], ["bot", { t: "few", bot: "Böse" }, "table .name"],
      ["game", { id: 1 }, ".player .name"],
    ]) {
      await visit(page, view, query);
      assert.deepEqual(await unreadable(page, names), [], view);
      assert.deepEqual(await page.$$eval(".card > table", (tables) => tables.filter((table) =>
        table.offsetWidth > table.parentElement.offsetWidth + 1).map((t) => t.className)), []);
      if (view !== "crosstable") continue;
      assert.deepEqual(await texts(page, "thead .name"), (await texts(page, "tbody .name"))
        .map((name) => (name === LONG ? "Departmen…ence, group 12" : name)));
    }
  }, { viewport }));
}

it("finds a name without its accents", () =>
  withPage(browser, url + link("standings", { t: "swiss" }), async (page) => {
    for (const [search, name] of [["Bose", "Böse"], ["BO\u0308SE ", "Böse"], ["STRASSE", "Straße"],
      ["STRAẞE", "Straße"], ["soren of lodz", "Søren of Łódź"], ["ａｌｐｈá", ALPHA]]) {
      await follow(page, () => page.getByLabel("Find a bot").fill(search));
      assert.deepEqual(await texts(page, ".standings .bot"), [name], search);
    }
  }));

it("fits a replay's board and controls on one screen", () =>
  withPage(browser, url + link("game", { id: 1 }), async (page) => {
    for (const size of [PHONE, sized(360, 560), sized(700, 360), sized(568, 320), sized(915, 412),
      DESKTOP, PROJECTOR]) {
      await page.setViewportSize(size);
      const boxes = await page.$$eval(".table-top :is(.board, .player, .controls .line > *)",
        (all) => all.map((each) => each.getBoundingClientRect().toJSON()));
      assert.deepEqual(boxes.filter(({ right, bottom }) =>
        right > size.width || bottom > size.height), [], JSON.stringify(size));
      assert(boxes[0].width >= 0.7 * Math.min(size.width, size.height, 800), "a small board");
    }
  }));
