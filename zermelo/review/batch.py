"""Many games through an executor: each into the journal as it is finished, and out in the file's order."""

from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Executor
from contextlib import closing
from functools import partial

from zermelo.formats.pgn_tokens import GameText
from zermelo.formats.records import Skipped
from zermelo.jobs import stream
from zermelo.review.journal import Journal
from zermelo.review.report import Findings, ReviewedGame

Review = Callable[..., ReviewedGame | Skipped]  # `review_text`, with its settings given


def review_all(
    texts: Iterable[GameText], review: Review, executor: Executor, journal: Journal, *, resume: bool
) -> Generator[ReviewedGame | Skipped, None, None]:
    tasks = ((index, text, journal.find(text) if resume else None) for index, text in enumerate(texts))
    early: dict[int, ReviewedGame | Skipped] = {}
    due = 0
    # Taken as completed, so that a game that waits behind a longer one is not lost with it.
    with closing(stream(executor, partial(_numbered, review), tasks, ordered=False)) as results:
        for index, was_searched, game in results:
            if was_searched and isinstance(game, ReviewedGame):
                journal.keep(game.source, game.report.findings)
            early[index] = game
            while due in early:
                yield early.pop(due)
                due += 1


def _numbered(review: Review, task: tuple[int, GameText, Findings | None]) -> tuple[int, bool, ReviewedGame | Skipped]:
    index, text, known = task
    return index, known is None, review(text, known=known)
