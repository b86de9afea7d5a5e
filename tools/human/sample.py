"""Positions that people faced, for the benchmarks of the model and the levels."""

import argparse
import random
import zlib
from typing import NamedTuple

from engine.board import Board
from engine.searcher import Control, Request, Searcher
from zermelo.training.human.dataset import FIRST_PLY_TESTED
from zermelo.training.human.games import RatedGame, load_games

RATINGS = [1000, 1400, 1800, 2200]  # the levels that are compared with people
BANDS = [range(1, 1200), *(range(lowest, lowest + 400) for lowest in (1200, 1600, 2000)), range(2400, 4000)]
HALF_BAND = 200
Z_95 = 1.96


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
    parser.add_argument("--learnt", action="store_true", help="use the games that are fitted to, not the others")
    return parser


def games_of(arguments: argparse.Namespace) -> list[RatedGame]:
    return [game for game in load_games([arguments.pgn])[0] if game.held_out != arguments.learnt]


def half_of(arguments: argparse.Namespace) -> list[RatedGame]:
    """For what is too rare in the held-out games, and is fitted apart from the model. --learnt is the fitted half."""
    return [game for game in load_games([arguments.pgn])[0] if zlib.crc32(game.moves) % 2 == arguments.learnt]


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


def peers(elo: int) -> range:
    return range(elo - HALF_BAND, elo + HALF_BAND)


def level(elo: int) -> Searcher:
    searcher = Searcher()
    searcher.set_option("UCI_LimitStrength", True)
    searcher.set_option("UCI_Elo", elo)
    return searcher


def move_of(searcher: Searcher, board: Board, nodes: int | None = None) -> int:
    """The choice of a searcher that has not seen the position before."""
    searcher.new_game()
    return searcher.search(Request(board, Control(), nodes=nodes))[0].moves[0]
