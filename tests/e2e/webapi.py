"""Reads the web page's data without a browser: from `kings serve`, and from a report."""
import html.parser
import http.client
import json
import re
import shlex
import sys
import urllib.parse

from driver import DEADLINE, KINGS, ROOT
from mockbot import command

PACKED_KEYS = ("id tournament round first second first_bot second_bot size first_start "
               "second_start winner_seat reason detail ended_at path times evidence "
               "by_withdrawal").split()


class Server:
    def __init__(self, kings, *options, **how):
        self.run = kings.start("serve", "--port=0", *options, **how)
        self.host, port = self.run.wait_for(r"Serving on http://(.*):(\d+)/").groups()
        self.port = int(port)

    def send(self, path, headers=(), method="GET", **parameters):
        """The connection, from which the answer is still to be read."""
        query = urllib.parse.urlencode({k: v for k, v in parameters.items() if v is not None})
        connection = http.client.HTTPConnection(self.host, self.port, timeout=DEADLINE)
        connection.request(method, f"{path}?{query}" if query else path, headers=dict(headers))
        return connection

    def fetch(self, path, status=200, **options):
        """The headers and the text."""
        connection = self.send(path, **options)
        response = connection.getresponse()
        text = response.read().decode()
        connection.close()
        assert response.status == status, text
        return response.headers, text

    def __call__(self, route, **options):
        headers, text = self.fetch("/api/" + route, **options)
        assert headers["Content-Type"] == "application/json"
        assert headers["X-Content-Type-Options"] == "nosniff"
        return json.loads(text)

    def games(self, **parameters):
        """Of every page."""
        pages = [self("games", **parameters)]
        while pages[-1]["next"]:
            pages.append(self("games", before=pages[-1]["next"], **parameters))
        games = [game for page in pages for game in page["games"]]
        assert {page["total"] for page in pages} == {len(games)}
        assert all(len(page["games"]) == parameters.get("limit", 50) for page in pages[:-1])
        return games


class Page(html.parser.HTMLParser):
    """`tags` has each start tag with its attributes, and `data` the embedded JSON."""

    def __init__(self, text):
        super().__init__()
        self.text, self.tags, self.json = text, [], ""
        self.feed(text)
        self.data = json.loads(self.json)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        if self.cdata_elem and self.tags[-1][1].get("type") == "application/json":
            self.json += data

    def games(self):
        return [dict(zip(PACKED_KEYS, row[:len(PACKED_KEYS)], strict=True)) |
                dict(*row[len(PACKED_KEYS):]) for row in self.data["games"]]

    def check_policy(self, may_connect):
        """Returns the nonce."""
        (policy,) = [given["content"] for _, given in self.tags
                     if given.get("http-equiv") == "Content-Security-Policy"]
        nonce = re.search(r"'nonce-(\w{32})'", policy)[1]
        assert dict(rule.split(" ", 1) for rule in policy.split("; ")) == {
            "default-src": "'none'", "base-uri": "'none'", "form-action": "'none'",
            "script-src": f"'nonce-{nonce}'", "style-src": f"'nonce-{nonce}'", "img-src": "data:",
            **({"connect-src": "'self'"} if may_connect else {})}
        assert self.text.index(policy) < min(map(self.text.index, ["<script", "<style"]))
        for tag, given in self.tags:
            if tag in ("script", "style") and given.get("type") != "application/json":
                assert given["nonce"] == nonce
            assert all(given.get(key, "#").startswith(("#", "data:")) for key in ("src", "href"))
        return nonce


def report(kings, *options):
    kings("report", "--out=page.html", *options)
    return Page((kings.directory / "page.html").read_text())


def play_season(kings):
    """Every kind of tournament, two versions of a bot, faults, a void game and a casual one."""
    flaky = "flaky=" + command("--fault", "off_board", "--nth", 3, "--always")
    common = ["--seed=3", "--timeout=600000", "--sizes=8,9"]
    kings("run", "mine@v1=random", "rival=reference", "dice=random", flaky, "--name=league",
          "--pairs=3", *common)
    kings("void", kings.games()[0]["id"], "--note=a private note")
    kings("resume")
    field = ["mine@v2=reference", "rival=reference", "dice=random"]
    kings("run", *field, "--format=swiss", "--rounds=3", "--name=open", *common)
    kings("run", *field, "--format=knockout", "--name=cup", *common)
    kings("gate", "mine@v2=reference", "mine@v1=random", "--name=trial", "--elo0=-200",
          "--instances=1", *common)
    kings("play", "mine=random", "rival=reference", "--timeout=600000")


def grow(kings, *options):
    words = ["env", f"KINGS={KINGS}", sys.executable, "-B", ROOT / "tests/bench/grow.py"]
    kings.shell(shlex.join(map(str, [*words, "arena.db", *options])))
