"""A bot's URL may have a query, which goes with every request and stays private."""
import subprocess

from hosting import Event
from replies import fixed, redirect
from test_privacy import QUICK, assert_hidden, quote_the_request

QUERY = "depth=10&key=s3cret%2B[x]"


def assert_always_sent(bot, query=QUERY):
    assert {call.kind for call in bot.requests} == {"ping", "start", "play"}
    assert all(call.query.endswith(query) and call.query.count(query) == 1 for call in bot.requests)


def test_replicas_redirects_and_a_new_address_keep_their_queries(kings, mock):
    one, two, moved = mock(), mock(base="/bot"), mock()
    one.fail(redirect("/ping/"), on="ping")
    one.fail(quote_the_request, nth=2)
    kings("run", f"a={one.url}/?{QUERY}", "reference", "--name=cup", *QUICK)
    assert one.requests[1].target == f"/ping/?{QUERY}"
    kings("set-url", "a", f"{moved.url}?{QUERY}")
    kings("void", kings.games()[0]["id"], "--note=moved")
    kings("resume")
    kings("check", f"{one.url}/?{QUERY},{two.url}/?depth=2", "--sizes=8")
    assert_always_sent(one)
    assert_always_sent(moved)
    assert_always_sent(two, "depth=2")
    assert_hidden(kings, "s3cret", "depth")


def test_the_curl_lines_send_what_the_referee_sent(kings, mock):
    bot = mock()
    bot.fail(fixed(b"oops"), always=True)
    checks = kings("check", f"{bot.url}/?{QUERY}", "--json", code=1).json()["checks"]
    failed = next(check for check in checks if check["curl"])
    shown = [line for line in kings("show", failed["game"]).stdout.splitlines() if "curl " in line]
    for script in (failed["curl"], "\n".join(shown)):
        bot.requests.clear()
        subprocess.run(script, shell=True, check=True, capture_output=True)
        assert_always_sent(bot)


def test_another_query_does_not_make_another_bot(kings, mock):
    bot = mock()
    refusal = kings("run", f"{bot.url}/?depth=1", f"{bot.url}/?depth=2", code=2).stderr
    assert "duplicate endpoint" in refusal and "Another query is not enough" in refusal
    event = Event(kings, "reference")
    owls, rivals = event.join("Owls"), event.join("Rivals")
    owls.change(url=f"{bot.url}/?{QUERY}", available="always")
    assert "s3cret" not in str(rivals.change(409, url=f"{bot.url}/?depth=2"))
    event.wait_for_bots()
    assert event.wait_for_match(owls.challenge("reference"))["state"] == "played"
    assert_always_sent(bot)
    assert "s3cret" not in str([rivals.page(), event.get("matches", tournament="day")])


def test_a_relayed_bot_gets_its_query(kings, mock):
    bot, owls = mock(), Event(kings, "reference").join("Owls")
    bot.url += f"/?{QUERY}"
    owls.relay(bot)
    owls.trial("practice", opponent="reference")
    assert_always_sent(bot)


def test_a_query_is_told_from_a_name_and_from_a_replica(kings):
    plan = kings("run", "127.0.0.2/?to=a@b", "Why?=127.0.0.3?to=a:b=c", "--dry-run", "--csv").csv()
    assert {row["name"]: row["url"] for row in plan} == {
        "127.0.0.2:8080": "http://127.0.0.2:8080/?to=a@b",
        "Why?": "http://127.0.0.3:8080/?to=a:b=c"}
    assert "%2C" in kings("run", "127.0.0.2:1/?to=a,localhost", "random", code=2).stderr
