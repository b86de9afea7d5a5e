"""Statistics that the search gathers as it goes.

Butterfly, capture and continuation history record which moves cause cutoffs. Correction history records the errors of
the static evaluation.
"""

from libc.stdint cimport int16_t

from engine.board._position cimport Position, captured_kind, is_noisy, moved_piece, moves_a_piece
from engine.board.types cimport BLACK, NO_MOVE, WHITE, Move, origin_of, path_of, target_of
from engine.native.system cimport prefetch
from engine.search.scores cimport LOWER_BOUND, NO_SCORE, UPPER_BOUND, is_proven
from engine.search.state cimport CORRECTIONS, NO_PIECE_TO, Frame, Node, SearchedMoves, State, eval_gain


cdef enum:
    HISTORY_LIMIT = 8192
    CORRECTION_LIMIT = 1024
    CORRECTION_WEIGHT_ONE = 512
    CORRECTION_RATE_ONE = 256
    PIECE_TO_HASH = 769  # a prime above the number of piece-to indices


cdef inline void apply_gravity(int16_t* entry, int bonus, int limit) noexcept nogil:
    """History gravity: add a bonus less a share of what is there, so that old updates fade within the limit."""
    entry[0] += <int16_t>(bonus - entry[0] * abs(bonus) // limit)


cdef inline int piece_to_of(const Position* position, Move move) noexcept nogil:
    return moved_piece(position, move) * 64 + target_of(move)


cdef inline int16_t* butterfly_entry(State* state, const Node* node, Move move) noexcept nogil:
    cdef int fleeing = node.threatened >> origin_of(move) & 1, exposed = node.threatened >> target_of(move) & 1
    return &state.histories.butterfly[node.position.turn][fleeing][exposed][path_of(move)]


cdef inline int16_t* capture_history(State* state, const Position* position, Move move) noexcept nogil:
    return &state.histories.capture[piece_to_of(position, move)][captured_kind(position, move)]


cdef inline int quiet_history(State* state, const Node* node, Move move) noexcept nogil:
    """Butterfly history, plus continuation history after the opponent's last move and after our own."""
    cdef int piece_to = piece_to_of(node.position, move)
    return (
        butterfly_entry(state, node, move)[0]
        + (node.frame - 1).continuation[piece_to]
        + (node.frame - 2).continuation[piece_to]
    )


cdef inline int history_bonus(const State* state, int depth) noexcept nogil:
    return min(
        state.tunables.history_bonus_slope * depth - state.tunables.history_bonus_offset,
        state.tunables.history_bonus_cap,
    )


cdef inline void update_continuation_entry(const Frame* earlier, int piece_to, int bonus) noexcept nogil:
    if earlier.piece_to != NO_PIECE_TO:
        apply_gravity(&earlier.continuation[piece_to], bonus, HISTORY_LIMIT)


cdef inline void update_continuation_history(const Frame* frame, int piece_to, int bonus) noexcept nogil:
    update_continuation_entry(frame - 1, piece_to, bonus)
    update_continuation_entry(frame - 2, piece_to, bonus)
    update_continuation_entry(frame - 4, piece_to, bonus)


cdef inline void update_move_history(State* state, const Node* node, Move move, int bonus) noexcept nogil:
    if is_noisy(node.position, move):
        apply_gravity(capture_history(state, node.position, move), bonus, HISTORY_LIMIT)
    else:
        apply_gravity(butterfly_entry(state, node, move), bonus, HISTORY_LIMIT)
        update_continuation_history(node.frame, piece_to_of(node.position, move), bonus)


cdef inline void update_history_on_cutoff(State* state, const Node* node, const SearchedMoves* searched) noexcept nogil:
    """Reward the move that cut off, and penalise those tried before it. A capture's success says nothing of quiets."""
    cdef bint unexpected = node.frame.static_eval != NO_SCORE and node.frame.static_eval <= node.alpha
    cdef bint far_above_beta = node.best_score > node.beta + state.tunables.history_fail_high_margin
    cdef int bonus = history_bonus(state, node.depth + unexpected + far_above_beta)
    cdef int penalty = bonus * state.tunables.history_penalty_percent // 100
    cdef bint quiet = not is_noisy(node.position, node.best_move)
    cdef int index
    if quiet:
        node.frame.killer = node.best_move
    update_move_history(state, node, node.best_move, bonus)
    for index in range(searched.count):
        if quiet or is_noisy(node.position, searched.moves[index]):
            update_move_history(state, node, searched.moves[index], -penalty)


cdef inline void update_history_on_fail_low(State* state, const Node* node) noexcept nogil:
    """A fail low means that the opponent's quiet move was good, so it gets a bonus."""
    cdef const Frame* last = node.frame - 1
    cdef int bonus = history_bonus(state, node.depth) * state.tunables.history_reply_percent // 100
    if last.quiet_history and node.cut_node | node.is_pv:  # at an all-node the parent rewards the move
        apply_gravity(last.quiet_history, bonus, HISTORY_LIMIT)
        update_continuation_history(last, last.piece_to, bonus)


cdef inline void update_history_on_tt_cutoff(State* state, const Node* node) noexcept nogil:
    """A TT cutoff skips the search that would have rewarded its move, which may be another position's."""
    cdef int bonus = history_bonus(state, node.depth) * state.tunables.history_tt_cutoff_percent // 100
    cdef Move move = node.tt_entry.move
    if node.tt_entry.score >= node.beta and moves_a_piece(node.position, move) and not is_noisy(node.position, move):
        update_continuation_history(node.frame, piece_to_of(node.position, move), bonus)


cdef inline void update_history_from_eval(State* state, const Node* node) noexcept nogil:
    """Credit the opponent's quiet move with what it did to the evaluation."""
    cdef const Frame* last = node.frame - 1
    cdef int gain, cap = state.tunables.history_static_cap
    if last.quiet_history and last.static_eval != NO_SCORE:
        gain = -eval_gain(node.frame) * state.tunables.history_static_slope
        apply_gravity(last.quiet_history, max(-cap, min(gain, cap)) + cap // 2, HISTORY_LIMIT)


cdef inline int16_t* pawn_correction_entry(State* state, const Position* position) noexcept nogil:
    return &state.histories.pawn_correction[position.pawn_key % CORRECTIONS][position.turn]


cdef inline int16_t* non_pawn_correction_entry(State* state, const Position* position, int colour) noexcept nogil:
    return &state.histories.non_pawn_correction[colour][position.piece_keys[colour] % CORRECTIONS][position.turn]


cdef inline int16_t* continuation_correction_entry(State* state, const Frame* frame) noexcept nogil:
    cdef unsigned pair = (frame - 2).piece_to * PIECE_TO_HASH + (frame - 1).piece_to
    return &state.histories.continuation_correction[pair % (CORRECTIONS * 4)]


cdef inline void prefetch_corrections(State* state, const Position* position, const Frame* frame) noexcept nogil:
    prefetch(pawn_correction_entry(state, position))
    prefetch(non_pawn_correction_entry(state, position, position.turn ^ 1))
    prefetch(continuation_correction_entry(state, frame))


cdef inline int correction_history(State* state, const Position* position, const Frame* frame) noexcept nogil:
    """Correction history: by how much searches have lately beaten the evaluation in positions partly like this."""
    return (
        state.tunables.pawn_correction * pawn_correction_entry(state, position)[0]
        + state.tunables.piece_correction * non_pawn_correction_entry(state, position, WHITE)[0]
        + state.tunables.piece_correction * non_pawn_correction_entry(state, position, BLACK)[0]
        + state.tunables.move_correction * continuation_correction_entry(state, frame)[0]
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
    apply_gravity(pawn_correction_entry(state, node.position), bonus, CORRECTION_LIMIT)
    apply_gravity(non_pawn_correction_entry(state, node.position, WHITE), bonus, CORRECTION_LIMIT)
    apply_gravity(non_pawn_correction_entry(state, node.position, BLACK), bonus, CORRECTION_LIMIT)
    apply_gravity(continuation_correction_entry(state, node.frame), bonus, CORRECTION_LIMIT)
