"""However a run is cut short, resuming it gives the games of an unbroken one."""
import os
import random
import signal
import time

import pytest

import mockbot
from events import kill
from interruptions import BLOCKED, PATIENT, SMALL, WAITING
from interruptions import announced, assert_as_if_unbroken, resume_command, stored, write_lock


@pytest.fixture
def latecomer(mock):
    """No tournament with this bot in it can end before the test wakes it."""
    return mock(asleep="refusing", keepalive=True)


def tournament(latecomer, pairs):
    return ["run", "reference", "a=random", "b=random", "c=random", f"late={latecomer.url}",
            f"--pairs={pairs}", *SMALL, *PATIENT]


def await_games(run, count):
    run.wait_until(lambda: len(announced(run)) >= count or WAITING in run.stderr)


@pytest.mark.parametrize("seed", range(3))
def test_kill_9_at_seeded_moments(kings, latecomer, seed):
    rng, words, told = random.Random(seed), tournament(latecomer, pairs=15), []
    for cycle in range(6):
        begun = kings.query("SELECT * FROM tournament_history")
        run = kings.start(*(["resume"] if begun else words))
        if cycle % 3:  # the other kills fall during start-up
            await_games(run, rng.randint(1, 20))
        time.sleep(rng.uniform(0, 0.03))
        kill(run)
        told += announced(run)
        assert set(told) <= set(stored(kings))
    before = kings.games()
    latecomer.wake()
    told += announced(kings("resume"))
    assert len(told) == len(dict(told))
    assert stored(kings)[:len(before)] == [(game["id"], game["winner"]) for game in before]
    assert_as_if_unbroken(kings, words)


def test_a_game_that_could_not_be_committed_is_not_announced(kings, latecomer):
    words = tournament(latecomer, pairs=1)
    run = kings.start(*words)
    run.wait_for(WAITING)
    with write_lock(kings):
        latecomer.wake()
        run.wait_for(BLOCKED)
        run.wait_until(lambda: len(latecomer.calls("start")) == 8)
        kill(run)
    assert announced(run) == stored(kings)
    assert len(announced(kings("resume"))) == 8
    assert_as_if_unbroken(kings, words)


@pytest.mark.parametrize("number, name, db", [
    (signal.SIGINT, "final", "arena.db"),
    (signal.SIGINT, "Bob's $big night", "my event.db"),
    (signal.SIGINT, "-dashed", "arena.db"),
    (signal.SIGTERM, "final", "arena.db"),
])
def test_ctrl_c_prints_a_resume_command_that_works(kings, latecomer, number, name, db):
    words = tournament(latecomer, pairs=8)
    elsewhere = [] if db == "arena.db" else ["--db", db]
    run = kings.start(*words, f"--name={name}", *elsewhere, start_new_session=True)
    await_games(run, 1)
    os.killpg(run.pid, number)  # as a terminal does
    run.finish(128 + number)
    assert announced(run) == stored(kings, db)
    assert "restarting" not in run.stderr
    latecomer.wake()
    assert "Rank" in kings.shell(resume_command(run)).stdout
    assert_as_if_unbroken(kings, words, db)


def test_ctrl_c_does_not_wait_for_a_bot_that_is_thinking(kings, mock):
    bot = mock()
    thinking = bot.fail("hang", nth=2)
    words = ["run", f"bot={bot.url}", "reference", "--pairs=1", *SMALL, *PATIENT]
    run = kings.start(*words, start_new_session=True)
    run.wait_until(thinking.reached.is_set)
    os.killpg(run.pid, signal.SIGINT)
    run.finish(130)
    assert kings.games() == []
    kings.shell(resume_command(run))
    assert_as_if_unbroken(kings, words)


FILLING = ["run", "reference", "random", "--pairs=250", *SMALL]


def disk_of(kib):
    return ["prlimit", f"--fsize={kib * 1024}"]


@pytest.mark.parametrize("spare_kib", [20, 70, 130])
@pytest.mark.long
def test_a_full_disk_leaves_a_database_that_resumes(kings, spare_kib):
    kings("play", "reference", "random", "--db=least.db")
    kib = (kings.directory / "least.db").stat().st_size // 1024 + spare_kib
    run = kings(*FILLING, prefix=disk_of(kib), code=4)
    assert "arena.db" in run.stderr and "space" in run.stderr
    still_full = kings("resume", prefix=disk_of(kib), code=4)
    assert announced(run) + announced(still_full) == stored(kings)
    kings.shell(resume_command(run))
    assert_as_if_unbroken(kings, FILLING)


@pytest.mark.parametrize("kib", [0, 10])
def test_a_disk_too_full_to_begin_leaves_nothing_in_the_way(kings, kib):
    words = ["run", "reference", "random", "--pairs=1", "--name=final", *SMALL]
    assert "space" in kings(*words, prefix=disk_of(kib), code=4).stderr
    kings(*words)
    assert_as_if_unbroken(kings, words)


def test_resume_shows_the_stored_commands_before_it_runs_them(kings, latecomer):
    address = mockbot.command() + " # \x1b[2J"
    run = kings.start("run", f"mine={address}", f"late={latecomer.url}", "--pairs=1", *PATIENT)
    run.wait_for(WAITING)
    run.signal(signal.SIGINT)
    run.finish(130)
    latecomer.wake()
    shown = kings("resume").stderr.partition("games to play")[0]
    assert f"mine={mockbot.command()}" in shown and str(kings.directory) in shown
    assert "\x1b" not in shown
    assert "cmd:" in kings("resume", "--help").stdout


def test_resume_needs_neither_the_openings_file_nor_the_same_directory(kings, latecomer):
    (kings.directory / "elsewhere").mkdir()
    (kings.directory / "bot.sh").write_text(mockbot.command().removeprefix("cmd:"))
    openings = kings.directory / "openings.txt"
    openings.write_text("11 3|4 9|9\n")
    run = kings.start("run", "mine=cmd:sh bot.sh", latecomer.url, "--openings=openings.txt",
                      *PATIENT)
    run.wait_for(WAITING)
    kill(run)
    openings.unlink()
    latecomer.wake()
    kings.shell("cd elsewhere && kings resume --db ../arena.db")
    assert [(game["size"], game["first_start"]) for game in kings.games()] == [(11, "3|4")] * 2
    assert kings.faults() == []


def break_off_in(kings, folder, bot, latecomer):
    """Leaves arena.db with an unfinished tournament that began in `folder`."""
    (kings.directory / folder).mkdir()
    (kings.directory / folder / "bot.sh").write_text(mockbot.command().removeprefix("cmd:"))
    run = kings.start("run", bot, latecomer.url, "--db=../arena.db", "--name=cup", "--pairs=1",
                      *PATIENT, prefix=["env", f"--chdir={folder}"])
    run.wait_for(WAITING)
    kill(run)
    latecomer.wake()


@pytest.mark.parametrize("bot", ["mine=cmd:sh bot.sh", "mine=learner:memory=mine.memory"])
def test_no_other_folder_stands_in_for_a_missing_one(kings, latecomer, bot):
    break_off_in(kings, "disk", bot, latecomer)
    (kings.directory / "bot.sh").write_text("touch impostor")
    (kings.directory / "disk").rename(kings.directory / "unmounted")
    before = kings.dump()
    for words in ["resume"], ["run", "reference", "random", "--resume"]:
        assert "--directory" in kings(*words, code=2).stderr
    assert kings.dump() == before
    (kings.directory / "unmounted").rename(kings.directory / "disk")
    kings("resume")
    assert len(kings.games()) == 2 and kings.faults() == []
    assert not {"impostor", "mine.memory"} & {path.name for path in kings.directory.iterdir()}


def test_a_folder_that_has_moved_can_be_named(kings, latecomer):
    break_off_in(kings, "disk", "mine=cmd:sh bot.sh", latecomer)
    (kings.directory / "disk").rename(kings.directory / "moved")
    assert f"in {kings.directory}/moved" in kings("resume", "--directory=moved").stderr
    (kings.directory / "moved").rename(kings.directory / "again")
    final = ["run", "--from=cup", "--pairs=1"]
    assert "--directory" in kings(*final, code=2).stderr
    kings(*final, "--directory=again")
    assert len(kings.games()) == 4 and kings.faults() == []


def test_shipped_bots_need_no_folder(kings, latecomer):
    break_off_in(kings, "disk", "search:nodes=100", latecomer)
    (kings.directory / "disk").rename(kings.directory / "gone")
    kings("resume")
    assert kings.query("SELECT directory FROM tournaments") == [
        {"directory": f"{kings.directory}/disk"}]


def test_resuming_a_finished_tournament_changes_nothing(kings):
    kings("run", "reference", "random", "--pairs=1")
    games = kings.games()
    assert "nothing to resume" in kings("resume").stderr
    assert kings.games() == games
