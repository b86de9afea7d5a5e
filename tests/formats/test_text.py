import gzip
import io
import re
import zipfile

import pytest

from engine.errors import InputError
from tests.formats.lines import read_lines
from zermelo.formats import text as text_module
from zermelo.formats.epd.perft import read_perft_suite
from zermelo.formats.epd.tactics import read_problems
from zermelo.formats.openings import read_openings
from zermelo.formats.pgn import read_games
from zermelo.formats.pgn.comments import comments_of
from zermelo.formats.session import reading_session
from zermelo.formats.text import tidy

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


@pytest.mark.parametrize("word", ["Ход", "κίνηση", "好棋", "نقلة", "좋은수", "♞😀"])
def test_utf8_is_read_wherever_a_character_falls(saved, caplog, word):
    for shift in range(4):
        comment = "x" * shift + word * 3000
        (record,) = read_games(saved(f"1. e4 {{{comment}}} *"))
        assert comments_of(record.game.next()) == [comment]
    assert not caplog.messages


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", ""])
def test_every_windows_1252_letter_is_kept_at_a_lines_end(saved, end):
    for letter in bytes(range(0xC0, 0x100)).decode("cp1252"):
        assert next(read_lines(saved(f"VOIL{letter}{end}".encode("cp1252")))).text == f"VOIL{letter}"


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Карпов", "windows-1251"),
        ("Карпов", "koi8-r"),
        ("羽生", "shift-jis"),
        *(("Réti", f"utf-16-{e}e") for e in "lb"),
    ],
)
def test_a_named_encoding_is_used(saved, caplog, name, encoding):
    (record,) = read_games(saved(f'[White "{name}"]\r\n1. e4 *'.encode(encoding)), encoding=encoding)
    assert (record.game.headers["White"], caplog.messages) == (name, [])


def test_windows_1252_is_named_once_however_often_the_file_is_read(saved, caplog):
    path = saved('1. d4 *\n[White "Карпов"]\n[Black "Таль"]\n1. e4 *'.encode("cp1251"))
    with reading_session():
        assert len([*read_games(path), *read_games(path)]) == 4
    (warning,) = caplog.messages
    assert re.search("line 2: .*Windows-1252.*--encoding", warning)


@pytest.mark.parametrize(
    ("encoding", "cause"),
    [
        ("utf-8", "line 2: the text is not utf-8"),
        ("utf-16", "is not utf-16 text"),
        *((name, "is not an encoding") for name in ("klingon", "hex", "")),
    ],
)
def test_a_wrong_encoding_is_named(saved, encoding, cause):
    with pytest.raises(InputError, match=cause):
        list(read_games(saved("1. e4\n{Réti} *".encode("cp1252")), encoding=encoding))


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


def test_a_joiner_stays_in_a_persian_name_and_not_in_a_move():
    name = "\u0639\u0644\u06cc\u200c\u0631\u0636\u0627"
    assert tidy(f"{name} N\u200df3") == f"{name} Nf3"
