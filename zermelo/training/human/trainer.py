"""Fitting the model. Inputs are worked out as they are needed, so memory holds little more than the games' moves."""

from collections.abc import Iterator
from functools import reduce

import numpy as np

from zermelo.training.human.learner import Fit, Integers, Learner
from zermelo.training.human.lessons import Lessons

STEP_POSITIONS = 1024
RATE = 0.0025
WARM_UP_STEPS = 15
COOLING = 0.5  # the last share of the course, over which the rate falls to nothing


def train(learner: Learner, lessons: Lessons, course: Integers, dice: np.random.Generator) -> Iterator[Fit]:
    """Take one step after another, and yield the fit on each step's positions before they were learnt."""
    for start in range(0, len(course), STEP_POSITIONS):
        positions = course[start : start + STEP_POSITIONS]
        # All at once, since the evaluation's weights and the model's would drive each other from the cache.
        batches = list(lessons.batches(positions, dice))
        fit = reduce(Fit.plus, (learner.run(batch, learn=True)[0] for batch in batches))
        left = 1 - start / len(course)
        learner.step(RATE * min((1 + start / STEP_POSITIONS) / WARM_UP_STEPS, 1, left / COOLING))
        yield fit


def measure(learner: Learner, lessons: Lessons, positions: Integers) -> Fit:
    return reduce(Fit.plus, (learner.run(batch, learn=False)[0] for batch in lessons.batches(positions)), Fit())
