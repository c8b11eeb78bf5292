"""The ports that the referee chooses for the bots it starts."""
import socket

from interruptions import PATIENT, SMALL

# The first time, it tells its port and then fails, as if it could not bind.
UNLUCKY = ("cmd:if [ -e taken ]; then exec kings bot random --port $PORT; fi; "
           "echo $PORT > told; mv told port; until [ -e taken ]; do sleep 0.01; done; exit 1")


def test_a_bot_whose_port_is_taken_while_it_starts_gets_another(kings):
    referee = kings.start("run", f"unlucky={UNLUCKY}", "random", *SMALL, *PATIENT)
    port = kings.directory / "port"
    referee.wait_until(port.exists)
    with socket.socket() as squatter:
        squatter.bind(("127.0.0.1", int(port.read_text())))
        (kings.directory / "taken").touch()
        assert "unlucky lost its port to another program" in referee.finish().stderr
    assert len(kings.games()) == 2 and kings.faults() == []
