"""kings diff: do two versions play the same moves?"""
import itertools
import re

import pytest

from driver import unwrapped
from replies import FAULTS, plain

SMALL = ["--sizes=8", "--seed=5", "--timeout=600000", "--grace=600"]
CORNER = [*SMALL, "--openings=corners", "--pairs=1"]


def from_the_corner(*moves):
    """These moves in a game begun on 1|1."""
    return lambda board: moves if board.mine == (1, 1) else []


def wavering():
    """Opens with another move each time, whatever the seed."""
    squares = itertools.cycle(["1|2", "2|1", "2|2"])
    return lambda board: [next(squares)] if board.mine == (1, 1) else []


def test_the_same_moves_are_exit_0(kings):
    run = kings("diff", "new=reference", "old=reference", *SMALL)
    assert "SAME: new played every move as old did, in 64 games on 32 openings" in \
        unwrapped(run.stdout)
    assert "Warning" not in run.stderr
    played = [kings.query("SELECT DISTINCT size, first_start, second_start, first = ?1 AS opens "
                          "FROM game_history WHERE ?1 IN (first, second) AND 'reference' IN "
                          "(first, second) ORDER BY 1, 2, 3, 4", name) for name in ("new", "old")]
    assert played[0] == played[1] and len(played[0]) == 64
    kings("verify")


@pytest.mark.parametrize("new, code, verdict", [(1, 0, "same"), (2, 1, "different")])
def test_bots_that_use_the_seed_are_deterministic(kings, new, code, verdict):
    assert kings("diff", f"new=random:seed={new}", "old=random:seed=1", "--opponent=random", *SMALL,
                 "--pairs=4", "--json", code=code).json()["verdict"] == verdict


def test_the_first_difference_is_drawn_and_can_be_played_again(kings, mock):
    words = ["diff", "new=" + mock(moves=from_the_corner("2|2", "3|2")).url,
             "old=" + mock(moves=from_the_corner("2|2", "1|3")).url, *CORNER]
    run = kings(*words, code=1)
    assert "at ply 3, new played 3|2 where old played 1|3. They differ in 1 of 2" in \
        unwrapped(run.stdout)
    rows = [line.split() for line in run.stdout.splitlines() if re.match(r" +\d( +\S+){8}$", line)]
    board = {(x, int(row[0])): cell for row in rows for x, cell in enumerate(row[1:], 1)}
    assert [board[square] for square in [(1, 1), (2, 2), (3, 2), (1, 3)]] == [
        "x0", "X1", "new", "old"]
    games = {game["id"]: game for game in kings.games()}
    numbers = re.search(r"games (\d+) \(old\) and (\d+) \(new\)", run.stdout).groups()
    for number, line in zip(numbers, re.findall(r"kings play .*", run.stdout), strict=True):
        kings.shell(line)
        assert kings.games()[-1]["moves"] == games[int(number)]["moves"]
    found = kings(*words, "--json", code=1).json()["first_difference"]
    assert (found["ply"], found["expected"]["move"], found["actual"]["move"]) == (3, "1|3", "3|2")
    kings("verify")


def test_the_first_difference_does_not_depend_on_concurrency(kings):
    sentences = {kings("diff", "random:seed=1", "random:seed=2", *SMALL, "--pairs=6", "--json",
                       f"--instances={n}", f"--concurrency={n}", code=1).json()["sentence"]
                 for n in (1, 4)}
    assert len(sentences) == 1


@pytest.mark.parametrize("broken, words", [
    (0, r"at ply 3, new faulted \(bad_reply: .*500.*\) where old played 1\|3"),
    (1, r"at ply 3, new played 1\|3 where old faulted \(bad_reply: .*500"),
])
def test_a_fault_instead_of_a_move_is_a_difference(kings, mock, broken, words):
    new, old = [mock(moves=from_the_corner("2|2", FAULTS["error_500"] if side == broken else "1|3"))
                for side in range(2)]
    run = kings("diff", "new=" + new.url, "old=" + old.url, *CORNER, code=1)
    assert re.search("DIFFERENT: " + words, unwrapped(run.stdout))


def test_a_fault_at_start_is_not_set_against_the_opponents_move(kings, mock):
    new = mock()
    new.fail(lambda call: FAULTS["error_500"](call) if call.parameters["y"] == "8|8"
             else plain(call), on="start", always=True)
    words = ["diff", "new=" + new.url, "old=" + mock().url, *CORNER]
    run = kings(*words, code=1)
    assert re.search(r"DIFFERENT: .* new faulted \(.*\) where old accepted /start",
                     unwrapped(run.stdout))
    assert not re.search(r"^ +\d .* old\b", run.stdout, re.M)
    expected = kings(*words, "--json", code=1).json()["first_difference"]["expected"]
    assert expected["move"] is expected["fault"] is None


@pytest.mark.parametrize("broken", [("new", "old"), ("rival",)], ids=["versions", "opponent"])
def test_games_that_faults_cut_short_are_not_the_same(kings, mock, broken):
    new, old, rival = [f"{name}={mock(moves=[FAULTS['off_board']] if name in broken else ()).url}"
                       for name in ("new", "old", "rival")]
    words = ["diff", new, old, "--opponent", rival, *CORNER]
    run = kings(*words, code=1)
    found = re.match(r"UNDECIDED: .* cut 2 of their 2 games short.* (kings show \d+)",
                     unwrapped(run.stdout))
    assert "SAME" not in run.stdout and "illegal" in kings.shell(found[1]).stdout
    report = kings(*words, "--json", code=1).json()
    assert (report["verdict"], report["faults"]) == ("faulted", 2)


def test_a_rare_fault_that_both_share_is_the_same_with_a_warning(kings, mock):
    bots = [mock(moves=from_the_corner(FAULTS["off_board"])).url for _ in range(2)]
    (kings.directory / "few.txt").write_text("8 1|1 5|5\n8 3|3 7|7\n")
    run = kings("diff", *bots, *SMALL, "--openings=few.txt")
    assert "SAME" in run.stdout and "Warning: 1 of those games ended early" in run.stderr


@pytest.mark.parametrize("who", ["old", "rival"])
def test_a_bot_that_differs_from_itself_is_named(kings, mock, who):
    new, old, rival = [f"{name}={mock(moves=wavering() if name == who else ()).url}"
                       for name in ("new", "old", "rival")]
    words = ["diff", new, old, "--opponent", rival, *CORNER]
    run = kings(*words, code=1)
    assert f"{who} is not deterministic" in unwrapped(run.stdout) and "DIFFERENT" not in run.stdout
    assert kings(*words, "--json", code=1).json()["verdict"] == "not_deterministic"
    kings("verify")


def test_an_opponent_that_wavers_only_against_new_is_still_to_blame(kings, mock):
    squares = iter(["1|2", "2|2", "2|2"])
    rival = mock(moves=lambda board: [next(squares)] if board.mine == (1, 1) else [])
    report = kings("diff", mock().url, mock().url, "--opponent=rival=" + rival.url, *CORNER,
                   "--json", code=1).json()
    assert report["verdict"] == "not_deterministic"
    assert "rival is not deterministic" in report["sentence"]


@pytest.mark.parametrize("side", range(3), ids=["new", "old", "opponent"])
def test_a_bot_that_is_not_there_is_exit_4(kings, mock, dead_url, side):
    new, old, rival = [dead_url if place == side else mock().url for place in range(3)]
    run = kings("diff", new, old, "--opponent", rival, *CORNER, "--grace=0.2", code=4)
    assert run.stdout == "" and "kings resume" not in run.stderr


def test_a_file_is_played_whole_without_its_duplicates(kings):
    (kings.directory / "few.txt").write_text("8 1|1 5|5\n8 2|2 7|7\n8 3|1 7|7\n" * 3)
    report = kings("diff", "reference", "reference", *SMALL, "--openings=few.txt", "--json").json()
    assert (report["verdict"], report["games"], len(kings.games())) == ("same", 6, 18)
    assert "not resumed" in kings("resume", "diff-1", code=2).stderr
    kings("verify")
