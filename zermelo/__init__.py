"""Zermelo, a chess engine: `Engine` stands in for `chess.engine.SimpleEngine`, with no subprocess."""

import importlib as _importlib
from typing import TYPE_CHECKING

from zermelo._checks import check_installation as _check_installation

_check_installation()

from engine import __version__  # noqa: E402

if TYPE_CHECKING:
    from zermelo.api import Analysis, AsyncEngine, Engine, analyse_many, evaluate, human_moves, human_moves_many, perft
    from zermelo.game_review.public import review

__all__ = [
    "Analysis",
    "AsyncEngine",
    "Engine",
    "__version__",
    "analyse_many",
    "evaluate",
    "human_moves",
    "human_moves_many",
    "perft",
    "review",
]


def __getattr__(name: str) -> object:
    """The API is imported on first use, since `python -m zermelo` must answer a GUI without loading python-chess."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = "zermelo.game_review.public" if name == "review" else "zermelo.api"
    globals()[name] = getattr(_importlib.import_module(module), name)
    return globals()[name]


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
