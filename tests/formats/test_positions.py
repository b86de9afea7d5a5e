import chess
import pytest
from hypothesis import given, settings, strategies

from engine.errors import InputError
from tests.formats.games import boards
from zermelo.formats.fen import parse_fen
from zermelo.formats.positions import parse_position

AFTER_E4 = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq -"
AFTER_NF3 = "rnbqkbnr/pppp1ppp/8/4p3/4P3/5N2/PPPP1PPP/RNBQKB1R b KQkq -"


@pytest.mark.parametrize(
    "text",
    [
        "e4 e5 Nf3",
        "1. e4 e5 2. Nf3 *",
        "1.e4,e5 2.nf3!",
        "1 e4 {best by test} (1. d4) 1... e5\n2 Nf3",
        "position startpos moves e2e4 e7e5 g1f3",
        f"{AFTER_E4} e5 Nf3",
        f"{AFTER_E4} 1... e5 2. Nf3",
        f"{AFTER_E4} 0 1 moves e7e5 g1f3",
        f"position fen {AFTER_E4} 0 1 moves e7e5 g1f3",
        f'"{AFTER_NF3}  1\t2"',
        f'[FEN "{AFTER_E4} 0 1"] e5 Nf3',
        f'{AFTER_NF3} bm Nc6; id "x";',
        AFTER_NF3.removesuffix(" -"),
        AFTER_NF3.replace("-", "\u2013"),
    ],
)
def test_a_position_is_a_fen_or_moves_or_both(text):
    assert parse_position(text).epd() == AFTER_NF3


def test_the_moves_stay_on_the_stack_so_that_repetitions_count():
    assert parse_position("Nf3 Nf6 Ng1 Ng8 " * 2).is_repetition(3)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("4k3/8/8/8/8/8/4K3 w - -", "8 ranks, not 7"),
        ("4k3/8/8/8/8/8/7/4K3 w - -", "rank 2 of the FEN has 7 squares"),
        ("4k3/8/8/8/8/8/8/4K2S w - -", "'S' on rank 1 of the FEN is not a piece"),
        ("4k3/8/8/8/8/8/8/4K3", "ends before its side to move"),
        ("4k3/8/8/8/8/8/8/4K3 x - -", "not 'x'"),
        ("4k3/8/8/8/8/8/8/4K3 w XY - 0 1", "'XY' in the FEN are not castling rights"),
        ("r3k2r/8/8/8/8/8/8/R3K2R w KQKq - 0 1", "more than two castling rights"),
        ("4k3/8/8/8/8/8/8/4K3 w - e9 0 1", "'e9' in the FEN is not an en passant square"),
        ("4k3/8/8/8/8/8/8/4K3 w - - -1 1", "the move counter '-1'"),
        (f"4k3/8/8/8/8/8/8/4K3 w - - 0 {'9' * 5000}", "the move counter"),
        ("4k3/8/8/8/8/8/8/4K3 w - e6", "no pawn can just have passed"),
        ("8/8/8/8/8/8/8/4K3 w - -", "a king is missing"),
        ("8/8/8/8/8/8/8/8 w - -", "the board is empty"),
        ("4k3/8/8/8/8/8/8/K3K3 w - -", "more than one king"),
        ("4k3/8/3N1N2/8/8/8/8/4K3 b - -", "no move can have given this check"),
        ("4k3/8/8/8/8/8/PPPPPPPP/B1B1K3 w - -", "more pieces than promotions can give"),
        ("4k3/8/8/8/8/8/8/P3K3 w - -", "a pawn stands on the first or last rank"),
        ("4k3/8/8/8/8/8/8/K3R3 w - -", "the side that is not to move is in check"),
        ("e4 e5 Ke3", "White's move 2: Ke3 is illegal"),
        ("e4 -- d4", "null move"),
        ("e4 {oops e5", "never closed"),
        ("1-0", "is not a move"),
        ("5", "is not a move"),
    ],
)
def test_a_bad_position_names_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_position(text)


def test_stale_castling_rights_are_dropped_and_do_not_make_it_chess960():
    board = parse_fen("r3k2r/8/8/8/8/8/8/R4RK1 w KQkq - 0 1")
    assert (board.castling_xfen(), board.chess960) == ("kq", False)


@settings(max_examples=60)
@given(boards)
def test_fens_of_python_chess_are_read_back(board):
    for fen in (board.fen(), board.shredder_fen()):
        read = parse_fen(fen)
        assert read.shredder_fen() == board.shredder_fen()
        assert {read.san(move) for move in read.legal_moves} == {board.san(move) for move in board.legal_moves}


@settings(max_examples=300)
@given(strategies.integers(0, 60), strategies.integers(0, 3), strategies.text('kKqQpRhH18 /-w;(){"$', max_size=3))
def test_a_damaged_fen_is_a_valid_position_or_an_input_error(start, length, patch):
    text = chess.STARTING_FEN[:start] + patch + chess.STARTING_FEN[start + length :]
    try:
        assert parse_position(text).is_valid()
    except InputError as error:
        assert "\n" not in str(error)
