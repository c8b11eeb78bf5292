"""The routes of `kings host`: who may use each, what a body may hold, and how often."""
import concurrent.futures
import http.client
import itertools
import json

from driver import DEADLINE, ROOT
from hosting import CODE, Event

# Each route, with a sound body, the role that it needs, and the status that this role gets.
ROUTES = [
    ("GET", "team", None, "team", 200),
    ("GET", "team/game", None, "team", 400),
    ("PATCH", "team", {"version": "2"}, "team", 200),
    ("POST", "challenges", {"opponent": "nobody"}, "team", 404),
    ("POST", "checks", {}, "team", 409),
    ("POST", "practice", {"opponent": "random"}, "team", 409),
    ("POST", "team/hand", {"seat": "first"}, "team", 409),
    ("GET", "team/notes", None, "team", 400),
    ("GET", "organizer/notes", None, "organizer", 400),
    ("GET", "organizer", None, "organizer", 200),
    ("GET", "organizer/game", None, "organizer", 400),
    ("POST", "rulings", {"action": "pause"}, "organizer", 200),
    ("POST", "teams", {"name": "Larks", "join_code": CODE}, "newcomer", 201),
    ("POST", "invitation", {"join_code": CODE, "base": "http://localhost/"}, "newcomer", 200),
    ("GET", "guide", None, "anyone", 200),
    ("GET", "starter", None, "anyone", 400),
    ("GET", "tournaments", None, "anyone", 200),
]


def stored(kings):
    """All that a request can change. Ratings are left out, since they are stored at leisure."""
    return [kings.query(f"SELECT {columns} FROM {table}") for table, columns in [
        ("entrants", "name, version, address, available, token_hash, withdrawn"),
        ("tournaments", "name, takes_teams, is_paused, finalists"),
        ("actions", "*"), ("challenges", "*"), ("trials", "*")]]


def test_every_route_against_every_role(kings):
    elsewhere = Event(kings, name="elsewhere")
    foreign = elsewhere.join("Foreign").token
    elsewhere.stop()
    event = Event(kings)
    replaced = event.join("Owls").token
    tokens = {"team": event.rule("new-link", name="Owls")["token"], "organizer": event.token}
    wrong = [None, "x" * 32, CODE, replaced, foreign, elsewhere.token, tokens["team"][:-1]]
    for method, route, body, role, status in ROUTES:
        before = stored(kings)
        if role in tokens:
            for token in wrong:
                assert event(method, route, body, 401, token=token)["error"]
            (other,) = [token for holder, token in tokens.items() if holder != role]
            assert event(method, route, body, 403, token=other)["error"]
            event(method, route, body, 401, headers={"Cookie": f"token={tokens[role]}"})
        if role == "newcomer":
            for token in [None, *tokens.values()]:
                event(method, route, {**body, "join_code": token or ""}, 403, token=token)
        if route != "tournaments":
            got, headers, _ = event.request("DELETE", route, token=tokens.get(role))
            assert got == 405 and method in headers["Allow"]
        assert stored(kings) == before
        event(method, route, body, status, token=tokens.get(role))
    event.get("nothing", status=404)
    event.stop()
    files = [path for path in kings.directory.glob("arena.db*") if path.is_file()]
    kept = b"".join(path.read_bytes() for path in files)
    assert not any(token.encode() in kept for token in tokens.values())


def test_a_bad_body_is_refused_with_its_cause_and_changes_nothing(kings, dead_url):
    event = Event(kings)
    tokens = {"team": event.join("Owls").token, "organizer": event.token}
    before = stored(kings)
    for method, route, body, role, _ in ROUTES:
        if body is None:
            continue
        text, token = json.dumps(body).encode(), tokens.get(role)
        bad = {b"": "JSON object", b"[]": "JSON object", text[:-1]: "JSON object",
               text + b"\0": "NUL", b'{"\xff": 1}': "UTF-8", b"[" * 9000: "JSON object",
               json.dumps({**body, "admin": True}).encode(): 'unknown key "admin"'}
        for key in body:
            bad[json.dumps({**body, key: 1}).encode()] = f"{key} takes a string"
            bad[json.dumps({**body, key: body[key] + "\0x"}).encode()] = "NUL"
            bad[text[:-1] + b', "%s": "x"}' % key.encode()] = f"{key} is given twice"
        for sent, why in bad.items():
            assert why in event(method, route, sent, 400, token=token)["error"]
        assert "16384" in event(method, route, text + b" " * 16384, 413, token=token)["error"]

    for route, body, status, why in [
        ("teams", {"name": " ", "join_code": CODE}, 400, "empty"),
        ("teams", {"name": "x" * 101, "join_code": CODE}, 400, "limit of 100"),
        ("teams", {"name": "a\x1b[2J", "join_code": CODE}, 400, "control"),
        ("teams", {"name": "OWLS ", "join_code": CODE}, 409, "already"),
        ("teams", {"name": "Random", "join_code": CODE}, 409, "shipped"),
        ("invitation", {"base": "javascript:1", "join_code": CODE}, 400, "base takes"),
        ("team", {"version": "2", "available": "yes"}, 400, "no, once or always"),
        ("team", {"version": "a\nb", "available": "once"}, 400, "version"),
        ("team", {"url": "cmd:touch ran"}, 400, "not a URL"),
        ("team", {"url": "search:depth=2"}, 400, "not a URL"),
        ("team", {"url": "file:///"}, 400, "only http and https"),
        ("team", {"url": f"{dead_url}/,{dead_url}"}, 400, "one URL"),
        ("team", {"url": ""}, 400, "not a URL"),
        ("practice", {"opponent": "random", "seat": "third"}, 400, "first or second"),
        ("rulings", {"action": "explode"}, 400, "one of: add, withdraw"),
        ("rulings", {"action": "pause", "top": 2}, 400, 'unknown key "top"'),
        ("rulings", {"action": "pause", "note": "a\nb"}, 400, "note takes one line"),
        ("rulings", {"action": "pause", "tournament": "other"}, 404, "other"),
        ("rulings", {"action": "withdraw"}, 400, "name is missing"),
        ("rulings", {"action": "withdraw", "name": "Larks"}, 404, "Larks"),
        ("rulings", {"action": "add", "name": "", "url": "random"}, 400, "empty"),
        ("rulings", {"action": "add", "name": "x", "url": "cmd:touch ran"}, 400, "not a URL"),
        ("rulings", {"action": "add", "name": "x", "url": "learner:memory=ran"}, 400, "not a URL"),
        ("rulings", {"action": "set-url", "name": "Owls", "url": "cmd:true"}, 400, "not a URL"),
        ("rulings", {"action": "void", "games": [1]}, 400, "needs a note"),
        ("rulings", {"action": "void", "name": "Owls", "note": "n"}, 400, "either games"),
        ("rulings", {"action": "void", "games": [1], "note": "n"}, 404, "no game 1"),
        ("rulings", {"action": "final", "top": 1}, 400, "at least two"),
        ("rulings", {"action": "final", "top": 2}, 409, "with an address"),
    ]:
        token = tokens["organizer" if route == "rulings" else "team"]
        method = "PATCH" if route == "team" else "POST"
        assert why in event(method, route, body, status, token=token)["error"], body
    assert stored(kings) == before
    assert not (kings.directory / "ran").exists()


def count_until_limited(send):
    """How many requests got through before the first 429."""
    for count in range(20000):
        status, headers, text = send()
        if status == 429:
            assert 1 <= int(headers["Retry-After"]) <= 60
            assert "in a minute" in json.loads(text)["error"]
            return count
    raise AssertionError("there is no limit")


def test_wrong_guesses_are_limited_and_lock_out_no_token(kings):
    event = Event(kings)
    owls = event.join("Owls")

    def invite(code, **options):
        body = {"join_code": code, "base": "http://localhost/"}
        return event.request("POST", "invitation", body, **options)

    def guess_and_then_know():
        # Without --proxy, the header is only the client's word.
        invite("wrong", headers={"X-Forwarded-For": f"127.0.1.{next(numbers) % 250}"})
        return invite(CODE)
    numbers = itertools.count()
    assert count_until_limited(guess_and_then_know) >= 199
    assert invite(CODE.lower(), source="127.0.0.3")[0] == 200
    assert count_until_limited(lambda: event.request("GET", "team", token="wrong")) >= 600
    assert owls.page()["name"] == "Owls" and event.overview()["teams"]


def test_a_room_can_join_from_one_address_but_not_for_ever(kings):
    event = Event(kings)

    def join(name):
        return event.request("POST", "teams", {"name": name, "join_code": CODE})[0]
    with concurrent.futures.ThreadPoolExecutor(25) as room:
        assert set(room.map(join, [f"Team {number}" for number in range(200)])) == {201}
        assert set(room.map(join, [""] * 400)) == {400}
        event.wait_until(lambda: 429 in list(room.map(join, [""] * 25)), "the limit")
    assert len(event.points()) == 200


def test_each_team_has_rates_of_its_own(kings):
    event = Event(kings)
    owls, larks = event.join("Owls"), event.join("Larks")
    for method, route, body, least, usual in [
        ("PATCH", "team", {"url": ""}, 60, 400),
        ("POST", "practice", {"opponent": "random", "seat": "none"}, 120, 400),
    ]:
        assert count_until_limited(lambda: event.request(method, route, body, owls.token)) >= least
        larks(method, route, body, usual)
    assert owls.change(available="once")["available"] == "once"


def test_behind_a_proxy_the_client_is_the_last_forwarded_address(kings):
    event = Event(kings, "--proxy=127.0.0.1", "--public-url=https://localhost/kings")
    assert event.links["Teams"] == f"https://localhost/kings/#/join?code={CODE}"
    owls = event.join("Owls")
    for source, header, client in [("127.0.0.1", "127.0.0.8, 127.0.0.9", "127.0.0.9"),
                                   ("127.0.0.1", "::ffff:127.0.0.9", "127.0.0.9"),
                                   ("127.0.0.1", "<b>", "127.0.0.1"),
                                   ("127.0.0.3", "127.0.0.9", "127.0.0.3")]:
        page = owls("GET", "team", source=source, headers={"X-Forwarded-For": header})
        assert page["your_address"] == client

    # Some proxies add a line of their own below the client's.
    connection = http.client.HTTPConnection("127.0.0.1", event.port, timeout=DEADLINE)
    connection.putrequest("GET", "/api/team")
    for line in [("Authorization", f"Bearer {owls.token}"), ("X-Forwarded-For", "127.0.0.8"),
                 ("x-forwarded-for", "127.0.0.9")]:
        connection.putheader(*line)
    connection.endheaders()
    assert json.load(connection.getresponse())["your_address"] == "127.0.0.9"
    connection.close()

    def guess(client):
        return event.request("POST", "teams", {"name": "x", "join_code": "wrong"},
                             headers={"X-Forwarded-For": client})
    numbers = itertools.count()
    count_until_limited(lambda: guess(f"127.0.1.{next(numbers) % 250}, 127.0.0.9"))
    assert guess("127.0.0.10")[0] == 403
    assert event.request("GET", "/", headers={"Host": "arena.example"})[0] == 200


def test_without_a_proxy_a_page_on_loopback_refuses_other_names(kings):
    assert Event(kings).request("GET", "/", headers={"Host": "arena.example"})[0] == 403


def test_hostile_names_stay_text(kings, mock):
    event = Event(kings, "random")
    names = ["<script>alert(1)</script>", "'); DROP TABLE games; --", "%s%n\\\"", "$(touch ran)",
             "../../ran", "a@b=c#2", "王"]
    for name in names:
        team = event.join(name, mock())
        assert team.change(version=name)["version"] == team.page()["name"] == name
        event.wait_for_bots()
        assert event.wait_for_match(team.challenge("random"))["challenger"] == name
    assert list(event.points())[1:] == names
    assert {row["name"] for row in event.get("standings", tournament="day")["ratings"]} > set(names)
    assert names[0] not in event.request("GET", "/")[2]
    assert not (kings.directory / "ran").exists() and not list(kings.directory.parent.glob("ran*"))


def test_the_guide_has_all_that_a_newcomer_needs(kings):
    event = Event(kings, "--join-code=open sesame&é")
    guide = event.get("guide")
    assert guide["rules"] == (ROOT / "docs/protocol.md").read_text()
    assert {"reference", "random"} < {strategy["name"] for strategy in guide["strategies"]}
    assert [starter["language"] for starter in guide["starters"]] == ["python", "node", "c"]
    for starter in guide["starters"]:
        _, headers, text = event.request("GET", "starter", language=starter["language"])
        assert text == (ROOT / "bots/starters" / starter["language"] / starter["file"]).read_text()
        assert starter["file"] in headers["Content-Disposition"]
        assert starter["file"] in starter["run"]
    event.get("starter", status=400, language="../python")

    base = f"http://127.0.0.1:{event.port}/"
    invitation = event("POST", "invitation", {"join_code": event.code, "base": base})
    assert invitation["link"] == event.links["Teams"] == f"{base}#/join?code=open%20sesame%26%C3%A9"
    rows = invitation["qr"]
    assert {len(row) for row in rows} == {len(rows)}
    finder = ["1111111", "1000001", *["1011101"] * 3, "1000001", "1111111"]
    assert finder == [row[:7] for row in rows[:7]] == [row[-7:] for row in rows[:7]]
