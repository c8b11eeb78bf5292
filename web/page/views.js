/* Every view, by the name that it has in a link. */
import { botView } from "./view_bot.js";
import { crosstableView } from "./view_crosstable.js";
import { gamesView } from "./view_games.js";
import { gateView } from "./view_gate.js";
import { guideView } from "./view_guide.js";
import { joinView } from "./view_join.js";
import { liveView } from "./view_live.js";
import { matchesView } from "./view_matches.js";
import { organizerView } from "./view_organizer.js";
import { playView } from "./view_play.js";
import { projectorView } from "./view_projector.js";
import { replayView } from "./view_replay.js";
import { bracketView, roundsView } from "./view_rounds.js";
import { standingsView } from "./view_standings.js";
import { teamView } from "./view_team.js";

export const VIEWS = new Map([
  ["standings", standingsView], ["crosstable", crosstableView], ["rounds", roundsView],
  ["bracket", bracketView], ["gate", gateView], ["bot", botView], ["games", gamesView],
  ["game", replayView], ["projector", projectorView], ["matches", matchesView],
  ["live", liveView],
]);
/** The views that only `kings host` has. */
export const HOSTED_VIEWS = new Map([
  ["join", joinView], ["team", teamView], ["organizer", organizerView], ["guide", guideView],
  ["play", playView],
]);
