/* For the big screen: large standings beside the latest games, which replay by themselves.
 * A hosted event also shows how to join, if the link has the code, and the bracket of its final. */
/** @import {Context, Game, Rating, Standings, View} from "./types.js" */
import { drawBoard } from "./board.js";
import { every, html, island, patch } from "./dom.js";
import { pointsText, signed } from "./format.js";
import { invitationFor, qrCode } from "./invitation.js";
import { eloAxis, errorBar } from "./plot.js";
import { linkTo, pageAddress } from "./route.js";
import { loserOf, SEATS } from "./rules.js";
import { eventBanner, themeButton } from "./shell.js";
import { bracket } from "./view_rounds.js";
import { emptyNote, icon, iconButton, nameTag, playersOf, rankBadge, reasonBadge,
  seatMark, standingTag } from "./widgets.js";

const SCREENS = 4;
const GAMES_IN_ROTATION = 12;
const TICK_MS = 220;
const TICKS_ON_RESULT = 14;
const TICKS_A_PAGE = 40;
const MOST_PROJECTED = 100;

/** Shared between the redraws, which bring the games, and the island, which plays them. */
const projection = { games: /** @type {Game[]} */ ([]), screens: SCREENS, isPaused: false };

/** @param {string} scope @param {Game} game @param {number} tick */
function gameScreen(scope, game, tick) {
  const ply = Math.min(tick, game.plies), isOver = ply === game.plies;
  const players = playersOf(game, scope).map((name, seat) => {
    const hasLost = isOver && seat === loserOf(game);
    return html("div", { class: hasLost ? "line muted" : "line" },
      seatMark(SEATS[seat]), nameTag(name),
      hasLost ? html("small", {}, reasonBadge(game.reason))
        : isOver && html("span", { class: "crown" }, icon("crown")));
  });
  return html("a", { class: "screen", href: linkTo("game", scope, { id: game.id }) },
    html("div", { class: "caption" }, players),
    html("div", { class: "picture" }, drawBoard(game, ply)));
}

/** Turns to the next page of standings, unless someone is reading them. */
function turnStandings() {
  const list = document.querySelector(".ladder:not(:focus-within)");
  if (!list) return;
  const isAtEnd = list.scrollTop + list.clientHeight >= list.scrollHeight - 2;
  list.scrollTo({ top: isAtEnd ? 0 : list.scrollTop + list.clientHeight });
}

/** @param {string} scope @param {HTMLElement} host @param {AbortSignal} gone */
function runScreens(scope, host, gone) {
  /** @type {{game: Game, tick: number}[]} */
  const screens = [];
  /** @type {Map<number, number>} when each game in the rotation was last put on */
  let shownAt = new Map();
  let clock = 0;
  /** The newest game not yet shown, or else the one shown longest ago. */
  const pick = () => {
    shownAt = new Map(projection.games.map(({ id }) => [id, shownAt.get(id) ?? 0]));
    const [game] = projection.games.filter(({ id }) => !screens.some((on) => on.game.id === id))
      .sort((a, b) => (shownAt.get(a.id) ?? 0) - (shownAt.get(b.id) ?? 0));
    if (game) shownAt.set(game.id, clock);
    return game;
  };
  const advance = () => {
    if (++clock % TICKS_A_PAGE === 0) turnStandings();
    for (const screen of screens) {
      if (++screen.tick <= screen.game.plies + TICKS_ON_RESULT) continue;
      screen.game = pick() ?? screen.game;
      screen.tick = 0;
    }
    screens.splice(projection.screens);
    for (let game; screens.length < projection.screens && (game = pick());) {
      screens.push({ game, tick: 0 });
    }
    patch(host, screens.map(({ game, tick }) => gameScreen(scope, game, tick)),
      !screens.length && emptyNote("Waiting for the first game."));
  };
  advance();
  every(TICK_MS, gone, () => projection.isPaused || advance());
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
  const [standings, { games }, invitation] = await Promise.all([
    source.standings(scope), source.games(scope, { limit: GAMES_IN_ROTATION }), joinPanel(context),
  ]);
  projection.screens = invitation ? SCREENS / 2 : SCREENS;
  const played = games.filter(({ plies }) => plies > 0);
  projection.games = played.length ? played : games;
  const key = `${visit} ${scope}`;
  return {
    title: "Projector",
    body: html("div", { class: "projector" },
      html("header", {}, eventBanner(context),
        html("div", { class: "line" },
          island({ key }, (host) => {
            projection.isPaused = false;
            drawPauseButton(host);
          }),
          themeButton(), iconButton("expand", "Full screen", toggleFullScreen, "F"),
          html("a", {
            class: "button square", href: linkTo("standings", scope),
            "aria-label": "Leave the projector", title: "Leave (Esc)",
          }, icon("close")))),
      rankingCard(context, standings), invitation,
      island({ key, class: "screens" }, (host, gone) => runScreens(scope, host, gone))),
  };
}
