"""Positions that people faced, for the benchmarks of the model and the levels, and Stockfish to judge moves in them."""

import argparse
import json
import random
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import chess
from chess.engine import INFO_SCORE, Cp, Limit, Score, SimpleEngine

from engine.board import Board
from engine.searcher import Control, Request, Searcher
from tools.engines import simple_engine
from zermelo.training.human.games import RatedGame, read_rated_games
from zermelo.training.human.lessons import FIRST_PLY_TESTED

JUDGE_DEPTH = 9


class Decision(NamedTuple):
    game: RatedGame
    ply: int

    @property
    def rating(self) -> int:
        return self.game.rating_at(self.ply)

    @property
    def played(self) -> int:
        return self.game.moves[self.ply]

    def board(self) -> Board:
        return self.game.board_at(self.ply)


def parser_for(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("pgn", help="the rated games that the model was trained on")
    parser.add_argument(
        "--learnt", action="store_true", help="use the games that were not held out, as for calibrating"
    )
    return parser


def games_of(arguments: argparse.Namespace) -> list[RatedGame]:
    games = (game for game in read_rated_games(arguments.pgn) if isinstance(game, RatedGame))
    return [game for game in games if game.held_out != arguments.learnt]


def decisions(games: list[RatedGame], ratings: range, most: int) -> list[Decision]:
    """A sample of the moves past the opening by players of these ratings. A larger sample begins with a smaller."""
    found = [
        Decision(game, ply)
        for game in games
        for ply in range(FIRST_PLY_TESTED, len(game.moves))
        if game.rating_at(ply) in ratings
    ]
    random.Random(0).shuffle(found)
    return found[:most]


def level(elo: int) -> Searcher:
    searcher = Searcher()
    searcher.set_option("UCI_LimitStrength", True)
    searcher.set_option("UCI_Elo", elo)
    return searcher


def move_of(searcher: Searcher, board: Board, nodes: int | None = None) -> int:
    """The choice of a searcher that has not seen the position before."""
    searcher.new_game()
    return searcher.search(Request(board, Control(), nodes=nodes))[0].moves[0]


def win_chance(score: Score) -> float:
    """By the curve that Lichess fitted to people's games and Stockfish's scores."""
    return 100.0 * (score > Cp(0)) if score.is_mate() else round(100 * score.wdl(model="lichess").expectation(), 1)


class Judge:
    def __init__(self, stockfish: SimpleEngine, known: dict[str, float]) -> None:
        self._stockfish = stockfish
        self._known = known

    def loss(self, board: Board, move: int) -> float:
        """The points of winning chances between Stockfish's choice and this move."""
        fen = board.fen()
        if fen not in self._known:
            found = self._stockfish.play(chess.Board(fen), Limit(depth=JUDGE_DEPTH), info=INFO_SCORE)
            self._known[fen] = self._known[f"{fen} {found.move}"] = win_chance(found.info["score"].relative)
        key = f"{fen} {board.move_text(move)}"
        if key not in self._known:
            only = [chess.Move.from_uci(board.move_text(move))]
            found = self._stockfish.play(chess.Board(fen), Limit(depth=JUDGE_DEPTH), info=INFO_SCORE, root_moves=only)
            self._known[key] = win_chance(found.info["score"].relative)
        return max(0.0, self._known[fen] - self._known[key])


@contextmanager
def open_judge(cache: Path | None) -> Iterator[Judge]:
    known = json.loads(cache.read_text()) if cache and cache.exists() else {}
    with simple_engine("stockfish", {"Hash": "16"}) as stockfish:
        try:
            yield Judge(stockfish, known)
        finally:
            if cache:
                cache.write_text(json.dumps(known))
