"""Why a move was a fault, in one sentence: what it allows or misses, by which pattern, and what that wins.

A reason is read from two of the engine's lines, the reply to the move and the better line, and costs no search. Each
claim is one that the two differ in, so that a piece that was lost anyway is not blamed on the move.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import chess
from chess import Termination
from chess.engine import Cp, Score

from zermelo.api.history import outcome
from zermelo.game_review import findings
from zermelo.game_review.evaluation import Evaluation, positions_of
from zermelo.game_review.material import VALUES, Capture, Continuation, Gain, after, captured, value_at
from zermelo.game_review.positional import what_worsens
from zermelo.game_review.tactics import Pattern, is_back_rank_mate, patterns, piece_on, takes_undefended
from zermelo.game_review.verdicts import SHORT_MATE

MOST_PATTERNS = 2  # in one sentence
# Material that the score does not miss by this much for each pawn was a sacrifice, and is not the reason.
LEAST_SWING = 25  # centipawns
MATE_CENTIPAWNS = 100_000
WINS_ONLY_MATERIAL = ("fork", "skewer", "trappedPiece")
STILL_AHEAD = Cp(100)
TRADE_PLIES = 6  # in which a capture is answered, if it is part of a trade
DRAW_RULES = {
    Termination.STALEMATE: "stalemate",
    Termination.INSUFFICIENT_MATERIAL: "insufficient material",
    Termination.THREEFOLD_REPETITION: "threefold repetition",
    Termination.FIVEFOLD_REPETITION: "fivefold repetition",
    Termination.FIFTY_MOVES: "the fifty-move rule",
    Termination.SEVENTYFIVE_MOVES: "the seventy-five-move rule",
}


def _reason(text: str, themes: tuple[str, ...] = (), missed: bool = False) -> findings.Reason:
    return findings.Reason(text, (), themes, missed)


def find_reason(board: chess.Board, move: chess.Move, best: Evaluation, reply: Evaluation) -> findings.Reason | None:
    """`board` is the position before the move, with its history. The evaluations are from before and after the move."""
    fault = _Fault(board, move, best, reply)
    # The first piece to fall says more than a mate that is far off.
    found = (
        fault.draw_allowed()
        or fault.mate(SHORT_MATE)
        or fault.material()
        or fault.draw_missed()
        or fault.mate(math.inf)
        or fault.position()
    )
    return found and replace(found, line=tuple(best.pv if found.missed else (move, *reply.pv)))


class _Fault:
    def __init__(self, board: chess.Board, move: chess.Move, best: Evaluation, reply: Evaluation) -> None:
        self._board, self._before, self._after = board, best.score.pov(board.turn), reply.score.pov(board.turn)
        following = after(board, move)
        self.allowed, self.missed = Continuation(following, reply.pv), Continuation(board, best.pv)
        self._played = Continuation(board, (move, *reply.pv))
        self._taken = captured(board, move)
        # What the move took is set against what it loses by taking, and against what the better move takes.
        debt = Capture(move.to_square, self._taken) if self._taken else None
        if debt and self.allowed.capture_of(debt.square, 0, TRADE_PLIES) is not None:
            self.allowed = Continuation(following, reply.pv, debt)
        if debt and self.missed.capture_of(debt.square, 0, TRADE_PLIES) is not None:
            self.missed = Continuation(board, best.pv, debt)

    def mate(self, longest: float) -> findings.Reason | None:
        if 0 < (moves := _moves_to_mate(-self._after)) <= longest and not _moves_to_mate(-self._before):
            name, clause, themes = _mate(self.allowed, moves)
            return _reason(f"Allows {name}{clause}.", themes)
        if 0 < (moves := _moves_to_mate(self._before)) <= longest and not _moves_to_mate(self._after):
            name, clause, themes = _mate(self.missed, moves)
            return _reason(f"Misses {name} with {self.missed.sans(1)}{clause}.", themes, missed=True)
        return None

    def draw_allowed(self) -> findings.Reason | None:
        if self._after != Cp(0):
            return None
        plies, rule = _draw_in(self._board, self._played.moves)
        if plies == 1:
            return _reason("Gives stalemate." if rule == "stalemate" else f"Draws by {rule}.")
        replies = self.allowed.boards[1::2]
        checks = [board.board_fen() for board in replies if board.is_check()]
        if len(set(checks)) < len(checks) == len(replies):
            return _reason(f"Allows {self.allowed.sans(1)}, with perpetual check.")
        return _reason(f"Allows {self.allowed.sans(plies - 1)}, with {_draw_by(rule)}.") if plies else None

    def draw_missed(self) -> findings.Reason | None:
        plies, rule = _draw_in(self._board, self.missed.moves)
        if plies and self._before == Cp(0):
            return _reason(f"Misses {self.missed.sans(plies)}, with {_draw_by(rule)}.", missed=True)
        return None

    def material(self) -> findings.Reason | None:
        loss, gain = self._to_blame(self.allowed), self._to_blame(self.missed)
        is_mainly_missed = loss and gain and gain.pawns > loss.pawns and (loss.pawns == 1 or self._after >= STILL_AHEAD)
        if loss and not is_mainly_missed:
            return self._allows(loss)
        return self._misses(gain) if gain else None

    def position(self) -> findings.Reason | None:
        words = what_worsens(self._played, self.missed)
        return _reason(words) if words else None

    def _to_blame(self, line: Continuation) -> Gain | None:
        """What a line wins, if the move ends up with less than the better one does, and the score shows that."""
        gain = line.payoff()
        if not gain or (line.is_gift(gain) and not patterns(line, gain.plies)):
            return None
        plies = gain.plies + (line is self.allowed)
        difference = self.missed.balance(plies) + self.missed.owed - self._played.balance(plies)
        swing = self._before.score(mate_score=MATE_CENTIPAWNS) - self._after.score(mate_score=MATE_CENTIPAWNS)
        return gain if difference >= min(gain.pawns / 2, 2) and swing >= LEAST_SWING * gain.pawns else None

    def _allows(self, loss: Gain) -> findings.Reason:
        line = self.allowed
        found = _patterns(line, loss)
        if _is_simply_taken(line, loss, found):
            return _reason(f"Leaves {piece_on(line.boards[0], line.moves[0].to_square)} undefended.", _themes(found))
        is_return = self._taken is not None and not line.debt and VALUES[self._taken] >= loss.pawns
        return _reason(f"Allows {_combination(line, loss, found, back=is_return)}.", _themes(found))

    def _misses(self, gain: Gain) -> findings.Reason:
        line, square = self.missed, self.missed.moves[0].to_square
        found = _patterns(line, gain)
        if _takes_back(self._board, line.moves[0]) and gain.pawns <= value_at(self._board, square):
            return _reason(f"Misses {line.sans(1)}, taking back on {chess.square_name(square)}.", missed=True)
        if _is_simply_taken(line, gain, found):
            words = f"{line.sans(1)}, as {piece_on(self._board, square)} is undefended"
        else:
            words = _combination(line, gain, found)
        return _reason(f"Misses {words}.", _themes(found), missed=True)


def _draw_in(board: chess.Board, moves: Sequence[chess.Move]) -> tuple[int, str]:
    """After how many of the moves a rule first draws the game, and which rule. 0 if none does."""
    for plies, ending in enumerate(map(outcome, positions_of(board, moves)[1:]), 1):
        if ending and ending.winner is None:
            return plies, DRAW_RULES[ending.termination]
    return 0, ""


def _draw_by(rule: str) -> str:
    return rule if rule == "stalemate" else f"a draw by {rule}"


def _moves_to_mate(score: Score) -> int:
    """0 for a score that is not a mate for this side."""
    return max(0, score.mate() or 0)


def _patterns(line: Continuation, gain: Gain) -> list[Pattern]:
    return [pattern for pattern in patterns(line, gain.plies) if pattern.ply < line.point(gain)][:MOST_PATTERNS]


def _themes(found: Sequence[Pattern]) -> tuple[str, ...]:
    return tuple(pattern.theme for pattern in found if pattern.theme)


def _takes_back(board: chess.Board, move: chess.Move) -> bool:
    """Whether the move is the second half of a trade that the opponent has just begun."""
    if not board.move_stack or board.peek().to_square != move.to_square:
        return False
    earlier = board.copy(stack=1)
    lost = captured(earlier, earlier.pop())
    return lost is not None and VALUES[lost] >= value_at(board, move.to_square)


def _is_simply_taken(line: Continuation, gain: Gain, found: Sequence[Pattern]) -> bool:
    """Whether the first move takes something for nothing, and there is no more to tell."""
    if gain.plies > 2 or not takes_undefended(line):
        return False
    is_pawn = captured(line.boards[0], line.moves[0]) == chess.PAWN
    return [pattern.theme for pattern in found] == ([] if is_pawn else ["hangingPiece"])


def _mate(line: Continuation, moves: int) -> tuple[str, str, tuple[str, ...]]:
    """Its name, a clause on what it rests on, and its themes."""
    if moves > SHORT_MATE:  # Its length may rest on how the game went on, and not on a search.
        return "a mating attack", "", ("mate",)
    shown = patterns(line, len(line.moves)) if line.boards[-1].is_checkmate() else []
    found = [pattern for pattern in shown if pattern.theme not in WINS_ONLY_MATERIAL][:1]
    clause = "".join(f", {pattern.words}" for pattern in found)
    if is_back_rank_mate(line.boards[-1]):
        return f"a back-rank mate in {moves}", clause, ("mate", "backRankMate", *_themes(found))
    return f"mate in {moves}", clause, ("mate", *_themes(found))


def _combination(line: Continuation, gain: Gain, found: Sequence[Pattern], *, back: bool = False) -> str:
    """The moves up to the point, the patterns, and what they win."""
    promotes = gain.promotions >= VALUES[chess.QUEEN] - 1
    prize = "a new queen" if promotes else f"{'back ' * back}{gain}"
    if not found:
        return f"{line.sans(line.point(gain))}, {'making' if promotes else 'winning'} {prize}"
    words = f"{line.sans(found[0].ply + 1)}, {found[0].words}"
    for earlier, pattern in pairwise(found):
        if pattern.ply > earlier.ply:
            words += f", then {line.boards[pattern.ply].san(line.moves[pattern.ply])}, {pattern.words}"
        else:
            words += f" and {pattern.words}"
    return f"{words}, to {'make' if promotes else 'win'} {prize}"
