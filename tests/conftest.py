import shutil
import signal

import pytest

pytest.register_assert_rewrite("driver", "events", "hosting", "interruptions", "manual", "webapi")

from driver import Kings  # noqa: E402
from mockbot import MockBot  # noqa: E402
from webapi import play_season  # noqa: E402

# A shell that starts the tests in the background has them ignore Ctrl-C, as would all they start.
signal.signal(signal.SIGINT, signal.default_int_handler)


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


@pytest.fixture(scope="session")
def played_season(tmp_path_factory):
    driver = Kings(tmp_path_factory.mktemp("season"))
    try:
        play_season(driver)
    finally:
        driver.close()
    return driver.directory / "arena.db"


@pytest.fixture
def season(kings, played_season):
    """`kings`, with its own copy of the database of play_season()."""
    shutil.copy(played_season, kings.directory)
    return kings
