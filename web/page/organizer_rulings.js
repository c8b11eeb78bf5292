/* The organizer's rulings: the forms that make them, and the record of those made. */
/** @import {Action, Child, Desk, Tournament} from "./types.js" */
/** @import {Form} from "./forms.js" */
import { html } from "./dom.js";
import { byName, isFault, isolated, REASONS, sentence, timeText } from "./format.js";
import { copyField, form, formRow } from "./forms.js";
import { termsText } from "./league.js";
import { askAs, secretLink } from "./secrets.js";
import { Refusal } from "./source.js";
import { card, emptyNote, icon, nameTag, scroller } from "./widgets.js";

const USUAL_FINALISTS = 4;

/** @typedef {(fields: Form, desk: Desk, tournaments: Tournament[]) => Child} Field */

/** @type {Field} */
function teamField(fields, { teams }) {
  /** @type {[string, string][]} */
  const names = teams.map(({ name }) => name).sort(byName).map((name) => [name, name]);
  return fields.select("Team", { name: "name", required: true }, [["", "Choose…"], ...names]);
}

/** @type {Field} */
function urlField(fields) {
  return fields.input("A URL, or a shipped strategy",
    { name: "url", required: true, autocapitalize: "none", spellcheck: "false" });
}

/** @type {Field} */
function reasonField(fields) {
  return fields.select("Fault", { name: "reason" }, [...REASONS].filter(([each]) => isFault(each)));
}

/** @type {Field} */
function tournamentField(fields, { name, final }) {
  return final && fields.select("In", { name: "tournament" }, [[final, final], [name, name]]);
}

/** @type {Field} */
function rehearsalField(fields, { name, final }, tournaments) {
  /** @type {[string, string][]} */
  const others = tournaments.filter((each) => each.name !== name && each.name !== final)
    .filter(({ kind }) => kind !== "gate").map((each) => [each.name, each.name]);
  return fields.select("Tournament", { name: "tournament", required: true },
    [["", "Choose…"], ...others]);
}

/** @type {Field} */
function pastRulingField(fields, { reversible }) {
  /** @type {[string, string][]} */
  const rulings = reversible.map(({ id, tournament, detail }) =>
    [`${id}`, `${id}. ${isolated(tournament)}: ${detail}`]);
  return fields.select("Which", { name: "id", required: true }, [["", "Choose…"], ...rulings]);
}

/** @param {string} name @returns {Field} */
function pointsField(name) {
  return (fields) => fields.input("Points", { name, type: "number", min: 1, required: true });
}

/** @param {string} label @param {string} name @returns {Field} */
function textField(label, name, required = true) {
  return (fields) => fields.input(label, { name, required });
}

/** @type {{label: string, action: string, effect: string, fields: Field[], needsNote?: true}[]} */
const RULINGS = [{
  label: "Give a team a new link", action: "new-link", fields: [teamField],
  effect: "Its old link stops working.",
}, {
  label: "Rename a team", action: "rename",
  fields: [teamField, textField("New name, if you like", "new_name", false)],
  effect: "The team keeps its points and its link. Without a new name, it gets a number.",
}, {
  label: "Change an address", action: "set-url",
  fields: [teamField, urlField, textField("Version, if you like", "version", false),
    tournamentField],
  effect: "The team's next games are played there, and no longer bear its old version.",
}, {
  label: "Add a team", action: "add", fields: [textField("Name", "name"), urlField],
  effect: "To let its members in, give it a new link afterwards.",
}, {
  label: "Withdraw a team", action: "withdraw", fields: [teamField, tournamentField],
  effect: "It plays no more, and keeps its results.",
}, {
  label: "Disqualify a team", action: "disqualify", fields: [teamField, tournamentField],
  effect: "It plays no more and is ranked last. Its games count for nobody, and teams get back " +
    "the points that they lost to it. In the final, its latest tie goes to its opponent.",
  needsNote: true,
}, {
  label: "Give points", action: "points", fields: [teamField, pointsField("add")],
  effect: "They count toward its rank, and cannot be lost in a match.", needsNote: true,
}, {
  label: "Take points", action: "points", fields: [teamField, pointsField("take")],
  effect: "Its rank falls, and its matches are worth as much as before.", needsNote: true,
}, {
  label: "Void games", action: "void",
  fields: [textField("The games' numbers", "games"), tournamentField],
  effect: "They stop counting, and the points are worked out again.", needsNote: true,
}, {
  label: "Void a team's faults", action: "void", fields: [teamField, reasonField, tournamentField],
  effect: "The games that it lost in this way stop counting, and the points are worked out again.",
  needsNote: true,
}, {
  label: "Hide a rehearsal", action: "hide", fields: [rehearsalField],
  effect: "It leaves these pages and the ratings of all history. Nothing is deleted.",
}, {
  label: "Undo a ruling", action: "undo", fields: [pastRulingField],
  effect: "A disqualification, a change of points, a new name or a hiding is reversed.",
}];

/** @param {string} text such as "12, #13" */
function gameNumbers(text) {
  if (!/^[\d\s,#]+$/.test(text)) throw new Refusal("give the games as numbers, such as 12, 13");
  return text.match(/\d+/g)?.map(Number) ?? [];
}

/** Sends what is not empty, and says what was done. @param {Record<string, unknown>} values */
async function rule(values) {
  const body = Object.fromEntries(Object.entries(values).filter(([, value]) => value));
  /** @type {{done: string[], token?: string}} */
  const { done, token } = await askAs("organizer", "rulings", { body });
  return [...done.map((text) => html("p", {}, sentence(text))),
    token && copyField("The team's new link, shown only now", secretLink("team", token))];
}

/** @param {Form} fields */
function noteField(fields, required = false) {
  return fields.input(required ? "Note" : "Note, if you like", { name: "note", required });
}

/** @param {Desk} desk @param {Tournament[]} tournaments */
export function rulingCard(desk, tournaments) {
  const rulingOf = (/** @type {string} */ label) =>
    RULINGS.find((each) => each.label === label) ?? RULINGS[0];
  return card("Make a ruling", null, form("Ruling", {
    draw(fields) {
      const ruling = rulingOf(fields.value("ruling"));
      return [
        fields.select("Ruling", { name: "ruling" }, RULINGS.map(({ label }) => [label, label])),
        html("small", {}, ruling.effect),
        formRow(...ruling.fields.map((field) => field(fields, desk, tournaments))),
        noteField(fields, ruling.needsNote),
        fields.button(ruling.label),
      ];
    },
    send: ({ ruling, games, add, take, id, ...values }) => rule({
      ...values, action: rulingOf(ruling).action, games: games && gameNumbers(games),
      add: Number(add), take: Number(take), id: Number(id),
    }),
  }));
}

/** @param {Desk} desk */
export function switchesForm(desk) {
  const { registration, paused, state, format, frozen } = desk;
  return form("Event", {
    draw(fields) {
      /** @param {string} label @param {string} value */
      const button = (label, value) =>
        fields.button(label, { class: "button", name: "action", value });
      return [
        // Enter in a field presses a form's first button, unless that one is disabled.
        html("button", { disabled: true, hidden: true }),
        noteField(fields),
        format === "league" && html("small", {}, termsText(desk)),
        html("div", { class: "pills" },
          paused ? button("Resume", "resume") : button("Pause", "pause"),
          state === "league" && (frozen ? button("Unfreeze versions", "unfreeze")
            : button("Freeze versions", "freeze")),
          state === format && (registration === "open" ? button("Close registration", "close")
            : button("Open registration", "open"))),
      ];
    },
    send: rule,
  });
}

/** @param {Desk} desk */
export function finalForm({ teams, format }) {
  const left = teams.filter(({ out, withdrawn }) => !out && !withdrawn).length;
  return form("Final", {
    draw: (fields) => [
      formRow(
        fields.input("Teams in the knockout", {
          name: "top", type: "number", min: 2, required: true,
          value: `${Math.max(2, Math.min(USUAL_FINALISTS, left))}`,
        }),
        noteField(fields)),
      html("label", { class: "line" }, fields.choice("checkbox", "third", "yes", false),
        "Play a match for third place"),
      html("label", { class: "line" }, fields.choice("checkbox", "hold", "yes", false),
        "Hold each round until I start it"),
      html("label", { class: "line" }, fields.choice("checkbox", "sure", "yes"),
        `Close the ${format} for good`),
      fields.button("Start the final"),
    ],
    send: ({ top, third, hold, note }) => rule({
      action: "final", top: Number(top), third_place: Boolean(third), hold: Boolean(hold), note,
    }),
  });
}

/** Fast bots can finish a round between the two halves of a double click. So each round has a form
 * of its own, which does not inherit the focus, and a second click does nothing.
 * @param {number} round @param {string} name */
export function roundForm(round, name) {
  const click = (/** @type {MouseEvent} */ event) => event.detail > 1 && event.preventDefault();
  return form(`Round ${round}`, {
    draw: (fields) => [
      html("p", {}, `Play is held before ${name}. The projector says “Next: ${name}” once it has ` +
        "shown all that came before."),
      fields.button([icon("play"), `Start ${name}`], { click }),
    ],
    async send() {
      await rule({ action: "start-round", round });
    },
  });
}

/** @param {Desk} desk */
export function gradeForm({ format }) {
  return form("Grades", {
    draw: (fields) => [
      formRow(
        fields.input("Benchmarks", {
          name: "benchmarks", required: true, value: "random, reference, flood",
        }),
        fields.input("Pairs against each",
          { name: "pairs", type: "number", min: 1, required: true, value: "20" })),
      html("label", { class: "line" }, fields.choice("checkbox", "sure", "yes"),
        `Close the ${format} and grade it`),
      fields.button("Start grading"),
    ],
    send: ({ benchmarks, pairs }) => rule({ action: "grade", benchmarks, pairs: Number(pairs) }),
  });
}

/** @param {Action[]} actions */
export function actionsCard(actions) {
  const title = "What has been done";
  const items = [...actions].sort((a, b) => b.id - a.id).map((each) => html("li", { key: each.id },
    html("div", { class: "line" }, html("b", {}, each.action), each.bot && nameTag(each.bot),
      html("small", { class: "last" }, `${each.actor} · ${timeText(each.at)}`)),
    each.detail && html("small", {}, each.detail),
    each.note && html("p", {}, html("q", {}, html("bdi", {}, each.note)))));
  return card(title, null, items.length
    ? scroller(title, html("ol", { class: "rows actions" }, items)) : emptyNote("Nothing yet."));
}
