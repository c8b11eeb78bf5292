"""The `search` bot against the clock."""
import json
import signal
import urllib.request

from driver import DEADLINE

CUT = "ply 1: the deadline in Kings-Timeout-Ms cut the thinking short"
LEGAL = {"3|3", "3|4", "3|5", "4|3", "4|5", "5|3", "5|4", "5|5"}


def first_move(kings, strategy, timeout_ms):
    """From 4|4 on the largest board. Returns the move, and all that the bot logged."""
    bot = kings.start("bot", strategy, "--port", 0, "--host", "127.0.0.1")
    url = "http://127.0.0.1:" + bot.wait_for(r":(\d+)/ until")[1]
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    opener.addheaders = [("Kings-Timeout-Ms", str(timeout_ms))]
    for target in ["/start?y=4%7C4&o=12%7C12&g=15", "/play?m=12%7C12"]:
        with opener.open(url + target, timeout=DEADLINE) as reply:
            answer = json.load(reply)
    bot.signal(signal.SIGTERM)
    return answer["m"], bot.finish().stderr


def test_the_deadline_cuts_a_deep_search_short_and_is_logged(kings):
    move, log = first_move(kings, "search:depth=60", timeout_ms=10)
    assert move in LEGAL
    assert CUT in log


def test_a_search_that_ends_by_itself_logs_no_cut(kings):
    move, log = first_move(kings, "search:depth=4", timeout_ms=1000 * DEADLINE)
    assert move in LEGAL
    assert CUT not in log
