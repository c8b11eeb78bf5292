"""For tests that disturb a tournament and then compare it with one that was left alone."""
import contextlib
import re
import subprocess

SMALL = ["--sizes=8", "--openings=random", "--seed=5"]
# For tests that hold a reply or keep a bot away for as long as they please.
PATIENT = ["--timeout=600000", "--grace=600"]
WAITING = "nothing else is left to play"
BLOCKED = "holds the database's write lock"


def announced(run):
    """The id and the winner of each game that the run has printed."""
    lines = re.findall(r"^\[\d+/\d+\] game (\d+): (\S+) beat ", run.stderr, re.M)
    return [(int(game), winner) for game, winner in lines]


def stored(kings, db="arena.db"):
    return [(game["id"], game["winner"]) for game in kings.games(db)]


def resume_command(run):
    match = re.search(r"^ +(kings resume .*)$", run.stderr, re.M)
    assert match, run.stderr
    return match[1]


def assert_as_if_unbroken(kings, words, db="arena.db"):
    """Runs the same command undisturbed, and compares the two."""
    kings(*words, "--db=unbroken.db")
    assert_same_results(kings, "unbroken.db", db)


def assert_same_results(kings, unbroken, db="arena.db"):
    """`db` is sound, has no faults, and has the games and the leaderboard of `unbroken`."""
    assert kings.faults(db) == []
    assert kings.query("PRAGMA integrity_check", db=db) == [{"integrity_check": "ok"}]
    assert kings.outcomes(db) == kings.outcomes(unbroken) != []
    leaderboard = "SELECT rank, bot, points, games, elo, error, rated_games FROM leaderboard"
    assert kings.query(leaderboard, db=db) == kings.query(leaderboard, db=unbroken)


@contextlib.contextmanager
def write_lock(kings):
    """Holds arena.db's write lock from a sqlite3 shell."""
    with subprocess.Popen(["sqlite3", "-bail", "arena.db"], cwd=kings.directory, text=True,
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE) as shell:
        print(".timeout 120000\nBEGIN IMMEDIATE;\nSELECT 'held';", file=shell.stdin, flush=True)
        assert shell.stdout.readline() == "held\n"
        yield
