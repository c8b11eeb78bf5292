"""kings gate between bots that work: verdicts, budgets, resuming and reports."""
import os
import re
import signal
import textwrap
import xml.etree.ElementTree as ElementTree

import pytest

from driver import control_codes, unwrapped
from interruptions import resume_command

SMALL = ["--sizes=8", "--seed=5", "--timeout=600000", "--grace=600"]
WIDE = [*SMALL, "--elo0=-200"]  # five won or split pairs pass, and eight lost ones fail
CLOSE = ["a=random:seed=1", "b=random:seed=2", *SMALL, "--elo0=-80"]


def findings(run):
    """The JSON report without the games' ids, which follow the order they ended in."""
    report = run.json()
    for opening in report["lost_openings"]:
        del opening["games"]
    return report


def openings_played(kings):
    return kings.query("SELECT size, first_start, second_start, count(*) AS games, "
                       "count(DISTINCT first) AS movers FROM game_history GROUP BY 1, 2, 3")


def junit(kings, name="gate.xml"):
    """The suite's counts, its one case, and that case's one element."""
    [suite] = ElementTree.parse(kings.directory / name).getroot()
    [case] = suite
    [outcome] = case
    return [int(suite.get(key)) for key in ("tests", "failures", "errors")], case, outcome


@pytest.mark.parametrize("bots, code, verdict, claim", [
    ("reference random", 0, "pass", "PASS: reference is no worse than random"),
    ("random reference", 1, "fail", "FAIL: random is worse than reference"),
    ("reference reference", 0, "pass", "PASS: reference is no worse than reference#2"),
])
def test_the_shipped_bots_at_the_default_bounds(kings, bots, code, verdict, claim):
    run = kings("gate", *bots.split(), *SMALL, code=code)
    assert run.stdout.split("\n\n")[-1].startswith(claim)
    assert not re.search(r"\b(nan|inf)\b", run.stdout + run.stderr, re.I)
    [row] = kings.query("SELECT * FROM gate_history")
    assert [row[key] for key in ("verdict", "elo0", "elo1", "alpha", "beta")] == [
        verdict, -10, 0, 0.05, 0.05]
    assert 2.944 < abs(row["llr"]) < 3
    assert kings.query("SELECT max_pairs FROM gates") == [{"max_pairs": 20000}]
    kings("verify")


def test_an_equal_version_is_no_better(kings):
    run = kings("gate", "a=reference", "b=reference", *SMALL, "--elo0=0", "--elo1=200",
                "--alpha=0.01", "--beta=0.2", "--json", code=1).json()
    assert run["sentence"].startswith("FAIL: a is no better than b")
    assert (run["lower_bound"], run["upper_bound"]) == pytest.approx((-1.599, 4.382), abs=0.001)


def test_concurrency_changes_neither_the_verdict_nor_the_stopping_pair(kings):
    first, *others = [
        findings(kings("gate", *CLOSE, "--json", f"--db={n}.db", f"--instances={n}",
                       f"--concurrency={n}", code=None)) for n in (1, 2, 6)]
    assert first["verdict"] in ("pass", "fail") and all(first["pairs"].values())
    assert others == [first, first]


def test_each_side_has_no_more_copies_than_cores_unless_told(kings):
    one_core = ["taskset", "-c", min(os.sched_getaffinity(0))]
    for db, prefix, options, copies in [("a.db", one_core, [], 1),
                                        ("b.db", one_core, ["--instances=3"], 3)]:
        bots = [f"{name}=cmd:echo >>{db}.{name}; exec kings bot reference --port $PORT"
                for name in ("new", "old")]
        kings("gate", *bots, *WIDE, f"--db={db}", *options, prefix=prefix)
        for name in ("new", "old"):
            assert (kings.directory / f"{db}.{name}").read_text() == "\n" * copies


def test_max_pairs_ends_it_with_what_was_learnt_and_no_opening_repeats(kings):
    run = kings("gate", "reference", "random", *SMALL, "--max-pairs=60", code=3)
    assert re.search(r"INCONCLUSIVE: .* --max-pairs\. Over 60 pairs it measured \+\d+ ± \d+ Elo",
                     unwrapped(run.stdout))
    assert [(row["games"], row["movers"]) for row in openings_played(kings)] == [(2, 2)] * 60


def test_the_corners_soon_run_out(kings):
    report = kings("gate", "reference", "random", *SMALL, "--openings=corners", "--json",
                   code=3).json()
    assert (report["ending"], sum(report["pairs"].values())) == ("openings", 2)
    assert "--openings random" in report["sentence"]
    assert [row["games"] for row in openings_played(kings)] == [2, 2]


def test_duplicates_in_a_file_are_played_once_even_after_a_resume(kings):
    (kings.directory / "few.txt").write_text("8 1|1 5|5\n" * 9 + "8 5|5 1|1\n8 2|2 7|7\n" * 9)
    kings("gate", "reference", "random", *WIDE, "--openings=few.txt", "--max-pairs=2", code=3)
    (kings.directory / "few.txt").unlink()
    assert kings("resume", "--max-pairs=50", "--json", code=3).json()["ending"] == "openings"
    assert [row["games"] for row in openings_played(kings)] == [2, 2, 2]
    kings("verify")


@pytest.mark.parametrize("how", ["ctrl-c", "kill", "max-time"])
def test_a_resumed_gate_ends_as_an_unbroken_one(kings, mock, how):
    bot = mock()
    words = ["gate", "new=" + bot.url, "random", *WIDE, "--json"]
    stuck = bot.fail("hang", on="start", nth=6)
    if how == "max-time":
        run = kings(*words, "--max-time=0.5", code=3)
        assert run.json()["ending"] == "max_time" and "To play on: kings resume" in run.stderr
    else:
        run = kings.start(*words, "--junit=gate.xml")
        run.wait_until(lambda: stuck.reached.is_set() and len(kings.games()) == 5)
        run.signal(signal.SIGINT if how == "ctrl-c" else signal.SIGKILL)
        run.finish(130 if how == "ctrl-c" else -signal.SIGKILL)
    before = kings.games()
    bot.heal()
    if how == "ctrl-c":
        assert junit(kings)[2].get("type") == "stopped"
        resumed = kings.shell(resume_command(run) + " --json", code=None)
        assert junit(kings)[2].tag != "error"
    else:
        resumed = kings("resume", "--json", "--max-time=600", code=None)
    assert kings.games()[:len(before)] == before
    assert resumed.code in (0, 1)
    assert findings(resumed) == findings(kings(*words, "--db=unbroken.db", code=resumed.code))
    kings("verify")


def test_max_time_says_what_was_learnt(kings, mock):
    bot = mock()
    kings("gate", bot.url, "random", *SMALL, "--max-pairs=2", code=3)
    bot.fail("hang", on="start")
    report = kings("resume", "--min-pairs=7", "--max-pairs=9", "--max-time=0.2", "--json",
                   code=3).json()
    assert "A pass needs 7 pairs" in report["sentence"]
    assert re.search(r"--max-time\. Over 2 pairs it measured \S+ ± \d+ Elo", report["sentence"])


def test_max_pairs_can_be_raised_but_not_lowered(kings):
    run = kings("gate", *CLOSE, "--max-pairs=3", code=3)
    assert "not lowered" in kings("resume", "--max-pairs=2", code=2).stderr
    kings.shell(re.search(r"To play on: (.*--max-pairs 6)$", run.stderr, re.M)[1], code=3)
    assert len(kings.games()) == 12
    resumed = kings("resume", "--max-pairs=2000", "--json", code=None)
    assert findings(resumed) == findings(
        kings("gate", *CLOSE, "--json", "--db=unbroken.db", code=resumed.code))
    assert [row["verdict"] for row in kings.query("SELECT * FROM gate_history")] == [
        resumed.json()["verdict"]]
    kings("verify")


def test_resuming_a_decided_gate_repeats_its_verdict_and_plays_nothing(kings):
    run = kings("gate", "random", "reference", *WIDE, "--json", code=1)
    games = kings.games()
    for options in ([], ["--max-pairs=30000"]):
        assert kings("resume", "--json", *options, code=1).json() == run.json()
    assert kings.games() == games


def test_a_terminal_shows_the_running_totals(kings, mock):
    bot = mock()
    held = bot.hold(on="start", nth=5)
    run = kings.start("gate", "new=" + bot.url, "old=" + mock().url, *WIDE, terminal=True)
    run.wait_for(r"lost 0 split 2 won 0 +Elo \+0 ± \d+ +LLR 1\.\d\d \[-2\.94 ─+●─+ 2\.94\]")
    assert "PASS" not in run.stdout
    held.release()
    assert "PASS" in run.finish().stdout


def test_the_breakdown_agrees_with_the_games_in_every_form(kings):
    run = kings("gate", *CLOSE, "--sizes=8,9", "--max-pairs=12", "--markdown=gate.md", code=3)
    assert not control_codes(run.stdout + run.stderr)
    report = kings("resume", "--json", code=3).json()
    markdown = (kings.directory / "gate.md").read_text()
    sizes = kings.query(
        "SELECT size, sum(wins = 0) AS lost, sum(wins = 1) AS split, sum(wins = 2) AS won FROM "
        "(SELECT size, sum(winner = 'a') AS wins FROM game_history GROUP BY pair) GROUP BY size")
    assert report["by_size"] == sizes and len(sizes) == 2
    assert kings("resume", "--csv", code=3).csv() == [
        {key: str(value) for key, value in row.items()} for row in sizes]
    for row in sizes:
        assert re.search(r"^ *{size} +{lost} +{split} +{won} ".format(**row), run.stdout, re.M)
        assert "| {size} | {lost} | {split} | {won} |".format(**row) in markdown
    wins = [sum(game["winner"] == game[seat] == "a" for game in kings.games())
            for seat in ("first", "second")]
    assert list(report["by_seat"].values()) == [{"won": won, "lost": 12 - won} for won in wins]
    for text in (run.stdout, markdown):
        assert re.search(r"{} of 12.* first seat.* {} of 12 from the second".format(*wins), text)
        assert len(re.findall(r"Faults of \S+: none", text)) == 2
    assert len(report["lost_openings"]) == report["pairs"]["lost"] > 0


def test_the_play_lines_reproduce_the_lost_games(kings):
    kings("gate", "it's@v2=random:seed=3", "it's@v1=reference", *SMALL, "--max-pairs=3",
          "--junit=gate.xml", code=3)
    games = {game["id"]: game for game in kings.games()}
    lost = re.findall(r"# games (\d+) and (\d+): .*\n(.*)\n(.*)\n", junit(kings)[2].text)
    assert len(lost) == 3
    for first, second, *lines in lost:
        for number, line in zip((first, second), lines):
            kings.shell(line)
            again, game = kings.games()[-1], games[int(number)]
            assert again["kind"] == "play" and game["loser"] == "it's"
            for key in ("size", "first_start", "second_start", "moves", "winner_seat", "reason"):
                assert again[key] == game[key]
    assert [row["replay"] for row in kings("resume", "--json", code=3).json()["lost_openings"]] == [
        [line.replace("s@v1", "s#2@v1") for line in row[2:]] for row in lost]


def test_a_long_list_of_lost_openings_is_whole_only_in_json(kings):
    kings("gate", "random", "reference", *SMALL, "--max-pairs=30", "--markdown=gate.md", code=3)
    markdown = (kings.directory / "gate.md").read_text()
    lost = len(kings("resume", "--json", code=3).json()["lost_openings"])
    assert markdown.count("kings play") == 40 and f"and {lost - 20} more" in markdown


NEW, OLD = "3f2c1ab90d44", "77e0a1b2c3d4"


@pytest.mark.parametrize("new", [f"mybot@{NEW}", "mybot"])
def test_a_failure_fits_a_screen_and_its_commands_give_the_rest(kings, new):
    run = kings("gate", f"{new}=random", f"mybot@{OLD}=reference", "--seed=5", "--elo0=-100",
                "--timeout=600000", "--db=my.db", code=1)
    rows = [row for line in (run.stdout + run.stderr).splitlines()
            for row in textwrap.wrap(line, 80) or [""]]
    assert len(rows) <= 23  # and the prompt
    assert run.stdout.splitlines()[-1].startswith(f"FAIL: {new[:13]} is worse than mybot@77e0a1b ")
    show, games = run.stderr.splitlines()[-2:]
    assert f"mybot@77e0a1b beat {new[:13]} on" in kings.shell(show).stdout
    assert kings.shell(games + " --json").json()["games"] == \
        [game for game in kings.games("my.db") if game["loser"] == "mybot"] != []


def test_people_read_short_versions_and_programs_read_what_is_stored(kings):
    bots = [f"mybot@{NEW}=random", f"mybot@{OLD}=reference"]
    kings("gate", *bots, *WIDE, "--markdown=gate.md", "--junit=gate.xml", code=1)
    texts = [kings(*words.split(), code=None).stdout for words in [
        "resume", "games", "standings", "standings --all", "show 1", "show 1 --svg",
        "standings --anchor mybot@77e0a1b=0", f"diff {' '.join(bots)} --pairs=1 --db=diff.db"]]
    for text in texts + [(kings.directory / name).read_text() for name in ("gate.md", "gate.xml")]:
        prose = re.sub("kings play .*", "", text)  # which stores a game, under the whole version
        assert "mybot@77e0a1b" in prose and OLD not in prose and "#2" not in text, text
    for words in "games --json", "games --csv", "standings --json", "show 1 --json":
        text = kings(*words.split()).stdout
        assert "mybot#2" in text and OLD in text
    assert kings("resume", "--json", code=1).json()["old"] == f"mybot@{OLD}"
    assert f"mybot#2@{OLD}" in kings("show", 1, "--json").json()["replay"]


@pytest.mark.parametrize("words, code, verdict, counts, tag", [
    ("reference random", 0, "pass", [1, 0, 0], "system-out"),
    ("random reference", 1, "fail", [1, 1, 0], "failure"),
    ("reference random --max-pairs=1", 3, "inconclusive", [1, 0, 1], "error"),
])
def test_every_report_agrees_with_the_exit_code(kings, words, code, verdict, counts, tag):
    report = kings("gate", *words.split(), *WIDE, "--json", "--junit=gate.xml",
                   "--markdown=gate.md", code=code).json()
    found, _, outcome = junit(kings)
    assert (report["verdict"], found, outcome.tag) == (verdict, counts, tag)
    assert report["sentence"] in outcome.text
    markdown = (kings.directory / "gate.md").read_text()
    assert markdown.startswith(f"### Kings gate: {verdict}\n")
    assert report["sentence"] in markdown.replace("`", "")


@pytest.mark.parametrize("name, version", [
    ('<b>&amp;"]]>\'', "</details><!--"),
    ("`a``` *b* [c](d) |", "@everyone`"),
    ("%s%n\\ é王", "$(x) \\`"),
])
def test_names_stay_text_in_every_report(kings, name, version):
    label = f"{name}@{version}"
    address = "cmd:exec kings bot random --port $PORT # \x1b \uffff ```` </details>"
    run = kings("gate", f"{label}={address}", "reference", *WIDE, "--json", "--junit=gate.xml",
                "--markdown=gate.md", code=1)
    assert run.json()["new"] == label
    _, case, outcome = junit(kings)
    assert case.get("name") == label + " against reference"
    assert label in outcome.get("message") and label in outcome.text
    markdown = (kings.directory / "gate.md").read_text()
    assert label in markdown
    prose = re.sub(r"(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)", "", markdown, flags=re.S)
    assert name not in prose and version not in prose and "`" not in prose
    assert re.findall(r"<.*?>", prose) == ["<details>", "<summary>", "</summary>", "</details>"]


@pytest.mark.parametrize("options, cause", [
    ("--elo0=5 --elo1=5", "below"), ("--elo0=nan", "--elo0"), ("--elo1=1e9", "--elo1"),
    ("--alpha=0", "--alpha"), ("--beta=0.5", "--beta"), ("--max-pairs=0", "--max-pairs"),
    ("--min-pairs=0", "--min-pairs"), ("--min-pairs=20001", "above --max-pairs (20000)"),
    ("--min-pairs=3 --sizes=8 --openings=corners", "only 2"),
    ("--max-time=0", "--max-time"), ("--junit=no/such.xml", "no/such.xml"),
    ("--markdown=arena.db", "database"), ("--junit=same --markdown=./same", "same file"),
])
def test_bad_options_are_refused_before_anything_is_made(kings, options, cause):
    assert cause in kings("gate", "reference", "random", *options.split(), code=2).stderr
    assert list(kings.directory.iterdir()) == []


def test_a_version_that_does_not_start_is_named_by_its_version(kings):
    run = kings("gate", f"mybot@{NEW}=random", f"mybot@{OLD}=cmd:exit 1", code=4)
    assert "mybot@77e0a1b did not start" in run.stderr
