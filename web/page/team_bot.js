/* The part of a team's page about its bot: its address, whether it answers, the relay, and its
 * version. */
/** @import {Team} from "./types.js" */
import { diagnosis, isLoopback } from "./diagnosis.js";
import { html } from "./dom.js";
import { copyField, form, formRow, resetForm } from "./forms.js";
import { askAs, tokenOf } from "./secrets.js";
import { card, icon } from "./widgets.js";

const USUAL_PORT = "8080";
const RELAY_PREFIX = "relay:";

/** The team's address, as of the last time that it was drawn. */
let shownUrl = "";

/** @param {Partial<Pick<Team, "url" | "version" | "available">>} body */
export async function changeTeam(body) {
  await askAs("team", "team", { method: "PATCH", body });
}

/** A bot at that address, with the port, the path and the query that were typed.
 * @param {string} address @param {string} typed */
function offeredUrl(address, typed) {
  const [, port = USUAL_PORT, rest = ""] = /:(\d+)([/?][^\s,]*)?$/.exec(typed) ?? [];
  return `http://${address.includes(":") ? `[${address}]` : address}:${port}${rest}`;
}

/** Double quotes are all that sh, cmd and PowerShell share, and each still reads a few signs there.
 * @param {string} url */
function shellWord(url) {
  const safe = url.replace(/["$`\\!]/g, (sign) => `%${sign.charCodeAt(0).toString(16)}`);
  return /[^\w:/.-]/.test(safe) ? `"${safe}"` : safe;
}

/** The command holds the token, so it is folded away as the secret link is.
 * @param {string} typed */
function relayOffer(typed) {
  const bot = typed.startsWith(RELAY_PREFIX) ? typed.slice(RELAY_PREFIX.length)
    : offeredUrl("127.0.0.1", typed);
  const urls = [new URL(".", location.href).href, bot].map(shellWord).join(" ");
  const python = navigator.userAgent.includes("Windows") ? "py" : "python3";
  return html("details", { key: "relay", class: "relay" },
    html("summary", {}, "At home or behind a firewall? Use the relay"),
    html("p", {}, "Start your bot, download ",
      html("a", { class: "link", href: "api/relay", download: "relay.py" }, "relay.py"),
      ", and leave this running on the same machine. It needs only Python 3.8 or later, and sets ",
      "your address by itself."),
    copyField("Command", `${python} relay.py ${urls} --token=${tokenOf("team")}`),
    html("small", {}, "The second URL is your bot's. The token is as secret as your team's link."));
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
  // A relay sets the address from outside, which settles whatever was typed and refused here.
  if (saved !== shownUrl && saved.startsWith(RELAY_PREFIX)) resetForm("Address");
  shownUrl = saved;
  return form("Address", {
    draw(fields) {
      const typed = fields.value("url", saved), offer = offeredUrl(team.your_address, typed);
      const isSettled = (team.answers || saved.startsWith(RELAY_PREFIX)) && typed === saved;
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
        relayOffer(typed),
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
