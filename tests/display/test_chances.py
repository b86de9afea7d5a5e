import math
import random
from statistics import pstdev

import pytest
from chess.engine import Cp, Mate, MateGiven

from engine.errors import InputError
from engine.threads.scores import PEOPLE_SLOPE
from zermelo.display.chances import move_accuracy, move_weights, player_accuracy, win_chance
from zermelo.training.curves.people import Observation, fit_curve


@pytest.mark.parametrize("centipawns", [-900, -300, -35, 0, 100, 550])
def test_win_chance_follows_the_fitted_curve(centipawns):
    fitted = 50 + 50 * math.tanh(PEOPLE_SLOPE * centipawns / 2)
    assert win_chance(Cp(centipawns)) == pytest.approx(fitted, abs=0.1)


def test_only_a_mate_is_certain():
    assert [win_chance(score) for score in (Mate(30), MateGiven, Mate(-30), Mate(0))] == [100, 100, 0, 0]
    assert 0 < win_chance(Cp(-20_000)) < win_chance(Cp(20_000)) < 100


def test_accuracy_falls_from_a_hundred_to_nothing():
    assert [round(move_accuracy(loss)) for loss in (-3, 0, 10, 100)] == [100, 100, 65, 0]


def test_one_losing_move_weighs_more_than_its_share_of_the_game():
    assert player_accuracy([0] * 20) == 100
    assert 50 < player_accuracy([0] * 19 + [100]) < 90
    assert player_accuracy([]) is None


def test_a_move_weighs_as_much_as_the_chances_swing_up_to_it():
    chances = [50.0] * 20 + [60.0] + [100.0] * 20  # forty moves, so windows of four positions
    weights = move_weights(chances)
    assert weights[:19] == [0.5] * 19
    assert weights[19:24] == pytest.approx([pstdev([50, 50, 50, 60]), 12, 12, 12, 0.5])
    assert [len(move_weights(chances[:positions])) for positions in (1, 2, 3, 41)] == [0, 1, 2, 40]
    assert player_accuracy([0, 30], [0.5, 12]) < player_accuracy([0, 30]) < player_accuracy([0, 30], [12, 0.5])


def test_the_fit_finds_the_curve_that_made_the_results_though_some_games_are_lost_on_time():
    rng = random.Random(1)
    scores = [10 * rng.randint(-80, 80) for _ in range(30_000)]
    observed = [
        Observation(score, float((rng.random() < 1 / (1 + math.exp(-0.008 * score))) != (rng.random() < 0.05)))
        for score in scores
    ]
    assert fit_curve(observed) == pytest.approx((0.008, 0.05), rel=0.11)


@pytest.mark.parametrize(("count", "cause"), [(5, "too few"), (100, "no curve fits")])
def test_results_that_make_no_curve_are_refused(count, cause):
    with pytest.raises(InputError, match=cause):
        fit_curve([Observation(100, 0.0), Observation(-100, 1.0)] * count)
