"""Playing by hand, in the terminal and in a hosted event."""
import signal

import pytest

from hosting import Event

# From the corners of 8x8, a bot that plays these walks into the person's king.
WALK, MARCH = ["7|7", "6|6", "5|5"], ["2|2", "3|3", "4|4", "5|5"]


def test_a_mistake_in_the_terminal_is_asked_for_again(kings, mock):
    typed = ["", "e4", "2|2|2", "9|9", "1|1", "3|3", "\x1b[2J\0", "x" * 100000, " 2 | 2 \r", "1|1",
             "3|3", "4|4", "5|5"]
    run = kings("play", "Ada=human", f"bot={mock(moves=WALK).url}", "--json",
                stdin="\n".join(typed))
    assert run.json()["moves"] == "2|2 7|7 3|3 6|6 4|4 5|5 5|5"
    assert (run.json()["winner"], run.json()["reason"]) == ("Ada", "capture")
    assert run.stderr.count("Try again") == 8 and "\x1b" not in run.stderr
    for why in "is off the 8x8 board", "already stands", "is not next to", "as a start square":
        assert why in run.stderr
    assert "Ada (X) can move to 2|1 2|2 1|2\n" in run.stderr
    kings("verify")
    assert not kings.query("SELECT * FROM faults") and not kings.query("SELECT * FROM leaderboard")
    assert "Ada replied" not in kings("show", 1).stdout
    assert "kings play Ada=human " in run.json()["replay"]


def test_the_person_has_no_clock_but_the_bot_has(kings, mock):
    bot = mock(moves=["2|2"])
    bot.fail("hang", nth=2)
    game = kings.play(f"bot={bot.url}", "HUMAN", "--timeout=300", stdin="\n" * 30 + "7|7\n")
    assert (game["winner"], game["reason"], game["moves"]) == ("human", "timeout", "2|2 7|7")


def test_two_people_can_play(kings):
    moves = "2|2 7|7 3|3 6|6 4|4 5|5 5|5"
    game = kings.play("human", "human", stdin=moves.replace(" ", "\n"))
    assert (game["moves"], game["winner"], game["second"]) == (moves, "human", "human#2")


@pytest.mark.parametrize("typed, said", [("2|2\n", "the input ended"), ("2|2\nQuit\n", "you left")])
def test_an_unfinished_game_leaves_nothing(kings, typed, said):
    assert said in kings("play", "human", "reference", stdin=typed, code=2).stderr
    assert not kings.query("SELECT * FROM tournaments")


def test_an_absent_bot_is_an_error_and_only_play_takes_a_person(kings, dead_url):
    assert "no answer to /ping" in kings("play", "human", dead_url, "--grace=0", code=4).stderr
    assert "neither a shipped strategy" in kings("run", "human", "random", code=2).stderr


class Hand:
    def __init__(self, event, team=None, **keys):
        self.event = event
        self.token = (team("POST", "team/hand", keys, 201) if team else
                      event("POST", "hand", keys, 201))["token"]

    def look(self):
        return self.event("GET", "hand", token=self.token)

    def wait_for(self, *states):
        return self.event.wait_until(lambda: (game := self.look())["state"] in states and game)

    def move(self, square, status=200):
        self.wait_for("your_turn")
        return self.event("PATCH", "hand", {"move": square}, status, token=self.token)

    def play_out(self):
        """Takes the first square that the referee accepts."""
        while (game := self.wait_for("your_turn", "over"))["state"] != "over":
            moves = [game["first_start"], game["second_start"], *game["moves"].split()]
            x, y = map(int, moves[-2].split("|"))
            next(1 for dx in (1, 0, -1) for dy in (1, 0, -1) if self.event.request(
                "PATCH", "hand", {"move": f"{x + dx}|{y + dy}"}, self.token)[0] == 200)
        return game


def test_visitors_play_every_shipped_bot_and_hold_up_no_match(kings, mock):
    event = Event(kings, "reference")
    names = [strategy["name"] for strategy in event.get("guide")["strategies"]]
    hands = [Hand(event, opponent=name, seat="second", size=9) for name in names]
    for hand in hands:
        hand.wait_for("your_turn")
    event.wait_for_bots()
    assert event.wait_for_match(event.join("Owls", mock()).challenge("reference"))["games"]
    before = event.get("standings", tournament="day")
    for name, hand in zip(names, hands):
        game = hand.play_out()
        stored = event.get("game", id=game["id"])
        assert (stored["first"], stored["second"], stored["size"]) == (name, "human", 9)
        assert stored["moves"] == game["moves"] and stored["reason"] in ("capture", "trapped")
    assert event.get("standings", tournament="day")["ratings"] == before["ratings"]
    assert event.get("games")["total"] == 2
    event.stop()
    kings("verify")


def test_a_wrong_move_or_key_changes_nothing(kings, mock):
    event = Event(kings)
    bot = mock(moves=WALK)
    hold = bot.hold()
    owls = event.join("Owls", bot)
    hand = Hand(event, owls)
    assert "not next to" in hand.move("3|3", 400)["error"]
    assert "a square" in hand.move("b2", 400)["error"]
    assert hand.move("2|2")["moves"] == "2|2"
    refusal = event("PATCH", "hand", {"move": "7|7"}, 409, token=hand.token)
    assert "not your move" in refusal["error"]
    for token in owls.token, event.token, "x":
        event("DELETE", "hand", status=404, token=token)
    event("DELETE", "hand", status=401)
    owls("POST", "checks", {}, 409)
    owls("POST", "team/hand", {}, 409)
    for keys in ({"opponent": "cmd:true"}, {"opponent": "search:depth=9"}, {"opponent": "Owls"},
                 {"opponent": "human"}, {"opponent": "random", "size": 16},
                 {"opponent": "random", "patience_ms": 0}):
        event("POST", "hand", keys, 400)
    hold.release()
    for square in MARCH[1:]:
        hand.move(square)
    game = hand.wait_for("over")
    (trial,) = owls.page()["trials"]
    assert (trial["opponent"], trial["game"], trial["won"]) == ("human", game["id"], False)
    assert event.points() == {"Owls": 8}


@pytest.mark.parametrize("how", ["left", "abandoned", "needed"])
def test_a_game_that_is_called_off_frees_the_bot(kings, mock, how):
    event = Event(kings)
    bot = mock()
    owls, hares = event.join("Owls", bot), event.join("Hares", mock())
    hand = Hand(event, owls, **{"patience_ms": 1500} if how == "abandoned" else {})
    hand.move("2|2")
    if how == "left":
        event("DELETE", "hand", token=hand.token)
    if how != "needed":
        event.wait_until(lambda: not hares.page()["opponents"][0]["busy"])
    assert len(event.wait_for_match(hares.challenge("Owls"))["games"]) == 2
    game = hand.look()
    assert game["state"] == "called_off" and how in game["why_called_off"]
    assert len(kings.games()) == 2 and not kings.faults() and not bot.overlaps


def test_a_team_sees_its_bots_fault_and_a_host_stops_during_a_game(kings, mock):
    event = Event(kings)
    bot = mock()
    owls = event.join("Owls", bot)
    bot.fail("off_board")
    game = Hand(event, owls, seat="second").wait_for("over")
    assert owls("GET", "team/game", id=game["id"])["evidence"]["reply"] != "[hidden]"
    bot.sleep()
    event.wait_until(lambda: not owls.page()["answers"])
    assert "no answer" in Hand(event, owls).wait_for("called_off")["why_called_off"]
    Hand(event, opponent="random").wait_for("your_turn")
    event.stop(signal.SIGINT)
    assert len(kings.games()) == 1
