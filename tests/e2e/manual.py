"""Takes the commands out of a page of the manual, and runs them as its reader would.

    runs = follow(kings, Page("docs/hackathon.md", files={"csv": "form.csv"}))

A test that must treat some lines in its own way, such as one that starts a host, loops over
commands() instead.
"""
import re
from typing import NamedTuple

from driver import ROOT


class Page(NamedTuple):
    path: str
    section: str = ""  # the heading under which to look, if not the whole page
    files: dict = {}  # a block's language: the file that the reader saves it as
    skip: tuple = ()  # the beginnings of lines not to run
    stores_games: bool = True


def blocks(page):
    """The language and the text of each fenced block."""
    text = (ROOT / page.path).read_text()
    if page.section:
        text = text.split(f"\n## {page.section}\n")[1].split("\n## ")[0]
    return re.findall(r"^```(\w*)\n(.*?)^```$", text, re.M | re.S)


def commands(kings, page):
    """Yields each line of the `sh` blocks, once the files that come before it are saved."""
    for language, text in blocks(page):
        if language in page.files:
            (kings.directory / page.files[language]).write_text(text)
        elif language == "sh":
            for line in text.replace("\\\n", "").splitlines():
                if line.startswith("cd "):  # each line has a shell of its own
                    kings.directory /= line.removeprefix("cd ")
                elif not line.startswith(page.skip):
                    yield line


def follow(kings, page):
    """Runs every command, each of which must succeed, and returns the runs."""
    return [kings.shell(line) for line in commands(kings, page)]
