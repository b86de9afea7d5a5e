"""What each command does when its turn has come. All of it runs on the thread that searches."""

from engine import __version__
from engine.board import Board, PerftStopped, divide
from engine.errors import InputError, whole_number
from engine.human.levels import HIGHEST_ELO
from engine.searcher import Control, Option, Searcher
from engine.searcher.options import spelling
from engine.uci import reports
from engine.uci.channel import Channel
from engine.uci.parsing import Go, IllegalMove, parse_position
from engine.uci.reporter import Reporter

NAME = f"Zermelo {reports.plain_version(__version__)}"
AUTHOR = "the Zermelo project"
GREETING = f"{NAME} by {AUTHOR}"
# Only UCI has traffic to log, so this is not among the searcher's options.
LOG_OPTION = Option("Debug Log File", "string", "")
# Scripts written for Stockfish may ask for a rating up to this.
STOCKFISH_HIGHEST_ELO = 3190
# PyPI's `stockfish` package always sets this option of old Stockfish versions. It asks for a move and for an evaluation
# with the same command, and promises that the evaluation is at full strength.
STOCKFISH_WRAPPER_OPTION = "Min Split Depth"


class Session:
    """The searcher and the position. The caller reports the InputError of a method."""

    def __init__(self, channel: Channel) -> None:
        self._channel = channel
        self.searcher = Searcher(channel.notice, channel.complain, human_pace=True)
        self._board: Board | None = Board()
        self._position = "startpos"
        self._read_as_chess960 = False
        self._refusal = ""  # why there is no board
        self._before_illegal_move: Board | None = None
        self._reports_full_strength = False

    def identify(self) -> None:
        options = map(reports.option_line, [*self.searcher.options.values(), LOG_OPTION])
        self._channel.say(f"id name {NAME}", f"id author {AUTHOR}", *options, "uciok")

    def set_option(self, name: str, value: str) -> None:
        is_past_levels = HIGHEST_ELO < (whole_number(value) or 0) <= STOCKFISH_HIGHEST_ELO
        if spelling(name) == spelling(STOCKFISH_WRAPPER_OPTION):
            self._reports_full_strength = True
        elif spelling(name) == spelling("UCI_Elo") and is_past_levels:
            self.searcher.set_option(name, HIGHEST_ELO)
            self._channel.notice(f"UCI_Elo is set to {HIGHEST_ELO}, the highest level")
        else:
            self.searcher.set_option(name, value)

    def set_position(self, text: str) -> None:
        self._board, self._position = None, text
        self._read_as_chess960 = bool(self.searcher.values["UCI_Chess960"])
        try:
            self._board = parse_position(text, self._read_as_chess960)
        except InputError as error:
            self._refusal = str(error)
            self._before_illegal_move = error.board if isinstance(error, IllegalMove) else None
            raise InputError(f"position refused: {error}") from None
        for warning in self._board.warnings:
            self._channel.notice(warning)

    def refuse_position(self, cause: str) -> None:
        self._board, self._before_illegal_move, self._position, self._refusal = None, None, "", cause
        raise InputError(f"position refused: {cause}")

    def _good_board(self) -> Board:
        if self._position and self._read_as_chess960 != self.searcher.values["UCI_Chess960"]:
            self.set_position(self._position)  # Its castling rights and moves are read differently now.
        if self._board is None:
            raise InputError(f"there is no position, since the last one was refused: {self._refusal}")
        return self._board

    def _board_or_complaint(self) -> Board | None:
        """For a command whose answer must come in any case, since a script waits for its last line."""
        try:
            return self._good_board()
        except InputError as error:
            self._channel.complain(str(error))
            return None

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
        searcher = self.searcher
        request = go.request(board, control, overhead=searcher.move_overhead, lines=searcher.values["MultiPV"])
        for complaint in go.complaints:
            self._channel.complain(complaint)
        if request.root_moves == set() and board.legal_moves():
            raise InputError("searchmoves leaves no move to search")
        reporter = Reporter(self._channel, request, bool(searcher.values["UCI_ShowWDL"]))
        request = request._replace(on_lines=reporter.on_lines, on_move=reporter.on_move)
        lines = searcher.search(request)
        answer = reports.best_move_line(board, lines[0].moves)
        if self._reports_full_strength and searcher.level and not control.stopped:
            self._channel.say(*reporter.news(lines), "info string the lines that follow are at full strength")
            reporter.forget()
            lines = searcher.search(request._replace(analysis=True))
        return [*reporter.news(lines), answer]

    def perft(self, go: Go, control: Control) -> list[str]:
        board = self._board_or_complaint()
        try:
            return reports.perft_lines(divide(board, go.numbers["perft"], lambda: control.stopped) if board else {})
        except PerftStopped:
            raise InputError("perft was stopped before it had a count") from None

    def bench(self, text: str, control: Control) -> list[str]:
        from engine.uci.benchmark import benchmark

        return benchmark(text, control, self._channel)

    def at_prompt(self, command: str) -> None:
        """Do `d`, `eval`, `flip` or `help`."""
        from engine.uci import prompt

        say = self._channel.say
        match command:
            case "d":
                say(*prompt.diagram(self._board_or_complaint() or self._before_illegal_move))
            case "eval":
                board = self._board_or_complaint()
                say(*(prompt.evaluation(board, self.searcher.evaluator) if board else prompt.no_evaluation("refused")))
            case "flip":
                self.set_position(f"fen {prompt.flipped(self._good_board())}")
            case "help":
                say(*prompt.HELP.splitlines())
