"""A day under `kings host`: the command, addresses, trials, privacy, rulings and the final."""
import json
import re
import signal

import pytest

from certificates import self_signed
from hosting import CODE, Event
from replies import fixed


def loser(mock, **options):
    """A bot that answers /ping, and loses every game by a fault."""
    bot = mock(**options)
    bot.fail(fixed(b"Traceback: password=hunter2", 500), always=True)
    return bot


# The command.

@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_the_same_line_carries_on(kings, mock, number):
    event = Event(kings, "random", "--port=0", name=None)
    owls = event.join("Owls", loser(mock))
    event.wait_for_bots()
    event.wait_for_match(owls.challenge("random"))
    name, token = event.name, event.token
    event.stop(number)
    event.start()
    assert (event.name, event.points()) == (name, {"random": 13, "Owls": 5})
    assert owls.page()["available"] == "always"
    event.get("organizer", token=token, status=401)


def test_a_made_up_code_is_kept_and_a_terminal_gets_a_qr_code(kings):
    def start(**options):
        run = kings.start("host", "--port=0", "--host=0.0.0.0", **options)
        run.wait_until(lambda: "secret" in run.stdout)
        run.signal(signal.SIGINT)
        return run.finish().stdout
    plain, drawn = start(), start(terminal=True)
    code = re.search(r"Join code: (\w{8})\n", plain)[1]
    assert re.search(rf"Teams: +http://(?!0\.0\.0\.0)[\d.]+:\d+/#/join\?code={code}\n", drawn)
    assert f"/#/projector?t=ladder-1&code={code}\n" in plain
    assert "█▀▀▀▀▀█" in drawn and "█" not in plain


def test_bad_options_and_a_taken_port_leave_no_event(kings, mock):
    assert "--port" in kings("host", f"--port={mock().port}", code=4).stderr
    for option in ["--allow=lan", "--proxy=127.0.0.1/33", "--format=swiss", "--join-code=",
                   "--public-url=localhost", "--port=70000"]:
        assert option.partition("=")[0] in kings("host", option, code=2).stderr
    assert not (kings.directory / "arena.db").exists()
    assert "kings host" in kings("run", "--format=ladder", "random", "flood", code=2).stderr


def test_the_demo_plays_by_itself_and_takes_a_newcomer(kings, mock):
    event = Event(kings, "--demo", name=None, allow=None)
    owls = event.join("Owls", mock())
    event.wait_for_bots()
    assert len(owls.page()["opponents"]) == 10
    assert event.wait_for_match(owls.challenge("Amber Owls"))["state"] == "played"
    event.wait_until(lambda: any(match["challenger"] != "Owls" for match in
                                 event.get("matches", tournament="demo")["matches"]))


# Addresses.

def test_the_referee_connects_only_where_it_is_allowed_to(kings, mock):
    event = Event(kings)
    inside, outside = mock(), mock(host="127.0.0.2")
    owls, larks = event.join("Owls"), event.join("Larks")
    for host in ["127.0.0.2", "[::ffff:127.0.0.2]", "[::ffff:7f00:2]", "0x7f000002", "2130706434"]:
        refusal = owls.change(400, url=f"http://{host}:{outside.port}")
        assert refusal.get("cause", "loopback") == "loopback"
    assert "--allow" in owls.change(400, url=outside.url)["error"]
    assert owls.change(400, url=f"127.0.0.1:{event.port}/x")["cause"] == "own_port"
    assert owls.page()["url"] is None

    assert owls.change(url=f" 127.0.0.1:{inside.port} ")["url"] == inside.url
    for url in [inside.url, f"{inside.url}/", f"[::ffff:127.0.0.1]:{inside.port}"]:
        refusal = larks.change(409, url=url)
        assert refusal["cause"] == "taken" and "Owls" not in refusal["error"]

    def redirect(call):
        fixed(b"", 302, headers=f"Location: {outside.url}/ping\r\n".encode())(call)
    slippery = mock()
    slippery.fail(redirect, on=None, always=True)
    assert not larks.change(url=slippery.url)["answers"]
    assert outside.requests == []


def test_a_stored_address_is_judged_again_on_every_connection(kings, mock):
    event, bot = Event(kings, allow="127.0.0.0/8"), mock(host="127.0.0.2")
    owls = event.join("Owls", bot)
    event.stop()
    bot.requests.clear()
    owls.event = event = Event(kings)
    event.wait_until(lambda: owls.page()["trouble"] == "not_allowed")
    assert bot.requests == []


def test_a_team_is_told_why_its_bot_does_not_answer(kings, mock, dead_url):
    event = Event(kings, "--timeout=1000")
    owls = event.join("Owls")
    assert owls.page()["trouble"] == "no_address"
    broken = mock()
    broken.fail("error_404", on="ping", always=True)
    untrusted = mock(tls=self_signed(kings.directory / "bot.pem"))
    for url, trouble in [(dead_url, "closed"), (mock(asleep="hanging").url, "silent"),
                         (broken.url, "bad_reply"), (untrusted.url, "certificate")]:
        page = owls.change(url=url)
        assert (page["answers"], page["trouble"]) == (False, trouble) and page["detail"]
    late = mock(asleep="refusing")
    owls.change(url=late.url)
    late.wake()
    event.wait_until(lambda: owls.page()["answers"])


# A team's day.

def test_a_team_sees_what_is_at_stake_and_why_it_cannot_challenge(kings, mock):
    event = Event(kings)
    owls, larks = event.join("Owls", mock()), event.join("Larks", loser(mock), "no")

    def check(why_not, **figures):
        (row,) = owls.page()["opponents"]
        assert figures.items() <= row.items() and row["can_challenge"] == (not why_not)
        if why_not:
            refusal = owls("POST", "challenges", {"opponent": "Larks"}, 409)
            assert why_not in row["why_not"] and row["why_not"] == refusal["error"]
    check("available", to_win=4, to_lose=4, bonus=1, matches=0)
    larks.change(available="once")
    check(None)
    match = event.wait_for_match(owls.challenge("larks"))
    assert owls.page()["matches"] == larks.page()["matches"] == [match]
    check("available", points=5, to_win=2.5, to_lose=6.5, bonus=0, matches=1)
    larks.change(available="always")
    event.rule("pause")
    for _ in range(2):
        owls.challenge("Larks")
        larks.challenge("Owls")
    check("five matches", matches=5)
    overview = event.overview()
    assert ([match["id"] for match in overview["queue"]], overview["queued"]) == ([2, 3, 4, 5], 4)
    event.rule("resume")
    assert event.wait_for_match(5)["state"] == "played"


def test_checks_and_practice_are_unrated_and_come_one_at_a_time(kings, mock):
    event, bot = Event(kings), mock()
    owls = event.join("Owls", bot)
    thinking = bot.hold()
    owls("POST", "practice", {"opponent": "random"}, 202)
    event.wait_until(thinking.reached.is_set)
    assert owls.page()["trials"][0]["state"] == "running"
    assert "under way" in owls("POST", "checks", {}, 409)["error"]
    thinking.release()
    event.wait_until(lambda: owls.page()["trials"][0]["state"] == "done")

    trial = owls.trial("practice", opponent="reference", seat="second", size=9)
    game = event.get("game", id=trial["game"])
    assert (game["first"], game["second"], game["size"]) == (trial["opponent"], "Owls", 9)
    assert trial["won"] is (game["winner_seat"] == "second")
    for keys in [{"opponent": "learner:memory=ran"}, {"opponent": "random", "size": 7}]:
        owls("POST", "practice", keys, 400)

    assert owls.trial("checks")["report"]["passed"]
    bot.fail("off_board", always=True)
    assert not owls.trial("checks")["report"]["passed"]
    page = owls.page()
    assert [trial["kind"] for trial in page["trials"]] == ["check", "check", "play", "play"]
    assert owls("GET", "team/game", id=page["faults"][0]["game"])["reason"] == "illegal_move"
    assert page["points"] == 8 and event.get("games")["games"] == []
    assert [row["name"] for row in event.get("tournaments")["tournaments"]] == ["day"]


def test_nobody_sees_another_teams_address_link_or_error_pages(kings, mock):
    unnamed, bot = mock(), loser(mock, base="/private-path")
    event = Event(kings, unnamed.url)
    owls, larks = event.join("Owls", bot), event.join("Larks", mock())
    event.wait_for_bots()
    match = event.wait_for_match(larks.challenge("Owls"))
    assert event.wait_for_match(larks.challenge("unnamed-1"))["opponent"] == "unnamed-1"
    owls.trial("practice", opponent="random")
    owls.trial("checks")
    event.rule("pause", note="a private note")
    bot.sleep()

    faults = [fault["game"] for fault in owls.page()["faults"]]
    assert faults == sorted(faults, reverse=True) and set(match["games"]) < set(faults)
    for game in faults:
        evidence = owls("GET", "team/game", id=game)["evidence"]
        assert "hunter2" in evidence["reply"] and evidence["url"] == bot.url
        assert event.get("organizer/game", token=event.token, id=game)["evidence"] == evidence
        larks("GET", "team/game", status=403, id=game)
    assert larks.page()["faults"] == larks.page()["trials"] == []

    seen = [larks.page(), event.get("tournaments"), event.get("games"), event.get("standings"),
            *[event.get(route, tournament="day") for route in ("standings", "matches")],
            event.get("bot", bot="Owls"), event.get("career", name="Owls"),
            *[event.get("game", id=game["id"]) for game in kings.query("SELECT id FROM games")]]
    secrets = [f":{bot.port}", f":{unnamed.port}", "private", "hunter2", owls.token, CODE]
    assert [secret for secret in secrets if secret in json.dumps(seen)] == []


# Rulings.

def test_each_ruling_is_made_and_recorded_with_its_note(kings, mock):
    event, bot = Event(kings), loser(mock)
    owls, rude = event.join("Owls", bot), event.join("Rude Name")
    made = []

    def rule(action, **keys):
        made.append((action, f"note {len(made)}"))
        answer = event.rule(action, note=made[-1][1], **keys)
        assert answer["done"] and ("token" in answer) == (action == "new-link")
        return answer

    rule("close")
    assert event.get("tournaments")["host"]["registration"] == "closed"
    event("POST", "teams", {"name": "Late", "join_code": CODE}, 409)
    rule("open")
    event.join("Late")
    rule("add", name="House", url="random")
    rule("set-url", name="House", url=mock().url)
    event.wait_for_bots()
    rule("pause")
    assert event.get("tournaments")["host"]["paused"]
    number = owls.challenge("House")
    rule("resume")
    games = event.wait_for_match(number)["games"]
    assert owls.page()["points"] == 5
    for keys in [{"games": games[:1]}, {"name": "Owls", "reason": "bad_reply"}]:
        rule("void", **keys)
        games, before = event.wait_for_match(number)["games"], games
        assert games != before
    rule("rename", name="Rude Name")
    assert rude.page()["name"] == "Team 2"
    assert "Rude" not in json.dumps([owls.page(), event.get("standings", tournament="day")])
    rule("rename", name="Team 2", new_name="Polite")
    token = rule("new-link", name="Polite")["token"]
    rude("GET", "team", status=401)
    rule("withdraw", name="Polite")
    assert event.get("team", token=token)["withdrawn"]

    history = kings.query("SELECT * FROM action_history ORDER BY id DESC")
    assert event.overview()["actions"] == history
    rulings = [row for row in reversed(history) if row["actor"] == "organizer"]
    assert [(row["action"], row["note"]) for row in rulings] == made


def test_the_command_lines_rulings_reach_a_live_event(kings, mock):
    event = Event(kings)
    owls = event.join("Owls", loser(mock))
    first, second = mock(), mock()
    kings("add", f"House={first.url}")
    event.wait_for_bots()
    kings("set-url", "House", second.url)
    event.wait_until(lambda: second.requests)
    event.wait_for_bots()
    games = event.wait_for_match(owls.challenge("House"))["games"]
    assert second.calls("start") and not first.calls("start")
    owls.trial("practice", opponent="random")  # now the latest tournament, but not the default
    kings("void", games[0], "--note=a cable was loose")
    assert event.wait_for_match(1)["games"] != games
    kings("withdraw", "House")
    assert "withdrawn" in owls("POST", "challenges", {"opponent": "House"}, 409)["error"]
    assert "kings host" in kings("resume", "day", code=2).stderr


def test_the_final_takes_the_top_teams_to_a_champion(kings, mock):
    event, bot = Event(kings), mock()
    owls = event.join("Owls", bot)
    larks, moths = event.join("Larks", loser(mock)), event.join("Moths", loser(mock))
    thinking = bot.hold(on="start")
    owls.challenge("Larks")
    waiting = owls.challenge("Moths")
    event.wait_until(thinking.reached.is_set)
    event.wait_until(lambda: ["Owls", "Larks"] == [
        team["name"] for team in event.overview()["teams"] if team["playing"]])
    event.rule("final", top=2)
    assert event.get("tournaments")["host"] == {
        "format": "ladder", "frozen": False, "deadline": None, "ends_at": None, "graded": False,
        "name": "day", "registration": "closed", "paused": False, "state": "closing", "final": None,
        "finalists": 2}
    assert "closed" in larks("POST", "challenges", {"opponent": "Moths"}, 409)["error"]
    assert event.match(waiting)["state"] == "lapsed"
    thinking.release()
    event.wait_until(lambda: event.overview()["state"] == "finished", "the final")
    ratings = event.get("standings", tournament=event.overview()["final"])["ratings"]
    assert [row["name"] for row in ratings] == ["Owls", "Moths"]
    fault = moths.page()["faults"][0]["game"]
    assert moths("GET", "team/game", id=fault)["tournament"] == "day-final"
    larks("GET", "team/game", status=403, id=fault)
    event.rule("void", games=[fault], note="again")
    event.wait_until(lambda: event.overview()["state"] == "finished", "the replayed game")
    assert event.overview()["actions"][0]["tournament"] == "day-final"
    event.stop()
    kings("verify")
