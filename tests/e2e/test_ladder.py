"""A hosted ladder keeps the rules of 2015, loses nothing, and is a tournament like any other."""
import collections
import concurrent.futures
import http.client
import json
import random
import re
import shutil
import signal
import threading
from fractions import Fraction

import pytest

from driver import DEADLINE, ROOT, unwrapped
from events import reach
from hosting import Event
from replies import FAULTS
from webapi import Server, report

RESIGN = FAULTS["off_board"]


def loser(mock):
    return mock(moves=[RESIGN])


def gambler(mock, seed):
    """Its games are short, and either seat may win."""
    rng = random.Random(seed)
    return mock(moves=lambda board: [RESIGN if rng.random() < 0.4 else None, RESIGN],
                keepalive=True)


def recount(kings, teams, db="arena.db"):
    """From the rules and the games alone: each team's points, and what each match left its two
    teams with. Fractions, so that no rounding is shared with the referee."""
    points, met, after = dict.fromkeys(teams, Fraction(8)), set(), {}
    winners = collections.defaultdict(list)
    for game in kings.query("SELECT pair, winner, loser FROM game_history "
                            "WHERE tournament = 'day' ORDER BY id", db=db):
        pair, both = game["pair"], frozenset([game["winner"], game["loser"]])
        winners[pair].append(game["winner"])
        if len(winners[pair]) < 2:
            continue
        if winners[pair][0] == winners[pair][1]:
            points[game["loser"]] /= 2
            points[game["winner"]] += points[game["loser"]]
        for team in both:
            points[team] += both not in met
        met.add(both)
        after[pair] = {team: close_to(points[team]) for team in both}
    return {team: close_to(value) for team, value in points.items()}, after


def close_to(fraction):
    return pytest.approx(float(fraction), rel=1e-12)


def points_in(standings):
    return {row["name"]: row["points"] for row in standings["ratings"]}


def matches(kings, db="arena.db"):
    return kings.query("SELECT * FROM ladder_matches", db=db)


def settle(event):
    event.wait_until(lambda: not event.overview()["queue"], "the queue to empty")


def at_once(function, values):
    """The referee takes in requests a tick at a time, so a line of them would be slow."""
    with concurrent.futures.ThreadPoolExecutor(25) as pool:
        return list(pool.map(function, values))


def try_challenge(team, opponent):
    """The match's id, or None if the rules forbid it."""
    status, _, text = team.event.request("POST", "challenges", {"opponent": opponent}, team.token)
    assert status in (202, 409), text
    return json.loads(text).get("id")


@pytest.mark.long
def test_49_teams_and_1000_challenges_agree_with_a_recount(kings, mock):
    rng = random.Random(2015)
    event = Event(kings)
    teams = at_once(lambda n: event.join(f"team {n}", gambler(mock, n)), range(49))
    accepted = {}
    while len(accepted) < 1000:
        wanted = [rng.sample(teams, 2) for _ in range(min(100, 1000 - len(accepted)))]
        numbers = at_once(lambda two: try_challenge(two[0], two[1].name), wanted)
        accepted |= {n: (a.name, b.name) for n, (a, b) in zip(numbers, wanted) if n}
        games = [game["id"] for game in kings.query("SELECT id FROM game_history")]
        if len(games) >= 3:
            event.rule("void", games=rng.sample(games, 3), note="a dispute")
    settle(event)

    points, after = recount(kings, [team.name for team in teams])
    rows = matches(kings)
    assert {row["id"]: (row["challenger"], row["opponent"]) for row in rows} == accepted
    assert len(after) > 900 and len(kings.query("SELECT id FROM voided_games")) >= 15
    assert after == {row["id"]: {row["challenger"]: row["challenger_points"],
                                 row["opponent"]: row["opponent_points"]}
                     for row in rows if row["state"] == "played"}
    winners = kings.query("SELECT last_game, winner FROM match_history WHERE finished")
    assert {row["last_game"]: row["winner"] for row in winners} == \
        {row["last_game"]: [row["opponent"], None, row["challenger"]][row["wins"]]
         for row in rows if row["state"] == "played"}
    standings = event.get("standings", tournament="day")
    exact = {row["bot"]: row["points"] for row in kings.query("SELECT * FROM leaderboard")}
    assert exact == points
    assert points_in(standings) == points_in(kings("standings", "--json").json()) == exact
    latest = sorted(rows, key=lambda row: -(row["last_game"] or 0))[:20]
    assert [match["id"] for match in standings["ladder"]["matches"]] == [r["id"] for r in latest]
    assert {row["name"]: float(row["points"]) for row in kings("standings", "--csv").csv()} == exact
    kings("verify")


class Caller:
    """Sends requests until the referee dies, and remembers which were acknowledged."""

    def __init__(self, event, mock, name):
        self.event, self.mock, self.name = event, mock, name
        self.rng, self.sent = random.Random(name), 0
        self.teams, self.urls, self.challenges, self.notes = [], {}, {}, []
        self.unanswered = collections.Counter()

    def join(self):
        self.teams.append(self.event.join(f"{self.name} {self.sent}"))
        self.urls[self.teams[-1].name] = [None]

    def move(self):
        team, url = self.rng.choice(self.teams), gambler(self.mock, self.sent).url
        self.urls[team.name].append(url)
        team.change(url=url, available="always")
        self.urls[team.name] = [url]

    def challenge(self):
        team, opponent = self.rng.choice(self.teams), self.rng.choice(["reference", "random"])
        if number := try_challenge(team, opponent):
            assert number not in self.challenges
            self.challenges[number] = (team.name, opponent)

    def rule(self):
        note = f"{self.name} {self.sent}"
        own = self.event.kings.query("SELECT id FROM game_history WHERE first LIKE ?",
                                     self.name + " %")
        if own:
            self.event.rule("void", games=[self.rng.choice(own)["id"]], note=note)
            self.notes.append(note)

    def call(self, acknowledged):
        while True:
            self.sent += 1
            kinds = [self.join, self.move, self.move, self.rule] + 4 * [self.challenge]
            request = self.rng.choice(kinds) if self.teams else self.join
            try:
                request()
            except (OSError, http.client.HTTPException):
                self.unanswered[request.__name__] += 1
                return
            acknowledged.release()


@pytest.mark.long
def test_kill_9_loses_nothing_that_was_acknowledged_and_doubles_nothing(kings, mock):
    rng = random.Random(9)
    event = Event(kings, "reference", "random", "--grace=600")
    callers = [Caller(event, mock, name) for name in ("ant", "bee", "cat")]
    with concurrent.futures.ThreadPoolExecutor(len(callers)) as pool:
        for _ in range(12):
            acknowledged = threading.Semaphore(0)
            calls = [pool.submit(caller.call, acknowledged) for caller in callers]
            try:
                for _ in range(rng.randint(1, 50)):
                    assert acknowledged.acquire(timeout=DEADLINE)
            finally:
                event.stop(signal.SIGKILL)
            for call in calls:
                call.result()
            kings("verify")
            event.start()
    settle(event)

    stored = {row["id"]: (row["challenger"], row["opponent"]) for row in matches(kings)}
    notes = collections.Counter(row["note"] for row in kings.query(
        "SELECT note FROM action_history WHERE action = 'void'"))
    names = list(event.points())
    assert set(notes.values()) == {1} and len(notes) == len(kings.query(
        "SELECT id FROM voided_games WHERE action IN "
        "(SELECT id FROM action_history WHERE action = 'void')"))
    for caller in callers:
        own = [number for number in stored if stored[number][0].startswith(caller.name)]
        assert caller.challenges and caller.challenges.items() <= stored.items()
        assert len(own) <= len(caller.challenges) + caller.unanswered["challenge"]
        assert set(caller.notes) <= set(notes)
        joined = sum(name.startswith(caller.name) for name in names)
        assert joined <= len(caller.teams) + caller.unanswered["join"]
        for team in caller.teams:
            page = team.page()
            assert page["name"] == team.name and page["url"] in caller.urls[team.name]
    assert points_in(event.get("standings", tournament="day")) == recount(kings, names)[0]
    kings("verify")


def test_a_challenge_lapses_if_a_bot_is_absent_when_it_comes_up(kings, mock):
    event, bot = Event(kings), mock()
    owls, larks = event.join("Owls", mock()), event.join("Larks", bot, available="once")
    event.rule("pause")
    number = owls.challenge("Larks")
    bot.sleep()
    bot.hang_up()
    event.rule("resume")
    match = event.wait_for_match(number)
    assert (match["state"], match["games"], match["moved"]) == ("lapsed", [], None)
    assert "opponent's bot did not answer" in match["why_lapsed"]
    assert event.points() == {"Owls": 8, "Larks": 8}
    event.wait_until(lambda: not larks.page()["answers"])
    bot.wake()
    event.wait_for_bots()
    assert event.wait_for_match(owls.challenge("Larks"))["bonus"] == 1


def test_pulling_the_plug_in_the_first_game_forfeits_the_match(kings, mock):
    event, bot = Event(kings, "reference", "--grace=0"), mock()
    thinking = bot.hold()
    event.wait_for_bots()
    number = event.join("Owls", bot).challenge("reference")
    reach(event.run, thinking)
    bot.sleep()
    bot.hang_up()
    match = event.wait_for_match(number)
    assert (match["state"], match["losses"], match["moved"]) == ("played", 2, -4)
    assert event.points() == {"Owls": 5, "reference": 13}
    assert kings.games()[-1]["reason"] == "absent"
    kings("verify")


def refusal(team, opponent):
    return team("POST", "challenges", {"opponent": opponent}, 409)["error"]


def test_once_clears_five_is_the_limit_and_a_team_with_no_points_is_out(kings, mock):
    event = Event(kings)
    doomed = event.join("Doomed", loser(mock), available="once")
    rivals = [event.join(name, mock()) for name in ("A", "B", "C")]
    event.wait_for_match(rivals[0].challenge("Doomed"))
    assert doomed.page()["available"] == "no" and "available" in refusal(rivals[0], "Doomed")
    for rival in rivals[1:]:
        event.wait_for_match(doomed.challenge(rival.name))

    event.rule("pause")
    numbers = [doomed.challenge(rival.name) for rival in rivals for _ in range(4)]
    assert "five matches" in refusal(doomed, "A")
    event.rule("resume")
    # It has 2.75 points, and halving those ten times leaves 0.0027.
    assert [event.wait_for_match(n)["state"] for n in numbers] == 10 * ["played"] + 2 * ["lapsed"]
    assert "out" in refusal(doomed, "C") and "out" in refusal(rivals[2], "Doomed")
    last = event.get("standings", tournament="day")["ratings"][-1]
    assert (last["name"], last["points"], last["out"]) == ("Doomed", 2.75 / 1024, True)
    assert re.search(r"^ +4 +Doomed +0\.00 .* out$", kings("standings").stdout, re.M)


def test_a_large_ladder_shows_its_points_at_once_and_its_ratings_later(kings, mock):
    """Past 64 teams, the games are counted in the background."""
    event = Event(kings)
    star = event.join("Star", mock())
    event.join("Dodos", loser(mock))
    at_once(event.join, [f"team {number}" for number in range(70)])
    for _ in range(5):
        match = event.wait_for_match(star.challenge("Dodos"))
        standings = event.get("standings", tournament="day")
        assert standings["ladder"]["matches"][0] == match
        assert points_in(standings) == event.points()
    event.rule("rename", name="Star", new_name="Comet")
    event.join("Latecomer")
    standings = event.get("standings", tournament="day")
    assert points_in(standings) == event.points() and standings["ratings"][0]["bot"] == "Comet"
    event.wait_until(lambda: event.get("standings", tournament="day")["revision"]
                     == event.get("tournaments")["revision"], "the ratings")
    standings = event.get("standings", tournament="day")
    assert standings["games"] == standings["ratings"][0]["wins"] == 10
    assert sum(standings["crosstable"][0]) == 10


def read_with_every_command(kings):
    for command in ("standings", "games", "tournaments", "actions"):
        assert "nan" not in kings(command).stdout.lower()
    kings("standings", "--csv")
    kings("standings", "--all")
    kings("verify")
    kings("merge", "merged.db", "arena.db")
    kings("verify", "--db=merged.db")
    return report(kings)


@pytest.mark.parametrize("names", [[], ["Owls"]])
def test_a_ladder_without_games_or_addresses_is_harmless(kings, names):
    event = Event(kings)
    for name in names:
        event.join(name)
    assert event.get("tournaments")["tournaments"][0]["eta_seconds"] is None
    standings = event.get("standings", tournament="day")
    assert points_in(standings) == dict.fromkeys(names, 8)
    assert {row["rank"] for row in standings["ratings"]} <= {1}
    assert event.get("matches", tournament="day") == {"matches": [], "next": None}
    read_with_every_command(kings)
    event.stop()
    assert kings.query("SELECT bot FROM leaderboard", db="merged.db") == [
        {"bot": name} for name in sorted(names)]
    kings("run", "--from=day", "--format=knockout", code=2)


@pytest.fixture
def day(kings, mock):
    """A short day, still being hosted. Larks win the most games, and Owls end with more points."""
    event = Event(kings, "reference")
    event.bots = bots = {"Larks": mock(), "Owls": mock(), "Dodos": loser(mock)}
    event.teams = {name: event.join(name, bot) for name, bot in bots.items()}
    event.join("Nobody yet")
    for _ in range(3):
        event.wait_for_match(event.teams["Larks"].challenge("Dodos"))
    bots["Larks"].moves = [RESIGN]
    event.wait_for_match(event.teams["Owls"].challenge("Larks"))
    bots["Larks"].moves = []
    event.teams["Owls"].trial("practice", opponent="random")
    return event


DAY = {"Owls": 17.375, "Larks": 9.375, "Nobody yet": 8, "reference": 8, "Dodos": 1.25}


def test_the_commands_and_the_api_know_a_ladder(kings, day):
    page = read_with_every_command(kings)
    day.stop()
    api = Server(kings)
    standings = api("standings", tournament="day")
    assert list(points_in(standings).items()) == list(DAY.items())
    assert [row["rank"] for row in standings["ratings"]] == [1, 2, 3, 3, 5]
    assert re.search(r"^ +1 +Owls +17\.38 +2 ", kings("standings").stdout, re.M)
    assert [points for _, points in standings["ladder"]["points"][1]["path"]] == [
        8, 13, 15.5, 16.75, 9.375]

    listed = api("matches", tournament="day")["matches"]
    assert page.data["scopes"][-1]["standings"]["ladder"]["matches"] == listed
    for match, row in zip(reversed(listed), matches(kings), strict=True):
        assert {"tournament": "day", "last_game": match["games"][1], **match} == {
            **row, "games": [2 * row["id"] - 1, 2 * row["id"]]}
    assert api("matches", tournament="day", bot="dodos", before=3, limit=1) == {
        "matches": [listed[2]], "next": 2}
    assert api("matches", tournament="day", bot="Owls", id=1)["matches"] == []
    for status, query in [(404, dict(bot="Emus")), (400, dict(id="x")), (400, dict(limit=0))]:
        api("matches", tournament="day", status=status, **query)
    assert "tournament is missing" in api("matches", status=400)["error"]

    assert "Larks" in kings("show", 1).stdout
    assert len(kings("games", "--json", "--tournament=day").json()["games"]) == 8
    (kings.directory / "games.csv").write_text(kings("games", "--csv", "--tournament=day").stdout)
    assert kings("rate", "games.csv", "--json").json()["games"] == 8
    day.bots["Larks"].moves = [RESIGN]
    kings("run", "--from=day", "--top=2", "--format=knockout", "--pairs=1", "--timeout=600000")
    assert kings.query("SELECT DISTINCT bot, opponent FROM pairings") == [
        {"bot": "Owls", "opponent": "Larks"}]


def test_the_cookbooks_query_on_a_ladder(kings, day):
    cookbook = (ROOT / "docs/cookbook.md").read_text()
    (sql,) = re.findall(r"```sql\n([^`]*ladder_matches[^`]*)```", cookbook)
    assert kings.query(sql.replace("'mine'", "'Larks'")) == [
        {"rival": "Dodos", "matches": 3, "gained": 8.75},
        {"rival": "Owls", "matches": 1, "gained": -7.38}]


def test_a_merged_ladder_can_be_hosted_on_and_follows_its_source(kings, day):
    kings("run", "reference", "random", "--name=day-final", "--pairs=1", "--db=all.db")
    kings("merge", "all.db", "arena.db")
    shutil.copy(kings.directory / "all.db", kings.directory / "early.db")
    day.rule("rename", name="Owls", new_name="Hawks")
    day.rule("void", games=[1], note="a dispute")
    token = day.rule("new-link", name="Larks")["token"]
    settle(day)
    day.rule("final", top=2)
    day.wait_until(lambda: day.overview()["state"] == "finished", "the champion")
    before = day.overview()
    day.stop()

    for source in ("arena.db", "early.db", "arena.db"):
        kings("merge", "all.db", source)
        kings("verify", "--db=all.db")
    assert [{**row, "last_game": row["last_game"] + 2} for row in matches(kings)] == matches(
        kings, "all.db")
    assert not kings.query("SELECT id FROM game_history WHERE 'Owls' IN (first, second)",
                           db="all.db")
    copy = Event(kings, "--db=all.db")
    after = copy.overview()
    assert after["state"] == "finished" and after["final"].startswith("day-final~")
    assert copy.points() == {team["name"]: team["points"] for team in before["teams"]}
    assert copy.get("team", token=token)["name"] == "Larks"
    (trial,) = copy.get("team", token=day.teams["Owls"].token)["trials"]
    assert (trial["state"], trial["opponent"]) == ("done", "random")


def test_copies_of_a_ladder_that_both_went_on_are_refused(kings, day):
    kings("merge", "copy.db", "arena.db")
    kings("void", 1, "--note=a dispute", "--db=copy.db")
    day.wait_for_match(day.teams["Owls"].challenge("Dodos"))
    before = kings.dump("copy.db")
    message = unwrapped(kings("merge", "copy.db", "arena.db", code=2).stderr)
    assert "the first has an action that the second lacks, and the second has a chall" in message
    assert kings.dump("copy.db") == before
