"""Grading a class against benchmarks, and what a submission that will not start costs."""
import collections
import csv
import re

import pytest

from events import FORMATS, audit, games_of, players
from interruptions import SMALL
from mockbot import command

BENCHMARKS = ["--benchmark=easy=random", "--benchmark=reference"]
QUICK = ["--pairs=2", *SMALL]
BROKEN = "cmd:echo No module named flask; exit 3"


def grades(kings, name="grades.csv"):
    with open(kings.directory / name, newline="") as file:
        return {row["name"]: row for row in csv.DictReader(file)}


def assert_grades_follow_from_the_games(kings, students):
    rows = grades(kings)
    assert list(rows) == students
    for name, row in rows.items():
        games = games_of(kings.games(), name)
        for column, own in [("score", games), ("vs_easy", games_of(games, "easy")),
                            ("vs_reference", games_of(games, "reference"))]:
            won = sum(game["winner"] == name for game in own)
            assert float(row[column]) == pytest.approx(100 * won / len(own), abs=0.051)
        faults = [fault for fault in kings.faults() if fault["bot"] == name]
        first = faults[0] if faults else collections.defaultdict(str)
        assert (int(row["games"]), int(row["faults"])) == (len(games), len(faults))
        assert int(row["forfeits"]) == sum(fault["reason"] == "absent" for fault in faults)
        assert (row["first_fault"], row["first_fault_cause"], row["first_fault_game"]) == \
            (first["reason"], first["detail"], str(first["game"]))
    return rows


def test_a_class_is_graded_and_graded_again(kings, mock):
    faulty = mock()
    faulty.fail("error_500", on="start", nth=3)
    (kings.directory / "class.csv").write_text(
        f"name,url\ncy,random\nBo,{faulty.url}\nal,random\ndi,cmd:sh di.sh\n")
    run = kings("run", "--roster=class.csv", "--allow-commands", "--keep-going", *BENCHMARKS,
                *QUICK, "--grades=grades.csv")
    assert re.search("Warning: --allow-commands .* run as you.* grades.* Compose", run.stderr)
    assert re.search(r"^di +0.0 +0.0 +0.0 +8 +absent: did not start", run.stdout, re.M)
    assert "waiting up to" not in run.stderr
    rows = assert_grades_follow_from_the_games(kings, ["al", "Bo", "cy", "di"])
    assert (rows["Bo"]["faults"], rows["Bo"]["first_fault"]) == ("1", "bad_reply")
    assert rows["di"]["forfeits"] == "8"
    assert rows["di"]["first_fault_cause"].startswith("did not start: it exited with status")

    def course(student, *columns):
        return sorted((game["first"] == student, *(players(game) - {student}), game["pair"],
                       *(game[column] for column in columns))
                      for game in games_of(kings.games(), student))

    assert len(kings.games()) == 4 * 2 * 4
    for student in rows:
        assert course(student, "first_start", "second_start") == \
            course("al", "first_start", "second_start")
    assert course("al", "moves") == course("cy", "moves")

    kings("void", "--bot=di", "--reason=absent", "--note=mended")
    assert "is unfinished" in kings("standings", "--grades=grades.csv").stderr
    assert (grades(kings)["di"]["score"], grades(kings)["di"]["games"]) == ("", "0")
    (kings.directory / "di.sh").write_text(command().removeprefix("cmd:"))
    kings("add", "ed=random")
    kings("resume", "--grades=grades.csv")
    rows = assert_grades_follow_from_the_games(kings, ["al", "Bo", "cy", "di", "ed"])
    assert rows["di"]["faults"] == "0" and len(kings.games()) == 5 * 2 * 4
    assert kings("standings", "--grades=again.csv", "--csv").csv() == list(rows.values())
    assert grades(kings, "again.csv") == rows
    audit(kings)

    kings("disqualify", "cy", "--note=copied from al")
    assert "cy (disqualified)" in kings("standings", "--grades=grades.csv").stdout
    after = grades(kings)
    assert [after["cy"][key] for key in ("status", "score", "vs_easy")] == ["disqualified", "", ""]
    assert after | {"cy": rows["cy"]} == rows


def test_the_students_may_come_from_a_tournament(kings):
    kings("run", "a=random", "b=random", "gone=random", "reference", "--name=league", *QUICK)
    kings("withdraw", "gone")
    words = ["run", "--from=league", *BENCHMARKS, *QUICK]
    assert "gone gets no grade, because it withdrew" in kings(*words, "--grades=grades.csv").stderr
    assert {name: row["games"] for name, row in grades(kings).items()} == {"a": "8", "b": "8"}
    assert "both have the name \"a\"" in kings(*words, "--benchmark=A=flood", code=2).stderr
    plan = kings("run", "--from=league", "--top=2", "--benchmark=flood", "--dry-run", "--csv")
    assert [row["name"] for row in plan.csv()][:2] == ["flood", "reference"]
    assert len(plan.csv()) == 3


def test_shards_give_the_grades_of_the_whole(kings):
    words = ["run", "a=random", "b=forager", "--name=lab", *QUICK]
    kings(*words, *BENCHMARKS, "--grades=whole.csv", "--db=whole.db")
    for shard in (1, 2):
        kings(*words, *BENCHMARKS, f"--shard={shard}/2", f"--db={shard}.db")
    kings("merge", "arena.db", "1.db", "2.db")
    kings("standings", "--grades=grades.csv")
    assert grades(kings) == grades(kings, "whole.csv")


def test_a_benchmark_gives_no_marks_away_unnoticed(kings, mock, dead_url):
    words = ["run", "a=random", "--keep-going", "--grace=0", "--grades=grades.csv", *QUICK]
    assert "--keep-going" not in kings(*words, f"--benchmark=m={BROKEN}", code=4).stderr
    assert "the benchmark m" in kings(*words, f"--benchmark=m={dead_url}", code=4).stderr
    assert kings.games() == [] and not (kings.directory / "grades.csv").exists()
    faulty = mock()
    faulty.fail("error_500", on="start")
    assert "the benchmark m lost 1 game" in kings(*words, f"--benchmark=m={faulty.url}").stderr


def test_what_cannot_be_graded_is_refused(kings):
    kings("run", "random", "reference", "--format=gauntlet", *QUICK)
    (kings.directory / "class.csv").write_text("name,url\na,random\n")
    graded = ["run", "--roster=class.csv", "--benchmark=flood"]
    for words, message in [
            (["run", "random", "flood", "--grades=g.csv"], "needs a --benchmark"),
            (["run", *BENCHMARKS], "no students"),
            ([*graded, "--format=swiss"], "makes a gauntlet"),
            ([*graded, "--grades=class.csv"], "overwrite the roster"),
            ([*graded, "--grades=arena.db"], "overwrite the database"),
            ([*graded, "--grades=nowhere/g.csv"], "cannot write"),
            (["standings", "--grades=g.csv"], "has no benchmarks"),
            (["resume", "--grades=g.csv"], "has no benchmarks")]:
        assert message in kings(*words, code=2).stderr
    assert len(kings.games()) == 4 and not (kings.directory / "g.csv").exists()


def test_in_a_check_it_costs_only_its_own_row(kings):
    report = kings("check", f"dud={BROKEN}", "reference", "--json", code=1).json()
    assert [(bot["name"], bot["result"]) for bot in report["bots"]] == \
        [("dud", "failed"), ("reference", "ok")]
    assert re.search("did not start.*status 3.*flask", report["checks"][0]["detail"], re.S)


@pytest.mark.parametrize("kind", FORMATS)
def test_every_format_keeps_going_to_its_end(kings, kind):
    duds = [f"dud{number}={BROKEN}" for number in range(3)]
    run = kings("run", *duds, "a=random", f"--format={kind}", "--keep-going", *QUICK)
    assert run.stderr.count("No module named flask") == 3
    standings = audit(kings)
    assert standings["finished"] and standings["ratings"][0]["name"] == "a"
    assert {(game["winner"], game["reason"]) for game in kings.games()} == {("a", "absent")}


def test_without_the_option_it_stops_a_run_and_a_gate(kings):
    assert "add --keep-going" in kings("run", f"dud={BROKEN}", "random", code=4).stderr
    assert "--keep-going" not in kings("gate", f"dud={BROKEN}", "random", code=4).stderr


def test_a_bot_that_will_not_start_again_forfeits_only_the_rest(kings):
    crasher = command("--fault", "crash", "--on", "start", "--nth", 2).removeprefix("cmd:")
    kings("run", f"a=cmd:mkdir once && {crasher}", "--benchmark=random", "--keep-going", *QUICK,
          "--grades=grades.csv")
    row = grades(kings)["a"]
    assert (row["first_fault"], row["faults"], row["forfeits"]) == ("unreachable", "3", "2")
    assert kings.faults()[-1]["detail"].startswith("did not start again: ")


def test_one_instance_that_starts_is_enough(kings):
    kings("run", f"a=cmd:mkdir once && {command().removeprefix('cmd:')}", "random", "--keep-going",
          "--instances=2", *QUICK)
    assert len(kings.games()) == 4 and kings.faults() == []
