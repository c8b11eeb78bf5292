"""A database that an earlier version wrote opens whole, and can be played on."""
import shutil

import pytest

from driver import DATA
from events import states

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


def test_every_view_keeps_its_rows_and_columns(old):
    before = views(old)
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
