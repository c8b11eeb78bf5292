/* As much Markdown as the manual's page on the protocol uses: headings, paragraphs, flat lists,
 * tables and code. Links lead to other pages of the manual, so only their text is kept. */
/** @import {Child} from "./types.js" */
import { html } from "./dom.js";
import { scroller } from "./widgets.js";

const SPANS = /`([^`]+)`|\*\*([^*]+)\*\*|\*([^*]+)\*|\[([^\]]+)\]\([^)]*\)|([^`*[]+|.)/gs;
const BLOCKS = /^```.*\n[^]*?^```$|(?:^.+\n?)+/gm;
const LIST_MARK = /^(?:-|\d+\.) /m;

/** @param {string} text @returns {(Node | string)[]} */
function inline(text) {
  return [...text.matchAll(SPANS)].flatMap(([, code, strong, emphasis, link, plain]) => {
    if (code) return html("code", {}, code);
    if (strong) return html("strong", {}, inline(strong));
    if (emphasis) return html("em", {}, inline(emphasis));
    return link ? inline(link) : plain;
  });
}

/** @param {string[]} lines */
function table([head, , ...rows]) {
  /** @param {"th" | "td"} tag @param {string} line */
  const row = (tag, line) => html("tr", {}, line.split(/(?<!\\)\|/).slice(1, -1)
    .map((cell) => html(tag, {}, inline(cell.trim().replaceAll("\\|", "|")))));
  return scroller("Table", html("table", {},
    html("thead", {}, row("th", head)), html("tbody", {}, rows.map((line) => row("td", line)))));
}

/** @param {string} text */
function block(text) {
  const lines = text.split("\n"), heading = /^(#+) (.*)/s.exec(text);
  if (heading) return html(heading[1] === "#" ? "h2" : "h3", {}, inline(heading[2]));
  if (text.startsWith("```")) return html("pre", {}, lines.slice(1, -1).join("\n"));
  if (text.startsWith("|")) return table(lines);
  if (!LIST_MARK.test(lines[0])) return html("p", {}, inline(text));
  return html(text.startsWith("-") ? "ul" : "ol", {},
    text.split(LIST_MARK).slice(1).map((item) => html("li", {}, inline(item))));
}

/** @param {string} text @returns {Child} */
export function markdown(text) {
  return [...text.matchAll(BLOCKS)].map(([each]) => block(each.trimEnd()));
}
