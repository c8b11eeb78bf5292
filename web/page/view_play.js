/* Playing a bot by hand: the choice of a game, and then the game. */
/** @import {Context, Guide, View} from "./types.js" */
import { askServer } from "./api.js";
import { html, island } from "./dom.js";
import { BOARD_SIZES, sizeText } from "./format.js";
import { form, formRow, SAVED } from "./forms.js";
import { HandGame } from "./hand_game.js";
import { askAs, tokenOf } from "./secrets.js";
import { loadGuide } from "./view_guide.js";
import { card, note } from "./widgets.js";

const POLL_MS = 3000;
/** In the list of opponents. No strategy has a space in its name. */
const OWN_BOT = "own bot";
const TOKEN_KEY = `kings-hand ${location.pathname}`;

/** Of the game that this tab is playing. It is stored too, so that the game outlasts a reload.
 * @type {string | null | undefined} */
let token;

function currentToken() {
  try {
    return token ??= sessionStorage.getItem(TOKEN_KEY);
  } catch {
    return null; // storage may be forbidden
  }
}

/** @param {string} next or "" for no game */
function keepToken(next) {
  token = next;
  try {
    sessionStorage.setItem(TOKEN_KEY, next);
  } catch {
    // The game lasts until the page is closed.
  }
}

/** @param {Record<string, string>} choices */
async function begin({ opponent, seat, size }) {
  const body = { seat, size: Number(size) };
  const game = await (opponent === OWN_BOT ? askAs("team", "team/hand", { body })
    : askServer("hand", { body: { ...body, opponent } }));
  keepToken(game.token);
}

/** @param {Guide["strategies"]} strategies @param {boolean} ownComesFirst */
function choiceCard(strategies, ownComesFirst) {
  const own = { name: OWN_BOT, summary: "The game ends if your bot is needed for a match." };
  const opponents = !tokenOf("team") ? strategies
    : ownComesFirst ? [own, ...strategies] : [...strategies, own];
  return card("Play by hand", "moves no points",
    form("Play by hand", {
      keepsDrafts: true,
      draw: (fields) => [
        formRow(
          fields.select("Against", { name: "opponent" },
            opponents.map(({ name }) => [name, name === OWN_BOT ? "Your own bot" : name])),
          fields.select("You move", { name: "seat" }, [["first", "First"], ["second", "Second"]]),
          fields.select("Board", { name: "size" },
            BOARD_SIZES.map((size) => [`${size}`, sizeText(size)]))),
        html("small", {}, (opponents.find(({ name }) => name === fields.value("opponent"))
          ?? opponents[0]).summary),
        fields.button("Start the game"),
      ],
      send: begin,
    }),
    note("Move your king one square in any direction, never to a square that has been visited. ",
      "Take the other king, or leave it with no move, to win. You have no clock."));
}

/** @param {Context} context @returns {Promise<View>} */
export async function playView({ params, scope }) {
  const playing = currentToken();
  const done = () => {
    keepToken("");
    dispatchEvent(new Event(SAVED));
  };
  return {
    title: "Play",
    pollMs: POLL_MS,
    body: playing
      ? island({ key: playing, class: "replay hand" },
        (host, gone) => new HandGame(playing, scope, host, gone, done).ask())
      : html("div", { class: "narrow" },
        choiceCard((await loadGuide()).strategies, params.has("own"))),
  };
}
