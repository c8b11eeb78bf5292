"""Runs a test in network and mount namespaces of its own, which have nothing but loopback."""
import functools
import os
import subprocess
import sys
from pathlib import Path

import pytest

from driver import DEADLINE, ROOT

UNSHARE = ["unshare", "--map-root-user", "--net", "--mount"]
INSIDE = "KINGS_TEST_NAMESPACE"


def set_kernel(name, value):
    assert INSIDE in os.environ, "this would change the real machine"
    Path("/proc/sys", *name.split(".")).write_text(value)


def replace_file(path, substitute):
    assert INSIDE in os.environ, "this would change the real machine"
    subprocess.run(["mount", "--bind", substitute, path], check=True)


def isolated(test):
    """The mocks must be inside too, so the test is run again by a pytest of its own."""
    @functools.wraps(test)
    def run(**fixtures):
        if INSIDE in os.environ:
            # The ports here are not the outside's, so neither are the referees' locks on them.
            lock = fixtures["kings"].directory / "endpoints.lock"
            lock.touch()
            fixtures["kings"]("play", "random", "random", "--db=first.db")  # makes the real one
            replace_file("/tmp/kings-endpoints.lock", lock)
            return test(**fixtures)
        if subprocess.run([*UNSHARE, "true"], capture_output=True).returncode != 0:
            pytest.skip("this machine allows no new namespace")
        name = os.environ["PYTEST_CURRENT_TEST"].rpartition(" ")[0]
        script = 'PATH=$PATH:/usr/sbin ip link set lo up && exec "$@"'
        inner = subprocess.run(
            [*UNSHARE, "sh", "-c", script, "sh", sys.executable, "-B", "-m", "pytest", "-n0",
             f"--basetemp={fixtures['kings'].directory / 'inside'}", name],
            cwd=ROOT, env={**os.environ, INSIDE: "1"}, capture_output=True, text=True,
            timeout=3 * DEADLINE)
        assert inner.returncode == 0 and "1 passed" in inner.stdout, inner.stdout + inner.stderr
    return run
