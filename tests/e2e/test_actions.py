"""An organizer's changes, made while a referee runs, after it was killed, and after the end."""
import pytest

from events import FORMATS, audit, entries, fixture_of, games_of, kill, players, reach, states
from events import voided
from interruptions import PATIENT, SMALL, assert_as_if_unbroken

OPEN_FORMATS = ["round-robin", "gauntlet", "swiss"]
NOTE = "--note=by agreement"


class Event:
    """The mock `gate` against five shipped bots. It runs the gauntlet."""

    def __init__(self, kings, gate, kind, is_live):
        self.kings, self.gate, self.is_live = kings, gate, is_live
        self.words = ["run", f"gate={gate.url}", *(f"{name}=random" for name in "abcde"),
                      f"--format={kind}", "--name=cup", "--pairs=1", *SMALL, *PATIENT]

    def begin(self):
        """Plays until gate is held in its second game, and returns its first."""
        rule = self.gate.hold("start", 2) if self.is_live else self.gate.fail("hang", "start", 2)
        self.referee = self.kings.start(*self.words)
        reach(self.referee, rule)
        (first,) = self.referee.wait_until(lambda: games_of(self.kings.games(), "gate"))
        if not self.is_live:
            kill(self.referee)
        return first

    def act(self, *words):
        told = self.kings(*words).stdout
        if self.is_live:
            assert "kings resume" not in told
            detail = actions(self.kings, "detail")[-1][0]
            self.referee.wait_until(lambda: f"organizer: {detail}" in self.referee.stderr)
        else:
            assert told.endswith("\n  kings resume cup\n")
        self.kings("verify")
        return told

    def finish(self):
        self.gate.heal()
        self.referee.finish() if self.is_live else self.kings("resume")
        standings = audit(self.kings)
        assert standings["finished"]
        return {row["name"]: row for row in standings["ratings"]}


@pytest.fixture(params=["running", "stopped"])
def event(request, kings, mock, kind):
    return Event(kings, mock(), kind, request.param == "running")


@pytest.fixture
def finished(kings, mock, kind):
    event = Event(kings, mock(), kind, is_live=False)
    kings(*event.words)
    return event


def actions(kings, columns="action, bot"):
    return [tuple(row.values()) for row in kings.query(f"SELECT {columns} FROM action_history")]


def results(games):
    """What must not change of a game that stands."""
    return {(game["id"], *fixture_of(game), game["moves"], game["winner"]) for game in games}


def rounds_of(kings, name):
    return [row["round"] for row in
            kings.query("SELECT round FROM pairings WHERE ? IN (bot, opponent)", name)]


@pytest.mark.parametrize("kind", OPEN_FORMATS)
def test_a_latecomer_is_added(kings, event, kind):
    event.begin()
    before = kings.games()
    assert ("Its referee is running" in event.act("add", "late=random", NOTE)) == event.is_live
    event.finish()
    games = kings.games()
    assert results(before) <= results(games) and kings.faults() == []
    if kind == "swiss":
        assert rounds_of(kings, "late") == [2, 3]
    else:
        assert (len(games_of(games, "late")), len(games)) == \
            {"round-robin": (12, 42), "gauntlet": (2, 12)}[kind]
    assert actions(kings, "actor, action, bot, note") == \
        [("organizer", "add", "late", "by agreement")]


@pytest.mark.parametrize("kind, total", [("round-robin", 56), ("gauntlet", 14)])
def test_latecomers_reopen_a_finished_tournament(kings, finished, total):
    before = kings.games()
    finished.act("add", "late=random", "later=random")
    assert states(kings) == {"cup": "stopped"}
    assert kings("tournaments", "--csv").csv()[0]["planned_games"] == str(total)
    finished.finish()
    assert results(before) <= results(kings.games()) and len(kings.games()) == total


@pytest.mark.parametrize("kind", ["swiss"])
def test_a_swiss_takes_no_latecomer_once_its_last_round_is_drawn(kings, event):
    event.words.append("--rounds=1")
    event.begin()
    assert "last round" in kings("add", "late=random", code=2).stderr
    assert "late" not in event.finish()


@pytest.mark.parametrize("kind", FORMATS)
def test_a_bot_that_withdraws_keeps_its_games_and_forfeits_the_rest(kings, event, kind):
    first = event.begin()
    event.act("withdraw", "GATE", NOTE)
    if event.is_live:
        event.referee.finish()  # though gate never answers
    row = event.finish()["gate"]
    played, *forfeits = games_of(kings.games(), "gate")
    assert results([played]) == results([first])
    assert {(game["loser"], game["reason"], game["detail"]) for game in forfeits} == \
        {("gate", "absent", "withdrew")}
    assert (row["withdrawn"], row["rated_games"]) == (True, 1)
    assert len(event.gate.calls("start")) == 2
    if kind == "swiss":
        assert rounds_of(kings, "gate") == [1] and len(forfeits) == 1
    elif kind == "knockout":
        assert row["rank"] > 1
    else:
        assert len(forfeits) == 9
    assert actions(kings) == [("withdraw", "gate")]


@pytest.mark.parametrize("kind", FORMATS)
def test_two_who_withdrew_play_no_game(kings, event):
    first = event.begin()
    event.act("withdraw", *players(first))
    event.finish()
    assert results(game for game in kings.games() if players(game) == players(first)) == \
        results([first])


@pytest.mark.parametrize("kind", FORMATS)
def test_withdrawing_or_moving_after_the_end_changes_no_result(kings, finished):
    before = kings.games()
    assert "resume" not in kings("withdraw", "a").stdout + kings("set-url", "b", "reference").stdout
    standings = audit(kings)
    assert standings["finished"] and kings.games() == before
    assert [row["name"] for row in standings["ratings"] if row["withdrawn"]] == ["a"]


@pytest.mark.parametrize("kind", OPEN_FORMATS)
def test_a_bot_that_withdrew_is_let_back_in(kings, mock, event, kind):
    leaver = min(set("abcde") - players(event.begin()))
    event.act("withdraw", leaver)
    laptop = mock()
    event.act("add", f"{leaver}={laptop.url}")
    rows = event.finish()
    assert len(rows) == 6 and not rows[leaver]["withdrawn"]
    assert rows[leaver]["games"] == {"round-robin": 10, "gauntlet": 2, "swiss": 6}[kind]
    assert actions(kings) == [("withdraw", leaver), ("add", leaver)]
    forfeits = len(kings.faults())
    if forfeits:  # those awarded meanwhile stand, until they are voided
        kings("void", f"--bot={leaver}", "--reason=absent", NOTE)
        kings("resume")
    assert len(voided(kings)) == forfeits and kings.faults() == [] and laptop.calls("start")
    audit(kings)


@pytest.mark.parametrize("kind", FORMATS)
@pytest.mark.long
def test_a_game_in_progress_starts_again_at_a_new_url(kings, mock, event):
    first, laptop = event.begin(), mock()
    event.act("set-url", "gate", laptop.url)
    if event.is_live:
        event.referee.finish()  # though the old address never answers
    row = event.finish()["gate"]
    assert results([first]) <= results(kings.games()) and voided(kings) == []
    assert (len(event.gate.calls("start")), len(laptop.calls("start"))) == (2, row["games"] - 1)
    assert actions(kings, "action, detail") == \
        [("set-url", f"gate moved from {event.gate.url} to {laptop.url}")]
    assert_as_if_unbroken(kings, event.words)


def assert_kept_as_void(kings, game):
    (kept,) = [row for row in voided(kings) if row["id"] == game["id"]]
    assert all(kept[key] == value for key, value in game.items() if key != "repeat")
    assert (kept["action"], "organizer", "void", "by agreement") in \
        actions(kings, "id, actor, action, note")
    assert kept["note"] == "by agreement"
    assert "by agreement" in kings("show", game["id"]).stdout
    assert game["id"] not in [row["id"] for row in kings("games", "--json").json()["games"]]


@pytest.mark.parametrize("kind", FORMATS)
def test_a_void_game_is_kept_and_played_again(kings, event):
    first = event.begin()
    event.act("void", first["id"], NOTE)
    event.finish()
    assert len(voided(kings)) == 1
    assert_kept_as_void(kings, first)
    assert_as_if_unbroken(kings, event.words)


@pytest.mark.parametrize("kind", FORMATS)
@pytest.mark.long
def test_voiding_reopens_a_finished_tournament(kings, finished):
    before = kings.games()
    told = kings("void", before[0]["id"], before[-1]["id"], NOTE).stdout
    assert "2 games were voided" in told and states(kings) == {"cup": "stopped"}
    audit(kings)
    assert results(kings.games() + voided(kings)) == results(before)
    finished.finish()
    assert_kept_as_void(kings, before[0])
    assert_kept_as_void(kings, before[-1])
    assert_as_if_unbroken(kings, finished.words)


@pytest.mark.parametrize("kind", FORMATS)
@pytest.mark.long
def test_a_fault_is_voided_by_bot_and_reason(kings, event):
    event.gate.fail("error_500", on="start")
    first = event.begin()
    assert first["loser"] == "gate"
    event.act("void", "--bot=gate", f"--reason={first['reason']}", NOTE)
    event.finish()
    assert results(voided(kings)) == results([first])
    assert_as_if_unbroken(kings, event.words)


@pytest.mark.parametrize("kind", FORMATS)
@pytest.mark.long
def test_the_forfeits_of_a_laptop_that_woke_up_are_voided(kings, mock, kind):
    event = Event(kings, mock(asleep="refusing"), kind, is_live=False)
    kings(*event.words, "--grace=0")
    forfeits, pairings = games_of(kings.games(), "gate"), kings.query("SELECT * FROM pairings")
    event.gate.wake()
    event.act("void", "--bot=gate", "--reason=absent", NOTE)
    assert forfeits and results(forfeits) <= results(voided(kings))
    assert event.finish()["gate"]["faults"] == 0
    if kind == "swiss":
        assert kings.query("SELECT * FROM pairings") == pairings
        assert sorted(map(fixture_of, games_of(kings.games(), "gate"))) == \
            sorted(map(fixture_of, forfeits))
    else:
        assert_as_if_unbroken(kings, event.words)


def test_voiding_by_reason_spares_other_bots_reasons_and_tournaments(kings, mock):
    bots = {name: mock() for name in "ab"}
    for name in ("earlier", "cup"):
        bots["a"].fail("off_board")
        bots["a"].fail("error_500", nth=2)
        bots["b"].fail("off_board", nth=3)
        kings("run", *entries(bots), "--pairs=3", "--sizes=8", *PATIENT, f"--name={name}")
    faults = kings.faults()
    assert [fault["bot"] for fault in faults] == ["a", "a", "b"] * 2
    kings("void", "--bot=a", f"--reason={faults[3]['reason']}", NOTE)
    assert [game["id"] for game in voided(kings)] == [faults[3]["game"]]
    assert kings("void", faults[0]["game"], NOTE).stdout.startswith("earlier: ")
    assert kings("actions", "--all", "--json").json()["actions"] == \
        kings.query("SELECT * FROM action_history")
    assert [row["tournament"] for row in kings("actions", "--csv").csv()] == ["cup"]
    assert "by agreement" in kings("actions", "--tournament=earlier").stdout


def level_knockout(mock, count):
    """Whoever moves first loses, so every tie takes all ten games and goes to the better seed."""
    bots = {name: mock() for name in "abcdefgh"[:count]}
    for bot in bots.values():
        bot.fail("error_500", on="start", always=True)
    return bots, ["run", "--format=knockout", *entries(bots), "--pairs=1", *SMALL, *PATIENT]


@pytest.mark.parametrize("round_, slot, pair", [(1, 1, 1), (1, 3, 3), (1, 4, 5), (2, 2, 2)])
@pytest.mark.long
def test_a_knockout_voids_what_was_drawn_from_a_void_game(kings, mock, round_, slot, pair):
    kings(*level_knockout(mock, 8)[1])
    before, outcomes = kings.games(), kings.outcomes()
    assert len(before) == 70
    ties = {(row["round"], row["slot"]): {row["bot"], row["opponent"]}
            for row in kings.query("SELECT * FROM pairings")}
    tie = [game for game in before if players(game) == ties[round_, slot]]
    disputed = next(game for game in tie if game["pair"] == pair)
    onward = [ties[later, (slot - 1 >> later - round_) + 1] for later in range(round_ + 1, 4)]
    drawn = [game for game in tie if game["pair"] > pair] + \
        [game for game in before if players(game) in onward]
    assert f"so were {len(drawn)} later games" in kings("void", disputed["id"], NOTE).stdout
    assert results(voided(kings)) == results([disputed, *drawn])
    assert len(kings.query("SELECT * FROM pairings")) == 7 - len(onward)
    assert audit(kings)["bracket"][-1]["winner"] is None
    kings("resume")
    assert kings.outcomes() == outcomes
    audit(kings)


@pytest.mark.parametrize("is_overturned", [False, True])
@pytest.mark.parametrize("waits", [False, True])
def test_a_semi_final_is_voided_during_the_final(kings, mock, is_overturned, waits):
    bots, words = level_knockout(mock, 4)
    top, second, _, last = [row["name"] for row in
                            kings(*words, "--dry-run", "--json").json()["entrants"]]
    # In each pair, a bot is asked to start once: when it is the first to move.
    failing = bots[top].rules.pop()
    in_the_final = bots[top].hold(on="start", nth=7)
    bots[top].rules.append(failing)
    referee = kings.start(*words)
    reach(referee, in_the_final)
    referee.wait_until(lambda: len(kings.games()) >= 22)
    disputed = next(game for game in kings.games() if fixture_of(game) == (last, top, 1))
    if is_overturned:
        bots[last].heal()
    kings("void", disputed["id"], NOTE)
    if waits:
        referee.wait_for("^organizer: ")
    in_the_final.release()
    referee.finish()
    finalists = {last if is_overturned else top, second}
    final = audit(kings)["bracket"][-1]
    assert {final["bot"], final["opponent"]} == finalists and final["winner"]
    games = [game for game in kings.games() if game["round"] == 2]
    assert [players(game) for game in games] == [finalists] * (2 if is_overturned else 10)
    replayed = next(game for game in kings.games() if fixture_of(game) == (last, top, 1))
    assert min(game["id"] for game in games) > replayed["id"]
    assert len({game["action"] for game in voided(kings)}) == 1


def test_a_knockout_with_a_tie_left_to_draw_is_not_finished(kings, mock):
    kings(*level_knockout(mock, 4)[1])
    disputed = kings.games()[0]
    kings("withdraw", *players(disputed))
    assert "kings resume" in kings("void", disputed["id"], NOTE).stdout
    assert not audit(kings)["finished"]
    kings("resume")
    assert audit(kings)["bracket"][-1]["winner"] not in {None, *players(disputed)}


def test_the_resume_command_that_a_change_prints_works(kings):
    kings("run", "a=random", "b=random", "--name=the cup", "--db=my event.db", *SMALL)
    kings.shell(kings("void", 1, NOTE, "--db=my event.db").stdout.splitlines()[-1])
    assert len(kings.games("my event.db")) == 2


@pytest.mark.parametrize("kind", ["round-robin"])
def test_a_refused_change_changes_nothing(kings, finished):
    for kind in ("swiss", "knockout"):
        kings("run", "a=random", "b=random", f"--format={kind}", f"--name={kind}", *SMALL)
    casual, other = kings.play("random", "random")["id"], 31
    kings("withdraw", "e", "--tournament=cup")
    kings("withdraw", "b", "--tournament=knockout")
    kings("void", 2, NOTE)
    before, cup = kings.dump(), "--tournament=cup"
    for words, complaint in [
        (["add", "new=random", "A=random", cup], "duplicate name"),
        (["add", f"new={finished.gate.url}", cup], "duplicate endpoint"),
        (["add", "new=http://", cup], "new"),
        (["add", "new=random", "--tournament=swiss"], "all its rounds"),
        (["add", "new=random", "--tournament=knockout"], "bracket is fixed"),
        (["add", "b=random", "--tournament=knockout"], "bracket is fixed"),
        (["add", "new=random", "--tournament=nowhere"], "nowhere"),
        (["withdraw", "a", "nobody", cup], "no bot called"),
        (["withdraw", "a", "a", cup], "already withdrawn"),
        (["withdraw", "e", cup], "already withdrawn"),
        (["withdraw", "a", cup, "--note=two\nlines"], "--note"),
        (["withdraw", "a", cup, f"--note={'x' * 2001}"], "--note"),
        (["set-url", "nobody", "random", cup], "no bot called"),
        (["set-url", "a", finished.gate.url, cup], "duplicate endpoint"),
        (["set-url", "a", "ftp://127.0.0.1", cup], "http"),
        (["void", 1], "--note"),
        (["void", 1, "--note= "], "--note"),
        (["void", NOTE], "either"),
        (["void", 1, "--bot=a", "--reason=capture", NOTE], "either"),
        (["void", "--bot=a", NOTE, cup], "either"),
        (["void", "--bot=a", "--reason=boredom", NOTE, cup], "boredom"),
        (["void", "--bot=a", "--reason=absent", NOTE, cup], "lost no game"),
        (["void", 1, "x", NOTE], "x"),
        (["void", 1, 2, NOTE], "void already"),
        (["void", 1, other, NOTE], "not a game of cup"),
        (["void", other, NOTE, cup], "not a game of cup"),
        (["void", 9999, NOTE], "no game 9999"),
        (["void", casual, NOTE], "cannot be changed"),
    ]:
        refusal = kings(*words, code=2)
        assert complaint in refusal.stderr and refusal.stdout == "", words
        assert kings.dump() == before, words
    kings("verify")
