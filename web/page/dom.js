/* Builds nodes, and brings the page in line with new ones while touching as little as it can.
 * Strings only ever become text nodes and attribute values. */
/** @import {Child} from "./types.js" */

/**
 * Attributes, but for `style`, an object of CSS properties; functions, which handle the event
 * they are named for; and `key`, which tells a node from its siblings across redraws.
 * @typedef {Record<string, string | number | boolean | null | undefined |
 *     Record<string, string | number> | ((event: any) => void)>} Props
 * @typedef {HTMLElement | SVGElement} Styled
 * @typedef {(host: HTMLElement, gone: AbortSignal) => void} Builder
 * @typedef {[identity: string, index: number][]} Path from the body down to an element
 */

/** @type {WeakMap<EventTarget, Map<string, (event: Event) => void>>} */
const handlers = new WeakMap();
/** @type {WeakMap<Node, string>} */
const nodeKeys = new WeakMap();
/** @type {WeakMap<Node, Builder>} */
const builders = new WeakMap();
/** @type {Map<Node, AbortController>} */
const islands = new Map();

/** @param {Event} event */
function dispatch(event) {
  if (event.currentTarget) handlers.get(event.currentTarget)?.get(event.type)?.(event);
}

/** @param {Element} parent @param {Child} child */
function appendChildren(parent, child) {
  if (Array.isArray(child)) child.forEach((each) => appendChildren(parent, each));
  else if (child instanceof Node) parent.append(child);
  else if (child || child === 0) parent.append(String(child));
}

/** @template {Styled} T @param {T} node @param {Props} props @param {Child[]} children */
function furnish(node, props, children) {
  for (const [name, value] of Object.entries(props)) {
    if (value === null || value === undefined || value === false) continue;
    if (typeof value === "function") {
      handlers.set(node, (handlers.get(node) ?? new Map()).set(name, value));
      node.addEventListener(name, dispatch);
    } else if (typeof value === "object") {
      for (const [property, to] of Object.entries(value)) node.style.setProperty(property, `${to}`);
    } else if (name === "key") {
      nodeKeys.set(node, String(value));
    } else {
      node.setAttribute(name, value === true ? "" : String(value));
    }
  }
  children.forEach((child) => appendChildren(node, child));
  return node;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Props} props @param {Child[]} children
 */
export function html(tag, props = {}, ...children) {
  return furnish(document.createElement(tag), props, children);
}

/** @param {keyof SVGElementTagNameMap} tag @param {Props} props @param {Child[]} children */
export function svg(tag, props = {}, ...children) {
  return furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), props, children);
}

/**
 * A part that runs by itself. It is built when it enters the page, and then left alone for as
 * long as redraws have an island with its key in its place.
 * @param {Props & {key: string}} props @param {Builder} build
 */
export function island(props, build) {
  const host = html("div", { ...props, "data-island": true });
  builders.set(host, build);
  return host;
}

/** @param {Styled} old @param {Styled} fresh */
function patchAttributes(old, fresh) {
  for (const name of old.getAttributeNames()) {
    // Whether a <details> is open is the reader's choice.
    if (!fresh.hasAttribute(name) && name !== "open") old.removeAttribute(name);
  }
  for (const name of fresh.getAttributeNames()) {
    const value = fresh.getAttribute(name) ?? "";
    if (old.getAttribute(name) === value) continue;
    if (name === "style") old.style.cssText = value; // the policy forbids setting the attribute
    else old.setAttribute(name, value);
  }
}

/** @param {Node} old @param {Node} fresh of the same kind */
function patchNode(old, fresh) {
  if (!(old instanceof HTMLElement || old instanceof SVGElement)) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  if (islands.has(old)) return;
  const twin = /** @type {Styled} */ (fresh);
  const isField = old instanceof HTMLSelectElement || old instanceof HTMLInputElement;
  const value = twin.getAttribute("value");
  const hasNewValue = value !== old.getAttribute("value") && !old.matches("[type=search]");
  patchAttributes(old, twin);
  const events = handlers.get(twin);
  if (events) handlers.set(old, events);
  else handlers.delete(old);
  events?.forEach((_, type) => old.addEventListener(type, dispatch));
  patchChildren(old, twin);
  if (old instanceof HTMLInputElement) old.checked = twin.hasAttribute("checked");
  // A field that is in use keeps what the reader is choosing or typing.
  if (isField && (hasNewValue || old !== document.activeElement) && old.value !== value) {
    old.value = value ?? "";
  }
}

/** @param {Node} node */
function identity(node) {
  return `${node.nodeName} ${nodeKeys.get(node) ?? ""}`;
}

/** @param {Element} parent @param {string} name */
function childrenNamed(parent, name) {
  return [...parent.children].filter((child) => identity(child) === name);
}

/** Finds the element again in a later drawing, by keys where there are any.
 * @param {Element} element @returns {Path} */
export function pathTo(element) {
  const parent = element.parentElement, name = identity(element);
  if (!parent || element === document.body) return [];
  return [...pathTo(parent), [name, childrenNamed(parent, name).indexOf(element)]];
}

/** @param {Path} path */
export function elementAt(path) {
  /** @type {Element | undefined} */
  let element = document.body;
  for (const [name, index] of path) element &&= childrenNamed(element, name)[index];
  return element;
}

/** @param {Element} parent @param {Element} model */
function patchChildren(parent, model) {
  /** @type {Map<string, ChildNode[]>} */
  const spare = new Map();
  for (let old = parent.lastChild; old; old = old.previousSibling) {
    const name = identity(old);
    if (!spare.get(name)?.push(old)) spare.set(name, [old]);
  }
  const wanted = [...model.childNodes].map((fresh) => {
    const old = spare.get(identity(fresh))?.pop();
    if (old) patchNode(old, fresh);
    return old ?? fresh;
  });
  spare.forEach((nodes) => nodes.forEach((node) => node.remove()));
  let next = parent.firstChild;
  for (const node of wanted) {
    // Moving a node takes its focus and closes its drop-down, so the others go round it.
    if (node === next || node.contains(document.activeElement)) next = node.nextSibling;
    else parent.insertBefore(node, next);
  }
}

/** Moving a node or changing its text drops a selection there. Returns what puts it back. */
function selectionKeeper() {
  const selection = getSelection();
  if (!selection?.anchorNode || !selection.focusNode || selection.isCollapsed) return null;
  const { anchorNode, anchorOffset, focusNode, focusOffset } = selection, text = `${selection}`;
  /** @param {Node} node @param {number} offset */
  const within = (node, offset) => Math.min(offset, (node.nodeValue ?? node.childNodes).length);
  return () => {
    if (`${selection}` === text || !anchorNode.isConnected || !focusNode.isConnected) return;
    selection.setBaseAndExtent(anchorNode, within(anchorNode, anchorOffset),
      focusNode, within(focusNode, focusOffset));
  };
}

/**
 * Gives `parent` these children, reusing its own so that focus, selection and scrolling survive.
 * @param {Element} parent @param {Child[]} children
 */
export function patch(parent, ...children) {
  const restoreSelection = selectionKeeper();
  patchChildren(parent, html("div", {}, ...children));
  restoreSelection?.();
  for (const [host, life] of islands) {
    if (!host.isConnected && islands.delete(host)) life.abort();
  }
  for (const host of parent.querySelectorAll("[data-island]")) {
    if (islands.has(host) || !(host instanceof HTMLElement)) continue;
    const life = new AbortController();
    islands.set(host, life);
    builders.get(host)?.(host, life.signal);
  }
}

/** Calls `action` every `ms` until `gone`.
 * @param {number} ms @param {AbortSignal} gone @param {() => void} action */
export function every(ms, gone, action) {
  const timer = setInterval(action, ms);
  gone.addEventListener("abort", () => clearInterval(timer));
}
