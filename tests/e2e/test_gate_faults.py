"""kings gate between bots that break: none of it may pass by accident."""
import xml.etree.ElementTree as ElementTree

import pytest

from mockbot import command
from replies import FAULTS

WIDE = ["--sizes=8", "--seed=5", "--elo0=-200", "--instances=1", "--timeout=600000", "--grace=600"]
ONE_PAIR = [*WIDE, "--openings=corners", "--max-pairs=1", "--json"]
FILES = ["--junit=gate.xml", "--markdown=gate.md"]
HICCUPS = [("hang", "timeout"), ("error_500", "bad_reply"), ("reset", "unreachable"),
           ("crash", "unreachable")]


def limit(fault):
    return ["--timeout=2000"] if fault == "hang" else []


def voided(kings):
    return [(game["loser"], game["reason"]) for game in kings.query("SELECT * FROM voided_games")]


def processes_that_played(kings, name):
    return len({line.split()[0] for line in kings.log(name).splitlines() if " /start" in line})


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


def test_an_old_version_that_goes_away_forfeits_nothing(kings, mock):
    old = mock()
    old.fail("last_words", nth=2)
    kings("gate", mock().url, "old=" + old.url, *WIDE, *FILES, "--grace=0.2", code=4)
    assert kings.games() == [] and voided(kings) == [("old", "unreachable")]
    assert_files_report_an_error(kings, "old")
    old.wake()
    assert kings("resume", "--grace=600", "--json").json()["faults"] == {"new": {}, "old": {}}
    kings("verify")


@pytest.mark.parametrize("fault, reason", HICCUPS)
def test_a_hiccup_of_olds_gets_a_restart_and_a_replay(kings, fault, reason):
    old = "old=" + command("--fault", fault, "--once-file", "faulted")
    report = kings("gate", "reference", old, *ONE_PAIR, *limit(fault), code=3).json()
    assert voided(kings) == [("old", reason)]
    assert report["faults"] == {"new": {}, "old": {}} and len(kings.games()) == 2
    assert processes_that_played(kings, "old") == 2
    kings("verify")


@pytest.mark.parametrize("fault, reason", HICCUPS[:3])
def test_the_same_fault_again_is_a_real_loss(kings, mock, fault, reason):
    old = mock(moves=lambda board: [FAULTS[fault]] if board.mine == (1, 1) else [])
    report = kings("gate", "reference", "old=" + old.url, *ONE_PAIR, *limit(fault), code=3).json()
    assert voided(kings) == [("old", reason)]
    assert report["faults"] == {"new": {}, "old": {reason: 1}}
    first, again = [call for call in old.calls("start") if call.parameters["y"] == "1|1"]
    assert (first.target, first.headers) == (again.target, again.headers)
    kings("verify")


@pytest.mark.parametrize("fault, reason", HICCUPS)
def test_new_gets_no_replay(kings, fault, reason):
    new = "new=" + command("--fault", fault, "--once-file", "faulted")
    report = kings("gate", new, "reference", *ONE_PAIR, *limit(fault), code=3).json()
    assert voided(kings) == [] and report["faults"] == {"new": {reason: 1}, "old": {}}


@pytest.mark.parametrize("fault, reason", [("off_board", "illegal_move"), ("empty", "bad_reply")])
def test_a_wrong_answer_of_olds_is_no_hiccup(kings, mock, fault, reason):
    old = mock()
    old.fail(fault)
    report = kings("gate", "reference", old.url, *ONE_PAIR, code=3).json()
    assert voided(kings) == [] and report["faults"] == {"new": {}, "old": {reason: 1}}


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
    assert (report["ending"], report["no_evidence"]) == ("both_fault", 11)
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
