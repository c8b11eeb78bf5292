"""Measures `kings serve` on a large database: each route's CPU time, and then crowds of viewers.

    python3 tests/bench/grow.py big.db --games 1000000 --bots 1000 --with-moves 20000
    python3 tests/bench/viewers.py big.db

It adds a tournament to the database, so that the pages have something to follow.
"""
import asyncio
import http.client
import os
import re
import resource
import socket
import subprocess
import sys
import time
from pathlib import Path

KINGS = os.environ.get("KINGS", "build/kings")
PAGES, SECONDS = 1000, 10
# What the standings view asks for in each second in which there is news.
POLL = ["tournaments", "standings?tournament=grown", "games?tournament=grown&limit=4"]


class Server:
    def __init__(self, database):
        self.process = subprocess.Popen([KINGS, "serve", "--port=0", "--db", database],
                                        stderr=subprocess.PIPE, text=True)
        self.address = "127.0.0.1", int(re.search(r":(\d+)/", self.process.stderr.readline())[1])

    def cpu(self):
        """In seconds, of all its threads, from the kernel's CPU clock for the process."""
        return time.clock_gettime(~self.process.pid << 3 | 2)

    def memory(self):
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        now, peak = (int(re.search(key + r":\s*(\d+)", status)[1]) for key in ("VmRSS", "VmHWM"))
        return f"{now / 1000:.0f} MB, at most {peak / 1000:.0f} MB"

    def get(self, route):
        """Returns the seconds that it took."""
        start = time.monotonic()
        connection = http.client.HTTPConnection(*self.address)
        connection.request("GET", "/api/" + route)
        response = connection.getresponse()
        assert response.read() and response.status == 200, route
        connection.close()
        return time.monotonic() - start

    def measure(self, route):
        before = self.cpu()
        self.get(route)
        print(f"{route:45}{1000 * (self.cpu() - before):9.1f} ms of CPU")


def request(route):
    return f"GET /api/{route} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode()


def beside_crowd(server, name, requests):
    crowd = [socket.create_connection(server.address) for _ in requests]
    for client, text in zip(crowd, requests):
        client.sendall(text)
    print(f"a page beside {name}: {1000 * server.get('games?limit=49'):.0f} ms")
    for client in crowd:
        client.close()


async def view(server, delay, latencies):
    await asyncio.sleep(delay)
    reader, writer = await asyncio.open_connection(*server.address, limit=1 << 20)
    for _ in range(SECONDS):
        second = asyncio.create_task(asyncio.sleep(1))
        for route in POLL:
            start = time.monotonic()
            writer.write(request(route))
            head = await reader.readuntil(b"\r\n\r\n")
            assert head.startswith(b"HTTP/1.1 200")
            await reader.readexactly(int(re.search(rb"Content-Length: (\d+)", head)[1]))
            latencies.append(time.monotonic() - start)
        await second
    writer.close()


async def open_pages(server, database):
    slow = "reference", "random", "--pairs=100000", "--concurrency=1"
    referee = subprocess.Popen(["nice", "-n19", KINGS, "run", *slow, "--db", database],
                               stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    latencies, before = [], server.cpu()
    try:
        await asyncio.gather(*(view(server, n / PAGES, latencies) for n in range(PAGES)))
    finally:
        referee.terminate()
        referee.wait()
    latencies.sort()
    median, high = (1000 * latencies[int(share * len(latencies))] for share in (0.5, 0.99))
    print(f"{PAGES} open pages: median {median:.0f} ms, 99% within {high:.0f} ms, "
          f"{server.cpu() - before:.1f} s of CPU; {server.memory()}")


def main(database):
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    server = Server(database)
    try:
        print(f"starting: {server.cpu():.2f} s of CPU; {server.memory()}")
        for route in ("standings?tournament=grown standings?tournament=grown tournaments game?id=5 "
                      "career?name=bot-7 bot?bot=bot-7 bot?bot=bot-8&tournament=grown games "
                      "games?bot=bot-9 games?bot=bot-10&tournament=grown games?limit=500 "
                      "games?reason=fault standings").split():
            server.measure(route)
        print(server.memory())
        asyncio.run(open_pages(server, database))
        beside_crowd(server, "300 slow readers",
                     [request(f"games?limit=500&before={10 ** 9 + n}") for n in range(300)])
        beside_crowd(server, "1,100 idle connections", [b""] * 1100)
        print(server.memory())
    finally:
        server.process.terminate()
        server.process.wait()


if __name__ == "__main__":
    main(sys.argv[1])
