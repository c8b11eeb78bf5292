"""A bot for the Battle of the Kings. Its strategy is choose_move(): start there."""
from __future__ import annotations

import json
import os
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

Square = tuple[int, int]  # (1, 1) is at the bottom left

STEPS = [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)]


@dataclass
class Game:
    size: int
    me: Square
    opponent: Square
    visited: set[Square]

    def exits(self, square: Square) -> list[Square]:
        """The unvisited squares one step away."""
        around = [(square[0] + dx, square[1] + dy) for dx, dy in STEPS]
        return [(x, y) for x, y in around
                if 1 <= x <= self.size and 1 <= y <= self.size and (x, y) not in self.visited]


def choose_move(game: Game) -> Square:
    """Captures if it can, and otherwise takes the safe square with the most exits."""
    if are_adjacent(game.me, game.opponent):
        return game.opponent

    def score(move: Square) -> int:
        is_safe = not are_adjacent(move, game.opponent)
        return len(game.exits(move)) if is_safe else -1

    # The referee never asks a king that has no move.
    return max(game.exits(game.me), key=score)


def are_adjacent(a: Square, b: Square) -> bool:
    return max(abs(a[0] - b[0]), abs(a[1] - b[1])) == 1


# The rest speaks the protocol.

current_game: Game | None = None


def parse_square(text: str) -> Square:
    x, y = text.split("|")
    return int(x), int(y)


def start(query: dict[str, str]) -> object:
    global current_game
    me, opponent = parse_square(query["y"]), parse_square(query["o"])
    # A game that starts from a position, as a test does, lists the squares that are already used.
    used = [parse_square(text) for text in query.get("v", "").split(",") if text]
    current_game = Game(int(query["g"]), me, opponent, visited={me, opponent, *used})
    return {"ok": True}


def play(game: Game, query: dict[str, str]) -> object:
    # If we move first, this "move" is the opponent's start square.
    game.opponent = parse_square(query["m"])
    game.visited.add(game.opponent)
    game.me = choose_move(game)
    game.visited.add(game.me)
    return {"m": f"{game.me[0]}|{game.me[1]}"}


class Handler(BaseHTTPRequestHandler):
    # One connection for all requests, and no pause between a reply's headers and its body.
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        url = urlsplit(self.path)
        query = dict(parse_qsl(url.query))
        try:
            if url.path == "/ping":
                self.reply(200, {"ok": True, "keepalive": True, "positions": True})
            elif url.path == "/start":
                self.reply(200, start(query))
            elif url.path == "/play" and current_game:
                self.reply(200, play(current_game, query))
            else:
                self.reply(400, {"error": "expected /ping, or /start and then /play"})
        except Exception as error:
            # The referee keeps the reply as evidence, and the log gets the traceback.
            self.reply(500, {"error": repr(error)})
            raise

    def reply(self, status: int, content: object) -> None:
        body = json.dumps(content).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_request(self, code: int | str = "-", size: int | str = "-") -> None:
        """A line for every move would bury what you print."""


if __name__ == "__main__":
    host, port = os.environ.get("HOST", "127.0.0.1"), int(os.environ.get("PORT", "8080"))
    with ThreadingHTTPServer((host, port), Handler) as server:
        print(f"Listening on http://{host}:{port}")
        server.serve_forever()
