"""`kings play` and `kings run`: the schedule, the seed, and what is shown meanwhile."""
import collections
import itertools
import re

import pytest

from mockbot import adjacent, command, parse_square

FIELD = ["reference", "a=random", "b=random:seed=2"]
COLOUR = re.compile(r"\x1b\[[0-9;]*m")


def opening_of(game):
    return game["size"], game["first_start"], game["second_start"]


def test_play_draws_the_board_both_trails_and_the_result(kings, mock):
    a, b = mock(moves=["2|2", "3|2", "4|2"]), mock(moves=["5|3", "4|2"])
    shown = kings("play", f"a={a.url}", f"b={b.url}", "--size", 9, "--starts", "1|1,6|4").stdout
    rows = re.findall(r"^ +(\d+)((?: +(?:\.|[xXoO]\d+)){9})$", shown, re.M)
    assert [y for y, _ in rows] == list("987654321")
    marks = {f"{x}|{y}": mark
             for y, row in rows for x, mark in enumerate(row.split(), 1) if mark != "."}
    assert marks == {"1|1": "x0", "2|2": "x1", "3|2": "x3", "4|2": "X5", "6|4": "o0", "5|3": "o2"}
    assert "a beat b on 9x9 in 5 plies (capture)" in shown


def test_every_pairing_plays_the_same_seat_swapped_pairs(kings):
    kings("run", *FIELD)
    played = [(game["first"], game["second"], opening_of(game)) for game in kings.games()]
    assert sorted(played) == sorted(
        (*seats, (size, "1|1", f"{size}|{size}"))
        for seats in itertools.permutations(["reference", "a", "b"], 2) for size in range(8, 16))


def test_corner_openings_go_round(kings):
    kings("run", "reference", "random", "--sizes", "8,10", "--pairs", 5)
    assert [opening_of(game) for game in kings.outcomes() if game["first"] == "random"] == [
        (8, "1|1", "8|8"), (10, "1|1", "10|10"), (8, "8|8", "1|1"), (10, "10|10", "1|1"),
        (8, "1|1", "8|8")]


def test_random_openings(kings):
    kings("run", "reference", "random", "--openings", "random", "--sizes", "8-9", "--pairs", 20)
    openings = [opening_of(game) for game in kings.outcomes()]
    assert openings[:20] == openings[20:]
    assert len(set(openings)) == 20
    assert [size for size, _, _ in openings[:20]] == [8, 9] * 10
    for _, *starts in openings:
        assert max(abs(a - b) for a, b in zip(*map(parse_square, starts))) >= 3


def test_openings_from_a_file(kings):
    (kings.directory / "book.txt").write_text("11 3|4 9|9\n8 1|2 7|7\n")
    kings("run", "reference", "random", "--openings", "book.txt")
    assert [opening_of(game) for game in kings.outcomes()] == \
        [(11, "3|4", "9|9"), (8, "1|2", "7|7")] * 2


def test_stored_moves_are_king_steps_onto_new_squares(kings):
    kings("run", *FIELD, "--openings", "random")
    for game in kings.games():
        squares = [game["first_start"], game["second_start"], *game["moves"].split()]
        assert len(set(squares)) == len(squares) - (game["reason"] == "capture")
        points = [parse_square(square) for square in squares]
        assert all(map(adjacent, points, points[2:]))


def test_no_endpoint_is_in_two_games(kings, mock):
    bots = [mock(delay=0.001 * (i % 2), keepalive=i < 2) for i in range(5)]
    kings("run", *(bot.url for bot in bots), "--pairs", 1, "--concurrency", 16)
    assert (len(kings.games()), kings.faults()) == (20, [])
    assert [bot.overlaps for bot in bots] == [[]] * 5


def test_there_is_no_barrier_between_rounds(kings, mock):
    stuck = mock()
    hold = stuck.hold()
    run = kings.start("run", stuck.url, *(f"{name}=random" for name in "abcde"), "--pairs", 1,
                      "--timeout", 600_000, "--concurrency", 3)
    # The four bots outside the held game have twelve games to play among themselves.
    run.wait_until(lambda: len(kings.games()) >= 12, "the others had played each other")
    assert len({game["round"] for game in kings.games()}) > 1
    hold.release()
    run.finish()
    assert (len(kings.games()), kings.faults()) == (30, [])


def test_rounds_follow_the_circle_method(kings):
    kings("run", *FIELD, "c=random", "--pairs", 1)
    opponents = collections.defaultdict(set)
    for game in kings.games():
        opponents[game["round"], game["first"]].add(game["second"])
        opponents[game["round"], game["second"]].add(game["first"])
    rounds = {number for number, _ in opponents}
    assert len(opponents) == 4 * len(rounds)
    assert all(len(met) == 1 for met in opponents.values())


def test_concurrency_one_plays_one_game_at_a_time(kings):
    kings("run", *FIELD, "c=random", "--pairs", 2, "--concurrency", 1)
    games = kings.games()
    assert all(a["ended_at"] <= b["started_at"] for a, b in zip(games, games[1:]))


def test_the_same_seed_gives_the_same_games(kings):
    def outcomes(*words, seed=5):
        db = f"{len(kings.runs)}.db"
        kings("run", *words, "--openings", "random", "--pairs", 4, "--seed", seed, "--db", db)
        return kings.outcomes(db)

    expected = outcomes(*FIELD, "--concurrency", 1)
    assert len(expected) == 24
    assert outcomes(*FIELD, "--concurrency", 8) == expected
    assert outcomes(*FIELD, "--concurrency", 8, "--instances", 3) == expected
    assert outcomes(*reversed(FIELD)) == expected
    assert outcomes(*FIELD, seed=6) != expected


def test_a_chosen_seed_is_printed_and_stored(kings):
    words = ["run", "reference", "random", "--pairs", 2]
    seed = re.search(r"seed (\d+)", kings(*words).stderr)[1]
    assert kings.query("SELECT seed FROM tournament_history") == [{"seed": seed}]
    kings(*words, "--seed", seed, "--db", "again.db")
    assert kings.outcomes("again.db") == kings.outcomes()


def test_the_largest_seed_keeps_its_digits(kings):
    seed = str(2 ** 64 - 1)
    assert kings("run", *FIELD[:2], "--pairs", 1, "--seed", seed, "--json").json()["seed"] == seed


@pytest.mark.parametrize("bots", [
    ["random", "random"], ["it's $HOME@v1=random:seed=3", "reference"], ["random", command()],
], ids=["twins", "quoting", "cmd"])
def test_the_line_that_show_prints_replays_the_game(kings, bots):
    kings("run", *bots, "--openings", "random", "--sizes", 11, "--pairs", 1)
    for game in kings.games():
        kings.shell(re.search(r"^ *(kings play .*)", kings("show", game["id"]).stdout, re.M)[1])
        again = kings.games()[-1]
        assert again["id"] != game["id"]
        for column in ("size", "first_start", "second_start", "moves", "winner", "reason"):
            assert again[column] == game[column]


def test_a_pipe_gets_a_line_a_game_on_stderr_and_data_on_stdout(kings):
    run = kings("run", *FIELD, "--pairs", 1)
    lines = re.findall(r"^\[(\d)/6\] game (\d): (\w+) beat (\w+)", run.stderr, re.M)
    assert lines == [(str(game["id"]), str(game["id"]), game["winner"], game["loser"])
                     for game in kings.games()]
    assert run.stdout == kings("standings").stdout
    assert not re.search("[\x1b\r]|ETA", run.stdout + run.stderr)


def test_a_terminal_gets_a_bar_with_an_eta(kings, mock):
    bot = mock()
    hold = bot.hold(on="start", nth=3)
    run = kings.start("run", bot.url, "reference", "--pairs", 2, "--timeout", 600_000,
                      terminal=True)
    run.wait_for(r"█+░+ +50% +2/4 games +ETA \d")
    hold.release()
    assert "Rank" in run.finish().stdout
    assert "[1/4]" not in run.stdout


@pytest.mark.parametrize("verb", ["play", "run"])
@pytest.mark.parametrize("terminal, env, coloured", [
    (True, {}, True), (True, {"NO_COLOR": "1"}, False), (True, {"TERM": "dumb"}, False),
    (False, {}, False)])
def test_colour(kings, verb, terminal, env, coloured):
    run = kings(verb, "reference", "random", "--sizes", 8, terminal=terminal, env=env)
    assert bool(COLOUR.search(run.stdout + run.stderr)) == coloured


def test_trace_shows_the_raw_http_on_stderr(kings, mock):
    run = kings("play", mock().url, "reference", "--trace", "--json")
    for text in ("> GET /play?m=8%7C8 HTTP/1.1", "< HTTP/1.1 200 Mock", '< {"m": "1|2"}'):
        assert text in run.stderr
    assert run.json()["moves"].startswith("1|2")
