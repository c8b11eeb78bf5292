/* A feed is a list with the newest first. New items would push the others from under the reader,
 * and soon off its end, so a feed that is in use is held at the newest item that it shows. */
import { html } from "./dom.js";
import { SAVED } from "./forms.js";
import { feedHolds } from "./place.js";

/**
 * Gives a page of a feed, whether newer items are held back, and the props that mark its list.
 * @template {string} Name
 * @template {Record<Name, {id: number}[]>} Page
 * @param {Name} name of the items in a page @param {string} before from the link, or ""
 * @param {(before: string) => Promise<Page>} ask
 */
export async function readFeed(name, before, ask) {
  const latest = await ask(before), hold = feedHolds()[name];
  const isHeld = !before && latest[name][0]?.id > hold;
  const page = isHeld ? await ask(`${hold + 1}`) : latest, newest = page[name][0]?.id;
  return { ...page, isHeld, listProps: { "data-feed": name, "data-newest": newest } };
}

/** Floats over a held feed, and lets it go. @param {string} label */
export function newerButton(label) {
  const click = () => {
    getSelection()?.removeAllRanges();
    document.querySelector("main")?.focus({ preventScroll: true });
    scrollTo(0, 0);
    dispatchEvent(new Event(SAVED));
  };
  return html("div", { key: "newer", class: "newer" },
    html("button", { class: "button primary", click }, label));
}
