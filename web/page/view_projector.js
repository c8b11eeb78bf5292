/* For the big screen: large standings beside the latest games, which replay by themselves.
 * A hosted event also shows how to join, if the link has the code, and the bracket of its final. */
/** @import {Context, Rating, Standings, View} from "./types.js" */
import { every, html, island, patch } from "./dom.js";
import { pointsText, signed } from "./format.js";
import { invitationFor, qrCode } from "./invitation.js";
import { eloAxis, errorBar } from "./plot.js";
import { linkTo, pageAddress } from "./route.js";
import { gameScreens, projection } from "./screens.js";
import { eventBanner, themeButton } from "./shell.js";
import { bracket } from "./view_rounds.js";
import { icon, iconButton, nameTag, rankBadge, standingTag } from "./widgets.js";

const SCREENS = 4;
const MOST_PROJECTED = 100;
const PAGE_MS = 9000;

/** Turns to the next page of standings, unless someone is reading them. */
function turnStandings() {
  const list = document.querySelector(".ladder:not(:focus-within)");
  if (!list) return;
  const isAtEnd = list.scrollTop + list.clientHeight >= list.scrollHeight - 2;
  list.scrollTo({ top: isAtEnd ? 0 : list.scrollTop + list.clientHeight });
}

/** @param {string} scope @param {HTMLElement} host @param {AbortSignal} gone */
function runProjector(scope, host, gone) {
  projection.isPaused = false;
  drawPauseButton(host);
  every(PAGE_MS, gone, () => projection.isPaused || turnStandings());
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
  const rows = Math.max(6, Math.ceil(ratings.length / Math.ceil(ratings.length / 14 || 1)));
  return html("ol",
    { class: "ladder", tabindex: 0, "aria-label": "Standings", style: { "--rows": rows } },
    ratings.map((rating) => html("li", { key: rating.bot },
      rankBadge(rating), html("div", { class: "line" }, nameTag(rating.bot), standingTag(rating)),
      html("b", {}, pointsText(rating.points, isLadder)),
      html("span", { class: "muted" }, rating.elo !== null && signed(rating.elo)),
      errorBar(rating, scale))));
}

/** @param {Context} context @param {Standings} standings */
function rankingCard({ source, scope }, standings) {
  const { ratings, ladder, bracket: ties } = standings;
  if (ties?.length && scope === source.host()?.final) {
    return html("section", { class: "card final" }, bracket(scope, standings));
  }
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
  const [standings, invitation] = await Promise.all([source.standings(scope), joinPanel(context)]);
  const screens = await gameScreens(context, invitation ? SCREENS / 2 : SCREENS);
  const key = `${visit} ${scope}`;
  return {
    title: "Projector",
    body: html("div", { class: "projector" },
      html("header", {}, eventBanner(context),
        html("div", { class: "line" },
          island({ key }, (host, gone) => runProjector(scope, host, gone)),
          themeButton(), iconButton("expand", "Full screen", toggleFullScreen, "F"),
          html("a", {
            class: "button square", href: linkTo("standings", scope),
            "aria-label": "Leave the projector", title: "Leave (Esc)",
          }, icon("close")))),
      rankingCard(context, standings), invitation, screens),
  };
}
