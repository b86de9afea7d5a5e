"""Two ways to talk to the player: redrawing in place with line editing, or line after line for pipes and teletypes."""

import asyncio
import io
import sys
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext

import chess
from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.formatted_text import ANSI
from prompt_toolkit.output import ColorDepth
from prompt_toolkit.shortcuts import CompleteStyle
from rich.console import Console
from rich.live import Live
from rich.text import Text

from zermelo.play.terminal.screen import Screen

MENU_ROWS = 3
CLOCK_TICK = 0.2  # seconds


def terminal_for(console: Console, screen: Screen) -> "LiveTerminal | LineTerminal":
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    interactive = sys.stdin.isatty() and console.file.isatty() and not console.is_dumb_terminal
    return (LiveTerminal if interactive else LineTerminal)(console, screen)


class MoveCompleter(Completer):
    """Legal moves, found by their SAN or their squares in any letter case, and then commands."""

    def __init__(self, board: chess.Board, commands: Sequence[str]) -> None:
        moves = sorted((board.san(move), board.uci(move)) for move in board.legal_moves)
        self._spellings = {san: (san, san.replace("x", ""), uci) for san, uci in moves}
        self._spellings |= {command: (command, command, command) for command in commands}

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterable[Completion]:
        typed = document.text_before_cursor
        start = typed.strip().lower().replace("0", "o")
        words = [word for word in self._spellings if self._begins(word, start)]
        # Whoever types a capital B means a bishop, if one can move.
        by_capital = [word for word in words if typed[:1].isupper() and word[0] == typed[0]]
        return [Completion(word, -len(typed)) for word in by_capital or words]

    def _begins(self, word: str, start: str) -> bool:
        # One letter is the start of a pawn's move, not of the square that a piece stands on.
        spellings = self._spellings[word] if len(start) > 1 else (word,)
        return any(spelling.lower().startswith(start) for spelling in spellings)


class LiveTerminal:
    def __init__(self, console: Console, screen: Screen) -> None:
        self._console, self._screen = console, screen
        self._session: PromptSession[str] = PromptSession(
            erase_when_done=True,
            complete_style=CompleteStyle.MULTI_COLUMN,
            reserve_space_for_menu=MENU_ROWS,
            color_depth=ColorDepth.DEPTH_8_BIT if console.color_system in ("256", "truecolor") else None,
        )

    def ask(self, prompt: str, commands: Sequence[str], seconds: float | None) -> str:
        """A typed line, or an empty one if `seconds` pass first. Raises EOFError when there will be no more."""
        application = self._session.app

        async def watch_clock(left: float) -> None:
            deadline = asyncio.get_running_loop().time() + left
            while asyncio.get_running_loop().time() <= deadline:
                await asyncio.sleep(CLOCK_TICK)
                application.invalidate()
            if not application.is_done:
                application.exit(result="")

        def start() -> None:
            if seconds is not None:
                application.create_background_task(watch_clock(seconds))

        def message() -> ANSI:
            with self._console.capture() as capture:
                self.show()
            return ANSI(capture.get() + prompt)

        return self._session.prompt(message, completer=MoveCompleter(self._screen.game.board, commands), pre_run=start)

    def waiting(self) -> AbstractContextManager[object]:
        """Keeps the screen up, and its clock running, while the engine thinks."""
        return Live(
            self._drawn(),
            console=self._console,
            get_renderable=self._drawn,
            transient=True,
            auto_refresh=self._screen.game.clock is not None,
            refresh_per_second=1 / CLOCK_TICK,
        )

    def show(self) -> None:
        self._console.print(self._drawn())

    def _drawn(self) -> Text:
        width, height = self._console.size
        return Text("\n").join([*self._screen.lines(width, height - MENU_ROWS), Text(), self._screen.message])


class LineTerminal:
    """Prints the board only when it has changed. It cannot break off a read, so a flag falls once a line is typed."""

    def __init__(self, console: Console, screen: Screen) -> None:
        self._console, self._screen = console, screen
        self._last_drawn: object = None

    def ask(self, prompt: str, commands: Sequence[str], seconds: float | None) -> str:
        self.show()
        self._console.print(prompt, end="")
        line = sys.stdin.readline()
        if not line or not sys.stdin.isatty():
            self._console.print()
        if not line:
            raise EOFError
        return line

    def waiting(self) -> AbstractContextManager[object]:
        return nullcontext()

    def show(self) -> None:
        screen = self._screen
        drawn = (screen.game.board.fen(), screen.bottom)
        if drawn != self._last_drawn:
            for line in (Text(), *screen.lines(self._console.width, height=0), Text()):
                line.rstrip()
                self._console.print(line, soft_wrap=True)
        self._last_drawn = drawn
        if screen.message:
            self._console.print(screen.message, soft_wrap=True)
