"""What a line wins: the pieces that change hands in it, counted in positions with no capture pending."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

import chess

# The values that players count with. A king outranks everything, and is never counted.
VALUES = {chess.PAWN: 1, chess.KNIGHT: 3, chess.BISHOP: 3, chess.ROOK: 5, chess.QUEEN: 9, chess.KING: 100}
# Later than this, an engine's line is one of many, and what falls in it is not the point of its first move.
LATEST_PAWN = 4  # plies
LATEST_FORCED_PAWN = 6  # in a line that begins with a capture or a check
LATEST_PIECE = 8
# A whole piece, or anything in an ending, may fall later in a line that goes on for this long afterwards.
FOLLOWING_PLIES = 4
LATEST_FOLLOWED = 12  # but a race of pawns may take as long as it needs
ENDING_PIECES = 4  # besides kings and pawns
MOST_LISTED = 5  # pieces, in one sentence
COUNT_WORDS = {2: "two", 3: "three", 4: "four", 5: "five"}


def after(board: chess.Board, move: chess.Move) -> chess.Board:
    board = board.copy(stack=False)
    board.push(move)
    return board


def is_ending(board: chess.Board) -> bool:
    return (board.occupied & ~board.pawns & ~board.kings).bit_count() <= ENDING_PIECES


def piece_name(board: chess.Board, square: chess.Square) -> str:
    return chess.piece_name(board.piece_type_at(square) or chess.PAWN)


def value_at(board: chess.Board, square: chess.Square) -> int:
    piece_type = board.piece_type_at(square)
    return VALUES[piece_type] if piece_type else 0


def captured(board: chess.Board, move: chess.Move) -> chess.PieceType | None:
    if not move or not board.is_capture(move):
        return None
    return board.piece_type_at(move.to_square) or chess.PAWN


def takes_back(board: chess.Board, move: chess.Move) -> bool:
    """Whether the move is the second half of a trade that the opponent has just begun."""
    if not board.move_stack or board.peek().to_square != move.to_square:
        return False
    earlier = board.copy(stack=1)
    lost = captured(earlier, earlier.pop())
    return lost is not None and VALUES[lost] >= value_at(board, move.to_square)


def capture_gain(board: chess.Board, square: chess.Square) -> int:
    """Static exchange evaluation (SEE) by legal moves: what the side to move gains by taking on a square, or 0."""
    captures = list(board.generate_legal_captures(to_mask=chess.BB_SQUARES[square]))
    if not captures:
        return 0
    cheapest = min(captures, key=lambda move: value_at(board, move.from_square))
    return max(0, value_at(board, square) - capture_gain(after(board, cheapest), square))


class Capture(NamedTuple):
    square: chess.Square
    victim: chess.PieceType


@dataclass(frozen=True)
class Gain:
    """The outcome of a line's first `plies`, for the side that begins it. Even trades are left out."""

    plies: int
    won: Counter[chess.PieceType]
    given: Counter[chess.PieceType]
    promotions: int  # what its new pieces are worth over their pawns, less the same for the other side

    @property
    def pawns(self) -> int:
        return _worth(self.won) - _worth(self.given) + self.promotions

    def __str__(self) -> str:
        if self.promotions or not self.won:
            return "material"
        if self.won == {chess.ROOK: 1} and _worth(self.given) == VALUES[chess.KNIGHT] and self.given.total() == 1:
            return "the exchange"
        if self.won.total() + self.given.total() > MOST_LISTED:
            return "material"
        return _listed(self.won) + (f" for {_listed(self.given)}" if self.given else "")


def _worth(pieces: Counter[chess.PieceType]) -> int:
    return sum(VALUES[piece_type] for piece_type in pieces.elements())


def _listed(pieces: Counter[chess.PieceType]) -> str:
    def counted(piece_type: chess.PieceType) -> str:
        name, count = chess.piece_name(piece_type), pieces[piece_type]
        return f"{COUNT_WORDS[count]} {name}s" if count > 1 else f"{'the' if name == 'queen' else 'a'} {name}"

    *others, last = map(counted, sorted(pieces, reverse=True))
    return f"{', '.join(others)} and {last}" if others else last


class Continuation:
    """A line played out. `boards[ply]` stands before `moves[ply]`, so the side that begins moves at even plies.

    `debt` is a capture that this side must make up for before it has won anything.
    """

    def __init__(self, board: chess.Board, moves: Sequence[chess.Move], debt: Capture | None = None) -> None:
        self.side = board.turn
        self.moves = moves
        self.debt = debt
        self.boards = list(accumulate(moves, after, initial=board.copy(stack=False)))
        self._gains = [self._gain(plies) for plies in range(len(self.boards))]
        self.settled = [gain for gain in self._gains[1:] if self._is_settled(gain.plies)]

    @property
    def owed(self) -> int:
        return VALUES[self.debt.victim] if self.debt else 0

    def sans(self, plies: int) -> str:
        return " ".join(board.san(move) for board, move in zip(self.boards, self.moves[:plies], strict=False))

    def checks(self, plies: int) -> int:
        """How many of this side's moves in the first plies give check."""
        return sum(board.is_check() for board in self.boards[1 : plies + 1 : 2])

    def payoff(self) -> Gain | None:
        """The first gain that the rest of the line does not give back, unless a far greater one follows."""
        lasting = [gain for gain in self._gains if self._lasts(gain)]
        most = max((gain.pawns for gain in lasting), default=0)
        return next((gain for gain in lasting if 2 * gain.pawns > most), None)

    def balance(self, plies: int) -> int:
        """The pawns gained once things have settled, no sooner than this if the line is that long."""
        gains = [gain for gain in self.settled if gain.plies >= plies] or self.settled[-1:]
        return (gains or self._gains)[0].pawns

    def point(self, gain: Gain) -> int:
        """The plies up to the move that brings a gain in. Even trades may follow it."""
        for plies in range(1, gain.plies, 2):
            square = self.moves[plies - 1].to_square
            is_taken_back = self.moves[plies].to_square == square
            if self._gains[plies + is_taken_back].pawns >= gain.pawns:
                return plies
        return gain.plies - 1 + gain.plies % 2

    def is_gift(self, gain: Gain) -> bool:
        """Whether a gain is the opponent's own idea: they begin with a capture, or push a pawn to where it is taken."""
        first = next((ply for ply in range(gain.plies) if self.boards[ply].is_capture(self.moves[ply])), 0)
        was_just_moved = first > 0 and self.moves[first].to_square == self.moves[first - 1].to_square
        return not was_just_moved if first % 2 else was_just_moved and gain.pawns == 1

    def capture_of(self, square: chess.Square, ply: int, plies: int) -> int | None:
        """When the piece that stands on a square at `ply` is taken, wherever it goes in the first `plies`."""
        for later, move in enumerate(self.moves[ply:plies], ply):
            if move.from_square == square:
                square = move.to_square
            elif move.to_square == square:
                return later if self.boards[later].is_capture(move) else None
        return None

    def _lasts(self, gain: Gain) -> bool:
        """Counted after the opponent's answer. Half of it may be given back later."""
        is_answered = gain.plies % 2 == 0 or gain.plies == len(self.moves)
        if gain.pawns <= 0 or not is_answered or gain.plies > self._latest(gain):
            return False
        later = [other for other in self.settled if other.plies >= gain.plies]
        if not later or later[0].pawns < gain.pawns:
            return False
        last = max(LATEST_PIECE, gain.plies + FOLLOWING_PLIES)
        return all(2 * other.pawns >= gain.pawns for other in later if other.plies <= last)

    def _latest(self, gain: Gain) -> int:
        start, followed = self.boards[0], max(LATEST_PIECE, len(self.moves) - FOLLOWING_PLIES)
        if start.occupied == start.pawns | start.kings or (gain.promotions > 0 and is_ending(start)):
            return followed
        if gain.pawns >= VALUES[chess.KNIGHT] or is_ending(start):
            return min(followed, LATEST_FOLLOWED)
        if gain.pawns > 1:
            return LATEST_PIECE
        is_forcing = start.is_capture(self.moves[0]) or self.boards[1].is_check()
        return LATEST_FORCED_PAWN if is_forcing else LATEST_PAWN

    def _is_settled(self, plies: int) -> bool:
        board = self.boards[plies]
        if plies == len(self.moves):
            return not any(capture_gain(board, move.to_square) for move in board.generate_legal_captures())
        following = self.moves[plies]
        return not (board.is_check() or board.is_capture(following) or following.promotion)

    def _gain(self, plies: int) -> Gain:
        taken: tuple[Counter[chess.PieceType], ...] = (Counter(), Counter([self.debt.victim] if self.debt else []))
        promoted: dict[chess.Square, int] = {}
        for ply, (board, move) in enumerate(zip(self.boards, self.moves[:plies], strict=False)):
            if victim := captured(board, move):
                # A piece that is taken as soon as it is made was only ever a pawn.
                taken[ply % 2][chess.PAWN if promoted.pop(move.to_square, 0) else victim] += 1
            if move.promotion:
                promoted[move.to_square] = (VALUES[move.promotion] - 1) * (-1) ** ply
            elif move.from_square in promoted:
                promoted[move.to_square] = promoted.pop(move.from_square)
        won, given = taken[0] - taken[1], taken[1] - taken[0]
        for ours, theirs in ((chess.KNIGHT, chess.BISHOP), (chess.BISHOP, chess.KNIGHT)):
            traded = min(won[ours], given[theirs])
            won, given = won - Counter({ours: traded}), given - Counter({theirs: traded})
        return Gain(plies, won, given, sum(promoted.values()))
