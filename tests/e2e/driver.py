"""Runs the `kings` named by $KINGS in a test's own directory, and reads what it stored."""
import contextlib
import csv
import fcntl
import io
import json
import os
import pty
import re
import signal
import sqlite3
import struct
import subprocess
import termios
import threading
import time
import tty
import unicodedata
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
DATA = ROOT / "tests" / "data"
KINGS = os.path.abspath(os.environ.get("KINGS", ROOT / "build" / "kings"))
DEADLINE = 120  # seconds; only a failing test waits this long
SANITIZER_REPORT = re.compile(r"\w+Sanitizer|runtime error:")


def wait_until(condition, what="the condition"):
    """Returns the condition's first true value."""
    began = time.monotonic()
    while not (value := condition()):
        waited = time.monotonic() - began
        assert waited < DEADLINE, f"gave up waiting for {what}"
        time.sleep(min(0.01 + waited / 20, 0.04))  # asking often takes the cores from the referee
    return value


def control_codes(text):
    """What a terminal might act on, and bytes that were not UTF-8."""
    return {c for c in text if c not in "\n\t" and unicodedata.category(c) in ("Cc", "Cf", "Cs")}


def unwrapped(text):
    """On one line, so that a sentence is found wherever it was wrapped."""
    return " ".join(text.split())


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


class Run:
    """One `kings` process. `stdout` and `stderr` grow as it writes; on a terminal they are one."""

    def __init__(self, words, directory, env, terminal=False, stdin="", **popen):
        self.words, self.code = words, None
        self._out = bytearray()
        self._err = self._out if terminal else bytearray()
        pipes = [pty.openpty()] if terminal else [os.pipe(), os.pipe()]
        if terminal:
            tty.setraw(pipes[0][1])  # so that newlines arrive as they were written
            fcntl.ioctl(pipes[0][1], termios.TIOCSWINSZ, struct.pack("4H", 40, 100, 0, 0))
        self.process = subprocess.Popen(words, cwd=directory, env=env, stdin=subprocess.PIPE,
                                        stdout=pipes[0][1], stderr=pipes[-1][1], **popen)
        self.pid = self.process.pid
        self._readers = []
        for (ours, theirs), into in zip(pipes, [self._out, self._err]):
            os.close(theirs)
            self._readers.append(threading.Thread(target=self._read, args=[ours, into]))
            self._readers[-1].daemon = True
            self._readers[-1].start()
        with contextlib.suppress(BrokenPipeError), self.process.stdin:
            self.process.stdin.write(stdin.encode())

    @staticmethod
    def _read(descriptor, into):
        with contextlib.suppress(OSError):  # a terminal ends with EIO
            while data := os.read(descriptor, 65536):
                into += data
        os.close(descriptor)

    @property
    def stdout(self):
        return bytes(self._out).decode(errors="surrogateescape")

    @property
    def stderr(self):
        return bytes(self._err).decode(errors="surrogateescape")

    def json(self):
        return json.loads(self.stdout)

    def csv(self):
        return list(csv.DictReader(io.StringIO(self.stdout)))

    def wait_until(self, condition, what="the condition"):
        """Like the function, but fails at once if this process ends first."""
        def check():
            was_over = not any(reader.is_alive() for reader in self._readers)
            value = condition()
            assert value or not was_over, f"kings ended before {what}:\n{self.stderr}"
            return value
        return wait_until(check, what)

    def wait_for(self, pattern):
        """Returns the match, once standard error has one."""
        return self.wait_until(lambda: re.search(pattern, self.stderr, re.M), repr(pattern))

    def signal(self, number):
        self.process.send_signal(number)

    def finish(self, code=0):
        """Waits for the end and checks the exit code: negative for a signal, None for any."""
        for reader in self._readers:
            reader.join(DEADLINE)
            assert not reader.is_alive(), f"{self.words} did not end:\n{self.stderr[-4000:]}"
        self.code = self.process.wait(DEADLINE)
        assert not SANITIZER_REPORT.search(self.stderr), self.stderr
        assert code in (None, self.code), f"{self.words} gave {self.code}:\n{self.stderr[-4000:]}"
        return self


class Kings:
    """kings("run", ...) runs to the end; kings.start("run", ...) does not wait."""

    def __init__(self, directory):
        self.directory = Path(directory)
        self.runs = []
        self.env = {key: value for key, value in os.environ.items()
                    if key != "NO_COLOR" and not key.lower().endswith("_proxy")}
        self.env.update(TERM="xterm", PATH=f"{os.path.dirname(KINGS)}:{os.environ['PATH']}")

    def start(self, *words, env=None, prefix=(), **options):
        """`prefix` is a command to run it under. Other options are Run's, then Popen's."""
        words = [str(word) for word in (*prefix, KINGS, *words)]
        self.runs.append(Run(words, self.directory, {**self.env, **(env or {})}, **options))
        return self.runs[-1]

    def __call__(self, *words, code=0, **options):
        return self.start(*words, **options).finish(code)

    def shell(self, line, code=0):
        """Runs a line as if pasted into a shell, with `kings` on the path."""
        self.runs.append(Run(["/bin/sh", "-c", line], self.directory, self.env))
        return self.runs[-1].finish(code)

    def query(self, sql, *parameters, db="arena.db"):
        """Rows as dictionaries; none while the database is still to be made."""
        path = self.directory / db
        if not path.exists():
            return []
        with contextlib.closing(sqlite3.connect(path, timeout=DEADLINE)) as connection:
            if not connection.execute("PRAGMA user_version").fetchone()[0]:
                return []
            connection.row_factory = sqlite3.Row
            return [dict(row) for row in connection.execute(sql, parameters)]

    def execute(self, script, db="arena.db"):
        """Changes the database behind the referee's back."""
        with contextlib.closing(sqlite3.connect(self.directory / db, timeout=DEADLINE)) as database:
            database.executescript(script)

    def dump(self, db="arena.db"):
        with contextlib.closing(sqlite3.connect(self.directory / db)) as database:
            return list(database.iterdump())

    def games(self, db="arena.db"):
        return self.query("SELECT * FROM game_history ORDER BY id", db=db)

    def faults(self, db="arena.db"):
        return self.query("SELECT * FROM faults ORDER BY game", db=db)

    def outcomes(self, db="arena.db"):
        """The games without ids, times or order, to compare two runs by."""
        return self.query("SELECT first, second, pair, size, first_start, second_start, moves, "
                          "winner, reason, repeat FROM game_history ORDER BY 1, 2, 3", db=db)

    def play(self, *words, **options):
        """Plays one game, and returns its row of game_history."""
        self("play", *words, **options)
        return self.games()[-1]

    def log(self, name, db="arena.db"):
        return (self.directory / f"{db}-logs" / f"{name}.log").read_text(errors="replace")

    def close(self):
        """Ends what is still running, and fails on any sanitizer report."""
        for run in self.runs:
            run.signal(signal.SIGCONT)
            run.signal(signal.SIGTERM)
        try:
            for run in self.runs:
                run.finish(None)
        finally:
            for run in self.runs:
                run.process.kill()
        for log in self.directory.glob("**/*-logs/*.log"):
            text = log.read_text(errors="replace")
            assert not SANITIZER_REPORT.search(text), f"{log}:\n{text}"
