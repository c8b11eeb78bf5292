#!/usr/bin/env python3
"""Lets a bot play in a Kings Arena event that cannot reach it, as behind a home router.

Start your bot, and then run the command that your team's page shows:

    python3 relay.py https://kings.example.org/ http://127.0.0.1:8080 --token=TOKEN

The relay dials out to the event, and passes the referee's requests to your bot and its replies
back, byte for byte. It connects to nothing else. Leave it running: if the link is lost, it dials
again. It needs Python 3.8 or later, and nothing more.
"""
from __future__ import annotations

import argparse
import contextlib
import http.client
import json
import os
import re
import secrets
import select
import socket
import struct
import sys
import time
import urllib.parse
from typing import Any

# The link carries one connection to the bot at a time, in frames. A frame's head has its kind, its
# connection's number, and the length of the bytes that follow.
HEAD = struct.Struct("!cIH")
OPEN, DATA, CLOSE, RESET, REFUSED, HEARTBEAT, REPLACED = b"O", b"D", b"C", b"R", b"N", b"H", b"X"

READ_BYTES = 16384
# The referee has given up on a reply well before this. More would only hold up the next one.
MAX_REPLY_BYTES = 160 * 1024
HEARTBEAT_SECONDS = 3
SILENCE_SECONDS = 10
REDIAL_SECONDS = 1
USUAL_BOT_PORT = 8080


class Stop(Exception):
    """Trouble that dialling again would not mend."""


class Log:
    """Prints news, and leaves out a line that would only repeat the last."""

    def __init__(self) -> None:
        self.last = ""

    def say(self, line: str) -> None:
        if line != self.last:
            print(time.strftime("%H:%M:%S"), line, file=sys.stderr, flush=True)
        self.last = line


class Bot:
    """The connection to the bot. No call waits, so that the link is always served."""

    def __init__(self, url: urllib.parse.SplitResult, log: Log) -> None:
        self.url, self.log = url, log
        # IPv4 comes first, since Windows takes two seconds to find that nothing listens on ::1.
        self.addresses = sorted(
            socket.getaddrinfo(url.hostname, url.port or 80, type=socket.SOCK_STREAM))
        self.socket: socket.socket | None = None
        self.number = self.tries = self.reply_bytes = 0
        self.is_connecting = self.is_down = self.is_thinking = False
        self.request = b""

    def open(self, number: int) -> bytes | None:
        """This and serve() give the frame to send, if there is one."""
        self.close()
        self.number, self.tries, self.request, self.reply_bytes = number, 0, b"", 0
        return self.connect()

    def connect(self) -> bytes | None:
        """Tries each address once. The one that works stays first."""
        while self.tries < len(self.addresses):
            if self.tries:
                self.addresses.append(self.addresses.pop(0))
            self.tries += 1
            family, kind, protocol, _, address = self.addresses[0]
            try:
                self.socket = socket.socket(family, kind, protocol)
                self.socket.setblocking(False)
                self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                with contextlib.suppress(BlockingIOError):
                    self.socket.connect(address)
                self.is_connecting = True
                return None
            except OSError:
                self.drop_socket()
        self.close()
        self.is_down = True
        self.log.say(f"Nothing listens at {self.url.netloc}. Is your bot running?")
        return frame(REFUSED, self.number)

    def ask(self, data: bytes) -> None:
        self.request += data
        self.reply_bytes = 0
        self.is_thinking = self.socket is not None

    def wants(self) -> tuple[list[socket.socket], list[socket.socket]]:
        """The sockets to wait on, for reading and for writing."""
        if not self.socket or self.reply_bytes >= MAX_REPLY_BYTES:
            return [], []
        return ([], [self.socket]) if self.is_connecting or self.request else ([self.socket], [])

    def serve(self) -> bytes | None:
        assert self.socket
        if self.is_connecting and self.socket.getsockopt(socket.SOL_SOCKET, socket.SO_ERROR):
            self.drop_socket()
            return self.connect()
        if self.is_down:
            self.log.say("Your bot is back.")
        self.is_connecting = self.is_down = False
        try:
            if self.request:
                self.request = self.request[self.socket.send(self.request):]
                return None
            data = self.socket.recv(READ_BYTES)
            if sys.platform == "linux":
                # Many servers hold a reply's body until its head has been acknowledged.
                self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_QUICKACK, 1)
        except BlockingIOError:
            return None
        except OSError:
            self.close()
            return frame(RESET, self.number)
        self.reply_bytes += len(data)
        self.is_thinking = False
        if not data:
            self.close()
        return frame(DATA if data else CLOSE, self.number, data)

    def drop_socket(self) -> None:
        if self.socket:
            self.socket.close()
        self.socket = None

    def close(self) -> None:
        self.drop_socket()
        self.is_thinking = False


def frame(kind: bytes, number: int = 0, data: bytes = b"") -> bytes:
    return HEAD.pack(kind, number, len(data)) + data


class UnbufferedResponse(http.client.HTTPResponse):
    """Reads no further than its own end, since frames may follow it."""

    def __init__(self, sock: socket.socket, *args: Any, **options: Any) -> None:
        super().__init__(sock, *args, **options)
        self.fp.close()
        self.fp = sock.makefile("rb", buffering=1)


class Relay:
    def __init__(self, event: urllib.parse.SplitResult, token: str, bot: Bot, log: Log) -> None:
        self.event, self.token, self.bot, self.log = event, token, bot, log
        self.id = secrets.token_hex(16)
        self.team = self.address = ""
        self.links = 0  # that the referee has greeted

    def dial(self) -> http.client.HTTPConnection:
        connection: http.client.HTTPConnection
        if self.event.scheme == "https":
            connection = http.client.HTTPSConnection(self.event.netloc, timeout=SILENCE_SECONDS)
        else:
            connection = http.client.HTTPConnection(self.event.netloc, timeout=SILENCE_SECONDS)
        connection.response_class = UnbufferedResponse
        return connection

    def ask(self, connection: http.client.HTTPConnection, method: str, route: str,
            body: dict[str, object], headers: dict[str, str]) -> Any:
        """The JSON of the answer, or None if the connection has become a link."""
        connection.request(method, f"{self.event.path.rstrip('/')}/api/{route}",
                           json.dumps(body).encode(),
                           {"Authorization": f"Bearer {self.token}", **headers})
        response = connection.getresponse()
        if response.status == http.HTTPStatus.SWITCHING_PROTOCOLS:
            response.close()
            return None
        is_ours = response.getheader("Content-Type") == "application/json"
        answer = json.loads(response.read()) if is_ours else {}
        if is_ours and response.status == http.HTTPStatus.OK:
            return answer
        problem = answer.get("error", f"status {response.status} from {self.event.geturl()}")
        # Once it has worked, a strange answer comes from something in between, and will pass.
        is_passing = response.status >= 500 or response.status == http.HTTPStatus.TOO_MANY_REQUESTS
        raise ConnectionError(problem) if is_passing or self.team and not is_ours else Stop(problem)

    def run(self) -> None:
        while True:
            links = self.links
            try:
                with contextlib.closing(self.dial()) as connection:
                    self.attend(connection)
            except (OSError, ValueError, http.client.HTTPException) as error:
                self.log.say(f"No link to the event: {error}. Trying again.")
            self.bot.close()
            if self.links == links:
                time.sleep(REDIAL_SECONDS)

    def attend(self, connection: http.client.HTTPConnection) -> None:
        """Only the first call sets the address, so that a later choice of the team's stands."""
        if not self.team:
            address = f"relay:{self.bot.url.geturl()}"
            page = self.ask(connection, "PATCH", "team", {"url": address}, {})
            self.team, self.address = page["name"], page["url"]
        self.ask(connection, "POST", "relay",
                 {"url": self.address, "id": self.id, "link": self.links + 1},
                 {"Connection": "Upgrade", "Upgrade": "kings-relay"})
        self.serve(connection.sock)

    def serve(self, link: socket.socket) -> None:
        """Until the link fails."""
        received, is_greeted = b"", False
        heard_at = beat_at = time.monotonic()
        while True:
            reading, writing = self.bot.wants()
            # Windows reports a connection that could not be made in the third list.
            ready = select.select([link, *reading], writing, writing, HEARTBEAT_SECONDS)
            now = time.monotonic()
            # A silent referee may only be stalled, and must still get the move that it asked for.
            if link in ready[0] or self.bot.is_thinking:
                heard_at = now
            if now - heard_at > SILENCE_SECONDS:
                raise ConnectionError("it has fallen silent")
            if now - beat_at >= HEARTBEAT_SECONDS:
                beat_at = now
                link.sendall(frame(HEARTBEAT))
            if any(self.bot.socket in each for each in ready):
                link.sendall(self.bot.serve() or b"")
            if link not in ready[0]:
                continue
            data = link.recv(READ_BYTES)
            if not data:
                raise ConnectionError("it closed the link")
            received = self.obey(link, received + data)
            if not is_greeted:
                is_greeted = True
                self.links += 1
                self.log.say(f"Relaying for {self.team} to {self.bot.url.geturl()}")

    def obey(self, link: socket.socket, received: bytes) -> bytes:
        """Acts on each whole frame, and gives back the rest."""
        while len(received) >= HEAD.size:
            kind, number, length = HEAD.unpack_from(received)
            end = HEAD.size + length
            if len(received) < end:
                break
            data, received = received[HEAD.size:end], received[end:]
            if kind == OPEN:
                link.sendall(self.bot.open(number) or b"")
            elif kind == DATA:
                self.bot.ask(data)
            elif kind == CLOSE:
                self.bot.close()
            elif kind == REPLACED:
                raise Stop("a newer relay has taken over for your team")
        return received


def read_url(text: str) -> urllib.parse.SplitResult:
    """As on the team's page, host:port means http, and a bare host means the usual port."""
    try:
        url = urllib.parse.urlsplit(text if "://" in text else f"http://{text}")
        if not url.port and "://" not in text:
            url = url._replace(netloc=f"{url.netloc}:{USUAL_BOT_PORT}")
        if url.scheme in ("http", "https") and url.hostname and not text.isdigit():
            return url._replace(fragment="")
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{text!r} is not a URL such as http://127.0.0.1:8080")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("event", type=read_url, help="the URL of the event's page")
    parser.add_argument("bot", type=read_url, nargs="?", default=f"127.0.0.1:{USUAL_BOT_PORT}",
                        help="your bot's URL on this machine (default: %(default)s)")
    parser.add_argument("--token", default=os.environ.get("KINGS_TOKEN", ""),
                        help="what follows token= in your team's secret link "
                        "(default: the variable KINGS_TOKEN)")
    given = parser.parse_args()
    if not re.fullmatch(r"[\w-]+", given.token, re.ASCII):
        parser.error("--token takes what follows token= in your team's secret link")
    if given.bot.scheme != "http":
        parser.error("the relay speaks plain http to your bot, so its URL must begin with http://")
    log = Log()
    try:
        bot = Bot(given.bot, log)
    except (OSError, UnicodeError) as error:
        parser.error(f"cannot find the bot's machine, {given.bot.hostname}: {error}")
    try:
        Relay(given.event, given.token, bot, log).run()
    except Stop as reason:
        sys.exit(f"The relay has stopped: {reason}.")
    except KeyboardInterrupt:
        pass


if __name__ == "__main__":
    main()
