/* Live boards, playing by hand, and what the page says of a referee that waits. */
import assert from "node:assert/strict";
import { after, it } from "node:test";
import { Arena, click, DESKTOP, KINGS, launchBrowser, link, mockBot, PHONE, PROJECTOR, texts,
  untilText, visit, withPage } from "./harness.mjs";
import { HostedEvent, press } from "./hosting.mjs";

const browser = await launchBrowser();
const event = new HostedEvent(browser);
await event.open();
after(async () => {
  await event.close();
  await browser.close();
});

/** A bot that makes each move when the test gives it. */
function puppet() {
  const given = [], waiting = [];
  return {
    play: () => new Promise((resolve) => (given.length ? resolve(given.shift())
      : waiting.push(resolve))).then((move) => JSON.stringify({ m: move })),
    move: (square) => (waiting.length ? waiting.shift()(square) : given.push(square)),
  };
}

function untilKing(page, seat, square) {
  return page.waitForSelector(`.king.${seat}[data-square="${square}"]`);
}

function targets(page) {
  return page.$$eval(".target", (marks) => marks.map(({ dataset }) => dataset.square).sort());
}

it("shows a served game move by move, then its illegal move, at every size", async (test) => {
  const arena = new Arena(), bots = puppet();
  test.after(() => arena.close());
  const { url } = await arena.serve("--create");
  arena.start("run", `a=${await mockBot(bots.play)}`, `b=${await mockBot(bots.play)}`,
    "--name", "day", "--pairs", 1, "--sizes", 8, "--timeout", 600_000);
  await withPage(browser, url, async (page) => {
    await page.locator(".tabs a", { hasText: "Live" }).press("Enter");
    bots.move("2|2");
    await untilKing(page, "first", "2|2");
    await page.setViewportSize(PHONE);
    bots.move("7|7");
    await untilKing(page, "second", "7|7");
    assert(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));

    await page.setViewportSize(PROJECTOR);
    await visit(page, "projector", { t: "day" });
    await untilKing(page, "second", "7|7");
    assert.deepEqual(await texts(page, ".screen .tag"), ["live"]);
    assert.deepEqual(await arena.json("games"), { games: [] });
    bots.move("5|5");
    await page.waitForSelector(".screen .refused[data-square='5|5'] rect");
    await click(page, ".screen[href]");
    await page.waitForSelector(".replay .refused[data-square='5|5'] rect");

    await visit(page, "live", { t: "day" });
    bots.move("2|2");
    await page.waitForSelector(".screen:not([href]) .king.second[data-square='8|8']");
    bots.move("9|8");
    await page.waitForSelector(".refused[data-square='9|8'] circle");
  });
});

it("says whom the referee is waiting for", async (test) => {
  const arena = new Arena();
  test.after(() => arena.close());
  const { url } = await arena.serve("--create");
  const sleeper = await mockBot(() => "");
  const run = arena.start("run", "a=random", "b=random",
    `Late Owls=${sleeper.replace("http", "https")}`, "--pairs", 1, "--grace", 3600);
  await withPage(browser, url, async (page) => {
    await page.waitForSelector(".waiting:has-text('Late Owls')");
    assert.match((await texts(page, ".waiting"))[0], /does not answer.*until \d/);
    assert.equal(await page.locator(".eta").count(), 0);
    await run.stop();
    await page.waitForSelector(".waiting:has-text('No referee')");
  }, { viewport: PHONE });
});

it("lets a visitor play a shipped bot by keys alone, through a reload", async () => {
  const page = await event.person(event.url + link("play", {}), DESKTOP);
  await page.getByRole("button", { name: "Start the game" }).press("Enter");
  await untilText(page, ".turn", "Your move.");
  assert.deepEqual(await targets(page), ["1|2", "2|1", "2|2"]);
  await page.keyboard.press("ArrowLeft");
  await untilText(page, ".turn", "You can move only to a marked square.");
  await page.keyboard.press("KeyE");
  await page.waitForSelector(".turn:has-text('The bot moved to')");
  await page.reload();
  await page.waitForSelector(".turn:has-text('The bot moved to')");
  await untilKing(page, "first", "2|2");
  for (const key of ["KeyW", "Numpad4"]) {
    await page.waitForSelector(".target");
    await page.keyboard.press(key);
  }
  await page.waitForSelector(".target");
  await page.getByRole("button", { name: "Move to 1|2" }).press("Enter");
  await page.waitForSelector(".target");
  assert.equal(await page.evaluate(() => document.activeElement.ariaKeyShortcuts), "X");
  for (let left; (left = await page.locator(".pad button:not([aria-disabled])").all()).length;) {
    await left.at(-1).press("Enter");
    await page.waitForSelector(".target, .outcome");
  }
  await page.waitForSelector(".outcome");
  await page.getByRole("link", { name: "Replay" }).press("Enter");
  await page.waitForSelector(".moves");
  assert.deepEqual(await texts(page, ".player .name"), ["human", "reference"]);
});

it("lets a team beat its own bot on a phone, with everything on one screen", async () => {
  const bot = puppet();
  const page = await event.team("Owls", await mockBot(bot.play));
  await page.getByRole("link", { name: "play it by hand" }).click();
  await press(page, "Start the game");
  for (const [own, reply] of [["2|2", "7|7"], ["3|3", "6|6"], ["4|4", "5|5"], ["5|5"]]) {
    await page.click(`.target[data-square="${own}"]`);
    if (!reply) break;
    await untilText(page, ".turn", "The bot is thinking…");
    assert.deepEqual(await targets(page), []);
    assert(await page.evaluate(() => [".board", ".pad"].every((part) => {
      const { top, bottom } = document.querySelector(part).getBoundingClientRect();
      return top >= 0 && bottom <= innerHeight && scrollY === 0;
    })));
    bot.move(reply);
  }
  await untilText(page, ".turn", "You won!");
  await press(page, "New game");
  await press(page, "Start the game");
  await untilText(page, ".turn", "Your move.");
  await press(page, "Leave");
  await press(page, "Sure?");
  await untilText(page, ".turn", "No result: you left the game.");
});

it("shows a move's info to its own team, and logs only where they are published", async () => {
  const bot = await mockBot(() => '{"m": "2|2", "info": {"depth": 7, "plan": "<b>x</b>"}}');
  const team = await event.team("Larks", bot);
  await press(team, "Play a game");
  await team.locator(".practice a").click();
  await team.waitForSelector(".moves");
  await team.keyboard.press("Home");
  await team.keyboard.press("ArrowRight");
  assert.deepEqual(await texts(team, ".info dd"), ["7", "<b>x</b>"]);
  await withPage(browser, team.url(), async (page) => {
    await page.waitForSelector(".moves");
    assert.equal(await page.locator(".info").count(), 0);
  });

  await event.kings("run", `loud=cmd:echo '<i>hello'; exec ${KINGS} bot random --port $PORT`,
    "reference", "--pairs", 1, "--name", "loud");
  const [{ id }] = (await event.json("games", "--bot", "loud")).games;
  await withPage(browser, await event.report("logs.html", "--show-logs") + link("game", { id }),
    async (page) => assert.match(await page.textContent(".log"), /^<i>hello/));
});
