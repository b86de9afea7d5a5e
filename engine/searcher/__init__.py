"""One typed Python face on the core, which UCI and the Python API both use."""

from engine.search._clock import Control
from engine.searcher.core import Core
from engine.searcher.limits import Limits, Techniques
from engine.searcher.lines import Line
from engine.searcher.options import Option
from engine.searcher.searcher import Searcher

__all__ = ["Control", "Core", "Limits", "Line", "Option", "Searcher", "Techniques"]
