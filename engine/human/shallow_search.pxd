"""The shallow searches whose scores are among the model's features.

They share nothing with the engine's search but the evaluation, so tuning that search leaves the model's features alone.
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
from engine.human.tactics cimport checks_directly, find_checking_squares
from engine.eval.nnue.accumulators cimport Accumulators


cdef enum:
    SHALLOW_PLIES = 10
    SHALLOW_NODES = 400  # for one move; after that, positions get their static score
    SHALLOW_MATE = 30000

cdef enum Moves:  # what a side tries, when it is not in check
    CAPTURES
    CAPTURES_AND_CHECKS
    ALL_MOVES

cdef struct ShallowSearch:
    Accumulators* accumulators
    Position line[SHALLOW_PLIES + 1]
    int nodes
    Move reply  # the best at ply 1 of the latest search


cdef inline int ordered_moves(const Position* position, Moves tried, Move first, Move* moves) noexcept nogil:
    """Most valuable victim first, by the least valuable attacker (MVV-LVA). Returns their number."""
    cdef int scores[MAX_MOVES]
    cdef Bitboard checking[6]
    cdef bint everything = tried == ALL_MOVES or position.checkers
    cdef int count = legal_moves(position, moves) if everything or tried != CAPTURES else noisy_moves(position, moves)
    cdef int index, slot, priority, kept = 0
    cdef Move move
    if tried == CAPTURES_AND_CHECKS:
        find_checking_squares(position, checking)
    for index in range(count):
        move, priority = moves[index], 0
        if is_noisy(position, move):
            priority = see_value(captured_kind(position, move)) + 8 - kind_of(moved_piece(position, move))
        if not everything and not (
            (priority or checks_directly(position, move, checking)) and see_reaches(position, move, 0)
        ):
            continue
        if move == first:
            priority = SHALLOW_MATE
        slot, kept = kept, kept + 1
        while slot and scores[slot - 1] < priority:
            moves[slot], scores[slot] = moves[slot - 1], scores[slot - 1]
            slot -= 1
        moves[slot], scores[slot] = move, priority
    return kept


cdef inline int alpha_beta(ShallowSearch* search, int ply, Moves tried, int alpha, int beta) noexcept nogil:
    """Alpha-beta that narrows with each ply: all moves, then captures and checks, then quiescence."""
    cdef Position* position = &search.line[ply]
    cdef Move moves[MAX_MOVES]
    cdef int best = ply - SHALLOW_MATE, index, score
    search.nodes += 1
    if is_insufficient_material(position):
        return 0
    if ply == SHALLOW_PLIES or search.nodes > SHALLOW_NODES:
        return evaluate(search.accumulators, position, ply)
    if tried != ALL_MOVES and not position.checkers:
        best = evaluate(search.accumulators, position, ply)
        if best >= beta:
            return best
    cdef int count = ordered_moves(position, tried, search.reply if ply == 1 else NO_MOVE, moves)
    if not count and tried == ALL_MOVES and not position.checkers:
        return 0
    cdef Moves next_tried = CAPTURES_AND_CHECKS if tried == ALL_MOVES else CAPTURES
    for index in range(count):
        make_move(position, moves[index], position + 1)
        score = -alpha_beta(search, ply + 1, next_tried, -beta, -max(alpha, best))
        if score > best:
            best = score
            if ply == 1:
                search.reply = moves[index]
            if best >= beta:
                break
    return best


cdef inline int score_after(ShallowSearch* search, Move move, Moves replies) noexcept nogil:
    """The score of a root move, for its player."""
    make_move(search.line, move, search.line + 1)
    search.nodes = 0
    return -alpha_beta(search, 1, replies, -SHALLOW_MATE, SHALLOW_MATE)
