import io
import random
import subprocess
import sys

import pytest
from xopen import xopen

from engine.errors import InputError
from tests.formats.lines import read_lines
from zermelo.formats.pgn import GameLog

FORMATS = ["gz", "bz2", "xz", "zst"]
GAME = '[White "Réti"]\n\n1. Nf3 d5 *\n'
SUITE = "4k3/8/8/8/8/8/8/4K2R w K - 0 1 ;D1 15\n"


def packed(text, compression, encoding="utf-8"):
    buffer = io.BytesIO()
    with xopen(buffer, "wb", threads=0, format=compression) as archive:
        archive.write(text.encode(encoding))
    return buffer.getvalue()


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
    assert [line.text for line in read_lines(saved((skippable + frame) * 2, "a.pgn.zst"))] == GAME.splitlines() * 2


def test_a_download_that_was_unpacked_and_kept_its_name_is_read(saved):
    assert [line.text for line in read_lines(saved(GAME, "games.pgn.gz"))] == GAME.splitlines()


@pytest.mark.parametrize("compression", FORMATS)
@pytest.mark.parametrize("harm", [lambda data: data[:9], lambda data: data[:-20], lambda data: data[:8] + data[40:]])
def test_a_cut_or_damaged_archive_is_named(saved, compression, harm):
    chance = random.Random(1)
    whole = packed("".join(f'[Round "{chance.random()}"]\n' for _ in range(2000)), compression)
    with pytest.raises(InputError, match=r"input\.txt is cut short or damaged"):
        list(read_lines(saved(harm(whole))))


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
