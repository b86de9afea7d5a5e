"""The turns of a game: what the person types, what the engine answers, and a save after each."""

import difflib
import shlex
from collections.abc import Callable
from pathlib import Path

from chess.engine import Limit
from rich.console import Console
from rich.text import Text

from engine.errors import InputError
from zermelo.api import Engine
from zermelo.api.history import searchable
from zermelo.display.board_view import Look
from zermelo.display.chances import win_chance
from zermelo.display.notation import move_number, numbered_san
from zermelo.formats.moves import MoveError, parse_move
from zermelo.formats.text import tidy
from zermelo.play.draws import reason_to_play_on
from zermelo.play.game import Concession, Ending, Game
from zermelo.play.saved_game import pgn_of, save
from zermelo.play.screen import Screen
from zermelo.play.terminal import terminal_for
from zermelo.review.reviewer import DEFAULT_LIMIT, try_move
from zermelo.review.summary import remark

HINT_LIMIT = Limit(nodes=500_000)
OFFER_LIMIT = Limit(nodes=100_000)
COMMANDS = {
    "undo": "take back your last move",
    "hint": "ask for the best move",
    "why": "hear the verdict on your last move, and the reason",
    "moves": "list the legal moves",
    "flip": "turn the board round",
    "draw": "offer a draw",
    "resign": "give up the game",
    "quit": "stop for now; so do Ctrl-C and Ctrl-D",
    "help": "show this",
}
SYNONYMS = {"?": "help", "exit": "quit", "q": "quit", "takeback": "undo", "back": "undo"}
# How like a command a word must be to be taken for a slip of the fingers.
SIMILAR_ENOUGH = 0.7
GREETING = "Type a move such as e4 or Nf3, or help."


class Session:
    """`limit` bounds each of the engine's searches, as does the game's clock if it has one."""

    def __init__(self, game: Game, engine: Engine, limit: Limit, path: Path, console: Console, look: Look) -> None:
        self._game = game
        self._engine = engine
        self._limit = limit
        self._path = path
        self._console = console
        self._terminal = terminal_for(console)
        self._screen = Screen(game, look, bottom=game.setup.person)
        self._leaving = False
        self._is_saved = False

    def run(self) -> None:
        """Returns when the game ends or the person leaves. A game that was already over waits for an `undo`."""
        try:
            ending = self._game.ending()
            self._say(f"{self._verdict(ending)} Type undo to play on, or quit." if ending else GREETING)
            while not self._leaving:
                self._take_turn()
        except EOFError:
            pass
        finally:
            self._close()

    def _take_turn(self) -> None:
        game = self._game
        was_over, before = game.ending() is not None, (len(game.sans), game.concession)
        if game.clock and not was_over:
            game.clock.start(game.board.turn)
        if was_over or game.is_persons_turn:
            self._persons_turn(was_over)
        else:
            self._engines_turn()
        if (len(game.sans), game.concession) != before:
            self._save()
        if game.ending() and not was_over:
            self._leaving = True

    def _engines_turn(self) -> None:
        game, limit = self._game, self._limit
        greeting = self._screen.message.plain == GREETING
        self._say("Zermelo is thinking...", "dim")
        with self._terminal.waiting(self._screen):
            if game.clock:
                limit = game.clock.added_to(limit, game.board.turn)
            move = self._engine.play(game.board, limit).move
        assert move is not None
        if not game.flag_falls():
            played = numbered_san(game.board, move)
            game.push(move)
            self._say(f"Zermelo played {played}.{' Check!' * game.board.is_check()}{f' {GREETING}' * greeting}")

    def _persons_turn(self, is_over: bool) -> None:
        game = self._game
        seconds = game.clock.left(game.board.turn) if game.clock and not is_over else None
        prompt = "> " if is_over else f"Your move {move_number(game.board)} "
        typed = tidy(self._terminal.ask(self._screen, prompt, list(COMMANDS), seconds))
        if (not is_over and game.flag_falls()) or not typed:
            return
        word = SYNONYMS.get(typed.lower(), typed.lower())
        if is_over and word not in ("undo", "why", "flip", "quit", "help"):
            self._say("The game is over. Type undo to play on, or quit.", "red")
        elif word in COMMANDS:
            self._actions()[word]()
        else:
            self._move(typed)

    def _actions(self) -> dict[str, Callable[[], None]]:
        return {
            "undo": self._undo,
            "hint": self._hint,
            "why": self._why,
            "moves": self._list_moves,
            "flip": self._flip,
            "draw": self._offer_draw,
            "resign": self._resign,
            "quit": self._quit,
            "help": self._help,
        }

    def _move(self, typed: str) -> None:
        try:
            self._game.push(parse_move(self._game.board, typed))
            self._say("")
        except MoveError as error:
            near = difflib.get_close_matches(typed.lower(), COMMANDS, n=1, cutoff=SIMILAR_ENOUGH)
            self._say(f"Did you mean {near[0]}?" if near else f"{error}.", "red")

    def _undo(self) -> None:
        if self._game.concession:
            self._game.reopen()
            self._say("The game goes on.")
        elif undone := self._game.undo():
            self._say(f"Took back {' and '.join(undone)}.")
        else:
            self._say("You have no move to take back.", "red")

    def _hint(self) -> None:
        board = self._game.board
        self._say("Looking...", "dim")
        with self._terminal.waiting(self._screen):
            # A level weakens only the engine's moves, not its analysis.
            info = self._engine.analyse(searchable(board), HINT_LIMIT)
        score = info["score"].relative
        mate = score.mate() or 0
        outlook = f"It mates in {mate}" if mate > 0 else f"Your winning chances are then {win_chance(score):.0f}%"
        self._say(f"Hint: {board.san(info['pv'][0])}. {outlook}.", "green")

    def _why(self) -> None:
        board, plies = self._game.board.copy(), 1 + self._game.is_persons_turn
        if plies > len(board.move_stack):
            self._say("You have made no move yet.", "red")
            return
        *_, move = (board.pop() for _ in range(plies))
        self._say("Looking...", "dim")
        with self._terminal.waiting(self._screen):
            report = try_move(self._engine, board, move, DEFAULT_LIMIT)
        self._say(*remark(board, report))

    def _list_moves(self) -> None:
        self._say(" ".join(sorted(map(self._game.board.san, self._game.board.legal_moves))))

    def _flip(self) -> None:
        self._screen.bottom = not self._screen.bottom
        self._say("")

    def _offer_draw(self) -> None:
        game = self._game
        self._say("Zermelo is thinking...", "dim")
        with self._terminal.waiting(self._screen):
            info = self._engine.analyse(searchable(game.board), OFFER_LIMIT)
        if game.flag_falls():
            return
        if refusal := reason_to_play_on(game, win_chance(-info["score"].relative)):
            self._say(f"Zermelo declines: {refusal}.")
        else:
            game.concession = Concession.AGREEMENT

    def _resign(self) -> None:
        self._game.concession = Concession.RESIGNATION

    def _quit(self) -> None:
        self._leaving = True

    def _help(self) -> None:
        width = max(map(len, COMMANDS))
        rows = (f"  {name:<{width}}  {meaning}" for name, meaning in COMMANDS.items())
        self._say("\n".join(["Moves: e4, Nf3, exd5, O-O, e8=Q, or by squares, as e2e4. Tab completes.", *rows]))

    def _say(self, text: str, style: str = "") -> None:
        self._screen.message = Text(text, style)

    def _verdict(self, ending: Ending) -> str:
        winner = (
            "a draw"
            if ending.winner is None
            else "you win"
            if ending.winner == self._game.setup.person
            else "Zermelo wins"
        )
        return f"{ending.reason}: {winner}, {ending.result}."

    def _save(self) -> None:
        """A full disk must not end the game: the next move tries again."""
        try:
            save(self._game, self._path)
            self._is_saved = True
        except InputError as error:
            self._is_saved = False
            self._screen.message.append(f"\nNot saved: {error}.", "red")

    def _close(self) -> None:
        game, ending = self._game, self._game.ending()
        if game.clock:
            game.clock.stop()
        self._say(self._verdict(ending) if ending else "", "bold")
        worth_saving = bool(game.sans or ending or self._path.exists())
        if worth_saving:
            self._save()
        self._terminal.show(self._screen)
        if self._is_saved:
            command = "To see where it turned: zermelo review" if ending else "To go on: zermelo play --resume"
            self._console.print(Text(f"Saved. {command} {shlex.quote(str(self._path))}"), soft_wrap=True)
        elif worth_saving:
            self._console.print(Text(pgn_of(game)), soft_wrap=True)
