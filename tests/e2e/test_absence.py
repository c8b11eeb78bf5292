"""A bot that fails /ping has its games put off, and forfeits them only as a last resort."""
import time

import re

import pytest

from events import players
from interruptions import PATIENT, SMALL, WAITING, announced, assert_as_if_unbroken, resume_command
from replies import FAULTS


def test_others_play_on_and_a_latecomer_loses_nothing(kings, mock):
    late = mock(asleep="refusing")
    words = ["run", f"late={late.url}", "reference", "random", "--pairs=2", *SMALL, *PATIENT]
    run = kings.start(*words)
    run.wait_for(WAITING)
    assert "late is absent" in run.stderr
    assert [players(game) for game in kings.games()] == [{"reference", "random"}] * 4
    late.wake()
    assert "late is back" in run.finish().stderr
    assert_as_if_unbroken(kings, words)


def test_a_bot_that_leaves_between_games_and_returns_loses_nothing(kings, mock):
    bot = mock()
    bot.fail("error_500", on="ping", nth=3, always=True)
    words = ["run", f"bot={bot.url}", "reference", "--pairs=3", *SMALL, *PATIENT]
    run = kings.start(*words)
    run.wait_for(WAITING)
    assert len(kings.games()) == 2
    bot.heal()
    run.finish()
    assert_as_if_unbroken(kings, words)


@pytest.mark.parametrize("fault", ["refusing", "hang", "error_500", "not_ok", "close"])
@pytest.mark.long
def test_after_the_grace_it_forfeits_all_its_games_at_once(kings, mock, fault):
    gone = mock()
    if fault == "refusing":
        gone.sleep()
    else:
        gone.fail(fault, on="ping", always=True)
    run = kings("run", f"gone={gone.url}", "reference", "random", "--pairs=2", "--grace=1", *SMALL)
    assert "gone is still absent, and forfeits 8 games" in run.stderr
    games = kings.games()
    assert [players(game) for game in games[:4]] == [{"reference", "random"}] * 4
    assert [(game["loser"], game["reason"]) for game in games[4:]] == [("gone", "absent")] * 8
    assert {call.kind for call in gone.requests} <= {"ping"}
    board = {row["bot"]: row for row in kings.query("SELECT * FROM leaderboard")}
    assert board["reference"]["points"] + board["random"]["points"] == 12
    assert {bot: (row["faults"], row["rated_games"]) for bot, row in board.items()} == {
        "gone": (8, 0), "reference": (0, 4), "random": (0, 4)}


def test_the_grace_begins_only_when_nothing_else_is_left(kings, mock, dead_url):
    slow = mock()
    held = slow.hold()
    run = kings.start("run", f"gone={dead_url}", f"slow={slow.url}", "reference", "random",
                      "--pairs=1", *SMALL, "--timeout=600000", "--grace=1")
    run.wait_for("gone is absent")
    run.wait_until(held.reached.is_set)
    time.sleep(1.5)  # a game that outlasts the grace
    assert WAITING not in run.stderr and kings.faults() == []
    held.release()
    run.finish()
    (gap,) = kings.query("""
        SELECT round(86400 * (min(iif(reason = 'absent', julianday(ended_at), NULL))
            - max(iif(reason = 'absent', NULL, julianday(ended_at)))), 2) AS seconds
        FROM game_history""")
    assert gap["seconds"] >= 1


def test_the_grace_is_a_minute_by_default(kings, dead_url):
    kings.start("run", f"gone={dead_url}", "reference").wait_for(r"up to 60 s \(--grace\) for gone")


def test_a_game_between_two_absent_bots_waits_for_resume(kings, mock):
    a, b = mock(asleep="refusing"), mock(asleep="refusing")
    run = kings("run", f"a={a.url}", f"b={b.url}", "reference", "--pairs=1", "--grace=0", *SMALL,
                code=4)
    assert "2 games stay unplayed" in run.stderr
    assert re.search(r"/ping from (a, b|b, a)\.$", run.stderr, re.M)
    forfeits = kings.games()
    assert [(game["winner"], game["reason"]) for game in forfeits] == [("reference", "absent")] * 4
    assert announced(kings("resume", code=4)) == []
    a.wake()
    b.wake()
    kings.shell(resume_command(run))
    games = kings.games()
    assert games[:4] == forfeits == [game for game in games if game["reason"] == "absent"]
    assert [players(game) for game in games[4:]] == [{"a", "b"}] * 2


def test_the_advice_for_two_absent_bots_finishes_the_tournament(kings, mock):
    absent = [f"{name}={mock(asleep='refusing').url}" for name in "ab"]
    run = kings("run", *absent, "reference", "--pairs=1", "--grace=0", *SMALL, code=4)
    option, = re.findall(r"To finish without them, resume with (\S+)\.", run.stderr)
    standings = kings.shell(f"{resume_command(run)} {option} --json").json()
    assert standings["finished"] and standings["games"] == 4
    assert [row["withdrawn"] for row in standings["ratings"]] == [False, True, True]
    kings("verify")


@pytest.mark.parametrize("seed", range(4))  # the seed decides who is pinged first
def test_a_bot_that_has_left_unnoticed_wins_no_forfeit(kings, mock, seed):
    leaver, gone = mock(), mock()

    def fail_and_send_the_other_away(call):
        leaver.sleep()
        FAULTS["error_500"](call)

    gone.fail(fail_and_send_the_other_away, on="ping", always=True)
    kings("run", leaver.url, gone.url, "--pairs=1", "--grace=1", f"--seed={seed}", code=4)
    assert kings.games() == []


def test_one_live_replica_is_enough(kings, mock, dead_url):
    kings("run", f"twins={dead_url},{mock().url}", "reference", "--pairs=2", "--grace=0", *SMALL)
    assert len(kings.games()) == 4 and kings.faults() == []
