"""The verdict on one move, from the mover's scores before and after it."""

from enum import StrEnum

import chess
from chess.engine import Cp, PovScore, Score

from zermelo.display.chances import chance_lost, win_chance

# Points of win chance that a move must lose to earn each name.
INACCURACY_LOSS = 5.0
MISTAKE_LOSS = 10.0
BLUNDER_LOSS = 15.0
# A known opening is no fault, up to this loss. Traps and the fool's mate have names too.
BOOK_LOSS = 25.0

# A longer mate comes and goes with the search's horizon, so it is judged by the chances alone.
SHORT_MATE = 5  # moves
# To allow or to miss a mate matters less where the game is decided without it. Lichess draws the line at seven pawns,
# which is given here as the chance that its curve makes of it, since our pawns are worth more.
DECIDED_CHANCE = 92.9
HOPELESS = Cp(-500)  # from here on, a mate may be there that the search has not seen
# Such a lead is a forced mate that lies beyond the search's horizon.
OVERWHELMING = Cp(1000)
# From here on a score is a forced mate whose length is unknown: the engine's rule for a bare king, or a tablebase win.
KNOWN_WIN = Cp(1800)
# With this few pieces, or against a bare king, the engine's bitbases and rules give only a won position such a score.
SOLVED_PIECES = 4
SOLVED_WIN = Cp(200)


class Verdict(StrEnum):
    BEST = "best"
    GOOD = "good"
    INACCURACY = "inaccuracy"
    MISTAKE = "mistake"
    BLUNDER = "blunder"
    FORCED = "forced"
    NULL = "null"

    @property
    def is_fault(self) -> bool:
        return self in FAULT_MARKS

    @property
    def was_a_choice(self) -> bool:
        return self not in (Verdict.FORCED, Verdict.NULL)

    @property
    def mark(self) -> str:
        return FAULT_MARKS.get(self, "")


FAULT_MARKS = {Verdict.INACCURACY: "?!", Verdict.MISTAKE: "?", Verdict.BLUNDER: "??"}
FAULT_PLURALS = {Verdict.INACCURACY: "Inaccuracies", Verdict.MISTAKE: "Mistakes", Verdict.BLUNDER: "Blunders"}


def with_theory(score: PovScore, board: chess.Board) -> PovScore:
    """The score to judge by: an ending that is known to be won counts as a forced mate, whatever its material."""
    for side in chess.COLORS:
        is_solved = board.occupied.bit_count() <= SOLVED_PIECES or board.occupied_co[not side].bit_count() == 1
        if is_solved and SOLVED_WIN <= score.pov(side) < KNOWN_WIN:
            return PovScore(KNOWN_WIN, side)
    return score


def has_short_mate(score: Score) -> bool:
    mate = score.mate()
    return mate is not None and score > Cp(0) and mate <= SHORT_MATE


def _mate_verdict(without_mate: Score) -> Verdict:
    """On a move that allows or misses a mate, from the mating side's score in the position that has none."""
    if without_mate >= OVERWHELMING:
        return Verdict.GOOD
    return Verdict.MISTAKE if win_chance(without_mate) > DECIDED_CHANCE else Verdict.BLUNDER


def judge(before: Score, after: Score) -> Verdict:
    """The verdict on a move that is not the engine's first choice."""
    if has_short_mate(-after):
        return _mate_verdict(-before)
    if has_short_mate(before):
        return _mate_verdict(after)
    loss = chance_lost(before, after)
    if loss >= BLUNDER_LOSS:
        return Verdict.BLUNDER
    if loss >= MISTAKE_LOSS:
        return Verdict.MISTAKE
    return Verdict.INACCURACY if loss >= INACCURACY_LOSS else Verdict.GOOD
