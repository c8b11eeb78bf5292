"""A bot behind the real relay plays, and is judged, as one that the referee connects to."""
import contextlib
import json
import random
import signal
import socket
import threading
from collections import ChainMap
from concurrent.futures import ThreadPoolExecutor

import pytest

from driver import DEADLINE, ROOT
from hosting import Event, Team
from mockbot import bound_socket, shut
from replies import FAULTS, OK, STYLES, reset

# Each takes one practice game at a time. Three relays that fell silent at once would be an outage.
OPPONENTS = ["reference", "random"]
LANES = len(OPPONENTS)


class Router:
    """Stands between a relay and the event, so that a test can cut the link."""

    def __init__(self, event):
        self.event, self.connections, self.is_down = event, [], False
        self.listener = bound_socket("127.0.0.1", 0)
        self.listener.listen()
        event.links["Teams"] = f"http://127.0.0.1:{self.listener.getsockname()[1]}/"
        threading.Thread(target=self.accept, daemon=True).start()

    def accept(self):
        with self.listener, contextlib.suppress(OSError):
            while True:
                ends = [self.listener.accept()[0],
                        socket.create_connection(("127.0.0.1", self.event.port))]
                self.connections += ends
                if self.is_down:
                    self.cut()
                for pair in ends, ends[::-1]:
                    threading.Thread(target=self.copy, args=pair, daemon=True).start()

    def copy(self, source, sink):
        """Nothing passes once it is down, though cutting every connection takes a while."""
        with source, contextlib.suppress(OSError):
            sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while (data := source.recv(65536)) and not self.is_down:
                sink.sendall(data)
        shut(sink)

    def cut(self):
        for connection in list(self.connections):
            shut(connection)

    def close(self):
        shut(self.listener)


@pytest.fixture
def event(kings):
    """No network is allowed, so nothing but a relay can lead to a mock."""
    return Event(kings, "reference", allow=None)


def practise(team, opponent="reference"):
    return team.trial("practice", opponent=opponent)


def verdict(team, trial):
    """All that is stored of how the game ended, but for times, moves and the bot's address."""
    kings = team.event.kings
    (game,) = kings.query("SELECT loser = ? AS lost, reason, detail, plies FROM game_history "
                          "WHERE id = ?", team.name, trial["game"])
    return game, kings.query("SELECT ply, iif(ply = 1, request, NULL), status, hex(rtrim(reply)) "
                             "FROM evidence WHERE game = ?", trial["game"])


def test_a_relayed_team_is_checked_practises_and_plays_the_ladder_and_the_final(event, mock):
    bot = mock(base="/my/bot")
    bot.url += "?depth=10"
    owls = event.join("Owls")
    assert event.request("GET", "relay")[2] == (ROOT / "web/relay.py").read_text()
    relay = owls.relay(bot)
    assert owls.page()["url"] == f"relay:{bot.url}"
    assert owls.trial("checks")["report"]["passed"]
    assert practise(owls)["game"]
    event.rule("rename", name="Owls", new_name="Hares")
    event.wait_for_bots()
    assert event.wait_for_match(owls.challenge("reference"))["state"] == "played"
    event.rule("final", top=2)
    event.wait_until(lambda: event.kings.query(
        "SELECT 1 FROM tournaments WHERE name = 'day-final' AND finished_ms NOT NULL"), "the final")
    assert event.kings.faults() == bot.overlaps == []
    assert {call.headers["host"] for call in bot.requests} == {f"127.0.0.1:{bot.port}"}
    assert {call.parameters["depth"] for call in bot.requests} == {"10"}
    assert len(relay.stderr.splitlines()) == 1  # so it kept one link throughout

    event.stop()
    event.kings("verify")
    refusal = event.kings("run", "--from=day", code=None)
    assert refusal.code and "plays through a relay" in refusal.stderr


def whole_then_reset(call):
    """Only the way in which the connection ends tells this from a reply that is complete."""
    call.send(OK + b"\r\n" + call.body())
    reset(call)


def down_after(call):
    call.keep = False
    FAULTS["last_words"](call)


REPLIES = {**STYLES, **FAULTS, "whole_then_reset": whole_then_reset, "down_after": down_after}


@pytest.mark.parametrize("keepalive, timeout, reasons", [
    (False, 600000, {
        "illegal_move": "plain close_delimited chunked in_pieces absolute_redirect largest",
        "bad_reply": "error_500 error_page_91k control_codes not_http indented bad_chunk "
                     "four_redirects one_byte_too_long endless_body endless_header_line "
                     "endless_chunk_extension",
        "unreachable": "close close_in_body reset whole_then_reset down_after"}),
    (True, 600000, {"illegal_move": "plain close_delimited", "bad_reply": "endless_chunks",
                    "unreachable": "close reset"}),
    (False, 1000, {"timeout": "hang drip_headers drip_body"})], ids=["close", "keepalive", "slow"])
def test_a_reply_gets_the_verdict_that_it_gets_directly(kings, mock, keepalive, timeout, reasons):
    """Each reply is to the first /play. If the game outlives that, an illegal move ends it."""
    event = Event(kings, *OPPONENTS, f"--timeout={timeout}")
    cases = [(name, reason) for reason, names in reasons.items() for name in names.split()]

    def judge(lane, is_relayed):
        bot = mock(keepalive=keepalive)
        team = event.join(f"{lane} {is_relayed}", None if is_relayed else bot)
        if is_relayed:
            team.relay(bot)
        verdicts = {}
        for name, _ in cases[lane::LANES]:
            bot.heal()
            bot.fail(REPLIES[name])
            bot.fail("off_board", nth=2)
            verdicts[name] = verdict(team, practise(team, OPPONENTS[lane]))
        return verdicts

    with ThreadPoolExecutor(2 * LANES) as threads:
        lanes = [threads.map(judge, range(LANES), [way] * LANES) for way in (False, True)]
        direct, relayed = (dict(ChainMap(*each)) for each in lanes)
    assert relayed == direct
    assert {name: game["reason"] for name, (game, _) in relayed.items()} == dict(cases)


@pytest.mark.parametrize("keepalive", [False, True], ids=["close", "keepalive"])
def test_a_lost_link_loses_the_move_in_flight_and_no_other(kings, mock, keepalive):
    event = Event(kings)
    router, bot, other = Router(event), mock(keepalive=keepalive), mock()
    owls = event.join("Owls")
    relay = owls.relay(bot)
    event.join("Hares", other)
    theirs, own = other.hold(nth=1), bot.hold(nth=3)
    number = owls.challenge("Hares")
    for hold in theirs, own:
        event.wait_until(hold.reached.is_set)
        router.cut()
        relay.wait_until(lambda: relay.stderr.count("No link") == 1 + (hold is own))
        hold.release()
    assert event.wait_for_match(number)["state"] == "played"
    (fault,) = kings.faults()
    assert (fault["bot"], fault["ply"], fault["reason"], fault["detail"]) == (
        "Owls", 5, "unreachable", "the connection was closed before the reply to /play")
    kinds = [call.kind for call in bot.requests]
    assert kinds[kinds.index("start"):][:5] == ["start", "play", "play", "play", "ping"]
    kings("verify")
    router.close()


def test_a_game_that_is_lost_when_most_relays_fall_away_is_void(kings, mock):
    event = Event(kings, "--timeout=1000")
    router, bots = Router(event), [mock() for _ in range(3)]
    teams = [event.join(f"Team {bot.port}") for bot in bots]
    for team, bot in zip(teams, bots):
        team.relay(bot)

    def break_network(call):
        router.is_down = True
        router.cut()
    bots[0].fail(break_network)
    number = teams[0].challenge(teams[1].name)
    event.run.wait_for("network outage: 3 of 3")
    router.is_down = False
    assert event.wait_for_match(number)["state"] == "played"
    assert kings.faults() == []
    assert kings.query("SELECT reason FROM voided_games") == [{"reason": "unreachable"}]
    router.close()


def test_a_stall_of_the_host_is_not_charged_to_a_relayed_bot(kings, mock):
    event = Event(kings, "reference", "--timeout=1000")
    bot = mock()
    owls = event.join("Owls")
    owls.relay(bot)

    def stall(call):
        event.run.signal(signal.SIGSTOP)
        STYLES["plain"](call)
        threading.Timer(1.2, event.run.signal, [signal.SIGCONT]).start()
    bot.fail(stall)
    assert verdict(owls, practise(owls))[0]["reason"] in ("capture", "trapped")


def test_a_killed_host_finds_its_relays_again_and_no_challenge_lapses(event, mock):
    bot = mock()
    owls = event.join("Owls")
    owls.relay(bot)
    event.wait_for_bots()
    hold = bot.hold(nth=2)
    numbers = [owls.challenge("reference") for _ in range(2)]
    event.wait_until(hold.reached.is_set)
    event.stop(signal.SIGKILL)
    hold.release()
    event.start(event.port)
    assert [event.wait_for_match(number)["state"] for number in numbers] == ["played"] * 2
    assert event.kings.faults() == []


def test_a_link_outlasts_more_connections_than_the_web_server_keeps(kings, mock):
    """With 200 descriptors the server keeps 100 connections, and closes those idle the longest."""
    event = Event(kings, "reference", prefix=["prlimit", "--nofile=200"])
    bot = mock()
    owls = event.join("Owls")
    relay = owls.relay(bot)
    event.wait_for_bots()
    hold = bot.hold()
    number = owls.challenge("reference")
    event.wait_until(hold.reached.is_set)
    with contextlib.ExitStack() as stack:
        visitors = [stack.enter_context(socket.create_connection(("127.0.0.1", event.port)))
                    for _ in range(120)]
        assert visitors[0].recv(1) == b""
        hold.release()
        assert event.wait_for_match(number)["state"] == "played"
    assert kings.faults() == [] and "No link" not in relay.stderr


def test_the_page_tells_a_bot_that_is_down_from_a_relay_that_is(kings, mock):
    event = Event(kings, "--timeout=1000")
    bot = mock(asleep="refusing")
    owls = event.join("Owls")
    relay = owls.start_relay(bot.url.replace("http://127.0.0.1", "localhost"))

    def wait_for(trouble):
        event.wait_until(lambda: owls.page()["trouble"] == trouble, trouble)
    wait_for("relayed_closed")
    assert "Is your bot running?" in relay.stderr
    bot.sleep("hanging")
    wait_for("relayed_silent")
    bot.sleep("refusing")
    bot.hang_up()
    wait_for("relayed_closed")
    relay.signal(signal.SIGINT)
    relay.finish()
    wait_for("no_relay")
    bot.wake()
    owls.relay(bot)


@pytest.mark.parametrize("change, reason", [
    ("relay", "a newer relay has taken over"), ("url", "your team now has another address"),
    ("new-link", "a newer one has replaced it")])
def test_a_relay_is_dismissed_only_after_its_game(kings, mock, change, reason):
    event = Event(kings, "reference")
    bot = mock()
    owls = event.join("Owls")
    old = owls.relay(bot)
    event.wait_for_bots()
    hold = bot.hold(nth=2)
    number = owls.challenge("reference")
    event.wait_until(hold.reached.is_set)
    if change == "new-link":
        owls = Team(event, "Owls", event.rule("new-link", name="Owls")["token"])
    if change == "url":
        # The answer waits for a ping of the new address, and that for the end of the match.
        threading.Thread(target=owls.change, kwargs={"url": mock().url}, daemon=True).start()
        event.run.wait_for("Owls is now at http")
    else:
        owls.start_relay((bot if change == "relay" else mock()).url).wait_for("Relaying")
    hold.release()
    assert reason in old.finish(1).stderr
    assert event.wait_for_match(number)["state"] == "played"
    assert kings.faults() == bot.overlaps == []


def test_what_cannot_work_is_refused(event, dead_url):
    owls = event.join("Owls")
    assert "that link is wrong" in Team(event, "", "wrong").start_relay(dead_url).finish(1).stderr
    for url in "8080", "https://127.0.0.1:8080":
        assert "http://" in owls.start_relay(url).finish(2).stderr
    link = {"url": f"relay:{dead_url}", "id": "one", "link": 1}
    assert "another address" in owls("POST", "relay", link, 409)["error"]
    event.rule("add", 400, name="Hares", url=link["url"])

    relay = owls.start_relay(dead_url)
    relay.wait_for("Relaying")
    event.rule("withdraw", name="Owls")
    assert "has been withdrawn" in relay.finish(1).stderr


def test_a_link_that_floods_the_referee_is_closed(event, dead_url):
    owls = event.join("Owls")
    link = {"url": owls.change(url=f"relay:{dead_url}")["url"], "id": "one", "link": 1}
    body = json.dumps(link)
    with socket.create_connection(("127.0.0.1", event.port), DEADLINE) as connection:
        connection.sendall(f"POST /api/relay HTTP/1.1\r\nAuthorization: Bearer {owls.token}\r\n"
                           f"Content-Length: {len(body)}\r\n\r\n{body}".encode())
        assert connection.recv(12) == b"HTTP/1.1 101"
        noise = random.Random(1).randbytes(65536)
        with pytest.raises(ConnectionError):
            for _ in range(10000):
                connection.sendall(noise)
    assert not owls.page()["answers"]
