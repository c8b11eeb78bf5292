"""Keeps to the middle of the board. Run it with: python3 django_bot.py runserver 8080

Its routes end in a slash, as in Django's tutorial, so every request is first answered with a 301.
"""
import sys

from django.conf import settings
from django.core.management import execute_from_command_line
from django.http import JsonResponse
from django.urls import path

settings.configure(
    DEBUG=True,
    SECRET_KEY="not a secret",
    ROOT_URLCONF=__name__,
    MIDDLEWARE=["django.middleware.common.CommonMiddleware"],
)
game = {}


def square(text):
    x, y = text.split("|")
    return int(x), int(y)


def distance(a, b):
    return max(abs(a[0] - b[0]), abs(a[1] - b[1]))


def ping(request):
    return JsonResponse({"ok": "true"})


def start(request):
    size = int(request.GET["g"])
    game["me"] = square(request.GET["y"])
    game["middle"] = (size // 2, size // 2)
    game["free"] = {(x, y) for x in range(1, size + 1) for y in range(1, size + 1)}
    game["free"] -= {game["me"], square(request.GET["o"])}
    return JsonResponse({"ok": "true"})


def play(request):
    opponent = square(request.GET["m"])
    moves = [step for step in game["free"] | {opponent} if distance(step, game["me"]) == 1]
    game["me"] = min(moves, key=lambda step: (
        step != opponent, distance(step, opponent) == 1, distance(step, game["middle"]), step))
    game["free"] -= {game["me"], opponent}
    return JsonResponse({"m": "%d|%d" % game["me"]})


urlpatterns = [path("ping/", ping), path("start/", start), path("play/", play)]

if __name__ == "__main__":
    execute_from_command_line(sys.argv)
