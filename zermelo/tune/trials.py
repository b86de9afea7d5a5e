"""The games of a tuning run. Each worker keeps two searchers of its own, and starts no engine's process."""

import chess
from chess.engine import Cp, Limit, Mate

from engine.search.tunables import DEFAULTS
from engine.searcher import Searcher
from zermelo.api._convert import chess_move, core_board
from zermelo.api.translation import search_request
from zermelo.jobs import kept
from zermelo.jobs.dependencies import digest_of
from zermelo.match.competitor import Reply
from zermelo.match.openings import Start, random_openings
from zermelo.match.referee import Referee
from zermelo.match.settings import DrawRule, ResignRule, Rules
from zermelo.tune.run import Settings
from zermelo.tune.spsa import Trial

# Sooner than a match's, since a wrong verdict now and then is only a little more noise.
RULES = Rules(ResignRule(400, 3), DrawRule(10, 8, 30))


def play_pair(settings: Settings, task: tuple[Trial, Start | None]) -> tuple[Trial, int, str]:
    """The trial, its first side's wins less its losses, and a digest of all that decides its games."""
    trial, start = task
    start = start or next(random_openings(f"{settings.seed} {trial.pair}", chess960=False))
    plus, minus = (kept((side, *settings.options.items()), lambda: _InProcess(settings.options)) for side in range(2))
    lead = 0
    for colour in chess.COLORS:
        for searcher, values in zip((plus, minus), trial.sides, strict=True):
            searcher.pool.tune(DEFAULTS | values)
            searcher.new_game()
        limits = dict.fromkeys(chess.COLORS, settings.limits)
        lead += Referee(start.board(), {colour: plus, not colour: minus}, limits, RULES).play().half_points(colour) - 1
    return trial, lead, digest_of([start.board().epd(), sorted(map(digest_of, trial.sides))])


class _InProcess(Searcher):
    """A searcher, as the referee wants it."""

    def __init__(self, options: dict[str, str]) -> None:
        super().__init__()
        for name, value in options.items():
            self.set_option(name, value)

    def move(self, board: chess.Board, limit: Limit, timeout: float) -> Reply:
        request = search_request(core_board(board, for_people=True), limit, None, self.move_overhead, 1, False)
        line = self.search(request)[0]
        score = Cp(line.centipawns) if line.mate is None else Mate(line.mate)
        return Reply(chess_move(line.moves[0], board.chess960), request.control.seconds, score, line.depth)

    def ponder(self, board: chess.Board, expected: chess.Move, limit: Limit) -> None:
        """It expects no reply, and so is never asked."""

    def close(self) -> None:
        """It holds only memory."""
