"""A board drawn for a terminal: as large as fits, in colour and figurines where the terminal has them."""

from collections.abc import Mapping
from dataclasses import dataclass

import chess
from rich.console import Console
from rich.text import Text

FILES = RANKS = 8
RANK_LABEL_WIDTH, NOTE_WIDTH = 3, 5

# All from the 256-colour palette, and of middling lightness, so that white and black pieces both show.
PLAIN_SQUARES = "color(180)", "color(137)"  # light, dark
MOVED_SQUARES = "color(143)", "color(100)"
CHECKED, NOTE_COLOUR = "color(167)", "color(16)"
PIECE_COLOURS = {chess.WHITE: "color(231)", chess.BLACK: "color(16)"}
RICH_COLOUR_SYSTEMS = ("256", "truecolor")
# Solid shapes for both sides: the outlined ones are too thin to read on a coloured square. The pawn asks for its text
# form, since many terminals would otherwise draw it as a wide emoji.
FIGURINES = dict(zip(chess.PIECE_TYPES, ("♟\ufe0e", *"♞♝♜♛♚"), strict=True))

BLOCK_PIECES = {
    chess.PAWN: (
        "         ",
        "   ▄█▄   ",
        "   ▀█▀   ",
        "  ▄███▄  ",
    ),
    chess.KNIGHT: (
        "   ▄ ▄   ",
        " ▄█▀███▄ ",
        " ▀▀▀▄███ ",
        "  ▄█████ ",
    ),
    chess.BISHOP: (
        "    ▄    ",
        "  ▄█▀▄▄  ",
        "  ▀███▀  ",
        "  ▄███▄  ",
    ),
    chess.ROOK: (
        "  ▄ ▄ ▄  ",
        "  ▀███▀  ",
        "   ███   ",
        "  █████  ",
    ),
    chess.QUEEN: (
        " ▄  ▄  ▄ ",
        " ▀█▄█▄█▀ ",
        "  ▀███▀  ",
        " ▄█████▄ ",
    ),
    chess.KING: (
        "   ▄█▄   ",
        " ▄▄▄█▄▄▄ ",
        " ▀█▄█▄█▀ ",
        "  █████  ",
    ),
}


@dataclass(frozen=True)
class SquareSize:
    columns: int
    rows: int

    @property
    def board_width(self) -> int:
        return RANK_LABEL_WIDTH + FILES * self.columns

    @property
    def board_height(self) -> int:
        return RANKS * self.rows + 1


SMALL = SquareSize(3, 1)
LARGE = SquareSize(9, 4)


@dataclass(frozen=True)
class Look:
    """What a terminal can show."""

    colour: bool
    unicode: bool

    @classmethod
    def of(cls, console: Console, plain: bool = False) -> "Look":
        colour = console.color_system in RICH_COLOUR_SYSTEMS and not console.no_color
        return cls(colour and not plain, console.is_terminal and not console.options.ascii_only and not plain)


def moved_squares(board: chess.Board, move: chess.Move) -> tuple[chess.Square, ...]:
    """Where a move starts and ends. Castling ends on the king's new square, however the move is encoded."""
    if not move:
        return ()
    if board.is_castling(move):
        file = chess.square_file(chess.G1 if board.is_kingside_castling(move) else chess.C1)
        return move.from_square, chess.square(file, chess.square_rank(move.from_square))
    return move.from_square, move.to_square


def checked_square(board: chess.Board) -> chess.Square | None:
    return board.king(board.turn) if board.is_check() else None


@dataclass(frozen=True)
class BoardView:
    """The large size needs both colour and Unicode. A note, such as a number, stands beside its square's piece."""

    board: chess.Board
    look: Look
    bottom: chess.Color = chess.WHITE
    size: SquareSize = SMALL
    notes: Mapping[chess.Square, str] | None = None

    def lines(self) -> list[Text]:
        order = 1 if self.bottom == chess.WHITE else -1
        files, ranks = range(FILES)[::order], range(RANKS)[::-order]
        label_style = "dim" if self.look.colour else ""
        previous = self.board.copy(stack=1)
        moved = moved_squares(previous, previous.pop()) if previous.move_stack else ()
        lines = []
        for rank in ranks:
            cells = [self._cell(chess.square(file, rank), moved) for file in files]
            for row, parts in enumerate(zip(*cells, strict=True)):
                label = chess.RANK_NAMES[rank] if row == self.size.rows // 2 else ""
                lines.append(Text.assemble((label.center(RANK_LABEL_WIDTH), label_style), *parts))
        gap = "" if self.notes is None else " " * NOTE_WIDTH
        letters = "".join(chess.FILE_NAMES[file].center(self.size.columns) + gap for file in files)
        return [*lines, Text.assemble((" " * RANK_LABEL_WIDTH + letters, label_style))]

    def _note(self, square: chess.Square) -> str:
        return "" if self.notes is None else self.notes.get(square, "").ljust(NOTE_WIDTH)

    def _cell(self, square: chess.Square, moved: tuple[chess.Square, ...]) -> list[Text]:
        """The rows of one square."""
        piece, checked, note = self.board.piece_at(square), square == checked_square(self.board), self._note(square)
        if not self.look.colour:
            left, right = "!!" if checked else "[]" if square in moved else "  "
            return [Text(f"{left}{piece or '.'}{right}{note}")]
        light, dark = MOVED_SQUARES if square in moved else PLAIN_SQUARES
        background = CHECKED if checked else light if chess.BB_SQUARES[square] & chess.BB_LIGHT_SQUARES else dark
        if piece is None:
            return [Text(" " * self.size.columns + note, f"on {background}")] * self.size.rows
        style = f"{PIECE_COLOURS[piece.color]} on {background}"
        if self.size == LARGE:
            return [Text(row, style) for row in BLOCK_PIECES[piece.piece_type]]
        symbol = FIGURINES[piece.piece_type] if self.look.unicode else piece.symbol()
        return [Text.assemble((f" {symbol} ", f"bold {style}"), (note, f"{NOTE_COLOUR} on {background}"))]
