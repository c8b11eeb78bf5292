"""kings analyse. Most games here end in a known endgame, which the solver proves at once."""
import shlex
import shutil
import signal

import pytest

from driver import unwrapped, wait_until
from test_read_only import OWNER, User, folder  # noqa: F401
from test_solve import WON, WON_MOVES, play
from webapi import Server

BAD, PLY = "1|8", len(WON_MOVES) + 1
LOSER = "ann" if PLY % 2 else "bob"


def suite_lines(kings, name="lost.txt"):
    return [line for line in (kings.directory / name).read_text().splitlines() if line[0] != "#"]


@pytest.fixture
def thrown(kings, mock):
    """Plays a game that the loser throws away, and later ends with a fault."""
    moves = WON_MOVES + [BAD]
    moves += kings("solve", "--moves", " ".join(moves), "--json").json()["winning"][:1]
    return lambda: play(kings, mock, moves, fault=True)


def test_a_proven_blunder_is_stored_and_makes_one_test(kings, thrown):
    thrown()
    thrown()
    words = ["analyse", "--bot", LOSER, "--all", "--suite", "lost.txt", "--json"]
    run = kings(*words)
    assert "0 of 1 games" in run.stderr  # the repeat takes no work
    found = run.json()
    assert (found["proven"], found["estimated"], found["positions"]) == (2, 0, 1)
    assert suite_lines(kings) == [
        f"8 1|1 8|8 {' '.join(WON_MOVES)} best {' '.join(WON['winning'])} # game 1, ply {PLY}, "
        f"proven: {LOSER} played {BAD}; {' or '.join(WON['winning'])} wins"]
    rows = kings.query("SELECT game, loser, verdict, proven, ply, played, better "
                       "FROM game_analysis ORDER BY game")
    assert [tuple(row.values()) for row in rows] == [
        (game, LOSER, "blunder", 1, PLY, BAD, " ".join(WON["winning"])) for game in (1, 2)]
    analysis = found["games"][0]["analysis"]
    scores = kings.query("SELECT * FROM score_history WHERE game = 1 AND proven ORDER BY ply")
    assert [(row["ply"], row["loser_score"]) for row in scores] == \
        [(PLY - 1, 1000), (PLY, -1000), (PLY + 1, -1000)]
    assert Server(kings)("game", id=1)["analysis"] == analysis

    again = kings(*words)
    assert again.stderr == ""
    assert [(game["analysed_before"], game["analysis"]) for game in again.json()["games"]] == \
        [(True, analysis)] * 2
    kings.execute("UPDATE analyses SET judge = 'older' WHERE game = 2")
    assert not kings("analyse", 2, "--json").json()["games"][0]["analysed_before"]


def test_an_estimate_says_so_everywhere_and_forbids_only_bad_moves(kings, mock):
    play(kings, mock, ["8|7"], "--size", 15, "--starts", "7|7,9|7")
    said = unwrapped(kings("analyse", "--suite", "lost.txt").stdout)
    assert "By the engine's estimate, which is no proof, ann went wrong at ply 1, with 8|7" in said
    (test,) = suite_lines(kings)
    assert test.startswith("15 7|7 9|7 avoid 8|6 8|7 8|8 # game 1, ply 1, estimated: ann played")
    (stored,) = kings("analyse", "--json").json()["games"]
    analysis = stored["analysis"]
    assert (analysis["verdict"], analysis["proven"]) == ("likely_blunder", False)
    assert (analysis["thrown"]["winning"], analysis["thrown"]["proven_winning"]) == (None, [])


@pytest.mark.long
def test_the_loser_fails_its_suite_and_a_stronger_bot_passes_most_of_it(kings):
    kings("run", "flood", "search:nodes=5000", "--openings=random", "--sizes=9", "--pairs=2",
          "--seed=3")
    positions = kings("analyse", "--bot=flood", "--suite=lost.txt", "--json").json()["positions"]
    assert positions >= 2
    assert kings("test", "flood", "lost.txt", "--json", code=1).json()["wrong_moves"] == positions
    assert 2 * kings("test", "search", "lost.txt", "--json", code=None).json()["wrong_moves"] < \
        positions


def test_show_gives_the_same_analysis_and_stores_nothing(kings, thrown):
    thrown()
    shown = kings("show", 1, "--analyse", "--max-time", 100, "--json").json()["analysis"]
    assert kings.query("SELECT * FROM game_analysis") == []
    (game,) = kings("analyse", "--json").json()["games"]
    assert shown | {"seconds": 0} == game["analysis"] | {"seconds": 0}


def test_faults_and_lost_starts_make_no_test(kings, mock):
    play(kings, mock, [], fault=True)
    play(kings, mock, [], "--starts", "4|4,5|5")
    play(kings, mock, WON_MOVES, fault=True)
    said = kings("analyse", "--all", "--suite", "lost.txt").stdout
    for words in ("no move was played", "proven: lost from the start", "proven: faulted while",
                  "A move is named in 0 of 3 losses", "Added 0 positions"):
        assert words in said
    assert suite_lines(kings) == []


def test_only_the_losses_of_that_version_are_taken(kings, mock):
    for name in ("mine@v1", "mine@v2"):
        kings("play", "ann=flood", f"{name}=random", "--starts", "4|4,5|5")

    def taken(*words):
        return [game["id"] for game in kings("analyse", "--all", "--json", *words).json()["games"]]

    assert (taken("--bot", "mine"), taken("--bot", "MINE@v2")) == ([1, 2], [2])
    assert (taken("--opponent", "ann"), taken("--last", 1)) == ([1, 2], [2])
    assert "no such loss" in kings("analyse", "--bot", "ann").stderr
    assert not kings("analyse", 1, "--effort", 2, "--json").json()["games"][0]["analysed_before"]
    assert kings("analyse", 1, "--json").json()["games"][0]["analysed_before"]


def test_a_suite_grows_and_loses_nothing(kings, thrown):
    thrown()
    suite, own = kings.directory / "lost.txt", "8 1|1 8|8 best 2|2 # my own"
    suite.write_text(own)
    for added in 1, 0:
        assert kings("analyse", "--suite=lost.txt", "--json").json()["positions"] == added
        assert suite_lines(kings)[0] == own and len(suite_lines(kings)) == 2
    suite.write_text("8 1|1 8|8 best 5|5\n")
    assert "line 1" in kings("analyse", "--suite=lost.txt", code=2).stderr
    assert suite.read_text() == "8 1|1 8|8 best 5|5\n"


def test_ctrl_c_keeps_what_is_done_and_leaves_the_suite_alone(kings, mock):
    play(kings, mock, [], "--starts", "4|4,5|5")
    play(kings, mock, ["8|7"], "--size", 15, "--starts", "7|7,9|7")
    (kings.directory / "lost.txt").write_text("earlier\n")
    run = kings.start("analyse", "--all", "--effort", 1000, "--concurrency", 2,
                      "--suite", "lost.txt")
    run.wait_for("^Analysing: ")
    wait_until(lambda: kings.query("SELECT * FROM game_analysis"))
    run.signal(signal.SIGINT)
    assert "Interrupted after 1 of 2 games" in run.finish(130).stderr
    assert kings.query("SELECT game FROM game_analysis") == [{"game": 1}]
    assert suite_lines(kings) == ["earlier"]


def test_a_database_that_cannot_be_written_is_still_analysed(kings, mock, folder):  # noqa: F811
    play(kings, mock, [], "--starts", "4|4,5|5")
    shutil.copy(kings.directory / "arena.db", folder)
    (folder / "arena.db").chmod(0o444)
    run = User(folder, OWNER)("analyse")
    assert "will not be stored: cannot write" in unwrapped(run.stderr)
    assert "bob never had a winning move" in run.stdout


def test_analyses_follow_their_games_through_a_merge(kings, mock):
    kings("play", "flood", "random", "--db", "other.db", "--starts", "1|1,2|2")
    play(kings, mock, [], "--starts", "4|4,5|5")
    kings("merge", "early.db", "arena.db")
    kings("analyse")
    kings("merge", "other.db", "arena.db")
    kings("merge", "early.db", "arena.db")
    for db, game in (("other.db", 2), ("early.db", 1)):
        assert kings.query("SELECT game, loser FROM game_analysis", db=db) == \
            [{"game": game, "loser": "bob"}]
        kings("verify", "--db", db)


def test_an_estimate_is_a_chance_unless_an_older_judge_made_it(kings):
    kings("play", "flood", "search:nodes=2000", "--size", 12)
    analysis = kings("analyse", 1, "--json").json()["games"][0]["analysis"]
    assert analysis["chances"] == [score if score is None else pytest.approx(score / 2000 + 0.5)
                                   for score in analysis["scores"]]
    assert "for a chance of winning of" in unwrapped(kings("analyse", 1).stdout)
    kings.execute("UPDATE analyses SET judge = 'search 1'")
    stored = Server(kings)("game", id=1)["analysis"]
    assert (stored["scores"], stored["chances"]) == (analysis["scores"], None)
    again = kings("analyse", 1, "--json").json()["games"][0]
    assert not again["analysed_before"] and again["analysis"]["chances"] == analysis["chances"]


@pytest.mark.parametrize("damage", [
    "verdict = 'blunder'", "ply = 999", "better = 'x'", "scores = '[1]'", "verdict = 'odd'"])
def test_a_damaged_analysis_is_reported_and_made_again(kings, damage):
    kings("play", "flood", "random", "--starts", "4|4,5|5")
    kings("analyse")
    kings.execute(f"UPDATE analyses SET {damage}")
    assert "game 1: its analysis does not fit it" in kings("verify", code=None).stdout
    kings("analyse")
    kings("verify")


@pytest.mark.parametrize("line, cause", [
    ("--bot nobody", 'is called "nobody"'),
    ("9", "has no game 9"),
    ("one", "not a game's id"),
    ("1 --bot flood", "do not go together"),
    ("--effort 0", "from 1 to 1000"),
    ("--suite arena.db", "would overwrite the database"),
    ("--suite no/such.txt", "no/such.txt"),
    ("--db none.db", "none.db"),
])
def test_bad_input_is_refused(kings, line, cause):
    kings("play", "flood", "random")
    assert cause in unwrapped(kings("analyse", *shlex.split(line), code=2).stderr)
