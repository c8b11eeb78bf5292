/* Runs the `kings` named by $KINGS, a mock bot, and a browser that notes whatever goes wrong.
 *
 * KINGS_BROWSER=firefox or chromium (the default) picks the browser. It is not called BROWSER,
 * which desktops set for their own ends. $FIREFOX and $CHROMIUM name one that is off the PATH. */
import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import path from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { promisify } from "node:util";

// The page's tooling is installed beside the page.
const { chromium, firefox } =
  createRequire(new URL("../../web/page/", import.meta.url))("playwright-core");

export const BROWSER = process.env.KINGS_BROWSER ?? "chromium";
assert(["chromium", "firefox"].includes(BROWSER), "KINGS_BROWSER is chromium or firefox");

export const KINGS = path.resolve(process.env.KINGS ??
  fileURLToPath(new URL("../../build/kings", import.meta.url)));
export const DEADLINE_MS = 60_000; // only a failing test waits this long

export const PROJECTOR = { width: 1920, height: 1080 };
export const DESKTOP = { width: 1280, height: 800 };
export const PHONE = { width: 360, height: 700 };

/** A directory with a database, and the processes started there. */
export class Arena {
  directory = mkdtempSync(path.join(tmpdir(), "kings-browser-"));
  children = [];

  /** Runs to the end, and returns standard output. */
  async kings(...words) {
    return (await promisify(execFile)(KINGS, words.map(String), { cwd: this.directory })).stdout;
  }

  async json(...words) {
    return JSON.parse(await this.kings(...words, "--json"));
  }

  write(name, text) {
    writeFileSync(path.join(this.directory, name), text);
  }

  start(...words) {
    const child = spawn(KINGS, words.map(String),
      { cwd: this.directory, stdio: ["ignore", "ignore", "pipe"] });
    const ended = once(child, "exit");
    child.stderr.resume();
    const stop = () => child.kill() && ended;
    this.children.push(stop);
    return { stderr: child.stderr, ended, stop };
  }

  async serve(...options) {
    const server = this.start("serve", "--port", 0, ...options);
    const url = await new Promise((resolve, reject) => {
      let said = "";
      server.stderr.on("data", (data) => {
        const match = /(http:\S+) /.exec(said += data);
        if (match) resolve(match[1]);
      });
      server.ended.then(() => reject(new Error(`kings serve ended: ${said}`)));
    });
    return { ...server, url };
  }

  async report(name = "report.html", ...options) {
    await this.kings("report", "--out", name, ...options);
    return pathToFileURL(path.join(this.directory, name)).href;
  }

  async close() {
    await Promise.all(this.children.map((stop) => stop()));
    rmSync(this.directory, { recursive: true });
  }
}

/** A bot whose every move is the body that `play` gives, or promises. */
export async function mockBot(play) {
  const server = createServer(async (request, response) =>
    response.end(request.url.startsWith("/play") ? await play() : '{"ok": true}'));
  await once(server.listen(0, "127.0.0.1"), "listening");
  server.unref();
  return `http://127.0.0.1:${server.address().port}`;
}

function findProgram(variable, ...names) {
  const found = (process.env[variable] ? [process.env[variable]] : names)
    .flatMap((name) => process.env.PATH.split(path.delimiter).map((at) => path.resolve(at, name)))
    .find(existsSync);
  assert(found, `no ${names[0]} on the PATH, or at $${variable}`);
  return found;
}

/** Playwright drives a stock Firefox over WebDriver BiDi, where the theme is set at launch. */
function launchFirefox(colorScheme) {
  return firefox.launch({
    channel: "moz-firefox",
    executablePath: findProgram("FIREFOX", "firefox-esr", "firefox"),
    firefoxUserPrefs: {
      "layout.css.prefers-color-scheme.content-override": colorScheme === "dark" ? 0 : 1,
      "ui.useOverlayScrollbars": 1, // as on a phone, and they take no room in Chromium either
    },
  });
}

export function launchBrowser() {
  return BROWSER === "firefox" ? launchFirefox("light") : chromium.launch({
    executablePath: findProgram("CHROMIUM", "chromium", "chromium-browser"),
    chromiumSandbox: process.getuid() !== 0, // with which it will not start as root
    args: ["--disable-gpu", "--disable-quic"],
  });
}

const darkTwins = new Map();

/** A Firefox with a dark theme, which closes when `browser` does. */
async function darkTwin(browser) {
  if (!darkTwins.has(browser)) {
    const twin = await launchFirefox("dark");
    darkTwins.set(browser, twin);
    browser.on("disconnected", () => twin.close());
  }
  return darkTwins.get(browser);
}

/** Runs in the page, and cuts short its rest between polls. It must still ask by itself. */
export function hurryPolls() {
  const wait = window.setTimeout;
  window.setTimeout = (action, ms, ...rest) =>
    wait(action, action.name === "keepUpToDate" ? Math.min(ms, 400) : ms, ...rest);
}

/** One tab for each browser, since opening one takes longer than most tests. */
const tabs = new Map();

async function openTab(browser) {
  const page = await browser.newPage(), tab = { page, home: "", problems: [] };
  page.setDefaultTimeout(DEADLINE_MS);
  page.on("console", (message) => tab.problems.push(message.text()));
  page.on("pageerror", (error) => tab.problems.push(error.stack));
  page.on("dialog", (dialog) => tab.problems.push(dialog.message()) && dialog.dismiss());
  page.on("request", (request) => {
    if (!request.url().startsWith(tab.home)) tab.problems.push(`request: ${request.url()}`);
  });
  await page.addInitScript(() => addEventListener("securitypolicyviolation",
    (event) => console.error(`violation: ${event.violatedDirective}`)));
  await page.addInitScript(hurryPolls);
  tabs.set(browser, tab);
  return tab;
}

/**
 * Calls `use` with `url` freshly loaded, and then fails on any console message, policy violation,
 * dialog or request elsewhere, but for those that match `expected`.
 */
export async function withPage(browser, url, use, options = {}) {
  const { expected, viewport = DESKTOP, colorScheme = "light" } = options;
  if (BROWSER === "firefox" && colorScheme === "dark") browser = await darkTwin(browser);
  const tab = tabs.get(browser) ?? await openTab(browser), { page } = tab;
  const { problems } = Object.assign(tab, { home: url.split("#")[0], problems: [] });
  try {
    await page.setViewportSize(viewport);
    if (BROWSER === "chromium") await page.emulateMedia({ colorScheme });
    await page.goto(url);
    await page.waitForSelector("main");
    await use(page);
  } catch (error) {
    throw new Error([error.message, `at ${page.url()}`, ...problems].join("\n"), { cause: error });
  } finally {
    await page.goto("about:blank");
  }
  assert.deepEqual(problems.filter((text) => !expected?.test(text)), []);
}

export function link(view, query) {
  return `#/${view}?${new URLSearchParams(query)}`;
}

/** Does what changes the link, and waits until its view is drawn. */
export async function follow(page, action) {
  await page.evaluate(() => {
    window.isDrawn = false;
    const root = document.getElementById("page");
    new MutationObserver((_, observer) => {
      if ((window.isDrawn = !root.hasAttribute("aria-busy"))) observer.disconnect();
    }).observe(root, { attributeFilter: ["aria-busy"] });
  });
  await action();
  await page.waitForFunction(() => window.isDrawn);
}

export function visit(page, view, query) {
  return follow(page, () => page.evaluate((hash) => location.assign(hash), link(view, query)));
}

/** Back is -1 and Forward is 1. In Firefox, page.goBack() never returns. */
export function travel(page, steps) {
  return follow(page, () => page.evaluate((by) => history.go(by), steps));
}

export function click(page, selector) {
  return follow(page, () => page.locator(selector).first().click());
}

export function texts(page, selector) {
  return page.locator(selector).allTextContents();
}

export function untilText(page, selector, text) {
  return page.waitForFunction(([at, wanted]) => document.querySelector(at)?.textContent === wanted,
    [selector, text]);
}
