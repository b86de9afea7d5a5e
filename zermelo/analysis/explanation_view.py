"""An explanation laid out for a terminal."""

from collections.abc import Iterator

import chess
from chess.engine import Cp
from rich.text import Text

from zermelo.analysis.explanation import Explanation
from zermelo.analysis.lines import SHOWN_PLIES
from zermelo.display.board_view import FILES, RANKS, Look, figurine, piece_style, square_colour
from zermelo.display.notation import CENTIPAWNS, numbered_line, pawns, score_text, side_name

NAME_WIDTH = 16
NUMBER_WIDTH = 8
CELL_WIDTH = len(" Q 10.5 ")
INK = "color(16)"
BAR_CENTIPAWNS = 10  # for each mark
LONGEST_BAR = 12


def explanation_text(explanation: Explanation, look: Look) -> Iterator[Text]:
    for section in (_terms(explanation, look), _worths(explanation, look), _threat(explanation)):
        yield Text()
        yield from section


def _row(name: str, *numbers: str) -> str:
    return f"{name:<{NAME_WIDTH}}" + "".join(f"{number:>{NUMBER_WIDTH}}" for number in numbers)


def _terms(explanation: Explanation, look: Look) -> Iterator[Text]:
    yield Text("The hand-written terms, in pawns, before any search", "bold")
    yield Text(_row("", "White", "Black", "Lead"), "dim")
    for name, white, black in explanation.terms:
        lead = white - black
        line = Text(_row(name.capitalize(), pawns(white), pawns(black), pawns(lead)))
        if marks := min(LONGEST_BAR, round(abs(lead) / BAR_CENTIPAWNS)):
            line.append(
                f"  {side_name(lead > 0)} {('■' if look.unicode else '#') * marks}", "cyan" if lead > 0 else "magenta"
            )
        yield line
    yield Text(_row("Static score", "", "", pawns(explanation.terms_score)), "bold")


def _worths(explanation: Explanation, look: Look) -> Iterator[Text]:
    yield Text.assemble(
        ("What each piece is worth to the network", "bold"),
        f", whose static score is {pawns(explanation.network_score)}",
    )
    for rank in reversed(range(RANKS)):
        cells = (_cell(explanation, chess.square(file, rank), look) for file in range(FILES))
        yield Text.assemble((f" {chess.RANK_NAMES[rank]} ", "dim"), *cells)
    yield Text("   " + "".join(f" {name}".ljust(CELL_WIDTH) for name in chess.FILE_NAMES), "dim")


def _cell(explanation: Explanation, square: chess.Square, look: Look) -> Text:
    piece, worth = explanation.board.piece_at(square), explanation.worths.get(square)
    background = square_colour(square)
    cell = Text(style=f"{INK} on {background}" if look.colour else "")
    if piece is None:
        cell.append("" if look.colour else " .")
    else:
        symbol = figurine(piece.piece_type) if look.colour and look.unicode else piece.symbol()
        cell.append(f" {symbol} ", piece_style(piece, background) if look.colour else "")
        cell.append("" if worth is None else f"{worth / CENTIPAWNS:z.1f}")
    cell.pad_right(CELL_WIDTH - cell.cell_len)
    return cell


def _threat(explanation: Explanation) -> Iterator[Text]:
    board, free_move = explanation.board, explanation.free_move
    opponent = side_name(not board.turn)
    if free_move is None:
        cause = f"{side_name(board.turn)} is in check" if board.is_check() else f"{opponent} has no move"
        yield Text(f"No threat to look for: {cause}.")
        return
    line = free_move.line
    moves = f"{numbered_line(line.board, line.moves[: SHOWN_PLIES // 2])} ({score_text(line.score)})"
    if free_move.is_threat:
        mates = line.score.is_mate() and (line.score > Cp(0)) == line.board.turn
        yield Text.assemble((f"{opponent} threatens {'mate: ' * mates}", "bold red"), moves)
    else:
        yield Text.assemble((f"{opponent} has no direct threat.", "bold"), f" With a free move: {moves}")
