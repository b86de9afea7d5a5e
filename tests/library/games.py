"""Small games whose faults are plain at any depth."""

import io

import chess.pgn
from chess.engine import Limit

from zermelo.library.background import review_stored_game
from zermelo.library.games import games_in_text

LIMIT = Limit(nodes=2000)
MISSED_MATE = "1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qf3"  # by White: Qxf7#
MISSED_BY_BLACK = "1. f3 e5 2. g4 Nc6"  # Qh4#
# White misses Re8+ Rxe8 Rxe8#.
MATE_IN_TWO = {"FEN": "2r3k1/5ppp/8/8/8/7q/4RP1P/4R1K1 w - - 0 30", "moves": "30. Rf1"}


def pgn(moves="1. e4 e5", **tags):
    tags = {"White": "Anna", "Black": "Bela", "Result": "*"} | tags
    return "".join(f'[{name} "{value}"]\n' for name, value in tags.items()) + f"\n{moves} {tags['Result']}\n\n"


def add_pgn(library, text):
    return library.add_games(games_in_text(text, "the text"))


def add(library, *arguments, **tags):
    (game_id,) = add_pgn(library, pgn(*arguments, **tags)).ids
    return game_id


def add_reviewed(library, *arguments, **tags):
    game_id = add(library, *arguments, **tags)
    review_stored_game(library.path, game_id, LIMIT, {})
    return game_id


def read_back(text):
    """By python-chess's own reader."""
    stream = io.StringIO(text)
    games = list(iter(lambda: chess.pgn.read_game(stream), None))
    assert not any(game.errors for game in games)
    return games


def line(sans, board=None):
    return list(map((board or chess.Board()).push_san, sans.split()))
