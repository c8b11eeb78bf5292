"""kings serve: the API of docs/api.md, held to the views."""
import collections
import contextlib
import json
import random
import re
import resource
import signal
import socket
from pathlib import Path

import pytest

from driver import DEADLINE, ROOT
from events import games_of, kill, reach
from webapi import Page, Server, grow, report

TOURNAMENTS = ["league", "open", "cup", "trial"]
SEATS = ("first", "second")
AS_IN_HISTORY = ("id tournament round first second size first_start second_start winner_seat "
                 "reason detail plies moves ended_at").split()


@pytest.fixture
def api(season):
    return Server(season)


def pick(row, keys):
    return {key: row[key] for key in keys}


def label(game, seat, tournament=None):
    """What the API calls the bot in that seat."""
    version = game[seat + "_version"]
    return f"{game[seat].split('#')[0]}@{version}" if version and not tournament else game[seat]


def listed(kings, tournament=None):
    """The games that count, newest first."""
    return [game for game in reversed(kings.games())
            if game["kind"] != "play" and tournament in (None, game["tournament"])]


def sides(kings, tournament=None):
    """(game, seat, bot, opponent, won), for each game from each side."""
    return [(game, seat, label(game, seat, tournament), label(game, other, tournament),
             game["winner_seat"] == seat)
            for game in listed(kings, tournament) for seat, other in (SEATS, SEATS[::-1])]


def ids(games):
    return [game["id"] for game in games]


def keys_within(value):
    if isinstance(value, dict):
        return set(value) | keys_within(list(value.values()))
    return set().union(*map(keys_within, value)) if isinstance(value, list) else set()


def test_the_manual_has_every_key(season, api):
    sections = dict(re.findall(r"^## `/api/(\w+).*?\n(.*?)(?=^##|\Z)",
                               (ROOT / "docs/api.md").read_text(), re.M | re.S))
    answers = dict(tournaments=api("tournaments"), games=api.games(), game=api("game", id=2),
                   standings=[api("standings", tournament=name) for name in TOURNAMENTS],
                   bot=api("bot", bot="rival"), career=api("career", name="rival"),
                   matches=api("matches", tournament="league"))
    assert sections.keys() - {"live"} == answers.keys()
    sections["game"] += sections["games"]
    inherited = keys_within(season("standings", "--json", "--tournament=league").json())
    for route, answer in answers.items():
        keys = keys_within(answer) - (inherited if route == "standings" else set())
        assert not keys - set(re.findall(r"`(\w+)`", sections[route])), route


def test_tournaments(season, api):
    keys = "kind entrants games planned_games timeout_ms started_at finished_at".split()
    assert api("tournaments")["tournaments"] == [
        dict(pick(row, keys), name=row["tournament"], state="finished", eta_seconds=None,
             waiting=None)
        for row in reversed(season.query("SELECT * FROM tournament_history"))]


def test_standings_are_the_commands_with_a_crosstable(season, api):
    for name in [None, *TOURNAMENTS]:
        answer = api("standings", tournament=name)
        bots = [row.pop("bot") for row in answer["ratings"]]
        printed = season("standings", "--json", f"--tournament={name}" if name else "--all").json()
        assert pick(answer, printed) == printed
        assert answer["revision"] == api("tournaments")["revision"]
        wins = collections.Counter(side[2:4] for side in sides(season, name) if side[4])
        assert answer["crosstable"] == [[wins[a, b] for b in bots] for a in bots]
        assert sum(map(sum, answer["crosstable"])) == len(listed(season, name))
        assert [key in answer for key in ("rounds", "bracket", "gate")] == \
            [name == own for own in ("open", "cup", "trial")]


@pytest.mark.parametrize("name, key", [("open", "rounds"), ("cup", "bracket")])
def test_rounds_and_ties(season, api, name, key):
    matches = api("standings", tournament=name)[key]
    drawn = season.query("SELECT round, bot, opponent FROM pairings WHERE tournament = ?", name)
    assert [pick(match, drawn[0]) for match in matches] == drawn
    seeds = {row["bot"]: row["seed"] for row in season.query(
        "SELECT * FROM entrant_history WHERE tournament = ?", name)}
    for match in matches:
        if key == "rounds":
            assert match["bye_for"] == (None if match["opponent"] else match["bot"])
        else:
            assert [match["bot_seed"], match["opponent_seed"]] == \
                [seeds[match["bot"]], seeds.get(match["opponent"])]
    for match in (match for match in matches if match["opponent"]):
        winners = [game["winner"] for game in games_of(listed(season, name), match["bot"])
                   if game["round"] == match["round"]]
        assert (match["wins"], match["losses"]) == \
            (winners.count(match["bot"]), winners.count(match["opponent"]))
        if key == "rounds":
            assert (match["games"], match["finished"]) == (len(winners), True)
        else:
            assert match["extra_pairs"] == len(winners) // 2 - 2
            assert match["decided_by"] == ("seed" if match["wins"] == match["losses"] else "score")
            assert winners.count(match["winner"]) >= len(winners) / 2


def test_a_match_against_a_disqualified_bot_is_a_bye(season, api):
    season("disqualify", "dice", "--tournament=open", "--note=cheated")
    matches = [match for match in api("standings", tournament="open")["rounds"]
               if "dice" in (match["bot"], match["opponent"])]
    assert len(matches) == 3 and all(match["finished"] for match in matches)
    assert [match["bye_for"] for match in matches] == \
        [match["opponent"] if match["bot"] == "dice" else match["bot"] for match in matches]


def test_a_gate(season, api):
    gate = api("standings", tournament="trial")["gate"]
    (stored,) = season.query("SELECT * FROM gate_history")
    assert (gate["new"], gate["old"], gate["verdict"]) == ("mine@v2", "mine@v1", stored["verdict"])
    assert gate["pairs"] == pick(stored, ["lost", "split", "won"])
    assert [pair for pair, _ in gate["path"]] == list(range(sum(gate["pairs"].values()) + 1))
    assert [gate["llr"], gate["path"][-1][1]] == pytest.approx([stored["llr"]] * 2, abs=0.01)
    assert gate["lower_bound"] < gate["path"][0][1] == 0 < gate["upper_bound"] <= gate["llr"]
    assert gate["elo"] > 0 < gate["error"] and "mine@v2" in gate["sentence"]


def test_each_ending_of_a_gate_reads_as_in_the_terminal(kings, mock):
    stuck, broken, as_broken = mock(), mock(), mock()
    for bot in (broken, as_broken):
        bot.fail("error_500", always=True)
    printed = {}
    for ending, *words in [("upper_bound", "reference", "random", "--elo0=-200"),
                           ("lower_bound", "random", "reference", "--elo0=-200"),
                           ("strict", broken.url, "random", "--strict"),
                           ("both_fault", broken.url, as_broken.url),
                           ("openings", "random", "random", "--openings=corners"),
                           ("max_pairs", "random", "random", "--max-pairs=2"),
                           ("max_time", stuck.url, "random", "--max-time=0.05", "--min-pairs=9")]:
        stuck.fail("hang", on="start", always=True)
        printed[ending] = kings("gate", "new=" + words[0], "old=" + words[1], *words[2:], "--json",
                                "--name", ending, "--sizes=8", "--seed=5", "--timeout=600000",
                                code=None).json()
    api = Server(kings)
    saved = {scope["tournament"]: scope["standings"] for scope in report(kings).data["scopes"]}
    for ending, terminal in printed.items():
        assert terminal["ending"] == ending
        for page in (api("standings", tournament=ending), saved[ending]):
            assert pick(page["gate"], ["verdict", "sentence"]) == \
                pick(terminal, ["verdict", "sentence"])

    # No game is stored, but an open page must still learn that the gate is being played again.
    revision = api("tournaments")["revision"]
    run = kings.start("resume", "max_time", "--max-time=600")
    run.wait_until(lambda: api("standings", tournament="max_time")["gate"]["verdict"] is None)
    assert api("tournaments")["revision"] != revision


def test_reply_times_count_a_timeout_as_the_whole_limit(kings, mock):
    slow = mock()
    hold = slow.hold(nth=2)
    run = kings.start("run", "slow=" + slow.url, "reference", "--pairs=1", "--sizes=8",
                      "--timeout=500")
    run.wait_until(lambda: hold.reached.is_set() and kings.faults())
    hold.release()
    run.finish()
    faults = [fault for fault in kings.faults() if fault["bot"] == "slow"]
    times = [500] * len(faults) + [move["reply_ms"] for move in kings.query(
        "SELECT reply_ms FROM move_history WHERE bot = 'slow'")]
    api = Server(kings)
    answer = api("bot", bot="slow")
    for replies in (answer["replies"], answer["versions"][0]["replies"]):
        assert pick(replies, ["count", "timeouts", "max_ms", "mean_ms"]) == dict(
            count=len(times), timeouts=len(faults), max_ms=500,
            mean_ms=pytest.approx(sum(times) / len(times), abs=0.002))
    assert sum(games for _, games in answer["replies"]["slowest"]) == 2
    assert answer["replies"]["slowest"][-1][1] >= 1
    assert api("bot", bot="reference")["replies"]["timeouts"] == 0
    assert re.search(r"slow replied .* 500\.0 ms at most", kings("show", faults[0]["game"]).stdout)


def test_forfeits_by_withdrawal_are_told_from_other_absence(kings, dead_url):
    kings("run", "gone=" + dead_url, "a=random", "b=random", "--pairs=2", "--sizes=8", "--grace=0",
          "--warm-up=0", "--name=cup")
    absent = [game["id"] for game in listed(kings) if game["reason"] == "absent"]
    kings("void", *absent[:3], "--note=again")
    kings("withdraw", "gone", "--note=left")
    kings("resume")
    forfeits = [game for game in listed(kings) if game["detail"] == "withdrew"]
    api = Server(kings)
    assert len(forfeits) == 3
    for scope in ("cup", None):
        assert {row["bot"]: (row["faults"], row["by_withdrawal"])
                for row in api("standings", tournament=scope)["ratings"]} == \
            dict(gone=(8, 3), a=(0, 0), b=(0, 0))
        for bot in ("gone", "a"):
            assert api("bot", tournament=scope, bot=bot)["by_withdrawal"] == dict(
                wins=sum(game["winner"] == bot for game in forfeits),
                losses=sum(game["loser"] == bot for game in forfeits))
        assert ids(api.games(tournament=scope, by_withdrawal=1)) == ids(forfeits)
        assert ids(api.games(tournament=scope, reason="fault", by_withdrawal=0)) == absent[3:]
    assert [game["id"] for game in report(kings).games() if game["by_withdrawal"]] == ids(forfeits)
    assert re.search(r"Faults +Forfeits.*gone .* 5 +3 +withdrawn", kings("standings").stdout, re.S)


@pytest.mark.parametrize("tournament, bot, labels", [
    (None, "mine@v1", ["mine@v1", "mine@v2"]), ("trial", "mine", ["mine#2", "mine"]),
    ("league", "flaky", ["flaky"])])
def test_a_bots_versions_agree_with_their_own_pages(api, tournament, bot, labels):
    versions = api("bot", bot=bot, tournament=tournament)["versions"]
    ratings = {row["bot"]: row for row in api("standings", tournament=tournament)["ratings"]}
    assert {version["bot"] for version in versions} == set(labels)
    for version in versions:
        own, rating = api("bot", bot=version["bot"], tournament=tournament), ratings[version["bot"]]
        assert pick(version, ["wins", "losses"]) == pick(own, ["wins", "losses"])
        assert pick(version, ["version", "faults"]) == pick(rating, ["version", "faults"])
        assert version["replies"] == pick(own["replies"], version["replies"])
        assert version["against"] == [[ratings[other]["version"], *score]
                                      for other, *score in own["opponents"] if other in labels]


def test_nobody_beats_anybody_in_a_void_game(season):
    (void,) = season.query("SELECT * FROM voided_games")
    shown = season("show", void["id"]).stdout
    assert f"{void['first']} played {void['second']}" in shown and " beat " not in shown
    assert " won" not in season("show", void["id"], "--svg").stdout


@pytest.mark.parametrize("tournament, bot", [
    (None, "mine@v1"), (None, "rival"), ("league", "flaky"), ("trial", "mine#2")])
def test_a_bot(season, api, tournament, bot):
    own = [side for side in sides(season, tournament) if side[2] == bot]
    answer = api("bot", bot=bot, tournament=tournament)
    assert (answer["bot"], answer["name"]) == (bot, re.split("[@#]", bot)[0])
    assert (answer["wins"], answer["losses"]) == tuple(
        sum(side[4] == won for side in own) for won in (True, False))
    for key, of in dict(opponents=lambda side: side[3], sizes=lambda side: side[0]["size"],
                        seats=lambda side: side[1], endings=lambda side: side[0]["reason"]).items():
        counts = collections.Counter((of(side), side[4]) for side in own)
        assert sorted(answer[key]) == [[value, counts[value, True], counts[value, False]]
                                       for value in sorted(set(map(of, own)))]
    times = [[row["reply_ms"] for row in season.query(
        "SELECT reply_ms FROM move_history WHERE game = ? AND bot = ?", game["id"], game[seat])]
        for game, seat, *_ in own]
    every, replies = sum(times, []), answer["replies"]
    assert (replies["count"], replies["limit_ms"]) == (len(every), 600000)
    assert [replies["mean_ms"], replies["max_ms"]] == \
        pytest.approx([sum(every) / len(every), max(every)], abs=0.002)
    shares = [share for share, _ in replies["slowest"]]
    assert [games for _, games in replies["slowest"]] == [
        sum(low < max(game) / 600000 <= high for game in times if game)
        for low, high in zip([0, *shares], shares)]


def test_a_career(season, api):
    rows = season.query("SELECT tournament, bot, started_at, rank, entrants, elo, error, "
                        "tiebreak FROM leaderboard JOIN tournament_history USING (tournament) "
                        "WHERE bot LIKE 'mine%' ORDER BY started_at, bot DESC")
    assert api("career", name="mine")["tournaments"] == [
        dict(row, version=version)
        for row, version in zip(rows, ["v1", "v2", "v2", "v1", "v2"], strict=True)]


def test_games(season, api):
    faults = {fault["game"]: fault for fault in season.faults()}
    moves = season.query("SELECT game, reply_ms FROM move_history ORDER BY game, ply")
    for answer, game in zip(api.games(), listed(season), strict=True):
        assert answer | {"analysis": None} == api("game", id=game["id"])
        fault = faults.get(game["id"])
        assert answer == dict(
            pick(game, AS_IN_HISTORY), timeout_ms=600000, void=False, by_withdrawal=False,
            first_bot=label(game, "first"), second_bot=label(game, "second"), given=0,
            reply_ms=[move["reply_ms"] for move in moves if move["game"] == game["id"]],
            evidence=fault and dict(pick(fault, ["ply", "request", "status", "waited_ms"]),
                                    reply="[hidden]"))
    (void,), casual = season.query("SELECT * FROM voided_games"), season.games()[-1]
    for game in (void, casual):
        answer = api("game", id=game["id"])
        assert pick(answer, AS_IN_HISTORY) == pick(game, AS_IN_HISTORY)
        assert answer["void"] == (game is void) and "private" not in json.dumps(answer)


def test_pages_cover_each_game_once(season, api):
    every = ids(listed(season))
    for limit in (1, 7, len(every) - 1, len(every), 500):
        assert ids(api.games(limit=limit)) == every
    assert api("games", before=1) == dict(total=len(every), next=None, games=[])


def test_filters(season, api):
    for query in ["tournament=open", "bot=mine@v1", "opponent=dice", "size=9", "reason=capture",
                  "reason=fault", "reason=illegal_move", "bot=mine@v2 opponent=mine@v1",
                  "bot=dice result=won", "tournament=league bot=mine result=lost size=8",
                  "tournament=open round=2", "tournament=cup round=2 size=8"]:
        wanted = dict(word.split("=") for word in query.split())
        found = set()
        for game, _, bot, opponent, won in sides(season, wanted.get("tournament")):
            facts = dict(game, bot=bot, opponent=opponent, result="won" if won else "lost")
            if wanted.get("reason") == "fault" and game["reason"] not in ("capture", "trapped"):
                facts["reason"] = "fault"
            if all(str(facts[key]) == value for key, value in wanted.items()):
                found.add(game["id"])
        assert found and ids(api.games(limit=5, **wanted)) == sorted(found, reverse=True), query
    assert api.games(size=15) == api.games(bot="dice", opponent="dice") == []


def test_bad_requests(api):
    for route in ("bot career game?id=x game?id=-1 game?id=9223372036854775808 games?size=7 "
                  "games?size=16 games?limit=0 games?limit=501 games?before=1.5 games?reason=luck "
                  "games?result=won games?bot=dice&result=drew game games?round=1 "
                  "games?tournament=open&round=0 games?by_withdrawal=2").split():
        assert api(route, status=400)["error"]
    for route in ("nothing games/ ../arena.db game?id=99999 standings?tournament=no bot?bot=no "
                  "standings?tournament=play-1 career?name=no games?opponent=no "
                  "bot?bot=%ff%1b%3c").split():
        message = api(route, status=404)["error"]
        assert message.isprintable() and "arena.db" not in message
    assert api("tournaments", method="POST", status=400)["error"]


def test_head_is_answered_as_get_without_the_body(api):
    for path, status in ("/", 200), ("/api/standings", 200), ("/nothing", 404):
        headers, text = api.fetch(path, status)
        with socket.create_connection((api.host, api.port), DEADLINE) as connection:
            connection.sendall(f"HEAD {path} HTTP/1.0\r\n\r\n".encode())
            with connection.makefile(newline="") as stream:
                head, _, body = stream.read().partition("\r\n\r\n")
        assert head.split()[1] == str(status) and body == ""
        assert f"Content-Length: {len(text.encode())}" in head.splitlines()
        assert f"Content-Type: {headers['Content-Type']}" in head.splitlines()


def test_only_this_machine_is_served(season, api):
    assert api.host == "127.0.0.1"
    listener = f" 0100007F:{api.port:04X} 00000000:0000 0A "
    assert listener in Path("/proc/net/tcp").read_text()
    for host in ("localhost", f"localhost:{api.port}", "127.0.0.1", "[::1]:80"):
        api("tournaments", headers={"Host": host})
    for host in ("other.test", "localhost.other.test", "127.0.0.1.other.test:80"):
        assert "--host" in api("tournaments", headers={"Host": host}, status=403)["error"]
        api.fetch("/", headers={"Host": host}, status=403)
    elsewhere = Server(season, "--host=127.0.0.2")
    assert elsewhere.host == "127.0.0.2" and elsewhere("tournaments") == api("tournaments")
    assert "--port" in season("serve", "--port", api.port, code=4).stderr


def test_a_missing_database_is_not_made(kings):
    assert "arena.db" in kings("serve", "--port=0", code=2).stderr
    assert not list(kings.directory.iterdir())


def test_the_live_page_has_a_policy_and_no_data(api):
    headers, text = api.fetch("/")
    assert headers["Content-Type"] == "text/html; charset=utf-8" and Page(text).data is None
    assert Page(text).check_policy(True) != Page(api.fetch("/")[1]).check_policy(True)


def test_the_database_is_never_written(season):
    path = season.directory / "arena.db"
    before = path.read_bytes()
    api = Server(season)
    for route in ("tournaments", "standings", "standings?tournament=trial", "bot?bot=dice",
                  "career?name=dice", "games", "game?id=1"):
        api(route)
    assert (season.directory / "arena.db-wal").stat().st_size == 0
    api.run.signal(signal.SIGINT)
    api.run.finish()
    assert path.read_bytes() == before


def test_it_follows_a_referee_and_a_void(season, api, mock):
    def follow(games, state):
        answer = api("tournaments")
        latest = answer["tournaments"][0]
        assert pick(latest, ["name", "games", "state"]) == \
            dict(name="live", games=games, state=state)
        assert (latest["eta_seconds"] is not None) == (state == "running")
        assert ids(api.games()) == ids(listed(season))
        assert ids(api.games(tournament="live")) == ids(listed(season, "live"))
        api.run.wait_until(lambda: api("standings", tournament="live")["games"] == games)
        bot = api("bot", bot="slow")
        assert bot["wins"] + bot["losses"] == games
        return answer["revision"]

    slow = mock()
    holds = [slow.hold(on="start", nth=nth) for nth in (4, 6)]
    revisions = [api("tournaments")["revision"]]
    run = season.start("run", "slow=" + slow.url, "random", "--pairs=4", "--sizes=8", "--name=live",
                       "--timeout=600000")
    for hold, games in zip(holds, (3, 5)):
        reach(run, hold)
        run.wait_until(lambda: len(listed(season, "live")) == games)
        revisions.append(follow(games, "running"))
        hold.release() if games == 3 else kill(run)
    follow(5, "stopped")
    slow.heal()
    season("resume")
    revisions.append(follow(8, "finished"))
    season("void", *ids(listed(season, "live"))[::7], "--note=again")
    revisions.append(follow(6, "stopped"))
    assert len(set(revisions)) == len(revisions)


def test_large_standings_are_made_beside_the_serving(kings):
    grow(kings, "--games=600", "--bots=201", "--with-moves=10")
    api = Server(kings)
    waiting = [api.send("/api/standings", tournament=name) for name in (None, "grown", None)]
    assert api("games")["total"] == 600
    for connection in waiting:
        answer = json.load(connection.getresponse())
        assert (answer["games"], len(answer["ratings"]), len(answer["crosstable"])) == \
            (600, 201, 100)
        connection.close()
    kings("void", 600, "--note=again")
    api.run.wait_until(lambda: api("standings")["games"] == 599)

    api = Server(kings)
    unanswered = api.send("/api/standings")
    api("tournaments")
    api.run.signal(signal.SIGTERM)
    api.run.finish()
    unanswered.close()


@contextlib.contextmanager
def crowd(api, requests):
    """Connections that each send one of these, and read nothing."""
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    with contextlib.ExitStack() as stack:
        clients = [stack.enter_context(socket.socket()) for _ in requests]
        for client, request in zip(clients, requests):
            client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
            client.settimeout(DEADLINE)
            client.connect((api.host, api.port))
            client.sendall(request.encode())
        yield clients


def is_open(client):
    client.setblocking(False)
    try:
        return bool(client.recv(1))
    except BlockingIOError:
        return True
    except ConnectionResetError:
        return False


def test_idle_connections_keep_nobody_out(api):
    with crowd(api, ["", "GET / HT"] * 550) as clients:
        assert api("tournaments")
        assert all(map(is_open, clients))  # so the answer did not wait for them to time out


def test_at_the_limit_the_longest_idle_make_way(season):
    api = Server(season, prefix=["prlimit", "--nofile=200"])
    with crowd(api, ["", "GET / HT"] * 150) as clients:
        assert api("tournaments")
        assert [is_open(client) for client in clients] == [False] * 201 + [True] * 99


def test_a_burst_of_requests_is_answered_whole(api):
    """libmicrohttpd takes events from epoll 128 at a time."""
    with crowd(api, [""] * 128) as clients:
        api("tournaments")
        with contextlib.closing(api.send("/api/tournaments")) as settled:
            settled.getresponse().read()
            api.run.signal(signal.SIGSTOP)
            api.run.wait_until(lambda: all(") T " in task.read_text() for task in Path(
                f"/proc/{api.run.pid}/task").glob("*/stat")))
            for client in clients:
                client.sendall(b"GET /api/tournaments HTTP/1.1\r\nHost: localhost\r\n\r\n")
            api.run.signal(signal.SIGCONT)
            assert all(client.recv(12) == b"HTTP/1.1 200" for client in clients)


def test_slow_readers_of_long_lists_keep_nobody_out(kings):
    grow(kings, "--games=600", "--bots=12")
    api = Server(kings)
    requests = [f"GET /api/games?limit=500&before={1000 + n % 3} HTTP/1.0\r\n\r\n"
                for n in range(300)]
    with crowd(api, requests) as clients:
        assert api("games")["total"] == 600 and api.fetch("/")
        with clients[-1].makefile() as stream:
            assert len(json.loads(stream.read().partition("\n\n")[2])["games"]) == 500


def test_the_running_totals_follow_voids_and_merges(season):
    keys = "tournament, entrant, opponent, seat, size, reason, won, version, opponent_version, step"

    def check():
        assert season.query(f"SELECT * FROM seat_totals WHERE games ORDER BY {keys}") == \
            season.query(f"SELECT {keys}, count(*) AS games, sum(replies) AS replies, "
                         "sum(total_us) AS total_us, max(slowest_us) AS slowest_us, "
                         f"max(game) AS last_game FROM _seats GROUP BY {keys} ORDER BY {keys}")
        assert season.query("SELECT * FROM entrant_totals WHERE games ORDER BY 1, 2") == \
            season.query("SELECT tournament, entrant, count(*) AS games, sum(game_us) AS game_us "
                         "FROM _seats GROUP BY 1, 2 ORDER BY 1, 2")

    season("run", "rival=reference", "dice=random", "--db=other.db", "--name=more", "--pairs=20",
           "--sizes=8", "--timeout=600000")
    season("merge", "arena.db", "other.db")
    check()
    for game in random.Random(1).sample(ids(listed(season, "more")), 12):
        season("void", game, "--note=again")
        check()
    season("resume")
    check()
