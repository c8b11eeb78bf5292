/* What the file's data and the server's have in common. */
/** @import {Game, Source} from "./types.js" */

/** What was asked for does not exist, or makes no sense. */
export class Refusal extends Error {
  /** @param {string} message @param {number} [status] @param {string} [kind] the API's `cause` */
  constructor(message, status, kind) {
    super(message);
    this.status = status;
    this.kind = kind;
  }
}

/** The server did not answer, or failed. It is worth asking again. */
export class Outage extends Error {}

/** Such a game names a tournament, but one that has no pages.
 * @param {Source} source @param {Game} game */
export function isCasual(source, game) {
  return !source.tournaments().some(({ name }) => name === game.tournament);
}
