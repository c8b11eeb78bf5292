"""kings tune --param: what SPSA finds for the manual's example, and how it ends and resumes."""
import re
import shlex
import signal

import pytest

from driver import Kings, control_codes, unwrapped
from manual import Page, commands
from mockbot import command

EXAMPLE = Page("docs/tuning.md", files={"c": "choose_move.c"}, skip=("kings tune",))
WEIGHTS = ["--param", "a=6:0:30", "--param", "b=5:-15:15", "--param", "c=0.9:0:1"]
SMALL = ["--sizes", 8, "--pairs", 2, "--seed", 1]
NO_VERDICT = ["--max-pairs", 2]


@pytest.fixture(scope="module")
def start(tmp_path_factory):
    """The script that starts the example, built as the manual says."""
    kings = Kings(tmp_path_factory.mktemp("example"))
    for line in commands(kings, EXAMPLE):
        kings.shell(line)
    return kings.directory / "start"


def example(start, before=""):
    return f"mybot=cmd:{before}A={{a}} B={{b}} C={{c}} exec {start}"


def saved_steps(kings, name="mybot.tuning"):
    path = kings.directory / name
    return re.findall(r"^\d+ \d+ \d+$", path.read_text(), re.M) if path.exists() else []


def test_it_recovers_the_known_weights_and_stores_only_the_gate(kings, start):
    run = kings("tune", example(start), *WEIGHTS, "--sizes", 8, "--steps", 60, "--seed", 1,
                "--elo1", 100)
    bot, = shlex.split(run.stdout.splitlines()[-1])
    a, b, c = re.fullmatch(r"mybot=cmd:A=(\d+) B=(-?\d+) C=(0\.\d{3}) exec .*", bot).groups()
    assert abs(int(a) - 20) <= 4 and abs(int(b) + 8) <= 4 and abs(float(c) - 0.35) <= 0.15
    assert re.search(rf"^a +0 +30 +6( +[\d.]+){{4}} +{a}$", run.stdout, re.M)
    assert len(re.findall(r"^Step \d+ of 60: a=\S+ b=\S+ c=\S+$", run.stderr, re.M)) == 20
    assert "PASS" in run.stdout and control_codes(run.stderr) == set()
    tuned, old = kings.query("SELECT version, address FROM entrants ORDER BY number")
    assert "mybot=" + tuned["address"] == bot and "A=6 B=5 C=0.900" in old["address"]
    assert tuned["version"].startswith("tuned-") and old["version"].startswith("start-")
    kings("verify")


def test_the_gate_plays_no_opening_that_a_step_did(kings, start):
    (kings.directory / "openings").write_text("".join(f"8 1|{y} 8|8\n" for y in range(1, 9)))
    run = kings("tune", example(start), *WEIGHTS, *SMALL, "--steps", 3, "--openings", "openings",
                "--trace", code=3)
    steps, gate = (set(re.findall(r"/start\?y=1%7C(\d)", part))
                   for part in run.stderr.split("testing 10 Elo against 0"))
    assert len(steps) == len(gate) == 4 and not steps & gate


def test_openings_may_have_moves_if_the_bot_takes_positions(kings, start):
    (kings.directory / "lines").write_text("8 1|1 8|8 2|2 7|7\n8 1|1 8|8 1|2 8|7\n")
    words = ["--steps", 1, "--pairs", 1, "--openings", "lines"]
    run = kings("tune", f"old={command()} #{{x}}", "--param", "x=1:0:2", *words, code=4)
    assert "cannot start from a position" in unwrapped(run.stderr)
    assert saved_steps(kings, "old.tuning") == []
    assert "lines with moves" in kings("tune", "forager", "--openings", "lines", code=2).stderr
    run = kings("tune", example(start), *WEIGHTS, *words, "--trace", code=3)
    assert "/start?y=2%7C2&o=7%7C7" in run.stderr
    assert [game["moves"][:7] for game in kings.games()] == ["1|2 8|7"] * 2


def test_the_seed_decides_the_path_and_neither_cores_nor_a_pause_do(kings, start):
    def path(out, steps, *words):
        return kings("tune", example(start), *WEIGHTS, *SMALL, *NO_VERDICT, "--out", out, "--json",
                     "--steps", steps, *words, code=3).json()["path"]
    whole = path("one", 10, "--concurrency", 1)
    assert len(whole) == 11 and whole[0] == {"after-step": 0, "a": 6, "b": 5, "c": 0.9}
    assert path("many", 2, "--concurrency", 3) == whole[:3]
    assert path("many", 10, "--concurrency", 11) == whole
    assert path("other", 2, "--seed", 2) != whole[:3]


@pytest.mark.long
def test_it_resumes_after_a_kill_in_the_steps_and_in_the_gate(kings, start):
    """The bot waits to be let in, from its 21st start on."""
    wait = "echo >>starts; while [ -e hold ] && [ $(wc -l <starts) -gt 20 ]; do sleep .1; done; "
    words = ["tune", example(start, wait), *WEIGHTS, "--sizes", 8, "--pairs", 2, "--steps", 12,
             "--json", "--elo1", 0.1, "--max-pairs", 50]
    (kings.directory / "hold").touch()
    run = kings.start(*words)
    run.wait_until(lambda: saved_steps(kings), "a saved step")
    assert "another kings tune" in kings(*words, code=2).stderr
    run.signal(signal.SIGKILL)
    run.finish(-signal.SIGKILL)
    (kings.directory / "hold").unlink()
    run = kings.start(*words)
    run.wait_until(kings.games, "a game of the gate")
    run.signal(signal.SIGKILL)
    assert "Resuming after step" in run.finish(None).stderr
    resumed = kings(*words, code=3).json()
    assert len(kings.query("SELECT * FROM tournaments")) == 1
    straight = kings(*words, "--seed", resumed["seed"], "--out", "straight", code=3).json()
    assert resumed["gate"].pop("tournament") != straight["gate"].pop("tournament")
    assert resumed == straight


def test_an_interrupt_keeps_every_step_that_was_played(kings, start):
    run = kings.start("tune", example(start), *WEIGHTS, *SMALL, "--steps", 100000)
    run.wait_until(lambda: saved_steps(kings), "a saved step")
    run.signal(signal.SIGINT)
    run.finish(130)
    assert f"Stopped after step {len(saved_steps(kings))} of" in run.stderr
    assert kings.query("SELECT * FROM tournaments") == []


@pytest.mark.parametrize("broken, told", [
    ("{ echo too big; exit 1; }", "too big"),
    (command("--fault", "off_board", "--always").removeprefix("cmd:"), "0|1"),
    pytest.param("exec {start}", "faulted: the connection", marks=pytest.mark.long)],
    ids=["will not start", "illegal move", "crash"])
def test_the_path_leaves_values_that_break_the_bot(kings, start, broken, told):
    broken = broken.replace("{start}", str(start))  # without its weights, the example crashes
    bot = f"mybot=cmd:[ {{x}} -lt 6 ] || {broken}; A=20 B=-8 C=0.35 exec {start}"
    run = kings("tune", bot, "--param", "x=5:0:10", *SMALL, "--steps", 6, *NO_VERDICT, "--json",
                code=3)
    assert run.json()["parameters"][0]["result"] < 5 and run.json()["faults"] == 24
    assert len(re.findall(r"Warning: in step \d+, with x=[67], ", run.stderr)) == 3
    assert told in run.stderr and "restarting" not in run.stderr


def test_a_bot_that_never_starts_stops_the_run_and_can_be_mended(kings, start):
    words = ["--param", "x=5:0:10", *SMALL, *NO_VERDICT, "--steps", 9]
    run = kings("tune", "mybot=cmd:echo not built {x}; exit 1", *words, code=4)
    assert "starting values" in run.stderr and "not built 5" in run.stderr
    fussy = f"mybot=cmd:[ {{x}} = 5 -o -e mended ] && A=20 B=-8 C=0.35 exec {start}"
    assert "neither version started in 8 steps" in unwrapped(
        kings("tune", fussy, *words, code=4).stderr)
    (kings.directory / "mended").touch()
    run = kings("tune", fussy, *words, code=3)
    assert saved_steps(kings) == ["2 2 0"] * 9 and "Does the bot read its" in run.stdout


def test_a_strategys_settings_are_tuned_and_other_settings_do_not_resume(kings):
    words = ["tune", "search@v1:depth={d}", *SMALL, *NO_VERDICT, "--steps", 2, "--param"]
    rows = kings(*words, "d=2:1:3", "--csv", code=3).csv()
    assert len(rows) == 3 and rows[0] == {"after-step": "0", "d": "2"}
    assert "d=2:1:3" in kings(*words, "d=2:1:4", code=2).stderr
    assert "already at step 2" in kings(*words, "d=2:1:3", "--steps", 1, code=2).stderr
    assert len(saved_steps(kings, "search.tuning")) == 2


@pytest.mark.parametrize("line, cause", [
    ("'cmd:./bot {x}'", "--param x=START:LOW:HIGH"), ("cmd:./bot", "name the numbers"),
    ("search:depth={d}", "--param d="), ("'cmd:./bot ${x}' --param x=1:0:2", "never given x"),
    ("'cmd:./bot {x}' --param x=1", "--param x=1: expected"),
    ("'b{x}=cmd:./bot' --param x=1:0:2", "not in the bot's name"),
    ("'cmd@8080:./bot {x}' --param x=1:0:2", "fixed port"),
    ("http://127.0.0.1:1/?x={x} --param x=1:0:2", "one game at a time"),
    ("search:depth={d} --param d=2:1:9999", "depth"), ("forager --steps 5", "with --param"),
    ("search:depth={d} --param d=2:1:3 --generations 2", "without --param"),
    ("search:depth={d} --param d=2:1:3 --pairs 1001", "1 to 1000"),
    ("search:depth={d} --param d=2:1:3 --out arena.db", "overwrite the database"),
    ("search:depth={d} --param d=2:1:3 --junit search.tuning", "would overwrite"),
    ("search:depth={d} --param d=2:1:3 --out notes", "not a checkpoint"),
    ("search:depth={d} --param d=2:1:3 --openings notes", "two openings")])
def test_bad_input_is_refused_and_leaves_nothing(kings, line, cause):
    (kings.directory / "notes").write_text("8 1|1 8|8\n")
    assert cause in unwrapped(kings("tune", *shlex.split(line), code=2).stderr)
    assert {path.name: path.read_text() for path in kings.directory.iterdir()} == \
        {"notes": "8 1|1 8|8\n"}
