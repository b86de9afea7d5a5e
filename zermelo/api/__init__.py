"""python-chess's types in and out: the face that `import zermelo` shows."""

from zermelo.api.analysis import Analysis
from zermelo.api.engine import Engine
from zermelo.api.functions import evaluate, perft

__all__ = ["Analysis", "Engine", "evaluate", "perft"]
