"""The people at a hosted event: open pages that poll as those of web/page do, and teams that
challenge each other. To leave the processor to the host, answers are searched and not parsed."""
import asyncio
import contextlib
import json
import random
import re
import sqlite3
import time
from collections import defaultdict

# Seconds between polls, as in main.js, view_team.js and view_organizer.js.
PUBLIC_POLL, IDLE_TEAM_POLL, BUSY_TEAM_POLL, ORGANIZER_POLL, LEAST_REST = 3, 4, 1, 2, 0.2
PAGES_A_TEAM = 2
SECONDS_A_CHALLENGE = 40  # for each team


class Browser:
    """One kept connection."""

    def __init__(self, crowd, token=None):
        self.crowd, self.streams = crowd, None
        self.headers = f"Authorization: Bearer {token}\r\n" if token else ""

    async def ask(self, path, body=None):
        began = time.monotonic()
        self.streams = self.streams or await asyncio.open_connection(
            "127.0.0.1", self.crowd.event.port, limit=1 << 20)
        reader, writer = self.streams
        method, text = ("POST", json.dumps(body)) if body else ("GET", "")
        writer.write(f"{method} {path} HTTP/1.1\r\nHost: 127.0.0.1\r\n{self.headers}"
                     f"Content-Length: {len(text)}\r\n\r\n{text}".encode())
        head = await reader.readuntil(b"\r\n\r\n")
        answer = await reader.readexactly(int(re.search(rb"Content-Length: (\d+)", head)[1]))
        self.crowd.times[path.partition("?")[0]].append(time.monotonic() - began)
        assert head.startswith(b"HTTP/1.1 20"), (path, head, answer)
        return answer

    def close(self):
        if self.streams:
            self.streams[1].close()


def revision(answer):
    return re.search(rb'"revision":"([^"]*)"', answer)[1]


class Crowd:
    """Afterwards `times` has each route's request times in seconds, and `challenged_at` the time
    of day at which each challenge was sent, by its id."""

    def __init__(self, event, teams, db):
        self.event, self.teams, self.db = event, teams, db
        self.times, self.challenged_at = defaultdict(list), {}
        self.chance = random.Random(1)

    async def poll(self, browser, redraw):
        """`redraw` is given the list of tournaments, and returns the time between polls."""
        await asyncio.sleep(self.chance.uniform(0, IDLE_TEAM_POLL))
        with contextlib.closing(browser):
            await browser.ask("/")
            while (began := time.monotonic()) < self.ends_at:
                period = await redraw(await browser.ask("/api/tournaments"))
                await asyncio.sleep(max(LEAST_REST, began + period - time.monotonic()))

    async def watch_standings(self):
        browser, shown = Browser(self), None

        async def redraw(tournaments):
            nonlocal shown
            if revision(tournaments) != shown:
                shown = revision(await browser.ask(f"/api/standings?tournament={self.event.name}"))
                await browser.ask(f"/api/games?tournament={self.event.name}&limit=4")
            return PUBLIC_POLL
        await self.poll(browser, redraw)

    async def watch_team(self, team):
        browser = Browser(self, team.token)

        async def redraw(_):
            is_busy = b'"state":"playing"' in await browser.ask("/api/team")
            return BUSY_TEAM_POLL if is_busy else IDLE_TEAM_POLL
        await self.poll(browser, redraw)

    async def watch_as_organizer(self):
        browser = Browser(self, self.event.token)

        async def redraw(_):
            await browser.ask("/api/organizer")
            return ORGANIZER_POLL
        await self.poll(browser, redraw)

    def busy_teams(self, db):
        return {team for row in db.execute(
            "SELECT challenger, opponent FROM challenges INDEXED BY open_challenges "
            "WHERE state IN ('queued', 'playing')") for team in row}

    async def challenge(self):
        """A team challenges the next in number, whom grow_ladder() has left it to meet, and only
        while both are free."""
        count = len(self.teams)
        chances = list(range(count)) * 5
        self.chance.shuffle(chances)
        with contextlib.closing(sqlite3.connect(self.db)) as db:
            while (began := time.monotonic()) < self.ends_at:
                busy = self.busy_teams(db)
                team = next(each for each in chances if not busy & {each, (each + 1) % count})
                chances.remove(team)
                body, sent_at = {"opponent": self.teams[(team + 1) % count].name}, time.time()
                with contextlib.closing(Browser(self, self.teams[team].token)) as browser:
                    answer = json.loads(await browser.ask("/api/challenges", body))
                self.challenged_at[answer["id"]] = sent_at
                await asyncio.sleep(began + SECONDS_A_CHALLENGE / count - time.monotonic())

    async def gather(self, pages):
        views = [self.watch_as_organizer(), *map(self.watch_team, self.teams * PAGES_A_TEAM)]
        views += [self.watch_standings() for _ in range(pages - len(views))]
        await asyncio.gather(self.challenge(), *views)

    def run(self, pages, seconds):
        self.ends_at = time.monotonic() + seconds
        asyncio.run(self.gather(pages))
