"""A bot's faults hurt only that bot, and each keeps its evidence."""
import re
import subprocess
from pathlib import Path

import pytest

from driver import control_codes, is_running, unwrapped, wait_until
from mockbot import command
from replies import CONTROL_CODES, FAULTS, fixed, plain, redirect

SHORT = ["--timeout", 1000]  # for tests that must sit through a timeout
PATIENT = ["--timeout", 100_000]  # for tests in which the clock must decide nothing
VERDICTS = [
    ("illegal_move", "off the 8x8 board", "off_board"),
    ("bad_reply", "status 500", "error_500 error_with_move error_page_91k"),
    ("bad_reply", "status 404", "error_404"),
    ("bad_reply", "status 301", "redirect_nowhere"),
    ("bad_reply", "no body", "empty"),
    ("bad_reply", "JSON object", "php_warning unfinished_json deep_json control_codes gzip_bomb"),
    ("bad_reply", 'no key "m"', "not_ok capital_key nul_in_key"),
    ("bad_reply", "x|y", "array_move comma_move escaped_nul"),
    ("bad_reply", "", "raw_nul"),
    ("bad_reply", "not valid HTTP", "not_http bad_chunk"),
    ("bad_reply", "first header line is indented", "indented indented_with_tab"),
    ("bad_reply", "longer than 64 KiB",
     "one_byte_too_long endless_headers endless_header_line endless_continues endless_body "
     "endless_declared_body endless_chunks endless_chunk_extension endless_chunk_padding "
     "endless_trailers"),
    ("bad_reply", "", "endless_trailer_line"),  # libcurl's own, lower limit on a trailer ends it
    ("bad_reply", "more than 3 times", "redirect_loop four_redirects"),
    ("timeout", "not answered", "hang drip_headers drip_body"),
    ("unreachable", "closed", "close close_in_headers close_in_body close_in_chunks reset"),
]
CASES = {fault: (reason, detail) for reason, detail, faults in VERDICTS for fault in faults.split()}


def curl_lines(kings, game):
    return re.findall(r"^ +(curl .*)", kings("show", game).stdout, re.M)


def test_every_fault_of_the_mock_is_tried():
    assert set(FAULTS) - set(CASES) == {"last_words", "extra_reply", "crash"}  # tested below


@pytest.mark.parametrize("keepalive", [False, True], ids=["close", "keepalive"])
@pytest.mark.parametrize("fault", CASES)
def test_a_fault_costs_that_one_game(kings, mock, fault, keepalive):
    reason, detail = CASES[fault]
    bot = mock(keepalive=keepalive)
    bot.fail(fault, nth=2)
    run = kings.start("run", f"bad={bot.url}", "reference", "--pairs", 1,
                      *(SHORT if reason == "timeout" else ["--timeout", 10_000]))
    if reason == "timeout":
        run.wait_for("timeout")
        bot.hang_up()  # or the referee would wait a while for the late answer
    run.finish()
    [row] = kings.faults()
    assert (row["game"], row["bot"], row["reason"]) == (1, "bad", reason)
    assert detail in row["detail"]
    assert row["ply"] in (3, 4) and row["request"] == bot.calls("play")[1].target
    assert (len(kings.games()), bot.overlaps) == (2, [])
    assert reason != "timeout" or row["waited_ms"] >= 1000


@pytest.mark.parametrize("fault, on, reason", [
    ("not_ok", "start", "bad_reply"), ("error_page_91k", "start", "bad_reply"),
    ("endless_body", "start", "bad_reply"), ("close", "start", "unreachable"),
    ("last_words", "ping", "unreachable"), ("last_words", "play", "unreachable"),
    ("hang", "start", "timeout"), ("not_ok", "ping", "absent"), ("error_500", "ping", "absent"),
])
def test_faults_around_the_start(kings, mock, fault, on, reason):
    bot = mock()
    bot.fail(fault, on=on, always=True)
    game = kings.play("reference", f"bad={bot.url}", "--grace", 0, *SHORT)
    assert (game["loser"], game["reason"]) == ("bad", reason)


@pytest.mark.parametrize("location", [
    "http://127.0.0.1:{other}/play", "http://127.0.0.7:{own}/play", "//127.0.0.1:{other}/play",
    "https://127.0.0.1:{own}/play", "http://127.0.0.1:{own}@127.0.0.1:{other}/play",
    "file://{directory}/move.json"])
def test_a_redirect_elsewhere_is_not_followed(kings, mock, location):
    bot, other_port = mock(), mock()
    other_host = mock(host="127.0.0.7", port=bot.port)
    (kings.directory / "move.json").write_text('{"m": "2|2"}')
    bot.fail(redirect(location.format(own=bot.port, other=other_port.port,
                                      directory=kings.directory)))
    game = kings.play(bot.url, "reference")
    assert (game["winner"], game["reason"], game["plies"]) == ("reference", "bad_reply", 0)
    assert "redirected to another" in game["detail"]
    assert other_port.requests == other_host.requests == []


def test_an_address_that_refused_does_not_colour_a_later_verdict(kings, mock):
    """libcurl remembers the errno of a failed connection, here from before the bot woke."""
    bot = mock(asleep="refusing")
    bot.fail("bad_chunk")
    run = kings.start("play", f"bad={bot.url}", "reference", "--grace=600", *PATIENT)
    run.wait_for("bad is absent")
    bot.wake()
    run.finish()
    assert [row["reason"] for row in kings.faults()] == ["bad_reply"]


def test_check_names_an_indented_header(kings, mock):
    bot = mock()
    bot.fail("indented", always=True)
    assert "with its indentation" in unwrapped(kings("check", bot.url, code=1).stdout)


def test_floods_leave_memory_bounded(kings, mock):
    """A held ping keeps the referee alive until its peak has been read."""
    def peak(faults):
        bot = mock()
        for nth, fault in enumerate(faults, 1):
            bot.fail(fault, on="start", nth=nth)
        hold = bot.hold(on="ping", nth=len(faults) + 1)
        run = kings.start("run", bot.url, "reference", "--pairs", len(faults) // 2 + 1, *PATIENT,
                          prefix=["env", "ASAN_OPTIONS=quarantine_size_mb=0"])  # it keeps the freed
        run.wait_until(hold.reached.is_set)
        status = Path(f"/proc/{run.pid}/status").read_text()
        hold.release()
        run.finish()
        return int(re.search(r"VmHWM:\s+(\d+) kB", status)[1])

    floods = [fault for fault in FAULTS if fault.startswith("endless")] + ["gzip_bomb"]
    assert peak(floods) - peak(["error_500"] * len(floods)) < 16 * 1024


@pytest.mark.parametrize("fault", ["hang", "drip_headers", "drip_body"])
def test_other_games_go_on_meanwhile(kings, mock, fault):
    bot = mock()
    rule = bot.fail(fault)
    run = kings.start("run", f"bad={bot.url}", "a=random", "b=random", "c=random", "--pairs", 3,
                      "--concurrency", 2, *PATIENT)
    run.wait_until(lambda: rule.reached.is_set() and len(kings.games()) >= 6)
    assert kings.faults() == []
    bot.hang_up()
    run.finish()
    assert ([row["bot"] for row in kings.faults()], len(kings.games())) == (["bad"], 36)


def test_show_prints_the_evidence(kings, mock):
    bot = mock(moves=["2|2", "2|3", "3|3", "2|3"])
    kings.play(f"bad={bot.url}", mock(moves=["8|7", "8|6", "8|5"]).url)
    evidence = kings("show", 1, "--json").json()["evidence"]
    assert {"ply": 7, "request": "/play?m=8%7C5", "status": 200,
            "reply": '{"m": "2|3"}'}.items() <= evidence.items()
    shown = kings("show", 1).stdout
    for pattern in (r"2\|3 was visited at ply 3", "bad, at ply 7", r"GET /play\?m=8%7C5",
                    "Status +200", r"Waited +[\d.]+ ms", r'Reply +\{"m": "2\|3"\}'):
        assert re.search(pattern, shown)


def test_only_the_start_of_a_long_reply_is_kept(kings, mock):
    bot = mock()
    bot.fail("error_page_91k")
    kings.play(bot.url, "reference")
    evidence = kings("show", 1, "--json").json()["evidence"]
    assert evidence["status"] == 500
    assert evidence["reply"].startswith("<html>xxx") and len(evidence["reply"]) < 5000


@pytest.mark.parametrize("seat, on, nth, options", [
    (0, "play", 1, {}), (0, "play", 3, {"style": "slash_redirect"}),
    (1, "play", 3, {"base": "/it's[1]"}), (1, "start", 1, {}), (0, "ping", 1, {})])
def test_the_curl_lines_reproduce_the_fault(kings, mock, seat, on, nth, options):
    def sent():
        return [(call.target, call.headers.get("kings-seed"), call.headers["kings-timeout-ms"])
                for call in bot.requests]

    bot = mock(**options)
    bot.fail("error_500", on, nth, always=True)
    kings.play(*[bot.url, "random"][::-1 if seat else 1], "--grace", 0)
    by_referee = list(dict.fromkeys(sent()))  # an absent bot is pinged again
    bot.requests.clear()
    bot.heal()
    bot.fail("error_500", on, nth)
    proxy = mock()
    kings.env["http_proxy"] = proxy.url  # the referee ignores it, and so must its lines
    replies = [kings.shell(line).stdout for line in curl_lines(kings, 1)]
    assert sent() == by_referee
    assert replies[-1] == "Traceback: oops" and bot.overlaps == []


def test_the_curl_lines_show_a_refused_redirect_and_do_not_follow_it(kings, mock):
    bot, elsewhere = mock(), mock()
    bot.fail(redirect(elsewhere.url), always=True)
    kings.play(bot.url, "reference")
    replies = [kings.shell(line).stdout for line in curl_lines(kings, 1)]
    assert f"Location: {elsewhere.url}" in replies[-1]
    assert elsewhere.requests == []


@pytest.mark.parametrize("on", ["ping", "start", "play"])
@pytest.mark.parametrize("terminal", [False, True], ids=["pipe", "terminal"])
def test_no_control_code_of_a_bot_is_printed(kings, mock, on, terminal):
    def printed(*words):
        text = kings(*words, terminal=terminal, env={"NO_COLOR": "1"})
        return (text.stdout + text.stderr).replace("\r\x1b[K", "")  # the bar's own

    bot = mock(version=CONTROL_CODES.decode("latin1") + "\u202e")
    bot.fail(fixed(CONTROL_CODES, 500, b"X-Note: \x1b[31m\x07\x9b\r\n"), on, always=True)
    traced = printed("run", bot.url, "reference", "--pairs", 1, "--grace", 0, "--trace")
    assert "owned" in traced and "owned" in printed("show", 1)
    assert control_codes(traced) == set()
    for words in (["show", 1], ["games"], ["standings", "--all"]):
        for form in ([], ["--json"], ["--csv"]):
            assert control_codes(printed(*words, *form)) == set()
    views = subprocess.check_output(
        ["sqlite3", "arena.db", "SELECT * FROM game_history; SELECT * FROM faults"],
        cwd=kings.directory)
    assert control_codes(views.decode()) == set()


@pytest.mark.parametrize("style", ["plain", "slash_redirect"])
@pytest.mark.parametrize("fault", ["close", "reset"])
def test_no_play_is_sent_twice_when_a_kept_connection_dies(kings, mock, fault, style):
    """Fourteen times over, since libcurl counts its retries from one request to the next."""
    def die_on_second_move(call):
        second = call.hops == (style == "slash_redirect") and call.answer()
        (FAULTS[fault] if second else redirect(f"{call.path}/?{call.query}"))(call)

    bot = mock(keepalive=True, style=style, moves=[None, die_on_second_move])
    kings("run", f"bad={bot.url}", "reference", "--pairs", 7)
    assert [(row["bot"], row["reason"]) for row in kings.faults()] == [("bad", "unreachable")] * 14
    assert len(bot.calls("play")) == 14 * 2 * (2 if style == "slash_redirect" else 1)
    assert bot.overlaps == []


def test_a_kept_connection_that_dies_at_each_ping_costs_nothing(kings, mock):
    def close_if_kept(call):
        kept = sum(other.connection_number == call.connection_number for other in bot.requests) > 1
        (FAULTS["close"] if kept else plain)(call)

    bot = mock(keepalive=True)
    bot.fail(close_if_kept, on="ping", always=True)
    run = kings("run", bot.url, "reference", "--sizes", 8, "--pairs", 7, "--grace", 0)
    assert (len(kings.games()), kings.faults()) == (14, [])
    assert "absent" not in run.stderr


def test_an_unasked_reply_is_not_taken_as_the_next_answer(kings, mock):
    bot = mock(keepalive=True)
    bot.fail("extra_reply", always=True)
    kings.play(bot.url, "reference")
    assert kings.faults() == bot.overlaps == []


def test_a_reply_sent_while_the_opponent_thinks_is_not_taken_either(kings, mock):
    bot, other = mock(keepalive=True), mock()
    hold = other.hold()
    run = kings.start("play", bot.url, other.url, *PATIENT)
    run.wait_until(hold.reached.is_set)
    FAULTS["off_board"](bot.requests[-1])
    hold.release()
    run.finish()
    assert kings.faults() == bot.overlaps == []


def test_the_connection_is_dropped_after_a_fault(kings, mock):
    bot = mock(keepalive=True)
    bot.fail("off_board")
    kings("run", bot.url, "reference", "--pairs", 1)
    assert bot.calls("ping")[1].connection_number > bot.calls("play")[0].connection_number


@pytest.mark.parametrize("keepalive", [False, True], ids=["close", "keepalive"])
def test_a_late_answer_cannot_spoil_the_next_game(kings, mock, keepalive):
    bot = mock(keepalive=keepalive)
    hold = bot.hold(nth=2)
    run = kings.start("run", f"late={bot.url}", "reference", "--pairs", 1, *SHORT)
    run.wait_for("timeout")
    assert bot.requests[-1].kind == "play" and len(bot.calls("ping")) == 1
    hold.release()
    run.finish()
    assert [(row["game"], row["reason"]) for row in kings.faults()] == [(1, "timeout")]
    assert (len(kings.games()), bot.overlaps) == (2, [])


def test_an_answer_that_never_comes_does_not_hold_up_the_run(kings, mock):
    bot = mock()
    bot.fail("hang")
    kings("run", bot.url, "reference", "--pairs", 1, *SHORT)
    assert ([row["reason"] for row in kings.faults()], len(kings.games())) == (["timeout"], 2)


@pytest.mark.parametrize("fault, on, reason", [
    ("crash", "play", "unreachable"), ("crash", "start", "unreachable"),
    ("hang", "play", "timeout")])
def test_a_started_bot_loses_one_game_and_is_restarted(kings, fault, on, reason):
    bot = command("--fault", fault, "--on", on, "--nth", 2, "--once-file", "done")
    run = kings("run", f"frail={bot}", "reference", "--pairs", 2, *SHORT)
    assert [(row["bot"], row["reason"]) for row in kings.faults()] == [("frail", reason)]
    assert len(kings.games()) == 4 and "restarting" in run.stderr
    processes = {int(pid) for pid in re.findall(r"^(\d+) /", kings.log("frail"), re.M)}
    assert len(processes) == 2
    wait_until(lambda: not any(map(is_running, processes)), "the bots to end")


def test_a_started_bot_that_crashes_at_a_ping_loses_nothing(kings):
    bot = command("--fault", "crash", "--on", "ping", "--nth", 3, "--once-file", "done")
    kings("run", f"frail={bot}", "reference", "--pairs", 2)
    assert (kings.directory / "done").exists()
    assert (len(kings.games()), kings.faults()) == (4, [])


@pytest.mark.parametrize("line, shown", [
    ("seq 1000; echo No module named flask >&2; exit 3", r"status 3.*\n1000\nNo module named"),
    ("./no-such-program", "status 127.*not found"),
    ("true", "wrote nothing"),
    ("cat codes; exit 1", "owned"),
])
def test_a_bot_that_never_starts_stops_the_run(kings, line, shown):
    (kings.directory / "codes").write_bytes(CONTROL_CODES)
    run = kings("run", f"dud=cmd:{line}", "reference", code=4)
    assert re.search(f"dud did not start.*{shown}", run.stderr, re.S)
    assert "\n500\n" not in run.stderr and control_codes(run.stderr) == set()
    assert kings.games() == []
