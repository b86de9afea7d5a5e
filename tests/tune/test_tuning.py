import random

import pytest

from engine.search.tunables import DEFAULTS, TUNABLES
from zermelo.tune import spsa
from zermelo.tune.run import MOST_SNAPSHOTS, Run, Settings


def run_from(games, **start):
    settings = Settings(DEFAULTS | start, list(start), {}, 1, None, None, 1, spsa.DEFAULT_STEP, 0.02)
    return Run(settings, games, dict(start))


def test_values_find_a_known_peak_through_the_noise_of_games():
    peak = {name: (2 * TUNABLES[name][1] + TUNABLES[name][2]) / 3 for name in ("futility_base", "futility_depth")}
    sizes = {name: TUNABLES[name][2] - TUNABLES[name][1] for name in peak}
    run, rng = run_from(8000, **{name: TUNABLES[name][2] for name in peak}), random.Random(1)
    for pair in range(run.games // 2):
        trial = spsa.propose(run, pair)
        assert all(TUNABLES[name][1] <= side[name] <= TUNABLES[name][2] for side in trial.sides for name in side)
        plus, minus = (-400 * sum(((side[n] - peak[n]) / sizes[n]) ** 2 for n in peak) for side in trial.sides)
        chance = 1 / (1 + 10 ** ((minus - plus) / 400))
        spsa.learn(run, trial, sum(1 if rng.random() < chance else -1 for _ in range(2)))
    for name in peak:
        assert run.values[name] == pytest.approx(peak[name], abs=sizes[name] / 8)
    games = [int(row[0]) for row in run.history]
    assert MOST_SNAPSHOTS / 2 <= len(games) <= MOST_SNAPSHOTS
    assert games == list(range(games[0], run.games + 1, games[0]))


def test_a_fraction_of_a_whole_number_counts_on_average():
    run = run_from(10, futility_depth=8)
    run.values["futility_depth"] = 8.3
    tried = [side["futility_depth"] for pair in range(1000) for side in spsa.propose(run, pair).sides]
    assert sum(tried) / len(tried) == pytest.approx(8.3, abs=0.04)
