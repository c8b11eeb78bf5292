/* What several views show of a league: its terms, how it ranks, and a team's versions. */
/** @import {Host, Version} from "./types.js" */
import { html } from "./dom.js";
import { countText, dateText, percentText } from "./format.js";
import { card, dataTable, eloCell, emptyNote, nameTag, note, scroller } from "./widgets.js";

export const LEAGUE_RULES = `
1. The referee chooses the matches, for as long as your bot answers. A *match* is two games, with
   the seats swapped.
2. Your points are your Elo rating less its error bar, so they rise as you play more.
3. When you change your bot, change its version too. It starts from the old rating, with a wide
   error bar.
4. Each match that you miss costs 5 points, up to 500. Each match that you then play gives 5 back.
5. A match that has begun is played out or forfeited.
6. After the deadline, if there is one, a new version does not count.`;

export function leagueNote() {
  return note("Each row is a team's latest version. Its points are its Elo less the error bar, ",
    "and less 5 for each match that it has missed and not yet made up.");
}

/** When it ends and when its versions are frozen, or "". @param {Host} host */
export function termsText({ frozen, deadline, ends_at: end }) {
  return [
    frozen ? "The versions are frozen."
      : deadline && `New versions count until ${dateText(deadline)}.`,
    end && `The league ends at ${dateText(end)}.`,
  ].filter(Boolean).join(" ");
}

/** @param {Version[]} versions newest first */
export function versionsCard(versions) {
  const title = "Versions";
  const rows = versions.map(({ number, version, since, games, wins, faults, elo, error }) =>
    html("tr", { key: number },
      html("th", { scope: "row" }, nameTag(version ?? `No. ${number}`),
        html("small", {}, dateText(since))),
      html("td", { class: "number" }, countText(games)),
      html("td", { class: "number" }, percentText(wins, games)),
      html("td", { class: "number wide" }, countText(faults)),
      eloCell(elo, error)));
  return card(title, "the latest first", !rows.length ? emptyNote("None yet.")
    : scroller(title, dataTable({ class: "career versions" }, [["Version"], ["Games", "number"],
      ["Won", "number"], ["Faults", "number wide"], ["Elo", "number"]], rows)));
}
