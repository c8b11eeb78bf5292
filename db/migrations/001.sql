-- The tables are private and may change. The views at the end are the public interface.
-- Times are milliseconds since 1970. A square is (y - 1) * 16 + (x - 1). Seat 0 moves first.

CREATE TABLE tournaments (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE,
    uid TEXT NOT NULL UNIQUE, -- the same in every database that holds any of it
    shard INTEGER NOT NULL, -- from 1; 0 for the whole
    shards INTEGER NOT NULL, -- 0 if it was never split
    kind TEXT NOT NULL,
    casual INTEGER NOT NULL,
    seed TEXT NOT NULL, -- 64 unsigned bits do not fit an INTEGER
    pairs INTEGER NOT NULL,
    rounds INTEGER NOT NULL,
    timeout_ms INTEGER NOT NULL,
    grace_ms INTEGER NOT NULL,
    outage_wait_ms INTEGER NOT NULL,
    concurrency INTEGER NOT NULL,
    instances INTEGER NOT NULL,
    sizes TEXT NOT NULL,
    openings TEXT NOT NULL,
    opening_lines TEXT, -- kept, so that resuming does not need the file
    directory TEXT NOT NULL,
    planned_games INTEGER NOT NULL,
    created_ms INTEGER NOT NULL,
    finished_ms INTEGER
);

CREATE TABLE merged_shards (
    tournament INTEGER NOT NULL REFERENCES tournaments,
    shard INTEGER NOT NULL,
    PRIMARY KEY (tournament, shard)
) WITHOUT ROWID;

CREATE TABLE entrants (
    tournament INTEGER NOT NULL REFERENCES tournaments,
    number INTEGER NOT NULL,
    name TEXT NOT NULL,
    alias TEXT, -- for the web page, if the name is the bot's host and port
    lineage TEXT,
    version TEXT,
    address TEXT NOT NULL,
    fixed_seed INTEGER,
    withdrawn INTEGER NOT NULL DEFAULT 0,
    rank INTEGER,
    tiebreak TEXT,
    elo REAL,
    error REAL,
    rated_games INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (tournament, number)
) WITHOUT ROWID;

-- Entrant 0 is the new version. The columns from `verdict` on are as the last sitting left them.
CREATE TABLE gates (
    tournament INTEGER PRIMARY KEY REFERENCES tournaments,
    elo0 REAL NOT NULL,
    elo1 REAL NOT NULL,
    alpha REAL NOT NULL,
    beta REAL NOT NULL,
    strict INTEGER NOT NULL,
    max_pairs INTEGER NOT NULL,
    max_time_ms INTEGER NOT NULL,
    verdict TEXT,
    ending TEXT,
    llr REAL,
    lost INTEGER,
    split INTEGER,
    won INTEGER,
    no_evidence INTEGER
);

CREATE TABLE actions (
    id INTEGER PRIMARY KEY,
    tournament INTEGER NOT NULL REFERENCES tournaments,
    at_ms INTEGER NOT NULL,
    by_organizer INTEGER NOT NULL,
    action TEXT NOT NULL,
    entrant INTEGER,
    detail TEXT NOT NULL,
    note TEXT
);

-- Pairings that were drawn from results. They are kept, since results can be voided later.
CREATE TABLE matches (
    id INTEGER PRIMARY KEY,
    tournament INTEGER NOT NULL REFERENCES tournaments,
    round INTEGER NOT NULL,
    slot INTEGER NOT NULL,
    first INTEGER NOT NULL,
    second INTEGER, -- NULL for a bye, which is worth `games` points
    first_pair INTEGER NOT NULL,
    games INTEGER NOT NULL,
    voided_by INTEGER REFERENCES actions
);

CREATE INDEX matches_by_round ON matches (tournament, round, first);

CREATE TABLE games (
    id INTEGER PRIMARY KEY,
    tournament INTEGER NOT NULL REFERENCES tournaments,
    round INTEGER NOT NULL,
    stage INTEGER NOT NULL, -- the round where rounds are drawn, and else 0
    pair INTEGER NOT NULL,
    first INTEGER NOT NULL,
    second INTEGER NOT NULL,
    first_version TEXT,
    second_version TEXT,
    first_seed INTEGER NOT NULL,
    second_seed INTEGER NOT NULL,
    size INTEGER NOT NULL,
    first_start INTEGER NOT NULL,
    second_start INTEGER NOT NULL,
    winner_seat INTEGER NOT NULL,
    reason TEXT NOT NULL,
    detail TEXT NOT NULL,
    plies INTEGER NOT NULL,
    fingerprint INTEGER, -- of opening, moves and result; NULL if it was not played
    -- Of each seat's replies, so that statistics need not read every move.
    first_total_us INTEGER NOT NULL DEFAULT 0,
    first_slowest_us INTEGER NOT NULL DEFAULT 0,
    second_total_us INTEGER NOT NULL DEFAULT 0,
    second_slowest_us INTEGER NOT NULL DEFAULT 0,
    started_ms INTEGER NOT NULL,
    ended_ms INTEGER NOT NULL,
    voided_by INTEGER REFERENCES actions,
    FOREIGN KEY (tournament, first) REFERENCES entrants,
    FOREIGN KEY (tournament, second) REFERENCES entrants
);

-- No game can count twice, whatever else goes wrong.
CREATE UNIQUE INDEX games_by_fixture ON games (tournament, first, second, stage, pair)
WHERE voided_by IS NULL;

-- Finds repeats, and serves the standings without a look at the table.
CREATE INDEX games_by_play ON games (
    tournament, first, second, size, first_start, second_start, fingerprint, stage, pair,
    winner_seat, reason, voided_by
) WHERE voided_by IS NULL;

CREATE INDEX games_by_tournament ON games (tournament);

CREATE INDEX void_games ON games (tournament, first, second, stage, pair)
WHERE voided_by IS NOT NULL;

CREATE TABLE moves (
    game INTEGER NOT NULL REFERENCES games,
    ply INTEGER NOT NULL,
    square INTEGER NOT NULL,
    reply_us INTEGER NOT NULL,
    PRIMARY KEY (game, ply)
) WITHOUT ROWID;

CREATE TABLE evidence (
    game INTEGER PRIMARY KEY REFERENCES games,
    ply INTEGER NOT NULL,
    url TEXT NOT NULL,
    request TEXT NOT NULL,
    status INTEGER,
    waited_us INTEGER NOT NULL,
    reply BLOB NOT NULL
);

-- Private: game_history with void games too, and with the keys that `kings` filters by.
CREATE VIEW _games AS
SELECT
    g.id,
    t.name AS tournament,
    t.kind,
    g.round,
    a.name AS first,
    g.first_version,
    b.name AS second,
    g.second_version,
    g.size,
    (g.first_start % 16 + 1) || '|' || (g.first_start / 16 + 1) AS first_start,
    (g.second_start % 16 + 1) || '|' || (g.second_start / 16 + 1) AS second_start,
    iif(g.winner_seat, b.name, a.name) AS winner,
    iif(g.winner_seat, a.name, b.name) AS loser,
    iif(g.winner_seat, 'second', 'first') AS winner_seat,
    g.reason,
    g.detail,
    g.plies,
    (
        SELECT coalesce(group_concat((square % 16 + 1) || '|' || (square / 16 + 1), ' '), '')
        FROM (SELECT square FROM moves WHERE game = g.id ORDER BY ply)
    ) AS moves,
    EXISTS (
        SELECT 1 FROM games e INDEXED BY games_by_play
        WHERE e.voided_by IS NULL
            AND (e.tournament, e.first, e.second, e.size, e.first_start, e.second_start, e.fingerprint)
              = (g.tournament, g.first, g.second, g.size, g.first_start, g.second_start, g.fingerprint)
            AND (e.stage, e.pair) < (g.stage, g.pair)
    ) AS repeat,
    strftime('%Y-%m-%dT%H:%M:%fZ', g.started_ms / 1000.0, 'unixepoch') AS started_at,
    strftime('%Y-%m-%dT%H:%M:%fZ', g.ended_ms / 1000.0, 'unixepoch') AS ended_at,
    g.pair + 1 AS pair,
    g.tournament AS tournament_id,
    t.casual,
    g.voided_by
FROM games g
JOIN tournaments t ON t.id = g.tournament
JOIN entrants a ON (a.tournament, a.number) = (g.tournament, g.first)
JOIN entrants b ON (b.tournament, b.number) = (g.tournament, g.second);

-- Private: each game that counts, once from each side.
CREATE VIEW _sides AS
SELECT tournament, first AS bot, second AS opponent, winner_seat = 0 AS won, reason
FROM games WHERE voided_by IS NULL
UNION ALL
SELECT tournament, second, first, winner_seat = 1, reason
FROM games WHERE voided_by IS NULL;

-- Private: each game of a Swiss or a knockout, with the drawn match that it fits.
CREATE VIEW _drawn_games AS
SELECT g.id AS game, g.tournament, g.voided_by, m.id AS match
FROM games g
JOIN matches m ON (m.tournament, m.round) = (g.tournament, g.round)
    AND m.first IN (g.first, g.second) AND m.second IN (g.first, g.second)
    AND g.pair - m.first_pair BETWEEN 0 AND m.games / 2 - 1;

CREATE VIEW game_history AS
SELECT
    id, tournament, kind, round, first, first_version, second, second_version, size, first_start,
    second_start, winner, loser, winner_seat, reason, detail, plies, moves, repeat, started_at,
    ended_at, pair
FROM _games WHERE voided_by IS NULL;

CREATE VIEW move_history AS
SELECT
    m.game,
    m.ply,
    e.name AS bot,
    (m.square % 16 + 1) || '|' || (m.square / 16 + 1) AS square,
    m.square % 16 + 1 AS x,
    m.square / 16 + 1 AS y,
    m.reply_us / 1000.0 AS reply_ms
FROM moves m
JOIN games g ON g.id = m.game AND g.voided_by IS NULL
JOIN entrants e ON (e.tournament, e.number) = (g.tournament, iif(m.ply % 2, g.first, g.second));

CREATE VIEW leaderboard AS
SELECT
    t.name AS tournament,
    e.rank,
    e.name AS bot,
    coalesce(s.wins, 0) + coalesce(b.points, 0) AS points,
    coalesce(s.games, 0) AS games,
    coalesce(s.wins, 0) AS wins,
    coalesce(s.faults, 0) AS faults,
    e.elo,
    e.error,
    e.rated_games,
    e.tiebreak,
    e.withdrawn
FROM entrants e
JOIN tournaments t ON t.id = e.tournament AND NOT t.casual
LEFT JOIN (
    SELECT
        tournament, bot, count(*) AS games, sum(won) AS wins,
        sum(NOT won AND reason NOT IN ('capture', 'trapped')) AS faults
    FROM _sides GROUP BY tournament, bot
) s ON (s.tournament, s.bot) = (e.tournament, e.number)
LEFT JOIN (
    SELECT tournament, first AS bot, sum(games) AS points
    FROM matches WHERE second IS NULL GROUP BY tournament, bot
) b ON (b.tournament, b.bot) = (e.tournament, e.number)
ORDER BY t.id, e.rank NULLS LAST, e.name;

CREATE VIEW head_to_head AS
SELECT t.name AS tournament, a.name AS bot, b.name AS opponent, s.games, s.wins, s.games - s.wins AS losses
FROM (
    SELECT tournament, bot, opponent, count(*) AS games, sum(won) AS wins
    FROM _sides GROUP BY tournament, bot, opponent
) s
JOIN tournaments t ON t.id = s.tournament AND NOT t.casual
JOIN entrants a ON (a.tournament, a.number) = (s.tournament, s.bot)
JOIN entrants b ON (b.tournament, b.number) = (s.tournament, s.opponent);

CREATE VIEW faults AS
SELECT
    g.id AS game,
    g.tournament,
    g.loser AS bot,
    coalesce(e.ply, 0) AS ply,
    g.reason,
    g.detail,
    e.request,
    e.status,
    e.waited_us / 1000.0 AS waited_ms
FROM _games g
LEFT JOIN evidence e ON e.game = g.id
WHERE g.voided_by IS NULL AND g.reason NOT IN ('capture', 'trapped');

CREATE VIEW tournament_history AS
SELECT
    t.name AS tournament,
    t.kind,
    (SELECT count(*) FROM entrants WHERE tournament = t.id) AS entrants,
    (SELECT count(*) FROM games WHERE tournament = t.id AND voided_by IS NULL) AS games,
    t.planned_games,
    t.seed,
    t.pairs,
    nullif(t.rounds, 0) AS rounds,
    t.sizes,
    t.openings,
    t.timeout_ms,
    t.grace_ms,
    strftime('%Y-%m-%dT%H:%M:%fZ', t.created_ms / 1000.0, 'unixepoch') AS started_at,
    strftime('%Y-%m-%dT%H:%M:%fZ', t.finished_ms / 1000.0, 'unixepoch') AS finished_at
FROM tournaments t WHERE NOT t.casual ORDER BY t.id;

CREATE VIEW pairings AS
SELECT t.name AS tournament, m.round, m.slot + 1 AS slot, a.name AS bot, b.name AS opponent
FROM matches m
JOIN tournaments t ON t.id = m.tournament
JOIN entrants a ON (a.tournament, a.number) = (m.tournament, m.first)
LEFT JOIN entrants b ON (b.tournament, b.number) = (m.tournament, m.second)
WHERE m.voided_by IS NULL AND m.first_pair = 0
ORDER BY t.id, m.round, m.slot;

CREATE VIEW action_history AS
SELECT
    a.id,
    t.name AS tournament,
    strftime('%Y-%m-%dT%H:%M:%fZ', a.at_ms / 1000.0, 'unixepoch') AS at,
    iif(a.by_organizer, 'organizer', 'referee') AS actor,
    a.action,
    e.name AS bot,
    a.detail,
    a.note
FROM actions a
JOIN tournaments t ON t.id = a.tournament
LEFT JOIN entrants e ON (e.tournament, e.number) = (a.tournament, a.entrant)
ORDER BY a.id;

CREATE VIEW voided_games AS
SELECT
    g.id, g.tournament, kind, round, first, first_version, second, second_version, size,
    first_start, second_start, winner, loser, winner_seat, reason, g.detail, plies, moves,
    started_at, ended_at, pair, a.id AS action, a.at AS voided_at, a.note
FROM _games g JOIN action_history a ON a.id = g.voided_by;

CREATE VIEW gate_history AS
SELECT
    t.name AS tournament,
    coalesce(a.lineage, a.name) AS new,
    a.version AS new_version,
    coalesce(b.lineage, b.name) AS old,
    b.version AS old_version,
    g.verdict, g.ending, g.llr, g.lost, g.split, g.won, g.no_evidence,
    g.elo0, g.elo1, g.alpha, g.beta
FROM gates g
JOIN tournaments t ON t.id = g.tournament
JOIN entrants a ON (a.tournament, a.number) = (g.tournament, 0)
JOIN entrants b ON (b.tournament, b.number) = (g.tournament, 1)
WHERE g.verdict IS NOT NULL
ORDER BY t.id;
