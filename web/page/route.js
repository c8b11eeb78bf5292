/* Links. Each is #/VIEW?t=SCOPE&..., where an empty `t` is all history and none is the default. */
/** @import {Context} from "./types.js" */

/** @typedef {Record<string, string | number | null | undefined>} Query */

export function currentRoute() {
  const [, view, query] = /^#?\/?([^?]*)\??(.*)$/s.exec(location.hash) ?? [];
  return { view, params: new URLSearchParams(query) };
}

/** Where this page is, to put before a link that leaves the browser. */
export function pageAddress() {
  return location.href.replace(/#.*/s, "");
}

/** Leaves out what is empty. @param {Query} query */
export function queryParams(query, params = new URLSearchParams()) {
  for (const [name, value] of Object.entries(query)) {
    if (value || value === 0) params.set(name, String(value));
    else params.delete(name);
  }
  return params;
}

/** @param {string} view @param {string} scope @param {Query} query */
export function linkTo(view, scope, query = {}) {
  return `#/${view}?${queryParams(query, new URLSearchParams({ t: scope }))}`;
}

/** The link to this view with some parameters changed.
 * @param {Context} context @param {Query} changes */
export function linkWith({ view, scope, params }, changes) {
  const kept = new URLSearchParams(params);
  kept.set("t", scope);
  return `#/${view}?${queryParams(changes, kept)}`;
}

/** A whole number from the link, forced into a range.
 * @param {URLSearchParams} params @param {string} name
 * @param {number} least @param {number} most @param {number} otherwise */
export function numberParam(params, name, least, most, otherwise) {
  const number = parseInt(params.get(name) ?? "", 10);
  return Number.isNaN(number) ? otherwise : Math.max(least, Math.min(most, number));
}
