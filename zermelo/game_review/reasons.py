"""Why a move was a fault, in one sentence: what it allows or misses, by which pattern, and what that wins.

A reason is read from two of the engine's lines, the reply to the move and the better line. Each claim is one that the
two differ in, so that a piece that was lost anyway is not blamed on the move. Where the lines show nothing, they are
searched further, and then `threats`, `positional` and `choices` are asked.
"""

import math
from collections.abc import Sequence
from itertools import pairwise

import chess
from chess import Termination
from chess.engine import Cp, Score

from zermelo.api.history import outcome
from zermelo.display.chances import chance_lost
from zermelo.game_review.choices import wrong_capturer, wrong_choice
from zermelo.game_review.evaluation import Evaluation, Search, positions_of
from zermelo.game_review.fault import FAR_PLIES, NEAR_PLIES, Fault
from zermelo.game_review.findings import Reason
from zermelo.game_review.material import (
    FOLLOWING_PLIES,
    LATEST_PIECE,
    VALUES,
    Continuation,
    Gain,
    captured,
    is_ending,
    takes_back,
    value_at,
)
from zermelo.game_review.positional import misplacement, trade
from zermelo.game_review.tactics import Pattern, is_back_rank_mate, patterns, piece_on, takes_undefended
from zermelo.game_review.threats import lost_guard, standing_threat, strong_move
from zermelo.game_review.verdicts import SHORT_MATE

MOST_PATTERNS = 2  # in one sentence
MOST_MOVES = 5  # plies, in one sentence
# Material that the score does not miss by this much for each pawn was a sacrifice, and is not the reason.
LEAST_SWING = 25  # centipawns
# Where it misses more than this for each pawn, there is probably more to tell.
MOST_SWING = 300
LARGEST_SCORE = 1000
MATE_CENTIPAWNS = 100_000
LARGE_SWING = 200  # centipawns, from which the lines are followed further
CLEAR_LOSS = 7.5  # points. A smaller one that no line shows is too often the search's own error to be explained.
PERPETUAL_CHECKS = 6  # in a row, if no position repeats among them
WINS_ONLY_MATERIAL = ("fork", "skewer", "trappedPiece")
ATTACK_CHECKS, ATTACK_PLIES = 3, 9
DECISIVE = Cp(250)
STILL_AHEAD = Cp(100)
DRAW_RULES = {
    Termination.STALEMATE: "stalemate",
    Termination.INSUFFICIENT_MATERIAL: "insufficient material",
    Termination.THREEFOLD_REPETITION: "threefold repetition",
    Termination.FIVEFOLD_REPETITION: "fivefold repetition",
    Termination.FIFTY_MOVES: "the fifty-move rule",
    Termination.SEVENTYFIVE_MOVES: "the seventy-five-move rule",
}


def find_reason(
    board: chess.Board, move: chess.Move, best: Evaluation, reply: Evaluation, search: Search | None = None
) -> Reason | None:
    """`board` is the position before the move, with its history. The evaluations are from before and after the move.

    Without a search, it tells only what their two lines show.
    """
    fault = Fault(board, move, best, reply)
    lines = _Lines(fault, search)
    if not search:
        return lines.reason() or lines.material(in_proportion=False)
    if reason := lines.plain_reason():
        return reason
    lines = _Lines(near := fault.lengthened(search, NEAR_PLIES), search)
    if reason := lines.reason():
        return reason
    if lines.swing >= LARGE_SWING:
        far = _Lines(fault.lengthened(search, FAR_PLIES), search)
        if reason := far.reason() or far.attack():
            # So long a line only shows that the game is won. One move that decides it says more.
            return (len(reason.line) > FAR_PLIES and strong_move(near, search)) or reason
    if chance_lost(best.score.pov(board.turn), reply.score.pov(board.turn)) < CLEAR_LOSS:
        return None
    return (
        wrong_capturer(near)
        or strong_move(near, search)
        or lines.material(in_proportion=False)
        or trade(near, search)
        or misplacement(near, search)
        or wrong_choice(near)
        or strong_move(near, search, rivals=1)
    )


class _Lines:
    """The reasons that a fault's two lines show: a draw, a mate, or material."""

    def __init__(self, fault: Fault, search: Search | None) -> None:
        self._fault, self._search = fault, search
        self._before, self._after = fault.best.score.pov(fault.mover), fault.reply.score.pov(fault.mover)

    @property
    def swing(self) -> int:
        """The centipawns lost, as far as they matter."""
        before, after = (
            max(-LARGEST_SCORE, min(score.score(mate_score=MATE_CENTIPAWNS), LARGEST_SCORE))
            for score in (self._before, self._after)
        )
        return before - after

    def plain_reason(self) -> Reason | None:
        """One that further search could not change: its line ends the game, or wins something at once."""
        reason = self.reason()
        if reason and (len(reason.line) <= 3 or outcome(positions_of(self._fault.board, reason.line)[-1])):
            return reason
        return None

    def reason(self) -> Reason | None:
        # The first piece to fall says more than a mate that is far off.
        return (
            self._draw_allowed()
            or self._mate(SHORT_MATE)
            or self._perpetual_missed()
            or self.material()
            or self._draw_missed()
            or self._mate(math.inf)
        )

    def material(self, *, in_proportion: bool = True) -> Reason | None:
        """If `in_proportion`, only enough of it to explain the loss."""
        least = self.swing / MOST_SWING if in_proportion and not is_ending(self._fault.board) else 0
        loss, gain = self._to_blame(self._fault.allowed), self._to_blame(self._fault.missed)
        if sum(each.pawns for each in (loss, gain) if each) < least:
            return None
        if loss and not (gain and self._is_mainly_missed(loss, gain)):
            return self._allows(loss)
        return self._misses(gain) if gain else None

    def attack(self) -> Reason | None:
        """The game is decided, and no material shows why: a king is checked again and again, or is mated in the end."""
        fault = self._fault
        for line, score in ((fault.allowed, -self._after), (fault.missed, self._before)):
            mates = line.boards[-1].is_checkmate() and line.boards[-1].turn != line.side
            plies = len(line.moves) if mates else ATTACK_PLIES
            if score >= DECISIVE and line.checks(plies) >= ATTACK_CHECKS and not is_ending(fault.board):
                words = f"{line.sans(1)}, with a winning attack on the king."
                if line is fault.allowed:
                    return fault.allows(f"Allows {words}", plies)
                return fault.misses(f"Misses {words}", plies)
        return None

    def _mate(self, longest: float) -> Reason | None:
        fault = self._fault
        if 0 < (moves := _moves_to_mate(-self._after)) <= longest and not _moves_to_mate(-self._before):
            name, clause, themes = _mate(fault.allowed, moves)
            guard = lost_guard(fault, self._search) if fault.reply.pv else ""
            return fault.allows(f"Allows {name}{clause}{guard}.", len(fault.reply.pv), themes)
        if 0 < (moves := _moves_to_mate(self._before)) <= longest and not _moves_to_mate(self._after):
            name, clause, themes = _mate(fault.missed, moves)
            return fault.misses(f"Misses {name} with {fault.missed.sans(1)}{clause}.", len(fault.best.pv), themes)
        return None

    def _draw_allowed(self) -> Reason | None:
        fault = self._fault
        if self._after != Cp(0):
            return None
        plies, rule = _draw_in(fault.board, fault.played.moves)
        if plies == 1:
            return fault.allows("Gives stalemate." if rule == "stalemate" else f"Draws by {rule}.", 0)
        if checks := _perpetual_check(fault.allowed):
            return fault.allows(f"Allows {fault.allowed.sans(1)}, with perpetual check.", checks)
        if plies:
            return fault.allows(f"Allows {_moves(fault.allowed, plies - 1)}, with {_draw_by(rule)}.", plies - 1)
        return None

    def _perpetual_missed(self) -> Reason | None:
        line = self._fault.missed
        if self._before == Cp(0) and (plies := _perpetual_check(line)):
            return self._fault.misses(f"Throws away a perpetual check, which begins with {line.sans(1)}.", plies)
        return None

    def _draw_missed(self) -> Reason | None:
        fault = self._fault
        plies, rule = _draw_in(fault.board, fault.missed.moves)
        if plies and self._before == Cp(0):
            return fault.misses(f"Misses {_moves(fault.missed, plies)}, with {_draw_by(rule)}.", plies)
        return None

    def _is_mainly_missed(self, loss: Gain, gain: Gain) -> bool:
        is_greater = gain.pawns > loss.pawns and gain.plies <= max(loss.plies, LATEST_PIECE)
        return is_greater and (loss.pawns == 1 or self._after >= STILL_AHEAD)

    def _to_blame(self, line: Continuation) -> Gain | None:
        """What a line wins, if the move ends up with less than the better one does, and the score shows that."""
        fault, gain = self._fault, line.payoff()
        if not gain or (line.is_gift(gain) and gain.pawns == 1 and not patterns(line, gain.plies)):
            return None
        if line is fault.allowed and gain.plies <= 2 and fault.is_taken_anyway():
            return None
        plies = gain.plies + (line is fault.allowed)
        # A pawn must also stay won: often the other line wins or loses one a little later.
        counted = (plies, plies + FOLLOWING_PLIES) if gain.pawns == 1 else (plies,)
        difference = min(fault.missed.balance(at) + fault.missed.owed - fault.played.balance(at) for at in counted)
        swing = self._before.score(mate_score=MATE_CENTIPAWNS) - self._after.score(mate_score=MATE_CENTIPAWNS)
        return gain if difference >= min(gain.pawns / 2, 2) and swing >= LEAST_SWING * gain.pawns else None

    def _allows(self, loss: Gain) -> Reason:
        fault, line = self._fault, self._fault.allowed
        found, cause = _patterns(line, loss), lost_guard(fault, self._search)
        if _is_simply_taken(line, loss, found):
            words = f"Leaves {piece_on(line.boards[0], line.moves[0].to_square)} undefended"
        else:
            taken = captured(fault.board, fault.move)
            is_return = taken is not None and not line.debt and VALUES[taken] >= loss.pawns
            words = f"Allows {_combination(line, loss, found, back=is_return)}"
            cause = cause or standing_threat(fault, self._search)
        return fault.allows(f"{words}{cause}.", loss.plies, _themes(found))

    def _misses(self, gain: Gain) -> Reason:
        fault, line = self._fault, self._fault.missed
        found, square = _patterns(line, gain), line.moves[0].to_square
        if takes_back(fault.board, line.moves[0]) and gain.pawns <= value_at(fault.board, square):
            return fault.misses(f"Misses {line.sans(1)}, taking back on {chess.square_name(square)}.", gain.plies)
        if _is_simply_taken(line, gain, found):
            words = f"{line.sans(1)}, as {piece_on(fault.board, square)} is undefended"
        else:
            words = _combination(line, gain, found)
        return fault.misses(f"Misses {words}.", gain.plies, _themes(found))


def _perpetual_check(line: Continuation) -> int:
    """The plies that show it, or 0. Every move must give check, until a position repeats or for long."""
    seen: set[str] = set()
    for plies in range(1, len(line.boards), 2):
        board = line.boards[plies]
        if not board.is_check():
            break
        if board.board_fen() in seen or len(seen) + 1 == PERPETUAL_CHECKS:
            return plies
        seen.add(board.board_fen())
    return 0


def _moves(line: Continuation, plies: int) -> str:
    """A long line is named by its first move."""
    return line.sans(plies if plies <= MOST_MOVES else 1)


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
    last = min(line.point(gain), MOST_MOVES)
    return [pattern for pattern in patterns(line, gain.plies) if pattern.ply < last][:MOST_PATTERNS]


def _themes(found: Sequence[Pattern]) -> tuple[str, ...]:
    """Lichess's puzzles seldom count a fork that has to be prepared as one: their theme is the preparation."""
    return tuple(each.theme for each in found if each.theme and not (each.theme == "fork" and each.ply))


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
        plies = line.point(gain)
        delay = f" within {(plies + 1) // 2} moves" if plies > MOST_MOVES else ""
        return f"{_moves(line, plies)}, {'making' if promotes else 'winning'} {prize}{delay}"
    words = f"{line.sans(found[0].ply + 1)}, {found[0].words}"
    for earlier, pattern in pairwise(found):
        if pattern.ply > earlier.ply:
            words += f", then {line.boards[pattern.ply].san(line.moves[pattern.ply])}, {pattern.words}"
        else:
            words += f" and {pattern.words}"
    return f"{words}, to {'make' if promotes else 'win'} {prize}"
