"""The `neural` bot, its network files, and kings tune neural."""
import hashlib
import json
import signal

import pytest

from driver import ROOT, control_codes, unwrapped

SHIPPED = (ROOT / "bots/engine/neural/shipped.network").read_bytes()
TITLE = b"kings network 1\n"
TRAIN = ["tune", "neural", "--generations", 3, "--pairs", 4, "--seed", 7]


def sealed(content):
    return content + hashlib.blake2b(content, digest_size=16).digest()


def games(kings, bot):
    return kings("sim", f"a={bot}", "flood", "--pairs", 2, "--seed", 1, "--csv").stdout


def test_it_beats_search_and_tells_its_depth_and_score(kings):
    run = kings("sim", "neural:nodes=300", "search:nodes=1000", "--pairs=30", "--seed=1", "--csv")
    assert sum(game["winner"] == "neural" for game in run.csv()) >= 40
    kings("play", "neural:nodes=500", "flood")
    rows = kings.query("SELECT info FROM move_history WHERE bot = 'neural' AND info NOT NULL")
    notes = [json.loads(row["info"]) for row in rows]
    assert len(notes) > 5 and notes[-1]["score"] == 1000
    assert all(note["depth"] > 0 and abs(note["score"]) <= 1000 for note in notes)


def test_the_shipped_network_is_small_and_plays_the_same_from_a_file(kings):
    assert len(SHIPPED) < 1_000_000
    (kings.directory / "copy.network").write_bytes(SHIPPED)
    assert games(kings, "neural:nodes=200,network=copy.network") == games(kings, "neural:nodes=200")


@pytest.mark.parametrize("content, cause", [
    (b"", "is not a network file"),
    (b"strategy = search\nterritory = 100\n", "is not a network file"),
    (b"PK\3\4" + SHIPPED, "is not a network file"),
    (TITLE[:-2], "is damaged"),
    (SHIPPED[:-1], "is damaged"),
    (SHIPPED + b"\n", "is damaged"),
    (sealed(b"kings network 2 " + SHIPPED[16:-16]), "is damaged"),
    (SHIPPED[:999] + bytes([SHIPPED[999] ^ 1]) + SHIPPED[1000:], "is damaged"),
    (SHIPPED.replace(b"\n", b"\r\n"), "is damaged"),
    (sealed(b"kings network 2\n" + SHIPPED[16:-16]), "in format 2, and this version of kings"),
    (sealed(TITLE + bytes(1000)), "of another shape: it has 1000 bytes"),
    (SHIPPED * 12, "larger than the limit of 4 MiB"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_a_damaged_or_foreign_network_is_refused_with_the_cause(kings, content, cause):
    (kings.directory / "odd.network").write_bytes(content)
    run = kings("run", "neural:network=odd.network", "flood", code=2)
    assert "odd.network" in run.stderr and cause in unwrapped(run.stderr)
    assert control_codes(run.stderr) == set()
    assert [path.name for path in kings.directory.iterdir()] == ["odd.network"]


def test_training_depends_on_the_seed_and_not_on_the_threads(kings):
    run = kings(*TRAIN, "--concurrency", 1)
    assert "Generation 3 of 3" in run.stderr and "neural:network=neural.network" in run.stdout
    kings(*TRAIN, "--concurrency", 3, "--out", "again")
    kings(*TRAIN[:-1], 8, "--out", "other")
    made = {path.name: path.read_bytes() for path in kings.directory.iterdir()}
    assert set(made) == {"neural.network", "again", "other"}
    assert made["neural.network"] == made["again"] != made["other"]
    # If this changes, `make network` no longer gives the shipped network.
    assert hashlib.sha256(made["again"]).hexdigest()[:16] == "2e9ebd4d880d169d"
    assert games(kings, "neural:nodes=200,network=again") != games(kings, "neural:nodes=200")
    assert "neural.network exists" in kings(*TRAIN, code=2).stderr


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_training_that_is_stopped_resumes_to_the_same_network(kings, stop):
    words = ["tune", "neural", "--generations", 20, "--pairs", 4]
    run = kings.start(*words)
    seed = run.wait_for(r"seed (\d+)\.")[1]
    run.wait_for("Generation 3 of")
    run.signal(signal.SIGSTOP)
    assert "another kings tune is writing" in unwrapped(kings(*words, code=2).stderr)
    run.signal(stop)
    run.signal(signal.SIGCONT)
    run.finish(130 if stop == signal.SIGINT else -stop)
    assert f"20 generations of 4 pairs, on seed {seed}" in \
        unwrapped(kings(*words[:-1], 5, code=2).stderr)
    assert ("Resuming after generation" in kings(*words).stderr) == (stop == signal.SIGINT)
    kings(*words, "--seed", seed, "--out", "whole")
    assert (kings.directory / "neural.network").read_bytes() == \
        (kings.directory / "whole").read_bytes()


@pytest.mark.parametrize("words, cause", [
    (["neural", "--population", 9], "--population is not for training a network"),
    (["neural", "--generations", 1], "--generations"),
    (["neural:nodes=5"], "without settings"),
    (["neural", "--out", "nowhere/a"], "cannot write nowhere/a"),
    (["neural", "--out", "torn"], "torn.checkpoint is damaged"),
])
def test_training_refuses_what_makes_no_sense(kings, words, cause):
    (kings.directory / "torn.checkpoint").write_text("kings training checkpoint 1\nabc")
    assert cause in unwrapped(kings("tune", *words, code=2).stderr)
