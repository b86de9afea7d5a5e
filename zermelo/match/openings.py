"""Where the pairs of games start: drawn from a file, or played at random from a seed.

Either way a longer match begins with the openings of a shorter one, so that a match can be extended.
"""

import heapq
import itertools
import logging
import math
import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import chess

from zermelo.formats.openings import Opening, read_openings
from zermelo.formats.records import Skipped, at_least_one, usable
from zermelo.game_review.material import VALUES
from zermelo.jobs.dependencies import without_path

logger = logging.getLogger(__name__)

# Enough to find a fault that runs through a file before the match starts, and to take under a second.
CHECKED = 1000
# Drawn beyond those that are needed, to stand in for any that prove unusable or stand twice.
SPARES = 1000
STANDARD_PLIES = 8
# Its 960 start positions bring most of the variety.
CHESS960_PLIES = 4
CHESS960_POSITIONS = 960
# How readily each kind of move is chosen. Pawns go by file, for one step from home and for two.
SINGLE_STEP_WEIGHTS = (1, 2, 3, 4, 6, 0, 3, 1)
DOUBLE_STEP_WEIGHTS = (0, 0, 8, 14, 12, 0, 0, 0)
KNIGHT_WEIGHTS = (0, 1, 8, 3, 3, 12, 1, 0)
BISHOP_WEIGHTS = (0, 6, 4, 2, 4, 4, 6, 0)
CASTLING_WEIGHT = 20


@dataclass(frozen=True)
class Start:
    """A position and the moves played from it, in a form that is cheap to keep and to send."""

    fen: str
    moves: tuple[str, ...]
    chess960: bool

    @classmethod
    def of(cls, board: chess.Board) -> Self:
        return cls(board.root().fen(), tuple(move.uci() for move in board.move_stack), board.chess960)

    def board(self) -> chess.Board:
        board = chess.Board(self.fen, chess960=self.chess960)
        for move in self.moves:
            board.push_uci(move)
        return board


@dataclass
class Openings:
    """The openings of a file, or random ones. `skipped` gathers the file's records that cannot be used."""

    path: Path | None = None
    seed: int = 1
    chess960: bool = False
    encoding: str | None = None
    skipped: list[Skipped] = field(default_factory=list)

    def dependencies(self) -> dict[str, object]:
        return {
            "--openings": self.path and without_path(self.path.absolute()),
            "--encoding": self.encoding,
            "--seed": self.seed,
        }

    def draw(self, count: int, *, distinct: bool = False, check_all: bool = False) -> Iterator[Start]:
        """Openings without end, of which `count` will be needed. Those of a file begin again when they run out.

        With `distinct`, a position that stands in the file several times is taken once.
        """
        if self.path is None:
            return random_openings(self.seed, self.chess960)
        self.skipped.clear()
        rng = random.Random(self.seed)
        checked = math.inf if check_all else CHECKED
        records = read_openings(self.path, checked, chess960=self.chess960, encoding=self.encoding)
        # The file is read at once, but only these are held, and most are parsed only when their turn comes.
        drawn = heapq.nsmallest(2 * count + SPARES, usable(records, self.skipped.append), key=lambda _: rng.random())
        parsed = (record for each in drawn for record in ([each] if isinstance(each, Opening) else each()))
        return self._in_turn(usable(at_least_one(parsed, str(self.path), "openings"), self.skipped.append), distinct)

    def _in_turn(self, openings: Iterable[Opening], distinct: bool) -> Iterator[Start]:
        starts: dict[object, Start] = {}
        for index, opening in enumerate(openings):
            if (key := opening.board.epd() if distinct else index) not in starts:
                yield starts.setdefault(key, Start.of(opening.board))
        if not distinct:
            logger.warning(f"{self.path} has openings for {2 * len(starts)} games; later games repeat them")
        yield from itertools.cycle(starts.values())


def random_openings(seed: int | str, chess960: bool) -> Iterator[Start]:
    """Different quiet openings, each a few developing moves that leave nothing to be won."""
    rng = random.Random(seed)
    seen: set[str] = set()
    plies = CHESS960_PLIES if chess960 else STANDARD_PLIES
    while True:
        board = chess.Board.from_chess960_pos(rng.randrange(CHESS960_POSITIONS)) if chess960 else chess.Board()
        # A line that has been used is played further, so the supply never runs out.
        while _develop(board, rng):
            if board.ply() >= plies and (position := board.epd()) not in seen:
                seen.add(position)
                yield Start.of(board)
                break


def _develop(board: chess.Board, rng: random.Random) -> bool:
    """Play a safe developing move, if there is one."""
    weights = {move: weight for move in board.legal_moves if (weight := _weight(board, move))}
    while weights:
        [move] = rng.choices(list(weights), list(weights.values()))
        board.push(move)
        if not board.is_check() and not _leaves_material(board):
            return True
        board.pop()
        del weights[move]
    return False


def _weight(board: chess.Board, move: chess.Move) -> int:
    if board.is_castling(move):
        return CASTLING_WEIGHT
    rank = chess.square_rank(move.from_square if board.turn else chess.square_mirror(move.from_square))
    file = chess.square_file(move.to_square)
    match board.piece_type_at(move.from_square), rank:
        case chess.PAWN, 1:
            double = chess.square_distance(move.from_square, move.to_square) == 2
            return (DOUBLE_STEP_WEIGHTS if double else SINGLE_STEP_WEIGHTS)[file]
        case chess.KNIGHT, 0:
            return KNIGHT_WEIGHTS[file]
        case chess.BISHOP, 0:
            return BISHOP_WEIGHTS[file]
    return 0


def _leaves_material(board: chess.Board) -> bool:
    """Whether the side to move attacks a piece more often than it is defended, or with a lesser one."""
    for square in chess.scan_forward(board.occupied_co[not board.turn]):
        if attackers := board.attackers(board.turn, square):
            outnumbered = len(attackers) > len(board.attackers(not board.turn, square))
            if outnumbered or min(_value(board, attacker) for attacker in attackers) < _value(board, square):
                return True
    return False


def _value(board: chess.Board, square: chess.Square) -> int:
    return VALUES[board.piece_type_at(square) or chess.PAWN]
