"""What a started bot prints."""
import mockbot

BOT = mockbot.command().removeprefix("cmd:")
LIMIT = 8 << 20


def test_a_log_keeps_its_start_and_its_end_within_the_limit(kings):
    flood = f"echo first; yes | head -c {3 * LIMIT}; echo last"
    # A file may not pass the limit even for a moment.
    kings("play", f"loud=cmd:{flood}; exec {BOT}", "reference",
          prefix=["prlimit", f"--fsize={LIMIT}"])
    log = kings.log("loud")
    assert log.startswith("first\ny\n") and "y\nlast\n" in log and "/play" in log
    assert log.count("its middle was cut out") == 1 and len(log) <= LIMIT
    assert kings.faults() == []


def test_a_bot_that_prints_without_end_plays_on_and_is_stopped(kings):
    kings("run", f"loud=cmd:yes >&2 & exec {BOT}", "reference", "--pairs=1", "--timeout=60000")
    assert len(kings.games()) == 2 and kings.faults() == []
    assert 0 < len(kings.log("loud")) <= LIMIT


def test_last_words_after_a_flood_are_shown(kings):
    run = kings("play", f"loud=cmd:yes | head -c {2 * LIMIT}; echo oops; exit 3", "random", code=4)
    assert run.stderr.rstrip().endswith("y\noops")


def test_a_log_that_cannot_grow_does_not_hurt_its_bot(kings):
    kings("play", f"loud=cmd:yes | head -c {LIMIT}; exec {BOT}", "reference",
          prefix=["prlimit", f"--fsize={1 << 20}"])
    assert len(kings.games()) == 1 and kings.faults() == []
