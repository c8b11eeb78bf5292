"""Help, and the refusal of bad options, URLs and files."""
import re
import shlex

import pytest

from driver import control_codes

FILES = {
    "empty": "",
    "bad-line.txt": "8 1|1 8|8\n8 1|1\n",
    "off-board.txt": "8 1|1 9|9\n",
    "header.csv": "first,second,winner\n",
    "columns.csv": "first,second\na,b\n",
    "draw.csv": "first,second,winner\na,b,draw\n",
    "self.csv": "first,second,winner\na,a,a\n",
    "short.csv": "first,second,winner\na,b,a\na,b\n",
}
# <bots> is two mocks, and <port> the first one's port.
REFUSALS = [
    ("plya", "Did you mean play?"),
    ("Standings", "Did you mean standings?"),
    ("leaderboard", "kings --help lists them"),
    ("show 1 --analyze", "Did you mean --analyse?"),
    ("run <bots> --pair=2", "Did you mean --pairs?"),
    ("run <bots> -seed 2", "Did you mean --seed?"),
    ("run <bots> --out x", "kings run --help lists them"),
    ("report --output x", "Did you mean --out?"),
    ("check <bots> --size 8", "kings check --help lists them"),
    ("standings league", 'Did you mean --tournament "league"?'),
    ("resume cup --tournament league", "named twice"),
    ("play reference 8080", "127.0.0.1:8080"),
    ("play reference mybot.py", "NAME=cmd:COMMAND"),
    ("serve --port 0", "--create"),
    ("completion fish", "bash or zsh"),
    ("run <bots> --bogus", "--bogus"),
    ("run <bots> --pairs", "--pairs"),
    ("run reference", "two"),
    ("play reference", "FIRST SECOND"),
    ("play <bots> third", "third"),
    ("run <bots> --json --csv", "--csv"),
    ("run <bots> --db ''", "--db"),
    *((f"run <bots> {option}={value}", option) for option, value in [
        ("--pairs", "0"), ("--pairs", "2x"), ("--pairs", "9" * 20), ("--timeout", "0"),
        ("--timeout", "1.5"), ("--grace", "-1"), ("--grace", "nan"), ("--warm-up", "-1"),
        ("--seed", "-1"), ("--seed", 2 ** 64), ("--concurrency", "0"), ("--instances", "0")]),
    *((f"run <bots> --sizes {sizes}", sizes) for sizes in ["7", "8-16", "10-9", "8,,9", "big"]),
    ("play <bots> --size 16", "16"),
    ("play <bots> --starts '1|1'", "--starts"),
    ("play <bots> --starts '1|1,9|9' --size 8", "9|9"),
    ("play <bots> --starts '2|2,2|2'", "2|2"),
    ("play <bots> --bot-seeds 1", "--bot-seeds"),
    ("run <bots> --openings missing.txt", "missing.txt"),
    ("run <bots> --openings empty", "no openings"),
    ("run <bots> --openings bad-line.txt", "line 2"),
    ("run <bots> --openings off-board.txt", "9|9"),
    ("run <bots> a=file://$PWD/empty", "only http and https"),
    ("run <bots> a=ftp://127.0.0.1:<port>", "only http and https"),
    ("run <bots> a=http://", "host"),
    ("run <bots> a=http://127.0.0.1:99999", "port"),
    ("run <bots> a=http://127.0.0.1:0", "port"),
    ("run <bots> a=http://127.0.0.1:<port>/?x=1", "query"),
    ("run <bots> a=http://localhost:<port>", "duplicate endpoint"),
    ("run <bots> a=", "no strategy"),
    ("run <bots> =random", "name"),
    ("run <bots> a=random a=reference", "duplicate name"),
    ("run <bots> 'a\x1b[31m=random'", "name"),
    ("run <bots> a=cmd:", "no command"),
    ("run <bots> a=cmd@http:true", "port"),
    ("run <bots> random:sede=1", "sede"),
    ("run <bots> random:seed=x", "seed"),
    ("run <bots> rando:seed=1", "rando"),
    ("bot", "strategy"),
    ("bot rando --port 0", "rando"),
    ("bot random --port 65536", "--port"),
    ("standings", "arena.db"),
    ("games", "arena.db"),
    ("games --reason boredom", "boredom"),
    ("show one", "one"),
    ("rate missing.csv", "missing.csv"),
    ("rate empty", "empty"),
    ("rate header.csv", "no games"),
    ("rate columns.csv", "winner"),
    ("rate draw.csv", "draw"),
    ("rate self.csv", "itself"),
    ("rate short.csv", "winner"),
]


@pytest.mark.parametrize("line, cause", REFUSALS)
def test_bad_input_is_refused_before_anything_happens(kings, mock, line, cause):
    for name, text in FILES.items():
        (kings.directory / name).write_text(text)
    a, b = mock(), mock()
    line = line.replace("<bots>", f"{a.url} {b.url}").replace("<port>", str(a.port))
    run = kings(*shlex.split(line.replace("$PWD", str(kings.directory))), code=2)
    assert cause in run.stderr
    assert (run.stdout, control_codes(run.stderr)) == ("", set())
    assert {path.name for path in kings.directory.iterdir()} == set(FILES)
    assert a.requests == b.requests == []


def test_no_command_gets_the_usage(kings):
    assert "Usage:" in kings(code=2).stderr


def test_every_command_has_help_with_an_example(kings):
    commands = re.findall(r"^  ([\w-]+)  +[A-Z]", kings("--help").stdout, re.M)
    assert {"demo", "play", "run", "standings", "games", "show", "rate", "bot"} <= set(commands)
    for name in commands:
        assert re.search(rf"^Examples?:\n  kings {name}\b", kings(name, "--help").stdout, re.M)
    assert list(kings.directory.iterdir()) == []


def test_the_version_names_the_database_format_and_each_library(kings):
    kings("play", "reference", "random")
    first, *libraries = kings("--version").stdout.splitlines()
    stored, = kings.query("PRAGMA user_version")
    assert re.fullmatch(rf"kings [\d.]+ \(database format {stored['user_version']}\)", first)
    assert [re.match(r"(\w+) \d+\.\d+", line)[1] for line in libraries] == [
        "libcurl", "cJSON", "SQLite", "libuv", "libmicrohttpd", "utf8proc", "libsodium",
        "libqrencode", "libcsv", "popt"]


def test_advice_names_the_tournament_and_resume_takes_it_either_way(kings):
    for name in "cup", "league":
        kings("run", "reference", "random", "--pairs=1", "--name", name)
    kings("void", 1, 1, 2, "--note=typed twice")
    assert len(kings.games()) == 2
    assert "kings resume cup" in kings("run", "--from=cup", code=2).stderr
    assert "cup is unfinished, and stays so until: kings resume cup" in kings(
        "run", "reference", "random", "--pairs=1", "--resume").stderr
    assert kings("resume", "--tournament=cup", "--json").json()["games"] == 2


def test_games_lists_all_faults_and_picks_a_version(kings, mock):
    bot = mock(version="2")
    bot.fail("off_board")
    bot.fail("error_500", on="start", nth=3)
    kings("run", f"bot={bot.url}", "reference", "--pairs=2")
    games = kings("games", "--reason=fault", "--last=9", "--json").json()["games"]
    assert [game["reason"] for game in games] == ["illegal_move", "bad_reply"]
    assert len(kings("games", "--bot=bot@2", "--json").json()["games"]) == 4
    assert kings("games", "--bot=bot@3", "--json").json()["games"] == []


def test_a_timeout_that_looks_like_seconds_gets_a_warning(kings):
    words = ["run", "reference", "random", "--dry-run", "--timeout"]
    assert "each reply has 3 ms" in kings(*words, 3).stderr
    assert kings(*words, 50).stderr == ""


def test_check_explains_a_url_with_the_wrong_scheme_or_path(kings):
    bot = kings.start("bot", "random", "--port=0")
    address = "127.0.0.1:" + bot.wait_for(r":(\d+)/ until")[1]
    assert "speaks plain http" in kings("check", f"https://{address}", code=1).stdout
    assert "ends in /ping" in kings("check", f"{address}/ping", code=1).stdout


@pytest.mark.parametrize("variable", ["POSIXLY_CORRECT", "POSIX_ME_HARDER"])
def test_options_may_follow_bots_whatever_the_environment(kings, variable):
    bot = f"a=cmd:echo ${variable}; exec kings bot random --port $PORT"
    assert kings.play(bot, "reference", "--size", 9, env={variable: "kept"})["size"] == 9
    assert kings.log("a").startswith("kept")


@pytest.mark.parametrize("redirection", [">/dev/full", ">&-"])
def test_output_that_is_lost_gives_exit_4(kings, redirection):
    kings("run", "reference", "random", "--pairs=20")
    for words in ["standings", "standings --json", "show 1 --svg", "games --csv", "games --json",
                  "man", "--help", "verify", "run reference random --pairs=1 --json"]:
        assert "cannot write the output" in kings.shell(f"kings {words} {redirection}", 4).stderr
    kings("verify")


def test_a_reader_that_has_seen_enough_is_no_failure(kings):
    run = kings.shell("{ kings run reference random --pairs=1 --json; echo exit $? >&2; } | true")
    assert run.stderr.endswith("exit 0\n")
