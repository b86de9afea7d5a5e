"""Boards and moves between python-chess and the core, without text: this is most of the cost of a shallow search."""

from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport uint64_t

from engine._eval cimport Evaluator, evaluate
from engine.board._board cimport Board, set_up
from engine.board._movegen cimport count_moves
from engine.board._notation cimport read_move
from engine.board._position cimport Position, castled_king_square, is_insufficient_material
from engine.board.types cimport (
    BLACK,
    CASTLING,
    KING,
    NO_MOVE,
    NO_SQUARE,
    Move,
    file_of,
    flag_of,
    is_promotion,
    origin_of,
    promoted_kind,
    rank_of,
    target_of,
)
from engine.search.scores cimport MATE

import chess
import chess.engine

from engine.board import PositionError
from zermelo.api.history import searchable

cdef object ChessBoard = chess.Board, ChessMove = chess.Move
cdef const char* PROMOTION_LETTERS = b" pnbrqk"  # by python-chess's piece types, which count from 1


class VariantError(chess.engine.EngineError, ValueError):
    """python-chess raises the first of these for a variant, and we the second for what cannot be searched."""


cdef void check_kind(board) except *:
    if type(board) is ChessBoard:
        return
    if not isinstance(board, ChessBoard):
        raise TypeError(f"expected a chess.Board, not {type(board).__name__}")
    if board.uci_variant != "chess":
        raise VariantError(f"Zermelo plays chess and Chess960, not {board.uci_variant}")


cdef void read_pieces(board, uint64_t* pieces) except *:
    pieces[0], pieces[1], pieces[2] = board.pawns, board.knights, board.bishops
    pieces[3], pieces[4], pieces[5] = board.rooks, board.queens, board.kings
    colours = board.occupied_co
    pieces[6], pieces[7] = colours[1], colours[0]


cdef Board without_history(board):
    cdef uint64_t pieces[8]
    read_pieces(board, pieces)
    return Board.from_bitboards(
        pieces,
        board.turn,
        board.castling_rights and board.clean_castling_rights(),
        board.ep_square,
        board.halfmove_clock,
        board.fullmove_number,
        board.chess960,
    )


cdef Move legal_move(const Position* position, move) except? 0:
    """NO_MOVE if it is not legal."""
    cdef int origin = move.from_square, target = move.to_square, promotion = move.promotion or 0
    if not (0 <= origin < NO_SQUARE and 0 <= target < NO_SQUARE and 0 <= promotion <= KING + 1):
        return NO_MOVE
    cdef char text[5]
    text[0], text[1] = c"a" + file_of(origin), c"1" + rank_of(origin)
    text[2], text[3] = c"a" + file_of(target), c"1" + rank_of(target)
    text[4] = PROMOTION_LETTERS[promotion]
    return read_move(position, text, 5 if promotion else 4)


cdef Board replayed(board, Board present):
    """The game played through from its root, or None if legal moves do not lead to the present position."""
    cdef Board game
    cdef Move found
    try:
        game = without_history(board.root())
        game.reserve(len(board.move_stack) + 2)
        for move in board.move_stack:
            found = legal_move(game.now(), move)
            if found == NO_MOVE:
                return None
            game.play(found)
    except PositionError:
        return None
    if game.now().key != present.now().key:
        return None
    game.now().halfmove_clock = present.now().halfmove_clock
    return game


def core_board(board, bint for_people=False):
    """The position, with its past. A search needs none after a capture or a pawn move, but the model of people does."""
    cdef Board present, game
    check_kind(board)
    try:
        present = without_history(board)
    except PositionError as error:
        raise PositionError(f"cannot search {board.fen()}: {error}") from None
    if not (present.now().halfmove_clock or for_people) or not board.move_stack:
        return present
    # The whole game is quicker to replay than to trim. But python-chess lets any move be pushed, and a null or illegal
    # move long ago should not hide a repetition now.
    game = replayed(board, present) or replayed(searchable(board), present)
    return game or replayed(searchable(board, least_plies=0), present) or present


def core_moves(Board board not None, moves):
    """Those of the moves that are legal."""
    return [found for move in moves if (found := legal_move(board.now(), move)) != NO_MOVE]


cpdef chess_move(Move move, bint chess960):
    cdef int origin = origin_of(move), target = target_of(move)
    if is_promotion(move):
        return ChessMove(origin, target, promoted_kind(move) + 1)
    if flag_of(move) == CASTLING and not chess960:
        target = castled_king_square(origin, target)
    return ChessMove(origin, target)


def chess_moves(list moves not None, bint chess960):
    return [chess_move(move, chess960) for move in moves]


cdef inline int static_score(Evaluator evaluator, const Position* position) noexcept:
    if not count_moves(position):
        return -MATE if position.checkers else 0
    return 0 if is_insufficient_material(position) else evaluate(&evaluator.accumulators, position, 0)


def static_scores(Evaluator evaluator not None, boards):
    """White's score on each board, in the search's units. It holds the GIL, so threads may share the evaluator."""
    cdef list scores = []
    cdef uint64_t pieces[8]
    cdef Position position
    cdef int score
    for board in boards:
        check_kind(board)
        read_pieces(board, pieces)
        square = board.ep_square
        try:
            set_up(&position, pieces, board.turn, board.castling_rights, NO_SQUARE if square is None else square)
        except PositionError as error:
            raise PositionError(f"cannot evaluate board {len(scores)}, {board.fen()}: {error}") from None
        score = static_score(evaluator, &position)
        scores.append(-score if position.turn == BLACK else score)
        PyErr_CheckSignals()
    return scores
