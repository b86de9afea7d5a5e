"""Chess, with python-chess for the rules."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import chess

from zermelo.textbook.game import Player

MATE = 32_000
"""The score for mate on the board. It is one less for each ply of the way there, so the shortest mate is best."""

PIECE_VALUES = {chess.PAWN: 100, chess.KNIGHT: 300, chess.BISHOP: 300, chess.ROOK: 500, chess.QUEEN: 900}
SHORTEST_CYCLE = 4
"""A position cannot come back in fewer plies."""


def material(board: chess.Board) -> float:
    """The simplest evaluation function: White's lead in centipawns."""
    return sum(
        value * (len(board.pieces(piece, chess.WHITE)) - len(board.pieces(piece, chess.BLACK)))
        for piece, value in PIECE_VALUES.items()
    )


@dataclass(frozen=True, eq=False)
class Chess:
    """Max is whoever is to move at the root, `ply` plies ago. `evaluate` gives centipawns from White's side."""

    board: chess.Board = field(default_factory=chess.Board)
    evaluate: Callable[[chess.Board], float] = material
    ply: int = 0

    @property
    def turn(self) -> Player:
        return Player.MIN if self.ply % 2 else Player.MAX

    def moves(self) -> list[chess.Move]:
        return self._moves

    @cached_property
    def _moves(self) -> list[chess.Move]:
        # At the root a draw has yet to be claimed, and a move is still wanted.
        return [] if self.ply > 0 and self._is_draw() else list(self.board.legal_moves)

    def play(self, move: chess.Move) -> "Chess":
        board = self.board.copy(stack=self.board.halfmove_clock)  # Nothing older can be repeated.
        board.push(move)
        return Chess(board, self.evaluate, self.ply + 1)

    def score(self) -> float:
        if not self.moves():
            return -self.turn * (MATE - self.ply) if self.board.is_checkmate() else 0
        for_white = self.evaluate(self.board)
        return self.turn * (for_white if self.board.turn == chess.WHITE else -for_white)

    def in_check(self) -> bool:
        return self.board.is_check()

    def noisy_moves(self) -> list[chess.Move]:
        """Captures and promotions to a queen: the most valuable victim first, taken by the least valuable attacker."""
        piece_on = self.board.piece_type_at
        noisy = [
            move
            for move in self.moves()
            if move.promotion == chess.QUEEN or (not move.promotion and self.board.is_capture(move))
        ]
        return sorted(noisy, key=lambda move: (-(piece_on(move.to_square) or chess.PAWN), piece_on(move.from_square)))

    def _is_draw(self) -> bool:
        return self.board.is_insufficient_material() or self.board.is_fifty_moves() or self._is_repetition()

    def _is_repetition(self) -> bool:
        """The rules ask for a third occurrence. Below the root a second will do: what worked once will work again."""
        if self.board.halfmove_clock < SHORTEST_CYCLE:
            return False
        return self.board.is_repetition(3) or self.board.copy(stack=self.ply - 1).is_repetition(2)

    def name(self, move: chess.Move) -> str:
        return self.board.san(move)

    def __str__(self) -> str:
        return str(self.board)
