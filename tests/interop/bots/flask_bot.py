"""Captures if it can, and otherwise takes any square that is not next to the opponent."""
import os
import random

from flask import Flask, request

app = Flask(__name__)
game = {}


def square(name):
    return tuple(int(number) for number in request.args[name].split("|"))


def around(x, y):
    return [(x + dx, y + dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy]


@app.route("/ping")
def ping():
    return {"ok": True}


@app.route("/start")
def start():
    random.seed(request.headers.get("Kings-Seed"))
    game.update(me=square("y"), size=int(request.args["g"]), visited={square("y"), square("o")})
    return {"ok": True}


@app.route("/play")
def play():
    opponent = square("m")
    game["visited"].add(opponent)
    if opponent in around(*game["me"]):
        move = opponent
    else:
        legal = [(x, y) for x, y in around(*game["me"])
                 if 1 <= x <= game["size"] and 1 <= y <= game["size"]
                 and (x, y) not in game["visited"]]
        safe = [step for step in legal if step not in around(*opponent)]
        move = random.choice(safe or legal)
    game["me"] = move
    game["visited"].add(move)
    return {"m": "%d|%d" % move}


if __name__ == "__main__":
    app.run(port=int(os.environ.get("PORT", 8080)))
