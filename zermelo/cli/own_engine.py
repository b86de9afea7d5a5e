"""Zermelo in this process, set up from the shared flags, for the commands that serve people."""

from collections.abc import Mapping
from typing import Annotated

import typer
from chess.engine import ConfigValue

from zermelo.api import Engine
from zermelo.client.players import OURSELVES, Player

Chess960 = Annotated[bool, typer.Option("--chess960", help="Castle by the rules of Chess960.")]
Plain = Annotated[bool, typer.Option("--plain", help="Draw the board in plain text, without colour or figurines.")]


def open_engine(options: Mapping[str, str]) -> Engine:
    engine = Engine()
    _configure(engine, options)
    return engine


def checked_options(options: Mapping[str, str]) -> dict[str, ConfigValue]:
    """The options in the engine's own types, tried once here so that no worker fails on them."""
    with Engine() as engine:
        return _configure(engine, options)


def _configure(engine: Engine, options: Mapping[str, str]) -> dict[str, ConfigValue]:
    player = Player.of(OURSELVES, options)
    with player.explaining_failure():
        configuration = player.configuration(engine.options)
        engine.configure(configuration)
    return configuration
