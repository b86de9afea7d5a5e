"""`zermelo play` on a real pseudo-terminal."""

import chess
import chess.pgn
import pytest
from prompt_toolkit.document import Document

from tests.display.games import board_after
from tests.terminal import Terminal
from zermelo.play.terminal.prompt import MoveCompleter

PLAY = ["play", "--depth", "2", "--pgn", "game.pgn"]
CTRL_C, CTRL_D = "\x03", "\x04"


def saved(folder):
    with open(folder / "game.pgn") as file:
        return chess.pgn.read_game(file)


def cell(terminal, square):
    """The middle of a square of the small board, seen from White's side."""
    return terminal.screen.buffer[7 - chess.square_rank(square)][4 + 3 * chess.square_file(square)]


@pytest.mark.parametrize(
    ("typed", "offers"),
    [
        ("Bx", "Bxa6 Bxf7+"),
        ("b1", "Na3 Nc3"),
        ("ne5", "Nxe5"),
        ("0-0", "O-O"),
        ("h", "h3 h4 help"),
        ("H3", "h3"),
        ("z", ""),
    ],
)
def test_completion_offers_the_legal_moves_and_commands_meant(typed, offers):
    completer = MoveCompleter(board_after("e4 e5 Nf3 Nc6 Bc4 a6"), ["help", "quit"])
    assert " ".join(offer.text for offer in completer.get_completions(Document(typed), None)) == offers


def test_a_game_is_typed_corrected_interrupted_and_resumed(tmp_path):
    with Terminal([*PLAY, "--elo", "1500"], tmp_path) as terminal:
        terminal.wait_for_prompt("Zermelo 1500")
        unmarked = cell(terminal, chess.E2).bg
        assert cell(terminal, chess.E1).data == cell(terminal, chess.E8).data == "♚"
        assert cell(terminal, chess.E1).fg != cell(terminal, chess.E8).fg
        terminal.enter("Bc4", then="Bc4 is illegal")
        terminal.type("nf")
        terminal.wait_for("Nf3")
        terminal.type("\t")
        terminal.wait_for("Your move 1. Nf3")
        terminal.enter("", then="Zermelo played")
        assert len(list(saved(tmp_path).mainline())) == 2
        terminal.enter("undo", then="Took back 1. Nf3")
        terminal.enter("e2-e4", then="Zermelo played")
        assert cell(terminal, chess.E2).bg == unmarked != cell(terminal, saved(tmp_path).end().move.from_square).bg
        terminal.enter("flip", then="h  g  f")
        assert terminal.text.count("You (White)") == 1
        terminal.type(CTRL_C)
        assert terminal.exit_status() == 130
        assert "zermelo play --resume game.pgn" in terminal.text
    with Terminal(["play", "--resume", "game.pgn", "--depth", "2"], tmp_path) as terminal:
        terminal.wait_for_prompt("Your move 2.")
        assert "Zermelo 1500" in terminal.text
        terminal.type("resign\r")
        assert terminal.exit_status() == 0
    assert (saved(tmp_path).next().san(), saved(tmp_path).headers["Result"]) == ("e4", "0-1")


def test_ctrl_c_while_the_engine_thinks_loses_nothing(tmp_path):
    with Terminal(["play", "--time", "1000", "--pgn", "game.pgn"], tmp_path) as terminal:
        terminal.wait_for_prompt()
        terminal.type("d4\r")
        terminal.wait_for("thinking")
        terminal.type(CTRL_C)
        assert terminal.exit_status() == 130
        assert "Traceback" not in terminal.text
        assert not terminal.screen.cursor.hidden
    assert [node.san() for node in saved(tmp_path).mainline()] == ["d4"]


def test_the_flag_falls_while_the_prompt_waits(tmp_path):
    with Terminal([*PLAY, "--clock", "0.02"], tmp_path) as terminal:
        assert terminal.exit_status() == 0
        assert "White ran out of time" in terminal.text
    assert saved(tmp_path).headers["Termination"] == "time forfeit"


@pytest.mark.parametrize(("columns", "rows", "board_rows"), [(40, 20, 8), (120, 45, 32)])
def test_the_board_fits_the_terminal_and_a_check_is_red(tmp_path, columns, rows, board_rows):
    with Terminal([*PLAY, "e4 f5 Qh5+"], tmp_path, columns, rows) as terminal:
        terminal.wait_for_prompt("Zermelo (White)")
        assert "You (Black)" in terminal.text
        backgrounds = [terminal.screen.buffer[row][4].bg for row in range(rows)]
        assert sum(colour != "default" for colour in backgrounds) == board_rows
        assert any(cell.bg == "d75f5f" for row in terminal.screen.buffer.values() for cell in row.values())
        terminal.type(CTRL_D)
        assert terminal.exit_status() == 0


@pytest.mark.parametrize("variables", [{"TERM": "dumb"}, {"NO_COLOR": "1", "PYTHONIOENCODING": "ascii"}])
def test_a_terminal_without_colour_or_unicode_gets_plain_text(tmp_path, variables):
    with Terminal([*PLAY, "e4 f5 Qh5+"], tmp_path, **variables) as terminal:
        terminal.wait_for_prompt("!k!")
        terminal.type("quit\r")
        assert terminal.exit_status() == 0
        assert terminal.written.isascii()
        assert b"48;5;" not in terminal.written
