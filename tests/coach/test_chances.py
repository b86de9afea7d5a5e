import math

import pytest
from chess.engine import Cp, Mate, MateGiven

from zermelo.coach.chances import move_accuracy, player_accuracy, win_chance


@pytest.mark.parametrize("centipawns", [-900, -300, -35, 0, 100, 550])
def test_win_chance_follows_the_published_curve(centipawns):
    published = 50 + 50 * (2 / (1 + math.exp(-0.00368208 * centipawns)) - 1)
    assert win_chance(Cp(centipawns)) == pytest.approx(published, abs=0.05)


def test_only_a_mate_is_certain():
    assert [win_chance(score) for score in (Mate(30), MateGiven, Mate(-30), Mate(0))] == [100, 100, 0, 0]
    assert 0 < win_chance(Cp(-20_000)) < win_chance(Cp(20_000)) < 100


def test_accuracy_falls_from_a_hundred_to_nothing():
    assert [round(move_accuracy(loss)) for loss in (-3, 0, 10, 100)] == [100, 100, 64, 0]


def test_one_losing_move_weighs_more_than_its_share_of_the_game():
    assert player_accuracy([0] * 20) == 100
    assert 50 < player_accuracy([0] * 19 + [100]) < 90
    assert player_accuracy([]) is None
