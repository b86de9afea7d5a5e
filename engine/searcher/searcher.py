"""The core with its options: all that UCI and the Python API have in common."""

import time
from collections.abc import Callable
from typing import TYPE_CHECKING, cast

from engine._eval import Evaluator
from engine.board import Board
from engine.errors import InputError, quoted
from engine.search._clock import Control
from engine.search.tunables import TUNABLES
from engine.searcher.core import Core, OnLines, OnMove
from engine.searcher.levels import LimitedPlayer
from engine.searcher.limits import Limits, Techniques
from engine.searcher.lines import Line
from engine.searcher.memory import megabytes_for_tables
from engine.searcher.networks import load_network, usable_kernel
from engine.searcher.options import Option, Value, listed_options, spelling

if TYPE_CHECKING:  # These import python-chess, so they wait until an option asks for them.
    from engine.searcher.book import Book
    from engine.searcher.syzygy.tablebases import Tablebases

Notify = Callable[[str], object]

# How often an answer that is being held looks for `stop` or `ponderhit`.
HOLD_POLL_SECONDS = 0.001
# A book move is searched only to give it a score and a reply to ponder on.
BOOK_DEPTH = 6


class Searcher:
    """One engine. It does one thing at a time; other threads reach a search only through its `Control`.

    `notify` is given a line of text for each thing that a user should know but that is no error.
    """

    def __init__(self, notify: Notify | None = None) -> None:
        self.notify: Notify = notify or (lambda _: None)
        self.options = listed_options()
        self.values = {name: option.default for name, option in self.options.items()}  # changed by `set_option` only
        self._spellings = {spelling(name): option for name, option in self.options.items()}
        self._kernel = usable_kernel(self.notify)
        self._network = load_network("", self._kernel)
        self.core = Core(self._network)
        self._lines = 1
        self._book: Book | None = None
        self._tablebases: Tablebases | None = None
        self._limited: LimitedPlayer | None = None
        self.set_option("Move Overhead", self.values["Move Overhead"])

    @property
    def evaluator(self) -> Evaluator:
        """The static evaluation that the options choose. Use it only between searches."""
        return self.core.evaluator

    def option(self, name: str) -> Option:
        """The option of this name, in any case. Raises InputError."""
        option = self._spellings.get(spelling(name))
        if option is None:
            raise InputError(f"there is no option {quoted(name)}")
        return option

    def set_option(self, name: str, value: object = None) -> None:
        """Set an option from text or from a value of its type. On InputError the old value stays."""
        option = self.option(name)
        parsed = option.parse(value)
        try:
            self._apply(option.name, parsed)
        except MemoryError:
            raise InputError(f"there is not enough memory to set {option.name} to {parsed}") from None
        self.values[option.name] = parsed

    def _apply(self, name: str, value: Value) -> None:
        match name, value:
            case "Hash", int(megabytes) if megabytes != self.values[name]:
                self._resize_table(megabytes)
            case "Clear Hash", _:
                self.new_game()
            case "Threads", int(count):
                self.core.set_threads(count)
            case "MultiPV", int(count):
                self._lines = count
            case "Move Overhead", int(milliseconds):
                self.core.move_overhead = milliseconds / 1000
            case "UCI_LimitStrength", bool(wanted):
                self._limited = (self._limited or LimitedPlayer(load_network("", self._kernel))) if wanted else None
            case "Use NNUE", bool(wanted):
                self.core.set_network(self._network if wanted else None)
            case "EvalFile", str(path):
                self._load_network(path)
            case "BookFile", str(path):
                self._open_book(path)
            case "SyzygyPath", str(path):
                self._open_tablebases(path)
            case "Pruning", bool(wanted):
                self.core.set_techniques(Techniques(pruning=wanted))
            case _, int(number) if name in TUNABLES:
                self.core.tune({name: number})

    def _resize_table(self, megabytes: int) -> None:
        room, old = megabytes_for_tables(), cast(int, self.values["Hash"])
        if megabytes > room:
            raise MemoryError
        if old + megabytes > room:  # The old table has to go first.
            self.core.resize_table(1)
            self.values["Hash"] = 1
        self.core.resize_table(megabytes)

    def _load_network(self, path: str) -> None:
        network = load_network(path, self._kernel)
        if self.values["Use NNUE"]:
            self.core.set_network(network)
        self._network = network
        if path:
            self.notify(f"loaded the network {path}, of width {network.width}")

    def _open_book(self, path: str) -> None:
        if not path:
            self._book = None
            return
        from engine.searcher.book import Book

        self._book = Book(path)
        self.notify(f"the book {path} has {self._book.size} entries")

    def _open_tablebases(self, path: str) -> None:
        if not path:
            self._tablebases = None
            return
        from engine.searcher.syzygy.folders import survey
        from engine.searcher.syzygy.tablebases import Tablebases

        found = survey(path)
        self._tablebases = None  # libfathom takes new tables only when nobody holds the old.
        self._tablebases = Tablebases(found, self.notify)

    def new_game(self) -> None:
        """Forget all earlier searches, so that the next is as the first was."""
        self.core.clear()
        if self._limited:
            self._limited.core.clear()

    def search(
        self,
        board: Board,
        limits: Limits,
        control: Control,
        on_lines: OnLines | None = None,
        on_move: OnMove | None = None,
        *,
        lines: int | None = None,
        analysis: bool = False,
    ) -> list[Line]:
        """The best lines, of which the first begins with the move to play; with no move, one line without moves.

        It blocks until a limit is reached, and if it is infinite or pondering, until `control` releases it too.
        `on_lines` and `on_move` are called on this thread. The caller reports the result itself. `lines` overrides
        MultiPV, and `analysis` says that no game is being played, so that the book is left alone.
        """
        lines = lines or self._lines
        analysis = analysis or limits.infinite or bool(self.values["UCI_AnalyseMode"])
        if self._book and not analysis and (move := self._book_move(self._book, board, limits, lines)):
            brief = limits._replace(depth=min(limits.depth or BOOK_DEPTH, BOOK_DEPTH), root_moves=[move])
            found = self.core.search(board, brief, control)
        elif self._limited and not analysis:
            self._limited.core.move_overhead = self.core.move_overhead
            found = [self._limited.choose(board, limits, control, cast(int, self.values["UCI_Elo"]))]
        else:
            found = self._choose(board, limits, control, lines, on_lines, on_move)
        if limits.infinite or control.pondering:
            if on_lines and not control.stopped:
                on_lines(found)
            hold(limits, control)
        return found

    def _book_move(self, book: "Book", board: Board, limits: Limits, lines: int) -> int | None:
        """Asking for several lines, for a mate or for certain moves is analysis too."""
        if not self.values["OwnBook"] or lines > 1 or limits.mate is not None or limits.root_moves is not None:
            return None
        try:
            move = book.choose(board)
        except InputError as error:
            self.notify(str(error))
            return None
        if move:
            self.notify(f"book move {board.move_text(move)}")
        return move

    def _choose(
        self,
        board: Board,
        limits: Limits,
        control: Control,
        lines: int,
        on_lines: OnLines | None,
        on_move: OnMove | None,
    ) -> list[Line]:
        if self._tablebases:
            return self._tablebases.search(self.core, board, limits, control, lines, on_lines, on_move)
        return self.core.search(board, limits, control, lines, on_lines, on_move)


def hold(limits: Limits, control: Control) -> None:
    """Wait for as long as an answer would be too early."""
    while (limits.infinite or control.pondering) and not control.stopped:
        time.sleep(HOLD_POLL_SECONDS)
