/* The part of a team's page that moves no points: checks, practice games and its own faults. */
/** @import {Finding, Guide, Team, Trial} from "./types.js" */
import { html } from "./dom.js";
import { BOARD_SIZES, capitalized, counted, millisText, reasonText, sentence, sizeText,
  timeText } from "./format.js";
import { form, formRow } from "./forms.js";
import { linkTo } from "./route.js";
import { askAs } from "./secrets.js";
import { card, emptyNote, icon, nameTag, note, reasonBadge, textLink } from "./widgets.js";

/** @param {Team} team @param {number} id */
function replayLink(team, id) {
  return linkTo("game", team.event, { id });
}

/** @param {Trial} trial that has no result */
function unfinishedText({ state, trouble }) {
  return state === "running" ? "Running…" : sentence(trouble ? `stopped: ${trouble}` : "stopped");
}

/** @param {Team} team @param {Finding} finding */
function findingBox(team, { check, result, detail, cause, game, curl }) {
  return html("div", { class: "finding lost" },
    html("b", {}, icon("warning"), `${capitalized(result)}: ${check}`),
    detail && html("p", {}, sentence(detail.replace(/^\w+(?=: )/, reasonText))),
    cause && html("p", {}, sentence(`likely cause: ${cause}`)),
    game !== null && html("p", {}, textLink(replayLink(team, game), "Replay, with the evidence")),
    curl && html("pre", { tabindex: 0 }, curl));
}

/** @param {Team} team @param {Trial} trial */
function checkResult(team, trial) {
  const { report } = trial;
  if (!report) return html("div", { class: "finding" }, html("b", {}, unfinishedText(trial)));
  const slowest = report.bots[0].max_reply_ms;
  const troubles = report.checks.filter(({ result }) => result !== "ok" && result !== "skipped");
  return [
    html("div", { class: report.passed ? "finding won" : "finding lost" },
      html("b", {}, icon(report.passed ? "tick" : "warning"), report.passed ? "Passed" : "Failed"),
      html("p", { class: "muted" }, `At ${timeText(trial.started_at)}.`,
        slowest !== null && ` Slowest reply: ${millisText(slowest)}.`)),
    troubles.map((finding) => findingBox(team, finding)),
    html("details", {}, html("summary", {}, `All ${counted(report.checks.length, "check")}`),
      html("ul", { class: "checklist" }, report.checks.map(({ check, result }) =>
        html("li", {}, html("span", {}, check), html("small", {}, result))))),
  ];
}

/** @param {Team} team */
export function checkCard(team) {
  const latest = team.trials.find(({ kind }) => kind === "check");
  return card("Check", "finds the usual mistakes",
    form("Check", {
      draw: (fields) => fields.button("Check my bot", { disabled: !team.url }),
      send: async () => void await askAs("team", "checks", { body: {} }),
    }),
    latest && html("div", { key: latest.id, class: "stack check", role: "status" },
      checkResult(team, latest)));
}

/** @param {Team} team @param {Trial} trial */
function practiceItem(team, trial) {
  const { id, opponent, game, won } = trial;
  return html("li", { key: id },
    html("div", { class: "line" },
      game !== null && html("b", { class: won ? "change won" : "change lost" },
        won ? "Won" : "Lost"),
      html("small", {}, game === null ? "Against" : "against"), nameTag(opponent ?? ""),
      html("small", { class: "last" }, timeText(trial.started_at)),
      game !== null && textLink(replayLink(team, game), "Replay")),
    game === null && html("small", {}, unfinishedText(trial)));
}

/** @param {Team} team @param {Guide["strategies"]} strategies */
export function practiceCard(team, strategies) {
  const games = team.trials.filter(({ kind }) => kind === "play");
  /** @type {[string, string][]} */
  const sizes = BOARD_SIZES.map((size) => [`${size}`, sizeText(size)]);
  return card("Practice", "moves no points",
    form("Practice", {
      keepsDrafts: true,
      draw: (fields) => [
        formRow(
          fields.select("Against", { name: "opponent" },
            strategies.map(({ name }) => [name, name])),
          fields.select("You move", { name: "seat" }, [["first", "First"], ["second", "Second"]]),
          fields.select("Board", { name: "size" }, sizes)),
        html("small", {}, (strategies.find(({ name }) => name === fields.value("opponent"))
          ?? strategies[0]).summary),
        fields.button("Play a game", { disabled: !team.url }),
      ],
      async send({ opponent, seat, size }) {
        await askAs("team", "practice", { body: { opponent, seat, size: Number(size) } });
      },
    }),
    team.url && note("Or ", textLink("#/play?own=1", "play it by hand"), "."),
    html("ul", { class: "rows practice" }, games.map((trial) => practiceItem(team, trial))));
}

/** @param {Team} team */
export function ownFaultsCard(team) {
  return card("Your faults", "only you see the replies",
    !team.faults.length && emptyNote("None."),
    html("ul", { class: "faults" }, team.faults.map(({ game, reason, detail, ended_at: at }) =>
      html("li", { key: game }, html("a", { href: replayLink(team, game) },
        html("div", { class: "line" }, reasonBadge(reason),
          html("small", { class: "last" }, `${timeText(at)} · #${game}`)),
        html("small", {}, detail))))));
}
