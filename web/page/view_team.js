/* A team's own page. The cards come in the order in which a new team needs them. */
/** @import {Context, Host, Opponent, Team, View} from "./types.js" */
/** @import {Form} from "./forms.js" */
import { html } from "./dom.js";
import { counted, isolated, pointsText, sentence, signed } from "./format.js";
import { copyField, form, resetForms } from "./forms.js";
import { matchList } from "./ladder.js";
import { termsText, versionsCard } from "./league.js";
import { linkTo } from "./route.js";
import { askAs, secretLink, signIn, tokenOf } from "./secrets.js";
import { botCard, changeTeam } from "./team_bot.js";
import { checkCard, ownFaultsCard, practiceCard } from "./team_trials.js";
import { loadGuide } from "./view_guide.js";
import { card, emptyNote, messageView, nameTag, note, scroller, standingTag,
  textLink } from "./widgets.js";

const BUSY_POLL_MS = 1000;
const IDLE_POLL_MS = 4000;
const MOST_MATCHES = 5;
/** @type {[value: Team["available"], label: string, meaning: string][]} */
const AVAILABILITIES = [
  ["no", "No", "Nobody can challenge you."],
  ["once", "For one match", "You can be challenged. After your next match this goes back to No."],
  ["always", "Always", "You can be challenged whenever your bot answers."],
];

/** @type {string | null} whose drafts the forms hold */
let shownToken = null;

/** @param {string} token @param {boolean} isNew */
function linkCard(token, isNew) {
  const field = copyField("Secret link", secretLink("team", token));
  return card(isNew ? "You are in. Keep this link" : "Your secret link", null,
    html("div", { class: "stack" },
      html("p", {}, "Share it with your teammates only: whoever has it acts for your team. ",
        "If it is lost or leaks, the organizer can make a new one."),
      isNew ? field : html("details", {}, html("summary", {}, "Show the link"), field)));
}

/** @param {Team} team @param {boolean} isLeague */
function availabilityCard({ available, answers }, isLeague) {
  const title = isLeague ? "Available to play" : "Available to be challenged";
  return card(title, null, form("Availability", {
    draw: (fields) => [
      html("div", { class: "pills" }, AVAILABILITIES.map(([value, label]) => fields.button(label,
        { class: "button", name: "available", value, "aria-pressed": `${value === available}` }))),
      html("small", {}, isLeague ? "You get matches while you are available and your bot answers."
        : available !== "no" && !answers ? "Nobody can challenge you until your bot answers."
          : AVAILABILITIES.find(([value]) => value === available)?.[2]),
    ],
    send: changeTeam,
  }));
}

/** @param {Form} fields @param {Opponent} opponent */
function opponentItem(fields, { name, points, matches, busy, to_win, to_lose, bonus }) {
  const facts = [`${pointsText(points)} points`, `${matches} of ${MOST_MATCHES} matches`,
    busy && "busy"];
  /** @param {string} label @param {string} tone @param {number} change */
  const stake = (label, tone, change) =>
    html("span", {}, `${label} `, html("b", { class: `change ${tone}` }, signed(change, 2)));
  return html("li", { key: name }, html("label", {},
    fields.choice("radio", "opponent", name),
    html("div", {}, nameTag(name), html("small", {}, facts.filter(Boolean).join(" · ")),
      html("small", { class: "stakes" }, stake("Win", "won", to_win + bonus),
        stake("1–1", "", bonus), stake("Lose", "lost", bonus - to_lose)))));
}

/** The list moves as points do, so it takes one tap to choose and another to challenge.
 * @param {Team} team */
function challengeCard({ opponents }) {
  const sorted = [...opponents].sort((a, b) => b.points - a.points);
  const open = sorted.filter((each) => each.can_challenge);
  const closed = sorted.filter((each) => !each.can_challenge);
  return card("Challenge", "win both games to take half their points",
    form("Challenge", {
      draw(fields) {
        if (!open.length) return html("p", { class: "muted" }, "Nobody can be challenged now.");
        const chosen = open.find(({ name }) => name === fields.value("opponent"));
        return [
          scroller("Opponents", html("ul", { class: "opponents" },
            open.map((opponent) => opponentItem(fields, opponent)))),
          fields.button(nameTag(chosen ? `Challenge ${isolated(chosen.name)}` : "Choose a team"),
            { disabled: !chosen }),
        ];
      },
      send: async (body) => void await askAs("team", "challenges", { body }),
    }),
    closed.length > 0 && html("details", { class: "stack" },
      html("summary", {}, `${counted(closed.length, "team")} that you cannot challenge now`),
      html("ul", { class: "checklist" }, closed.map(({ name, why_not: why }) =>
        html("li", { key: name }, nameTag(name), html("small", {}, sentence(why ?? "")))))));
}

/** @param {Team} team */
function ownMatchesCard({ event, name, matches }) {
  return card("Your matches",
    matches.length > 0 && html("a", { href: linkTo("matches", event, { bot: name }) }, "All"),
    matches.length ? scroller("Your matches", matchList(event, matches)) : emptyNote("None yet."));
}

/** @param {Team} team @param {Host} host */
function noticeText({ out, withdrawn, disqualified, versions: [latest] }, host) {
  const { format, state, paused, graded } = host;
  if (disqualified) return "The organizer has disqualified your team.";
  if (withdrawn) return "The organizer has withdrawn your team.";
  if (state === "final") {
    return `The ${format} is closed. ${graded ? "Your bot is being graded, so keep it"
      : "If you are in the final, keep your bot"} running.`;
  }
  if (state !== format) return `The ${format} is closed.`;
  if (typeof latest?.late_version === "string") {
    return "Your bot gives another version than it did at the deadline, so its games count as " +
      "missed. Run the earlier version again, or ask the organizer for an extension.";
  }
  if (out) return "Your team is out of points. You can still check your bot and practise.";
  return paused ? "The organizer has paused the event. Matches wait until it resumes."
    : termsText(host);
}

/** @param {Team} team @param {Host} host */
function teamNotice(team, host) {
  const text = noticeText(team, host);
  return text && html("div", { key: "notice", class: "card notice" }, note(text));
}

/** @param {Context} context @returns {Promise<View>} */
export async function teamView({ source, params }) {
  /** @type {Team | null} */
  const team = await signIn("team", params);
  if (!team) {
    return messageView("Open your team's secret link",
      "This browser has no link that works. Ask a teammate for it, or the organizer for a new ",
      "one. If you have no team yet, ", textLink("#/join", "join"), ".");
  }
  const { strategies } = await loadGuide(), host = /** @type {Host} */ (source.host());
  const token = tokenOf("team") ?? "", isNew = params.has("new");
  if (token !== shownToken) resetForms();
  shownToken = token;
  const isBusy = team.trouble === "not_asked_yet" ||
    [...team.matches, ...team.trials].some(({ state }) => ["playing", "running"].includes(state));
  return {
    title: team.name,
    pollMs: isBusy ? BUSY_POLL_MS : IDLE_POLL_MS,
    body: [
      html("div", { key: "title", class: "bot-title" },
        html("h2", {}, html("bdi", {}, team.name)), standingTag(team),
        html("a", { class: "last own-points", href: linkTo("standings", team.event) },
          html("b", {}, pointsText(team.points, host.format === "ladder")),
          html("small", {}, " points"))),
      teamNotice(team, host),
      html("div", { key: "cards", class: "halves" },
        html("div", {}, isNew && linkCard(token, true), botCard(team),
          host.state === "ladder" && [availabilityCard(team, false), challengeCard(team)],
          host.state === "league" && availabilityCard(team, true),
          host.format === "league" && versionsCard(team.versions)),
        html("div", {}, ownMatchesCard(team), checkCard(team), practiceCard(team, strategies),
          ownFaultsCard(team), !isNew && linkCard(token, false))),
    ],
  };
}
