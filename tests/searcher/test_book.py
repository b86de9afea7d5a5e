import struct

import chess
import chess.polyglot
import pytest

from engine.board import Board
from engine.errors import InputError
from engine.searcher.book import Book
from tests.uci.client import Client, played


def write_book(path, *entries):
    """Each entry is a board, a move as Polyglot writes it (text or number), and a weight."""
    rows = []
    for board, move, weight in entries:
        if isinstance(move, str):
            parsed = chess.Move.from_uci(move)
            move = parsed.to_square | parsed.from_square << 6 | (parsed.promotion - 1 if parsed.promotion else 0) << 12
        rows.append(struct.pack(">QHHI", chess.polyglot.zobrist_hash(board), move, weight, 0))
    path.write_bytes(b"".join(sorted(rows)))
    return str(path)


def choices(book, board, times=100):
    moves = [book.choose(board) for _ in range(times)]
    return {move and board.move_text(move) for move in moves}


@pytest.fixture
def zermelo(tmp_path):
    """With a book whose only good move is one that no search would choose."""
    start = chess.Board()
    book = write_book(tmp_path / "my book.bin", (start, "g2g4", 1), (start, "e2e5", 999), (start, "e2e4", 0))
    with Client() as client:
        assert "3 entries" in client.set("BookFile", book)
        client.set("OwnBook", "true")
        yield client


@pytest.mark.parametrize("limits", ["wtime 0", "wtime 86400000", "depth 60", "nodes 1"])
def test_a_book_move_comes_at_once_with_a_scored_line(zermelo, limits):
    assert zermelo.search(limits).move == "g2g4"
    assert zermelo.search("depth 7", played("g2g4")).best["depth"] == "7"


@pytest.mark.parametrize(
    ("option", "limits"),
    [
        ("OwnBook value false", "depth 7"),
        ("BookFile value <empty>", "depth 7"),
        ("UCI_AnalyseMode value true", "depth 7"),
        ("MultiPV value 2", "depth 7"),
        ("Ponder value false", "infinite\nstop"),
        ("Ponder value false", "mate 1 depth 7"),
        ("Ponder value false", "depth 7 searchmoves g2g4 e2e4"),
    ],
)
def test_analysis_never_uses_the_book(zermelo, option, limits):
    zermelo.send(f"setoption name {option}")
    answer = zermelo.search(limits)
    assert answer.move != "g2g4" and answer.notices == ("there is no mate in 1" if "mate" in limits else "")


def test_a_refused_book_keeps_the_old_and_a_vanished_one_is_named(zermelo, tmp_path):
    assert "cannot load the book" in zermelo.set("BookFile", tmp_path / "absent.bin")
    assert zermelo.search("depth 1").move == "g2g4"
    (tmp_path / "my book.bin").unlink()
    assert "cannot load the book" in zermelo.search("depth 1").notices


@pytest.mark.parametrize(
    ("content", "cause"), [(b"", "empty"), (bytes(33), "cut short"), (b'[Event "A PGN"]\n1. e4 e5 2. f4 *', "order")]
)
def test_a_file_that_is_no_book_is_refused_with_its_cause(tmp_path, content, cause):
    (tmp_path / "book.bin").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        Book(str(tmp_path / "book.bin"))


def test_castling_and_underpromotion_are_read(tmp_path):
    fen = "4k3/P7/8/8/8/8/8/4K2R w K - 0 1"
    book = Book(write_book(tmp_path / "book.bin", (chess.Board(fen), "e1h1", 1), (chess.Board(fen), "a7a8n", 1)))
    assert choices(book, Board(fen)) == {"e1g1", "a7a8n"}
    assert choices(book, Board(fen, chess960=True)) == {"e1h1", "a7a8n"}


def test_of_all_the_moves_that_an_entry_can_hold_only_legal_ones_are_chosen(tmp_path):
    board = chess.Board("4k3/P7/8/8/8/8/8/4K2R w K - 0 1")
    entries = [(board, move, 1) for move in range(1 << 15) if move >> 6 & 63 in (chess.A7, chess.E1, chess.A1)]
    chosen = choices(Book(write_book(tmp_path / "book.bin", *entries)), Board(board.fen()), times=20)
    assert chosen <= {move.uci() for move in board.legal_moves}


def test_the_book_is_not_followed_in_a_circle(tmp_path):
    board = Board()
    for move in ("g1f3", "g8f6", "f3g1"):
        board.push(board.parse_move(move))
    assert Book(write_book(tmp_path / "book.bin", (played("g1f3 g8f6 f3g1"), "f6g8", 1))).choose(board) is None
