/* Where a newcomer makes a team. */
/** @import {Context, View} from "./types.js" */
import { askServer } from "./api.js";
import { html } from "./dom.js";
import { form } from "./forms.js";
import { secretLink, tokenOf } from "./secrets.js";
import { card, emptyNote, note, textLink } from "./widgets.js";

/** @param {string} code from the link, if it had one */
function joinForm(code) {
  return form("Join", {
    draw: (fields) => [
      fields.input("Team name", { name: "name", required: true }),
      fields.input("Join code", {
        name: "join_code", value: code, required: true, autocapitalize: "none", spellcheck: "false",
      }),
      fields.button("Join"),
    ],
    async send(body) {
      const { token } = await askServer("teams", { body });
      location.assign(`${secretLink("team", token)}&new=1`);
    },
  });
}

/** @param {Context} context @returns {Promise<View>} */
export async function joinView({ source, params }) {
  const isOpen = source.host()?.registration === "open";
  return {
    title: "Join",
    body: html("div", { class: "narrow" }, card("Join with a new team", null,
      isOpen ? joinForm(params.get("code") ?? "")
        : emptyNote("Registration is closed. Ask the organizer if you want to take part."),
      tokenOf("team")
        ? note("This browser already has ", textLink("#/team", "a team"),
          ". Keep its secret link before you make another.")
        : note("If your team has joined already, open its secret link instead. ",
          textLink("#/guide", "The guide"), " has the rules, and a bot to start from."))),
  };
}
