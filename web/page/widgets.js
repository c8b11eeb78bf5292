/* Small parts that several views use. */
/** @import {Child, Game, Rating, Standings, View} from "./types.js" */
/** @import {Props} from "./dom.js" */
import { html, svg } from "./dom.js";
import { countText, cssShare, errorText, isFault, reasonText, shortHash,
  signed } from "./format.js";
import { linkTo } from "./route.js";
import { SEATS } from "./rules.js";

const MOST_COMPARED = 3; // two versions, and in a diff their opponent

/** Filled shapes on a 24 by 24 grid. */
export const ICONS = {
  crown: "M2 6l5.5 5L12 3l4.5 8L22 6l-2 11H4zM4 19h16v2H4z",
  start: "M5 5h3v14H5zM19 5v14L9 12z",
  back: "M16 4l2 2-6 6 6 6-2 2-8-8z",
  play: "M7 4v16l13-8z",
  pause: "M6 5h4v14H6zM14 5h4v14h-4z",
  forward: "M8 4L6 6l6 6-6 6 2 2 8-8z",
  end: "M16 5h3v14h-3zM5 5v14l10-7z",
  theme: "M12 3a9 9 0 100 18 9 9 0 000-18zm0 2a7 7 0 010 14z",
  screen: "M2 4h20v13h-9v2h4v2H7v-2h4v-2H2zm2 2v9h16V6z",
  expand: "M4 4h6v2H6v4H4zM14 4h6v6h-2V6h-4zM4 14h2v4h4v2H4zM18 14h2v6h-6v-2h4z",
  close: "M6 4.5l6 6 6-6L19.5 6l-6 6 6 6-1.5 1.5-6-6-6 6L4.5 18l6-6-6-6z",
  warning: "M12 2l11 19H1zm-1 7v6h2V9zm0 8v2h2v-2z",
  tick: "M9 15.5L19.5 5l2 2L9 19.5l-6.5-6.5 2-2z",
  book: "M2 4h7a3 3 0 012 1v15a4 4 0 00-2-1H2zM22 4h-7a3 3 0 00-2 1v15a4 4 0 012-1h7z",
  flag: "M5 3h15l-3 5 3 5H7v8H5z",
};

/** @param {keyof typeof ICONS} name */
export function icon(name) {
  return svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" },
    svg("path", { d: ICONS[name] }));
}

/** @param {keyof typeof ICONS} name @param {string} label @param {() => void} click */
export function iconButton(name, label, click, shortcut = "") {
  const title = shortcut ? `${label} (${shortcut})` : label;
  return html("button", { class: "button square", "aria-label": label, title, click }, icon(name));
}

/** A stranger's name, cut short if it must be. @param {string} name */
export function nameTag(name) {
  return html("bdi", { class: "name", title: name }, name);
}

/** @param {string} scope @param {string} bot */
export function botLink(scope, bot, text = bot) {
  return html("a", { class: "bot", href: linkTo("bot", scope, { bot }) }, nameTag(text));
}

/** A link among other words. @param {string} href @param {string} text */
export function textLink(href, text) {
  return html("a", { class: "link", href }, text);
}

/** Marks a bot that plays no more.
 * @param {{disqualified: boolean, withdrawn: boolean, out?: boolean}} bot */
export function standingTag({ disqualified, withdrawn, out }) {
  const text = disqualified ? "disqualified" : withdrawn ? "withdrawn" : out && "out";
  return text && html("span", { class: "tag" }, text);
}

/** A game's players, as the scope knows them. @param {Game} game @param {string} scope */
export function botsOf(game, scope) {
  return scope ? [game.first, game.second] : [game.first_bot, game.second_bot];
}

/** The same for people. A gate's `mine` and `mine#2` go by their versions.
 * @param {Game} game @param {string} scope */
export function playersOf(game, scope) {
  const { first, second, first_bot, second_bot } = game;
  const areVersions = (first === `${second}#2` || second === `${first}#2`) &&
    first_bot !== second_bot;
  return botsOf(game, areVersions ? "" : scope).map(shortHash);
}

/** Likewise for a row of the standings. @param {Rating} rating @param {Rating[]} ratings */
export function ratingLabel({ bot, version }, ratings) {
  const name = bot.replace(/#2$/, "");
  const hasTwin = ratings.length <= MOST_COMPARED && ratings.some((other) =>
    other.bot !== bot && other.bot.replace(/#2$/, "") === name && other.version !== version);
  return shortHash(hasTwin && version ? `${name}@${version}` : bot);
}

/** A disc for the first mover and a square for the second, as on the board.
 * @param {string} seat */
export function seatMark(seat) {
  return html("span", { class: `seat ${seat}`, role: "img", "aria-label": `Moves ${seat}` });
}

/** A line for each player, with the winner's in bold. @param {Game} game @param {string} scope */
export function playerLines(game, scope) {
  return playersOf(game, scope).map((name, seat) =>
    html("div", { class: game.winner_seat === SEATS[seat] ? "line winner" : "line muted" },
      seatMark(SEATS[seat]), nameTag(name)));
}

/** @param {number | null} elo @param {number | null} error */
export function eloCell(elo, error) {
  return html("td", { class: "number elo" }, elo === null ? html("small", {}, "unrated")
    : [signed(elo), html("small", {}, ` ${errorText(error)}`)]);
}

/** @param {Rating} rating */
export function rankBadge({ rank, games, tiebreak }) {
  return html("span", {
    class: rank <= 3 && games ? `rank medal-${rank}` : "rank",
    title: tiebreak === "shared" && "A shared rank",
    "data-shared": tiebreak === "shared",
  }, rank);
}

/** The points that it did not play for. @param {Rating} rating @param {Standings} standings */
export function byePoints({ points, adjustment, wins }, { ladder, league }) {
  return ladder || league ? 0 : (points ?? 0) - adjustment - wins;
}

/** @param {string} reason */
export function reasonBadge(reason) {
  return html("span", { class: isFault(reason) ? "reason fault" : "reason" },
    isFault(reason) && icon("warning"), reasonText(reason));
}

/** @param {string} title @param {Child} aside @param {Child[]} children */
export function card(title, aside, ...children) {
  return html("section", { class: "card", key: title },
    html("header", {}, html("h2", {}, title), aside && html("div", { class: "aside" }, aside)),
    ...children);
}

/** @param {Child[]} children */
export function note(...children) {
  return html("p", { class: "note" }, ...children);
}

/** @param {Child[]} children */
export function emptyNote(...children) {
  return html("p", { class: "empty" }, ...children);
}

/** @param {string} title @param {Child[]} text @returns {View} */
export function messageView(title, ...text) {
  const body = html("section", { class: "card message" },
    icon("crown"), html("h2", {}, title), html("p", {}, ...text));
  return { title, body };
}

/** @param {[label: string, value: Child, detail?: Child][]} figures */
export function figureTiles(figures) {
  return html("dl", { class: "tiles" }, figures.map(([label, value, detail]) =>
    html("div", {}, html("dt", {}, label),
      html("dd", {}, value, detail && html("small", {}, " ", detail)))));
}

/** @param {Props} props @param {[title: string, classes?: string][]} columns @param {Child} rows */
export function dataTable(props, columns, rows) {
  return html("table", props,
    html("thead", {}, html("tr", {},
      columns.map(([title, classes]) => html("th", { scope: "col", class: classes }, title)))),
    html("tbody", {}, rows));
}

/** A box that scrolls by itself, by keyboard too. @param {string} label @param {Child} content */
export function scroller(label, content) {
  return html("div", { class: "scroller", tabindex: 0, role: "group", "aria-label": label },
    content);
}

/** Wins, solid, and losses, hatched. @param {number} wins @param {number} losses */
export function scoreBar(wins, losses, whole = wins + losses) {
  return html("div", { class: "score-bar", "aria-hidden": "true" },
    wins > 0 && html("i", { class: "won", style: { width: cssShare(wins / whole) } }),
    losses > 0 && html("i", { class: "lost", style: { width: cssShare(losses / whole) } }));
}

/** @param {number} wins @param {number} losses */
export function scoreText(wins, losses) {
  return `${countText(wins)}–${countText(losses)}`;
}

/**
 * A drop-down list that follows a link when it is changed.
 * @param {Props} props @param {string} value @param {[value: string, text: string][]} options
 * @param {(value: string) => string} linkFor
 */
export function chooser(props, value, options, linkFor) {
  const all = options.some(([each]) => each === value) ? options : [...options, [value, value]];
  /** @param {{target: HTMLSelectElement}} event */
  const change = ({ target }) => location.assign(linkFor(target.value));
  const select = html("select", { ...props, value, change },
    all.map(([each, text]) => html("option", { key: each, value: each }, text)));
  select.value = value;
  return select;
}

/** @param {Child} summary @param {[text: string, href: string | false][]} links */
export function pager(summary, links) {
  return html("nav", { class: "pager", "aria-label": "Pages" }, html("span", {}, summary),
    links.some(([, href]) => href) && links.map(([text, href]) =>
      html("a", { class: "button", href, "aria-disabled": !href && "true" }, text)));
}
