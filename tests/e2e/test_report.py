"""kings report, and what neither it nor kings serve may give away."""
import base64
import json
import math
import string

import pytest

from driver import control_codes
from mockbot import command, parse_square
from replies import CONTROL_CODES, fixed, redirect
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


def everything(kings):
    """A report's data, and every answer of the API."""
    api, data = Server(kings), report(kings).data
    answers = [data, api("tournaments"), api.games()]
    for scope in data["scopes"]:
        answers.append(api("standings", tournament=scope["tournament"]))
        for bot in scope["bots"]:
            answers.append(api("bot", bot=bot["bot"], tournament=scope["tournament"]))
            answers.append(api("career", name=bot["name"]))
    stored = kings.query("SELECT id FROM game_history UNION SELECT id FROM voided_games")
    return answers + [api("game", id=game["id"]) for game in stored]


def assert_hidden(kings, *secrets):
    """Returns all the text. Numbers are left out, since a time could pass for a port."""
    text = json.dumps(json.loads(json.dumps(everything(kings)), parse_int=bool, parse_float=bool))
    for secret in ("127.0.0", "://", *secrets):
        assert str(secret) not in text
    return text


def quote_the_request(call):
    host, _, port = call.headers["host"].partition(":")
    login = call.headers.get("authorization", "")
    page = (f"<a href='http://{host}:{port}{call.target}'>{call.path}</a> at {host} Port {port}\n"
            f"{login} ({base64.b64decode(login[6:]).decode()}) is in trouble")
    fixed(page.encode(), 500)(call)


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
    page, tame = report(kings), report(kings, "--db=tame.db")
    assert "<" not in page.json and not control_codes(page.json)
    assert [tag for tag, _ in page.tags] == [tag for tag, _ in tame.tags]
    assert page.check_policy(False) not in page.json
    for game in page.games() + Server(kings).games():
        assert {game["first"], game["second"], game["tournament"]} == {*names, "]]><i>"}
        assert game["evidence"]["reply"].startswith(markup.decode() + "\\x1b]0;owned")


def test_no_csv_has_a_formula(kings, mock):
    broken = mock(version="=1+1")
    bots = ["+one=" + broken.url, "-two=reference"]
    sheets = [kings("run", "--dry-run", "--csv", "--", *bots)]
    broken.fail(fixed(b"=cmd()"), always=True)
    sheets += [kings("run", "--name=@cup", "--csv", *QUICK, "--", *bots),
               kings("play", "--csv", "--", *reversed(bots)),
               kings("check", "--csv", "--", bots[0], code=1)]
    kings("withdraw", "+one", "--note==HYPERLINK(1)", "--tournament=@cup")
    sheets += [kings(*words.split(), "--csv")
               for words in ("actions", "standings", "standings --all", "games", "tournaments")]
    (kings.directory / "results.csv").write_text("first,second,winner\n=a,@b,=a\n@b,=a,@b\n")
    sheets.append(kings("rate", "results.csv", "--csv"))
    for sheet in sheets:
        cells = [cell for row in sheet.csv() for cell in row.values()]
        assert any(cell.startswith("'") for cell in cells), sheet.words
        for cell in cells:
            assert not cell.startswith(tuple("=+-@")) or math.isfinite(float(cell))


def test_error_pages_and_redirects_give_no_address_away(kings, mock):
    talker, mover, target = mock(base="/backdoor"), mock(base="/sidedoor"), mock(base="/trapdoor")
    talker.fail(quote_the_request, always=True)
    mover.fail(fixed(f"Moved to {target.url}".encode(), 302,
                     f"Location: {target.url}\r\n".encode()), nth=2, always=True)
    mover.fail(redirect(target.url), on="start")
    kings("run", talker.url.replace("//", "//alice:hunter2@"), mover.url, "reference", *QUICK)
    text = assert_hidden(kings, "door", "alice", "hunter2", talker.port, mover.port, target.port,
                         base64.b64encode(b"alice:hunter2").decode())
    assert all(word in text for word in ("unnamed-2", "[hidden]", "in trouble", "redirected"))


def test_gates_and_casual_games_give_no_address_away(kings, mock):
    new, old = mock(base="/backdoor", version="2"), mock(base="/sidedoor", version="1")
    new.fail(quote_the_request, always=True)
    kings("gate", new.url, old.url, "--max-pairs=2", "--timeout=600000", code=3)
    kings("play", old.url, new.url)
    assert "unnamed-1@2" in assert_hidden(kings, "door", new.port, old.port)


def test_changes_give_no_address_away(kings, mock, dead_url):
    first, late, moved = (mock(host=f"127.0.0.{n}", base="/backdoor") for n in (2, 3, 4))
    first.fail(quote_the_request, always=True)
    kings("run", first.url, "reference", dead_url, "--grace=0", "--name=league", *QUICK)
    kings("withdraw", dead_url.removeprefix("http://"), "--note=a secret")
    kings("add", late.url)
    kings("set-url", f"{first.host}:{first.port}", moved.url)
    kings("void", kings.games()[0]["id"], "--note=a secret")
    kings("resume")
    kings("run", "--format=knockout", "--from=league", *QUICK)
    text = assert_hidden(kings, "door", "secret", first.port, late.port, moved.port,
                         dead_url.rpartition(":")[2])
    assert "unnamed-3" in text and "unnamed-4" not in text


def test_a_command_stays_hidden_after_it_is_replaced(kings):
    # This fault's page is "Traceback: oops", so it quotes a word of the command.
    address = command("--fault", "error_500", "--always") + " # oops"
    kings("run", "started=" + address, "reference", *QUICK)
    assert "Traceback: [hidden]" in assert_hidden(kings, "oops", "mockbot", "cmd:")
    kings("set-url", "started", "random")
    assert "Traceback: [hidden]" in assert_hidden(kings, "oops", "mockbot", "cmd:")


def test_an_unnamed_command_shows_only_its_file_name(kings):
    kings("run", command() + " # --token=a.secret", "reference", *QUICK)
    assert '"mockbot.py"' in assert_hidden(kings, "cmd:", "python", "e2e", "token", "secret")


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


def test_a_grown_database_is_sound(kings):
    grow(kings, "--games=90", "--bots=5", "--with-moves=40")
    assert kings("verify", "--json").json()["games"] == 90
