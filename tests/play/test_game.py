import chess
import pytest
from chess.engine import Limit

from tests.display.games import board_after
from zermelo import Engine
from zermelo.clock import Clock, TimeControl
from zermelo.play.game import Game, Setup
from zermelo.play.opponent import Opponent


def timed_game(moves, fen=chess.STARTING_FEN):
    """Each move takes ten seconds of a minute."""
    now = 0
    game = Game.starting_from(chess.Board(fen), Setup(), Clock(TimeControl(60), lambda: now))
    for san in moves.split():
        game.clock.start(game.board.turn)
        now += 10
        game.push(game.board.parse_san(san))
    return game


def test_undo_takes_back_both_moves_and_their_time():
    game = timed_game("e4 e5 Nf3 Nc6")
    assert game.undo() == ["2. Nf3", "2... Nc6"]
    assert game.board == game.record.end().board() == board_after("e4 e5")
    assert [game.clock.left(colour) for colour in chess.COLORS] == [50, 50]
    game.undo()
    assert [game.clock.left(colour) for colour in chess.COLORS] == [60, 60]


def test_the_engines_first_move_is_not_the_persons_to_take_back():
    game = Game.starting_from(board_after("e4"), Setup(person=chess.BLACK))
    assert game.undo() == []
    assert game.sans == ["e4"]


@pytest.mark.parametrize(
    ("fen", "result"), [(chess.STARTING_FEN, "0-1"), ("4k3/8/8/8/8/8/8/Q3K3 w - - 0 1", "1/2-1/2")]
)
def test_a_fallen_flag_loses_unless_the_opponent_cannot_mate(fen, result):
    game = timed_game("", fen)
    assert not game.flag_falls()
    game.clock.set(chess.WHITE, 0)
    assert game.flag_falls()
    assert game.ending().result == result


@pytest.mark.parametrize("person", chess.COLORS)
@pytest.mark.parametrize("turn", chess.COLORS)
def test_a_draw_offer_is_weighed_for_the_engine_whoever_is_to_move(monkeypatch, person, turn):
    monkeypatch.setattr("zermelo.play.opponent.OFFER_LIMIT", Limit(nodes=2000))
    board = chess.Board("4k3/p7/8/8/8/8/PP6/R3K3 w - - 0 50")
    board.turn = turn
    game = Game.starting_from(board, Setup(person))
    with Engine() as engine:
        Opponent(engine, game, Limit()).answer_draw_offer()
    assert (game.ending() is not None) == (person == chess.WHITE)
