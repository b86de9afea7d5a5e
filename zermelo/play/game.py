"""A game between a person and the engine: its moves, its clock and its end."""

import datetime
from dataclasses import dataclass
from enum import StrEnum

import chess
import chess.pgn

from engine.errors import InputError
from zermelo.api.history import outcome
from zermelo.clock import Clock
from zermelo.display.notation import numbered_san
from zermelo.formats.pgn.tags import RESULT_BY_WINNER
from zermelo.words import side_name

DRAWS = {
    chess.Termination.STALEMATE: "Stalemate",
    chess.Termination.INSUFFICIENT_MATERIAL: "Neither side can mate",
    chess.Termination.THREEFOLD_REPETITION: "The position has come three times",
    chess.Termination.FIVEFOLD_REPETITION: "The position has come five times",
    chess.Termination.FIFTY_MOVES: "Fifty moves without a capture or a pawn move",
    chess.Termination.SEVENTYFIVE_MOVES: "Seventy-five moves without a capture or a pawn move",
}


class Concession(StrEnum):
    """The ends that the board does not show."""

    RESIGNATION = "resignation"  # the person's
    ENGINE_RESIGNATION = "engine resignation"
    TIME = "time"  # of the side to move
    AGREEMENT = "agreement"  # to a draw


@dataclass(frozen=True)
class Ending:
    winner: chess.Color | None
    reason: str

    @property
    def result(self) -> str:
        return RESULT_BY_WINNER[self.winner]


@dataclass(frozen=True)
class Setup:
    person: chess.Color = chess.WHITE
    elo: int | None = None  # None for full strength
    rating: int | None = None  # the person's, if the engine is to play on their likely mistakes

    def name(self, colour: chess.Color) -> str:
        if colour == self.person:
            return "You"
        return "Zermelo" if self.elo is None else f"Zermelo {self.elo}"

    @property
    def engine_options(self) -> dict[str, str]:
        if self.elo is not None:
            return {"UCI_LimitStrength": "true", "UCI_Elo": str(self.elo)}
        if self.rating is not None:
            return {"Opponent Model": "true", "UCI_Opponent": f"none {self.rating} human You"}
        return {}


class Game:
    """Plays on from the end of `record`, which it keeps up to date."""

    def __init__(self, record: chess.pgn.Game, setup: Setup, clock: Clock | None = None) -> None:
        self.record = record
        self.setup = setup
        self.clock = clock
        self.concession: Concession | None = None
        self.board = record.board()
        self.sans = [self.board.san_and_push(move) for move in record.mainline_moves()]
        self._node = record.end()

    @classmethod
    def starting_from(cls, board: chess.Board, setup: Setup, clock: Clock | None = None) -> "Game":
        record = chess.pgn.Game.from_board(board)
        record.headers.update(Event="Casual game", Date=datetime.date.today().strftime("%Y.%m.%d"), Round="-")
        return cls(record, setup, clock)

    @property
    def is_persons_turn(self) -> bool:
        return self.board.turn == self.setup.person

    @property
    def plies_to_undo(self) -> int:
        """The person's last move and any answer to it; 0 if they have made no move."""
        plies = 2 if self.is_persons_turn else 1
        return plies if plies <= len(self.sans) else 0

    def ending(self) -> Ending | None:
        mover = self.board.turn
        if self.concession == Concession.RESIGNATION:
            return Ending(not self.setup.person, f"{side_name(self.setup.person)} resigns")
        if self.concession == Concession.ENGINE_RESIGNATION:
            return Ending(self.setup.person, f"{side_name(not self.setup.person)} resigns")
        if self.concession == Concession.AGREEMENT:
            return Ending(None, "Zermelo accepts your offer")
        if self.concession == Concession.TIME:
            if self.board.has_insufficient_material(not mover):
                return Ending(None, f"{side_name(mover)} ran out of time, but {side_name(not mover)} cannot mate")
            return Ending(not mover, f"{side_name(mover)} ran out of time")
        if over := outcome(self.board):
            return Ending(over.winner, DRAWS.get(over.termination, "Checkmate"))
        return None

    def outcome_text(self) -> str:
        """A sentence for the person on how the game ended. Empty while it goes on."""
        ending, winners = self.ending(), {None: "a draw", self.setup.person: "you win"}
        return f"{ending.reason}: {winners.get(ending.winner, 'Zermelo wins')}, {ending.result}." if ending else ""

    def start_clock(self) -> None:
        if self.clock and not self.ending():
            self.clock.start(self.board.turn)

    def flag_falls(self) -> bool:
        """Ends the game if the side to move has no time left."""
        if self.clock and self.clock.left(self.board.turn) <= 0 and not self.ending():
            self.concession = Concession.TIME
        return self.concession == Concession.TIME

    def push(self, move: chess.Move) -> None:
        self._node = self._node.add_main_variation(move)
        if self.clock:
            self.clock.press(self.board.turn)
            self._node.set_clock(round(self.clock.left(self.board.turn), 1))
        self.sans.append(self.board.san_and_push(move))

    def answer(self, move: chess.Move | None) -> str:
        """Makes the engine's move, if it came in time, and says what it was. None is its resignation."""
        if self.flag_falls():
            return ""
        if move is None:
            self.concession = Concession.ENGINE_RESIGNATION
            return ""
        played = numbered_san(self.board, move)
        self.push(move)
        return f"Zermelo played {played}.{' Check!' * self.board.is_check()}"

    def resign(self) -> None:
        self.concession = Concession.RESIGNATION

    @property
    def can_take_back(self) -> bool:
        return self._can_withdraw() or self.plies_to_undo > 0

    def take_back(self) -> str:
        """Withdraws a concession, or else undoes the person's last move, and says which."""
        if not self.can_take_back:
            raise InputError("you have no move to take back")
        if self._can_withdraw():
            self.reopen()
            return "The game goes on."
        return f"Took back {' and '.join(self.undo())}."

    def _can_withdraw(self) -> bool:
        """In the same position, the engine would only resign again."""
        return self.concession not in (None, Concession.ENGINE_RESIGNATION)

    def undo(self) -> list[str]:
        """Takes back the person's last move and any answer to it, and names those moves."""
        if undone := [self._pop() for _ in range(self.plies_to_undo)]:
            self.reopen()
        return undone[::-1]

    def reopen(self) -> None:
        """Withdraws a concession, and gives each side the time that it had after its last move."""
        self.concession = None
        if self.clock:
            for colour, node in ((not self.board.turn, self._node), (self.board.turn, self._node.parent)):
                self.clock.set(colour, (node and node.clock()) or self.clock.control.base)

    def _pop(self) -> str:
        parent = self._node.parent
        assert parent is not None
        # Its side lines go too: the first of them would otherwise become the game.
        parent.variations.clear()
        self._node = parent
        self.sans.pop()
        return numbered_san(self.board, self.board.pop())
