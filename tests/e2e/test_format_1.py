"""Upgrading format-1-rich.sqlite, which holds some of everything that format 1 can."""
import collections
import contextlib
import json
import random
import shutil
import signal
import sqlite3
from pathlib import Path

import pytest

from driver import DATA, wait_until
from events import states

FIXTURE = DATA / "format-1-rich.sqlite"
RESUMED = json.loads((DATA / "format-1-rich.json").read_text())
VIEWS = ["game_history", "move_history", "leaderboard", "head_to_head", "faults", "pairings",
         "tournament_history", "action_history", "voided_games", "gate_history"]


def as_released(sql):
    """The column names and the rows, from the fixture itself, which is left untouched."""
    with contextlib.closing(sqlite3.connect(f"{FIXTURE.as_uri()}?immutable=1", uri=True)) as old:
        cursor = old.execute(sql)
        return [column[0] for column in cursor.description], cursor.fetchall()


def fresh_copy(kings, db):
    shutil.copyfile(FIXTURE, kings.directory / db)
    return db


def start_upgrade(kings, db):
    """Merging a file into itself opens it for writing, and has nothing to add."""
    return kings.start("merge", db, db)


def format_of(kings, db):
    return kings.query("PRAGMA user_version", db=db)[0]["user_version"]


def assert_views_as_released(kings, db):
    """A view may gain columns, after those it had."""
    for view in VIEWS:
        columns, rows = as_released(f"SELECT * FROM {view}")
        now = kings.query(f"SELECT * FROM {view}", db=db)
        assert list(now[0])[:len(columns)] == columns, view
        assert collections.Counter(tuple(row.values())[:len(columns)] for row in now) == \
            collections.Counter(rows), view


def assert_sound(kings, db):
    _, [(games,)] = as_released("SELECT count(*) FROM games")
    assert kings("verify", "--json", "--db", db).json() == \
        {"ok": True, "games": games, "problem_count": 0, "problems": []}


def test_the_fixture_holds_what_an_upgrade_could_lose():
    def values(sql):
        return {value for value, in as_released(sql)[1]}

    assert values("PRAGMA user_version") == {1}
    assert values("SELECT name FROM sqlite_schema WHERE type = 'view' AND name NOT GLOB '_*'") == \
        set(VIEWS)
    assert values("SELECT reason FROM faults") == \
        {"illegal_move", "bad_reply", "timeout", "unreachable", "absent"}
    assert values("SELECT action FROM action_history") == \
        {"void", "retry", "outage", "withdraw", "add", "set-url"}
    assert values("SELECT bot FROM leaderboard") >= {"Owls", "owls", "Alice", "1:0 Winners"}
    assert values("SELECT kind FROM tournament_history WHERE finished_at IS NULL AND games") == \
        {"swiss", "knockout", "gate"}
    assert values("SELECT tournament FROM tournament_history WHERE finished_at IS NULL") == \
        set(RESUMED)


def test_every_view_reads_the_same_after_the_upgrade(kings):
    db = fresh_copy(kings, "arena.db")
    assert_sound(kings, db)
    start_upgrade(kings, db).finish()
    kings("play", "random", "random", "--db=new.db")
    assert format_of(kings, db) == format_of(kings, "new.db") > 1
    assert_views_as_released(kings, db)
    assert_sound(kings, db)


@pytest.mark.parametrize("name", RESUMED)
def test_it_resumes_to_the_games_that_the_released_program_played(kings, name):
    fresh_copy(kings, "arena.db")
    stored = kings.games()
    kings("resume", name, code=RESUMED[name]["exit"])
    for sql, rows in RESUMED[name]["results"].items():
        assert [list(row.values()) for row in kings.query(sql, name)] == rows, sql
    kept = kings.games()[:len(stored)]
    assert all(before.items() <= now.items() for before, now in zip(stored, kept, strict=True))
    assert states(kings)[name] == "finished"
    kings("verify")


def count_writes(run, enough=None):
    """Watches the process until it has ended, or has made enough write calls. Returns how many."""
    writes = 0
    with contextlib.suppress(ProcessLookupError, PermissionError):
        while run.process.poll() is None and (enough is None or writes < enough):
            counters = Path(f"/proc/{run.pid}/io").read_text().split()
            writes = int(counters[counters.index("syscw:") + 1])
    return writes


@pytest.mark.long
def test_an_upgrade_that_is_killed_loses_nothing(kings):
    """The moments are counted in write calls, so they fall within the upgrade on any machine."""
    def writes_of_a_whole_upgrade():
        run = start_upgrade(kings, fresh_copy(kings, "whole.db"))
        writes = count_writes(run)
        run.finish()
        return writes

    most, chance = wait_until(writes_of_a_whole_upgrade), random.Random(1)
    killed = []

    def kill_one_more():
        db = fresh_copy(kings, f"killed-{len(kings.runs)}.db")
        run = start_upgrade(kings, db)
        count_writes(run, enough=chance.randint(1, most))
        run.signal(signal.SIGKILL)
        if run.finish(None).code == -signal.SIGKILL:
            killed.append(db)
        return len(killed) == 8

    wait_until(kill_one_more, "eight kills that came in time")
    for db in killed:
        assert_sound(kings, db)
        assert_views_as_released(kings, db)
        start_upgrade(kings, db).finish()
        assert format_of(kings, db) == format_of(kings, "whole.db")
        assert_views_as_released(kings, db)
