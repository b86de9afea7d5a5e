"""The searcher in the shape of python-chess's SimpleEngine."""

import concurrent.futures
import contextlib
import functools
import weakref
from collections.abc import Callable, Iterable, Mapping, MutableMapping
from types import MappingProxyType
from typing import Any, NoReturn, Self, TypeVar, cast

import chess
from chess.engine import (
    INFO_ALL,
    INFO_NONE,
    ConfigMapping,
    EngineError,
    EngineTerminatedError,
    Info,
    InfoDict,
    Limit,
    Opponent,
    Option,
    PlayResult,
    SimpleEngine,
    UciOptionMap,
)

from engine.board import Board
from engine.searcher import Control, PvLine, Request, Searcher
from engine.uci.session import AUTHOR, NAME
from zermelo.api._convert import core_board
from zermelo.api.analysis import Analysis, search_for
from zermelo.api.settings import LOGGER, Settings, opponent_options
from zermelo.api.stand_ins import ProtocolState, Transport
from zermelo.api.translation import best_move, infos, search_request
from zermelo.api.turns import Turns

NO_OPTIONS: ConfigMapping = MappingProxyType({})
DEFAULT_TIMEOUT = 10.0
THIS_ENGINE = (None, "zermelo", ["zermelo"])  # as a command
NO_PROTOCOL = "Zermelo runs in this process and exchanges no protocol lines: start `zermelo` for those"

Method = TypeVar("Method", bound=Callable[..., Any])


def _typed_as(model: Method) -> Callable[[Callable[..., Any]], Method]:
    """Gives a method the overloads of the one that it replaces."""
    return lambda method: cast(Method, method)


class Engine(SimpleEngine):
    """Zermelo in this process. It stands in for `chess.engine.SimpleEngine`, whose documentation holds for it.

    A search runs without the GIL, and engines share nothing, so one engine a thread uses as many cores. `timeout` is
    kept only for scripts that set it: there is no other process to wait for.
    """

    def __init__(self, *, timeout: float | None = DEFAULT_TIMEOUT) -> None:
        self._turns = Turns()
        self.timeout = timeout
        self.returncode = concurrent.futures.Future()
        self._settings: Settings | None = Settings(Searcher(LOGGER.info))
        self._game: object = None

    @classmethod
    def popen(
        cls,
        Protocol: type[chess.engine.Protocol] | None = None,
        command: Any = None,
        *,
        timeout: float | None = DEFAULT_TIMEOUT,
        debug: bool | None = None,
        setpgrp: bool = False,
        **popen_args: Any,
    ) -> SimpleEngine:
        """Zermelo in this process for no command or `zermelo`. Any other is started as `SimpleEngine` starts it.

        `popen_uci` and `popen_xboard` lead here too.
        """
        if command in THIS_ENGINE and not isinstance(Protocol, str | list):
            return cls(timeout=timeout)
        protocol = Protocol or chess.engine.UciProtocol
        return SimpleEngine.popen(protocol, command, timeout=timeout, debug=debug, setpgrp=setpgrp, **popen_args)

    @property
    def id(self) -> Mapping[str, str]:
        self._turns.check_open()
        return {"name": NAME, "author": AUTHOR}

    @property
    def options(self) -> MutableMapping[str, Option]:
        """The options by name, in any case."""
        return self._open_settings().declared()

    @property
    def transport(self) -> Transport:  # type: ignore[override]
        return Transport(self._turns, self.close)

    @property
    def protocol(self) -> ProtocolState:  # type: ignore[override]
        settings = self._open_settings()
        values, configured = settings.searcher.values.items(), settings.configured.items()
        return ProtocolState(self.id, self.options, UciOptionMap(values), UciOptionMap(configured))

    def configure(self, options: ConfigMapping) -> None:
        """Set options for all later calls. If one is refused, with EngineError, none is set."""
        with self._turns.take():
            self._open_settings().configure(options)

    def send_opponent_information(self, *, opponent: Opponent | None = None, engine_rating: int | None = None) -> None:
        """Tell `Opponent Model` whom it plays, for all later calls."""
        self.configure(opponent_options(opponent))

    def send_game_result(
        self,
        board: chess.Board,
        winner: chess.Color | None = None,
        game_ending: str | None = None,
        game_complete: bool = True,
    ) -> None:
        """As with any UCI engine, this only ends pondering."""
        self.ping()

    def ping(self) -> None:
        """End any analysis or pondering, and return when the engine is idle."""
        with self._turns.take():
            pass

    def communicate(self, command_factory: Callable[..., object]) -> NoReturn:
        raise EngineError(NO_PROTOCOL)

    def play(
        self,
        board: chess.Board,
        limit: Limit,
        *,
        game: object = None,
        info: Info = INFO_NONE,
        ponder: bool = False,
        draw_offered: bool = False,
        root_moves: Iterable[chess.Move] | None = None,
        options: ConfigMapping = NO_OPTIONS,
        opponent: Opponent | None = None,
    ) -> PlayResult:
        """Choose a move, which is None if there is none. With `ponder`, go on thinking until the next call."""
        position, options = core_board(board, for_people=True), {**options, **opponent_options(opponent)}
        with self._turns.take():
            searcher, request = self._set_up(position, limit or Limit(), game, root_moves, options, None, False)
            lines = self._search(searcher, request)
            best = best_move(position, lines[0])
            result = PlayResult(best.move, best.ponder, infos(searcher, position, lines, info)[0])
            # A level would gain strength from a table that pondering had filled.
            if ponder and best.ponder and searcher.level is None:
                self._ponder(searcher, request, lines[0])
        return result

    @_typed_as(SimpleEngine.analyse)
    def analyse(
        self,
        board: chess.Board,
        limit: Limit,
        *,
        multipv: int | None = None,
        game: object = None,
        info: Info = INFO_ALL,
        root_moves: Iterable[chess.Move] | None = None,
        options: ConfigMapping = NO_OPTIONS,
    ) -> InfoDict | list[InfoDict]:
        """The best line and its score; with `multipv`, a list of up to that many."""
        position = core_board(board)
        with self._turns.take():
            searcher, request = self._set_up(position, limit or Limit(), game, root_moves, options, multipv, True)
            lines = self._search(searcher, request)
            found = infos(searcher, position, lines, info)
        return found[0] if multipv is None else found

    def analysis(
        self,
        board: chess.Board,
        limit: Limit | None = None,
        *,
        multipv: int | None = None,
        game: object = None,
        info: Info = INFO_ALL,
        root_moves: Iterable[chess.Move] | None = None,
        options: ConfigMapping = NO_OPTIONS,
    ) -> Analysis:
        """Start a search and return at once. It ends at its limit, when it is stopped, or at the engine's next call."""
        position = core_board(board)
        with self._turns.take():
            searcher, request = self._set_up(position, limit, game, root_moves, options, multipv, True)
            analysis = Analysis(self, request.control)
            search = functools.partial(search_for, weakref.ref(analysis), searcher, info)
            self._turns.run_in_background(search, request, "analysis")
        return analysis

    def quit(self) -> None:
        self._turns.check_open()
        self.close()

    def close(self) -> None:
        """End any search and free the table. Later calls raise EngineTerminatedError."""
        self._turns.close()
        self._settings = None
        with contextlib.suppress(concurrent.futures.InvalidStateError):
            self.returncode.set_result(0)

    def __enter__(self) -> Self:
        return self

    def __del__(self) -> None:
        """An engine that is dropped in mid-search must not keep a core busy. This may run on one of its threads."""
        if hasattr(self, "_turns"):
            self._turns.close(timeout=1)

    def _open_settings(self) -> Settings:
        settings = self._settings
        if settings is None:
            raise EngineTerminatedError("the engine has been closed")
        return settings

    def _set_up(
        self,
        position: Board,
        limit: Limit | None,
        game: object,
        root_moves: Iterable[chess.Move] | None,
        options: ConfigMapping,
        multipv: int | None,
        analysis: bool,
    ) -> tuple[Searcher, Request]:
        settings = self._open_settings()
        settings.use(options)
        searcher = settings.searcher
        if game != self._game:
            self._game = game
            searcher.new_game()
        lines = settings.line_count(multipv)
        return searcher, search_request(position, limit, root_moves, searcher.move_overhead, lines, analysis)

    def _search(self, searcher: Searcher, request: Request) -> list[PvLine]:
        self._turns.begin(request)
        lines = searcher.search(request)
        self._turns.check_open()
        return lines

    def _ponder(self, searcher: Searcher, request: Request, expected: PvLine) -> None:
        """Search the position after the expected reply. The next call finds that work in the table."""
        for move in expected.moves[:2]:
            request.board.push(move)
        request = request._replace(control=Control(ponder=True), root_moves=None)
        self._turns.run_in_background(searcher.search, request, "ponder")
