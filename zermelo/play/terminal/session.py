"""The turns of a game: what the person types, what the engine answers, and a save after each."""

import difflib
from contextlib import AbstractContextManager
from pathlib import Path

from rich.console import Console
from rich.text import Text

from engine.errors import InputError
from zermelo.display.board_view import Look
from zermelo.display.notation import move_number
from zermelo.formats.moves import MoveError, parse_move
from zermelo.formats.shell import command_line
from zermelo.formats.text import tidy
from zermelo.game_review.summary import remark
from zermelo.play.opponent import Opponent
from zermelo.play.saved_game import pgn_of, save
from zermelo.play.terminal.prompt import terminal_for
from zermelo.play.terminal.screen import Screen

SYNONYMS = {"?": "help", "exit": "quit", "q": "quit", "takeback": "undo", "back": "undo"}
AFTER_THE_END = ("undo", "why", "flip", "quit", "help")
# How like a command a word must be to be taken for a typing error.
SIMILAR_ENOUGH = 0.7
GREETING = "Type a move such as e4 or Nf3, or help."
THINKING, LOOKING = "Zermelo is thinking...", "Looking..."


class Session:
    def __init__(self, opponent: Opponent, path: Path, console: Console, look: Look) -> None:
        self._opponent, self._game = opponent, opponent.game
        self._path = path
        self._console = console
        self._screen = Screen(self._game, look, bottom=self._game.setup.person)
        self._terminal = terminal_for(console, self._screen)
        self._commands = {
            "undo": (self._undo, "take back your last move"),
            "hint": (self._hint, "ask for the best move"),
            "why": (self._why, "hear the verdict on your last move, and the reason"),
            "moves": (self._list_moves, "list the legal moves"),
            "flip": (self._flip, "turn the board round"),
            "draw": (self._offer_draw, "offer a draw"),
            "resign": (self._game.resign, "give up the game"),
            "quit": (self._quit, "stop for now; so do Ctrl-C and Ctrl-D"),
            "help": (self._help, "show this"),
        }

    def run(self) -> None:
        """Returns when the game ends or the person leaves. A game that was already over waits for an `undo`."""
        game, ending = self._game, self._game.ending()
        self._say(f"{game.outcome_text()} Type undo to play on, or quit." if ending else GREETING)
        try:
            while True:
                was_over, before = game.ending() is not None, (len(game.sans), game.concession)
                game.start_clock()
                if was_over or game.is_persons_turn:
                    self._persons_turn(was_over)
                else:
                    self._engines_turn()
                if game.ending() and not was_over:
                    break
                if (len(game.sans), game.concession) != before:
                    self._save()
        except EOFError:
            pass
        finally:
            self._close()

    def _engines_turn(self) -> None:
        game, greeting = self._game, self._screen.message.plain == GREETING
        with self._busy(THINKING):
            move = self._opponent.choose_move()
        self._say(f"{game.answer(move)}{f' {GREETING}' * greeting}")

    def _persons_turn(self, is_over: bool) -> None:
        game = self._game
        seconds = game.clock.left(game.board.turn) if game.clock and not is_over else None
        prompt = "> " if is_over else f"Your move {move_number(game.board)} "
        typed = tidy(self._terminal.ask(prompt, list(self._commands), seconds))
        if (not is_over and game.flag_falls()) or not typed:
            return
        word = SYNONYMS.get(typed.lower(), typed.lower())
        if is_over and word not in AFTER_THE_END:
            self._say("The game is over. Type undo to play on, or quit.", "red")
        elif word in self._commands:
            self._commands[word][0]()
        else:
            self._move(typed)

    def _move(self, typed: str) -> None:
        try:
            self._game.push(parse_move(self._game.board, typed))
            self._say("")
        except MoveError as error:
            near = difflib.get_close_matches(typed.lower(), self._commands, n=1, cutoff=SIMILAR_ENOUGH)
            self._say(f"Did you mean {near[0]}?" if near else f"{error}.", "red")

    def _undo(self) -> None:
        try:
            self._say(self._game.take_back())
        except InputError as error:
            self._say(f"{str(error).capitalize()}.", "red")

    def _hint(self) -> None:
        with self._busy(LOOKING):
            _, words = self._opponent.hint()
        self._say(words, "green")

    def _why(self) -> None:
        with self._busy(LOOKING):
            reviewed = self._opponent.review_last_move()
        self._say(*remark(*reviewed) if reviewed else ("You have made no move yet.", "red"))

    def _list_moves(self) -> None:
        self._say(" ".join(sorted(map(self._game.board.san, self._game.board.legal_moves))))

    def _flip(self) -> None:
        self._screen.bottom = not self._screen.bottom
        self._say("")

    def _offer_draw(self) -> None:
        with self._busy(THINKING):
            if refusal := self._opponent.answer_draw_offer():
                self._say(f"Zermelo declines: {refusal}.")

    def _quit(self) -> None:
        raise EOFError

    def _help(self) -> None:
        width = max(map(len, self._commands))
        rows = (f"  {name:<{width}}  {meaning}" for name, (_, meaning) in self._commands.items())
        self._say("\n".join(["Moves: e4, Nf3, exd5, O-O, e8=Q, or by squares, as e2e4. Tab completes.", *rows]))

    def _say(self, text: str, style: str = "") -> None:
        self._screen.message = Text(text, style)

    def _busy(self, text: str) -> AbstractContextManager[object]:
        self._say(text, "dim")
        return self._terminal.waiting()

    def _save(self) -> bool:
        """A full disk must not end the game: the next move tries again."""
        try:
            save(self._game, self._path)
        except InputError as error:
            self._screen.message.append(f"\nNot saved: {error}.", "red")
            return False
        return True

    def _close(self) -> None:
        game, ending = self._game, self._game.ending()
        if game.clock:
            game.clock.stop()
        self._say(game.outcome_text(), "bold")
        worth_saving = bool(game.sans or ending or self._path.exists())
        is_saved = worth_saving and self._save()
        self._terminal.show()
        if is_saved:
            purpose, words = ("To see where it turned", ["review"]) if ending else ("To go on", ["play", "--resume"])
            self._console.print(Text(f"Saved. {purpose}: {command_line(*words, str(self._path))}"), soft_wrap=True)
        elif worth_saving:
            self._console.print(Text(pgn_of(game)), soft_wrap=True)
