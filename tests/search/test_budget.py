import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.search._clock import budget
from engine.search.tunables import DEFAULTS, TUNABLES

PLIES = st.integers(0, 1000)


@given(st.floats(-1, 10_000), st.floats(-1, 100), st.none() | st.integers(-1, 200), st.floats(0, 5), PLIES)
def test_no_move_may_use_the_whole_clock(time_left, increment, moves_to_go, overhead, ply):
    soft, hard = budget(time_left, increment, moves_to_go, overhead, ply, DEFAULTS)
    assert 0 <= soft <= hard <= 0.85 * max(0, time_left - overhead)


def test_a_long_game_at_the_hard_limit_never_runs_out():
    clock = 1.0
    for ply in range(0, 1000, 2):
        clock -= budget(clock, 0.01, None, 0.01, ply, DEFAULTS)[1] + 0.005
        assert clock > 0.15
        clock += 0.01


def test_an_increment_brings_the_spending_forward():
    def first_move(increment, tunables):
        return budget(60, increment, None, 0.01, 0, tunables)[0]

    even = DEFAULTS | {"clock_increment_percent": 0}
    assert first_move(0, DEFAULTS) == first_move(0, even)
    assert first_move(1, DEFAULTS) > 1.2 * first_move(1, even)


@given(st.floats(0, 10_000), st.floats(0, 100), st.floats(0, 100))
def test_more_on_the_clock_never_means_less_for_a_move(time_left, more, increment):
    less, most = (budget(time, increment, None, 0.01, 40, DEFAULTS)[0] for time in (time_left, time_left + more))
    assert less <= most + 1e-9


def test_the_same_clock_gives_the_middlegame_more_than_the_opening():
    opening, middlegame, ending = (budget(60, 0, None, 0.01, ply, DEFAULTS)[0] for ply in (0, 50, 120))
    assert 1.3 * opening < middlegame < ending


@pytest.mark.parametrize(("increment", "period"), [(0, None), (0.6, None), (0, 40)])
def test_sixty_moves_at_the_soft_limit_use_most_of_the_time_and_never_all(increment, period):
    clock = given_in_all = 60.0
    for move in range(60):
        moves_to_go = period and period - move % period
        clock -= budget(clock, increment, moves_to_go, 0.01, 2 * move, DEFAULTS)[0]
        assert clock > 0.25
        if moves_to_go == 1:
            break
        clock, given_in_all = clock + increment, given_in_all + increment
    assert clock < 0.15 * given_in_all


def test_each_tunable_lies_within_its_range():
    assert all(lowest <= default <= highest for default, lowest, highest, _ in TUNABLES.values())
