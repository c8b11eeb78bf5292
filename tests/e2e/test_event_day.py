"""A day with 49 teams, from the sign-up sheet to the final, on which everything goes wrong."""
import itertools
import random

import pytest

from driver import wait_until
from events import PAUSED, RESUMED, audit, cut_off, fixture_of, games_of, kill, players, reach
from events import reconnect, states, voided
from interruptions import PATIENT
from mockbot import Board, parse_square

pytestmark = pytest.mark.long

SLOW, SLEEPER, LEAVER, LATE = "Tortoise; Hare", "Böse Könige", 'The "Early" Birds', "夜のフクロウ"
NAMES = [SLOW, SLEEPER, LEAVER, *(f"Team {number}" for number in range(4, 49)), LATE]
RULES = ["--pairs=1", "--sizes=8", "--seed=49", *PATIENT]


def opening_book(name):
    """From a corner, each team has its own first three moves. Then all play alike."""
    rng = random.Random(name)
    steps = [rng.choice([(1, 1), (1, 1), (1, 0), (0, 1)]) for _ in range(3)]

    def moves(board):
        if {board.mine, board.theirs} != {(1, 1), (8, 8)}:
            return []
        sign = 1 if board.mine == (1, 1) else -1
        path = itertools.accumulate(
            steps, lambda at, step: (at[0] + sign * step[0], at[1] + sign * step[1]),
            initial=board.mine)
        return ["%d|%d" % square for square in path][1:]
    return moves


def rehearse(game):
    """The winner and the moves of a game, played with no referee."""
    names = [game["first"], game["second"]]
    starts = [parse_square(game["first_start"]), parse_square(game["second_start"])]
    boards = [Board(8, *starts), Board(8, *reversed(starts))]
    books, moves = [opening_book(name)(board) for name, board in zip(names, boards)], []
    for turn, seat in itertools.product(range(32), (0, 1)):
        board, other = boards[seat], boards[1 - seat]
        to = parse_square(books[seat][turn]) if turn < len(books[seat]) else board.choose()
        if to == board.mine:
            return names[1 - seat], " ".join(moves)
        moves.append("%d|%d" % to)
        if to == board.theirs:
            return names[seat], " ".join(moves)
        board.mine = other.theirs = to
        board.visited.add(to)
        other.visited.add(to)


def sign_up_sheet(teams):
    rows = ["Kings Arena sign-up;;", ";;", "Table; URL ;TEAM"]
    for number, (name, bot) in enumerate(teams):
        url = [bot.url, f" {bot.host}:{bot.port} ", f'"{bot.url}/"'][number % 3]
        cell = '"%s"' % name.replace('"', '""') if set(name) & set(';"') else f" {name}  "
        rows += [f"{number};{url};{cell}"] + [";;"] * (number % 10 == 0)
    return ("\ufeff" + "\r\n".join(rows)).encode()


def see_out(referee):
    """The league is long, so the harness's deadline is for a lull and not for the whole."""
    while referee.process.poll() is None:
        heard = len(referee.stderr)
        wait_until(lambda: referee.process.poll() is not None or len(referee.stderr) > heard)
    referee.finish()


def play_the_league(kings, teams):
    """Each mishap strikes while LEAVER is stuck in a game, so none can come too late."""
    def stall():
        return teams[LEAVER].fail("hang", on="start", nth=10)

    teams[SLOW].delay = 0.003
    teams[SLEEPER].sleep()
    stalled = stall()
    referee = kings.start("run", "--roster=teams.csv", "--name=league", *RULES)
    reach(referee, stalled)
    referee.wait_for(f"^{SLEEPER} is absent")

    awake = [bot for name, bot in teams.items() if name != SLEEPER]
    cut_off(awake)
    referee.wait_for(PAUSED)
    referee.wait_until(lambda: games_of(voided(kings), LEAVER), "the stuck game to be void")
    stalled = stall()
    reconnect(awake)
    referee.wait_for(RESUMED)
    reach(referee, stalled)

    kings("add", f"{LATE}={teams[LATE].url}", "--note=train was late")
    referee.wait_until(lambda: teams[LATE].calls("start"))
    kill(referee)
    assert states(kings) == {"league": "stopped"}

    stalled = stall()
    referee = kings.start("resume", "--grace=0")
    reach(referee, stalled)
    kings("withdraw", LEAVER, "--note=had to leave")
    see_out(referee)
    assert f"{SLEEPER} is still absent, and forfeits 94 games" in referee.stderr

    teams[SLEEPER].wake()
    kings("void", f"--bot={SLEEPER}", "--reason=absent", "--note=laptop woke up")
    kings("resume")


def check_the_league(kings):
    games = kings.games()
    assert sorted(map(fixture_of, games)) == \
        sorted((a, b, 1) for a, b in itertools.permutations(NAMES, 2))
    forfeits = [game for game in games if game["reason"] not in ("capture", "trapped")]
    assert {(game["loser"], game["detail"]) for game in forfeits} == {(LEAVER, "withdrew")}
    assert 9 <= len(games_of(games, LEAVER)) - len(forfeits) <= 27

    void = voided(kings)
    slept = [game for game in void if game["note"] == "laptop woke up"]
    assert [(game["loser"], game["reason"]) for game in slept] == [(SLEEPER, "absent")] * 94
    excused = [game for game in void if game not in slept]
    assert {game["reason"] for game in excused} == {"unreachable"} and games_of(excused, LEAVER)
    assert sorted(game["id"] for game in games + void) == list(range(1, 2353 + len(void)))
    assert [(row["actor"], row["action"]) for row in kings("actions", "--csv").csv()] == \
        [("referee", "outage")] * len(excused) + \
        [("organizer", action) for action in ("add", "withdraw", "void")]

    ratings = audit(kings, "league")["ratings"]
    assert [row["name"] for row in ratings if row["withdrawn"]] == [LEAVER]
    assert len({row["points"] for row in ratings}) > 5
    return {row["name"]: row["rank"] for row in ratings if not row["withdrawn"]}


def check_the_final(kings, ranks):
    standings = audit(kings, "final")
    ties = standings["bracket"]
    lines = [ranks[tie[side]] for tie in ties[:4] for side in ("bot", "opponent")]
    best = sorted(ranks.values())
    assert lines == [best[seed - 1] for seed in (1, 8, 4, 5, 2, 7, 3, 6)]
    assert [(tie["bot"], tie["opponent"]) for tie in ties[4:]] == \
        [(ties[i]["winner"], ties[i + 1]["winner"]) for i in (0, 2, 4)]
    games = [game for game in kings.games() if game["tournament"] == "final"]
    for tie in ties:
        won = [game["winner"] for game in games if players(game) == {tie["bot"], tie["opponent"]}]
        assert len(won) == 2 + 2 * tie["extra_pairs"]
        assert 2 * won.count(tie["winner"]) == len(won) + 2 * (tie["decided_by"] == "score")
    assert standings["ratings"][0]["name"] == ties[-1]["winner"]


def test_a_day_of_49_teams(kings, mock):
    teams = {name: mock(host=f"127.0.0.{number}", keepalive=True, moves=opening_book(name))
             for number, name in enumerate(NAMES, 2)}
    (kings.directory / "teams.csv").write_bytes(sign_up_sheet(list(teams.items())[:-1]))
    plan = kings("run", "--roster=teams.csv", "--dry-run", "--json", *RULES).json()
    assert sorted(entrant["name"] for entrant in plan["entrants"]) == sorted(NAMES[:-1])
    assert plan["games"] == 48 * 47 and not (kings.directory / "arena.db").exists()

    play_the_league(kings, teams)
    ranks = check_the_league(kings)
    kings("run", "--format=knockout", "--from=league", "--top=8", "--name=final", *RULES)
    check_the_final(kings, ranks)

    assert states(kings) == {"league": "finished", "final": "finished"}
    for game in kings.games():
        assert game["detail"] == "withdrew" or (game["winner"], game["moves"]) == rehearse(game)
