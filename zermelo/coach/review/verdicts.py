"""The verdict on one move, from the mover's scores before and after it."""

from enum import StrEnum

from chess.engine import Cp, Score

from zermelo.coach.chances import chance_lost, win_chance

# Points of win chance that a move must lose to earn each name.
INACCURACY_LOSS = 5.0
MISTAKE_LOSS = 10.0
BLUNDER_LOSS = 15.0

SHORT_MATE = 5  # moves
PLAYABLE_CHANCE = 7.0  # about seven pawns down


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


def _has_short_mate(score: Score) -> bool:
    mate = score.mate()
    return mate is not None and score > Cp(0) and mate <= SHORT_MATE


def allows_mate(before: Score, after: Score) -> bool:
    return _has_short_mate(-after) and win_chance(before) >= PLAYABLE_CHANCE


def misses_mate(before: Score, after: Score) -> bool:
    return _has_short_mate(before) and not (after.is_mate() and after > Cp(0))


def judge(before: Score, after: Score) -> Verdict:
    """The verdict on a move that is not the engine's first choice."""
    loss = chance_lost(before, after)
    if loss >= BLUNDER_LOSS or allows_mate(before, after):
        return Verdict.BLUNDER
    if loss >= MISTAKE_LOSS:
        return Verdict.MISTAKE
    if loss >= INACCURACY_LOSS or misses_mate(before, after):
        return Verdict.INACCURACY
    return Verdict.GOOD
