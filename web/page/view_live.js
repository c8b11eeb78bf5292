/* Every live board of a tournament. */
/** @import {Context, View} from "./types.js" */
/** @import {LiveGame} from "./live.js" */
import { island, patch } from "./dom.js";
import { placeBoards, watchBoards } from "./live.js";
import { liveScreens } from "./screens.js";
import { Refusal } from "./source.js";
import { card, emptyNote, note } from "./widgets.js";

/** @param {string} scope @param {HTMLElement} host @param {AbortSignal} gone */
function showBoards(scope, host, gone) {
  /** @type {(LiveGame | undefined)[]} */
  let places = [];
  const boards = watchBoards(scope, gone, () => {
    places = placeBoards(places, boards, Infinity);
    patch(host, liveScreens(scope, places),
      !places.length && emptyNote("No game is being played just now."));
  });
  patch(host, emptyNote("Connecting…"));
}

/** @param {Context} context @returns {Promise<View>} */
export async function liveView({ source, scope, tournament }) {
  if (source.generatedAt) throw new Refusal("a report has no live boards");
  if (!tournament) throw new Refusal("choose a tournament to see its live boards");
  return {
    title: "Live",
    body: card("Live boards", null,
      island({ key: scope, class: "live-boards" }, (host, gone) => showBoards(scope, host, gone)),
      note("Fast games are slowed down, so a board can be behind the standings. ",
        "Two fast bots also play many games that no board shows.")),
  };
}
