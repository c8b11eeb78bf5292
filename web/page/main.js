/* Shows the view that the link names, and keeps it up to date. */
/** @import {Context, View} from "./types.js" */
import { html, patch } from "./dom.js";
import { isolated, sentence } from "./format.js";
import { SAVED } from "./forms.js";
import { currentRoute, linkTo } from "./route.js";
import { homeView, pageShell, restoreTheme } from "./shell.js";
import { isCasual, Outage, Refusal } from "./source.js";
import { fileSource } from "./source_file.js";
import { liveSource } from "./source_live.js";
import { HOSTED_VIEWS, VIEWS } from "./views.js";
import { icon, messageView } from "./widgets.js";

const POLL_MS = 1000;
const HOSTED_POLL_MS = 3000; // a whole room has the page open
const LEAST_REST_MS = 200;

const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
const embedded = JSON.parse(byId("data").textContent ?? "");
const pageSource = embedded ? fileSource(embedded) : liveSource();
/** `drawn` counts redraws begun, so that a slow one cannot cover a later one. */
const pageState = {
  route: currentRoute(), visit: 0, visitShown: 0, drawn: 0, isStale: true, timer: 0,
  pollMs: /** @type {View["pollMs"]} */ (undefined),
};

/** @returns {Promise<Context>} */
async function currentContext() {
  const { route: { view, params }, visit } = pageState, source = pageSource;
  let scope = params.get("t");
  if (scope === null && view === "game") {
    scope = await source.game(params.get("id") ?? "")
      .then((game) => (isCasual(source, game) ? "" : game.tournament), () => null);
  }
  scope ??= source.defaultScope();
  const tournament = source.tournaments().find(({ name }) => name === scope);
  return { source, view: view || homeView(tournament), params, scope, tournament, visit };
}

/** @param {Context} context @returns {Promise<View & {isBare?: boolean}>} */
async function currentView(context) {
  const { source, view } = context;
  const draw = VIEWS.get(view) ?? (source.host() && HOSTED_VIEWS.get(view));
  if (!source.tournaments().length && view !== "game") {
    return messageView("No tournaments yet", "Play one with ", html("code", {}, "kings demo"),
      " or ", html("code", {}, "kings run"),
      source.generatedAt ? ", and write this report again." : ", and it will appear here.");
  }
  try {
    if (!draw) throw new Refusal("there is no such view");
    return { ...await draw(context), isBare: view === "projector" };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return messageView("Not found", sentence(error.message), " ",
      html("a", { href: linkTo("standings", source.defaultScope()) }, "Go to the standings"));
  }
}

/** After a link is followed, starts the reader at the top of what is new.
 * @param {Element | null} oldMain @param {boolean} isNewPage */
function arrive(oldMain, isNewPage) {
  const main = document.querySelector("main");
  if (main !== oldMain || isNewPage) scrollTo(0, 0);
  if (document.activeElement === document.body) main?.focus({ preventScroll: true });
}

/** What, in a link, names a different page rather than a filter on the same one.
 * @param {URLSearchParams} params */
function pageIdentity(params) {
  return JSON.stringify(["id", "bot", "page", "before"].map((name) => params.get(name)));
}

async function redraw() {
  const turn = ++pageState.drawn, page = byId("page");
  const context = await currentContext();
  const { title, body, isBare, pollMs } = await currentView(context);
  if (turn !== pageState.drawn) return;
  const oldMain = document.querySelector("main"), shown = pageIdentity(context.params);
  patch(page, !isBare ? pageShell(context, body)
    : html("main", { class: "bare", tabindex: -1, "data-view": context.view }, body));
  document.title = [title, context.scope, "Kings Arena"].filter(Boolean).map(isolated).join(" · ");
  if (context.visit !== pageState.visitShown) arrive(oldMain, shown !== page.dataset.shown);
  page.dataset.shown = shown;
  page.removeAttribute("aria-busy");
  pageState.visitShown = context.visit;
  pageState.isStale = false;
  pageState.pollMs = pollMs;
}

/** Runs `action`, and shows whether the server could be reached.
 * @param {() => Promise<void>} action */
async function tryServer(action) {
  try {
    await action();
    patch(byId("offline"));
  } catch (error) {
    if (!(error instanceof Outage || error instanceof Refusal)) throw error;
    pageState.isStale = true;
    patch(byId("offline"), icon("warning"), "The server cannot be reached. Trying again…");
  }
}

/** Sets the time of the next poll. A page that nobody can see asks for nothing.
 * @param {number} elapsed since the last one began */
function schedulePoll(elapsed) {
  const pollMs = pageState.pollMs ?? (pageSource.host() ? HOSTED_POLL_MS : POLL_MS);
  clearTimeout(pageState.timer);
  if (embedded || document.hidden) return;
  pageState.timer = window.setTimeout(keepUpToDate, Math.max(LEAST_REST_MS, pollMs - elapsed));
}

async function keepUpToDate() {
  const started = performance.now();
  clearTimeout(pageState.timer);
  try {
    await tryServer(async () => {
      if (await pageSource.poll() || pageState.isStale || pageState.pollMs) await redraw();
    });
  } finally {
    schedulePoll(performance.now() - started);
  }
}

addEventListener("hashchange", () => {
  pageState.route = currentRoute();
  pageState.visit++;
  byId("page").setAttribute("aria-busy", "true");
  tryServer(redraw);
});
addEventListener(SAVED, keepUpToDate);
document.addEventListener("visibilitychange", () =>
  (document.hidden ? clearTimeout(pageState.timer) : keepUpToDate()));
restoreTheme();
keepUpToDate();
