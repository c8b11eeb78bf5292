"""The manual's commands work as printed, one after another."""
import hashlib
import re
import shlex
import signal

import pytest

from driver import ROOT
from events import audit
from manual import Page, blocks, commands, follow
from webapi import report

pytestmark = pytest.mark.long

PAGES = [
    Page("README.md", section="Try it", skip=("export ",)),
    Page("docs/organizers.md", files={"csv": "teams.csv"}),
    Page("docs/courses.md", section="Grading submitted code", files={"csv": "class.csv"}),
    Page("docs/web.md"),
    Page("docs/bots.md", stores_games=False),
    Page("docs/neural.md"),
    Page("docs/solver.md", stores_games=False),
]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.path)
def test_the_commands_of_a_page(kings, page):
    kings.env["HOME"] = str(kings.directory)  # GNU parallel keeps files there
    assert follow(kings, page)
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
    # The bots that came before neural still play the games that they were released with.
    games = kings.query("SELECT moves FROM game_history WHERE 'neural' NOT IN (first, second) "
                        "ORDER BY first, second, pair")
    digest = hashlib.sha256(" ".join(game["moves"] for game in games).encode()).hexdigest()
    assert digest.startswith("d11373c8163ebd2c")


def test_a_hackathon_goes_from_a_form_export_to_its_champion(kings):
    page = Page("docs/hackathon.md", files={"csv": "form.csv"})
    printed = "".join(run.stdout + run.stderr for run in follow(kings, page))
    shown = [text for language, text in blocks(page) if language == "text"]
    assert len(shown) == 4 and [text for text in shown if text not in printed] == []
    league, final = audit(kings, "league"), audit(kings, "final")
    assert [row["name"] for row in league["ratings"] if row["disqualified"]] == ["Copycats"]
    assert {row["name"] for row in final["ratings"]} == \
        {row["name"] for row in league["ratings"][:4]}
    assert f"{final['bracket'][-1]['winner']} are the champions" in (ROOT / page.path).read_text()
    assert [row["name"] for row in report(kings).data["tournaments"]] == ["final", "league"]


def test_a_team_loses_analyses_mends_gates_and_tunes(kings):
    page, runs = Page("docs/teams.md", files={"python": "mend.py"}), []
    kings.env.update({f"GIT_{role}_{key}": "team@example.org"
                      for role in ("AUTHOR", "COMMITTER") for key in ("NAME", "EMAIL")})
    for line in commands(kings, page):
        mend, bot = kings.directory / "mend.py", kings.directory / "bot.py"
        if mend.exists():
            bot.write_text(re.sub(r"^def choose_move.*?\n(?=\n\ndef )", lambda _: mend.read_text(),
                                  bot.read_text(), flags=re.M | re.S))
            mend.unlink()
        runs.append(kings.shell(line, code=int(line.endswith("# exits with 1"))))
    printed = "".join(run.stdout for run in runs)
    assert all(text in printed for language, text in blocks(page) if language == "text")
    for said in "4-16", "passed 0 of 3 positions", "passed 3 of 3 positions", "PASS: mybot@":
        assert said in printed
    assert -1 < float(re.search(r"EXITS=(\S+) \./start'$", printed, re.M)[1]) < 1
    kings("verify")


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
