/* The secret links of a team and of the organizer.
 *
 * A link carries its token after the "#", which a browser sends nowhere. Once the server has
 * accepted a token, it moves from the address bar to the browser's storage, so that nobody shows
 * or shares it by accident. It leaves the page only in an Authorization header. A refused token is
 * never sent again, since the server limits wrong tries for everyone at one address. */
/** @import {Request} from "./api.js" */
/** @import {Game} from "./types.js" */
import { askServer } from "./api.js";
import { pageAddress } from "./route.js";
import { Outage, Refusal } from "./source.js";

/** @typedef {"team" | "organizer"} Role also the name of its view, and of its API path */

const UNAUTHORIZED = 401;
const FORBIDDEN = 403;

/** @type {Map<Role, string>} what this tab uses, whatever another tab stores later */
const heldTokens = new Map();
/** @type {Set<string>} */
const refusedTokens = new Set();

/** One server may host several events, under different paths. @param {Role} role */
function storageKey(role) {
  return `kings-${role} ${location.pathname}`;
}

/** @param {Role} role */
function storedToken(role) {
  try {
    return localStorage.getItem(storageKey(role));
  } catch {
    return null; // storage may be forbidden
  }
}

/** Returns whether the token will outlast this tab. @param {Role} role @param {string} token */
function keepToken(role, token) {
  heldTokens.set(role, token);
  try {
    localStorage.setItem(storageKey(role), token);
    return true;
  } catch {
    return false;
  }
}

/** @param {Role} role */
export function tokenOf(role) {
  return [heldTokens.get(role), storedToken(role)]
    .find((token) => token && !refusedTokens.has(token)) ?? null;
}

/** @param {Role} role @param {string} token */
export function secretLink(role, token) {
  return `${pageAddress()}#/${role}?${new URLSearchParams({ token })}`;
}

/** @param {Role} role @param {string} path @param {Request} request */
export async function askAs(role, path, request = {}, token = tokenOf(role)) {
  // A link can be mangled into text that no header may hold.
  if (!token || refusedTokens.has(token) || /[^!-~]/.test(token)) {
    throw new Refusal("this secret link does not work", UNAUTHORIZED);
  }
  try {
    return await askServer(path, { ...request, token });
  } catch (error) {
    if (error instanceof Refusal && error.status === UNAUTHORIZED) {
      refusedTokens.add(token);
      if (storedToken(role) === token) localStorage.removeItem(storageKey(role));
    }
    throw error;
  }
}

/** What a role's page shows, or null without a token that works.
 * @param {Role} role @param {URLSearchParams} params of the link, from which the token is taken */
export async function signIn(role, params) {
  const token = params.get("token") ?? tokenOf(role), { hash } = location;
  if (!token) return null;
  let answer;
  try {
    answer = await askAs(role, role, {}, token);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (error.status !== UNAUTHORIZED && error.status !== FORBIDDEN) throw error;
    return null;
  }
  heldTokens.set(role, token);
  if (params.has("token") && keepToken(role, token) && location.hash === hash) {
    params.delete("token");
    history.replaceState(history.state, "", `#/${role}?${params}`.replace(/\?$/, ""));
  }
  return answer;
}

/** The answer to the first of this browser's roles that gets one, or else null.
 * @param {string} route under the role's own @param {number} id of a game */
async function askAsAnyRole(route, id) {
  for (const role of /** @type {Role[]} */ (["organizer", "team"])) {
    if (!tokenOf(role)) continue;
    try {
      return await askAs(role, `${role}/${route}`, { query: { id } });
    } catch (error) {
      if (!(error instanceof Refusal || error instanceof Outage)) throw error;
    }
  }
  return null;
}

/** The game with as much of its evidence, logs and info as this browser may see.
 * @param {Game} game @returns {Promise<Game>} */
export async function withSecrets(game) {
  const [full, notes] = await Promise.all(
    [game.evidence && askAsAnyRole("game", game.id), askAsAnyRole("notes", game.id)]);
  return { ...game, ...full, notes };
}
