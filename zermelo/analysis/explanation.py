"""Why a position scores as it does: the hand-crafted terms, each piece's worth to the network, and the threat."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import chess
from chess.engine import Cp, Limit, PovScore

from engine._eval import Evaluator
from engine.board import PositionError
from engine.eval.nnue.loading import load_network
from engine.searcher.explain import Term, explain
from engine.threads.scores import centipawns
from zermelo.analysis.lines import BestLine
from zermelo.api import Engine
from zermelo.api._convert import core_board
from zermelo.api.functions import kernel

THREAT_LIMIT = Limit(nodes=300_000)
# What a free move must gain on the static score to count as a threat.
LEAST_THREAT = 100  # centipawns


@dataclass(frozen=True)
class Explanation:
    board: chess.Board
    terms: Sequence[Term]
    terms_score: PovScore
    network_score: PovScore
    worths: dict[chess.Square, int | None]  # in centipawns, to each piece's owner
    null_move_line: BestLine | None  # the opponent's best line if the side to move passed

    @property
    def threat(self) -> BestLine | None:
        """Measured against the static score, since a search would already count a threat that cannot be met."""
        opponent = not self.board.turn
        least = Cp(self.network_score.pov(opponent).score(mate_score=0) + LEAST_THREAT)
        line = self.null_move_line
        return line if line and line.score.pov(opponent) >= least else None

    def as_json(self) -> dict[str, object]:
        pieces = [
            {"square": chess.square_name(square), "piece": str(self.board.piece_at(square)), "worth": worth}
            for square, worth in self.worths.items()
        ]
        explanation = {
            "terms": [term._asdict() for term in self.terms],
            "terms_score": self.terms_score.white().score(),
            "network_score": self.network_score.white().score(),
            "pieces": pieces,
            "threat": self.threat and self.threat.as_json(),
        }
        return {"explanation": explanation}


def explain_position(engine: Engine, board: chess.Board) -> Explanation:
    network = Evaluator(load_network(str(engine.protocol.config["EvalFile"] or ""), kernel()))
    by_terms, by_network = (PovScore(Cp(_static_score(each, board)), board.turn) for each in (Evaluator(), network))
    worths = {square: _worth(network, board, square) for square in chess.SquareSet(board.occupied & ~board.kings)}
    return Explanation(board, explain(core_board(board)), by_terms, by_network, worths, _null_move_line(engine, board))


def _static_score(evaluator: Evaluator, board: chess.Board) -> int:
    """In centipawns, for the side to move."""
    return centipawns(evaluator.score(core_board(board)))


def _worth(evaluator: Evaluator, board: chess.Board, square: chess.Square) -> int | None:
    """How much its owner's score falls when a piece is taken off the board. None if no legal position is left."""
    # Taking off a pinned piece exposes its king, which is legal only on that king's own turn.
    for turn in (board.turn, not board.turn):
        whole = board.copy(stack=False)
        whole.turn, whole.ep_square = turn, None
        without = whole.copy()
        without.remove_piece_at(square)
        with suppress(PositionError):
            fall = _static_score(evaluator, whole) - _static_score(evaluator, without)
            return fall if board.color_at(square) == turn else -fall
    return None


def _null_move_line(engine: Engine, board: chess.Board) -> BestLine | None:
    passed = board.copy(stack=False)
    passed.turn, passed.ep_square = not board.turn, None
    passed.fullmove_number += board.turn == chess.BLACK
    if board.is_check() or not any(passed.legal_moves):
        return None
    return BestLine.of(passed, engine.analyse(passed, THREAT_LIMIT))
