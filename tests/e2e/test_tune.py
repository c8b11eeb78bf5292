"""kings tune: what it finds, that a seed fixes it, and that it survives interruptions."""
import re
import shlex
import signal
import subprocess

import pytest

from driver import ROOT, control_codes, unwrapped

START = "forager:weights=start"
SMALL = ["--population", 8, "--pairs", 10, "--sizes", 8]
ENDLESS = ["--generations", 100000]


def tune(kings, *words, **options):
    return kings("tune", START, *SMALL, "--generations", 3, "--seed", 1, *words, **options)


def read(kings, name):
    return (kings.directory / name).read_text()


def files(kings):
    return {path.name: path.read_bytes() for path in kings.directory.iterdir()}


def share_won(kings, a, b, *words):
    output = kings("sim", f"a={a}", f"b={b}", "--seed", 99, "--pairs", 300, *words).stdout
    return float(re.search(r"([\d.]+)% of", output)[1])


def test_it_mends_bad_weights_and_writes_a_file_that_loads(kings):
    (kings.directory / "bad").write_text("small_room = -1\nsmall_exits = -0.5\n")
    run = kings("tune", "forager:weights=bad", "--population", 16, "--pairs", 16, "--sizes", 8,
                "--generations", 15, "--seed", 1)
    shown = re.findall(r"^Generation (\d+) of 15: best", run.stderr, re.M)
    assert [int(number) for number in shown] == list(range(1, 16))
    assert control_codes(run.stderr) == set()
    assert "forager:weights=forager.weights" in run.stdout
    assert set(files(kings)) == {"bad", "forager.weights", "forager.weights.checkpoint"}
    tuned = "forager:weights=forager.weights"
    assert share_won(kings, tuned, "forager:weights=bad", "--sizes", 8) > 60


def test_solo_fitness_counts_turns(kings):
    run = tune(kings, "--fitness", "solo")
    best = [float(turns) for turns in re.findall(r"best ([\d.]+) turns", run.stderr)]
    assert len(best) == 3 and all(20 < turns < 60 for turns in best)


def test_the_opponent_is_the_one_named(kings):
    run = tune(kings, "--opponent", "random")
    means = [float(mean) for mean in re.findall(r"mean ([\d.]+)%", run.stderr)]
    assert len(means) == 3 and min(means) > 70
    assert "\nopponent = random" in read(kings, "forager.weights.checkpoint")


@pytest.mark.parametrize("fitness", [["--opponent", "random"], ["--fitness", "solo"]])
def test_the_seed_decides_the_result_and_the_threads_do_not(kings, fitness):
    tune(kings, *fitness, "--out", "one", "--concurrency", 1)
    tune(kings, *fitness, "--out", "five", "--concurrency", 5)
    tune(kings, *fitness, "--out", "other", "--seed", 2)
    assert read(kings, "one") == read(kings, "five")
    assert read(kings, "one.checkpoint") == read(kings, "five.checkpoint")
    last_individual = [read(kings, f"{out}.checkpoint").split("\n")[-3] for out in ("one", "other")]
    assert len(set(last_individual)) == 2


def test_the_command_in_the_file_makes_it_again(kings):
    kings("tune", START, *SMALL, "--generations", 2, "--opponent", "reference", "--out", "first")
    kings.shell(read(kings, "first").split("\n")[1].lstrip("# ") + " --out second")
    assert read(kings, "first") == read(kings, "second")


def test_more_generations_go_on_from_the_checkpoint(kings):
    tune(kings, "--out", "whole")
    tune(kings, "--out", "parts", "--generations", 1)
    run = tune(kings, "--out", "parts")
    assert re.findall(r"Generation (\d)", run.stderr) == ["2", "3"]
    assert read(kings, "parts") == read(kings, "whole")
    assert read(kings, "parts.checkpoint") == read(kings, "whole.checkpoint")


@pytest.mark.parametrize("ending, code", [(signal.SIGINT, 130), (signal.SIGKILL, -signal.SIGKILL)])
def test_an_interrupted_run_resumes_to_the_same_result(kings, ending, code):
    run = kings.start("tune", START, *SMALL, *ENDLESS, "--out", "cut")
    run.wait_for("^Generation 2 ")
    run.signal(ending)
    run.finish(code)
    assert ("same command again" in unwrapped(run.stderr)) == (ending == signal.SIGINT)
    assert "cut" not in files(kings)
    done = int(re.search(r"^generations = (\d+)", read(kings, "cut.checkpoint"), re.M)[1])
    rest = kings("tune", START, *SMALL, "--generations", done + 1, "--out", "cut")
    assert f"Resuming after generation {done}." in rest.stderr
    seed = re.search(r"seed (\d+)", run.stderr)[1]
    tune(kings, "--generations", done + 1, "--seed", seed, "--out", "whole")
    assert read(kings, "cut") == read(kings, "whole")
    assert read(kings, "cut.checkpoint") == read(kings, "whole.checkpoint")


def test_a_terminal_gets_a_bar_and_a_second_run_is_kept_out(kings):
    run = kings.start("tune", START, *SMALL, *ENDLESS, "--seed", 1, terminal=True)
    run.wait_for(r"░.* pairs  ETA")
    assert "another kings tune" in tune(kings, code=2).stderr
    run.signal(signal.SIGINT)
    run.finish(130)


@pytest.mark.parametrize("change, cause", [
    ("--seed 2", "seed = 1"), ("--population 9", "population = 8"), ("--pairs 9", "pairs = 10"),
    ("--sizes 9", "sizes = 8"), ("--fitness solo", "fitness = games"),
    ("--openings corners", "openings = "), ("--opponent random", "opponent = forager"),
    (f"--opponent '{START} + random'", "opponent = random"),
    ("--opponent forager", "opponent's small_"), ("--generations 2", "at generation 3")])
def test_other_settings_do_not_resume(kings, change, cause):
    tune(kings)
    before = files(kings)
    assert cause in tune(kings, *shlex.split(change), code=2).stderr
    assert files(kings) == before


@pytest.mark.parametrize("spoil, cause", [
    (lambda text: text[:len(text) // 2], "damaged"),
    (lambda text: text.replace("generations = 3", "generations = 2"), "damaged"),
    (lambda text: text.replace("format 1", "format 2"), "another version"),
    (lambda text: "my notes\n", "not a checkpoint")])
def test_a_spoilt_checkpoint_is_refused_and_kept(kings, spoil, cause):
    tune(kings, "--out", "w")
    (kings.directory / "w.checkpoint").write_text(spoil(read(kings, "w.checkpoint")))
    before = files(kings)
    assert cause in tune(kings, "--out", "w", code=2).stderr
    assert files(kings) == before


def test_a_file_put_in_place_of_the_result_is_not_overwritten(kings):
    tune(kings, "--out", "w")
    (kings.directory / "w").write_text("small_room = 2\n")
    assert "not from this run" in tune(kings, "--out", "w", "--generations", 4, code=2).stderr
    assert read(kings, "w") == "small_room = 2\n"


@pytest.mark.parametrize("line, cause", [
    ("reference", "no weights to tune"), ("forage", "no strategy"),
    ("forager:weights=missing", "missing"), ("forager:weights=notes", "line 1"),
    ("forager --out notes", "not from this run"), ("forager --out .", "directory"),
    ("forager --out missing/w", "missing/w"), ("forager --population 3", "from 4 to 1000"),
    ("forager --generations 0", "--generations"), ("forager --pairs 100001", "1 to 100000"),
    ("forager --concurrency 0", "--concurrency"), ("forager --fitness luck", "games or solo"),
    ("forager --fitness solo --opponent random", "do not go together"),
    ("forager --opponent 'random + random + random + random + random'", "at most 4"),
    ("forager --opponent nobody", "--opponent"), ("forager --sizes 7", "--sizes")])
def test_bad_input_is_refused_and_leaves_nothing(kings, line, cause):
    (kings.directory / "notes").write_text("my notes\n")
    assert cause in kings("tune", *shlex.split(line), code=2).stderr
    assert files(kings) == {"notes": b"my notes\n"}


def test_the_shipped_forager_beats_its_start_on_openings_it_was_not_tuned_on(kings):
    even, odd = (subprocess.check_output([ROOT / "scripts" / "split-openings", half], text=True)
                 for half in ("even", "odd"))
    assert not set(even.splitlines()) & set(odd.splitlines())
    (kings.directory / "odd.txt").write_text(odd)
    assert share_won(kings, "forager", START, "--openings", "odd.txt") > 54
    assert share_won(kings, "forager", "reference", "--openings", "odd.txt") > 82
