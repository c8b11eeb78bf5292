"""The man page and the completion scripts, read by groff and typed at real shells."""
import os
import pty
import re
import select
import subprocess

import pytest

from driver import DEADLINE

SHELLS = {
    "bash": (["bash", "--norc", "-i"], "source ./kings.bash; bind 'set show-all-if-ambiguous on'"),
    "zsh from fpath": (["zsh", "-f"], "fpath=($PWD $fpath); autoload compinit; compinit -u -D"),
    "zsh sourced": (["zsh", "-f"], "autoload compinit; compinit -u -D; source ./_kings"),
}
# What is typed before the tab, and the line that it becomes.
COMPLETIONS = [
    ("stan", "standings"),
    ("help set", "help set-url"),
    ("run --dry", "run --dry-run"),
    ("run --format kn", "run --format knockout"),
    ("run --format=sw", "run --format=swiss"),
    ("run --roster tea", "run --roster teams.csv"),
    ("run --openings cor", "run --openings corners"),
    ("run --openings tea", "run --openings teams.csv"),
    ("run --trace refe", "run --trace reference"),
    ("run --pairs refe", "run --pairs refe"),
    ("run tea", "run tea"),
    ("games --reason ill", "games --reason illegal_move"),
    ("games --dry", "games --dry"),
    ("init pyt", "init python"),
    ("rate tea", "rate teams.csv"),
    ("merge our", "merge our league.db"),
    ("tune fora", "tune forager"),
]


def helps(kings):
    """Each command's options, as --help lists them."""
    commands = re.findall(r"^  ([\w-]+)  +[A-Z]", kings("--help").stdout, re.M)
    assert len(commands) > 20
    return {name: re.findall(r"^ (?:    | -h,) (--[\w-]+)", kings(name, "--help").stdout, re.M)
            for name in commands}


def test_the_man_page_has_every_command_with_its_options_and_example(kings):
    page = kings.shell("kings man | groff -man -Tutf8 -ww -P-cbou -rLL=200n")
    assert page.stderr == "" and "@" not in re.sub(r"cmd@|mine@|@VERSION\]", "", page.stdout)
    sections = dict(re.findall(r"^   kings ([\w-]+).*\n((?:(?:    .*)?\n)*)", page.stdout, re.M))
    options = helps(kings)
    assert list(sections) == list(options)
    for name, text in sections.items():
        assert re.findall(r"^ {7}(--[\w-]+)", text, re.M) + ["--help"] == options[name]
        assert kings(name, "--help").stdout.split("Example:\n")[1].split() == text.split(
            "Example:\n")[1].split()


def test_bash_offers_just_the_options_of_each_command(kings):
    for name, options in helps(kings).items():
        offered = kings.shell(f"""bash -c 'source <(kings completion bash)
            COMP_WORDS=(kings {name} --) COMP_CWORD=2; _kings; echo "${{COMPREPLY[@]}}"'""")
        assert offered.stdout.split() == options


def test_every_value_that_is_offered_is_accepted(kings):
    script = kings("completion", "bash").stdout
    kings("play", "reference", "random")
    for option, line in [("--format", "run reference random --dry-run"), ("--reason", "games"),
                         ("--openings", "run reference random --dry-run"),
                         ("--fitness", "tune forager --population=4 --generations=1 --pairs=1")]:
        for word in re.search(rf"{option}\) words='(.+?)'", script)[1].split():
            kings(*line.split(), option, word, *(["--out", word] if "tune" in line else []),
                  *(["--until=2"] if word == "league" else []))


def read_until(terminal, pattern):
    seen = b""
    while not (match := re.search(pattern, seen)):
        assert select.select([terminal], [], [], DEADLINE)[0], seen
        seen += os.read(terminal, 65536)
    return match


@pytest.mark.parametrize("shell", SHELLS)
def test_a_tab_completes(kings, shell):
    kings.shell("kings completion bash >kings.bash; kings completion zsh >_kings; "
                "touch teams.csv 'our league.db'")
    words, setup = SHELLS[shell]
    terminal, theirs = pty.openpty()
    env = {**kings.env, "TERM": "dumb", "HOME": str(kings.directory), "INPUTRC": os.devnull}
    with subprocess.Popen(words, cwd=kings.directory, env=env, stdin=theirs, stdout=theirs,
                          stderr=theirs, start_new_session=True) as process:
        try:
            # A line is typed only once the prompt shows that the editor is reading.
            os.write(terminal, setup.encode() + b"; PS1=rea'dy> '; kings() { echo ran=$*=; }\n")
            read_until(terminal, b"ready> ")
            for typed, expected in COMPLETIONS:
                os.write(terminal, f"kings {typed}\t\n".encode())
                outcome = read_until(terminal, rb"(?s)(.*)ran=([^\r\n]*)=.*ready> ")
                assert outcome[2].decode() == expected
                assert not re.search(rb"_kings|_arguments|error", outcome[1]), outcome[1]
        finally:
            process.kill()
            os.close(terminal)
            os.close(theirs)
