"""Every way of naming a bot."""
import pytest

from driver import is_running, wait_until
from mockbot import bound_socket, command


def has_ipv6():
    try:
        bound_socket("::1", 0).close()
    except OSError:
        return False
    return True


needs_ipv6 = pytest.mark.skipif(not has_ipv6(), reason="this machine has no ::1")


def processes_in(log):
    return {int(line.split()[0]) for line in log.splitlines()}


@pytest.mark.parametrize("word, name, version", [
    ("random", "random", None),
    ("random:seed=7", "random", "seed=7"),
    ("lucky=random:seed=7", "lucky", "seed=7"),
    ("lucky@3f2c1ab=random", "lucky", "3f2c1ab"),
    ("Zoë's bot=random", "Zoë's bot", None),
    ("alice=http://127.0.0.1:<port>", "alice", None),
    ("http://127.0.0.1:<port>", "127.0.0.1:<port>", None),
    ("127.0.0.1:<port>", "127.0.0.1:<port>", None),
    ("http://localhost:<port>/", "localhost:<port>", None),
    pytest.param("new=" + command(), "new", None, id="PORT"),
    pytest.param("new=" + command("--port", "{port}").replace("cmd:", "cmd:env -u PORT "),
                 "new", None, id="{port}"),
    pytest.param("mine@3f2c1ab=" + command("--version", "2"), "mine", "3f2c1ab", id="cmd version"),
    pytest.param("six=" + command("--host", "::1"), "six", None, id="::1", marks=needs_ipv6),
])
def test_way_of_naming(kings, mock, word, name, version):
    port = str(mock().port)
    game = kings.play(word.replace("<port>", port), "reference", "--grace", 0)
    assert (game["first"], game["first_version"]) == (name.replace("<port>", port), version)
    assert game["reason"] in ("capture", "trapped")


@pytest.mark.parametrize("host", ["127.0.0.7", pytest.param("::1", marks=needs_ipv6)])
def test_other_loopback_addresses(kings, mock, host):
    kings.play(mock(host=host).url, "reference", "--grace", 0)
    assert kings.faults() == []


def test_a_second_of_the_same_is_numbered_and_has_its_own_process(kings):
    game = kings.play("reference", "reference")
    assert (game["first"], game["second"]) == ("reference", "reference#2")
    assert kings.faults() == []
    assert len(list(kings.directory.glob("arena.db-logs/*.log"))) == 2


def test_settings_reach_the_strategy(kings):
    games = [kings.play(f"a=random:seed={seed}", "reference", "--seed", 1, "--size", 15)["moves"]
             for seed in (1, 1, 2)]
    assert games[0] == games[1] != games[2]


def test_replicas_play_at_the_same_time(kings, mock):
    replicas = [mock(), mock()]
    holds = [replica.hold() for replica in replicas]
    run = kings.start("run", f"twin={replicas[0].url},{replicas[1].url}", "reference", "random",
                      "--pairs", 2, "--timeout", 100_000, "--concurrency", 2)
    run.wait_until(lambda: all(hold.reached.is_set() for hold in holds), "both were in a game")
    for hold in holds:
        hold.release()
    run.finish()
    assert sum(len(replica.calls("start")) for replica in replicas) == 8
    assert kings.faults() == replicas[0].overlaps == replicas[1].overlaps == []


def test_a_fixed_port_means_one_instance(kings, mock):
    port = mock(asleep="refusing").port
    kings("run", "old=" + command(port=port), "reference", "--pairs", 2, "--instances", 3)
    assert len(processes_in(kings.log("old"))) == 1
    assert (len(kings.games()), kings.faults()) == (4, [])


def test_started_bots_are_awaited_logged_and_stopped(kings):
    slow = command().replace("cmd:", "cmd:sleep 0.3; ")
    kings("run", f"slow={slow}", "reference", "--pairs", 2, "--instances", 2, "--grace", 0)
    assert (len(kings.games()), kings.faults()) == (4, [])
    log = kings.log("slow") + kings.log("slow.2")
    assert log.count("/start") == 4
    wait_until(lambda: not any(map(is_running, processes_in(log))), "the bots to end")


def test_a_name_cannot_move_its_log(kings):
    kings.play("../../up=random", "reference")
    assert len(list(kings.directory.glob("arena.db-logs/*.log"))) == 2


@pytest.mark.parametrize("line, name", [
    ("./mybot --token abc.def", "mybot"),
    ("/opt/bots/mybot --host 10.0.0.7 --key ./secret a/b", "mybot"),
    ("TOKEN='s3cret' KEY='two words' mybot", "mybot"),
    ("python3 -u src/bot.py {port}", "bot.py"),
    ("/usr/bin/python3.11 'our bots/bot.py'", "bot.py"),
    ("mybot --key  ./secret", "mybot"),
    ("java -jar target/king.jar", "king.jar"),
    ("cd mine && exec ./start", "start"),
    ("'$BOT'", "cmd")])
def test_a_command_goes_by_its_file_and_never_by_an_argument(kings, line, name):
    plan = kings("run", f"cmd:{line}", "random", "--dry-run", "--json").json()
    assert {entrant["name"] for entrant in plan["entrants"]} == {name, "random"}
