from itertools import islice

import chess
import pytest

from zermelo.formats import openings
from zermelo.match import openings as match_openings
from zermelo.match.openings import Openings, Start, random_openings


@pytest.mark.parametrize("chess960", [False, True])
def test_random_openings_are_different_legal_and_level_in_material(chess960):
    boards = [start.board() for start in islice(random_openings(1, chess960), 200)]
    assert len({board.epd() for board in boards}) == 200
    assert all(board.is_valid() and not board.is_check() and len(board.piece_map()) == 32 for board in boards)
    assert {board.chess960 for board in boards} == {chess960}


def test_the_seed_decides_the_random_openings():
    assert next(random_openings(1, False)) == next(random_openings(1, False)) != next(random_openings(2, False))


def test_a_longer_match_begins_with_the_openings_of_a_shorter_one(tmp_path):
    path = tmp_path / "openings.epd"
    fens = [start.board().fen() for start in islice(random_openings(1, False), 30)]
    path.write_text("\n".join([*fens, "8/8/8/8/8/8/8/8 w - - 0 1"]))
    books = [Openings(path, 5), Openings(path, 5)]
    few, every = (list(islice(book.draw(count), count)) for book, count in zip(books, (4, 30), strict=True))
    assert few == every[:4]
    assert [start.fen for start in every] != fens
    assert sorted(start.fen for start in every) == sorted(fens)
    assert [record.place.line for book in books for record in book.skipped] == [31, 31]


def test_a_start_keeps_castling_with_the_inner_rook():
    board = chess.Board("4k3/8/8/8/8/8/8/RR2K3 w B - 0 1", chess960=True)
    board.push_uci("e1b1")
    again = Start.of(board).board()
    assert (again.fen(), again.move_stack) == ("4k3/8/8/8/8/8/8/R1KR4 b - - 1 1", board.move_stack)


BOOKS = {
    "tagged": '[Event "x"]\n[Round "{n}"]\n\n{moves} {{a\n\n1. c4 [%b "c"]\n}} *\n\n',
    "crowded": '[Event "x"]\n{moves} *\n',
    "bare": "{moves} 1/2-1/2\n",
    "paragraphs": "{moves}\n\n",
}


@pytest.mark.parametrize("layout", [*BOOKS, "epd"])
def test_a_long_book_is_parsed_only_as_far_as_it_is_played(layout, tmp_path, monkeypatch):
    boards = [start.board() for start in islice(random_openings(1, False), 30)]
    sans = [chess.Board().variation_san(board.move_stack) for board in boards]
    if layout == "epd":
        records = [board.fen() + "\n" for board in boards]
    else:
        records = [BOOKS[layout].format(n=n, moves=moves) for n, moves in enumerate(sans)]
    (path := tmp_path / "book").write_text("".join(records))
    book = Openings(path, 5)
    every = list(islice(book.draw(100), 30))
    assert not book.skipped
    assert sorted(start.board().fen() for start in every) == sorted(board.fen() for board in boards)

    parsed, playable = [], openings._playable
    monkeypatch.setattr(openings, "_playable", lambda *args: parsed.append(args) or playable(*args))
    monkeypatch.setattr(match_openings, "CHECKED", 2)
    assert list(islice(book.draw(100), 3)) == every[:3]
    assert not book.skipped
    assert len(parsed) <= 5


def test_a_bad_opening_that_is_found_late_is_named_and_another_takes_its_place(tmp_path, monkeypatch):
    (path := tmp_path / "book.pgn").write_text("1. e4 *\n" + "1. e5 *\n" * 20 + "1. d4 *\n")
    monkeypatch.setattr(match_openings, "CHECKED", 1)
    book = Openings(path)
    assert {start.moves for start in islice(book.draw(2), 2)} == {("e2e4",), ("d2d4",)}
    assert book.skipped and all(bad.cause.startswith(f"game {bad.place.line}:") for bad in book.skipped)
