"""`kings verify`, on sound databases and on ones that have been tampered with."""
import contextlib
import shutil

import pytest

from driver import Kings, control_codes
from mockbot import MockBot
from webapi import grow

# Games by how they ended. None of them is the last.
PLAYED = "reason IN ('capture', 'trapped')"
ILLEGAL = "reason = 'illegal_move'"
AT_START = "reason = 'bad_reply'"
DROPPED = "reason = 'unreachable'"
FORFEIT = "reason = 'absent'"
ERASE = ("DELETE FROM moves WHERE game = {0}; DELETE FROM evidence WHERE game = {0}; "
         "DELETE FROM games WHERE id = {0}")


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """A tournament with faults and forfeits."""
    with contextlib.ExitStack() as stack:
        faulty = stack.enter_context(contextlib.closing(MockBot()))
        absent = stack.enter_context(contextlib.closing(MockBot(asleep="refusing")))
        kings = stack.enter_context(contextlib.closing(Kings(tmp_path_factory.mktemp("verify"))))
        faulty.fail("error_500", on="start")
        faulty.fail("off_board", nth=3)
        faulty.fail("close", nth=6)
        kings("run", "reference", "random", f"faulty={faulty.url}", f"gone={absent.url}",
              "--pairs", 2, "--grace", 0, "--seed", 1, "--timeout", 60_000, "--name", "cup")
        kings.query("PRAGMA wal_checkpoint(TRUNCATE)")
        return kings.directory / "arena.db"


@pytest.fixture
def db(kings, original):
    return shutil.copy(original, kings.directory / "arena.db")


def first_game(kings, condition):
    return kings.query(f"SELECT id FROM games WHERE {condition} ORDER BY id")[0]["id"]


def problems(kings):
    report = kings("verify", "--json", code=1).json()
    assert not report["ok"] and report["problem_count"] >= len(report["problems"]) > 0
    return report["problems"]


def test_a_database_with_faults_and_forfeits_passes_and_is_left_alone(kings, db):
    assert {fault["reason"] for fault in kings.faults()} == \
        {"illegal_move", "bad_reply", "unreachable", "absent"}
    before = db.read_bytes()
    assert kings("verify").stdout.startswith("Replayed 24 games: every verdict holds")
    assert kings("verify", "--json").json() == \
        {"ok": True, "games": 24, "problem_count": 0, "problems": []}
    assert db.read_bytes() == before


def test_single_games_pass_however_the_bot_went_wrong(kings, mock):
    for fault in "hang", "php_warning", "error_page_91k", "endless_trailers", "redirect_loop":
        bot = mock()
        bot.fail(fault, nth=2, always=True)
        kings.play("reference", bot.url, "--timeout", 1000 if fault == "hang" else 60_000)
    assert len(kings.faults()) == kings("verify", "--json").json()["games"] == 5


def test_a_grown_database_is_sound(kings):
    grow(kings, "--games=90", "--bots=5", "--with-moves=40")
    assert kings("verify", "--json").json()["games"] == 90


TAMPERINGS = {
    "move": (PLAYED, "UPDATE moves SET square = 68 WHERE game = {0} AND ply = 1", "ply 1"),
    "move_off_board": (PLAYED, "UPDATE moves SET square = 999 WHERE game = {0}", "malformed"),
    "winner": (PLAYED, "UPDATE games SET winner_seat = 1 - winner_seat WHERE id = {0}", "verdict"),
    "winner_no_seat": (f"{PLAYED} AND winner_seat",
                       "UPDATE games SET winner_seat = 2 WHERE id = {0}", "changed"),
    "winner_of_fault": (ILLEGAL, "UPDATE games SET winner_seat = 1 - winner_seat WHERE id = {0}",
                        "not on move"),
    "winner_at_start": (AT_START, "UPDATE games SET winner_seat = 1 - winner_seat WHERE id = {0}",
                        "evidence"),
    "winner_of_forfeit": (FORFEIT, "UPDATE games SET winner_seat = 1 - winner_seat WHERE id = {0}",
                          "not the absent one"),
    "reason": (PLAYED, "UPDATE games SET reason = 'timeout' WHERE id = {0}", "verdict"),
    "reason_of_fault": (DROPPED, "UPDATE games SET reason = 'timeout' WHERE id = {0}", "changed"),
    "reason_unknown": (PLAYED, "UPDATE games SET reason = 'draw' WHERE id = {0}", "malformed"),
    "deleted_move": (PLAYED, "DELETE FROM moves WHERE game = {0} AND ply = 3", "missing"),
    "deleted_last_move": (PLAYED, "UPDATE games SET plies = plies - 1 WHERE id = {0}; DELETE FROM "
                          "moves WHERE (game, ply - 1) = (SELECT id, plies FROM games "
                          "WHERE id = {0})", "do not end"),
    "deleted_game_row": (PLAYED, "DELETE FROM games WHERE id = {0}", "missing"),
    "deleted_game": (PLAYED, ERASE, "missing"),
    "opening": (PLAYED, "UPDATE games SET first_start = 68 WHERE id = {0}", "not legal"),
    "opening_of_forfeit": (FORFEIT, "UPDATE games SET size = 15 WHERE id = {0}", "opening"),
    "pair": (PLAYED, "UPDATE games SET pair = 99 WHERE id = {0}", "schedule"),
    "player": (PLAYED, "UPDATE games SET first = 99 WHERE id = {0}", "entrants"),
    "evidence_deleted": (ILLEGAL, "DELETE FROM evidence WHERE game = {0}", "no evidence"),
    "evidence_ply": (ILLEGAL, "UPDATE evidence SET ply = ply + 1 WHERE game = {0}", "not on move"),
    "evidence_reply": (ILLEGAL, "UPDATE evidence SET reply = 'x' WHERE game = {0}", "no move"),
    "evidence_request": (ILLEGAL, "UPDATE evidence SET request = '/x' WHERE game = {0}", "/play"),
    "evidence_status": (DROPPED, "UPDATE evidence SET status = 500 WHERE game = {0}", "500"),
    "evidence_planted": (PLAYED, "INSERT INTO evidence VALUES ({0}, 1, '', '/x', 0, 0, '')",
                         "no fault"),
}


@pytest.mark.parametrize("which, script, words", TAMPERINGS.values(), ids=TAMPERINGS)
def test_tampering_is_found_and_the_game_is_named(kings, db, which, script, words):
    game = first_game(kings, which)
    kings.execute(script.format(game))
    named = [problem for problem in problems(kings) if problem.startswith("game")]
    assert all(problem.startswith(f"game {game}: ") for problem in named)
    assert any(words in problem for problem in named), named


def test_the_last_game_leaves_no_gap_and_is_named_by_its_players(kings, db):
    last = kings.games()[-1]
    kings.execute(ERASE.format(last["id"]))
    assert problems(kings) == ["cup is marked as finished, but lacks 1 game: "
                               "{first} against {second} in pair {pair}".format(**last)]


def test_a_single_game_that_is_lost_is_named_by_its_moves(kings):
    kings.play("reference", "random")
    kings.execute("DELETE FROM games")
    assert "game 1: it is missing" in problems(kings)


def forget(matches):
    """Voids those matches and their games, and nothing that was drawn from them."""
    return f"""
        INSERT INTO actions (id, tournament, at_ms, by_organizer, action, detail)
        VALUES (1, 1, 0, 1, 'void', '');
        UPDATE matches SET voided_by = 1 WHERE {matches};
        UPDATE games SET voided_by = 1 WHERE id IN (
            SELECT game FROM _drawn_games JOIN matches m ON m.id = match WHERE m.voided_by);"""


@pytest.mark.parametrize("kind, script, words", [
    ("knockout", forget("round = 1 AND slot = 0"), "round 2 of cup pairs"),
    ("knockout", forget("round = 2") + "UPDATE tournaments SET finished_ms = NULL;"
     "INSERT INTO matches SELECT NULL, 1, 2, 0, first, second, 0, games, NULL FROM matches "
     "WHERE id = 1", "round 2 of cup pairs"),
    ("knockout", "UPDATE matches SET slot = 1 - slot WHERE round = 1", "round 1 of cup pairs"),
    ("knockout", forget("round = 2"), "a match of round 2 was never drawn"),
    ("swiss", forget("round = 2"), "a match of round 2 was never drawn"),
], ids=["no_semi_final", "loser_in_the_final", "wrong_line", "no_final", "no_last_round"])
def test_a_draw_that_does_not_follow_from_the_results_is_found(kings, kind, script, words):
    kings("run", "reference", "a=random", "b=random", "c=random", "--format", kind, "--name", "cup",
          *(["--rounds", 2] if kind == "swiss" else []), "--pairs", 1, "--sizes", 8, "--seed", 1)
    kings("verify")
    kings.execute(script)
    (problem,) = problems(kings)
    assert words in problem


@pytest.mark.parametrize("table", ["games", "moves", "evidence", "games_by_play", "sqlite_schema"])
def test_a_garbled_page_is_found(kings, db, table):
    size = kings.query("PRAGMA page_size")[0]["page_size"]
    rows = kings.query("SELECT rootpage FROM sqlite_schema WHERE name = ?", table)
    with open(db, "r+b") as file:
        file.seek((rows[0]["rootpage"] - 1) * size if rows else 100)
        file.write(b"\xa5" * (size - 100))
    assert problems(kings)


@pytest.mark.parametrize("share", [0.01, 0.5, 0.99, 0.99999])
def test_a_truncated_file_is_found(kings, db, share):
    data = db.read_bytes()
    db.write_bytes(data[:int(len(data) * share)])
    assert problems(kings)


def test_the_text_names_the_game_and_has_no_control_codes(kings, db):
    kings.execute("UPDATE tournaments SET name = char(27, 155, 7);" + ERASE.format(2))
    text = kings("verify", code=1).stdout
    assert "game 2: it is missing\n" in text and text.endswith("23 games: 2 problems.\n")
    assert not control_codes(text + kings("verify", "--json", code=1).stdout)


def test_a_missing_database_is_bad_input_and_is_not_made(kings):
    assert "arena.db" in kings("verify", code=2).stderr
    assert not (kings.directory / "arena.db").exists()
