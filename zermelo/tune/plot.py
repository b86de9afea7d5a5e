"""A page with one small chart for each value of a tuning run."""

import re
from pathlib import Path

import jinja2

from engine.errors import InputError
from engine.search.tunables import TUNABLES
from zermelo.formats.output import write_whole
from zermelo.tune.run import Run, range_of

WIDTH, HEIGHT = 240, 100
_OUR_PAGE = re.compile(rb"<!doctype html>\n(?:<[^>]*>\n)*<title>Zermelo: tuning, \d+ games</title>")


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
    start = run.settings.start
    games, *tracks = zip([0, *(start[name] for name in run.values)], *run.history, run.snapshot(), strict=True)
    moves = {
        name: [(value - start[name]) / range_of(name) for value in track]
        for name, track in zip(run.values, tracks, strict=True)
    }
    reach = max(0.01, *(abs(share) for shares in moves.values() for share in shares))
    charts = {
        name: " ".join(
            f"{WIDTH * played / max(1, run.played):.1f},{HEIGHT / 2 * (1 - share / reach):.1f}"
            for played, share in zip(games, moves[name], strict=True)
        )
        for name in sorted(moves, key=lambda name: -abs(run.moved(name)))
    }
    environment = jinja2.Environment(loader=jinja2.PackageLoader(__package__, "."), autoescape=True)
    page = environment.get_template("plot.html")
    return page.render(run=run, charts=charts, reach=reach, tunables=TUNABLES, width=WIDTH, height=HEIGHT)
