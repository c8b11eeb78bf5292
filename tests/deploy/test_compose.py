"""The Compose file: what it allows each container, and its command lines run as an event."""
import json
import re
import shutil
import signal
import urllib.request

import pytest

from compose import Event, command_line, instruction, long_form, mounts, read_config
from driver import DEADLINE, ROOT, wait_until
from events import kill, states

QUICK = "--sizes 8 --pairs 1 --warm-up 0.1"


@pytest.fixture(scope="module")
def config():
    return read_config(KINGS_OPTIONS=QUICK)


def bots_of(config):
    return {name: service for name, service in config["services"].items()
            if name not in ("referee", "page")}


def test_each_shipped_bot_and_a_starter_is_a_service_on_the_roster(kings, config):
    shipped = re.findall(r"^(\w+): ", kings("bot", "--list").stdout, re.M)
    bots = bots_of(config)
    assert set(bots) == {*shipped, "starter"}
    for name in shipped:
        assert command_line(bots[name]) == f"kings bot {name} --host 0.0.0.0 --port 8080".split()
    assert instruction(bots["starter"], "ENV") == "HOST=0.0.0.0 PORT=8080"
    roster = (ROOT / "roster.csv").read_text().split()
    assert sorted(roster[1:]) == sorted(f"{name},http://{name}:8080" for name in bots)
    awaited = config["services"]["referee"]["depends_on"]
    assert {name: how["condition"] for name, how in awaited.items()} == dict.fromkeys(
        bots, "service_healthy")


def assert_confined(config, service):
    assert float(service["cpus"]) > 0 and service["mem_limit"] == service["memswap_limit"]
    assert [config["networks"][name].get("internal") for name in service["networks"]] == [True]
    assert not {"volumes", "volumes_from", "ports", "privileged", "network_mode"} & set(service)
    assert service["cap_drop"] == ["ALL"]


def test_bots_are_limited_and_reach_neither_the_outside_nor_the_volume(config):
    for service in bots_of(config).values():
        assert_confined(config, service)
        assert not set(service["networks"]) & set(config["services"]["page"]["networks"])


def test_no_service_runs_as_root_and_each_takes_its_base_image():
    for service in read_config(KINGS_BASE="ours:1")["services"].values():
        assert instruction(service, "USER") not in ("", "0", "root") and "user" not in service
        assert service["build"]["args"] == {"BASE": "ours:1"}
        assert instruction(service, "FROM") == "${BASE}"


def test_only_the_page_is_published_and_only_to_this_machine(config):
    assert {name: [long_form(port, "host_ip", "published", "target") for port in service["ports"]]
            for name, service in config["services"].items() if "ports" in service} == {
                "page": [("127.0.0.1", "8000", "8000")]}


def test_the_referee_and_the_page_share_a_volume_that_outlives_them(config):
    referee, page = config["services"]["referee"], config["services"]["page"]
    assert mounts(referee)["/data"] == mounts(page)["/data"] in config["volumes"]
    assert mounts(referee)["/tmp"] in config["volumes"]  # where referees lock their bots
    assert "restart" not in referee  # it would play tournaments for ever


def test_the_warm_up_outlasts_a_health_check():
    services = read_config()["services"]
    words, check = command_line(services["referee"]), services["starter"]["healthcheck"]
    longest = sum(float(check[key].removesuffix("s")) for key in ("interval", "timeout"))
    assert float(words[words.index("--warm-up") + 1]) >= longest


def test_a_health_check_pings_until_the_first_answer_and_never_again(kings, mock, config):
    event = Event(kings, config)
    host, port = event.address("starter")
    assert not event.is_healthy("starter")
    bot = mock(host=host, port=port)
    bot.fail("error_500", on="ping")
    assert [event.is_healthy("starter") for _ in range(4)] == [False, True, True, True]
    assert [call.kind for call in bot.requests] == ["ping", "ping"]


def start_bots(event):
    awaited = event.services["referee"]["depends_on"]
    runs = {name: event.start(name) for name in awaited}
    for name, run in runs.items():
        run.wait_until(lambda: event.is_healthy(name), f"{name} to be healthy")
    return runs


def tournaments_on_page(event):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    url = "http://%s:%d/api/tournaments" % event.address("page")
    with opener.open(url, timeout=DEADLINE) as reply:
        return {row["name"]: row["games"] for row in json.load(reply)["tournaments"]}


def test_up_plays_an_event_and_up_again_resumes_or_starts_another(kings, config):
    event = Event(kings, config)
    event.start("page").wait_for("Serving on")
    assert tournaments_on_page(event) == {}
    bots = start_bots(event)
    # With one bot away the tournament cannot end, so there is time to break it off.
    bots["starter"].signal(signal.SIGTERM)
    bots["starter"].finish(None)
    referee = event.start("referee")
    referee.wait_until(kings.games, "a game")
    kill(referee)
    before = kings.games()
    event.start("starter").wait_until(lambda: "Listening" in kings.runs[-1].stdout)

    assert "Resuming round-robin-1" in event.start("referee").finish().stderr
    first = kings.games()
    assert (len(first), states(kings)) == (56, {"round-robin-1": "finished"})
    assert [game["id"] for game in before] == [game["id"] for game in first[:len(before)]]

    event.start("referee").finish()
    assert kings.games()[:56] == first and kings.faults() == []
    wait_until(lambda: tournaments_on_page(event) == {"round-robin-1": 56, "round-robin-2": 56})
    kings("verify")


def test_a_team_is_added_as_the_manual_says(kings, tmp_path_factory):
    folder = tmp_path_factory.mktemp("checkout")
    blocks = dict(re.findall(r"^```(yaml|csv)\n(.*?)^```$",
                             (ROOT / "docs/deployment.md").read_text(), re.M | re.S))
    original = (ROOT / "docker-compose.yml").read_text()
    (folder / "docker-compose.yml").write_text(
        original.replace("\nservices:\n", "\nservices:\n" + blocks["yaml"]))
    (folder / "roster.csv").write_text((ROOT / "roster.csv").read_text() + blocks["csv"])
    shutil.copy(ROOT / "Dockerfile", folder)
    shutil.copytree(ROOT / "bots/starters", folder / "bots/starters")
    kings("init", "python", folder / "teams/red-rooks")
    config = read_config(folder, KINGS_OPTIONS=QUICK)
    assert_confined(config, config["services"]["red-rooks"])

    event = Event(kings, config)
    start_bots(event)
    referee = event.start("referee")
    referee.wait_for("Red Rooks is absent")
    event.start("red-rooks")
    referee.finish()
    assert kings.query("SELECT games, faults FROM leaderboard WHERE bot = 'Red Rooks'") == [
        {"games": 16, "faults": 0}]
