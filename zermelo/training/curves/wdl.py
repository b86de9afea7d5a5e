"""Checking `scores.SELF_PLAY` against games whose comments give the engine's scores, and fitting it to them."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

import chess.pgn
import numpy as np

from engine.threads.scores import SELF_PLAY, Curve, from_centipawns
from zermelo.display.chances import WHITE_POINTS
from zermelo.formats.pgn import read_games
from zermelo.formats.pgn.comments import comments_of
from zermelo.formats.records import usable
from zermelo.formats.text import FilePath
from zermelo.match.statistics import STANDARD_ERRORS_IN_95_PERCENT
from zermelo.training.curves.fit import Floats, likeliest, log_chances, win_chances

# As match runners write it: pawns for the mover, and the depth.
SCORE = re.compile(r"([+-]?\d+\.\d+)/\d+")
LARGEST_PAWNS = 4.0  # beyond this the result is certain, and says nothing of the curve
FIRST_GUESS = (250.0, 80.0, 0.0)
FIRST_STEPS = (64.0, 32.0, 1.0)
MOST_PIECES = 32
CHECKED_CENTIPAWNS = (50, 100, 150, 200)
NEAR_CENTIPAWNS = 10

Observation = tuple[int, int, int]  # a score in the search's units, the pieces on the board, and the mover's result


def fit_self_play(path: FilePath, encoding: str | None = None) -> dict[str, Any]:
    """The curve's parameters for a PGN, the counts of games and positions, and checks of the curve in use."""
    games = [list(observations(record.game)) for record in usable(read_games(path, encoding=encoding))]
    curve = fit_chances(chain.from_iterable(games))
    checks = [found for lead in CHECKED_CENTIPAWNS if (found := check_chance(games, lead))]
    return {**curve._asdict(), "games": len(games), "positions": sum(map(len, games)), "checks": checks}


def check_chance(games: list[list[Observation]], centipawns: int) -> dict[str, float] | None:
    """How often a side with about this lead won, and how often `SELF_PLAY` said it would. None if no side had it."""
    least, most = from_centipawns(centipawns - NEAR_CENTIPAWNS), from_centipawns(centipawns + NEAR_CENTIPAWNS)
    totals = np.zeros((len(games), 3))
    for total, game in zip(totals, games, strict=True):
        for score, pieces, result in game:
            if least <= abs(score) <= most:
                total += 1, score * result > 0, SELF_PLAY.win(abs(score), pieces)
    counts, wins, foreseen = totals.T
    if not (count := counts.sum()):
        return None
    won = wins.sum() / count
    # A game's positions share its result, so the error is taken over games.
    margin = STANDARD_ERRORS_IN_95_PERCENT * np.linalg.norm(wins - won * counts) / count
    return {"centipawns": centipawns, "foreseen": foreseen.sum() / count, "won": won, "margin": margin}


def observations(game: chess.pgn.Game) -> Iterator[Observation]:
    """One for each scored move."""
    points = WHITE_POINTS.get(game.headers.get("Result", "*"))
    if points is None:
        return
    board, result = game.board(), round(2 * points - 1)
    for node in game.mainline():
        found = SCORE.match(" ".join(comments_of(node)).strip())
        if found and abs(pawns := float(found[1])) <= LARGEST_PAWNS:
            yield from_centipawns(round(100 * pawns)), board.occupied.bit_count(), result if board.turn else -result
        board.push(node.move)


def fit_chances(observed: Iterable[Observation]) -> Curve:
    wanted = "of finished games have a score such as {+0.25/12}"
    return Curve(*likeliest(_log_likelihoods, observed, FIRST_GUESS, FIRST_STEPS, wanted))


def _log_likelihoods(parameters: Floats, columns: Floats) -> Floats | None:
    curve = Curve(*parameters)
    if min(curve.even_chance, curve.spread, curve.spread + curve.spread_for_each_man * MOST_PIECES) < 1:
        return None
    scores, pieces, results = columns
    win, loss = win_chances(curve, scores, pieces), win_chances(curve, -scores, pieces)
    return log_chances(np.select([results > 0, results < 0], [win, loss], 1 - win - loss))
