"""The manual's commands work as printed, one after another."""
import re
import shlex
import signal
from typing import NamedTuple

import pytest

from driver import ROOT


class Page(NamedTuple):
    path: str
    section: str = ""  # the heading under which to look, if not the whole page
    files: dict = {}  # a block's language: the file that the reader saves it as
    skip: tuple = ()  # the beginnings of lines not to run
    stores_games: bool = True


PAGES = [
    Page("README.md", section="Try it", skip=("export ",)),
    Page("docs/organizers.md", files={"csv": "teams.csv"}),
    Page("docs/courses.md", section="Grading submitted code", files={"csv": "class.csv"}),
    Page("docs/teams.md"),
    Page("docs/web.md"),
    Page("docs/bots.md", stores_games=False),
]


def blocks(page):
    """The language and the text of each fenced block."""
    text = (ROOT / page.path).read_text()
    if page.section:
        text = text.split(f"\n## {page.section}\n")[1].split("\n## ")[0]
    return re.findall(r"^```(\w*)\n(.*?)^```$", text, re.M | re.S)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.path)
def test_the_commands_of_a_page(kings, page):
    for language, text in blocks(page):
        if language in page.files:
            (kings.directory / page.files[language]).write_text(text)
        elif language == "sh":
            for line in text.replace("\\\n", "").splitlines():
                if line.startswith("cd "):  # each line has a shell of its own
                    kings.directory /= line.removeprefix("cd ")
                elif not line.startswith(page.skip):
                    kings.shell(line)
    assert kings.runs
    if page.stores_games:
        kings("verify")


@pytest.mark.parametrize("page", [Page("README.md", section="Host an event", skip=("make ",)),
                                  Page("docs/hosting.md")], ids=lambda page: page.path)
def test_the_commands_that_host_an_event(kings, page):
    """Each host is stopped once it is up. It listens on loopback, on a free port."""
    lines = "".join(text for language, text in blocks(page) if language == "sh").splitlines()
    for line in lines:
        words = shlex.split(line.replace("0.0.0.0", "127.0.0.1"), comments=True)
        if words[1] == "host":
            run = kings.start(*words[1:], "--port=0")
            run.wait_until(lambda: "Organizer: " in run.stdout, "the links")
            run.signal(signal.SIGTERM)
            run.finish()
        elif not line.startswith(page.skip):
            kings.shell(line)
    assert len(kings.runs) >= 2
    kings("verify")


def test_the_readme_shows_what_the_demo_prints(kings):
    table, = [text for language, text in blocks(Page("README.md")) if not language]
    assert table in kings("demo", "--seed=1").stdout


def anchors(path):
    headings = re.findall(r"^#+ (.*)$", path.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_every_link_leads_somewhere_and_the_readme_lists_every_page():
    readme, pages = ROOT / "README.md", sorted((ROOT / "docs").glob("*.md"))
    assert [page for page in pages if f"(docs/{page.name})" not in readme.read_text()] == []
    for page in [readme, *pages]:
        for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / (name or page.name)
            assert target.exists() and (not anchor or anchor in anchors(target)), (name, anchor)
