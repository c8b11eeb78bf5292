-- Copies into `main` what the attached `source` has and it lacks. Rows pass through temporary
-- tables, where their ids are changed, so that only the columns of `moves`, `infos` and `logs` are listed here.
-- `tournament_ids`, `match_ids` and `later_ladders` have been made already; see merge.c. It rolls
-- everything back if this script leaves a row in `conflicts`.
CREATE TEMP TABLE conflicts (tournament INTEGER, cause TEXT);

CREATE TEMP TABLE incoming_actions AS
SELECT s.* FROM source.actions s JOIN tournament_ids t ON t.theirs = s.tournament
WHERE (t.ours, s.uid) NOT IN (SELECT tournament, uid FROM main.actions) ORDER BY s.id;
UPDATE incoming_actions SET id = NULL, tournament = (SELECT ours FROM tournament_ids WHERE theirs = tournament);
INSERT INTO main.actions SELECT * FROM incoming_actions;

CREATE TEMP TABLE action_ids (theirs INTEGER PRIMARY KEY, ours INTEGER);
INSERT OR IGNORE INTO action_ids
SELECT s.id, m.id FROM source.actions s JOIN tournament_ids t ON t.theirs = s.tournament
JOIN main.actions m ON (m.tournament, m.uid) = (t.ours, s.uid);

-- Their unnamed bots are numbered after ours.
INSERT OR IGNORE INTO main.bots (key, name) SELECT key, name FROM source.bots ORDER BY id;
UPDATE main.bots AS m SET unnamed = s.unnamed + (SELECT coalesce(max(unnamed), 0) FROM main.bots)
FROM source.bots s WHERE s.key = m.key AND m.unnamed IS NULL;

CREATE TEMP TABLE incoming_entrants AS SELECT * FROM source.entrants;
UPDATE incoming_entrants SET
    tournament = (SELECT ours FROM tournament_ids WHERE theirs = tournament),
    bot = (SELECT m.id FROM source.bots s JOIN main.bots m USING (key) WHERE s.id = bot);

-- An entrant has an address, and is in or withdrawn. Each of the two comes from the side that has
-- ruled on it since they parted. `add` rules on both. Its version and name go with its address.
-- Disqualifications and points follow from the joined actions, and merge.c works them out.
CREATE TEMP TABLE rulings AS
SELECT
    tournament, entrant AS number,
    max(is_theirs AND action <> 'withdraw') AS their_address,
    max(is_theirs AND action IN ('add', 'withdraw')) AS their_presence,
    max(NOT is_theirs AND action <> 'withdraw') AS our_address,
    max(NOT is_theirs AND action IN ('add', 'withdraw')) AS our_presence
FROM (
    SELECT *, 1 AS is_theirs FROM incoming_actions
    UNION ALL SELECT *, 0 FROM main.actions WHERE id NOT IN (SELECT ours FROM action_ids)
) WHERE by_organizer AND action NOT IN ('disqualify', 'reinstate', 'points') GROUP BY tournament, entrant;
INSERT INTO conflicts
SELECT tournament, 'they have different rulings on ' || m.name
FROM rulings JOIN main.entrants m USING (tournament, number) JOIN incoming_entrants e USING (tournament, number)
WHERE (their_address AND our_address AND (m.address, m.version, m.name) IS NOT (e.address, e.version, e.name))
    OR (their_presence AND our_presence AND m.withdrawn <> e.withdrawn);
UPDATE main.entrants AS m SET
    address = iif(their_address, e.address, m.address),
    version = iif(their_address, e.version, m.version),
    server = iif(their_address, e.server, m.server),
    name = iif(their_address, e.name, m.name),
    bot = iif(their_address, e.bot, m.bot),
    withdrawn = iif(their_presence, e.withdrawn, m.withdrawn)
FROM rulings r JOIN incoming_entrants e USING (tournament, number)
WHERE (r.tournament, r.number) = (m.tournament, m.number);
INSERT OR IGNORE INTO main.entrants SELECT * FROM incoming_entrants;

UPDATE main.matches AS m SET voided_by = a.ours
FROM match_ids i JOIN source.matches s ON s.id = i.theirs JOIN action_ids a ON a.theirs = s.voided_by
WHERE m.id = i.ours AND m.voided_by IS NULL;
CREATE TEMP TABLE incoming_matches AS
SELECT * FROM source.matches WHERE id NOT IN (SELECT theirs FROM match_ids) ORDER BY id;
UPDATE incoming_matches SET
    id = NULL,
    tournament = (SELECT ours FROM tournament_ids WHERE theirs = tournament),
    voided_by = (SELECT ours FROM action_ids WHERE theirs = voided_by);
INSERT INTO main.matches SELECT * FROM incoming_matches;

CREATE TEMP TABLE incoming_games AS SELECT * FROM source.games ORDER BY id;
UPDATE incoming_games SET
    tournament = (SELECT ours FROM tournament_ids WHERE theirs = tournament),
    voided_by = (SELECT ours FROM action_ids WHERE theirs = voided_by);

-- Every two games, one from each side, that were played for the same fixture.
CREATE TEMP TABLE rivals AS
SELECT g.id AS theirs, m.id AS ours FROM incoming_games g
CROSS JOIN main.games m INDEXED BY games_by_fixture USING (tournament, first, second, stage, pair)
WHERE m.voided_by IS NULL
UNION ALL
SELECT g.id, m.id FROM incoming_games g
CROSS JOIN main.games m INDEXED BY void_games USING (tournament, first, second, stage, pair)
WHERE m.voided_by NOT NULL;

-- Rivals that went alike are one game, even if each side played it for itself, so a void of either
-- strikes both. But the replay of a void game may go alike too, and must count. So they are twins
-- only if each side had voided that game equally often before, or their times show them to be copies.
CREATE TEMP TABLE twins AS
SELECT
    theirs, ours, m.tournament,
    (SELECT ours FROM action_ids WHERE theirs = g.voided_by) AS their_void,
    m.voided_by AS our_void
FROM rivals CROSS JOIN source.games g ON g.id = theirs CROSS JOIN main.games m ON m.id = ours
WHERE (g.fingerprint, g.winner_seat) IS (m.fingerprint, m.winner_seat) AND (
    (g.started_ms, g.ended_ms) = (m.started_ms, m.ended_ms)
    OR (
        SELECT count(*) FROM source.games v INDEXED BY void_games
        WHERE v.voided_by NOT NULL AND (g.voided_by IS NULL OR v.id < g.id)
            AND (v.tournament, v.first, v.second, v.stage, v.pair) = (g.tournament, g.first, g.second, g.stage, g.pair)
            AND (v.fingerprint, v.winner_seat) IS (g.fingerprint, g.winner_seat)
    ) = (
        SELECT count(*) FROM main.games v INDEXED BY void_games
        WHERE v.voided_by NOT NULL AND (m.voided_by IS NULL OR v.id < m.id)
            AND (v.tournament, v.first, v.second, v.stage, v.pair) = (m.tournament, m.first, m.second, m.stage, m.pair)
            AND (v.fingerprint, v.winner_seat) IS (m.fingerprint, m.winner_seat)
    )
);
UPDATE main.games SET voided_by = their_void FROM twins
WHERE id = ours AND their_void NOT NULL AND our_void IS NULL;

-- The fixtures for which each side still has a game that counts.
CREATE TEMP TABLE contested AS
SELECT theirs, m.tournament, m.round, g.winner_seat <> m.winner_seat AS winners_differ
FROM rivals CROSS JOIN source.games g ON g.id = theirs CROSS JOIN main.games m ON m.id = ours
WHERE g.voided_by IS NULL AND m.voided_by IS NULL;

-- A Swiss round cannot come in if it was drawn from other results than those that stand here.
-- A knockout has an exact test, its bracket, which merge.c applies.
INSERT INTO conflicts
SELECT c.tournament, 'round ' || min(later.round) || ' was drawn from results that the other copy contradicts'
FROM contested c
JOIN main.tournaments t ON t.id = c.tournament AND t.kind = 'swiss'
JOIN incoming_matches later ON later.tournament = c.tournament AND later.round > c.round
WHERE winners_differ GROUP BY c.tournament;

-- Where the two went differently, our game stands and theirs is kept as void.
DELETE FROM incoming_games WHERE id IN (SELECT theirs FROM twins);
CREATE TEMP TABLE clashes AS SELECT id, tournament FROM incoming_games WHERE id IN (SELECT theirs FROM contested);
INSERT INTO main.actions (tournament, at_ms, by_organizer, action, uid, detail, note)
SELECT tournament, 1000 * unixepoch(), 0, 'merge', hex(randomblob(16)), count(*) || ' merged in as void',
    'the same fixtures had been played here already, and went differently'
FROM clashes GROUP BY tournament;
UPDATE incoming_games AS g SET voided_by = (SELECT max(id) FROM main.actions WHERE tournament = g.tournament)
WHERE id IN (SELECT id FROM clashes);

CREATE TEMP TABLE game_ids (theirs INTEGER PRIMARY KEY, ours INTEGER);
INSERT INTO game_ids
SELECT id, (SELECT coalesce(max(id), 0) FROM main.games) + row_number() OVER (ORDER BY id) FROM incoming_games;
UPDATE incoming_games SET id = (SELECT ours FROM game_ids WHERE theirs = id);
INSERT INTO main.games SELECT * FROM incoming_games;
INSERT INTO main.moves
SELECT ours, ply, square, reply_us FROM game_ids CROSS JOIN source.moves ON game = theirs;
CREATE TEMP TABLE incoming_evidence AS SELECT e.* FROM game_ids CROSS JOIN source.evidence e ON game = theirs;
UPDATE incoming_evidence SET game = (SELECT ours FROM game_ids WHERE theirs = game);
INSERT INTO main.evidence SELECT * FROM incoming_evidence;
INSERT INTO main.infos SELECT ours, ply, info FROM game_ids CROSS JOIN source.infos ON game = theirs;
INSERT INTO main.logs
SELECT ours, seat, output, bytes_dropped, exit_status FROM game_ids CROSS JOIN source.logs ON game = theirs;

-- Of two analyses of a game, the one that took more effort is kept.
CREATE TEMP TABLE analysed_ids (theirs INTEGER PRIMARY KEY, ours INTEGER);
INSERT OR IGNORE INTO analysed_ids
SELECT theirs, ours FROM source.analyses s
JOIN (SELECT theirs, ours FROM game_ids UNION ALL SELECT theirs, ours FROM twins) ON theirs = s.game
WHERE s.effort > coalesce((SELECT effort FROM main.analyses WHERE game = ours), 0);
CREATE TEMP TABLE incoming_analyses AS SELECT a.* FROM analysed_ids CROSS JOIN source.analyses a ON game = theirs;
UPDATE incoming_analyses SET game = (SELECT ours FROM analysed_ids WHERE theirs = game);
REPLACE INTO main.analyses SELECT * FROM incoming_analyses;

-- A side's verdict on a gate holds if the games that now count are just the ones that it counted,
-- and the other side's budget is no larger.
CREATE TEMP TABLE verdicts AS
SELECT
    t.ours AS tournament,
    m.tournament NOT NULL AND m.max_pairs >= s.max_pairs
        AND t.ours NOT IN (SELECT tournament FROM incoming_games WHERE voided_by IS NULL)
        AND t.ours NOT IN (SELECT tournament FROM twins WHERE their_void NOT NULL AND our_void IS NULL)
        AS ours_holds,
    s.max_pairs >= coalesce(m.max_pairs, 0)
        AND t.ours NOT IN (SELECT tournament FROM clashes)
        AND t.ours NOT IN (SELECT tournament FROM twins WHERE our_void NOT NULL AND their_void IS NULL)
        AND (SELECT count(*) FROM source.games WHERE tournament = t.theirs AND voided_by IS NULL)
          = (SELECT count(*) FROM main.games WHERE tournament = t.ours AND voided_by IS NULL)
        AS theirs_holds,
    m.verdict IS NULL AND s.verdict NOT NULL AS only_theirs_ended
FROM tournament_ids t JOIN source.gates s ON s.tournament = t.theirs LEFT JOIN main.gates m ON m.tournament = t.ours;
DELETE FROM verdicts WHERE ours_holds AND NOT (theirs_holds AND only_theirs_ended);

CREATE TEMP TABLE incoming_gates AS SELECT * FROM source.gates;
UPDATE incoming_gates SET tournament = (SELECT ours FROM tournament_ids WHERE theirs = tournament);
REPLACE INTO main.gates
SELECT * FROM incoming_gates WHERE tournament IN (SELECT tournament FROM verdicts WHERE theirs_holds);
-- Where neither holds, merge_settle() judges the joined games, under the larger budget.
UPDATE main.gates AS m SET
    verdict = NULL, ending = NULL,
    min_pairs = max(m.min_pairs, s.min_pairs), max_pairs = max(m.max_pairs, s.max_pairs)
FROM incoming_gates s JOIN verdicts USING (tournament) WHERE m.tournament = s.tournament AND NOT theirs_holds;
UPDATE main.tournaments AS m SET
    pairs = max(m.pairs, s.pairs), planned_games = s.planned_games, finished_ms = iif(theirs_holds, s.finished_ms, NULL)
FROM verdicts v JOIN tournament_ids t ON t.ours = v.tournament JOIN source.tournaments s ON s.id = t.theirs
WHERE m.id = v.tournament;

-- A ladder that is further on in the source takes the source's state. Its games, its actions
-- and what those changed have come in above.
CREATE TEMP TABLE ladder_ids AS
SELECT theirs, ours FROM tournament_ids JOIN source.tournaments ON id = theirs WHERE uid IN later_ladders;

-- Its final goes by name, and may have been renamed. One that is yet to begin needs a free name.
UPDATE main.tournaments AS m SET
    (join_code, allowed_networks, takes_teams, is_paused, finalists, third_place, planned_games, finished_ms)
        = (s.join_code, s.allowed_networks, s.takes_teams, s.is_paused, s.finalists, s.third_place, s.planned_games, s.finished_ms),
    (most_games, ends_ms, deadline_ms, frozen_ms, rest_ms, final_benchmarks, final_pairs, holds_rounds)
        = (s.most_games, s.ends_ms, s.deadline_ms, s.frozen_ms, s.rest_ms, s.final_benchmarks, s.final_pairs, s.holds_rounds),
    final_name = coalesce(
        (SELECT o.name FROM source.tournaments f JOIN main.tournaments o USING (uid) WHERE f.name = s.final_name),
        s.final_name || iif(s.final_name IN (SELECT name FROM main.tournaments), '~' || substr(s.uid, 1, 6), '')
    )
FROM ladder_ids JOIN source.tournaments s ON s.id = theirs WHERE m.id = ours;

UPDATE main.entrants AS m SET (token_hash, available, points, missed) = (e.token_hash, e.available, e.points, e.missed)
FROM incoming_entrants e
WHERE (e.tournament, e.number) = (m.tournament, m.number) AND m.tournament IN (SELECT ours FROM ladder_ids);

CREATE TEMP TABLE incoming_challenges AS SELECT c.* FROM ladder_ids JOIN source.challenges c ON tournament = theirs;
UPDATE incoming_challenges SET tournament = (SELECT ours FROM ladder_ids WHERE theirs = tournament);
UPDATE incoming_challenges AS c SET last_game = (
    SELECT max(id) FROM main.games g INDEXED BY games_by_fixture
    WHERE (g.tournament, g.stage, g.pair) = (c.tournament, 0, c.pair) AND voided_by IS NULL
        AND first IN (challenger, opponent) AND second IN (challenger, opponent)
) WHERE last_game NOT NULL;
REPLACE INTO main.challenges SELECT * FROM incoming_challenges;

CREATE TEMP TABLE incoming_versions AS SELECT v.* FROM ladder_ids JOIN source.versions v ON tournament = theirs;
UPDATE incoming_versions SET tournament = (SELECT ours FROM ladder_ids WHERE theirs = tournament);
REPLACE INTO main.versions SELECT * FROM incoming_versions;

CREATE TEMP TABLE incoming_trials AS SELECT t.* FROM ladder_ids JOIN source.trials t ON event = theirs;
UPDATE incoming_trials SET
    tournament = (SELECT ours FROM tournament_ids WHERE theirs = tournament),
    event = (SELECT ours FROM ladder_ids WHERE theirs = event);
REPLACE INTO main.trials SELECT * FROM incoming_trials;
UPDATE main.entrants AS m SET (name, bot) = (e.name, e.bot)
FROM incoming_trials t JOIN incoming_entrants e ON (e.tournament, e.number) = (t.tournament, t.seat)
WHERE (e.tournament, e.number) = (m.tournament, m.number);

-- The tournaments that may now have more to play than they had.
CREATE TEMP TABLE changed AS
SELECT tournament FROM incoming_actions
UNION SELECT tournament FROM incoming_matches
UNION SELECT tournament FROM incoming_games
UNION SELECT tournament FROM twins WHERE their_void NOT NULL AND our_void IS NULL
UNION SELECT id FROM main.tournaments JOIN tournament_ids ON ours = id WHERE shard;

-- A shard that another is merged into becomes the whole, of which it was the first part.
INSERT OR IGNORE INTO main.merged_shards
SELECT id, shard FROM main.tournaments WHERE shard AND id IN (SELECT ours FROM tournament_ids)
UNION SELECT ours, shard FROM tournament_ids JOIN source.tournaments ON id = theirs WHERE shard
UNION SELECT ours, shard FROM tournament_ids JOIN source.merged_shards ON tournament = theirs;
UPDATE main.tournaments SET shard = 0 WHERE id IN (SELECT ours FROM tournament_ids);
