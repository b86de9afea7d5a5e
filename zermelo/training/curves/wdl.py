"""Fitting `scores.SELF_PLAY` to games whose comments give the engine's scores."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

import chess.pgn
import numpy as np

from engine.threads.scores import Curve, from_centipawns
from zermelo.display.chances import WHITE_POINTS
from zermelo.formats.pgn import read_games
from zermelo.formats.pgn.comments import comments_of
from zermelo.formats.records import usable
from zermelo.formats.text import FilePath
from zermelo.training.curves.fit import Floats, likeliest, log_chances, win_chances

# As match runners write it: pawns for the mover, and the depth.
SCORE = re.compile(r"([+-]?\d+\.\d+)/\d+")
LARGEST_PAWNS = 4.0  # beyond this the result is certain, and says nothing of the curve
FIRST_GUESS = (250.0, 80.0, 0.0)
FIRST_STEPS = (64.0, 32.0, 1.0)
MOST_PIECES = 32


def fit_self_play(path: FilePath, encoding: str | None = None) -> dict[str, float]:
    """The curve's parameters for a PGN, and the counts of games and positions."""
    games = [list(observations(record.game)) for record in usable(read_games(path, encoding=encoding))]
    curve = fit_chances(chain.from_iterable(games))
    return {**curve._asdict(), "games": len(games), "positions": sum(map(len, games))}


def observations(game: chess.pgn.Game) -> Iterator[tuple[int, int, int]]:
    """For each scored move: the score in the search's units, the pieces on the board, and the mover's result."""
    points = WHITE_POINTS.get(game.headers.get("Result", "*"))
    if points is None:
        return
    board, result = game.board(), round(2 * points - 1)
    for node in game.mainline():
        found = SCORE.match(" ".join(comments_of(node)).strip())
        if found and abs(pawns := float(found[1])) <= LARGEST_PAWNS:
            yield from_centipawns(round(100 * pawns)), board.occupied.bit_count(), result if board.turn else -result
        board.push(node.move)


def fit_chances(observed: Iterable[tuple[int, int, int]]) -> Curve:
    wanted = "of finished games have a score such as {+0.25/12}"
    return Curve(*likeliest(_log_likelihoods, observed, FIRST_GUESS, FIRST_STEPS, wanted))


def _log_likelihoods(parameters: Floats, columns: Floats) -> Floats | None:
    curve = Curve(*parameters)
    if min(curve.even_chance, curve.spread, curve.spread + curve.spread_for_each_man * MOST_PIECES) < 1:
        return None
    scores, pieces, results = columns
    win, loss = win_chances(curve, scores, pieces), win_chances(curve, -scores, pieces)
    return log_chances(np.select([results > 0, results < 0], [win, loss], 1 - win - loss))
