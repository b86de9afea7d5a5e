"""Elo and the sequential probability ratio test, from pairs of games.

The two games of an opening are not independent, so the pair is the unit. `pairs[n]` counts those in which the first
engine took n half points: the pentanomial model.
"""

import math
from collections.abc import Container, Sequence
from dataclasses import dataclass, field
from statistics import NormalDist
from typing import Literal, NamedTuple, Self, TypeVar

from engine.errors import InputError

Number = TypeVar("Number", int, float)

PAIR_SCORES = (0.0, 0.25, 0.5, 0.75, 1.0)
ELO_PER_DECADE = 400
STANDARD_ERRORS_IN_95_PERCENT = NormalDist().inv_cdf(0.975)
# An interval that reaches a score of 0 or 1 is cut this short of it, at about 1200 Elo.
NEAREST_TO_CERTAINTY = 0.001
# Half a pair lost and half a pair won, added where the real pairs show no spread.
PRIOR_PAIR = (0.5, 0.0, 0.0, 0.0, 0.5)
# The count of an outcome not yet seen, which leaves every hypothesis possible.
REGULARIZER = 0.001
BISECTIONS = 60
MAX_HYPOTHESIS_ELO = 1000
MODELS = ("logistic", "normalized")
# Normalized Elo (nElo) is the lead over the standard deviation of one game's score, times this. A pair's mean score
# has 1/sqrt(2) of that deviation.
NORMALIZED_ELO_PER_DEVIATION = 800 / math.log(10)
MAX_ITERATIONS = 100
TOLERANCE = 1e-10


class Estimate(NamedTuple):
    """An Elo difference, half the width of its 95% interval, and the likelihood that it is above zero."""

    elo: float
    margin: float
    superiority: float
    rough: bool
    """Every pair ended alike, so the spread, and the Elo of a clean sweep, rest on `PRIOR_PAIR`."""


def parse_model(text: str) -> str:
    if (model := text.lower().replace("ised", "ized")) not in MODELS:
        raise InputError(f"the model is {' or '.join(MODELS)}, not {text!r}")
    return model


def parse_numbers(text: str, kind: type[Number], counts: Container[int], form: str) -> list[Number]:
    """Numbers with commas between them. `form` tells the user how to write them."""
    try:
        numbers = [kind(word) for word in text.strip("[]() ").split(",")]
    except ValueError:
        numbers = []
    if len(numbers) not in counts:
        raise InputError(f"cannot read {text!r}; write {form}")
    return numbers


def elo_of(score: float) -> float:
    return ELO_PER_DECADE * math.log10(score / (1 - score))


def estimate(pairs: Sequence[int]) -> Estimate | None:
    """The first engine's lead, or None before the first pair is complete."""
    if not any(pairs):
        return None
    score, error = _mean_and_error(pairs)
    rough = max(pairs) == sum(pairs)
    if rough:
        padded_score, error = _mean_and_error([a + b for a, b in zip(pairs, PRIOR_PAIR, strict=True)])
        if score in (0, 1):
            score = padded_score
    edge = min(NEAREST_TO_CERTAINTY, score / 2, (1 - score) / 2)
    low = max(edge, score - STANDARD_ERRORS_IN_95_PERCENT * error)
    high = min(1 - edge, score + STANDARD_ERRORS_IN_95_PERCENT * error)
    return Estimate(elo_of(score), (elo_of(high) - elo_of(low)) / 2, NormalDist(0.5, error).cdf(score), rough)


def _mean_and_error(pairs: Sequence[float]) -> tuple[float, float]:
    total = sum(pairs)
    mean = sum(count * score for count, score in zip(pairs, PAIR_SCORES, strict=True)) / total
    variance = sum(count * (score - mean) ** 2 for count, score in zip(pairs, PAIR_SCORES, strict=True)) / total
    return mean, math.sqrt(variance / total)


@dataclass(frozen=True)
class Sprt:
    """A test of H0, that the lead is `elo0`, against H1, that it is `elo1`, with these rates of false H1 and H0."""

    elo0: float
    elo1: float
    alpha: float = 0.05
    beta: float = 0.05
    model: str = field(default=MODELS[0], kw_only=True)

    def __post_init__(self) -> None:
        if not -MAX_HYPOTHESIS_ELO <= self.elo0 < self.elo1 <= MAX_HYPOTHESIS_ELO:
            raise InputError(f"E0 must be below E1, and both within {MAX_HYPOTHESIS_ELO} Elo of zero")
        if not (0 < self.alpha < 0.5 and 0 < self.beta < 0.5):
            raise InputError("the error rates must lie between 0 and 0.5")

    @classmethod
    def parse(cls, text: str, model: str = MODELS[0]) -> Self:
        numbers = parse_numbers(text, float, (2, 4), "E0,E1 or E0,E1,ALPHA,BETA, as in 0,10")
        return cls(*numbers, model=model)

    @property
    def lower(self) -> float:
        return math.log(self.beta / (1 - self.alpha))

    @property
    def upper(self) -> float:
        return math.log((1 - self.beta) / self.alpha)

    def llr(self, pairs: Sequence[int]) -> float:
        """The log-likelihood ratio between the best-fitting distributions with each hypothesis's Elo."""
        if not any(pairs):
            return 0.0
        counts = [count or REGULARIZER for count in pairs]
        fit = _fit_logistic if self.model == "logistic" else _fit_normalized
        chances = zip(counts, fit(counts, self.elo1), fit(counts, self.elo0), strict=True)
        return sum(count * math.log(under_h1 / under_h0) for count, under_h1, under_h0 in chances)

    def verdict(self, pairs: Sequence[int]) -> Literal["H0", "H1"] | None:
        llr = self.llr(pairs)
        return "H1" if llr >= self.upper else "H0" if llr <= self.lower else None


def _fit_logistic(counts: Sequence[float], elo: float) -> list[float]:
    mean = 1 / (1 + math.pow(10, -elo / ELO_PER_DECADE))
    return _maximum_likelihood(counts, [score - mean for score in PAIR_SCORES])


def _fit_normalized(counts: Sequence[float], elo: float) -> list[float]:
    """The likeliest distribution whose mean is `lead` standard deviations above a half.

    That condition is not linear in the chances. So it is replaced by its tangent at the latest fit, until that settles.
    """
    lead = math.sqrt(2) * elo / NORMALIZED_ELO_PER_DEVIATION
    # The first fit has only pairs lost and pairs won, in the one proportion that meets the condition.
    deviation = 0.5 / math.hypot(1, lead)
    mean = 0.5 + lead * deviation
    for _ in range(MAX_ITERATIONS):
        gradient = [(deviation + (score - mean) ** 2 / deviation) / 2 for score in PAIR_SCORES]
        chances = _maximum_likelihood(
            counts, [score - 0.5 - lead * s for score, s in zip(PAIR_SCORES, gradient, strict=True)]
        )
        before, (mean, deviation) = (mean, deviation), _mean_and_error(chances)
        if math.dist(before, (mean, deviation)) < TOLERANCE:
            break
    return chances


def _maximum_likelihood(counts: Sequence[float], offsets: Sequence[float]) -> list[float]:
    """The distribution that best explains the counts, of those in which the offsets average zero.

    By Lagrange, it is frequency / (1 + multiplier * offset), for the one multiplier that gives it that average.
    """
    terms = list(zip(counts, offsets, strict=True))
    low, high = -1 / max(offsets), -1 / min(offsets)
    for _ in range(BISECTIONS):
        multiplier = (low + high) / 2
        if sum(count * offset / (1 + multiplier * offset) for count, offset in terms) > 0:
            low = multiplier
        else:
            high = multiplier
    return [count / sum(counts) / (1 + multiplier * offset) for count, offset in terms]
