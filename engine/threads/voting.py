"""Which line a search on several threads gives, when the threads disagree."""

from collections import Counter

from engine.threads._worker import PROVEN_SCORE
from engine.threads.lines import PvLine

# What the lowest score counts in a vote, in the search's units. The larger it is, the less scores matter beside depths.
LOWEST_VOTE = 15


def elect(leader: PvLine, helpers: list[PvLine]) -> PvLine:
    """Each thread votes for its move, by its depth times its score above the lowest. A proof needs no vote."""
    lines = [leader, *(line for line in helpers if not line.bound and line.score > -PROVEN_SCORE)]
    highest = max(lines, key=lambda line: line.score)
    if highest.score >= PROVEN_SCORE:
        return highest
    if leader.score <= -PROVEN_SCORE:
        return leader
    lowest = min(line.score for line in lines)
    votes = Counter[int]()
    for line in lines:
        votes[line.moves[0]] += line.depth * (line.score - lowest + LOWEST_VOTE)
    return max(lines, key=lambda line: (votes[line.moves[0]], line.depth))
