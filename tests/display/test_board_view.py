import chess
import pytest

from tests.display.games import board_after
from zermelo.display.board_view import LARGE, SMALL, BoardView, Look, moved_squares

PLAIN = Look(colour=False, unicode=False)


def drawn(board, *arguments):
    return [line.plain.rstrip() for line in BoardView(board, *arguments).lines()]


def test_plain_text_marks_the_last_move_and_the_check():
    assert drawn(board_after("e4 f5 Qh5+"), PLAIN) == [
        " 8  r  n  b  q !k! b  n  r",
        " 7  p  p  p  p  p  .  p  p",
        " 6  .  .  .  .  .  .  .  .",
        " 5  .  .  .  .  .  p  . [Q]",
        " 4  .  .  .  .  P  .  .  .",
        " 3  .  .  .  .  .  .  .  .",
        " 2  P  P  P  P  .  P  P  P",
        " 1  R  N  B [.] K  B  N  R",
        "    a  b  c  d  e  f  g  h",
    ]


def test_black_sees_the_board_turned_round():
    lines = drawn(chess.Board(), PLAIN, chess.BLACK)
    assert (lines[0], lines[-1]) == (" 1  R  N  B  K  Q  B  N  R", "    h  g  f  e  d  c  b  a")


def test_a_terminal_with_colour_but_no_unicode_gets_letters():
    assert "".join(drawn(chess.Board(), Look(colour=True, unicode=False))).isascii()


@pytest.mark.parametrize("size", [SMALL, LARGE])
def test_a_board_takes_the_room_that_it_claims(size):
    lines = BoardView(chess.Board(), Look(colour=True, unicode=True), size=size).lines()
    assert [line.cell_len for line in lines] == [size.board_width] * size.board_height


@pytest.mark.parametrize("chess960", [False, True])
def test_castling_marks_the_kings_new_square(chess960):
    board = chess.Board("4k3/8/8/8/8/8/8/R3K2R w KQ - 0 1", chess960=chess960)
    assert moved_squares(board, board.parse_san("O-O")) == (chess.E1, chess.G1)
    assert moved_squares(board, board.parse_san("O-O-O")) == (chess.E1, chess.C1)
