"""A small dice game, like blackjack with one die."""

from dataclasses import dataclass, replace

from zermelo.textbook.game import Player

SIDES = 4
LIMIT = 4


@dataclass(frozen=True)
class Dice:
    """Max rolls a four-sided die as often as they dare, adding up the throws, and then holds. Then Min does.

    A total above four loses at once. Otherwise the higher total wins.
    """

    max_total: int = 0
    min_total: int = 0
    roller: Player = Player.MAX
    die_in_the_air: bool = False
    both_held: bool = False

    @property
    def turn(self) -> Player:
        return Player.CHANCE if self.die_in_the_air else self.roller

    def moves(self) -> list[str]:
        if self.both_held or max(self.max_total, self.min_total) > LIMIT:
            return []
        return [str(face) for face in range(1, SIDES + 1)] if self.die_in_the_air else ["roll", "hold"]

    def play(self, move: str) -> "Dice":
        if move == "roll":
            return replace(self, die_in_the_air=True)
        if move == "hold":
            return replace(self, roller=Player.MIN, both_held=self.roller == Player.MIN)
        if self.roller == Player.MAX:
            return replace(self, max_total=self.max_total + int(move), die_in_the_air=False)
        return replace(self, min_total=self.min_total + int(move), die_in_the_air=False)

    def probability(self, move: str) -> float:
        return 1 / SIDES

    def score(self) -> float:
        """1 for a win, -1 for a loss, 0 for a tie. Until then, a fraction for the lead."""
        lead = self.max_total - self.min_total
        if max(self.max_total, self.min_total) > LIMIT:
            return self.roller.opponent.value
        if self.both_held:
            return (lead > 0) - (lead < 0)
        return lead / (LIMIT + 1)

    def __str__(self) -> str:
        return f"Max {self.max_total}\nMin {self.min_total}"
