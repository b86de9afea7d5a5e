import chess
import pytest

from zermelo.api.people import level_resigns

WHITE_LOST_A_QUEEN = "e4 e5 Qh5 Nc6 Qxe5+ Nxe5"
BLACK_LOST_A_QUEEN = "e4 e5 Nf3 Qg5 Nxg5"


def after(moves, fen=chess.STARTING_FEN):
    board = chess.Board(fen)
    for san in moves.split():
        board.push_san(san)
    return board


def resignations(board, lowest=2000):
    """Among a hundred neighbouring levels."""
    return sum(level_resigns(board, elo) for elo in range(lowest, lowest + 100))


@pytest.mark.parametrize("moves", [WHITE_LOST_A_QUEEN, BLACK_LOST_A_QUEEN])
def test_strong_players_resign_a_lost_game_more_often(moves):
    weak, strong = (resignations(after(moves), lowest) for lowest in (600, 2400))
    assert 0 < 2 * weak < strong < 70


@pytest.mark.parametrize("moves", ["", "e4 e5 f4 exf4", WHITE_LOST_A_QUEEN + " d3", BLACK_LOST_A_QUEEN + " d6"])
def test_no_level_resigns_a_game_that_is_not_lost(moves):
    assert resignations(after(moves)) == 0


def test_odds_are_no_reason_to_resign_until_the_game_has_gone_on():
    odds = chess.STARTING_FEN.replace("RNBQ", "1NB1").replace("KQkq", "Kkq")
    assert resignations(after("e4 e5 Nf3 Nc6", odds)) == 0
    moves = " ".join(f"{file}3 {file}6" for file in "abcdefgh") + " Ne2 Ne7 Ng1 Ng8" + " Nd2 Nd7 Nb1 Nb8"
    assert resignations(after(f"{moves} a4 a5 h4 h5 b4 b5 g4 g5 Ne2 Ne7 Nd2 Nd7", odds)) > 0


def test_the_same_game_gets_the_same_answer():
    first, second = ([level_resigns(after(WHITE_LOST_A_QUEEN), elo) for elo in range(2400, 2430)] for _ in range(2))
    assert first == second and any(first)
