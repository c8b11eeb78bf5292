import pytest

pytest.register_assert_rewrite("driver", "events")

from driver import Kings  # noqa: E402
from mockbot import MockBot  # noqa: E402


@pytest.fixture
def mock():
    """Makes MockBots, and closes them after the test."""
    bots = []

    def make(**options):
        bots.append(MockBot(**options))
        return bots[-1]

    yield make
    for bot in bots:
        bot.close()


@pytest.fixture
def kings(tmp_path, mock):
    """Asks for `mock` so as to end first: a referee must not outlive the ports it talks to."""
    driver = Kings(tmp_path)
    yield driver
    driver.close()


@pytest.fixture
def dead_url(mock):
    """A URL that refuses connections, on a port that nothing else can take."""
    return mock(asleep="refusing").url
