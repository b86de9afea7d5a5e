import chess
import pytest
from hypothesis import given, settings

from engine._eval import Evaluator
from engine.board import Board
from engine.errors import InputError
from engine.eval.hce._hce import TERM_SIZES, TERM_WEIGHTS
from engine.eval.hce.file import read_terms, terms_text
from engine.eval.nnue._network import Network
from engine.eval.nnue.file import DEFAULT_PATH, read_network
from engine.searcher.explain import GROUPS, explain
from engine.threads.scores import centipawns
from tests.games import random_positions, seeds

HCE = Evaluator()
both = pytest.mark.parametrize(
    "evaluator", [HCE, Evaluator(Network(read_network(DEFAULT_PATH)))], ids=["hce", "network"]
)


@both
@settings(max_examples=8)
@given(seeds)
def test_the_score_is_the_same_with_the_colours_swapped(evaluator, random):
    for board in random_positions(random, 200):
        assert evaluator.score(Board(board.fen())) == evaluator.score(Board(board.mirror().fen()))


@both
def test_a_larger_missing_piece_costs_more(evaluator):
    def without(square):
        board = chess.Board()
        board.remove_piece_at(square)
        return evaluator.score(Board(board.fen()))

    assert evaluator.score(Board()) > without(chess.F2) > without(chess.B1) > without(chess.D1)


@settings(max_examples=5)
@given(seeds)
def test_the_explanation_adds_up_to_the_score(random):
    for judge in random_positions(random, 80):
        board = Board(judge.fen())
        white = centipawns(HCE.score(board)) * (1 if board.white_to_move else -1)
        assert sum(term.white - term.black for term in explain(board)) == pytest.approx(white, abs=2 * len(GROUPS))


def test_every_term_is_explained_once():
    assert sorted(name for names in GROUPS.values() for name in names) == sorted(TERM_SIZES)


def test_drawish_endings_count_for_little():
    two_knights, rook_for_bishop = "4k3/8/8/8/8/8/8/NN2K3 w - -", "4kb2/8/8/8/8/8/8/R3K3 w - -"
    assert all(abs(centipawns(HCE.score(Board(fen)))) < 100 for fen in (two_knights, rook_for_bishop))


def test_the_weights_file_reads_back_and_names_its_faults(tmp_path):
    path, text = tmp_path / "weights.txt", terms_text(TERM_SIZES, TERM_WEIGHTS)
    path.write_text(text)
    assert read_terms(TERM_SIZES, path) == TERM_WEIGHTS
    for bad, cause in [
        ("x" + text, "line 1"),
        (text + "luck 1/2\n", "expected a term"),
        (text + "tempo 1/2", "2 pairs"),
    ]:
        path.write_text(bad)
        with pytest.raises(InputError, match=cause):
            read_terms(TERM_SIZES, path)
