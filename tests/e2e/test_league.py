"""A league plays on by itself, follows each team's versions, and cannot be gamed by leaving.

Whom it pairs is tested by simulation, in tests/unit/referee/formats/league_test.c.
"""
import collections
import itertools
import shutil
import signal

import pytest

from driver import unwrapped
from hosting import Event
from replies import FAULTS, STYLES
from webapi import Server

RESIGN = FAULTS["off_board"]
LEAGUE = ["run", "--format=league", "--name=day", "--sizes=8", "--timeout=600000", "--seed=1"]


def lasting(mock, moves, **options):
    """It resigns after so many moves, so it beats any bot that lasts for fewer."""
    return mock(moves=[None] * moves + [RESIGN], keepalive=True, **options)


def host(kings, *words):
    return Event(kings, "--format=league", "--openings=corners", "--rest=0.01", *words)


def rows(kings, db="arena.db"):
    standings = kings("standings", "--json", "--tournament=day", f"--db={db}").json()
    return {row["name"]: row for row in standings["ratings"]}


def table(event):
    return {row["name"]: row for row in event.get("standings", tournament="day")["ratings"]}


def wait_for_row(event, name, condition):
    return event.wait_until(lambda: condition(row := table(event)[name]) and row, f"{name}'s row")


def test_it_plays_so_many_games_through_a_kill_and_ranks_by_strength(kings, mock):
    bots = [lasting(mock, moves) for moves in range(5)]
    run = kings.start(*LEAGUE, "--until=120", "--openings=corners",
                      *(f"b{moves}={bot.url}" for moves, bot in enumerate(bots)))
    held = bots[4].hold(nth=20)
    run.wait_until(held.reached.is_set)
    run.signal(signal.SIGKILL)
    run.finish(-signal.SIGKILL)
    held.release()
    result = kings("resume", "--json").json()
    assert (result["kind"], result["finished"], result["games"]) == ("league", True, 120)
    assert [row["name"] for row in result["ratings"]] == ["b4", "b3", "b2", "b1", "b0"]
    assert all(row["points"] == pytest.approx(row["elo"] - row["error"], abs=0.01)
               for row in result["ratings"])
    games = kings.games()
    assert set(collections.Counter(game["pair"] for game in games).values()) == {2}
    assert len({frozenset([game["first"], game["second"]]) for game in games}) >= 7
    keys = "rank", "points", "games", "wins", "faults", "elo", "error"
    view = kings.query("SELECT * FROM leaderboard")
    assert [[row[key] for key in keys] for row in view] == \
        [pytest.approx([row[key] for key in keys], abs=0.01) for row in result["ratings"]]

    assert "is finished" in kings("resume", "day").stderr
    assert "has passed that end" in kings("resume", "day", "--until=20").stderr
    assert kings("resume", "day", "--until=130 games", "--json").json()["games"] == 130
    kings("verify")
    plan = kings("run", "--format=knockout", "--from=day", "--top=2", "--dry-run", "--json").json()
    assert [each["name"] for each in plan["entrants"]] == ["b4", "b3"]


def test_it_ends_by_the_clock_and_draws_its_own_openings(kings):
    plan = kings(*LEAGUE, "--until=2099-01-01T12:00Z", "random", "reference", "--dry-run")
    assert "The league ends at 2099-01-01T12:00:00.000Z." in plan.stdout
    result = kings(*LEAGUE, "--until=1s", "random", "reference", "--json").json()
    (history,) = kings.query("SELECT * FROM tournament_history")
    assert result["finished"] and result["games"] == history["planned_games"]
    assert history["openings"] == "random"
    kings("verify")


@pytest.mark.parametrize("words, message", [
    (["--format=league"], "a league needs --until"),
    (["--format=league", "--until=soon"], '--until takes a number of games'),
    (["--format=league", "--until=0"], '--until takes a number of games'),
    (["--format=league", "--until=2015-06-01 12:00"], "is in the past"),
    (["--format=league", "--until=9", "--deadline=2015-06-01 12:00"], "is in the past"),
    (["--format=league", "--until=1h", "--deadline=2h"], "comes after the league's end"),
    (["--format=league", "--until=10", "--deadline=10"], "--deadline takes a duration"),
    (["--format=league", "--until=10", "--pairs=3"], "one pair each"),
    (["--format=league", "--until=10", "--shard=1/2", "--name=x", "--seed=1"], "cannot be sharded"),
    (["--until=10"], "are for a league, and this is a round-robin"),
])
def test_terms_that_make_no_sense_are_refused(kings, words, message):
    assert message in unwrapped(kings("run", "random", "reference", *words, code=2).stderr)
    assert not kings.query("SELECT * FROM tournament_history")


def test_it_stops_when_fewer_than_two_bots_answer_and_can_be_resumed(kings, mock):
    away = lasting(mock, 1, asleep="refusing")
    run = kings(*LEAGUE, "--until=4", "--grace=0", "random", f"away={away.url}", code=4)
    assert "fewer than two of its bots answer" in unwrapped(run.stderr) and not kings.games()
    away.wake()
    assert kings("resume", "--grace=60", "--json").json()["games"] == 4


def test_a_teams_row_follows_its_version_and_its_page_keeps_the_older_ones(kings, mock):
    event = host(kings, f"weak={lasting(mock, 1).url}", f"strong={lasting(mock, 3).url}")
    owls, bot = event.join("Owls"), lasting(mock, 0)
    owls.change(url=bot.url, version="v1")
    old = wait_for_row(event, "Owls", lambda row: row["games"] >= 12)
    assert (old["version"], old["wins"], old["rank"]) == ("v1", 0, 3)
    assert "the referee chooses" in owls("POST", "challenges", {"opponent": "weak"}, 409)["error"]

    event.rule("pause")
    event.wait_until(lambda: not any(team["playing"] for team in event.overview()["teams"]))
    old = table(event)["Owls"]
    bot.moves = [None] * 5 + [RESIGN]
    owls.change(version="v2")
    new = table(event)["Owls"]
    assert (new["version"], new["games"]) == ("v2", 0)
    assert new["elo"] == pytest.approx(old["elo"], abs=0.01) and new["error"] > old["error"]
    event.rule("resume")
    new = wait_for_row(event, "Owls", lambda row: row["rank"] == 1)
    assert new["wins"] == new["games"]

    bot.version = "from ping"
    owls.change(version="")
    wait_for_row(event, "Owls", lambda row: row["version"] == "from ping")
    bot.version = "v1"  # an old label begins a new version all the same
    wait_for_row(event, "Owls", lambda row: row["version"] == "v1")
    versions = owls.page()["versions"]
    assert [each["version"] for each in versions] == ["v1", "from ping", "v2", "v1"]
    assert (versions[-1]["games"], versions[-1]["wins"]) == (old["games"], 0)
    assert owls.trial("practice", opponent="random")["state"] == "done"
    event.stop()
    assert not bot.overlaps
    compared = Server(kings)("bot", tournament="day", bot="Owls")["versions"]
    assert {each["version"]: each["elo"] for each in compared} == {
        row["version"]: row["elo"]
        for row in kings.query("SELECT * FROM league_versions WHERE bot = 'Owls'")}
    stored = kings.query("SELECT sum(games) AS games FROM league_versions")
    assert stored[0]["games"] == 2 * len([g for g in kings.games() if g["tournament"] == "day"])
    assert "kings host" in kings("resume", "day", code=2).stderr
    kings("verify")


def test_a_deadline_freezes_the_versions(kings, mock):
    event = host(kings, f"weak={lasting(mock, 1).url}", f"strong={lasting(mock, 3).url}")
    bot = lasting(mock, 0, version="v1")
    owls = event.join("Owls", bot)
    wait_for_row(event, "Owls", lambda row: row["games"] >= 4)
    event.stop()
    event.words.append("--deadline=0.001s")
    event.start()
    assert event.get("tournaments")["host"]["frozen"]
    assert "deadline" in owls.change(409, version="v2")["error"]
    assert "deadline" in owls.change(409, url=lasting(mock, 9).url)["error"]
    owls.change(url=bot.url, available="always")

    event.rule("pause")
    event.wait_until(lambda: not any(team["playing"] for team in event.overview()["teams"]))
    before = table(event)["Owls"]
    bot.version, bot.moves = "v2", [None] * 5 + [RESIGN]
    event.rule("resume")
    after = wait_for_row(event, "Owls", lambda row: row["missed"] >= before["missed"] + 5)
    assert (after["version"], after["games"], after["wins"]) == ("v1", before["games"], 0)
    assert owls.page()["versions"][0]["late_version"] == "v2"
    assert [action["detail"] for action in event.overview()["actions"] if action["action"] == "late"
            ] == ["Owls gives version v2 after the deadline, so its games are not rated"]

    event.rule("set-url", name="Owls", url=bot.url, version="excused")  # an extension
    wait_for_row(event, "Owls", lambda row: row["version"] == "excused" and row["wins"] > 0)
    event.rule("final", top=2)
    event.wait_until(lambda: event.overview()["state"] == "finished", "the final")
    event.stop()
    kings("verify")


def test_a_team_that_is_available_once_gets_one_match(kings, mock):
    event = host(kings, *(f"b{n}={lasting(mock, n).url}" for n in (1, 2)))
    owls, bot = event.join("Owls"), lasting(mock, 0)
    owls.change(url=bot.url, available="once")
    row = wait_for_row(event, "Owls", lambda row: row["missed"] >= 2)
    assert (row["games"], owls.page()["available"], len(owls.page()["matches"])) == (2, "no", 1)


def test_the_organizer_can_freeze_and_thaw_the_versions(kings, mock):
    event = host(kings)
    owls = event.join("Owls", mock())
    event.rule("freeze")
    owls.change(409, version="v2")
    event.rule("unfreeze")
    assert owls.change(version="v2")["version"] == "v2"
    assert [action["action"] for action in event.overview()["actions"]][1:3] == \
        ["unfreeze", "freeze"]


def test_dropping_a_match_loses_it_and_staying_away_costs_the_lead(kings, mock):
    event = host(kings, "--grace=0", *(f"b{n}={lasting(mock, n).url}" for n in (1, 2)))
    bot = lasting(mock, 4)
    event.join("Owls", bot)
    wait_for_row(event, "Owls", lambda row: row["rank"] == 1)

    def pull_the_plug(call):
        bot.sleep()
        FAULTS["reset"](call)
    bot.moves = lambda board: [pull_the_plug]
    gone = wait_for_row(event, "Owls", lambda row: row["missed"] >= 3)
    losses = kings.query("SELECT pair, reason FROM game_history WHERE loser = 'Owls' ORDER BY id")
    match = kings.query("SELECT * FROM game_history WHERE pair = ?", losses[0]["pair"])
    assert len(match) == 2 and [loss["reason"] for loss in losses] in (
        ["unreachable"], ["unreachable", "absent"])
    assert gone["games"] - gone["wins"] == len(losses) and gone["rated_games"] == gone["games"]
    assert gone["points"] == pytest.approx(gone["elo"] - gone["error"] - 5 * gone["missed"],
                                           abs=0.01)
    wait_for_row(event, "Owls", lambda row: row["rank"] > 1)

    bot.moves = [None] * 4 + [RESIGN]
    bot.wake()
    wait_for_row(event, "Owls", lambda row: row["rank"] == 1)


def test_a_bot_that_answers_only_between_games_cannot_hold_its_opponent_up(kings, mock):
    event = host(kings, "--grace=0.1", "random")
    bot, answers = lasting(mock, 0), itertools.cycle([FAULTS["error_500"], STYLES["plain"]])

    def start_flapping(call):
        bot.fail(lambda ping: next(answers)(ping), on="ping", always=True)
        RESIGN(call)
    bot.fail(start_flapping)
    event.join("Owls", bot)
    assert event.wait_for_match(event.wait_until(lambda: kings.games())[0]["pair"])["ended_at"]
    assert [game["reason"] for game in kings.games()[:2]] == ["illegal_move", "absent"]


def test_rulings_and_merging_work_on_a_league(kings, mock):
    bots = [f"b{moves}={lasting(mock, moves).url}" for moves in range(4)]
    kings(*LEAGUE, "--until=60", "--openings=corners", *bots)
    shutil.copy(kings.directory / "arena.db", kings.directory / "early.db")
    before = rows(kings)

    kings("void", "1", "2", "--note=again")
    assert sum(row["games"] for row in rows(kings).values()) == 2 * 58
    kings("resume")
    assert rows(kings) == before

    kings("points", "b2", "--add=2000", "--note=a bonus")
    assert (rows(kings)["b2"]["rank"], rows(kings)["b2"]["points"]) == \
        (1, pytest.approx(before["b2"]["points"] + 2000))
    kings("disqualify", "b3", "--note=cheated")
    after = rows(kings)
    assert (after["b3"]["rank"], after["b3"]["games"]) == (4, 0)
    assert after["b2"]["wins"] == after["b2"]["games"] < before["b2"]["games"]
    assert {row["bot"]: row["rank"] for row in kings.query("SELECT * FROM leaderboard")} == \
        {name: row["rank"] for name, row in after.items()}

    kings("set-url", "b0@fixed", lasting(mock, 6).url)
    kings("resume", "day", "--until=80")
    assert rows(kings)["b0"]["version"] == "fixed"
    kings("merge", "early.db", "arena.db")
    assert rows(kings, "early.db") == rows(kings)
    kings("verify", "--db=early.db")
    kings.execute("UPDATE challenges SET challenger_wins = 1 WHERE pair = 5")
    assert "match 6 of day" in kings("verify", code=1).stdout
