"""What the player sees: the board, with names, clocks and the latest moves beside it where there is room."""

from dataclasses import dataclass, field
from itertools import zip_longest

import chess
from rich.text import Text

from zermelo.clock import HOUR, MINUTE
from zermelo.display.board_view import LARGE, SMALL, BoardView, Look, SquareSize
from zermelo.play.game import Game
from zermelo.words import side_name

GAP = "   "
PANEL_WIDTH = 32
SAN_WIDTH = len("exd8=Q+ ")
PAWN_UNITS = {chess.PAWN: 1, chess.KNIGHT: 3, chess.BISHOP: 3, chess.ROOK: 5, chess.QUEEN: 9}
TENTHS_SHOWN_BELOW = 10  # seconds
SHORT_OF_TIME = 20  # seconds
# Each name takes a row, with a blank one between it and the moves. The letters of the files take another.
ROWS_WITHOUT_MOVES = 5
# A name above, a name below, and a blank row before the message.
ROWS_AROUND_BOARD = 3


@dataclass
class Screen:
    game: Game
    look: Look
    bottom: chess.Color
    message: Text = field(default_factory=Text)

    def lines(self, width: int, height: int) -> list[Text]:
        size = self._size(width, height)
        board = BoardView(self.game.board, self.look, self.bottom, size).lines()
        top, bottom = self._player(not self.bottom), self._player(self.bottom)
        if width <= size.board_width + len(GAP) + PANEL_WIDTH:
            return [top, *board, bottom]
        rows = size.board_height - ROWS_WITHOUT_MOVES
        moves = self._moves(rows)
        panel = [top, Text(), *moves, *[Text()] * (rows - len(moves) + 1), bottom]
        return [Text.assemble(row, GAP, beside) for row, beside in zip_longest(board, panel, fillvalue=Text())]

    def _size(self, width: int, height: int) -> SquareSize:
        needed = LARGE.board_height + ROWS_AROUND_BOARD + len(self.message.split())
        fits = width > LARGE.board_width and height >= needed
        return LARGE if fits and self.look.colour and self.look.unicode else SMALL

    def _player(self, colour: chess.Color) -> Text:
        game = self.game
        to_move = game.board.turn == colour and not game.ending()
        line = Text()
        line.append(f"{'>' if to_move else ' '} {game.setup.name(colour)}", "bold" if to_move else "")
        line.append(f" ({side_name(colour)})", "dim")
        if (lead := _material(game.board, colour) - _material(game.board, not colour)) > 0:
            line.append(f" +{lead}", "green")
        if game.clock:
            left = game.clock.left(colour)
            line.append(" ")
            line.append(
                f" {clock_text(left)} ", ("reverse " if to_move else "") + ("red" if left < SHORT_OF_TIME else "")
            )
        return line

    def _moves(self, rows: int) -> list[Text]:
        """The last `rows` rows of the score sheet."""
        first_ply = self.game.board.ply() - len(self.game.sans)
        sans = ["..."] * (first_ply % 2) + self.game.sans if self.game.sans else []
        return [
            Text.assemble(
                (f"{(first_ply + index) // 2 + 1:>4}. ", "dim"),
                f"{sans[index]:<{SAN_WIDTH}}",
                *sans[index + 1 : index + 2],
            )
            for index in range(0, len(sans), 2)[-rows:]
        ]


def _material(board: chess.Board, colour: chess.Color) -> int:
    return sum(units * len(board.pieces(piece_type, colour)) for piece_type, units in PAWN_UNITS.items())


def clock_text(seconds: float) -> str:
    if seconds < TENTHS_SHOWN_BELOW:
        return f"0:{int(seconds * 10) / 10:04.1f}"
    hours, rest = divmod(int(seconds), HOUR)
    minutes, whole_seconds = divmod(rest, MINUTE)
    return f"{hours}:{minutes:02}:{whole_seconds:02}" if hours else f"{minutes}:{whole_seconds:02}"
