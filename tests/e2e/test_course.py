"""The manual's course, with forty students: some broken, some slow, and some at home."""
import csv
import shlex

import pytest

from hosting import Event
from manual import Page, commands
from replies import FAULTS

pytestmark = pytest.mark.long

PAGE = Page("docs/courses.md", section="A course from sign-up to grades")
BENCHMARKS = ["random", "reference", "flood"]
BROKEN = {"s01": ("error_500", "bad_reply"), "s02": ("off_board", "illegal_move"),
          "s03": ("reset", "unreachable")}
ASLEEP, NO_BOT, LATE, SLOW = "s04", "s05", "s06", "s07"
AT_HOME = ["s03", "s08", "s09", "s10"]
CHEAT, TOO_LATE = "s12", "s10"


def test_a_course_from_sign_up_through_a_league_to_the_grades_file(kings, mock):
    lines = commands(kings, PAGE)
    # On loopback, and without the waits that suit four weeks.
    words = shlex.split(next(lines).replace("10.0.0.0/8", "127.0.0.1")
                        .replace("0.0.0.0", "127.0.0.1").replace("--rest 60", "--rest 0.2"))
    assert words[:2] == ["kings", "host"]
    event = Event(kings, *words[2:], "--grace=1")

    bots = {f"s{number:02}": mock(keepalive=True) for number in range(1, 41)}
    for name, (fault, _) in BROKEN.items():
        bots[name].moves = [FAULTS[fault]]
    bots[SLOW].delay = 0.01
    event.rule("pause")  # so that signing up does not have to share the machine with the games
    teams = {name: event.join(name) for name in bots}
    for name, team in teams.items():
        if name in AT_HOME:
            team.relay(bots[name])
        elif name != NO_BOT:
            assert team.change(url=bots[name].url, version="v1")["answers"]
    event.rule("resume")

    def has_played():
        rows = event.get("standings", tournament="spring")["ratings"]
        return {row["name"] for row in rows if row["games"] >= 2}
    event.wait_until(lambda: has_played() == {*bots, "reference"} - {NO_BOT}, "everyone's match")
    assert teams["s01"].page()["faults"][0]["reason"] == "bad_reply"
    table, faults = (kings.shell(next(lines)).stdout for _ in range(2))
    assert all(name in table for name in bots) and "s0" in faults

    event.rule("freeze")
    teams["s11"].change(409, version="v2")
    event.rule("pause")
    event.wait_until(lambda: not any(team["playing"] for team in event.overview()["teams"]))
    bots[ASLEEP].sleep()
    bots[TOO_LATE].version = "better"
    bots[LATE].hold()
    event.rule("grade", benchmarks=", ".join(BENCHMARKS), pairs=1)
    event.rule("resume")
    event.wait_until(lambda: kings.query("SELECT * FROM faults WHERE bot = ? AND tournament = "
                                         "'spring-grades'", LATE), "the timeout")
    bots[LATE].heal()
    event.wait_until(lambda: event.overview()["state"] == "finished", "the grades")
    event.rule("disqualify", name=CHEAT, note="copied")
    (last,) = lines
    warnings = kings.shell(last).stderr
    assert NO_BOT in warnings and TOO_LATE in warnings

    with open(kings.directory / "grades.csv") as file:
        grades = {row["name"]: row for row in csv.DictReader(file)}
    assert set(grades) == set(bots)
    assert {name: row["status"] for name, row in grades.items() if row["status"]} == {
        NO_BOT: "no address", CHEAT: "disqualified", TOO_LATE: "late version"}
    assert grades[TOO_LATE]["version"] == "better"
    assert grades.pop(NO_BOT)["score"] == grades.pop(CHEAT)["score"] == ""
    games = kings.query("SELECT * FROM game_history WHERE tournament = 'spring-grades'")
    assert len({(game["size"], game["first_start"], game["second_start"]) for game in games}) == 1
    for name, row in grades.items():
        for benchmark in BENCHMARKS:
            winners = [game["winner"] for game in games
                       if {game["first"], game["second"]} == {name, benchmark}]
            assert len(winners) == 2 and float(row[f"vs_{benchmark}"]) == 50 * winners.count(name)
    expected = {ASLEEP: "absent", LATE: "timeout", **{name: BROKEN[name][1] for name in BROKEN}}
    assert {name: row["first_fault"] for name, row in grades.items() if row["faults"] != "0"} == \
        expected
    assert "500" in grades["s01"]["first_fault_cause"] and grades[ASLEEP]["forfeits"] == "6"
    # The same program gets the same grade, at home or not.
    assert len({row["score"] for name, row in grades.items() if name not in expected}) == 1

    bots[ASLEEP].wake()
    event.rule("void", name=ASLEEP, reason="absent", tournament="spring-grades", note="was ill")
    event.rule("set-url", name=NO_BOT, url=bots[NO_BOT].url, tournament="spring-grades")
    event.wait_until(lambda: event.overview()["state"] == "finished", "the games that were missed")
    kings.shell(last)
    text = (kings.directory / "grades.csv").read_text()
    assert "absent" not in text and "no address" not in text
    event.stop()
    plan = kings("run", "--from=spring", "--benchmark=random", "--dry-run")
    assert all(f"{name} gets no games" in plan.stderr for name in AT_HOME)
    assert not any(bot.overlaps for bot in bots.values())
    kings("verify")
