"""A database that an earlier version wrote opens whole, and can be played on."""
import fcntl
import shutil

import pytest

from driver import DATA
from events import states
from webapi import Server

ROWS = {"game_history": 37, "move_history": 914, "leaderboard": 8, "head_to_head": 12, "faults": 0,
        "tournament_history": 3, "pairings": 3, "action_history": 1, "voided_games": 1,
        "gate_history": 1}


@pytest.fixture
def old(kings):
    """With a league that has a void game to replay, a knockout, a gate and a casual game."""
    shutil.copyfile(DATA / "format-1.sqlite", kings.directory / "arena.db")
    return kings


def views(kings, db="arena.db"):
    return {view: kings.query(f"SELECT * FROM {view}", db=db) for view in ROWS}


def format_of(kings):
    return kings.query("PRAGMA user_version")[0]["user_version"]


def test_every_view_keeps_its_rows_and_columns(old):
    before = views(old)
    old("resume", "final")  # it is finished, so this only upgrades the file
    assert format_of(old) > 1
    assert old("verify", "--json").json()["games"] == 38
    for view, rows in views(old).items():
        assert len(rows) == ROWS[view]
        assert all(earlier.items() <= row.items() for earlier, row in zip(before[view], rows))


def test_it_is_read_merged_and_resumed(old):
    ratings = old("standings", "--tournament=final", "--json").json()["ratings"]
    assert [(row["name"], row["elo"]) for row in ratings] == [
        ("flood", 527.454), ("reference", 0), ("random", -527.454)]
    old("report")
    old("merge", "copy.db", "arena.db")
    assert old.outcomes("copy.db") == old.outcomes()
    old("resume")
    assert set(states(old).values()) == {"finished"} and len(old.games()) == 38
    old("verify")


def test_reading_leaves_it_for_the_older_kings(old):
    for words in ["standings"], ["games"], ["show", 2], ["tournaments"], ["verify"], ["report"]:
        old(*words)
    assert Server(old, "--create")("games")["total"] > 0
    assert (old.directory / "arena.db").read_bytes() == (DATA / "format-1.sqlite").read_bytes()


def test_the_page_follows_it_before_and_after_the_upgrade(old):
    api = Server(old)
    total = api("games")["total"]
    old.execute("UPDATE tournaments SET name = 'renamed' WHERE name = 'final'")
    api.run.wait_until(lambda: "renamed" in str(api("tournaments")))
    old("resume")
    api.run.wait_until(lambda: api("games")["total"] == total + 1)


def test_it_is_not_upgraded_under_an_older_referee(old):
    with (old.directory / "arena.db-lock").open("w") as locks:
        fcntl.lockf(locks, fcntl.LOCK_EX)  # the kind of lock that it takes, on every tournament
        assert "an older kings is running" in old("play", "reference", "random", code=2).stderr
        assert "running" in states(old).values()
    assert format_of(old) == 1
