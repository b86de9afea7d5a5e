"""Whether a reason holds when Stockfish searches what it claims. The claim is read from the sentence and its line.

Every reason must pass two checks. The move loses something by Stockfish's scores. And at the end of the reason's line
Stockfish finds about the score that the line is meant to show, so that neither side has gone wrong in it. Then comes
the check for the kind of sentence.
"""

import math
import re
from collections.abc import Sequence
from functools import cached_property

import chess
from chess.engine import Cp, InfoDict, Limit, PovScore, Score, SimpleEngine

from zermelo.api.history import outcome
from zermelo.game_review.findings import Reason
from zermelo.game_review.material import Continuation
from zermelo.game_review.positional import first_trade, without

LIMIT = Limit(nodes=200_000)  # for each of a reason's three or four searches
LICHESS_SLOPE = 0.00368208  # of its curve for Stockfish's scores
LEAST_LOSS = 2.5  # points of expected score, like the next two
LEAST_TOLERANCE = 4.0
POOR_DEFENCE = 15.0
LEAST_SHARE = 0.25  # of the loss, that an experiment must account for
LEAST_THREAT = 50  # centipawns, like the next three
DRAWN = 30
WINNING = 200
MATING = 1000
MATE = 100_000
VALUES = {chess.PAWN: 1, chess.KNIGHT: 3, chess.BISHOP: 3, chess.ROOK: 5, chess.QUEEN: 9}


def points(score: Score) -> float:
    return 50 + 50 * math.tanh(LICHESS_SLOPE * score.score(mate_score=MATE) / 2)


def played_out(board: chess.Board, moves: Sequence[chess.Move]) -> chess.Board:
    board = board.copy()
    for move in moves:
        board.push(move)
    return board


def passed(board: chess.Board) -> chess.Board:
    return chess.Board(played_out(board, [chess.Move.null()]).fen(), chess960=board.chess960)


class Trial:
    """One reason for `move`, which was played on `board` in place of the line `better`."""

    def __init__(
        self,
        stockfish: SimpleEngine,
        board: chess.Board,
        move: chess.Move,
        better: Sequence[chess.Move],
        reason: Reason,
    ) -> None:
        self._stockfish, self._board, self._move, self._better, self._reason = stockfish, board, move, better, reason
        self._next = played_out(board, [move])

    def objection(self) -> str | None:
        """None if the reason holds."""
        is_mate = "mate" in self._reason.themes
        if not is_mate and self._loss < LEAST_LOSS:
            return "the move is no fault"
        if not is_mate and not self._line_is_sound():
            return "the line is unsound"
        checks = {
            r"mate in \d|mating attack": self._mates,
            r"perpetual|stalemate|[dD]raws? by": self._draws,
            r"winning attack": self._wins,
            r"threatening": self._threatens,
            r"winning (?!attack)|(?<!threatening )to (win|make)|making|undefended|taking back": self._gains_material,
            r"^Grabs": self._keeps_more,
            r"was guarding": self._was_guarded,
            r"already the threat": self._was_threatened,
            r"stood better": self._pass_is_better,
            r"[tT]rade": self._trade_matters,
        }
        for words, check in checks.items():
            if re.search(words, self._reason.text) and not check():
                return f"false: {words}"
        return None

    def _search(self, board: chess.Board, first: chess.Move | None = None) -> InfoDict:
        if (ending := outcome(board)) and ending.winner is None:
            return {"score": PovScore(Cp(0), board.turn)}
        with self._stockfish.analysis(board, LIMIT, root_moves=[first] if first else None) as search:
            # Where the limit cuts an iteration, the last score is only a bound, and its line has a move or two.
            return [info for info in search if "score" in info and not {"lowerbound", "upperbound"} & info.keys()][-1]

    def _score(self, info: InfoDict) -> Score:
        return info["score"].pov(self._board.turn)

    def _points(self, info: InfoDict) -> float:
        return points(self._score(info))

    @cached_property
    def _best(self) -> InfoDict:
        return self._search(self._board)

    @cached_property
    def _played(self) -> InfoDict:
        return self._search(self._next)

    @cached_property
    def _end(self) -> InfoDict:
        return self._search(played_out(self._board, self._reason.line))

    @cached_property
    def _loss(self) -> float:
        return self._points(self._best) - self._points(self._played)

    @property
    def _shown(self) -> Score:
        """Stockfish's score for the move that the line begins with, from the side that the reason favours."""
        return self._score(self._best) if self._reason.missed else -self._score(self._played)

    def _line_is_sound(self) -> bool:
        surplus = self._points(self._end) - self._points(self._best if self._reason.missed else self._played)
        return -max(self._loss / 2, LEAST_TOLERANCE) <= (surplus if self._reason.missed else -surplus) <= POOR_DEFENCE

    def _mates(self) -> bool:
        if counted := re.search(r"mate in (\d)", self._reason.text):
            return 0 < (self._shown.mate() or 0) <= int(counted[1])
        return self._shown >= Cp(MATING)

    def _draws(self) -> bool:
        return Cp(-DRAWN) <= self._shown <= Cp(DRAWN)

    def _wins(self) -> bool:
        return self._shown >= Cp(WINNING)

    def _threatens(self) -> bool:
        board = played_out(self._board, self._reason.line[: 1 if self._reason.missed else 2])
        threat = passed(board).parse_san(self._reason.text.partition(" with ")[2].partition(":")[0].rstrip("."))
        score = self._search(passed(board), threat)["score"].relative
        if "threatening mate" in self._reason.text:
            return (score.mate() or 0) > 0
        return score >= Cp(self._shown.score(mate_score=MATE) + LEAST_THREAT)

    def _gains_material(self) -> bool:
        """Once Stockfish has played on from its end, the line differs from the other choice in the way that it says."""
        plies = len(self._reason.line)
        shown = self._material([*self._reason.line, *self._end.get("pv", [])], plies)
        if self._reason.missed:
            return shown > self._material([self._move, *self._played.get("pv", [])], plies)
        return shown < self._material(self._best["pv"], plies)

    def _keeps_more(self) -> bool:
        plies = len(self._reason.line)
        return self._material([*self._reason.line, *self._end.get("pv", [])], plies) > self._material(
            self._best["pv"], plies
        )

    def _material(self, moves: Sequence[chess.Move], plies: int) -> int:
        """The mover's lead after these plies, and after the captures and checks that follow them."""
        board = played_out(self._board, moves[:plies])
        for move in moves[plies:]:
            if not (board.is_capture(move) or board.is_check() or board.gives_check(move) or move.promotion):
                break
            board.push(move)
        side = self._board.turn
        return sum(
            value * (len(board.pieces(kind, side)) - len(board.pieces(kind, not side)))
            for kind, value in VALUES.items()
        )

    def _reply_to_pass(self) -> float:
        return self._points(self._search(passed(self._board), self._reason.line[1]))

    def _was_guarded(self) -> bool:
        return self._reply_to_pass() - self._points(self._played) >= LEAST_SHARE * self._loss

    def _was_threatened(self) -> bool:
        return self._points(self._best) - self._reply_to_pass() >= self._loss / 2

    def _pass_is_better(self) -> bool:
        return self._points(self._search(passed(self._board))) - self._points(self._played) >= LEAST_SHARE * self._loss

    def _trade_matters(self) -> bool:
        found = first_trade(Continuation(self._board, self._reason.line))
        board = found and without(
            Continuation(self._board, [self._move] if self._reason.missed else self._better), found[1]
        )
        if not board:
            return False
        traded = self._points(self._search(board))
        change = traded - self._points(self._played) if self._reason.missed else self._points(self._best) - traded
        return change >= LEAST_SHARE * self._loss
