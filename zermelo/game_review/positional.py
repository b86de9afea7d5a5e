"""Where there is no tactic: which term of the hand-crafted evaluation (HCE) a move makes worse."""

from typing import NamedTuple

import chess

from engine.searcher.explain import explain
from zermelo.api.translation import board_by_fen
from zermelo.display.notation import side_name
from zermelo.game_review.material import Continuation

# A change must be there after the reply, and still there after the next one.
CHECKED_PLIES = (2, 4)
LEAST_CHANGE = 12  # centipawns


class Words(NamedTuple):
    """For a group of terms: when the mover's own fall, and when the opponent's rise."""

    own: str
    theirs: str


WORDS = {
    "king safety": Words("Leaves {us}'s king less safe.", "Eases the pressure on {them}'s king."),
    "pawn structure": Words("Weakens {us}'s pawn structure.", "Improves {them}'s pawn structure."),
    "passed pawns": Words("Leaves {us}'s passed pawn less dangerous.", "Leaves {them} with a stronger passed pawn."),
    "mobility": Words("Leaves {us}'s pieces with less room to move.", "Gives {them}'s pieces more room to move."),
    "placement": Words("Leaves {us}'s pieces worse placed.", "Lets {them}'s pieces reach better squares."),
}
# These add up over the pieces, so that a trade changes them without anything having got worse.
PER_PIECE = ("mobility", "placement")


def what_worsens(played: Continuation, better: Continuation) -> str | None:
    """The greatest change that the move brings about and the better line does not. Both start at the same position."""
    if min(len(played.moves), len(better.moves)) < max(CHECKED_PLIES):
        return None
    us, start = played.side, played.boards[0]
    ours, others = (_checkpoints(line) for line in (played, better))
    if not ours or not others or played.balance(CHECKED_PLIES[0]) < better.balance(CHECKED_PLIES[0]):
        return None
    was_traded = any(board.occupied.bit_count() != start.occupied.bit_count() for board in ours + others)
    at_first, reached, avoided = _terms(start), [*map(_terms, ours)], [*map(_terms, others)]
    changes = {}
    if all(_has_bishop_pair(board, us) for board in (start, *others)) and not _has_bishop_pair(ours[0], us):
        changes["Costs the bishop pair."] = LEAST_CHANGE
    for group, words in WORDS.items():
        for side, sign, sentence in ((us, 1, words.own), (not us, -1, words.theirs)):
            key = group, side
            falls = [sign * (other[key] - terms[key]) for terms, other in zip(reached, avoided, strict=True)]
            change = min(*falls, sign * (at_first[key] - reached[0][key]))
            is_visible = group != "passed pawns" or _has_passed_pawn(start if side == us else ours[0], side)
            if change >= LEAST_CHANGE and is_visible and not (was_traded and group in PER_PIECE):
                changes[sentence] = change
    if not changes:
        return None
    return max(changes, key=changes.__getitem__).format(us=side_name(us), them=side_name(not us))


def _has_bishop_pair(board: chess.Board, side: chess.Color) -> bool:
    bishops = board.pieces_mask(chess.BISHOP, side)
    return bool(bishops & chess.BB_LIGHT_SQUARES and bishops & chess.BB_DARK_SQUARES)


def _has_passed_pawn(board: chess.Board, side: chess.Color) -> bool:
    def stops(enemy: chess.Square, pawn: chess.Square) -> bool:
        ahead = (chess.square_rank(enemy) - chess.square_rank(pawn)) * (1 if side == chess.WHITE else -1)
        return ahead > 0 and abs(chess.square_file(enemy) - chess.square_file(pawn)) <= 1

    enemies = board.pieces(chess.PAWN, not side)
    return any(not any(stops(enemy, pawn) for enemy in enemies) for pawn in board.pieces(chess.PAWN, side))


def _checkpoints(line: Continuation) -> list[chess.Board]:
    """The first settled positions from each of the checked plies on. None at all if the line has too few."""
    settled = [gain.plies for gain in line.settled]
    if not settled or settled[-1] < max(CHECKED_PLIES):
        return []
    return [line.boards[next(plies for plies in settled if plies >= least)] for least in CHECKED_PLIES]


def _terms(board: chess.Board) -> dict[tuple[str, chess.Color], int]:
    sides = ((term.name, {chess.WHITE: term.white, chess.BLACK: term.black}) for term in explain(board_by_fen(board)))
    return {(name, side): worth for name, worths in sides for side, worth in worths.items()}
