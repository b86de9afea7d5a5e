"""Engines behind python-chess's own client, as a user's script would drive them."""

from collections.abc import Mapping

from chess.engine import SimpleEngine

from zermelo.client.players import OURSELVES, Player


def simple_engine(command: str = OURSELVES, options: Mapping[str, object] | None = None) -> SimpleEngine:
    player = Player.of(command, options or {})
    arguments, environment = player.launch()
    engine = SimpleEngine.popen_uci(arguments, timeout=None, env=environment)
    engine.configure(player.configuration(engine.options))
    return engine
