/* Everyone against everyone, as a heat map. */
/** @import {Context, Rating, View} from "./types.js" */
import { html } from "./dom.js";
import { countText, cssShare, isolated } from "./format.js";
import { linkTo } from "./route.js";
import { botLink, card, emptyNote, note, ratingLabel, scoreText, scroller } from "./widgets.js";

const MOST_ROOMY = 12; // with room for wins and losses
const MOST_FEW = 7; // with room for level headings
const HEADING_START = 9, HEADING_END = 14; // letters kept of a long name
const ARROW_STEPS = new Map([
  ["ArrowLeft", [0, -1]], ["ArrowRight", [0, 1]], ["ArrowUp", [-1, 0]], ["ArrowDown", [1, 0]],
]);

/** The table is one stop for Tab; arrows go to the next link that way.
 * @param {KeyboardEvent & {target: Element}} event */
function moveInTable(event) {
  const step = ARROW_STEPS.get(event.key), table = event.target.closest("table");
  const cell = /** @type {HTMLTableCellElement | null} */ (event.target.closest("td, th"));
  if (!step || !table || !cell || event.altKey || event.metaKey) return;
  event.preventDefault();
  let row = cell.closest("tr")?.rowIndex ?? 0, column = cell.cellIndex, next;
  while ((next = table.rows[row += step[0]]?.cells[column += step[1]])) {
    const link = next.querySelector("a");
    if (link) return link.focus();
  }
}

/** A long name loses its middle, since names often differ only at the end. Its row has all of it.
 * @param {Rating} rating @param {string} label */
function columnHeading({ bot, rank }, label) {
  const letters = [...label], cut = letters.length - HEADING_START - HEADING_END;
  if (cut > 1) letters.splice(HEADING_START, cut, "…");
  return html("th", { key: bot, scope: "col", title: bot },
    html("div", {}, html("bdi", { class: "name" }, letters.join(""))), html("small", {}, rank));
}

/** @param {string} scope @param {string} bot @param {string} opponent
 * @param {number} wins @param {number} losses @param {boolean} isRoomy */
function heatCell(scope, bot, opponent, wins, losses, isRoomy) {
  if (wins + losses === 0) return html("td", { key: opponent, class: bot === opponent && "self" });
  const lead = (wins - losses) / (wins + losses), score = scoreText(wins, losses);
  return html("td", { key: opponent }, html("a", {
    class: lead < 0 ? "lost" : lead > 0 ? "won" : "even",
    style: { "--heat": cssShare(Math.abs(lead)) },
    tabindex: -1,
    href: linkTo("games", scope, { bot, opponent }),
    title: `${isolated(bot)} ${score} ${isolated(opponent)}`,
  }, isRoomy ? score : countText(wins)));
}

/** @param {Context} context @returns {Promise<View>} */
export async function crosstableView({ source, scope }) {
  const { ratings, crosstable } = await source.standings(scope);
  const title = "Crosstable", top = ratings.slice(0, crosstable.length);
  if (!top.length) return { title, body: card(title, null, emptyNote("No games yet.")) };
  const isRoomy = top.length <= MOST_ROOMY;
  const rows = top.map((rating, i) => {
    const { bot, rank } = rating, link = botLink(scope, bot, ratingLabel(rating, ratings));
    link.tabIndex = i ? -1 : 0;
    return html("tr", { key: bot },
      html("th", { scope: "row" }, html("div", { class: "line" }, html("small", {}, rank), link)),
      top.map((other, j) =>
        heatCell(scope, bot, other.bot, crosstable[i][j], crosstable[j][i], isRoomy)));
  });
  const looks = ["crosstable", isRoomy && "roomy", top.length <= MOST_FEW && "few"];
  const table = html("table", { class: looks.filter(Boolean).join(" "), keydown: moveInTable },
    html("thead", {}, html("tr", {}, html("td"),
      top.map((rating) => columnHeading(rating, ratingLabel(rating, ratings))))),
    html("tbody", {}, rows));
  const legend = html("div", { class: "line" }, "Lost all", html("i", { class: "heat-scale" }),
    "Won all");
  return {
    title,
    body: card(title, legend, scroller(title, table),
      note(`Each cell has the row's wins${isRoomy ? " and losses" : ""} against the column, and ` +
        "leads to those games. Arrow keys move between cells.",
      top.length < ratings.length &&
        ` These are the top ${top.length} of ${countText(ratings.length)} bots.`)),
  };
}
