/* One game, to play, step and scrub through. */
/** @import {Context, Game, View} from "./types.js" */
import { drawBoard } from "./board.js";
import { html, island, patch } from "./dom.js";
import { cssShare, dateText, isolated, millisText, sizeText } from "./format.js";
import { adviceAt, chanceText, findingBox, markBlunder } from "./replay_analysis.js";
import { scoreChart, territoryChart, timeChart } from "./replay_charts.js";
import { infoBox, logCards } from "./replay_notes.js";
import { moveList, outcomeBox, playerRows } from "./replay_parts.js";
import { linkWith, numberParam } from "./route.js";
import { territoryOf, trailsAt } from "./rules.js";
import { withSecrets } from "./secrets.js";
import { isCasual } from "./source.js";
import { card, iconButton, note, playersOf } from "./widgets.js";

const PLY_MS = 320;
const SPEEDS = [1, 2, 4, 0.5];
const LINK_DELAY_MS = 150; // browsers limit how often the address may change

class Replay {
  /** @param {Context} context @param {Game} game @param {AbortSignal} gone */
  constructor(context, game, gone) {
    this.context = context;
    this.game = game;
    this.isCasual = isCasual(context.source, game);
    this.scope = context.scope && game.tournament;
    this.ply = numberParam(context.params, "ply", 0, game.plies, game.plies);
    this.showsTerritory = context.params.get("territory") === "1";
    this.speed = SPEEDS[0];
    this.playTimer = this.linkTimer = 0;
    this.hash = location.hash;
    this.land = Array.from({ length: game.plies + 1 },
      (_, ply) => territoryOf(game.size, trailsAt(game, ply)).map(({ length }) => length));
    this.moves = moveList(game, (ply) => this.go(ply));
    markBlunder(game, this.moves.buttons);
    this.parts = {
      board: html("div"),
      players: html("div"),
      info: html("div"),
      outcome: html("div", { "aria-live": "polite" }),
      chance: html("p", { class: "note chance" }),
      controls: html("div", { class: "controls" }),
      charts: html("div", { class: "halves charts" }),
    };
    document.addEventListener("keydown", (event) => this.press(event), { signal: gone });
    gone.addEventListener("abort", () => [this.playTimer, this.linkTimer].forEach(clearTimeout));
  }

  /** @param {HTMLElement} host */
  mount(host) {
    const { game, parts: { board, players, info, outcome, chance, controls, charts } } = this;
    const seek = (/** @type {number} */ share) => this.go(Math.round(share * game.plies));
    const facts = [sizeText(game.size), this.isCasual ? "casual" : `round ${game.round}`,
      game.void && "void", dateText(game.ended_at)];
    if (game.analysis && game.analysis.verdict !== "no_moves") {
      const evaluation = card(game.analysis.chances ? "Chance of winning" : "Evaluation",
        "dashed is an estimate, solid is proven", scoreChart(game, game.analysis, seek),
        game.analysis.chances && chance);
      evaluation.classList.add("evaluation");
      charts.append(evaluation);
    }
    if (game.plies > 0) {
      charts.append(
        card("Territory", "open squares each king reaches first", territoryChart(this.land, seek)),
        card("Time for each move", game.timeout_ms && `limit ${millisText(game.timeout_ms)}`,
          timeChart(game, seek)));
    }
    host.append(
      html("div", { class: "table-top" }, board,
        card(`Game ${game.id}`, facts.filter(Boolean).join(" · "),
          players, this.moves.list, findingBox(game, this.scope, (ply) => this.go(ply)), info,
          outcome, controls)),
      charts,
      ...logCards(game, this.scope).flatMap((each) => each || []),
      html("div", { class: "keys" }, note([["← →", "step"], ["Home End", "jump"],
        ["Space", "play"], ["S", "speed"], ["T", "territory"]].map(([keys, action]) =>
        html("span", {}, keys.split(" ").map((key) => html("kbd", {}, key)), ` ${action}`)))));
    this.draw();
  }

  controlRows() {
    const { ply, game: { plies } } = this;
    return [
      html("div", { class: "line" },
        html("input", {
          type: "range", min: 0, max: plies, value: ply, "aria-label": "Ply",
          input: ({ target }) => this.go(Number(target.value)),
        }),
        html("span", { class: "position" }, `${ply} / ${plies}`)),
      html("div", { class: "line buttons" },
        iconButton("start", "Start", () => this.go(0), "Home"),
        iconButton("back", "Back", () => this.go(this.ply - 1), "←"),
        iconButton(this.playTimer ? "pause" : "play", this.playTimer ? "Pause" : "Play",
          () => this.togglePlay(), "Space"),
        iconButton("forward", "Forward", () => this.go(this.ply + 1), "→"),
        iconButton("end", "End", () => this.go(plies), "End"),
        html("button", { class: "button speed", title: "Speed (S)", click: () => this.nextSpeed() },
          `${this.speed}×`),
        html("button", {
          class: "button", "aria-pressed": `${this.showsTerritory}`,
          click: () => this.toggleTerritory(),
        }, "Territory")),
    ];
  }

  draw() {
    const { game, scope, ply, parts, moves: { list, buttons } } = this;
    patch(parts.board, drawBoard(game, ply,
      { coordinates: true, territory: this.showsTerritory, advice: adviceAt(game, ply) }));
    patch(parts.players, playerRows(game, scope, ply, this.land[ply], !this.isCasual));
    patch(parts.info, infoBox(game, ply));
    patch(parts.outcome, ply === game.plies && outcomeBox(game, scope));
    parts.chance.textContent = chanceText(game, scope, ply);
    patch(parts.controls, this.controlRows());
    parts.charts.style.setProperty("--cursor", cssShare(ply / (game.plies || 1)));
    list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const current = buttons[ply - 1];
    current?.setAttribute("aria-current", "step");
    list.scrollTop = current ? current.offsetTop - list.clientHeight / 2 : 0;
  }

  /** Draws, and soon puts the position in the link. */
  changed() {
    this.draw();
    clearTimeout(this.linkTimer);
    this.linkTimer = window.setTimeout(() => {
      if (location.hash !== this.hash) return; // the reader is on the way elsewhere
      const changes = { ply: this.ply, territory: this.showsTerritory ? 1 : null };
      history.replaceState(history.state, "", linkWith(this.context, changes));
      this.hash = location.hash;
    }, LINK_DELAY_MS);
  }

  /** @param {number} ply */
  go(ply, keepsPlaying = false) {
    this.ply = Math.max(0, Math.min(this.game.plies, ply));
    clearTimeout(this.playTimer);
    this.playTimer = keepsPlaying && this.ply < this.game.plies
      ? window.setTimeout(() => this.go(this.ply + 1, true), PLY_MS / this.speed) : 0;
    this.changed();
  }

  togglePlay() {
    if (this.playTimer) this.go(this.ply);
    else this.go(this.ply === this.game.plies ? 0 : this.ply + 1, true);
  }

  nextSpeed() {
    this.speed = SPEEDS[(SPEEDS.indexOf(this.speed) + 1) % SPEEDS.length];
    this.draw();
  }

  toggleTerritory() {
    this.showsTerritory = !this.showsTerritory;
    this.changed();
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const { key, target } = event;
    const theirs = key === " " ? "select, pre, button:not([tabindex])" : "select, pre";
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (target instanceof Element && target.matches(theirs)) return;
    const action = new Map([
      ["arrowleft", () => this.go(this.ply - (event.shiftKey ? 10 : 1))],
      ["arrowright", () => this.go(this.ply + (event.shiftKey ? 10 : 1))],
      ["home", () => this.go(0)],
      ["end", () => this.go(this.game.plies)],
      [" ", () => this.togglePlay()],
      ["s", () => this.nextSpeed()],
      ["t", () => this.toggleTerritory()],
    ]).get(key.toLowerCase());
    if (action) event.preventDefault();
    action?.();
  }
}

/** @param {Context} context @returns {Promise<View>} */
export async function replayView(context) {
  const game = await context.source.game(context.params.get("id") ?? "");
  const key = `${context.visit} ${game.id} ${game.void} ${game.analysis?.nodes}`;
  return {
    title: `Game ${game.id}: ${playersOf(game, context.scope).map(isolated).join(" – ")}`,
    body: island({ key, class: "replay" },
      async (host, gone) => {
        const shown = context.source.host() ? await withSecrets(game) : game;
        new Replay(context, shown, gone).mount(host);
      }),
  };
}
