"""Measures each claim of docs/performance.md beside its baseline, as a ratio of medians.

    make bench                  all of them
    make bench ONLY='cpu rate'  some
"""
import contextlib
import json
import os
import random
import re
import resource
import selectors
import shutil
import signal
import socket
import sqlite3
import ssl
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections import namedtuple
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from certificates import self_signed
from crowd import Crowd
from driver import Kings
from grow import KINGS, grow, grow_ladder, grow_league, ladder_meetings
from hosting import Event
from mockbot import MockBot
from webapi import Server

TOOLS = Path(KINGS).parent / "tests" / "bench"
REPEATS = 5
PEAK_OF_CHILD = ("import os, sys; child = os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ); "
                 "print(os.wait4(child, 0)[2].ru_maxrss / 1024)")
Cost = namedtuple("Cost", "cpu wall megabytes")
missed = []


def report(work, ours, baseline, figure, bar, unit="×"):
    if figure > bar:
        missed.append(work)
    print(f"{work:<44} {ours:>12} {baseline:>22} {figure:7.2f} {unit:<2} "
          f"{'within' if figure <= bar else 'MISSES'} {bar:g}", flush=True)


def start(*words, stdout=subprocess.DEVNULL):
    return subprocess.Popen([str(word) for word in words], stdout=stdout, stderr=subprocess.DEVNULL)


def cost(*words, stdout=subprocess.DEVNULL):
    began = time.monotonic()
    process = start(*words, stdout=stdout)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    assert process.returncode == 0, f"{words[:4]} gave {process.returncode}"
    return Cost(usage.ru_utime + usage.ru_stime, time.monotonic() - began, usage.ru_maxrss / 1024)


def medians(*measures, repeats=REPEATS):
    """Takes turns, so that a change in the machine's mood hits all alike."""
    rows = [[measure() for measure in measures] for _ in range(repeats)]
    return [statistics.median(column) for column in zip(*rows)]


def ask(sql, db="bench.db"):
    with contextlib.closing(sqlite3.connect(db)) as connection:
        return connection.execute(sql).fetchall()


def value(sql, db="bench.db"):
    return ask(sql, db)[0][0]


@contextlib.contextmanager
def swarm(*groups):
    """Gives the process, with `ports`; afterwards `delays` has its median and 99th percentile."""
    with subprocess.Popen([TOOLS / "swarm", *groups], stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE, text=True) as bots:
        bots.ports = bots.stdout.readline().split()
        yield bots
        bots.delays = [int(word) / 1000 for word in bots.communicate()[0].split()]


def urls(ports):
    return [f"b{port}=http://127.0.0.1:{port}" for port in ports]


def replicas(name, ports):
    return f"{name}=" + ",".join(f"127.0.0.1:{port}" for port in ports)


def run(*words):
    for path in Path().glob("bench.db*"):
        shutil.rmtree(path) if path.is_dir() else path.unlink()
    return [KINGS, "run", "--db=bench.db", "--seed=1", "--openings=random", *words]


def expect_no_faults():
    assert value("SELECT count(*) FROM faults") == 0, ask("SELECT * FROM faults LIMIT 3")


def referee_per_move(style, games_at_once, pairs):
    with swarm(f"{2 * games_at_once}:0:{style}") as bots:
        cpu = cost(*run(replicas("a", bots.ports[::2]), replicas("b", bots.ports[1::2]),
                        f"--pairs={pairs}")).cpu
    expect_no_faults()
    return 1e6 * cpu / value("SELECT sum(plies) FROM game_history")


def curl_per_request(style, requests):
    with swarm(f"32:0:{style}") as bots:
        bases = [f"http://127.0.0.1:{port}" for port in bots.ports]
        return 1e6 * cost(TOOLS / "bare_curl", requests, style, *bases).cpu / requests


def wrk_per_request():
    with swarm("1:0:keep") as bots, open("wrk.txt", "w") as output:
        cpu = cost("wrk", "-t1", "-c16", "-d1s", f"http://127.0.0.1:{bots.ports[0]}/play?m=7%7C7",
                   stdout=output).cpu
    return 1e6 * cpu / int(re.search(r"(\d+) requests in", Path("wrk.txt").read_text())[1])


def bench_cpu():
    ours, curl, wrk = medians(lambda: referee_per_move("keep", 16, 600),
                              lambda: curl_per_request("keep", 100000), wrk_per_request)
    report("CPU a move, keep-alive", f"{ours:.1f} µs", f"libcurl {curl:.1f} µs", ours / curl, 1.25)
    report("CPU a move, keep-alive", f"{ours:.1f} µs", f"wrk {wrk:.1f} µs", ours / wrk, 3.3)


def bench_classic():
    ours, curl = medians(lambda: referee_per_move("close", 16, 200),
                         lambda: curl_per_request("close", 35000))
    report("CPU a move, a connection a request", f"{ours:.1f} µs", f"libcurl {curl:.1f} µs",
           ours / curl, 1.25)


def bench_https():
    """The CA file is as large as the system's. Both sides ask the same eight mock bots."""
    tls = self_signed(Path("bot.pem"))
    system = Path(ssl.get_default_verify_paths().cafile).read_text()
    Path("ca.pem").write_text(system + Path("bot.pem").read_text())
    os.environ["CA_FILE"] = "ca.pem"
    for style, pairs, requests in ("keep", 200, 30000), ("close", 40, 6000):
        with contextlib.ExitStack() as stack:
            bases = [stack.enter_context(contextlib.closing(MockBot(
                tls=tls, keepalive=style == "keep"))).url for _ in range(8)]

            def referee():
                cpu = cost(*run("a=" + ",".join(bases[:4]), "b=" + ",".join(bases[4:]),
                                f"--pairs={pairs}", "--ca-file=ca.pem")).cpu
                expect_no_faults()
                return 1e6 * cpu / value("SELECT sum(plies) FROM game_history")

            def bare():
                return 1e6 * cost(TOOLS / "bare_curl", requests, style, *bases).cpu / requests

            ours, curl = medians(referee, bare, repeats=3)
        report(f"CPU a move over HTTPS, {style}", f"{ours:.0f} µs", f"libcurl {curl:.0f} µs",
               ours / curl, 1.5)


def cpu_so_far(pid):
    """Of all its threads, from the scheduler's own count."""
    return sum(int(path.read_text().split()[0])
               for path in Path(f"/proc/{pid}/task").glob("*/schedstat")) / 1e9


@contextlib.contextmanager
def running(words):
    with start(*words) as referee:
        try:
            yield referee
        finally:
            referee.send_signal(signal.SIGINT)


def await_games(referee, count):
    """Returns the number of plies stored by then."""
    while True:
        assert referee.poll() is None, "the referee ended early"
        with contextlib.suppress(sqlite3.OperationalError):
            if os.path.exists("bench.db") and (value("SELECT max(id) FROM games") or 0) >= count:
                return value("SELECT sum(plies) FROM games")
        time.sleep(0.05)


def fast_game_per_move(slow_games):
    """In a Swiss round every game is played at once. Slow bots think for most of the limit."""
    def words(ports):
        return run(*(f"b{number}=127.0.0.1:{port}" for number, port in enumerate(ports)),
                   "--format=swiss", "--rounds=1", "--pairs=20000")

    with swarm("2:0:keep", *[f"{2 * slow_games}:2500:keep"] * (slow_games > 0)) as bots:
        # The lot goes by name, and pairs the first two drawn: give those the fast ports.
        drawn = json.loads(subprocess.check_output([*words(bots.ports), "--dry-run", "--json"]))
        port_of = {entrant["name"]: port for entrant, port in zip(drawn["entrants"], bots.ports)}
        with running(words(port_of[f"b{n}"] for n in range(len(port_of)))) as referee:
            plies, cpu = await_games(referee, 100), cpu_so_far(referee.pid)
            plies = await_games(referee, 1600) - plies
            cpu = cpu_so_far(referee.pid) - cpu
    expect_no_faults()
    return 1e6 * cpu / plies


def bench_crowd():
    crowded, alone = medians(lambda: fast_game_per_move(500), lambda: fast_game_per_move(0),
                             repeats=3)
    report("CPU a move beside 500 waiting games", f"{crowded:.1f} µs", f"alone {alone:.1f} µs",
           crowded / alone, 1.5)


def round_robin_times():
    """A mixed field, so that games differ in length."""
    with swarm("25:5:keep", "24:5:keep:random") as bots:
        wall = cost(*run(*urls(bots.ports), "--pairs=1", "--sizes=8", "--openings=corners")).wall
    expect_no_faults()
    return wall, value("""
        WITH spans AS (SELECT first, second, (julianday(ended_at) - julianday(started_at)) * 86400
                       AS seconds FROM game_history)
        SELECT max(total) FROM (SELECT sum(seconds) AS total FROM (SELECT first AS bot, seconds
            FROM spans UNION ALL SELECT second, seconds FROM spans) GROUP BY bot)""")


def bench_wall():
    wall, busiest = round_robin_times()
    report("Wall time of a 49-bot round-robin", f"{wall:.1f} s", f"busiest bot {busiest:.1f} s",
           wall / busiest, 1.15)


def bench_timing():
    with swarm("400:50:keep") as bots:
        cost(*run(replicas("a", bots.ports[::2]), replicas("b", bots.ports[1::2]), "--pairs=200",
                  "--sizes=8"))
    expect_no_faults()
    times = [row[0] for row in ask("SELECT reply_ms FROM move_history ORDER BY 1")]
    for name, ours, true, bar in [("median", times[len(times) // 2], bots.delays[0], 2),
                                  ("99th percentile", times[-1 - len(times) // 100],
                                   bots.delays[1], 10)]:
        report(f"Reply time, 200 games, {name}", f"{ours:.2f} ms", f"true {true:.2f} ms",
               abs(ours - true), bar, "ms")


def bench_sim():
    """The bar is a hundredth of the time a game."""
    def per_game(pairs, *words):
        return 1e6 * cost(*words, "reference", "reference", f"--pairs={pairs}").wall / (2 * pairs)
    sim, http = medians(lambda: per_game(100000, KINGS, "sim"), lambda: per_game(400, *run()))
    report("Wall time a game in sim", f"{sim:.1f} µs", f"run {http:.0f} µs", 100 * sim / http, 1,
           "%")


def bench_rate():
    chance = random.Random(1)
    strengths = [chance.gauss(0, 200) for _ in range(1000)]
    with open("results.csv", "w") as file:
        print("first,second,winner", file=file)
        for _ in range(1000000):
            a, b = chance.sample(range(1000), 2)
            won = chance.random() < 1 / (1 + 10 ** ((strengths[b] - strengths[a] - 30) / 400))
            print(f"bot-{a},bot-{b},bot-{a if won else b}", file=file)
    ours, sqlite = medians(lambda: cost(KINGS, "rate", "results.csv", "--json").cpu,
                           lambda: cost("sqlite3", ":memory:", ".import --csv results.csv t").cpu)
    report("CPU to rate a million games", f"{ours:.2f} s", f"sqlite3 import {sqlite:.2f} s",
           ours / sqlite, 2)


def bench_history():
    """Both hold a finished round-robin of 101 bots, so `resume` checks all and plays nothing."""
    for db, games in ("small.db", 101000), ("large.db", 1010000):
        grow(db, games, 101, with_moves=games // 50)
    for words, bar in (["standings"], 12), (["resume"], 12), (["games"], 12), (["show"], 1.2):
        def timer(db, game):
            return lambda: cost(KINGS, *words, *[game] * (words == ["show"]), "--db", db).wall
        large, small = medians(timer("large.db", 1010000), timer("small.db", 101000),
                               repeats=21 if words == ["show"] else 3)
        report(f"{words[0]}, a million games", f"{large:.3f} s", f"100,000: {small:.3f} s",
               large / small, bar)


def peak_megabytes(pid):
    return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024


def bench_memory():
    with swarm("1000:0:keep") as bots, running(run(*urls(bots.ports), "--sizes=9",
                                                   "--pairs=8")) as referee:
        await_games(referee, 10000)
        early = peak_megabytes(referee.pid)
        await_games(referee, 50000)
        late = peak_megabytes(referee.pid)
    expect_no_faults()
    report("Peak memory, 1,000 bots, at 50,000 games", f"{late:.0f} MB", "", late, 256, "MB")
    report("Peak memory, 1,000 bots, at 50,000 games", f"{late:.0f} MB",
           f"at 10,000: {early:.0f} MB", late / early, 1.1)
    games, plies = ask("SELECT count(*), sum(plies) FROM games")[0]
    moves = value("SELECT sum(pgsize) FROM dbstat WHERE name = 'moves'")
    size = (os.path.getsize("bench.db") - moves) / games + 60 * moves / plies
    report("Disk for a 60-move game", f"{size:.0f} B", "", size / 1000, 1.5, "KB")


def bench_report():
    def peak_and_size(bots):
        grow(f"{bots}.db", bots * (bots - 1), bots, with_moves=20000)
        # A child's rusage would count our own memory, which growing the database has swollen.
        peak = float(subprocess.check_output(
            [sys.executable, "-Sc", PEAK_OF_CHILD, KINGS, "report", f"--db={bots}.db"]))
        return peak, os.path.getsize("report.html") / 2 ** 20
    (small_peak, small_size), (peak, size) = peak_and_size(250), peak_and_size(1000)
    report("Peak memory of a report, 1,000 bots", f"{peak:.0f} MB", "", peak, 300, "MB")
    report("  For each MB of its file", f"{peak / size:.1f} MB",
           f"250 bots: {small_peak / small_size:.1f} MB", peak / size * small_size / small_peak, 1)


def percentile_99(values):
    return sorted(values)[-1 - len(values) // 100]


def open_busy_event(kings, ports, games):
    """Returns it with its teams, started afresh on a database of that many games."""
    grow("arena.db", games - 2 * len(ladder_meetings(len(ports))), 101, with_moves=0)
    event = Event(kings, "--seed=1", "--sizes=8-15", "--timeout=500")
    teams = [event.join(f"Team {port}") for port in ports]
    with ThreadPoolExecutor(20) as threads:
        list(threads.map(lambda team, port: team.change(url=f"127.0.0.1:{port}",
                                                        available="always"), teams, ports))
    event.stop()
    grow_ladder("arena.db", event.name)
    assert value("SELECT count(*) FROM games", "arena.db") == games
    event.start()
    event.wait_for_bots()
    return event, teams


def hosted_day(team_count, pages, games):
    """Every bot answers in a tenth of its time, so any fault is a false one."""
    with swarm(f"{team_count // 2}:50:close", f"{team_count // 2}:50:close:random") as bots, \
            contextlib.closing(Kings(".")) as kings:
        event, teams = open_busy_event(kings, bots.ports, games)
        crowd = Crowd(event, teams, "arena.db")
        cpu, own_cpu = cpu_so_far(event.run.pid), time.process_time()
        crowd.run(pages, seconds=30)
        cpu, own_cpu = cpu_so_far(event.run.pid) - cpu, time.process_time() - own_cpu
        matches = [event.wait_for_match(number) for number in crowd.challenged_at]
        megabytes = peak_megabytes(event.run.pid)
        event.stop()
    assert all(match["state"] == "played" for match in matches), matches
    began = dict(ask(f"SELECT pair + 1, min(started_ms) / 1000.0 FROM games WHERE id > {games} "
                     "GROUP BY pair", "arena.db"))
    waits = [began[number] - sent_at for number, sent_at in crowd.challenged_at.items()]
    faults = value(f"SELECT count(*) FROM faults WHERE game > {games}", "arena.db")
    times = [1000 * each for route in crowd.times.values() for each in route]
    print(f"{team_count} teams, {pages:,} pages, {games:,} games. CPU: host {cpu:.1f} s, pages "
          f"{own_cpu:.1f} s. Load average {os.getloadavg()[0]:.1f}")
    report("  False timeouts and other faults", str(faults), f"of {2 * len(matches)} games", faults,
           0, "")
    report("  Challenge to first game, slowest", f"{max(waits):.2f} s",
           f"median {statistics.median(waits):.2f} s", max(waits), 1, "s")
    report(f"  {len(times):,} requests, 99th percentile", f"{percentile_99(times):.1f} ms",
           f"median {statistics.median(times):.1f} ms", percentile_99(times), 100, "ms")
    for route, own in sorted(crowd.times.items()):
        print(f"    {len(own):6,} of {route:<30} {1000 * percentile_99(own):9.1f} ms "
              f"{f'median {1000 * statistics.median(own):.1f} ms':>22}")
    report("  Peak memory", f"{megabytes:.0f} MB", "", megabytes, 300, "MB")


def bench_hosting():
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    for sizes in (20, 100, 100000), (200, 1000, 1000000):
        with tempfile.TemporaryDirectory() as directory, contextlib.chdir(directory):
            hosted_day(*sizes)


@contextlib.contextmanager
def watchers(port, count):
    """Streams that a thread keeps reading. Each must get moves, and none may be dropped."""
    selector, heard, is_over = selectors.DefaultSelector(), {}, threading.Event()
    for _ in range(count):
        stream = socket.create_connection(("127.0.0.1", port))
        stream.sendall(b"GET /api/live?tournament=day HTTP/1.1\r\nHost: localhost\r\n\r\n")
        selector.register(stream, selectors.EVENT_READ)
        heard[stream] = 0

    def read():
        while not is_over.wait(0.05):
            for key, _ in selector.select(0):
                data = key.fileobj.recv(1 << 20)
                assert data, "a watcher was dropped"
                heard[key.fileobj] += data.count(b"event: moves")
    with ThreadPoolExecutor(1) as thread:
        reading = thread.submit(read)
        try:
            yield
        finally:
            is_over.set()
        reading.result()
    assert min(heard.values(), default=10) >= 10, "a watcher saw next to nothing"
    for stream in heard:
        stream.close()


def watched_per_move(processes, port, count, seconds=6):
    """The CPU is that of whole processes, with the threads that serve the watchers."""
    def so_far():
        cpu = sum(cpu_so_far(each.pid) for each in processes)
        return cpu, value("SELECT sum(plies) FROM games")
    with watchers(port, count):
        before = so_far()
        time.sleep(seconds)
        cpu, plies = (after - earlier for after, earlier in zip(so_far(), before))
    return 1e6 * cpu / plies


def bench_watchers():
    """48 bots that answer in 5 ms of their 500 keep all 24 boards busy."""
    words = ["--name=day", "--timeout=500", "--sizes=8-15"]
    for work in "host", "run and serve":
        with swarm("24:5:close", "24:5:close:random") as bots, \
                contextlib.closing(Kings(Path.cwd())) as kings:
            line = run(*words, *urls(bots.ports))[2:]
            if work == "host":
                server = Event(kings, *line, "--format=league", "--rest=0")
                processes = [server.run]
            else:
                processes = [kings.start("run", *line, "--pairs=1000")]
                await_games(processes[0].process, 1)
                server = Server(kings, "--db=bench.db")
                processes.append(server.run)
            await_games(processes[0].process, 100)
            watched, alone = medians(lambda: watched_per_move(processes, server.port, 500),
                                     lambda: watched_per_move(processes, server.port, 0))
        report(f"CPU a move with 500 watchers, {work}", f"{watched:.0f} µs", f"none {alone:.0f} µs",
               watched / alone, 1.2)
        faults = value("SELECT count(*) FROM faults")
        report("  Timeouts and other faults", str(faults),
               f"of {value('SELECT count(*) FROM games'):,} games", faults, 0, "")


@contextlib.contextmanager
def hosted_swarm(group, *words):
    """Gives a running event, and the URLs of the swarm's bots."""
    with swarm(group) as bots, contextlib.closing(Kings(Path.cwd())) as kings:
        yield Event(kings, *words), [f"http://127.0.0.1:{port}" for port in bots.ports]


def bench_relay():
    """Two teams play directly and two through relays, in turn. The time is the whole game's, since
    a bot's own clock leaves out connecting."""
    for style, work in ("close", "a connection a request"), ("keep", "keep-alive"):
        with hosted_swarm(f"4:0:{style}", f"--db={style}.db", "--sizes=15") as (event, bases):
            teams = [event.join(name) for name in "ABCD"]
            for team, base in zip(teams, bases):
                if team.name in "CD":
                    team.start_relay(base).wait_for("Relaying")
                else:
                    team.change(url=base)
                team.change(available="always")
            event.wait_for_bots()
            for _ in range(REPEATS):
                for team, opponent in (teams[0], "B"), (teams[2], "D"):
                    event.wait_for_match(team.challenge(opponent))
        assert value("SELECT count(*) FROM faults", f"{style}.db") == 0
        direct, relayed = (statistics.median(ms for ms, in ask(
            "SELECT 864e5 * (julianday(ended_at) - julianday(started_at)) / plies "
            f"FROM game_history WHERE first IN {names}", f"{style}.db"))
            for names in [("A", "B"), ("C", "D")])
        report(f"Added a move by the relay, {work}", f"{relayed:.2f} ms",
               f"direct {direct:.2f} ms", relayed - direct, 5, "ms")


def bench_relays():
    """A class of 200 relays, all playing at once, before and after a kill -9 of the host."""
    with hosted_swarm("200:50:close", "--db=bench.db", "--timeout=3000") as (event, bases):
        teams = [event.join(f"Team {number}") for number in range(len(bases))]
        for team, base in zip(teams, bases):
            team.start_relay(base).wait_for("Relaying")
            team.change(available="always")
        event.wait_for_bots()
        numbers = [team.challenge(opponent.name)
                   for _ in range(2) for team, opponent in zip(teams[::2], teams[1::2])]
        event.wait_for_match(numbers[0])
        event.stop(signal.SIGKILL)
        event.start(event.port)
        lapsed = sum(event.wait_for_match(number)["state"] != "played" for number in numbers)
    faults, games = value("SELECT count(*) FROM faults"), value("SELECT count(*) FROM game_history")
    report("Faults and lapses of 200 relayed bots", f"{games} games", "", faults + lapsed, 0, "")


def league_costs(db, games):
    """In milliseconds: the CPU of a match, with its pairing and ratings, and the time of a page."""
    matches, costs = 1000, {}
    start_up, whole = (cost(KINGS, "resume", "day", f"--db={db}", f"--until={games + more}").cpu
                       for more in (2, 2 + 2 * matches))
    costs["CPU a match, with pairing and ratings"] = 1000 * (whole - start_up) / matches
    costs["kings standings"] = 1000 * medians(
        lambda: cost(KINGS, "standings", f"--db={db}").wall, repeats=11)[0]
    with contextlib.closing(Kings(".")) as kings:
        event = Event(kings, "--format=league", f"--db={db}", f"--until={2 * games}", "--rest=1")
        name = event.overview()["teams"][0]["name"]
        token = event.rule("new-link", name=name)["token"]

        def timed(route, **options):
            event.rule("pause")  # any change, so that no answer comes from the cache
            began = time.perf_counter()
            event.get(route, **options)
            return 1000 * (time.perf_counter() - began)
        for route, options in [("standings", {}), ("tournaments", {}), ("matches", {}),
                               ("games", {}), ("bot", {"bot": name}), ("team", {"token": token}),
                               ("organizer", {"token": event.token})]:
            costs[f"/api/{route}"] = statistics.median(
                timed(route, tournament="day", **options) for _ in range(41))
    return costs


def bench_league():
    with swarm("49:0:keep") as bots:
        cost(*run("--format=league", "--name=day", "--until=500", "--sizes=8", *urls(bots.ports)))
        shutil.copy("bench.db", "large.db")
        grow_league("bench.db", 100000)
        grow_league("large.db", 1000000)
        small, large = league_costs("bench.db", 100000), league_costs("large.db", 1000000)
    print("A league of 49 bots, at a million games")
    for work in small:
        report(f"  {work}", f"{large[work]:.2f} ms", f"at 100,000: {small[work]:.2f} ms",
               large[work] / small[work], 1.5)


def main():
    benches = {name.removeprefix("bench_"): bench for name, bench in globals().items()
               if name.startswith("bench_")}
    unknown = set(sys.argv[1:]) - set(benches)
    if unknown:
        sys.exit(f"no such benchmark: {' '.join(unknown)}; there are: {' '.join(benches)}")
    for name in sys.argv[1:] or benches:
        with tempfile.TemporaryDirectory() as directory, contextlib.chdir(directory):
            benches[name]()
    sys.exit(f"{len(missed)} missed" if missed else 0)


if __name__ == "__main__":
    main()
