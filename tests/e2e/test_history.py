"""The views, and the commands that read them: standings, games and show."""
import csv
import io
import re
import subprocess

import pytest

from driver import Kings
from mockbot import command

VIEWS = {
    "game_history": "id tournament kind round first first_version second second_version size "
                    "first_start second_start winner loser winner_seat reason detail plies moves "
                    "repeat started_at ended_at",
    "move_history": "game ply bot square x y reply_ms",
    "leaderboard": "tournament rank bot points games wins faults elo error rated_games",
    "head_to_head": "tournament bot opponent games wins losses",
    "faults": "game tournament bot ply reason detail",
}
TIME = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z")


@pytest.fixture(scope="module")
def event(tmp_path_factory):
    """A warm-up, then a final in which `broken` faults in all 8 games, then a casual game."""
    kings = Kings(tmp_path_factory.mktemp("event"))
    broken = "broken@v2=" + command("--fault", "error_500", "--always")
    kings("run", "reference", "early=random", "--name", "warm-up", "--pairs", 1, "--seed", 1)
    kings("run", "reference", "random", broken, "--name", "final", "--sizes", "8,9", "--seed", 2,
          "--timeout", 9000)
    kings("play", "guest=random", "reference", "--seed", 3)
    yield kings
    kings.close()


def shell_rows(kings, sql):
    shown = subprocess.check_output(["sqlite3", "-init", "/dev/null", "-csv", "-header", "arena.db",
                                     sql], cwd=kings.directory, text=True)
    return list(csv.DictReader(io.StringIO(shown)))


def final_games(event):
    return [game for game in event.games() if game["tournament"] == "final"]


def count(games, **wanted):
    return sum(wanted.items() <= game.items() for game in games)


@pytest.mark.parametrize("view", VIEWS)
def test_view_has_its_columns_in_the_sqlite3_shell(event, view):
    columns = VIEWS[view].split()
    assert list(shell_rows(event, f"SELECT * FROM {view}")[0])[:len(columns)] == columns


def test_the_file_is_marked_and_in_wal_mode(event):
    assert shell_rows(event, "PRAGMA journal_mode") == [{"journal_mode": "wal"}]
    for pragma in ("application_id", "user_version"):
        assert shell_rows(event, f"PRAGMA {pragma}")[0][pragma] != "0"


def test_game_history_and_move_history_agree(event):
    games = shell_rows(event, "SELECT * FROM game_history ORDER BY id")
    assert [game["kind"] for game in games] == ["round-robin"] * 14 + ["play"]
    moves = shell_rows(event, "SELECT * FROM move_history ORDER BY game, ply")
    for game in games:
        assert game["winner"] == game[game["winner_seat"]] != game["loser"]
        assert TIME.fullmatch(game["started_at"]) and TIME.fullmatch(game["ended_at"])
        assert game["started_at"] <= game["ended_at"]
        own = [move for move in moves if move["game"] == game["id"]]
        assert len(own) == int(game["plies"])
        assert [(move["ply"], move["bot"], move["square"]) for move in own] == [
            (str(ply), game["first" if ply % 2 else "second"], square)
            for ply, square in enumerate(game["moves"].split(), 1)]
    assert all(move["square"] == f"{move['x']}|{move['y']}" for move in moves)


def test_reply_times_are_in_milliseconds(kings, mock):
    kings.play("slow=" + mock(delay=0.2, moves=["2|2", "9|9"]).url, "reference")
    [move] = kings.query("SELECT reply_ms FROM move_history WHERE bot = 'slow'")
    assert 20 < move["reply_ms"] <= 3000  # wide, since the referee's own stalls are taken off


def test_leaderboard_head_to_head_and_faults_add_up(event):
    games = final_games(event)
    board = shell_rows(event, "SELECT * FROM leaderboard WHERE tournament = 'final'")
    assert (len(board), board[0]["rank"], board[2]["bot"]) == (3, "1", "broken")
    for row in board:
        assert int(row["points"]) == int(row["wins"]) == count(games, winner=row["bot"])
        assert row["games"] == row["rated_games"] == "8"
        assert row["faults"] == ("8" if row["bot"] == "broken" else "0")
    assert sum(float(row["elo"]) for row in board) == pytest.approx(0, abs=0.1)
    meetings = shell_rows(event, "SELECT * FROM head_to_head WHERE tournament = 'final'")
    assert len(meetings) == 6
    for row in meetings:
        wins = count(games, winner=row["bot"], loser=row["opponent"])
        assert (row["games"], int(row["wins"]), int(row["losses"])) == ("4", wins, 4 - wins)
    assert [(row["game"], row["bot"], row["ply"], row["reason"])
            for row in shell_rows(event, "SELECT * FROM faults ORDER BY game")] == [
        (str(game["id"]), "broken", str(game["plies"] + 1), "bad_reply")
        for game in games if game["loser"] == "broken"]


def test_settings_are_stored(event):
    [row] = shell_rows(event, "SELECT * FROM tournament_history WHERE tournament = 'final'")
    assert {"seed": "2", "pairs": "2", "openings": "corners", "timeout_ms": "9000",
            "games": "12", "planned_games": "12"}.items() <= row.items()


def test_standings_agree_in_every_form(event):
    board = event.query("SELECT * FROM leaderboard WHERE tournament = 'final'")
    data, table = event("standings", "--json").json(), event("standings").stdout
    sheet = event("standings", "--csv").csv()
    assert len(board) == len(data["ratings"]) == len(sheet)
    for row, rating, line in zip(board, data["ratings"], sheet):
        assert row["bot"] == rating["name"] == line["name"]
        for key in ("rank", "points", "games", "wins", "faults", "elo", "error"):
            assert rating[key] == float(line[key]) == pytest.approx(row[key], abs=0.06)
        shown = re.search(rf"^ *(\d+) +{row['bot']}\S* +(\d+) +(\d+) +(\S+) +± +(\d+) +(\d+)$",
                          table, re.M)
        assert [float(cell) for cell in shown.groups()] == pytest.approx(
            [row[key] for key in ("rank", "points", "games", "elo", "error", "faults")], abs=0.6)
    advantage = float(re.search(r"First-move advantage: (\S+) ±", table)[1])
    assert advantage == pytest.approx(data["first_move_elo"], abs=0.6)
    assert re.search(r"broken\S* +0-4 +0-4 +x", table)


@pytest.mark.parametrize("options, games", [
    ([], {"reference": 8, "random": 8, "broken": 8}),
    (["--tournament", "warm-up"], {"reference": 2, "early": 2}),
    (["--all"], {"reference": 10, "random": 8, "broken": 8, "early": 2}),
])
def test_standings_leave_casual_games_out(event, options, games):
    ratings = event("standings", "--json", *options).json()["ratings"]
    assert {rating["name"].split("@")[0]: rating["games"] for rating in ratings} == games


@pytest.mark.parametrize("options, where", [
    ("--all", "1"),
    ("", "tournament != 'warm-up'"),
    ("--tournament warm-up", "tournament = 'warm-up'"),
    ("--all --bot random", "'random' IN (first, second)"),
    ("--bot random --opponent broken", "winner = 'random' AND loser = 'broken'"),
    ("--all --bot random --lost", "loser = 'random'"),
    ("--bot broken --lost --opponent random", "winner = 'random' AND loser = 'broken'"),
    ("--reason bad_reply", "loser = 'broken'"),
    ("--size 9", "size = 9"),
    ("--size 9 --reason bad_reply --bot random",
     "size = 9 AND winner = 'random' AND loser = 'broken'"),
    ("--last 2", "id > 13"),
    ("--reason timeout", "0"),
])
def test_games_filters_in_every_form(event, options, where):
    rows = event.query(f"SELECT * FROM game_history WHERE {where} ORDER BY id")
    words = ["games", *options.split()]
    assert event(*words, "--json").json()["games"] == rows
    assert event(*words, "--csv").csv() == [
        {key: "" if value is None else str(value) for key, value in row.items()} for row in rows]
    assert re.findall(r"^ *(\d+) +\S+ +(\S+) +(\S+)", event(*words).stdout, re.M) == [
        (str(row["id"]), *("@".join(filter(None, [row[seat], row[f"{seat}_version"]]))
                           for seat in ("first", "second"))) for row in rows]


def test_show_in_every_form(event):
    game = event.games()[-1]
    data = event("show", game["id"], "--json").json()
    assert game.items() <= data.items() and data["evidence"] is None
    assert [row["square"] for row in event("show", game["id"], "--csv").csv()] == \
        [move["square"] for move in data["move_history"]] == game["moves"].split()
    assert game["moves"] in event("show", game["id"]).stdout


@pytest.mark.parametrize("words, cause", [
    ("show 999", "999"), ("games --lost", "needs --bot"), ("standings --tournament nope", "nope"),
    ("games --tournament nope", "nope"), ("run reference random --name final", "final")])
def test_a_request_that_does_not_fit_the_history_is_refused(event, words, cause):
    assert cause in event(*words.split(), code=2).stderr
    assert len(event.games()) == 15


def test_several_tournaments_are_ranked_together(season):
    def rows(*words):
        ratings = season("standings", "--json", *words).json()["ratings"]
        assert [row["elo"] for row in ratings] == sorted((row["elo"] for row in ratings),
                                                         reverse=True)
        return {(row["name"], row["version"]): (row["games"], row["wins"]) for row in ratings}

    expected = {}
    for game in season.games():
        for seat in ("first", "second") if game["tournament"] in ("league", "cup") else ():
            bot = game[seat], game[f"{seat}_version"]
            games, wins = expected.get(bot, (0, 0))
            expected[bot] = games + 1, wins + (game["winner_seat"] == seat)
    assert rows("--tournament=league", "--tournament=cup") == expected
    every = [f"--tournament={name}" for name in ("league", "open", "cup", "trial")]
    assert rows(*every) == rows("--all") != expected
    assert '"nope"' in season("standings", "--tournament=nope", "--tournament=cup", code=2).stderr


def test_a_command_that_takes_one_tournament_says_which_it_uses(season):
    twice = season("games", "--tournament=league", "--tournament=cup")
    assert "takes one --tournament, and uses only the last, cup" in twice.stderr
    assert twice.stdout == season("games", "--tournament=cup").stdout
