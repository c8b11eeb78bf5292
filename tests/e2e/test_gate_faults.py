"""kings gate between bots that break: none of it may pass by accident."""
import random
import shutil
import xml.etree.ElementTree as ElementTree

import pytest

from driver import DATA, unwrapped
from mockbot import command
from replies import FAULTS
from webapi import Server

WIDE = ["--sizes=8", "--seed=5", "--elo0=-200", "--instances=1", "--timeout=600000", "--grace=600"]
ONE_PAIR = [*WIDE, "--openings=corners", "--max-pairs=1", "--json"]
FILES = ["--junit=gate.xml", "--markdown=gate.md"]
FAULT_REASONS = [("hang", "timeout"), ("error_500", "bad_reply"), ("reset", "unreachable"),
                 ("crash", "unreachable"), ("off_board", "illegal_move")]


def limit(fault):
    return ["--timeout=2000"] if fault == "hang" else []


def voided(kings):
    return [(game["loser"], game["reason"]) for game in kings.query("SELECT * FROM voided_games")]


def flaky(name, rate):
    """Moves for a mock that answers 500 at that rate. Its name and the opening seed the faults."""
    def moves(board):
        rng = random.Random(f"{name} {board.size} {board.mine} {board.theirs}")
        return [FAULTS["error_500"] if rng.random() < rate else None for _ in range(225)]
    return moves


def leave_an_earlier_pass(kings):
    kings("gate", "reference", "random", *WIDE, *FILES, "--db=earlier.db")


def assert_files_report_an_error(kings, cause):
    [suite] = ElementTree.parse(kings.directory / "gate.xml").getroot()
    assert suite.get("errors") == "1" and cause in suite.find("testcase/error").text
    markdown = (kings.directory / "gate.md").read_text()
    assert markdown.startswith("### Kings gate: error\n") and cause in markdown
    assert "\nERROR: " in markdown and "INCONCLUSIVE" not in markdown
    assert "PASS" not in markdown


@pytest.mark.parametrize("side", [0, 1], ids=["new", "old"])
@pytest.mark.parametrize("how", ["exits", "refuses", "bad ping"])
def test_a_side_that_is_not_there_is_exit_4(kings, mock, dead_url, side, how):
    leave_an_earlier_pass(kings)
    bot = mock()
    bot.fail("error_500", on="ping", always=True)
    bots = [mock().url]
    bots.insert(side, "broken=" + {"exits": "cmd:exit 7", "refuses": dead_url,
                                   "bad ping": bot.url}[how])
    run = kings("gate", *bots, *WIDE, *FILES, "--grace=0.2", code=4)
    assert "broken" in run.stderr and run.stdout == ""
    assert kings.games() == kings.query("SELECT * FROM gate_history") == []
    assert_files_report_an_error(kings, "broken")


def test_a_database_that_cannot_be_written_leaves_no_earlier_pass(kings):
    leave_an_earlier_pass(kings)
    path = kings.directory / "earlier.db"
    path.write_bytes(path.read_bytes()[:4096].ljust(path.stat().st_size, b"\xff"))
    kings("gate", "reference", "random", *WIDE, *FILES, "--db=earlier.db", code=4)
    assert_files_report_an_error(kings, "earlier.db")


def test_an_old_version_that_goes_away_loses_only_the_game_it_was_in(kings, mock):
    old = mock()
    old.fail("last_words", nth=2)
    kings("gate", mock().url, "old=" + old.url, *WIDE, *FILES, "--grace=0.2", code=4)
    assert [(game["loser"], game["reason"]) for game in kings.games()] == [("old", "unreachable")]
    assert_files_report_an_error(kings, "old")
    old.wake()
    report = kings("resume", "--grace=600", "--json").json()
    assert report["faults"] == {"new": {}, "old": {"unreachable": 1}}
    kings("verify")


@pytest.mark.parametrize("side, other", [("new", "old"), ("old", "new")])
@pytest.mark.parametrize("fault, reason", FAULT_REASONS)
@pytest.mark.long
def test_a_fault_is_a_loss_for_either_side(kings, side, other, fault, reason):
    bots = {side: command("--fault", fault, "--once-file", "faulted"), other: "reference"}
    report = kings("gate", "new=" + bots["new"], "old=" + bots["old"], *ONE_PAIR, *limit(fault),
                   code=3).json()
    assert report["faults"] == {side: {reason: 1}, other: {}}
    assert voided(kings) == [] and len(kings.games()) == 2
    kings("verify")


def test_a_flaky_bot_passes_against_its_copy_and_every_report_has_both_sides_faults(kings, mock):
    bots = [f"{name}={mock(moves=flaky(name, 0.01)).url}" for name in ("new", "old")]
    words = ["gate", *bots, *WIDE, "--sizes=10", "--min-pairs=30"]
    run = kings(*words, *FILES)
    report = kings("resume", "--json").json()
    pairs = sum(report["pairs"].values()) + report["no_evidence"]
    new, old = [sum(game["loser"] == name and game["reason"] == "bad_reply"
                    for game in kings.games() if game["pair"] <= pairs)
                for name in ("new", "old")]
    assert new > 3 < old and voided(kings) == []
    assert report["faults"] == {"new": {"bad_reply": new}, "old": {"bad_reply": old}}
    [suite] = ElementTree.parse(kings.directory / "gate.xml").getroot()
    for text in (unwrapped(run.stdout), suite.find("testcase/system-out").text,
                 (kings.directory / "gate.md").read_text().replace("`", "")):
        assert f"Faults: {new} by new, {old} by old." in text
        assert f"Faults of new: {new} bad_reply" in text
        assert f"Faults of old: {old} bad_reply" in text
    page = Server(kings)("standings", tournament="gate-1")["gate"]
    assert (page["faults"], page["sentence"]) == (report["faults"], report["sentence"])

    kings(*words, "--db=broken.db", "--min-pairs=4", "--max-pairs=4", code=3)
    resumed = kings("resume", "--db=broken.db", "--min-pairs=30", "--max-pairs=999", "--json")
    for key in ("verdict", "llr", "pairs", "no_evidence", "faults"):
        assert resumed.json()[key] == report[key]


def test_a_new_random_crash_fails(kings, mock):
    report = kings("gate", mock(moves=flaky("new", 0.05)).url, mock().url, *WIDE, "--elo0=-100",
                   "--json", code=1).json()
    assert report["ending"] == "lower_bound" and report["faults"]["old"] == {}


def test_min_pairs_plays_on_until_a_rare_crash_is_met(kings, mock):
    new = mock()
    new.fail("error_500", on="start", nth=41)
    run = kings("gate", new.url, mock().url, *WIDE, "--strict", "--min-pairs=9", "--json")
    assert sum(run.json()["pairs"].values()) == 9
    assert "not lowered" in kings("resume", "--min-pairs=8", code=2).stderr
    run = kings("resume", "--min-pairs=30", "--json", code=1)
    assert run.json()["ending"] == "strict" and "nothing to resume" not in run.stderr
    assert [row["verdict"] for row in kings.query("SELECT * FROM gate_history")] == ["fail"]
    kings("verify")


def test_gates_of_format_1_keep_their_verdicts_and_show_their_replayed_faults(kings, mock):
    shutil.copyfile(DATA / "format-1-gates.sqlite", kings.directory / "arena.db")
    kings.execute("".join(f"UPDATE entrants SET address = '{mock().url}' WHERE name = '{name}';"
                          for name in ("new", "old")))
    games = [{**game, "given": 0} for game in kings.games()]
    report = kings("resume", "shared-bug", "--json", code=3).json()
    assert (report["ending"], report["no_evidence"], kings.games()) == ("both_fault", 11, games)
    report = kings("resume", "retried", "--max-pairs=50", "--json").json()
    assert report["faults"] == {"new": {}, "old": {"bad_reply": 1}}
    assert report["pairs"] == {"lost": 0, "split": 5, "won": 0}
    kings("verify")


def test_the_fix_for_a_crash_passes(kings):
    run = kings("gate", "new=" + command(), "old=" + command("--fault", "crash"), *WIDE,
                "--elo0=-600", "--strict")
    assert "Faults of new: none" in run.stdout and "Faults of old: 4 unreachable" in run.stdout
    assert "PASS" in run.stdout
    kings("verify")


def test_a_new_version_that_always_faults_fails(kings, mock):
    new = mock(moves=[FAULTS["error_500"]])
    report = kings("gate", new.url, "random", *WIDE, "--json", code=1).json()
    assert report["faults"]["new"] == {"bad_reply": 16} and report["ending"] == "lower_bound"


def only_corners(board):
    return [] if board.mine in [(1, 1), (8, 8)] else [FAULTS["off_board"]]


def test_bots_that_only_know_corners_are_inconclusive_with_the_cause(kings, mock):
    bots = [mock(moves=only_corners).url for _ in range(2)]
    report = kings("gate", *bots, *WIDE, *FILES, "--json", code=3).json()
    assert (report["ending"], report["no_evidence"]) == ("both_fault", 51)
    assert "only know corner starts" in report["sentence"]
    for name in ("gate.xml", "gate.md"):
        assert "only know corner starts" in (kings.directory / name).read_text()
    report = kings("gate", *bots, *WIDE, "--openings=corners", "--json", code=3).json()
    assert (report["ending"], report["no_evidence"]) == ("openings", 0)
    kings("verify")


def test_a_shared_bug_on_the_corners_is_not_blamed_on_the_openings(kings, mock):
    bots = [mock(moves=[FAULTS["off_board"]]).url for _ in range(2)]
    report = kings("gate", *bots, *ONE_PAIR, code=3).json()
    assert "share a bug" in report["sentence"] and "corner" not in report["sentence"]
    assert report["elo"] is None


def test_a_rare_pair_of_faults_is_left_out_and_mentioned(kings, mock):
    new, old = [mock(moves=lambda board: [FAULTS["off_board"]] if board.mine == (1, 1) else [])
                for _ in range(2)]
    (kings.directory / "few.txt").write_text("".join(
        f"8 {x}|{y} {x}|{y + 2}\n" for x in range(1, 7) for y in (1, 2)))
    run = kings("gate", new.url, old.url, *WIDE, *FILES, "--openings=few.txt", "--elo0=-100")
    for text in (run.stdout, (kings.directory / "gate.md").read_text()):
        assert "Left out, because both sides faulted: 1 pair." in text


def test_strict_fails_at_the_first_fault_of_news(kings, mock):
    def gate(*options, code):
        new = mock()
        new.fail("off_board", nth=1)
        old = mock(moves=[*[None] * 2, FAULTS["empty"]])
        return kings("gate", "new=" + new.url, old.url, *WIDE, "--elo0=-100", "--json", *options,
                     code=code).json()

    report = gate("--strict", code=1)
    assert report["ending"] == "strict" and "in game 1," in report["sentence"]
    assert sum(report["pairs"].values()) + report["no_evidence"] == 1
    assert kings("resume", "--json", code=1).json() == report
    assert gate(code=0)["faults"]["new"] == {"illegal_move": 1}
