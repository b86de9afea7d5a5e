"""The six flags of every search, as one parameter of a command: `def command(searching: Searching) -> None`."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from inspect import Signature, signature
from typing import Any

from chess.engine import Limit

from zermelo.cli import options as flags


@dataclass(frozen=True)
class Searching:
    depth: flags.Depth = None
    nodes: flags.Nodes = None
    time: flags.Time = None
    threads: flags.Threads = None
    hash_mb: flags.Hash = None
    option: flags.Options = None

    def limit(self, default: Limit) -> Limit:
        given = Limit(depth=self.depth, nodes=self.nodes, time=self.time)
        return default if given == Limit() else given

    def options(self) -> dict[str, str]:
        return flags.engine_options(self.threads, self.hash_mb, self.option)


def with_search_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Typer has no groups of flags, so it is shown a signature with the six in place of `searching`."""
    own, shared = signature(command).parameters, signature(Searching).parameters

    @wraps(command)
    def run(**given: Any) -> None:
        command(searching=Searching(*map(given.pop, shared)), **given)

    parameters = [each for name, each in {**own, **shared}.items() if name != "searching"]
    vars(run)["__signature__"] = Signature(parameters)
    run.__annotations__ = {each.name: each.annotation for each in parameters}
    return run
