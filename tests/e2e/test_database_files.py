"""A file that is not a sound database of ours is refused, and left byte for byte as it was."""
import contextlib
import random
import sqlite3

import pytest

PAGE = 4096
WRITERS = [["run", "reference", "random"], ["play", "reference", "random"], ["resume"]]
READERS = [["standings"], ["games"], ["show", "1"], ["tournaments"]]
NOTES = "CREATE TABLE notes (text); INSERT INTO notes VALUES ('mine');"


def files_in(directory):
    # A -shm file is only an index, which any reader of a write-ahead log rebuilds.
    return {path.name: path.read_bytes() if path.is_file() else None
            for path in directory.iterdir() if not path.name.endswith("-shm")}


def assert_refused(kings, message, code=2, commands=WRITERS + READERS):
    before = files_in(kings.directory)
    for words in commands:
        run = kings(*words, code=code)
        assert "arena.db" in run.stderr and message in run.stderr, words
        assert files_in(kings.directory) == before, words


def execute(path, script, crash=False):
    """With `crash`, leaves the files as a program killed at the script's end would."""
    with contextlib.closing(sqlite3.connect(path, isolation_level=None)) as connection:
        connection.executescript(script)
        left = files_in(path.parent) if crash else {}
    for name, content in left.items():
        if content is not None:
            (path.parent / name).write_bytes(content)


@pytest.fixture
def path(kings):
    return kings.directory / "arena.db"


@pytest.fixture
def ours(kings, path):
    kings("run", "reference", "random", "--pairs=20", "--sizes=8", "--openings=random", "--seed=1")
    return path


@pytest.mark.parametrize("script", [
    NOTES,
    "PRAGMA journal_mode = WAL;" + NOTES,
    "PRAGMA user_version = 1; CREATE TABLE games (id); CREATE TABLE tournaments (id);",
    "PRAGMA application_id = 42;",
], ids=["plain", "wal", "lookalike", "only_stamped"])
def test_another_programs_file(kings, path, script):
    execute(path, script)
    assert_refused(kings, "another program's")


@pytest.mark.parametrize("suffix, script", [
    ("-wal", "PRAGMA journal_mode = WAL;" + NOTES),
    ("-journal", NOTES + "PRAGMA cache_size = 1; BEGIN; INSERT INTO notes VALUES (zeroblob(1e6));"),
], ids=["wal", "journal"])
def test_another_programs_crash_is_not_recovered_for_it(kings, path, suffix, script):
    execute(path, script, crash=True)
    assert path.with_name(path.name + suffix).stat().st_size > 0
    assert_refused(kings, "another program's")


@pytest.mark.parametrize("crash", [False, True])
def test_a_newer_format(kings, ours, crash):
    execute(ours, "PRAGMA user_version = 999", crash)
    assert_refused(kings, "newer kings")


@pytest.mark.parametrize("content", [
    b"x", b"first,second,winner\n", random.Random(1).randbytes(3 * PAGE), bytes(2 * PAGE),
    b"SQLite format 3\0" + b"\xff" * PAGE,
], ids=["one_byte", "text", "noise", "zeros", "bad_header"])
def test_a_file_that_is_not_sqlite(kings, path, content):
    path.write_bytes(content)
    assert_refused(kings, "not a Kings Arena database")


def test_a_directory(kings, path):
    path.mkdir()
    assert_refused(kings, "cannot open")


def test_a_file_cut_short(kings, ours):
    ours.write_bytes(ours.read_bytes()[:-3 * PAGE])
    assert_refused(kings, "damaged", code=4)


@pytest.mark.parametrize("table, readers", [
    ("tournaments", READERS), ("moves", [["show", "1"]]), ("evidence", []),
])
def test_a_damaged_page(kings, ours, table, readers):
    """Whatever would write checks the whole file first. The others check what they read."""
    (root,) = kings.query("SELECT rootpage FROM sqlite_schema WHERE name = ?", table)
    with ours.open("r+b") as file:
        file.seek((root["rootpage"] - 1) * PAGE)
        file.write(b"\xff" * PAGE)
    assert_refused(kings, "damaged", code=4, commands=WRITERS + readers)


def test_only_playing_makes_a_database(kings):
    assert_refused(kings, "cannot open", commands=[["resume"], *READERS])


def test_an_empty_file_becomes_a_database(kings, path):
    path.touch()
    assert_refused(kings, "no games yet", commands=[["resume"], *READERS])
    kings("play", "reference", "random")
    assert len(kings.games()) == 1
