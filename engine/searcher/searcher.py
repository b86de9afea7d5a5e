"""The core with its options: all that UCI and the Python API have in common."""

import time
from collections.abc import Callable
from typing import TYPE_CHECKING, cast

from engine._eval import Evaluator
from engine.errors import InputError, quoted
from engine.eval.nnue.loading import load_network, usable_kernel
from engine.files import file_stamp, split_path
from engine.human.levels import FULL_SKILL, LimitedPlayer, elo_of_skill
from engine.human.loading import load_model
from engine.human.opponent import person_rating, play_against
from engine.search.tunables import TUNABLES
from engine.searcher.options import Option, Value, listed_options, spelling
from engine.threads.lines import PvLine
from engine.threads.machine import megabytes_for_tables, usable_cores
from engine.threads.pool import ThreadPool
from engine.threads.request import Request, Techniques

if TYPE_CHECKING:  # These are slow to import, so they wait until an option asks for them.
    from engine.human._model import Model
    from engine.searcher.book import Book
    from engine.syzygy.tablebases import ProbeRules, Tablebases

Notify = Callable[[str], object]

# A book move is searched only to give it a score and a reply to ponder on.
BOOK_DEPTH = 6
STOP_CHECK_SECONDS = 0.002
FILE_OPTIONS = ("EvalFile", "HumanFile", "BookFile", "SyzygyPath")


class Searcher:
    """One engine. It does one thing at a time; other threads reach a search only through its `Control`.

    `notify` is given a line of text for each thing that a user should know, and `complain` for each fault that
    is worked around, such as a damaged table. `human_pace` is that option's default: a GUI's user is waiting for a
    move, while a program would only be slowed.
    """

    def __init__(self, notify: Notify | None = None, complain: Notify | None = None, human_pace: bool = False) -> None:
        self.notify: Notify = notify or (lambda _: None)
        self.complain = complain or self.notify
        self.options = listed_options(human_pace)
        self.values = {name: option.default for name, option in self.options.items()}  # changed by `set_option` only
        self._spellings = {spelling(name): option for name, option in self.options.items()}
        self._stamps: dict[str, object] = dict.fromkeys(self.options, ())  # of the files, as they were loaded
        self._kernel = usable_kernel(self.complain)
        self._network = load_network("", self._kernel)
        self.pool = ThreadPool(self._network)
        self._book: Book | None = None
        self._tablebases: Tablebases | None = None
        self._limited: LimitedPlayer | None = None
        self._people: Model | None = None

    @property
    def evaluator(self) -> Evaluator:
        """The static evaluation that the options choose. Use it only between searches."""
        return self.pool.evaluator

    @property
    def people(self) -> "Model":
        """The model of people's moves that the options choose."""
        return self._people or load_model("", self._kernel)

    @property
    def level(self) -> int | None:
        """The rating that the options ask it to play at, or None for full strength."""
        if self.values["UCI_LimitStrength"]:
            return cast(int, self.values["UCI_Elo"])
        return elo_of_skill(cast(int, self.values["Skill Level"]))

    @property
    def move_overhead(self) -> float:
        return cast(int, self.values["Move Overhead"]) / 1000

    @property
    def solver_megabytes(self) -> int:
        """The mate solver's own table is as large as `Hash`, where the machine has room for both."""
        megabytes = cast(int, self.values["Hash"])
        return int(max(1, min(megabytes, megabytes_for_tables() - megabytes)))

    def option(self, name: str) -> Option:
        """The option of this name, in any case. Raises InputError."""
        option = self._spellings.get(spelling(name))
        if option is None and spelling(name) in map(spelling, TUNABLES):
            raise InputError(f"{quoted(name)} is a tunable of the search, and an option only with ZERMELO_TUNE=1 set")
        if option is None:
            raise InputError(f"there is no option {quoted(name)}")
        return option

    def set_option(self, name: str, value: object = None) -> None:
        """Set an option from text or from a value of its type. On InputError the old value stays."""
        option = self.option(name)
        parsed = option.parse(value)
        stamps = _stamps(option.name, parsed)
        try:
            self._apply(option.name, parsed)
        except MemoryError:
            raise InputError(f"there is not enough memory to set {option.name} to {parsed}") from None
        self.values[option.name], self._stamps[option.name] = parsed, stamps

    def holds(self, name: str, value: Value) -> bool:
        """Whether setting this would change nothing. A button always acts, and a file may have been written again."""
        return value is not None and (value, _stamps(name, value)) == (self.values[name], self._stamps[name])

    def _apply(self, name: str, value: Value) -> None:
        match name, value:
            case "Hash", int(megabytes) if megabytes != self.values[name]:
                self._resize_table(megabytes)
            case "Clear Hash", _:
                self.new_game()
            case "Threads", int(count):
                self._set_threads(count)
            case "UCI_LimitStrength", True:
                self._prepare_level()
            case "Skill Level", int(skill) if skill < FULL_SKILL:
                self._prepare_level()
            case "Opponent Model", True:
                self._people = self.people
            case "HumanFile", str(path):
                self._people = load_model(path, self._kernel) if path or self._people else None
            case "Use NNUE", bool(wanted):
                self.pool.set_network(self._network if wanted else None)
            case "EvalFile", str(path):
                self._load_network(path)
            case "BookFile", str(path):
                self._open_book(path)
            case "SyzygyPath", str(path):
                self._open_tablebases(path)
            case "Syzygy50MoveRule", _ if value != self.values[name]:
                self.pool.clear()  # Its scores follow the other rule.
            case "Pruning", bool(wanted):
                self.pool.set_techniques(Techniques(pruning=wanted))
            case _, int(number) if name in TUNABLES:
                self.pool.tune({name: number})

    def _prepare_level(self) -> None:
        """Now, and not on the clock. A level that is turned on again starts anew."""
        self._people = self.people
        if self.level is None:
            self._limited = LimitedPlayer(load_network("", self._kernel))

    def _set_threads(self, count: int) -> None:
        """A thread beyond the cores only takes time from the others, and makes the answer wait for its turn."""
        cores = usable_cores()
        self.pool.set_threads(min(count, cores))
        if count > cores:
            self.notify(f"searching with {cores} of the {count} threads, one for each core")

    def _resize_table(self, megabytes: int) -> None:
        room, old = megabytes_for_tables(), cast(int, self.values["Hash"])
        if megabytes > room:
            raise MemoryError
        if old + megabytes > room:  # The old table has to go first.
            self.pool.resize_table(1)
            self.values["Hash"] = 1
        self.pool.resize_table(megabytes)

    def _load_network(self, path: str) -> None:
        network = load_network(path, self._kernel)
        if self.values["Use NNUE"]:
            self.pool.set_network(network)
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
        from engine.syzygy.folders import survey
        from engine.syzygy.tablebases import Tablebases

        found = survey(path)
        self._tablebases = None  # libfathom takes new tables only when nobody holds the old.
        self._tablebases = Tablebases(found, self.notify, self.complain)

    def new_game(self) -> None:
        """Forget all earlier searches, so that the next is as the first was."""
        self.pool.clear()
        if self._limited:
            self._limited.pool.clear()

    def search(self, request: Request) -> list[PvLine]:
        """The best lines, of which the first begins with the move to play; with no move, one line without moves.

        It blocks until a limit is reached, and if it is infinite or pondering, until its control releases it too.
        The caller reports the result itself.
        """
        analysis = request.analysis or request.infinite or self.values["UCI_AnalyseMode"]
        found = self._at_full_strength(request) if analysis else self._play(request)
        if request.infinite or request.control.pondering:
            if request.on_lines and not request.control.stopped:
                request.on_lines(found)
            request.control.hold(request.infinite)
        return found

    def _play(self, request: Request) -> list[PvLine]:
        """The first that applies chooses the move: the book, a level, the opponent model, or the search."""
        if self._book and (move := self._book_move(self._book, request)):
            depth = min(request.depth or BOOK_DEPTH, BOOK_DEPTH)
            return self.pool.search(request._replace(depth=depth, root_moves=[move], on_lines=None, on_move=None))
        if self._limited and (elo := self.level):
            return self._play_at_level(self._limited, request, elo)
        rating = self._opponent_rating(request)
        if rating and (line := play_against(self.pool, request, self.people, rating)):
            return [line]
        return self._at_full_strength(request)

    def _play_at_level(self, player: LimitedPlayer, request: Request, elo: int) -> list[PvLine]:
        """A move that was pondered on has had its time, so it does not wait again."""
        control = request.control
        waits = self.values["Human Pace"] and not control.pondering
        lines, seconds = player.play(request, self.people, elo)
        while waits and control.seconds < seconds and not control.stopped:
            time.sleep(STOP_CHECK_SECONDS)
        return lines

    def _opponent_rating(self, request: Request) -> int | None:
        """The rating of the person to set traps for, or None if there are to be none."""
        if not self.values["Opponent Model"]:
            return None
        if self._tablebases and self._tablebases.covers(request.board, self._probe_rules()):
            return None
        return person_rating(str(self.values["UCI_Opponent"]), cast(int, self.values["Opponent Elo"]))

    def _at_full_strength(self, request: Request) -> list[PvLine]:
        if request.mate is not None:
            return self._search_for_mate(request)
        if self._tablebases:
            return self._tablebases.search(self.pool, request, self._probe_rules())
        return self.pool.search(request)

    def _probe_rules(self) -> "ProbeRules":
        from engine.syzygy.tablebases import ProbeRules

        pieces, depth = cast(int, self.values["SyzygyProbeLimit"]), cast(int, self.values["SyzygyProbeDepth"])
        return ProbeRules(pieces, depth, bool(self.values["Syzygy50MoveRule"]))

    def _search_for_mate(self, request: Request) -> list[PvLine]:
        from engine.mate.go_mate import MateSearch

        search = MateSearch(request, self._at_full_strength, self.solver_megabytes)
        lines = search.run()
        if remark := search.remark():
            self.notify(remark)
        return lines

    def _book_move(self, book: "Book", request: Request) -> int | None:
        is_analysis = request.lines > 1 or request.mate is not None or request.root_moves is not None
        if is_analysis or not self.values["OwnBook"]:
            return None
        try:
            move = book.choose(request.board)
        except InputError as error:
            self.complain(str(error))
            return None
        if move:
            self.notify(f"book move {request.board.move_text(move)}")
        return move


def _stamps(name: str, value: Value) -> tuple[object, ...]:
    """One for each file or folder that an option's value names."""
    return tuple(map(file_stamp, split_path(str(value)))) if name in FILE_OPTIONS and value else ()
