"""Neither kings report nor kings serve gives away an address, a command, a note or a reply."""
import base64
import json

import pytest

from mockbot import command
from replies import fixed, redirect
from webapi import Server, report

QUICK = ["--pairs=1", "--sizes=8", "--timeout=600000"]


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


def test_error_pages_and_redirects_give_no_address_away(kings, mock):
    talker, mover, target = mock(base="/backdoor"), mock(base="/sidedoor"), mock(base="/trapdoor")
    talker.fail(quote_the_request, always=True)
    mover.fail(fixed(f"Moved to {target.url}".encode(), 302,
                     f"Location: {target.url}\r\n".encode()), nth=2, always=True)
    mover.fail(redirect(target.url), on="start")
    kings("run", talker.url.replace("//", "//alice:hunter2@"), mover.url, "reference", *QUICK)
    text = assert_hidden(kings, "door", "alice", "hunter2", "in trouble", talker.port, mover.port,
                         target.port, base64.b64encode(b"alice:hunter2").decode())
    assert all(word in text for word in ("unnamed-2", "[hidden]", "status 500", "redirected"))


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


LEAKS = [  # the request, the status, the body, and the sentence that is public
    ("play", 500, "<h1>Debug</h1> DB_PASSWORD=swordfish", "/play was answered with status 500"),
    ("play", 200, "Warning: DB_PASSWORD=swordfish", "JSON"),
    ("play", 200, '{"m": "swordfish"}', "not a string of the form x|y"),
    ("play", 200, '{"swordfish": 1}', '"m"'),
    ("play", 200, '{"m": "40|41", "key": "swordfish"}', "40|41 is off the 8x8 board"),
    ("play", 200, '{"m": "5|5", "key": "swordfish"}', "5|5 is not next to"),
    ("start", 200, '{"ok": false, "error": "swordfish"}', '"ok": false'),
    ("ping", 503, "swordfish", "status 503"),
]


@pytest.fixture
def leaky(kings, mock):
    """A tournament in which bot n has lost with the nth of LEAKS."""
    bots = [mock() for _ in LEAKS]
    for bot, (request, status, body, _) in zip(bots, LEAKS):
        bot.fail(fixed(body.encode(), status), on=request, always=True)
    kings("run", "reference", *(f"bot{n}={bot.url}" for n, bot in enumerate(bots)),
          "--format=gauntlet", "--grace=0", *QUICK)
    return kings


def test_a_reply_is_hidden_but_its_status_and_sentence_are_not(leaky):
    assert_hidden(leaky, "swordfish", "PASSWORD")
    for games in (Server(leaky).games(), report(leaky).games()):
        assert len(games) == 2 * len(LEAKS)
        for game in games:
            (loser,) = {game["first"], game["second"]} - {"reference"}
            _, status, _, sentence = LEAKS[int(loser[3:])]
            assert sentence in game["detail"]
            assert (game["evidence"]["status"], game["evidence"]["reply"]) == (status, "[hidden]")


def test_show_and_show_replies_give_the_whole_reply(leaky):
    option = "--show-replies"
    for games in (Server(leaky, option).games(), report(leaky, option).games()):
        assert {game["evidence"]["reply"] for game in games} == {leak[2] for leak in LEAKS}
    assert all("swordfish" in leaky("show", game["id"]).stdout for game in leaky.games())


def test_an_unnamed_command_shows_only_its_file_name(kings):
    kings("run", command() + " # --token=a.secret", "reference", *QUICK)
    assert '"mockbot.py"' in assert_hidden(kings, "cmd:", "python", "e2e", "token", "secret")
