"""What the search learns as it goes: which moves tend to cause cutoffs, and where the evaluation tends to be wrong."""

from libc.stdint cimport int16_t

from engine.board._position cimport Position, captured_kind, is_noisy, moved_piece, moves_a_piece
from engine.board.types cimport BLACK, NO_MOVE, WHITE, Move, origin_of, path_of, target_of
from engine.search.scores cimport AT_LEAST, AT_MOST, NO_SCORE, is_proven
from engine.search.state cimport CORRECTIONS, NO_PIECE_TO, Frame, Node, State, Tried, gain_from_last_move
from engine.native.system cimport prefetch


cdef enum:
    HISTORY_LIMIT = 8192
    CORRECTION_LIMIT = 1024
    CORRECTION_WEIGHT_ONE = 512
    CORRECTION_RATE_ONE = 256
    PIECE_TO_HASH = 769  # a prime above the number of piece-to indices


cdef inline void nudge(int16_t* cell, int bonus, int limit) noexcept nogil:
    """History gravity: add a bonus less a share of what is there, so that old lessons fade within the limit."""
    cell[0] += <int16_t>(bonus - cell[0] * abs(bonus) // limit)


cdef inline int piece_to_of(const Position* position, Move move) noexcept nogil:
    return moved_piece(position, move) * 64 + target_of(move)


cdef inline int16_t* quiet_cell(State* state, const Node* node, Move move) noexcept nogil:
    cdef int fleeing = node.threatened >> origin_of(move) & 1, exposed = node.threatened >> target_of(move) & 1
    return &state.histories.quiet[node.position.turn][fleeing][exposed][path_of(move)]


cdef inline int16_t* noisy_cell(State* state, const Position* position, Move move) noexcept nogil:
    return &state.histories.noisy[piece_to_of(position, move)][captured_kind(position, move)]


cdef inline int quiet_history(State* state, const Node* node, Move move) noexcept nogil:
    """How well the move has done: anywhere, as a reply to the last move, and as a sequel to our own last move."""
    cdef int piece_to = piece_to_of(node.position, move)
    return (
        quiet_cell(state, node, move)[0]
        + (node.frame - 1).continuation[piece_to]
        + (node.frame - 2).continuation[piece_to]
    )


cdef inline int history_bonus(const State* state, int depth) noexcept nogil:
    return min(
        state.tunables.history_bonus_slope * depth - state.tunables.history_bonus_offset,
        state.tunables.history_bonus_cap,
    )


cdef inline void teach_sequel(const Frame* earlier, int piece_to, int bonus) noexcept nogil:
    if earlier.piece_to != NO_PIECE_TO:
        nudge(&earlier.continuation[piece_to], bonus, HISTORY_LIMIT)


cdef inline void teach_continuations(const Frame* frame, int piece_to, int bonus) noexcept nogil:
    teach_sequel(frame - 1, piece_to, bonus)
    teach_sequel(frame - 2, piece_to, bonus)
    teach_sequel(frame - 4, piece_to, bonus)


cdef inline void teach_move(State* state, const Node* node, Move move, int bonus) noexcept nogil:
    if is_noisy(node.position, move):
        nudge(noisy_cell(state, node.position, move), bonus, HISTORY_LIMIT)
    else:
        nudge(quiet_cell(state, node, move), bonus, HISTORY_LIMIT)
        teach_continuations(node.frame, piece_to_of(node.position, move), bonus)


cdef inline void learn_from_cutoff(State* state, const Node* node, const Tried* tried) noexcept nogil:
    """Reward the move that cut off, and penalise those tried before it. A capture's success says nothing of quiets."""
    cdef bint unforeseen = node.frame.static_score != NO_SCORE and node.frame.static_score <= node.alpha
    cdef bint emphatic = node.best_score > node.beta + state.tunables.history_emphatic_margin
    cdef int bonus = history_bonus(state, node.depth + unforeseen + emphatic)
    cdef int penalty = bonus * state.tunables.history_penalty_percent // 100
    cdef bint quiet = not is_noisy(node.position, node.best_move)
    cdef int index
    if quiet:
        node.frame.killer = node.best_move
    teach_move(state, node, node.best_move, bonus)
    for index in range(tried.count):
        if quiet or is_noisy(node.position, tried.moves[index]):
            teach_move(state, node, tried.moves[index], -penalty)


cdef inline void learn_from_fail_low(State* state, const Node* node) noexcept nogil:
    """Nothing answered the opponent's quiet move, so it was a good one."""
    cdef const Frame* last = node.frame - 1
    cdef int bonus = history_bonus(state, node.depth) * state.tunables.history_reply_percent // 100
    if last.quiet_history and node.cut_node | node.principal:  # elsewhere it was expected, and its parent rewards it
        nudge(last.quiet_history, bonus, HISTORY_LIMIT)
        teach_continuations(last, last.piece_to, bonus)


cdef inline void learn_from_table(State* state, const Node* node) noexcept nogil:
    """A cutoff from the table spares the search that would have rewarded its move, which may be another position's."""
    cdef int bonus = history_bonus(state, node.depth) * state.tunables.history_table_percent // 100
    cdef Move move = node.entry.move
    if node.entry.score >= node.beta and moves_a_piece(node.position, move) and not is_noisy(node.position, move):
        teach_continuations(node.frame, piece_to_of(node.position, move), bonus)


cdef inline void learn_from_static_score(State* state, const Node* node) noexcept nogil:
    """Credit the opponent's quiet move with what it did to the evaluation."""
    cdef const Frame* last = node.frame - 1
    cdef int gain, cap = state.tunables.history_static_cap
    if last.quiet_history and last.static_score != NO_SCORE:
        gain = -gain_from_last_move(node.frame) * state.tunables.history_static_slope
        nudge(last.quiet_history, max(-cap, min(gain, cap)) + cap // 2, HISTORY_LIMIT)


cdef inline int16_t* pawn_correction_cell(State* state, const Position* position) noexcept nogil:
    return &state.histories.pawn_correction[position.pawn_key % CORRECTIONS][position.turn]


cdef inline int16_t* piece_correction_cell(State* state, const Position* position, int colour) noexcept nogil:
    return &state.histories.piece_correction[colour][position.piece_keys[colour] % CORRECTIONS][position.turn]


cdef inline int16_t* move_correction_cell(State* state, const Frame* frame) noexcept nogil:
    cdef unsigned pair = (frame - 2).piece_to * PIECE_TO_HASH + (frame - 1).piece_to
    return &state.histories.move_correction[pair % (CORRECTIONS * 4)]


cdef inline void prefetch_corrections(State* state, const Position* position, const Frame* frame) noexcept nogil:
    prefetch(pawn_correction_cell(state, position))
    prefetch(piece_correction_cell(state, position, position.turn ^ 1))
    prefetch(move_correction_cell(state, frame))


cdef inline int correction(State* state, const Position* position, const Frame* frame) noexcept nogil:
    """Correction history: by how much searches have lately beaten the evaluation in positions partly like this."""
    return (
        state.tunables.pawn_correction * pawn_correction_cell(state, position)[0]
        + state.tunables.piece_correction * piece_correction_cell(state, position, WHITE)[0]
        + state.tunables.piece_correction * piece_correction_cell(state, position, BLACK)[0]
        + state.tunables.move_correction * move_correction_cell(state, frame)[0]
    ) // CORRECTION_WEIGHT_ONE


cdef inline void learn_correction(State* state, const Node* node, int bound) noexcept nogil:
    """Only a quiet result that lies beyond the static score, on the side that its bound proves, shows an error."""
    cdef int error = node.best_score - node.frame.static_score
    if node.position.checkers or is_proven(node.best_score) or not bound & (AT_LEAST if error > 0 else AT_MOST):
        return
    if node.best_move != NO_MOVE and is_noisy(node.position, node.best_move):
        return
    cdef int bonus = error * node.depth * state.tunables.correction_rate // CORRECTION_RATE_ONE
    bonus = max(-CORRECTION_LIMIT // 4, min(bonus, CORRECTION_LIMIT // 4))
    nudge(pawn_correction_cell(state, node.position), bonus, CORRECTION_LIMIT)
    nudge(piece_correction_cell(state, node.position, WHITE), bonus, CORRECTION_LIMIT)
    nudge(piece_correction_cell(state, node.position, BLACK), bonus, CORRECTION_LIMIT)
    nudge(move_correction_cell(state, node.frame), bonus, CORRECTION_LIMIT)
