/* All that a team needs with no internet: a bot to start from, the rules and the protocol. */
/** @import {Context, Guide, View} from "./types.js" */
import { askServer } from "./api.js";
import { html } from "./dom.js";
import { capitalized } from "./format.js";
import { LEAGUE_RULES } from "./league.js";
import { markdown } from "./markdown.js";
import { queryParams } from "./route.js";
import { card, note, textLink } from "./widgets.js";

const LADDER_RULES = `
1. Every team starts on 8 points.
2. A *match* is two games, with the seats swapped. A team wins it only by winning both.
3. The winner takes half of the loser's points. At 1–1 no points change hands.
4. After their first match, two teams each gain 1 point, whatever the result.
5. Two teams play five matches at most.
6. A team can be challenged while its bot answers and it has marked itself available.
7. A team whose points round to 0.00 is out.
8. Teams may change their bots at any time. The top few play a knockout at the end.

A challenge to a busy team waits its turn. If a bot is absent when its match comes up, the challenge
lapses and nothing changes. Once the first game has begun, the match is played out or forfeited.`;

/** @type {Guide | undefined} it never changes */
let guide;

/** @returns {Promise<Guide>} */
export async function loadGuide() {
  return guide ??= await askServer("guide");
}

/** @param {Guide["starters"][number]} starter */
function starterItem({ language, file, run }) {
  return html("li", {},
    html("div", { class: "line" }, html("b", {}, capitalized(language)),
      html("a", {
        class: "button last", href: `api/starter?${queryParams({ language })}`, download: file,
      }, `Download ${file}`)),
    html("pre", {}, run));
}

/** @param {Context} context @returns {Promise<View>} */
export async function guideView({ source }) {
  const { rules, starters } = await loadGuide(), format = source.host()?.format ?? "ladder";
  return {
    title: "Guide",
    body: html("div", { class: "narrow reading" },
      card("Start from a bot that works", null,
        html("ul", { class: "rows" }, starters.map(starterItem)),
        note("Each is one file. Start it with the line below it, and give its address on ",
          textLink("#/team", "your team's page"), ".")),
      card(`The ${format}`, null, html("div", { class: "prose" },
        markdown(format === "league" ? LEAGUE_RULES : LADDER_RULES))),
      html("section", { class: "card" }, html("div", { class: "prose" }, markdown(rules)))),
  };
}
