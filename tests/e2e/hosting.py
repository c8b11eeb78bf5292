"""Drives `kings host` over HTTP, as a newcomer, as a team and as the organizer.

    event = Event(kings, "reference")
    owls = event.join("Owls", mock())
    event.join("Hares").relay(mock())
    match = event.wait_for_match(owls.challenge("reference"))
"""
import http.client
import json
import re
import signal
import sys
import urllib.parse

from driver import DEADLINE, ROOT, Run

CODE = "OPENSESAME"


class Event:
    """A running `kings host`. Its usual options come first, so a test's own replace them."""

    def __init__(self, kings, *words, name="day", allow="127.0.0.1/32", **options):
        usual = {"name": name, "allow": allow, "port": 0, "join-code": CODE, "sizes": 8,
                 "timeout": 600000}
        given = {str(word)[2:].partition("=")[0] for word in words if str(word).startswith("--")}
        self.kings, self.options = kings, options
        self.words = [f"--{key}={value}" for key, value in usual.items()
                      if value is not None and key not in given] + list(words)
        self.start()

    def start(self, port=None):
        """With the same line, so perhaps on another port. Relays need the one that it had."""
        words = [f"--port={port}" if port and word == "--port=0" else word for word in self.words]
        self.run = run = self.kings.start("host", *words, **self.options)
        run.wait_until(lambda: re.search(r"^Organizer: .*\n", run.stdout, re.M), "the links")
        self.name, port = re.search(r"Hosting (.*) on http://.*:(\d+)/", run.stdout).groups()
        self.port = int(port)
        self.links = dict(re.findall(r"^(Teams|Projector|Organizer): +(\S+)", run.stdout, re.M))
        self.code = re.search(r"^Join code: (.*)", run.stdout, re.M)[1]
        self.token = self.links["Organizer"].partition("token=")[2]

    def stop(self, number=signal.SIGTERM):
        self.run.signal(number)
        self.run.finish(-number if number == signal.SIGKILL else 0)

    def request(self, method, route, body=None, token=None, headers=(), source=None, **query):
        """The status, the headers and the text. A body of bytes is sent as it is."""
        headers = {**dict(headers), **({"Authorization": f"Bearer {token}"} if token else {})}
        if body is not None and not isinstance(body, bytes):
            body = json.dumps(body).encode()
        path = route if route.startswith("/") else f"/api/{route}"
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=DEADLINE,
                                                source_address=source and (source, 0))
        try:
            connection.request(method, f"{path}?{urllib.parse.urlencode(query)}", body, headers)
            response = connection.getresponse()
            return response.status, response.headers, response.read().decode()
        finally:
            connection.close()

    def __call__(self, method, route, body=None, status=200, **options):
        """The JSON of an answer that has that status."""
        got, headers, text = self.request(method, route, body, **options)
        assert (got, headers["Content-Type"]) == (status, "application/json"), text
        return json.loads(text)

    def get(self, route, **options):
        return self("GET", route, **options)

    def wait_until(self, condition, what="the condition"):
        return self.run.wait_until(condition, what)

    def join(self, name, bot=None, available="always"):
        """A new team. With a bot, it has that address and can be challenged."""
        team = Team(self, **self("POST", "teams", {"name": name, "join_code": self.code}, 201))
        if bot:
            assert team.change(url=bot.url, available=available)["answers"]
        return team

    def overview(self):
        return self.get("organizer", token=self.token)

    def rule(self, action, status=200, **keys):
        return self("POST", "rulings", {"action": action, **keys}, status, token=self.token)

    def points(self):
        return {team["name"]: team["points"] for team in self.overview()["teams"]}

    def match(self, number):
        (match,) = self.get("matches", tournament=self.name, id=number)["matches"]
        return match

    def wait_for_match(self, number):
        """Until it has been played or has lapsed."""
        self.wait_until(lambda: self.match(number)["state"] in ("played", "lapsed"), "the match")
        return self.match(number)

    def wait_for_bots(self):
        """Until all that have an address answer."""
        self.wait_until(lambda: all(team["answers"] for team in self.overview()["teams"]
                                    if team["url"] and not team["withdrawn"]), "the bots")


class Team:
    def __init__(self, event, name, token):
        self.event, self.name, self.token = event, name, token

    def __call__(self, *words, **options):
        return self.event(*words, token=self.token, **options)

    def page(self):
        return self("GET", "team")

    def change(self, status=200, **keys):
        return self("PATCH", "team", keys, status)

    def start_relay(self, url, env=None):
        """The Run of the real relay, for a bot at that URL. It ends with the test."""
        kings, base = self.event.kings, self.event.links["Teams"].partition("#")[0]
        words = [sys.executable, "-BS", ROOT / "web/relay.py", base, url, f"--token={self.token}"]
        kings.runs.append(Run(words, kings.directory, {**kings.env, **(env or {})}))
        return kings.runs[-1]

    def relay(self, bot, available="always", **options):
        """The same for a mock bot, once that answers through it. None leaves `available` alone."""
        run = self.start_relay(bot.url, **options)
        run.wait_for("Relaying")
        run.wait_until(lambda: self.page()["answers"], "the bot's answer")
        if available:
            self.change(available=available)
        return run

    def challenge(self, opponent):
        """The match's id."""
        return self("POST", "challenges", {"opponent": opponent}, 202)["id"]

    def trial(self, route, **keys):
        """Runs "checks" or "practice", and returns the trial once it has ended."""
        return self.wait_for_trial(self("POST", route, keys, 202)["id"])

    def wait_for_trial(self, number):
        def ended():
            (trial,) = [trial for trial in self.page()["trials"] if trial["id"] == number]
            return trial["state"] != "running" and trial
        return self.event.wait_until(ended, "the trial")
