"""kings show --svg."""
import xml.etree.ElementTree as ElementTree

import pytest

from mockbot import parse_square

SVG = "{http://www.w3.org/2000/svg}"
CELL = 40


def draw(kings, game):
    return ElementTree.fromstring(kings("show", game["id"], "--svg").stdout)


def marked(picture, role):
    return picture.findall(f".//*[@class='{role}']")


def words(picture):
    return [text.text for text in picture.iter(SVG + "text")]


@pytest.mark.parametrize("size", [8, 15])
def test_the_trails_are_the_moves(kings, size):
    game = kings.play("reference", "random", "--size", size, "--seed=2")
    picture = draw(kings, game)
    first, second = marked(picture, "first") + marked(picture, "second")
    for seat, trail in enumerate([first, second]):
        points = [map(int, point.split(",")) for point in trail.get("points").split()]
        squares = [game[trail.get("class") + "_start"], *game["moves"].split()[seat::2]]
        assert [(x // CELL + 1, size - y // CELL) for x, y in points] == \
            [parse_square(square) for square in squares]
    assert all(first.get(key) != second.get(key) for key in ("stroke", "stroke-dasharray"))
    assert len(marked(picture, game["reason"])) == 1
    assert all(words(picture).count(str(number)) == 2 for number in range(1, size + 1))
    assert f"{game['winner']} won in {game['plies']} plies" in words(picture)


def test_names_stay_text_and_addresses_stay_out(kings, mock):
    name, broken = "</text><script>&amp;'\"]]>王", mock(base="/backdoor")
    broken.fail("error_500", nth=2)
    game = kings.play(f"{name}=reference", broken.url)
    picture = draw(kings, game)
    assert picture.find(SVG + "title").text == f"{name} against unnamed-1"
    assert name in words(picture) and not list(picture.iter(SVG + "script"))
    assert marked(picture, "bad_reply") and f"unnamed-1 faulted: {game['detail']}" in words(picture)
    text = " ".join(picture.itertext())
    assert not any(secret in text for secret in (broken.host, str(broken.port), "backdoor"))


def test_a_void_game_says_so(kings):
    kings("run", "reference", "random", "--pairs=1")
    game = kings.games()[0]
    kings("void", game["id"], "--note=private")
    text = " ".join(words(draw(kings, game)))
    assert "Void: " in text and "private" not in text


@pytest.mark.parametrize("options, cause", [
    ("1 --json", "--json"), ("1 --csv", "--csv"), ("2", "no game 2")])
def test_refusals(kings, options, cause):
    kings.play("random", "random")
    run = kings("show", "--svg", *options.split(), code=2)
    assert cause in run.stderr and not run.stdout
