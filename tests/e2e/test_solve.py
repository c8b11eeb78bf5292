"""kings solve, and kings show --analyse."""
import json
import shlex
import signal

import pytest

from driver import DATA, control_codes, unwrapped

ENDGAMES = [json.loads(line) for line in (DATA / "endgames.jsonl").read_text().splitlines()]
WON = ENDGAMES[0]
WON_MOVES = WON["moves"].split()


def marked(output, word):
    """The squares that show `word`, on any board drawn."""
    rows = [line.split() for line in output.splitlines() if line[:3].strip().isdigit()]
    return sorted(f"{x}|{row[0]}" for row in rows for x, cell in enumerate(row) if cell == word)


def play(kings, mock, moves, *options, fault=False):
    """Stores game 1: these moves, and then a fault or the mocks' own play."""
    bots = [mock(moves=moves[0::2]), mock(moves=moves[1::2])]
    if fault:
        bots[len(moves) % 2].fail("error_500", nth=len(moves) // 2 + 1)
    kings("play", f"ann={bots[0].url}", f"bob={bots[1].url}", *options)


@pytest.mark.parametrize("endgame", ENDGAMES[::20], ids=lambda endgame: endgame["open"])
def test_endgames(kings, endgame):
    found = kings("solve", "--size", endgame["size"], "--starts", ",".join(endgame["starts"]),
                  "--moves", endgame["moves"], "--memory", 8, "--json").json()
    assert found["winning"] == found["proven_winning"] == sorted(endgame["winning"])
    assert found["value"] == ("win" if endgame["winning"] else "loss")
    assert (found["complete"], found["unproven"]) == (True, [])
    assert list(kings.directory.iterdir()) == []


def test_a_lost_position_has_no_winning_move(kings):
    found = kings("solve", "--size", 4, "--json").json()
    assert (found["value"], found["winning"], found["to_move"]) == ("loss", [], "first")
    assert (found["starts"], found["proven_losing"]) == (["1|1", "4|4"], ["1|2", "2|1", "2|2"])
    assert "Value: loss\nWinning moves: none\n" in kings("solve", "--size", 3).stdout


@pytest.mark.parametrize("size, winning", [(6, ["2|2"]), (7, [])])
def test_the_known_values_hold_on_several_threads(kings, size, winning):
    found = kings("solve", "--size", size, "--concurrency", 3, "--seed", size, "--json").json()
    assert found["winning"] == winning


@pytest.mark.parametrize("separator", [" ", ",", ", ", "\n"])
def test_pasted_moves_give_a_board_with_the_winning_ones(kings, separator):
    run = kings("solve", "--moves", separator.join(WON_MOVES) + separator)
    assert marked(run.stdout, "win") == WON["winning"]
    assert f"at ply {len(WON_MOVES) + 1}.\nValue: win\nWinning moves: 3|6 3|7 3|8\n" in run.stdout


@pytest.mark.parametrize("line, cause", [
    ("--size 2", "from 3 to 15"),
    ("--size 16", "from 3 to 15"),
    ("--starts '1|1'", "two squares"),
    ("--size 5 --starts '1|1,6|6'", '"6|6" is not a square from 1|1 to 5|5'),
    ("--starts '2|2,2|2'", "both kings start on 2|2"),
    ("--moves '2|2 seven'", 'ply 2, "seven", is not a square'),
    ("--moves '\x1b[31m'", "ply 1"),
    ("--moves '2|2 9|9'", "ply 2 is illegal: the second player is on 8|8, and 9|9 is off the"),
    ("--moves '2|2 7|7 4|4'", "ply 3 is illegal: the first player is on 2|2, and 4|4 is not one"),
    ("--moves '2|2 7|7 1|1'", "1|1 has been visited"),
    ("--size 3 --moves '2|2 2|2'", "over after ply 2: the first player was captured"),
    ("--size 3 --moves '2|2 2|2 1|2'", "over after ply 2"),
    ("--starts '2|2,8|8' --moves '1|2 8|7 2|1 8|6 1|1 8|5'", "ply 6: the first player has no move"),
    ("--max-time 0", "--max-time"),
    ("--memory 0", "--memory"),
    ("'2|2'", "2|2"),
    ("--concurrency 0", "--concurrency"),
    ("--shard 1/4", "--shard needs --checkpoint"),
    ("--shard 5/4 --checkpoint a", "--shard takes I/N"),
    ("--shard 1/4 --checkpoint a --value-only", "do not go together"),
    ("--checkpoint .", "is not a plain file"),
    ("--checkpoint nowhere/a", "cannot write nowhere/a"),
])
def test_bad_input_is_refused(kings, line, cause):
    run = kings("solve", *shlex.split(line), code=2)
    assert cause in unwrapped(run.stderr)
    assert (run.stdout, control_codes(run.stderr)) == ("", set())


def test_out_of_time_is_unknown_with_what_was_proven(kings):
    words = ["solve", "--size", 15, "--starts", "7|7,9|7", "--max-time", 0.05]
    found = kings(*words, "--json", code=3).json()
    assert (found["value"], found["complete"], found["winning"]) == ("unknown", False, None)
    assert found["proven_losing"] == ["8|6", "8|7", "8|8"]
    assert found["unproven"] == ["6|6", "6|7", "6|8", "7|6", "7|8"]
    run = kings(*words, code=3)
    assert "Value: unknown\nWinning moves: unknown\n" in run.stdout
    assert "Out of time" in run.stdout
    assert marked(run.stdout, "?") == found["unproven"]


def test_one_proven_win_is_not_passed_off_as_all_of_them(kings):
    found = kings("solve", "--size", 15, "--starts", "7|7,8|8", "--max-time", 0.05, "--json",
                  code=3).json()
    assert (found["value"], found["winning"], found["proven_winning"]) == ("win", None, ["8|8"])


def test_value_only_is_content_with_one_winning_move(kings):
    words = ["solve", "--value-only", "--size", 15, "--starts", "7|7,8|8"]
    found = kings(*words, "--json").json()
    assert (found["value"], found["winning"], found["proven_winning"]) == ("win", None, ["8|8"])
    assert "Winning moves: 8|8, and perhaps others\nProven in" in kings(*words).stdout
    found = kings("solve", "--value-only", "--size", 5, "--json").json()
    assert (found["value"], found["winning"], found["complete"]) == ("loss", [], True)
    assert "Out of time" in kings(*words[:4], "--max-time", 0.01, code=3).stdout


def test_ctrl_c_reports_and_progress_stays_off_stdout(kings):
    run = kings.start("solve", "--size", 15, "--json")
    run.wait_for(r"^Solving: .* nodes?; .*unproven 1\|2 2\|1 2\|2")
    run.signal(signal.SIGINT)
    found = run.finish(130).json()
    assert (found["value"], found["winning"]) == ("unknown", None)
    assert control_codes(run.stderr) == set()


def results_in(path):
    return [line for line in path.read_text().splitlines() if line not in ("", "kings proofs 1")]


def test_a_killed_solve_has_kept_its_results(kings):
    words, kept = ["solve", "--size", 8, "--checkpoint", "kept"], kings.directory / "kept"
    run = kings.start(*words)
    run.wait_until(lambda: kept.exists() and len(results_in(kept)) >= 2, "two results")
    run.signal(signal.SIGKILL)
    run.finish(-signal.SIGKILL)
    said = f"Carrying on from {len(results_in(kept))} results"
    stderr = unwrapped(kings(*words, "--max-time", 0.001, code=3).stderr)
    assert said in stderr and "Run the same command again" in stderr


def test_a_checkpoint_that_cannot_grow_stops_the_solve(kings):
    run = kings.shell("ulimit -f 1; trap '' XFSZ; kings solve --size 8 --checkpoint kept", code=4)
    assert "cannot write kept: File too large" in run.stderr and run.stdout == ""


def test_a_solve_does_only_what_its_checkpoint_lacks(kings):
    words = ["solve", "--size", 7, "--moves", "2|2 6|6 3|3", "--checkpoint", "kept", "--json"]
    kept = kings.directory / "kept"
    first = kings(*words).json()
    whole = results_in(kept)
    assert first["complete"] and first["nodes"] > 1000
    again = kings(*words, "--seed", 5)
    assert f"Carrying on from {len(whole)} results in kept." in again.stderr
    assert "taken on trust" in again.stderr
    assert (again.json()["winning"], again.json()["nodes"]) == (first["winning"], 0)
    # As a kill leaves it: the last proofs are missing, and one is torn.
    kept.write_text("\n".join(["kings proofs 1", *whole[:-2], whole[-2][:-3]]))
    resumed = kings(*words)
    assert "skipped 1 damaged line in kept" in resumed.stderr
    assert resumed.json()["winning"] == first["winning"] and resumed.json()["nodes"] > 0
    assert kings(*words).json()["nodes"] == 0


def test_a_checkpoint_is_believed_only_where_it_is_sound(kings):
    words = ["solve", "--size", 5, "--checkpoint", "kept", "--json"]
    kept = kings.directory / "kept"
    kings(*words)
    sound = kept.read_text()
    kept.write_bytes(sound.replace("\n", " \r\n\r\n").encode())
    run = kings(*words)
    assert run.json()["nodes"] == 0 and "damaged" not in run.stderr
    kept.write_text(sound.replace("win ", "loss "))
    run = kings(*words)
    assert run.json()["value"] == "loss" and "damaged" in run.stderr
    kept.write_text("\n")
    assert kings(*words).json()["nodes"] > 0 and kings(*words).json()["nodes"] == 0
    for foreign in "my notes\n", "\nmy notes\n", "kings proofs 2\n":
        kept.write_text(foreign)
        assert "is not a checkpoint of kings solve" in kings(*words, code=2).stderr
        assert kept.read_text() == foreign


def test_shards_share_out_the_lines_and_their_joined_proofs_give_the_value(kings):
    words = ["solve", "--size", 5, "--json", "--checkpoint"]
    shards = [kings(*words, f"part{i}", "--shard", f"{i}/3").json() for i in (1, 2, 3)]
    lines = [tuple(line["moves"]) for shard in shards for line in shard["lines"]]
    assert len(set(lines)) == len(lines) == shards[0]["lines_in_all"] > 3
    assert all(shard["complete"] for shard in shards)
    line = next(line for shard in shards for line in shard["lines"])
    alone = kings("solve", "--size", 5, "--moves", " ".join(line["moves"]), "--json").json()
    assert (alone["value"] == "win") == (alone["to_move"] == line["winner"])
    (kings.directory / "all").write_text(
        "".join((kings.directory / f"part{i}").read_text() for i in (1, 2, 3)))
    joined = kings(*words, "all")
    assert joined.json()["value"] == "loss" and "damaged" not in joined.stderr
    assert joined.json()["nodes"] < kings(*words, "fresh").json()["nodes"]
    again = kings("solve", "--size", 5, "--checkpoint", "all", "--shard", "1/3")
    assert "No shard has a line" in again.stdout


def test_a_round_of_shards_that_finds_nothing_new_adds_nothing_to_the_joined_file(kings):
    words, joined = ["solve", "--size", 5, "--json", "--checkpoint"], kings.directory / "all"
    kings(*words, "all")
    sizes = set()
    for _ in range(2):
        kings.shell("for i in 1 2; do cp all part$i; kings solve --size 5 --shard $i/2 "
                    "--checkpoint part$i; done; sort -u part1 part2 > all")
        sizes.add(joined.stat().st_size)
    run = kings(*words, "all")
    assert len(sizes) == 1 and run.json()["nodes"] == 0 and "damaged" not in run.stderr


def test_a_shard_that_is_stopped_is_never_called_complete(kings):
    words = ["solve", "--shard", "1/1", "--checkpoint", "part", "--size"]
    found = kings(*words, 15, "--max-time", 0.001, "--json", code=3).json()
    assert (found["complete"], found["lines"]) == (False, [])
    run = kings.start(*words, 8, terminal=True)
    run.wait_for(r"; 0 of \d+ lines")
    run.signal(signal.SIGINT)
    assert " unknown " in run.finish(130).stdout and "Interrupted" in run.stdout


def test_analysis_marks_the_move_that_threw_the_game(kings, mock):
    bad = "1|8"
    moves = WON_MOVES + [bad]
    while (run := kings("solve", "--moves", " ".join(moves), "--json", code=None)).code == 0:
        moves.append((run.json()["winning"] or run.json()["proven_losing"])[0])
    play(kings, mock, moves)
    ply = len(WON_MOVES) + 1
    analysis = kings("show", 1, "--analyse", "--max-time", 100, "--json").json()["analysis"]
    assert (analysis["verdict"], analysis["lost_from_ply"]) == ("blunder", ply + 2)
    thrown = analysis["thrown"]
    assert (thrown["ply"], thrown["played"], thrown["winning"]) == (ply, bad, WON["winning"])
    run = kings("show", 1, "--analyse", "--max-time", 100)
    assert f"away at ply {ply}, with {bad}. It would have won with 3|6 or 3|7 or 3|8." in \
        unwrapped(run.stdout)
    assert (marked(run.stdout, "bad"), marked(run.stdout, "win")) == ([bad], WON["winning"])
    assert run.stdout.startswith(kings("show", 1).stdout)
    assert "analysis" not in kings("show", 1, "--json").json()


def test_a_fault_in_a_won_position_is_what_threw_the_game(kings, mock):
    play(kings, mock, WON_MOVES, fault=True)
    analysis = kings("show", 1, "--analyse", "--max-time", 100, "--json").json()["analysis"]
    assert (analysis["verdict"], analysis["lost_from_ply"]) == ("fault", None)
    assert (analysis["thrown"]["played"], analysis["thrown"]["winning"]) == (None, WON["winning"])
    said = unwrapped(kings("show", 1, "--analyse", "--max-time", 100).stdout)
    assert "with its fault (bad_reply)" in said


def test_a_fault_in_a_lost_position_is_not(kings, mock):
    moves = WON_MOVES + ["1|8"]
    moves += kings("solve", "--moves", " ".join(moves), "--json").json()["winning"][:1]
    play(kings, mock, moves, fault=True)
    said = unwrapped(kings("show", 1, "--analyse", "--max-time", 100).stdout)
    assert "with 1|8. It would have won" in said and "already lost when the fault came" in said


def test_a_game_with_no_moves_has_nothing_to_analyse(kings, mock):
    play(kings, mock, [], fault=True)
    assert "nothing to analyse" in kings("show", 1, "--analyse").stdout
    assert kings("show", 1, "--analyse", "--json").json()["analysis"]["verdict"] == "no_moves"


def test_a_game_can_be_lost_from_the_start(kings, mock):
    play(kings, mock, [], "--starts", "4|4,5|5")
    assert "bob never had a winning move" in kings("show", 1, "--analyse").stdout
    assert kings("show", 1, "--analyse", "--json").json()["analysis"]["verdict"] == "always_lost"


def test_analysis_says_how_far_back_it_got(kings, mock):
    play(kings, mock, ["8|7"], "--size", 15, "--starts", "7|7,9|7")
    analysis = kings("show", 1, "--analyse", "--max-time", 0.05, "--json").json()["analysis"]
    assert (analysis["verdict"], analysis["thrown"]) == ("unknown", None)
    assert (analysis["lost_from_ply"], analysis["unknown_at_ply"]) == (3, 1)
    run = kings.start("show", 1, "--analyse", "--max-time", 1000)
    run.wait_for("^Solving ply 1: ")
    run.signal(signal.SIGINT)
    said = unwrapped(run.finish(130).stdout)
    assert "ann is proven lost from ply 3 on" in said
    assert "at ply 1 or earlier is unknown. Interrupted" in said


def test_a_damaged_game_is_not_analysed(kings, mock):
    play(kings, mock, ["8|7"], "--size", 15, "--starts", "7|7,9|7")
    kings.execute("UPDATE moves SET square = (SELECT first_start FROM games) WHERE ply = 1")
    assert "ply 1, to 7|7, is not legal" in kings("show", 1, "--analyse", code=4).stderr


@pytest.mark.parametrize("line", ["--analyse --csv", "--max-time 1", "--memory 1"])
def test_options_of_show_that_make_no_sense_are_refused(kings, line):
    assert "--analyse" in kings("show", 1, *line.split(), code=2).stderr
