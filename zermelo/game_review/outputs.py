"""The files that a review writes, and its JSON. Games are written as they come, so memory does not grow with them."""

import json
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from pathlib import Path
from typing import TextIO

from zermelo.formats.output import check_output, whole_file, write_errors
from zermelo.formats.records import Skipped
from zermelo.game_review.annotation import annotated_pgn
from zermelo.game_review.as_json import game_json
from zermelo.game_review.page import PageWriter
from zermelo.game_review.player import PlayerReport, PlayerTally
from zermelo.game_review.puzzles import puzzles_pgn
from zermelo.game_review.report import ReviewedGame


class Outputs(ExitStack):
    """Give it each game, and call `finish`. Files appear, and the JSON goes to stdout, when the block ends well."""

    def __init__(
        self,
        source: Path,
        player: str | None = None,
        *,
        html: Path | None = None,
        pgn: Path | None = None,
        puzzles: Path | None = None,
        as_json: bool = False,
        encoding: str | None = None,
    ) -> None:
        super().__init__()
        self.paths = [path for path in (html, pgn, puzzles) if path]
        for index, path in enumerate(self.paths):
            check_output(path, [source, *self.paths[index + 1 :]])
        self.reviewed = self.skipped = 0
        self._player, self._tally = player, PlayerTally(player) if player else None
        self._json = self.enter_context(_held(None)) if as_json else None
        page, self._pgn, self._puzzles = (
            self.enter_context(_held(path)) if path else None for path in (html, pgn, puzzles)
        )
        self._page = PageWriter(page, source, player, encoding) if page else None
        if self._json:
            self._json.write('{"games": [')

    def add(self, game: ReviewedGame | Skipped) -> None:
        if self._page:
            self._page.add(game)
        if isinstance(game, Skipped):
            self.skipped += 1
            return
        if self._json:
            self._json.write((", " if self.reviewed else "") + json.dumps(game_json(game)))
        if self._pgn:
            self._pgn.write(annotated_pgn(game))
        if self._puzzles:
            self._puzzles.write(puzzles_pgn(game, self._player))
        if self._tally:
            self._tally.add(game)
        self.reviewed += 1

    def finish(self) -> PlayerReport | None:
        """Gives the player's report, if there is a player."""
        report = self._tally.report() if self._tally else None
        if self._page:
            self._page.finish(report)
        if self._json:
            player = f', "player": {json.dumps(report)}' if report else ""
            self._json.write(f'], "reviewed": {self.reviewed}, "skipped": {self.skipped}{player}}}\n')
        return report


@contextmanager
def _held(path: Path | None) -> Iterator[TextIO]:
    """What goes to a file, or else to stdout, when the block ends well.

    Until then it is on disk without a name, so that not even `kill -9` leaves half of it.
    """
    with (
        write_errors(path or "the JSON"),
        tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace", newline="\n") as held,
    ):
        yield held
        held.seek(0)
        target: AbstractContextManager[TextIO] = whole_file(path) if path else nullcontext(sys.stdout)
        with target as stream:
            shutil.copyfileobj(held, stream)
