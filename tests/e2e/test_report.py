"""kings report: the page holds what the API answers, packed and as text."""
import math
import os
import string
import subprocess

import pytest

from driver import KINGS, control_codes
from mockbot import parse_square
from replies import CONTROL_CODES, fixed
from webapi import Server, grow, report

STEPS = [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)]
DIGITS = string.ascii_uppercase + string.ascii_lowercase + string.digits + "+/"
QUICK = ["--pairs=1", "--sizes=8", "--timeout=600000"]


def unpack_moves(game):
    squares = [parse_square(game[key]) for key in ("first_start", "second_start")]
    for digit in game["path"]:
        (x, y), (dx, dy) = squares[-2], STEPS[int(digit)]
        squares.append((x + dx, y + dy))
    return " ".join("%d|%d" % square for square in squares[2:])


def unpack_times(game):
    return [math.exp((64 * DIGITS.index(high) + DIGITS.index(low)) / 200) / 100
            for high, low in zip(game["times"][::2], game["times"][1::2])]


def test_a_report_holds_what_the_api_answers(season):
    api, page = Server(season), report(season)
    data = page.data
    page.check_policy(False)
    assert data["tournaments"] == api("tournaments")["tournaments"]
    assert [scope["tournament"] for scope in data["scopes"]] == \
        [None, "league", "open", "cup", "trial"]
    for scope in data["scopes"]:
        name = scope["tournament"]
        assert scope["standings"] == api("standings", tournament=name)
        assert scope["bots"] == [api("bot", bot=row["bot"], tournament=name)
                                 for row in scope["standings"]["ratings"]]
    assert {career["name"]: career for career in data["careers"]} == \
        {name: api("career", name=name) for name in ("mine", "rival", "dice", "flaky")}
    assert (len(data["games"]), data["selection"]) == (len(api.games()), None)
    assert "private note" not in page.text


def test_packed_games_decode_to_the_stored_ones(season):
    stored = {game["id"]: game["moves"] for game in season.games()}
    for packed, game in zip(report(season).games(), Server(season).games(), strict=True):
        assert unpack_moves(packed) == stored[packed["id"]]
        assert unpack_times(packed) == \
            pytest.approx([max(ms, 0.01) for ms in game["reply_ms"]], rel=0.005)
        for seat in ("first", "second"):
            packed[seat + "_bot"] = packed[seat + "_bot"] or packed[seat]
        assert all(packed[key] == game[key] for key in packed.keys() - {"path", "times"})


def test_one_tournament_or_all(season):
    page = report(season, "--tournament=open")
    assert (page.data["opens_on"], page.data["has_history"]) == ("open", False)
    assert {game["tournament"] for game in page.games()} == {"open"}
    assert not any(word in page.json for word in ("league", "flaky", "trial"))
    assert report(season, "--all").data["opens_on"] is None


def test_refusals_leave_the_files_alone(season):
    before = (season.directory / "arena.db").read_bytes()
    for option, cause in [("--out=./arena.db", "database"), ("--out=no/such.html", "no/such"),
                          ("--tournament=nope", "nope"), ("--tournament=play-1", "casual"),
                          ("--db=none.db", "none.db")]:
        assert cause in season("report", option, code=2).stderr
    assert not list(season.directory.glob("*.html"))
    assert (season.directory / "arena.db").read_bytes() == before


def test_hostile_names_and_replies_stay_text(kings, mock):
    names = ["</script><script>alert(1)</SCRIPT>", "<!--<script>{{nonce}}{{data}}\\\"'&amp;王"]
    markup = b"</script><img src=x onerror=alert(1)>{{script}}"
    bots = [mock(version="<b>"), mock()]
    bots[0].fail(fixed(markup + CONTROL_CODES), always=True)
    kings("run", *(f"{name}={bot.url}" for name, bot in zip(names, bots)), "--name=]]><i>", *QUICK)
    kings("run", "a=random", "b=random", "--db=tame.db", *QUICK)
    page, tame = report(kings, "--show-replies"), report(kings, "--db=tame.db")
    assert "<" not in page.json and not control_codes(page.json)
    assert [tag for tag, _ in page.tags] == [tag for tag, _ in tame.tags]
    assert page.check_policy(False) not in page.json
    games = page.games() + Server(kings, "--show-replies").games()
    assert len(games) == 4
    for game in games:
        assert {game["first"], game["second"], game["tournament"]} == {*names, "]]><i>"}
        assert game["evidence"]["reply"].startswith(markup.decode() + "\\x1b]0;owned")


def test_past_the_limit_statistics_are_whole_and_the_selection_is_stated(kings):
    grow(kings, "--games=20100", "--bots=12", "--with-moves=100")
    page = report(kings, "--tournament=grown")
    assert [game["id"] for game in page.games()] == list(range(20100, 100, -1))
    assert all(words in page.data["selection"]
               for words in ("all 20100 games", "newest 15000", "5000 earlier faults"))
    (scope,) = page.data["scopes"]
    wins = {row["bot"]: row["wins"] for row in kings.query("SELECT * FROM leaderboard")}
    for rows in (scope["bots"], scope["standings"]["ratings"]):
        assert {row["bot"]: row["wins"] for row in rows} == wins

    kings.execute("UPDATE games SET reason = 'trapped' WHERE id <= 5098")
    page = report(kings, "--tournament=grown")
    assert [game["id"] for game in page.games()] == list(range(20100, 5098, -1))
    assert "2 earlier faults" in page.data["selection"]


def test_memory_grows_no_faster_than_the_file(kings):
    def peak_and_size(bots):
        (kings.directory / "arena.db").unlink(missing_ok=True)
        grow(kings, f"--games={bots * (bots - 1)}", f"--bots={bots}", "--with-moves=0")
        # The sanitizers would otherwise hold on to all that is freed.
        process = subprocess.Popen([KINGS, "report"], cwd=kings.directory,
                                   env=dict(os.environ, ASAN_OPTIONS="quarantine_size_mb=0"))
        _, process.returncode, usage = os.wait4(process.pid, 0)
        assert process.returncode == 0
        return 1024 * usage.ru_maxrss, (kings.directory / "report.html").stat().st_size

    (low, small), (high, large) = peak_and_size(3), peak_and_size(150)
    assert high - low < 5 * (large - small)
