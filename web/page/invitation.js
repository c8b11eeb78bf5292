/* The link by which teams join, as a QR code. The server draws it, for whoever knows the code. */
import { askServer } from "./api.js";
import { svg } from "./dom.js";
import { pageAddress } from "./route.js";
import { Outage, Refusal } from "./source.js";

const QUIET_ZONE = 4; // the modules of white that the standard wants round a code

/** @typedef {{link: string, qr: string[]}} Invitation */
/** @type {Map<string, Invitation | null>} kept, since each request counts as a try at the code */
const invitations = new Map();

/** Null if the code is wrong, or the server is busy. @param {string} code */
export async function invitationFor(code) {
  if (invitations.has(code)) return invitations.get(code) ?? null;
  try {
    const body = { join_code: code, base: pageAddress() };
    invitations.set(code, await askServer("invitation", { body }));
  } catch (error) {
    if (error instanceof Refusal) invitations.set(code, null);
    else if (!(error instanceof Outage)) throw error;
  }
  return invitations.get(code) ?? null;
}

/** Black on white in either theme, as scanners expect. @param {Invitation} invitation */
export function qrCode({ qr }) {
  const side = qr.length + 2 * QUIET_ZONE;
  const runs = qr.flatMap((row, y) => [...row.matchAll(/1+/g)].map(({ index, 0: { length } }) =>
    `M${index},${y}h${length}v1h-${length}z`));
  return svg("svg", {
    class: "qr", viewBox: `${-QUIET_ZONE} ${-QUIET_ZONE} ${side} ${side}`, role: "img",
    "aria-label": "QR code of the link to join",
  }, svg("path", { d: runs.join("") }));
}
