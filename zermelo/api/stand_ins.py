"""What scripts read from a SimpleEngine's `transport` and `protocol`, for an engine that has no process or pipe."""

import asyncio
import os
from collections.abc import Mapping, MutableMapping
from typing import NamedTuple

from chess.engine import ConfigValue, Option, SimpleEngine


class Transport(asyncio.SubprocessTransport):
    """The engine's process is the caller's own. Each way to end it closes the engine, and nothing more."""

    def __init__(self, engine: SimpleEngine) -> None:
        super().__init__()
        self._engine = engine

    def get_pid(self) -> int:
        return os.getpid()

    def get_returncode(self) -> int | None:
        return self._engine.returncode.result() if self.is_closing() else None

    def is_closing(self) -> bool:
        return self._engine.returncode.done()

    def close(self) -> None:
        self._engine.close()

    terminate = kill = close


class ProtocolState(NamedTuple):
    """Copies, under the names that `chess.engine.UciProtocol` gives them."""

    id: Mapping[str, str]
    options: MutableMapping[str, Option]
    config: Mapping[str, ConfigValue]
    target_config: Mapping[str, ConfigValue]
