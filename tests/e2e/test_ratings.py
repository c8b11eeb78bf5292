"""Elo: repeats, kings rate, one scale for every version, and anchors."""
import csv
import math
import re

import pytest

from driver import DATA, Kings
from mockbot import command


def test_repeats_score_but_add_no_certainty(kings):
    def run(pairs):
        return kings("run", "a=reference", "b=reference", "--sizes", 8, "--pairs", pairs,
                     "--json").json()

    once = run(2)
    assert "repeat" not in kings("standings").stdout
    thrice = run(6)
    assert (once["repeats"], thrice["repeats"]) == (0, 8)
    assert [game["repeat"] for game in kings.games()] == [0] * 8 + [1] * 8
    for few, many in zip(once["ratings"], thrice["ratings"]):
        assert (many["points"], many["games"]) == (3 * few["points"], 12)
        assert (many["elo"], many["error"]) == pytest.approx((few["elo"], few["error"]), abs=0.01)
    assert re.search("8 of the 12 games are repeats.*--openings random", kings("standings").stdout)


@pytest.mark.parametrize("table", ["six", "forty-nine"])
def test_rate_matches_the_expected_ratings(kings, table):
    path = DATA / "ratings" / f"{table}.csv"
    expected = list(csv.DictReader(path.with_suffix(".expected.csv").read_text().splitlines()))
    data = kings("rate", path, "--json")
    assert data.stderr == ""
    for rows in (data.json()["ratings"], kings("rate", path, "--csv").csv()):
        for key in ("elo", "error"):
            assert {row["name"]: float(row[key]) for row in rows} == \
                pytest.approx({row["name"]: float(row[key]) for row in expected}, abs=0.01)
    shown = kings("rate", "-", stdin=path.read_text()).stdout
    assert all(row["name"] in shown for row in expected)
    assert ("Won-lost" in shown) == (table == "six")  # a crosstable only where it fits


@pytest.mark.parametrize("table",
                         ["all-wins", "disconnected", "first-mover-always-wins", "strict-order"])
def test_rate_stays_finite_and_warns(kings, table):
    path = DATA / "ratings" / f"{table}.csv"
    data = kings("rate", path, "--json").json()
    numbers = [row[key] for row in data["ratings"] for key in ("elo", "error")]
    assert all(map(math.isfinite, [data["first_move_elo"], *numbers]))
    assert data["warnings"]
    assert re.search("Warning: .*prior", kings("rate", path).stdout)


@pytest.fixture(scope="module")
def months(tmp_path_factory):
    """Three versions of `mine`, of which v3 names itself at /ping, and then casual games."""
    kings = Kings(tmp_path_factory.mktemp("months"))
    small = ["--sizes=8", "--seed=1", "--timeout=600000"]
    kings("run", "mine@v1=random", "reference", "--pairs=3", "--openings=random", *small)
    kings("gate", "mine@v2=reference", "mine@v1=random", "--max-pairs=4", *small, code=3)
    kings("gate", "mine=" + command("--version", "v3"), "Élan@1=random", "--max-pairs=2",
          "--instances=1", *small, code=3)
    kings("gate", "Élan@1=random", "mine@v2=reference", "--max-pairs=1", *small, code=3)
    kings("diff", "mine@v4=reference", "mine@v2=reference", "--pairs=1", *small)
    kings("play", "mine@v5=random", "reference")
    yield kings
    kings.close()


def all_time(kings, key, *options):
    return {(row["name"], row["version"]): row[key]
            for row in kings("standings", "--all", "--json", *options).json()["ratings"]}


def test_every_version_is_rated_on_one_scale(months):
    assert all_time(months, "games") == {("mine", "v1"): 14, ("mine", "v2"): 10, ("mine", "v3"): 4,
                                         ("Élan", "1"): 6, ("reference", None): 6}
    elo = all_time(months, "elo")
    assert elo["mine", "v2"] > elo["mine", "v1"] < elo["reference", None]
    assert sum(elo.values()) == pytest.approx(0, abs=0.01)
    assert set(re.findall(r"mine@v\d", months("standings", "--all").stdout)) == {
        "mine@v1", "mine@v2", "mine@v3"}
    months("verify")


@pytest.mark.parametrize("anchor, bot, rating", [
    ("reference=1500", ("reference", None), 1500), ("REFERENCE=0", ("reference", None), 0),
    ("mine@v3=-20.5", ("mine", "v3"), -20.5), ("Élan=900", ("Élan", "1"), 900),
    ("élan@1=900", ("Élan", "1"), 900),
])
def test_an_anchor_moves_the_scale_and_nothing_else(months, anchor, bot, rating):
    free = all_time(months, "elo")
    assert all_time(months, "elo", "--anchor", anchor) == pytest.approx(
        {key: elo - free[bot] + rating for key, elo in free.items()}, abs=0.01)
    assert all_time(months, "rank", "--anchor", anchor) == all_time(months, "rank")


def test_an_anchor_holds_in_every_form_and_for_one_tournament(months):
    for options in (["--all"], ["--tournament=round-robin-1"]):
        words = ["standings", *options, "--anchor=reference=1500"]
        assert re.search(r"^ *\d+ +reference .* \+?1500 +±", months(*words).stdout, re.M)
        assert [float(row["elo"]) for row in months(*words, "--csv").csv()
                if row["name"] == "reference"] == [1500]


@pytest.mark.parametrize("anchor, cause", [
    ("reference", "reference=1500"), ("reference=", "reference=1500"),
    ("reference=nan", "reference=1500"), ("reference=1e9", "reference=1500"),
    ("=1500", "no bot"), ("nobody=1500", "nobody"), ("mine@v4=1500", "mine@v4"),
    ("mine@V1=1500", "mine@V1"), ("mine=1500", "3 versions"),
])
def test_a_bad_anchor_is_refused(months, anchor, cause):
    run = months("standings", "--all", "--anchor", anchor, code=2)
    assert cause in run.stderr and run.stdout == ""


@pytest.mark.parametrize("anchor, candidates", [
    ("MINE", {"mine@v1", "mine@v2", "mine@v3"}), ("mine@v4", {"mine@v1", "mine@v2", "mine@v3"}),
    ("nobody", {"mine@v1", "mine@v2", "mine@v3", "Élan@1", "reference"}),
])
def test_a_failed_anchor_names_the_candidates(months, anchor, candidates):
    message = months("standings", "--all", f"--anchor={anchor}=0", code=2).stderr
    assert set(message.strip().split("Choose from: ")[1].split(", ")) == candidates


def test_groups_that_have_never_met_are_named_until_a_game_links_them(kings):
    def play(a, b):
        kings("run", f"{a}=reference", f"{b}=reference", "--pairs=1", "--sizes=8")
        return kings("standings", "--all").stdout

    assert "never met" not in play("a", "b") + play("b", "c")
    text = play("x", "y")
    assert "2 groups that have never met" in text
    rows = re.findall(r"^ +\d +(\w) +(\d) +\d +\d +-?\d+ +±", text, re.M)
    groups = [[name for name, group in rows if group == number] for number in "12"]
    assert sorted(map(sorted, groups)) == [["a", "b", "c"], ["x", "y"]]
    assert all(f"Group {i + 1} is {', '.join(names)}." in text for i, names in enumerate(groups))
    assert "never met" in kings("standings", "--all", "--json").json()["warnings"][-1]
    assert "Group" not in play("y", "c")


def test_a_bot_with_no_rated_game_cannot_be_the_anchor(kings, dead_url):
    kings("run", "reference", "random", "away=" + dead_url, "--pairs=1", "--grace=0")
    assert "no rated game" in kings("standings", "--anchor=away=1500", code=2).stderr


def test_two_versions_of_an_unnamed_bot_keep_its_name(kings):
    kings("gate", "reference@a", "reference@b", "--sizes=8", "--max-pairs=1", code=3)
    assert set(all_time(kings, "games")) == {("reference", "a"), ("reference", "b")}
