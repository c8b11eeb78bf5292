"""Reading needs no write access, and leaves nothing in the way of the database's owner."""
import contextlib
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from driver import DATA, KINGS, Kings, Run
from events import kill, reach, states
from interruptions import PATIENT, SMALL, announced
from webapi import Server

OWNER, GUEST = 61001, 61002
READERS = [["standings"], ["games"], ["show", "2"], ["tournaments"], ["actions"], ["verify"]]
IS_ROOT = os.geteuid() == 0
needs_two_users = pytest.mark.skipif(not IS_ROOT, reason="only root can act as two users")


class User(Kings):
    """Runs as that user if the tests run as root, since no permission binds root."""

    def __init__(self, directory, uid):
        super().__init__(directory)
        self.identity = dict(user=uid, group=uid, extra_groups=[]) if IS_ROOT else {}

    def spawn(self, *words):
        self.runs.append(Run([str(word) for word in words], self.directory, self.env,
                             **self.identity))
        return self.runs[-1]

    def start(self, *words):
        return self.spawn(self.directory.parent / "kings", *words)


@pytest.fixture
def folder():
    """Open to all, with a copy of the program above it. Its name needs escaping in a URI."""
    with tempfile.TemporaryDirectory() as top:
        os.chmod(top, 0o755)
        shutil.copy(KINGS, Path(top, "kings"))
        folder = Path(top, "100% shared?#")
        folder.mkdir()
        folder.chmod(0o777)
        yield folder


@pytest.fixture
def owner(folder, mock):
    with contextlib.closing(User(folder, OWNER)) as user:
        yield user


@pytest.fixture
def guest(folder):
    with contextlib.closing(User(folder, GUEST)) as user:
        yield user


@pytest.fixture(params=["current", "older"])
def database(request, folder, played_season):
    path = folder / "arena.db"
    shutil.copyfile(played_season if request.param == "current" else DATA / "format-1.sqlite", path)
    path.chmod(0o644)
    if IS_ROOT:
        os.chown(path, OWNER, OWNER)
    return path


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def answers(kings, **options):
    return [kings(*words, **options).stdout for words in READERS]


def start_held_run(owner, mock):
    """With three games that are only in the log."""
    bot = mock()
    hold = bot.hold(on="start", nth=4)
    run = owner.start("run", "slow=" + bot.url, "random", "--pairs=4", *SMALL, *PATIENT)
    reach(run, hold)
    run.wait_until(lambda: len(announced(run)) == 3)
    return run, hold


@pytest.mark.parametrize("locked", ["folder", "file"])
def test_a_read_only_folder_or_file(owner, folder, database, locked):
    expected, before = answers(owner), contents(folder)
    (folder if locked == "folder" else database).chmod(0o555)
    assert answers(owner) == expected
    assert Server(owner, "--create")("standings")["games"] > 0
    assert "Permission denied" in owner("play", "reference", "random", code=4).stderr
    assert contents(folder) == before
    folder.chmod(0o777)


def test_a_read_without_locks_fails_if_the_file_changes(owner, folder):
    owner("run", "reference", "random", "--pairs=200", *SMALL)
    (folder / "arena.db").chmod(0o444)
    # The listing is longer than a pipe holds, so kings is still reading when the file is touched.
    run = owner.spawn("sh", "-c", "{ ../kings games --json; echo exit $? >&2; } | "
                      "{ head -c 1; touch arena.db; cat; }").finish()
    assert "changed while it was being read" in run.stderr and "exit 4" in run.stderr


def test_a_read_only_mount(kings, folder, database):
    script = 'mount --bind "$0" "$0" && mount -o remount,bind,ro "$0" && cd "$0" && exec "$@"'
    prefix = ["unshare", "--mount", *([] if IS_ROOT else ["--map-root-user"]),
              "sh", "-c", script, folder]
    if subprocess.run([*prefix, "true"], capture_output=True).returncode != 0:
        pytest.skip("this machine allows no mount namespace")
    shutil.copy(database, kings.directory)
    assert answers(kings, prefix=prefix) == answers(kings)
    kings("report", "--out", kings.directory / "page.html", prefix=prefix)
    assert "Read-only file system" in kings("resume", prefix=prefix, code=4).stderr


@needs_two_users
def test_a_guest_leaves_nothing_in_a_shared_folder(owner, guest, folder, database):
    before = contents(folder)
    assert answers(guest) == answers(owner)
    guest("resume", code=4)
    api = Server(guest)
    total = api("games")["total"]
    assert contents(folder) == before
    run = owner("run", "reference", "random", *SMALL)
    api.run.wait_until(lambda: api("games")["total"] == total + len(announced(run)))
    assert {path.stat().st_uid for path in folder.iterdir()} == {OWNER}


@needs_two_users
def test_a_guest_follows_a_live_run(owner, guest, folder, mock):
    run, hold = start_held_run(owner, mock)
    api = Server(guest)
    assert api("games")["total"] == guest("standings", "--json").json()["games"] == 3
    assert list(states(guest).values()) == ["running"]
    hold.release()
    run.finish()
    assert api("games")["total"] == 8
    owner("play", "reference", "random")
    assert {path.stat().st_uid for path in folder.iterdir()} == {OWNER}


@pytest.mark.parametrize("has_index", [True, False])
def test_the_log_of_a_killed_run_is_read_too(owner, guest, folder, mock, has_index):
    kill(start_held_run(owner, mock)[0])
    if not has_index:
        (folder / "arena.db-shm").unlink()
    for path in folder.iterdir():
        path.chmod(0o555)
    before = contents(folder)
    assert guest("standings", "--json").json()["games"] == 3
    assert contents(folder) == before


@needs_two_users
def test_what_another_users_sqlite_leaves_is_cleared_or_named(owner, guest, folder, database):
    query = "import sqlite3; sqlite3.connect('arena.db').execute('SELECT * FROM faults')"
    guest.spawn(sys.executable, "-c", query).finish()
    assert (folder / "arena.db-wal").stat().st_uid == GUEST
    folder.chmod(0o1777)  # now only its owner may delete a file
    assert f"arena.db-wal belongs to user {GUEST}" in owner("resume", code=4).stderr
    folder.chmod(0o777)
    owner("resume")


def test_a_slow_reader_does_not_hold_up_a_referee(season):
    with contextlib.closing(sqlite3.connect(season.directory / "arena.db")) as reader:
        reader.executescript("BEGIN; SELECT count(*) FROM game_history")
        run = season("run", "reference", "random", *SMALL)
        assert reader.in_transaction and announced(run)
