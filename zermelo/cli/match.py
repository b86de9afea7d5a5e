"""`zermelo match`: two UCI engines play each other."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from engine.errors import InputError
from zermelo.cli import options, output
from zermelo.cli.options import MAX_DEPTH, MAX_NODES, MAX_SECONDS, check_seconds, count_option, from_one_to
from zermelo.cli.playing import MAX_GAMES, Book, follow, parsed
from zermelo.client.players import Player
from zermelo.clock import TimeControl
from zermelo.formats.shell import shell_words
from zermelo.match.log import flags_to_restore
from zermelo.match.openings import Openings
from zermelo.match.run import MatchRun
from zermelo.match.settings import DEFAULT_LIMITS, DrawRule, Limits, Match, ResignRule, Rules, Side
from zermelo.match.statistics import MODELS, Sprt, parse_model

DEFAULT_GAMES = 100
DEFAULT_SPRT_GAMES = 100_000

_rule = partial(typer.Option, rich_help_panel="Rules")


def _own(flag: str, metavar: str, callback: Callable[..., object] | None = None) -> Any:
    shared, _, side = flag.rpartition("-")
    text = f"{side.upper()}'s name in the results." if shared == "--name" else f"{shared} for {side.upper()} alone."
    return typer.Option(flag, metavar=metavar, callback=callback, help=text, rich_help_panel="For one engine")


def _check_margin(seconds: float) -> float:
    if not 0 <= seconds <= MAX_SECONDS:
        raise typer.BadParameter(f"{seconds:g} is not a number of seconds from 0 to {MAX_SECONDS:,}")
    return seconds


def command(
    context: typer.Context,
    a: Annotated[str | None, typer.Argument(metavar="A", help="A UCI engine's command, or `zermelo`.")] = None,
    b: Annotated[str | None, typer.Argument(metavar="B", help="Its opponent. Results are from A's side.")] = None,
    games: Annotated[int | None, count_option("--games", MAX_GAMES, "100, or until --sprt decides.")] = None,
    tc: Annotated[str | None, typer.Option(metavar="CONTROL", help="In seconds: 8+0.08 (default), 60 or 40/2.")] = None,
    nodes: options.Nodes = None,
    depth: options.Depth = None,
    seconds: options.Time = None,
    sprt: Annotated[str | None, typer.Option(metavar="E0,E1", help="Stop once A's lead is shown as E0 or E1.")] = None,
    sprt_model: Annotated[str, typer.Option(metavar="MODEL", help="Its Elo: logistic or normalized.")] = MODELS[0],
    openings: Book = None,
    encoding: options.Encoding = None,
    seed: Annotated[int, typer.Option(metavar="N", help="Chooses the openings and their order.")] = 1,
    pgn: Annotated[Path | None, typer.Option(metavar="OUT", help="Add each game to this file as it ends.")] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Go on from the games in the --pgn file.")] = False,
    threads: options.Threads = None,
    hash_mb: options.Hash = None,
    option: options.Options = None,
    jobs: options.Jobs = 1,
    cluster: options.Cluster = None,
    as_json: options.Json = False,
    tc_a: Annotated[str | None, _own("--tc-a", "CONTROL")] = None,
    tc_b: Annotated[str | None, _own("--tc-b", "CONTROL")] = None,
    nodes_a: Annotated[int | None, _own("--nodes-a", "N", from_one_to(MAX_NODES))] = None,
    nodes_b: Annotated[int | None, _own("--nodes-b", "N", from_one_to(MAX_NODES))] = None,
    depth_a: Annotated[int | None, _own("--depth-a", "N", from_one_to(MAX_DEPTH))] = None,
    depth_b: Annotated[int | None, _own("--depth-b", "N", from_one_to(MAX_DEPTH))] = None,
    time_a: Annotated[float | None, _own("--time-a", "SECONDS", check_seconds)] = None,
    time_b: Annotated[float | None, _own("--time-b", "SECONDS", check_seconds)] = None,
    option_a: Annotated[list[str] | None, _own("--option-a", "NAME=VALUE")] = None,
    option_b: Annotated[list[str] | None, _own("--option-b", "NAME=VALUE")] = None,
    name_a: Annotated[str | None, _own("--name-a", "NAME")] = None,
    name_b: Annotated[str | None, _own("--name-b", "NAME")] = None,
    chess960: Annotated[bool, _rule("--chess960", help="Play Chess960.")] = False,
    ponder: Annotated[bool, _rule("--ponder", help="Let the engines think on each other's time.")] = False,
    resign: Annotated[str, _rule(metavar="CP,MOVES", help="When a game is lost, or `off`.")] = str(ResignRule()),
    draw: Annotated[str, _rule(metavar="CP,MOVES,FROM", help="When a game is drawn, or `off`.")] = str(DrawRule()),
    no_adjudication: Annotated[bool, _rule("--no-adjudication", help="Play every game to its end.")] = False,
    time_margin: Annotated[
        float, _rule(metavar="SECONDS", callback=_check_margin, help="How far an engine may overstep its clock.")
    ] = Rules.time_margin,
    move_timeout: Annotated[
        float, _rule(metavar="SECONDS", callback=check_seconds, help="How long to wait for an engine with no clock.")
    ] = Rules.move_timeout,
) -> None:
    """Play two UCI engines against each other, each opening once with either colour, and give A's lead in Elo."""
    if resume and pgn is None:
        raise InputError("--resume needs --pgn, the file that holds the games so far")
    if a is None or b is None:
        why = "; commands are never taken from a log, so name them with --resume too" * resume
        raise InputError(f"a match needs two engines, as in `zermelo match zermelo stockfish`{why}")
    typed = _typed(context)
    if resume and pgn and context.obj is None and (restored := flags_to_restore(pgn, typed)):
        output.note(f"From the log: {shell_words(restored)}")
        with context.command.make_context(context.info_name, [*restored, *typed, "--", a, b], obj=restored) as again:
            context.command.invoke(again)
        return
    logged = [flag.partition("=")[2] for flag in context.obj or () if flag.startswith("--option")]
    shared = Limits(parsed("--tc", TimeControl.parse, tc), nodes, depth, seconds) or DEFAULT_LIMITS

    def side(command: str, own: Limits, own_options: list[str] | None, name: str | None) -> Side:
        settings = options.engine_options(threads, hash_mb, [*(option or ()), *(own_options or ())])
        return Side(Player.of(command, settings, options.engine_options(None, None, logged)), own or shared, name or "")

    sides = (
        side(a, Limits(parsed("--tc-a", TimeControl.parse, tc_a), nodes_a, depth_a, time_a), option_a, name_a),
        side(b, Limits(parsed("--tc-b", TimeControl.parse, tc_b), nodes_b, depth_b, time_b), option_b, name_b),
    )
    resign_rule = None if no_adjudication else parsed("--resign", ResignRule.parse, resign)
    draw_rule = None if no_adjudication else parsed("--draw", DrawRule.parse, draw)
    settings = Match(sides, Rules(resign_rule, draw_rule, ponder, time_margin, move_timeout), chess960)
    model = parsed("--sprt-model", parse_model, sprt_model) or MODELS[0]
    test = parsed("--sprt", partial(Sprt.parse, model=model), sprt)
    games = games or (DEFAULT_SPRT_GAMES if test else DEFAULT_GAMES)
    run = MatchRun(settings, Openings(openings, seed, chess960, encoding), games, test, pgn, resume, typed)

    interrupted = follow(run, None if test else games, jobs, cluster)
    if interrupted and not run.played:
        raise KeyboardInterrupt
    if as_json:
        output.print_json(run.as_json() | {"interrupted": interrupted})
    else:
        _show(run, interrupted)
    if interrupted:
        if pgn:
            output.note("The same command with --resume plays the rest.")
        raise KeyboardInterrupt


def _typed(context: typer.Context) -> list[str]:
    """The flags that were given, as arguments."""
    arguments = []
    for flag in context.command.params:
        source = context.get_parameter_source(flag.name or "")
        if flag.param_type_name == "option" and source and source.name == "COMMANDLINE":
            value = context.params[flag.name or ""]
            for each in value if flag.multiple else [value]:
                arguments.append(flag.opts[0] if each is True else f"{flag.opts[0]}={each}")
    return arguments


def _show(run: MatchRun, interrupted: bool) -> None:
    count, (first, second) = run.scoreboard, run.match.sides
    state = ", interrupted" * interrupted
    output.say(f"{first.name} v {second.name}: {count.games} game{'s' * (count.games != 1)}{state}", style="bold")
    output.say()
    rows = [(side.name, side.limits, *count.row(index)) for index, side in enumerate(run.match.sides)]
    output.print_table(["Engine", "Limit", ">Won", ">Drawn", ">Lost", ">Score", "Forfeits"], rows)
    output.say()
    if run.openings.skipped:
        output.say(f"Openings skipped: {len(run.openings.skipped)}")
    for line in count.details():
        output.say(line)
    for line in count.conclusions(first.name):
        output.say(line, style="bold")
