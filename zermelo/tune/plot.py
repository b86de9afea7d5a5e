"""A page with one small chart for each value of a tuning run."""

import re
from pathlib import Path
from typing import NamedTuple

import jinja2

from engine.errors import InputError
from engine.search.tunables import TUNABLES
from zermelo.formats.output import write_whole
from zermelo.tune.run import Run, range_of

WIDTH, HEIGHT = 240, 100
_OUR_PAGE = re.compile(rb"<!doctype html>\n(?:<[^>]*>\n)*<title>Zermelo: tuning, \d+ games</title>")


class _Chart(NamedTuple):
    name: str
    start: int
    value: int
    moved: float
    """As a share of the range."""
    reach: float
    points: str


def check_page(path: Path) -> None:
    """Refuse to write over a file that is not such a page."""
    if path.is_file():
        with path.open("rb") as file:
            if not _OUR_PAGE.match(file.read(500)):
                raise InputError(f"cannot write {path}: it is not a page of a tuning run; name another with --plot")


def write_page(path: Path, run: Run) -> None:
    check_page(path)
    write_whole(path, _render(run).encode())


def _render(run: Run) -> str:
    """All charts have one scale, as shares of their ranges, so that real movement stands out from noise."""
    settings = run.settings
    rows = [[0, *(settings.start[name] for name in settings.tuned)], *run.history, run.snapshot()]
    games, *tracks = zip(*rows, strict=True)
    ranges = list(map(range_of, settings.tuned))
    moves = [[(value - track[0]) / size for value in track] for track, size in zip(tracks, ranges, strict=True)]
    reach = max(0.01, *(abs(share) for shares in moves for share in shares))
    charts = []
    for name, size, shares in zip(settings.tuned, ranges, moves, strict=True):
        points = (
            f"{WIDTH * played / max(1, run.played):.1f},{HEIGHT / 2 * (1 - share / reach):.1f}"
            for played, share in zip(games, shares, strict=True)
        )
        charts.append(_Chart(name, settings.start[name], run.rounded[name], shares[-1], reach * size, " ".join(points)))
    charts.sort(key=lambda chart: -abs(chart.moved))
    environment = jinja2.Environment(loader=jinja2.PackageLoader(__package__, "."), autoescape=True)
    page = environment.get_template("plot.html")
    return page.render(run=run, charts=charts, reach=reach, tunables=TUNABLES, width=WIDTH, height=HEIGHT)
