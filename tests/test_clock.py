import chess
import pytest

from engine.errors import InputError
from zermelo.clock import Clock, TimeControl


@pytest.mark.parametrize(
    ("text", "control"),
    [
        ("8+0.08", TimeControl(8, 0.08)),
        ("60", TimeControl(60)),
        ("40/2", TimeControl(2, 0, 40)),
        ("40/1:30+.5", TimeControl(90, 0.5, 40)),
        (" 10s + 1s ", TimeControl(10, 1)),
    ],
)
def test_time_controls_are_read_as_written_and_survive_printing(text, control):
    assert TimeControl.parse(text) == control == TimeControl.parse(str(control))


@pytest.mark.parametrize("text", ["", "fast", "-1", "0", "0+1", "0/5", "8+", "8,5+1", "nan", "1e9", "1 0", "9" * 400])
def test_a_bad_time_control_is_refused(text):
    with pytest.raises(InputError, match="time control"):
        TimeControl.parse(text)


def test_the_increment_comes_after_the_move():
    clock = Clock(TimeControl(4, 0.5))
    assert clock.left(chess.WHITE) == 4
    clock.press(chess.WHITE, 1)
    assert (clock.left(chess.WHITE), clock.moves_to_go(chess.WHITE)) == (3.5, None)


def test_each_period_adds_its_time_to_what_is_left():
    clock = Clock(TimeControl(10, moves=2))
    seen = []
    for _ in range(4):
        clock.press(chess.WHITE, 3)
        seen.append((clock.left(chess.WHITE), clock.moves_to_go(chess.WHITE)))
    assert seen == [(7, 1), (14, 2), (11, 1), (18, 2)]
