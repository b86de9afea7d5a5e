"""When people resign: the chance at each turn is a logistic function of the rating and of how far behind they are."""

from contextlib import suppress
from math import exp, log
from typing import NamedTuple

from engine.board import Board
from engine.human.file import rating_features
from engine.search._clock import Control
from engine.threads.pool import ThreadPool
from engine.threads.request import Request

NODES = 200
EARLIER_PLIES = 6
# In centipawns. Nobody resigns when less than the first behind, and more than the second makes no difference.
LEAST_DEFICIT, MOST_DEFICIT = 300, 1000
# A game at odds or from a position may begin lost. That deficit is left out at first, and counts in full after this.
HANDICAP_PLIES = 40


class Terms(NamedTuple):
    constant: float
    rating: float
    deficit: float
    earlier_deficit: float  # people resign soon after the blunder, or play on for long
    bare_king: float  # whoever has come this far hopes for a stalemate
    no_progress: float  # from the halfmove clock: the opponent may not know how to win


# Fitted by tools/human/resignations.py.
WEIGHTS = Terms(constant=-0.69, rating=0.62, deficit=2.92, earlier_deficit=-1.65, bare_king=-0.96, no_progress=-0.17)


def resignation_chance(board: Board, elo: float, pool: ThreadPool) -> float:
    """The chance that the side to move resigns now."""
    terms = terms_of(board, board.white_to_move, elo, pool)
    return chance_of(terms, WEIGHTS) if terms else 0.0


def chance_of(terms: Terms, weights: Terms) -> float:
    return 1 / (1 + exp(-sum(weight * term for weight, term in zip(weights, terms, strict=True))))


def terms_of(board: Board, white: bool, elo: float, pool: ThreadPool) -> Terms | None:
    """For White or for Black. None if that side is not far enough behind to resign."""
    behind = _deficit(board, white, pool)
    if behind < LEAST_DEFICIT:
        return None
    start, plies = _taken_back(board, HANDICAP_PLIES)
    handicap = _clamped(_deficit(start, white, pool)) * (1 - plies / HANDICAP_PLIES) if plies < HANDICAP_PLIES else 0
    deficit = _clamped(behind) - handicap
    if deficit < LEAST_DEFICIT:
        return None
    earlier = _clamped(_deficit(_taken_back(board, EARLIER_PLIES)[0], white, pool)) / MOST_DEFICIT
    bare_king = board.bitboards[-2 if white else -1].bit_count() == 1
    no_progress = log(1 + board.halfmove_clock)
    return Terms(1, rating_features(elo)[1], log(deficit / MOST_DEFICIT), earlier, bare_king, no_progress)


def _deficit(board: Board, white: bool, pool: ThreadPool) -> int:
    pool.clear()
    lead = pool.search(Request(board, Control(), nodes=NODES))[0].centipawns
    return -lead if board.white_to_move == white else lead


def _clamped(deficit: int) -> int:
    return max(0, min(deficit, MOST_DEFICIT))


def _taken_back(board: Board, most_plies: int) -> tuple[Board, int]:
    """An earlier position, and how many plies earlier it is."""
    earlier, plies = board.copy(), 0
    with suppress(IndexError):
        while plies < most_plies:
            earlier.pop()
            plies += 1
    return earlier, plies
