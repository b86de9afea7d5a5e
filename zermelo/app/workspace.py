"""What the app is opened on: a library, the engine's options, and perhaps the games of one file."""

from dataclasses import dataclass, field

from chess.engine import ConfigMapping, Limit

from engine.human.levels import DEFAULT_ELO
from zermelo.api import Engine
from zermelo.formats.records import Skipped
from zermelo.game_review.player import colour_of
from zermelo.game_review.report import ReviewedGame
from zermelo.game_review.reviewer import DEFAULT_LIMIT
from zermelo.library.games import Library


@dataclass
class ServedFile:
    """The games that `review --serve` has just reviewed. The page opens on them."""

    name: str
    player: str | None = None
    rating: int | None = None  # in place of the tags'
    ids: list[int] = field(default_factory=list)


@dataclass(frozen=True)
class Workspace:
    library: Library
    options: ConfigMapping = field(default_factory=dict)
    review_limit: Limit = field(default_factory=lambda: DEFAULT_LIMIT)
    served: ServedFile | None = None

    def new_engine(self) -> Engine:
        engine = Engine()
        engine.configure(self.options)
        return engine

    def add_served(self, game: ReviewedGame | Skipped) -> None:
        assert self.served
        if isinstance(game, Skipped):
            return
        game_id, side = self.library.add_reviewed(game), colour_of(self.served.player, game.game.headers)
        if side is not None:
            self.library.set_side(game_id, side)
            self.served.player = game.player(side)  # as the file spells it
        self.served.ids.append(game_id)

    def rating(self) -> int:
        """The player's: as they set it, or else as in their latest game that has one."""
        return (self.served and self.served.rating) or self.library.rating() or DEFAULT_ELO
