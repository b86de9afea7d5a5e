import signal
import threading

import chess
import pytest
from hypothesis import given, settings

from engine.board import Board
from engine.eval.nnue._network import Network
from engine.eval.nnue.file import DEFAULT_PATH, read_network
from engine.search.tunables import TUNABLES
from engine.searcher import Control, Request, ThreadPool
from engine.searcher.bench import bench, totals
from engine.threads.scores import EVEN_CHANCE, centipawns, chances
from tests.games import random_positions, seeds

NETWORK = Network(read_network(DEFAULT_PATH))


def best(fen, pool=None, **limits):
    return (pool or ThreadPool(NETWORK, 1)).search(Request(Board(fen), Control(), **limits))[0]


@pytest.mark.parametrize(
    ("fen", "mate"),
    [
        ("6k1/5ppp/8/8/8/8/8/R3K3 w - - 99 80", 1),
        ("k7/8/2K5/8/8/8/8/7R w - - 0 80", 2),
        ("kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1", 2),  # Morphy's problem: zugzwang
        ("5r1k/6pp/7N/3Q4/8/8/8/6K1 w - - 0 1", 2),  # a queen's sacrifice, and a smothered mate
        ("k7/8/1K6/8/8/8/8/7R b - - 0 1", -1),
    ],
)
def test_a_mate_is_found_at_its_true_distance_with_its_whole_line(fen, mate):
    line, judge = best(fen, depth=24), chess.Board(fen)
    for move in line.moves:
        judge.push_uci(Board(fen).move_text(move))
    assert line.mate == mate
    assert judge.is_checkmate()


@pytest.mark.parametrize("threads", [1, 3])
@settings(max_examples=2)
@given(seeds)
def test_every_reported_line_is_legal_and_every_mate_is_whole(threads, random):
    pool = ThreadPool(NETWORK, 1)
    pool.set_threads(threads)
    for judge in random_positions(random, 100):
        board, reported = Board(judge.fen()), []
        nodes, lines = random.randrange(1, 4000), random.choice([1, 1, 3])
        reported += pool.search(Request(board, Control(), nodes=nodes, lines=lines, on_lines=reported.extend))
        for line in reported:
            end = judge.copy(stack=False)
            for move in line.moves:
                end.push_uci(board.move_text(move))
            assert line.moves
            assert end.is_checkmate() == (line.mate is not None) or line.bound


@pytest.mark.parametrize("pieces", ["Q3K3", "R3K3", "2B1KB2", "1N2KB2"])
def test_it_mates_a_bare_king_within_the_fifty_moves(pieces):
    board, pool = Board(f"8/8/8/3k4/8/8/8/{pieces} w - - 0 1"), ThreadPool(NETWORK)
    while not board.ending():
        board.push(pool.search(Request(board, Control(), nodes=60_000 if board.white_to_move else 5000))[0].moves[0])
    assert board.ending() == "checkmate"


def test_a_node_limit_is_kept_exactly():
    assert best(chess.STARTING_FEN, nodes=5000).nodes == 5000


def test_the_bench_count_does_not_depend_on_earlier_searches():
    pool = ThreadPool(NETWORK)
    first, second = (totals(list(bench(pool, depth=6)))[0] for _ in range(2))
    assert first == second


def test_searches_on_two_threads_do_not_touch_each_other():
    alone, together = best(chess.STARTING_FEN, depth=11).nodes, []
    threads = [threading.Thread(target=lambda: together.append(best(chess.STARTING_FEN, depth=11))) for _ in range(2)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert [line.nodes for line in together] == [alone, alone]


def test_ctrl_c_ends_a_search_and_leaves_it_usable():
    pool = ThreadPool(NETWORK, 1)
    pool.set_threads(2)
    threading.Timer(0.05, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        best(chess.STARTING_FEN, pool)
    assert best(chess.STARTING_FEN, pool, depth=3).depth == 3


@pytest.mark.parametrize("end", [1, 2], ids=["lowest", "highest"])
def test_the_search_works_at_either_end_of_every_tunables_range(end):
    pool = ThreadPool(NETWORK, 1)
    pool.tune({name: row[end] for name, row in TUNABLES.items()})
    assert best("6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1", pool, depth=8).mate == 1
    assert abs(best(chess.STARTING_FEN, pool, nodes=30_000).centipawns) < 150


def test_a_pawn_of_score_is_an_even_chance_of_winning():
    assert centipawns(EVEN_CHANCE) == 100
    for pieces in (4, 18, 32):
        assert chances(EVEN_CHANCE, pieces)[0] == 500
        assert chances(-70, pieces) == chances(70, pieces)[::-1]
        assert chances(31_990, pieces) == (1000, 0, 0)


def test_a_search_of_some_moves_does_not_mislead_a_later_one():
    pool, board = ThreadPool(NETWORK, 1), Board("r3k3/8/8/8/8/8/3P4/R3K3 b - - 0 1")
    board.push(board.parse_move("e8e7"))  # leaves the rook to be taken
    pool.search(Request(board, Control(), depth=12, root_moves=[board.parse_move("e1e2")]))
    board.pop()
    moves = [board.parse_move(text) for text in ("e8e7", "a8b8")]
    assert pool.search(Request(board, Control(), depth=6, root_moves=moves))[0].moves[0] == moves[1]
