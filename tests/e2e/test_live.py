"""/api/live, and what /api/tournaments says of a referee at work."""
import json
import signal
import socket
import time
from datetime import datetime

from driver import DEADLINE
from hosting import Event
from webapi import Server

PATIENT = ["--timeout=600000", "--sizes=8", "--name=day"]


class Watcher:
    """Reads a stream as a browser does."""

    def __init__(self, port, tournament="day", method="GET"):
        self.socket = socket.create_connection(("127.0.0.1", port), timeout=DEADLINE)
        self.socket.sendall(f"{method} /api/live?tournament={tournament} HTTP/1.1\r\n"
                            "Host: localhost\r\n\r\n".encode())
        self.lines = self.socket.makefile(encoding="utf-8", newline="\n")
        self.head = "".join(iter(self.lines.readline, "\r\n"))
        assert self.head.startswith("HTTP/1.1 200 ") and "text/event-stream" in self.head

    def events(self):
        for line in self.lines:
            if line.startswith("event: "):
                yield line[7:-1], json.loads(next(self.lines).removeprefix("data: "))

    def next(self, wanted):
        return next(data for name, data in self.events() if name == wanted)

    def close(self):
        self.lines.close()
        self.socket.close()


def test_a_served_run_shows_each_move_before_the_game_is_stored(kings, mock):
    name = 'a"\\ <b>event: é'
    bots = [mock(moves=lambda board: ["2|2", "3|3"] if board.mine == (1, 1) else ["7|7", "6|6"])
            for _ in range(2)]
    holds = [bot.hold(nth=2) for bot in bots]
    run = kings.start("run", f"{name}={bots[0].url}", bots[1].url, "--pairs=1", *PATIENT)
    run.wait_until(lambda: any(hold.reached.is_set() for hold in holds))
    first = [hold.reached.is_set() for hold in holds].index(True)
    server = Server(kings)
    watcher = Watcher(server.port)
    game = watcher.next("game")
    assert {game["first"], game["second"]} == {name, "unnamed-1"}
    assert (game["size"], game["first_start"], game["second_start"]) == (8, "1|1", "8|8")
    moves = game["moves"].split()
    while len(moves) < 2:
        moves.append(watcher.next("moves")[str(game["key"])])
    assert moves == ["2|2", "7|7"]
    holds[first].release()
    assert watcher.next("moves") == {str(game["key"]): "3|3"}
    assert not kings.games()
    assert Watcher(server.port).next("game") == {**game, "moves": "2|2 7|7 3|3"}

    bots[first].fail("off_board", always=True)
    holds[1 - first].release()
    result = watcher.next("result")
    stored = server("game", id=result["id"])
    assert result == {"key": game["key"], "id": 1,
                      **{key: stored[key] for key in ("winner_seat", "reason", "detail")}}
    assert (stored["reason"], stored["plies"]) == ("illegal_move", 4)
    run.finish()
    assert not list(kings.directory.glob("*-live-*"))
    server.run.signal(signal.SIGTERM)
    server.run.finish()


def test_a_host_shows_a_match_that_is_already_over_and_ends_with_watchers(kings, mock):
    event = Event(kings)
    watcher, deserter = Watcher(event.port), Watcher(event.port)
    deserter.close()
    quitter = mock()
    quitter.fail("off_board", nth=2, always=True)
    owls, _ = event.join("Owls", quitter), event.join("Hares", mock())
    match = event.wait_for_match(owls.challenge("Hares"))
    assert watcher.next("result")["id"] == match["games"][0]
    event.stop()
    assert "game" not in dict(watcher.events())


def test_what_cannot_be_watched_is_refused(season):
    server = Server(season)
    assert "missing" in server("live", status=400)["error"]
    for name in "nothing", "play-1":
        server("live", tournament=name, status=404)
    server("live", tournament="cup", status=403, headers={"Host": "elsewhere.example"})
    assert Watcher(server.port, "cup", "HEAD").lines.read() == ""
    watcher = Watcher(server.port, "cup")
    assert watcher.next("reset") == {}
    season("hide", "cup")
    assert "result" not in dict(watcher.events())
    server("live", tournament="cup", status=404)


def test_watchers_leave_room_for_other_requests(season):
    server = Server(season, prefix=["prlimit", "--nofile=80:80"])
    watchers = [Watcher(server.port, "cup") for _ in range(20)]
    assert "too many" in server("live", tournament="cup", status=503)["error"]
    assert server("tournaments")["tournaments"]
    assert all(watcher.next("reset") == {} for watcher in watchers)


def summary(server):
    return server("tournaments")["tournaments"][0]


def test_a_wait_for_an_absent_bot_is_told(kings, mock):
    sleeper, began = mock(asleep="refusing"), time.time()
    run = kings.start("run", "a=random", "b=random", sleeper.url, "--pairs=1", "--grace=3600",
                      *PATIENT)
    run.wait_for("nothing else is left to play")
    server = Server(kings)
    waiting = run.wait_until(lambda: summary(server)["waiting"])
    assert began < datetime.fromisoformat(waiting.pop("until")).timestamp() - 3600 < time.time() + 1
    assert waiting == {"for": "absent", "count": 1, "bots": ["unnamed-1"]}
    assert summary(server)["eta_seconds"] is None
    run.signal(signal.SIGKILL)
    run.finish(-signal.SIGKILL)
    assert (summary(server)["state"], summary(server)["waiting"]) == ("stopped", None)


def test_the_time_left_after_a_kill_owes_nothing_to_the_games_before_it(kings, mock):
    bot = mock()
    bot.hold(on="start", nth=5, always=True)
    run = kings.start("run", "a=random", f"b={bot.url}", "--pairs=1000", *PATIENT)
    run.wait_until(lambda: len(kings.games()) == 4)
    run.signal(signal.SIGKILL)
    run.finish(-signal.SIGKILL)
    kings.execute("UPDATE games SET started_ms = started_ms - 240000, ended_ms = ended_ms - 240000")
    bot.heal()
    first, third = bot.hold(on="start"), bot.hold(on="start", nth=3)
    bot.delay, began = 0.01, time.monotonic()
    run = kings.start("resume")
    run.wait_until(first.reached.is_set)
    server = Server(kings)
    assert (summary(server)["state"], summary(server)["eta_seconds"]) == ("running", None)
    first.release()
    run.wait_until(lambda: third.reached.is_set() and summary(server)["games"] == 6)
    eta = run.wait_until(lambda: summary(server)["eta_seconds"])
    # Each game since the resume took the bot's delay at least, and all the time since then at most.
    assert 1994 * bot.delay <= eta <= 1995 * (time.monotonic() - began)
