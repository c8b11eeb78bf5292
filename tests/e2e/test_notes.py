"""A bot's own notes: what it printed in each game, and the info of its moves. And the margin."""
import json
import os
import signal
import sys

import pytest

from driver import control_codes
from hosting import Event
from mockbot import command
from replies import STYLES
from webapi import Server, report

PATIENT = ["--timeout=600000", "--sizes=8"]

# Prints without flushing, and then does as its argument says with its second /play.
TALKER = """
import http.server, os, sys
class Bot(http.server.BaseHTTPRequestHandler):
    moves = []
    def do_GET(self):
        if self.path.startswith("/start"):
            Bot.moves = ["2|2", "3|3"]
        if len(Bot.moves) == 1:
            exec(sys.argv[1])
        print("asked", self.path)
        self.send_response(200)
        self.end_headers()
        self.wfile.write(b'{"m": "%s"}' % (Bot.moves.pop(0).encode() if "play" in self.path
                                            and Bot.moves else b"0|0"))
    def log_message(self, *words):
        pass
http.server.HTTPServer(("127.0.0.1", int(os.environ["PORT"])), Bot).serve_forever()
"""


def talker(kings, deed):
    (kings.directory / "talker.py").write_text(TALKER)
    return f'talker=cmd:exec {sys.executable} talker.py "{deed}"'


def test_each_game_has_its_own_lines_and_no_others(kings):
    kings("run", f"a={command()}", f"b={command()}", "--pairs=6", "--instances=2", *PATIENT,
          "--openings=random")
    logs = kings.query("SELECT * FROM game_logs JOIN game_history ON id = game")
    assert len(logs) == 24
    for row in logs:
        asked = [line.split()[1].replace("%7C", "|") for line in row["log"].splitlines()
                 if "/start" in line or "/play" in line]
        moves = [row["second_start"], *row["moves"].split()]
        prompts = moves[row["seat"] == "second":-1:2]
        assert row["bot"] == row[row["seat"]] and row["exit_status"] is None
        assert asked[0].startswith(f"/start?y={row[row['seat'] + '_start']}&")
        assert asked[1:] == [f"/play?m={square}" for square in prompts]
    shown = kings("show", logs[0]["game"], "--log").stdout
    assert logs[0]["log"] in shown and logs[1]["log"] in shown
    kings("merge", "copy.db", "arena.db")
    assert len(kings.query("SELECT * FROM game_logs", db="copy.db")) == 24


@pytest.mark.parametrize("deed, status, said", [
    ("print('last \\033[2J words'); os._exit(7)", 7, "Exit     status 7\n"),
    ("print('last \\033[2J words'); os.kill(os.getpid(), 11)", 139, "(signal 11: Segmentation"),
    ("print('last \\033[2J words'); 1 / 0", None, "ZeroDivisionError"),
])
def test_a_crash_has_its_exit_status_and_last_lines(kings, deed, status, said):
    run = kings("play", talker(kings, deed), "reference", *PATIENT)
    assert said in run.stdout and not control_codes(run.stdout)
    (fault,) = kings.faults()
    assert (fault["reason"], fault["exit_status"]) == ("unreachable", status)
    shown = kings("show", 1, "--json").json()
    assert shown["evidence"]["exit_status"] == status and shown["logs"]["second"] is None
    assert "asked /play?m=8%7C8\nlast \\x1b[2J words" in shown["logs"]["first"]["text"]


def test_a_flood_of_output_keeps_its_end(kings):
    kings("play", talker(kings, "print('x' * 200000)"), "reference", *PATIENT)
    (row,) = kings.query("SELECT * FROM game_logs")
    assert len(row["log"]) == 32768 and row["log"].splitlines()[-1].startswith("asked /play")
    assert row["bytes_dropped"] + 32768 == len(kings.log("talker"))
    assert f"{row['bytes_dropped']} bytes that were not kept" in kings("show", 1, "--log").stdout


@pytest.mark.long
def test_a_keeper_that_does_not_answer_loses_no_result(kings):
    stop_keeper = "open('keeper', 'w').write(str(os.getppid())); os.kill(os.getppid(), 19)"
    run = kings.start("play", talker(kings, stop_keeper), "reference", *PATIENT)
    try:
        run.wait_until(kings.games)
    finally:
        os.kill(int((kings.directory / "keeper").read_text()), signal.SIGCONT)
    run.finish()
    assert "has no log" in kings("show", 1, "--log").stdout


def with_info(*infos):
    """A style of reply that adds these to the first moves."""
    left = list(infos)

    def reply(call):
        body = call.body()
        if call.kind == "play" and left:
            body = body[:-1] + b', "info": ' + left.pop(0) + b"}"
        call.body = lambda: body
        STYLES["plain"](call)
    return reply


def test_info_is_stored_under_a_limit_and_never_judged(kings, mock):
    bot = mock(style=with_info(b"{depth: 7, 'pv': '\\u001b[2J'}", b'"%s"' % (b"x" * 1023),
                               b'{"a": "\xff"}', b"null", b"[1.5, true]"))
    run = kings("play", f"mine={bot.url}", "reference", *PATIENT)
    assert '1  x 1|2    {"depth":7,' in run.stdout and not control_codes(run.stdout)
    infos = [{"depth": 7, "pv": "\x1b[2J"}, {"omitted": "1025 bytes, and the limit is 1024"},
             {"omitted": "it is not UTF-8"}, None, [1.5, True]]
    moves = kings("show", 1, "--json").json()["move_history"]
    assert [move["info"] for move in moves[:10:2]] == infos
    rows = kings.query("SELECT info FROM move_history WHERE bot = 'mine' ORDER BY ply LIMIT 5")
    assert [row["info"] and json.loads(row["info"]) for row in rows] == infos
    assert not kings.faults()


def test_the_public_page_has_notes_only_when_told_to(kings, mock):
    bot = mock(style=with_info(b'{"secret": "swordfish"}'))
    kings("run", f"a={bot.url}", f"b=cmd:echo hunter2; {command().removeprefix('cmd:')}",
          "--pairs=1", *PATIENT)
    for options in [], ["--show-replies"], ["--show-logs"]:
        server = Server(kings, *options)
        for text in report(kings, *options).text, json.dumps(server("game", id=1)):
            assert [word in text for word in ("swordfish", "hunter2")] == \
                [options == ["--show-logs"]] * 2


def test_a_team_sees_its_own_info_and_the_organizer_all(kings, mock):
    event = Event(kings)
    owls, larks, hares = (event.join(name, mock(style=with_info(b'"%s"' % name.encode(), b"0")))
                          for name in ("Owls", "Larks", "Hares"))
    game, _ = event.wait_for_match(owls.challenge("Larks"))["games"]
    assert owls("GET", "team/notes", id=game)["info"][:2] == ["Owls", None]
    assert larks("GET", "team/notes", id=game)["info"][:2] == [None, "Larks"]
    assert not any(hares("GET", "team/notes", id=game)["info"])
    assert event.get("organizer/notes", token=event.token, id=game)["info"][:2] == ["Owls", "Larks"]
    assert "notes" not in event.get("game", id=game)
    practice = hares.trial("practice", opponent="random", seat="second")["game"]
    assert hares("GET", "team/notes", id=practice)["info"][:2] == [None, "Hares"]


@pytest.mark.parametrize("option, margin", [("--margin=600000", 600000), ("--no-clock", 30000)])
def test_a_late_reply_within_the_margin_stands(kings, mock, option, margin):
    bot = mock(moves=["2|2", "0|0"], delay=0.1)
    run = kings("play", bot.url, "reference", "--timeout=20", option, "--json")
    assert (run.json()["plies"], run.json()["reason"]) == (2, "illegal_move")
    assert run.json()["move_history"][0]["reply_ms"] >= 100
    assert {call.headers["kings-timeout-ms"] for call in bot.requests} == {"20"}
    assert f"--timeout 20 --margin {margin}" in run.json()["replay"]


def test_a_bot_that_outlasts_the_margin_loses_even_after_a_resume(kings, mock):
    bot = mock()
    hold = bot.hold(on="start")
    run = kings.start("run", bot.url, mock().url, "--pairs=1", "--timeout=20", "--margin=1000")
    run.wait_until(hold.reached.is_set)
    run.signal(signal.SIGKILL)
    run.finish(-signal.SIGKILL)
    bot.heal()
    bot.fail("hang", nth=2)
    run = kings.start("resume")
    fault = run.wait_until(kings.faults)[0]
    assert fault["reason"] == "timeout" and fault["waited_ms"] >= 1020
    kings("play", "random", "random", "--margin=1", "--no-clock", code=2)
