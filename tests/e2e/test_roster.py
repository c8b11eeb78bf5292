"""The sign-up sheet, and what is said of an event before it is played."""
import io
import unicodedata
import zipfile

import pytest

from driver import unwrapped
from hosting import Event
from mockbot import command
from webapi import Server

# Nothing listens at these, so they are only for --dry-run.
TEAMS = [("Red Rooks", "http://127.0.0.1:9001"), ("Böse Könige", "http://127.0.0.2:8080"),
         ("東京 Короли", "http://127.0.0.3:9003/bot")]


def sheet(header="name,url", row="{},{}", end="\n", teams=TEAMS):
    return end.join([header, *(row.format(*team) for team in teams), ""])


def save(kings, content):
    data = content if isinstance(content, bytes) else content.encode()
    (kings.directory / "teams.csv").write_bytes(data)


def dry_run(kings, content, *words, code=0):
    save(kings, content)
    return kings("run", "--roster", "teams.csv", "--dry-run", "--seed", 1, *words, code=code)


def entrants(kings, content, *words):
    return [(row["name"], row["url"]) for row in dry_run(kings, content, "--csv", *words).csv()]


def refusal(kings, content, *words):
    run = dry_run(kings, content, *words, code=2)
    assert run.stdout == ""
    return run.stderr


def assert_problems(message, expected):
    heading, *lines = message.splitlines()
    assert f"teams.csv has {len(expected)} problem" in heading
    assert len(lines) == len(expected)
    for line, (number, words) in zip(lines, expected):
        assert line.startswith(f"  line {number}: ") and words in line


FORMS = {
    "byte-order mark": "\ufeff" + sheet(),
    "CRLF": sheet(end="\r\n"),
    "CR": sheet(end="\r"),
    "no last line end": sheet().rstrip(),
    "semicolons": sheet("name;url;note", "{};{};a, b"),
    "separator hint": "sep=;\n" + sheet("name;url", "{};{}"),
    "tabs": sheet("name\tnote\turl", "{}\t\t{}"),
    "quotes": sheet('"name","note","url"', '"{}","a, ""b""\nc","{}"'),
    "spaces": sheet(" name , url ", '  {} , " {} " '),
    "odd spaces": sheet("name\u00a0,\u200burl", "\u3000{}\u200b,\u200e{}\u202f\ufeff"),
    "empty rows": "\n" + sheet(end="\n\n,\n , \n"),
    "title": "Kings night, 2015\n\n" + sheet(),
    "team and address": sheet("Team,ADDRESS"),
    "endpoint and bot": sheet("Endpoint,Bot", "{1},{0}"),
    "other columns": sheet("No,Team,URL,Address,Name", "1,x,{1},1 High St,{0}"),
    "trailing separators": sheet(row="{},{},,"),
    "separator after the url": sheet(row='{},"{},"'),
    "semicolon after the url": sheet(row="{},{};"),
    "joined files": sheet(teams=TEAMS[:1]) + "\ufeff" + sheet(teams=TEAMS[1:]),
    "decomposed accents": unicodedata.normalize("NFD", sheet()),
    "short urls": sheet().replace("http://", "").replace(":8080", ""),
    "rows reversed": sheet(teams=TEAMS[::-1]),
    "all at once": "\ufeffTeams;;\r\n;;\r\n" + sheet("URL;Team;", '{1} ;"{0}";', "\r\n"),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_sheet_as_people_save_it_gives_the_entrants_of_a_clean_one(kings, form):
    clean = entrants(kings, sheet())
    assert sorted(clean) == sorted(TEAMS)
    assert entrants(kings, FORMS[form]) == clean


def workbook():
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("xl/worksheets/sheet1.xml", sheet())
    return content.getvalue()


@pytest.mark.parametrize("encoding, teams, line", [
    ("latin1", TEAMS[:2], 3), ("utf-16", TEAMS, 1), ("utf-16le", TEAMS, 1),
    ("shift_jis", [TEAMS[0], TEAMS[2]], 3)])
def test_a_file_that_is_not_utf8_is_read_once_its_encoding_is_named(kings, encoding, teams, line):
    content = sheet(teams=teams, end="\r\n").encode(encoding)
    message = refusal(kings, content)
    assert f"teams.csv is not UTF-8 text (see line {line})" in message
    assert '"CSV UTF-8"' in message and "--encoding" in message
    assert sorted(entrants(kings, content, "--encoding", encoding)) == sorted(teams)


def test_a_wrong_encoding_is_refused_and_no_other_is_tried(kings):
    assert "is not ascii text (see line 3)" in refusal(kings, sheet(), "--encoding=ascii")
    assert '"klingon" is not an encoding' in refusal(kings, sheet(), "--encoding=klingon")
    assert "none is given" in kings("run", "random", "flood", "--encoding=latin1", code=2).stderr


@pytest.mark.parametrize("content", [workbook(), bytes.fromhex("d0cf11e0a1b11ae1") + bytes(504)],
                         ids=["xlsx", "xls"])
def test_a_workbook_is_told_how_to_be_saved(kings, content):
    for message in (refusal(kings, content, "--encoding=latin1"),
                    kings("rate", "teams.csv", code=2).stderr):
        assert "teams.csv is a workbook" in message and '"CSV UTF-8"' in message


def test_unknown_headings_are_shown_beside_the_accepted_ones_and_can_be_chosen(kings):
    content = "Sign-up\n" + sheet("Mannschaft;Adresse", "{};{}")
    message = refusal(kings, content)
    assert 'line 2 has "Mannschaft", "Adresse"' in message
    assert "name may also be headed team or bot" in message
    assert "url may also be headed address or endpoint" in message
    assert "--columns name=HEADING,url=HEADING" in message
    chosen = entrants(kings, content, "--columns", "name=Mannschaft,url=Adresse")
    assert sorted(chosen) == sorted(TEAMS)


FORM = """Timestamp,Email Address,Name,Team name,What is your bot's URL?,Version,Seed
1/2/2026 9:00:00,ann@example.org,Ann,Red\u00a0Rooks,127.0.0.1:9001,v1,2
1/2/2026 9:10:00,bo@example.org,Bo,Slow Snails,,,
1/2/2026 9:20:00,cy@example.org,Cy,s01@w1,127.0.0.1:9002,,first
1/2/2026 9:30:00,ann@example.org,Ann,Red Rooks,127.0.0.1:9003,v2,
"""


def test_all_that_is_decided_about_a_form_s_export_is_said(kings):
    run = dry_run(kings, FORM, "--json")
    assert sorted((row["name"], row["url"], row["version"]) for row in run.json()["entrants"]) == [
        ("Red Rooks", "http://127.0.0.1:9003", "v2"), ("s01@w1", "http://127.0.0.1:9002", None)]
    for words in ['the name from "Team name" (not "Name")', 'the url from "What is your bot',
                  "line 2: Red Rooks is also on line 5, which is taken instead",
                  "line 3: Slow Snails has no URL yet", 'line 4: the seed "first" is not']:
        assert words in run.stderr
    assert dry_run(kings, sheet("Team,Contact,URL", "{},x,{}"), "--json").stderr == ""


def test_a_team_with_no_url_fails_its_check_and_can_join_a_hosted_event(kings):
    save(kings, "name,url\nReady,random\nSlow Snails,\n")
    report = kings("check", "--roster=teams.csv", "--sizes=8", "--json", code=1).json()
    assert [bot["name"] for bot in report["bots"] if bot["result"] == "failed"] == ["Slow Snails"]
    assert "it has no URL yet" in [check["detail"] for check in report["checks"]]
    kings("verify")
    event = Event(kings, "--roster=teams.csv")
    assert "line 3: Slow Snails has no URL yet" in event.run.stderr
    event.join("Slow Snails")
    assert sorted(event.points()) == ["Ready", "Slow Snails"]


def test_a_gauntlet_never_passes_to_the_second_row(kings):
    assert entrants(kings, FORM, "--format=gauntlet")[0][0] == "Red Rooks"
    assert "line 2: Hero would play all the others" in refusal(
        kings, sheet(teams=[("Hero", ""), *TEAMS]), "--format=gauntlet")


def test_a_name_with_an_at_sign_is_that_name_everywhere(kings):
    save(kings, "name,url\ns01@w1,random\nflood,flood\n")
    run = kings("run", "--roster=teams.csv", "--pairs=1", "--sizes=8", "--name=lab")
    assert 'taking all of "s01@w1" as the name' in run.stderr
    kings("withdraw", "s01@w1")
    kings("add", "s01@w1=reference", r"s02\@w1@v2=random")
    kings("set-url", "S01@w1", "random")
    kings("resume")
    names = ["flood", "s01@w1", "s02@w1"]
    assert sorted(row["name"] for row in kings("standings", "--csv").csv()) == names
    api = Server(kings)
    for name in ("s01@w1", "s02@w1", "s02@w1@v2"):
        assert len(kings("games", "--bot", name, "--csv").csv()) == 4
    for name in names:
        assert len(api.games(bot=name, tournament="lab")) == 4
        assert api("bot", bot=name, tournament="lab") and api("career", name=name)


def test_one_name_from_two_senders_is_left_to_the_organizer(kings):
    content = FORM.replace("9:30:00,ann@", "9:30:00,eve@")
    assert 'line 5: "Red Rooks" is also on line 2, from another e-mail' in refusal(kings, content)
    assert ("Red Rooks", "http://127.0.0.1:9003") in entrants(kings, content, "--columns=email=")


def test_a_sheet_with_too_few_entrants_is_refused(kings):
    assert "no header row" in refusal(kings, "")
    assert "no entrants below its header" in refusal(kings, sheet(teams=[]))
    assert "at least two bots" in refusal(kings, sheet(teams=TEAMS[:1]))


def test_every_problem_is_listed_by_line_before_any_request(kings, mock):
    bot = mock()
    save(kings, "\r\n".join([
        "Sign-up", "name,url,note", f'Rooks,{bot.url},"two\r\nlines"', "", "ROOKS,random",
        f"Twin,localhost:{bot.port}/", ",random", "Nowhere,:80", "Old,ftp://127.0.0.1",
        "Far,127.0.0.1:99999", "Roth, Jo,random,note", "Esc\x1b[2J,random", ",,only a note"]))
    message = kings("run", "--roster", "teams.csv", code=2).stderr
    assert_problems(message, [
        (6, '"ROOKS" is already taken by line 3'), (7, "also the endpoint of line 3"),
        (8, "name is empty"), (9, "host is missing"), (10, "only http and https"),
        (11, "port must be"), (12, "more cells than the header"), (13, r"Esc\x1b[2J"),
        (14, "name is empty"), (14, "url is empty")])
    assert bot.requests == [] and kings.games() == []


@pytest.mark.parametrize("cell, words", [
    ("2130706433", "would be read as the host 127.0.0.1"),
    ("127.0.1:9001", "would be read as the host 127.0.0.1"),
    ("127.0.0.010", "would be read as the host 127.0.0.8"),
    ("---", "is not a URL"),
    ("127.0.0.1:9001/\u200bbot", "invisible character"),
    ("127.0.0.1:9001/my\u00a0bot", "odd space"),
])
def test_a_cell_that_would_reach_another_address_than_it_shows_is_refused(kings, cell, words):
    assert_problems(refusal(kings, f"name,url\na,random\nb,{cell}\n"), [(3, words)])


@pytest.mark.parametrize("verb", ["run", "check"])
@pytest.mark.parametrize("cell", ["cmd:touch ran", "CMD:touch ran", "\u200b cmd:touch ran"])
def test_a_command_is_refused_and_not_run(kings, verb, cell):
    save(kings, f"name,url\na,random\nb,{cell}\n")
    message = kings(verb, "--roster", "teams.csv", code=2).stderr
    assert_problems(message, [(3, "add --allow-commands")])
    assert not (kings.directory / "ran").exists()


@pytest.mark.parametrize("cell", ["cmd@9001:./bot", "cmd:./bot;"])
def test_what_runs_on_this_machine_needs_the_flag(kings, cell):
    content = f"name,url\na,random\nb,{cell}\n"
    assert "add --allow-commands" in refusal(kings, content)
    assert ("b", cell) in entrants(kings, content, "--allow-commands")


def test_an_allowed_command_plays(kings):
    save(kings, f"name,url\na,random\nb,{command()}\n")
    kings("run", "--roster", "teams.csv", "--allow-commands", "--pairs", 1)
    assert len(kings.games()) == 2 and kings.faults() == []


def test_bots_on_the_command_line_join_the_roster(kings):
    assert sorted(entrants(kings, sheet(), "guest=random")) == sorted([*TEAMS, ("guest", "random")])
    assert_problems(refusal(kings, sheet(), "red rooks=random"), [(2, "duplicate name")])


def test_the_limit_on_entrants(kings):
    teams = [(f"team {i}", f"127.0.0.1:{10000 + i}") for i in range(2001)]
    assert len(entrants(kings, sheet(teams=teams[:2000]))) == 2000
    assert "line 2002: more than the limit of 2000 entrants" in refusal(kings, sheet(teams=teams))
    assert "line 2001: more than the limit" in refusal(kings, sheet(teams=teams[:2000]), "random")


def test_the_limits_on_names_and_on_the_file(kings):
    assert ("é" * 100, "random") in entrants(kings, sheet() + "é" * 100 + ",random")
    assert_problems(refusal(kings, sheet() + "é" * 101 + ",random"), [(5, "limit of 100")])
    assert "limit of 16 MiB" in refusal(kings, sheet() + "\n" * 2**24)


@pytest.mark.parametrize("kind, rounds, games", [
    ("round-robin", 3, 12), ("gauntlet", 3, 6), ("swiss", 2, 8), ("knockout", 2, 6)])
def test_a_dry_run_plays_and_stores_nothing(kings, mock, kind, rounds, games):
    bots = [mock() for _ in range(3)]
    teams = [*((f"team {i}", bot.url) for i, bot in enumerate(bots)), ("local", "cmd:touch ran")]
    words = [sheet(teams=teams), "--allow-commands", "--format", kind, "--sizes", 8]
    plan = dry_run(kings, *words, "--json").json()
    assert (plan["kind"], plan["rounds"], plan["games"]) == (kind, rounds, games)
    extra_requests = 4 * 2 * (224 + 4) if kind == "knockout" else 0
    assert plan["worst_case_seconds"] == rounds * (2 * (63 + 4) + extra_requests) * 3
    text = dry_run(kings, *words).stdout
    assert f"{games} games in {rounds} rounds" in text and "The worst case is" in text
    assert all(name in text and url in text for name, url in teams)
    assert [path.name for path in kings.directory.iterdir()] == ["teams.csv"]
    assert not any(bot.requests for bot in bots)


def check_with_a_slow_bot(kings, mock, *words):
    teams = [(f"Quick {i}", mock().url) for i in range(3)] + [("Snail", mock(delay=0.03).url)]
    save(kings, sheet(teams=teams))
    return kings("check", "--roster", "teams.csv", "--sizes", 8, *words)


@pytest.mark.long
def test_check_names_the_slow_bot(kings, mock):
    text = unwrapped(check_with_a_slow_bot(kings, mock).stdout)
    assert all(f"Quick {i}" in text for i in range(3))
    assert "12 games in 3 rounds" in text and "The pace is set by Snail" in text


@pytest.mark.long
def test_check_estimates_the_event_from_the_reply_times(kings, mock):
    report = check_with_a_slow_bot(kings, mock, "--json").json()
    assert report["forecast"]["slowest"][0] == "Snail"
    # Snail plays six games, and makes half of the 25 requests in each.
    *quick_ms, snail_ms = (bot["mean_reply_ms"] for bot in report["bots"])
    expected = 6 * 12.5 * (snail_ms + sum(quick_ms) / 3) / 1000
    assert report["forecast"]["seconds"] == pytest.approx(expected, rel=0.02, abs=0.1)


def test_check_goes_on_past_a_bot_that_is_down(kings, mock, dead_url):
    save(kings, sheet(teams=[("Down", dead_url), ("Up", mock().url)]))
    report = kings("check", "--roster", "teams.csv", "--json", code=1).json()
    assert [bot["name"] for bot in report["bots"] if bot["result"] == "failed"] == ["Down"]


def test_a_name_with_a_colon_can_be_typed_too(kings):
    kings("run", "1:0 Winners@2=random:seed=3", "reference", "--pairs=1", "--sizes=8")
    kings("add", "Team: A=random")
    assert {row["bot"] for row in kings.query("SELECT bot FROM leaderboard")} == {
        "1:0 Winners", "reference", "Team: A"}
