/* Why a team's bot cannot be reached, and what to do about it. */
/** @import {Child} from "./types.js" */
import { html } from "./dom.js";
import { sentence } from "./format.js";
import { icon } from "./widgets.js";

const code = (/** @type {string} */ text) => html("code", {}, text);
const OR_RELAY = "Or use the relay, which works from any network. It is offered under the address.";

/**
 * By a team's `trouble`, or by the `cause` for which an address was refused. From outside, a bot
 * that listens only on its own loopback looks the same as one that is not running.
 * @type {Map<string, {title: string, steps: () => Child[]}>}
 */
const TROUBLES = new Map(Object.entries({
  no_address: {
    title: "No address yet",
    steps: () => [["Start your bot, and give its address here or use the relay. ",
      html("a", { class: "link", href: "#/guide" }, "The guide"), " has one to start from."]],
  },
  not_asked_yet: { title: "Not asked yet", steps: () => ["The referee is about to try it."] },
  loopback: {
    title: "That address is the referee's own machine",
    steps: () => [[code("localhost"), " and ", code("127.0.0.1"), " mean “this machine” to ",
      "whoever uses them. Give the address that your machine has on the network."], OR_RELAY],
  },
  own_port: {
    title: "That address is this page's",
    steps: () => ["Give the address and the port on which your bot listens."],
  },
  taken: {
    title: "Another team has that address",
    steps: () => ["If you share a machine, start your bot on another port."],
  },
  not_allowed: {
    title: "That network is not allowed",
    steps: () => ["Put your bot's machine on the event's network, and turn off any VPN.",
      ["Or ask the organizer to allow your network, with ", code("--allow"), "."], OR_RELAY],
  },
  unknown_host: {
    title: "The host name is unknown",
    steps: () => ["Check its spelling, or give the machine's IP address instead."],
  },
  closed: {
    title: "The port is closed",
    steps: () => ["Check that your bot is running, and on this port.",
      ["If it answers on your own machine, it listens only on its own loopback. Make it listen on ",
        code("0.0.0.0"), ", not on ", code("127.0.0.1"), " or ", code("localhost"),
        ". A starter does so with ", code("HOST=0.0.0.0"), "."],
      ["In a container, publish the port too, as with ", code("-p 8080:8080"), "."], OR_RELAY],
  },
  silent: {
    title: "Nothing answers",
    steps: () => ["A firewall is the usual cause. Let connections in on your bot's port.",
      "Check that the machine is awake, on the event's network, and still has this address.",
      "Check that your bot is not stuck, or stopped in a debugger.", OR_RELAY],
  },
  no_relay: {
    title: "The relay is not connected",
    steps: () => ["Run its command again, and leave it running. It prints why it cannot connect.",
      "To play without it, give your bot's address in place of this one."],
  },
  relayed_closed: {
    title: "The relay finds no bot",
    steps: () => ["Start your bot on the relay's machine, at the port in the relay's command."],
  },
  relayed_silent: {
    title: "Nothing answers through the relay",
    steps: () => ["Check that the relay's machine is awake and online.",
      "Check that your bot is not stuck, or stopped in a debugger."],
  },
  certificate: {
    title: "The certificate is not trusted",
    steps: () => [["Use ", code("http://"), ", or a certificate for this host name from a public ",
      "authority. A self-signed or expired one will not do."]],
  },
  bad_reply: {
    title: "The reply is not a bot's",
    steps: () => [[code("GET /ping"), " must give status 200 and ", code('{"ok": true}'), "."],
      "Check the port and the path: another program may be listening there."],
  },
}));

/** @param {string | null} trouble */
export function troubleTitle(trouble) {
  return TROUBLES.get(trouble ?? "")?.title ?? "No answer";
}

/** @param {string | null} trouble @param {string | null} detail the referee's own words */
export function diagnosis(trouble, detail) {
  const steps = TROUBLES.get(trouble ?? "")?.steps() ?? [];
  const isFailure = trouble !== "no_address" && trouble !== "not_asked_yet";
  return html("div", { class: isFailure ? "finding lost" : "finding", "data-trouble": trouble },
    html("b", {}, isFailure && icon("warning"), troubleTitle(trouble)),
    detail && html("p", { class: "muted" }, sentence(detail)),
    html("ul", {}, steps.map((step) => html("li", {}, step))));
}

/** @param {string} host a name or an IP address */
export function isLoopback(host) {
  return /^(localhost|127\.[\d.]+|\[?::1\]?)$/i.test(host);
}
