"""A board drawn for a terminal: as large as fits, in colour and figurines where the terminal has them."""

from dataclasses import dataclass

import chess
from rich.console import Console
from rich.text import Text

FILES = RANKS = 8
RANK_LABEL_WIDTH = 3

# All from the 256-colour palette, and of middling lightness, so that white and black pieces both show.
LIGHT_SQUARE, DARK_SQUARE = "color(180)", "color(137)"
LIGHT_MOVED, DARK_MOVED = "color(143)", "color(100)"
CHECKED = "color(167)"
PIECE_COLOURS = {chess.WHITE: "color(231)", chess.BLACK: "color(16)"}
RICH_COLOUR_SYSTEMS = ("256", "truecolor")
# Asks for the text form of the black pawn, which many terminals would otherwise draw as a wide emoji.
TEXT_PRESENTATION = "\ufe0e"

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


def square_colour(square: chess.Square, moved: bool = False) -> str:
    light, dark = (LIGHT_MOVED, DARK_MOVED) if moved else (LIGHT_SQUARE, DARK_SQUARE)
    return light if chess.BB_SQUARES[square] & chess.BB_LIGHT_SQUARES else dark


def piece_style(piece: chess.Piece, background: str) -> str:
    return f"{PIECE_COLOURS[piece.color]} on {background}"


def figurine(piece_type: chess.PieceType) -> str:
    """Always the solid shape: the outlined ones are too thin to read on a coloured square."""
    symbol = chess.Piece(piece_type, chess.BLACK).unicode_symbol()
    return symbol + TEXT_PRESENTATION if piece_type == chess.PAWN else symbol


@dataclass(frozen=True)
class BoardView:
    """The large size needs both colour and Unicode."""

    board: chess.Board
    look: Look
    bottom: chess.Color = chess.WHITE
    size: SquareSize = SMALL

    def lines(self) -> list[Text]:
        order = 1 if self.bottom == chess.WHITE else -1
        files, ranks = range(FILES)[::order], range(RANKS)[::-order]
        moved, checked = self._last_move(), checked_square(self.board)
        lines = []
        for rank in ranks:
            squares = [chess.square(file, rank) for file in files]
            cells = [self._cell(square, square in moved, square == checked) for square in squares]
            for row, parts in enumerate(zip(*cells, strict=True)):
                label = chess.RANK_NAMES[rank] if row == self.size.rows // 2 else ""
                lines.append(Text.assemble((label.center(RANK_LABEL_WIDTH), self._label_style), *parts))
        letters = "".join(chess.FILE_NAMES[file].center(self.size.columns) for file in files)
        return [*lines, Text.assemble((" " * RANK_LABEL_WIDTH + letters, self._label_style))]

    @property
    def _label_style(self) -> str:
        return "dim" if self.look.colour else ""

    def _last_move(self) -> tuple[chess.Square, ...]:
        if not self.board.move_stack:
            return ()
        previous = self.board.copy(stack=1)
        move = previous.pop()
        return moved_squares(previous, move)

    def _cell(self, square: chess.Square, moved: bool, checked: bool) -> list[tuple[str, str]]:
        """The text and the style of each row of one square."""
        piece = self.board.piece_at(square)
        if not self.look.colour:
            left, right = "!!" if checked else "[]" if moved else "  "
            return [(f"{left}{piece.symbol() if piece else '.'}{right}", "")]
        background = CHECKED if checked else square_colour(square, moved)
        if piece is None:
            return [(" " * self.size.columns, f"on {background}")] * self.size.rows
        style = piece_style(piece, background)
        if self.size == LARGE:
            return [(row, style) for row in BLOCK_PIECES[piece.piece_type]]
        return [(f" {figurine(piece.piece_type) if self.look.unicode else piece.symbol()} ", f"bold {style}")]
