/* A hosted event, as its teams see it on their phones and its organizer on a laptop. */
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { createServer as createSecureServer } from "node:https";
import { after, it } from "node:test";
import { click, DESKTOP, follow, launchBrowser, link, mockBot, PHONE, texts, travel, untilText,
  visit, withPage } from "./harness.mjs";
import { challenge, EVENT, giveAddress, HostedEvent, JOIN_CODE, press, rule } from "./hosting.mjs";

const MARKUP = '</script><img src=x onerror="alert(1)">';
const ERROR_PAGE = "<img src=x onerror=alert(2)> password=swordfish";
const LONG = "W".repeat(60);

const browser = await launchBrowser();
after(() => browser.close());

async function hosted(test, ...options) {
  const event = new HostedEvent(browser, ...options);
  test.after(() => event.close());
  await event.open();
  return event;
}

/** Returns the host and port of a server of the test's own. */
async function listening(server, host = "127.0.0.1") {
  await once(server.listen(0, host), "listening");
  server.unref();
  return `${host}:${server.address().port}`;
}

function untilCount(page, selector, count) {
  return page.waitForFunction(([at, wanted]) => document.querySelectorAll(at).length === wanted,
    [selector, count]);
}

const untilPlayed = (page, count) => untilCount(page, ".ledger [data-state=played]", count);
const untilPoints = (page, points) => untilText(page, ".own-points b", points);

async function assertFitsAsText(page, where) {
  assert.deepEqual(await page.evaluate(() => ({
    width: document.documentElement.scrollWidth,
    strays: document.querySelectorAll("#page :is(img, script, .message)").length,
  })), { width: PHONE.width, strays: 0 }, where);
}

it("plays the day from joining to the champion, through a crash", async (test) => {
  const event = await hosted(test, "--timeout", 600_000);
  // This bot loses every game, and can be made to think for as long as the test likes.
  let think = async () => {};
  const broken = await mockBot(() => think().then(() => ERROR_PAGE));
  const ants = await event.team("Ants", await event.bot("flood"));
  const bees = await event.team("Bees", await event.bot("reference"));
  const crabs = await event.team("Crabs", broken);
  const organizer = await event.organizer();

  await test.test("a team checks its bot and practises, for no points", async () => {
    await press(ants, "Check my bot");
    await ants.waitForSelector(".check .finding.won");
    await ants.getByLabel("Against").selectOption("random");
    await press(ants, "Play a game");
    await click(ants, ".practice .link");
    await untilCount(ants, ".player", 2);
    assert.deepEqual(await texts(ants, ".player .name"), ["Ants", "random"]);
    await click(ants, "[aria-label='My team']");
    await untilPoints(ants, "8.00");

    await press(crabs, "Check my bot");
    await crabs.waitForSelector(".check .finding.lost p:text-matches('^Bad reply: ')");
    assert.doesNotMatch(await crabs.textContent(".check"), /Slowest reply: –/);
    await click(crabs, ".check .finding.lost .link");
    await untilText(crabs, ".evidence pre", ERROR_PAGE);
    await click(crabs, "[aria-label='My team']");
    await click(crabs, ".faults a");
    await untilText(crabs, ".evidence pre", ERROR_PAGE);
    await click(crabs, "[aria-label='My team']");
  });

  await test.test("a challenge moves what was at stake", async () => {
    assert.deepEqual(await texts(ants, ".opponents li:has-text('Crabs') .stakes b"),
      ["+5.00", "+1.00", "−3.00"]);
    await challenge(ants, "Crabs");
    await untilPlayed(ants, 1);
    await untilPoints(ants, "13.00");
    await untilPoints(crabs, "5.00");
    assert.deepEqual(await texts(ants, ".ledger :is(.score, .change)"), ["2–0", "+5.00", "−3.00"]);
    assert.equal(await ants.locator(".ledger .link").count(), 2);
  });

  await test.test("kill -9 loses neither the match being played nor the one queued", async () => {
    const isThinking = new Promise((resolve) => (think = () => new Promise(() => resolve())));
    await challenge(bees, "Crabs");
    await isThinking;
    await challenge(ants, "Crabs");
    await organizer.waitForSelector(".ledger [data-state=queued]");
    assert.deepEqual(await texts(organizer, ".tiles dd"), ["3 of 3", "3", "2", "1"]);
    await bees.getByLabel("Version, shown").fill("half-ty");

    await event.crash();
    await bees.waitForSelector("#offline:has-text('cannot be reached')");
    think = async () => {};
    await event.open();
    await untilPlayed(crabs, 3);
    await untilPoints(bees, "11.50");
    await untilPoints(ants, "14.75");
    await untilPoints(crabs, "1.75");
    await bees.keyboard.type("ped\n");
    await organizer.waitForSelector(".message:has-text('prints a new one')");
    await organizer.goto(event.organizerLink);
    await organizer.waitForSelector(".entries .version:has-text('half-typed')");
  });

  await test.test("a pause holds a challenge, and a void is played again", async () => {
    await organizer.locator("form[aria-label=Event] [name=note]").fill("lunch");
    await press(organizer, "Pause");
    await untilText(organizer, ".banner .state", "paused");
    await organizer.waitForSelector(".actions li:has-text('pause'):has-text('lunch')");
    await challenge(bees, "Crabs");
    await bees.waitForSelector(".ledger [data-state=queued]");
    await press(organizer, "Resume");
    await untilPoints(bees, "12.38");

    const [game] = await texts(bees, ".ledger .link");
    await rule(organizer, "Void games", { games: game.replace("Game ", "#"), note: "a cable" });
    await organizer.waitForSelector(".actions li:has-text('void'):has-text('a cable')");
    await bees.getByRole("link", { name: game, exact: true }).waitFor({ state: "detached" });
    await untilPlayed(bees, 2);
    await untilPoints(bees, "12.38");
  });

  await test.test("the projector invites teams until registration closes", async () => {
    const projector = await event.person(event.url + link("projector", { t: EVENT }), DESKTOP);
    assert.deepEqual(await texts(projector, ".ladder b"), ["14.75", "12.38", "0.88"]);
    assert.equal(await projector.locator(".qr").count(), 0);
    await visit(projector, "projector", { t: EVENT, code: JOIN_CODE });
    await projector.waitForSelector(".qr");
    await press(organizer, "Close registration");
    await projector.waitForSelector(".qr", { state: "detached" });
    await visit(projector, "join", {});
    assert.match((await texts(projector, ".empty"))[0], /^Registration is closed/);
    await projector.close();
  });

  await test.test("the final finds a champion", async () => {
    await organizer.getByLabel("Teams in the knockout").fill("2");
    await organizer.getByLabel("Close the ladder for good").check();
    await press(organizer, "Start the final");
    const champion = await organizer.textContent(".champion .name");
    const { host } = await (await fetch(`${event.url}api/tournaments`)).json();
    const { ratings } = await event.json("standings", "--tournament", host.final);
    assert.deepEqual(ratings.map(({ name }) => name).sort(), ["Ants", "Bees"]);
    assert.equal(champion, ratings[0].name);
    await click(crabs, ".to-final");
    await untilText(crabs, ".champion .name", champion);
    await visit(organizer, "projector", { t: EVENT });
    await click(organizer, ".to-final");
    await untilText(organizer, ".projector .champion .name", champion);
  });

  const places = { serve: (await event.serve()).url, report: await event.report() };
  for (const [place, url] of Object.entries(places)) {
    await test.test(`${place} shows the ladder afterwards`, () =>
      withPage(browser, url + link("standings", { t: EVENT }), async (page) => {
        assert.deepEqual(await texts(page, ".points"), ["14.75", "12.38", "0.88"]);
        assert.deepEqual(await texts(page, ".legend .name"), ["Ants", "Bees", "Crabs"]);
        await click(page, ".legend a");
        assert.equal(await page.locator(".race .curve.faint").count(), 2);
        await click(page, ".tabs a:has-text('Matches')");
        assert.deepEqual(await texts(page, ".ledger .change"),
          ["+0.88", "−0.88", "+1.75", "−1.75", "+3.50", "−1.50", "+5.00", "−3.00"]);
        await visit(page, "matches", { t: EVENT, bot: "Ants" });
        assert.deepEqual(await texts(page, ".after"), ["14.75", "1.75", "13.00", "5.00"]);
        await click(page, ".ledger .link");
        await untilText(page, ".evidence pre", "[hidden]");
        await visit(page, "team", {});
        assert.deepEqual(await texts(page, "main h2"), ["Not found"]);
      }));
  }
});

it("says why a bot does not answer, and what to do", async (test) => {
  const event = await hosted(test, "--timeout", 1000);
  const taken = await event.bot("random");
  await event.team("First", taken);
  const page = await event.team("Second");
  await page.waitForSelector("[data-trouble=no_address]");

  const gone = createServer(), closed = await listening(gone);
  gone.close();
  const pem = execFileSync("openssl", ["req", "-x509", "-newkey", "ed25519", "-nodes", "-subj",
    "/CN=localhost", "-keyout", "-"], { stdio: "pipe" });
  let knocks = 0;
  const forbidden = createServer().on("connection", () => knocks++);
  const failing = createServer((_, response) => response.writeHead(500).end());
  for (const [url, trouble, advice] of [
    [`http://${closed}`, "closed", /running.*only on its own loopback.*0\.0\.0\.0/],
    [`http://${await listening(createServer())}`, "silent", /firewall.*relay/],
    [`https://${await listening(createSecureServer({ key: pem, cert: pem }))}`, "certificate",
      /self-signed/],
    [`http://${await listening(failing)}`, "bad_reply", /GET \/ping/],
    [`http://${await listening(forbidden, "127.0.0.2")}`, "loopback", /localhost.*relay/],
    [event.url, "own_port", /on which your bot listens/],
    [taken, "taken", /another port/],
  ]) {
    await giveAddress(page, url);
    assert.match(await page.textContent(`[data-trouble=${trouble}]`), advice);
    assert.equal(await page.getByRole("textbox", { name: "Address" }).inputValue(), url);
    await assertFitsAsText(page, trouble);
  }
  assert.equal(knocks, 0);

  const url = await event.bot("random");
  await page.getByRole("textbox", { name: "Address" }).fill(`localhost:${new URL(url).port}`);
  await press(page, `Use ${url}`);
  await page.waitForSelector(".finding.won");
  assert.equal(await page.getByRole("textbox", { name: "Address" }).inputValue(), url);
});

it("leads a team from a refused localhost to the relay, whose command works", async (test) => {
  const event = await hosted(test, "--allow", "127.0.0.2/32");
  const page = await event.team("Home"), { port } = new URL(await event.bot("random"));
  for (const [address, reason] of [["cmd:./bot", /is a command/], ["a:1,b:2", /as a list/]]) {
    await giveAddress(page, address);
    await page.locator(".problem", { hasText: reason }).waitFor();
  }
  await giveAddress(page, `localhost:${port}`);
  assert.match(await page.textContent("[data-trouble=loopback]"), /on the network.*the relay/);
  await page.click(".relay summary");
  await assertFitsAsText(page, "relay");
  const [download] = await Promise.all([page.waitForEvent("download"), page.click(".relay a")]);
  await download.saveAs(`${event.directory}/${download.suggestedFilename()}`);
  const command = await page.getByLabel("Command").inputValue();
  const relay = spawn("sh", ["-c", `exec ${command}`], { cwd: event.directory });
  test.after(() => relay.kill());
  await page.waitForSelector(".finding.won");
  assert.equal(await page.getByRole("textbox", { name: "Address" }).inputValue(),
    `relay:http://127.0.0.1:${port}`);
  assert.equal(await page.getByLabel("Command").inputValue(), command);
  relay.kill();
  await page.waitForSelector("[data-trouble=no_relay]");
});

it("tells a team when its network is no longer allowed", async (test) => {
  const event = await hosted(test, "--allow", "127.0.0.2/32");
  const bot = createServer((_, response) => response.end('{"ok": true}'));
  const page = await event.team("Far", `http://${await listening(bot, "127.0.0.2")}`);
  await event.crash();
  event.options = [];
  await event.open();
  assert.match(await page.textContent("[data-trouble=not_allowed]"), /VPN.*--allow.*relay/);
});

it("makes rulings, undoes them, and plays for third place", async (test) => {
  const event = await hosted(test, "a=random", "b=random", "c=random", "d=random", "e=random");
  await event.json("run", "x=random", "y=random", "--name", "rehearsal", "--sizes", "8");
  const organizer = await event.organizer();
  await rule(organizer, "Give points", { name: "c", add: "3", note: "best code" });
  await rule(organizer, "Take points", { name: "a", take: "1", note: "late" });
  await rule(organizer, "Disqualify a team", { name: "b", note: "copied" });
  await rule(organizer, "Hide a rehearsal", { tournament: "rehearsal" });
  await untilText(organizer, ".entries li:nth-child(2) .rank", "5");
  assert.deepEqual(await texts(organizer, ".entries .rank"), ["4", "5", "1", "2", "2"]);
  assert.deepEqual(await texts(organizer, ".entries .tag"), ["disqualified"]);
  await rule(organizer, "Undo a ruling", { id: "2" });
  await untilText(organizer, ".entries .points", "8.00");
  await organizer.getByLabel("Play a match for third place").check();
  await organizer.getByLabel("Close the ladder for good").check();
  await press(organizer, "Start the final");
  await organizer.getByRole("form", { name: "Event" }).waitFor({ state: "detached" }); // finished
  const { tournament, third_place: third } = await event.json("standings");
  await visit(organizer, "bracket", { t: tournament });
  await untilText(organizer, ".third-place .winner .name", third.winner);
  await visit(organizer, "standings", { t: EVENT });
  assert.deepEqual(await texts(organizer, ".standings .tag"), ["+3.00 by ruling", "disqualified"]);
});

it("keeps names as text, and a team's address and replies to itself", async (test) => {
  const event = await hosted(test);
  const urls = [await mockBot(() => ERROR_PAGE), await event.bot("reference")];
  const rude = await event.team(MARKUP, urls[0]), other = await event.team(LONG, urls[1]);
  await rude.getByLabel("Version, shown").fill(MARKUP);
  await press(rude, "Save");
  await challenge(other, MARKUP);
  await untilPlayed(other, 1);
  await untilPlayed(rude, 1);
  assert.deepEqual(await texts(other, ".ledger .name"), [LONG, MARKUP]);
  assert.deepEqual(await texts(rude, ".bot-title h2"), [MARKUP]);

  for (const [page, reply] of [[rude, ERROR_PAGE], [other, "[hidden]"]]) {
    await assertFitsAsText(page, "team");
    await click(page, ".ledger .link");
    await untilText(page, ".evidence pre", reply);
    await assertFitsAsText(page, "game");
  }
  for (const view of ["standings", "matches", "games", "bot", "projector", "join", "guide"]) {
    await visit(other, view, { t: EVENT, bot: MARKUP, code: JOIN_CODE });
    await assertFitsAsText(other, view);
  }
  const secretsOf = (page, url) => [new URL(url).host, page.secretLink.split("token=")[1]];
  assert(other.heard.includes(new URL(urls[1]).host) && rude.heard.includes("swordfish"));
  for (const secret of [...secretsOf(rude, urls[0]), "swordfish"]) {
    assert(!other.heard.includes(secret), secret);
  }
  for (const secret of secretsOf(other, urls[1])) assert(!rude.heard.includes(secret), secret);

  const organizer = await event.person(event.organizerLink);
  await assertFitsAsText(organizer, "organizer");
  await rule(organizer, "Rename a team", { name: MARKUP, note: MARKUP });
  await untilText(organizer, ".actions q", MARKUP);
  await assertFitsAsText(organizer, "rulings");
  await visit(other, "matches", { t: EVENT });
  await other.waitForSelector(".ledger .name:text-matches('^Team \\\\d+$')");
});

it("remembers a secret link, until the organizer replaces it", async (test) => {
  const event = await hosted(test);
  const stranger = await event.person(event.url + link("join", { code: "wrong" }));
  await stranger.getByLabel("Team name").fill("Moths");
  await press(stranger, "Join");
  assert.match(await stranger.textContent(".problem"), /code/);
  assert.equal(await stranger.getByLabel("Team name").inputValue(), "Moths");

  const founder = await event.team("Moths"), mate = await event.person(founder.secretLink);
  assert.equal(mate.url(), `${event.url}#/team`);
  await mate.reload();
  await untilText(mate, ".bot-title h2", "Moths");
  // A mistyped link must not cost the browser the one that works.
  await visit(mate, "team", { token: "mistyped" });
  await mate.waitForSelector(".message");
  await click(mate, "[aria-label='My team']");
  await untilText(mate, ".bot-title h2", "Moths");

  const organizer = await event.organizer();
  assert.equal(organizer.url(), `${event.url}#/organizer`);
  await rule(organizer, "Give a team a new link", { name: "Moths" });
  await mate.waitForSelector(".message");
  await mate.goto(await organizer.getByLabel("The team's new link").inputValue());
  await untilText(mate, ".bot-title h2", "Moths");
});

it("lets the organizer add a team, change its address and withdraw it", async (test) => {
  const event = await hosted(test), organizer = await event.organizer();
  await rule(organizer, "Add a team", { name: "Late", url: await mockBot(() => ERROR_PAGE) });
  const team = await event.team("Early", await event.bot("reference"));
  await challenge(team, "Late");
  await untilPoints(team, "13.00");
  const url = await event.bot("random");
  await rule(organizer, "Change an address", { name: "Late", url, note: "moved" });
  await organizer.waitForSelector(`.entries code:text-is('${url}')`);
  await rule(organizer, "Void a team's faults",
    { name: "Late", reason: "bad_reply", note: "ours" });
  await rule(organizer, "Withdraw a team", { name: "Late", note: "went home" });
  await organizer.waitForSelector(".entries li:has-text('Late') .tag:text-is('withdrawn')");
  await untilCount(organizer, ".actions q", 3);
  assert.deepEqual(await texts(organizer, ".actions q"), ["went home", "ours", "moved"]);
});

it("runs a league, from a team's first version to its grade", async (test) => {
  const event = await hosted(test, "--format", "league", "--rest", 0.2, "--deadline", "28d",
    "--timeout", 600_000, "random");
  const team = await event.team("Ants", await event.bot("flood"));
  const organizer = await event.organizer();
  await team.waitForSelector(".notice:has-text('New versions count until')");
  await team.waitForSelector(".ledger [data-state=played]");
  assert.equal(await team.locator("form[aria-label=Challenge], .ledger .change").count(), 0);

  await visit(organizer, "matches", { t: EVENT });
  await organizer.focus(".ledger .link");
  await organizer.waitForSelector(".newer button"); // the list stands still meanwhile
  const game = await texts(organizer, ":focus");
  await follow(organizer, () => organizer.keyboard.press("Enter"));
  await organizer.waitForSelector(".table-top");
  await organizer.evaluate(() => scrollTo(0, 70));
  await travel(organizer, -1);
  assert.deepEqual(await texts(organizer, ".ledger :focus"), game);
  await travel(organizer, 1);
  await organizer.waitForFunction(() => scrollY === 70); // a hosted replay is filled in late
  await visit(organizer, "organizer", {});

  await team.getByLabel("Version, shown").fill(MARKUP);
  await press(team, "Save");
  await untilText(team, ".versions tbody .name", MARKUP);
  assert.equal(await team.locator(".versions tbody tr").count(), 2);
  await assertFitsAsText(team, "the team's page");

  await press(organizer, "Freeze versions");
  await team.getByLabel("Version, shown").fill("late");
  await organizer.waitForSelector("small:has-text('The versions are frozen')");
  await press(team, "Save");
  await team.waitForSelector(".problem:has-text('deadline has passed')");
  for (const view of ["matches", "guide", "standings"]) {
    await visit(team, view, { t: EVENT });
    await assertFitsAsText(team, view);
  }
  assert.match(await team.textContent(".standings tbody .points"), /^[-−]?[\d,]+$/);

  await organizer.getByLabel("Benchmarks").fill("random, reference");
  await organizer.getByLabel("Pairs against each").fill("1");
  await organizer.getByLabel("Close the league and grade it").check();
  await press(organizer, "Start grading");
  await organizer.waitForSelector("p:has-text('All games have been played')");
  assert.equal(await organizer.getByLabel("Command").inputValue(),
    `kings standings --tournament '${EVENT}-grades' --grades grades.csv`);
  const { grades } = await event.json("standings", "--grades", "grades.csv");
  assert.deepEqual(grades.map(({ name, games }) => [name, games]), [["Ants", 4]]);
});

it("has the rules, the protocol and the starters, with no internet", async (test) => {
  const event = await hosted(test), page = await event.person(event.url + link("guide", {}));
  const source = (file) => readFileSync(new URL(`../../${file}`, import.meta.url), "utf8");
  assert.deepEqual(await texts(page, ".prose h3"),
    source("docs/protocol.md").match(/(?<=^###? ).*/gm));
  assert((await texts(page, ".prose td code")).includes('{"m": "2|2"}'));
  const [download] = await Promise.all([
    page.waitForEvent("download"), page.getByRole("link", { name: "Download bot.py" }).click(),
  ]);
  assert.match(readFileSync(await download.path(), "utf8"), /ThreadingHTTPServer/);
});

it("asks for nothing while it is hidden, and catches up when it is shown", async (test) => {
  const event = await hosted(test), page = await event.person(event.url);
  await page.clock.install();
  await page.reload();
  await page.waitForSelector("main");
  const show = (isShown) => page.evaluate((hidden) => {
    Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
  }, !isShown);
  await show(false);
  let polls = 0;
  page.on("request", (request) => (polls += request.url().includes("api/tournaments")));
  await page.clock.runFor(60_000);
  await event.team("Newts");
  assert(polls <= 1, `${polls} polls`); // one may have been on its way
  await show(true);
  await untilText(page, ".standings .bot", "Newts");
});
