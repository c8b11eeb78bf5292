/* The data of `kings serve`. */
/** @import {Source, Standings, Tournament} from "./types.js" */
/** @import {Query} from "./route.js" */
import { queryParams } from "./route.js";
import { Outage, Refusal } from "./source.js";

const POLL_PATIENCE_MS = 10_000;
const QUERY_PATIENCE_MS = 120_000;

/** @param {string} path @param {Query} query @returns {Promise<any>} */
async function askServer(path, query, patience = QUERY_PATIENCE_MS) {
  let response, body;
  try {
    const signal = AbortSignal.timeout(patience);
    response = await fetch(`api/${path}?${queryParams(query)}`, { cache: "no-store", signal });
    body = await response.json();
  } catch (cause) {
    throw new Outage("no answer", { cause });
  }
  if (response.ok) return body;
  throw response.status < 500 ? new Refusal(body.error) : new Outage(body.error);
}

/** @returns {Source} */
export function liveSource() {
  /** @type {{revision: string, tournaments: Tournament[]}} */
  let latest = { revision: "", tournaments: [] };
  /** @type {{scope: string, standings: Standings} | undefined} */
  let kept;
  let isLagging = false;
  return {
    generatedAt: null,
    hasHistory: true,
    selection: null,
    tournaments: () => latest.tournaments,
    defaultScope() {
      const all = latest.tournaments;
      return (all.find(({ state }) => state === "running") ?? all[0])?.name ?? "";
    },
    async poll() {
      const before = JSON.stringify(latest);
      latest = await askServer("tournaments", {}, POLL_PATIENCE_MS);
      const isNews = isLagging || JSON.stringify(latest) !== before;
      isLagging = false;
      return isNews;
    },
    async standings(scope) {
      if (kept?.scope === scope && kept.standings.revision === latest.revision) {
        return kept.standings;
      }
      const standings = await askServer("standings", { tournament: scope });
      isLagging ||= standings.revision !== latest.revision;
      kept = { scope, standings };
      return standings;
    },
    bot: (scope, bot) => askServer("bot", { tournament: scope, bot }),
    career: async (name) => (await askServer("career", { name })).tournaments,
    games: (scope, query) => askServer("games", { tournament: scope, ...query }),
    game: (id) => askServer("game", { id }),
  };
}
