/* Every view of finished events, from a file and from the server alike. */
import assert from "node:assert/strict";
import { after, describe, it } from "node:test";
import { Arena, click, follow, launchBrowser, link, mockBot, PHONE, texts, travel, untilText,
  visit, withPage } from "./harness.mjs";

const MARKUP = '</script><img src=x onerror="alert(1)">';
const REPLY = "</script><!-- <img src=x onerror=alert(2)> \"' {{data}} &amp;";
const LONG = "W".repeat(100);
const NAMES = [MARKUP, "__proto__", "\"it's\" &t=#?%41", "שלום עולם!", LONG];
const LEAGUE = "<b>League</b> & #1";

const arena = new Arena();
after(() => arena.close());

/* The roster can hold any name; a word on the command line ends its name at "=". */
const cell = (text) => `"${text.replaceAll('"', '""')}"`;
const roster = NAMES.map((name, index) => `${cell(name)},${index % 2 ? "random" : "reference"}`);
arena.write("roster.csv",
  ["name,url", ...roster, `constructor,${await mockBot(() => REPLY)}`].join("\n"));
const run = (name, ...options) => arena.json("run", "--roster", "roster.csv", "--name", name,
  "--seed", 1, "--openings", "random", ...options);
const league = await run(LEAGUE, "--pairs", 4);
await run("swiss", "--format", "swiss", "--rounds", 3, "--pairs", 1);
const cup = await run("cup", "--format", "knockout", "--pairs", 1);
const gate = await arena.json("gate", "mine@v2=reference", "mine@v1=random", "--name", "gate",
  "--seed", 1, "--elo0", -100);
const games = (await arena.json("games", "--tournament", LEAGUE)).games
  .sort((a, b) => b.id - a.id);
const longest = games.reduce((a, b) => (b.plies > a.plies ? b : a));
const faulted = games.find(({ reason, plies }) => reason === "bad_reply" && plies === 1);

const browser = await launchBrowser();
after(() => browser.close());

const listed = async (page) => (await texts(page, ".games .id")).map((id) => Number(id.slice(1)));
const idsOf = (some) => some.map(({ id }) => id);
const plays = (game, bot) => game.first === bot || game.second === bot;
const choose = (page, name, value) =>
  follow(page, () => page.selectOption(`select[name=${name}]`, { value }));

async function assertAtPly(page, ply) {
  await untilText(page, ".position", `${ply} / ${longest.plies}`);
  const kings = [longest.first_start, longest.second_start];
  longest.moves.split(" ").slice(0, ply).forEach((move, index) => (kings[index % 2] = move));
  assert.deepEqual(await page.$$eval(".king", (all) => all.map((k) => k.dataset.square)), kings);
}

const places = {
  file: await arena.report("report.html", "--show-replies"),
  live: (await arena.serve("--show-replies")).url,
};
for (const [place, url] of Object.entries(places)) describe(`the ${place} page`, () => {
  const at = (view, query, use, options) =>
    withPage(browser, url + link(view, { t: LEAGUE, ...query }), use, options);

  it("ranks as kings does, and chooses a scope", () => at("standings", {}, async (page) => {
    assert.deepEqual(await texts(page, "h1"), [LEAGUE]);
    assert.deepEqual(await texts(page, ".standings .bot"), league.ratings.map(({ name }) => name));
    assert.deepEqual((await texts(page, ".points")).map(parseFloat),
      league.ratings.map(({ points }) => points));
    assert.equal(await page.locator(".error-bar i").count(), 6);
    await follow(page, () => page.getByLabel("Tournament").selectOption("All history"));
    assert((await texts(page, ".standings .bot")).includes("mine@v2"));
    await visit(page, "standings", { t: "", find: "MINE" });
    await follow(page, () => page.getByLabel("Find a bot").fill("mine@v1"));
    assert.deepEqual(await texts(page, ".standings .bot"), ["mine@v1"]);
    await click(page, ".standings .bot");
    await click(page, ".bot-title a");
    assert.deepEqual(new Set(await texts(page, ".games .who")), new Set(["mine@v1", "mine@v2"]));
  }));

  it("leads from a crosstable cell to its games", () => at("crosstable", {}, async (page) => {
    const [a, , b] = league.ratings.map(({ name }) => name);
    const between = games.filter((game) => plays(game, a) && plays(game, b));
    const wins = between.filter(({ winner }) => winner === a).length;
    await page.focus(".crosstable .bot");
    await page.keyboard.press("ArrowRight"); // over the diagonal
    await page.keyboard.press("ArrowRight");
    assert.deepEqual(await texts(page, ":focus"), [`${wins}–${between.length - wins}`]);
    await follow(page, () => page.keyboard.press("Enter"));
    assert.deepEqual(await listed(page), idsOf(between));
  }));

  it("shows rounds, a bracket and a gate", () => at("rounds", { t: "swiss" }, async (page) => {
    assert.deepEqual(await texts(page, ".pills [aria-current]"), ["3"]);
    await click(page, ".pills a");
    assert.deepEqual((await texts(page, ".matches .bot")).sort(), [...NAMES, "constructor"].sort());
    await click(page, "a.score");
    assert.equal((await listed(page)).length, 2);

    await visit(page, "bracket", { t: "cup" });
    assert.equal(await page.locator(".tie:not(.champion)").count(), 7);
    assert.deepEqual(await texts(page, ".champion"), [cup.ratings[0].name]);

    await follow(page, () => page.getByLabel("Tournament").selectOption("gate"));
    assert.deepEqual(await texts(page, ".verdict strong"), ["Pass"]);
    assert.equal((await texts(page, ".tiles dd"))[0], `+${gate.llr.toFixed(2)}`);
    const dot = await page.locator(".llr .dot").boundingBox();
    const zone = await page.locator(".zone.won").boundingBox();
    assert(dot.y < zone.y + zone.height, "the path ends in the passing zone");
  }));

  it("links each side of a gate to its own page", () => at("gate", { t: "gate" }, async (page) => {
    for (const version of ["v2", "v1"]) {
      for (const selector of [`.verdict .bot:has-text("mine@${version}")`,
        `.career tr:has(.version:has-text("${version}")) .bot`]) {
        await click(page, selector);
        assert.deepEqual(await texts(page, ".bot-title .tag"), [version], selector);
        await visit(page, "bot", { t: "", bot: "mine@v2" });
      }
      await visit(page, "gate", { t: "gate" });
    }
  }));

  it("has a page for each bot, whatever its name", () => at("standings", {}, async (page) => {
    for (const [index, { name, wins, games: played }] of league.ratings.entries()) {
      await click(page, `.standings .bot >> nth=${index}`);
      assert.deepEqual(await texts(page, ".bot-title h2"), [name]);
      assert((await texts(page, ".tiles dd"))[2].startsWith(`${wins}–${played - wins} `));
      assert.deepEqual(await texts(page, ".career .bot"), ["cup", "swiss", LEAGUE]);
      assert.equal(await page.locator(".faults li").count() > 0, name === "constructor");
      assert.equal(await page.locator(".histogram").count(), name === "constructor" ? 0 : 1);
      await travel(page, -1);
    }
  }));

  it("filters and pages the games", () => at("games", {}, async (page) => {
    const pages = [0, 50, 100].map((from) => idsOf(games.slice(from, from + 50)));
    assert.deepEqual(await listed(page), pages[0]);
    for (const [button, index] of [["Older", 1], ["Older", 2], ["Newer", 1], ["Newest", 0]]) {
      await click(page, `.pager a:text-is("${button}")`);
      assert.deepEqual(await listed(page), pages[index]);
    }
    let kept = games;
    for (const [name, value, keeps] of [
      ["bot", MARKUP, (game) => plays(game, MARKUP)],
      ["result", "won", ({ winner }) => winner === MARKUP],
      ["reason", "fault", ({ reason }) => reason === "bad_reply"],
      ["opponent", "constructor", (game) => plays(game, "constructor")],
      ["size", `${faulted.size}`, ({ size }) => size === faulted.size],
    ]) {
      await choose(page, name, value);
      assert.deepEqual(await listed(page), idsOf(kept = kept.filter(keeps)), name);
    }
    await page.reload();
    assert.equal(await page.inputValue("select[name=bot]"), MARKUP);
    assert.deepEqual(await listed(page), idsOf(kept));
    await click(page, ".games .id a");
    assert.deepEqual(await texts(page, ".table-top h2"), [`Game ${kept[0].id}`]);
  }));

  it("replays by keyboard", () => at("game", { id: longest.id, ply: 3 }, async (page) => {
    await assertAtPly(page, 3);
    assert.deepEqual(await texts(page, ".moves b"), longest.moves.split(" "));
    for (const [key, ply] of [["ArrowRight", 4], ["End", longest.plies], ["Home", 0],
      ["ArrowLeft", 0], ["Shift+ArrowRight", 10], ["ArrowLeft", 9], ["t", 9]]) {
      await page.keyboard.press(key);
      await assertAtPly(page, ply);
    }
    await page.waitForURL(/ply=9&territory=1$/);
    await page.reload();
    await assertAtPly(page, 9);
    assert.equal(await page.locator(".land").count(), 2);
    await visit(page, "game", { id: longest.id, ply: longest.plies - 2 });
    await page.keyboard.press("Space");
    await assertAtPly(page, longest.plies);
    await page.waitForSelector(".outcome");
  }));

  it("replays by mouse", () => at("game", { id: longest.id }, async (page) => {
    for (const [name, ply] of [["Back", longest.plies - 1], ["Start", 0], ["Forward", 1]]) {
      await page.getByRole("button", { name, exact: true }).click();
      await assertAtPly(page, ply);
    }
    await page.click(".moves button >> nth=6");
    await assertAtPly(page, 7);
    for (const scrubber of ["input[type=range]", ".charts .area >> nth=0", ".area >> nth=1"]) {
      await page.hover(scrubber);
      await page.mouse.down();
      await page.mouse.move(1, 400);
      await assertAtPly(page, 0);
      await page.mouse.move(1279, 400);
      await page.mouse.up();
      await assertAtPly(page, longest.plies);
    }
    await page.click("[aria-label=Play]");
    await page.click("[aria-label=Pause]");
    await page.waitForSelector("[aria-label=Play]");
  }));

  it("gives each move its time", () => at("game", { id: longest.id }, async (page) => {
    const stored = (await arena.json("show", longest.id)).move_history;
    const shown = await texts(page, ".moves b + small");
    assert.equal(shown.length, stored.length);
    for (const [index, { reply_ms }] of stored.entries()) {
      const ms = parseFloat(shown[index]) * (shown[index].endsWith(" s") ? 1000 : 1);
      assert(Math.abs(ms - reply_ms) <= 0.01 + 0.06 * reply_ms, `${ms} is not ${reply_ms}`);
    }
  }));

  it("shows evidence as text, at its ply", () => at("game", { id: faulted.id }, async (page) => {
    assert.match((await texts(page, ".evidence"))[0], /Ply 2.*\/play\?m=.*200/);
    assert.deepEqual(await texts(page, ".evidence pre"), [REPLY]);
    await page.keyboard.press("ArrowLeft");
    await page.waitForSelector(".evidence", { state: "detached" });
  }));

  it("projects games that play by themselves", () => at("projector", {}, async (page) => {
    assert.deepEqual(await texts(page, ".ladder .name"), league.ratings.map(({ name }) => name));
    assert.equal(await page.locator(".screen").count(), 4);
    await page.waitForSelector(".screen .board:not([aria-label*='at ply 0:'])");
    await follow(page, () => page.keyboard.press("Escape"));
    await page.waitForSelector(".standings");
  }));

  it("projects wide numbers within their columns", () => at("projector", {}, async (page) => {
    const rows = await page.$$eval(".ladder li", (all) => {
      const cells = all.map((row) => [row.children[2], row.children[3]]);
      cells[0][0].textContent = "123,456";
      cells[1][1].textContent = "−1098";
      return cells.map((row) => row.map((cell) => ({
        overflow: cell.scrollWidth - cell.clientWidth, right: cell.getBoundingClientRect().right,
      })));
    });
    for (const row of rows) {
      assert.deepEqual(row, rows[0].map(({ right }) => ({ overflow: 0, right })));
    }
  }));

  it("fits every view on a phone, with names as text", () => at("games", {}, async (page) => {
    for (const [view, query] of [
      ["standings"], ["standings", { t: "" }], ["standings", { t: "swiss" }], ["crosstable"],
      ["rounds", { t: "swiss" }], ["bracket", { t: "cup" }], ["gate", { t: "gate" }],
      ["bot", { bot: LONG }], ["bot", { bot: "constructor" }], ["games", { bot: LONG }],
      ["game", { id: faulted.id }], ["game", { id: games.find((game) => plays(game, LONG)).id }],
      ["projector"],
    ]) {
      await visit(page, view, { t: LEAGUE, ...query });
      assert.deepEqual(await page.evaluate(() => ({
        width: document.documentElement.scrollWidth,
        strays: document.querySelectorAll("#page :is(img, script, .message), h1 b").length,
      })), { width: PHONE.width, strays: 0 }, view);
    }
  }, { viewport: PHONE }));

  it("spaces the tabs evenly on a phone", () => at("gate", { t: "gate" }, async (page) => {
    const spare = await page.$$eval(".tabs a", (tabs) => tabs.map((tab) => {
      const text = new Range();
      text.selectNodeContents(tab);
      return tab.getBoundingClientRect().width - text.getBoundingClientRect().width;
    }));
    assert(Math.max(...spare) - Math.min(...spare) < 1, `${spare}`);
  }, { viewport: PHONE }));

  it("follows the system's theme until told otherwise", () => at("games", {}, async (page) => {
    const isDark = () => page.evaluate(() =>
      Number(/\d+/.exec(getComputedStyle(document.body).backgroundColor)) < 128);
    assert(await isDark());
    await page.getByLabel("Light or dark").click();
    assert(!await isDark());
  }, { colorScheme: "dark" }));

  it("says when a link leads nowhere", () => at("games", {}, async (page) => {
    for (const [view, query] of [["toString", {}], ["standings", { t: "__proto__" }],
      ["bot", { bot: "toString" }], ["game", { id: 1e9 }], ["game", { id: MARKUP }]]) {
      await visit(page, view, query);
      assert.deepEqual(await texts(page, "main h2"), ["Not found"]);
    }
  }, { expected: /status of 40[04]/ }));
});

it("projects how a game ended clear of its board", () =>
  withPage(browser, places.file + link("projector", { t: "swiss" }), async (page) => {
    const gap = await page.waitForFunction(() => {
      const reason = document.querySelector(".screen .reason");
      return reason && [reason.closest(".screen").querySelector(".board")
        .getBoundingClientRect().top - reason.getBoundingClientRect().bottom];
    });
    assert((await gap.jsonValue())[0] >= 0);
  }));

it("gives both sides' faults in a gate", async (context) => {
  const own = new Arena();
  context.after(() => own.close());
  const { faults } = await own.json("gate", "new=reference", `old=${await mockBot(() => REPLY)}`,
    "--name", "fix", "--seed", 1, "--elo0", -200, "--min-pairs", 8);
  const count = faults.old.bad_reply;
  assert(count > 8);
  await withPage(browser, await own.report() + link("gate", { t: "fix" }), async (page) => {
    assert.deepEqual((await texts(page, ".tiles dd")).slice(-2),
      ["0", `${count} Bad reply: ${count}`]);
    assert.match((await texts(page, ".verdict p"))[0], RegExp(`0 by new, ${count} by old`));
  });
});

it("keeps a report of one tournament to it", async () =>
  withPage(browser, await arena.report("cup.html", "--tournament", "cup"), async (page) => {
    assert.deepEqual(await texts(page, "h1"), ["cup"]);
    assert.equal(await page.getByLabel("Tournament").count(), 0);
  }));

it("marks a rejected move on the board, though the reply is hidden", async (t) => {
  const own = new Arena();
  t.after(() => own.close());
  const leaper = await mockBot(() => '{"m": "5|4", "key": "swordfish"}');
  await own.kings("run", `leaper=${leaper}`, "reference", "--sizes", 8, "--pairs", 1);
  await withPage(browser, `${await own.report()}#/game?id=1`, async (page) => {
    await page.waitForSelector(".evidence");
    assert.match((await texts(page, ".outcome p"))[0], /^5\|4 is not next to/);
    assert.deepEqual(await texts(page, ".evidence pre"), ["[hidden]"]);
    assert.match(await page.getAttribute(".refused .cross", "d"), /^M4\.5 4\.5m/);
  });
});
