"""Playing the person, not only the board: expectimax over the replies that someone of their rating would choose.

Minimax scores a few candidates, as if each met its best reply. Shorter searches then say how much worse than that each
likely reply is, and the candidate is worth the mean, weighted by the replies' chances. Taking only differences from the
short searches keeps their misjudgements of a whole position out of the choice.
"""

from itertools import islice
from math import exp
from typing import TYPE_CHECKING

from engine.board import Board
from engine.searcher._worker import PROVEN_SCORE
from engine.searcher.levels import level_at
from engine.searcher.lines import PvLine
from engine.searcher.options import whole_number
from engine.searcher.people import points
from engine.searcher.pool import ThreadPool
from engine.searcher.request import Request
from engine.searcher.series import Series

if TYPE_CHECKING:
    from engine.human._model import Model

CANDIDATES = 5
MOST_REPLIES, LEAST_CHANCE = 8, 0.02
# The shares of the move's time or nodes that may be gone after each step. The rest goes to checking the choice.
BEST_FOUND, OTHERS_FOUND, REPLIES_SEARCHED = 0.4, 0.55, 0.78
PLIES_SPARED = 2  # how much less deep than the best move's search that check may be
# In centipawns. From WINNING up minimax plays alone. Below it, a move may be worse than the best by a small risk, and
# by a share of what Zermelo is already behind.
WINNING = 100
SMALL_RISK, SHARE_OF_DEFICIT = 30, 0.25
# A player who is ahead needs pieces on the board to go wrong with. Points for each pawn's worth of Zermelo's own.
POINTS_FOR_KEEPING = 3.0
FULLY_BEHIND = 400  # centipawns
PIECE_UNITS = (0, 3, 3, 5, 9)


def person_rating(description: str) -> int | None:
    """From `UCI_Opponent`: title, rating, `computer` or `human`, and name. None for a computer, or with no rating."""
    words = description.lower().split()[:3]
    ratings = [number for word in words[:2] if (number := whole_number(word)) and number > 0]
    return ratings[0] if ratings and "computer" not in words else None


def play_against(pool: ThreadPool, request: Request, model: "Model", rating: int) -> PvLine | None:
    """The line that begins with the move to play, scored by minimax. None leaves the move to the plain search."""
    board = request.board
    moves = [move for move in board.legal_moves() if request.root_moves is None or move in request.root_moves]
    if len(moves) < 2 or request.lines > 1 or request.mate is not None:
        return None
    series = Series(pool, request, patience=1)
    best = series.search(board, moves, until=BEST_FOUND, report=request.on_lines)[0]
    if best.centipawns >= WINNING:
        deeper = series.search(board, moves, report=request.on_lines)[0]
        return series.totalled(deeper if deeper.depth >= best.depth else best)
    if series.spent:
        return series.totalled(best)
    moves.remove(best.moves[0])
    others = series.search(board, moves, depth=best.depth, lines=CANDIDATES - 1, until=OTHERS_FOUND)
    # They were searched less deeply, and what seems better than the best is not.
    others = [line._replace(score=min(line.score, best.score)) for line in others if _is_affordable(line, best)]
    if not others or series.spent:
        return series.totalled(best)
    keeping = POINTS_FOR_KEEPING * min(max(0, -best.centipawns) / FULLY_BEHIND, 1)
    plain, *gambles = (_Gamble(board, line, model, rating, keeping) for line in [best, *others])
    for depth in range(1, max(2, best.depth)):
        if not _search_replies(series, [plain, *gambles], depth):
            break
    chosen = plain
    for gamble in sorted(gambles, key=_Gamble.worth, reverse=True):
        if gamble.worth() <= chosen.worth() or series.spent:
            break
        # Only a move that promises more is worth the time that a true score takes.
        line = series.search(board, gamble.line.moves[:1], depth=best.depth)[0]
        if line.depth >= best.depth - PLIES_SPARED and _is_affordable(line, best):
            gamble.line = line
            chosen = max(chosen, gamble, key=_Gamble.worth)
    return series.totalled(chosen.line)


def _search_replies(series: Series, gambles: "list[_Gamble]", depth: int) -> bool:
    """To the same depth for all, or for none if a limit cuts it short."""
    found = []
    for gamble in gambles:
        replies = gamble.replies
        found.append(series.to_depth(gamble.board, replies, depth, REPLIES_SEARCHED) if replies else [])
        if replies and not found[-1]:
            return False
    for gamble, answers in zip(gambles, found, strict=True):
        gamble.answers = answers
    return True


def _is_affordable(line: PvLine, best: PvLine) -> bool:
    least = best.centipawns - SMALL_RISK + SHARE_OF_DEFICIT * min(best.centipawns, 0)
    return best.centipawns < WINNING and line.bound != "upper" and line.centipawns >= least


class _Gamble:
    """A candidate, with the person to choose a reply."""

    def __init__(self, board: Board, line: PvLine, model: "Model", rating: int, keeping: float) -> None:
        self.line = line
        self.board = board.copy()
        self.board.push(line.moves[0])
        chances = {} if self.board.ending() else model.chances(self.board, rating)
        least = min(LEAST_CHANCE, max(chances.values(), default=0))
        self.replies = dict(islice(((move, odds) for move, odds in chances.items() if odds >= least), MOST_REPLIES))
        if chances and len(line.moves) > 1:
            self.replies.setdefault(line.moves[1], chances[line.moves[1]])
        self.answers: list[PvLine] = []  # a line for each reply, the person's best first
        self._keeping = keeping
        self._care = level_at(rating).care

    def worth(self) -> float:
        """The mean of `people.points` over the replies. As with a level, one that loses much is less likely."""
        sure = points(self.line.score)
        if not self.answers:
            return sure + self._keeping * self._kept(self.line.moves[1:])
        total = weights = 0.0
        for answer in self.answers:
            after = points(self._score(answer, self.answers[0]))
            weight = self.replies[answer.moves[0]] * exp(-self._care * max(0, after - sure))
            total += weight * (after + self._keeping * self._kept(answer.moves))
            weights += weight
        return total / weights

    def _score(self, answer: PvLine, best: PvLine) -> int:
        """Zermelo's, after a reply. A mate cannot be subtracted from, so with one the score stands as found."""
        if max(abs(line.score) for line in (self.line, answer, best)) >= PROVEN_SCORE:
            return self.line.score if answer.moves[0] in self.line.moves[1:2] else -answer.score
        return self.line.score + best.score - answer.score

    def _kept(self, moves: list[int]) -> int:
        """Zermelo's pieces, in pawns, once the person's reply and any captures straight after it are played."""
        board, played = self.board, 0
        ours = -1 if board.white_to_move else -2
        for move in moves:
            if played and not board.is_noisy(move):
                break
            board.push(move)
            played += 1
        bitboards = board.bitboards
        for _ in range(played):
            board.pop()
        return sum(units * (bitboards[kind] & bitboards[ours]).bit_count() for kind, units in enumerate(PIECE_UNITS))
