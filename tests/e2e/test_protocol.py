"""What the referee sends, and the replies it accepts."""
import pytest

from replies import STYLES


@pytest.mark.parametrize("keepalive", [False, True], ids=["close", "keepalive"])
@pytest.mark.parametrize("style", STYLES)
def test_reply_style_is_accepted(kings, mock, style, keepalive):
    styled = mock(style=style, keepalive=keepalive, moves=["2|2", "3|3", "4|4", "5|5"])
    other = mock(moves=["7|7", "6|6", "5|5"])
    game = kings.play(styled.url, other.url, "--grace", 0)
    assert (game["reason"], game["moves"]) == ("capture", "2|2 7|7 3|3 6|6 4|4 5|5 5|5")
    assert styled.overlaps == []
