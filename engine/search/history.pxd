"""Butterfly, capture and continuation history: which moves have lately caused cutoffs."""

from libc.stdint cimport int16_t

from engine.board._position cimport Position, captured_kind, is_noisy, moved_piece, moves_a_piece
from engine.board.types cimport Move, origin_of, path_of, target_of
from engine.search.scores cimport NO_SCORE
from engine.search.state cimport NO_PIECE_TO, Frame, Node, SearchedMoves, State, eval_gain


cdef enum:
    HISTORY_LIMIT = 8192


cdef inline void apply_gravity(int16_t* entry, int bonus, int limit) noexcept nogil:
    """History gravity: add a bonus less a share of what is there, so that old updates fade within the limit."""
    cdef int value = entry[0]  # read once, since another thread may be writing it
    entry[0] = <int16_t>(value + bonus - value * abs(bonus) // limit)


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
