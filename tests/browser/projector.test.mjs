/* The projector, as it follows an event from its standings through a knockout to its champion. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, it } from "node:test";
import { Arena, follow, launchBrowser, link, mockBot, PHONE, PROJECTOR, texts, untilText, visit,
  withPage } from "./harness.mjs";
import { EVENT, HostedEvent, JOIN_CODE } from "./hosting.mjs";

const text = readFileSync(new URL("../../web/page/knockout.js", import.meta.url), "utf8");
const { before } = await import(`data:text/javascript,${encodeURIComponent(text)}`);

const SMALL_PROJECTOR = { width: 1280, height: 720 };
const QUICK = ["--pairs", 1, "--sizes", 8, "--openings", "random", "--seed", 1];
const bots = (count) => Array.from({ length: count }, (_, index) => `Late Owls ${index}=random`);

const browser = await launchBrowser(), arena = new Arena();
after(() => Promise.all([browser.close(), arena.close()]));
await arena.kings("run", ...bots(49), "--format", "swiss", "--rounds", 1, "--name", "swiss",
  ...QUICK);

function knockout(name, top, ...options) {
  return ["run", "--format", "knockout", "--from", "swiss", "--top", top, "--name", name,
    ...QUICK, ...options];
}

/** Leaves it held before its first round, with no referee. */
async function heldKnockout(name, top) {
  const run = arena.start(...knockout(name, top, "--hold", "--third-place"));
  let said = "";
  await new Promise((resolve) =>
    run.stderr.on("data", (data) => (said += data).includes("start-round") && resolve()));
  await run.stop();
}

/** Presses Tab until that has the focus. */
async function tabTo(page, selector) {
  for (let presses = 0; !await page.$(`${selector}:focus`); presses++) {
    assert(presses < 40, `${selector} cannot be reached`);
    await page.keyboard.press("Tab");
  }
}

it("keeps the leader in sight, and then moves on to the knockout", async () => {
  const { url } = await arena.serve();
  await withPage(browser, url + link("games", { t: "swiss" }), async (page) => {
    await page.evaluate(() => {
      const repeat = window.setInterval;
      window.setInterval = (action, ms) => {
        if (ms > 5000) window.turnPage = action;
        return repeat(action, ms > 5000 ? 1e9 : ms);
      };
    });
    await visit(page, "projector", { t: "swiss" });
    const names = await texts(page, ".ladder .name");
    const pages = await page.$eval(".ladder", (list) => Array.from({ length: 5 }, () => {
      const inSight = [...list.querySelectorAll(".name")].filter((name) => {
        const { x, y, height } = name.getBoundingClientRect();
        return document.elementFromPoint(x + 2, y + height / 2) === name;
      });
      list.style.scrollBehavior = "auto";
      window.turnPage();
      return inSight.map((name) => name.textContent);
    }));
    assert.equal(names.length, 49);
    assert.deepEqual(pages,
      [1, 13, 25, 37, 1].map((at) => [names[0], ...names.slice(at, at + 12)]));

    await page.keyboard.press("f");
    await page.waitForFunction(() => document.fullscreenElement);
    await heldKnockout("top4", 4);
    await untilText(page, ".knockout h2", "Next: the semi-finals");
    assert.deepEqual(await page.evaluate(() => [location.hash, !!document.fullscreenElement]),
      [link("projector", { t: "top4" }), true]);
    await page.keyboard.press("f");
    await page.waitForFunction(() => !document.fullscreenElement);

    await visit(page, "projector", { t: "swiss" });
    assert.equal(await page.evaluate(() => location.hash), link("projector", { t: "swiss" }));
    await follow(page, () => page.keyboard.press("Escape"));
    await page.waitForSelector(".standings");
  }, { viewport: SMALL_PROJECTOR });
});

/** What is wrong with the knockout on the page, for a reader at the back of the room. */
function flaws() {
  const isWide = innerWidth > 800, root = document.documentElement, found = [];
  const shown = (selector) => [...document.querySelectorAll(selector)]
    .filter((node) => node.checkVisibility());
  const [card] = shown(".knockout .scroller");
  if (root.scrollWidth > innerWidth || card.scrollWidth > card.clientWidth) found.push("too wide");
  if (isWide && card.scrollHeight > card.clientHeight + 1) found.push("too tall");
  for (const name of shown(".knockout .name")) {
    const size = parseFloat(getComputedStyle(name).fontSize);
    if (size < (isWide ? innerHeight / 40 : 14)) found.push(`${name.title} is ${size}px`);
    if (name.scrollWidth > name.offsetWidth + 1) found.push(`${name.title} is cut`);
  }
  const boxes = shown(".knockout :is(.tie, h3)").map((node) => node.getBoundingClientRect());
  const meet = (a, b) => a !== b && a.left + 1 < b.right && b.left + 1 < a.right &&
    a.top + 1 < b.bottom && b.top + 1 < a.bottom;
  if (boxes.some((a) => boxes.some((b) => meet(a, b)))) found.push("ties overlap");
  return found;
}

it("fits any bracket and its champion on any screen", async () => {
  for (const top of [8, 16, 49]) await heldKnockout(`top${top}`, top);
  const { bracket, ratings } =
    JSON.parse(await arena.kings(...knockout("cup", 8, "--third-place", "--json")));
  await withPage(browser, await arena.report(), async (page) => {
    for (const viewport of [PROJECTOR, SMALL_PROJECTOR, PHONE]) {
      await page.setViewportSize(viewport);
      for (const [t, heading, ties] of [
        ["top8", "Next: the quarter-finals", 4], ["top16", "Next: round 1", 8],
        ["top49", "Next: round 1", 17], ["cup", "Champion", 0],
      ]) {
        await visit(page, "projector", { t });
        assert.deepEqual(await texts(page, ".knockout h2"), [heading]);
        assert.equal(await page.locator("[aria-current=step] .tie").count(), ties, t);
        assert.deepEqual(await page.evaluate(flaws), [], `${t} at ${viewport.width}`);
      }
      assert.deepEqual(await texts(page, ".over > .champion > .name"), [ratings[0].name]);
    }
  });

  const rewound = before({ bracket, held_round: 3 }, 2);
  assert.equal(rewound.held_round, null);
  assert.deepEqual(rewound.bracket.slice(0, 4), bracket.slice(0, 4));
  assert.deepEqual(rewound.bracket.slice(4).map(({ bot, wins, winner }) => [bot, wins, winner]),
    [[bracket[4].bot, 0, null], [bracket[5].bot, 0, null], [null, 0, null]]);
});

it("shows the games of a final that took no time, and only then the champion", async (test) => {
  const hall = new Arena();
  test.after(() => hall.close());
  const { url } = await hall.serve("--create");
  const run = hall.start("run", "a=reference", `b=${await mockBot(() => '{"m": "2|2"}')}`,
    "--format", "knockout", "--hold", "--pairs", 1, "--sizes", 8);
  await withPage(browser, url + link("projector", {}), async (page) => {
    await untilText(page, ".knockout h2", "Next: the final");
    await page.evaluate(() => {
      window.sights = new Set();
      new MutationObserver(() => {
        const result = document.querySelector(".screen[href] .refused")?.closest("a");
        if (result) window.sights.add(result.hash.replace(/.*id=/, ""));
        if (document.querySelector(".over")) window.sights.add("champion");
      }).observe(document.body, { subtree: true, childList: true });
    });
    await hall.kings("start-round", 1);
    await run.ended;
    await untilText(page, ".over > .champion > .name", "a");
    assert.deepEqual(await page.evaluate(() => [...window.sights]), ["1", "2", "champion"]);
    await page.reload();
    await page.waitForSelector(".knockout");
    assert.deepEqual(await texts(page, ".knockout h2"), ["Champion"]);
  }, { viewport: PROJECTOR });
});

async function hosted(test) {
  const event = new HostedEvent(browser, ...bots(4));
  test.after(() => event.close());
  await event.open();
  return event;
}

it("follows a hosted final, whose rounds the organizer starts by keyboard", async (test) => {
  const event = await hosted(test), organizer = await event.organizer();
  const start = link("projector", { t: EVENT, code: JOIN_CODE });
  await withPage(browser, event.url + start, async (page) => {
    await organizer.bringToFront();
    await organizer.getByLabel("Hold each round until I start it").press("Space");
    await organizer.getByLabel("Close the ladder for good").press("Space");
    await organizer.keyboard.press("Tab");
    await organizer.keyboard.press("Enter");
    await untilText(page, ".knockout h2", "Next: the semi-finals");
    const final = link("projector", { t: `${EVENT}-final`, code: JOIN_CODE });
    assert.equal(await page.evaluate(() => location.hash), final);
    assert.deepEqual(await page.evaluate(flaws), []);

    // Forfeits have no moves for the boards to take their time over.
    const [champion, ...others] = await texts(page, "[aria-current=step] .name");
    await event.kings("withdraw", ...others);
    await untilText(organizer, "form[aria-label='Round 1'] button", "Start the semi-finals");
    await tabTo(organizer, "form[aria-label='Round 1'] button");
    await organizer.keyboard.press("Enter");
    const button = "form[aria-label='Round 2'] button";
    await untilText(organizer, button, "Start the final");
    // The rest of a double press or a double click comes too late for the semi-finals.
    await organizer.keyboard.press("Enter");
    await organizer.$eval(button, (node) =>
      node.dispatchEvent(new MouseEvent("click", { detail: 2, bubbles: true, cancelable: true })));
    await untilText(page, ".knockout h2", "Next: the final");
    assert.equal((await event.json("standings")).finished, false);
    await tabTo(organizer, button);
    await organizer.keyboard.press("Enter");
    await untilText(page, ".over > .champion > .name", champion);

    await page.evaluate((hash) => location.assign(hash), start);
    await page.waitForFunction((hash) => location.hash === hash, final);
  }, { viewport: PROJECTOR });
});

it("stays on the standings when the teams are graded", async (test) => {
  const event = await hosted(test);
  await fetch(`${event.url}api/rulings`, {
    method: "POST", headers: { Authorization: `Bearer ${event.organizerLink.split("token=")[1]}` },
    body: JSON.stringify({ action: "grade", benchmarks: "random", pairs: 1 }),
  });
  const start = link("projector", { t: EVENT, code: JOIN_CODE });
  await withPage(browser, event.url + link("games", {}), (page) =>
    page.waitForSelector(`option[value="${EVENT}-grades"]`, { state: "attached" }));
  for (const { url } of [event, await event.serve()]) {
    await withPage(browser, url + start, async (page) =>
      assert.equal(await page.evaluate(() => location.hash), start));
  }
});
