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
        (plies + 1) / 2 AS replies, first_total_us AS total_us, first_slowest_us AS slowest_us,
        first_total_us + second_total_us AS game_us
    FROM games WHERE voided_by IS NULL
    UNION ALL
    SELECT
        id, tournament, second, first, 1, size, reason, winner_seat <> 0, coalesce(second_version, ''), coalesce(first_version, ''),
        plies / 2, second_total_us, second_slowest_us, first_total_us + second_total_us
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
