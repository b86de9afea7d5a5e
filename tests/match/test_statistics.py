import math
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from zermelo.match.statistics import Sprt, estimate

SCORES = np.linspace(0, 1, 5)
some_pairs = st.lists(st.integers(0, 10**6) | st.just(0), min_size=5, max_size=5).filter(any)


def test_three_points_in_four_are_191_elo():
    assert estimate([0, 0, 10, 20, 10]).elo == pytest.approx(190.85, abs=0.01)


def test_the_margin_agrees_with_a_bootstrap_over_pairs():
    pairs = [10, 40, 80, 50, 20]
    scores = np.random.default_rng(1).multinomial(200, np.divide(pairs, 200), 50_000) @ SCORES / 200
    low, high = np.percentile(-400 * np.log10(1 / scores - 1), [2.5, 97.5])
    assert estimate(pairs).margin == pytest.approx((high - low) / 2, rel=0.03)


def test_there_is_no_estimate_before_a_pair_is_complete():
    assert estimate([0] * 5) is None


def test_pairs_that_all_end_alike_give_a_rough_estimate_and_no_false_certainty():
    sweep, level = estimate([0, 0, 0, 0, 10]), estimate([0, 0, 10, 0, 0])
    assert sweep.rough and sweep.elo > 400
    assert level.rough and level.elo == 0 and level.margin > 50


@given(some_pairs)
def test_swapping_the_engines_changes_only_the_sign(pairs):
    lead, lag = estimate(pairs), estimate(pairs[::-1])
    assert math.isfinite(lead.elo) and 0 < lead.margin < math.inf
    assert (lead.elo, lead.margin) == pytest.approx((-lag.elo, lag.margin), abs=1e-5)
    assert Sprt(0, 10).llr(pairs) == pytest.approx(-Sprt(-10, 0).llr(pairs[::-1]), rel=1e-5, abs=1e-5)


def test_the_ratio_nears_that_of_two_normal_distributions_in_a_long_match():
    pairs = np.array([500, 2400, 4000, 2550, 550])
    mean = pairs @ SCORES / pairs.sum()
    variance = pairs @ (SCORES - mean) ** 2 / pairs.sum()
    s0, s1 = 0.5, 1 / (1 + 10 ** (-5 / 400))
    normal = pairs.sum() * ((mean - s0) ** 2 - (mean - s1) ** 2) / (2 * variance)
    assert Sprt(0, 5).llr(list(pairs)) == pytest.approx(normal, rel=0.01)


def test_the_bounds_are_walds():
    assert (Sprt(0, 5).lower, Sprt(0, 5).upper) == pytest.approx((-2.944, 2.944), abs=0.001)


def test_equal_engines_seldom_pass_for_better():
    dice, test = random.Random(1), Sprt(0, 60)
    verdicts = []
    for _ in range(100):
        pairs = [0] * 5
        while not (verdict := test.verdict(pairs)):
            pairs[dice.choices(range(5), [1, 4, 6, 4, 1])[0]] += 1
        verdicts.append(verdict)
    assert verdicts.count("H1") <= 10


@pytest.mark.parametrize(
    ("bounds", "pairs", "logistic", "normalized"),
    [
        ((0, 5), [120, 1900, 4100, 2050, 140], 3.37629, 3.26978),
        ((-5, 0), [31, 480, 1002, 455, 25], -0.41203, -0.57497),
        ((0, 100), [1, 4, 9, 7, 3], 0.09613, 0.77348),
        ((0, 5), [0, 0, 0, 0, 50], 0.71441, 1.00719),
        ((0, 5), [0, 0, 50, 0, 0], -0.71761, -0.01768),
    ],
)
def test_both_models_give_the_llr_that_fastchess_gives(bounds, pairs, logistic, normalized):
    assert Sprt(*bounds).llr(pairs) == pytest.approx(logistic, abs=2e-4)
    assert Sprt(*bounds, model="normalized").llr(pairs) == pytest.approx(normalized, abs=2e-4)
