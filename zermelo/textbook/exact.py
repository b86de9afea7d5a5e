"""Sums without rounding. In floats 0.2 * 3 + 0.8 * 3 is more than 3, and would win a tie."""

import math
from fractions import Fraction
from functools import lru_cache
from numbers import Rational
from typing import Any

LARGEST_DENOMINATOR = 100_000


@lru_cache(maxsize=4096, typed=True)
def exact(number: float) -> Any:
    """The fraction that a float was written for: one tenth for `0.1`, one third for `1 / 3`. An int stays."""
    if isinstance(number, Rational) or not math.isfinite(number):
        return number
    simple = Fraction(float(number)).limit_denominator(LARGEST_DENOMINATOR)
    return simple if float(simple) == number else Fraction(str(number))


def rounded(number: float | Fraction) -> float:
    """A fraction as the nearest float, for the caller. Other types stay."""
    return float(number) if isinstance(number, Fraction) else number
