"""What a search reports."""

from typing import Literal, NamedTuple

from engine.threads import scores


class PvLine(NamedTuple):
    """A line of play with its score for the side to move, and the search's totals when it was reported."""

    depth: int
    selective_depth: int
    score: int  # in the search's own units
    bound: Literal["lower", "upper"] | None
    moves: list[int]  # empty only when there is no move to search
    nodes: int = 0
    seconds: float = 0.0
    permille_full: int = 0
    tablebase_hits: int = 0

    @property
    def mate(self) -> int | None:
        """Moves to mate, negative when being mated and 0 when mated. A bound claims no mate: its line is not whole."""
        return None if self.bound else scores.moves_to_mate(self.score)

    @property
    def centipawns(self) -> int:
        return scores.centipawns(self.score)

    @property
    def nodes_per_second(self) -> int:
        return int(self.nodes / self.seconds) if self.seconds else 0
