"""What a container needs: run --resume, --warm-up, serve --create, and names that move."""
import signal
import subprocess
import time

import pytest

from driver import wait_until
from events import kill, reach, states
from interruptions import PATIENT, SMALL, WAITING, assert_as_if_unbroken
from webapi import Server

IN_A_CONTAINER = ["unshare", "--map-root-user", "--pid", "--fork", "--kill-child"]
needs_namespaces = pytest.mark.skipif(
    subprocess.run([*IN_A_CONTAINER, "true"], capture_output=True).returncode != 0,
    reason="this machine allows no new namespace")


def break_off(kings, bot, words):
    held = bot.hold(on="start", nth=3)
    run = kings.start(*words)
    reach(run, held)
    run.wait_until(kings.games)
    kill(run)
    bot.heal()


def test_resume_starts_carries_on_and_starts_anew(kings, mock):
    bot = mock()
    words = ["run", f"bot={bot.url}", "random", "--pairs=3", "--resume", *SMALL, *PATIENT]
    break_off(kings, bot, words)
    assert states(kings) == {"round-robin-1": "stopped"}
    run = kings(*words)
    assert "Resuming round-robin-1" in run.stderr and "Warning" not in run.stderr
    assert_as_if_unbroken(kings, words)
    first = kings.games()
    assert "Resuming" not in kings(*words).stderr
    assert states(kings) == {"round-robin-1": "finished", "round-robin-2": "finished"}
    assert kings.games()[:6] == first and len(kings.games()) == 12


def test_resume_says_which_changes_it_does_not_take_up(kings, mock):
    bot = mock()
    break_off(kings, bot, ["run", f"bot={bot.url}", "a=random", "b=random", "--pairs=2",
                           *SMALL, *PATIENT])
    run = kings("run", f"BOT={bot.url}", "a=reference", "c=random", "--resume", "--pairs=9")
    for sentence in ["c is not in it", "it has a at random", "b is still in it"]:
        assert sentence in run.stderr
    assert "BOT" not in run.stderr and len(kings.games()) == 12


def test_resume_with_a_name_plays_that_tournament_once(kings):
    words = ["run", "reference", "random", "--resume", *SMALL]
    first = kings(*words, "--name=cup")
    kings(*words, "--name=league")
    again = kings(*words, "--name=cup")
    assert "cup is finished" in again.stderr and again.stdout == first.stdout
    assert len(kings.games()) == 4


def test_resume_leaves_an_unfinished_gate_and_a_running_tournament_alone(kings, mock):
    kings("gate", "reference", "random", "--max-time=0.001", "--elo0=-0.1", code=3)
    bot = mock()
    held = bot.hold()
    run = kings.start("run", bot.url, "random", "--resume", *SMALL, *PATIENT)
    reach(run, held)
    assert "already running" in kings("run", "reference", "random", "--resume", code=2).stderr
    assert states(kings) == {"gate-1": "stopped", "round-robin-1": "running"}


def test_a_bot_that_comes_up_is_left_alone_for_the_warm_up(kings, mock):
    early, late = mock(), mock(asleep="refusing")
    run = kings.start("run", f"early={early.url}", f"late={late.url}", "--warm-up=600",
                      *SMALL, *PATIENT)
    run.wait_for("late is absent")
    late.wake()
    run.wait_for("late is back")
    run.signal(signal.SIGTERM)
    assert "kings resume --warm-up 600 round-robin-1" in run.finish(128 + signal.SIGTERM).stderr
    assert [[call.kind for call in bot.requests] for bot in (early, late)] == [["ping"], ["ping"]]


def test_the_warm_up_follows_each_return_and_is_no_absence(kings, mock):
    bot = mock()
    bot.fail("error_500", on="ping", nth=3, always=True)
    words = ["run", f"bot={bot.url}", "reference", "--warm-up=0.5", *SMALL, *PATIENT]
    run = kings.start(*words)
    run.wait_for(WAITING)
    assert len(kings.games()) == 1
    started, healed_at = bot.hold(on="start"), time.monotonic()
    bot.rules = [started]
    reach(run, started)
    assert time.monotonic() - healed_at >= 0.5
    bot.heal()
    run.finish()
    assert_as_if_unbroken(kings, [*words, "--grace=0"])


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_bot_that_is_stopped_just_before_the_referee_loses_nothing(kings, mock, number):
    bot = mock()
    bot.fail("reset", nth=2)
    next_game = bot.hold(on="start", nth=2)
    words = ["run", f"bot={bot.url}", "reference", *SMALL, *PATIENT]
    run = kings.start(*words)
    reach(run, next_game)
    run.signal(number)
    run.finish(128 + number)
    assert kings.games() == []
    bot.heal()
    kings("resume")
    assert_as_if_unbroken(kings, words)


def test_the_page_can_be_up_before_the_referee(kings):
    assert "arena.db" in kings("serve", "--port=0", code=2).stderr
    server = Server(kings, "--create")
    assert server("tournaments")["tournaments"] == []
    kings("run", "reference", "random", *SMALL)
    wait_until(lambda: [row["games"] for row in server("tournaments")["tournaments"]] == [2])
    games = kings.games()
    Server(kings, "--create")
    assert kings.games() == games


@needs_namespaces
@pytest.mark.parametrize("keepalive", [False, True])
def test_a_name_that_moves_to_another_address_is_followed(kings, mock, keepalive):
    """A container that restarts can get a new address, and a rival its old one."""
    old = mock(host="127.0.0.2", keepalive=keepalive)
    new = mock(host="127.0.0.3", port=old.port)
    opponent = mock()
    between_games = opponent.hold(on="ping", nth=2)
    hosts = kings.directory / "hosts"
    hosts.write_text("127.0.0.2 team\n")
    with_hosts = ["unshare", "--map-root-user", "--mount", "sh", "-c",
                  'mount --bind hosts /etc/hosts && exec "$@"', "sh"]
    run = kings.start("run", "--format=gauntlet", f"team=team:{old.port}", opponent.url,
                      *SMALL, *PATIENT, prefix=with_hosts)
    reach(run, between_games)
    with hosts.open("r+") as file:
        file.write("127.0.0.3 team\n")
    old.hang_up()
    between_games.release()
    run.finish()
    assert [[call.kind for call in bot.requests].count("start") for bot in (old, new)] == [1, 1]
    assert kings.faults() == []


@needs_namespaces
def test_a_referee_in_another_container_is_refused(kings, mock):
    bot = mock()
    held = bot.hold(on="start", nth=2)
    words = ["run", f"bot={bot.url}", "reference", *SMALL, *PATIENT]
    run = kings.start(*words, prefix=IN_A_CONTAINER)
    reach(run, held)
    assert "in use by another referee" in kings(*words, code=2).stderr
    refused = kings("resume", prefix=IN_A_CONTAINER, code=2)
    assert "another referee (in another container)" in refused.stderr
    held.release()
    run.finish()
