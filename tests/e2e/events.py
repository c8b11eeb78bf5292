"""For tests of whole events: a venue's network, and an independent audit of the books."""
import collections
import itertools
import signal

import pytest

FORMATS = ["round-robin", "gauntlet", "swiss", "knockout"]
PAUSED = "^network outage: "
RESUMED = "^the network is back"


def laptops(mock, names, **options):
    """A mock for each name, each on what the referee takes for a machine of its own."""
    return {name: mock(host=f"127.0.0.{number}", **options) for number, name in enumerate(names, 2)}


def entries(bots):
    return [f"{name}={bot.url}" for name, bot in bots.items()]


def cut_off(bots):
    """As if at one instant: none answers any more by the time the first connection breaks."""
    for how in ("hanging", "refusing"):
        for bot in bots:
            bot.sleep(how)
    for bot in bots:
        bot.hang_up()


def reconnect(bots):
    for bot in bots:
        bot.wake()


def reach(run, rule):
    run.wait_until(rule.reached.is_set, "the request that was to be held")


def kill(run):
    run.signal(signal.SIGKILL)
    run.finish(-signal.SIGKILL)


def players(game):
    return {game["first"], game["second"]}


def games_of(games, name):
    return [game for game in games if name in players(game)]


def fixture_of(game):
    return game["first"], game["second"], game["pair"]


def voided(kings):
    return kings.query("SELECT * FROM voided_games ORDER BY id")


def states(kings):
    return {row["tournament"]: row["state"]
            for row in kings("tournaments", "--json").json()["tournaments"]}


def expected_ranks(kind, games, points, survived, ruled):
    """{name: (rank, tie-break)} by the rules in docs/organizers.md. `points` leave out those that
    are `ruled`."""
    wins = collections.Counter((game["winner"], game["loser"]) for game in games)

    def head_to_head(name, group):
        all_met = all(wins[a, b] + wins[b, a] for a, b in itertools.combinations(group, 2))
        return sum(wins[name, other] for other in group) if all_met else 0

    def sonneborn_berger(name, group):
        return sum(wins[name, other] * points[other] for other in points)

    def buchholz(name, group):
        return sum((wins[name, other] + wins[other, name]) * points[other] for other in points)

    def part(group, rank, label, rules):
        if len(group) == 1 or not rules:
            return {name: (rank, label if len(group) == 1 else "shared") for name in group}
        rule, measure = rules[0]
        merits, ranks = {name: measure(name, group) for name in group}, {}
        for merit in sorted(set(merits.values()), reverse=True):
            level = [name for name in group if merits[name] == merit]
            ranks |= part(level, rank + len(ranks), rule, rules[1:])
        return ranks

    return part(list(points), 1, None, [
        (None, lambda name, group: (survived[name], points[name] + ruled[name])),
        ("head-to-head", head_to_head),
        ("Buchholz", buchholz) if kind == "swiss" else ("Sonneborn-Berger", sonneborn_berger)])


def ties_of(standings):
    third_place = [standings["third_place"]] if "third_place" in standings else []
    return standings.get("bracket", []) + third_place


def audit_matches(standings, games, matches):
    """Holds match_history to the games, and to a knockout's bracket."""
    drawn = standings["kind"] in ("swiss", "knockout")
    scores = collections.Counter()
    for match in matches:
        scores[drawn and match["round"], match["bot"], match["opponent"]] += match["wins"]
        scores[drawn and match["round"], match["opponent"], match["bot"]] += match["losses"]
        assert match["finished"] or not standings["finished"], match
    assert +scores == collections.Counter(
        (drawn and game["round"], game["winner"], game["loser"]) for game in games)
    if "bracket" in standings:
        assert [(match["round"], match["winner"]) for match in matches if match["winner"]] == \
            [(tie["round"], tie["winner"]) for tie in ties_of(standings) if tie["winner"]]


def audit(kings, tournament=None):
    """Works out a tournament's standings from its games and byes, and holds the command and the
    views to them. By default the latest; no referee may be running it. Returns the standings."""
    kings("verify")
    choice = [f"--tournament={tournament}"] if tournament else []
    standings = kings("standings", "--json", *choice).json()

    def view(name):
        return kings.query(f"SELECT * FROM {name} WHERE tournament = ?", standings["tournament"])

    games, (history,) = view("game_history"), view("tournament_history")
    assert history["games"] == len(games)
    assert not standings["finished"] or history["planned_games"] == len(games)
    faults = [game for game in games if game["reason"] not in ("capture", "trapped")]
    assert {fault["game"] for fault in view("faults")} == {game["id"] for game in faults}
    assert not kings.query("SELECT id FROM voided_games WHERE id IN (SELECT id FROM game_history "
                           "UNION SELECT game FROM move_history UNION SELECT game FROM faults)")

    audit_matches(standings, games, view("match_history"))
    cheats, ruled = set(), collections.Counter()
    for action in view("action_history"):
        ruled[action["bot"]] += action["points"] or 0
        if action["action"] == "disqualify":
            cheats.add(action["bot"])
        elif action["action"] == "reinstate":
            cheats.discard(action["bot"])
    games = [game for game in games if not players(game) & cheats]
    faults = [game for game in faults if not players(game) & cheats]
    assert standings["games"] == len(games)
    assert sum(row["games"] for row in view("head_to_head")) == 2 * len(games)

    wins = collections.Counter(game["winner"] for game in games)
    extra_pairs = {(tie["bot"], tie["opponent"]): tie["extra_pairs"] for tie in ties_of(standings)}
    byes = collections.Counter()
    for row in view("pairings"):
        pairs = history["pairs"] + extra_pairs.get((row["bot"], row["opponent"]), 0)
        for bot, opponent in itertools.permutations([row["bot"], row["opponent"]]):
            byes[bot] += 2 * pairs * (opponent in {None, *cheats})
    points = {row["name"]: wins[row["name"]] + byes[row["name"]]
              for row in standings["ratings"] if row["name"] not in cheats}
    survived = collections.Counter(tie["winner"] for tie in standings.get("bracket", []))
    survived[standings.get("third_place", {}).get("winner")] += 0.5
    ranks = expected_ranks(standings["kind"], games, points, survived, ruled)
    ranks |= {name: (len(points) + 1, None) for name in cheats}
    stored = {row["bot"]: row for row in view("leaderboard")}
    assert stored.keys() == ranks.keys()
    for row in standings["ratings"]:
        name = row["name"]
        adjustment = 0 if name in cheats else ruled[name]
        expected = dict(points=points.get(name, 0) + adjustment, adjustment=adjustment,
                        disqualified=name in cheats, elo=pytest.approx(row["elo"], abs=0.002),
                        wins=wins[name], games=len(games_of(games, name)),
                        faults=sum(game["loser"] == name for game in faults),
                        rank=ranks[name][0], tiebreak=ranks[name][1], withdrawn=row["withdrawn"])
        assert {key: row[key] for key in expected} == expected, name
        assert {key: stored[name][key] for key in expected} == expected, name
    return standings
