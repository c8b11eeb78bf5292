"""`make solver-speed`: 7x7 from the corners, by this build and by the first release, in one run."""
import json
import os
import statistics
import subprocess
import sys
import time

BAR = 5
MEMORY_MIB = 4096


def seconds(kings, *options):
    began = time.monotonic()
    words = [kings, "solve", "--size", "7", "--memory", str(MEMORY_MIB), "--json", *options]
    found = json.loads(subprocess.run(words, check=True, capture_output=True).stdout)
    assert found["value"] == "loss"
    taken = time.monotonic() - began
    print(f"{kings} {' '.join(options)}: {taken:.2f} s, {found['nodes'] / 1e6:.1f} million nodes")
    return taken


def main():
    new, old = sys.argv[1:]
    before = seconds(old)
    alone = seconds(new, "--concurrency", "1")
    together = statistics.median(seconds(new) for _ in range(5))
    print(f"{before / alone:.1f} times as fast on one core, and {before / together:.1f} times on "
          f"{os.cpu_count()} (bar: {BAR})")
    return before / together < BAR


if __name__ == "__main__":
    sys.exit(main())
