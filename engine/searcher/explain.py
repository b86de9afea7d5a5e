"""Why a position has its static score: the terms of the hand-crafted evaluation, for each side."""

from typing import NamedTuple

from engine.board import Board
from engine.eval.hce._hce import TERM_SIZES, TERM_WEIGHTS, term_counts
from engine.threads.scores import centipawns

# The groups that people are shown, and the terms of `_hce.pyx` in each.
GROUPS = {
    "material": ("material", "bishop_pair"),
    "placement": ("placement", "outpost", "bishop_pawns", "rook_file"),
    "mobility": ("mobility",),
    "king safety": ("king_shelter", "king_storm", "king_attackers", "king_weak_squares", "safe_check"),
    "pawn structure": ("doubled_pawn", "isolated_pawn", "supported_pawn", "pawn_phalanx"),
    "passed pawns": ("passed_pawn", "passer_own_king", "passer_enemy_king"),
    "threats": ("pawn_threat", "minor_threat", "rook_threat", "hanging", "pawn_push_threat"),
    "tempo": ("tempo",),
}
_TERM_OF_WEIGHT = [name for name, size in TERM_SIZES.items() for _ in range(size)]


class Term(NamedTuple):
    """Centipawns that each side earns."""

    name: str
    white: int
    black: int


def explain(board: Board) -> list[Term]:
    """The groups of terms, tapered and scaled for drawish endings.

    White's sum less Black's is the static score by the terms, up to rounding, unless an ending's rule applies.
    """
    *sides, middlegame_share, endgame_share = term_counts(board)
    totals = [dict.fromkeys(TERM_SIZES, 0.0) for _ in sides]
    for total, counts in zip(totals, sides, strict=True):
        for name, count, (middlegame, endgame) in zip(_TERM_OF_WEIGHT, counts, TERM_WEIGHTS, strict=True):
            total[name] += count * (middlegame * middlegame_share + endgame * endgame_share)
    return [
        Term(group, *(centipawns(round(sum(total[name] for name in names))) for total in totals))
        for group, names in GROUPS.items()
    ]
