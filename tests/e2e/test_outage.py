"""Telling the venue's network going down from a bot's own crash."""
import re
import threading

import pytest

from events import PAUSED, RESUMED, audit, cut_off, entries, fixture_of, games_of, kill, laptops
from events import players, reach, reconnect, states, voided
from interruptions import PATIENT, WAITING, assert_as_if_unbroken, resume_command
from replies import FAULTS, STYLES

pytestmark = pytest.mark.long

# From the corners, both bots get to move in every game.
CORNERS = ["--sizes=8", "--pairs=1", "--seed=5"]


def event(bots, *words):
    return ["run", *entries(bots), *CORNERS, *PATIENT, *words]


def pauses(run):
    return len(re.findall(PAUSED, run.stderr, re.M))


def start_and_stall(kings, bots, words):
    """Returns the referee once every bot is in a game, whose first mover thinks for ever."""
    rules = [bot.fail("hang") for bot in bots.values()]
    referee = kings.start(*words)
    referee.wait_until(lambda: sum(rule.reached.is_set() for rule in rules) == len(bots) // 2)
    thinking = [name for name, rule in zip(bots, rules) if rule.reached.is_set()]
    for bot in bots.values():
        bot.heal()
    return referee, thinking


def next_pong(bot):
    """An event that is set once the bot has answered a ping."""
    answered = threading.Event()

    def reply(call):
        STYLES["plain"](call)
        answered.set()
    bot.fail(reply, on="ping")
    return answered


def assert_excused(kings, count=None):
    games, actions = voided(kings), kings.query("SELECT * FROM action_history")
    assert games and count in (None, len(games))
    assert [(row["id"], row["actor"], row["action"], row["bot"], row["detail"])
            for row in actions] == \
        [(game["action"], "referee", "outage", game["loser"],
          f"game {game['id']} was voided: {game['first']} against {game['second']}")
         for game in games]


def assert_real_losses(kings, referee, losers):
    assert sorted((fault["bot"], fault["reason"]) for fault in kings.faults()) == \
        [(name, "unreachable") for name in sorted(losers)]
    assert pauses(referee) == 0 and voided(kings) == []
    audit(kings)


@pytest.mark.parametrize("kind", ["round-robin", "swiss", "knockout"])
@pytest.mark.parametrize("keepalive", [False, True])
def test_an_outage_that_refuses_connections_costs_nobody_a_game(kings, mock, kind, keepalive):
    bots = laptops(mock, "abcdefgh", keepalive=keepalive)
    words = event(bots, f"--format={kind}")
    referee, _ = start_and_stall(kings, bots, words)
    cut_off(bots.values())
    referee.wait_for(PAUSED)
    referee.wait_until(lambda: len(voided(kings)) == 4)
    assert kings.games() == [] and list(states(kings).values()) == ["running"]
    reconnect(bots.values())
    referee.finish().wait_for(RESUMED)
    assert pauses(referee) == 1
    assert_excused(kings, 4)
    audit(kings)
    assert_as_if_unbroken(kings, words)


def test_an_outage_that_swallows_requests_costs_nobody_a_game(kings, mock):
    bots = laptops(mock, "abcdef")

    def go_dark(call):
        for bot in bots.values():
            bot.sleep("hanging")
        FAULTS["hang"](call)
    bots["a"].fail(go_dark, nth=3)
    referee = kings.start(*event(bots, "--timeout=3000"))
    referee.wait_for(PAUSED)
    reconnect(bots.values())
    referee.finish().wait_for(RESUMED)
    assert_excused(kings)
    assert {game["reason"] for game in voided(kings)} == {"timeout"}
    assert [bot.overlaps for bot in bots.values()] == [[]] * 6
    audit(kings)
    assert_as_if_unbroken(kings, event(bots))


def test_a_verdict_waits_for_busy_bots_and_does_not_ping_them(kings, mock):
    bots = laptops(mock, "abcdef")
    holds = {name: bot.hold() for name, bot in bots.items()}
    referee = kings.start(*event(bots, "--concurrency=3", "--format=swiss", "--rounds=1"))
    referee.wait_until(lambda: sum(hold.reached.is_set() for hold in holds.values()) == 3)
    (crasher, partner), *others = [(row["bot"], row["opponent"])
                                   for row in kings.query("SELECT * FROM pairings")]
    busy = [bots[name] for match in others for name in match]
    heard = [len(bot.requests) for bot in busy]
    bots[partner].heal()
    pinged = next_pong(bots[partner])
    cut_off([bots[crasher]])
    referee.wait_until(pinged.is_set)
    referee.wait_for(f"^{crasher} is absent")
    assert [len(bot.requests) for bot in busy] == heard and kings.games() == []
    for bot in busy:
        bot.heal()
    referee.wait_until(kings.faults)
    bots[crasher].wake()
    assert_real_losses(kings, referee.finish(), [crasher])
    assert [bot.overlaps for bot in busy] == [[]] * 4


def test_a_game_that_survives_an_outage_is_not_pinged_and_counts(kings, mock):
    bots = laptops(mock, "abcdefgh")
    holds = [bot.hold() for bot in bots.values()]
    words = event(bots, "--format=swiss", "--rounds=1")
    referee = kings.start(*words)
    referee.wait_until(lambda: sum(hold.reached.is_set() for hold in holds) == 4)
    match = kings.query("SELECT * FROM pairings")[0]
    spared = [bots.pop(match[side]) for side in ("bot", "opponent")]
    heard = [len(bot.requests) for bot in spared]
    cut_off(bots.values())
    referee.wait_for(PAUSED)
    referee.wait_until(lambda: len(voided(kings)) == 3)
    assert [len(bot.requests) for bot in spared] == heard
    for bot in spared:
        bot.heal()
    (game,) = referee.wait_until(kings.games)
    assert players(game) == {match["bot"], match["opponent"]}
    for bot in bots.values():
        bot.rules = []  # not heal(): a stale reply would move on the next game's board
    reconnect(bots.values())
    referee.finish()
    assert [bot.overlaps for bot in spared] == [[], []]
    assert_as_if_unbroken(kings, words)
    for hold in holds:
        hold.release()


@pytest.mark.parametrize("fault", ["reset", "last_words"])
def test_a_single_crash_is_a_real_loss(kings, mock, fault):
    bots = laptops(mock, "abcde")
    bots["c"].fail(fault, nth=2)
    referee = kings.start(*event(bots))
    referee.wait_until(kings.faults)
    bots["c"].wake()
    assert_real_losses(kings, referee.finish(), ["c"])


@pytest.mark.parametrize("hosts, silent, is_an_outage", [
    (3, 2, False), (3, 3, True), (5, 3, True), (6, 3, False), (7, 3, False), (7, 4, True)])
def test_it_takes_three_hosts_and_over_half(kings, mock, hosts, silent, is_an_outage):
    bots = laptops(mock, "abcdefg"[:hosts])
    lost = list(bots.values())[:silent]
    rule, pongs = bots["a"].fail("hang"), [next_pong(bot) for bot in lost]
    referee = kings.start(*event(bots, "--format=gauntlet"))
    reach(referee, rule)
    referee.wait_until(lambda: all(pong.is_set() for pong in pongs))
    cut_off(lost)
    referee.wait_until(lambda: kings.faults() or voided(kings))
    reconnect(lost)
    referee.finish()
    if is_an_outage:
        assert kings.faults() == [] and pauses(referee) == 1
        assert_excused(kings, 1)
    else:
        assert_real_losses(kings, referee, ["a"])


@pytest.mark.parametrize("hosts", [[1] * 6, [2] * 6, [2, 2, 2, 3, 3, 3], [1, 1, 2, 2, 3, 3]])
def test_many_bots_on_fewer_than_three_other_hosts_are_no_outage(kings, mock, hosts):
    bots = {name: mock(host=f"127.0.0.{host}") for name, host in zip("abcdef", hosts)}
    referee, thinking = start_and_stall(kings, bots, event(bots))
    cut_off(bots.values())
    referee.wait_for(WAITING)
    reconnect(bots.values())
    assert_real_losses(kings, referee.finish(), thinking)


def test_hosts_that_were_absent_already_are_not_counted(kings, mock):
    bots = laptops(mock, "abcdef")
    cut_off([bots[name] for name in "cdef"])
    hold = bots["a"].fail("hang")
    referee = kings.start(*event(bots))
    reach(referee, hold)
    for name in "cdef":
        referee.wait_for(f"^{name} is absent")
    bots["a"].hang_up()
    referee.wait_until(kings.faults)
    reconnect(bots.values())
    assert_real_losses(kings, referee.finish(), ["a"])


@pytest.mark.parametrize("restarts", [False, True])
def test_a_game_is_excused_twice_at_most(kings, mock, restarts):
    bots = laptops(mock, "abcd")
    referee = None
    for outage in range(1, 4):
        rule, pongs = bots["b"].fail("hang"), [next_pong(bot) for bot in bots.values()]
        reconnect(bots.values())
        if not referee:
            referee = kings.start(*(event(bots, "--format=gauntlet") if outage == 1 else
                                    ["resume"]))
        reach(referee, rule)
        referee.wait_until(lambda: all(pong.is_set() for pong in pongs))
        cut_off(bots.values())
        referee.wait_until(lambda: len(voided(kings) + kings.faults()) == outage)
        if restarts and outage < 3:
            kill(referee)
            referee = None
    reconnect(bots.values())
    referee.finish()
    (lost,) = [game for game in kings.games() if game["reason"] == "unreachable"]
    assert lost["loser"] == "b" and len(kings.games()) == 6
    assert [fixture_of(game) for game in voided(kings)] == [fixture_of(lost)] * 2
    assert_excused(kings, 2)
    audit(kings)


def test_an_outage_that_outlasts_the_wait_stops_the_run_until_it_is_resumed(kings, mock):
    bots = laptops(mock, "abcdef")
    referee, _ = start_and_stall(kings, bots, event(bots, "--outage-wait=0.3"))
    cut_off(bots.values())
    assert "outlasted --outage-wait" in referee.finish(4).stderr
    assert kings.games() == [] and list(states(kings).values()) == ["stopped"]
    assert_excused(kings)
    kings("resume", "--grace=0", code=4)  # too early
    assert kings.games() == []
    reconnect(bots.values())
    kings.shell(resume_command(referee) + " --grace=600")
    audit(kings)
    assert_as_if_unbroken(kings, event(bots))


def test_bots_that_move_to_another_network_end_the_pause(kings, mock):
    bots = laptops(mock, "abcd")
    referee, _ = start_and_stall(kings, bots, event(bots))
    cut_off(bots.values())
    referee.wait_until(lambda: len(voided(kings)) == 2)
    for number, name in enumerate("abcd", 10):
        bots[name] = mock(host=f"127.0.0.{number}")
        kings("set-url", name, bots[name].url)
    referee.finish().wait_for(RESUMED)
    assert_as_if_unbroken(kings, event(bots))


def leave_two_playing(kings, bots, *words):
    """Returns the referee of a's gauntlet once all but b have finished and gone home."""
    bots["b"].sleep()
    referee = kings.start(*event(bots, "--format=gauntlet", *words))
    referee.wait_for(WAITING)
    cut_off([bots[name] for name in "cdef"])
    return referee


def test_teams_that_finished_and_left_are_not_waited_for(kings, mock):
    bots = laptops(mock, "abcdef")
    referee = leave_two_playing(kings, bots)
    rule = bots["b"].fail("hang")
    bots["b"].wake()
    reach(referee, rule)
    cut_off([bots["a"], bots["b"]])
    referee.wait_for(PAUSED)
    reconnect([bots["a"], bots["b"]])
    referee.finish()
    assert kings.faults() == [] and len(kings.games()) == 10
    assert_excused(kings, 1)


def test_a_crash_after_most_teams_left_is_settled_by_withdrawing_the_bot(kings, mock):
    bots = laptops(mock, "abcdef")
    referee = leave_two_playing(kings, bots)
    bots["b"].fail("last_words")
    bots["b"].wake()
    referee.wait_for(PAUSED)
    kings("withdraw", "b")
    referee.finish()
    assert [(game["loser"], game["detail"]) for game in games_of(kings.games(), "b")] == \
        [("b", "withdrew")] * 2
    audit(kings)
