"""The flags that only `zermelo match` has, and how their text is read."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer

from engine.errors import InputError
from zermelo.cli.options import MAX_DEPTH, MAX_NODES, MAX_SECONDS, check_seconds, from_one_to
from zermelo.clock import TimeControl
from zermelo.match.adjudication import DrawRule, ResignRule
from zermelo.match.settings import Allowance
from zermelo.match.statistics import MODELS, Sprt

Number = TypeVar("Number", int, float)

MAX_GAMES = 10_000_000
OFF = ("off", "no", "none")


def _own(flag: str, metavar: str, callback: Callable[..., object] | None = None) -> Any:
    shared, _, side = flag.rpartition("-")
    text = f"{side.upper()}'s name in the results." if shared == "--name" else f"{shared} for {side.upper()} alone."
    return typer.Option(flag, metavar=metavar, callback=callback, help=text, rich_help_panel="For one engine")


def _rule(flag: str, text: str, **details: Any) -> Any:
    return typer.Option(flag, help=text, rich_help_panel="Rules", **details)


def _check_margin(seconds: float) -> float:
    if not 0 <= seconds <= MAX_SECONDS:
        raise typer.BadParameter(f"{seconds:g} is not a number of seconds from 0 to {MAX_SECONDS:,}")
    return seconds


EngineA = Annotated[str | None, typer.Argument(metavar="A", help="A UCI engine's command, or `zermelo`.")]
EngineB = Annotated[str | None, typer.Argument(metavar="B", help="Its opponent. Results are from A's point of view.")]
Games = Annotated[
    int | None,
    typer.Option(metavar="N", callback=from_one_to(MAX_GAMES), help="Games to play: 100, or until --sprt decides."),
]
Control = Annotated[
    str | None,
    typer.Option("--tc", metavar="CONTROL", help="The clock in seconds: 8+0.08 (the default), 60, or 40/2."),
]
Test = Annotated[str | None, typer.Option("--sprt", metavar="E0,E1", help="Stop once A's lead is shown as E0 or E1.")]
Model = Annotated[
    str,
    typer.Option("--sprt-model", metavar="MODEL", help="The test's Elo: logistic, or normalized as in fastchess."),
]
Openings = Annotated[Path | None, typer.Option(metavar="FILE", help="Start from these positions: EPD, FENs or PGN.")]
Seed = Annotated[int, typer.Option(metavar="N", help="Chooses the openings and their order.")]
Pgn = Annotated[Path | None, typer.Option(metavar="OUT", help="Add each game to this file as it ends.")]
Resume = Annotated[bool, typer.Option("--resume", help="Go on from the games and settings in the --pgn file.")]

ControlA = Annotated[str | None, _own("--tc-a", "CONTROL")]
ControlB = Annotated[str | None, _own("--tc-b", "CONTROL")]
NodesA = Annotated[int | None, _own("--nodes-a", "N", from_one_to(MAX_NODES))]
NodesB = Annotated[int | None, _own("--nodes-b", "N", from_one_to(MAX_NODES))]
DepthA = Annotated[int | None, _own("--depth-a", "N", from_one_to(MAX_DEPTH))]
DepthB = Annotated[int | None, _own("--depth-b", "N", from_one_to(MAX_DEPTH))]
TimeA = Annotated[float | None, _own("--time-a", "SECONDS", check_seconds)]
TimeB = Annotated[float | None, _own("--time-b", "SECONDS", check_seconds)]
OptionsA = Annotated[list[str] | None, _own("--option-a", "NAME=VALUE")]
OptionsB = Annotated[list[str] | None, _own("--option-b", "NAME=VALUE")]
NameA = Annotated[str | None, _own("--name-a", "NAME")]
NameB = Annotated[str | None, _own("--name-b", "NAME")]

Chess960 = Annotated[bool, _rule("--chess960", "Play Chess960.")]
Ponder = Annotated[bool, _rule("--ponder", "Let the engines think on each other's time.")]
Resign = Annotated[str, _rule("--resign", "When a game counts as lost, or `off`.", metavar="CP,MOVES")]
Draw = Annotated[str, _rule("--draw", "When a game counts as drawn, or `off`.", metavar="CP,MOVES,FROM")]
NoAdjudication = Annotated[bool, _rule("--no-adjudication", "Play every game to its end.")]
TimeMargin = Annotated[
    float,
    _rule("--time-margin", "How far an engine may overstep its clock.", metavar="SECONDS", callback=_check_margin),
]
MoveTimeout = Annotated[
    float,
    _rule("--move-timeout", "How long to wait for an engine with no clock.", metavar="SECONDS", callback=check_seconds),
]

DEFAULT_RESIGN = f"{ResignRule.centipawns},{ResignRule.moves}"
DEFAULT_DRAW = f"{DrawRule.centipawns},{DrawRule.moves},{DrawRule.from_move}"


def allowance(flag: str, control: str | None, nodes: int | None, depth: int | None, time: float | None) -> Allowance:
    with _naming(flag):
        return Allowance(None if control is None else TimeControl.parse(control), nodes, depth, time)


def sprt(text: str | None, model: str) -> Sprt | None:
    if (name := model.lower().replace("ised", "ized")) not in MODELS:
        raise InputError(f"--sprt-model is {' or '.join(MODELS)}, not {model!r}")
    if text is None:
        return None
    with _naming("--sprt"):
        return Sprt(*_numbers(text, float, (2, 4), "E0,E1 or E0,E1,ALPHA,BETA, as in 0,10"), model=name)


def resign_rule(text: str) -> ResignRule | None:
    with _naming("--resign"):
        return None if text.lower() in OFF else ResignRule(*_numbers(text, int, (1, 2), "CP,MOVES or off"))


def draw_rule(text: str) -> DrawRule | None:
    with _naming("--draw"):
        return None if text.lower() in OFF else DrawRule(*_numbers(text, int, (1, 2, 3), "CP,MOVES,FROM or off"))


def _numbers(text: str, kind: type[Number], counts: tuple[int, ...], form: str) -> list[Number]:
    try:
        numbers = [kind(word) for word in text.strip("[]() ").split(",")]
    except ValueError:
        numbers = []
    if len(numbers) not in counts:
        raise InputError(f"cannot read {text!r}; write {form}")
    return numbers


@contextmanager
def _naming(flag: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{flag}: {error}") from None
