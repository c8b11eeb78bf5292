/* The organizer's page: who is in and who is playing, beside everything that it can do. */
/** @import {Context, Desk, Entry, Rating, View} from "./types.js" */
/** @import {Invitation} from "./invitation.js" */
import { isLoopback, troubleTitle } from "./diagnosis.js";
import { html } from "./dom.js";
import { byName, countText, pointsText } from "./format.js";
import { copyField } from "./forms.js";
import { invitationFor, qrCode } from "./invitation.js";
import { heldRound, roundName } from "./knockout.js";
import { matchList } from "./ladder.js";
import { actionsCard, finalForm, gradeForm, roundForm, rulingCard,
  switchesForm } from "./organizer_rulings.js";
import { linkTo } from "./route.js";
import { signIn } from "./secrets.js";
import { botLink, card, emptyNote, figureTiles, icon, messageView, nameTag, rankBadge, scroller,
  standingTag, textLink } from "./widgets.js";

const POLL_MS = 2000;
const AVAILABLE_TEXTS = { no: "not available", once: "available once", always: "always available" };

/** @param {Desk} desk @param {Entry} team @param {Rating} [rating] */
function entryItem({ name: scope, format }, team, rating) {
  const { name, url, version, available, answers, trouble, detail } = team;
  return html("li", { key: name },
    html("div", { class: "line" }, rating && rankBadge(rating),
      html("b", { class: "bot" }, botLink(scope, name)),
      version && html("small", { class: "version" }, nameTag(version)), standingTag(team),
      team.playing && html("span", { class: "tag state running" }, "playing"),
      html("span", { class: "last points" }, pointsText(team.points, format === "ladder"))),
    html("small", { class: "remarks" },
      !team.withdrawn && html("span", { class: answers ? "change won" : "fault", title: detail },
        answers ? "Answers" : troubleTitle(trouble)),
      html("span", {}, AVAILABLE_TEXTS[available]), !team.has_link && html("span", {}, "no link"),
      url && html("code", {}, url)));
}

/** @param {Desk} desk @param {Rating[]} ratings */
function teamsCard(desk, ratings) {
  const ranked = new Map(ratings.map((rating) => [rating.name, rating]));
  const sorted = [...desk.teams].sort((a, b) => byName(a.name, b.name));
  return card("Teams", null, !sorted.length ? emptyNote("Nobody has joined yet.")
    : scroller("Teams", html("ul", { class: "rows entries" },
      sorted.map((team) => entryItem(desk, team, ranked.get(team.name))))));
}

/** @param {Desk} desk */
function queueCard({ name, queue }) {
  const title = "Playing and queued";
  return card(title, html("a", { href: linkTo("matches", name) }, "All matches"),
    queue.length ? scroller(title, matchList(name, queue)) : emptyNote("No match is waiting."));
}

/** @param {Desk} desk @param {Invitation | null} invitation */
function invitationCard({ name, join_code: code }, invitation) {
  return card("Invite teams",
    html("a", { href: linkTo("projector", name, { code }) }, "Projector with the QR code"),
    html("div", { class: "stack" },
      html("div", { class: "invitation" }, invitation && qrCode(invitation),
        html("div", {}, html("small", {}, "Join code"), html("code", {}, code))),
      invitation && copyField("Link for teams", invitation.link),
      isLoopback(location.hostname) && html("p", { class: "problem" }, icon("warning"),
        "These links work only on this machine. To invite others, open this page at the " +
        "address that they will use.")));
}

/** @param {Desk} desk */
function gradesCard({ state, final }) {
  return card("Grades", null, html("div", { class: "stack" },
    html("p", {}, state === "finished" ? "All games have been played. This writes the grades:"
      : "The games are being played. Afterwards, this writes the grades:"),
    final && [
      copyField("Command",
        `kings standings --tournament '${final.replaceAll("'", "'\\''")}' --grades grades.csv`),
      html("p", {}, textLink(linkTo("crosstable", final), "The results"))]));
}

/** @param {Desk} desk */
function isClosed({ state }) {
  return ["closing", "final", "finished"].includes(state);
}

/** @param {Context} context @param {Desk} desk */
async function finalCard({ source }, desk) {
  const { final } = desk, title = "The final";
  if (!isClosed(desk)) {
    return [card(title, "a knockout of the top teams", finalForm(desk)),
      card("Grades", "every team against the same benchmarks", gradeForm(desk))];
  }
  if (desk.graded) return gradesCard(desk);
  const knockout = final && await source.standings(final);
  const winner = knockout && knockout.bracket?.at(-1)?.winner;
  const held = knockout && heldRound(knockout);
  const start = held ? roundForm(held, roundName(knockout, held)) : null;
  return card(title, null, start, html("div", { class: "stack" },
    winner ? html("div", { class: "tie champion line" }, icon("crown"), nameTag(winner))
      : !held && html("p", {}, final ? "The knockout is being played."
        : `The ${desk.format} is closed. The knockout starts when the last matches have ended.`),
    final && html("p", {}, textLink(linkTo("bracket", final), "The bracket"), " · ",
      textLink(linkTo("projector", final), "On the projector"))));
}

/** @param {Context} context @returns {Promise<View>} */
export async function organizerView(context) {
  /** @type {Desk | null} */
  const desk = await signIn("organizer", context.params);
  if (!desk) {
    return messageView("Open the organizer's link", html("code", {}, "kings host"),
      " prints a new one each time it starts, and the old one stops working.");
  }
  const { teams, registration, paused, state } = desk;
  const invitation = registration === "open" ? await invitationFor(desk.join_code) : null;
  const { ratings } = await context.source.standings(desk.name);
  const final = await finalCard(context, desk);
  const count = (/** @type {(team: Entry) => boolean} */ test) =>
    countText(teams.filter(test).length);
  return {
    title: "Organizer",
    pollMs: POLL_MS,
    body: [
      isClosed(desk) && final,
      figureTiles([
        ["Teams in", count(({ out, withdrawn }) => !out && !withdrawn), `of ${teams.length}`],
        ["Answering", count(({ answers }) => answers)],
        ["Playing", count(({ playing }) => playing)],
        ["Matches queued", countText(desk.queued)],
      ]),
      html("div", { class: "halves" },
        html("div", {}, teamsCard(desk, ratings), queueCard(desk), actionsCard(desk.actions)),
        html("div", {},
          state !== "finished" && card("The event",
            `${paused ? "paused" : "running"} · registration ${registration}`, switchesForm(desk)),
          registration === "open" && invitationCard(desk, invitation),
          rulingCard(desk, context.source.tournaments()), !isClosed(desk) && final)),
    ],
  };
}
