"""`merge` of copies of one tournament that have gone different ways."""
import contextlib
import random
import shutil

import pytest

from driver import unwrapped
from events import FORMATS, audit, states

pytestmark = pytest.mark.long

BOTS = ["a=random", "b=random", "c=random", "d=random"]
SMALL = ["--name=cup", "--pairs=1", "--sizes=8", "--timeout=60000"]
PLAY = "round, first, second, pair, moves, winner, reason"


class Copy:
    """A database file. Its bots are shipped ones, so every copy can play on."""

    def __init__(self, kings, db):
        self.kings, self.db = kings, db

    def __call__(self, *words, **options):
        return self.kings(*words, "--db", self.db, **options)

    def query(self, sql):
        return self.kings.query(sql, db=self.db)

    def execute(self, script):
        self.kings.execute(script, db=self.db)

    def dump(self):
        return self.kings.dump(self.db)

    def copy(self, db):
        self.query("PRAGMA wal_checkpoint(TRUNCATE)")
        shutil.copy(self.kings.directory / self.db, self.kings.directory / db)
        return Copy(self.kings, db)

    def merge(self, other, code=0):
        return self.kings("merge", self.db, other.db, code=code)

    def refuses(self, other, cause):
        before = self.dump()
        assert cause in unwrapped(self.merge(other, code=2).stderr)
        assert self.dump() == before

    def ids(self, where="1"):
        return [row["id"] for row in self.query(f"SELECT id FROM game_history WHERE {where}")]

    def void(self, game):
        self("void", game, "--note", "disputed")

    def play(self, games=None):
        """Resumes it. With `games`, the referee is stopped by a failing write after so many, or
        sooner, since games are committed in groups."""
        if games is None:
            return self("resume", code=None)
        limit = self.query("SELECT count(*) AS n FROM games")[0]["n"] + games
        with self.failing(f"BEFORE INSERT ON games WHEN (SELECT count(*) FROM games) >= {limit}"):
            self("resume", "--concurrency=1", code=None)

    @contextlib.contextmanager
    def failing(self, when):
        self.execute(f"CREATE TRIGGER stop {when} BEGIN SELECT raise(ABORT, 'stopped'); END")
        yield
        self.execute("DROP TRIGGER stop")

    def swap_bot(self, name, strategy):
        """Behind the referee's back, as when a bot learns or its author restarts it."""
        self.execute(f"UPDATE entrants SET address = '{strategy}' WHERE name = '{name}'")

    def entrant(self, name):
        return self.query(f"SELECT address, withdrawn FROM entrants WHERE name = '{name}'")[0]

    def plays(self, view):
        """How each game went. A latecomer renumbers the rounds of a round-robin."""
        play = PLAY.replace("round", "iif(kind IN ('swiss', 'knockout'), round, 0)")
        return [tuple(row.values()) for row in self.query(f"SELECT {play} FROM {view}")]


def unplayed(kings, kind, seed=1):
    """A tournament as it is just before its first game."""
    start = Copy(kings, "start.db")
    if kind == "gate":
        start("gate", *BOTS[:2], "--name=cup", "--sizes=8", "--timeout=60000", "--max-pairs=3",
              "--elo0=-200", "--elo1=200", "--instances=1", "--seed", seed, code=None)
    else:
        start("run", *BOTS, *SMALL, "--format", kind, "--seed", seed)
    start.execute("DELETE FROM moves; DELETE FROM games; DELETE FROM matches; "
                  "UPDATE tournaments SET finished_ms = NULL; "
                  "UPDATE gates SET verdict = NULL, ending = NULL")
    return start


def two_copies(kings, kind):
    start = unplayed(kings, kind)
    return start.copy("arena.db"), start.copy("other.db")


def play_first_round(copy):
    with copy.failing("BEFORE INSERT ON matches WHEN new.round > 1"):
        copy("resume", code=4)


def opponents(copy):
    return copy.query("SELECT bot, opponent FROM pairings")[0].values()


@pytest.mark.parametrize("kind, cause", [("knockout", "which does not follow from the results"),
                                         ("swiss", "round 2 was drawn from results that")])
def test_rounds_drawn_from_other_results_are_refused(kings, kind, cause):
    ours, theirs = two_copies(kings, kind)
    probe = ours.copy("probe.db")
    play_first_round(probe)
    for copy, favourite in zip([ours, theirs], opponents(probe)):
        copy.swap_bot(favourite, "flood")
    play_first_round(ours)
    theirs.play()
    ours.refuses(theirs, cause)
    assert "files before other.db are merged" in \
        kings("merge", "all.db", ours.db, theirs.db, code=2).stderr
    assert kings.outcomes("all.db") == kings.outcomes()
    theirs.merge(ours)
    theirs("verify")


def test_a_final_is_refused_if_the_other_copy_voided_a_semi_final(kings):
    ours, theirs = two_copies(kings, "knockout")
    play_first_round(ours)
    ours.void(1)
    theirs.play()
    ours.refuses(theirs, "round 2 of cup pairs")
    theirs.refuses(ours, "cannot be joined")


def test_games_of_a_tie_that_the_other_copy_voided_are_refused(kings):
    ours = unplayed(kings, "knockout")
    with ours.failing("BEFORE INSERT ON games WHEN new.round = 2"):
        ours("resume", code=4)
    theirs = ours.copy("other.db")
    ours.void(1)
    theirs.play()
    ours.refuses(theirs, "cannot be joined")


@pytest.mark.parametrize("kind", FORMATS)
def test_merging_again_leaves_a_void_in_force_and_lets_its_replay_count(kings, kind):
    ours, theirs = two_copies(kings, kind)
    ours.play()
    theirs.play()
    ours.merge(theirs)
    ours.void(1)
    before = ours.dump()
    with ours.failing("BEFORE INSERT ON games"):
        ours.merge(theirs)
    assert len(ours.ids()) < len(theirs.ids()) and states(kings) == {"cup": "stopped"}
    assert [line for line in ours.dump() if '"games"' in line] == \
        [line for line in before if '"games"' in line]
    theirs.merge(ours)
    assert sorted(theirs.plays("game_history")) == sorted(ours.plays("game_history"))
    theirs.play()
    ours.merge(theirs)
    assert kings.outcomes() == kings.outcomes(theirs.db) and audit(kings)["finished"]


def test_a_game_that_both_copies_voided_and_replayed_counts_once(kings):
    ours = unplayed(kings, "round-robin").copy("arena.db")
    ours.play()
    theirs = ours.copy("other.db")
    for copy in ours, theirs:
        copy.void(1)
        copy.play()
    assert "Added 0 games" in ours.merge(theirs).stdout
    assert audit(kings)["finished"] and len(ours.plays("voided_games")) == 1


def test_rulings_on_one_bot_are_joined_unless_they_contradict(kings):
    ours, theirs = two_copies(kings, "round-robin")
    ours("withdraw", "a")
    theirs("set-url", "a", "flood")
    for target, source in (ours, theirs), (theirs, ours):
        target.merge(source)
        assert target.entrant("a") == {"address": "flood", "withdrawn": 1}
    ours("add", "late=flood")
    theirs("add", "late=random")
    ours.refuses(theirs, "different rulings on late")
    theirs("set-url", "late", "flood")
    ours.merge(theirs)


def assert_verdict_follows_from_games(gate):
    """By resuming a copy, which judges the stored games afresh."""
    if gate.query("SELECT * FROM gate_history"):
        judged = gate.copy("judged.db")
        judged.play()
        assert gate.ids() == judged.ids()
        assert gate.query("SELECT * FROM gate_history") == \
            judged.query("SELECT * FROM gate_history")


def test_a_gate_keeps_the_larger_budget_and_the_verdict_of_the_games_that_stand(kings):
    start = unplayed(kings, "gate")
    start.execute("UPDATE gates SET elo0 = -10, elo1 = 0")
    short, long = start.copy("short.db"), start.copy("long.db")
    short.swap_bot("a", "flood")
    short.play()
    long.swap_bot("b", "flood")
    long("resume", "--max-pairs=5", code=3)
    for target, source, score in (short, long, (2, 3)), (long, short, (5, 0)):
        merged = target.copy("merged.db")
        merged.merge(source)
        merged("verify")
        assert merged.query("SELECT lost, won FROM gate_history") == \
            [dict(zip(["lost", "won"], score))]
        assert_verdict_follows_from_games(merged)


def wander(copy, kind, chance, steps):
    """Plays and rules at random. A ruling that does not apply is refused, which is as good."""
    for _ in range(steps):
        name, strategy = chance.choice("abcd"), f"random:seed={chance.randrange(9)}"
        step = chance.choice(["play", "play", "swap", "budget"] if kind == "gate" else
                             ["play", "play", "play", "swap", "void", "void", "rule"])
        if step == "swap":
            copy.swap_bot(name, strategy)
        if step in ("play", "swap"):
            copy.play(chance.choice([None, chance.randrange(1, 8)]))
        elif step == "budget":
            copy("resume", "--max-pairs", chance.randrange(3, 8), code=None)
        elif step == "void" and copy.ids():
            copy.void(chance.choice(copy.ids()))
        elif step == "rule":
            copy(*chance.choice([["withdraw", name], ["set-url", name, strategy],
                                 ["add", f"{name}={strategy}"], ["add", "late=random"]]), code=None)


def assert_rulings_hold(merged, sides):
    counted, void = merged.plays("game_history"), merged.plays("voided_games")
    for side in sides:
        struck = side.plays("voided_games")
        for play in struck:
            assert void.count(play) >= struck.count(play)
            assert play not in counted or any(
                play in other.plays("game_history") and
                other.plays("voided_games").count(play) >= struck.count(play)
                for other in sides), "a void game counts, and nobody has replayed it"
        assert set(side.plays("game_history")) <= {*counted, *void}, "a game was lost"
    assert not merged.query(
        "SELECT bot FROM leaderboard WHERE NOT withdrawn AND bot IN (SELECT bot FROM "
        "action_history GROUP BY bot HAVING max(action = 'withdraw') AND NOT max(action = 'add'))")


def merge_twice(target, source, kind):
    """Returns the merged copy, or None if it was refused."""
    merged = target.copy("merged.db")
    before, source_before = merged.dump(), source.dump()
    run = merged.merge(source, code=None)
    assert source.dump() == source_before
    if run.code != 0:
        assert run.code == 2 and "cannot be joined" in unwrapped(run.stderr), run.stderr
        assert merged.dump() == before
        return None
    merged("verify")
    assert_rulings_hold(merged, [target, source])
    if kind == "gate":
        assert_verdict_follows_from_games(merged)
    once = merged.dump()
    merged.merge(source)
    assert merged.dump() == once
    return merged


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("kind", [*FORMATS, "gate"])
def test_copies_that_diverge_at_random_are_refused_or_joined_soundly(kings, kind, seed):
    chance = random.Random(f"{kind} {seed}")
    start = unplayed(kings, kind, seed)
    wander(start, kind, chance, chance.randrange(3))
    sides = [start.copy("east.db"), start.copy("west.db")]
    for side in sides:
        wander(side, kind, chance, chance.randrange(1, 5))
    for target, source in sides, sides[::-1]:
        merged = merge_twice(target, source, kind)
        if merged and merged.ids() and kind != "gate":
            merged.void(chance.choice(merged.ids()))
            counted = merged.ids()
            merged.merge(source)
            assert merged.ids() == counted
            merged("verify")
