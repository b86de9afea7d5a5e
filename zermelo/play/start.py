"""How a game starts: its position, odds, sides, level and clock."""

import random
from dataclasses import replace
from typing import Any

import chess

from engine.errors import InputError, quoted
from engine.human.levels import DEFAULT_ELO
from zermelo.clock import Clock, TimeControl
from zermelo.formats.positions import parse_position
from zermelo.play.game import Game, Setup

CHESS960_SETUPS = 960
# White's squares. By custom it is the queen's rook or knight that goes.
ODDS = {"queen": chess.D1, "rook": chess.A1, "knight": chess.B1}


def new_game(position: str, person: chess.Color | None, odds: str | None = None, chess960: bool = False) -> Game:
    """Unless `person` says otherwise, they have the side to move. Chess960 without a position starts from any."""
    if odds is not None:
        board = at_odds(odds, giver=chess.WHITE if person == chess.BLACK else chess.BLACK)
    elif chess960 and not position:
        board = chess.Board.from_chess960_pos(random.randrange(CHESS960_SETUPS))
    else:
        board = parse_position(position, chess960=chess960)
    setup = Setup(board.turn if person is None else person, rating=None if odds is None else DEFAULT_ELO)
    game = Game.starting_from(board, setup)
    if ending := game.ending():
        raise InputError(f"the game is already over in that position: {ending.reason.lower()}")
    return game


def change_setup(game: Game, *, clock: str | None = None, **choices: Any) -> None:
    """Apply those fields of `Setup` that are not None, and a clock such as `5+3`."""
    game.setup = replace(game.setup, **{name: value for name, value in choices.items() if value is not None})
    if clock is not None:
        game.clock = Clock(TimeControl.parse_minutes(clock))


def parse_side(word: str) -> chess.Color:
    for name, side in (("white", chess.WHITE), ("black", chess.BLACK), ("random", random.choice(chess.COLORS))):
        if word.strip().lower() in (name, name[0]):
            return side
    raise InputError(f"your colour is white, black or random, not {quoted(word)}")


def at_odds(piece: str, giver: chess.Color) -> chess.Board:
    square = ODDS.get(piece.strip().lower())
    if square is None:
        raise InputError(f"the odds are queen, rook or knight, not {quoted(piece)}")
    board = chess.Board()
    board.remove_piece_at(square if giver == chess.WHITE else chess.square_mirror(square))
    board.castling_rights = board.clean_castling_rights()
    return board
