"""`kings init`, the bots it writes, and their gate.sh in a real git repository."""
import os
import shlex
from xml.etree import ElementTree

import pytest

LANGUAGES = ["python", "node", "c"]
QUICK = "--sizes 8 --seed 1 --elo0 -100 --elo1 0 --instances 1"
# Edits of the Python starter. The careless one walks up to the opponent.
CARELESS = ("is_safe = not are_adjacent(move, game.opponent)", "is_safe = True")
CAREFUL = CARELESS[::-1]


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
    assert old in standings and new in standings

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

    project.edit("int main(void)", "int main(", "bot.c")
    broken = project.commit()
    for _ in range(2):  # the second time, the export is already there
        assert f"{broken} does not build" in project.gate(code=4).stderr
    assert not (project.folder / "gate.xml").exists()


def test_gate_has_nothing_to_do_on_main_unless_given_another_base(kings):
    project = Project(kings)
    old, new = project.commit(), project.commit()
    assert f"the same commit, {new}" in project.gate().stderr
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
