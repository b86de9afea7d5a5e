import chess
import pytest

from engine.errors import InputError
from zermelo.formats.openings import read_openings
from zermelo.formats.position_lists import open_positions, records_in

FEN = "4k3/8/8/8/8/8/8/4K2R w K - 0 1"


@pytest.fixture
def rows(saved):
    return lambda text: list(records_in(open_positions(saved(text))))


@pytest.mark.parametrize(
    ("header", "row", "cells"),
    [
        ("id,fen", "#1,{}", ["#1"]),
        ("#,FEN", "// 1,{}", ["// 1"]),
        (";fen", ";{}", [""]),
        ("a\tb\tfen", "\t\t{}", ["", ""]),
        ("note,fen", "\U0001f468\u200d\U0001f3a8\xa0\u2764\ufe0f,{}", ["\U0001f468\u200d\U0001f3a8\xa0\u2764\ufe0f"]),
        ("opening,fen", "1. e4,{}", ["1. e4"]),
        ("themes,fen", "mate;short;rook|a|b|c,{}", ["mate;short;rook|a|b|c"]),
        ("a;b;c;fen", "0,5;1,25;1,000,5;{}", ["0,5", "1,25", "1,000,5"]),
        ("note,fen", '"two\n\n# lines, ""quoted""",{}', ['two\n\n# lines, "quoted"']),
        ("note,fen", '"Immortal" game,{}', ["Immortal game"]),
        pytest.param("note,fen", "x" * 200_000 + ",{}", ["x" * 200_000], id="long"),
        ("Positions, 2024\n\n\ufefffen", "{}", []),
    ],
)
def test_a_table_has_one_dialect_and_no_comments(rows, header, row, cells):
    found = rows(f"{header}\n{row}\n\n{row}".format(FEN, FEN))
    assert [(record.cells, record.parse()[0].fen()) for record in found] == [((*cells, FEN), FEN)] * 2


def test_a_row_is_placed_at_its_first_line_and_a_stray_quote_swallows_none(rows):
    found = rows(f'fen,id\n{FEN},"a\nb"\n{FEN},"c\n{FEN},d\n{FEN},"e\n{FEN},f')
    assert [(record.place.line, record.name) for record in found] == [
        (2, "a b"),
        *zip(range(4, 8), "cdef", strict=True),
    ]


@pytest.mark.parametrize("cell", ["", "position", "moves", "=", "n/a"])
def test_a_row_without_a_position_does_not_borrow_another_columns(rows, cell):
    (record,) = rows(f"before,fen,after\n{FEN},{cell},{FEN}")
    with pytest.raises(InputError):
        record.parse()


@pytest.mark.parametrize("layout", ["id,fen\n1,{}", "fen\n{}", "{}", "{}; id x;"])
def test_moves_after_a_fen_are_played(saved, rows, layout):
    text = layout.format(f"{chess.STARTING_FEN} moves e4 e5")
    (record,), (opening,) = rows(text), read_openings(saved(text))
    assert [move.uci() for move in record.parse()[0].move_stack] == ["e2e4", "e7e5"]
    assert opening.board == record.parse()[0]


def test_a_cell_may_hold_epd(rows):
    (record,) = rows(f'n,fen\n1,"{FEN} bm O-O; id ""x"";"')
    assert record.parse() == (chess.Board(FEN), "x")


def test_a_table_without_a_header_takes_the_column_before_its_fens_for_the_id(rows):
    assert [record.name for record in rows(f"# A title\n#1,{FEN}\n#2,{FEN}")] == ["#1", "#2"]
