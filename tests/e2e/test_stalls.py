"""When the referee is held up or short of something, no bot pays for it."""
import contextlib
import os
import random
import resource
import signal
import subprocess
import time

import pytest

from driver import Kings, wait_until
from interruptions import BLOCKED, PATIENT, SMALL, WAITING
from interruptions import announced, assert_as_if_unbroken, assert_same_results, write_lock
from mockbot import MockBot, Rule
from replies import FAULTS, STYLES, hang

pytestmark = pytest.mark.long

STALL_SECONDS, LOCK_SECONDS = 2, 10


def tournament(bot, pairs=4, timeout_ms=500):
    return ["run", f"mock={bot.url}", "reference", "a=random", "b=random", f"--pairs={pairs}",
            f"--timeout={timeout_ms}", *SMALL]


def stall(kings, during=None, after=None, seconds=STALL_SECONDS):
    """A mock's reply that stops the referee, and answers during the stall or after it."""
    def reply(call):
        run = wait_until(lambda: kings.runs)[0]
        run.signal(signal.SIGSTOP)
        try:
            if during:
                during(call)
            time.sleep(seconds)
        finally:
            run.signal(signal.SIGCONT)
        if after:
            after(call)
    return reply


@pytest.mark.parametrize("seed", range(4))
def test_sigstop_at_seeded_moments(kings, mock, seed):
    """The mock only picks the moments. The other bots' games are caught wherever they are.

    Each stall outlasts the time limit. The limit is the usual one, because under a short one a busy
    machine can starve a bot, which then loses on time as it should.
    """
    bot = mock(keepalive=seed % 2 == 1)
    stalls = [bot.fail(stall(kings, during=STYLES["plain"], seconds=3.5), on=None, nth=nth)
              for nth in random.Random(seed).sample(range(1, 100), 2)]
    kings(*tournament(bot, timeout_ms=3000))
    assert all(rule.reached.is_set() for rule in stalls)
    assert bot.overlaps == []
    assert_as_if_unbroken(kings, tournament(bot, timeout_ms=600000))


@pytest.mark.parametrize("on, when, style", [
    ("ping", "during", "plain"),
    ("start", "during", "plain"),
    ("play", "during", "plain"),
    ("play", "during", "slash_redirect"),
    ("play", "during", "largest"),
    ("play", "after", "plain"),
])
def test_sigstop_while_a_reply_is_held(kings, mock, on, when, style):
    bot = mock(style=style, keepalive=True)
    answer = STYLES[style]
    first_hop = stall(kings, **{when: answer})
    rule = bot.fail(lambda call: (answer if call.hops else first_hop)(call), on=on)
    run = kings("play", bot.url, "reference", "--size=8", "--timeout=500")
    assert rule.reached.is_set() and "absent" not in run.stderr
    assert len(kings.games()) == 1 and kings.faults() == [] and bot.overlaps == []
    assert kings.query("SELECT * FROM move_history WHERE reply_ms > 500") == []


def test_a_stall_does_not_excuse_a_bot_that_never_answers(kings, mock):
    bot = mock()
    bot.fail(stall(kings, after=hang))
    game = kings.play(f"mute={bot.url}", "reference", "--timeout=500")
    assert (game["loser"], game["reason"]) == ("mute", "timeout")


@pytest.mark.parametrize("pings", [1, 2])
def test_a_stall_does_not_use_up_the_grace(kings, mock, pings):
    """The second ping is the last that fits in the grace."""
    bot = mock()
    bot.fail("error_500", on="ping", always=True)

    def recover(call):
        FAULTS["error_500"](call)
        bot.heal()

    bot.rules.insert(0, Rule(stall(kings, during=recover), "ping", 1 + pings, False))
    run = kings("play", bot.url, "reference", "--grace=1.49")
    assert WAITING in run.stderr and "is back" in run.stderr
    assert len(kings.games()) == 1 and kings.faults() == []


def test_the_grace_is_waited_out_after_a_stall(kings, mock):
    bot = mock(asleep="refusing")
    run = kings.start("play", bot.url, "reference", f"--grace={STALL_SECONDS}")
    run.wait_for(WAITING)
    run.signal(signal.SIGSTOP)
    time.sleep(STALL_SECONDS)
    refused = bot.fail("error_500", on="ping")
    bot.wake()
    run.signal(signal.SIGCONT)
    run.finish()
    assert refused.reached.is_set() and kings.faults() == []


def test_a_bot_is_pinged_once_more_when_the_grace_has_ended(kings, mock):
    bot = mock()
    bot.fail("error_500", on="ping")
    assert kings.play(bot.url, "reference", "--grace=0")["reason"] != "absent"


def test_loaded_cpus(kings):
    words = ["run", "reference", "a=random", "b=random", "c=random", "--pairs=4", "--timeout=500",
             *SMALL]
    with contextlib.ExitStack() as stack:
        for _ in range(2 * len(os.sched_getaffinity(0))):
            # It ends by itself if the test is killed.
            burner = subprocess.Popen(["sh", "-c", f"while kill -0 {os.getpid()}; do :; done"])
            stack.enter_context(burner)
            stack.callback(burner.kill)
        kings(*words)
    assert_as_if_unbroken(kings, words)


def test_the_write_lock_held_from_a_shell(kings, mock):
    bot = mock(asleep="refusing")
    run = kings.start(*tournament(bot))
    run.wait_for(WAITING)
    with write_lock(kings):
        before = announced(run)
        bot.wake()
        time.sleep(LOCK_SECONDS)
        run.wait_for(BLOCKED)
        run.wait_until(lambda: len(bot.calls("start")) == 24, "play to go on under the lock")
        assert announced(run) == before
    assert len(announced(run.finish())) == 48
    assert_as_if_unbroken(kings, tournament(bot))


def crowd(mock):
    bots = [f"m{number}={mock(keepalive=number % 2 == 1).url}" for number in range(6)]
    return ["run", *bots, "reference", "random", "--pairs=1", "--grace=0", *SMALL]


@pytest.fixture(scope="module")
def unlimited(tmp_path_factory):
    """The database of a crowd that had all the descriptors it wanted."""
    with contextlib.ExitStack() as stack:
        words = crowd(lambda **options: stack.enter_context(contextlib.closing(MockBot(**options))))
        kings = stack.enter_context(contextlib.closing(Kings(tmp_path_factory.mktemp("crowd"))))
        kings(*words)
        return kings.directory / "arena.db"


@pytest.mark.parametrize("limit", [8, 10, 12, 14, 16, 20, 22, 24, 26, 28, 32, 48])
def test_a_low_open_file_limit_blames_no_bot(kings, mock, unlimited, limit):
    words = crowd(mock)
    run = kings(*words, prefix=["prlimit", f"--nofile={limit}"], code=None)
    assert "absent" not in run.stderr and kings.faults() == []
    if run.code != 0:
        assert run.code == 4 and limit < 32, run.stderr
        assert "ulimit -n" in run.stderr or "too many open files" in run.stderr.lower()
        kings(*(["resume"] if kings.query("SELECT * FROM tournament_history") else words))
    assert_same_results(kings, unlimited)


def test_a_game_that_runs_out_of_descriptors_is_played_again(kings, mock):
    bot = mock()
    held = bot.hold(nth=2)
    words = ["run", f"mock={bot.url}", "reference", "--pairs=2", *SMALL, *PATIENT]
    run = kings.start(*words)
    run.wait_until(held.reached.is_set)
    usual = resource.prlimit(run.pid, resource.RLIMIT_NOFILE)
    resource.prlimit(run.pid, resource.RLIMIT_NOFILE, (3, usual[1]))
    held.release()
    run.wait_for("short of sockets")
    resource.prlimit(run.pid, resource.RLIMIT_NOFILE, usual)
    assert "absent" not in run.finish().stderr
    assert_as_if_unbroken(kings, words)
