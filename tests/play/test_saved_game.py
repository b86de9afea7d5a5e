import chess
import pytest

from engine.errors import InputError
from tests.display.games import board_after
from zermelo.clock import Clock, TimeControl
from zermelo.play import saved_game
from zermelo.play.game import Concession, Game, Setup

FIRST_VERSION = """[TimeControl "300+3"]
[ZermeloSave "1"]
[ZermeloPerson "black"]
[ZermeloElo "800"]
[ZermeloClocks "290.5 12.0"]

1. e4 {Here we go.} *
"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "game.pgn"


def test_a_game_comes_back_as_it_was_saved(path):
    board = board_after("O-O", "1r2k2r/8/8/8/8/8/8/1R3KR1 w GBhb - 3 20", chess960=True)
    game = Game.starting_from(board, Setup(chess.BLACK, 650), Clock(TimeControl(90, 0.5)))
    game.clock.set(chess.BLACK, 33.3)
    game.concession = Concession.RESIGNATION
    saved_game.save(game, path)
    loaded = saved_game.load(path)
    assert (loaded.board, loaded.board.chess960, loaded.setup) == (board, True, game.setup)
    assert (loaded.clock.control, loaded.clock.left(chess.BLACK)) == (TimeControl(90, 0.5), 33.3)
    assert loaded.ending().result == "1-0"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_first_version_of_the_format_is_read_and_its_comments_are_kept(path, encoding):
    path.write_text(FIRST_VERSION, encoding=encoding, newline="\r\n")
    game = saved_game.load(path)
    assert game.setup == Setup(chess.BLACK, 800)
    assert (game.clock.left(chess.WHITE), game.clock.left(chess.BLACK)) == (290.5, 12)
    assert "Here we go." in saved_game.pgn_of(game)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('Save "1"', 'Save "3"', "version '3'"),
        ("black", "green", "ZermeloPerson cannot be 'green'"),
        ("800", "strong", "ZermeloElo"),
        ("290.5 12.0", "nan 12", "ZermeloClocks"),
        ("290.5 12.0", "290.5", "ZermeloClocks"),
        ("300+3", "soon", "TimeControl"),
        ("e4", "e5", "e5"),
        ("e4", "e4 --", "null move"),
        ("*\n", "*\n\n1. d4 *\n", "several games"),
    ],
)
def test_a_damaged_file_is_refused_for_its_cause(path, old, new, cause):
    path.write_text(FIRST_VERSION.replace(old, new))
    with pytest.raises(InputError, match=cause):
        saved_game.load(path)
