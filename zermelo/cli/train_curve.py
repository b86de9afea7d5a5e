"""`zermelo train curve` and `train chances`: fit the curves that turn scores into winning chances."""

import json
from pathlib import Path
from typing import Annotated

import typer

from engine.threads.scores import Curve
from zermelo.cli.options import MAX_SPIN, Cluster, Encoding, Jobs, Json, Nodes, Options, count_option, engine_options
from zermelo.cli.output import print_json, progress, say
from zermelo.cli.own_engine import checked_options
from zermelo.formats.output import check_output, write_whole
from zermelo.jobs import open_executor
from zermelo.training.curves.people import FORMAT_VERSION, LEAST_RATING, MOST_GAMES, NODES, Sampling, fit_people
from zermelo.training.curves.wdl import fit_self_play


def curve_command(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A PGN of people's games, with results and ratings.")],
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the fit here, as JSON.")] = None,
    least_rating: Annotated[int, typer.Option(metavar="ELO", help="Both players must have this.")] = LEAST_RATING,
    games: Annotated[int, count_option("--games", MAX_SPIN, "Use at most this many games.")] = MOST_GAMES,
    nodes: Nodes = None,
    option: Options = None,
    jobs: Jobs = 1,
    cluster: Cluster = None,
    encoding: Encoding = None,
    as_json: Json = False,
) -> None:
    """Fit the curve behind the review's verdicts: the points that people make from each of our scores."""
    options = checked_options(engine_options(None, None, option))
    if out:
        check_output(out, [file])
    sampling = Sampling(least_rating, games, nodes or NODES, options)
    with open_executor(jobs, cluster) as executor, progress("Scoring games") as advance:
        fit = fit_people(file, executor, sampling, encoding, advance)
    if out:
        write_whole(out, json.dumps({"version": FORMAT_VERSION, **fit}, indent=2).encode() + b"\n")
    if as_json:
        print_json(fit)
    else:
        say("From {positions:,} positions of {games:,} games: slope {slope:g}, upsets {upsets:.1%}.".format(**fit))


def chances_command(
    games: Annotated[Path, typer.Argument(help="A PGN of Zermelo against itself, with its scores in the comments.")],
    encoding: Encoding = None,
    as_json: Json = False,
) -> None:
    """Fit the curve behind UCI_ShowWDL and the scale of scores, print its three numbers, and check the one in use."""
    fit = fit_self_play(games, encoding)
    if as_json:
        print_json(fit)
        return
    say("From {positions:,} positions of {games:,} games:".format(**fit))
    for name in Curve._fields:
        say(f"{name.upper()} = {fit[name]:.2f}")
    for check in fit["checks"]:
        outcome = "the curve in use says {foreseen:.0%}, and {won:.0%} ± {margin:.0%} were won".format(**check)
        say(f"At {check['centipawns'] / 100:+.2f} {outcome}.")
