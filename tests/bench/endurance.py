"""Checks that are too long for the test suite. Linux only: the soak reads /proc.

kills  kill -9 at seeded moments and resume; the games must be those of an unbroken run
soak   one long tournament, with the referee's peak memory and open descriptors along the way
"""
import argparse
import contextlib
import itertools
import os
import random
import re
import signal
import sqlite3
import subprocess
import sys
import tempfile
import time
from pathlib import Path

KINGS = os.path.abspath(os.environ.get("KINGS", Path(__file__).parents[2] / "build" / "kings"))
BOTS = ["reference", "second=reference", "a=random", "b=random", "c=random"]
GAMES_A_PAIR = len(BOTS) * (len(BOTS) - 1)
ANNOUNCEMENT = re.compile(r"\[\d+/\d+\] game (\d+): ")


def check(holds, complaint):
    if not holds:
        sys.exit(f"FAILED: {complaint}")


def tournament(seed, pairs):
    return ["run", *BOTS, "--sizes=8", "--openings=random", f"--pairs={pairs}", f"--seed={seed}"]


@contextlib.contextmanager
def referee(directory, arguments):
    with subprocess.Popen([KINGS, *arguments], cwd=directory, text=True,
                          stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        try:
            yield process
        finally:
            process.kill()


def query(directory, sql):
    with contextlib.closing(sqlite3.connect(Path(directory, "arena.db"))) as database:
        return database.execute(sql).fetchall()


def results(directory):
    games = query(directory, """
        select first, second, pair, round, size, first_start, second_start, winner, reason, moves,
            repeat
        from game_history order by first, second, pair""")
    return games, query(directory, "select * from leaderboard")


def has_tournament(directory):
    return (query(directory, "select 1 from sqlite_schema")
            and query(directory, "select 1 from tournament_history"))


def play_until_killed(directory, arguments, rng):
    """Returns the exit status and what was printed. One kill in three falls during start-up."""
    with referee(directory, arguments) as process:
        count = 0 if rng.random() < 1 / 3 else rng.randint(1, 60)
        lines = list(itertools.islice(process.stderr, count))
        time.sleep(rng.uniform(0, 0.06))
        process.kill()
        lines += process.stderr
        return process.wait(), "".join(lines)


def play_to_the_end(directory, arguments):
    with referee(directory, arguments) as process:
        printed = process.stderr.read()
        return process.wait(), printed


def kill_cycles(cycles, seed):
    rng, run = random.Random(seed), tournament(seed, pairs=10)
    with tempfile.TemporaryDirectory() as directory:
        status, printed = play_to_the_end(directory, run)
        check(status == 0, printed)
        unbroken = results(directory)
    kills = tournaments = 0
    while kills < cycles:
        tournaments += 1
        with tempfile.TemporaryDirectory() as directory:
            status, arguments, announced = None, run, []
            while status != 0:
                status, printed = (play_until_killed(directory, arguments, rng) if kills < cycles
                                   else play_to_the_end(directory, arguments))
                check(status in (0, -signal.SIGKILL), printed)
                kills += status != 0
                announced += map(int, ANNOUNCEMENT.findall(printed))
                stored = set()
                if has_tournament(directory):
                    arguments = ["resume"]
                    stored = {game for game, in query(directory, "select id from game_history")}
                check(stored >= set(announced), f"kill {kills} lost a game that was announced")
                check(len(set(announced)) == len(announced), "a game was announced twice")
            check(query(directory, "pragma integrity_check") == [("ok",)], "the file is damaged")
            check(results(directory) == unbroken, f"results differ after kill {kills}")
    print(f"{kills} kill -9 and resume cycles (seed {seed}) over {tournaments} tournaments of "
          f"{len(unbroken[0])} games: games and leaderboard equal the unbroken run's each time")


def footprint(pid):
    peak_kib = int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1])
    descriptors = len(os.listdir(f"/proc/{pid}/fd"))
    return f"peak memory {peak_kib / 1024:.1f} MiB, {descriptors} open descriptors"


def soak(games, seed):
    # More lines than a pipe holds, so that the referee is still at work when it is measured.
    pairs = (games + 2000) // GAMES_A_PAIR
    began, count = time.monotonic(), 0
    with tempfile.TemporaryDirectory() as directory:
        with referee(directory, tournament(seed, pairs)) as process:
            for line in process.stderr:
                if not ANNOUNCEMENT.match(line):
                    print(line, end="", flush=True)
                    continue
                count += 1
                if count in (games // 10, games):
                    print(f"{count:>9,} games, {time.monotonic() - began:4.0f} s: "
                          f"{footprint(process.pid)}", flush=True)
            check(process.wait() == 0, f"the referee exited with {process.returncode}")
        (stored, faults), = query(directory, "select sum(wins), sum(faults) from leaderboard")
        size = Path(directory, "arena.db").stat().st_size
    print(f"{stored:,} games stored in {size / 2**20:.0f} MiB, with {faults} faults")
    check(stored == count == pairs * GAMES_A_PAIR and faults == 0, "games were lost or forfeited")


def main():
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", choices=["kills", "soak"])
    parser.add_argument("--cycles", type=int, default=100)
    parser.add_argument("--games", type=int, default=100_000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    if options.only != "soak":
        kill_cycles(options.cycles, options.seed)
    if options.only != "kills":
        soak(options.games, options.seed)


if __name__ == "__main__":
    main()
