"""A tuning run from start to end: beginning or resuming it, playing its trials, and saving it."""

import dataclasses
import functools
import itertools
import logging
import time
from collections.abc import Generator, Iterable, Iterator, Mapping
from concurrent.futures import Executor
from contextlib import closing
from pathlib import Path
from typing import Any, cast

from engine.interrupts import interrupts_deferred
from engine.search.tunables import DEFAULTS, TUNABLES
from engine.searcher import Option, Searcher
from zermelo.formats.output import check_output
from zermelo.jobs import stream
from zermelo.jobs.dependencies import check_same
from zermelo.match.openings import Start
from zermelo.tune import plot, spsa
from zermelo.tune.run import Run, Settings, choose_tunables, read_run
from zermelo.tune.trials import play_pair

logger = logging.getLogger(__name__)

DEFAULT_GAMES = 20_000
DEFAULT_NODES = 10_000
SECONDS_BETWEEN_SAVES = 15
# With more values than this, two trials are never the same.
MOST_VALUES_TO_REPEAT = 50


class Tuner:
    """Begins a run at `path`, or resumes the one that is there. Call `prepare`, then iterate over `play`.

    `options` are tunables' first values and UCI options. `asked` are fields of `Settings`.
    """

    def __init__(
        self,
        path: Path,
        page: Path | None = None,
        games: int | None = None,
        only: Iterable[str] = (),
        skip: Iterable[str] = (),
        options: Mapping[str, str] | None = None,
        **asked: Any,
    ) -> None:
        self.path, self.page = path, page or path.with_name(f"{path.stem}.html")
        saved = read_run(path) if path.is_file() else None
        defaults = Settings(dict(DEFAULTS), [], {}, DEFAULT_NODES, None, None, 1, spsa.DEFAULT_STEP, 0)
        settings = _with_options(dataclasses.replace(saved.settings if saved else defaults, **asked), options or {})
        if only or skip or not saved:
            settings = dataclasses.replace(settings, tuned=choose_tunables(only, skip, settings))
        settings = dataclasses.replace(settings, rate=settings.rate or spsa.default_rate(len(settings.tuned)))
        dependencies = settings.dependencies()
        if saved:
            advice = "leave out the settings that differ and give its files again, or start a new run in another file"
            check_same(saved.dependencies or saved.settings.dependencies(), dependencies, path, advice)
        run = saved or Run(settings, DEFAULT_GAMES, {name: settings.start[name] for name in settings.tuned})
        self.run = dataclasses.replace(run, settings=settings, games=games or run.games, dependencies=dependencies)
        inputs = [settings.openings] if settings.openings else []
        check_output(path, inputs)
        check_output(self.page, [path, *inputs])
        plot.check_page(self.page)
        # Without a file, each worker plays a random opening for its trial.
        self._starts: Iterator[Start | None] = itertools.repeat(None)
        if settings.openings:
            starts = settings.book.draw((self.run.games + 1) // 2, distinct=bool(settings.nodes))
            self._starts = itertools.chain([next(starts)], starts)

    @property
    def played(self) -> int:
        return self.run.played

    def summary(self) -> str:
        return f"{len(self.run.values)} values at {self.run.settings.limits}"

    def prepare(self, executor: Executor) -> None:
        self._save()

    def play(self, executor: Executor) -> Generator[spsa.Trial, None, None]:
        """Yield each further trial once it has been learnt from. Each is proposed as a worker comes to need it."""
        run, warned = self.run, False
        numbered = itertools.islice(enumerate(self._starts), run.played // 2, (run.games + 1) // 2)
        trials = ((spsa.propose(run, pair), start) for pair, start in numbered)
        try:
            with closing(stream(executor, functools.partial(play_pair, run.settings), trials)) as results:
                for trial, lead, digest in results:
                    is_repeat = digest in run.seen
                    with interrupts_deferred():
                        spsa.learn(run, trial, 0 if is_repeat else lead)
                        run.repeated += 2 * is_repeat
                        if run.settings.nodes and len(run.values) <= MOST_VALUES_TO_REPEAT:
                            run.seen[digest] = None
                    if is_repeat and not warned:
                        logger.warning("some trials repeat earlier ones exactly, and move no value; give more openings")
                        warned = True
                    if time.monotonic() - self._saved_at >= SECONDS_BETWEEN_SAVES:
                        self._save()
                    yield trial
        finally:
            self._save()

    def as_json(self) -> dict[str, object]:
        run = self.run
        start = {name: run.settings.start[name] for name in run.values}
        counts = {"games": run.played, "repeated": run.repeated}
        return {"values": run.rounded, "start": start, **counts, "plot": str(self.page)}

    def _save(self) -> None:
        self.run.save(self.path)
        plot.write_page(self.page, self.run)
        self._saved_at = time.monotonic()


def _with_options(settings: Settings, assignments: Mapping[str, str]) -> Settings:
    """Tunables go to `start`. UCI options are tried here, so that no worker fails on them."""
    start, options, searcher = dict(settings.start), dict(settings.options), Searcher()
    for name, value in assignments.items():
        if (key := name.lower()) in TUNABLES:
            start[key] = cast(int, Option(key, "spin", *TUNABLES[key][:3]).parse(value))
        else:
            searcher.set_option(name, value)
            options[searcher.option(name).name] = value
    return dataclasses.replace(settings, start=start, options=options)
