"""How much of the clock one move gets."""

from collections.abc import Mapping

# Seconds that are never planned for. A busy machine can hold a process up for this long, however short its search.
CUSHION = 0.3
# With next to nothing on the clock, the cushion would eat the whole plan: this share of what is left is still used.
LEAST_SHARE = 0.15


def budget(
    time_left: float, increment: float, moves_to_go: int | None, overhead: float, tunables: Mapping[str, int]
) -> tuple[float, float]:
    """The soft and the hard limit, in seconds. The increment comes after the move, so it never raises the ceiling."""
    horizon = tunables["clock_horizon"]
    moves = min(moves_to_go, horizon) if moves_to_go and moves_to_go > 0 else horizon
    usable = max(0.0, time_left - overhead)
    planned = usable - CUSHION + (max(0.0, increment) - overhead) * (moves - 1)
    share = max(planned, usable * LEAST_SHARE) / moves
    most = min(usable * tunables["clock_most_percent"] / 100, max(usable - CUSHION, usable * LEAST_SHARE))
    hard = min(share * tunables["clock_hard_percent"] / 100, most)
    return min(share * tunables["clock_soft_percent"] / 100, hard), hard
