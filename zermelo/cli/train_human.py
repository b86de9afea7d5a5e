"""`zermelo train human`: fit the model of people's moves to rated games."""

from collections import deque
from functools import reduce
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from engine._eval import Evaluator
from engine.errors import InputError
from engine.eval.nnue.loading import load_network, usable_kernel
from engine.human.file import CREDIT_BYTES, ModelFile, Widths
from zermelo.cli.options import MAX_NODES, Json, from_one_to
from zermelo.cli.output import note, print_json, progress, say, warn
from zermelo.formats.output import check_output, write_whole
from zermelo.formats.records import Skipped
from zermelo.training.human.games import RatedGame, read_rated_games
from zermelo.training.human.learner import Fit, Learner
from zermelo.training.human.lessons import Lessons
from zermelo.training.human.openings import count_openings
from zermelo.training.human.trainer import measure, train

WIDTHS = Widths(position=256, move=128, hidden=64)
MAX_PASSES = 100
MAX_SEED = 2**62
TESTED_POSITIONS = 20_000
STEPS_SHOWN = 100  # the last steps, over which the progress bar's figure is taken
MOST_SKIPS_NAMED = 20


def command(
    games: Annotated[list[Path], typer.Argument(metavar="PGN...", help="Games with WhiteElo and BlackElo tags.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="Where the model goes.")],
    other_scale: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="PGN", help="More games, whose ratings are on a scale of their own. Repeat for each file."
        ),
    ] = None,
    positions: Annotated[
        int | None, typer.Option(callback=from_one_to(MAX_NODES), metavar="N", help="Learn from at most this many.")
    ] = None,
    passes: Annotated[
        int, typer.Option(callback=from_one_to(MAX_PASSES), metavar="N", help="Times through the main games.")
    ] = 1,
    credit: Annotated[str, typer.Option(metavar="TEXT", help="Whose games they are, to be kept in the file.")] = "",
    seed: Annotated[int, typer.Option(min=0, max=MAX_SEED, metavar="N", help="Where the random choices start.")] = 0,
    as_json: Json = False,
) -> None:
    """Fit the model of people's moves. One game in twenty is held out, to test it on."""
    if len(credit.encode(errors="replace")) > CREDIT_BYTES or not credit.isprintable():
        raise InputError(f"the credit is one line of at most {CREDIT_BYTES} bytes")
    check_output(out, [*games, *(other_scale or ())])
    skipped: list[int] = []
    scales = [_read(paths, skipped) for paths in [games, *([path] for path in other_scale or ())]]
    lessons = Lessons(scales, Evaluator(load_network("", usable_kernel(warn))))
    dice = np.random.default_rng(seed)
    learner = Learner(WIDTHS, lessons.pool_terms, dice)
    course = lessons.course(positions, passes, dice)
    note(f"Learning from {len(course):,} positions.")
    recent: deque[Fit] = deque(maxlen=STEPS_SHOWN)
    with progress("Positions", len(course)) as advance:
        for step in train(learner, lessons, course, dice):
            recent.append(step)
            fit = reduce(Fit.plus, recent)
            advance(step.positions, status=f"{fit.foreseen / fit.positions:.1%} foreseen")
    repertoire = count_openings(game for game in scales[0] if game.speed == lessons.speed)
    write_whole(out, ModelFile(WIDTHS, lessons.ratings(), credit, learner.rounded(), repertoire).encode())
    fit = measure(learner, lessons, lessons.test(TESTED_POSITIONS, dice))
    share = fit.foreseen / fit.positions if fit.positions else None
    count = sum(map(len, scales))
    if as_json:
        held_out = {"held_out_positions": fit.positions, "held_out_foreseen": share}
        print_json({"out": str(out), "games": count, "skipped": sum(skipped), "positions": len(course), **held_out})
        return
    say(f"Wrote {out}, from {len(course):,} positions of {count:,} games; {sum(skipped):,} games were skipped.")
    if share is None:
        say("There were too few games to test it on any.")
    else:
        say(f"Its likeliest move was played in {share:.1%} of {fit.positions:,} held-out positions.")


def _read(paths: list[Path], skipped: list[int]) -> list[RatedGame]:
    """The files' games. The number that each file skipped is added to `skipped`."""
    games = []
    for path in paths:
        skipped.append(0)
        for game in read_rated_games(path):
            if not isinstance(game, Skipped):
                games.append(game)
                continue
            skipped[-1] += 1
            if skipped[-1] <= MOST_SKIPS_NAMED:
                warn(str(game))
        if skipped[-1] > MOST_SKIPS_NAMED:
            warn(f"{path}: {skipped[-1] - MOST_SKIPS_NAMED:,} more games were skipped")
    return games
