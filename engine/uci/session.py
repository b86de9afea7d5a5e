"""What each command does when its turn has come. All of it runs on the thread that searches."""

from engine import __version__
from engine.board import Board, PerftStopped, divide
from engine.errors import InputError
from engine.searcher import Control, Option, PvLine, Searcher
from engine.uci import reports
from engine.uci.channel import Channel
from engine.uci.parsing import Go, parse_position

NAME = "Zermelo"
AUTHOR = "the Zermelo project"
# Only UCI has traffic to log, so this is not among the searcher's options.
LOG_OPTION = Option("Debug Log File", "string", "")


class Session:
    """The searcher and the position. The caller reports the InputError of a method."""

    def __init__(self, channel: Channel) -> None:
        self._channel = channel
        self.searcher = Searcher(channel.notice, channel.complain)
        self._board: Board | None = Board()
        self._position = "startpos"
        self._read_as_chess960 = False
        self._refusal = ""  # why there is no board

    def identify(self) -> None:
        options = map(reports.option_line, [*self.searcher.options.values(), LOG_OPTION])
        self._channel.say(f"id name {NAME} {__version__}", f"id author {AUTHOR}", *options, "uciok")

    def set_position(self, text: str) -> None:
        self._board, self._position = None, text
        self._read_as_chess960 = bool(self.searcher.values["UCI_Chess960"])
        try:
            self._board = parse_position(text, self._read_as_chess960)
        except InputError as error:
            self._refusal = str(error)
            raise InputError(f"position refused: {error}") from None
        for warning in self._board.warnings:
            self._channel.notice(warning)

    def refuse_position(self, cause: str) -> None:
        self._board, self._position, self._refusal = None, "", cause
        raise InputError(f"position refused: {cause}")

    def _good_board(self) -> Board:
        if self._position and self._read_as_chess960 != self.searcher.values["UCI_Chess960"]:
            self.set_position(self._position)  # Its castling rights and moves are read differently now.
        if self._board is None:
            raise InputError(f"there is no position, since the last one was refused: {self._refusal}")
        return self._board

    def go(self, go: Go, control: Control) -> list[str]:
        """Search, and return the last lines and the `bestmove`, whatever goes wrong."""
        try:
            return self._search(go, self._good_board(), control)
        except InputError as error:
            self._channel.complain(str(error))
            answer = reports.NO_MOVE
        except Exception as error:  # A fault of ours, or no memory left. Any legal move is better than a forfeit.
            self._channel.complain(f"the search failed: {error!r}")
            board = self._good_board()
            answer = reports.best_move_line(
                board, [*(go.request(board, control).root_moves or board.legal_moves())][:1]
            )
        control.hold(go.infinite)
        return [answer]

    def _search(self, go: Go, board: Board, control: Control) -> list[str]:
        say, searcher = self._channel.say, self.searcher
        show_wdl, wanted = bool(searcher.values["UCI_ShowWDL"]), searcher.values["MultiPV"]
        reported: list[PvLine] = []

        def report(lines: list[PvLine]) -> None:
            if not reports.say_the_same(lines, reported):
                reported[:] = lines
                say(*reports.info_lines(board, lines, show_wdl))

        def report_move(depth: int, move: int, number: int) -> None:
            say(reports.current_move_line(board, depth, move, number))

        request = go.request(
            board, control, overhead=searcher.move_overhead, lines=wanted, on_lines=report, on_move=report_move
        )
        for complaint in go.complaints:
            self._channel.complain(complaint)
        if request.root_moves == set() and board.legal_moves():
            raise InputError("searchmoves leaves no move to search")
        lines = searcher.search(request)
        news = [] if reports.say_the_same(lines, reported) else reports.info_lines(board, lines, show_wdl)
        return [*news, reports.best_move_line(board, lines[0].moves)]

    def perft(self, go: Go, control: Control) -> list[str]:
        try:
            return reports.perft_lines(divide(self._good_board(), go.numbers["perft"], lambda: control.stopped))
        except PerftStopped:
            raise InputError("perft was stopped before it had a count") from None

    def bench(self, control: Control) -> list[str]:
        from engine.searcher.bench import POSITIONS, bench, totals

        lines = []
        for line in bench(Searcher().pool, control):  # The signature is that of the default options.
            lines.append(line)
            self._channel.notice(f"position {len(lines)} of {len(POSITIONS)}: {line.nodes} nodes")
        if len(lines) < len(POSITIONS):
            raise InputError("bench was stopped before it had a count")
        return ["{} nodes {} nps".format(*totals(lines))]

    def show(self, command: str) -> None:
        """Answer `d`, `eval` or `help`."""
        from engine.uci import prompt

        if command == "d":
            self._channel.say(*prompt.diagram(self._good_board()))
        elif command == "eval":
            self._channel.say(*prompt.evaluation(self._good_board(), self.searcher.evaluator))
        else:
            self._channel.say(*prompt.HELP.splitlines())
