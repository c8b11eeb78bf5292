"""A database that is moved, deleted or replaced while a referee or the page has it open."""
import contextlib
import re
import shutil
import signal
import sqlite3

import pytest

from events import reach
from interruptions import PATIENT, SMALL, announced, assert_same_results, stored
from webapi import Server

WORDS = ["random", "--pairs=4", "--name=league", *SMALL, *PATIENT]


@pytest.fixture
def bot(mock):
    return mock()


@pytest.fixture
def hold(bot):
    return bot.hold(on="start", nth=4)


@pytest.fixture
def run(kings, bot, hold):
    """A run that has announced three games, and is held in its fourth."""
    run = kings.start("run", "slow=" + bot.url, *WORDS)
    reach(run, hold)
    run.wait_until(lambda: len(announced(run)) == 3)
    return run


def make_other(kings):
    kings("run", "reference", "random", "--pairs=30", "--name=other", "--db=other.db", *SMALL)
    return kings.outcomes("other.db")


def change_unseen(kings, run, hold, line):
    """Runs the line while the referee is stopped, and lets the next game go on."""
    run.signal(signal.SIGSTOP)
    kings.shell(line)
    hold.release()
    run.signal(signal.SIGCONT)
    run.finish(4)
    assert len(announced(run)) == 3 and run.stderr.count("kings resume") <= 1


def assert_carries_on(kings, run, bot):
    """The message names a file with every announced game, and a command that finishes it."""
    place, command = re.search(r"so far is in (.*)\. To carry on: (.*)", run.stderr).groups()
    assert stored(kings, place) == announced(run)
    bot.heal()
    kings.shell(command)
    kings("run", "slow=" + bot.url, *WORDS, "--db=unbroken.db")
    assert_same_results(kings, "unbroken.db", place)
    return place


@pytest.mark.parametrize("line, place", [
    ("mv arena.db 'new name.db'", "new name.db"),
    ("mkdir away && mv arena.db* away", "away/arena.db"),
    ("rm arena.db", "arena.db-rescued-"),
    ("rm -r arena.db*", "arena.db-rescued-"),
    ("rm arena.db-wal", "arena.db"),
    ("rm arena.db-shm", "arena.db"),
])
def test_the_run_stops_and_says_where_its_games_are(kings, bot, hold, run, line, place):
    change_unseen(kings, run, hold, line)
    assert "moved or deleted while it was in use" in run.stderr
    assert assert_carries_on(kings, run, bot).startswith(str(kings.directory / place))


def test_a_run_that_has_nothing_to_store_stops_too(kings, run):
    kings.shell("mv arena.db moved.db")
    run.finish(4)
    assert stored(kings, "moved.db") == announced(run)
    assert not list(kings.directory.glob("arena.db-[ws]*"))


def test_a_slow_reader_costs_a_moved_file_no_game(kings, bot):
    hold = bot.hold(on="start", nth=4)
    kings("play", "reference", "random")
    kings.execute("DELETE FROM moves; DELETE FROM games")
    with contextlib.closing(sqlite3.connect(kings.directory / "arena.db")) as reader:
        reader.executescript("BEGIN; SELECT count(*) FROM game_history")
        run = kings.start("run", "slow=" + bot.url, *WORDS)
        run.wait_until(lambda: len(announced(run)) == 3)
        change_unseen(kings, run, hold, "mv arena.db moved.db")
    assert stored(kings, "moved.db") == announced(run)


@pytest.mark.parametrize("verb, said", [("mv", "was replaced"), ("cp", "was overwritten")])
def test_a_file_put_in_its_place_is_left_whole(kings, bot, hold, run, verb, said):
    others = make_other(kings)
    change_unseen(kings, run, hold, f"{verb} other.db arena.db")
    assert said in run.stderr
    assert kings.outcomes() == others
    kings("verify")
    if verb == "mv":
        assert_carries_on(kings, run, bot)


def test_ordinary_handling_is_no_loss(kings, hold, run):
    kings.shell("touch arena.db && chmod 600 arena.db && ln arena.db link.db && rm link.db && "
                "sqlite3 arena.db '.timeout 120000' '.backup copy.db' VACUUM "
                "'PRAGMA wal_checkpoint(TRUNCATE)'")
    hold.release()
    assert stored(kings) and announced(run.finish()) == stored(kings)


def names(api):
    return [row["name"] for row in api("tournaments")["tournaments"]]


def test_the_page_lets_a_deleted_file_go_and_shows_the_next(season):
    api = Server(season)
    season.shell("rm arena.db")
    assert "gone" in api("tournaments", status=503)["error"]
    assert "arena.db" in api.run.wait_for("unavailable.*")[0]
    season("run", "reference", "random", "--name=next", *SMALL)
    api.run.wait_for("again")
    assert names(api) == ["next"] and api("games")["total"] == len(season.games())


@pytest.mark.parametrize("line", ["rm arena.db", "mv other.db arena.db"])
def test_a_page_that_has_not_noticed_is_in_nobodys_way(season, line):
    make_other(season)
    api = Server(season)
    season("play", "reference", "random")
    api("tournaments")
    api.run.signal(signal.SIGSTOP)
    season.shell(line)
    season("run", "reference", "random", "--name=next", *SMALL)
    api.run.signal(signal.SIGCONT)
    assert names(api) == ["next"] + ["other"] * line.startswith("mv")
    season("verify")


def test_the_page_shows_a_file_that_was_copied_over_its_own(season):
    others = make_other(season)
    api = Server(season)
    api.run.signal(signal.SIGSTOP)
    season.shell("cp other.db arena.db")
    api.run.signal(signal.SIGCONT)
    assert names(api) == ["other"] and api("games")["total"] == len(others)


def test_the_file_alone_is_whole_after_a_run_though_the_page_has_it_open(kings):
    Server(kings, "--create")
    run = kings("run", "reference", "random", *SMALL)
    shutil.copy(kings.directory / "arena.db", kings.directory / "copy.db")
    assert stored(kings, "copy.db") == announced(run) != []
