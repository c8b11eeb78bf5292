"""Games that start from a position: files of openings with moves, and `play --from`."""
import pytest

from driver import unwrapped
from webapi import Server

LINES = ["8 1|1 8|8 2|2", "8 1|1 8|8 2|2 7|7", "9 2|2 8|8", "11 10|10 2|2 11|11 3|3 10|11",
         "8 1|1 8|8 1|2 8|7 1|3"]
GIVEN = [" ".join(line.split()[3:]) for line in LINES]


@pytest.fixture
def lines(kings):
    (kings.directory / "lines.txt").write_text("\n".join(LINES))
    return "--openings=lines.txt"


def given_moves(kings, game, db="arena.db"):
    rows = kings.query("SELECT square FROM move_history WHERE game = ? AND given ORDER BY ply",
                       game["id"], db=db)
    return " ".join(row["square"] for row in rows)


def announce_positions(bot):
    """The mock does not read `v`, so it suits only games that never come back to those squares."""
    act = bot.act
    bot.act = lambda call: {**act(call), **({"positions": True} if call.kind == "ping" else {})}
    return bot


def longest_line():
    """The kings mow a 15x15 board from opposite corners, until five squares are left."""
    path = [f"{x if y % 2 else 16 - x}|{y}" for y in range(1, 16) for x in range(1, 16)]
    return " ".join(["15", *(path[end] for step in range(110) for end in (step, -1 - step))])


def test_games_are_stored_whole_and_given_moves_are_not_timed(kings, lines):
    kings("run", "flood", "random", lines, "--seed=1")
    games = kings.games()
    assert sorted(given_moves(kings, game) for game in games) == sorted(2 * GIVEN)
    assert all(game["moves"].startswith(GIVEN[game["pair"] - 1]) for game in games)
    assert all(game["given"] == len(GIVEN[game["pair"] - 1].split()) for game in games)
    assert not kings.faults()
    assert not kings.query("SELECT * FROM move_history WHERE given = (reply_ms NOT NULL)")
    timed = kings.query("SELECT count(reply_ms) AS n FROM move_history WHERE bot = 'flood'")
    profile = Server(kings)("bot", bot="flood", tournament="round-robin-1")
    assert profile["replies"]["count"] == timed[0]["n"]
    simulated = kings("sim", "flood", "random", lines, "--seed=1", "--csv").csv()
    assert sorted(row["moves"] for row in simulated) == sorted(game["moves"] for game in games)
    kings("verify")

    game = next(game for game in games if game["pair"] == 4)
    assert "Given, not played: 11|11 3|3 10|11\n" in kings("show", game["id"]).stdout
    shown = kings("show", game["id"], "--json").json()
    assert shown["given"] == 3 and shown["move_history"][2]["reply_ms"] is None
    assert kings.shell(shown["replay"] + " --json").json()["moves"] == game["moves"]
    kings.execute(f"UPDATE games SET given = 2 WHERE id = {game['id']}")
    assert "not played on the opening" in unwrapped(kings("verify", code=1).stdout)


def test_play_goes_on_from_a_stored_game(kings):
    game = kings.play("flood", "reference", "--size=10")
    for ply in 0, 7, game["plies"] - 1:
        again = kings.play("flood", "reference", f"--from=1:{ply}")
        assert again["moves"] == game["moves"]
        assert given_moves(kings, again).split() == game["moves"].split()[:ply]
    for word, said in [(f"1:{game['plies']}", f"plies 0 to {game['plies'] - 1}"), ("1", "12:30"),
                       ("1:-1", "12:30"), ("99:1", "no game 99"), ("x:1", "x")]:
        assert said in unwrapped(kings("play", "flood", "random", "--from", word, code=2).stderr)
    assert "--size" in kings("play", "flood", "random", "--from=1:2", "--size=9", code=2).stderr
    assert len(kings.games()) == 4


def test_the_curl_lines_of_a_fault_send_what_the_referee_sent(kings, mock):
    bot = announce_positions(mock(moves=["6|6", "8|8"]))
    game = kings.play("reference", bot.url, "--moves=2|2 7|7 3|2")
    assert (game["reason"], game["detail"]) == ("illegal_move", "8|8 is not next to 6|6")
    sent = [call.target for call in bot.requests][-4:]
    assert sent[1:3] == ["/start?y=7%7C7&o=3%7C2&g=8&v=1%7C1,2%7C2,8%7C8", "/play?m=3%7C2"]
    bot.requests.clear()
    kings.shell(kings("show", 1, "--json").json()["evidence"]["curl"])
    assert [call.target for call in bot.requests] == sent
    bot.fail("error_500", on="start")
    assert kings.play("reference", bot.url, "--from=1:3")["reason"] == "bad_reply"
    kings("verify")


@pytest.mark.parametrize("command", [
    "run reference", "run reference --keep-going", "gate reference", "diff reference",
    "play reference", "play human"])
def test_a_bot_without_positions_is_not_sent_one_and_does_not_lose(kings, mock, lines, command):
    bot = mock()
    said = unwrapped(kings(*command.split(), f"old={bot.url}", lines, code=4).stderr)
    assert "old cannot start from a position" in said and '"positions": true' in said
    assert not [call for call in bot.calls("start") if "v" in call.parameters]
    assert not kings.faults()


def test_a_run_that_stopped_for_want_of_positions_can_be_resumed(kings, mock):
    (kings.directory / "one.txt").write_text(LINES[0])
    bot = mock()
    kings("run", "reference", bot.url, "--openings=one.txt", code=4)
    (kings.directory / "one.txt").unlink()
    announce_positions(bot)
    kings("resume")
    assert [given_moves(kings, game) for game in kings.games()] == ["2|2", "2|2"]
    kings("verify")


def test_a_forfeit_keeps_its_position(kings, lines, dead_url):
    kings("run", "reference", dead_url, lines, "--grace=0")
    assert sorted(game["moves"] for game in kings.games()) == sorted(2 * GIVEN)
    kings("verify")


def test_a_hosted_event_refuses_positions(kings, lines):
    assert "lines with moves" in unwrapped(kings("host", lines, "--port=0", code=2).stderr)


def test_shards_knockouts_gates_and_diffs_keep_the_moves(kings, lines):
    event = ["reference", "flood", "random", lines, "--seed=1", "--name=cup"]
    kings("run", *event, "--db=whole.db")
    for shard in 1, 2:
        kings("run", *event, f"--shard={shard}/2", f"--db={shard}.db")
    kings("merge", "arena.db", "1.db", "2.db")
    assert kings.outcomes() == kings.outcomes("whole.db")
    # Two copies of one bot are level until the extra pairs have used up the file.
    kings("run", "a=reference", "b=reference", lines, "--format=knockout", "--pairs=1", "--seed=1")
    kings("gate", "flood", "reference", lines, "--min-pairs=1", code=3)
    lost = kings("gate", "random", "flood", lines, "--min-pairs=1", "--seed=1", "--json",
                 "--db=lost.db", code=None).json()["lost_openings"]
    assert {row["position"] for row in lost} == set(LINES)
    kings("diff", "a=flood", "b=flood", lines)
    for kind in "round-robin", "knockout", "gate", "diff":
        given = {given_moves(kings, game) for game in kings.games() if game["kind"] == kind}
        assert given == set(GIVEN), kind
    kings("verify")


def test_every_starter_and_the_shipped_server_take_positions(kings):
    (kings.directory / "lines.txt").write_text("\n".join([*LINES, longest_line()]))
    languages = ["python", "node", "c"]
    for language in languages:
        kings("init", language, language)
    kings.shell("make -C c")
    for language in languages:
        kings("run", f"mybot=cmd:{language}/start", "reference", "--openings=lines.txt", "--seed=1",
              f"--db={language}.db")
        assert kings.faults(f"{language}.db") == []
    assert len(kings.outcomes("c.db")) == 12
    assert kings.outcomes("python.db") == kings.outcomes("node.db") == kings.outcomes("c.db")
