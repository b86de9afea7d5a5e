import chess
import pytest

from engine.errors import InputError
from zermelo.clock import Clock, TimeControl
from zermelo.play.terminal.screen import clock_text


@pytest.mark.parametrize(
    ("text", "seconds", "increment"), [("10", 600, 0), ("5+3", 300, 3), (" 3 | 2 ", 180, 2), ("0,5+0.1", 30, 0.1)]
)
def test_a_clock_is_minutes_and_then_seconds(text, seconds, increment):
    assert TimeControl.parse_minutes(text) == TimeControl(seconds, increment)


@pytest.mark.parametrize("text", ["", "0", "-5", "5+", "nan", "blitz", "5+3+1", "9" * 400, "5+" + "9" * 400])
def test_a_clock_that_makes_no_sense_is_refused(text):
    with pytest.raises(InputError, match="a clock"):
        TimeControl.parse_minutes(text)


def test_only_the_running_side_loses_time_and_a_move_earns_the_increment():
    now = 0
    clock = Clock(TimeControl(60, 2), lambda: now)
    clock.start(chess.WHITE)
    now = 10
    clock.start(chess.WHITE)
    now = 15
    assert (clock.left(chess.WHITE), clock.left(chess.BLACK)) == (45, 60)
    clock.press(chess.WHITE)
    now = 100
    assert (clock.left(chess.WHITE), clock.left(chess.BLACK)) == (47, 60)


def test_a_clock_reads_as_on_the_wall():
    assert list(map(clock_text, (0, 9.99, 59.9, 600, 3725))) == ["0:00.0", "0:09.9", "0:59", "10:00", "1:02:05"]
