/* The data of `kings serve`, and what is public of `kings host`. */
/** @import {Host, Source, Standings, Tournament} from "./types.js" */
import { askServer } from "./api.js";

const POLL_PATIENCE_MS = 10_000;

/** @returns {Source} */
export function liveSource() {
  /** @type {{revision: string, tournaments: Tournament[], host?: Host | null}} */
  let latest = { revision: "", tournaments: [] };
  /** @type {{scope: string, standings: Standings} | undefined} */
  let kept;
  let isLagging = false;
  return {
    generatedAt: null,
    hasHistory: true,
    selection: null,
    tournaments: () => latest.tournaments,
    host: () => latest.host ?? null,
    defaultScope() {
      const { tournaments: all, host } = latest;
      if (host) return host.name;
      return (all.find(({ state }) => state === "running") ?? all[0])?.name ?? "";
    },
    async poll() {
      const before = JSON.stringify(latest);
      latest = await askServer("tournaments", { patience: POLL_PATIENCE_MS });
      const isNews = isLagging || JSON.stringify(latest) !== before;
      isLagging = false;
      return isNews;
    },
    async standings(scope) {
      if (kept?.scope === scope && kept.standings.revision === latest.revision) {
        return kept.standings;
      }
      const standings = await askServer("standings", { query: { tournament: scope } });
      isLagging ||= standings.revision !== latest.revision;
      kept = { scope, standings };
      return standings;
    },
    bot: (scope, bot) => askServer("bot", { query: { tournament: scope, bot } }),
    career: async (name) => (await askServer("career", { query: { name } })).tournaments,
    games: (scope, query) => askServer("games", { query: { tournament: scope, ...query } }),
    matches: (scope, query) => askServer("matches", { query: { tournament: scope, ...query } }),
    game: (id) => askServer("game", { query: { id } }),
  };
}
