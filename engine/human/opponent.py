"""The opponent model: expectimax over the replies that a person of a given rating would choose.

A search scores a few candidate moves by minimax. Shorter searches then say how much each likely reply loses beside the
best reply, and a candidate's value is the mean, weighted by the replies' chances. Only differences are taken from the
short searches, so an error in their score of the whole position does not affect the choice.

That covers the person's next move. To leave room for later mistakes, the side that is behind also avoids exchanges.
"""

from itertools import islice
from math import exp
from typing import TYPE_CHECKING

from engine.board import Board
from engine.errors import whole_number
from engine.human.levels import level_at
from engine.human.utility import utility
from engine.threads._worker import PROVEN_SCORE
from engine.threads.lines import PvLine
from engine.threads.pool import ThreadPool
from engine.threads.request import Request
from engine.threads.scores import centipawns
from engine.threads.series import Series

if TYPE_CHECKING:
    from engine.human._model import Model

CANDIDATES = 4
MOST_REPLIES, LEAST_CHANCE = 8, 0.02
# The shares of the move's time or nodes that may be gone after each step. The rest gives the choice its minimax score.
PROBED, BEST_FOUND, OTHERS_FOUND, REPLIES_SEARCHED, CHECKED = 0.06, 0.55, 0.67, 0.82, 0.97
# With fewer for the move, the replies get about two plies, and the traps seen so cost as much as they bring.
NODES_FOR_TRAPS = 40_000
# Deep searches confirm half of the gain that the short ones expect, and find a trap worse by this many points.
GAIN_WEIGHT, REQUIRED_GAIN = 0.5, 2.0
DEPTH_MARGIN = 2  # how much less deep than the best move's search a trap's search may be
# In centipawns. From WINNING up minimax plays alone. Below it, a move may be worse than the best by a small risk, and
# by a share of what Zermelo is already behind.
WINNING = 100
SMALL_RISK, SHARE_OF_DEFICIT = 30, 0.25
# The bonus for keeping pieces, in the search's units, for each whole pawn behind. Searches share the table's entries
# only at the same bonus, so it rises in steps. Twice as much gives away more than it wins back.
PIECE_BONUS, MOST_PAWNS_BEHIND = 10, 4
PIECE_UNITS = (0, 3, 3, 5, 9)


def person_rating(description: str, default: int | None = None) -> int | None:
    """From `UCI_Opponent`: title, rating, `computer` or `human`, and name. None for a computer."""
    words = description.lower().split()[:3]
    ratings = [number for word in words[:2] if (number := whole_number(word)) and number > 0]
    return None if "computer" in words else next(iter(ratings), default)


def play_against(pool: ThreadPool, request: Request, model: "Model", rating: int) -> PvLine | None:
    """The line that begins with the move to play, scored by minimax. None leaves the move to the plain search."""
    board = request.board
    moves = [move for move in board.legal_moves() if request.root_moves is None or move in request.root_moves]
    if len(moves) < 2 or request.lines > 1 or request.mate is not None:
        return None
    series = Series(pool, request, time_scale=1)
    probe = series.search(board, moves, until=PROBED, report=request.on_lines)[0]
    if series.spent:
        return series.with_totals(probe)
    if probe.centipawns >= WINNING:
        return _by_minimax(series, request, moves, probe)
    bonus = PIECE_BONUS * min(max(0, -probe.centipawns) // 100, MOST_PAWNS_BEHIND)
    series.set_piece_bonus(bonus)
    too_short = request.depth is None and probe.nodes < PROBED * NODES_FOR_TRAPS
    until = CHECKED if too_short else BEST_FOUND
    chosen = series.search(board, moves, until=until, report=None if bonus else request.on_lines)[0]
    lead = centipawns(chosen.score - bonus * _piece_units(board))
    if not too_short:
        if lead >= WINNING:
            return _by_minimax(series, request, moves, chosen)
        least = chosen.centipawns - SMALL_RISK + SHARE_OF_DEFICIT * min(lead, 0)
        chosen = _best_by_expectimax(series, board, moves, chosen, least, model, rating)
    if bonus:
        series.set_piece_bonus(0)
        chosen = series.search(board, chosen.moves[:1], depth=chosen.depth)[0]
    return series.with_totals(chosen)


def _by_minimax(series: Series, request: Request, moves: list[int], found: PvLine) -> PvLine:
    """Spend the rest on the plain search. If that gets less deep than the line found, it only gives that its score."""
    series.set_piece_bonus(0)
    line = series.search(request.board, moves, until=CHECKED, report=request.on_lines)[0]
    if line.depth < found.depth and line.moves[0] != found.moves[0]:
        line = series.search(request.board, found.moves[:1], depth=found.depth)[0]
    return series.with_totals(line)


def _piece_units(board: Board) -> int:
    """The pieces of the side to move, in pawns."""
    *kinds, white, black = board.bitboards
    ours = white if board.white_to_move else black
    return sum(units * (kind & ours).bit_count() for units, kind in zip(PIECE_UNITS, kinds, strict=False))


def _best_by_expectimax(
    series: Series, board: Board, moves: list[int], best: PvLine, least: float, model: "Model", rating: int
) -> PvLine:
    """Of the best line and the others that score at least so many centipawns, the one of highest expected utility."""

    def is_within_risk(line: PvLine) -> bool:
        return line.bound != "upper" and line.centipawns >= least

    moves = [move for move in moves if move != best.moves[0]]
    others = series.search(board, moves, depth=best.depth, lines=CANDIDATES - 1, until=OTHERS_FOUND)
    # They were searched less deeply, and what seems better than the best is not.
    others = [line._replace(score=min(line.score, best.score)) for line in others if is_within_risk(line)]
    if not others or series.spent:
        return best
    plain, *candidates = (_Candidate(board, line, model, rating) for line in [best, *others])
    for depth in range(1, max(2, best.depth)):
        if not _search_replies(series, [plain, *candidates], depth):
            break
    chosen, most = best, plain.expected_utility() + REQUIRED_GAIN
    for candidate in sorted(candidates, key=_Candidate.expected_utility, reverse=True):
        if candidate.expected_utility() <= most or series.spent:
            break
        # Only a move with a higher expected utility is worth a deep search.
        line = series.search(board, candidate.line.moves[:1], depth=best.depth, until=CHECKED)[0]
        if line.depth >= best.depth - DEPTH_MARGIN and is_within_risk(line):
            candidate.line = line._replace(score=min(line.score, best.score))
            if candidate.expected_utility() > most:
                chosen, most = candidate.line, candidate.expected_utility()
    return chosen


def _search_replies(series: Series, candidates: "list[_Candidate]", depth: int) -> bool:
    """To the same depth for all, or for none if a limit cuts it short."""
    found = []
    for candidate in candidates:
        replies = candidate.replies
        found.append(series.to_depth(candidate.board, replies, depth, REPLIES_SEARCHED) if replies else [])
        if replies and not found[-1]:
            return False
    for candidate, reply_lines in zip(candidates, found, strict=True):
        candidate.reply_lines = reply_lines
    return True


class _Candidate:
    """A candidate, with the person to choose a reply."""

    def __init__(self, board: Board, line: PvLine, model: "Model", rating: int) -> None:
        self.line = line
        self.board = board.copy()
        self.board.push(line.moves[0])
        chances = {} if self.board.ending() else model.chances(self.board, rating)
        least = min(LEAST_CHANCE, max(chances.values(), default=0))
        self.replies = {move: chance for move, chance in islice(chances.items(), MOST_REPLIES) if chance >= least}
        if chances and len(line.moves) > 1:
            self.replies.setdefault(line.moves[1], chances[line.moves[1]])
        self.reply_lines: list[PvLine] = []  # a line for each reply, the person's best first
        self._loss_weight = level_at(rating).loss_weight

    def expected_utility(self) -> float:
        """The mean of `utility` over the replies. As with a level, one that loses much is less likely."""
        minimax = utility(self.line.score)
        if not self.reply_lines:
            return minimax
        total = weights = 0.0
        for reply in self.reply_lines:
            after = utility(self._score(reply, self.reply_lines[0]))
            weight = self.replies[reply.moves[0]] * exp(-self._loss_weight * max(0, after - minimax))
            total += weight * after
            weights += weight
        return minimax + GAIN_WEIGHT * (total / weights - minimax)

    def _score(self, reply: PvLine, best: PvLine) -> int:
        """Zermelo's, after a reply. A mate cannot be subtracted from, so with one the score stands as found."""
        if max(abs(line.score) for line in (self.line, reply, best)) >= PROVEN_SCORE:
            return self.line.score if reply.moves[0] in self.line.moves[1:2] else -reply.score
        return self.line.score + best.score - reply.score
