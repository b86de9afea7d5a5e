"""Correction history: by how much searches have lately beaten the static evaluation in positions partly like this one.

Threads share the tables without locks. An update may be lost, which does no harm.
"""

from libc.stdint cimport int16_t

from engine.board._position cimport Position, is_noisy
from engine.board.types cimport BLACK, NO_MOVE, WHITE
from engine.native.system cimport prefetch
from engine.search.history cimport apply_gravity
from engine.search.scores cimport LOWER_BOUND, UPPER_BOUND, is_proven
from engine.search.state cimport CORRECTIONS, Frame, Node, State


cdef enum:
    CORRECTION_LIMIT = 1024
    CORRECTION_WEIGHT_ONE = 512
    CORRECTION_RATE_ONE = 256
    PIECE_TO_HASH = 769  # a prime above the number of piece-to indices


cdef inline int16_t* pawn_entry(State* state, const Position* position) noexcept nogil:
    return &state.corrections.pawn[position.pawn_key % CORRECTIONS][position.turn]


cdef inline int16_t* non_pawn_entry(State* state, const Position* position, int colour) noexcept nogil:
    return &state.corrections.non_pawn[colour][position.piece_keys[colour] % CORRECTIONS][position.turn]


cdef inline int16_t* continuation_entry(State* state, const Frame* frame) noexcept nogil:
    cdef unsigned pair = (frame - 2).piece_to * PIECE_TO_HASH + (frame - 1).piece_to
    return &state.corrections.continuation[pair % (CORRECTIONS * 4)]


cdef inline void prefetch_corrections(State* state, const Position* position, const Frame* frame) noexcept nogil:
    prefetch(pawn_entry(state, position))
    prefetch(non_pawn_entry(state, position, position.turn ^ 1))
    prefetch(continuation_entry(state, frame))


cdef inline int correction_history(State* state, const Position* position, const Frame* frame) noexcept nogil:
    return (
        state.tunables.pawn_correction * pawn_entry(state, position)[0]
        + state.tunables.piece_correction * non_pawn_entry(state, position, WHITE)[0]
        + state.tunables.piece_correction * non_pawn_entry(state, position, BLACK)[0]
        + state.tunables.move_correction * continuation_entry(state, frame)[0]
    ) // CORRECTION_WEIGHT_ONE


cdef inline void update_correction_history(State* state, const Node* node, int bound) noexcept nogil:
    """Only a quiet result that lies beyond the static evaluation, on the side that its bound proves, shows an error."""
    cdef int error = node.best_score - node.frame.static_eval
    if node.position.checkers or is_proven(node.best_score) or not bound & (LOWER_BOUND if error > 0 else UPPER_BOUND):
        return
    if node.best_move != NO_MOVE and is_noisy(node.position, node.best_move):
        return
    cdef int bonus = error * node.depth * state.tunables.correction_rate // CORRECTION_RATE_ONE
    bonus = max(-CORRECTION_LIMIT // 4, min(bonus, CORRECTION_LIMIT // 4))
    apply_gravity(pawn_entry(state, node.position), bonus, CORRECTION_LIMIT)
    apply_gravity(non_pawn_entry(state, node.position, WHITE), bonus, CORRECTION_LIMIT)
    apply_gravity(non_pawn_entry(state, node.position, BLACK), bonus, CORRECTION_LIMIT)
    apply_gravity(continuation_entry(state, node.frame), bonus, CORRECTION_LIMIT)
