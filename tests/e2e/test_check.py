"""`kings check`, against bots that have the bugs seen in real ones."""
import json
import math
import re
import shlex

import pytest

from driver import control_codes
from mockbot import Board, adjacent, command, parse_square
from replies import FAULTS, fixed, plain

PING, FIRST, SECOND = "answers /ping", "moves first on 8x8", "moves second on 8x8"
SWAPPED, TWO_DIGITS = "plays with the corners swapped", "reads two-digit squares"
LARGEST, SHRINKING = "plays 15x15 from both seats", "plays a small board after a large one"
RESTART, CORNERED = "starts afresh in mid-game", "moves when cornered"
OFF_CORNER, LATENCY = "starts off the corners", "replies well within the limit"
PATIENT = ["--timeout", 60_000]


class Player:
    """A style for MockBot: a sound bot, to derive buggy ones from. An exception gives a 500."""

    board = None
    read = staticmethod(parse_square)
    on_exception = staticmethod(FAULTS["error_500"])

    def start(self, size, mine, theirs):
        self.board = Board(size, mine, theirs)

    def choose(self):
        return self.board.choose()

    def play(self, theirs):
        self.board.theirs = theirs
        self.board.visited.add(theirs)
        self.board.mine = self.choose()
        self.board.visited.add(self.board.mine)
        return self.board.mine

    def __call__(self, call):
        given, answer = call.parameters, {"ok": True}
        try:
            if call.kind == "start":
                self.start(int(given["g"]), self.read(given["y"]), self.read(given["o"]))
            elif call.kind == "play":
                answer = {"m": "%d|%d" % self.play(self.read(given["m"]))}
        except (LookupError, ValueError):
            return self.on_exception(call)
        fixed(json.dumps(answer).encode())(call)


class TakesFirstPlayForAMove(Player):
    def play(self, theirs):
        if theirs in self.board.visited:
            raise ValueError("the opponent cheats")
        return super().play(theirs)


class AssumesBottomLeft(Player):
    def start(self, size, mine, theirs):
        super().start(size, (1, 1), (size, size))


class ReadsOneDigit(Player):
    @staticmethod
    def read(text):
        return int(text[0]), int(text[-1])


class ReadsOneDigitAndDies(Player):
    """Python's http.server answers an exception by closing the connection."""
    on_exception = staticmethod(FAULTS["close"])

    @staticmethod
    def read(text):
        return int(text[0]), int(text[2])


class Chaser(Player):
    """Keeps near its opponent, as real bots do, and so soon meets its trail."""

    def choose(self):
        board = self.board
        if adjacent(board.mine, board.theirs):
            return board.theirs
        return min(board.free(), default=board.mine, key=lambda to: (
            adjacent(to, board.theirs), math.dist(to, board.theirs), to))


class Misreads(Chaser):
    """Reads squares in its own way, in one kind of request."""

    def __init__(self, kind, read):
        self.kind, self.misread = kind, read

    def __call__(self, call):
        self.read = (lambda text: tuple(map(int, self.misread(text)))) \
            if call.kind == self.kind else parse_square
        super().__call__(call)


class ForgetsOnLargeBoards(Chaser):
    """Records none of its opponent's moves there, whatever their digits."""

    def play(self, theirs):
        mine = super().play(theirs)
        if self.board.size > 8:
            self.board.visited.remove(theirs)
        return mine


class HasASmallBoard(Player):
    def play(self, theirs):
        if max(*theirs, *self.board.mine) > 12:
            raise IndexError(theirs)
        return super().play(theirs)


class KeepsTheLargerSize(Player):
    def start(self, size, mine, theirs):
        super().start(max(size, self.board.size if self.board else 0), mine, theirs)

    def choose(self):
        return max(self.board.free(), key=lambda to: (not adjacent(to, self.board.theirs), to))


class KeepsAnUnfinishedGame(Player):
    """Goes on with its game, unless that looked to be over."""

    def start(self, size, mine, theirs):
        if not self.board or len(self.board.visited) > 16:
            super().start(size, mine, theirs)


class NeverClearsItsBoard(Player):
    def start(self, size, mine, theirs):
        self.board = self.board or Board(size, mine, theirs)


class OnlyMovesSafely(Player):
    def choose(self):
        return [to for to in self.board.free() if not adjacent(to, self.board.theirs)][0]


class CountsFromZero(Player):
    def choose(self):
        return self.board.mine[0] - 1, self.board.mine[1] - 1


class ForgetsWhereItHasBeen(Player):
    def choose(self):
        self.board.visited = {self.board.mine}
        return super().choose()


class OnlyKnowsCorners(Player):
    def start(self, size, mine, theirs):
        super().start(size, *sorted([(1, 1), (size, size)], reverse=mine != (1, 1)))


def check(kings, bot, *words, code):
    """The findings about one bot, by title."""
    # The partner's moves follow from the bot's name, which by default has the mock's chance port.
    named = f"bot={bot}" if bot.startswith("http") else bot
    report = kings("check", named, *words, "--json", code=code).json()
    assert report["passed"] == (code == 0)
    return {finding["check"]: finding for finding in report["checks"]}


def graded(findings, result):
    return {title for title, finding in findings.items() if finding["result"] == result}


def assert_curl_reproduces(kings, bot, finding):
    """The line must end with the request that failed, and get the reply that it got."""
    evidence, = kings.query("SELECT * FROM evidence WHERE game = ?", finding["game"])
    before = len(bot.requests)
    run = kings.shell(finding["curl"] + " -w '^%{response_code}~'", code=None)
    assert len(bot.requests) > before and bot.requests[-1].target == evidence["request"]
    last = run.stdout.split("~")[-2]
    assert last == f"{evidence['reply'].decode()}^{evidence['status'] or 0:03}"


@pytest.mark.parametrize("kind", ["url", "redirecting", "command", "reference", "random"])
def test_a_good_bot_passes(kings, mock, kind):
    bot = mock(style="slash_redirect" if kind == "redirecting" else "plain", base="/team/a")
    address = {"url": bot.url, "redirecting": bot.url, "command": command()}.get(kind, kind)
    findings = check(kings, f"good={address}", *PATIENT, code=0)
    assert graded(findings, "ok") == set(findings)
    assert not any(finding["cause"] or finding["curl"] for finding in findings.values())
    assert not bot.overlaps and not kings.faults()


def test_the_player_that_the_bugs_are_put_into_is_sound(kings, mock):
    findings = check(kings, mock(style=Player()).url, *PATIENT, code=0)
    assert graded(findings, "ok") == set(findings)


# The bug, the checks that it fails, and words from the cause given for the first of them.
BUGS = [
    (TakesFirstPlayForAMove, [FIRST], "is not a move"),
    (AssumesBottomLeft, [SECOND], "on 1|1"),
    (ReadsOneDigit, [TWO_DIGITS, LARGEST], "one digit"),
    (ReadsOneDigitAndDies, [TWO_DIGITS, LARGEST], "one digit"),
    (HasASmallBoard, [LARGEST], "too small"),
    (KeepsTheLargerSize, [SHRINKING], "larger board"),
    (KeepsAnUnfinishedGame, [RESTART], "must reset"),
    (NeverClearsItsBoard, [RESTART], "must reset"),
    (OnlyMovesSafely, [CORNERED], "next to the opponent"),
    (CountsFromZero, [FIRST], "count from 1|1"),
    (ForgetsWhereItHasBeen, [FIRST, SECOND], "loses track"),
]


@pytest.mark.parametrize("bug, failing, cause", BUGS, ids=[row[0].__name__ for row in BUGS])
def test_a_bug_in_play_is_found_explained_and_reproduced(kings, mock, bug, failing, cause):
    bot = mock(style=bug())
    findings = check(kings, bot.url, *PATIENT, code=1)
    assert graded(findings, "failed") == set(failing)
    assert not graded(findings, "warning")
    assert cause in findings[failing[0]]["cause"]
    bot.style = bug()  # as if restarted, so that the line must bring about any stale state itself
    assert_curl_reproduces(kings, bot, findings[failing[0]])
    kings("verify")


MISREADINGS = {
    "first digits": lambda text: [side[0] for side in text.split("|")],
    "last digits": lambda text: [side[-1] for side in text.split("|")],
    "both ends": lambda text: (text[0], text[-1]),
    "fixed places": lambda text: (text[0], text[2]),
    "pattern": lambda text: re.search(r"(\d)\|(\d)", text).groups(),
}


@pytest.mark.parametrize("kind", ["start", "play"])
@pytest.mark.parametrize("way", MISREADINGS)
def test_a_bot_that_misreads_two_digits_is_told_where(kings, mock, way, kind):
    bot = mock(style=Misreads(kind, MISREADINGS[way]))
    findings = check(kings, f"b={bot.url}", *PATIENT, code=1)
    assert graded(findings, "failed") <= {TWO_DIGITS, LARGEST}
    causes = [findings[title]["cause"] for title in (TWO_DIGITS, LARGEST)
              if findings[title]["cause"]]
    assert f"in /{kind}" in causes[0]
    assert all("digit" in cause and "loses track" not in cause for cause in causes)


def test_a_bot_that_loses_track_on_large_boards_is_not_said_to_misread(kings, mock):
    findings = check(kings, mock(style=ForgetsOnLargeBoards()).url, *PATIENT, code=1)
    assert graded(findings, "failed") == {TWO_DIGITS, LARGEST}
    assert all("loses track" in findings[title]["cause"] for title in (TWO_DIGITS, LARGEST))


@pytest.mark.parametrize("fault, on, failing, cause", [
    ("php_warning", "play", [FIRST, SECOND], "before the JSON"),
    ("comma_move", "play", [FIRST, SECOND], '{"m": "2|2"}'),
    ("close", "play", [FIRST, SECOND], "closes the connection"),
    ("close", "start", [FIRST, SECOND], "closes the connection"),
    ("close", "ping", [PING], "closes the connection"),
    ("error_500", "play", [FIRST, SECOND], "exception"),
    ("error_500", "start", [FIRST, SECOND], "its /start"),
    ("not_ok", "start", [FIRST, SECOND], "its /start"),
    ("error_404", "ping", [PING], "does not serve this path"),
    pytest.param(fixed(b"Invalid HTTP_HOST header", 400), "ping", [PING], "ALLOWED_HOSTS",
                 id="host"),
])
def test_a_bad_reply_is_found_explained_and_reproduced(kings, mock, fault, on, failing, cause):
    bot = mock()
    bot.fail(fault, on, always=True)
    findings = check(kings, bot.url, *PATIENT, code=1)
    assert graded(findings, "failed") == set(failing)
    for title in failing:
        assert cause in findings[title]["cause"]
        assert_curl_reproduces(kings, bot, findings[title])


def test_an_absent_bot_fails_and_the_rest_is_skipped(kings, dead_url):
    findings = check(kings, dead_url, code=1)
    assert graded(findings, "skipped") == set(findings) - {PING}
    assert "not running" in findings[PING]["cause"]
    kings.shell(findings[PING]["curl"], code=7)
    kings("verify")


def test_a_bot_that_exits_is_not_said_never_to_have_run(kings, mock):
    bot = mock()
    bot.fail("last_words", nth=3)
    findings = check(kings, bot.url, *PATIENT, code=1)
    assert "has exited" in findings[FIRST]["cause"]
    assert "answered at first" in findings[PING]["cause"]


def test_a_started_bot_must_be_started_again_for_its_curl_line(kings):
    run = kings("check", "bad=" + command("--fault", "php_warning", "--always"), *PATIENT, code=1)
    assert "start the bot with: PORT=" in run.stdout


def test_every_replica_is_seen_and_stale_state_is_still_found(kings, mock):
    bots = [mock(style=KeepsTheLargerSize()) for _ in range(3)]
    findings = check(kings, "many=" + ",".join(bot.url for bot in bots), *PATIENT, code=1)
    assert graded(findings, "failed") == {SHRINKING}
    assert all(bot.calls("play") for bot in bots)


def too_slow(call):
    call.bot.closed.wait(1.5)
    plain(call)


@pytest.mark.parametrize("fault, on, title, cause", [
    (too_slow, "play", FIRST, "too long"),
    ("hang", "play", FIRST, "loops for ever"),
    ("hang", "start", FIRST, "its /start"),
    ("hang", "ping", PING, "never answers"),
    ("drip_body", "play", FIRST, "Content-Length"),
])
def test_a_bot_that_is_late_fails(kings, mock, fault, on, title, cause):
    bot = mock()
    bot.fail(fault, on, always=True)
    finding = check(kings, bot.url, "--timeout", 1000, code=1)[title]
    assert finding["result"] == "failed" and finding["detail"].startswith("timeout")
    assert cause in finding["cause"]
    kings.shell(finding["curl"], code=28)


def test_a_slow_but_legal_bot_passes_with_a_warning(kings, mock):
    bot = mock()
    bot.fail(lambda call: (call.bot.closed.wait(1.51), plain(call)))
    findings = check(kings, bot.url, code=0)
    assert graded(findings, "warning") == {LATENCY}
    assert "Kings-Timeout-Ms" in findings[LATENCY]["cause"]


def test_a_bot_for_the_corners_only_passes_with_a_warning(kings, mock):
    bot = mock(style=OnlyKnowsCorners())
    assert kings("check", f"old={bot.url}", *PATIENT).stdout.endswith("passed with a warning.\n")
    findings = check(kings, bot.url, *PATIENT, code=0)
    assert graded(findings, "ok") == set(findings) - {OFF_CORNER}
    assert "only knows corner starts" in findings[OFF_CORNER]["cause"]
    assert_curl_reproduces(kings, bot, findings[OFF_CORNER])


def test_its_games_are_casual_and_can_be_played_again(kings, mock):
    findings = check(kings, "mine=" + mock(style=HasASmallBoard()).url, *PATIENT, code=1)
    games = {game["id"]: game for game in kings.games()}
    assert {game["kind"] for game in games.values()} == {"check"}
    for view in "leaderboard", "head_to_head", "tournament_history":
        assert not kings.query(f"SELECT * FROM {view}")
    assert kings("verify", "--json").json()["games"] == len(games)
    for number in 1, 2, findings[LARGEST]["game"]:
        line = kings("show", number).stdout.splitlines()[-1]
        assert shlex.split(line)[:2] == ["kings", "play"]
        kings.shell(line)
        again = kings.games()[-1]
        for column in "first", "size", "moves", "winner", "reason":
            assert again[column] == games[number][column]


def test_text_json_and_csv_say_the_same(kings, mock):
    words = ["check", "good=reference", "bad=" + mock(style=HasASmallBoard()).url, *PATIENT]
    text = kings(*words, "--db", "text.db", code=1).stdout
    rows = kings(*words, "--db", "csv.db", "--csv", code=1).csv()
    report = kings(*words, "--json", code=1).json()
    assert [(bot["name"], bot["result"]) for bot in report["bots"]] == \
        [("good", "ok"), ("bad", "failed")]
    for row, finding in zip(rows, report["checks"], strict=True):
        assert list(row) == list(finding)
        for key in "bot", "check", "result", "cause", "game", "curl":
            assert row[key] == str(finding[key] or "")
    failure, = [finding for finding in report["checks"] if finding["result"] == "failed"]
    assert f"FAILED    {LARGEST}" in text and f"kings show {failure['game']}\n" in text
    assert failure["cause"] in text and failure["curl"] in text
    assert "\n1 of 2 bots passed.\nA round-robin of 2 bots is 16 games" in text


@pytest.mark.parametrize("options", [[], ["--json"], ["--csv"], ["--trace"]], ids=str)
def test_a_bot_cannot_put_control_codes_in_the_report(kings, mock, options):
    bot = mock(version="\x1b[2J\u202e")
    bot.fail("control_codes", always=True)
    run = kings("check", bot.url, *PATIENT, *options, code=1)
    assert not control_codes(run.stdout + run.stderr)
    assert options or r"\x1b]0;owned\x07" in run.stdout
