"""One tournament with every kind of misbehaving bot in it, beside honest ones."""
import collections
import os

import mockbot
from certificates import self_signed
from replies import fixed

BOT = mockbot.command().removeprefix("cmd:")
HONEST = {"reference", "random", "secure", "loud"}


def test_each_rogue_hurts_only_itself(kings, mock):
    trusted = self_signed(kings.directory / "ca.pem")
    untrusted = self_signed(kings.directory / "other.pem")
    bots = {name: mock() for name in ["indented", "leaky", "garbled", "slow"]}
    bots["indented"].fail("indented", always=True)
    bots["leaky"].fail(fixed(b"Traceback: DB_PASSWORD=hunter2", 500), always=True)
    bots["garbled"].fail("bad_chunk", always=True)
    bots["slow"].fail("hang")
    bots["secure"] = mock(tls=trusted)
    bots["untrusted"] = mock(tls=untrusted)
    run = kings.start("run", "reference", "random", f"loud=cmd:yes & exec {BOT}",
                      *(f"{name}={bot.url}" for name, bot in bots.items()), "--pairs=1",
                      "--sizes=8", "--seed=1", "--grace=0", "--ca-file=ca.pem")
    run.wait_for("timeout")
    bots["slow"].hang_up()  # or the referee would wait a while for the late answer
    run.finish()

    reasons = collections.defaultdict(list)
    for fault in kings.faults():
        reasons[fault["bot"]].append(fault["reason"])
    assert reasons.pop("untrusted") == ["absent"] * 16 and reasons.pop("slow") == ["timeout"]
    assert {bot: set(found) for bot, found in reasons.items()} == {
        "indented": {"bad_reply"}, "leaky": {"bad_reply"}, "garbled": {"bad_reply"}}
    games = kings.games()
    assert len(games) == 9 * 8 and all(bot.overlaps == [] for bot in bots.values())
    for game in games:
        sides = {game["first"], game["second"]}
        if len(sides & HONEST) == 1 and "slow" not in sides:
            assert game["winner"] in HONEST
    assert os.path.getsize(kings.directory / "arena.db-logs" / "loud.log") <= 8 << 20
    kings("verify")
    kings("report")
    assert "hunter2" not in (kings.directory / "report.html").read_text()
