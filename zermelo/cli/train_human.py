"""`zermelo train human`: fit the model of people's moves to rated games."""

from pathlib import Path
from typing import Annotated

import typer

from zermelo.cli.options import MAX_NODES, Encoding, Json, Seed, count_option
from zermelo.cli.output import note, print_json, progress, say
from zermelo.training.human.trainer import Plan, Training

MAX_PASSES = 100


def command(
    games: Annotated[list[Path], typer.Argument(metavar="PGN...", help="Games with WhiteElo and BlackElo tags.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="Where the model goes.")],
    other_scale: Annotated[
        list[Path] | None, typer.Option(metavar="PGN", help="More games, rated on another scale. Repeat for each file.")
    ] = None,
    positions: Annotated[int | None, count_option("--positions", MAX_NODES, "Learn from at most this many.")] = None,
    passes: Annotated[int, count_option("--passes", MAX_PASSES, "Times through the main games.")] = 1,
    credit: Annotated[str, typer.Option(metavar="TEXT", help="Whose games they are, to be kept in the file.")] = "",
    seed: Seed = 0,
    encoding: Encoding = None,
    as_json: Json = False,
) -> None:
    """Fit the model of people's moves, holding out one game in twenty to test it. If stopped, run it again to go on."""
    scales = [games, *([path] for path in other_scale or ())]
    training = Training(scales, out, Plan(positions, passes, seed, credit), encoding)
    resumed = f", going on after {training.done:,}" if training.done else ""
    note(f"Learning from {training.positions:,} positions{resumed}.")
    with progress("Positions", training.positions, training.done) as advance:
        report = training.run(lambda count, accuracy: advance(count, status=f"{accuracy:.1%} predicted"))
    if as_json:
        print_json({"out": str(out), **report._asdict()})
        return
    count, skipped, learnt, tested, accuracy = report
    say(f"Wrote {out}, from {learnt:,} positions of {count:,} games; {skipped:,} games were skipped.")
    if accuracy is None:
        say("There were too few games to test it on any.")
    else:
        say(f"Its likeliest move was played in {accuracy:.1%} of {tested:,} held-out positions.")
