import io
import os
import re
import subprocess
import sys

import chess
import chess.pgn
import pytest
from hypothesis import given, strategies

from engine.errors import InputError
from zermelo.formats.output import whole_file
from zermelo.formats.pgn import GameLog, game_text, read_games, tag_value
from zermelo.formats.pgn.comments import CHESS_2, comments_of, set_comments


def one_move_game(uci="e2e4"):
    game = chess.pgn.Game()
    game.add_variation(chess.Move.from_uci(uci))
    return game


def test_a_file_appears_only_when_it_is_whole(saved):
    path = saved("old")
    with whole_file(path) as stream:
        stream.write("Réti")
        stream.flush()
        assert path.read_text() == "old"
    assert path.read_bytes() == "Réti".encode()


def test_an_interrupted_write_leaves_the_old_file_and_nothing_else(saved, tmp_path):
    path = saved("old")
    with pytest.raises(KeyboardInterrupt), whole_file(path) as stream:
        stream.write("new")
        raise KeyboardInterrupt
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])


needs_symlinks = pytest.mark.skipif(sys.platform == "win32", reason="a symbolic link needs a privilege on Windows")


@pytest.mark.parametrize("link", [os.link, pytest.param(os.symlink, marks=needs_symlinks)])
def test_an_input_is_not_overwritten_under_another_name(saved, tmp_path, link):
    source = saved("games")
    link(source, tmp_path / "alias")
    with pytest.raises(InputError, match="the same file as"), whole_file(tmp_path / "alias", [source]):
        pass
    assert source.read_text() == "games"


def test_a_place_that_cannot_be_written_is_named(tmp_path):
    with pytest.raises(InputError, match="it is a folder"):
        GameLog(tmp_path)
    with pytest.raises(InputError, match="does not exist"):
        GameLog(tmp_path / "absent" / "games.pgn")


def test_a_log_keeps_the_games_that_it_held(saved):
    path = saved('[Event "old"]\n\n1. c4 *')
    log = GameLog(path)
    log.append(one_move_game("e2e4"))
    log.append(game_text(one_move_game("d2d4")))
    assert [record.game.next().san() for record in read_games(path)] == ["c4", "e4", "d4"]


@pytest.mark.parametrize("content", ["a shopping list", "1. e4 *".encode("utf-16"), "1. e4 *".encode("utf-16-be")])
def test_games_are_not_added_to_a_file_that_they_would_spoil(saved, content):
    with pytest.raises(InputError, match=r"input\.txt"):
        GameLog(saved(content))


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on file size")
def test_a_log_on_a_full_disk_ends_with_a_whole_game(tmp_path):
    text = game_text(one_move_game())
    script = f"""
import resource, sys
from zermelo.formats.pgn import GameLog
resource.setrlimit(resource.RLIMIT_FSIZE, ({len(text) * 5 // 2},) * 2)
log = GameLog(sys.argv[1])
for _ in range(3):
    log.append({text!r})
"""
    run = subprocess.run([sys.executable, "-B", "-c", script, tmp_path / "log.pgn"], capture_output=True, text=True)
    assert "InputError: cannot write" in run.stderr
    assert (tmp_path / "log.pgn").read_text() == text * 2


@given(strategies.text('"\\[]{}%;()\n\r\0 e5', max_size=20))
def test_users_text_cannot_change_the_game_that_python_chess_reads(text):
    game = one_move_game()
    game.headers["White"] = tag_value(text)
    set_comments(game.next(), [text])
    stream = io.StringIO(game_text(game))
    read = chess.pgn.read_game(stream)
    if not CHESS_2:  # It does not undo the standard's escapes.
        read.headers["White"] = re.sub(r'\\(["\\])', r"\1", read.headers["White"])
    assert dict(read.headers) == dict(game.headers)
    assert [move.uci() for move in read.mainline_moves()] == ["e2e4"]
    assert (read.errors, chess.pgn.read_game(stream)) == ([], None)


WORDS = ["a", "longer", "%", "50%", "[sic]", '[Event "x"]', "[%clk 0:03:00]", "[%eval -0.35,12]", ";", "1-0", "1."]


@given(strategies.lists(strategies.sampled_from(WORDS), min_size=1, max_size=60))
def test_a_long_comment_is_wrapped_and_reads_back_the_same(tmp_path_factory, words):
    comment = " and ".join(words)
    game = one_move_game()
    set_comments(game.next(), [comment])
    game.next().add_variation(chess.Move.from_uci("e7e5"))
    text = game_text(game)
    movetext = text.partition("\n\n")[2].splitlines()
    assert max(map(len, movetext)) < 80
    assert not [line for line in movetext if line.startswith(("%", "[E", "[s"))]
    theirs = chess.pgn.read_game(io.StringIO(text))
    assert (" ".join(comments_of(theirs.next())).split(), theirs.end().san()) == (comment.split(), "e5")
    assert theirs.next().clock() == game.next().clock()
    path = tmp_path_factory.getbasetemp() / "wrapped.pgn"
    path.write_text(text)
    (ours,) = read_games(path)
    assert game_text(ours.game) == text


def test_a_finished_file_is_kept_when_the_old_one_cannot_be_replaced(tmp_path, monkeypatch):
    def refuse(*_):
        raise PermissionError

    path = tmp_path / "labels.csv"
    path.write_text("old")
    monkeypatch.setattr("zermelo.formats.output.REPLACE_PAUSES", (0, 0))
    if sys.platform != "win32":  # Windows itself refuses, while the file is open.
        monkeypatch.setattr(type(path), "replace", refuse)
    with path.open(), pytest.raises(InputError, match="has it open") as caught, whole_file(path) as stream:
        stream.write("new")
    [kept] = set(tmp_path.iterdir()) - {path}
    assert (path.read_text(), kept.read_text(), kept.suffix) == ("old", "new", ".csv")
    assert str(caught.value).endswith(str(kept))
