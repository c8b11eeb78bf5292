"""The one mock bot: raw sockets, so that it can break HTTP in any way replies.py lists.

In a test:     bot = mock(style="chunked"); bot.fail("hang", on="play", nth=2); bot.url
As a process:  "name=" + command("--fault", "crash", "--nth", 2, "--once-file", "crashed")
"""
import argparse
import contextlib
import json
import os
import shlex
import socket
import sys
import threading
import time
import urllib.parse

from replies import FAULTS, STYLES, hang

STEPS = [(dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy]


def parse_square(text):
    x, y = text.split("|")
    return int(x), int(y)


def adjacent(a, b):
    return max(abs(a[0] - b[0]), abs(a[1] - b[1])) == 1


class Board:
    """One game as a bot sees it."""

    def __init__(self, size, mine, theirs):
        self.size, self.mine, self.theirs = size, mine, theirs
        self.visited = {mine, theirs}
        self.turns = 0

    def can_follow(self, square):
        if square == self.theirs:
            return self.turns == 0
        return adjacent(square, self.theirs) and square not in self.visited

    def free(self):
        near = [(self.mine[0] + dx, self.mine[1] + dy) for dx, dy in STEPS]
        return [to for to in near if to not in self.visited and 0 < min(to) <= max(to) <= self.size]

    def choose(self):
        """A capture, else the lowest free square that is safe: the same in every run."""
        if adjacent(self.mine, self.theirs):
            return self.theirs
        return min(self.free(), key=lambda to: (adjacent(to, self.theirs), to), default=self.mine)


class Call:
    """One request, as logged in MockBot.requests. Header names are in lower case."""

    def __init__(self, bot, connection, connection_number, lines):
        self.bot, self.connection, self.connection_number = bot, connection, connection_number
        self.target = lines[0].split()[1]
        self.path, _, self.query = self.target.partition("?")
        self.parameters = dict(urllib.parse.parse_qsl(self.query))
        self.headers = {name.lower(): value.strip()
                        for name, _, value in (line.partition(":") for line in lines[1:])}
        self.kind = self.path.rstrip("/").rpartition("/")[2]
        self.hops = len(self.path) - len(self.path.rstrip("/"))
        self.keep = self.headers.get("connection") != "close"
        self._answer = None

    def answer(self):
        """The right answer. The first call acts on the bot's board."""
        self._answer = self._answer or self.bot.act(self)
        return self._answer

    def body(self):
        return json.dumps(self.answer()).encode()

    def send(self, data):
        self.connection.sendall(data)


class Rule:
    """What to do with some requests. `reached` is set once one has come."""

    def __init__(self, reply, on, nth, always):
        self.reply, self.on, self.nth, self.always = reply, on, nth, always
        self.seen = 0
        self.reached, self.released = threading.Event(), threading.Event()

    def applies(self, call):
        if self.on not in (None, call.kind):
            return False
        self.seen += call.hops == 0  # a redirected request is still the same one
        return self.seen >= self.nth if self.always else self.seen == self.nth

    def release(self):
        self.released.set()


def bound_socket(host, port):
    held = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET)
    held.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    held.bind((host, port))
    return held


def shut(connection):
    with contextlib.suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)


class MockBot:
    """Plays legally unless told otherwise, and holds its port from creation to close().

    moves     its moves in every game, each "x|y" or a reply function; then it chooses its own.
              Or a function from the Board of a new game to such a list.
    delay     seconds to think about each move
    asleep    None, or how to sleep() from the start
    tls       an ssl.SSLContext, to speak HTTPS
    requests  every Call so far
    overlaps  a sentence for each request that did not belong to the game on its board
    """

    def __init__(self, host="127.0.0.1", port=0, base="", style="plain", moves=(), keepalive=False,
                 version=None, delay=0, asleep=None, tls=None):
        self.host, self.base, self.moves, self.delay = host, base, moves, delay
        self.style, self.keepalive, self.version = style, keepalive, version
        self.requests, self.overlaps, self.rules = [], [], []
        self.is_script = self._hanging = False
        self.closed = threading.Event()
        self._board = self._listener = None
        self._script, self._connections, self._accepted = [], set(), 0
        self._lock = threading.RLock()
        self._holder = bound_socket(host, port)
        self.port = self._holder.getsockname()[1]
        self.tls, scheme = tls, "https" if tls else "http"
        self.url = f"{scheme}://{f'[{host}]' if ':' in host else host}:{self.port}{base}"
        self.sleep(asleep) if asleep else self.wake()

    def fail(self, fault, on="play", nth=1, always=False):
        """Answers the nth request of a kind from now (None: any kind) with a fault's name or a
        reply function; with `always`, every later one too."""
        rule = Rule(FAULTS.get(fault, fault), on, nth, always)
        assert callable(rule.reply), fault
        self.rules.append(rule)
        return rule

    def hold(self, on="play", nth=1, always=False):
        """Keeps thinking about that request until release() is called on the rule returned."""
        def reply(call):
            rule.released.wait()
            STYLES.get(self.style, self.style)(call)
        rule = self.fail(reply, on, nth, always)
        return rule

    def heal(self):
        """Drops every fault and releases every hold."""
        rules, self.rules = self.rules, []
        for rule in rules:
            rule.release()

    def sleep(self, how="refusing"):
        """Until wake(), "refusing" connections or "hanging" on every request."""
        with self._lock:
            self._hanging = {"refusing": False, "hanging": True}[how]
            if self._hanging:
                self._listen()
            elif self._listener:
                shut(self._listener)
                self._listener = None

    def wake(self):
        with self._lock:
            self._hanging = False
            self._listen()

    def hang_up(self):
        """Closes every open connection."""
        for connection in list(self._connections):
            shut(connection)

    def close(self):
        self.closed.set()
        self.sleep()
        self.heal()
        self.hang_up()
        self._holder.close()

    def calls(self, kind):
        return [call for call in self.requests if call.kind == kind]

    def act(self, call):
        with self._lock:
            if call.kind == "play":
                return {"m": self._play(call)}
            if call.kind == "start":
                given = call.parameters
                self._board = Board(int(given["g"]), *(parse_square(given[key]) for key in "yo"))
                self._script = self.moves(self._board) if callable(self.moves) else self.moves
                return {"ok": True}
            self._board = None  # as one real bot does on a ping
            extras = {"keepalive": self.keepalive, "version": self.version}
            return {"ok": True, **{key: value for key, value in extras.items() if value}}

    def _scripted(self):
        board = self._board
        return self._script[board.turns] if board and board.turns < len(self._script) else None

    def _play(self, call):
        board, theirs = self._board, parse_square(call.parameters["m"])
        if not board or not board.can_follow(theirs):
            self.overlaps.append(f"{call.target} does not belong to the game in progress")
            return "overlap"
        board.theirs = theirs
        board.visited.add(theirs)
        scripted = self._scripted()
        board.mine = parse_square(scripted) if isinstance(scripted, str) else board.choose()
        board.visited.add(board.mine)
        board.turns += 1
        return "%d|%d" % board.mine

    def _reply_to(self, call):
        with self._lock:
            self.requests.append(call)
            if self.is_script:
                print(os.getpid(), call.target, flush=True)
            if self._hanging:
                return hang
            if not self._listener:
                return FAULTS["reset"]
            if call.kind not in ("ping", "start", "play") or \
                    call.path.rstrip("/") != f"{self.base}/{call.kind}":
                return FAULTS["error_404"]
            for rule in [rule for rule in self.rules if rule.applies(call)]:
                rule.reached.set()
                return rule.reply
            if call.kind == "play" and callable(self._scripted()):
                return self._scripted()
            return STYLES.get(self.style, self.style)

    def _listen(self):
        if not self._listener:
            self._listener = bound_socket(self.host, self.port)
            self._listener.listen(128)
            threading.Thread(target=self._accept, args=[self._listener], daemon=True).start()

    def _accept(self, listener):
        with listener, contextlib.suppress(OSError):
            while True:
                connection = listener.accept()[0]
                if self.tls:
                    connection = self.tls.wrap_socket(connection, server_side=True,
                                                      do_handshake_on_connect=False)
                self._connections.add(connection)
                self._accepted += 1
                threading.Thread(target=self._serve, args=[connection, self._accepted],
                                 daemon=True).start()

    def _serve(self, connection, number):
        with connection, connection.makefile("rb") as stream, contextlib.suppress(OSError):
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while lines := list(iter(lambda: stream.readline().decode("latin1").strip(), "")):
                call = Call(self, connection, number, lines)
                reply = self._reply_to(call)
                if self.delay and call.kind == "play":
                    time.sleep(self.delay)
                reply(call)
                if not call.keep:
                    break
        self._connections.discard(connection)


def command(*options, port=None):
    """The address that has the referee start this file as a bot, on a fixed port if given."""
    words = [sys.executable, "-BS", os.path.abspath(__file__), *options]
    words += ["--port", port] if port else []
    return f"cmd{f'@{port}' if port else ''}:{shlex.join(map(str, words))}"


def main():
    parser = argparse.ArgumentParser(description="Logs its process id and each request to stdout.")
    parser.add_argument("--host", default="127.0.0.1")
    parser.add_argument("--port", type=int, help="default: $PORT")
    parser.add_argument("--version")
    parser.add_argument("--delay", type=float, default=0)
    parser.add_argument("--fault", choices=FAULTS)
    parser.add_argument("--on", default="play")
    parser.add_argument("--nth", type=int, default=1)
    parser.add_argument("--always", action="store_true")
    parser.add_argument("--once-file", help="made at the fault; no fault if it is there at start")
    given = parser.parse_args()
    bot = MockBot(given.host, given.port or int(os.environ["PORT"]), version=given.version,
                  delay=given.delay, asleep="refusing")
    bot.is_script = True

    def misbehave(call):
        if given.once_file:
            open(given.once_file, "w").close()
        FAULTS[given.fault](call)

    if given.fault and not (given.once_file and os.path.exists(given.once_file)):
        bot.fail(misbehave, given.on, given.nth, given.always)
    bot.wake()
    bot.closed.wait()


if __name__ == "__main__":
    main()
