"""Simultaneous perturbation stochastic approximation (SPSA).

Each trial moves every value up or down at random. The engine with those values plays a pair of games against the one
with the opposite changes, and all values then take a small step toward the winner's. Noise cancels over many trials.
"""

import math
import random
from typing import NamedTuple

from engine.search.tunables import TUNABLES
from zermelo.tune.run import Run, range_of

DEFAULT_STEP = 0.12
# With less, the two engines would too often get the same whole number.
LEAST_STEP = 0.6
# Steps and rates shrink through a run by Spall's exponents, counted from a tenth of its length before its start.
STEP_DECAY, GAIN_DECAY, STABILITY = 0.101, 0.602, 0.1
# Noise costs about 22 Elo times the rate for each value that is tuned. This keeps the sum under 4 Elo.
RATE_OF_ALL, HIGHEST_DEFAULT_RATE = 0.16, 0.02


class Trial(NamedTuple):
    pair: int
    steps: dict[str, float]
    sides: tuple[dict[str, int], dict[str, int]]
    """Every tunable's value with the steps added, and with them taken away."""


def default_rate(count: int) -> float:
    return min(HIGHEST_DEFAULT_RATE, RATE_OF_ALL / count)


def propose(run: Run, pair: int) -> Trial:
    """The trial for the pair of games with this number, from 0, around the run's latest values."""
    rng = random.Random(f"{run.settings.seed} {pair}")
    share = run.settings.step * _decay_base(run, pair) ** STEP_DECAY
    steps = {}
    plus, minus = dict(run.settings.start), dict(run.settings.start)
    for name, value in run.values.items():
        step = steps[name] = rng.choice((-1, 1)) * max(LEAST_STEP, share * range_of(name))
        # Rounded at random, so that on average the fraction counts.
        plus[name], minus[name] = (math.floor(_clamped(name, value + each + rng.random())) for each in (step, -step))
    return Trial(pair, steps, (plus, minus))


def learn(run: Run, trial: Trial, lead: int) -> None:
    """`lead` is the first side's wins less its losses."""
    rate = run.settings.rate * _decay_base(run, trial.pair) ** (GAIN_DECAY - 2 * STEP_DECAY)
    for name, step in trial.steps.items():
        run.values[name] = _clamped(name, run.values[name] + rate * lead * step)
    run.played += 2
    run.add_snapshot()


def _decay_base(run: Run, pair: int) -> float:
    """From 11 at the start of a run to 1 at its end."""
    return (STABILITY + 1) / (STABILITY + 2 * pair / run.games)


def _clamped(name: str, value: float) -> float:
    _, lowest, highest, _ = TUNABLES[name]
    return float(min(max(value, lowest), highest))
