import chess
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.board import MAX_GAME_PLIES, Board, PerftStopped, PositionError, divide, perft
from engine.board._bitboards import find_magic
from engine.board.magics import BISHOP_MAGICS, ROOK_MAGICS
from engine.errors import InputError
from tests.games import random_move, random_positions, random_start, seeds


def ending(judge):
    if not any(judge.legal_moves):
        return "checkmate" if judge.is_check() else "stalemate"
    if judge.is_insufficient_material():
        return "insufficient material"
    if judge.halfmove_clock >= 100:
        return "fifty moves"
    return "threefold repetition" if judge.is_repetition(3) else None


def play(board, moves):
    for text in moves.split():
        board.push(board.parse_move(text))
    return board


@settings(max_examples=24)
@given(seeds, st.booleans())
def test_moves_fens_keys_and_endings_agree_with_python_chess(random, chess960):
    judge = random_start(random, chess960)
    board = Board(judge.fen(), chess960)
    keys = {}
    for _ in range(350):
        assert sorted(map(board.move_text, board.legal_moves())) == sorted(move.uci() for move in judge.legal_moves)
        assert board.fen() == (judge.shredder_fen() if chess960 else judge.fen())
        assert board.key == Board(judge.fen(), chess960).key
        assert keys.setdefault(board.key, judge.epd()) == judge.epd()
        assert board.ending() == ending(judge)
        if not any(judge.legal_moves):
            break
        move = random_move(random, judge)
        board.push(board.parse_move(move.uci()))
        judge.push(move)


@settings(max_examples=10)
@given(seeds, st.booleans())
def test_a_move_from_another_position_is_accepted_only_where_it_is_legal(random, chess960):
    seen = set()
    for judge in random_positions(random, 120, chess960):
        board = Board(judge.fen(), chess960)
        legal = set(board.legal_moves())
        seen |= legal
        assert perft(board, 1) == len(legal)
        for move in [*random.sample(sorted(seen), 15), random.getrandbits(16), *legal]:
            try:
                board.is_noisy(move)
            except PositionError:
                assert move not in legal
            else:
                assert move in legal


@pytest.mark.parametrize(
    ("fen", "expected"),
    [
        ("6k1/5ppp/8/8/8/8/8/R3K3 w - - 100 80", "fifty moves"),
        ("R5k1/5ppp/8/8/8/8/8/4K3 b - - 100 80", "checkmate"),
        ("7k/5Q2/6K1/8/8/8/8/8 b - - 0 1", "stalemate"),
        ("7k/8/8/8/8/2b5/8/B3K3 w - - 0 1", "insufficient material"),
        ("6k1/8/8/8/8/1b6/8/B3K3 w - - 0 1", None),
        ("7k/8/8/8/8/8/8/NN2K3 w - - 0 1", None),
    ],
)
def test_endings_that_random_games_seldom_reach(fen, expected):
    assert Board(fen).ending() == ending(chess.Board(fen)) == expected


def test_an_en_passant_square_without_a_legal_capture_counts_as_none():
    pinned = "8/8/8/8/k2pP2R/8/8/4K3 b - {} 0 1"
    assert Board(pinned.format("e3")).key == Board(pinned.format("-")).key
    free = "8/8/8/8/k2pP3/8/8/4K3 b - {} 0 1"
    assert Board(free.format("e3")).key != Board(free.format("-")).key


@pytest.mark.parametrize(
    ("fen", "move", "gain"),
    [
        ("4k3/8/8/3p4/4P3/8/8/4K3 w - - 0 1", "e4d5", 100),
        ("4k3/8/2p5/3p4/8/8/8/3QK3 w - - 0 1", "d1d5", -800),
        ("3rk3/8/8/3p4/8/8/3R4/3RK3 w - - 0 1", "d2d5", 100),  # the second rook joins from behind
        ("3rk3/3r4/8/3p4/8/8/3R4/3RK3 w - - 0 1", "d2d5", -400),
        ("8/8/4k3/3p4/8/8/3R4/3RK3 w - - 0 1", "d2d5", 100),  # the king may not recapture
        ("8/8/4k3/3p4/8/8/3R4/4K3 w - - 0 1", "d2d5", -400),
        ("4k3/8/8/3pP3/8/8/8/4K3 w - d6 0 1", "e5d6", 100),
        ("4k2r/P7/8/8/8/8/8/4K3 w - - 0 1", "a7a8q", 800),
        ("1r2k3/P7/8/8/8/8/8/4K3 w - - 0 1", "a7a8q", -100),
        ("4k3/8/2p5/8/8/2N5/8/4K3 w - - 0 1", "c3d5", -300),
    ],
)
def test_an_exchange_nets_what_counting_it_out_gives(fen, move, gain):
    board = Board(fen)
    assert board.see_reaches(board.parse_move(move), gain)
    assert not board.see_reaches(board.parse_move(move), gain + 1)


@pytest.mark.parametrize(
    ("fen", "cause"),
    [
        ("", "ends before its pieces"),
        ("8/8/8 w - -", "8 ranks, not 3"),
        ("4k3/9/8/8/8/8/8/4K3 w - -", "'9' on rank 7"),
        ("4k3/44p/8/8/8/8/8/4K3 w - -", "rank 7 of the FEN has 9 squares"),
        ("4k3/8/8/8/8/8/8/4K3 x - -", "w or b"),
        ("4k3/8/8/8/8/8/8/4K3 w z -", "not castling rights"),
        ("4k3/8/8/8/8/8/8/4K3 w - e9", "not an en passant square"),
        ("4k3/8/8/8/8/8/8/4K3 w - - -1 1", "halfmove clock"),
        ("8/8/8/8/8/8/8/4K3 w - -", "Black has no king"),
        ("4k3/8/8/8/8/8/8/K3K3 w - -", "White has 2 kings"),
        ("P3k3/8/8/8/8/8/8/4K3 w - -", "first or last rank"),
        ("4k3/8/8/8/8/8/4R3/4K3 w - -", "Black is in check"),
        ("4k3/8/8/8/8/N7/NNNNNNNN/NNNNKNNN w - -", "more than 16"),
    ],
)
def test_a_bad_fen_is_refused_with_its_cause(fen, cause):
    with pytest.raises(PositionError, match=cause):
        Board(fen)


def test_impossible_castling_rights_are_dropped_with_a_warning():
    board = Board("4k2r/8/8/8/8/8/4P3/4K3 w KQkq - 0 1")
    assert board.fen() == "4k2r/8/8/8/8/8/4P3/4K3 w k - 0 1"
    assert "KQq" in board.warnings[0]


def test_a_game_is_refused_only_past_its_limit():
    board = play(Board(), "g1f3 g8f6 f3g1 f6g8 " * (MAX_GAME_PLIES // 4))
    with pytest.raises(PositionError, match="longer than"):
        play(board, "e2e4")


def test_perft_gives_the_published_counts_and_can_be_stopped():
    assert [perft(Board(), depth) for depth in range(6)] == [1, 20, 400, 8902, 197281, 4865609]
    assert sum(divide(Board(), 4).values()) == 197281
    with pytest.raises(PerftStopped):
        perft(Board(), 12, stopped=lambda: True)
    with pytest.raises(InputError, match="depth"):
        perft(Board(), -1)


def test_the_stored_magics_are_those_that_the_search_finds():
    assert tuple(find_magic(square, True) for square in range(64)) == BISHOP_MAGICS
    assert find_magic(27, False) == ROOK_MAGICS[27]
