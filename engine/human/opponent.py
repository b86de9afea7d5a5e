"""Playing the person, not only the board: expectimax over the replies that someone of their rating would choose.

A search scores a few candidates, as if each met its best reply. Shorter searches then say how much worse than that each
likely reply is, and the candidate is worth the mean, weighted by the replies' chances. Taking only differences from the
short searches keeps their misjudgements of a whole position out of the choice.

That sees the person's next mistake. For the later ones, all these searches value keeping pieces on when behind.
"""

from itertools import islice
from math import exp
from typing import TYPE_CHECKING

from engine.board import Board
from engine.errors import whole_number
from engine.human.levels import level_at
from engine.human.people import points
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
SOUNDED, BEST_FOUND, OTHERS_FOUND, REPLIES_SEARCHED, CHECKED = 0.06, 0.55, 0.67, 0.82, 0.97
# With fewer for the move, the replies get about two plies, and the traps seen so cost as much as they bring.
NODES_TO_GAMBLE = 40_000
# Deep searches bear out half of what the short ones promise, and a gamble scores this many points less than it seemed.
TRUST, DOUBT = 0.5, 2.0
PLIES_SPARED = 2  # how much less deep than the best move's search a gamble's check may be
# In centipawns. From WINNING up minimax plays alone. Below it, a move may be worse than the best by a small risk, and
# by a share of what Zermelo is already behind.
WINNING = 100
SMALL_RISK, SHARE_OF_DEFICIT = 30, 0.25
# The worth of keeping pieces, in the search's units, for each whole pawn behind. Searches share the table's entries
# only at the same worth, so it rises in steps. Twice as much gives away more than it wins back.
KEEPING_STEP, MOST_STEPS = 10, 4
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
    sounding = series.search(board, moves, until=SOUNDED, report=request.on_lines)[0]
    if series.spent:
        return series.totalled(sounding)
    if sounding.centipawns >= WINNING:
        return _by_minimax(series, request, moves, sounding)
    keeping = KEEPING_STEP * min(max(0, -sounding.centipawns) // 100, MOST_STEPS)
    series.keep_pieces(keeping)
    hurried = request.depth is None and sounding.nodes < SOUNDED * NODES_TO_GAMBLE
    until = CHECKED if hurried else BEST_FOUND
    chosen = series.search(board, moves, until=until, report=None if keeping else request.on_lines)[0]
    lead = centipawns(chosen.score - keeping * _piece_units(board))
    if not hurried:
        if lead >= WINNING:
            return _by_minimax(series, request, moves, chosen)
        least = chosen.centipawns - SMALL_RISK + SHARE_OF_DEFICIT * min(lead, 0)
        chosen = _best_gamble(series, board, moves, chosen, least, model, rating)
    if keeping:
        series.keep_pieces(0)
        chosen = series.search(board, chosen.moves[:1], depth=chosen.depth)[0]
    return series.totalled(chosen)


def _by_minimax(series: Series, request: Request, moves: list[int], found: PvLine) -> PvLine:
    """Spend the rest on the plain search. If that gets less deep than the line found, it only gives that its score."""
    series.keep_pieces(0)
    line = series.search(request.board, moves, until=CHECKED, report=request.on_lines)[0]
    if line.depth < found.depth and line.moves[0] != found.moves[0]:
        line = series.search(request.board, found.moves[:1], depth=found.depth)[0]
    return series.totalled(line)


def _piece_units(board: Board) -> int:
    """The pieces of the side to move, in pawns."""
    *kinds, white, black = board.bitboards
    ours = white if board.white_to_move else black
    return sum(units * (kind & ours).bit_count() for units, kind in zip(PIECE_UNITS, kinds, strict=False))


def _best_gamble(
    series: Series, board: Board, moves: list[int], best: PvLine, least: float, model: "Model", rating: int
) -> PvLine:
    """Of the best line and the others that score at least so many centipawns, the one that promises most."""

    def is_affordable(line: PvLine) -> bool:
        return line.bound != "upper" and line.centipawns >= least

    moves = [move for move in moves if move != best.moves[0]]
    others = series.search(board, moves, depth=best.depth, lines=CANDIDATES - 1, until=OTHERS_FOUND)
    # They were searched less deeply, and what seems better than the best is not.
    others = [line._replace(score=min(line.score, best.score)) for line in others if is_affordable(line)]
    if not others or series.spent:
        return best
    plain, *gambles = (_Gamble(board, line, model, rating) for line in [best, *others])
    for depth in range(1, max(2, best.depth)):
        if not _search_replies(series, [plain, *gambles], depth):
            break
    chosen, most = best, plain.worth() + DOUBT
    for gamble in sorted(gambles, key=_Gamble.worth, reverse=True):
        if gamble.worth() <= most or series.spent:
            break
        # Only a move that promises more is worth the time that a true score takes.
        line = series.search(board, gamble.line.moves[:1], depth=best.depth, until=CHECKED)[0]
        if line.depth >= best.depth - PLIES_SPARED and is_affordable(line):
            gamble.line = line._replace(score=min(line.score, best.score))
            if gamble.worth() > most:
                chosen, most = gamble.line, gamble.worth()
    return chosen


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


class _Gamble:
    """A candidate, with the person to choose a reply."""

    def __init__(self, board: Board, line: PvLine, model: "Model", rating: int) -> None:
        self.line = line
        self.board = board.copy()
        self.board.push(line.moves[0])
        chances = {} if self.board.ending() else model.chances(self.board, rating)
        least = min(LEAST_CHANCE, max(chances.values(), default=0))
        self.replies = dict(islice(((move, odds) for move, odds in chances.items() if odds >= least), MOST_REPLIES))
        if chances and len(line.moves) > 1:
            self.replies.setdefault(line.moves[1], chances[line.moves[1]])
        self.answers: list[PvLine] = []  # a line for each reply, the person's best first
        self._care = level_at(rating).care

    def worth(self) -> float:
        """The mean of `people.points` over the replies. As with a level, one that loses much is less likely."""
        sure = points(self.line.score)
        if not self.answers:
            return sure
        total = weights = 0.0
        for answer in self.answers:
            after = points(self._score(answer, self.answers[0]))
            weight = self.replies[answer.moves[0]] * exp(-self._care * max(0, after - sure))
            total += weight * after
            weights += weight
        return sure + TRUST * (total / weights - sure)

    def _score(self, answer: PvLine, best: PvLine) -> int:
        """Zermelo's, after a reply. A mate cannot be subtracted from, so with one the score stands as found."""
        if max(abs(line.score) for line in (self.line, answer, best)) >= PROVEN_SCORE:
            return self.line.score if answer.moves[0] in self.line.moves[1:2] else -answer.score
        return self.line.score + best.score - answer.score
