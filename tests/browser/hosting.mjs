/* A hosted event on loopback, and the people who come to it, each with a browser of their own. */
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { Arena, DEADLINE_MS, DESKTOP, hurryPolls, KINGS, PHONE } from "./harness.mjs";

export const EVENT = "hackday";
export const JOIN_CODE = "open-sesame";

export class HostedEvent extends Arena {
  port = 0;
  /** What went wrong in any browser. */
  problems = [];

  constructor(browser, ...options) {
    super();
    Object.assign(this, { browser, options });
  }

  /** Starts `kings`, and waits until it has printed something that matches each pattern. */
  async launch(words, ...patterns) {
    const child = spawn(KINGS, words.map(String), { cwd: this.directory });
    const ended = once(child, "exit");
    const stop = (signal) => child.kill(signal) && ended;
    this.children.push(stop);
    const printed = await new Promise((resolve, reject) => {
      let said = "";
      const hear = (data) => {
        said += data;
        const found = patterns.map((pattern) => pattern.exec(said)?.[0]);
        if (found.every(Boolean)) resolve(found);
      };
      child.stdout.on("data", hear);
      child.stderr.on("data", hear);
      ended.then(() => reject(new Error(`kings ${words[0]} ended: ${said}`)));
    });
    return { stop, printed };
  }

  /** Starts the host, on the port that it had before if it has run already. */
  async open() {
    const { stop, printed } = await this.launch([
      "host", "--name", EVENT, "--allow", "127.0.0.1/32", "--sizes", 8,
      "--join-code", JOIN_CODE, "--port", this.port, ...this.options,
    ], /http:\S+#\/join\S+(?=\s)/, /http:\S+#\/organizer\S+(?=\s)/);
    [this.joinLink, this.organizerLink] = printed;
    this.url = this.joinLink.split("#")[0];
    this.port = new URL(this.url).port;
    this.crash = () => {
      this.hasCrashed = true;
      return stop("SIGKILL");
    };
  }

  /** Serves a shipped strategy over HTTP, and returns its URL. */
  async bot(strategy) {
    const { printed } = await this.launch(["bot", strategy, "--port", 0], /http:[\d/.:]+(?=\s)/);
    return printed[0].replace(/\/$/, "");
  }

  /** Opens a link in a new browser. `page.heard` is all that the server has told it. */
  async person(url, viewport = PHONE) {
    const page = await this.browser.newPage({ viewport });
    this.children.push(() => page.close());
    page.setDefaultTimeout(DEADLINE_MS);
    page.heard = "";
    page.on("response", (response) => response.text().then((text) => (page.heard += text), String));
    page.on("pageerror", (error) => this.problems.push(error.stack));
    page.on("dialog", (dialog) => this.problems.push(dialog.message()) && dialog.dismiss());
    page.on("console", (message) => {
      const isRefusalOrCrash = /^Failed to load resource: (net::|.* status of 4)/;
      if (this.hasCrashed && /status of 503/.test(message.text())) return; // it is starting again
      if (!isRefusalOrCrash.test(message.text())) this.problems.push(message.text());
    });
    page.on("request", (request) => {
      const asked = request.url(), token = request.headers().authorization?.split(" ")[1];
      if (!asked.startsWith(this.url)) this.problems.push(`request: ${asked}`);
      if (token && `${asked} ${request.postData()}`.includes(token)) {
        this.problems.push(`a token outside its header: ${asked}`);
      }
    });
    await page.addInitScript(hurryPolls);
    await page.goto(url);
    await page.waitForSelector("main");
    return page;
  }

  organizer() {
    return this.person(this.organizerLink, DESKTOP);
  }

  /** Joins by the link in the QR code. With a URL, also gives it and becomes available. */
  async team(name, url) {
    const page = await this.person(this.joinLink);
    await page.getByLabel("Team name").fill(name);
    await press(page, "Join");
    page.secretLink = await page.getByLabel("Secret link").inputValue();
    if (!url) return page;
    await giveAddress(page, url);
    await page.waitForSelector(".finding.won");
    await press(page, "Always");
    await page.waitForSelector("[value=always][aria-pressed=true]");
    return page;
  }

  async close() {
    await super.close();
    assert.deepEqual(this.problems, []);
  }
}

export function press(page, name) {
  return page.getByRole("button", { name, exact: true }).click();
}

export async function giveAddress(page, url) {
  await page.getByRole("textbox", { name: "Address" }).fill(url);
  await press(page, "Save and try");
}

export async function challenge(page, opponent) {
  await page.locator(".opponents label", { has: page.getByTitle(opponent, { exact: true }) })
    .click();
  await page.locator("form[aria-label=Challenge] button").click();
}

/** Makes a ruling from the organizer's page. `fields` are by name. */
export async function rule(page, ruling, fields) {
  const form = page.getByRole("form", { name: "Ruling" });
  await form.locator("[name=ruling]").selectOption(ruling);
  for (const [name, value] of Object.entries(fields)) {
    const field = form.locator(`[name=${name}]`);
    const isList = await field.evaluate(({ options }) => !!options);
    await (isList ? field.selectOption({ value }) : field.fill(value));
  }
  await press(page, ruling);
  await form.locator(".answer p").first().waitFor();
  assert.deepEqual(await form.locator(".problem").allTextContents(), []);
}
