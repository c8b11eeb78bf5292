/* The shapes of the data, as docs/web.md gives them, and of what the views share. */

/**
 * @typedef {object} Tournament
 * @property {string} name
 * @property {string} kind
 * @property {"running" | "stopped" | "finished"} state
 * @property {number} entrants
 * @property {number} games
 * @property {number | null} planned_games
 * @property {number} timeout_ms
 * @property {string} started_at
 * @property {string | null} finished_at
 * @property {number | null} eta_seconds
 */

/**
 * @typedef {object} Rating
 * @property {number} rank
 * @property {string} bot
 * @property {string} name
 * @property {string | null} version
 * @property {number} points
 * @property {number} games
 * @property {number} wins
 * @property {number} faults
 * @property {number | null} elo
 * @property {number | null} error
 * @property {string | null} tiebreak
 * @property {boolean} withdrawn
 */

/**
 * @typedef {{round: number, bot: string, opponent: string | null, wins: number, losses: number,
 *     games: number}} Match
 * @typedef {{round: number, bot: string | null, opponent: string | null, wins: number | null,
 *     losses: number | null, extra_pairs: number | null, winner: string | null,
 *     decided_by: string | null}} Tie
 * @typedef {{new: string, old: string, verdict: string | null, sentence: string | null,
 *     llr: number, lower_bound: number, upper_bound: number, elo: number | null,
 *     error: number | null, pairs: {lost: number, split: number, won: number},
 *     no_evidence: number, faults: {new: Record<string, number>, old: Record<string, number>},
 *     path: [number, number][]}} Gate
 */

/**
 * @typedef {object} Standings
 * @property {string} [revision]
 * @property {number} games
 * @property {number} repeats
 * @property {number | null} first_move_elo
 * @property {number | null} first_move_error
 * @property {string[]} warnings
 * @property {Rating[]} ratings
 * @property {number[][]} crosstable
 * @property {Match[]} [rounds]
 * @property {Tie[]} [bracket]
 * @property {Gate} [gate]
 */

/**
 * @typedef {[key: string | number, wins: number, losses: number]} Tally
 * @typedef {{count: number, mean_ms: number | null, max_ms: number | null,
 *     limit_ms: number | null, slowest: [number, number][]}} Replies
 * @typedef {{bot: string, name: string, wins: number, losses: number, opponents: Tally[],
 *     sizes: Tally[], seats: Tally[], endings: Tally[], replies: Replies}} Bot
 * @typedef {{tournament: string, bot: string, version: string | null, started_at: string,
 *     rank: number | null, entrants: number, elo: number | null, error: number | null}} Stint
 * @typedef {{ply: number, request: string, status: number | null, waited_ms: number,
 *     reply: string | null}} Evidence
 */

/**
 * @typedef {object} Game
 * @property {number} id
 * @property {string} tournament
 * @property {number} round
 * @property {string} first
 * @property {string} second
 * @property {string} first_bot
 * @property {string} second_bot
 * @property {number} size
 * @property {string} first_start
 * @property {string} second_start
 * @property {"first" | "second"} winner_seat
 * @property {string} reason
 * @property {string | null} detail
 * @property {number} plies
 * @property {string} moves
 * @property {string} ended_at
 * @property {number[]} reply_ms
 * @property {number | null} timeout_ms
 * @property {Evidence | null} evidence
 * @property {boolean} void
 */

/**
 * @typedef {[id: number, tournament: string, round: number, first: string, second: string,
 *     first_bot: string | null, second_bot: string | null, size: number, first_start: string,
 *     second_start: string, winner_seat: "first" | "second", reason: string,
 *     detail: string | null, ended_at: string, path: string, times: string,
 *     evidence: Evidence | null]} PackedGame
 */

/**
 * What `kings report` embeds.
 * @typedef {object} Report
 * @property {string} generated_at
 * @property {string | null} opens_on
 * @property {boolean} has_history
 * @property {Tournament[]} tournaments
 * @property {{tournament: string | null, standings: Standings, bots: Bot[]}[]} scopes
 * @property {{name: string, tournaments: Stint[]}[]} careers
 * @property {string | null} selection
 * @property {PackedGame[]} games
 */

/**
 * A scope is a tournament's name, or "" for all history.
 * @typedef {{bot?: string, opponent?: string, size?: string, reason?: string, result?: string,
 *     before?: string, limit: number}} GameQuery
 * @typedef {{total: number, next: number | null, games: Game[]}} GamePage
 */

/**
 * Where the data comes from. What does not exist is rejected with a Refusal.
 * @typedef {object} Source
 * @property {string | null} generatedAt null when live
 * @property {boolean} hasHistory
 * @property {string | null} selection which games are kept, if not all
 * @property {() => string} defaultScope
 * @property {() => Tournament[]} tournaments as of the last poll
 * @property {() => Promise<boolean>} poll whether there may be something new to show
 * @property {(scope: string) => Promise<Standings>} standings
 * @property {(scope: string, bot: string) => Promise<Bot>} bot
 * @property {(name: string) => Promise<Stint[]>} career
 * @property {(scope: string, query: GameQuery) => Promise<GamePage>} games
 * @property {(id: string) => Promise<Game>} game
 */

/**
 * What a view is drawn from.
 * @typedef {object} Context
 * @property {Source} source
 * @property {string} view
 * @property {URLSearchParams} params
 * @property {string} scope
 * @property {Tournament | undefined} tournament
 * @property {number} visit counts the links followed, to tell a new visit from a refresh
 */

/** @typedef {Node | string | number | null | undefined | false} Leaf */
/** @typedef {Leaf | (Leaf | (Leaf | Leaf[])[])[]} Child */
/** @typedef {{title: string, body: Child}} View */

export {};
