/* What surrounds every view: the chooser, the event's progress, the tabs and the theme. */
/** @import {Child, Context, Tournament, Wait} from "./types.js" */
import { html } from "./dom.js";
import { capitalized, counted, countText, cssShare, dateText, durationText,
  isolated } from "./format.js";
import { linkTo } from "./route.js";
import { tokenOf } from "./secrets.js";
import { chooser, icon, iconButton, nameTag } from "./widgets.js";

const THEME_KEY = "kings-theme";
/** The view that only this kind of tournament has. */
const OWN_VIEWS = new Map([
  ["swiss", "rounds"], ["knockout", "bracket"], ["gate", "gate"], ["ladder", "matches"],
  ["league", "matches"],
]);

export function restoreTheme() {
  try {
    document.documentElement.dataset.theme = localStorage.getItem(THEME_KEY) ?? "";
  } catch {
    // Storage may be forbidden; the system's theme stands.
  }
}

function toggleTheme() {
  const { dataset } = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const next = (dataset.theme || system) === "dark" ? "light" : "dark";
  dataset.theme = next === system ? "" : next;
  try {
    localStorage.setItem(THEME_KEY, dataset.theme);
  } catch {
    // The choice lasts until the page is closed.
  }
}

export function themeButton() {
  return iconButton("theme", "Light or dark", toggleTheme);
}

/** @param {Tournament | undefined} tournament */
export function homeView(tournament) {
  return tournament?.kind === "gate" ? "gate" : "standings";
}

/** @param {Tournament} tournament */
function progressBar({ games, planned_games: planned, eta_seconds: eta, kind }) {
  if (!planned || kind === "ladder" || kind === "league") return null; // they plan no end
  const isGate = kind === "gate"; // which stops as soon as it knows
  const bound = isGate ? "at most " : kind === "knockout" ? "at least " : ""; // a level tie goes on
  return html("div", { class: "progress" },
    html("div", { class: "line" },
      html("span", {}, html("b", {}, countText(games)),
        ` of ${bound}${counted(planned, "game")}`),
      eta !== null && html("span", { class: "last eta" },
        `${isGate ? "at most" : "about"} ${durationText(eta)} left`)),
    html("div", {
      class: "meter", role: "progressbar", "aria-label": "Games played",
      "aria-valuenow": games, "aria-valuemax": planned,
    }, html("i", { style: { width: cssShare(games / planned) } })));
}

/** Why a running tournament is playing no game. @param {Wait} wait @param {string} kind */
function waitText({ for: what, count, bots, until }, kind) {
  const others = count > bots.length ? [`${count - bots.length} more`] : [];
  const who = new Intl.ListFormat("en").format([...bots.map(isolated), ...others]);
  if (what === "network") return "The network seems to be down. Play goes on when it is back.";
  if (what === "start") return `Waiting for ${who} to start.`;
  return `${who} ${count === 1 ? "does" : "do"} not answer, and nothing else is left to play. ` +
    `Waiting until ${new Date(until ?? "").toLocaleTimeString()}, and then ` +
    (kind === "gate" || kind === "diff" ? "giving up." : "those games are forfeited.");
}

/** @param {Context} context @param {Tournament} tournament */
function stateTag({ source }, tournament) {
  const host = source.host();
  const isPaused = host?.paused && tournament.name === (host.final ?? host.name);
  const state = isPaused && tournament.state !== "finished" ? "paused" : tournament.state;
  return html("span", { class: `tag state ${state}` }, state);
}

/** @param {Context} context */
export function eventBanner(context) {
  const { source, scope, tournament } = context;
  const all = source.tournaments(), host = source.host(), final = !host?.graded && host?.final;
  const holdUp = tournament?.waiting ? waitText(tournament.waiting, tournament.kind)
    : tournament?.state === "stopped" && !source.generatedAt &&
      "No referee is playing this tournament now. It goes on when it is resumed.";
  const facts = tournament ? [
    capitalized(tournament.kind.replace("_", "-")), counted(tournament.entrants, "bot"),
    tournament.state === "finished" && counted(tournament.games, "game"),
  ] : scope ? [] : [
    counted(all.length, "tournament"), counted(all.reduce((sum, t) => sum + t.games, 0), "game"),
  ];
  return html("div", { class: "banner" },
    html("div", {},
      html("div", { class: "line" }, html("h1", {}, nameTag(scope || "All history")),
        tournament && stateTag(context, tournament)),
      html("p", {}, facts.filter(Boolean).join(" · "),
        tournament && html("span", { class: "wide" }, ` · ${dateText(tournament.started_at)}`))),
    tournament && tournament.state !== "finished" && progressBar(tournament),
    holdUp && html("p", { class: "waiting", role: "status" }, icon("warning"), holdUp),
    final && scope !== final && html("a", {
      class: "button primary to-final",
      href: linkTo(context.view === "projector" ? "projector" : "bracket", final),
    }, icon("crown"), "The final"));
}

/** @param {Context} context */
function scopeChooser({ source, scope, view }) {
  const all = source.tournaments();
  /** @type {[string, string][]} */
  const options = all.map(({ name }) => [name, name]);
  if (source.hasHistory) options.unshift(["", "All history"]);
  return options.length > 1 && chooser({ "aria-label": "Tournament" }, scope, options, (chosen) =>
    linkTo(view === "games" || view === "crosstable" ? view
      : homeView(all.find(({ name }) => name === chosen)), chosen));
}

/** @param {Context} context */
function viewTabs({ source, view, scope, tournament }) {
  const own = OWN_VIEWS.get(tournament?.kind ?? "");
  const hasLive = view === "live" || !source.generatedAt && tournament?.state === "running";
  const views = new Set(
    [homeView(tournament), "standings", hasLive && "live", own, "crosstable", "games"]);
  const parent = view === "bot" ? "standings" : view === "game" ? "games" : null;
  return html("nav", { class: "tabs", "aria-label": "Views" }, [...views].map((each) => each &&
    html("a", {
      key: each,
      href: linkTo(each, scope),
      "aria-current": each === view ? "page" : each === parent && "true",
    }, capitalized(each))));
}

/** The ways into a hosted event. @param {Context} context */
function hostLinks({ view }) {
  /** @param {string} to @param {string} label @param {Child} content */
  const link = (to, label, content) => html("a", {
    key: to, class: "button", href: `#/${to}`, "aria-label": label,
    "aria-current": to === view && "page",
  }, content);
  const wide = (/** @type {string} */ text) => html("span", { class: "wide" }, text);
  const isOrganizer = tokenOf("organizer") !== null;
  return [
    isOrganizer && link("organizer", "Organizer", [icon("flag"), wide("Organizer")]),
    tokenOf("team") ? link("team", "My team", "My team")
      : !isOrganizer && link("join", "Join", "Join"),
    link("play", "Play", [icon("play"), wide("Play")]),
    link("guide", "Guide", [icon("book"), wide("Guide")]),
  ];
}

/** @param {Context} context @param {Child} body */
export function pageShell(context, body) {
  const { source, scope, view } = context, hasEvents = source.tournaments().length > 0;
  return [
    html("header", { key: "top", class: "top" }, html("div", { class: "line" },
      html("a", { class: "brand", href: "#/", "aria-label": "Kings Arena" },
        icon("crown"), html("span", {}, "Kings Arena")),
      scopeChooser(context),
      html("div", { class: "line last" }, source.host() && hostLinks(context),
        html("a", { class: "button", href: linkTo("projector", scope), "aria-label": "Projector" },
          icon("screen"), html("span", { class: "wide" }, "Projector")),
        themeButton()))),
    hasEvents && html("div", { key: "event", class: "event-head" },
      eventBanner(context), viewTabs(context)),
    html("main", { key: `${view} ${scope}`, tabindex: -1, "data-view": view }, body),
    html("footer", {}, source.generatedAt
      ? `Written by kings report on ${dateText(source.generatedAt)}. `
      : `Live from kings ${source.host() ? "host" : "serve"}. `,
    source.selection),
  ];
}
