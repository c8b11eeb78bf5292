/* The live page, while a referee writes. */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { after, it } from "node:test";
import { Arena, click, launchBrowser, link, mockBot, texts, untilText, visit,
  withPage } from "./harness.mjs";

const browser = await launchBrowser();
after(() => browser.close());

/** Serves a database that has only a casual game, whose id is 1. */
async function served(test) {
  const arena = new Arena();
  test.after(() => arena.close());
  await arena.kings("play", "a=reference", "b=reference", "--seed", 1);
  return { arena, ...await arena.serve() };
}

/** Puts `url` under a proxy's `path`. `intercept` may answer in the server's stead. */
async function proxied(test, url, path, intercept = () => false) {
  const proxy = createServer(async (request, response) => {
    if (!request.url.startsWith(path)) return response.writeHead(404).end();
    if (await intercept(request, response)) return;
    const answer = await fetch(url + request.url.slice(path.length));
    response.writeHead(answer.status, { "content-type": answer.headers.get("content-type") });
    response.end(await answer.text());
  }).listen(0, "127.0.0.1");
  test.after(() => proxy.close());
  await once(proxy, "listening");
  return `http://127.0.0.1:${proxy.address().port}${path}`;
}

/** Starts a tournament that stops short of its end until `finish` is called. */
async function heldTournament(arena, bots) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  const slow = await mockBot(() => released.then(() => "resign"));
  const others = Array.from({ length: bots - 1 }, (_, index) => `bot-${index}=random`);
  const run = arena.start("run", `slow=${slow}`, ...others, "--name", "event", "--pairs", 1,
    "--sizes", 8, "--timeout", 600_000);
  return () => (release(), run.ended);
}

it("goes from empty to running to finished, and keeps the reader's place", async (test) => {
  const { arena, url } = await served(test);
  await withPage(browser, url, async (page) => {
    assert.deepEqual(await texts(page, "main h2"), ["No tournaments yet"]);
    const finish = await heldTournament(arena, 16);
    await untilText(page, ".state", "running");
    await page.waitForSelector("[role=progressbar][aria-valuemax='240']:not([aria-valuenow='0'])");
    await page.waitForSelector(".eta");

    await visit(page, "crosstable", { t: "event" });
    await page.focus(".crosstable .bot:has-text('slow')");
    const place = () => page.evaluate(() => {
      const { scrollTop, scrollLeft } = document.querySelector(".scroller");
      return [scrollY, scrollTop, scrollLeft, document.activeElement.textContent, window.isSame];
    });
    await page.evaluate(() => {
      window.isSame = true;
      scrollTo(0, 30);
      document.querySelector(".scroller").scrollTo(25, 20);
    });
    assert.deepEqual(await place(), [30, 20, 25, "slow", true]);
    await finish();
    await untilText(page, ".state", "finished");
    await page.waitForFunction(() => document.querySelectorAll(".crosstable td a").length === 240);
    assert.deepEqual(await place(), [30, 20, 25, "slow", true]);
  }, { viewport: { width: 400, height: 400 } });
});

it("leaves an open drop-down and a replay alone", async (test) => {
  const { arena, url } = await served(test);
  const run = (name) => arena.kings("run", "reference", "random", "--pairs", 1, "--name", name);
  await run("one");
  await withPage(browser, url + link("games", { t: "" }), async (page) => {
    await page.click("select[name=reason]");
    await page.waitForSelector("select:open");
    await run("two");
    await untilText(page, ".total", "4 games");
    assert.equal(await page.locator("select[name=reason]:open").count(), 1);
    await page.keyboard.press("Escape");

    await visit(page, "game", { id: 1, ply: 2 });
    await page.click(".speed");
    await page.keyboard.press("ArrowRight");
    await run("three");
    await page.waitForSelector("option[value=three]", { state: "attached" });
    assert.match((await texts(page, ".position"))[0], /^3 \//);
    assert.deepEqual(await texts(page, ".speed:focus"), ["2×"]);
  });
});

it("shows a casual game with no link that leads nowhere", async (test) => {
  const { arena, url } = await served(test);
  await arena.kings("run", "reference", "random", "--pairs", 1);
  await withPage(browser, url + link("game", { id: 1 }), async (page) => {
    assert.match((await texts(page, ".table-top .aside"))[0], / · casual · /);
    assert.deepEqual(await texts(page, ".player .name"), ["a", "b"]);
    assert.equal(await page.locator(".player a").count(), 0);
    await click(page, ".tabs a");
    assert.equal(await page.locator(".standings .bot").count(), 2);
  });
});

it("says when the server cannot be reached, and recovers", async (test) => {
  const { arena, url } = await served(test);
  await withPage(browser, url, async (page) => {
    await page.context().setOffline(true);
    await page.waitForSelector("#offline:has-text('cannot be reached')");
    await arena.kings("run", "reference", "random", "--pairs", 1, "--name", "meanwhile");
    await page.context().setOffline(false);
    await untilText(page, "h1", "meanwhile");
    await untilText(page, "#offline", "");
  }, { expected: /ERR_INTERNET_DISCONNECTED/ });
});

it("does not take a slow or failed first load for an empty event", async (test) => {
  const { arena, url } = await served(test);
  await arena.kings("run", "reference", "random", "--pairs", 1, "--name", "event");
  let release, refusal;
  const released = new Promise((resolve) => (release = resolve));
  const proxy = await proxied(test, url, "/", async (request, response) => {
    if (!request.url.includes("/api/")) return false;
    await released;
    return refusal && response.writeHead(refusal[0]).end(refusal[1]);
  });
  await withPage(browser, url, async (page) => {
    await page.goto(proxy);
    await page.evaluate(() => new Promise((resolve) => {
      addEventListener("hashchange", () => setTimeout(resolve));
      location.assign("#/games");
    }));
    assert.deepEqual(await texts(page, "#page"), ["Loading the results…"]);
    release();
    for (const [status, body, said] of [
      [502, "<h1>Bad gateway</h1>", "The server cannot be reached."],
      [503, '{"error": "the disk is <b>full</b>"}', "The disk is <b>full</b>."],
      [500, "{}", "The server answered with status 500."],
    ]) {
      refusal = [status, body];
      await untilText(page, ".failure p", `${said} Trying again…`);
    }
    refusal = null;
    await untilText(page, ".total", "2 games");
  }, { expected: RegExp(`^request: ${proxy}|status of 50`) });
});

it("says when the database is gone or damaged, and recovers", async (test) => {
  const { arena, url } = await served(test);
  await arena.kings("run", "reference", "random", "--pairs", 1, "--name", "event");
  const file = `${arena.directory}/arena.db`;
  execFileSync("sqlite3", [file, "VACUUM INTO 'sound.db'"], { cwd: arena.directory });
  const remove = () => ["", "-wal", "-shm"].forEach((end) => rmSync(file + end, { force: true }));
  await withPage(browser, url + link("games", { t: "event" }), async (page) => {
    for (const content of [null, "", "not a database ".repeat(999)]) {
      remove();
      if (content !== null) writeFileSync(file, content);
      await page.waitForSelector("#offline:has-text('database'):has-text('out of date')");
      assert.equal(await page.locator(".games .id").count(), 2);
      await page.reload();
      await page.waitForSelector(".failure p:has-text('database')");
      copyFileSync(`${arena.directory}/sound.db`, `${file}.new`);
      renameSync(`${file}.new`, file);
      await untilText(page, ".total", "2 games");
    }
  }, { expected: /status of 503/ });
});

it("has a policy that stops a script that is not its own", async (test) => {
  const { arena, url } = await served(test);
  await arena.kings("run", "reference", "random", "--pairs", 1);
  for (const place of [url, await arena.report()]) {
    await withPage(browser, place, async (page) => {
      const directive = await page.evaluate(() => new Promise((resolve) => {
        addEventListener("securitypolicyviolation", (event) => resolve(event.violatedDirective));
        document.body.setAttribute("onclick", "alert(1)");
        document.body.click();
      }));
      assert.match(directive, /^script-src/);
    }, { expected: /^violation: script-src|Content.Security.Policy/ });
  }
});

it("works under a proxy's sub-path", async (test) => {
  const { arena, url } = await served(test);
  await arena.kings("run", "a=reference", "b=random", "--pairs", 1);
  await withPage(browser, await proxied(test, url, "/club/arena/"), async (page) => {
    await untilText(page, ".state", "finished");
  });
});
