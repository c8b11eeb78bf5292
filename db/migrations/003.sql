-- A hosted event is a tournament whose entrants enter themselves and choose their own matches.
ALTER TABLE tournaments ADD COLUMN join_code TEXT;
-- The networks, besides the public ones, in which a team's address may lie.
ALTER TABLE tournaments ADD COLUMN allowed_networks TEXT;
ALTER TABLE tournaments ADD COLUMN takes_teams INTEGER NOT NULL DEFAULT 1;
ALTER TABLE tournaments ADD COLUMN is_paused INTEGER NOT NULL DEFAULT 0;
-- Once the organizer has closed it: how many go on to the final; and that tournament's name.
ALTER TABLE tournaments ADD COLUMN finalists INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tournaments ADD COLUMN final_name TEXT;

-- A team is an entrant with a token. Its address is '' until it gives one.
ALTER TABLE entrants ADD COLUMN token_hash BLOB;
ALTER TABLE entrants ADD COLUMN available TEXT NOT NULL DEFAULT 'always';
-- The server that its address led to, if the team gave that address itself; NULL if the organizer did.
ALTER TABLE entrants ADD COLUMN server TEXT;
-- In a ladder, once it has finished a match.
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

-- It stands in for `entrants` on the web page's connection, so it needs the new columns that are read there.
DROP VIEW _public_entrants;
CREATE VIEW _public_entrants AS
SELECT
    tournament, number, bot, version, address, fixed_seed, withdrawn, rank, tiebreak, elo, error, rated_games,
    available, server, points,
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
    a.note
FROM actions a
JOIN tournaments t ON t.id = a.tournament
LEFT JOIN entrants e ON (e.tournament, e.number) = (a.tournament, a.entrant)
ORDER BY a.id;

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

-- Private: each team of a ladder, ranked as standings_rank_as_ladder() does it.
CREATE VIEW _ladder_ranks AS
SELECT
    tournament, number, points, rank() OVER (PARTITION BY tournament ORDER BY points DESC) AS rank,
    iif(count(*) OVER (PARTITION BY tournament, points) > 1, 'shared', NULL) AS tiebreak
FROM (
    SELECT tournament, number, coalesce(points, 8.0) AS points
    FROM tournaments t JOIN entrants ON tournament = t.id WHERE kind = 'ladder'
);

DROP VIEW leaderboard;
CREATE VIEW leaderboard AS
SELECT
    t.name AS tournament, coalesce(l.rank, e.rank) AS rank, e.name AS bot,
    coalesce(l.points, coalesce(s.wins, 0) + coalesce(b.points, 0)) AS points,
    coalesce(s.games, 0) AS games, coalesce(s.wins, 0) AS wins, coalesce(s.faults, 0) AS faults,
    e.elo, e.error, e.rated_games, iif(l.rank, l.tiebreak, e.tiebreak) AS tiebreak, e.withdrawn
FROM entrants e
JOIN tournaments t ON t.id = e.tournament AND NOT t.casual
LEFT JOIN _ladder_ranks l ON (l.tournament, l.number) = (e.tournament, e.number)
LEFT JOIN (
    SELECT tournament, bot, count(*) AS games, sum(won) AS wins, sum(NOT won AND reason NOT IN _board_endings) AS faults
    FROM _sides GROUP BY tournament, bot
) s ON (s.tournament, s.bot) = (e.tournament, e.number)
LEFT JOIN (
    SELECT tournament, first AS bot, sum(games) AS points FROM matches WHERE second IS NULL GROUP BY tournament, bot
) b ON (b.tournament, b.bot) = (e.tournament, e.number)
ORDER BY t.id, coalesce(l.rank, e.rank) NULLS LAST, e.name;
