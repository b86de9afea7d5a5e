"""One typed Python face on the core, which UCI and the Python API both use."""

from engine.search._clock import Control
from engine.searcher.options import Option
from engine.searcher.searcher import Searcher
from engine.threads.lines import PvLine
from engine.threads.pool import ThreadPool
from engine.threads.request import Request, Techniques

__all__ = ["Control", "Option", "PvLine", "Request", "Searcher", "Techniques", "ThreadPool"]
