-- Format 2. fold() is unicode_fold(), which `kings` adds to its own connections. No view may call
-- it, because views must work in the sqlite3 shell too.

-- A gate gives no pass before it has counted this many pairs.
ALTER TABLE gates ADD COLUMN min_pairs INTEGER NOT NULL DEFAULT 0;

-- A gate is inconclusive if both sides faulted in more than this share of its pairs.
-- The default is the share that gates of format 1 were judged by, so their verdicts stand.
ALTER TABLE gates ADD COLUMN both_fault_percent INTEGER NOT NULL DEFAULT 10;

-- The certificates to trust, or NULL for the system's. Kept so that resuming trusts the same bots.
ALTER TABLE tournaments ADD COLUMN ca_file TEXT;

-- A reply is accepted so much later than `timeout_ms`, which is what the bots are told.
ALTER TABLE tournaments ADD COLUMN margin_ms INTEGER NOT NULL DEFAULT 0;

-- In a gauntlet that grades a class: so many of the first entrants are benchmarks.
ALTER TABLE tournaments ADD COLUMN benchmarks INTEGER NOT NULL DEFAULT 0;
-- A bot that will not start forfeits, and does not stop the run.
ALTER TABLE tournaments ADD COLUMN keeps_going INTEGER NOT NULL DEFAULT 0;

-- In a knockout, the losers of the semi-finals play for third place. In a hosted event, those of its final do.
ALTER TABLE tournaments ADD COLUMN third_place INTEGER NOT NULL DEFAULT 0;
-- The ties of a knockout, or of a hosted event's final, are drawn only when the organizer starts their round.
ALTER TABLE tournaments ADD COLUMN holds_rounds INTEGER NOT NULL DEFAULT 0;

-- So many of the first moves came with the opening. They are in `moves`, but no bot played them.
ALTER TABLE games ADD COLUMN given INTEGER NOT NULL DEFAULT 0;

-- The game was forfeited because its loser had withdrawn.
ALTER TABLE games ADD COLUMN by_withdrawal INTEGER NOT NULL DEFAULT 0;
UPDATE games SET by_withdrawal = 1 WHERE reason = 'absent' AND detail = 'withdrew';

-- `uid` identifies an action in every copy of the database, and is random for a new one. An old one
-- gets its time and its words, so that copies that are upgraded separately still agree.
ALTER TABLE actions ADD COLUMN uid TEXT NOT NULL DEFAULT '';
UPDATE actions SET uid = at_ms || ' ' || action || ' ' || detail;

-- The address that the entrant had before this action changed it.
ALTER TABLE actions ADD COLUMN old_address TEXT;
UPDATE actions SET old_address = substr(detail, length(name || ' moved from ') + 1) FROM entrants e
WHERE action = 'set-url' AND (e.tournament, number) = (actions.tournament, entrant);
UPDATE actions SET old_address = substr(old_address, 1, instr(old_address, ' to ') - 1);

-- A bot is the same across tournaments, and an entrant is its part in one of them. Two entrants of
-- one tournament can be the same bot: a gate's `mine` and `mine#2`, whose lineage is `mine`.
CREATE TABLE bots (
    id INTEGER PRIMARY KEY,
    key TEXT NOT NULL UNIQUE, -- fold(name)
    name TEXT NOT NULL, -- as it was first spelled
    unnamed INTEGER -- if it goes by its host and port: the N of `unnamed-N`
);
INSERT OR IGNORE INTO bots (key, name)
SELECT fold(coalesce(lineage, name)), coalesce(lineage, name) FROM entrants ORDER BY tournament, number;

ALTER TABLE entrants ADD COLUMN bot INTEGER REFERENCES bots;
UPDATE entrants SET bot = (SELECT id FROM bots WHERE key = fold(coalesce(lineage, entrants.name)));
CREATE INDEX entrants_by_bot ON entrants (bot);

-- Format 1 gave an alias to any name that looked like an address, even `1:0 Winners`. The bot stays
-- unnamed only if its name is a URL, or is HOST:PORT or HOST:PORT#N for a host that it has been at.
WITH guesses AS (
    SELECT bot, alias, lower(rtrim(substr(name, 1, instr(name || '#', '#') - 1), '0123456789')) AS host
    FROM entrants WHERE alias NOT NULL
), addresses AS (
    SELECT bot, lower(address || '/' || coalesce(old_address, '') || '/') AS address
    FROM entrants e LEFT JOIN actions a ON (a.tournament, entrant) = (e.tournament, number) WHERE alias NOT NULL
)
UPDATE bots SET unnamed = (
    SELECT min(0 + substr(alias, length('unnamed-') + 1)) FROM guesses JOIN addresses USING (bot)
    WHERE bot = bots.id AND (instr(host, '://') OR host LIKE '%:'
        AND instr(replace(replace(replace(address, '/', ':'), '@', ':'), ',', ':'), ':' || host))
) WHERE id IN (SELECT bot FROM guesses);
ALTER TABLE entrants DROP COLUMN alias;

-- Private: `bots` as the web page shows them, with no host or port in a name.
CREATE VIEW _public_bots AS
SELECT id, coalesce('unnamed-' || unnamed, key) AS key, coalesce('unnamed-' || unnamed, name) AS name, unnamed FROM bots;

-- Private: how many games count, so that a total need not read them. The triggers keep it right.
CREATE TABLE game_counts (
    tournament INTEGER, size INTEGER, reason TEXT, games INTEGER NOT NULL, PRIMARY KEY (tournament, size, reason)
) WITHOUT ROWID;
INSERT INTO game_counts SELECT tournament, size, reason, count(*) FROM games WHERE voided_by IS NULL GROUP BY 1, 2, 3;

CREATE TRIGGER count_new_game AFTER INSERT ON games WHEN new.voided_by IS NULL BEGIN
    INSERT INTO game_counts VALUES (new.tournament, new.size, new.reason, 1) ON CONFLICT DO UPDATE SET games = games + 1;
END;

CREATE TRIGGER count_changed_game AFTER UPDATE OF tournament, size, reason, voided_by ON games BEGIN
    INSERT INTO game_counts
    VALUES (old.tournament, old.size, old.reason, -(old.voided_by IS NULL)), (new.tournament, new.size, new.reason, new.voided_by IS NULL)
    ON CONFLICT DO UPDATE SET games = games + excluded.games;
END;

CREATE TRIGGER count_deleted_game AFTER DELETE ON games WHEN old.voided_by IS NULL BEGIN
    UPDATE game_counts SET games = games - 1 WHERE (tournament, size, reason) = (old.tournament, old.size, old.reason);
END;

-- Private: the reasons that are no fault. SQL tests for a fault with `reason NOT IN _board_endings`,
-- as C does with reason_is_fault(). The view `faults` is otherwise as in format 1.
CREATE VIEW _board_endings (reason) AS VALUES ('capture'), ('trapped');

-- What a bot that we started printed during a game. It has a row only if it printed or exited.
CREATE TABLE logs (
    game INTEGER NOT NULL REFERENCES games,
    seat INTEGER NOT NULL,
    output BLOB NOT NULL, -- its end, raw
    bytes_dropped INTEGER NOT NULL,
    exit_status INTEGER,
    PRIMARY KEY (game, seat)
);

-- The `info` that came with a move, as JSON. Most moves have none.
CREATE TABLE infos (
    game INTEGER NOT NULL REFERENCES games,
    ply INTEGER NOT NULL,
    info TEXT NOT NULL,
    PRIMARY KEY (game, ply)
) WITHOUT ROWID;

CREATE VIEW game_logs AS
SELECT l.game, e.name AS bot, iif(seat, 'second', 'first') AS seat, CAST(output AS TEXT) AS log, bytes_dropped, exit_status
FROM logs l JOIN games g ON g.id = l.game
JOIN entrants e ON (e.tournament, e.number) = (g.tournament, iif(seat, g.second, g.first));

DROP VIEW move_history;
CREATE VIEW move_history AS
SELECT
    m.game, m.ply, e.name AS bot, (m.square % 16 + 1) || '|' || (m.square / 16 + 1) AS square,
    m.square % 16 + 1 AS x, m.square / 16 + 1 AS y, iif(m.ply > g.given, m.reply_us / 1000.0, NULL) AS reply_ms,
    (SELECT info FROM infos i WHERE (i.game, i.ply) = (m.game, m.ply)) AS info, m.ply <= g.given AS given
FROM moves m
JOIN games g ON g.id = m.game AND g.voided_by IS NULL
JOIN entrants e ON (e.tournament, e.number) = (g.tournament, iif(m.ply % 2, g.first, g.second));

DROP VIEW faults;
CREATE VIEW faults AS
SELECT
    g.id AS game, g.tournament, g.loser AS bot, coalesce(e.ply, 0) AS ply, g.reason, g.detail,
    e.request, e.status, e.waited_us / 1000.0 AS waited_ms,
    (SELECT exit_status FROM logs WHERE game = g.id AND seat = (g.winner_seat = 'first')) AS exit_status
FROM _games g LEFT JOIN evidence e ON e.game = g.id
WHERE g.voided_by IS NULL AND g.reason NOT IN _board_endings;

-- Private: running totals of the games that count, so that the web page's statistics take no longer
-- as games pile up. The triggers below keep them right through every void and merge.

-- Each game that counts, once from each seat. A missing version is '', since it is part of a key.
-- `step` grades the slowest reply by its share of the time limit, as REPLY_SHARES in statistics.c.
CREATE VIEW _seats AS
SELECT s.*, (slowest_us > timeout_ms) + (slowest_us > 3 * timeout_ms) + (slowest_us > 10 * timeout_ms)
    + (slowest_us > 30 * timeout_ms) + (slowest_us > 100 * timeout_ms) + (slowest_us > 300 * timeout_ms)
    + (slowest_us > 600 * timeout_ms) - (replies = 0) AS step
FROM (
    SELECT
        id AS game, tournament, first AS entrant, second AS opponent, 0 AS seat, size, reason, winner_seat = 0 AS won,
        coalesce(first_version, '') AS version, coalesce(second_version, '') AS opponent_version,
        (plies + 1) / 2 - (given + 1) / 2 AS replies, first_total_us AS total_us, first_slowest_us AS slowest_us,
        first_total_us + second_total_us AS game_us
    FROM games WHERE voided_by IS NULL
    UNION ALL
    SELECT
        id, tournament, second, first, 1, size, reason, winner_seat <> 0, coalesce(second_version, ''), coalesce(first_version, ''),
        plies / 2 - given / 2, second_total_us, second_slowest_us, first_total_us + second_total_us
    FROM games WHERE voided_by IS NULL
) s CROSS JOIN tournaments t ON t.id = tournament;

CREATE TABLE seat_totals (
    tournament INTEGER, entrant INTEGER, opponent INTEGER, seat INTEGER, size INTEGER, reason TEXT, won INTEGER,
    version TEXT, opponent_version TEXT, step INTEGER,
    games INTEGER, replies INTEGER, total_us INTEGER, slowest_us INTEGER, last_game INTEGER,
    PRIMARY KEY (tournament, entrant, opponent, seat, size, reason, won, version, opponent_version, step)
) WITHOUT ROWID;
INSERT INTO seat_totals
SELECT
    tournament, entrant, opponent, seat, size, reason, won, version, opponent_version, step,
    count(*), sum(replies), sum(total_us), max(slowest_us), max(game)
FROM _seats GROUP BY 1, 2, 3, 4, 5, 6, 7, 8, 9, 10;

-- For the ETA: how long an entrant's games took, with both bots' replies.
CREATE TABLE entrant_totals (
    tournament INTEGER, entrant INTEGER, games INTEGER, game_us INTEGER, PRIMARY KEY (tournament, entrant)
) WITHOUT ROWID;
INSERT INTO entrant_totals SELECT tournament, entrant, count(*), sum(game_us) FROM _seats GROUP BY 1, 2;

-- SQLite has no procedures, but inserting into a view can run a trigger. These two add one seat of
-- a game to the totals, and take it out.
CREATE VIEW _add_seat AS SELECT * FROM _seats WHERE false;
CREATE TRIGGER add_seat INSTEAD OF INSERT ON _add_seat BEGIN
    INSERT INTO seat_totals VALUES (
        new.tournament, new.entrant, new.opponent, new.seat, new.size, new.reason, new.won, new.version,
        new.opponent_version, new.step, 1, new.replies, new.total_us, new.slowest_us, new.game
    ) ON CONFLICT DO UPDATE SET
        games = games + 1, replies = replies + new.replies, total_us = total_us + new.total_us,
        slowest_us = max(slowest_us, new.slowest_us), last_game = max(last_game, new.game);
    INSERT INTO entrant_totals VALUES (new.tournament, new.entrant, 1, new.game_us)
    ON CONFLICT DO UPDATE SET games = games + 1, game_us = game_us + new.game_us;
END;

-- A maximum cannot be subtracted from. If this game set one, the row's other games are read again.
CREATE VIEW _remove_seat AS SELECT * FROM _seats WHERE false;
CREATE TRIGGER remove_seat INSTEAD OF INSERT ON _remove_seat BEGIN
    UPDATE seat_totals SET
        games = games - 1, replies = replies - new.replies, total_us = total_us - new.total_us
    WHERE (tournament, entrant, opponent, seat, size, reason, won, version, opponent_version, step)
        = (new.tournament, new.entrant, new.opponent, new.seat, new.size, new.reason, new.won, new.version, new.opponent_version, new.step);
    UPDATE seat_totals SET (slowest_us, last_game) = (
        SELECT coalesce(max(slowest_us), 0), coalesce(max(game), 0) FROM _seats WHERE game <> new.game
        AND (tournament, entrant, opponent, seat, size, reason, won, version, opponent_version, step)
            = (new.tournament, new.entrant, new.opponent, new.seat, new.size, new.reason, new.won, new.version, new.opponent_version, new.step)
    ) WHERE (last_game = new.game OR slowest_us = nullif(new.slowest_us, 0))
        AND (tournament, entrant, opponent, seat, size, reason, won, version, opponent_version, step)
            = (new.tournament, new.entrant, new.opponent, new.seat, new.size, new.reason, new.won, new.version, new.opponent_version, new.step);
    UPDATE entrant_totals SET games = games - 1, game_us = game_us - new.game_us
    WHERE (tournament, entrant) = (new.tournament, new.entrant);
END;

CREATE TRIGGER total_new_game AFTER INSERT ON games BEGIN
    INSERT INTO _add_seat SELECT * FROM _seats WHERE game = new.id;
END;
CREATE TRIGGER total_game_before_change BEFORE UPDATE ON games BEGIN
    INSERT INTO _remove_seat SELECT * FROM _seats WHERE game = old.id;
END;
CREATE TRIGGER total_game_after_change AFTER UPDATE ON games BEGIN
    INSERT INTO _add_seat SELECT * FROM _seats WHERE game = new.id;
END;
CREATE TRIGGER total_deleted_game BEFORE DELETE ON games BEGIN
    INSERT INTO _remove_seat SELECT * FROM _seats WHERE game = old.id;
END;

-- A hosted event is a tournament whose entrants enter themselves and choose their own matches.
ALTER TABLE tournaments ADD COLUMN join_code TEXT;
-- The networks, besides the public ones, in which a team's address may lie.
ALTER TABLE tournaments ADD COLUMN allowed_networks TEXT;
ALTER TABLE tournaments ADD COLUMN takes_teams INTEGER NOT NULL DEFAULT 1;
ALTER TABLE tournaments ADD COLUMN is_paused INTEGER NOT NULL DEFAULT 0;
-- Once the organizer has closed it: how many go on to the final; and that tournament's name.
ALTER TABLE tournaments ADD COLUMN finalists INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tournaments ADD COLUMN final_name TEXT;
-- If the final is a gauntlet that grades the teams: its benchmarks' names, one to a line, and its pairs.
ALTER TABLE tournaments ADD COLUMN final_benchmarks TEXT;
ALTER TABLE tournaments ADD COLUMN final_pairs INTEGER;

-- A team is an entrant with a token. Its address is '' until it gives one.
ALTER TABLE entrants ADD COLUMN token_hash BLOB;
ALTER TABLE entrants ADD COLUMN available TEXT NOT NULL DEFAULT 'always';
-- The server that its address led to, if the team gave that address itself; NULL if the organizer did.
ALTER TABLE entrants ADD COLUMN server TEXT;
-- In a ladder, once it has finished a match. In a league, as of the latest fit.
ALTER TABLE entrants ADD COLUMN points REAL;
CREATE INDEX entrants_by_token ON entrants (token_hash) WHERE token_hash NOT NULL;

ALTER TABLE actions ADD COLUMN by_team INTEGER NOT NULL DEFAULT 0;
-- The name that the entrant had before this action.
ALTER TABLE actions ADD COLUMN old_name TEXT;

-- A challenge is one match of a ladder. Its two games are those of the tournament with its `pair`,
-- and the challenger moves first in the first. The columns from `last_game` on are set while it is
-- 'played'. They follow from the games, and are kept so that nothing has to be added up again.
CREATE TABLE challenges (
    tournament INTEGER NOT NULL REFERENCES tournaments,
    pair INTEGER NOT NULL, -- from 0, in the order that they were accepted; its public id is pair + 1
    challenger INTEGER NOT NULL,
    opponent INTEGER NOT NULL,
    accepted_ms INTEGER NOT NULL,
    state TEXT NOT NULL, -- queued, playing, played or lapsed
    why_lapsed TEXT,
    last_game INTEGER REFERENCES games, -- matches ended in the order of this
    challenger_wins INTEGER,
    moved REAL, -- to the challenger, from the opponent; without the point for a first meeting
    challenger_before REAL,
    opponent_before REAL,
    challenger_after REAL,
    opponent_after REAL,
    PRIMARY KEY (tournament, pair)
) WITHOUT ROWID;

CREATE INDEX open_challenges ON challenges (tournament, pair) WHERE state IN ('queued', 'playing');
CREATE INDEX challenges_in_play ON challenges (tournament, challenger, opponent) WHERE state = 'playing';
CREATE INDEX challenges_by_end ON challenges (tournament, last_game) WHERE last_game NOT NULL;
-- Every team's page counts its meetings from these two. Without `state`, SQLite would look up each row for it.
CREATE INDEX challenges_by_pairing ON challenges (tournament, challenger, opponent, state) WHERE state <> 'lapsed';
CREATE INDEX challenges_by_opponent ON challenges (tournament, opponent, challenger, state) WHERE state <> 'lapsed';
CREATE INDEX challenges_made ON challenges (tournament, challenger, pair);
CREATE INDEX challenges_received ON challenges (tournament, opponent, pair);
CREATE INDEX challenges_made_by_end ON challenges (tournament, challenger, last_game) WHERE last_game NOT NULL;
CREATE INDEX challenges_received_by_end ON challenges (tournament, opponent, last_game) WHERE last_game NOT NULL;

-- A league is played as a ladder is, but the referee makes its challenges, and they move no points.
-- It ends after `most_games` or at `ends_ms`. From `deadline_ms` on, or from `frozen_ms`, which is
-- the organizer's ruling, it takes no new version. Each is NULL for never.
ALTER TABLE tournaments ADD COLUMN most_games INTEGER;
ALTER TABLE tournaments ADD COLUMN ends_ms INTEGER;
ALTER TABLE tournaments ADD COLUMN deadline_ms INTEGER;
ALTER TABLE tournaments ADD COLUMN frozen_ms INTEGER;
ALTER TABLE tournaments ADD COLUMN rest_ms INTEGER NOT NULL DEFAULT 0;
-- The matches that it has missed while away, less those that it has played since.
ALTER TABLE entrants ADD COLUMN missed REAL NOT NULL DEFAULT 0;

CREATE TABLE versions (
    tournament INTEGER NOT NULL REFERENCES tournaments,
    entrant INTEGER NOT NULL,
    number INTEGER NOT NULL, -- from 1
    label TEXT, -- the entrant's, or else the one from its bot's /ping
    given_label TEXT, -- this and the next were the entrant's when it began
    address TEXT NOT NULL,
    since_ms INTEGER NOT NULL,
    elo REAL,
    error REAL,
    late_label TEXT, -- what its bot called itself in its latest game, if that came too late to count
    PRIMARY KEY (tournament, entrant, number)
) WITHOUT ROWID;

-- The versions that a league's game is rated for. It is not rated if either is 0.
ALTER TABLE games ADD COLUMN first_number INTEGER NOT NULL DEFAULT 0;
ALTER TABLE games ADD COLUMN second_number INTEGER NOT NULL DEFAULT 0;

-- Each such game that counts, once from each seat. Inserting into the view adds a game with sign 1,
-- and takes it out with sign -1.
CREATE TABLE version_totals (
    tournament INTEGER, entrant INTEGER, version INTEGER, opponent INTEGER, opponent_version INTEGER, seat INTEGER,
    games INTEGER, wins INTEGER, faults INTEGER,
    PRIMARY KEY (tournament, entrant, version, opponent, opponent_version, seat)
) WITHOUT ROWID;
CREATE VIEW _total_versions (game, sign) AS SELECT 0, 0 WHERE false;
CREATE TRIGGER total_versions INSTEAD OF INSERT ON _total_versions BEGIN
    INSERT INTO version_totals
    SELECT
        tournament, iif(seat, second, first), iif(seat, second_number, first_number),
        iif(seat, first, second), iif(seat, first_number, second_number), seat,
        new.sign, new.sign * (winner_seat = seat), new.sign * (winner_seat <> seat AND reason NOT IN _board_endings)
    FROM games, (SELECT 0 AS seat UNION ALL SELECT 1) WHERE id = new.game
    ON CONFLICT DO UPDATE SET games = games + excluded.games, wins = wins + excluded.wins, faults = faults + excluded.faults;
END;
CREATE TRIGGER total_new_league_game AFTER INSERT ON games
WHEN new.first_number AND new.second_number AND new.voided_by IS NULL BEGIN
    INSERT INTO _total_versions VALUES (new.id, 1);
END;
CREATE TRIGGER total_voided_league_game AFTER UPDATE OF voided_by ON games
WHEN new.first_number AND new.second_number BEGIN
    INSERT INTO _total_versions VALUES (new.id, (new.voided_by IS NULL) - (old.voided_by IS NULL));
END;

-- A check or a practice game that a team asked for. Each is a casual tournament of its own.
CREATE TABLE trials (
    tournament INTEGER PRIMARY KEY REFERENCES tournaments,
    event INTEGER NOT NULL REFERENCES tournaments,
    team INTEGER NOT NULL, -- its number in the event
    seat INTEGER NOT NULL, -- its number in the trial
    report TEXT, -- once a check has ended: the JSON of its findings
    trouble TEXT -- why it ended without a result
);

CREATE INDEX trials_by_team ON trials (event, team);

-- So that a team's page finds its latest faults without reading its other games.
CREATE INDEX faults_by_loser ON games (tournament, CASE winner_seat WHEN 0 THEN second ELSE first END)
WHERE reason <> 'capture' AND reason <> 'trapped';

-- The points that this ruling gave, or took away if negative.
ALTER TABLE actions ADD COLUMN points INTEGER;
-- The uid of the ruling that this action reverses.
ALTER TABLE actions ADD COLUMN undoes TEXT;
CREATE INDEX reversals ON actions (undoes) WHERE undoes NOT NULL;
CREATE INDEX reversible_rulings ON actions (tournament, entrant) WHERE action IN ('disqualify', 'points', 'rename', 'hide');

-- These three follow from the rulings in force, as the views below say. See rulings.c.
-- A disqualified entrant is also `withdrawn`, so it gets no games. Those that it had count for nobody.
ALTER TABLE entrants ADD COLUMN disqualified INTEGER NOT NULL DEFAULT 0;
-- Added to the points that its games give it.
ALTER TABLE entrants ADD COLUMN adjustment NUMERIC NOT NULL DEFAULT 0;
ALTER TABLE tournaments ADD COLUMN hidden INTEGER NOT NULL DEFAULT 0;

-- Private: the rulings that can be undone, and have not been.
CREATE VIEW _rulings_in_force AS
SELECT * FROM actions a INDEXED BY reversible_rulings
WHERE action IN ('disqualify', 'points', 'rename', 'hide') AND undoes IS NULL
    AND NOT EXISTS (SELECT 1 FROM actions WHERE undoes = a.uid);

-- Private: what the rulings make of each entrant. In a ladder, a team gets back whatever it lost,
-- over all their matches, to each team that is disqualified.
CREATE VIEW _ruled_entrants AS
SELECT
    tournament, number,
    EXISTS (SELECT 1 FROM _rulings_in_force r WHERE (r.tournament, entrant, action) = (e.tournament, number, 'disqualify'))
        AS disqualified,
    (SELECT total(r.points) FROM _rulings_in_force r WHERE (r.tournament, entrant) = (e.tournament, number)) + (
        SELECT total(max(0,
            (SELECT total(moved) FROM challenges c INDEXED BY challenges_by_pairing
             WHERE (c.tournament, challenger, opponent) = (e.tournament, cheat, e.number) AND state <> 'lapsed')
          - (SELECT total(moved) FROM challenges c INDEXED BY challenges_by_pairing
             WHERE (c.tournament, challenger, opponent) = (e.tournament, e.number, cheat) AND state <> 'lapsed')))
        FROM (SELECT DISTINCT entrant AS cheat FROM _rulings_in_force r WHERE (r.tournament, action) = (e.tournament, 'disqualify')
            AND (SELECT kind FROM tournaments WHERE id = r.tournament) = 'ladder')
    ) AS adjustment
FROM entrants e;

-- Private: a hosted event's final is hidden with it.
CREATE VIEW _ruled_tournaments AS
SELECT id, EXISTS (
    SELECT 1 FROM _rulings_in_force r JOIN tournaments ruled ON ruled.id = r.tournament
    WHERE action = 'hide' AND t.name IN (ruled.name, ruled.final_name)
) AS hidden FROM tournaments t;

-- As in format 1, but without the games of disqualified entrants.
DROP VIEW _sides;
CREATE VIEW _sides AS
WITH out AS (SELECT tournament, number FROM entrants WHERE disqualified), counted AS NOT MATERIALIZED (
    SELECT * FROM games WHERE voided_by IS NULL AND (tournament NOT IN (SELECT tournament FROM out)
        OR (tournament, first) NOT IN out AND (tournament, second) NOT IN out)
)
SELECT tournament, first AS bot, second AS opponent, winner_seat = 0 AS won, reason FROM counted
UNION ALL
SELECT tournament, second, first, winner_seat = 1, reason FROM counted;

-- Private: the points for each bye, and for each match that was drawn against a disqualified entrant.
CREATE VIEW _byes AS
SELECT tournament, first AS bot, games AS points FROM matches WHERE second IS NULL
UNION ALL
SELECT m.tournament, iif(first = number, second, first), games
FROM entrants e JOIN matches m ON m.tournament = e.tournament AND number IN (first, second)
WHERE disqualified AND second NOT NULL AND voided_by IS NULL;

-- It stands in for `entrants` on the web page's connection, so it needs the new columns that are read there.
-- Private: `entrants` under the names of `_public_bots`.
CREATE VIEW _public_entrants AS
SELECT
    tournament, number, bot, version, address, fixed_seed, withdrawn, rank, tiebreak, elo, error, rated_games,
    available, server, points, missed, disqualified, adjustment,
    iif(unnamed, b.name || coalesce(substr(e.name, length(lineage) + 1), ''), e.name) AS name,
    iif(unnamed AND lineage NOT NULL, b.name, lineage) AS lineage
FROM entrants e JOIN _public_bots b ON b.id = bot;

DROP VIEW action_history;
CREATE VIEW action_history AS
SELECT
    a.id,
    t.name AS tournament,
    strftime('%Y-%m-%dT%H:%M:%fZ', a.at_ms / 1000.0, 'unixepoch') AS at,
    CASE WHEN a.by_team THEN 'team' WHEN a.by_organizer THEN 'organizer' ELSE 'referee' END AS actor,
    a.action,
    e.name AS bot,
    a.detail,
    a.note,
    a.points,
    iif(a.undoes NOT NULL, (SELECT id FROM actions WHERE (tournament, uid) = (a.tournament, a.undoes)), NULL) AS undoes
FROM actions a
JOIN tournaments t ON t.id = a.tournament
LEFT JOIN entrants e ON (e.tournament, e.number) = (a.tournament, a.entrant)
ORDER BY a.id;

DROP VIEW game_history;
CREATE VIEW game_history AS
SELECT
    id, tournament, kind, round, first, first_version, second, second_version, size, first_start,
    second_start, winner, loser, winner_seat, reason, detail, plies, moves, repeat, started_at,
    ended_at, pair, (SELECT given FROM games WHERE id = g.id) AS given
FROM _games g WHERE voided_by IS NULL;

DROP VIEW voided_games;
CREATE VIEW voided_games AS
SELECT
    g.id, g.tournament, kind, round, first, first_version, second, second_version, size,
    first_start, second_start, winner, loser, winner_seat, reason, g.detail, plies, moves,
    started_at, ended_at, pair, a.id AS action, a.at AS voided_at, a.note,
    (SELECT given FROM games WHERE id = g.id) AS given
FROM _games g JOIN action_history a ON a.id = g.voided_by;

DROP VIEW tournament_history;
CREATE VIEW tournament_history AS
SELECT
    t.name AS tournament, t.kind,
    (SELECT count(*) FROM entrants WHERE tournament = t.id) AS entrants,
    (SELECT count(*) FROM games WHERE tournament = t.id AND voided_by IS NULL) AS games,
    t.planned_games, t.seed, t.pairs, nullif(t.rounds, 0) AS rounds, t.sizes, t.openings, t.timeout_ms, t.grace_ms,
    strftime('%Y-%m-%dT%H:%M:%fZ', t.created_ms / 1000.0, 'unixepoch') AS started_at,
    strftime('%Y-%m-%dT%H:%M:%fZ', t.finished_ms / 1000.0, 'unixepoch') AS finished_at,
    t.hidden
FROM tournaments t WHERE NOT t.casual ORDER BY t.id;

CREATE VIEW ladder_matches AS
SELECT
    t.name AS tournament, c.pair + 1 AS id, a.name AS challenger, b.name AS opponent, state, why_lapsed,
    challenger_wins AS wins, 2 - challenger_wins AS losses, moved,
    CAST(round(challenger_after - challenger_before - moved) AS INTEGER) AS bonus,
    challenger_after AS challenger_points, opponent_after AS opponent_points,
    strftime('%Y-%m-%dT%H:%M:%fZ', accepted_ms / 1000.0, 'unixepoch') AS accepted_at,
    strftime('%Y-%m-%dT%H:%M:%fZ', g.ended_ms / 1000.0, 'unixepoch') AS ended_at,
    last_game
FROM challenges c
JOIN tournaments t ON t.id = c.tournament
JOIN entrants a ON (a.tournament, a.number) = (t.id, challenger)
JOIN entrants b ON (b.tournament, b.number) = (t.id, opponent)
LEFT JOIN games g ON g.id = last_game
ORDER BY t.id, c.pair;

-- A bot that was entered with no version may have given one in its answers to /ping.
CREATE VIEW entrant_history AS
SELECT
    t.name AS tournament, number + 1 AS seed, e.name AS bot,
    coalesce(e.version, (
        SELECT version FROM seat_totals s WHERE (s.tournament, entrant) = (t.id, number) AND games AND version <> ''
        ORDER BY last_game DESC
    )) AS version,
    number < benchmarks AS benchmark, withdrawn, disqualified
FROM entrants e JOIN tournaments t ON t.id = e.tournament AND NOT casual
ORDER BY t.id, number;

-- Private: each match that has been drawn or has a game, between entrants a < b. A bye has no b.
-- A knockout's extra pairs belong to their tie, and in a ladder or a league each pair is a match.
CREATE VIEW _match_scores AS
SELECT
    tournament, min(round) AS round, max(slot) AS slot, a, b, sum(won) AS wins, count(game) - sum(won) AS losses,
    coalesce(sum(drawn), max(usual)) AS planned, min(game) AS first_game, max(game) AS last_game
FROM (
    SELECT
        tournament, stage, round, NULL AS slot, min(first, second) AS a, max(first, second) AS b,
        iif(kind IN ('ladder', 'league'), pair, 0) AS challenge, iif(kind IN ('ladder', 'league'), 2, 2 * pairs) AS usual,
        NULL AS drawn, g.id AS game, (winner_seat = 0) = (first < second) AS won
    FROM games g JOIN tournaments t ON t.id = tournament WHERE voided_by IS NULL AND NOT casual AND kind <> 'gate'
    UNION ALL
    SELECT tournament, round, round, slot, coalesce(min(first, second), first), max(first, second), 0, NULL, games, NULL, 0
    FROM matches WHERE voided_by IS NULL
) GROUP BY tournament, stage, a, b, challenge;

-- A level tie is settled as in bracket.c: by seed, after four extra pairs. A drawn match goes to
-- the opponent of a disqualified entrant, unless that entrant had gone on from it in a knockout.
-- Of two who are disqualified, the better seed goes on, but neither wins the last round.
CREATE VIEW match_history AS
SELECT
    tournament, round, bot, opponent, wins, losses,
    CASE
        WHEN opponent IS NULL THEN bot
        WHEN bot_is_out OR opponent_is_out THEN coalesce(
            (SELECT iif(a IN (first, second), bot, opponent) FROM matches n
             WHERE (kind, n.tournament, n.round, n.slot) = ('knockout', s.id, s.round + 1, s.slot / 2) AND voided_by IS NULL),
            CASE WHEN slot IS NULL THEN NULL WHEN NOT bot_is_out THEN bot WHEN NOT opponent_is_out THEN opponent
                WHEN kind = 'knockout' AND 1 << round < (SELECT count(*) FROM entrants WHERE tournament = s.id) THEN bot END)
        WHEN NOT finished THEN NULL
        WHEN wins < losses THEN opponent
        WHEN wins > losses OR kind = 'knockout' THEN bot
    END AS winner,
    finished, first_game, last_game
FROM (
    SELECT
        t.name AS tournament, t.id, kind, round, slot, a.name AS bot, b.name AS opponent, wins, losses, first_game, last_game,
        m.a, a.disqualified AS bot_is_out, b.disqualified AS opponent_is_out,
        m.b IS NULL OR a.disqualified OR b.disqualified OR (wins + losses >= planned OR a.withdrawn AND b.withdrawn)
            AND (kind <> 'knockout' OR wins <> losses OR planned >= 2 * (pairs + 4)) AS finished
    FROM _match_scores m
    JOIN tournaments t ON t.id = m.tournament
    JOIN entrants a ON (a.tournament, a.number) = (t.id, m.a)
    LEFT JOIN entrants b ON (b.tournament, b.number) = (t.id, m.b)
) s ORDER BY id, round, slot, first_game;

-- Private: each version of a league's teams, with its totals. Those leave out the disqualified.
CREATE VIEW _rated_totals AS
SELECT t.* FROM version_totals t WHERE NOT EXISTS (
    SELECT 1 FROM entrants e WHERE e.tournament = t.tournament AND number IN (entrant, opponent) AND disqualified);
CREATE VIEW _versions AS
SELECT
    tournament, entrant, number, label AS version, strftime('%Y-%m-%dT%H:%M:%fZ', since_ms / 1000.0, 'unixepoch') AS since,
    (SELECT coalesce(sum(games), 0) FROM _rated_totals t WHERE (t.tournament, t.entrant, t.version) = (v.tournament, v.entrant, v.number)) AS games,
    (SELECT coalesce(sum(wins), 0) FROM _rated_totals t WHERE (t.tournament, t.entrant, t.version) = (v.tournament, v.entrant, v.number)) AS wins,
    (SELECT coalesce(sum(faults), 0) FROM _rated_totals t WHERE (t.tournament, t.entrant, t.version) = (v.tournament, v.entrant, v.number)) AS faults,
    elo, error, late_label
FROM versions v;

CREATE VIEW league_versions AS
SELECT t.name AS tournament, e.name AS bot, v.number, v.version, since, games, wins, faults, v.elo, v.error
FROM _versions v
JOIN tournaments t ON t.id = v.tournament
JOIN entrants e ON (e.tournament, e.number) = (v.tournament, v.entrant)
ORDER BY t.id, e.number, v.number;

-- Private: each team of a ladder, ranked as standings_rank_as_ladder() does it.
CREATE VIEW _ladder_ranks AS
SELECT
    tournament, number, points, rank() OVER (PARTITION BY tournament ORDER BY disqualified, points DESC) AS rank,
    iif(NOT disqualified AND count(*) OVER (PARTITION BY tournament, disqualified, points) > 1, 'shared', NULL) AS tiebreak
FROM (
    SELECT tournament, number, disqualified, iif(disqualified, 0.0, coalesce(points, 8.0) + adjustment) AS points
    FROM tournaments t JOIN entrants ON tournament = t.id WHERE kind = 'ladder'
);

DROP VIEW leaderboard;
CREATE VIEW leaderboard AS
SELECT
    t.name AS tournament, coalesce(l.rank, e.rank) AS rank, e.name AS bot,
    iif(t.kind = 'league', e.points,
        coalesce(l.points, iif(e.disqualified, 0, coalesce(s.wins, 0) + coalesce(b.points, 0) + e.adjustment))) AS points,
    coalesce(v.games, s.games, 0) AS games, coalesce(v.wins, s.wins, 0) AS wins, coalesce(v.faults, s.faults, 0) AS faults,
    e.elo, e.error, e.rated_games, iif(l.rank, l.tiebreak, e.tiebreak) AS tiebreak, e.withdrawn,
    e.disqualified, iif(e.disqualified, 0, e.adjustment) AS adjustment
FROM entrants e
JOIN tournaments t ON t.id = e.tournament AND NOT t.casual
LEFT JOIN _ladder_ranks l ON (l.tournament, l.number) = (e.tournament, e.number)
LEFT JOIN _versions v ON (v.tournament, v.entrant, v.number)
    = (e.tournament, e.number, (SELECT max(number) FROM versions WHERE (tournament, entrant) = (e.tournament, e.number)))
LEFT JOIN (
    SELECT tournament, bot, count(*) AS games, sum(won) AS wins, sum(NOT won AND reason NOT IN _board_endings) AS faults
    FROM _sides GROUP BY tournament, bot
) s ON (s.tournament, s.bot) = (e.tournament, e.number)
LEFT JOIN (
    SELECT tournament, bot, sum(points) AS points FROM _byes GROUP BY tournament, bot
) b ON (b.tournament, b.bot) = (e.tournament, e.number)
ORDER BY t.id, coalesce(l.rank, e.rank) NULLS LAST, e.name;

-- Where a game was lost, as in referee/game/analysis.h. A ply of 0 is none.
CREATE TABLE analyses (
    game INTEGER NOT NULL UNIQUE REFERENCES games, -- not the rowid, which so rises with every change
    judge TEXT NOT NULL, -- what made the estimates
    verdict TEXT NOT NULL,
    ply INTEGER NOT NULL,
    better TEXT NOT NULL, -- this and the next are squares, with spaces between
    bad TEXT NOT NULL,
    cost INTEGER NOT NULL,
    lost_from INTEGER NOT NULL,
    unknown_at INTEGER NOT NULL,
    scores TEXT NOT NULL, -- the loser's after each number of plies, as a JSON array
    effort INTEGER NOT NULL,
    nodes INTEGER NOT NULL,
    seconds REAL NOT NULL
);

CREATE VIEW game_analysis AS
SELECT
    a.game, t.name AS tournament, e.name AS loser, iif(winner_seat, first_version, second_version) AS loser_version,
    verdict, verdict IN ('blunder', 'fault', 'always_lost') AS proven, nullif(a.ply, 0) AS ply,
    (m.square % 16 + 1) || '|' || (m.square / 16 + 1) AS played, nullif(better, '') AS better, nullif(bad, '') AS bad,
    nullif(cost, 0) AS cost, nullif(lost_from, 0) AS lost_from_ply, judge, effort
FROM analyses a
JOIN games g ON g.id = a.game AND g.voided_by IS NULL
JOIN tournaments t ON t.id = g.tournament
JOIN entrants e ON (e.tournament, e.number) = (g.tournament, iif(winner_seat, first, second))
LEFT JOIN moves m ON (m.game, m.ply) = (a.game, a.ply);

CREATE VIEW score_history AS
SELECT game, s.key AS ply, s.value AS loser_score, abs(s.value) = 1000 AS proven
FROM analyses a JOIN games g ON g.id = a.game AND g.voided_by IS NULL, json_each(a.scores) s
WHERE s.value NOT NULL;
