"""The two threads of UCI. The main one only reads, so nothing can keep it from a `stop`; the other does the work."""

import os
from functools import partial

from engine.errors import INTERRUPTED, InputError, quoted
from engine.searcher.options import spelling
from engine.threads.spawn import start_thread
from engine.uci.channel import MAX_LINE_BYTES, STDIN, Channel
from engine.uci.command_queue import CommandQueue, Task
from engine.uci.parsing import Go, parse_option, split_command
from engine.uci.session import GREETING, LOG_OPTION, Session

# After `quit`, a perft or bench that was piped in with it has this long to finish, and then so has everything else.
QUIT_SECONDS = 0.4
# When the input ends, a search for a mate that may not exist has this long.
MATE_SECONDS = 10.0
LAZY_MODULES = {"bookfile": "engine.searcher.book", "syzygypath": "engine.syzygy.tablebases"}


class Loop:
    def __init__(self) -> None:
        self._channel = Channel()
        # Some scripts send nothing until they have read a line. Other clients skip what comes before `id`.
        self._channel.say(f"{GREETING}. Type help for the commands, or quit." if os.isatty(STDIN) else GREETING)
        self._session = Session(self._channel)
        self._queue = CommandQueue(self._channel.say)
        self._worker = start_thread(self._work, "search")

    def run(self) -> None:
        for line, whole in self._channel.lines():
            command = split_command(line)
            if not whole:
                self._refuse_long_line(command[0] if command else "")
            elif command is None:
                if not line.isspace():
                    self._queue.add(partial(self._channel.notice, f"unknown command {quoted(line.strip())}; try help"))
            elif command[0] == "quit":
                return self._quit()
            else:
                self._dispatch(*command)
        return self._finish()

    def _dispatch(self, command: str, text: str) -> None:
        queue, session = self._queue, self._session
        match command:
            case "position":
                queue.add(partial(session.set_position, text))
            case "go":
                go = Go(text)
                work = session.perft if "perft" in go.numbers else session.go
                queue.add(Task(partial(work, go), go.end, go.ponder and go.end != "done"))
            case "bench":
                queue.add(Task(partial(session.bench, text), "done"))
            case "stop":
                queue.stop()
            case "ponderhit":
                queue.ponderhit()
            case "isready":
                queue.ping()
            case "setoption":
                self._set_option(text)
            case "ucinewgame":
                queue.add(session.searcher.new_game)
            case "uci":
                queue.add(session.identify)
            case "d" | "eval" | "flip" | "help":
                _import_on_windows("engine.uci.prompt")
                queue.add(partial(session.at_prompt, command))

    def _set_option(self, text: str) -> None:
        try:
            name, value = parse_option(text)
            if spelling(name) == spelling(LOG_OPTION.name):  # At once, so that the very next line is logged.
                self._channel.log_to(str(LOG_OPTION.parse(value)))
            else:
                if spelling(name) in LAZY_MODULES:
                    _import_on_windows(LAZY_MODULES[spelling(name)])
                self._queue.add(partial(self._session.set_option, name, value))
        except InputError as error:
            self._complain(str(error))

    def _refuse_long_line(self, command: str) -> None:
        cause = f"the line is longer than {MAX_LINE_BYTES} bytes"
        if command == "position":
            self._queue.add(partial(self._session.refuse_position, cause))
        else:
            self._complain(cause)
            if command == "go":
                self._dispatch("go", "searchmoves 0000 depth 1")

    def _complain(self, text: str) -> None:
        self._queue.add(partial(self._channel.complain, text))

    def _work(self) -> None:
        while True:
            try:
                if not self._queue.run_next():
                    return
            except InputError as error:
                self._channel.complain(str(error))
            except Exception as error:  # A fault of ours must not end the game.
                self._channel.complain(f"the command failed: {error!r}")

    def _quit(self) -> None:
        self._queue.close()
        self._queue.stop(lambda task: task.end != "done")
        self._worker.join(QUIT_SECONDS)
        self._queue.stop()
        self._worker.join(QUIT_SECONDS)
        if self._worker.is_alive():
            os._exit(0)  # The interpreter must not be taken apart under a running search.

    def _finish(self) -> None:
        """The input has ended. What was piped in is still done, but nobody is left to end an endless search."""
        self._queue.close()
        self._queue.stop(lambda task: task.end == "never" or task.control.pondering)
        while self._worker.is_alive():
            self._worker.join(1)
            self._queue.stop(lambda task: task.end == "mate" and task.seconds_running > MATE_SECONDS)


def _import_on_windows(module: str) -> None:
    """There, loading a native module can hang while another thread waits on stdin. So the reader imports it."""
    if os.name == "nt":
        __import__(module)


def serve() -> None:
    """Speak UCI on standard input and output, until `quit` or the end of the input."""
    try:
        Loop().run()
    except KeyboardInterrupt:
        os._exit(INTERRUPTED)
