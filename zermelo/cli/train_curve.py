"""`zermelo train curve`: fits the curve that turns scores into people's winning chances."""

import json
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Annotated

import typer

from zermelo.cli.options import MAX_SPIN, Cluster, Jobs, Json, Nodes, Options, engine_options, from_one_to, search_limit
from zermelo.cli.output import print_json, progress, say, warn
from zermelo.cli.own_engine import checked_options
from zermelo.formats.output import check_output, whole_file
from zermelo.formats.pgn import read_game_texts
from zermelo.formats.records import Skipped
from zermelo.jobs import open_executor, stream
from zermelo.training.curves.people import (
    FORMAT_VERSION,
    LEAST_RATING,
    LIMIT,
    Observation,
    fit_curve,
    is_rated_from,
    observe,
)


def curve_command(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A PGN of people's games, with results and ratings.")],
    out: Annotated[Path | None, typer.Option("--out", metavar="FILE", help="Write the curve here.")] = None,
    least_rating: Annotated[
        int, typer.Option("--least-rating", metavar="ELO", help="Use the games in which both players have this.")
    ] = LEAST_RATING,
    games: Annotated[
        int, typer.Option("--games", callback=from_one_to(MAX_SPIN), metavar="N", help="Use at most this many games.")
    ] = 2000,
    nodes: Nodes = None,
    option: Options = None,
    jobs: Jobs = 1,
    cluster: Cluster = None,
    as_json: Json = False,
) -> None:
    """Fit the curve behind the review's verdicts: the points that people make from each of our scores."""
    options = checked_options(engine_options(None, None, option))
    if out:
        check_output(out, [file])
    job = partial(observe, limit=search_limit(None, nodes, None, LIMIT), options=options)
    texts = islice((text for text in read_game_texts(file) if is_rated_from(text, least_rating)), games)
    observed: list[Observation] = []
    used = 0
    with open_executor(jobs, cluster) as executor, progress("Scoring games") as advance:
        for result in stream(executor, job, texts):
            advance()
            if isinstance(result, Skipped):
                warn(str(result))
            elif result:
                observed += result
                used += 1
    curve = fit_curve(observed)
    fitted = {**curve._asdict(), "least_rating": least_rating, "games": used, "positions": len(observed)}
    if out:
        with whole_file(out) as written:
            written.write(json.dumps({"version": FORMAT_VERSION, **fitted}, indent=2) + "\n")
    if as_json:
        print_json(fitted)
    else:
        say(f"From {len(observed):,} positions of {used:,} games: slope {curve.slope:g}, upsets {curve.upsets:.1%}.")
