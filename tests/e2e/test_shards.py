"""`run --shard` and `merge`."""
import os
import random
import shutil
import signal
import time

import pytest

import mockbot
from driver import DATA, ROOT, unwrapped
from events import kill
from interruptions import PATIENT, SMALL

pytestmark = pytest.mark.long

BOTS = ["reference", "a=random", "b=random", "c=random:seed=1"]
EVENT = ["--name", "cup", "--seed", 5, "--pairs", 3, "--sizes", "8-10"]
# Makes file permissions bind root too.
UNPRIVILEGED = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []


def play_shard(kings, number, count, *more, bots=BOTS, **options):
    return kings("run", *bots, *EVENT, "--shard", f"{number}/{count}", "--db", f"s{number}.db",
                 *more, **options)


def books(kings, db):
    """All that the views say, but for ids."""
    return [kings.query(sql, db=db) for sql in (
        "SELECT tournament, kind, round, first, first_version, second, second_version, pair, "
        "first_start, moves, winner, reason, detail, repeat FROM game_history "
        "ORDER BY 1, 3, 4, 6, 8",
        "SELECT * FROM leaderboard ORDER BY 1, 2, 3",
        "SELECT tournament, bot, ply, reason, detail, request, status FROM faults ORDER BY 1, 2, 3",
        "SELECT tournament, first, second, pair, note FROM voided_games ORDER BY 1, 2, 3, 4",
        "SELECT tournament, actor, action, bot, note FROM action_history ORDER BY 1, 2, 3",
        "SELECT * FROM pairings ORDER BY 1, 2, 3", "SELECT * FROM gate_history ORDER BY 1")]


@pytest.mark.parametrize("kind, count", [("round-robin", 3), ("round-robin", 1), ("gauntlet", 4)])
def test_merged_shards_are_the_unsharded_run(kings, kind, count):
    kings("run", *BOTS, *EVENT, "--format", kind)
    sizes = []
    for number in range(1, count + 1):
        play_shard(kings, number, count, "--format", kind)
        games = kings.games(f"s{number}.db")
        pairs = {(frozenset((game["first"], game["second"])), game["pair"]) for game in games}
        assert len(games) == 2 * len(pairs), "a pair was split"
        sizes.append(len(pairs))
    assert max(sizes) - min(sizes) <= 1 and 2 * sum(sizes) == len(kings.games())
    merge = kings("merge", "all.db", *(f"s{number}.db" for number in range(count, 0, -1)))
    assert "missing" not in merge.stdout and "lacks" not in merge.stdout
    assert books(kings, "all.db") == books(kings, "arena.db")
    assert kings("standings", "--db", "all.db", "--json").json()["finished"]
    kings("verify", "--db", "all.db")


def test_merging_again_changes_nothing(kings):
    for number in 1, 2:
        play_shard(kings, number, 2)
    kings("merge", "all.db", "s1.db", "s2.db")
    before = kings.dump("all.db")
    assert "Added 0 games" in kings("merge", "all.db", "s2.db", "all.db", "s1.db").stdout
    assert kings.dump("all.db") == before


def test_missing_shards_are_named_and_resume_plays_them(kings):
    kings("run", *BOTS, *EVENT)
    for number in 1, 3:
        play_shard(kings, number, 4)
    merge = kings("merge", "s1.db", "s3.db")
    assert "missing these of its 4 shards: 2, 4" in merge.stdout
    kings.shell(merge.stdout.splitlines()[-1])
    assert books(kings, "s1.db") == books(kings, "arena.db")
    play_shard(kings, 2, 4)
    assert "Added 0 games" in kings("merge", "s1.db", "s2.db").stdout
    assert books(kings, "s1.db") == books(kings, "arena.db")


def test_a_killed_shard_resumes_when_run_again(kings):
    stuck = mockbot.command("--fault", "hang", "--on", "start", "--nth", 2, "--once-file", "hung")
    words = ["run", "reference", f"stuck={stuck}", "--name", "cup", "--pairs", 4, *SMALL, *PATIENT]
    shard = kings.start(*words, "--shard", "1/2", "--db", "s1.db")
    shard.wait_for(r"game 1:")
    shard.wait_until((kings.directory / "hung").exists)
    kill(shard)
    (first,) = kings.games("s1.db")
    kings(*words)
    kings("merge", "all.db", "s1.db")
    for number in 1, 2:
        kings(*words, "--shard", f"{number}/2", "--db", f"s{number}.db")
    assert kings.games("s1.db")[0] == first
    kings("merge", "all.db", "s1.db", "s2.db")
    assert books(kings, "all.db") == books(kings, "arena.db")


@pytest.mark.parametrize("count, more, bots, cause", [
    (2, ["--seed", 6], BOTS, "--seed 6"), (2, ["--pairs", 2], BOTS, "--pairs 2"),
    (2, ["--timeout", 999], BOTS, "--timeout 999"), (2, ["--sizes", 8], BOTS, "--sizes 8"),
    (2, ["--openings", "random"], BOTS, "--openings random"), (3, [], BOTS, "3 shards"),
    (2, [], BOTS[:3], "3 bots"), (2, [], [*BOTS[:3], "c=random:seed=2"], "c=random:seed=2")])
def test_shards_that_differ_are_refused(kings, count, more, bots, cause):
    play_shard(kings, 1, 2)
    play_shard(kings, 2, count, *more, bots=bots)
    assert cause in kings("merge", "all.db", "s1.db", "s2.db", code=2).stderr
    assert not (kings.directory / "all.db").exists()
    before = kings.dump("s1.db")
    assert cause in kings("merge", "s1.db", "s2.db", code=2).stderr
    assert cause in play_shard(kings, 1, count, *more, bots=bots, code=2).stderr
    assert kings.dump("s1.db") == before


def test_what_cannot_be_sharded_is_refused(kings, dead_url):
    for words, cause in [(["--shard", "1/2", "--seed", 1], "--name and --seed"),
                         (["--shard", "1/2", "--name", "x"], "--name and --seed"),
                         *(([*EVENT, "--shard", bad], "I/N") for bad in ("0/2", "3/2", "2", "a/b")),
                         ([*EVENT, "--shard", "1/2", "--format", "swiss"], "cannot be sharded"),
                         ([*EVENT, "--shard", "1/2", f"far={dead_url}"], "given by URL")]:
        assert cause in kings("run", *BOTS, *words, code=2).stderr
    assert not (kings.directory / "arena.db").exists()
    play_shard(kings, 1, 2)
    assert "--db of its own" in play_shard(kings, 2, 2, "--db", "s1.db", code=2).stderr
    assert "only a shard" in kings("withdraw", "a", "--db", "s1.db", code=2).stderr


def make_history(kings, mock, db, prefix):
    broken = mock()
    broken.fail("error_500", always=True)
    small = ["--db", db, "--pairs", 1, "--sizes", 8]
    kings("run", *BOTS, f"bad={broken.url}", "--format", "swiss", "--name", f"{prefix}-swiss",
          *small)
    kings("void", 1, "--note", f"{prefix} disputed", "--db", db)
    kings("resume", "--db", db)
    kings("run", *BOTS[:3], "--format", "knockout", "--name", f"{prefix}-final", *small)
    kings("gate", "m@2=reference", "m@1=random", "--elo0", -200, "--name", f"{prefix}-gate",
          "--db", db, "--sizes", 8, code=None)


def test_whole_histories_are_joined(kings, mock):
    make_history(kings, mock, "east.db", "east")
    make_history(kings, mock, "west.db", "west")
    kings("merge", "all.db", "east.db", "west.db")
    assert books(kings, "all.db") == [east + west for east, west in
                                      zip(books(kings, "east.db"), books(kings, "west.db"))]
    assert all(books(kings, "all.db"))
    times = "SELECT count(*), round(sum(reply_ms), 3) AS total FROM move_history"
    assert kings.query(times, db="all.db")[0]["total"] == pytest.approx(
        sum(kings.query(times, db=db)[0]["total"] for db in ("east.db", "west.db")))
    assert {row["state"] for row in kings("tournaments", "--db", "all.db", "--csv").csv()} == \
        {"finished"}
    kings("verify", "--db", "all.db")
    before = kings.dump("all.db")
    kings("merge", "all.db", "west.db", "east.db")
    assert kings.dump("all.db") == before


def test_tournaments_that_only_share_a_name_are_both_kept(kings):
    for db in "east.db", "west.db":
        kings("run", *BOTS[:2], "--pairs", 1, "--seed", 1, "--db", db)
        kings("play", *BOTS[:2], "--db", db)
    assert "now called round-robin-1~" in kings("merge", "all.db", "east.db", "west.db").stdout
    assert len({game["tournament"] for game in kings.games("all.db")}) == 4
    assert len(kings.games("all.db")) == 6


def test_a_copy_that_went_on_brings_its_changes(kings):
    kings("run", *BOTS[:3], *EVENT)
    kings("merge", "all.db", "arena.db")
    shutil.copy(kings.directory / "arena.db", kings.directory / "old.db")
    kings("void", 2, "--note", "again")
    kings("add", "late=random")
    kings("withdraw", "b")
    kings("resume")
    kings("merge", "all.db", "arena.db", "old.db")
    assert books(kings, "all.db") == books(kings, "arena.db")
    kings("verify", "--db", "all.db")
    kings("add", "other=random", "--db", "old.db")
    assert "different entrants" in kings("merge", "all.db", "old.db", code=2).stderr
    assert books(kings, "all.db") == books(kings, "arena.db")


def test_a_fixture_played_differently_on_both_sides_is_kept_as_void(kings):
    moody = "moody=" + mockbot.command("--fault", "error_500", "--once-file", "failed")
    words = ["run", "reference", moody, "--name", "cup", "--seed", 1, "--pairs", 1, "--shard=1/1"]
    kings(*words, "--db", "s1.db")
    kings(*words, "--db", "s2.db")
    for _ in range(2):
        kings("merge", "all.db", "s1.db", "s2.db")
        assert kings.outcomes("all.db") == kings.outcomes("s1.db") != kings.outcomes("s2.db")
        assert len(kings.query("SELECT * FROM voided_games", db="all.db")) == 1


def test_a_bad_input_is_refused_before_anything_is_merged(kings):
    play_shard(kings, 1, 2)
    (kings.directory / "notes.db").write_text("not a database")
    for name in "notes.db", "gone.db":
        assert name in kings("merge", "all.db", "s1.db", name, code=2).stderr
    assert not (kings.directory / "all.db").exists()


def test_a_damaged_input_is_refused_before_anything_is_merged(kings):
    for number in 1, 2:
        play_shard(kings, number, 2)
    (moves,) = kings.query("SELECT (rootpage - 1) * page_size AS at FROM sqlite_schema, "
                           "pragma_page_size WHERE name = 'moves'", db="s2.db")
    with open(kings.directory / "s2.db", "r+b") as file:
        file.seek(moves["at"])
        file.write(b"\xa5" * 100)
    assert "s2.db is damaged" in kings("merge", "all.db", "s1.db", "s2.db", code=4).stderr
    assert not (kings.directory / "all.db").exists()


@pytest.mark.parametrize("read_only", [False, True])
def test_inputs_are_only_read_even_if_they_are_of_format_1(kings, read_only):
    folder = kings.directory / "in"
    folder.mkdir()
    kings("run", *BOTS, *EVENT, "--db", "new.db")
    shutil.copyfile(kings.directory / "new.db", folder / "new.db")
    for path in folder / "old.db", kings.directory / "old.db":
        shutil.copyfile(DATA / "format-1-rich.sqlite", path)
    before = {path: path.read_bytes() for path in folder.iterdir()}
    if read_only:
        for path in *before, folder:
            path.chmod(0o555)
        kings("resume", "--db", "in/new.db", prefix=UNPRIVILEGED, code=4)
    for _ in range(2):
        kings("merge", "all.db", "in/old.db", "in/new.db", prefix=UNPRIVILEGED)
    folder.chmod(0o755)
    assert {path: path.read_bytes() for path in folder.iterdir()} == before
    for view in "game_history", "voided_games", "action_history", "gate_history", "faults":
        old = kings.query(f"SELECT * FROM {view}", db="old.db")
        merged = kings.query(f"SELECT * FROM {view} WHERE tournament <> 'cup'", db="all.db")
        assert all(was.items() <= now.items() for was, now in zip(old, merged, strict=True))
    assert len(kings.games("all.db")) == len(kings.games("old.db")) + len(kings.games("new.db"))
    kings("verify", "--db", "all.db")


@pytest.mark.parametrize("inputs", [["s1.db", "s2.db"], ["all.db", "s1.db", "s2.db"]])
def test_an_empty_out_is_merged_into(kings, inputs):
    kings("run", *BOTS, *EVENT)
    for number in 1, 2:
        play_shard(kings, number, 2)
    (kings.directory / "all.db").touch()
    kings("merge", "all.db", *inputs)
    assert books(kings, "all.db") == books(kings, "arena.db")


def test_a_killed_merge_is_finished_by_the_same_command(kings):
    kings("run", *BOTS, *EVENT)
    for number in 1, 2, 3:
        play_shard(kings, number, 3)
    chance = random.Random(1)
    for turn in range(8):
        out = f"all-{turn}.db"
        words = ["merge", out, "s1.db", "s2.db", "s3.db"]
        merge = kings.start(*words)
        while not (kings.directory / out).exists():
            assert merge.process.poll() in (None, 0), merge.stderr
        time.sleep(chance.uniform(0, 0.005 * turn))
        merge.signal(signal.SIGKILL)
        merge.finish(None)
        if kings.games(out):
            kings("verify", "--db", out)
        kings(*words)
        assert books(kings, out) == books(kings, "arena.db")


def test_a_shard_that_is_taken_for_out_gets_a_warning(kings):
    kings("run", *BOTS, *EVENT)
    for number in 1, 2, 3:
        play_shard(kings, number, 3)
    assert "Warning: merging into s1.db, which holds shard 1/3 of cup" in \
        unwrapped(kings.shell("kings merge s?.db").stderr)
    assert kings.shell("kings merge all.db s?.db").stderr == ""
    assert kings.shell("kings merge all.db s?.db").stderr == ""
    assert books(kings, "all.db") == books(kings, "s1.db") == books(kings, "arena.db")


def test_the_manuals_gnu_parallel_line(kings):
    line, = [line for line in (ROOT / "docs" / "cluster.md").read_text().splitlines()
             if line.startswith("parallel ")]
    kings.env["HOME"] = str(kings.directory)
    kings.shell(line)
    kings.shell(line.split("parallel ")[1].split(" --shard")[0] + " --db whole.db")
    assert books(kings, "league.db") == books(kings, "whole.db")
