"""An endpoint holds one game at a time and a tournament has one referee. A database is shared."""
import pytest

import mockbot
from events import kill
from interruptions import PATIENT, SMALL, WAITING, announced


@pytest.mark.parametrize("alias", [
    "http://127.0.0.1:{}", "http://127.0.0.1:{}/", "127.0.0.1:{}", "http://localhost:{}",
    "http://LOCALHOST:{}", "http://0.0.0.0:{}", "http://[::ffff:127.0.0.1]:{}", "cmd@{}:true",
])
def test_two_names_for_one_endpoint_are_refused(kings, mock, alias):
    bot = mock()
    for command in ("run", "play"):
        run = kings(command, f"a={bot.url}", f"b={alias.format(bot.port)}", code=2)
        assert "duplicate endpoint" in run.stderr and str(bot.port) in run.stderr
    assert bot.requests == [] and list(kings.directory.iterdir()) == []


def test_a_bot_cannot_be_its_own_replica(kings, mock):
    bot = mock()
    run = kings("run", f"a={bot.url},http://localhost:{bot.port}", "reference", code=2)
    assert "duplicate endpoint" in run.stderr


@pytest.mark.parametrize("ending", ["finished", "killed"])
def test_two_referees_never_share_an_endpoint(kings, mock, ending):
    bot = mock()
    held = bot.hold() if ending == "finished" else bot.fail("hang")
    first = kings.start("run", bot.url, "reference", "--pairs=1", *PATIENT)
    first.wait_until(held.reached.is_set)
    requests = len(bot.requests)
    words = [f"http://localhost:{bot.port}", "random", "--db=other.db"]
    for command in ("run", "play"):
        refused = kings(command, *words, env={"TMPDIR": str(kings.directory)}, code=2)
        assert f"another referee (process {first.pid})" in refused.stderr
    assert len(bot.requests) == requests and not (kings.directory / "other.db").exists()
    if ending == "finished":
        held.release()
        first.finish()
    else:
        kill(first)
    kings("play", *words)
    assert bot.overlaps == kings.faults() == kings.faults("other.db") == []


def test_resume_does_not_take_an_endpoint_that_is_in_use(kings, mock):
    a, b = mock(asleep="refusing"), mock(asleep="refusing")
    kings("run", a.url, b.url, "--pairs=1", "--grace=0", code=4)
    other = kings.start("run", a.url, "reference", "--db=other.db", *PATIENT)
    other.wait_for(WAITING)
    assert f"another referee (process {other.pid})" in kings("resume", code=2).stderr


def test_a_bot_that_another_referee_started_is_taken(kings, mock):
    opponent = mock()
    held = opponent.hold()
    address = "cmd:echo $PORT >port; " + mockbot.command().removeprefix("cmd:")
    first = kings.start("play", f"mine={address}", opponent.url, "--timeout=600000")
    first.wait_until(held.reached.is_set)
    port = int((kings.directory / "port").read_text())
    assert "another referee" in kings("play", f"127.0.0.1:{port}", "random", code=2).stderr


@pytest.mark.parametrize("db", ["arena.db", "link.db"])
def test_two_referees_never_run_one_tournament(kings, db):
    (kings.directory / "link.db").symlink_to("arena.db")
    # Started bots only, so that nothing but the tournament's own lock stands in the way.
    gated = "cmd:until [ -e go ]; do sleep 0.05; done; " + mockbot.command().removeprefix("cmd:")
    first = kings.start("run", f"gated={gated}", "reference", "--name=final", "--pairs=2", *SMALL)
    first.wait_for("games to play")
    for words in (["resume"], ["resume", "final"]):
        refused = kings(*words, "--db", db, code=2)
        assert f"another referee (process {first.pid})" in refused.stderr
    again = kings("run", "reference", "random", "--name=final", "--db", db, code=2)
    assert "already has a tournament" in again.stderr
    (kings.directory / "go").touch()
    assert len(announced(first.finish())) == len(kings.games()) == 4


@pytest.mark.parametrize("database", ["old", "new", "new", "new"])
def test_referees_share_a_database(kings, database):
    if database == "old":
        kings("play", "reference", "random")
    words = ["run", "reference", "random", "--pairs=10", *SMALL]
    runs = [kings.start(*words) for _ in range(4)]
    told = [game for run in runs for game, _ in announced(run.finish())]
    assert len(set(told)) == 80 and kings.faults() == []
    tournaments = kings.query("SELECT games, planned_games FROM tournament_history")
    assert tournaments == [{"games": 20, "planned_games": 20}] * 4
    copies = kings.query("""SELECT count(DISTINCT tournament) AS count FROM game_history
                            WHERE kind != 'play' GROUP BY first, pair, moves""")
    assert copies == [{"count": 4}] * 20


def test_a_running_referee_does_not_keep_others_from_the_database(kings, mock):
    late = mock(asleep="refusing")
    first = kings.start("run", late.url, "reference", "--name=slow", "--pairs=1", *PATIENT)
    first.wait_for(WAITING)
    kings("run", "reference", "random", "--name=quick", "--pairs=1")
    kings("standings", "--tournament=slow")
    late.wake()
    first.finish()
    assert [game["tournament"] for game in kings.games()] == ["quick", "quick", "slow", "slow"]
