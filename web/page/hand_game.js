/* A game that the reader is playing by hand. The referee holds it, and this asks how it stands. */
/** @import {Game} from "./types.js" */
/** @import {Request} from "./api.js" */
/** @import {Drawn, Square} from "./rules.js" */
import { askServer } from "./api.js";
import { drawBoard } from "./board.js";
import { html, patch } from "./dom.js";
import { reasonText, sentence, sizeText } from "./format.js";
import { linkTo } from "./route.js";
import { legalMoves, movesOf, SEATS, squareText, trailsAt } from "./rules.js";
import { Outage, Refusal } from "./source.js";
import { card, nameTag, seatMark } from "./widgets.js";

/**
 * @typedef {Drawn & {first: string, second: string, seat: "first" | "second",
 *     state: "waiting" | "bots_turn" | "your_turn" | "over" | "called_off",
 *     why_called_off: string | null}} HandState
 */

const BOTS_TURN_POLL_MS = 120;
/** Asking is also how the referee knows that the game has not been abandoned. */
const USUAL_POLL_MS = 2000;
const NOT_FOUND = 404;

/** The pad, row by row. Keys go by their place on the keyboard, whatever its layout. */
const PAD = [
  ["↖", "Q", -1, 1], ["↑", "W", 0, 1], ["↗", "E", 1, 1],
  ["←", "A", -1, 0], null, ["→", "D", 1, 0],
  ["↙", "Z", -1, -1], ["↓", "X", 0, -1], ["↘", "C", 1, -1],
].map((step) => step && {
  arrow: `${step[0]}\uFE0E`, letter: `${step[1]}`, dx: Number(step[2]), dy: Number(step[3]),
});

const ARROW_KEYS = new Map(
  [["ArrowUp", "KeyW"], ["ArrowLeft", "KeyA"], ["ArrowRight", "KeyD"], ["ArrowDown", "KeyX"]]);

export class HandGame {
  /** @type {HandState | undefined} */
  game;
  /** @type {Game | undefined} once it is over */
  stored;
  problem = "";
  isLeaving = false;
  timer = 0;
  /** Counts the requests, so that a slow answer cannot undo a later one. */
  asked = 0;

  /**
   * @param {string} token @param {string} scope @param {HTMLElement} host
   * @param {AbortSignal} gone
   * @param {() => void} done is called when the reader wants another game
   */
  constructor(token, scope, host, gone, done) {
    this.token = token;
    this.scope = scope;
    this.host = host;
    this.gone = gone;
    this.done = done;
    document.addEventListener("keydown", (event) => this.press(event), { signal: gone });
    gone.addEventListener("abort", () => clearTimeout(this.timer));
  }

  get hasEnded() {
    return !!this.stored || this.game?.state === "called_off";
  }

  /** @param {Request} request */
  async ask(request = {}) {
    const turn = ++this.asked;
    clearTimeout(this.timer);
    try {
      const game = await askServer("hand", { ...request, token: this.token });
      const stored = game.id ? await askServer("game", { query: { id: game.id } }) : undefined;
      if (turn === this.asked) Object.assign(this, { game, stored, problem: "" });
    } catch (error) {
      if (!(error instanceof Refusal || error instanceof Outage)) throw error;
      if (turn === this.asked) this.fail(error);
    }
    if (turn !== this.asked || this.gone.aborted) return;
    this.draw();
    if (this.hasEnded) return;
    const isSoon = !this.problem && this.game?.state !== "your_turn";
    this.timer = window.setTimeout(() => this.ask(), isSoon ? BOTS_TURN_POLL_MS : USUAL_POLL_MS);
  }

  /** @param {Refusal | Outage} error */
  fail(error) {
    if (!(error instanceof Refusal && error.status === NOT_FOUND)) this.problem = error.message;
    else if (!this.game) this.done();
    else Object.assign(this.game, { state: "called_off", why_called_off: error.message });
  }

  legal() {
    return this.game?.state === "your_turn" ? legalMoves(this.game) : [];
  }

  /** Shows the move at once. The referee's answer then replaces it. @param {Square} square */
  move(square) {
    const move = squareText(square), { game } = this;
    if (game?.state !== "your_turn") return;
    const isLegal = this.legal().some((each) => squareText(each) === move);
    this.problem = isLegal ? "" : "you can move only to a marked square";
    this.isLeaving = false;
    if (isLegal) Object.assign(game, { moves: `${game.moves} ${move}`.trim(), state: "bots_turn" });
    this.draw();
    if (isLegal) this.ask({ method: "PATCH", body: { move } });
  }

  /** Asks first, since the button is beside the pad. */
  leave() {
    if (this.hasEnded) this.done();
    else if (this.isLeaving) this.ask({ method: "DELETE" });
    this.isLeaving = true;
    this.draw();
  }

  /** Where a step leads from the reader's king. @param {HandState} game
   * @param {{dx: number, dy: number}} step */
  target(game, { dx, dy }) {
    const trail = trailsAt(game, Infinity)[SEATS.indexOf(game.seat)];
    const king = trail[trail.length - 1];
    return { x: king.x + dx, y: king.y + dy };
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const { code, target, altKey, ctrlKey, metaKey, repeat } = event;
    if (altKey || ctrlKey || metaKey || repeat || target instanceof HTMLSelectElement) return;
    const step = PAD.find((each) =>
      each && [`Key${each.letter}`, `Numpad${5 + each.dx + 3 * each.dy}`].includes(
        ARROW_KEYS.get(code) ?? code));
    if (!step || !this.game) return;
    event.preventDefault();
    this.move(this.target(this.game, step));
  }

  /** A button that cannot be used stays in its place, so that it keeps the focus.
   * @param {HandState} game */
  pad(game) {
    const legal = this.legal().map(squareText);
    return html("div", { class: "pad", role: "group", "aria-label": "Your move" },
      PAD.map((step) => {
        if (!step) return html("span", {}, seatMark(game.seat));
        const to = this.target(game, step);
        return html("button", {
          class: "button", "aria-label": `Move to ${squareText(to)}`,
          "aria-keyshortcuts": step.letter,
          "aria-disabled": !legal.includes(squareText(to)) && "true",
          click: () => this.move(to),
        }, step.arrow, html("kbd", { class: "wide" }, step.letter));
      }));
  }

  /** @param {HandState} game */
  statusText(game) {
    const last = movesOf(game).at(-1);
    if (this.stored) return this.stored.winner_seat === game.seat ? "You won!" : "You lost.";
    if (game.state === "called_off") return sentence(`no result: ${game.why_called_off}`);
    if (this.problem) return sentence(this.problem);
    if (game.state === "waiting") return "Waiting for the bot to be ready…";
    if (game.state !== "your_turn") return "The bot is thinking…";
    return last ? `The bot moved to ${last}. Your move.` : "Your move.";
  }

  draw() {
    const { game, stored, hasEnded } = this;
    if (!game) {
      patch(this.host, html("p", { class: "empty" }, sentence(this.problem)));
      return;
    }
    const targets = { squares: this.legal(), choose: (/** @type {Square} */ to) => this.move(to) };
    patch(this.host, html("div", { class: "table-top" },
      html("div", {},
        drawBoard({ ...game, ...stored }, movesOf(game).length, { coordinates: true, targets })),
      card("Your game", `${sizeText(game.size)} · unrated`,
        html("div", { class: "players" }, SEATS.map((seat) =>
          html("div", { class: "player line" }, seatMark(seat),
            nameTag(seat === game.seat ? "You" : game[seat])))),
        html("p", { class: "turn", role: "status" }, this.statusText(game)),
        stored && html("p", { class: "outcome" },
          `${reasonText(stored.reason)}: ${stored.detail}.`),
        html("div", { key: "actions", class: "hand-controls" },
          !hasEnded && this.pad(game),
          stored && html("a",
            { class: "button", href: linkTo("game", this.scope, { id: stored.id }) }, "Replay"),
          html("button",
            { class: hasEnded ? "button primary" : "button", click: () => this.leave() },
            hasEnded ? "New game" : this.isLeaving ? "Sure?" : "Leave")))));
  }
}
