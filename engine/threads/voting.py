"""Which line a search on several threads gives, when the threads disagree."""

from collections import Counter
from typing import TYPE_CHECKING

from engine.threads._worker import PROVEN_SCORE

if TYPE_CHECKING:
    from engine.threads._worker import _Variation

# What the lowest score counts in a vote, in the search's units. The larger it is, the less scores matter beside depths.
LOWEST_VOTE = 15


def elect(leader: "_Variation", helpers: "list[_Variation]") -> "_Variation":
    """Each thread votes for its move, by its depth times its score above the lowest. A proof needs no vote."""
    lines = [leader, *(line for line in helpers if not line[3] and line[2] > -PROVEN_SCORE)]
    highest = max(lines, key=lambda line: line[2])
    if highest[2] >= PROVEN_SCORE:
        return highest
    if leader[2] <= -PROVEN_SCORE:
        return leader
    lowest = min(score for _, _, score, _, _ in lines)
    votes = Counter[int]()
    for depth, _, score, _, moves in lines:
        votes[moves[0]] += depth * (score - lowest + LOWEST_VOTE)
    return max(lines, key=lambda line: (votes[line[4][0]], line[0]))
