import chess

from tests.display.games import OPERA, board_after
from zermelo.game_review.openings import Opening, opening_of


def opening(movetext, fen=chess.STARTING_FEN):
    return opening_of(chess.Board(fen), board_after(movetext, fen).move_stack)


def test_the_last_named_position_gives_the_name():
    najdorf = opening("e4 c5 Nf3 d6 d4 cxd4 Nxd4 Nf6 Nc3 a6 Ke2 Kd7")
    assert najdorf == Opening("B90", "Sicilian Defense: Najdorf Variation", 10)
    assert (opening(OPERA).eco, opening(OPERA).family) == ("C41", "Philidor Defense")


def test_a_transposition_gets_the_same_name_though_it_ends_in_a_double_step():
    assert opening("d4 e6 e4 d5") == opening("e4 e6 d4 d5")
    assert opening("c4 e6 Nc3 Nf6 d4 Bb4").name == "Nimzo-Indian Defense"


def test_a_set_up_position_has_a_name_only_if_it_is_a_named_one():
    assert opening("", board_after("e4 c6").fen()) == Opening("B10", "Caro-Kann Defense", 0)
    assert opening("Ke2", "4k3/8/8/8/8/8/8/4K2R w - - 0 1") is opening("") is None
