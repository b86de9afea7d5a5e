"""What must hold for any bytes given to a reader. Each is refused in one line, or read as python-chess would."""

import contextlib
import functools
import gzip
import io
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import chess
import chess.pgn

from engine.board import Board
from engine.errors import InputError
from engine.searcher import Control, Searcher
from engine.uci import parsing
from tests.uci.fuzz import COMMANDS, POSITIONS
from zermelo.formats.epd.perft import read_perft_suite
from zermelo.formats.epd.tactics import read_problems
from zermelo.formats.openings import read_openings
from zermelo.formats.pgn import game_text, read_games
from zermelo.formats.positions import parse_position
from zermelo.formats.records import Skipped

FEN = "r3k2r/1P4P1/8/3pP3/8/8/1p4p1/R3K2R w KQkq d6"
CHESS960_FEN = "1r2k1r1/pppppppp/8/8/8/8/PPPPPPPP/1R1K1R2 b FBgb - 0 1"
MOVES = ["e4", "e5", "Nf3", "Nc6", "d4", "exd6 e.p.", "O-O", "0-0-0", "b8=Q", "e1g1", "--", "♘f3", "Pf3", "1.", "2..."]


class Target(NamedTuple):
    check: Callable[[bytes], None]
    seeds: list[bytes]
    words: list[str]


@contextlib.contextmanager
def refusal_in_one_line():
    try:
        yield
    except InputError as error:
        assert str(error).isprintable(), str(error)


@functools.cache
def folder():
    return tempfile.TemporaryDirectory()


def records(reader, data):
    """Those that a reader finds usable in a file of these bytes."""
    path = Path(folder().name, "input")
    path.unlink(missing_ok=True)
    path.write_bytes(data)
    found = []
    with refusal_in_one_line():
        for record in reader(path):
            if isinstance(record, Skipped):
                assert str(record).isprintable(), str(record)
            else:
                found.append(record)
    return found


def assert_same_moves(ours, theirs):
    assert sorted(map(ours.move_text, ours.legal_moves())) == sorted(move.uci() for move in theirs.legal_moves)


def assert_playable(board):
    assert board.root().is_valid()
    assert_same_moves(Board(board.fen(shredder=board.chess960), board.chess960), board)


def check_pgn(data):
    """What was read is written as PGN in which we find no fault, and python-chess finds the same game."""
    for record in records(read_games, data):
        assert all(warning.isprintable() for warning in record.warnings)
        written = game_text(record.game)
        (again,) = records(read_games, written.encode())
        assert not again.warnings, again.warnings
        theirs = chess.pgn.read_game(io.StringIO(written))
        assert not theirs.errors
        for game in (again.game, theirs):
            assert game.board() == record.game.board()
            assert list(game.mainline_moves()) == list(record.game.mainline_moves())


def check_epd(data):
    for reader in (read_problems, read_perft_suite, read_openings):
        for record in records(reader, data):
            assert_playable(record.board)
            assert all(record.board.is_legal(move) for move in getattr(record, "best", ()))


def check_fen(data):
    text, chess960 = data.decode(errors="surrogateescape"), len(data) % 4 == 0
    with refusal_in_one_line():
        ours = Board(text, chess960)
        assert_same_moves(ours, chess.Board(ours.fen(), chess960=chess960))
    board = None
    with refusal_in_one_line():
        board = parse_position(text, chess960=chess960)
    if board:
        assert_playable(board)


@functools.cache
def searcher():
    return Searcher()


def check_uci(data):
    """Nothing is searched and no option is set: tests/uci/fuzz.py does that, to a process."""
    board, chess960 = Board(), len(data) % 4 == 0
    for line in data.decode(errors="surrogateescape").split("\n"):
        with refusal_in_one_line():
            match parsing.split_command(line):
                case "position", text:
                    board = parsing.parse_position(text, chess960)
                    assert_same_moves(board, chess.Board(board.fen(), chess960=chess960))
                case "setoption", text:
                    name, value = parsing.parse_option(text)
                    searcher().option(name).parse(value)
                case "go", text:
                    go = parsing.Go(text)
                    go.request(board, Control())
                    assert go.end
                    assert all(complaint.isprintable() for complaint in go.complaints)


def encoded(*texts):
    return [text.encode() for text in texts]


GAME = '[Event "A \\"B\\""]\n[White "Réti"]\n\n1. e4 $1 {[%clk 0:03:00]} e5 (1... c5 2. Nf3 (2. c3) d6) 2. Nf3!? 1-0\n'
PROBLEM = f'{FEN} bm O-O, exd6; am Kd1; id "a;b"; c0 "O-O=10, Rh2=3"; hmvc 3; fmvn 9;\n'
TARGETS = {
    "pgn": Target(
        check_pgn,
        [
            *encoded(
                GAME,
                f'[FEN "{FEN} 0 9"]\n9. exd6 e.p. O-O-O ; so\n10. gxh8=Q+ -- *\n\n1. d4 ½-½',
                f'Title\n% x\n[Variant "FRC"] [FEN "{CHESS960_FEN}"] 1... O-O {{a {{b}} c}} (1... a6)) 0-1',
                '[Annotator "Anon] x\n[Variant "Regular"]\ne4 (e5) e5 ((1... c5 2. c3 d5 2. Nf3 good} *',
            ),
            GAME.encode("utf-16"),
            gzip.compress(GAME.encode(), mtime=0),
        ],
        [
            *MOVES,
            *'(){}[]";%*\\',
            "\n\n",
            '[Event "x"]\n',
            '[Variant "',
            '[FEN "',
            '[Result "',
            '"]',
            "1-0",
            "$14",
            "±",
        ],
    ),
    "epd": Target(
        check_epd,
        [
            *encoded(
                PROBLEM,
                f'# mates\n1. {FEN} 0 1 bm #-2; dm 3; id "C:\\";',
                f"{CHESS960_FEN} ;D1 20 ;D2 1,400",
                f"id x\nepd {FEN}\nperft 1 20\nperft 2 400\n",
                f"PuzzleId,FEN,Moves\n001,{FEN} 0 1,e5d6 e8c8\n",
                f'[FEN "{FEN} 0 1"]\n[Termination "mate in 2"]\n1. O-O *',
            ),
            PROBLEM.encode("utf-16"),
        ],
        [*MOVES, *';",\\\t#', "bm ", "am ", "dm ", "id ", "c0 ", "hmvc ", "fmvn ", ";D3 ", "\nperft ", "\nepd ", FEN],
    ),
    "fen": Target(
        check_fen,
        encoded(
            *(position.removeprefix("fen ") for position in POSITIONS),
            f"position fen {CHESS960_FEN} moves O-O",
            f"{FEN} bm O-O;",
            "1. e4 {x} (1. d4) e5",
            f'[FEN "{FEN}"] O-O',
        ),
        [
            *MOVES,
            *"KQRBNPkqrbnp/8",
            " w ",
            " b ",
            " white ",
            " - ",
            "KQkq",
            "HAha",
            " e3 ",
            " c6 ",
            " moves ",
            "1000000",
        ],
    ),
    "uci": Target(
        check_uci,
        encoded(*COMMANDS, f"position {POSITIONS[1]}\n{COMMANDS[1]}"),
        [
            *(f"{word} " for word in " ".join(COMMANDS).split() if word.isalpha()),
            *("infinite ", "perft ", "Hash ", "Threads ", "SyzygyPath ", "0000 ", "nan", "1e999", "-1", "\n"),
        ],
    ),
}
