"""`zermelo train`: make labelled positions, and fit the network or the hand-crafted evaluation to them."""

import time
from pathlib import Path
from typing import Annotated

import typer

from engine.errors import InputError
from engine.eval.nnue.file import DEFAULT_PATH, NetworkFile, read_network
from engine.threads.machine import usable_cores
from zermelo.cli import options as flags
from zermelo.cli import train_human
from zermelo.cli.options import MAX_JOBS, MAX_NODES, count_option, engine_options
from zermelo.cli.output import note, print_json, progress, say
from zermelo.cli.train_curve import chances_command, curve_command
from zermelo.client.players import Player
from zermelo.formats.output import check_output, write_whole
from zermelo.jobs import open_executor
from zermelo.training.datagen._games import MAX_LINES
from zermelo.training.datagen.dataset import Dataset
from zermelo.training.datagen.generate import STATIC, Generation, Recipe
from zermelo.training.datagen.stockfish_file import SUFFIX
from zermelo.training.hce.fit import fit_hce
from zermelo.training.nnue.model import Growth, Model
from zermelo.training.nnue.trainer import Plan, Training

MAX_SHARDS = 1_000_000
MAX_SHARD_POSITIONS = 10_000_000
MAX_ROUNDS = 1000
WIDTH = 256

app = typer.Typer(help="Make labelled positions, and fit the network or the hand-crafted evaluation to them.")
app.command("human")(train_human.command)

Data = Annotated[list[Path], typer.Argument(help="Shards, or folders of them.")]


@app.command("generate")
def generate_command(
    folder: Annotated[Path, typer.Argument(help="Where the shards go. Those already there are kept.")],
    more_games: Annotated[list[Path] | None, typer.Argument(hidden=True, metavar="")] = None,
    teacher: Annotated[
        str, typer.Option(metavar="CMD", help="The UCI engine that labels, or a .nnue file of Stockfish 15.1 to 17.1.")
    ] = "zermelo",
    games: Annotated[
        list[Path] | None, typer.Option(metavar="PGN...", help="Begin most games from these games' positions.")
    ] = None,
    shards: Annotated[int, count_option("--shards", MAX_SHARDS, "Shards to end with.")] = 10,
    shard_size: Annotated[int, count_option("--shard-size", MAX_SHARD_POSITIONS, "Positions in each.")] = 1_000_000,
    lines: Annotated[int, count_option("--lines", MAX_LINES, "Moves of a game that are labelled in a row.")] = 1,
    proposer: Annotated[
        str | None, typer.Option(metavar="NETWORK", help="Play the games with this network, not the shipped one.")
    ] = None,
    depth: flags.Depth = None,
    nodes: flags.Nodes = None,
    seed: flags.Seed = 0,
    hash_mb: flags.Hash = None,
    option: flags.Options = None,
    jobs: flags.Jobs = 1,
    cluster: flags.Cluster = None,
    encoding: flags.Encoding = None,
    as_json: flags.Json = False,
) -> None:
    """Have a teacher label positions; an engine searches to depth 1 unless told otherwise. Run it again to go on."""
    if more_games and not games:
        raise InputError(f"there is one folder, so {more_games[0]} is one argument too many; games follow --games")
    if folder.is_file():
        raise InputError(f"{folder} is a file; name the folder for the shards before --games")
    limits = [f"{name} {value}" for name, value in (("depth", depth), ("nodes", nodes)) if value]
    labeller: Player | Path
    if not teacher.lower().endswith(SUFFIX):
        labeller, go = Player.of(teacher, engine_options(None, hash_mb, option)), f"go {' '.join(limits) or 'depth 1'}"
    elif limits or hash_mb or option:
        raise InputError("a network labels without a search, so --depth, --nodes, --hash and --option do not apply")
    else:
        labeller, go = Path(teacher).resolve(), STATIC
    recipe = Recipe(labeller, go, shard_size, lines, named_network(proposer) if proposer else None)
    files = [*(games or ()), *(more_games or ())]
    generation = Generation(recipe, folder, range(seed, seed + shards), files, encoding)
    missing, started = generation.missing, time.monotonic()
    with open_executor(jobs, cluster) as executor, progress("Shards", shards, shards - len(missing)) as advance:
        for made, _ in enumerate(generation.run(executor), 1):
            advance(status=f"{made * shard_size / (time.monotonic() - started):,.0f} positions a second")
    positions = len(missing) * shard_size
    if as_json:
        print_json({"shards": shards, "made": len(missing), "positions": positions})
    else:
        say(f"Labelled {positions:,} positions in {len(missing):,} new shards; {folder} has all {shards:,}.")


@app.command("network")
def network_command(
    data: Data,
    out: Annotated[Path, typer.Option(metavar="FILE", help="Where the network goes, with FILE.checkpoint beside it.")],
    positions: Annotated[int, count_option("--positions", MAX_NODES, "Positions to learn from.")] = 100_000_000,
    width: Annotated[
        int | None, typer.Option(metavar="N", help=f"Sums in each side's accumulator: {WIDTH} unless given.")
    ] = None,
    threat_width: Annotated[int, typer.Option(metavar="N", help="How many of them see threats and pawn pairs.")] = 0,
    king_buckets: Annotated[int | None, typer.Option(metavar="N", help="Sets of input weights: 1, 4, 8 or 16.")] = None,
    weight_step: Annotated[int | None, typer.Option(metavar="N", help="1 to 4 stores input weights in 8 bits.")] = None,
    start: Annotated[
        str | None,
        typer.Option(metavar="NETWORK", help="Go on from this network, or `default`, grown to any larger shape given."),
    ] = None,
    batch: Annotated[int, count_option("--batch", MAX_SHARD_POSITIONS, "Positions in each step.")] = 16384,
    rate: Annotated[float, typer.Option(metavar="X", help="The highest learning rate.")] = 0.001,
    threads: Annotated[int | None, count_option("--threads", MAX_JOBS, "All cores unless given.")] = None,
    seed: flags.Seed = 0,
    as_json: flags.Json = False,
) -> None:
    """Fit a network. Run it again with the same flags to go on from its checkpoint."""
    if not 0 < rate < 1:
        raise InputError(f"the rate is between 0 and 1, not {rate:g}")
    growth = Growth(width, threat_width, king_buckets, weight_step)
    if start:
        model = Model.of_file(named_network(start))
    else:
        model = Model.random(WIDTH if width is None else width, king_buckets, seed)
    model = growth.of(model, seed)
    plan = Plan(-(-positions // batch), batch, rate, seed)
    dataset = Dataset(data)
    check_output(out, [*dataset.paths, *filter(None, [start])])
    training = Training(model, dataset, plan, out, threads or usable_cores(), growth if start == "default" else None)
    if training.step:
        note(f"Going on from step {training.step:,} of {plan.steps:,}.")
    with progress("Steps", plan.steps, training.step) as advance:
        for status in training.run():
            advance()
            if status:
                figures = "loss {:.6f}, held out {:.6f}, {:,.0f} positions a second".format(*status)
                note(f"step {training.step:,} of {plan.steps:,}: {figures}")
    report(out, training.loss_before, training.held_out_loss(), as_json)


@app.command("terms")
def terms_command(
    data: Data,
    out: Annotated[Path, typer.Option(metavar="FILE", help="Where the weights go.")],
    positions: Annotated[int, count_option("--positions", MAX_SHARD_POSITIONS, "Positions to fit on.")] = 1_000_000,
    rounds: Annotated[int, count_option("--rounds", MAX_ROUNDS, "Fitting steps.")] = 3,
    seed: flags.Seed = 0,
    as_json: flags.Json = False,
) -> None:
    """Fit the weights of the hand-crafted evaluation, starting from those in use."""
    dataset = Dataset(data)
    check_output(out, dataset.paths)
    with progress("Fitting", rounds) as advance:
        start, best = fit_hce(
            dataset, positions, rounds, seed, lambda fit: advance(status=f"held-out loss {fit.held_out_loss:.6f}")
        )
    write_whole(out, best.text.encode())
    report(out, start.held_out_loss, best.held_out_loss, as_json)


app.command("chances")(chances_command)
app.command("curve")(curve_command)


def named_network(name: str) -> NetworkFile:
    return read_network(DEFAULT_PATH if name == "default" else name)


def report(out: Path, before: float, after: float, as_json: bool) -> None:
    if as_json:
        print_json({"out": str(out), "held_out_loss_before": before, "held_out_loss": after})
    else:
        say(f"Wrote {out}. The held-out loss went from {before:.6f} to {after:.6f}.")
