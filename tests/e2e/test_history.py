"""The views, and the commands that read them: standings, games, show and rate."""
import csv
import io
import math
import re
import subprocess

import pytest

from driver import DATA, Kings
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
        (str(row["id"]), row["first"], row["second"]) for row in rows]


def test_show_in_every_form(event):
    game = event.games()[-1]
    data = event("show", game["id"], "--json").json()
    assert game.items() <= data.items() and data["evidence"] is None
    assert [row["square"] for row in event("show", game["id"], "--csv").csv()] == \
        [move["square"] for move in data["move_history"]] == game["moves"].split()
    assert game["moves"] in event("show", game["id"]).stdout


@pytest.mark.parametrize("words, cause", [
    ("show 999", "999"), ("standings --tournament nope", "nope"),
    ("games --tournament nope", "nope"), ("run reference random --name final", "final")])
def test_a_request_that_does_not_fit_the_history_is_refused(event, words, cause):
    assert cause in event(*words.split(), code=2).stderr
    assert len(event.games()) == 15


def test_repeats_score_but_add_no_certainty(kings):
    def run(pairs):
        return kings("run", "a=reference", "b=reference", "--sizes", 8, "--pairs", pairs,
                     "--json").json()

    once = run(2)
    assert "repeat" not in kings("standings").stdout
    thrice = run(6)
    assert (once["repeats"], thrice["repeats"]) == (0, 8)
    assert [game["repeat"] for game in kings.games()] == [0] * 8 + [1] * 8
    for few, many in zip(once["ratings"], thrice["ratings"]):
        assert (many["points"], many["games"]) == (3 * few["points"], 12)
        assert (many["elo"], many["error"]) == pytest.approx((few["elo"], few["error"]), abs=0.01)
    assert re.search("8 of the 12 games are repeats.*--openings random", kings("standings").stdout)


@pytest.mark.parametrize("table", ["six", "forty-nine"])
def test_rate_matches_the_expected_ratings(kings, table):
    path = DATA / "ratings" / f"{table}.csv"
    expected = list(csv.DictReader(path.with_suffix(".expected.csv").read_text().splitlines()))
    data = kings("rate", path, "--json")
    assert data.stderr == ""
    for rows in (data.json()["ratings"], kings("rate", path, "--csv").csv()):
        for key in ("elo", "error"):
            assert {row["name"]: float(row[key]) for row in rows} == \
                pytest.approx({row["name"]: float(row[key]) for row in expected}, abs=0.01)
    shown = kings("rate", "-", stdin=path.read_text()).stdout
    assert all(row["name"] in shown for row in expected)
    assert ("Won-lost" in shown) == (table == "six")  # a crosstable only where it fits


@pytest.mark.parametrize("table",
                         ["all-wins", "disconnected", "first-mover-always-wins", "strict-order"])
def test_rate_stays_finite_and_warns(kings, table):
    path = DATA / "ratings" / f"{table}.csv"
    data = kings("rate", path, "--json").json()
    numbers = [row[key] for row in data["ratings"] for key in ("elo", "error")]
    assert all(map(math.isfinite, [data["first_move_elo"], *numbers]))
    assert data["warnings"]
    assert re.search("Warning: .*prior", kings("rate", path).stdout)


@pytest.fixture(scope="module")
def months(tmp_path_factory):
    """Three versions of `mine`, of which v3 names itself at /ping, and then casual games."""
    kings = Kings(tmp_path_factory.mktemp("months"))
    small = ["--sizes=8", "--seed=1", "--timeout=600000"]
    kings("run", "mine@v1=random", "reference", "--pairs=3", "--openings=random", *small)
    kings("gate", "mine@v2=reference", "mine@v1=random", "--max-pairs=4", *small, code=3)
    kings("gate", "mine=" + command("--version", "v3"), "Élan@1=random", "--max-pairs=2",
          "--instances=1", *small, code=3)
    kings("gate", "Élan@1=random", "mine@v2=reference", "--max-pairs=1", *small, code=3)
    kings("diff", "mine@v4=reference", "mine@v2=reference", "--pairs=1", *small)
    kings("play", "mine@v5=random", "reference")
    yield kings
    kings.close()


def all_time(kings, key, *options):
    return {(row["name"], row["version"]): row[key]
            for row in kings("standings", "--all", "--json", *options).json()["ratings"]}


def test_every_version_is_rated_on_one_scale(months):
    assert all_time(months, "games") == {("mine", "v1"): 14, ("mine", "v2"): 10, ("mine", "v3"): 4,
                                         ("Élan", "1"): 6, ("reference", None): 6}
    elo = all_time(months, "elo")
    assert elo["mine", "v2"] > elo["mine", "v1"] < elo["reference", None]
    assert sum(elo.values()) == pytest.approx(0, abs=0.01)
    assert set(re.findall(r"mine@v\d", months("standings", "--all").stdout)) == {
        "mine@v1", "mine@v2", "mine@v3"}
    months("verify")


@pytest.mark.parametrize("anchor, bot, rating", [
    ("reference=1500", ("reference", None), 1500), ("REFERENCE=0", ("reference", None), 0),
    ("mine@v3=-20.5", ("mine", "v3"), -20.5), ("Élan=900", ("Élan", "1"), 900),
    ("élan@1=900", ("Élan", "1"), 900),
])
def test_an_anchor_moves_the_scale_and_nothing_else(months, anchor, bot, rating):
    free = all_time(months, "elo")
    assert all_time(months, "elo", "--anchor", anchor) == pytest.approx(
        {key: elo - free[bot] + rating for key, elo in free.items()}, abs=0.01)
    assert all_time(months, "rank", "--anchor", anchor) == all_time(months, "rank")


def test_an_anchor_holds_in_every_form_and_for_one_tournament(months):
    for options in (["--all"], ["--tournament=round-robin-1"]):
        words = ["standings", *options, "--anchor=reference=1500"]
        assert re.search(r"^ *\d+ +reference .* \+?1500 +±", months(*words).stdout, re.M)
        assert [float(row["elo"]) for row in months(*words, "--csv").csv()
                if row["name"] == "reference"] == [1500]


@pytest.mark.parametrize("anchor, cause", [
    ("reference", "reference=1500"), ("reference=", "reference=1500"),
    ("reference=nan", "reference=1500"), ("reference=1e9", "reference=1500"),
    ("=1500", "no bot"), ("nobody=1500", "nobody"), ("mine@v4=1500", "mine@v4"),
    ("mine@V1=1500", "mine@V1"), ("mine=1500", "3 versions"),
])
def test_a_bad_anchor_is_refused(months, anchor, cause):
    run = months("standings", "--all", "--anchor", anchor, code=2)
    assert cause in run.stderr and run.stdout == ""


def test_a_bot_with_no_rated_game_cannot_be_the_anchor(kings, dead_url):
    kings("run", "reference", "random", "away=" + dead_url, "--pairs=1", "--grace=0")
    assert "no rated game" in kings("standings", "--anchor=away=1500", code=2).stderr


def test_two_versions_of_an_unnamed_bot_keep_its_name(kings):
    kings("gate", "reference@a", "reference@b", "--sizes=8", "--max-pairs=1", code=3)
    assert set(all_time(kings, "games")) == {("reference", "a"), ("reference", "b")}
