/* The part of a team's page about its bot: its address, whether it answers, and its version. */
/** @import {Team} from "./types.js" */
import { diagnosis, isLoopback } from "./diagnosis.js";
import { html } from "./dom.js";
import { form, formRow } from "./forms.js";
import { askAs } from "./secrets.js";
import { card, icon } from "./widgets.js";

const USUAL_PORT = "8080";

/** @param {Partial<Pick<Team, "url" | "version" | "available">>} body */
export async function changeTeam(body) {
  await askAs("team", "team", { method: "PATCH", body });
}

/** A bot on the browser's machine, at the port that was typed.
 * @param {string} address @param {string} typed */
function offeredUrl(address, typed) {
  const port = /:(\d+)(\/|$)/.exec(typed)?.[1] ?? USUAL_PORT;
  return `http://${address.includes(":") ? `[${address}]` : address}:${port}`;
}

/** @param {Team} team */
function botState({ answers, trouble, detail, url, your_address: address }) {
  if (answers) {
    return html("div", { class: "finding won" }, html("b", {}, icon("tick"), "Your bot answers"));
  }
  // A host that allows its own loopback accepts "localhost" from any machine.
  // The organizer may have given a strategy's name, which is no URL.
  const host = url && URL.canParse(url) ? new URL(url).hostname : "";
  const isMistaken = isLoopback(host) && !isLoopback(address);
  return diagnosis(isMistaken ? "loopback" : trouble, detail);
}

/** @param {Team} team */
function addressForm(team) {
  const saved = team.url ?? "";
  return form("Address", {
    draw(fields) {
      const typed = fields.value("url", saved), offer = offeredUrl(team.your_address, typed);
      const isSettled = team.answers && typed === saved;
      return [
        formRow(
          fields.input("Address", {
            name: "url", value: saved, required: true, placeholder: "http://host:8080",
            inputmode: "url", autocapitalize: "none", spellcheck: "false",
          }),
          fields.button(fields.isBusy ? "Trying…" : "Save and try")),
        !isSettled && !typed.startsWith(offer) && html("p", { key: "offer", class: "offer" },
          "Is the bot on the machine that shows this page? ",
          fields.button(`Use ${offer}`,
            { class: "button", name: "offer", value: offer, formnovalidate: true })),
        !fields.failure && html("div", { key: "state", role: "status" }, botState(team)),
      ];
    },
    send: ({ url, offer }) => changeTeam({ url: offer ?? url }),
    explain: ({ kind, message }) => kind && diagnosis(kind, message),
  });
}

/** @param {Team} team */
function versionForm({ version }) {
  return form("Version", {
    draw: (fields) => formRow(
      fields.input("Version, shown with your games",
        { name: "version", value: version ?? "", autocapitalize: "none" }),
      fields.button("Save", { class: "button" })),
    send: (values) => changeTeam({ version: values.version }).then(() => "Saved."),
  });
}

/** @param {Team} team */
export function botCard(team) {
  return card("Your bot", null, addressForm(team), versionForm(team));
}
