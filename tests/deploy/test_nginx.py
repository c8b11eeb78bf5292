"""A hosted event behind Debian's nginx, set up from examples/nginx.conf. Only the file's ports, its
certificate and its sub-path are changed."""
import contextlib
import http.client
import json
import os
import re
import signal
import socket
import ssl
import tempfile
import urllib.parse
from pathlib import Path

import pytest

from certificates import self_signed
from driver import DEADLINE, ROOT, Run
from hosting import Event
from mockbot import bound_socket

EXAMPLE = (ROOT / "examples/nginx.conf").read_text()
NOBODY = 65534

# In place of Debian's /etc/nginx/nginx.conf, which writes to /run and /var.
MAIN = """
daemon off;
master_process off;
pid nginx.pid;
events {}
http {
    access_log access.log;
    client_body_temp_path temp; proxy_temp_path temp;
    fastcgi_temp_path temp; scgi_temp_path temp; uwsgi_temp_path temp;
    include kings.conf;
}
"""


class ProxiedEvent(Event):
    """Every request goes through nginx, which runs in `folder` and never as root."""

    def __init__(self, kings, folder, path):
        self.folder, self.path = folder, path
        self_signed(folder / "kings.pem")
        self.trust = ssl.create_default_context(cafile=folder / "kings.pem")
        with bound_socket("127.0.0.1", 0) as reserved:
            self.https_port = reserved.getsockname()[1]
            self.base = f"https://127.0.0.1:{self.https_port}{path}"
            super().__init__(kings, "--proxy=127.0.0.1", f"--public-url={self.base}", "reference")
            self.start_nginx()

    def start_nginx(self):
        site = EXAMPLE
        for old, new in [("listen 443", f"listen 127.0.0.1:{self.https_port}"),
                         ("127.0.0.1:8000", f"127.0.0.1:{self.port}"),
                         ("/etc/ssl/kings/fullchain.pem", "kings.pem"),
                         ("/etc/ssl/kings/privkey.pem", "kings.pem"),
                         ("location / ", f"location {self.path} ")]:
            assert site.count(old) == 1
            site = site.replace(old, new)
        (self.folder / "kings.conf").write_text(site)
        (self.folder / "nginx.conf").write_text(MAIN)
        user = {}
        if os.getuid() == 0:
            user = dict(user=NOBODY, group=NOBODY, extra_groups=[])
            for path in [self.folder, *self.folder.iterdir()]:
                os.chown(path, NOBODY, NOBODY)
        nginx = Run(["/usr/sbin/nginx", "-p", self.folder, "-c", "nginx.conf", "-e", "stderr"],
                    self.folder, {}, **user)
        self.kings.runs.append(nginx)

        def listens():
            with socket.socket() as probe:
                return probe.connect_ex(("127.0.0.1", self.https_port)) == 0
        nginx.wait_until(listens, "nginx")

    def connect(self, source):
        return http.client.HTTPSConnection("127.0.0.1", self.https_port, timeout=DEADLINE,
                                           context=self.trust,
                                           source_address=source and (source, 0))

    def request(self, method, route, body=None, token=None, headers=(), source=None, **query):
        headers = {**dict(headers), **({"Authorization": f"Bearer {token}"} if token else {})}
        path = route if route.startswith("/") else f"{self.path}api/{route}"
        with contextlib.closing(self.connect(source)) as connection:
            connection.request(method, f"{path}?{urllib.parse.urlencode(query)}",
                               None if body is None else json.dumps(body), headers)
            response = connection.getresponse()
            return response.status, response.headers, response.read().decode()


@pytest.fixture(params=["/", "/kings/"])
def event(request, kings):
    """The folder is outside pytest's, which only its own user may enter."""
    with tempfile.TemporaryDirectory() as folder:
        yield ProxiedEvent(kings, Path(folder), request.param)


def test_the_manual_shows_the_file():
    assert f"```nginx\n{EXAMPLE}```\n" in (ROOT / "docs/hosting.md").read_text()


def test_the_page_loads_and_a_team_joins_and_plays(event, mock):
    assert all(link.startswith(f"{event.base}#/") for link in event.links.values())
    status, _, page = event.request("GET", event.path)
    assert status == 200 and "<title>Kings Arena</title>" in page
    # Its script and its style are inside it, and it asks for nothing outside its own folder.
    assert re.search(r"<script type=\"module\"[^>]*>.{1000}", page, re.S) and "<style" in page
    assert re.findall(r"""(?:(?:src|href)\s*[=:]\s*|fetch\(|url\()["'`]?/""", page) == []
    assert "/ping" in event.get("guide")["rules"]
    assert event.request("GET", "starter", language="python")[0] == 200
    if event.path != "/":
        status, headers, _ = event.request("GET", event.path.rstrip("/"))
        assert (status, headers["Location"].rstrip("?")) == (301, event.base)
        assert event.request("GET", "/api/tournaments")[0] == 404

    owls = event.join("Owls", mock())
    event.wait_for_bots()
    match = event.wait_for_match(owls.challenge("reference"))
    assert match["state"] == "played" and sum(event.points().values()) == 8 + 8 + 2
    assert all(event.get("game", id=game)["moves"] for game in match["games"])
    log = (event.folder / "access.log").read_text()
    assert "api/challenges" in log and owls.token not in log and event.token not in log


def test_a_bot_plays_through_the_relay(event, mock):
    bot = mock()
    owls = event.join("Owls")
    owls.start_relay(bot.url).wait_for("certificate verify failed")
    relay = owls.relay(bot, env={"SSL_CERT_FILE": event.folder / "kings.pem"})
    event.wait_for_bots()
    assert event.wait_for_match(owls.challenge("reference"))["state"] == "played"

    event.stop(signal.SIGKILL)
    relay.wait_for("status 502")
    event.start(event.port)
    event.wait_for_bots()
    assert event.wait_for_match(owls.challenge("reference"))["state"] == "played"
    assert event.kings.faults() == []
    log = (event.folder / "access.log").read_text()
    assert "api/relay" in log and owls.token not in log


def test_rates_apply_to_the_real_client(event):
    def guess(source, forged=None):
        headers = {"X-Forwarded-For": forged} if forged else {}
        return event.request("POST", "teams", {"name": "Owls", "join_code": "wrong"},
                             headers=headers, source=source)[0]

    # A client that claims another's address must not spend that one's allowance, nor renew its own.
    event.wait_until(lambda: guess("127.0.0.2", forged="127.0.0.3") == 429, "the limit")
    assert [guess("127.0.0.3") for _ in range(20)] == [403] * 20
    assert 429 in (guess("127.0.0.2", forged=f"127.0.1.{number}") for number in range(100))

    owls = event.join("Owls")
    seen = owls("GET", "team", headers={"X-Forwarded-For": "127.0.0.9"}, source="127.0.0.3")
    assert seen["your_address"] == "127.0.0.3"
