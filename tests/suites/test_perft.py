import chess
import pytest

from perft_data import files, positions
from zermelo.formats.epd.perft import PerftCase, read_perft_suite
from zermelo.formats.records import Place
from zermelo.suites import perft
from zermelo.suites.perft import Mismatch, check, first_difference
from zermelo.suites.perft_reference import count_paths

# The published counts of the start position.
START = PerftCase(Place("suite", 1), "", chess.Board(), {1: 20, 2: 400, 3: 8902, 4: 197281})


@pytest.fixture
def without_en_passant(monkeypatch):
    """Puts a move generator that knows no en passant in the place of ours."""

    def divide(ours, depth):
        board = chess.Board(ours.fen())

        def counts(depth):
            for move in [move for move in board.legal_moves if not board.is_en_passant(move)]:
                board.push(move)
                yield move.uci(), sum(nodes for _, nodes in counts(depth - 1)) if depth > 1 else 1
                board.pop()

        return dict(counts(depth))

    monkeypatch.setattr(perft, "divide", divide)


def test_the_reference_gives_the_published_count():
    assert [count_paths(chess.Board(), depth) for depth in range(4)] == [1, 20, 400, 8902]


def test_counts_beyond_either_bound_are_left_out():
    for checked in (check(START, max_depth=2), check(START, max_nodes=400)):
        assert (checked.counts, checked.left_out, checked.passed) == ({1: 20, 2: 400}, 2, True)


def test_a_wrong_count_in_a_file_is_not_blamed_on_the_move_generator():
    checked = check(PerftCase(START.place, "", START.board, {1: 20, 2: 401, 3: 8902}), verify=True)
    assert (checked.mismatch, checked.difference) == (Mismatch(depth=2, expected=401, counted=400), None)


def test_verifying_walks_down_to_the_position_with_the_missing_move(without_en_passant):
    board = chess.Board("4k3/3p4/8/8/4P3/8/8/4K3 w - - 0 1")
    assert first_difference(board, 2) is None
    difference = first_difference(board, 4)
    assert (difference.moves, difference.missing, difference.extra) == (("e4e5", "d7d5"), ("e5d6",), ())
    assert difference.fen == "4k3/8/8/3pP3/8/8/8/4K3 w - d6 0 2"


@pytest.mark.parametrize(("path", "fens"), [(files.STANDARD, positions.STANDARD), (files.CHESS960, positions.CHESS960)])
def test_the_shipped_suites_hold_each_composed_position_for_both_colours(path, fens):
    boards = [chess.Board(fen, chess960=True) for fen in fens.values()]
    expected = [image.epd() for board in boards for image in (board, board.mirror())]
    assert [case.board.epd() for case in read_perft_suite(path)] == expected
