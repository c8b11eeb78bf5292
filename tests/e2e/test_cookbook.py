"""The cookbook's queries give the answers that Python works out from the games."""
import collections
import json
import re
import subprocess

import pytest

from driver import ROOT
from events import games_of

COOKBOOK = (ROOT / "docs/cookbook.md").read_text()
RECIPES = dict(re.findall(r"^## (.*?)\n.*?^```sql\n(.*?)^```$", COOKBOOK, re.M | re.S))
del RECIPES["In a ladder, whom did I win my points from?"]  # test_ladder.py has a ladder for it
ANSWERS = {}
ON_THE_BOARD = ("capture", "trapped")


def answers(question):
    return lambda function: ANSWERS.setdefault(question, function)


def grouped(rows, key):
    """(key, rows), in the keys' order."""
    groups = collections.defaultdict(list)
    for row in rows:
        groups[key(row)].append(row)
    return sorted(groups.items())


def wins(games):
    return sum(game["winner"] == "mine" for game in games)


def seat(game):
    return "first" if game["first"] == "mine" else "second"


def opponent(game):
    return game["second" if game["first"] == "mine" else "first"]


def percent(part, whole):
    return pytest.approx(100 * part / whole, abs=0.0501)


def mine(kings):
    return games_of(kings.games(), "mine")


def moves(kings):
    """(game, ply, bot, square, milliseconds). Only the times come from move_history."""
    times = {(row["game"], row["ply"]): row["reply_ms"]
             for row in kings.query("SELECT * FROM move_history")}
    return [(game, ply, game["first" if ply % 2 else "second"], square, times[game["id"], ply])
            for game in kings.games() for ply, square in enumerate(game["moves"].split(), 1)]


@answers("Who beats my bot?")
def conquerors(kings):
    rated = [game for game in mine(kings) if game["kind"] != "play"]
    rows = [(name, len(games) - wins(games), len(games))
            for name, games in grouped(rated, opponent)]
    return sorted((row for row in rows if row[1]), key=lambda row: -row[1])


@answers("On which size do I lose?")
def sizes(kings):
    return sorted(((size, len(games) - wins(games), len(games))
                   for size, games in grouped(mine(kings), lambda game: game["size"])),
                  key=lambda row: -row[1] / row[2])


@answers("Do I do better moving first?")
def seats(kings):
    return [(name, wins(games), len(games)) for name, games in grouped(mine(kings), seat)]


@answers("What changed between two versions?")
def versions(kings):
    rows = []
    for name, games in grouped(mine(kings), opponent):
        both = [[game for game in games if game[seat(game) + "_version"] == version]
                for version in ("v1", "v2")]
        if all(both):
            rows.append((name, *(percent(wins(own), len(own)) for own in both)))
    return rows


@answers("Which were my slowest moves?")
def slowest(kings):
    return sorted(((game["id"], ply, square, pytest.approx(ms))
                   for game, ply, bot, square, ms in moves(kings) if bot == "mine"),
                  key=lambda row: -row[3].expected)[:10]


@answers("Who comes closest to the time limit?")
def margins(kings):
    league = [move for move in moves(kings) if move[0]["tournament"] == "league"]
    worst = {bot: max(move[4] for move in own) for bot, own in grouped(league, lambda m: m[2])}
    return [(bot, pytest.approx(worst[bot]), pytest.approx(600000 - worst[bot], abs=1e-4), 0)
            for bot in sorted(worst, key=lambda bot: -worst[bot])]


@answers("Who faults, and how?")
def faults(kings):
    faulted = [game for game in kings.games()
               if game["tournament"] == "league" and game["reason"] not in ON_THE_BOARD]
    return sorted(((*key, len(games), games[-1]["id"])
                   for key, games in grouped(faulted, lambda g: (g["loser"], g["reason"]))),
                  key=lambda row: -row[2])


@answers("Which openings did I lose from both seats?")
def openings(kings):
    def opening(game):
        return (game["tournament"], opponent(game), game["size"], game["first_start"],
                game["second_start"], game["round"], game["pair"])
    return sorted(((*key[:5], *(game["id"] for game in games))
                   for key, games in grouped(mine(kings), opening)
                   if len(games) == 2 and not wins(games)), key=lambda row: row[5])


@answers("Which were my quickest defeats on the board?")
def defeats(kings):
    return sorted(((game["id"], opponent(game), game["size"], len(game["moves"].split()),
                    game["reason"]) for game in mine(kings)
                   if not wins([game]) and game["reason"] in ON_THE_BOARD),
                  key=lambda row: row[3])[:5]


@answers("How does my rival open?")
def first_moves(kings):
    counts = collections.Counter(
        (game["size"], game[side + "_start"], square) for game in kings.games()
        for side, square in zip(("first", "second"), game["moves"].split())
        if game[side] == "rival")
    return sorted((*key, times) for key, times in counts.items())


@answers("How has my bot placed over time?")
def career(kings):
    fields = {name: kings("standings", "--json", "--tournament", name).json()["ratings"]
              for name in ("league", "open", "cup")}
    return [(name, row["rank"], len(field), row["points"], pytest.approx(row["elo"], abs=0.6))
            for name, field in fields.items() for row in field if row["name"] == "mine"]


@answers("Which versions played, and did they live up to their seeds?")
def seeding(kings):
    ratings = kings("standings", "--json", "--tournament=league").json()["ratings"]
    rows = {row["name"]: row for row in ratings}
    plan = kings("run", *(f"{name}=random" for name in rows), "--seed=3", "--dry-run", "--csv")
    return [(seed, row["name"], rows[row["name"]]["version"], rows[row["name"]]["rank"])
            for seed, row in enumerate(plan.csv(), 1)]


@answers("How did each of my matches end?")
def matches(kings):
    byes = kings.query("SELECT * FROM pairings WHERE bot = 'mine' AND opponent IS NULL")
    rows = [(bye["tournament"], bye["round"], None, 0, 0, "mine") for bye in byes]
    played = [game for game in mine(kings) if game["kind"] not in ("play", "gate")]
    bracket = kings("standings", "--json", "--tournament=cup").json()["bracket"]
    for key, games in grouped(played, lambda g: (g["tournament"], g["round"], opponent(g))):
        won, lost = wins(games), len(games) - wins(games)
        level = key[0] == "cup" and any(tie["round"] == key[1] and tie["winner"] == "mine"
                                        for tie in bracket)
        winner = "mine" if won > lost or level else key[2] if lost > won or key[0] == "cup" \
            else None
        rows.append((*key, won, lost, winner))
    return sorted(rows, key=lambda row: row[:2])


@answers("Does the first mover have an edge?")
def edge(kings):
    keys = "tournament first second size first_start second_start moves winner_seat".split()
    distinct = {tuple(game[key] for key in keys)
                for game in kings.games() if game["reason"] in ON_THE_BOARD}
    return [(size, len(games), percent(sum(game[-1] == "first" for game in games), len(games)))
            for size, games in grouped(distinct, lambda game: game[3])]


def public_views(kings):
    return [row["name"] for row in kings.query("SELECT name FROM sqlite_master WHERE type = 'view'")
            if not row["name"].startswith("_")]


@pytest.mark.parametrize("question", {**ANSWERS, **RECIPES})
def test_a_recipe(season, question):
    sql = RECIPES[question]
    sources = set(re.findall(r"(?:FROM|JOIN) (\w+)", sql)) - set(re.findall(r"WITH (\w+)", sql))
    assert sources <= set(public_views(season))
    shell = subprocess.run(["sqlite3", "-init", "/dev/null", "-bail", "-json", "arena.db"],
                           input=sql, cwd=season.directory, capture_output=True, text=True)
    assert shell.returncode == 0 and shell.stdout, shell.stderr
    assert [tuple(row.values()) for row in json.loads(shell.stdout)] == ANSWERS[question](season)


def test_a_bot_that_timed_out_is_closest_to_the_limit(kings, mock):
    stuck = mock()
    stuck.fail("hang", on="start", nth=2)
    kings("run", f"stuck={stuck.url}", "reference", "--name=league", "--pairs=1", "--timeout=1000")
    first = kings.query(RECIPES["Who comes closest to the time limit?"])[0]
    assert (first["bot"], first["timeouts"]) == ("stuck", 1) and first["spare_ms"] <= 0


def test_an_entrant_has_the_version_that_its_bot_reported(kings, mock):
    kings("run", f"a={mock(version='7').url}", f"b@8={mock(version='9').url}", "--benchmark=random",
          "--pairs=1")
    rows = kings.query("SELECT bot, version, benchmark FROM entrant_history ORDER BY bot")
    assert [tuple(row.values()) for row in rows] == [("a", "7", 0), ("b", "8", 0),
                                                     ("random", None, 1)]


def test_the_manual_lists_every_public_view_with_its_columns(season):
    manual = (ROOT / "docs/database.md").read_text()
    listed = re.findall(r"^\| `(\w+)` \|[^|]*\| `(.*?)`", manual, re.M)
    assert {view: columns.split(", ") for view, columns in listed} == {
        view: [row["name"] for row in season.query(f"PRAGMA table_info({view})")]
        for view in public_views(season)}
