"""`kings init`, the bots it writes, and their gate.sh in a real git repository."""
import os
import re
import shlex
import signal
import textwrap
from xml.etree import ElementTree

import pytest

from driver import Run

LANGUAGES = ["python", "node", "c"]
QUICK = "--sizes 8 --seed 1 --elo0 -100 --elo1 0 --instances 1"
# Edits of the Python starter. The careless one walks up to the opponent.
CARELESS = ("is_safe = not are_adjacent(move, game.opponent)", "is_safe = True")
CAREFUL = CARELESS[::-1]
WORKFLOW = ".github/workflows/kings.yml"


@pytest.fixture(autouse=True)
def plain_environment(kings):
    """Keeps out the user's git settings, and the variables of the CI that runs these tests."""
    kings.env = {key: value for key, value in kings.env.items()
                 if not key.startswith(("GIT", "GATE_")) and key != "HOST"}
    kings.env.update(GIT_CONFIG_GLOBAL=os.devnull, GIT_CONFIG_NOSYSTEM="1",
                     GIT_CEILING_DIRECTORIES=str(kings.directory))
    for role in ["AUTHOR", "COMMITTER"]:
        kings.env.update({f"GIT_{role}_NAME": "Team", f"GIT_{role}_EMAIL": "team@example.org"})


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


class Project:
    """A starter in a repository, by default in a subfolder and with spaces in its path."""

    def __init__(self, kings, language="python", folder="our repo/the bot"):
        self.kings, self.folder = kings, kings.directory / folder
        self.db = self.folder / "arena.db"
        kings("init", language, folder)
        kings.shell("git init -q -b main 'our repo'")

    def shell(self, line, code=0):
        return self.kings.shell(f"cd {shlex.quote(str(self.folder))} && {line}", code)

    def edit(self, old, new, file="bot.py"):
        path = self.folder / file
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new))

    def commit(self):
        self.shell("git add -A && git commit -q --allow-empty -m Change")
        return self.shell("git rev-parse --short=12 HEAD").stdout.strip()

    def branch(self):
        """Commits what there is to main, returns that commit, and leaves main."""
        commit = self.commit()
        self.shell("git checkout -q -b change")
        return commit

    def gate(self, options=QUICK, code=0, env=""):
        """Runs gate.sh from outside its folder."""
        script = shlex.quote(str(self.folder / "gate.sh"))
        return self.kings.shell(f"{env} {script} {options}", code)

    def junit_failures(self):
        return list(ElementTree.parse(self.folder / "gate.xml").iter("failure"))

    def ending(self):
        """The one element of gate.xml and its text, once the counts and gate.md agree with it."""
        [suite] = ElementTree.parse(self.folder / "gate.xml").getroot()
        [[outcome]] = suite
        assert [suite.get(key) for key in ("failures", "errors", "skipped")] == \
            [str(int(outcome.tag == tag)) for tag in ("failure", "error", "skipped")]
        assert (self.folder / "gate.md").read_text().startswith("### Kings gate: ")
        return outcome.tag, outcome.text


class ShippedProject(Project):
    """A team's own bot with only our files for CI. It is a shipped strategy, and so is quick."""

    def __init__(self, kings):
        self.kings, self.folder = kings, kings.directory / "our repo"
        self.db = self.folder / "arena.db"
        kings.shell("git init -q -b main 'our repo'")
        kings("init", "--bare", self.folder)
        self.script("start", 'exec kings bot "$(cat built)" --port "$PORT"')
        self.script("build", "echo reference >built")

    def script(self, name, line):
        (self.folder / name).write_text(f"#!/bin/sh\n{line}\n")
        (self.folder / name).chmod(0o755)

    def commit(self):
        self.shell("git add -A -- . ':!.kings' ':!gate.xml' ':!gate.md' ':!arena.db*'")
        return self.shell("git commit -q --allow-empty -m Change && git rev-parse HEAD").stdout[:12]


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_starter_passes_the_check_by_the_commands_that_init_prints(kings, language):
    printed = kings("init", language, "new folder/it's mine").stdout
    commands = [line.strip() for line in printed.splitlines() if line.startswith("  ")]
    *preparation, check, play = commands
    report = kings.shell(" && ".join([*(f"{line} >&2" for line in preparation),
                                      f"{check} --json --timeout 60000", f"{play} >&2"])).json()
    assert report["passed"] and {row["result"] for row in report["checks"]} == {"ok"}
    assert kings.faults(db="new folder/it's mine/arena.db") == []


def test_the_starters_play_the_same_moves(kings):
    for language in LANGUAGES:
        kings("init", language, language)
    kings.shell("make -C c")
    for language in LANGUAGES:
        kings("run", f"mybot=cmd:{language}/start", "reference", "--openings", "random",
              "--pairs", 8, "--seed", 1, "--db", f"{language}.db")
        assert kings.faults(db=f"{language}.db") == []
    assert len(kings.outcomes("c.db")) == 16
    assert kings.outcomes("python.db") == kings.outcomes("node.db") == kings.outcomes("c.db")


@pytest.mark.parametrize("name", ["bot.c", "Makefile", "start", "gate.sh", "README.md",
                                  ".gitignore"])
def test_init_writes_nothing_if_a_file_exists(kings, name):
    (kings.directory / name).write_text("mine")
    assert f"{name} already exists" in kings("init", "c", ".", code=2).stderr
    assert contents(kings.directory) == {kings.directory / name: b"mine"}


def test_init_does_not_write_through_a_dangling_link(kings):
    (kings.directory / "gate.sh").symlink_to("elsewhere")
    assert "gate.sh already exists" in kings("init", "node", ".", code=2).stderr
    assert os.listdir(kings.directory) == ["gate.sh"]


@pytest.mark.parametrize("words, message", [
    (["rust", "bot"], "choose python, node or c"),
    (["python"], "needs python|node|c DIR"),
    (["--bare", "python", "bot"], "takes no language"),
    (["--bare", "python"], "No such file"),
    (["python", ""], "as a folder"),
    (["python", "file"], "Not a directory"),
    (["python", "file/bot"], "Not a directory"),
])
def test_init_refuses_bad_words(kings, words, message):
    (kings.directory / "file").write_text("mine")
    assert message in kings("init", *words, code=2).stderr
    assert contents(kings.directory) == {kings.directory / "file": b"mine"}


def test_init_takes_back_its_files_if_one_cannot_be_written(kings):
    (kings.directory / "bot").mkdir()
    run = kings.start("init", "c", "bot", prefix=["sh", "-c", 'ulimit -f 1 && exec "$@"', "sh"])
    assert "cannot write bot.c" in run.finish(4).stderr
    assert os.listdir(kings.directory / "bot") == []


def test_gate_passes_a_good_change_and_records_both_commits(kings):
    project = Project(kings)
    project.edit(*CARELESS)
    old = project.branch()
    project.edit(*CAREFUL)
    new = project.commit()
    summary = kings.directory / "step summary"
    summary.write_text("Earlier\n")
    run = project.gate(env=f"GITHUB_STEP_SUMMARY='{summary}'")
    assert "uncommitted" not in run.stderr and not project.junit_failures()
    assert summary.read_text() == "Earlier\n" + (project.folder / "gate.md").read_text()
    assert project.shell("git status --porcelain").stdout == ""

    games = kings.games(project.db)
    assert {(game["first_version"], game["second_version"]) for game in games} == \
        {(old, new), (new, old)}
    standings = project.shell("kings standings --all").stdout
    assert f"mybot@{old[:7]}" in standings and f"mybot@{new[:7]}" in standings

    # A replay needs neither commit to be checked out.
    (project.folder / "bot.py").unlink()
    project.shell(project.shell(f"kings show {games[0]['id']} --json").json()["replay"])
    assert kings.games(project.db)[-1]["moves"] == games[0]["moves"]


def test_gate_fails_a_bad_change_even_if_it_is_mended_but_not_committed(kings):
    project = Project(kings, folder="our repo")
    project.branch()
    project.edit(*CARELESS)
    project.commit()
    project.edit(*CAREFUL)
    assert "uncommitted changes" in project.gate(code=1, env="GITHUB_STEP_SUMMARY=summary").stderr
    assert project.junit_failures() and (project.folder / "summary").read_text()
    assert kings.faults(project.db) == []


def test_gate_builds_each_commit_and_passes_on_options_and_exit_codes(kings):
    project = Project(kings, "c")
    project.branch()
    project.commit()
    project.gate("--max-pairs 1 --name 'my gate'", code=3)
    assert [game["tournament"] for game in kings.games(project.db)] == ["my gate"] * 2
    project.gate("--no-such-option", code=2)
    assert project.ending() == ("error", "kings gate exited with 2. Its output says why.")

    project.edit("int main(void)", "int main(", "bot.c")
    broken = project.commit()
    for _ in range(2):  # the second time, the export is already there
        assert f"{broken[:7]} does not build" in project.gate(code=4).stderr
        assert project.ending() == ("error", f"commit {broken[:7]} does not build.")


def test_gate_has_nothing_to_do_on_main_unless_given_another_base(kings):
    project = Project(kings)
    old, new = project.commit(), project.commit()
    assert f"the same commit, {new[:7]}," in project.gate().stderr
    assert project.ending()[0] == "skipped"
    assert not project.db.exists()
    project.gate("--max-pairs 1", code=3, env="GATE_BASE=HEAD~1")
    assert {game["first_version"] for game in kings.games(project.db)} == {old, new}


def test_gate_explains_what_it_cannot_compare(kings):
    project = Project(kings)
    assert "commit the bot" in project.gate(code=2).stderr
    project.shell("git commit -q --allow-empty -m Begin && git checkout -q -b change")
    project.commit()
    assert "has no start script" in project.gate(code=2).stderr
    assert "cannot find trunk" in project.gate(code=2, env="GATE_BASE=trunk").stderr
    project.gate(code=2, env="GATE_BASE='<a&\"\x1b>'")
    assert project.ending() == ("error", 'cannot find <a&"?> to compare with.')


def test_gate_explains_a_shallow_clone_and_its_advice_works(kings):
    project = Project(kings)
    project.branch()
    project.commit()
    kings.shell(f"git clone -q --depth 1 {project.folder.parent.as_uri()} clone")
    project.folder = kings.directory / "clone" / "the bot"
    advice = project.gate(code=2).stderr
    assert "shallow clone" in advice and "fetch-depth: 0" in advice
    project.shell(advice.splitlines()[-1].removeprefix("gate.sh:"))
    project.gate("--max-pairs 1", code=3)  # against origin/main, as there is still no main


def test_init_takes_back_its_folders_too(kings):
    (kings.directory / "bot" / ".github").mkdir(parents=True)
    (kings.directory / "bot" / ".github" / "workflows").write_text("mine")
    before = contents(kings.directory)
    assert "Not a directory" in kings("init", "python", "bot", code=2).stderr
    assert contents(kings.directory) == before


def test_bare_adds_the_missing_files_for_ci_and_nothing_else(kings):
    kings("init", "node", "whole")
    bot = kings.directory / "bot"
    bot.mkdir()
    (bot / "gate.sh").write_text("mine")
    printed = kings.shell("cd bot && kings init --bare").stdout
    assert "Kept gate.sh" in printed and "./start" in printed
    assert {path: text for path, text in contents(bot).items() if text} == {
        bot / "gate.sh": b"mine", bot / WORKFLOW: (bot.parent / "whole" / WORKFLOW).read_bytes()}
    before = contents(bot)
    assert "Wrote" not in kings("init", "--bare", "bot").stdout and contents(bot) == before


def test_the_workflow_asks_for_a_source_and_builds_kings_from_it(kings):
    kings("init", "--bare")
    workflow = (kings.directory / WORKFLOW).read_text()
    assert 'KINGS_SOURCE: ""' in workflow
    (kings.directory / "step").write_text(
        textwrap.dedent(re.search(r"run: \|\n(.*?)\n\n", workflow, re.S)[1]))
    assert f"Set KINGS_SOURCE, at the top of {WORKFLOW}" in kings.shell("sh -e step", 1).stdout
    kings.shell("git init -q source && cd source && mkdir scripts && "
                "ln -s /bin/true scripts/packages && "
                "echo 'build/kings: ; mkdir build && touch $@' >Makefile && "
                "git add -A && git commit -qm Begin && git tag v1")
    for ref in "", "v1":
        kings.shell(f'KINGS_SOURCE=source KINGS_REF={ref} RUNNER_TEMP="$PWD/temp{ref}" '
                    f'GITHUB_PATH="$PWD/path{ref}" sh -e step && test -f "$(cat path{ref})/kings"')


def test_gate_prefers_a_build_script_and_reports_a_bot_that_does_not_start(kings):
    project = ShippedProject(kings)
    (project.folder / "Makefile").write_text("all: ; false\n")
    project.branch()
    project.commit()
    for _ in range(2):  # nothing ignores the first run's files
        assert "uncommitted" not in project.gate(QUICK + " --junit ../other.xml").stderr
        assert project.ending()[0] == "system-out"
    project.script("start", "exit 1")
    project.commit()
    project.gate(code=4)
    tag, text = project.ending()
    assert tag == "error" and "did not start" in text


@pytest.mark.parametrize("number, during", [
    (signal.SIGTERM, "build"), (signal.SIGINT, "gate"), (signal.SIGKILL, "build")])
def test_gate_leaves_a_report_when_only_the_script_gets_a_signal(kings, number, during):
    project = ShippedProject(kings)
    project.branch()
    if during == "build":
        os.mkfifo(project.folder.parent / "fifo")
        project.script("build", "echo building; exec cat ../../../fifo")
    project.commit()
    run = Run(["./gate.sh", "--min-pairs=20000"], project.folder, kings.env)
    kings.runs.append(run)
    run.wait_until(lambda: "building" in run.stderr or kings.games(project.db))
    run.signal(number)
    if number == signal.SIGKILL:
        (project.folder.parent / "fifo").write_text("")  # lets the orphaned build end
    run.finish(-number if number == signal.SIGKILL else 128 + number)
    tag, text = project.ending()
    assert tag == "error"
    assert {signal.SIGTERM: "signal 15", signal.SIGINT: "stopped before a verdict",
            signal.SIGKILL: "killed"}[number] in text


def plant_a_regression(project):
    """Gives the first commit and the culprit. Only the last commit has today's gate.sh."""
    gate = (project.folder / "gate.sh").read_text()
    (project.folder / "gate.sh").unlink()
    good = project.commit()
    project.commit()
    project.script("gate.sh", "exit 2")
    project.script("build", "exit 1")
    project.commit()
    project.commit()
    project.script("build", "echo reference >built")
    project.commit()
    project.script("build", "echo random >built")
    culprit = project.commit()
    (project.folder / "gate.sh").write_text(gate)
    project.commit()
    return good, culprit


@pytest.mark.parametrize("start, script", [
    ("git bisect start --no-checkout", "gate.sh"),
    ("cp gate.sh bisect.sh && git bisect start --term-old=strong --term-new=weak", "bisect.sh"),
])
def test_git_bisect_finds_a_regression_past_commits_that_do_not_build(kings, start, script):
    project = ShippedProject(kings)
    good, culprit = plant_a_regression(project)
    run = project.shell(f"{start} HEAD {good} && git bisect run ./{script} --bisect {QUICK}")
    assert re.search(rf"^{culprit}\w+ is the first (bad|weak) commit", run.stdout, re.M)
    assert "# skip: " in project.shell("git bisect log").stdout
    assert {row["old_version"] for row in
            kings.query("SELECT * FROM gate_history", db=project.db)} == {good}


def test_bisect_skips_what_it_cannot_judge_and_stops_at_misuse(kings):
    project = ShippedProject(kings)
    good = project.commit()
    assert "git bisect start" in project.gate("--bisect", code=128).stderr

    def step(commit, code, options="", env=""):
        project.shell(f"git update-ref BISECT_HEAD {commit}")
        return project.gate(f"{QUICK} {options} --bisect", code, env).stderr

    same = project.commit()
    project.script("start", "exit 1")
    dead = project.commit()
    (project.folder / "start").unlink()
    lacking = project.commit()
    project.edit("name=mybot", "name=ours", "gate.sh")
    project.commit()
    project.shell(f"git bisect start --no-checkout HEAD {good}")
    step(good, 0)
    step(same, 125, "--max-pairs 1")
    assert "did not start" in step(dead, 125)
    assert "no start script" in step(lacking, 125)
    assert "no start script" in step(same, 128, env=f"GATE_BASE={lacking}")
    assert "has no option" in step(same, 128, "--no-such-option")
    project.shell(f"git bisect reset && git bisect start HEAD {good}")
    assert "other versions of gate.sh" in project.gate("--bisect", code=128).stderr
