"""With pruning off, the core scores as plain-Python minimax over python-chess does. Only the evaluation is shared."""

import itertools
import random

import chess
import pytest

from engine.board import Board
from engine.searcher import Control, Request, Searcher, Techniques, ThreadPool
from zermelo.textbook import MATE, Chess, Killers, Quiet, alphabeta, minimax, search

EXHAUSTIVE = Techniques(pruning=False)


@pytest.fixture
def pool(request):
    """Odd seeds evaluate by the network, and everything else by the hand-written terms."""
    seed = request.getfixturevalue("seed") if "seed" in request.fixturenames else 0
    return ThreadPool(Searcher().evaluator.network if seed % 2 else None, megabytes=1)


def core_line(pool, board, depth, techniques=EXHAUSTIVE):
    ours = Board(board.root().fen(), chess960=board.chess960)
    for move in board.move_stack:
        ours.push(ours.parse_move(move.uci()))
    pool.set_techniques(techniques)
    pool.clear()
    return pool.search(Request(ours, Control(), depth=depth))[0]


def reference(pool, board):
    def evaluate(board):
        score = pool.evaluator.score(Board(board.fen(), chess960=board.chess960))
        return score if board.turn == chess.WHITE else -score

    return Chess(board, evaluate)


def after_random_moves(seed, plies):
    rng = random.Random(seed)
    board = chess.Board.from_chess960_pos(rng.randrange(960)) if seed % 2 else chess.Board()
    for _ in range(plies):
        board.push(rng.choice([move for move in board.legal_moves if not board.gives_checkmate(move)]))
    return board


def scattered(seed, pieces, kinds="PPPPNBRQ"):
    """Two kings and other pieces anywhere, now and then close to the fifty-move limit."""
    rng = random.Random(seed)
    while True:
        board = chess.Board.empty()
        symbols = ["K", "k", *(rng.choice(kinds + kinds.lower()) for _ in range(pieces - 2))]
        for square, symbol in zip(rng.sample(chess.SQUARES, pieces), symbols, strict=True):
            board.set_piece_at(square, chess.Piece.from_symbol(symbol))
        board.turn, board.halfmove_clock, board.fullmove_number = rng.random() < 0.5, rng.choice([0, 0, 0, 97, 98]), 80
        if board.is_valid() and not board.is_game_over():
            return board


@pytest.mark.parametrize("seed", range(24))
def test_the_score_is_that_of_plain_minimax_with_quiet_leaves(pool, seed):
    board, depth = (scattered(seed, 4, "PPN"), 3) if seed % 3 == 0 else (scattered(seed, 5 + seed % 4), 2)
    assert core_line(pool, board, depth).score == minimax(Quiet(reference(pool, board)), depth).value


# Deeper or fuller trees take the textbook's alpha-beta, which its own tests hold equal to minimax.


@pytest.mark.parametrize("seed", range(6))
def test_the_score_is_minimax_in_standard_and_chess960_openings(pool, seed):
    board = after_random_moves(seed, 8)
    assert core_line(pool, board, 2).score == search(reference(pool, board), 2, quiesce=True, killers=Killers()).value


@pytest.mark.parametrize("seed", range(6))
def test_the_score_is_minimax_deep_enough_for_transpositions_and_repetitions(pool, seed):
    board = scattered(seed, 4, "P")
    assert core_line(pool, board, 5).score == search(reference(pool, board), 5, quiesce=True, killers=Killers()).value


@pytest.mark.parametrize("seed", range(3))
def test_no_switch_but_quiescence_changes_the_score(pool, seed):
    board = scattered(seed, 8)
    for quiescence in (False, True):
        expected = search(reference(pool, board), 3, quiesce=quiescence, killers=Killers()).value
        for switches in itertools.product((False, True), repeat=4):
            assert core_line(pool, board, 3, Techniques(False, *switches, quiescence=quiescence)).score == expected


@pytest.mark.parametrize("quiescence", [False, True])
@pytest.mark.parametrize(
    ("fen", "moves", "depth"),
    [
        ("k7/P7/1K6/8/8/8/8/8 w - - 0 1", "", 1),
        ("k7/2n5/1K6/8/8/8/8/2Q5 w - - 0 1", "", 1),
        ("7k/8/8/8/8/8/1r6/K1B5 w - - 0 1", "", 1),
        ("7k/8/8/8/8/8/8/KQ6 w - - 99 80", "", 2),
        ("7k/8/6K1/8/8/8/8/R7 w - - 99 80", "", 1),
        ("7k/8/8/8/8/8/8/KQ6 w - - 0 1", "Ka2 Kg8 Ka1 Kh8 Ka2 Kg8 Ka1", 1),
        ("7k/8/8/8/8/8/8/KQ6 w - - 0 1", "Ka2 Kg8 Ka1", 1),
        ("8/5P1k/5K2/8/8/8/8/8 w - - 0 1", "", 1),
    ],
    ids=[
        "stalemate at the horizon",
        "a capture that stalemates",
        "insufficient material",
        "fifty moves",
        "mate on the fiftieth move",
        "a third occurrence",
        "only a second occurrence",
        "an underpromotion",
    ],
)
def test_the_rules_that_end_a_game_are_scored_alike(pool, fen, moves, depth, quiescence):
    board = chess.Board(fen)
    for san in moves.split():
        board.push_san(san)
    game = reference(pool, board)
    expected = minimax(Quiet(game) if quiescence else game, depth).value
    assert core_line(pool, board, depth, EXHAUSTIVE._replace(quiescence=quiescence)).score == expected


def test_a_mate_by_zugzwang_is_found_at_its_own_depth(pool):
    assert core_line(pool, chess.Board("kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1"), 3).mate == 2


def test_a_perpetual_check_is_a_draw_as_soon_as_a_position_comes_back(pool):
    board = chess.Board("6k1/6p1/8/7Q/8/8/qr6/7K w - - 0 1")
    for depth, is_drawn in ((3, False), (5, True)):
        score = core_line(pool, board, depth).score
        assert score == search(reference(pool, board), depth, quiesce=True, killers=Killers()).value
        assert (score == 0) == is_drawn


@pytest.mark.parametrize("techniques", [EXHAUSTIVE, Techniques()], ids=["pruning off", "pruning on"])
@pytest.mark.parametrize(
    ("fen", "plies"),
    [
        ("6k1/5ppp/8/8/8/8/8/3R2K1 w - - 0 1", 1),
        ("7k/R7/8/8/8/8/8/1R4K1 b - - 0 1", -2),
        ("7k/8/8/8/8/8/R7/1R4K1 w - - 0 1", 3),
        ("r5k1/5ppp/8/8/8/8/4RPPP/4R1K1 w - - 0 1", 3),
        ("k7/8/2K5/8/8/8/8/7R b - - 0 1", -4),
    ],
)
def test_a_mate_is_reported_at_its_true_distance_however_deep_the_search(pool, fen, plies, techniques):
    board = chess.Board(fen)
    sign = 1 if plies > 0 else -1
    score = sign * (MATE - abs(plies))
    assert alphabeta(Chess(board), abs(plies)).value == score
    for depth in (12, 13) if techniques.pruning else range(abs(plies), abs(plies) + 3):
        line = core_line(pool, board, depth, techniques)
        assert (line.score, line.mate, len(line.moves)) == (score, sign * ((abs(plies) + 1) // 2), abs(plies))
