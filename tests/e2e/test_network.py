"""A network that fails on our side: no local port, no IPv6, a name server that never answers."""
import contextlib
import socket

import pytest

from interruptions import PATIENT, SMALL
from namespaces import isolated, replace_file, set_kernel

SHORT = "short of sockets or ports"


def write_hosts(kings, text):
    (kings.directory / "hosts").write_text(text)
    replace_file("/etc/hosts", kings.directory / "hosts")


@contextlib.contextmanager
def no_port_to(bot):
    """Holds every local port from which the bot could be reached."""
    set_kernel("net.ipv4.ip_local_port_range", "61000 61003")
    with contextlib.ExitStack() as stack:
        for _ in range(4):
            stack.enter_context(socket.create_connection((bot.host, bot.port)))
        with pytest.raises(OSError, match="Cannot assign requested address"):
            socket.create_connection((bot.host, bot.port))
        yield
        set_kernel("net.ipv4.ip_local_port_range", "40000 60000")


@pytest.mark.parametrize("host", ["127.0.0.1", "both"])
@isolated
def test_a_bot_that_we_have_no_port_for_is_not_absent(kings, mock, host):
    """The name `both` has an address that refuses us, as well as the one that we cannot try."""
    write_hosts(kings, "::1 both\n127.0.0.1 both\n")
    bot = mock()
    with no_port_to(bot):
        run = kings.start("play", f"bot={host}:{bot.port}", "reference", "--grace=0")
        run.wait_for(SHORT)
        assert bot.requests == []
    assert "absent" not in run.finish().stderr
    assert len(kings.games()) == 1 and kings.faults() == []


@isolated
def test_a_game_that_runs_out_of_ports_is_played_again(kings, mock):
    bot = mock()
    held = bot.hold(nth=2)
    run = kings.start("play", bot.url, "reference", *PATIENT)
    run.wait_until(held.reached.is_set)
    with no_port_to(bot):
        held.release()
        run.wait_for(SHORT)
    run.finish()
    assert len(bot.calls("start")) == 2 and len(kings.games()) == 1 and kings.faults() == []


@isolated
def test_a_machine_without_ipv6_is_not_short_of_ports(kings, mock):
    """Both give the same errno."""
    set_kernel("net.ipv6.conf.lo.disable_ipv6", "1")
    write_hosts(kings, "::1 both\n127.0.0.1 both\n")
    for address in "[::1]:8080", f"both:{mock(asleep='refusing').port}":
        assert SHORT not in kings("play", f"a={address}", "reference", "--grace=0").stderr
    assert [fault["reason"] for fault in kings.faults()] == ["absent"] * 2


@isolated
def test_slow_look_ups_hold_up_neither_other_names_nor_the_exit(kings, mock):
    """Thirty names leave /etc/hosts, for a name server that stays silent for 150 s."""
    lost = [f"lost{number}" for number in range(30)]
    bots = {name: mock(asleep="refusing") for name in [*lost, "found"]}
    write_hosts(kings, "".join(f"127.0.0.1 {name}\n::1 {name}\n" for name in bots))
    (kings.directory / "resolv").write_text("nameserver 127.0.0.1\noptions timeout:30 attempts:5\n")
    replace_file("/etc/resolv.conf", kings.directory / "resolv")
    with socket.socket(type=socket.SOCK_DGRAM) as server:
        server.bind(("127.0.0.1", 53))
        server.settimeout(20)
        run = kings.start("run", "reference", *(f"{name}:{bot.port}" for name, bot in bots.items()),
                          "--format=gauntlet", "--pairs=1", *SMALL, *PATIENT)
        run.wait_for("nothing else is left")
        (kings.directory / "hosts").write_text("127.0.0.1 found\n::1 found\n")
        asked = set()
        while len(asked) < len(lost):
            question = server.recv(512)
            asked |= {question[13:13 + question[12]].decode()} & set(lost)
        bots["found"].wake()
        run.wait_until(lambda: len(kings.games()) == 2)
        run.process.terminate()
        run.finish(143)
    assert kings.faults() == []
