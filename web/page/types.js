/* The shapes of the data, as docs/api.md gives them, and of what the views share. */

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
 * @property {Wait | null} waiting
 */

/**
 * @typedef {{for: "start" | "absent" | "network", count: number, bots: string[],
 *     until: string | null}} Wait
 */

/**
 * @typedef {object} Rating
 * @property {number} rank
 * @property {string} bot
 * @property {string} name
 * @property {string | null} version
 * @property {number | null} points null in a league, until it is rated
 * @property {number} games
 * @property {number} wins
 * @property {number} faults
 * @property {number} by_withdrawal those of its faults that it forfeited by withdrawing
 * @property {number | null} elo
 * @property {number | null} error
 * @property {string | null} tiebreak
 * @property {boolean} withdrawn
 * @property {boolean} disqualified
 * @property {number} adjustment the part of its points that rulings gave it
 * @property {boolean} [out] of a ladder
 * @property {number} [missed] matches, in a league
 */

/**
 * @typedef {{round: number, bot: string, opponent: string | null, wins: number, losses: number,
 *     games: number, finished: boolean, bye_for: string | null}} Match
 * @typedef {{round: number, bot: string | null, opponent: string | null, wins: number | null,
 *     losses: number | null, extra_pairs: number | null, winner: string | null,
 *     decided_by: string | null, bot_seed: number | null, opponent_seed: number | null}} Tie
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
 * @property {number | null} repeats
 * @property {number | null} first_move_elo
 * @property {number | null} first_move_error
 * @property {string[]} warnings
 * @property {Rating[]} ratings
 * @property {number[][]} crosstable
 * @property {Match[]} [rounds]
 * @property {Tie[]} [bracket]
 * @property {Tie} [third_place]
 * @property {number | null} [held_round]
 * @property {Gate} [gate]
 * @property {{matches: LadderMatch[], points: PointsPath[]}} [ladder]
 * @property {{matches: LadderMatch[]}} [league]
 */

/**
 * @typedef {{id: number, challenger: string, opponent: string,
 *     state: "queued" | "playing" | "played" | "lapsed", why_lapsed: string | null,
 *     accepted_at: string, ended_at: string | null, wins: number | null, losses: number | null,
 *     moved: number | null, bonus: number | null, challenger_points: number | null,
 *     opponent_points: number | null, games: number[]}} LadderMatch
 * @typedef {{bot: string, path: [time: string, points: number][]}} PointsPath
 */

/**
 * A hosted event, as anyone sees it.
 * @typedef {{name: string, registration: "open" | "closed", paused: boolean,
 *     format: "ladder" | "league", final: string | null, graded: boolean,
 *     state: "ladder" | "league" | "ended" | "closing" | "final" | "finished",
 *     frozen: boolean, deadline: string | null, ends_at: string | null}} Host
 * @typedef {{rules: string, starters: {language: string, file: string, run: string}[],
 *     strategies: {name: string, summary: string}[]}} Guide
 */

/**
 * What a team and the organizer both see of that team.
 * @typedef {{name: string, url: string | null, version: string | null,
 *     available: "no" | "once" | "always", points: number | null, out: boolean,
 *     withdrawn: boolean,
 *     disqualified: boolean, answers: boolean, trouble: string | null,
 *     detail: string | null}} TeamState
 */

/**
 * What a team sees.
 * @typedef {{name: string, points: number, matches: number, busy: boolean, can_challenge: boolean,
 *     why_not: string | null, to_win: number, to_lose: number, bonus: number}} Opponent
 * @typedef {{check: string, result: string, detail: string | null, cause: string | null,
 *     game: number | null, curl: string | null}} Finding
 * @typedef {{passed: boolean, bots: {max_reply_ms: number | null}[], checks: Finding[]}} Exam
 * @typedef {{id: number, kind: "check" | "play", opponent: string | null,
 *     state: "running" | "done" | "stopped", trouble: string | null, started_at: string,
 *     game: number | null, won: boolean | null, report: Exam | null}} Trial
 * @typedef {{game: number, reason: string, detail: string | null, ended_at: string}} Fault
 * @typedef {{number: number, version: string | null, since: string, games: number, wins: number,
 *     faults: number, elo: number | null, error: number | null,
 *     late_version: string | null}} Version
 * @typedef {TeamState & {event: string, your_address: string, opponents: Opponent[],
 *     matches: LadderMatch[], trials: Trial[], faults: Fault[], versions: Version[]}} Team
 */

/**
 * What the organizer sees.
 * @typedef {TeamState & {has_link: boolean, playing: boolean}} Entry
 * @typedef {{id: number, at: string, actor: string, action: string, bot: string | null,
 *     tournament: string, detail: string | null, note: string | null}} Action
 * @typedef {Host & {join_code: string, teams: Entry[], queue: LadderMatch[], queued: number,
 *     actions: Action[], reversible: Action[]}} Desk
 */

/**
 * @typedef {[key: string | number, wins: number, losses: number]} Tally
 * @typedef {{count: number, timeouts: number, mean_ms: number | null,
 *     max_ms: number | null}} ReplyTotals
 * @typedef {ReplyTotals & {limit_ms: number | null, slowest: [number, number][]}} Replies
 * @typedef {{version: string | null, bot: string, wins: number, losses: number, faults: number,
 *     by_withdrawal: number, elo: number | null, error: number | null, replies: ReplyTotals,
 *     against: [version: string | null, wins: number, losses: number][]}} BotVersion
 * @typedef {{bot: string, name: string, wins: number, losses: number, opponents: Tally[],
 *     sizes: Tally[], seats: Tally[], endings: Tally[], replies: Replies,
 *     by_withdrawal: {wins: number, losses: number}, versions: BotVersion[]}} Bot
 * @typedef {{tournament: string, bot: string, version: string | null, started_at: string,
 *     rank: number | null, entrants: number, elo: number | null, error: number | null,
 *     tiebreak: string | null}} Stint
 * @typedef {{ply: number, request: string, status: number | null, waited_ms: number,
 *     reply: string | null, url?: string}} Evidence
 */

/**
 * @typedef {{text: string, bytes_dropped: number, exit_status: number | null}} Log
 * @typedef {{info: any[], logs: {first: Log | null, second: Log | null}}} Notes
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
 * @property {boolean} by_withdrawal
 * @property {string | null} detail
 * @property {number} plies
 * @property {number} given so many of the first moves came with the opening
 * @property {string} moves
 * @property {string} ended_at
 * @property {number[]} reply_ms
 * @property {number | null} timeout_ms
 * @property {Evidence | null} evidence
 * @property {boolean} void
 * @property {Notes | null} [notes]
 * @property {Analysis | null} [analysis] not in lists of games
 */

/**
 * @typedef {object} Analysis
 * @property {string} verdict
 * @property {boolean} proven
 * @property {{ply: number, played: string | null, better: string[],
 *     hopeless: boolean} | null} thrown
 * @property {number | null} lost_from_ply
 * @property {(number | null)[]} scores the loser's, after each number of plies
 * @property {(number | null)[] | null} chances the same from 0 to 1, if the scores are chances
 * @property {number} nodes
 */

/**
 * @typedef {[id: number, tournament: string, round: number, first: string, second: string,
 *     first_bot: string | null, second_bot: string | null, size: number, first_start: string,
 *     second_start: string, winner_seat: "first" | "second", reason: string,
 *     detail: string | null, ended_at: string, path: string, times: string,
 *     evidence: Evidence | null, by_withdrawal: 0 | 1, extras?: Partial<Game>]} PackedGame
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
 * @property {Notes[]} [notes] of the first so many games
 */

/**
 * A scope is a tournament's name, or "" for all history.
 * @typedef {{bot?: string, opponent?: string, size?: string, reason?: string, result?: string,
 *     by_withdrawal?: string, round?: string, before?: string, limit: number}} GameQuery
 * @typedef {{total: number, next: number | null, games: Game[]}} GamePage
 * @typedef {{bot: string, before: string, limit: number}} MatchQuery
 * @typedef {{next: number | null, matches: LadderMatch[]}} MatchPage
 */

/**
 * Where the data comes from. What does not exist is rejected with a Refusal.
 * @typedef {object} Source
 * @property {string | null} generatedAt null when live
 * @property {boolean} hasHistory
 * @property {string | null} selection which games are kept, if not all
 * @property {() => string} defaultScope
 * @property {() => Tournament[]} tournaments as of the last poll
 * @property {() => Host | null} host likewise; null unless `kings host` serves the page
 * @property {() => Promise<boolean>} poll whether there may be something new to show
 * @property {(scope: string) => Promise<Standings>} standings
 * @property {(scope: string, bot: string) => Promise<Bot>} bot
 * @property {(name: string) => Promise<Stint[]>} career
 * @property {(scope: string, query: GameQuery) => Promise<GamePage>} games
 * @property {(scope: string, query: MatchQuery) => Promise<MatchPage>} matches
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

/**
 * @typedef {object} View
 * @property {string} title
 * @property {Child} body
 * @property {number} [pollMs] how often to redraw a view that shows more than the database holds
 */

export {};
