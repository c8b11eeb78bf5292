/* For the big screen: large standings beside the latest games, which replay by themselves.
 * A hosted event also shows how to join, if the link has the code. When a knockout follows, the
 * projector moves on to it, and shows that in place of the standings. */
/** @import {Context, Rating, Standings, View} from "./types.js" */
import { every, html, island, patch } from "./dom.js";
import { pointsText, signed } from "./format.js";
import { invitationFor, qrCode } from "./invitation.js";
import { lastRound, openRound } from "./knockout.js";
import { eloAxis, errorBar } from "./plot.js";
import { knockoutCard } from "./projector_knockout.js";
import { linkTo, linkWith, pageAddress } from "./route.js";
import { gameScreens, projection } from "./screens.js";
import { eventBanner, themeButton } from "./shell.js";
import { icon, iconButton, nameTag, rankBadge, standingTag } from "./widgets.js";

const SCREENS = 4;
const MOST_PROJECTED = 100;
const MOST_UNDER_LEADER = 13;
const PAGE_MS = 9000;
const KNOCKOUT_POLL_MS = 1000;
/** Kinds that test or grade bots, and are no stage of an event. */
const UNSTAGED = new Set(["gate", "gauntlet"]);

/** Whether this visit began with a link to a tournament that another had already followed, and
 * which visit began by moving on from one that the room was watching. */
const arrival = { visit: -1, looksBack: false, followedTo: -1 };

/** The latest tournament that carries the event on from this one. @param {Context} context */
function nextStage({ source, scope, tournament }) {
  const host = source.host(), end = tournament?.finished_at;
  if (host?.final && scope === host.name) return !host.graded && host.final;
  return end && source.tournaments()
    .find(({ name, kind, started_at: start }) =>
      name !== scope && !UNSTAGED.has(kind) && start > end)?.name;
}

/** Changes only the link's tournament, so full screen lasts and a reload stays there. A link with
 * the join code is the event's own big screen, and never looks back. @param {Context} context */
function followEvent(context) {
  const { params, visit } = context, next = nextStage(context);
  if (next && arrival.visit === visit && !arrival.looksBack) arrival.followedTo = visit + 1;
  if (arrival.visit !== visit) {
    const looksBack = Boolean(next) && params.has("t") && !params.has("code");
    Object.assign(arrival, { visit, looksBack });
  }
  if (next && !arrival.looksBack) location.replace(linkWith({ ...context, scope: next }, {}));
}

/** Turns to the next page of a long list, unless someone is reading it. */
function turnPage() {
  const list = document.querySelector(".projector :is(.ladder, .scroller):not(:focus-within)");
  if (!list) return;
  const pinned = list.querySelector(":scope > li")?.getBoundingClientRect().height ?? 0;
  const isAtEnd = list.scrollTop + list.clientHeight >= list.scrollHeight - 2;
  list.scrollTo({ top: isAtEnd ? 0 : list.scrollTop + list.clientHeight - pinned });
}

/** @param {string} scope @param {HTMLElement} host @param {AbortSignal} gone */
function runProjector(scope, host, gone) {
  projection.isPaused = false;
  drawPauseButton(host);
  every(PAGE_MS, gone, () => projection.isPaused || turnPage());
  document.addEventListener("keydown", ({ key, altKey, ctrlKey, metaKey }) => {
    if (altKey || ctrlKey || metaKey) return;
    if (key === "Escape") location.assign(linkTo("standings", scope));
    if (key === "f") toggleFullScreen();
  }, { signal: gone });
}

function toggleFullScreen() {
  if (document.fullscreenElement) document.exitFullscreen();
  else if (document.fullscreenEnabled) document.documentElement.requestFullscreen();
}

/** @param {HTMLElement} host */
function drawPauseButton(host) {
  const { isPaused } = projection;
  patch(host, iconButton(isPaused ? "play" : "pause", isPaused ? "Play" : "Pause", () => {
    projection.isPaused = !isPaused;
    drawPauseButton(host);
  }));
}

/** @param {Rating[]} ratings @param {boolean} isLadder */
function rankingList(ratings, isLadder) {
  const { scale } = eloAxis(ratings);
  const others = ratings.length - 1, pages = Math.max(1, Math.ceil(others / MOST_UNDER_LEADER));
  const rows = Math.max(6, 1 + Math.ceil(others / pages));
  return html("ol",
    { class: "ladder", tabindex: 0, "aria-label": "Standings", style: { "--rows": rows } },
    ratings.map((rating) => html("li", { key: rating.bot },
      rankBadge(rating), html("div", { class: "line" }, nameTag(rating.bot), standingTag(rating)),
      html("b", {}, pointsText(rating.points, isLadder)),
      html("span", { class: "muted" }, rating.elo !== null && signed(rating.elo)),
      errorBar(rating, scale))));
}

/** @param {string} scope @param {Standings} standings */
function rankingCard(scope, { ratings, ladder }) {
  return html("section", { class: "card" },
    html("div", { class: "ladder-head", "aria-hidden": "true" },
      ["", "Bot", scope ? "Points" : "Wins", "Elo", ""].map((text) => html("span", {}, text))),
    rankingList(ratings.slice(0, MOST_PROJECTED), !!ladder));
}

/** @param {Context} context */
async function joinPanel({ source, params }) {
  const code = params.get("code");
  const invitation = code && source.host()?.registration === "open" && await invitationFor(code);
  return invitation && html("aside", { class: "card invitation" }, qrCode(invitation),
    html("div", {}, html("h2", {}, "Scan to join"),
      html("small", {}, "or open"), html("b", {}, pageAddress()),
      html("small", {}, "with the code"), html("code", {}, code)));
}

/** @param {Context} context @returns {Promise<View>} */
export async function projectorView(context) {
  const { source, scope, visit } = context;
  followEvent(context);
  const [standings, invitation] = await Promise.all([source.standings(scope), joinPanel(context)]);
  const isKnockout = Boolean(standings.bracket?.length);
  const screens = await gameScreens(context, invitation || isKnockout ? SCREENS / 2 : SCREENS,
    isKnockout && !openRound(standings) ? `${lastRound(standings)}` : "");
  const key = `${visit} ${scope}`;
  return {
    title: "Projector",
    pollMs: isKnockout ? KNOCKOUT_POLL_MS : undefined, // to see when the boards have caught up
    body: html("div", { class: "projector" },
      html("header", {}, eventBanner(context),
        html("div", { class: "line" },
          island({ key }, (host, gone) => runProjector(scope, host, gone)),
          themeButton(), iconButton("expand", "Full screen", toggleFullScreen, "F"),
          html("a", {
            class: "button square", href: linkTo("standings", scope),
            "aria-label": "Leave the projector", title: "Leave (Esc)",
          }, icon("close")))),
      isKnockout ? knockoutCard(context, standings, arrival.followedTo === visit)
        : rankingCard(scope, standings),
      invitation, screens),
  };
}
