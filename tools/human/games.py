"""Quick games for the benchmarks of playing strength, with Zermelo in this process."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import chess
from chess.engine import INFO_SCORE, ConfigMapping, Limit, SimpleEngine

from tools.engines import simple_engine
from zermelo.api import Engine
from zermelo.api._convert import core_board
from zermelo.match.adjudication import Adjudicator

MATE_CENTIPAWNS = 100_000
# Stockfish 15.1 turns UCI_Elo into a skill by this curve, and picks its move at the depth of 1 + that skill.
SKILL_ZERO_ELO, SKILL_SCALE, SKILL_EXPONENT = 1346.6, 143.4, 0.806


class Side(NamedTuple):
    engine: SimpleEngine
    limit: Limit


@contextmanager
def zermelo(limit: Limit, options: ConfigMapping) -> Iterator[Side]:
    with Engine() as engine:
        engine.configure(options)
        yield Side(engine, limit)


@contextmanager
def stockfish(elo: int) -> Iterator[Side]:
    """Stockfish at a UCI_Elo, searching just as deep as it needs to pick its move. More time would not change that."""
    depth = 1 + int(((elo - SKILL_ZERO_ELO) / SKILL_SCALE) ** (1 / SKILL_EXPONENT))
    with simple_engine("stockfish", {"UCI_LimitStrength": "true", "UCI_Elo": str(elo), "Hash": "16"}) as engine:
        yield Side(engine, Limit(depth=depth))


def half_points(board: chess.Board, colour: chess.Color, ours: Side, theirs: Side, judge: Adjudicator) -> int:
    """Play the game out, and give what our side, which has that colour, took from it."""
    game = object()
    while not (ending := core_board(board).ending()):
        if judge.winner() is not None:
            return 2 * (judge.winner() == colour)
        if judge.is_drawn(board.fullmove_number):
            return 1
        engine, limit = ours if board.turn == colour else theirs
        played = engine.play(board, limit, game=game, info=INFO_SCORE)
        assert played.move is not None
        judge.observe(played.info["score"].white().score(mate_score=MATE_CENTIPAWNS))
        board.push(played.move)
    return 2 * (board.turn != colour) if ending == "checkmate" else 1
