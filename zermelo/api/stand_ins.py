"""What scripts read from an engine's `transport` and `protocol`, for one that has no process or pipe."""

import asyncio
import os
from collections.abc import Callable, Mapping, MutableMapping
from typing import NamedTuple

from chess.engine import ConfigValue, Option

from zermelo.api.turns import Turns


class Transport(asyncio.SubprocessTransport):
    """The engine's process is the caller's own. Each way to end it closes the engine, and nothing more."""

    def __init__(self, turns: Turns, close: Callable[[], object]) -> None:
        super().__init__()
        self._turns, self._close = turns, close

    def get_pid(self) -> int:
        return os.getpid()

    def get_returncode(self) -> int | None:
        return 0 if self._turns.closed else None

    def is_closing(self) -> bool:
        return self._turns.closed

    def close(self) -> None:
        self._close()

    terminate = kill = close


class ProtocolState(NamedTuple):
    """Copies, under the names that `chess.engine.UciProtocol` gives them."""

    id: Mapping[str, str]
    options: MutableMapping[str, Option]
    config: Mapping[str, ConfigValue]
    target_config: Mapping[str, ConfigValue]
