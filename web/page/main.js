/* Shows the view that the link names, and keeps it up to date. */
/** @import {Context, View} from "./types.js" */
import { html, patch } from "./dom.js";
import { isolated, sentence } from "./format.js";
import { SAVED } from "./forms.js";
import { arriveAtPlace, feedHolds, keepPlaces, leavePlace, rowKeeper } from "./place.js";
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
/** `drawn` counts redraws begun, so that a slow one cannot cover a later one. Until `hasPolled`,
 * the source knows of no tournaments, which must not be shown as if there were none. */
const pageState = {
  route: currentRoute(), visit: 1, visitShown: 0, drawn: 0, timer: 0,
  hasPolled: false, isStale: true, holds: "",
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
  const restoreRow = rowKeeper();
  patch(page, !isBare ? pageShell(context, body)
    : html("main", { class: "bare", tabindex: -1, "data-view": context.view }, body));
  restoreRow?.();
  document.title = [title, context.scope, "Kings Arena"].filter(Boolean).map(isolated).join(" · ");
  if (context.visit !== pageState.visitShown) {
    arriveAtPlace(document.querySelector("main") !== oldMain || shown !== page.dataset.shown);
  }
  page.dataset.shown = shown;
  page.removeAttribute("aria-busy");
  pageState.visitShown = context.visit;
  pageState.isStale = false;
  pageState.holds = JSON.stringify(feedHolds());
  pageState.pollMs = pollMs;
}

/** A view that is on the page stays, with a warning. One that never came gives way to the reason.
 * @param {Error} error */
function showFailure({ message }) {
  const reason = sentence(message), page = byId("page");
  const { visit, visitShown, route } = pageState;
  if (visit === visitShown || page.querySelector("main")?.dataset.view === route.view) {
    patch(byId("offline"), icon("warning"), reason, " This page may be out of date. Trying again…");
    return;
  }
  patch(byId("offline"));
  patch(page, html("main", { key: "failure" }, html("section", { class: "card message failure" },
    icon("warning"), html("h2", {}, "The results cannot be loaded"),
    html("p", { role: "alert" }, `${reason} Trying again…`))));
  page.removeAttribute("aria-busy");
}

/** Runs `action`, and shows whether the server failed it.
 * @param {() => Promise<void>} action */
async function tryServer(action) {
  try {
    await action();
    if (!pageState.isStale) patch(byId("offline"));
  } catch (error) {
    if (!(error instanceof Outage || error instanceof Refusal)) throw error;
    pageState.isStale = true;
    showFailure(error);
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
      const isNews = await pageSource.poll() || pageState.holds !== JSON.stringify(feedHolds());
      pageState.hasPolled = true;
      if (isNews || pageState.isStale || pageState.pollMs) await redraw();
    });
  } finally {
    schedulePoll(performance.now() - started);
  }
}

addEventListener("hashchange", () => {
  leavePlace();
  pageState.route = currentRoute();
  pageState.visit++;
  if (!pageState.hasPolled) return;
  byId("page").setAttribute("aria-busy", "true");
  tryServer(redraw);
});
addEventListener(SAVED, keepUpToDate);
document.addEventListener("visibilitychange", () =>
  (document.hidden ? clearTimeout(pageState.timer) : keepUpToDate()));
restoreTheme();
keepPlaces();
keepUpToDate();
