import importlib
import json
import random
import subprocess
import sys

import pytest

from engine.errors import InputError
from tests.formats.lines import read_lines
from zermelo.cli.main import invoke
from zermelo.formats.pgn import GameLog, read_games
from zermelo.formats.records import CutShortError
from zermelo.formats.session import reading_session

ZSTD = "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"
MODULES = {"gz": "gzip", "bz2": "bz2", "xz": "lzma", "zst": ZSTD}
FORMATS = list(MODULES)
GAME = '[White "Réti"]\n\n1. Nf3 d5 *\n'
SUITE = "4k3/8/8/8/8/8/8/4K2R w K - 0 1 ;D1 15\n"


def packed(text, compression, encoding="utf-8"):
    return importlib.import_module(MODULES[compression]).compress(text.encode(encoding))


def zermelo(*arguments, **how):
    return subprocess.run([sys.executable, "-m", "zermelo", *arguments], capture_output=True, **how)


@pytest.mark.parametrize("compression", FORMATS)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_an_archive_reads_as_the_clean_file_under_any_name(saved, compression, encoding):
    for name in (f"games.pgn.{compression}", "games.pgn"):
        path = saved(packed(GAME, compression, encoding), name)
        assert [line.text for line in read_lines(path)] == GAME.splitlines()


@pytest.mark.parametrize("compression", FORMATS)
def test_joined_archives_are_read_to_the_end(saved, compression):
    assert [line.text for line in read_lines(saved(packed(GAME, compression) * 2))] == GAME.splitlines() * 2


def test_an_archive_may_begin_with_a_skippable_frame_as_those_of_lichess_do(saved):
    frame = packed(GAME, "zst")
    skippable = bytes.fromhex("502a4d18 04000000") + len(frame).to_bytes(4, "little")
    for name in ("a.pgn.zst", "a.pgn"):
        assert [line.text for line in read_lines(saved((skippable + frame) * 2, name))] == GAME.splitlines() * 2


@pytest.mark.parametrize("compression", FORMATS)
def test_a_download_that_was_unpacked_and_kept_its_name_is_read(saved, compression):
    assert [line.text for line in read_lines(saved(GAME, f"games.pgn.{compression}"))] == GAME.splitlines()


@pytest.mark.parametrize("compression", FORMATS)
@pytest.mark.parametrize("harm", [lambda data: data[:9], lambda data: data[:-20], lambda data: data[:8] + data[40:]])
def test_a_cut_or_damaged_archive_is_named(saved, compression, harm):
    chance = random.Random(1)
    whole = packed("".join(f'[Round "{chance.random()}"]\n' for _ in range(2000)), compression)
    with pytest.raises(InputError, match=r"input\.txt is cut short or damaged"):
        list(read_lines(saved(harm(whole))))


def cut_after(text, compression):
    return packed(text, compression) + packed(GAME, compression)[:12]


@pytest.mark.parametrize("compression", FORMATS)
@pytest.mark.parametrize("last", ["", '[White "Cut"]\n\n1. e4 e5\n2. N'])
def test_the_whole_games_before_a_cut_are_kept_and_no_part_of_one(saved, compression, last):
    path = saved(cut_after(GAME * 3 + last, compression))
    with reading_session() as session:
        assert [record.game.headers["White"] for record in read_games(path)] == ["Réti"] * 3
    assert len(session.cuts) == 1
    with pytest.raises(CutShortError, match="after line"):
        list(read_games(path))


def test_a_command_gives_its_result_for_what_precedes_a_cut_and_exits_1(saved, capsys):
    assert invoke(["perft", str(saved(cut_after(SUITE * 3, "gz"))), "--json"]) == 1
    output, errors = capsys.readouterr()
    assert (json.loads(output)["positions"], "cut short or damaged after line 3" in errors) == (3, True)


def test_a_python_without_lzma_or_bz2_fails_only_at_such_an_archive(saved):
    files = [saved(SUITE), *(saved(packed(SUITE, compression), f"a.{compression}") for compression in FORMATS)]
    program = (
        "import sys; sys.modules.update(_lzma=None, _bz2=None); from zermelo.cli.main import invoke; "
        "print([invoke(['perft', path]) for path in sys.argv[1:]])"
    )
    run = subprocess.run([sys.executable, "-c", program, *files], capture_output=True, text=True)
    assert run.stdout.endswith("[0, 0, 2, 2, 0]\n")
    assert "a.xz is an archive that this Python cannot unpack" in run.stderr


def test_games_are_not_added_to_an_archive(saved):
    with pytest.raises(InputError, match="it is compressed"):
        GameLog(saved(packed(GAME, "gz")))


def test_a_dash_is_standard_input_even_when_compressed():
    run = zermelo("perft", "-", "--json", input=packed(SUITE + "8/8/8/8/8/8/8/K7 w - - ;D1 3", "xz"))
    assert run.returncode == 0
    assert b"standard input, line 2: " in run.stderr


def test_standard_input_is_not_overwritten(saved):
    path = saved(GAME)
    with path.open() as source:
        run = zermelo("review", "-", "--pgn", path, stdin=source)
    assert (run.returncode, path.read_text("utf-8")) == (2, GAME)
    assert b"the same file as standard input" in run.stderr
