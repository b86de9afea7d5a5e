"""The games of a tuning run. Each worker keeps two searchers of its own, and starts no engine's process."""

import functools
import time

import chess
from chess.engine import Cp, Limit, Mate

from engine.search.tunables import DEFAULTS
from engine.searcher import Searcher
from zermelo.api.translation import board_by_fen, search_request
from zermelo.client.identity import digest_of
from zermelo.jobs import kept
from zermelo.match.adjudication import DrawRule, ResignRule
from zermelo.match.competitor import Reply
from zermelo.match.openings import Start, made_up
from zermelo.match.referee import Referee
from zermelo.match.settings import Rules
from zermelo.tune.run import Settings
from zermelo.tune.spsa import Trial

# Sooner than a match's, since a wrong verdict now and then is only a little more noise.
RULES = Rules(ResignRule(400, 3), DrawRule(10, 8, 30))


def play_pair(settings: Settings, task: tuple[Trial, Start | None]) -> tuple[Trial, int, str]:
    """The trial, its first side's wins less its losses, and a digest of all that decides its games."""
    trial, start = task
    start = start or next(made_up(f"{settings.seed} {trial.pair}", chess960=False))
    make = functools.partial(_InProcess, settings.options)
    plus, minus = both = [kept((_InProcess, index, *settings.options.items()), make) for index in range(2)]
    for player, values in zip(both, trial.sides, strict=True):
        player.searcher.pool.tune(DEFAULTS | values)
    lead = 0
    for colour in chess.COLORS:
        board = start.board()
        for player in both:
            player.new_game(board)
        limits = dict.fromkeys(chess.COLORS, settings.limits)
        winner = Referee(board, {colour: plus, not colour: minus}, limits, RULES).play().winner
        lead += 0 if winner is None else 1 if winner == colour else -1
    return trial, lead, digest_of([start.board().epd(), sorted(map(digest_of, trial.sides))])


class _InProcess:
    """A searcher, as the referee wants it."""

    def __init__(self, options: dict[str, str]) -> None:
        self.searcher = Searcher()
        for name, value in options.items():
            self.searcher.set_option(name, value)

    def new_game(self, board: chess.Board) -> None:
        self.searcher.new_game()
        self._board, self._plies = board_by_fen(board.root()), 0

    def move(self, board: chess.Board, limit: Limit, timeout: float) -> Reply:
        for move in board.move_stack[self._plies :]:
            self._board.push(self._board.parse_move(move.uci()))
        self._plies = len(board.move_stack)
        started = time.perf_counter()
        request = search_request(self._board, limit, None, self.searcher.move_overhead, 1, False)
        line = self.searcher.search(request)[0]
        seconds = time.perf_counter() - started
        score = Cp(line.centipawns) if line.mate is None else Mate(line.mate)
        return Reply(chess.Move.from_uci(self._board.move_text(line.moves[0])), seconds, score, line.depth)

    def ponder(self, board: chess.Board, expected: chess.Move, limit: Limit) -> None:
        """It expects no reply, and so is never asked."""

    def close(self) -> None:
        """It holds only memory."""
