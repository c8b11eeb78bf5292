/* A bot's versions side by side, on its page. */
/** @import {BotVersion, Rating} from "./types.js" */
import { html } from "./dom.js";
import { countText, millisText, percentText } from "./format.js";
import { eloAxis, errorBar } from "./plot.js";
import { linkTo } from "./route.js";
import { botLink, card, dataTable, eloCell, nameTag, note, scoreBar, scoreText, scroller,
  textLink } from "./widgets.js";

/** @param {string | null} version */
function versionText(version) {
  return version ?? "no version";
}

/** The standings rate an entrant, so they rate a version only if it was that entrant's only one.
 * @param {BotVersion} version @param {BotVersion[]} versions @param {Rating[]} ratings */
function ratingOf(version, versions, ratings) {
  const isAlone = versions.every((other) => other === version || other.bot !== version.bot);
  return (isAlone && ratings.find(({ bot }) => bot === version.bot)) || version;
}

/** Each two that have met, once, from the newer's side.
 * @param {string} scope @param {BotVersion[]} versions newest first */
function meetingRows(scope, versions) {
  return versions.flatMap((newer, index) => versions.slice(index + 1).flatMap((older) =>
    newer.against.filter(([version]) => version === older.version).map(([, wins, losses]) =>
      html("tr", {},
        html("th", { scope: "row" }, html("div", { class: "line" },
          nameTag(versionText(newer.version)), html("small", {}, "against"),
          nameTag(versionText(older.version)))),
        html("td", { class: "bars" }, scoreBar(wins, losses)),
        html("td", { class: "number" },
          html("a", { href: linkTo("games", scope, { bot: newer.bot, opponent: older.bot }) },
            scoreText(wins, losses))),
        html("td", { class: "number muted" }, percentText(wins, wins + losses))))));
}

/**
 * @param {string} scope @param {string} shown the bot whose page it is
 * @param {BotVersion[]} versions @param {Rating[]} ratings
 * @param {string | false} historyLink to where all its versions are rated on one scale
 */
export function versionsCompared(scope, shown, versions, ratings, historyLink) {
  const title = "Versions";
  const rated = versions.map((each) => ratingOf(each, versions, ratings));
  const { scale } = eloAxis(rated);
  const rows = versions.map((each, index) => {
    const { version, bot, wins, losses, faults, by_withdrawal, replies } = each;
    const counts = [countText(wins + losses), percentText(wins, wins + losses),
      countText(faults - by_withdrawal), millisText(replies.mean_ms), millisText(replies.max_ms)];
    return html("tr", { key: version ?? "" },
      html("th", { scope: "row" },
        bot === shown ? nameTag(versionText(version)) : botLink(scope, bot, versionText(version))),
      eloCell(rated[index].elo, rated[index].error),
      html("td", { class: "bars wide" }, errorBar(rated[index], scale)),
      counts.map((text) => html("td", { class: "number" }, text)));
  });
  const figures = ["Games", "Won", "Faults", "Mean reply", "Slowest"];
  const meetings = meetingRows(scope, versions);
  return card(title, "the latest to play first",
    scroller(title, dataTable({ class: "compared" }, [["Version"], ["Elo", "number"],
      ["95% interval", "wide"],
      ...figures.map((name) => /** @type {[string, string]} */ ([name, "number"]))], rows)),
    meetings.length > 0 &&
      html("table", { class: "tallies meetings" }, html("tbody", {}, meetings)),
    note(!meetings.length && "They have not played each other. ",
      "Their opponents may differ, which Elo allows for and the share won does not. ",
      historyLink && textLink(historyLink, "Compare them over all history")));
}
