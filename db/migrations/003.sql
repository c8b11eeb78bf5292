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
CREATE INDEX challenges_by_end ON challenges (tournament, last_game) WHERE last_game NOT NULL;
CREATE INDEX challenges_by_pairing ON challenges (tournament, challenger, opponent) WHERE state <> 'lapsed';
CREATE INDEX challenges_made ON challenges (tournament, challenger, pair);
CREATE INDEX challenges_received ON challenges (tournament, opponent, pair);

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
