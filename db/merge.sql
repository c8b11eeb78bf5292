-- Copies into `main` what the attached `source` has and it lacks. Rows pass through temporary
-- tables, where their ids are changed, so that only the columns of `moves` are listed here.
-- `tournament_ids` and `match_ids` have been made already; see merge.c.

-- An action is known by its time and its words.
CREATE TEMP TABLE incoming_actions AS
SELECT s.* FROM source.actions s JOIN tournament_ids t ON t.theirs = s.tournament
WHERE NOT EXISTS (
    SELECT 1 FROM main.actions m
    WHERE (m.tournament, m.at_ms, m.action, m.detail) = (t.ours, s.at_ms, s.action, s.detail)
) ORDER BY s.id;
UPDATE incoming_actions SET id = NULL, tournament = (SELECT ours FROM tournament_ids WHERE theirs = tournament);
INSERT INTO main.actions SELECT * FROM incoming_actions;

CREATE TEMP TABLE action_ids (theirs INTEGER PRIMARY KEY, ours INTEGER);
INSERT OR IGNORE INTO action_ids
SELECT s.id, m.id FROM source.actions s JOIN tournament_ids t ON t.theirs = s.tournament
JOIN main.actions m ON (m.tournament, m.at_ms, m.action, m.detail) = (t.ours, s.at_ms, s.action, s.detail);

-- An entrant that is here already changes only if new actions have come with it.
CREATE TEMP TABLE incoming_entrants AS SELECT * FROM source.entrants;
UPDATE incoming_entrants SET tournament = (SELECT ours FROM tournament_ids WHERE theirs = tournament);
UPDATE incoming_entrants AS e SET alias = coalesce(
    (SELECT alias FROM main.entrants WHERE name = e.name AND alias NOT NULL),
    'unnamed-' || (
        coalesce((SELECT max(0 + substr(alias, length('unnamed-') + 1)) FROM main.entrants), 0)
        + substr(alias, length('unnamed-') + 1)
    )
) WHERE alias NOT NULL;
UPDATE main.entrants AS m SET (address, version, withdrawn) = (e.address, e.version, e.withdrawn)
FROM incoming_entrants e WHERE (e.tournament, e.number) = (m.tournament, m.number)
    AND (m.tournament, m.number) IN (SELECT tournament, entrant FROM incoming_actions WHERE by_organizer);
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

-- A game is known by its fixture and its times. If it has been voided there, it is void here.
UPDATE main.games AS m SET voided_by = g.voided_by FROM incoming_games g
WHERE g.voided_by NOT NULL AND m.voided_by IS NULL
    AND (m.tournament, m.first, m.second, m.stage, m.pair, m.started_ms, m.ended_ms)
      = (g.tournament, g.first, g.second, g.stage, g.pair, g.started_ms, g.ended_ms);
DELETE FROM incoming_games AS g WHERE EXISTS (
    SELECT 1 FROM main.games m INDEXED BY void_games WHERE m.voided_by NOT NULL
        AND (m.tournament, m.first, m.second, m.stage, m.pair, m.started_ms, m.ended_ms)
          = (g.tournament, g.first, g.second, g.stage, g.pair, g.started_ms, g.ended_ms)
);

-- A fixture that was played on both sides keeps our game. Theirs is the same one if it went alike,
-- and is kept as void if it did not.
CREATE TEMP TABLE clashes (id INTEGER PRIMARY KEY, tournament INTEGER, is_alike INTEGER);
INSERT INTO clashes
SELECT g.id, g.tournament, (m.fingerprint, m.winner_seat) IS (g.fingerprint, g.winner_seat)
FROM incoming_games g CROSS JOIN main.games m INDEXED BY games_by_fixture
    ON (m.tournament, m.first, m.second, m.stage, m.pair) = (g.tournament, g.first, g.second, g.stage, g.pair)
WHERE g.voided_by IS NULL AND m.voided_by IS NULL;
DELETE FROM incoming_games WHERE id IN (SELECT id FROM clashes WHERE is_alike);
INSERT INTO main.actions (tournament, at_ms, by_organizer, action, detail, note)
SELECT tournament, 1000 * unixepoch(), 0, 'merge', count(*) || ' merged in as void',
    'the same fixtures had been played here already, and went differently'
FROM clashes WHERE NOT is_alike GROUP BY tournament;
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

-- A gate stands where the copy that played on left it.
CREATE TEMP TABLE incoming_gates AS SELECT * FROM source.gates;
UPDATE incoming_gates SET tournament = (SELECT ours FROM tournament_ids WHERE theirs = tournament);
DELETE FROM incoming_gates WHERE tournament IN (SELECT tournament FROM main.gates WHERE verdict NOT NULL)
    AND tournament NOT IN (SELECT tournament FROM incoming_games);
REPLACE INTO main.gates SELECT * FROM incoming_gates;
UPDATE main.tournaments AS m SET (pairs, planned_games, finished_ms) = (s.pairs, s.planned_games, s.finished_ms)
FROM tournament_ids t JOIN source.tournaments s ON s.id = t.theirs
WHERE m.id = t.ours AND m.id IN (SELECT tournament FROM incoming_gates);

-- A shard that another is merged into becomes the whole, of which it was the first part.
INSERT OR IGNORE INTO main.merged_shards
SELECT id, shard FROM main.tournaments WHERE shard AND id IN (SELECT ours FROM tournament_ids)
UNION SELECT ours, shard FROM tournament_ids JOIN source.tournaments ON id = theirs WHERE shard
UNION SELECT ours, shard FROM tournament_ids JOIN source.merged_shards ON tournament = theirs;
UPDATE main.tournaments SET shard = 0 WHERE id IN (SELECT ours FROM tournament_ids);
