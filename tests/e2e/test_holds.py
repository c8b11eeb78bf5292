"""A knockout whose rounds wait for the organizer, under `kings run`, `resume` and `host`."""
import signal

import pytest

from driver import unwrapped
from events import audit, kill, states
from hosting import Event
from interruptions import SMALL

BOTS = [f"{name}=random" for name in "abcde"]
CUP = ["--format=knockout", "--name=cup", "--pairs=1", "--timeout=600000", *SMALL]


def until_held(run, round_name):
    """The command that the referee says will start it."""
    return run.wait_for(rf"held before {round_name}\.[^:]*:\n  (kings start-round .*)\n")[1]


def rounds_played(kings):
    return {game["round"] for game in kings.games()}


def log(kings):
    return [(row["actor"], row["detail"]) for row in kings.query(
        "SELECT * FROM action_history WHERE action IN ('hold', 'start-round') ORDER BY id")]


def test_each_round_waits_even_across_a_kill_and_ends_as_if_it_had_not(kings):
    words = ["run", *BOTS, *CUP, "--third-place"]
    run = kings.start(*words, "--hold", "--db=arena.db")
    first = until_held(run, "the quarter-finals")
    assert first == "kings start-round 1 --tournament=cup --db arena.db"
    assert "held before round 1, not round 2" in kings("start-round", 2, code=2).stderr
    assert not kings.games()  # though two who had byes could have met
    kings.shell(first)
    second = until_held(run, "the semi-finals")
    kings.shell(first, code=2)
    kill(run)
    assert states(kings) == {"cup": "stopped"}
    run = kings.start("resume")
    until_held(run, "the semi-finals")
    assert rounds_played(kings) == {1}
    kings.shell(second)
    until_held(run, "the final")
    kill(run)
    assert rounds_played(kings) == {1, 2}  # third place waits with the final
    assert "No referee is running" in kings("start-round", 3).stdout
    kings("resume")
    assert audit(kings)["third_place"]["winner"]
    assert "no round of cup is waiting" in kings("start-round", 3, code=2).stderr
    assert log(kings) == [entry for name in ("quarter-finals", "semi-finals", "final") for entry in
                          [("referee", f"play is held before the {name}"),
                           ("organizer", f"play goes on with the {name}")]]
    kings(*words, "--db=unheld.db")
    assert kings.outcomes() == kings.outcomes("unheld.db")
    assert not kings.query("SELECT * FROM action_history", db="unheld.db")


def test_a_void_game_is_replayed_at_once_and_what_followed_from_it_is_held(kings):
    kings("run", *BOTS[:4], *CUP)
    kings("void", kings.games()[0]["id"], "--note=by the jury")
    run = kings.start("resume", "--hold")
    command = until_held(run, "the final")
    assert rounds_played(kings) == {1}
    kings.shell(command)
    run.finish()
    finalist = audit(kings)["bracket"][-1]["winner"]
    undo = kings("disqualify", finalist, "--note=copied").stdout.partition("this: ")[2]
    kings.shell(undo)
    assert audit(kings)["finished"]


def test_nobody_forfeits_while_a_round_is_held(kings, mock):
    late, other = mock(asleep="refusing"), mock()
    run = kings.start("run", f"late={late.url}", f"other={other.url}", *CUP, "--hold", "--grace=0")
    command = until_held(run, "the final")
    kings("set-url", "other", mock().url)  # so that the referee plans again
    run.wait_for("organizer: other moved")
    assert not kings.games()
    late.wake()
    kings.shell(command)
    run.finish()
    assert kings.games() and not kings.faults()


@pytest.mark.parametrize("words, complaint", [
    (["run", *BOTS, "--hold"], "--hold is for a knockout, and this is a round-robin"),
    (["resume", "league", "--hold"], "--hold is for a knockout"),
    (["start-round", "1"], "only a knockout's rounds are held"),
    (["start-round", "final"], "not a round's number"),
])
def test_refusals(kings, words, complaint):
    kings("run", *BOTS[:2], "--name=league", "--pairs=1", *SMALL)
    assert complaint in unwrapped(kings(*words, code=2).stderr)


def test_a_held_knockout_whose_bot_will_not_start_leaves_its_name_free(kings):
    kings("run", "random", "broken=cmd:false", *CUP, "--hold", code=None)
    assert not kings.query("SELECT * FROM tournament_history")


def test_a_hosted_final_is_held_through_a_kill_and_a_repeated_request(kings):
    def held_round():
        return event.get("standings", tournament="day-final")["held_round"]

    event = Event(kings, *BOTS[:4])
    event.rule("start-round", 409, round=1)
    event.rule("final", top=4, hold=True)
    until_held(event.run, "the semi-finals")
    assert held_round() == 1 and not kings.games()
    event.rule("start-round", 400)
    assert event.rule("start-round", round=1)["done"] == ["play goes on with the semi-finals"]
    event.rule("start-round", 409, round=1)
    until_held(event.run, "the final")
    event.rule("start-round", 409, round=1)
    event.stop(signal.SIGKILL)
    event.start()
    until_held(event.run, "the final")
    assert held_round() == 2 and rounds_played(kings) == {1}
    kings("start-round", 2, "--tournament=day")
    event.run.wait_for("its champion is")
    event.wait_until(lambda: held_round() is None)
    assert [row["action"] for row in event.overview()["actions"][:4]] == ["start-round", "hold"] * 2
