"""Reads the Compose file through Compose, and runs its command lines without an engine."""
import json
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import yaml

from driver import ROOT, Run
from mockbot import bound_socket

COMPOSE = ["docker-compose"] if shutil.which("docker-compose") else ["docker", "compose"]
VARIABLES = ["COMPOSE_PROFILES", "KINGS_ALLOW", "KINGS_BASE", "KINGS_HOST_OPTIONS", "KINGS_LISTEN",
             "KINGS_OPTIONS", "KINGS_PORT", "KINGS_SUBNET"]


def read_config(folder=ROOT, **variables):
    """Checked against Compose's schema, with anchors and variables filled in."""
    settings = [f"{name}={variables.get(name, '')}" for name in VARIABLES]
    text = subprocess.check_output(["env", *settings, *COMPOSE, "config"], cwd=folder)
    return yaml.safe_load(text)


def long_form(entry, *keys):
    """Compose 1 prints a port or a mount as a:b:c, and Compose 2 as a mapping."""
    if isinstance(entry, dict):
        return tuple(str(entry[key]) for key in keys)
    return tuple(entry.removesuffix("/tcp").split(":")[:len(keys)])


def mounts(service):
    return dict(long_form(entry, "source", "target")[::-1] for entry in service.get("volumes", []))


def instruction(service, name):
    """The operands of the last such line in the service's stage of its Dockerfile, if any."""
    text = Path(service["build"]["context"], "Dockerfile").read_text()
    stages = re.split(r"^(?=FROM )", text, flags=re.M)
    if "target" in service["build"]:
        stages = [stage for stage in stages if f" AS {service['build']['target']}\n" in stage]
    return ["", *re.findall(rf"^{name} (.*)$", stages[-1], re.M)][-1]


def command_line(service):
    """Without the image's init, which only a container needs."""
    command = service.get("command") or json.loads(instruction(service, "CMD"))
    words = shlex.split(command) if isinstance(command, str) else command
    entry_point = json.loads(instruction(service, "ENTRYPOINT") or "[]")
    return entry_point[-1:] + words


class Event:
    """Each service has a folder, a loopback address and a free port in place of a container.
    Nothing else in its command line is changed."""

    def __init__(self, kings, config):
        self.kings, self.services = kings, config["services"]
        self.sockets = {name: bound_socket(f"127.0.0.{number}", 0)
                        for number, name in enumerate(self.services, 2)}
        self.volume = kings.directory
        for name in self.services:
            (kings.directory / name).mkdir(exist_ok=True)

    def address(self, name):
        return self.sockets[name].getsockname()

    def _localize(self, name, text):
        host, port = self.address(name)
        text = re.sub(r"\b(0\.0\.0\.0|127\.0\.0\.1)\b", host, text)
        return re.sub(r"\b(8080|8000)\b", str(port), text)

    def _copy_roster(self, source):
        copy = self.kings.directory / "roster.csv"
        copy.write_text(re.sub(r"//([\w-]+):8080", lambda url: "//%s:%d" % self.address(url[1]),
                               Path(source).read_text()))
        return str(copy)

    def start(self, name):
        service = self.services[name]
        files = {target: self._copy_roster(source) for target, source in mounts(service).items()
                 if source.endswith("roster.csv")}
        files["/bot/start"] = service["build"]["context"] + "/start"
        words = [files.get(word) or self._localize(name, word) for word in command_line(service)]
        settings = self._localize(name, instruction(service, "ENV")).split()
        env = {**self.kings.env, **dict(setting.split("=") for setting in settings)}
        has_volume = instruction(service, "WORKDIR") in mounts(service)
        self.kings.runs.append(Run(words, self.volume if has_volume else self.volume / name, env))
        return self.kings.runs[-1]
