"""A game's faults as positions to solve, for practice and as PGN."""

from collections.abc import Iterator
from typing import NamedTuple

import chess
import chess.pgn

from zermelo.formats.pgn import game_text
from zermelo.formats.pgn.comments import add_comment
from zermelo.game_review.annotation import FAULT_GLYPHS
from zermelo.game_review.player import colour_of
from zermelo.game_review.report import MoveReport, ReviewedGame
from zermelo.words import side_name

SHOWN_REPLY = 3  # plies


class Puzzle(NamedTuple):
    ply: int  # the moves played before it
    board: chess.Board
    fault: MoveReport


def puzzles_of(game: ReviewedGame, player: str | None) -> Iterator[Puzzle]:
    """One player's faults, or both sides', where one move alone was good."""
    colour = colour_of(player, game.game.headers)
    for ply, (board, move) in enumerate(game.report.replay()):
        if move.solution and colour in (None, move.colour):
            yield Puzzle(ply, board.copy(stack=False), move)


def puzzles_pgn(game: ReviewedGame, player: str | None) -> str:
    return "".join(puzzle_pgn(game, puzzle) for puzzle in puzzles_of(game, player))


def puzzle_pgn(source: ReviewedGame, puzzle: Puzzle) -> str:
    """A game whose main line is the solution, with the move that was played as a variation."""
    board, fault = puzzle.board, puzzle.fault
    game = chess.pgn.Game()
    game.setup(board)
    game.headers.update({name: source.game.headers.get(name, "?") for name in ("Site", "Date", "White", "Black")})
    game.headers["Event"] = f"Game {source.number}, move {board.fullmove_number}"
    game.headers["Orientation"] = chess.COLOR_NAMES[board.turn]
    add_comment(game, f"{side_name(board.turn)} to move. Find a better move than {board.san(fault.move)}.")
    game.add_line(fault.solution)
    played = game.add_variation(fault.move, comment=fault.advice(board), nags=[FAULT_GLYPHS[fault.verdict]])
    played.add_line(fault.reply[:SHOWN_REPLY])
    return game_text(game)
