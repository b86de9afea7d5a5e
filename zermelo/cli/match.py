"""`zermelo match`: two UCI engines play each other."""

import contextlib
import itertools
import math
import shlex
import time
from collections.abc import Collection, Iterable, Iterator
from concurrent.futures import BrokenExecutor
from pathlib import Path

import typer

from engine.errors import InputError
from engine.interrupts import interrupts_deferred
from zermelo.cli import match_flags as flags
from zermelo.cli import options, output
from zermelo.cli.match_report import Standing
from zermelo.client.players import Player
from zermelo.clock import TimeControl
from zermelo.formats.pgn_output import GameLog
from zermelo.formats.records import Skipped
from zermelo.jobs import open_executor
from zermelo.match import record, runner
from zermelo.match.openings import CHECKED, Start, drawn_from, endless, made_up
from zermelo.match.results import GameResult, Scoreboard
from zermelo.match.settings import DEFAULT_MOVE_TIMEOUT, Allowance, Match, Rules, Side
from zermelo.match.statistics import MODELS

DEFAULT_ALLOWANCE = Allowance(TimeControl(8, 0.08))
DEFAULT_GAMES = 100
DEFAULT_SPRT_GAMES = 100_000
# Where there is no terminal for a bar, a log gets a line this often.
SECONDS_BETWEEN_NOTES = 30
NOT_SAVED = ("pgn", "resume", "as_json")
WORKER_FLAGS = {"--jobs", "--cluster"}

app = typer.Typer()


@app.command()
def match(
    context: typer.Context,
    a: flags.EngineA = None,
    b: flags.EngineB = None,
    games: flags.Games = None,
    tc: flags.Control = None,
    nodes: options.Nodes = None,
    depth: options.Depth = None,
    seconds: options.Time = None,
    sprt: flags.Test = None,
    sprt_model: flags.Model = MODELS[0],
    openings: flags.Openings = None,
    seed: flags.Seed = 1,
    pgn: flags.Pgn = None,
    resume: flags.Resume = False,
    threads: options.Threads = None,
    hash_mb: options.Hash = None,
    option: options.Options = None,
    jobs: options.Jobs = 1,
    cluster: options.Cluster = None,
    as_json: options.Json = False,
    tc_a: flags.ControlA = None,
    tc_b: flags.ControlB = None,
    nodes_a: flags.NodesA = None,
    nodes_b: flags.NodesB = None,
    depth_a: flags.DepthA = None,
    depth_b: flags.DepthB = None,
    time_a: flags.TimeA = None,
    time_b: flags.TimeB = None,
    option_a: flags.OptionsA = None,
    option_b: flags.OptionsB = None,
    name_a: flags.NameA = None,
    name_b: flags.NameB = None,
    chess960: flags.Chess960 = False,
    ponder: flags.Ponder = False,
    resign: flags.Resign = flags.DEFAULT_RESIGN,
    draw: flags.Draw = flags.DEFAULT_DRAW,
    no_adjudication: flags.NoAdjudication = False,
    time_margin: flags.TimeMargin = 0.0,
    move_timeout: flags.MoveTimeout = DEFAULT_MOVE_TIMEOUT,
) -> None:
    """Play two UCI engines against each other, each opening once with either colour, and give A's lead in Elo."""
    if resume and pgn is None:
        raise InputError("--resume needs --pgn, the file that holds the games so far")
    if a is None and resume and pgn is not None:
        return _run_again(context, pgn)
    if a is None or b is None:
        raise InputError("a match needs two engines, as in `zermelo match zermelo stockfish`")
    shared = flags.allowance("--tc", tc, nodes, depth, seconds) or DEFAULT_ALLOWANCE

    def side(command: str, own: Allowance, own_options: list[str] | None, name: str | None) -> Side:
        settings = options.engine_options(threads, hash_mb, [*(option or ()), *(own_options or ())])
        return Side(Player.of(command, settings), own or shared, name or "")

    sides = (
        side(a, flags.allowance("--tc-a", tc_a, nodes_a, depth_a, time_a), option_a, name_a),
        side(b, flags.allowance("--tc-b", tc_b, nodes_b, depth_b, time_b), option_b, name_b),
    )
    adjudication = (None, None) if no_adjudication else (flags.resign_rule(resign), flags.draw_rule(draw))
    rules = Rules(*adjudication, ponder, time_margin, move_timeout)
    standing = Standing(Match(sides, rules, chess960), Scoreboard(), flags.sprt(sprt, sprt_model), skipped=[])
    games = games or (DEFAULT_SPRT_GAMES if standing.sprt else DEFAULT_GAMES)
    log = None if pgn is None else GameLog(pgn, [openings] if openings else [])
    versions = record.versions_in(pgn) if resume and pgn else []
    for version in versions or [record.FORMAT_VERSION]:
        starts = _starts(standing, openings, games, seed, version)
        first_start = next(starts)
        signature = record.signature_of(standing.match, first_start, version)
        if not (versions and pgn) or _resume(standing, record.games_so_far(pgn, signature), games):
            break
    else:
        raise InputError(
            f"{pgn} holds no game of this match; to resume, give the same engines, options, limits, rules and openings"
        )
    starts = itertools.chain([first_start], starts)
    tags = record.match_tags(signature, [*_typed(context, NOT_SAVED), "--", a, b]) if log else None

    try:
        with open_executor(jobs, cluster) as executor:
            standing.match = runner.introduced(executor, standing.match)
            to_play = range(standing.scoreboard.games + 1, 0 if standing.is_decided() else games + 1)
            with contextlib.closing(runner.play(executor, standing.match, starts, to_play, tags)) as played:
                _follow(standing, played, games, log)
    except KeyboardInterrupt:
        if not standing.scoreboard.games:
            raise
        standing.interrupted = True
    except (InputError, BrokenExecutor):
        if standing.scoreboard.games:
            output.note(f"Stopped after {standing.scoreboard.games} games: {standing.brief()}")
        raise

    if as_json:
        output.print_json(standing.as_json())
    else:
        standing.show()
    if standing.interrupted:
        if log:
            output.note("The same command with --resume plays the rest.")
        raise KeyboardInterrupt
    return None


def _typed(context: typer.Context, but: Collection[str] = ()) -> list[str]:
    """The flags that were given, as arguments."""
    arguments = []
    for flag in context.command.params:
        source = context.get_parameter_source(flag.name or "")
        if flag.param_type_name == "option" and flag.name not in but and source and source.name == "COMMANDLINE":
            value = context.params[flag.name or ""]
            for each in value if flag.multiple else [value]:
                arguments.append(flag.opts[0] if each is True else f"{flag.opts[0]}={each}")
    return arguments


def _run_again(context: typer.Context, pgn: Path) -> None:
    """Run the command that the log holds. Flags that are typed now take the place of those there."""
    typed, saved = _typed(context), record.saved_arguments(pgn)
    names = {argument.partition("=")[0] for argument in typed}
    names |= WORKER_FLAGS if names & WORKER_FLAGS else set()
    arguments = [*typed, *(argument for argument in saved if argument.partition("=")[0] not in names)]
    if arguments[-3:-2] != ["--"]:
        raise InputError(f"cannot resume from {pgn}, since the tags of its last game have been changed")
    output.note(f"zermelo match {shlex.join([*arguments[-2:], *arguments[:-3]])}")
    with context.command.make_context(context.info_name, arguments) as again:
        context.command.invoke(again)


def _starts(standing: Standing, path: Path | None, games: int, seed: int, version: str) -> Iterator[Start]:
    if path is None:
        return made_up(seed, standing.match.chess960)

    def skip(opening: Skipped) -> None:
        standing.skipped.append(opening)
        output.warn(f"skipped {opening}")

    def repeat(count: int) -> None:
        output.warn(f"{path} has openings for {2 * count} games; later games repeat them")

    standing.skipped.clear()
    checked = math.inf if version == "1" else CHECKED
    return endless(drawn_from(path, (games + 1) // 2, seed, standing.match.chess960, skip, checked), repeat)


def _resume(standing: Standing, saved: list[GameResult], games: int) -> bool:
    for game in saved[:games]:
        standing.scoreboard.add(game)
    if saved:
        output.note(f"Resuming after game {standing.scoreboard.games}: {standing.brief()}")
    return bool(saved)


def _follow(standing: Standing, played: Iterable[GameResult], games: int, log: GameLog | None) -> None:
    """Save, count and show the games as they come, until they run out or the test is decided."""
    last_note = time.monotonic()
    with output.progress("Games", None if standing.sprt else games, standing.scoreboard.games) as advance:
        for game in played:
            with interrupts_deferred():
                if log:
                    log.append(game.pgn)
                standing.scoreboard.add(game)
            if game.offender is not None:
                name = standing.match.sides[game.offender].name
                output.warn(f"game {game.number}: {name} forfeits, {game.ending.words}: {game.detail}")
            advance(status=standing.brief())
            if not output.stderr.is_terminal and time.monotonic() - last_note >= SECONDS_BETWEEN_NOTES:
                last_note = time.monotonic()
                output.note(f"After {game.number} games: {standing.brief()}")
            if standing.is_decided():
                break
