-- Format 2. fold() is unicode_fold(), which `kings` adds to its own connections. No view may call
-- it, because views must work in the sqlite3 shell too.

-- A gate gives no pass before it has counted this many pairs.
ALTER TABLE gates ADD COLUMN min_pairs INTEGER NOT NULL DEFAULT 0;

-- A gate is inconclusive if both sides faulted in more than this share of its pairs.
-- The default is the share that gates of format 1 were judged by, so their verdicts stand.
ALTER TABLE gates ADD COLUMN both_fault_percent INTEGER NOT NULL DEFAULT 10;

-- The certificates to trust, or NULL for the system's. Kept so that resuming trusts the same bots.
ALTER TABLE tournaments ADD COLUMN ca_file TEXT;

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

-- Private: `bots` and `entrants` as the web page shows them, with no host or port in a name.
CREATE VIEW _public_bots AS
SELECT id, coalesce('unnamed-' || unnamed, key) AS key, coalesce('unnamed-' || unnamed, name) AS name, unnamed FROM bots;

CREATE VIEW _public_entrants AS
SELECT
    tournament, number, bot, version, address, fixed_seed, withdrawn, rank, tiebreak, elo, error, rated_games,
    iif(unnamed, b.name || coalesce(substr(e.name, length(lineage) + 1), ''), e.name) AS name,
    iif(unnamed AND lineage NOT NULL, b.name, lineage) AS lineage
FROM entrants e JOIN _public_bots b ON b.id = bot;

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
-- as C does with reason_is_fault(). The two views after it are otherwise as in format 1.
CREATE VIEW _board_endings (reason) AS VALUES ('capture'), ('trapped');

DROP VIEW leaderboard;
CREATE VIEW leaderboard AS
SELECT
    t.name AS tournament, e.rank, e.name AS bot, coalesce(s.wins, 0) + coalesce(b.points, 0) AS points,
    coalesce(s.games, 0) AS games, coalesce(s.wins, 0) AS wins, coalesce(s.faults, 0) AS faults,
    e.elo, e.error, e.rated_games, e.tiebreak, e.withdrawn
FROM entrants e
JOIN tournaments t ON t.id = e.tournament AND NOT t.casual
LEFT JOIN (
    SELECT tournament, bot, count(*) AS games, sum(won) AS wins, sum(NOT won AND reason NOT IN _board_endings) AS faults
    FROM _sides GROUP BY tournament, bot
) s ON (s.tournament, s.bot) = (e.tournament, e.number)
LEFT JOIN (
    SELECT tournament, first AS bot, sum(games) AS points FROM matches WHERE second IS NULL GROUP BY tournament, bot
) b ON (b.tournament, b.bot) = (e.tournament, e.number)
ORDER BY t.id, e.rank NULLS LAST, e.name;

DROP VIEW faults;
CREATE VIEW faults AS
SELECT
    g.id AS game, g.tournament, g.loser AS bot, coalesce(e.ply, 0) AS ply, g.reason, g.detail,
    e.request, e.status, e.waited_us / 1000.0 AS waited_ms
FROM _games g LEFT JOIN evidence e ON e.game = g.id
WHERE g.voided_by IS NULL AND g.reason NOT IN _board_endings;
