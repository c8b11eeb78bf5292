/* The reader's place, which Back, Forward and a reload return to.
 *
 * Filters are in the link. A place is the rest: how far the window and each box are scrolled, what
 * has the focus, and where each feed is held. Every entry of the browser's history is given an id,
 * under which its place is saved when the reader leaves it. The browser cannot do this itself,
 * since it restores the scroll position before a view's data has arrived. */
/** @import {Path} from "./dom.js" */
import { elementAt, pathTo } from "./dom.js";

/**
 * @typedef {object} Place
 * @property {number} top of the window
 * @property {[box: Path, left: number, top: number][]} boxes
 * @property {Path | null} focus
 * @property {Record<string, number>} holds the newest id to show, for each feed that is in use
 */

const STORAGE_KEY = `kings-places ${location.pathname}`;
const MOST_PLACES = 200;

/** @type {Map<string, Place>} by entry, the most recently left last */
const places = new Map();
/** `isArriving` lasts from a change of entry until its view is drawn. */
const reader = { entry: "", isArriving: true, settling: new AbortController() };

/** Whether the reader points at it, has scrolled into it, or has focus or a selection there.
 * @param {Element} list */
function isInUse(list) {
  const { top, bottom } = list.getBoundingClientRect(), selection = getSelection();
  return (top < 0 && bottom > 0) || list.matches(":hover") ||
    list.contains(document.activeElement) ||
    (!!selection && !selection.isCollapsed && selection.containsNode(list, true));
}

/** Where the feeds are to be held in the next drawing. @returns {Place["holds"]} */
export function feedHolds() {
  if (reader.isArriving) return places.get(reader.entry)?.holds ?? {};
  return Object.fromEntries([...document.querySelectorAll("[data-feed]")].filter(isInUse)
    .map((list) => [list.getAttribute("data-feed"), Number(list.getAttribute("data-newest"))]));
}

/** Call before a redraw. What it returns scrolls the row with the focus back to where it was on the
 * screen, though rows were added above it. A row that changes rank is not followed. */
export function rowKeeper() {
  const row = document.activeElement?.closest("li, tr");
  if (!row || reader.isArriving) return null;
  const { top, bottom } = row.getBoundingClientRect();
  const isRanked = getComputedStyle(row).getPropertyValue("--is-ranked") !== "";
  if (isRanked || bottom < 0 || top > innerHeight) return null;
  return () => {
    if (!row.isConnected) return;
    for (const box of [row.closest(".scroller"), window]) {
      box?.scrollBy(0, row.getBoundingClientRect().top - top);
    }
  };
}

function savePlace() {
  if (reader.isArriving) return; // what is on the page belongs to another entry
  const focused = document.activeElement;
  /** @type {Place} */
  const place = {
    top: scrollY,
    boxes: [...document.querySelectorAll("main *")].filter((box) => box.scrollTop || box.scrollLeft)
      .map((box) => [pathTo(box), box.scrollLeft, box.scrollTop]),
    focus: focused && focused !== document.body ? pathTo(focused) : null,
    holds: feedHolds(),
  };
  places.delete(reader.entry);
  places.set(reader.entry, place);
  for (const entry of [...places.keys()].slice(0, -MOST_PLACES)) places.delete(entry);
}

/** @param {Place} place */
function restorePlace({ top, boxes, focus }) {
  for (const box of document.querySelectorAll(".scroller")) box.scrollTo(0, 0);
  for (const [path, ...offsets] of boxes) elementAt(path)?.scrollTo(...offsets);
  const focused = focus && elementAt(focus);
  if (focused instanceof HTMLElement) focused.focus({ preventScroll: true });
  scrollTo(0, top);
}

/** An island may fill in later, so this tries again as the page grows, until the reader acts.
 * @param {Place} place */
function settleAt(place) {
  const { signal } = reader.settling = new AbortController();
  const stop = () => reader.settling.abort();
  const observer = new ResizeObserver(() => {
    restorePlace(place);
    if (scrollY >= place.top - 1) stop();
  });
  restorePlace(place);
  if (!document.querySelector("[data-island]:empty")) return;
  observer.observe(document.body);
  signal.addEventListener("abort", () => observer.disconnect());
  for (const type of ["wheel", "pointerdown", "keydown"]) addEventListener(type, stop, { signal });
}

function markEntry() {
  history.replaceState({ entry: reader.entry }, "");
}

/** Call when the link has changed, while the old view is still on the page. */
export function leavePlace() {
  savePlace();
  reader.settling.abort();
  // An entry that has the id of the one just left was marked too early: see keepPlaces().
  const known = history.state?.entry;
  reader.entry = known && known !== reader.entry ? known : Math.random().toString(36).slice(2);
  reader.isArriving = true;
  markEntry();
  // A field with the focus keeps its text, which is wrong for the entry that is returned to.
  const focused = document.activeElement;
  if (places.has(reader.entry) && focused instanceof HTMLElement) focused.blur();
}

/** Call when the link's view has first been drawn.
 * @param {boolean} isNewPage rather than the last one with another filter */
export function arriveAtPlace(isNewPage) {
  const place = places.get(reader.entry);
  reader.isArriving = false;
  if (place) settleAt(place);
  else if (isNewPage) scrollTo(0, 0);
  if (document.activeElement === document.body) {
    document.querySelector("main")?.focus({ preventScroll: true });
  }
}

function loadPlaces() {
  try {
    for (const [entry, place] of JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "[]")) {
      places.set(entry, place);
    }
  } catch {
    // Storage may be forbidden; a reload then starts at the top.
  }
}

function storePlaces() {
  savePlace();
  try {
    sessionStorage.setItem(STORAGE_KEY, JSON.stringify([...places]));
  } catch {
    // As above.
  }
}

export function keepPlaces() {
  history.scrollRestoration = "manual";
  loadPlaces();
  leavePlace();
  addEventListener("pagehide", storePlaces);
  // A link to the very same address wipes the entry's id, and no event says so in every browser.
  for (const type of ["click", "focusin", "scroll"]) {
    addEventListener(type, () => history.state || markEntry(), { capture: true });
  }
}
