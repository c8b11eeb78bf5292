"""No started bot outlives the referee."""
import contextlib
import os
import signal
import uuid
from pathlib import Path
from shlex import quote

import pytest

import mockbot
from driver import is_running, wait_until
from interruptions import PATIENT, SMALL, assert_as_if_unbroken

BOT = mockbot.command().removeprefix("cmd:")
DEAF = f"trap '' TERM INT HUP; {BOT}; :"
# The closing ":" keeps a shell from replacing itself with the bot.
ADDRESSES = {
    "shipped": "reference",
    "behind_sh": f"cmd:sh -c {quote(f'{BOT}; :')}; :",
    "ignoring_sigterm": f"cmd:{DEAF}",
    "backgrounded": f"cmd:{BOT} &",
    "setsid": f"cmd:setsid {BOT}; :",
    "deaf_daemon": f"cmd:(setsid sh -c {quote(DEAF)} &)",
    "with_a_stray_child": f"cmd:setsid sleep 600 & exec {BOT}",
}


class Family:
    """Finds a referee's descendants, wherever they have gone, by a mark in their environment."""

    def __init__(self):
        self.env = {"KINGS_TEST_FAMILY": uuid.uuid4().hex}

    def alive(self):
        mark, found = self.env["KINGS_TEST_FAMILY"].encode(), []
        for path in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError):
                if mark in (path / "environ").read_bytes() and is_running(path.name):
                    found.append(int(path.name))
        return found


@pytest.fixture
def family():
    family = Family()
    yield family
    for pid in family.alive():
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)


@pytest.mark.parametrize("ending", ["finished", "SIGINT", "SIGKILL"])
@pytest.mark.parametrize("kind", ADDRESSES)
def test_a_bot_ends_with_the_referee(kings, mock, family, kind, ending):
    opponent = mock()
    held = opponent.hold(nth=2)
    run = kings.start("play", f"bot={ADDRESSES[kind]}", opponent.url, "--timeout=600000",
                      env=family.env, start_new_session=True)
    run.wait_until(held.reached.is_set)
    assert len(family.alive()) >= 3  # the referee, the keeper and the bot
    if ending == "finished":
        held.release()
        run.finish()
    elif ending == "SIGINT":
        os.killpg(run.pid, signal.SIGINT)
        run.finish(130)
    else:
        os.killpg(run.pid, signal.SIGKILL)
        run.finish(-signal.SIGKILL)
        wait_until(lambda: not family.alive(), "the bots to end")
    assert family.alive() == [] and kings.faults() == []


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_a_bot_that_is_still_starting_ends_too(kings, family, number):
    run = kings.start("run", "slow=cmd:touch begun; sleep 600", "reference", env=family.env,
                      prefix=["env", "--default-signal=HUP"])
    run.wait_until((kings.directory / "begun").exists)
    run.signal(number)
    run.finish(-number if number == signal.SIGKILL else 128 + number)
    wait_until(lambda: not family.alive(), "the bots to end")


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_a_signal_that_reaches_the_bots_first_is_nobodys_fault(kings, family, number):
    """As when a scheduler cancels a job."""
    stalling = mockbot.command("--fault", "hang", "--nth", 2, "--once-file", "stalled")
    words = ["run", f"bot={stalling}", "reference", "--name=cup", "--pairs=2", *SMALL, *PATIENT]
    run = kings.start(*words, env=family.env)
    run.wait_until((kings.directory / "stalled").exists)
    for pid in sorted(set(family.alive()) - {run.pid}, reverse=True):
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, number)
    run.wait_for("bot crashed")
    run.signal(signal.SIGTERM)
    run.finish(128 + signal.SIGTERM)
    assert family.alive() == [] and kings.faults() == []
    kings("resume", "cup")
    assert_as_if_unbroken(kings, words)


def test_a_bot_that_will_not_start_takes_the_others_down(kings, family):
    kings("run", f"deaf=cmd:{DEAF}", "reference", "broken=cmd:sleep 600 & exit 3", env=family.env,
          code=4)
    assert family.alive() == []


def test_a_crashed_bot_leaves_no_children_behind(kings, mock, family):
    crasher = mockbot.command("--fault", "crash", "--once-file", "crashed").removeprefix("cmd:")
    opponent = mock()
    held = opponent.hold(on="start", nth=2)
    address = f"cmd:setsid sleep 600 & echo $! >>children; {crasher}"
    run = kings.start("run", f"bot={address}", opponent.url, "--pairs=1", *PATIENT, env=family.env)
    run.wait_until(held.reached.is_set)
    old, new = (kings.directory / "children").read_text().split()
    assert not is_running(old) and is_running(new)
    held.release()
    run.finish()
    assert family.alive() == []
