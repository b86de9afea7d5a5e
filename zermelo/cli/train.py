"""`zermelo train`: make labelled positions, and fit the network or the hand-written terms to them."""

import os
import time
from pathlib import Path
from statistics import fmean
from typing import Annotated

import typer

from engine.errors import InputError
from engine.eval.nnue.file import DEFAULT_PATH, NetworkFile, read_network
from zermelo.cli import train_human
from zermelo.cli.options import MAX_NODES, Cluster, Depth, Hash, Jobs, Json, Nodes, Options, engine_options, from_one_to
from zermelo.cli.output import note, print_json, progress, say, warn
from zermelo.cli.train_curve import curve_command
from zermelo.client.players import Player
from zermelo.formats.output import check_output, whole_file, write_whole
from zermelo.formats.pgn import read_games
from zermelo.formats.records import Skipped
from zermelo.jobs import open_executor
from zermelo.training.curves.wdl import fit_chances, observations
from zermelo.training.datagen._games import MAX_LINES
from zermelo.training.datagen.dataset import Dataset
from zermelo.training.datagen.generate import ByEngine, ByNetwork, Recipe, generate, missing_seeds
from zermelo.training.datagen.starts import NO_STARTS, read_starts
from zermelo.training.datagen.stockfish_file import SUFFIX
from zermelo.training.hce.fit import TermFit
from zermelo.training.nnue.checkpoint import resume, save_checkpoint
from zermelo.training.nnue.learner import Learner
from zermelo.training.nnue.model import Model
from zermelo.training.nnue.trainer import Plan, Progress, network_of, train

MAX_SHARDS = 1_000_000
MAX_SHARD_POSITIONS = 10_000_000
MAX_SEED = 2**62
MAX_ROUNDS = 1000
MAX_THREADS = 1024
WIDTH = 256
CHECKPOINT_SECONDS = 60
LOSSES_SHOWN = 100  # the last batches, whose mean is the training loss

app = typer.Typer(help="Make labelled positions, and fit the network or the hand-written terms to them.")
app.command("human")(train_human.command)

Data = Annotated[list[Path], typer.Argument(help="Shards, or folders of them.")]
Seed = Annotated[int, typer.Option(min=0, max=MAX_SEED, metavar="N", help="Where the random choices start.")]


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
    shards: Annotated[
        int, typer.Option(callback=from_one_to(MAX_SHARDS), metavar="N", help="Shards to end with.")
    ] = 10,
    shard_size: Annotated[
        int, typer.Option(callback=from_one_to(MAX_SHARD_POSITIONS), metavar="N", help="Positions in each shard.")
    ] = 1_000_000,
    lines: Annotated[
        int, typer.Option(callback=from_one_to(MAX_LINES), metavar="N", help="Positions that each search labels.")
    ] = 4,
    proposer: Annotated[
        str | None,
        typer.Option(
            metavar="NETWORK", help="Let this network, or `default`, propose the moves in place of the terms."
        ),
    ] = None,
    depth: Depth = None,
    nodes: Nodes = None,
    seed: Seed = 0,
    hash_mb: Hash = None,
    option: Options = None,
    jobs: Jobs = 1,
    cluster: Cluster = None,
    as_json: Json = False,
) -> None:
    """Have a teacher label positions; an engine searches to depth 1 unless told otherwise. Run it again to go on."""
    if more_games and not games:
        raise InputError(f"there is one folder, so {more_games[0]} is one argument too many; games follow --games")
    if folder.is_file():
        raise InputError(f"{folder} is a file; name the folder for the shards before --games")
    limits = [f"{name} {value}" for name, value in (("depth", depth), ("nodes", nodes)) if value]
    labeller: ByEngine | ByNetwork
    if not teacher.lower().endswith(SUFFIX):
        player = Player.of(teacher, engine_options(None, hash_mb, option))
        labeller = ByEngine(player, " ".join(["go", *(limits or ["depth 1"])]), lines)
    elif limits or hash_mb or option:
        raise InputError("a network labels without a search, so --depth, --nodes, --hash and --option do not apply")
    else:
        labeller = ByNetwork(Path(teacher).resolve())
    recipe = Recipe(labeller, shard_size, named_network(proposer) if proposer else None)
    folder.mkdir(parents=True, exist_ok=True)
    missing = missing_seeds(folder, range(seed, seed + shards), warn)
    starts = read_starts([*games, *(more_games or ())], warn) if games and missing else NO_STARTS
    started = time.monotonic()
    with open_executor(jobs, cluster) as executor, progress("Shards", shards, shards - len(missing)) as advance:
        for made, _ in enumerate(generate(executor, recipe, folder, missing, starts), 1):
            advance(status=f"{made * shard_size / (time.monotonic() - started):,.0f} positions a second")
    positions = len(missing) * shard_size
    if as_json:
        print_json({"shards": shards, "made": len(missing), "positions": positions})
    else:
        say(f"Labelled {positions:,} positions in {len(missing):,} new shards; {folder} has all {shards:,}.")


@app.command("network")
def network_command(
    data: Data,
    out: Annotated[
        Path, typer.Option(metavar="FILE", help="Where the network goes; FILE.checkpoint is kept beside it.")
    ],
    positions: Annotated[
        int, typer.Option(callback=from_one_to(MAX_NODES), metavar="N", help="Positions to learn from, with repeats.")
    ] = 100_000_000,
    width: Annotated[
        int | None, typer.Option(metavar="N", help=f"Sums in each side's accumulator: {WIDTH} unless given.")
    ] = None,
    king_buckets: Annotated[
        int | None,
        typer.Option("--king-buckets", "--regions", metavar="N", help="Sets of input weights: 1, 4, 8 or 16."),
    ] = None,
    start: Annotated[
        str | None,
        typer.Option(metavar="NETWORK", help="Go on from this network, or `default`, grown to any larger shape given."),
    ] = None,
    batch: Annotated[
        int, typer.Option(callback=from_one_to(MAX_SHARD_POSITIONS), metavar="N", help="Positions in each step.")
    ] = 16384,
    rate: Annotated[float, typer.Option(metavar="X", help="The highest learning rate.")] = 0.001,
    threads: Annotated[
        int | None, typer.Option(callback=from_one_to(MAX_THREADS), metavar="N", help="All cores unless given.")
    ] = None,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Fit a network. Run it again with the same flags to go on from its checkpoint."""
    if not 0 < rate < 1:
        raise InputError(f"the rate is between 0 and 1, not {rate:g}")
    if start:
        model = Model.of_file(named_network(start)).grown(width, king_buckets, seed)
    else:
        model = Model.random(WIDTH if width is None else width, king_buckets, seed)
    plan, threads = Plan(-(-positions // batch), batch, rate, seed), threads or os.cpu_count() or 1
    dataset = Dataset(data, warn)
    check_output(out, [*dataset.paths, *filter(None, [start])])
    checkpoint = out.with_name(out.name + ".checkpoint")
    run = Progress(Learner(model, batch, threads))
    before = run.learner.loss(dataset.held_out)
    if checkpoint.exists():
        run = resume(checkpoint, model, plan, threads)
        note(f"Going on from step {run.step:,} of {plan.steps:,}.")
    with progress("Steps", plan.steps, run.step) as advance:
        losses, saved = [], time.monotonic()
        for batch_loss in train(run, plan, dataset):
            losses.append(batch_loss)
            advance()
            if (seconds := time.monotonic() - saved) > CHECKPOINT_SECONDS or run.step == plan.steps:
                save_checkpoint(checkpoint, run, plan)
                note(
                    f"step {run.step:,} of {plan.steps:,}: loss {fmean(losses[-LOSSES_SHOWN:]):.6f}, held out "
                    f"{run.learner.loss(dataset.held_out):.6f}, {len(losses) * batch / seconds:,.0f} positions a second"
                )
                losses, saved = [], time.monotonic()
    write_whole(out, network_of(run.learner, dataset).encode())
    report(out, before, run.learner.loss(dataset.held_out), as_json)


@app.command("terms")
def terms_command(
    data: Data,
    out: Annotated[Path, typer.Option(metavar="FILE", help="Where the weights go.")],
    positions: Annotated[
        int, typer.Option(callback=from_one_to(MAX_SHARD_POSITIONS), metavar="N", help="Positions to fit on.")
    ] = 1_000_000,
    rounds: Annotated[int, typer.Option(callback=from_one_to(MAX_ROUNDS), metavar="N", help="Fitting steps.")] = 3,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Fit the weights of the hand-written terms, starting from those in use."""
    dataset = Dataset(data, warn)
    check_output(out, dataset.paths)
    fitting = TermFit(dataset, positions, seed).rounds(rounds)
    start = best = last = next(fitting)
    with progress("Fitting", rounds) as advance:
        for last in fitting:
            best = last if last.held_out_loss < best.held_out_loss else best
            advance(status=f"held-out loss {last.held_out_loss:.6f}")
    if best is not last:
        kept = f"those of round {best.number}" if best.number else "the weights in use, unchanged"
        warn(
            f"the last round's weights are no better on held-out data (loss {last.held_out_loss:.6f} against "
            f"{best.held_out_loss:.6f}), so {out} gets {kept}; more positions may help"
        )
    with whole_file(out) as file:
        file.write(best.text)
    report(out, start.held_out_loss, best.held_out_loss, as_json)


@app.command("chances")
def chances_command(
    games: Annotated[Path, typer.Argument(help="A PGN of Zermelo against itself, with its scores in the comments.")],
    as_json: Json = False,
) -> None:
    """Fit the model behind UCI_ShowWDL and the scale of scores, and print its three numbers."""
    observed, count = [], 0
    for record in read_games(games):
        if isinstance(record, Skipped):
            warn(str(record))
        else:
            observed += list(observations(record.game))
            count += 1
    fitted = fit_chances(observed)._asdict()
    if as_json:
        print_json({**fitted, "games": count, "positions": len(observed)})
        return
    say(f"From {len(observed):,} positions of {count:,} games:")
    for name, number in fitted.items():
        say(f"{name.upper()} = {number:.2f}")


app.command("curve")(curve_command)


def named_network(name: str) -> NetworkFile:
    return read_network(DEFAULT_PATH if name == "default" else name)


def report(out: Path, before: float, after: float, as_json: bool) -> None:
    if as_json:
        print_json({"out": str(out), "held_out_loss_before": before, "held_out_loss": after})
    else:
        say(f"Wrote {out}. The held-out loss went from {before:.6f} to {after:.6f}.")
