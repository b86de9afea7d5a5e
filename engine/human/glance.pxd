"""The shallow searches whose scores are among the model's inputs.

They share nothing with the engine's search but the evaluation, so tuning that search leaves the model's inputs alone.
"""

from engine._eval cimport evaluate
from engine.board._movegen cimport legal_moves, noisy_moves
from engine.board._position cimport (
    Position,
    captured_kind,
    is_insufficient_material,
    is_noisy,
    make_move,
    moved_piece,
)
from engine.board.see cimport see_reaches, see_value
from engine.board.types cimport MAX_MOVES, NO_MOVE, Bitboard, Move, kind_of
from engine.human.prospects cimport checks_directly, find_checking_squares
from engine.eval.nnue.accumulators cimport Accumulators


cdef enum:
    GLANCE_PLIES = 10
    GLANCE_NODES = 400  # for one move; after that, lines end where they stand
    GLANCE_MATE = 30000

cdef enum Moves:  # what a side tries, when it is not in check
    CAPTURES
    CAPTURES_AND_CHECKS
    ALL_MOVES

cdef struct Glance:
    Accumulators* accumulators
    Position line[GLANCE_PLIES + 1]
    int nodes
    Move reply  # the best at ply 1 of the latest search


cdef inline int moves_to_try(const Position* position, Moves tried, Move first, Move* moves) noexcept nogil:
    """Most valuable victim first, by the least valuable attacker (MVV-LVA). Returns their number."""
    cdef int orders[MAX_MOVES]
    cdef Bitboard checking[6]
    cdef bint everything = tried == ALL_MOVES or position.checkers
    cdef int count = legal_moves(position, moves) if everything or tried != CAPTURES else noisy_moves(position, moves)
    cdef int index, slot, order, kept = 0
    cdef Move move
    if tried == CAPTURES_AND_CHECKS:
        find_checking_squares(position, checking)
    for index in range(count):
        move, order = moves[index], 0
        if is_noisy(position, move):
            order = see_value(captured_kind(position, move)) + 8 - kind_of(moved_piece(position, move))
        if not everything and not (
            (order or checks_directly(position, move, checking)) and see_reaches(position, move, 0)
        ):
            continue
        if move == first:
            order = GLANCE_MATE
        slot, kept = kept, kept + 1
        while slot and orders[slot - 1] < order:
            moves[slot], orders[slot] = moves[slot - 1], orders[slot - 1]
            slot -= 1
        moves[slot], orders[slot] = move, order
    return kept


cdef inline int look(Glance* glance, int ply, Moves tried, int alpha, int beta) noexcept nogil:
    """Alpha-beta that narrows with each ply: all moves, then captures and checks, then quiescence."""
    cdef Position* position = &glance.line[ply]
    cdef Move moves[MAX_MOVES]
    cdef int best = ply - GLANCE_MATE, index, score
    glance.nodes += 1
    if is_insufficient_material(position):
        return 0
    if ply == GLANCE_PLIES or glance.nodes > GLANCE_NODES:
        return evaluate(glance.accumulators, position, ply)
    if tried != ALL_MOVES and not position.checkers:
        best = evaluate(glance.accumulators, position, ply)
        if best >= beta:
            return best
    cdef int count = moves_to_try(position, tried, glance.reply if ply == 1 else NO_MOVE, moves)
    if not count and tried == ALL_MOVES and not position.checkers:
        return 0
    cdef Moves next_tried = CAPTURES_AND_CHECKS if tried == ALL_MOVES else CAPTURES
    for index in range(count):
        make_move(position, moves[index], position + 1)
        score = -look(glance, ply + 1, next_tried, -beta, -max(alpha, best))
        if score > best:
            best = score
            if ply == 1:
                glance.reply = moves[index]
            if best >= beta:
                break
    return best


cdef inline int score_after(Glance* glance, Move move, Moves replies) noexcept nogil:
    """What a move from the start of the line is worth to its player."""
    make_move(glance.line, move, glance.line + 1)
    glance.nodes = 0
    return -look(glance, 1, replies, -GLANCE_MATE, GLANCE_MATE)
