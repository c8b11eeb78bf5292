/* Forms on a page that is redrawn while people type.
 *
 * What has been typed but not yet saved is a draft. Drafts are kept here, by the form's name,
 * along with the answer to its last request, and every redraw builds the form from them. */
/** @import {Child} from "./types.js" */
/** @import {Props} from "./dom.js" */
import { html, patch } from "./dom.js";
import { sentence } from "./format.js";
import { Outage, Refusal } from "./source.js";
import { icon } from "./widgets.js";

/** The window's event for "the server has accepted a change, so show it now". */
export const SAVED = "saved";

/**
 * @typedef {object} FormParts
 * @property {(form: Form) => Child} draw
 * @property {(values: Record<string, string>) => Promise<Child | void>} send gives what to say
 * @property {(refusal: Refusal) => Child} [explain] says more than the server's sentence, if it can
 * @property {boolean} [keepsDrafts] for a form that is often sent again as it is
 */

export class Form {
  /** @type {Map<string, string>} */
  drafts = new Map();
  isBusy = false;
  /** @type {Refusal | Outage | null} */
  failure = null;
  /** @type {Child} */
  answer = null;

  /** @param {FormParts} parts */
  constructor(parts) {
    this.parts = parts;
  }

  /** @param {string} name */
  value(name, saved = "") {
    return this.drafts.get(name) ?? saved;
  }

  /** @param {string} label @param {Props & {name: string, value?: string}} props */
  input(label, props) {
    return html("label", { class: "field", key: props.name }, label, html("input", {
      type: "text", autocomplete: "off", ...props, value: this.value(props.name, props.value),
    }));
  }

  /** @param {string} label @param {Props & {name: string}} props
   * @param {[value: string, text: string][]} options of which the first is the default */
  select(label, props, options) {
    const [value] = options.find(([each]) => each === this.value(props.name)) ?? options[0] ?? [""];
    const select = html("select", { ...props, value },
      options.map(([each, text]) => html("option", { key: each, value: each }, text)));
    select.value = value;
    return html("label", { class: "field", key: props.name }, label, select);
  }

  /** @param {"radio" | "checkbox"} type @param {string} name @param {string} value */
  choice(type, name, value, required = true) {
    const checked = this.value(name) === value;
    return html("input", { type, name, value, checked, required });
  }

  /** A disabled button would lose the focus, so a busy one only looks it.
   * @param {Child} label @param {Props} props */
  button(label, props = {}) {
    return html("button",
      { class: "button primary", "aria-disabled": this.isBusy && "true", ...props }, label);
  }

  content() {
    const { failure, parts } = this;
    const problem = failure && (failure instanceof Refusal && parts.explain?.(failure) ||
      html("p", { class: "problem" }, icon("warning"), sentence(failure.message)));
    return [parts.draw(this),
      html("div", { key: "answer", class: "answer", role: "status" }, problem ?? this.answer)];
  }

  /** @param {HTMLFormElement} node @param {HTMLInputElement} field */
  edit(node, { name, type, checked, value }) {
    if (!name) return;
    this.drafts.set(name, type === "checkbox" && !checked ? "" : value);
    patch(node, ...this.content());
  }

  /** @param {HTMLFormElement} node @param {HTMLElement | null} button */
  async submit(node, button) {
    if (this.isBusy) return;
    const values = Object.fromEntries([...new FormData(node, button)]
      .map(([name, value]) => [name, String(value).trim()]));
    const sent = this.parts.keepsDrafts ? [] : [...this.drafts];
    Object.assign(this, { isBusy: true, failure: null, answer: null });
    patch(node, ...this.content());
    try {
      this.answer = await this.parts.send(values) ?? null;
    } catch (error) {
      if (!(error instanceof Refusal || error instanceof Outage)) throw error;
      this.failure = error;
    } finally {
      this.isBusy = false;
    }
    if (this.failure) {
      patch(node, ...this.content());
      return;
    }
    // What was typed while the request was on its way is still a draft.
    for (const [name, value] of sent) if (this.drafts.get(name) === value) this.drafts.delete(name);
    dispatchEvent(new Event(SAVED));
  }
}

/** @type {Map<string, Form>} */
const forms = new Map();

/** @param {string} name @param {FormParts} parts */
export function form(name, parts) {
  const state = forms.get(name) ?? new Form(parts);
  forms.set(name, state);
  state.parts = parts;
  return html("form", {
    key: name,
    "aria-label": name,
    input: ({ currentTarget, target }) => state.edit(currentTarget, target),
    submit(event) {
      event.preventDefault();
      state.submit(event.currentTarget, event.submitter);
    },
  }, ...state.content());
}

/** Drops one form's draft and answer. @param {string} name */
export function resetForm(name) {
  forms.delete(name);
}

/** Drops every draft and answer, which must not pass from one team to another. */
export function resetForms() {
  forms.clear();
}

/** Fields and buttons side by side, for as long as they fit. @param {Child[]} children */
export function formRow(...children) {
  return html("div", { class: "form-row" }, ...children);
}

/** @param {string} label @param {string} text */
export function copyField(label, text) {
  /** @param {{currentTarget: HTMLElement}} event */
  const click = ({ currentTarget: button }) => {
    button.parentElement?.querySelector("input")?.select();
    // navigator.clipboard exists only over HTTPS, which an event in a room seldom has.
    if (document.execCommand("copy")) patch(button, "Copied");
  };
  return formRow(
    html("label", { class: "field" }, label,
      html("input", { type: "text", readonly: true, value: text })),
    html("button", { type: "button", class: "button", click }, "Copy"));
}
