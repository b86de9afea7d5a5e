import gzip
import io
import zipfile

import pytest

from engine.errors import InputError
from tests.formats.lines import read_lines
from zermelo.formats import text as text_module
from zermelo.formats.epd.perft import read_perft_suite
from zermelo.formats.epd.tactics import read_problems
from zermelo.formats.openings import read_openings
from zermelo.formats.pgn import read_games

LINES = ["Réti \u2013 Sämisch", "", "1. Nf3 d5"]
CLEAN = "\n".join(LINES) + "\n"
FEN = "4k3/8/8/8/8/8/8/4K2R w K - 0 1"
READERS = [read_games, read_openings, read_perft_suite, read_problems]


@pytest.mark.parametrize(
    "content",
    [
        *(CLEAN.encode(name) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252")),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\0\n"),
        CLEAN.replace("\n", " \t\n"),
        CLEAN.replace(" ", "\xa0"),
        CLEAN.replace("\n1.", "\n\ufeff1."),
        CLEAN.rstrip(),
        CLEAN.replace("Nf3", "\x1b[32mNf3\x1b[0m"),
        CLEAN.rstrip() + "\x1a",
    ],
)
def test_every_way_of_saving_gives_the_same_lines(saved, content):
    assert [line[:2] for line in read_lines(saved(content))] == list(enumerate(LINES, start=1))


def test_files_joined_from_two_encodings_keep_both(saved):
    path = saved("Réti\n".encode() + "Sämisch\n".encode("latin-1"))
    assert [line.text for line in read_lines(path)] == ["Réti", "Sämisch"]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("before", [0, 20_000])
def test_a_rare_symbol_is_read_wherever_it_stands(saved, encoding, before):
    path = saved(("1. e4 e5\n" * before + "{Bj\xf8rn} \xbd-\xbd\n").encode(encoding))
    assert list(read_lines(path))[-1].text == "{Bj\xf8rn} \xbd-\xbd"


def test_a_line_past_the_limit_is_named(saved, monkeypatch):
    monkeypatch.setattr(text_module, "MAX_LINE_CHARACTERS", 10)
    with pytest.raises(InputError, match="line 2: the line is longer than 10 characters"):
        list(read_lines(saved("0123456789\n01234567890\n")))


def zipped():
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("a.epd", FEN)
    return buffer.getvalue()


@pytest.mark.parametrize("reader", READERS)
@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        ("\ufeff\n \n", "is empty"),
        (zipped(), "is a ZIP archive"),
        (gzip.compress(bytes(range(256))), "is a binary file"),
        (bytes(range(256)), "is a binary file"),
        ("<!DOCTYPE html>\n<p>Not found", "is an HTML or XML page"),
        (r"{\rtf1\ansi 1. e4 e5\par}", "is an RTF document"),
        ('{"games": []}', "is a JSON file"),
        ("Dear diary,\nnothing today.\n", "is text without chess positions or games"),
    ],
)
def test_the_wrong_file_is_told_what_it_is_and_what_was_expected(saved, reader, content, cause):
    with pytest.raises(InputError, match=f"input.txt {cause}.*; expected "):
        list(reader(saved(content)))


@pytest.mark.parametrize("reader", READERS)
def test_a_folder_and_a_missing_file_are_named(tmp_path, reader):
    with pytest.raises(InputError, match="is a folder; expected"):
        list(reader(tmp_path))
    with pytest.raises(InputError, match="absent: no such file"):
        list(reader(tmp_path / "absent"))


@pytest.mark.parametrize(
    ("reader", "content", "cause"),
    [
        (read_games, f"{FEN} bm O-O;", "is an EPD file of positions; expected a PGN"),
        (read_games, f"{FEN} ;D1 15", "is a perft suite; expected a PGN"),
        (read_perft_suite, '[Event "x"]\n\n1. e4 *', "is a PGN file of games; expected a perft suite"),
        (read_problems, '[Event "x"]\n\n1. e4 *', "is a PGN file of whole games, not puzzles; expected"),
        (read_problems, f"{FEN} ;D1 15", "is a perft suite; expected a tactical suite"),
        (read_openings, "PuzzleId,FEN,Moves\n", "is a CSV file of puzzles; expected openings"),
    ],
)
def test_one_chess_format_is_not_taken_for_another(saved, reader, content, cause):
    with pytest.raises(InputError, match=cause):
        list(reader(saved(content)))
