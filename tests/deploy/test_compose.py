"""The Compose file: what it allows each container, and its command lines run as an event.
No engine is needed. prove-compose checks that an engine does what the file asks."""
import json
import re
import shutil
import urllib.request

import pytest

from compose import Event, command_line, instruction, long_form, mounts, read_config
from driver import DEADLINE, ROOT, wait_until
from events import kill, states

QUICK = "--sizes 8 --pairs 1"


@pytest.fixture(scope="module")
def config():
    return read_config(KINGS_OPTIONS=QUICK)


def bots_of(config):
    return {name: service for name, service in config["services"].items()
            if name not in ("tournament", "referee", "dns", "page", "host")}


def test_each_shipped_bot_and_a_starter_is_a_service_on_the_roster(kings, config):
    shipped = re.findall(r"^(\w+): ", kings("bot", "--list").stdout, re.M)
    bots = bots_of(config)
    assert set(bots) == {*shipped, "starter"}
    for name in shipped:
        assert command_line(bots[name]) == f"kings bot {name} --host 0.0.0.0 --port 8080".split()
    assert instruction(bots["starter"], "ENV") == "HOST=0.0.0.0 PORT=8080"
    roster = (ROOT / "roster.csv").read_text().split()
    assert sorted(roster[1:]) == sorted(f"{name},http://{name}:8080" for name in bots)
    assert set(config["services"]["tournament"]["depends_on"]) == {*shipped, "dns"}


def assert_confined(config, service):
    assert float(service["cpus"]) > 0 and service["mem_limit"] == service["memswap_limit"]
    network, = (config["networks"][name] for name in service["networks"])
    assert network["internal"]
    assert network["driver_opts"] == {"com.docker.network.bridge.enable_icc": "false"}
    assert service["read_only"] and all("size=" in folder for folder in service["tmpfs"])
    assert "max-size" in service["logging"]["options"]
    assert not {"volumes", "volumes_from", "ports", "privileged", "network_mode"} & set(service)
    assert service["cap_drop"] == ["ALL"]


def test_bots_are_limited_and_reach_no_rival_nor_the_outside_nor_the_volume(config):
    for service in bots_of(config).values():
        assert_confined(config, service)
        assert not set(service["networks"]) & set(config["services"]["page"]["networks"])


def test_referees_look_up_the_bots_at_the_name_server_on_their_network():
    config = read_config(KINGS_SUBNET="10.1.2")
    services = config["services"]
    assert config["networks"]["dns"]["ipam"]["config"] == [{"subnet": "10.1.2.0/29"}]
    assert set(services["dns"]["networks"]) == {"dns", *services["starter"]["networks"]}
    for name in ["tournament", "referee"]:
        assert services[name]["network_mode"] == "host"
        assert services[name]["dns"] == [services["dns"]["networks"]["dns"]["ipv4_address"]]


def test_an_organizers_command_waits_for_no_bot(config):
    referee = config["services"]["referee"]
    assert set(referee["depends_on"]) == {"dns"} and referee["scale"] == 0
    assert mounts(referee) == mounts(config["services"]["tournament"])


def test_no_service_runs_as_root_and_each_takes_its_base_image():
    for service in read_config(KINGS_BASE="ours:1", COMPOSE_PROFILES="host")["services"].values():
        assert instruction(service, "USER") not in ("", "0", "root") and "user" not in service
        assert service["build"]["args"] == {"BASE": "ours:1"}
        assert instruction(service, "FROM").split()[0] == "${BASE}"


def test_only_the_page_is_published_and_only_to_this_machine(config):
    assert {name: [long_form(port, "host_ip", "published", "target") for port in service["ports"]]
            for name, service in config["services"].items() if "ports" in service} == {
                "page": [("127.0.0.1", "8000", "8000")]}


def test_the_referee_and_the_page_share_a_volume_that_outlives_them(config):
    referee, page = config["services"]["tournament"], config["services"]["page"]
    assert mounts(referee)["/data"] == mounts(page)["/data"] in config["volumes"]
    assert mounts(referee)["/tmp"] in config["volumes"]  # where referees lock their bots
    assert "restart" not in referee  # it would play tournaments for ever


def test_the_host_starts_only_when_asked_and_keeps_its_event_on_the_volume():
    services = read_config(COMPOSE_PROFILES="host")["services"]
    host = services["host"]
    assert host["profiles"] == ["host"] and "depends_on" not in host
    assert host["network_mode"] == "host" and host["cap_drop"] == ["ALL"]
    assert mounts(host).items() <= mounts(services["referee"]).items() and "/data" in mounts(host)
    assert command_line(host) == "kings host --host 0.0.0.0 --port 8000 --allow ,".split()


def test_the_host_takes_its_settings_from_the_environment_and_carries_on(kings):
    def start(**variables):
        event = Event(kings, read_config(COMPOSE_PROFILES="host", **variables))
        run = event.start("host")
        run.wait_until(lambda: "Organizer: " in run.stdout, "the links")
        assert "Hosting day on http://%s:%d/" % event.address("host") in run.stdout
        return run

    def stored():
        return kings.query("SELECT join_code, allowed_networks FROM tournaments")

    kill(start(KINGS_HOST_OPTIONS="--name day --join-code OWLS reference"))
    assert stored() == [{"join_code": "OWLS", "allowed_networks": ","}]
    start(KINGS_ALLOW="127.0.1.0/24, ::1")
    assert stored() == [{"join_code": "OWLS", "allowed_networks": "127.0.1.0/24, ::1"}]


def start_bots(event, names):
    runs = {name: event.start(name) for name in names}
    for run in runs.values():
        run.wait_until(lambda: re.search("Serving|Listening", run.stdout + run.stderr))


def tournaments_on_page(event):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    url = "http://%s:%d/api/tournaments" % event.address("page")
    with opener.open(url, timeout=DEADLINE) as reply:
        return {row["name"]: row["games"] for row in json.load(reply)["tournaments"]}


def test_up_plays_an_event_and_up_again_resumes_or_starts_another(kings, config):
    event = Event(kings, config)
    event.start("page").wait_for("Serving on")
    assert tournaments_on_page(event) == {}
    # With one bot away the tournament cannot end, so there is time to break it off.
    start_bots(event, bots_of(config).keys() - {"starter"})
    referee = event.start("tournament")
    referee.wait_until(kings.games, "a game")
    kill(referee)
    before = kings.games()
    start_bots(event, ["starter"])

    assert "Resuming round-robin-1" in event.start("tournament").finish().stderr
    first = kings.games()
    assert (len(first), states(kings)) == (72, {"round-robin-1": "finished"})
    assert [game["id"] for game in before] == [game["id"] for game in first[:len(before)]]

    event.start("tournament").finish()
    assert kings.games()[:72] == first and kings.faults() == []
    wait_until(lambda: tournaments_on_page(event) == {"round-robin-1": 72, "round-robin-2": 72})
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
    start_bots(event, bots_of(config).keys() - {"red-rooks"})
    referee = event.start("tournament")
    referee.wait_for("Red Rooks is absent")
    event.start("red-rooks")
    referee.finish()
    assert kings.query("SELECT games, faults FROM leaderboard WHERE bot = 'Red Rooks'") == [
        {"games": 18, "faults": 0}]
