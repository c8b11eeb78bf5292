"""`kings test` and `kings suite`."""
import signal
from xml.etree import ElementTree

import pytest

import mockbot
from driver import ROOT, control_codes, unwrapped
from manual import Page, blocks, follow

# The mock answers 1|2 to each. None has moves, so it need not take positions.
THREE = "8 1|1 8|8 best 1|2\n9 1|1 9|9 avoid 2|2\n10 1|1 9|9 best 1|2 2|1\n"


def suite(kings, text):
    (kings.directory / "my.suite").write_bytes(text.encode())
    return "my.suite"


def junit(kings):
    return ElementTree.parse(kings.directory / "out.xml").find("testsuite")


def test_a_pass_stores_nothing(kings, mock):
    name = suite(kings, "\ufeffMy suite\r\n" + THREE.replace("\n", "\r\n"))
    assert "PASS: mine passed 3 of 3" in kings("test", f"mine={mock().url}", name).stdout
    assert [path.name for path in kings.directory.iterdir()] == [name]


def test_each_failure_is_drawn_and_reported_to_ci(kings):
    name = suite(kings, "# mine\n8 1|1 8|8 2|2 best 8|7 # hard: <b>&\x1b[2J\n"
                        "8 1|1 2|2 best 2|2 # easy: capture\n8 1|1 8|8 avoid 2|2\n")
    run = kings("test", "reference", name, "--junit=out.xml", code=1)
    assert "my.suite:2: played 7|7; the line says best 8|7" in run.stdout
    assert "  7   .   .   .   .   .   .  ??   +\n" in run.stdout
    assert "my.suite:4: played 2|2; the line says avoid 2|2" in run.stdout
    assert "O is to move, from 8|8" in run.stdout and not control_codes(run.stdout)
    cases = junit(kings)
    assert (cases.get("tests"), cases.get("failures"), cases.get("errors")) == ("3", "2", "0")
    assert [len(case) for case in cases] == [1, 0, 1] and "??   +" in cases[0][0].text
    data = kings("test", "reference", name, "--json", code=1).json()
    assert (data["passed"], data["solved"], data["wrong_moves"]) == (False, 1, 2)
    assert [(group["name"], group["solved"]) for group in data["groups"]] == \
        [("hard", 0), ("easy", 1)]
    assert [(row["line"], row["move"], row["passed"]) for row in data["results"]] == \
        [(2, "7|7", False), (3, "2|2", True), (4, "2|2", False)]


@pytest.mark.parametrize("fault, on, reason", [
    ("off_board", "play", "illegal_move"), ("error_500", "start", "bad_reply"),
    ("close", "play", "unreachable"), ("hang", "play", "timeout")])
def test_a_fault_fails_only_its_own_position(kings, mock, fault, on, reason):
    bot = mock()
    bot.fail(fault, on=on, nth=2)
    data = kings("test", bot.url, suite(kings, THREE), "--json",
                 *["--timeout=500"] * (fault == "hang"), code=1).json()
    assert [(row["passed"], row["fault"]) for row in data["results"]] == \
        [(True, None), (False, reason), (True, None)]


def test_a_bot_that_crashes_is_started_again(kings):
    bot = mockbot.command("--fault", "crash", "--nth", 2, "--once-file", "crashed")
    printed = unwrapped(kings("test", f"mine={bot}", suite(kings, THREE), code=1).stdout)
    assert "my.suite:2: unreachable" in printed and "passed 2 of 3" in printed
    assert "/start?y=1%7C1&o=9%7C9&g=9" in printed, "the end of its log is missing"


def test_a_bot_that_comes_late_is_asked_everything(kings, mock):
    bot = mock(asleep="refusing")
    run = kings.start("test", bot.url, suite(kings, THREE), "--grace=60")
    run.wait_for("is absent")
    bot.wake()
    assert "passed 3 of 3" in run.finish().stdout


def test_a_bot_that_goes_away_fails_the_rest(kings, mock):
    bot = mock()
    bot.fail(lambda call: (bot.sleep(), bot.hang_up()))
    data = kings("test", bot.url, suite(kings, THREE), "--grace=0", "--json", code=1).json()
    assert [row["fault"] for row in data["results"]] == ["unreachable", "absent", "absent"]


def test_a_bot_that_cannot_be_tested_leaves_no_old_pass(kings, mock, dead_url):
    name = suite(kings, "8 1|1 8|8 2|2 best 7|7")
    for bot, said in [(dead_url, "no answer to /ping"), (mock().url, '"positions": true'),
                      ("mine=cmd:false", "mine")]:
        kings("test", "reference", name, "--junit=out.xml")
        assert said in unwrapped(kings("test", bot, name, "--junit=out.xml", "--grace=0",
                                       code=4).stderr)
        assert said in junit(kings).find("testcase/error").get("message")


def test_an_interrupt_is_no_pass(kings, mock):
    bot = mock()
    hold = bot.hold(nth=2)
    run = kings.start("test", bot.url, suite(kings, THREE), "--junit=out.xml", "--timeout=60000")
    run.wait_until(hold.reached.is_set)
    run.signal(signal.SIGINT)
    run.finish(None)
    assert run.code in (-signal.SIGINT, 128 + signal.SIGINT)
    assert junit(kings).get("errors") == "2"


def test_bad_input_is_refused_before_anything_is_played(kings, mock):
    bot = mock()
    name = suite(kings, THREE + "8 1|1 8|8 best 3|3\n\n8 1|1 8|8 2|2\n")
    said = unwrapped(kings("test", bot.url, name, code=2).stderr)
    assert 'line 4: after "best": ply 1 is illegal' in said and "line 6: it tests nothing" in said
    assert "no positions" in kings("test", bot.url, suite(kings, "# none"), code=2).stderr
    assert "missing" in kings("test", bot.url, "missing", code=2).stderr
    assert "overwrite" in kings("test", bot.url, name, "--junit", name, code=2).stderr
    assert bot.requests == []


@pytest.mark.long
def test_the_standard_suite_ranks_the_shipped_bots_as_the_manual_says(kings):
    manual, scores = (ROOT / "docs/suites.md").read_text(), []
    for bot in "neural", "search", "flood", "forager", "reference", "learner", "random":
        data = kings("test", bot, "--json", "--no-clock", code=None).json()
        cells = [f"`{bot}`", data["solved"], *(group["solved"] for group in data["groups"])]
        assert "| " + " | ".join(map(str, cells)) + " |" in manual and data["faults"] == 0
        scores.append(data["solved"])
    assert scores[0] >= scores[1] and scores[1:] == sorted(set(scores[1:]), reverse=True)


def test_the_commands_of_the_manual(kings):
    page = Page("docs/suites.md", files={"suite": "my.suite"}, skip=("kings suite --seed",))
    runs = follow(kings, page)
    failure, = [text for language, text in blocks(page) if language == "text"]
    assert failure in "".join(run.stdout for run in runs)
    assert (kings.directory / "standard.suite").read_text() == \
        (ROOT / "bots/suite/standard.suite").read_text()
