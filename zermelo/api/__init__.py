"""python-chess's types in and out: the face that `import zermelo` shows."""

from zermelo.api.analysis import Analysis
from zermelo.api.async_engine import AsyncEngine
from zermelo.api.engine import Engine
from zermelo.api.functions import evaluate, perft
from zermelo.api.many import analyse_many
from zermelo.api.people import human_moves, human_moves_many

__all__ = ["Analysis", "AsyncEngine", "Engine", "analyse_many", "evaluate", "human_moves", "human_moves_many", "perft"]
