"""The game in progress. Its rules are in `zermelo.play`; here it is kept in the library and told to the page."""

import datetime
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import chess
import flask
from chess.engine import EngineTerminatedError

from engine.errors import InputError
from engine.human.levels import HIGHEST_ELO, LOWEST_ELO
from zermelo.api import Engine
from zermelo.app.guards import field
from zermelo.app.workspace import Workspace
from zermelo.formats.moves import parse_move
from zermelo.formats.records import Skipped
from zermelo.game_review.page_data import Data, line_data, tree_data
from zermelo.library.games import games_in_text
from zermelo.play.game import Game
from zermelo.play.opponent import DEFAULT_OPTIONS, Opponent, default_limit
from zermelo.play.saved_game import pgn_of, restored
from zermelo.play.start import change_setup, new_game, parse_side

SAVED_NAME = "the game in progress"


class Table:
    """Each change is saved before it is answered. The engine thinks without the lock, so the person can still act."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._library = workspace, workspace.library
        self._lock, self._thinking = threading.RLock(), threading.Lock()
        self._opponent: Opponent | None = None
        self._saved: str | None = None  # as this app last read or wrote it
        self._words = ""

    def state(self) -> Data:
        with self._lock:
            if not self._resume():
                return {"game": None}
            with self._changing():
                pass
            return self._told()

    def begin(self, game: Game) -> None:
        """The game before it stays in the library, even if it is unfinished."""
        game.record.headers["Time"] = datetime.datetime.now().strftime("%H:%M:%S")
        with self._lock:
            with suppress(InputError):  # A saved game that cannot be read must not prevent every later one.
                self._resume()
            if self._opponent and self._opponent.game.sans and not self._opponent.game.ending():
                self.shelve()
            self._seat(game)
            self._save()

    def move(self, text: str, plies: int) -> None:
        """`plies` were played in the position that the person saw."""
        with self._changing() as game:
            if game.ending():
                return
            if plies != len(game.sans) or not game.is_persons_turn:
                raise InputError("it is not your move in that position")
            game.push(parse_move(game.board, text))
            self._words = ""

    def reply(self) -> None:
        with self._thinking:
            with self._changing() as game:
                opponent = self._seated()
                if game.ending() or game.is_persons_turn:
                    return
            try:
                move = opponent.choose_move()
            except EngineTerminatedError:
                return
            with self._changing() as game:
                if opponent is self._opponent and not game.ending():
                    self._words = game.answer(move)

    def take_back(self) -> None:
        with self._changing():
            self._words = self._interrupted().take_back()

    def resign(self) -> None:
        with self._changing() as game:
            if not game.ending():
                self._interrupted().resign()

    def offer_draw(self) -> None:
        with self._changing():
            refusal = self._on_persons_turn().answer_draw_offer()
            self._words = f"Zermelo declines: {refusal}." if refusal else ""

    def hint(self) -> Data:
        with self._changing() as game:
            move, words = self._on_persons_turn().hint()
            return {"move": line_data(game.board, [move])[0], "words": words}

    def shelve(self) -> int:
        """Adds the game to the library's games, unless it is there, and gives its id."""
        with self._lock:
            game = self._seated().game
            pgn_of(game)  # brings the tags up to date
            return self._library.add_game(game.record, "played", side=game.setup.person)

    def close(self) -> None:
        """Saves the clocks as they stand."""
        with self._lock:
            if opponent := self._opponent:
                opponent.engine.close()
                if opponent.game.clock and self._saved == self._library.current_game():
                    opponent.game.flag_falls()
                    self._save()

    @contextmanager
    def _changing(self) -> Iterator[Game]:
        """The game with its flag checked. Afterwards the right clock runs, and any change is saved."""
        with self._lock:
            game = self._seated().game
            before = len(game.sans), game.concession
            game.flag_falls()
            try:
                yield game
            finally:
                game.start_clock()
                if game.clock and game.ending():
                    game.clock.stop()
                if (len(game.sans), game.concession) != before:
                    if game.ending() and game.sans:
                        self.shelve()
                    self._save()

    def _resume(self) -> Opponent | None:
        """From the library after a restart, or when another app on it has moved."""
        text = self._library.current_game()
        if text and text != self._saved:
            record = next(games_in_text(text, SAVED_NAME), None)
            if record is None or isinstance(record, Skipped):
                raise InputError(f"{SAVED_NAME} cannot be read; start a new one")
            self._seat(restored(record.game, SAVED_NAME))
            self._saved = text
        return self._opponent

    def _seated(self) -> Opponent:
        if opponent := self._resume():
            return opponent
        raise InputError("no game has been started")

    def _seat(self, game: Game) -> None:
        """With a new engine. Closing the old one ends its search."""
        engine = Engine()
        engine.configure({**DEFAULT_OPTIONS, **self._workspace.options, **game.setup.engine_options})
        if self._opponent:
            self._opponent.engine.close()
        self._opponent, self._words = Opponent(engine, game, default_limit(game)), ""

    def _interrupted(self) -> Game:
        """The game, with any move that the engine is thinking of thrown away."""
        game = self._seated().game
        if not game.is_persons_turn:
            self._seat(game)
        return game

    def _on_persons_turn(self) -> Opponent:
        opponent = self._seated()
        if opponent.game.ending() or not opponent.game.is_persons_turn:
            raise InputError("it is not your move")
        return opponent

    def _save(self) -> None:
        assert self._opponent
        text = pgn_of(self._opponent.game)
        self._library.set_current_game(text)
        self._saved = text

    def _told(self) -> Data:
        game = self._seated().game
        clock, ending = game.clock, game.ending()
        return {
            "game": tree_data(game.record),
            "side": chess.COLOR_NAMES[game.setup.person],
            "turn": None if ending else chess.COLOR_NAMES[game.board.turn],
            "clocks": clock and {chess.COLOR_NAMES[colour]: clock.left(colour) for colour in chess.COLORS},
            "canTakeBack": game.can_take_back,
            "winner": ending and ending.winner is not None and chess.COLOR_NAMES[ending.winner],
            "words": game.outcome_text() or self._words,
        }


def routes(workspace: Workspace, table: Table) -> flask.Blueprint:
    blueprint = flask.Blueprint("playing", __name__, url_prefix="/play")
    actions = {
        "new": lambda: table.begin(_asked_game(workspace.rating())),
        "move": lambda: table.move(field("move", str), field("plies", int)),
        "reply": table.reply,
        "undo": table.take_back,
        "resign": table.resign,
        "draw": table.offer_draw,
    }

    @blueprint.post("/<any(new, move, reply, undo, resign, draw):action>")
    def act(action: str) -> Data:
        actions[action]()
        return table.state()

    @blueprint.post("/state")
    def state() -> Data:
        return table.state()

    @blueprint.post("/preview")
    def preview() -> Data:
        return tree_data(_asked_game(workspace.rating()).record)

    @blueprint.post("/hint")
    def hint() -> Data:
        return table.hint()

    @blueprint.post("/shelve")
    def shelve() -> Data:
        return {"game": table.shelve()}

    return blueprint


def _asked_game(rating: int) -> Game:
    """At odds, the engine sets traps for a player of this rating."""
    elo, odds, position = field("elo", int, None), field("odds", str, None), field("position", str, "")
    if elo is not None and not LOWEST_ELO <= elo <= HIGHEST_ELO:
        raise InputError(f"a level is from {LOWEST_ELO} to {HIGHEST_ELO}, not {elo}")
    game = new_game(position, parse_side(field("side", str)), odds, field("chess960", bool, False))
    change_setup(game, elo=elo, clock=field("clock", str, None), rating=rating if odds else None)
    return game
