"""Makes format-1-rich.sqlite and format-1-rich.json with a kings that writes format 1.

    python3 tests/data/make-format-1.py OLD_KINGS

Times and ports differ from run to run, so the two files must be made, and committed, together.
"""
import contextlib
import json
import os
import shutil
import sys
import tempfile
from pathlib import Path

if len(sys.argv) != 2:
    sys.exit(__doc__)
os.environ["KINGS"] = sys.argv[1]
sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "e2e"))

from driver import DATA, Kings  # noqa: E402
from events import PAUSED, cut_off, entries, laptops, reconnect, states, voided  # noqa: E402
from mockbot import MockBot  # noqa: E402

SMALL = ["--sizes=8", "--seed=1"]
ONE_PAIR = [*SMALL, "--pairs=1"]
PATIENT = "--timeout=60000"
# What resuming must give: everything about a tournament but ids and times.
RESULTS = [
    "SELECT round, pair, first, first_version, second, second_version, size, first_start, "
    "second_start, moves, winner, reason FROM game_history WHERE tournament = ? "
    "ORDER BY round, pair, first",
    "SELECT round, slot, bot, opponent FROM pairings WHERE tournament = ? ORDER BY round, slot",
    "SELECT rank, bot, points, games, wins FROM leaderboard WHERE tournament = ? ORDER BY bot",
    "SELECT verdict, ending, lost, split, won FROM gate_history WHERE tournament = ?",
]


def league_with_faults(kings, mock):
    faulty, absent = mock(version="0.9"), mock(asleep="refusing")
    faulty.fail("error_500", on="start")
    faulty.fail("off_board", nth=2)
    faulty.fail("close", nth=3)
    faulty.fail("hang", nth=4)
    (kings.directory / "roster.csv").write_text(f"name,url\n1:0 Winners,{mock().url}\n")
    kings("run", "Owls@1.0=reference", f"faulty={faulty.url}", mock().url, f"gone={absent.url}",
          "--roster=roster.csv", "--name=league", *ONE_PAIR, "--timeout=1000", "--grace=0")


def league_with_rulings(kings, mock):
    kings("run", "owls@1.1=reference", "Alice=random", f"mover={mock().url}", "leaver=random",
          "--name=rulings", *ONE_PAIR, PATIENT)
    kings("void", kings.games()[-1]["id"], "--note=the wrong build was running")
    kings("set-url", "mover", mock().url, "--note=another laptop")
    kings("withdraw", "leaver", "--note=had to leave")
    kings("add", "Late Équipe=random", "--note=the train was late")
    kings("resume", "rulings")


def league_with_an_outage(kings, mock):
    bots = laptops(mock, ["north", "east", "south", "west"])
    rules = [bot.fail("hang") for bot in bots.values()]
    referee = kings.start("run", *entries(bots), "--name=outage", *ONE_PAIR, PATIENT)
    referee.wait_until(lambda: sum(rule.reached.is_set() for rule in rules) == 2)
    for bot in bots.values():
        bot.heal()
    before = len(voided(kings))
    cut_off(bots.values())
    referee.wait_for(PAUSED)
    referee.wait_until(lambda: len(voided(kings)) == before + 2)
    reconnect(bots.values())
    referee.finish()


def shards(kings):
    words = ["run", "reference", "ALICE=random", "flood", *SMALL, "--pairs=2", PATIENT]
    for number in 1, 2:
        kings(*words, "--name=merged", f"--shard={number}/2", f"--db=shard-{number}.db")
    kings("merge", "arena.db", "shard-1.db", "shard-2.db")
    kings(*words, "--name=unmerged", "--shard=2/3")


def casual_games(kings, mock):
    kings("play", "alice=random", "reference", *SMALL)
    kings("play", mock().url, "Owls@2.0=flood", *SMALL)
    kings("diff", "new=flood", "old=reference", *ONE_PAIR, "--instances=1", code=None)


def gate_with_a_retry(kings, mock):
    old = mock()
    old.fail("error_500")
    kings("gate", "mine@2=flood", f"mine@1={old.url}", "--name=gate-finished", *SMALL, PATIENT,
          "--elo0=-200", "--elo1=0", "--instances=1")


def stop_midway(kings, games, *words):
    """Makes the write after so many games fail, which stops the referee as a full disk does."""
    limit = kings.query("SELECT max(id) AS id FROM games")[0]["id"] + games
    kings.execute(f"CREATE TRIGGER stop AFTER INSERT ON games WHEN new.id > {limit} "
                  "BEGIN SELECT raise(ABORT, 'stopped'); END")
    kings(*words, PATIENT, "--concurrency=1", code=4)
    kings.execute("DROP TRIGGER stop")
    assert kings.games()[-1]["id"] > limit - games, "no game was stored; run this again"


def unfinished(kings):
    field = ["Owls=reference", "Alice=random", "flood", "forager", "lucky=random:seed=7"]
    stop_midway(kings, 11, "run", *field, "--name=swiss", "--format=swiss", "--rounds=4", *ONE_PAIR)
    stop_midway(kings, 5, "run", *field, "--name=knockout", "--format=knockout", *ONE_PAIR)
    kings("void", kings.games()[-1]["id"], "--note=disputed")
    stop_midway(kings, 9, "gate", "mine@3=forager", "mine@2=flood", "--name=gate-unfinished",
                *SMALL, "--max-pairs=8", "--instances=1")


def save(kings):
    kings.execute("UPDATE tournaments SET directory = '/'; VACUUM; PRAGMA wal_checkpoint(TRUNCATE)")
    assert kings.query("PRAGMA user_version") == [{"user_version": 1}]
    assert os.fsencode(kings.directory) not in (kings.directory / "arena.db").read_bytes()
    shutil.copyfile(kings.directory / "arena.db", DATA / "format-1-rich.sqlite")


def record_resuming(kings):
    expected = {}
    for name, state in states(kings).items():
        if state != "finished":
            code = kings("resume", name, code=None).code
            expected[name] = {"exit": code, "results": {
                sql: [list(row.values()) for row in kings.query(sql, name)] for sql in RESULTS}}
    text = json.dumps(expected, separators=(",", ":"))
    (DATA / "format-1-rich.json").write_text(text.replace("],", "],\n") + "\n")


with tempfile.TemporaryDirectory() as directory, contextlib.ExitStack() as stack:
    def mock(**options):
        return stack.enter_context(contextlib.closing(MockBot(**options)))

    with contextlib.closing(Kings(directory)) as kings:
        league_with_faults(kings, mock)
        league_with_rulings(kings, mock)
        league_with_an_outage(kings, mock)
        shards(kings)
        casual_games(kings, mock)
        gate_with_a_retry(kings, mock)
        unfinished(kings)
        kings("verify")
        save(kings)
        record_resuming(kings)
