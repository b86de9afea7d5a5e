"""One typed Python face on the core, which UCI and the Python API both use."""

from engine.search._clock import Control
from engine.searcher.lines import PvLine
from engine.searcher.options import Option
from engine.searcher.pool import ThreadPool
from engine.searcher.request import Request, Techniques
from engine.searcher.searcher import Searcher

__all__ = ["Control", "Option", "PvLine", "Request", "Searcher", "Techniques", "ThreadPool"]
