"""Seeded positions of up to four pieces, by family, and their results by the Syzygy tables."""

import random
from collections.abc import Iterator
from typing import NamedTuple

import chess
import chess.syzygy

FIFTY_MOVES = 100  # in plies
PAWN_SQUARES = chess.BB_ALL & ~chess.BB_BACKRANKS
ROOK_FILES = chess.BB_FILE_A | chess.BB_FILE_H


class Family(NamedTuple):
    """White's pieces are in capitals, and `?` is any piece of either side. Half of the positions swap the colours."""

    name: str
    pieces: str
    pawn_squares: chess.Bitboard = PAWN_SQUARES
    # The king that stands within two steps of the last pawn, as it does when the ending is in doubt.
    close_king: chess.Color | None = None
    castles: bool = False  # White's king and first piece, a rook, have not moved
    en_passant: bool = False


RANDOM = Family("Any four pieces", "??")
TEXTBOOK = (
    Family("Pawn", "P"),
    Family("Two pawns", "PP", close_king=chess.BLACK),
    Family("Two rook's pawns", "PP", PAWN_SQUARES & ROOK_FILES),
    Family("Pawn against pawn", "Pp"),
    Family("Bishop and rook's pawn", "BP", PAWN_SQUARES & ROOK_FILES),
    Family("Knight and rook's pawn", "NP", ROOK_FILES & (chess.BB_RANK_6 | chess.BB_RANK_7), chess.BLACK),
    Family("Queen against a pawn on the seventh", "Qp", chess.BB_RANK_2, chess.BLACK),
    Family("Rook against pawn", "Rp", close_king=chess.BLACK),
    Family("Bishop against pawn", "Bp", close_king=chess.BLACK),
    Family("Knight against pawn", "Np", close_king=chess.BLACK),
    Family("Rook against bishop", "Rb"),
    Family("Rook against knight", "Rn"),
    Family("Queen against rook", "Qr"),
    Family("Two knights", "NN"),
    Family("Queen against queen", "Qq"),
    Family("Castling against a pawn", "Rp", chess.BB_RANK_2 | chess.BB_RANK_3, chess.BLACK, castles=True),
    Family("Castling against a rook", "Rr", castles=True),
    Family("En passant", "Pp", chess.BB_RANK_5, en_passant=True),
)
BASIC_MATES = (
    Family("Queen", "Q"),
    Family("Rook", "R"),
    Family("Two bishops", "BB"),
    Family("Bishop and knight", "BN"),
)


def positions(family: Family, seed: int) -> Iterator[chess.Board]:
    """Legal positions in which the game is not over, without end."""
    rng = random.Random(f"{seed} {family.name}")
    while True:
        board = chess.Board(None)
        board.turn = rng.choice(chess.COLORS)
        symbols = "Kk" + "".join(rng.choice("PNBRQpnbrq") if symbol == "?" else symbol for symbol in family.pieces)
        squares = [
            rng.choice(list(chess.SquareSet(family.pawn_squares))) if symbol in "Pp" else rng.randrange(64)
            for symbol in symbols
        ]
        if family.castles:
            squares[0], squares[2] = chess.E1, rng.choice([chess.A1, chess.H1])
        board.set_piece_map(dict(zip(squares, map(chess.Piece.from_symbol, symbols), strict=True)))
        board.castling_rights = chess.BB_SQUARES[squares[2]] if family.castles else chess.BB_EMPTY
        board.ep_square = squares[-1] + 8 if family.en_passant else None
        if family.en_passant and not board.has_legal_en_passant():
            continue
        if len(set(squares)) < len(squares) or not board.is_valid() or board.is_game_over():
            continue
        if family.close_king is None or chess.square_distance(squares[not family.close_king], squares[-1]) <= 2:
            yield rng.choice([board, board.mirror()])


def result(tables: chess.syzygy.Tablebase, board: chess.Board, plies: int = FIFTY_MOVES) -> int:
    """1, 0 or -1 for the side to move, if the game is drawn when the halfmove clock reaches `plies`."""
    if board.is_game_over() or board.halfmove_clock >= plies:
        return -board.is_checkmate()
    if board.castling_rights:  # which the tables do not know
        return max(-result(tables, after(board, move), plies) for move in board.legal_moves)
    distance = tables.probe_dtz(board)
    return 0 if not distance or abs(distance) + board.halfmove_clock > plies else 1 if distance > 0 else -1


def after(board: chess.Board, move: chess.Move) -> chess.Board:
    board = board.copy(stack=False)
    board.push(move)
    return board


def with_clocks(tables: chess.syzygy.Tablebase, family: Family, seed: int) -> Iterator[tuple[chess.Board, int]]:
    """Positions and their results. The halfmove clock is 0, or random, or close to the last that allows a win."""
    rng = random.Random(seed)
    for board in positions(family, seed):
        last_chance = FIFTY_MOVES - (1 if board.castling_rights else abs(tables.probe_dtz(board)))
        clock = rng.choice([0, rng.randrange(FIFTY_MOVES), min(last_chance + rng.randint(-3, 3), FIFTY_MOVES - 1)])
        board.halfmove_clock, board.fullmove_number = 0 if board.ep_square else clock, 99
        # The tables may round a distance down by a ply, so they cannot judge a win that has none to spare.
        if (value := result(tables, board)) == result(tables, board, FIFTY_MOVES - 1):
            yield board, value
