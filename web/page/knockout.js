/* Where a knockout has got to, and how it looked before its latest results. */
/** @import {Standings, Tie} from "./types.js" */

/** @param {Standings} knockout */
export function lastRound({ bracket = [] }) {
  return bracket.at(-1)?.round ?? 0;
}

/** The earliest round with a tie that is not decided, or 0. @param {Standings} knockout */
export function openRound({ bracket = [], third_place: third }) {
  return [...bracket, third].find((tie) => tie && !tie.decided_by)?.round ?? 0;
}

/** The round that waits for the organizer, or 0. @param {Standings} knockout */
export function heldRound({ held_round: round }) {
  return round ?? 0;
}

/** @param {Standings} knockout @param {number} round */
export function roundName(knockout, round) {
  return ["the final", "the semi-finals", "the quarter-finals"][lastRound(knockout) - round] ??
    `round ${round}`;
}

/** Without the results of that round, or anything that tells them.
 * @param {Standings} knockout @param {number} round @returns {Standings} */
export function before(knockout, round) {
  const unplayed = { wins: 0, losses: 0, extra_pairs: 0, winner: null, decided_by: null };
  const undrawn = { bot: null, opponent: null, bot_seed: null, opponent_seed: null };
  /** @param {Tie} tie */
  const rewind = (tie) => (tie.round < round || tie.decided_by === "bye" ? tie
    : { ...tie, ...unplayed, ...tie.round > round && undrawn });
  const { bracket, third_place: third } = knockout;
  return {
    ...knockout, held_round: null, bracket: bracket?.map(rewind),
    third_place: third && rewind(third),
  };
}
