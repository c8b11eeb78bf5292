"""Makes a large database quickly: plays a few games, then copies them into a big round-robin.

    python3 tests/bench/grow.py big.db --games 1000000 --bots 1000 --with-moves 20000

`kings verify` accepts the result. Its stored ranks are empty, as no referee has run it.
"""
import argparse
import contextlib
import itertools
import math
import os
import random
import sqlite3
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tests" / "e2e"))

from driver import KINGS  # noqa: E402
from mockbot import command  # noqa: E402

OPENINGS = 16  # the corners of every size, after which they come round again

# Rounds are those of the referee's circle method. Bots with low numbers win more often.
PLAN = """
CREATE TEMP TABLE plan AS
WITH RECURSIVE pairs (pair) AS (SELECT 0 UNION ALL SELECT pair + 1 FROM pairs LIMIT :pairs)
SELECT a.number AS first, b.number AS second, pair,
    1 + iif(max(a.number, b.number) = :turning, min(a.number, b.number),
            (a.number + b.number) * (:turning + 1) / 2 % :turning) AS round,
    (a.number * 7919 + b.number * 104729 + pair * 31) % 97 / 97.0
        < 0.5 + 0.45 * (a.number - b.number) / :bots AS winner_seat
FROM entrants a, entrants b, pairs WHERE a.number <> b.number
ORDER BY pair, round LIMIT :games
"""

# For each opening, winning seat and length, the played game that comes closest.
MODELS = """
CREATE TEMP TABLE models AS
WITH flags (flag) AS (VALUES (0), (1))
SELECT pair, seat.flag AS winner_seat, moves.flag AS has_moves, id AS model,
    max(winner_seat = seat.flag)
FROM played.games, flags seat, flags moves WHERE (plies > 0) = moves.flag GROUP BY 1, 2, 3
"""

COPIES = """
CREATE TEMP TABLE copies AS
SELECT p.rowid AS id, round, p.pair, first, second, model FROM plan p CROSS JOIN models m
ON (m.pair, m.winner_seat, has_moves) = (p.pair % :openings, p.winner_seat, p.rowid > :bare)
"""

FILL = """
INSERT INTO games
SELECT c.id, 1, c.round, 0, c.pair, c.first, c.second, NULL, NULL, first_seed, second_seed, size,
    first_start, second_start, winner_seat, reason, detail, plies, fingerprint, first_total_us,
    first_slowest_us, second_total_us, second_slowest_us, started_ms + c.id, ended_ms + c.id, NULL,
    given, by_withdrawal, 0, 0
FROM copies c CROSS JOIN played.games g ON g.id = model;
INSERT INTO moves SELECT id, ply, square, reply_us
FROM copies CROSS JOIN played.moves ON game = model;
INSERT INTO evidence SELECT id, ply, url, request, status, waited_us, reply
FROM copies CROSS JOIN played.evidence ON game = model;
UPDATE tournaments SET finished_ms =
    iif(planned_games = (SELECT count(*) FROM games), (SELECT max(ended_ms) FROM games), NULL);
"""

FILL_LADDER = """
INSERT INTO games
SELECT c.id, tournament_id, 1, 0, c.pair, c.first, c.second, NULL, NULL, first_seed, second_seed,
    size, first_start, second_start, winner_seat, reason, detail, plies, fingerprint,
    first_total_us, first_slowest_us, second_total_us, second_slowest_us, at_ms, at_ms, NULL, given,
    0, 0, 0
FROM copies c CROSS JOIN played.games g ON g.id = model;
INSERT INTO moves SELECT id, ply, square, reply_us
FROM copies CROSS JOIN played.moves ON game = model;
"""

# Every two teams meet in turn, with results by lot and no moves.
FILL_LEAGUE = """
CREATE TEMP TABLE plan AS
WITH RECURSIVE pairs (pair) AS (
    SELECT max(pair) + 1 FROM challenges UNION ALL SELECT pair + 1 FROM pairs LIMIT {matches})
SELECT pair, pair % {teams} AS a, (pair + 1 + pair / {teams} % ({teams} - 1)) % {teams} AS b,
    abs(random()) % 3 AS wins, (SELECT max(id) FROM games) + 2 * row_number() OVER () AS last_game
FROM pairs;
INSERT INTO games
SELECT last_game - 1 + swap, tournament, 1, 0, p.pair, iif(swap, b, a), iif(swap, a, b), NULL, NULL,
    first_seed, second_seed, size, first_start, second_start, iif(swap, wins = 2, wins = 0), reason,
    detail, 0, p.pair, 0, 0, 0, 0, started_ms, ended_ms, NULL, 0, 1, 1
FROM plan p CROSS JOIN (SELECT 0 AS swap UNION ALL SELECT 1) CROSS JOIN games g ON g.id = 1;
INSERT INTO challenges (tournament, pair, challenger, opponent, accepted_ms, state, last_game,
    challenger_wins)
SELECT id, pair, a, b, created_ms, 'played', last_game, wins FROM plan, tournaments;
"""


def play_models(path, pairs):
    """The broken bot's games have no moves, and are as valid as the others."""
    broken = command("--fault", "error_500", "--on", "start", "--always")
    subprocess.run([KINGS, "run", "reference", "random", f"broken={broken}", "--name=grown",
                    "--seed=1", "--timeout=60000", f"--pairs={pairs}", f"--db={path}"],
                   check=True, capture_output=True)


def enter_bots(db, bots, pairs):
    for table in ("evidence", "moves", "games", "actions", "entrants", "bots"):
        db.execute(f"DELETE FROM main.{table}")
    db.executemany("INSERT INTO bots (key, name) VALUES (:name, :name)",
                   [dict(name=f"bot-{n + 1}") for n in range(bots)])
    db.execute("INSERT INTO entrants (tournament, number, bot, name, address) "
               "SELECT 1, id - 1, id, name, 'random' FROM main.bots")
    db.execute("UPDATE tournaments SET pairs = ?, planned_games = ?",
               (pairs, bots * (bots - 1) * pairs))


def grow(path, games, bots, with_moves=None):
    """All but the newest `with_moves` games are lost at /start, and so have no moves."""
    pairs = math.ceil(games / (bots * (bots - 1)))
    values = dict(games=games, bots=bots, pairs=pairs, turning=bots - 1 + bots % 2,
                  openings=OPENINGS, bare=0 if with_moves is None else games - with_moves)
    with tempfile.TemporaryDirectory() as directory, \
            contextlib.closing(sqlite3.connect(path, isolation_level=None)) as db:
        played = os.path.join(directory, "played.db")
        play_models(played, min(pairs, OPENINGS))
        with contextlib.closing(sqlite3.connect(played)) as source:
            source.backup(db)
        db.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; "
                         "PRAGMA cache_size = -300000")
        db.execute("ATTACH ? AS played", [played])
        enter_bots(db, bots, pairs)
        for statement in (PLAN, MODELS, COPIES):
            db.execute(statement, values)
        db.executescript(FILL + "DETACH played; PRAGMA journal_mode = WAL")


def ladder_meetings(teams):
    """Five for every two teams, except those that are next to each other in a circle by number."""
    return [(a, b) for a, b in itertools.combinations(range(teams), 2)
            if b - a not in (1, teams - 1)] * 5


def write_matches(db, ladder, points, models):
    """Results are drawn by lot, but nobody with few points loses, so that every team stays in."""
    chance, met = random.Random(1), set()
    meetings = ladder_meetings(len(points))
    chance.shuffle(meetings)
    game, at_ms = db.execute("SELECT (SELECT max(id) FROM main.games), created_ms "
                             "FROM main.tournaments WHERE id = ?", [ladder]).fetchone()
    for pair, (a, b) in enumerate(meetings):
        before = points[a], points[b]
        wins = chance.choice([1] + [0] * (points[a] > 16) + [2] * (points[b] > 16))
        moved, bonus = [-points[a] / 2, 0, points[b] / 2][wins], (a, b) not in met
        points[a], points[b] = points[a] + moved + bonus, points[b] - moved + bonus
        met.add((a, b))
        for first, second, winner_seat in (a, b, wins == 0), (b, a, wins == 2):
            game += 1
            db.execute("INSERT INTO copies VALUES (?, ?, ?, ?, ?, ?, ?)", [
                game, ladder, pair, first, second, models[pair % OPENINGS, winner_seat],
                at_ms + 100 * (pair - len(meetings))])
        db.execute("INSERT INTO challenges VALUES (?, ?, ?, ?, ?, 'played', NULL, ?, ?, ?, ?, ?, "
                   "?, ?)", [ladder, pair, a, b, at_ms + 100 * (pair - len(meetings)), game, wins,
                             moved, *before, points[a], points[b]])


def grow_ladder(path, name):
    """Plays ladder_meetings() in a ladder that has teams, the seed 1 and no match yet."""
    with tempfile.TemporaryDirectory() as directory, \
            contextlib.closing(sqlite3.connect(path, isolation_level=None)) as db:
        played = os.path.join(directory, "played.db")
        subprocess.run([KINGS, "run", "reference", "a=random", "b=random", "--seed=1",
                        "--timeout=60000", f"--pairs={OPENINGS}", f"--db={played}"],
                       check=True, capture_output=True)
        db.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; "
                         "PRAGMA cache_size = -300000")
        db.execute("ATTACH ? AS played", [played])
        models = {(pair, seat): game for pair, seat, game, _ in db.execute(
            "SELECT pair, winner_seat, id, min(plies) FROM played.games GROUP BY 1, 2")}
        ladder, teams = db.execute(
            "SELECT id, count(*) FROM main.tournaments t JOIN main.entrants ON tournament = id "
            "WHERE t.name = ?", [name]).fetchone()
        points = [8.0] * teams
        db.executescript("CREATE TEMP TABLE copies (id, tournament_id, pair, first, second, model, "
                         "at_ms); BEGIN")
        write_matches(db, ladder, points, models)
        db.executemany("UPDATE main.entrants SET points = ? WHERE tournament = ? AND number = ?",
                       [(each, ladder, number) for number, each in enumerate(points)])
        db.execute("UPDATE main.tournaments SET planned_games = (SELECT count(*) FROM copies) "
                   "WHERE id = ?", [ladder])
        db.executescript(FILL_LADDER + "DETACH played; PRAGMA journal_mode = WAL")


def grow_league(path, games):
    """Adds to a database that holds one league, with a game or more, until it has so many."""
    with contextlib.closing(sqlite3.connect(path, isolation_level=None)) as db:
        db.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; "
                         "PRAGMA cache_size = -300000")
        teams, played = db.execute("SELECT entrants, games FROM tournament_history").fetchone()
        db.executescript(FILL_LEAGUE.format(teams=teams, matches=(games - played) // 2) +
                         "PRAGMA journal_mode = WAL")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("path")
    parser.add_argument("--games", type=int, default=10000)
    parser.add_argument("--bots", type=int, default=49)
    parser.add_argument("--with-moves", type=int, metavar="N",
                        help="only the newest N have moves; the rest are faults at /start")
    given = parser.parse_args()
    if given.games < 1 or given.bots < 2:
        parser.error("it takes at least one game and two bots")
    if os.path.exists(given.path):
        parser.error(f"{given.path} exists already")
    grow(given.path, given.games, given.bots, given.with_moves)


if __name__ == "__main__":
    main()
