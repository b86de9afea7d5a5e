from hypothesis import given
from hypothesis import strategies as st

from engine.search._clock import budget
from engine.search.tunables import DEFAULTS, TUNABLES


@given(st.floats(-1, 10_000), st.floats(-1, 100), st.none() | st.integers(-1, 200), st.floats(0, 5))
def test_no_move_may_use_the_whole_clock(time_left, increment, moves_to_go, overhead):
    soft, hard = budget(time_left, increment, moves_to_go, overhead, DEFAULTS)
    assert 0 <= soft <= hard <= 0.85 * max(0, time_left - overhead)


def test_a_long_game_at_the_hard_limit_never_runs_out():
    clock = 1.0
    for _ in range(500):
        clock -= budget(clock, 0.01, None, 0.01, DEFAULTS)[1] + 0.005
        assert clock > 0.15
        clock += 0.01


def test_an_increment_brings_the_spending_forward():
    def first_move(increment, tunables):
        return budget(60, increment, None, 0.01, tunables)[0]

    even = DEFAULTS | {"clock_increment_percent": 0}
    assert first_move(0, DEFAULTS) == first_move(0, even)
    assert first_move(1, DEFAULTS) > 1.2 * first_move(1, even)


@given(st.floats(0, 10_000), st.floats(0, 100), st.floats(0, 100))
def test_more_on_the_clock_never_means_less_for_a_move(time_left, more, increment):
    less, most = (budget(time, increment, None, 0.01, DEFAULTS)[0] for time in (time_left, time_left + more))
    assert less <= most + 1e-9


def test_each_tunable_lies_within_its_range():
    assert all(lowest <= default <= highest for default, lowest, highest, _ in TUNABLES.values())
