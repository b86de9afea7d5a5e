"""Why a position scores as it does: the hand-written terms, each piece's worth to the network, and the threat."""

from collections.abc import Sequence
from dataclasses import dataclass

import chess
from chess.engine import Cp, Limit

from engine._eval import Evaluator
from engine.board import PositionError
from engine.eval.nnue._network import Network
from engine.searcher.explain import Term, explain
from engine.threads.scores import centipawns
from zermelo.analysis.lines import BestLine
from zermelo.api import Engine
from zermelo.api.translation import board_by_fen

# What a free move must gain on the static score to count as a threat.
LEAST_THREAT = 100  # centipawns


@dataclass(frozen=True)
class FreeMove:
    """What the side that is not to move would do if it were."""

    line: BestLine
    is_threat: bool


@dataclass(frozen=True)
class Explanation:
    """All scores are in centipawns. A piece's worth is to its owner, and the others are from White's side."""

    board: chess.Board
    terms: Sequence[Term]
    terms_score: int
    network_score: int
    worths: dict[chess.Square, int | None]
    free_move: FreeMove | None

    def as_json(self) -> dict[str, object]:
        pieces = [
            {"square": chess.square_name(square), "piece": str(self.board.piece_at(square)), "worth": worth}
            for square, worth in self.worths.items()
        ]
        return {
            "terms": [term._asdict() for term in self.terms],
            "terms_score": self.terms_score,
            "network_score": self.network_score,
            "pieces": pieces,
            "threat": self.free_move.line.as_json() if self.free_move and self.free_move.is_threat else None,
        }


def explain_position(board: chess.Board, network: Network, engine: Engine, limit: Limit) -> Explanation:
    """`limit` bounds the search for the threat."""
    evaluator = Evaluator(network)
    static = _static_score(evaluator, board)
    squares = chess.SquareSet(board.occupied & ~board.kings)
    worths = {square: _worth(evaluator, board, square) for square in squares}
    free_move = _free_move(board, static, engine, limit)
    return Explanation(
        board, explain(board_by_fen(board)), _static_score(Evaluator(), board), static, worths, free_move
    )


def _static_score(evaluator: Evaluator, board: chess.Board) -> int:
    score = centipawns(evaluator.score(board_by_fen(board)))
    return score if board.turn == chess.WHITE else -score


def _worth(evaluator: Evaluator, board: chess.Board, square: chess.Square) -> int | None:
    """How much its owner's score falls when a piece is taken off the board. None if no legal position is left."""
    # Taking off a pinned piece exposes its king, which is legal only on that king's own turn.
    for turn in (board.turn, not board.turn):
        whole = board.copy(stack=False)
        whole.turn, whole.ep_square = turn, None
        without = whole.copy()
        without.remove_piece_at(square)
        try:
            fall = _static_score(evaluator, whole) - _static_score(evaluator, without)
        except PositionError:
            continue
        return fall if board.color_at(square) == chess.WHITE else -fall
    return None


def _free_move(board: chess.Board, static: int, engine: Engine, limit: Limit) -> FreeMove | None:
    """Measured against the static score, since a search would already count a threat that cannot be met."""
    passed = board.copy(stack=False)
    passed.turn, passed.ep_square = not board.turn, None
    if board.is_check() or not any(passed.legal_moves):
        return None
    if board.turn == chess.BLACK:
        passed.fullmove_number += 1
    info = engine.analyse(passed, limit)
    standing = static if passed.turn == chess.WHITE else -static
    return FreeMove(BestLine.of(passed, info), info["score"].relative >= Cp(standing + LEAST_THREAT))
