/* Numbers, times and the referee's terms, in words. */

const COUNT_FORMAT = new Intl.NumberFormat("en");
const DATE_FORMAT = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const TIME_FORMAT = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });

export const BOARD_SIZES = [8, 9, 10, 11, 12, 13, 14, 15];
export const byName = new Intl.Collator(undefined, { numeric: true }).compare;

export const REASONS = new Map([
  ["capture", "Capture"],
  ["trapped", "Trapped"],
  ["illegal_move", "Illegal move"],
  ["bad_reply", "Bad reply"],
  ["timeout", "Timeout"],
  ["unreachable", "Unreachable"],
  ["absent", "Absent"],
]);

/** The referee stores a withdrawn team's forfeits as absence. The page shows them apart. */
export const ENDINGS = new Map([...REASONS, ["withdrawal", "Withdrawal"]]);

/** @param {{reason?: string, by_withdrawal?: boolean}} game */
export function endingOf({ reason = "", by_withdrawal }) {
  return by_withdrawal ? "withdrawal" : reason;
}

/** The API's parameters for the games with an ending, or with any "fault".
 * @param {string} ending */
export function endingQuery(ending) {
  if (ending === "withdrawal") return { reason: "absent", by_withdrawal: "1" };
  return { reason: ending, by_withdrawal: ending === "absent" || ending === "fault" ? "0" : "" };
}

/** @param {string} ending */
export function isFault(ending) {
  return !["capture", "trapped", "withdrawal"].includes(ending);
}

/** @param {string} text */
export function capitalized(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** One of the server's messages, with a capital and a full stop. @param {string} text */
export function sentence(text) {
  return capitalized(text).replace(/[^.?!]$/u, "$&.");
}

/** @param {string} reason */
export function reasonText(reason) {
  return ENDINGS.get(reason) ?? reason;
}

/** @param {number} number */
export function countText(number) {
  return COUNT_FORMAT.format(number);
}

/** A ladder's points have decimals. In a league, a team has none until it is rated.
 * @param {number | null} points */
export function pointsText(points, isLadder = true) {
  return points === null ? "–" : isLadder ? points.toFixed(2) : countText(Math.round(points) || 0);
}

/** "=3" if it is shared. @param {{rank: number | null, tiebreak: string | null}} place */
export function rankText({ rank, tiebreak }) {
  return rank === null ? "–" : `${tiebreak === "shared" ? "=" : ""}${rank}`;
}

/** @param {number} number @param {string} noun */
export function counted(number, noun, plural = `${noun}s`) {
  return `${countText(number)} ${number === 1 ? noun : plural}`;
}

/** @param {number} number */
export function signed(number, decimals = 0) {
  const digits = Math.abs(number).toFixed(decimals);
  return Number(digits) === 0 ? digits : (number < 0 ? "−" : "+") + digits;
}

/** @param {number | null} error */
export function errorText(error) {
  return `±${Math.round(error ?? 0)}`;
}

/** @param {number} part @param {number} whole */
export function percentText(part, whole) {
  return whole ? `${Math.round((100 * part) / whole)}%` : "–";
}

/** A share from 0 to 1 as a CSS length. @param {number} share */
export function cssShare(share) {
  return `${(100 * Math.min(1, Math.max(0, share))).toFixed(2)}%`;
}

/** @param {number | null} ms */
export function millisText(ms) {
  if (ms === null) return "–";
  if (ms >= 999.5) return `${Number((ms / 1000).toPrecision(3))} s`;
  return `${Number(ms.toFixed(ms < 1 ? 2 : ms < 10 ? 1 : 0))} ms`;
}

/** @param {number} seconds */
export function durationText(seconds) {
  if (seconds < 59.5) return `${Math.max(1, Math.round(seconds))} s`;
  const minutes = Math.round(seconds / 60);
  if (minutes < 60) return `${minutes} min`;
  if (minutes < 48 * 60) return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
  return `${Math.round(minutes / 1440)} days`;
}

/** @param {string} iso */
export function dateText(iso) {
  const date = new Date(iso);
  return Number.isNaN(date.getTime()) ? "" : DATE_FORMAT.format(date);
}

/** The time of day. @param {string | number} time */
export function timeText(time) {
  return TIME_FORMAT.format(new Date(time));
}

/** @param {number | string} size */
export function sizeText(size) {
  return `${size}×${size}`;
}

/** A version, or a name that ends in one, with a commit's hash cut short as in the terminal.
 * @param {string} text */
export function shortHash(text) {
  return text.replace(/(^|@)(?=\d*[a-f])([\da-f]{7})[\da-f]{5,}$/, "$1$2");
}

/** For plain text: stops a right-to-left name from reordering its neighbours.
 * @param {string} name */
export function isolated(name) {
  return `\u2068${name}\u2069`;
}
