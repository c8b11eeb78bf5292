"""Bots written with everyday web frameworks play a whole default tournament."""
import re
import subprocess
import sys
from pathlib import Path
from shlex import quote

from driver import KINGS

BOTS = Path(__file__).resolve().parent / "bots"
GAMES_A_PAIRING = 16


def script(name):
    return quote(str(BOTS / name))


def output_of(command, directory):
    done = subprocess.run(command, cwd=directory, capture_output=True, text=True, timeout=900)
    assert done.returncode == 0, done.stderr
    return done


def test_four_frameworks_play_a_tournament_without_a_fault(tmp_path):
    python, state = f"{quote(sys.executable)} -B", tmp_path / "php-game.json"
    commands = {
        "flask": f"{python} {script('flask_bot.py')}",
        "django": f"{python} {script('django_bot.py')} runserver --noreload {{port}}",
        "node": f"node {script('node_bot.js')}",
        "php": f"STATE_FILE={quote(str(state))} php -S localhost:$PORT {script('php_bot.php')}",
    }
    names = ["reference", *commands]
    games_each = GAMES_A_PAIRING * (len(names) - 1)
    total = games_each * len(names) // 2

    def sqlite3(query):
        return output_of(["sqlite3", "arena.db", query], tmp_path).stdout

    bots = [f"{name}=cmd:{command}" for name, command in commands.items()]
    run = output_of([KINGS, "run", "reference", *bots], tmp_path)
    leaderboard = sqlite3("select * from leaderboard")
    introduction, *progress = run.stderr.splitlines()
    print(f"\n$ kings run reference {' '.join(f'{name}=cmd:...' for name in commands)}")
    print(introduction, "...", progress[-1], run.stdout, sep="\n")
    print(f"$ sqlite3 arena.db 'select * from leaderboard'\n{leaderboard}")

    assert sqlite3("select * from faults") == ""
    # A restart or an absence would have added a line.
    assert [line.split()[0] for line in progress] == [f"[{n + 1}/{total}]" for n in range(total)]

    rows = [line.split("|") for line in leaderboard.splitlines()]
    assert sorted(row[2] for row in rows) == sorted(names)
    assert sum(int(row[3]) for row in rows) == total
    for _, rank, bot, points, games, wins, faults, elo, error, rated_games, *_ in rows:
        assert (int(games), int(rated_games), wins, faults) == (games_each, games_each, points, "0")
        assert abs(float(elo)) < 2000 and float(error) > 0
        assert re.search(rf"^ *{rank} +{bot} +{points} +{games} ", run.stdout, re.MULTILINE)

    assert state.exists()
    (log,) = tmp_path.rglob("django.log")
    requests = log.read_text()
    moves = int(sqlite3("select count(*) from move_history where bot = 'django'"))
    # Django logs a request after answering it, so it may be stopped before its last line.
    for pattern in (r'"GET /play\?\S+ HTTP/1.1" 301', r'"GET /play/\?\S+ HTTP/1.1" 200'):
        assert len(re.findall(pattern, requests)) in (moves - 1, moves)
