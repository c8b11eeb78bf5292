"""The four formats, their standings, and seeding one tournament from another."""
import collections
import itertools
import re

import pytest

from events import FORMATS, audit, entries, games_of, kill, players, reach, states
from interruptions import PATIENT, SMALL, assert_same_results

NAMES = "abcdefg"


def field(count):
    return [f"{name}=random" for name in NAMES[:count]]


def run(kings, kind, *words):
    return kings("run", f"--format={kind}", "--pairs=1", *SMALL, *PATIENT, *words)


def meetings(games):
    return collections.Counter("".join(sorted(players(game))) for game in games)


def seeds(kings, *words):
    plan = kings("run", "--format=knockout", "--dry-run", "--json", *words).json()
    return [entrant["name"] for entrant in plan["entrants"]]


def test_a_round_robin_plays_each_pair_from_both_seats(kings):
    run(kings, "round-robin", *field(5), "--pairs=2")
    games = kings.games()
    assert sorted((game["first"], game["second"], game["pair"]) for game in games) == \
        [(a, b, pair) for a, b in itertools.permutations("abcde", 2) for pair in (1, 2)]
    openings = {(game["pair"], game["first_start"], game["second_start"]) for game in games}
    assert len(openings) == 2
    assert audit(kings)["finished"]


@pytest.mark.parametrize("named, hero", [([], "c"), (["z=random"], "z")])
def test_a_gauntlet_is_run_by_the_first_bot_named(kings, named, hero):
    (kings.directory / "teams.csv").write_text("name,url\nc,random\na,random\nb,random\n")
    run(kings, "gauntlet", "--roster=teams.csv", *named)
    assert meetings(kings.games()) == {"".join(sorted(hero + x)): 2 for x in "abc" if x != hero}
    audit(kings)


@pytest.mark.parametrize("words, rounds", [([], 3), (["--rounds=4"], 4)])
def test_a_swiss_gives_no_rematch_and_no_second_bye(kings, words, rounds):
    run(kings, "swiss", *field(7), *words)
    pairings, games = kings.query("SELECT * FROM pairings"), kings.games()
    for number in range(1, rounds + 1):
        drawn = [row["bot"] + (row["opponent"] or "") for row in pairings if row["round"] == number]
        assert sorted("".join(drawn)) == list(NAMES)
        assert meetings(game for game in games if game["round"] == number) == \
            {"".join(sorted(match)): 2 for match in drawn if len(match) == 2}
    assert list(meetings(games).values()) == [2] * 3 * rounds
    assert len({row["bot"] for row in pairings if not row["opponent"]}) == rounds
    audit(kings)


@pytest.mark.parametrize("kind, byes", [("swiss", 2), ("knockout", 1)])
def test_a_bye_is_worth_a_round_s_points_and_no_game(kings, kind, byes):
    run(kings, kind, *field(3), "--pairs=3")
    rested = {row["bot"] for row in kings.query("SELECT * FROM pairings WHERE opponent IS NULL")}
    assert len(rested) == byes
    for row in audit(kings)["ratings"]:
        assert row["points"] - row["wins"] == (6 if row["name"] in rested else 0)
        assert row["rated_games"] <= row["games"]


@pytest.mark.parametrize("kind", FORMATS)
@pytest.mark.long
def test_neither_the_roster_s_order_nor_the_concurrency_changes_the_games(kings, kind):
    books = []
    for db, order, words in [("1.db", "abcdef", ["--concurrency=1"]), ("2.db", "fedcba", []),
                             ("3.db", "cfadbe", ["--concurrency=8", "--instances=2"])]:
        rows = "".join(f"{name},random\n" for name in order)
        (kings.directory / "teams.csv").write_text(f"name,url\n{rows}")
        result = run(kings, kind, "hero=random", "--roster=teams.csv", f"--db={db}", *words)
        books.append((kings.outcomes(db), kings.query("SELECT * FROM pairings", db=db),
                      result.stdout))
    assert books[0][0] and books[0] == books[1] == books[2]


@pytest.mark.parametrize("kind", FORMATS)
@pytest.mark.long
def test_a_killed_referee_resumes_to_the_same_games(kings, mock, kind):
    gate = mock()
    words = ["run", f"--format={kind}", f"gate={gate.url}", *field(6), "--pairs=2", *SMALL,
             *PATIENT]
    kings(*words, "--db=unbroken.db")
    total = len(games_of(kings.games("unbroken.db"), "gate"))
    for command, number in [(words, 2), (["resume"], total // 2 + 1), (["resume"], total)]:
        rule = gate.fail("hang", on="start", nth=number - len(games_of(kings.games(), "gate")))
        referee = kings.start(*command)
        reach(referee, rule)
        kill(referee)
        kings("verify")
    kings("resume")
    assert_same_results(kings, "unbroken.db")
    assert kings.query("SELECT * FROM pairings") == \
        kings.query("SELECT * FROM pairings", db="unbroken.db")
    audit(kings)


def test_a_knockout_is_seeded_by_rank_with_byes_for_the_top(kings):
    run(kings, "round-robin", *field(7), "--pairs=5", "--name=league")
    ratings = audit(kings)["ratings"]
    assert [row["rank"] for row in ratings] == [1, 2, 3, 4, 5, 6, 7]
    top = [row["name"] for row in ratings]
    printed = run(kings, "knockout", "--from=league", "--top=6", "--name=cup").stdout
    standings = audit(kings, "cup")
    ties = standings["bracket"]
    assert [(tie["bot"], tie["opponent"]) for tie in ties] == [
        (top[0], None), (top[3], top[4]), (top[1], None), (top[2], top[5]),
        *((ties[i]["winner"], ties[i + 1]["winner"]) for i in (0, 2, 4))]
    assert [tie["round"] for tie in ties] == [1, 1, 1, 1, 2, 2, 3]
    assert standings["ratings"][0]["name"] == ties[-1]["winner"]
    games = [game for game in kings.games() if game["tournament"] == "cup"]
    for tie in ties:
        if not tie["opponent"]:
            assert (tie["winner"], tie["decided_by"]) == (tie["bot"], "bye")
            continue
        won = [game["winner"] for game in games if players(game) == {tie["bot"], tie["opponent"]}]
        assert (tie["wins"], tie["losses"]) == (won.count(tie["bot"]), won.count(tie["opponent"]))
        assert len(won) == 2 + 2 * tie["extra_pairs"]
        score = won.count(tie["winner"])
        assert 2 * score > len(won) or tie["decided_by"] == "seed"
        assert f"{tie['winner']} {score}-{len(won) - score}" in printed
    assert re.findall(r"^ (\d) (\w) ─", printed, re.M) == \
        [(str(seed), top[seed - 1]) for seed in (1, 4, 5, 2, 3, 6)]
    assert printed.count("(bye)") == 2
    assert kings("standings").stdout == printed


def test_a_tie_that_stays_level_goes_to_the_better_seed(kings, mock):
    bots = {name: mock() for name in "ab"}
    for bot in bots.values():
        bot.fail("error_500", on="start", always=True)  # so whoever is asked first loses
    better = seeds(kings, *entries(bots), *SMALL)[0]
    assert f"{better} 5-5 by seed" in run(kings, "knockout", *entries(bots)).stdout
    (tie,) = audit(kings)["bracket"]
    assert (tie["winner"], tie["decided_by"], tie["extra_pairs"]) == (better, "seed", 4)
    assert len({(game["first_start"], game["second_start"]) for game in kings.games()}) == 5


def test_a_bracket_too_wide_to_draw_is_listed(kings):
    printed = run(kings, "knockout", *(f"{name * 60}=random" for name in "abc")).stdout
    assert re.search(r"^Round +Bot +Opponent +Winner$", printed, re.M) and "(bye)" in printed


def test_bots_named_beside_from_are_seeded_by_it(kings):
    run(kings, "round-robin", *field(4), "--pairs=5", "--name=league")
    ratings = audit(kings)["ratings"]
    assert [row["rank"] for row in ratings] == [1, 2, 3, 4]
    top = [row["name"] for row in ratings]
    assert seeds(kings, "--from=league") == top
    assert seeds(kings, "--from=league", "new=random", *field(4)) == top + ["new"]
    assert seeds(kings, "--from=league", *(f"{name}=random" for name in "ABCD")) == \
        [name.upper() for name in top]
    assert seeds(kings, "--from=league", "--format=gauntlet", "--top=3", "new=random",
                 *field(4)) == ["new"] + top[:2]
    kings("withdraw", top[0])
    assert seeds(kings, "--from=league") == top[1:]
    assert seeds(kings, "--from=league", "--top=3", *field(4)) == top[1:]


def test_from_keeps_the_time_limit_unless_another_is_given(kings):
    run(kings, "round-robin", *field(2), "--name=league", "--timeout=45000")
    assert "45000 ms, as in league" in kings("run", "--from=league", *SMALL).stderr
    assert "as in league" not in kings("run", "--from=league", "--timeout=50000", *SMALL).stderr
    history = kings.query("SELECT timeout_ms FROM tournament_history")
    assert [row["timeout_ms"] for row in history] == [45000, 45000, 50000]


def test_a_dry_run_gives_the_seed_that_repeats_its_order(kings):
    words = ["run", "--format=knockout", *field(8), "--dry-run"]
    printed = kings(*words).stdout
    seed, = re.findall(r"--seed (\d+)", printed)
    assert kings(*words, f"--seed={seed}").stdout == printed
    plan = kings(*words, "--json").json()
    assert kings(*words, "--json", f"--seed={plan['seed']}").json() == plan


def test_the_lot_parts_those_who_share_the_last_place(kings, mock):
    bots = {name: mock() for name in "abc"}
    assert run(kings, "round-robin", *entries(bots), "--name=league").stdout.count("shared") == 3
    assert {row["rank"] for row in audit(kings)["ratings"]} == {1}
    cut = kings("run", "--format=knockout", "--from=league", "--top=2", "--dry-run", *SMALL)
    lot = seeds(kings, *entries(bots), *SMALL)
    assert f"share rank 1; the lot gives the last place to {lot[1]}" in cut.stderr
    assert seeds(kings, "--from=league", "--top=2", *SMALL) == lot[:2]


@pytest.mark.parametrize("kind, last", [("round-robin", "Sonneborn-Berger"), ("swiss", "Buchholz")])
def test_the_standings_name_the_tie_break_that_decided(kings, kind, last):
    unseen = {None, "head-to-head", last}
    for seed in range(30):
        printed = run(kings, kind, *field(6), f"--seed={seed}").stdout
        for row in audit(kings)["ratings"]:
            ending = row["tiebreak"] or r"\d"
            assert re.search(rf"^ +{row['rank']} +{row['name']} .* {ending} *$", printed, re.M)
            unseen.discard(row["tiebreak"])
        if not unseen:
            break
    assert not unseen


def test_tournaments_says_how_far_along_each_is(kings, mock):
    run(kings, "round-robin", *field(3), "--name=done")
    kings("play", "random", "random")
    gate = mock()
    rule = gate.fail("hang", on="start", nth=2)
    referee = kings.start("run", f"gate={gate.url}", "random", "--name=going", "--pairs=2", *SMALL,
                          *PATIENT)
    reach(referee, rule)
    referee.wait_for(r"^\[1/4\]")
    assert states(kings) == {"done": "finished", "going": "running"}
    kill(referee)
    printed = kings("tournaments").stdout
    assert re.search(r"^done +round-robin +3 +6 of 6 +finished ", printed, re.M)
    assert re.search(r"^going +round-robin +2 +1 of 4 +stopped ", printed, re.M)
    assert "not finished" in kings("run", "--format=knockout", "--from=going", code=2).stderr
    kings("resume")
    assert [(row["games"], row["state"]) for row in kings("tournaments", "--csv").csv()] == \
        [("6", "finished"), ("4", "finished")]


@pytest.mark.parametrize("words, complaint", [
    (["--format=ladder", *field(2)], "--format takes"),
    (["--format=play", *field(2)], "--format takes"),
    (["--rounds=2", *field(2)], "--rounds is for"),
    (["--format=knockout", "--rounds=2", *field(2)], "--rounds is for"),
    (["--format=swiss", "--rounds=0", *field(2)], "--rounds"),
    (["--format=swiss", "--rounds=201", *field(2)], "--rounds"),
    (["--format=knockout", "--top=2", *field(2)], "--top needs --from"),
    (["--format=knockout", "--from=nowhere"], "nowhere"),
    (["--format=knockout", "--from=league", "--top=1"], "--top"),
    (["--format=knockout", "--from=league", "--top=4"], "more than the 3 bots"),
    (["--format=knockout", "--from=league", "--name=league"], "league"),
    (["--format=gauntlet", *field(1)], "at least two bots"),
    (["--format=gauntlet"], "at least two bots"),
    (["--outage-wait=-1", *field(2)], "--outage-wait"),
])
def test_options_that_do_not_fit_are_refused(kings, words, complaint):
    run(kings, "round-robin", *field(3), "--name=league")
    assert complaint in kings("run", *words, code=2).stderr
    assert states(kings) == {"league": "finished"}
