"""What the referee sends, the replies it accepts, and the verdicts it gives."""
import json
import re

import pytest

from driver import DATA
from replies import STYLES, fixed, move

FIELD_GAMES = [json.loads(line) for line in (DATA / "field-games.jsonl").read_text().splitlines()]
FIELD_SHARES = 4


def duel(mock, **options):
    """Two mocks, of which the first captures at ply 7 on 8x8."""
    return (mock(moves=["2|2", "3|3", "4|4", "5|5"], **options),
            mock(moves=["7|7", "6|6", "5|5"], **options))


@pytest.mark.parametrize("keepalive", [False, True], ids=["close", "keepalive"])
@pytest.mark.parametrize("style", STYLES)
def test_reply_style_is_accepted(kings, mock, style, keepalive):
    first, second = duel(mock, style=style, keepalive=keepalive)
    game = kings.play(first.url, second.url, "--grace", 0)
    assert (game["reason"], game["moves"]) == ("capture", "2|2 7|7 3|3 6|6 4|4 5|5 5|5")
    assert first.overlaps == second.overlaps == []


@pytest.mark.parametrize("base, slash", [("", ""), ("", "/"), ("/a/bot.php", ""), ("/team", "/")])
def test_requests_are_exactly_those_of_the_protocol(kings, mock, base, slash):
    first, second = duel(mock, base=base)
    kings.play(first.url + slash, second.url + slash)
    assert [call.target for call in first.requests] == [base + target for target in [
        "/ping", "/start?y=1%7C1&o=8%7C8&g=8",
        "/play?m=8%7C8", "/play?m=7%7C7", "/play?m=6%7C6", "/play?m=5%7C5"]]
    assert [call.target for call in second.requests] == [base + target for target in [
        "/ping", "/start?y=8%7C8&o=1%7C1&g=8", "/play?m=2%7C2", "/play?m=3%7C3", "/play?m=4%7C4"]]


@pytest.mark.parametrize("options, limit", [([], "3000"), (["--timeout", 7500], "7500")])
def test_headers(kings, mock, options, limit):
    first, second = duel(mock, style="slash_redirect")
    kings.play(first.url, second.url, *options)
    for call in first.requests:
        assert call.headers["kings-timeout-ms"] == limit
        assert call.headers["host"] == f"127.0.0.1:{first.port}"
        assert call.headers.get("kings-seed", "").isdigit() == (call.kind == "start")
        assert "accept-encoding" not in call.headers


def test_bot_seeds_follow_the_seed_the_pair_and_the_seat(kings, mock):
    def seeds(seed):
        a, b = duel(mock)
        kings("run", f"a={a.url}", f"b={b.url}", "--sizes", 8, "--pairs", 2, "--seed", seed)
        return [call.headers["kings-seed"] for bot in (a, b) for call in bot.calls("start")]

    once = seeds(1)
    assert seeds(1) == once
    assert len(set(once + seeds(2))) == 16


def test_one_ping_before_each_game_and_none_during(kings, mock):
    bots = [mock() for _ in range(3)]
    kings("run", *(bot.url for bot in bots), "--pairs", 1)
    for bot in bots:
        kinds = " ".join(call.kind for call in bot.requests) + " "
        assert re.fullmatch("(ping start (play )+){4}", kinds)


def test_each_request_has_its_own_connection_by_default(kings, mock):
    first, second = duel(mock)
    kings.play(first.url, second.url)
    assert [call.connection_number for call in first.requests] == [1, 2, 3, 4, 5, 6]
    assert {call.headers["connection"] for call in first.requests} == {"close"}


def test_keepalive_reuses_the_connection(kings, mock):
    bot = mock(keepalive=True)
    kings.play(bot.url, mock().url)
    plays = bot.calls("play")
    assert all("connection" not in call.headers for call in plays)
    # Not exactly one: the referee drops a connection that a busy machine left idle.
    assert len({call.connection_number for call in plays}) < len(plays) / 2


@pytest.mark.parametrize("name, said, stored", [
    ("a", None, None), ("a", "1.2", "1.2"), ("a@given", "1.2", "given"), ("a@v", None, "v")])
def test_version(kings, mock, name, said, stored):
    game = kings.play(f"{name}={mock(version=said).url}", mock(version="other").url)
    assert (game["first"], game["first_version"], game["second_version"]) == ("a", stored, "other")


@pytest.mark.parametrize("moves, detail", [
    (["2|2", "0|2"], "0|2 is off the 8x8 board"),
    (["9|1"], "9|1 is off the 8x8 board"),
    (["17|1"], "17|1 is off the 8x8 board"),
    (["3|3"], "3|3 is not next to 1|1"),
    (["8|8"], "8|8 is not next to 1|1"),
    (["2|2", "2|2"], "already stands on 2|2"),
    (["2|2", "1|1"], "1|1 was visited as a start square"),
    (["2|2", "2|3", "3|3", "2|3"], "2|3 was visited at ply 3"),
])
def test_illegal_moves(kings, mock, moves, detail):
    game = kings.play(mock(moves=moves).url, mock(moves=["8|7", "8|6", "8|5"]).url)
    assert (game["winner_seat"], game["reason"]) == ("second", "illegal_move")
    assert game["plies"] == 2 * (len(moves) - 1)
    assert detail in game["detail"]


def test_a_trapped_king_is_not_asked(kings, mock):
    bot = mock(moves=["1|2", "2|1", "1|1"])
    game = kings.play(bot.url, mock(moves=["8|7", "8|6", "8|5"]).url, "--starts", "2|2,8|8")
    assert (game["winner_seat"], game["reason"], game["plies"]) == ("second", "trapped", 6)
    assert len(bot.calls("play")) == 3


def test_a_bot_that_never_answers_is_absent(kings, dead_url):
    game = kings.play(f"gone={dead_url}", "reference", "--grace", 0)
    assert (game["loser"], game["reason"], game["plies"]) == ("gone", "absent", 0)


@pytest.mark.parametrize("share", range(FIELD_SHARES))
@pytest.mark.long
def test_field_games_get_their_recorded_verdicts(kings, mock, share):
    bots = [mock(keepalive=True), mock(keepalive=True)]
    recorded = FIELD_GAMES[share::FIELD_SHARES]
    for game in recorded:
        script = game["moves"].split()
        if then := game.get("then"):
            script.append(move(then["m"]) if "m" in then else fixed(b"", then["status"]))
        bots[0].moves, bots[1].moves = script[0::2], script[1::2]
        kings("play", bots[0].url, bots[1].url, "--size", game["size"],
              "--starts", ",".join(game["starts"]))
    assert [(game["moves"], game["winner_seat"], game["reason"]) for game in kings.games()] == \
        [(game["moves"], game["winner"], game["reason"]) for game in recorded]


@pytest.mark.parametrize("variable", ["http_proxy", "all_proxy", "ALL_PROXY"])
def test_proxy_variables_are_ignored(kings, mock, variable):
    proxy = mock()
    game = kings.play(mock().url, "reference", "--grace", 0, env={variable: proxy.url})
    assert game["reason"] in ("capture", "trapped")
    assert proxy.requests == []
