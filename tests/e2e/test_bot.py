"""`kings bot`, as a referee or a person with curl sees it."""
import contextlib
import http.client
import json
import signal

import pytest

START = "/start?y=1%7C1&o=8%7C8&g=8"
GAME = ["/play?m=8%7C8", "/play?m=8%7C7", "/play?m=8%7C6"]
MALFORMED = [
    "/play", "/play?m=", "/play?m=7", "/play?m=a|b", "/play?m=7|7|7", "/play?m=7|7%00x",
    "/play?m=0|0", "/play?m=9|9", "/play?m=4|4", "/play?m=99999999999999999999|1", "/play?m=%1B%FF",
    "/start", "/start?y=1|1&o=8|8", "/start?y=1|1&o=7|7&g=7", "/start?y=1|1&o=8|8&g=16",
    "/start?y=1|1&o=1|1&g=8", "/start?y=1|1&o=9|9&g=8", "/start?y=%1B%FF%22&o=8|8&g=8",
    "/start?y=1|1&o=8|8&g=8x", "/start?y=1|1&o=8|8&g=8&v=9|9", "/start?y=1|1&o=8|8&g=8&v=2|2,,x",
]


class Served:
    def __init__(self, kings, strategy, host):
        self.run = kings.start("bot", strategy, "--port", 0, "--host", host)
        self.port = int(self.run.wait_for(r":(\d+)/ until")[1])
        self.connection = http.client.HTTPConnection(host, self.port)

    def ask(self, target, method="GET", seed="1"):
        self.connection.request(method, target, headers={"Kings-Seed": seed})
        reply = self.connection.getresponse()
        return reply.status, json.loads(reply.read())

    def game(self, seed="1"):
        assert self.ask(START, seed=seed) == (200, {"ok": True})
        return [self.ask(target)[1]["m"] for target in GAME]


@pytest.fixture
def serve(kings):
    with contextlib.ExitStack() as stack:
        def start(strategy, host="127.0.0.1"):
            bot = Served(kings, strategy, host)
            stack.callback(bot.connection.close)
            return bot
        yield start


def is_refusal(reply, status=400):
    return reply[0] == status and reply[1]["ok"] is False and len(reply[1]["error"]) > 0


def test_ping_offers_a_connection_that_is_really_kept(serve):
    bot = serve("reference", host="127.0.0.7")
    status, body = bot.ask("/ping")
    assert (status, body["ok"], body["keepalive"]) == (200, True, True)
    kept = bot.connection.sock
    bot.game()
    assert kept and bot.connection.sock is kept


@pytest.mark.parametrize("bar", ["|", "%7C", "%7c"])
def test_both_spellings_of_the_bar(serve, bar):
    bot = serve("reference")
    assert bot.ask(f"/start?y=2{bar}2&o=10{bar}10&g=10") == (200, {"ok": True})
    assert bot.ask(f"/play?m=10{bar}10") == (200, {"m": "3|3"})


def test_play_before_start_is_refused(serve):
    bot = serve("reference")
    assert is_refusal(bot.ask(GAME[0]))
    assert bot.game()[0] == "2|2"


@pytest.mark.parametrize("strategy", ["reference", "random"])
def test_a_malformed_request_changes_nothing(serve, strategy):
    bot = serve(strategy)
    undisturbed = bot.game()
    bot.ask(START)
    for play, expected in zip(GAME, undisturbed):
        for target in MALFORMED:
            assert is_refusal(bot.ask(target)), target
        assert is_refusal(bot.ask(play, method="POST"))
        assert is_refusal(bot.ask(START, seed="soon"))
        assert is_refusal(bot.ask("/favicon.ico"), 404)
        assert bot.ask(play) == (200, {"m": expected})


@pytest.mark.parametrize("strategy", ["reference", "random"])
def test_it_captures_when_it_can(serve, strategy):
    bot = serve(strategy)
    for seed in "12345":
        bot.ask("/start?y=4|4&o=6|6&g=8", seed=seed)
        assert bot.ask("/play?m=5|5") == (200, {"m": "5|5"})


def test_random_chooses_among_the_safe_moves(serve):
    bot, chosen = serve("random"), set()
    for seed in range(100):
        bot.ask("/start?y=4|4&o=6|4&g=8", seed=str(seed))
        chosen.add(bot.ask("/play?m=6|4")[1]["m"])
    assert chosen == {"3|3", "3|4", "3|5", "4|3", "4|5"}


def test_a_port_in_use_is_named(kings, mock):
    port = mock().port
    assert f"port {port}" in kings("bot", "random", "--port", port, code=4).stderr


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_it_stops_cleanly(serve, ending):
    bot = serve("random")
    bot.game()
    bot.run.signal(ending)
    bot.run.finish()
