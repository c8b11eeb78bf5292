"""Disqualifying, points, renaming and hiding, each with its undo; and a knockout's seeds and third
place. audit() holds the standings and the views to the games after each step."""
import random
import re
import shutil

import pytest

from driver import unwrapped
from events import FORMATS, audit, entries, games_of, players, reach, states, voided
from hosting import Event
from interruptions import PATIENT, SMALL
from mockbot import command
from replies import FAULTS
from webapi import Server, report

NOTE = "--note=by the jury"
BOTS = [f"{name}=random" for name in "abcde"]
CUP = ["--name=cup", "--pairs=1", *SMALL, *PATIENT]


def rule(kings, *words):
    """The number by which it can be undone."""
    return re.search(r"^To reverse this: kings undo (\d+)", kings(*words).stdout, re.M)[1]


def rows(standings):
    return {row["name"]: row for row in standings["ratings"]}


@pytest.mark.parametrize("kind", FORMATS)
def test_rulings_after_the_end_are_seen_everywhere_and_undone_exactly(kings, kind):
    kings("run", *BOTS, f"--format={kind}", *CUP)
    before, games = audit(kings), kings.games()
    winner, second, *_, last = rows(before)
    cheat = second if kind == "gauntlet" else winner  # a gauntlet has no games without its first
    made = [rule(kings, "disqualify", cheat.upper(), NOTE)]
    if kind == "knockout":
        assert "not ranked by points" in kings("points", last, "--add=1", NOTE, code=2).stderr
        assert audit(kings)["bracket"][-1]["winner"] == second
    else:
        made.append(rule(kings, "points", last, "--add=50", NOTE))
        made.append(rule(kings, "points", winner if kind == "gauntlet" else second, "--take=50",
                         NOTE))
    made.append(rule(kings, "rename", last, "Zoë"))
    after = audit(kings)
    assert after["finished"] and list(rows(after))[-1] == cheat
    assert kind == "knockout" or list(rows(after))[0] == "Zoë"
    assert re.search(rf"^ +5 +{cheat} +0 .* disqualified$", kings("standings").stdout, re.M)
    assert [(row["name"], float(row["points"])) for row in kings("standings", "--csv").csv()] == \
        [(name, row["points"]) for name, row in rows(after).items()]
    scope = report(kings).data["scopes"][-1]
    assert scope["standings"]["ratings"] == [{**row, "bot": row["name"]}
                                             for row in after["ratings"]]
    assert [bot["wins"] for bot in scope["bots"]] == [row["wins"] for row in after["ratings"]]
    assert kings("standings", "--all", "--json").json()["games"] == after["games"]
    seeded = kings("run", "--from=cup", "--format=knockout", "--dry-run", "--json").json()
    ranks = [rows(after)[entrant["name"]]["rank"] for entrant in seeded["entrants"]]
    assert ranks == [row["rank"] for row in after["ratings"][:4]]
    for number in made:
        kings("undo", number)
    assert audit(kings) == before and kings.games() == games
    assert [str(row["undoes"]) for row in kings.query("SELECT undoes FROM action_history")
            if row["undoes"]] == made


@pytest.mark.parametrize("kind", ["round-robin", "swiss", "knockout"])
def test_a_cheat_is_disqualified_in_mid_game_and_let_back_in_after_the_end(kings, mock, kind):
    cheat = mock()
    held = cheat.hold("start", 2)
    referee = kings.start("run", f"cheat={cheat.url}", *BOTS, f"--format={kind}", *CUP)
    reach(referee, held)
    referee.wait_until(lambda: games_of(kings.games(), "cheat"))
    number = rule(kings, "disqualify", "cheat", NOTE)
    referee.finish()  # though the cheat never answers
    standings = audit(kings)
    assert standings["finished"] and len(games_of(kings.games(), "cheat")) == 1
    cheat.heal()
    assert "kings resume cup" in kings("undo", number).stdout
    assert bool(voided(kings)) == (kind == "knockout")
    audit(kings)
    kings("resume")
    row = rows(audit(kings))["cheat"]
    assert not row["withdrawn"] and row["faults"] == 0 and row["games"] >= 2
    assert row["games"] == {"round-robin": 10, "swiss": 2}.get(kind, row["games"])


def test_a_knockout_stays_sound_through_rulings_made_at_random(kings):
    rng, made = random.Random(5), []
    kings("run", *BOTS, "--format=knockout", "--third-place", *CUP)
    for name in rng.sample("abcde", 3):
        kings("void", rng.choice(kings.games())["id"], NOTE)
        made.append(rule(kings, "disqualify", name, NOTE))
    audit(kings)
    kings("resume")
    for number in rng.sample(made, 3):
        kings("undo", number)
    kings("resume")
    assert audit(kings)["third_place"]["decided_by"] in ("score", "seed")


def test_points_and_new_names_reach_a_running_swiss(kings, mock):
    gate = mock()
    held = gate.hold("start", 2)
    referee = kings.start("run", f"gate={gate.url}", f"started={command()}", *BOTS[:4],
                          "--format=swiss", *CUP)
    reach(referee, held)
    met = [{row["bot"], row["opponent"]} for row in kings.query("SELECT * FROM pairings")]
    leaders = {"a", next(name for name in "bc" if {"a", name} not in met)}
    for name in leaders:
        rule(kings, "points", name, "--add=9", NOTE)
    rule(kings, "rename", "started", "launched")
    rule(kings, "rename", "gate", "door")
    referee.wait_for("organizer: gate is now called door")
    held.release()
    referee.finish()
    assert {"door", "launched"} < rows(audit(kings)).keys() and kings.faults() == []
    (top,) = kings.query("SELECT * FROM pairings WHERE round = 2 AND slot = 1")
    assert {top["bot"], top["opponent"]} == leaders


def test_one_who_had_withdrawn_is_still_out_when_its_disqualification_is_undone(kings):
    kings("run", *BOTS[:3], *CUP)
    kings("withdraw", "a")
    kings("undo", rule(kings, "disqualify", "a", NOTE))
    assert [(name, row["disqualified"]) for name, row in rows(audit(kings)).items()
            if row["withdrawn"]] == [("a", False)]


def test_a_hidden_tournament_leaves_the_pages_and_all_history(kings):
    kings("run", *BOTS[:2], *CUP)
    api = Server(kings)

    def seen():
        return (api("tournaments")["tournaments"], api("standings")["ratings"], api.games(),
                api("career", name="a"), api("bot", bot="a"), report(kings).data["games"],
                *(kings(*words, "--json").json()
                  for words in (["standings", "--all"], ["games", "--all"], ["standings"])))
    alone = seen()
    kings("run", "a=random", "tester=random", *CUP, "--name=rehearsal")
    both = seen()
    assert all(one != other for one, other in zip(alone, both))
    number = rule(kings, "hide", "rehearsal")
    assert seen() == alone
    api("standings", tournament="rehearsal", status=404)
    api("game", id=3, status=404)
    api("bot", bot="tester", status=404)
    assert "finished, hidden" in kings("tournaments").stdout
    assert audit(kings, "rehearsal")["games"] == 2
    kings("undo", number)
    assert seen() == both


def test_rulings_are_merged_and_verified(kings):
    kings("run", *BOTS, *CUP)
    undone = rule(kings, "points", "e", "--add=7", NOTE)
    kings.query("PRAGMA wal_checkpoint(TRUNCATE)")
    shutil.copy(kings.directory / "arena.db", kings.directory / "copy.db")
    for db in ("--db=arena.db", "--db=copy.db"):
        kings("disqualify", "a", NOTE, db)
        kings("points", "b", "--take=1", NOTE, db)
    kings("set-url", "c", "reference")
    for words in (["undo", undone], ["disqualify", "c", NOTE], ["rename", "d", "dee"],
                  ["hide", "cup"]):
        kings(*words, "--db=copy.db")
    kings("merge", "arena.db", "copy.db")
    kings("merge", "copy.db", "arena.db")
    merged = audit(kings, "cup")
    assert {name: (row["disqualified"], row["adjustment"]) for name, row in rows(merged).items()} \
        == dict(a=(True, 0), b=(False, -2), c=(True, 0), dee=(False, 0), e=(False, 0))
    assert kings("standings", "--tournament=cup", "--json", "--db=copy.db").json() == merged
    assert "every tournament in arena.db is hidden" in kings("standings", code=2).stderr
    kings("undo", 2)  # of the two that disqualify a
    assert not rows(audit(kings, "cup"))["a"]["withdrawn"]
    kings.execute("UPDATE entrants SET adjustment = 1 WHERE name = 'e'; "
                  "UPDATE entrants SET disqualified = 0; UPDATE tournaments SET hidden = 0")
    problems = unwrapped(kings("verify", code=1).stdout)
    assert all(text in problems for text in ("standing of c in", "standing of e in", "is shown"))


def test_a_refused_ruling_changes_nothing(kings):
    kings("run", *BOTS, *CUP)
    kings("withdraw", "e")
    kings("disqualify", "a", NOTE)
    kings("undo", rule(kings, "points", "b", "--add=1", NOTE))
    for old, new in (("b", "x"), ("x", "y"), ("c", "z"), ("d", "c")):
        kings("rename", old, new)
    kings("points", "y", "--take=1000000", NOTE)
    kings("play", "random", "random", "--sizes=8")
    before = kings.dump()
    for words, complaint in [
        (["disqualify", "y"], "--note"),
        (["disqualify", "a", NOTE], "kings undo"),
        (["withdraw", "a"], "is disqualified"),
        (["add", "A=random"], "is disqualified"),
        (["points", "a", "--add=1", NOTE], "is disqualified"),
        (["points", "y", "--add=1"], "--note"),
        (["points", "y", "--add=1", "--take=1", NOTE], "either"),
        (["points", "y", "--add=0.5", NOTE], "whole number"),
        (["points", "y", "--take=1", NOTE], "1000000 at most"),
        (["rename", "y", "Z"], 'called "z" already'),
        (["rename", "y", " "], "empty"),
        (["rename", "y", "two\nlines"], "line break"),
        (["hide", "play-1"], "cannot be changed"),
        (["undo", "x"], "not a ruling's number"),
        (["undo", 99], "no ruling 99"),
        (["undo", 1], "cannot be undone"),
        (["undo", 3], "undone already, by ruling 4"),
        (["undo", 4], "undid ruling 3"),
        (["undo", 5], "undo ruling 6 first"),
        (["undo", 7], 'called "c" already'),
        (["run", *BOTS, "--third-place"], "--format knockout"),
        (["run", *BOTS[:3], "--format=knockout", "--third-place"], "four bots"),
    ]:
        refusal = kings(*words, code=2)
        assert complaint in unwrapped(refusal.stderr) and refusal.stdout == "", words
    assert kings.dump() == before


def test_a_name_that_is_an_address_stays_private_when_it_comes_back(kings, mock):
    bot = mock()
    kings("run", bot.url, "random", *CUP)
    kings("undo", rule(kings, "rename", f"127.0.0.1:{bot.port}", "named"))
    assert set(rows(report(kings).data["scopes"][-1]["standings"])) == {"unnamed-1", "random"}


def test_the_log_of_a_void_names_the_bots_of_ten_pairings(kings):
    kings("run", *BOTS, "f=random", *CUP)
    first, *rest = kings.games()
    kings("void", first["id"], NOTE)
    kings("void", *(game["id"] for game in rest), NOTE)
    one, many = [row["detail"] for row in kings.query("SELECT detail FROM action_history")]
    assert one == f"game 1 was voided: {first['first']} against {first['second']}"
    assert re.fullmatch(r"29 games were voided: (\w against \w \(2\), ){10}and 5 more pairings",
                        many)


def test_a_roster_seeds_a_knockout_and_the_lot_is_announced(kings):
    def plan(seeds, kind="knockout"):
        (kings.directory / "teams.csv").write_text("name,url,seed\n" + "".join(
            f"{name},random,{seed.strip()}\n" for name, seed in zip("abcde", seeds)))
        run = kings("run", "--roster=teams.csv", f"--format={kind}", "--seed=1", "--dry-run",
                    "--json")
        warnings = unwrapped(run.stderr).partition("Warning: ")[2]
        return "".join(row["name"] for row in run.json()["entrants"]), warnings

    assert plan("93 17") == ("dbeac", "")
    order, warnings = plan("22  1")
    assert (order[0], set(order[1:3])) == ("e", set("ab"))
    assert "2 bots have no seed" in warnings and "both have seed 2" in warnings
    by_lot, warnings = plan("     ")
    assert "seeded by lot" in warnings and "seed column" in warnings
    assert plan("93 17", "swiss") == (by_lot, "")
    words = ["run", *BOTS[:3], "--format=knockout", *CUP, "--resume"]
    assert ["seeded by lot" in kings(*words).stderr for _ in range(2)] == [True, False]


def test_a_match_for_third_place_decides_the_ranks_and_follows_a_void(kings):
    words = ["run", *BOTS, "--format=knockout", "--third-place", *CUP]
    assert kings(*words, "--dry-run", "--json").json()["games"] == 10
    assert "Third place, between" in kings(*words).stdout
    before = audit(kings)
    third = before["third_place"]
    assert {third["bot"], third["opponent"]} == set(list(rows(before))[2:4])
    assert list(rows(before))[2] == third["winner"]
    for_third = [game for game in kings.games()
                 if players(game) == {third["bot"], third["opponent"]}]
    kings("void", for_third[-1]["id"], NOTE)
    assert len(voided(kings)) == 1 and audit(kings)["bracket"] == before["bracket"]
    kings("void", kings.games()[0]["id"], NOTE)
    assert audit(kings)["third_place"]["winner"] is None
    assert [game for game in kings.games() if game["round"] == 3] == []
    kings("resume")
    assert audit(kings) == before


# A hosted event.

def resigns(mock):
    return mock(moves=[FAULTS["off_board"]])


def points_everywhere(kings, event):
    """In the order of their ranks, once every place that shows them agrees."""
    kings("verify")
    table = [(row["name"], row["rank"], row["points"]) for row in
             kings("standings", "--tournament=day", "--json").json()["ratings"]]
    assert table == [(row["name"], row["rank"], row["points"])
                     for row in event.get("standings", tournament="day")["ratings"]]
    assert table == [tuple(row.values()) for row in kings.query(
        "SELECT bot, rank, points FROM leaderboard WHERE tournament = 'day'")]
    assert event.points() == {name: points for name, _, points in table}
    return [(name, points) for name, _, points in table]


def test_a_ladder_gives_back_what_a_cheat_took(kings, mock):
    event, bot = Event(kings), mock()
    cheat = event.join("Cheat", bot)
    victim, other = event.join("Victim", resigns(mock)), event.join("Other", mock())
    event.wait_for_match(cheat.challenge("Victim"))
    event.wait_for_match(victim.challenge("Cheat"))
    before = points_everywhere(kings, event)
    assert before == [("Cheat", 15.5), ("Other", 8), ("Victim", 2.5)]
    held = bot.hold("start")
    match = other.challenge("Cheat")
    reach(event.run, held)
    event.rule("disqualify", 400, name="Cheat")
    ban = event.rule("disqualify", name="Cheat", note="copied")["id"]
    assert event.wait_for_match(match)["wins"] == 2 and cheat.page()["disqualified"]
    fine = rule(kings, "points", "Other", "--take=20", NOTE)
    assert points_everywhere(kings, event) == [("Victim", 9), ("Other", -3.25), ("Cheat", 0)]
    assert not other.page()["out"] and victim.page()["opponents"][0]["to_win"] == 16.75 / 2
    assert [row["id"] for row in event.overview()["reversible"]] == [int(fine), ban]
    event.rule("void", games=[1], note="a fault of ours")
    event.wait_for_match(1)
    points_everywhere(kings, event)
    bot.heal()
    event.rule("undo", id=int(fine))
    event.rule("undo", id=ban)
    event.rule("undo", 409, id=ban)
    for number in (1, match):
        event.wait_for_match(number)
    assert "absent" not in {fault["reason"] for fault in kings.faults()}
    assert sum(points for _, points in points_everywhere(kings, event)) == 3 * 8 + 2 * 2
    event.stop()
    kings("disqualify", "Cheat", NOTE)
    assert kings.query("SELECT elo FROM leaderboard") == [{"elo": None}] * 3
    kings("merge", "merged.db", "arena.db")
    assert kings("standings", "--db=merged.db").stdout == kings("standings").stdout


def test_a_hosted_day_ends_with_a_champion_and_can_be_hidden_with_its_final(kings, mock):
    kings("run", *BOTS[:2], *CUP)
    event = Event(kings, *BOTS[:4])
    owls = event.join("Owls", mock())
    assert '"Owls" already' in event("POST", "teams", {"name": "OWLS", "join_code": event.code},
                                     409)["error"]
    owls.trial("practice", opponent="random")
    event.join("Dodos", resigns(mock)).trial("checks")
    assert kings("standings", "--all", "--json").json()["games"] == 2
    assert event.get("standings")["games"] == event.get("games")["total"] == 2
    event.rule("hide", 409, tournament="day")
    assert "being hosted" in kings("hide", "day", code=2).stderr
    event.rule("hide", tournament="cup")
    assert [row["name"] for row in event.get("tournaments")["tournaments"]] == ["day"]
    assert event.get("standings")["games"] == event.get("games")["total"] == 0
    event.rule("withdraw", name="Dodos")
    event.rule("points", name="a", take=1, note="late")
    event.rule("final", 400, top=3, third_place=True)
    event.rule("final", top=4, third_place=True)
    champion = event.run.wait_for("day-final is over, and its champion is (.*)\n")[1]
    final = audit(kings, "day-final")
    assert list(rows(final))[0] == champion and "a" not in rows(final) and final["third_place"]
    event.rule("disqualify", name=champion, tournament="day-final", note="copied")
    event.run.wait_for(f"its champion is {list(rows(final))[1]}\n")
    event.stop()
    number = rule(kings, "rename", "Owls", "Hawks")  # in the latest, which is the final
    for name in ("day", "day-final"):
        assert "Hawks" in rows(kings("standings", f"--tournament={name}", "--json").json())
    assert "event's own" in kings("undo", int(number) - 1, code=2).stderr
    kings("undo", number)
    assert "Owls" in rows(audit(kings))
    assert "day is finished" in kings("resume", "day").stderr
    kings("hide", "day-final")
    assert kings.query("SELECT hidden FROM tournament_history") == [{"hidden": 1}] * 3
    assert "day is hidden" in kings("host", *event.words, code=2).stderr
    assert set(states(kings).values()) == {"finished"}


def test_a_team_that_is_out_stays_out_of_the_final(kings, mock):
    bots = {name: mock() for name in "abc"}
    event = Event(kings, *entries(bots))
    dodos = event.join("Dodos", resigns(mock))
    event.wait_for_bots()
    for name in "abc" * 5:
        if not dodos.page()["out"]:
            event.wait_for_match(dodos.challenge(name))
    event.rule("points", name="Dodos", add=100, note="for trying")
    assert dodos.page()["out"]
    assert "there are 3" in event.rule("final", 409, top=4)["error"]
    event.rule("final", top=3)
    event.run.wait_for("its champion is")
    assert rows(audit(kings)).keys() == bots.keys()
