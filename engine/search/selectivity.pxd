"""The bets that make the search deep: which nodes and moves to skip, and which to search less deeply.

None of them may end in a claim of mate, so moves are skipped only once one has been found that is not mated.
"""

from libc.math cimport log

from engine.board._bitboards cimport several
from engine.board._position cimport captured_kind, non_pawns
from engine.board.see cimport see_reaches, see_value
from engine.board.types cimport NO_MOVE, Move, is_promotion, target_of
from engine.search.picker cimport BAD_NOISY, QUIET, Picker, checks_directly
from engine.search.scores cimport AT_LEAST, NO_SCORE, PROVEN, is_proven
from engine.search.state cimport NO_PIECE_TO, ONE_PLY, REDUCTION_LIMIT, Frame, Node, State, gain_from_last_move
from engine.search.tunables cimport Tunables


cdef struct Candidate:  # a move about to be searched
    Move move
    bint noisy
    int history
    int reduction  # by its lateness alone


cdef inline void fill_reductions(State* state) noexcept nogil:
    cdef int depth, number
    for depth in range(1, REDUCTION_LIMIT):
        for number in range(1, REDUCTION_LIMIT):
            state.reductions[depth][number] = <short>(
                state.tunables.reduction_base + state.tunables.reduction_slope * log(depth) * log(number)
            )


cdef inline int lateness(const State* state, const Node* node) noexcept nogil:
    return state.reductions[min(node.depth, REDUCTION_LIMIT - 1)][min(node.move_count, REDUCTION_LIMIT - 1)]


cdef inline bint is_improving(const Frame* frame) noexcept nogil:
    cdef int earlier = (frame - 2).static_score if (frame - 2).static_score != NO_SCORE else (frame - 4).static_score
    return frame.static_score != NO_SCORE and (earlier == NO_SCORE or frame.static_score > earlier)


cdef inline bint last_move_worsened(const Frame* frame) noexcept nogil:
    """Whether the opponent's last move left them worse off than they stood before it."""
    return (frame - 1).static_score != NO_SCORE and gain_from_last_move(frame) > 0


cdef inline int hindsight(const Tunables* tunables, const Node* node) noexcept nogil:
    """The move that led here was reduced before its effect was known. Now that it is, give or take a ply."""
    cdef const Frame* last = node.frame - 1
    if not last.reduction or last.static_score == NO_SCORE:
        return 0
    cdef int our_gain = gain_from_last_move(node.frame)
    if last.reduction >= tunables.hindsight_reduction and our_gain <= 0:
        return 1
    return -1 if node.depth >= 2 and our_gain > tunables.hindsight_margin else 0


cdef inline bint fails_high_on_static_score(const Tunables* tunables, const Node* node) noexcept nogil:
    """Reverse futility pruning (RFP): so far above beta that the few plies left will not bring us down."""
    cdef int margin = tunables.reverse_futility_margin * node.depth
    margin -= tunables.reverse_futility_improving * node.improving
    margin -= tunables.reverse_futility_worsening * last_move_worsened(node.frame)
    cdef bint lost = node.beta <= -tunables.decided_score  # and then a mate may be near, which no margin measures
    return (
        not node.was_principal
        and node.depth <= (tunables.reverse_futility_lost_depth if lost else tunables.reverse_futility_depth)
        and node.estimate - margin >= node.beta
        and not is_proven(node.estimate)
    )


cdef inline bint is_worth_razoring(const Tunables* tunables, const Node* node) noexcept nogil:
    """Razoring: so far below alpha that only a capture could help. In a decided game a quiet mate could too."""
    cdef int hope = node.estimate + tunables.razoring_base + tunables.razoring_margin * node.depth * node.depth
    return hope < node.alpha < tunables.decided_score


cdef inline bint is_worth_passing(const State* state, const Node* node) noexcept nogil:
    """For a side that is lost, or has only pawns, having to move is too often a harm for a pass to prove anything."""
    cdef const Tunables* tunables = &state.tunables
    return (
        node.depth >= tunables.null_move_depth
        and node.estimate >= node.beta > -tunables.decided_score
        and node.frame.static_score
        >= node.beta + tunables.null_move_margin - tunables.null_move_margin_slope * node.depth
        and (node.frame - 1).piece_to != NO_PIECE_TO
        and node.ply >= state.no_null_move_before
        and non_pawns(node.position, node.position.turn) != 0
    )


cdef inline bint fears_zugzwang(const State* state, const Node* node) noexcept nogil:
    """Whether a pass that held must be verified with real moves: in deep nodes, and sooner with one non-pawn piece."""
    cdef bint cramped = not several(non_pawns(node.position, node.position.turn))
    cdef int depth = state.tunables.null_move_cramped_depth if cramped else state.tunables.null_move_verify_depth
    return node.depth >= depth and not state.no_null_move_before


cdef inline int depth_after_pass(const Tunables* tunables, const Node* node) noexcept nogil:
    cdef int reduction = (tunables.null_move_reduction + tunables.null_move_slope * node.depth) // ONE_PLY
    cdef int earned = min((node.estimate - node.beta) // tunables.null_move_lead, tunables.null_move_lead_plies)
    return node.depth - reduction - earned


cdef inline bint lacks_guidance(const Tunables* tunables, const Node* node) noexcept nogil:
    """Internal iterative reduction (IIR): with no TT move the ordering is poor; a cheaper search will store one."""
    return node.depth >= tunables.unguided_depth and node.entry.move == NO_MOVE and (node.principal or node.cut_node)


cdef inline bint skips_quiet(const Tunables* tunables, const Node* node, Picker* picker, Candidate move) noexcept nogil:
    cdef int depth = max(0, node.depth - move.reduction // ONE_PLY + move.history // tunables.history_depth_divisor)
    # Late move pruning (LMP): after so many, the rest are unlikely to matter.
    if node.move_count >= (tunables.late_move_base + node.depth * node.depth) >> (not node.improving):
        picker.wants_quiet = False
    if checks_directly(node, move.move):  # forcing, like a capture
        return not see_reaches(node.position, move.move, -tunables.noisy_see_margin * node.depth)
    if node.depth <= tunables.history_pruning_depth and move.history < -tunables.history_pruning_margin * node.depth:
        picker.wants_quiet = False
        return True
    # Futility pruning: a quiet move will not make up this much.
    if (
        depth <= tunables.futility_depth
        and not node.position.checkers
        and node.alpha < PROVEN
        and node.frame.static_score + tunables.futility_base + tunables.futility_margin * depth <= node.alpha
    ):
        picker.wants_quiet &= picker.stage != QUIET  # after a killer, the checks are still to come
        return True
    return not see_reaches(node.position, move.move, -tunables.quiet_see_margin * depth * depth)


cdef inline bint skips_noisy(const Tunables* tunables, const Node* node, Picker* picker, Candidate move) noexcept nogil:
    if picker.stage != BAD_NOISY:
        return False
    cdef int depth = max(0, node.depth - move.reduction // ONE_PLY)
    cdef int hope = tunables.capture_futility_base + tunables.capture_futility_margin * depth
    hope += see_value(captured_kind(node.position, move.move)) * tunables.capture_futility_victim
    if (
        depth <= tunables.futility_depth
        and not node.position.checkers
        and not checks_directly(node, move.move)
        and node.alpha < PROVEN
        and node.frame.static_score + hope <= node.alpha
    ):
        return True
    cdef int allowance = tunables.noisy_see_margin * node.depth + move.history // tunables.noisy_see_history
    return not see_reaches(node.position, move.move, -allowance)


cdef inline bint skips_move(const Tunables* tunables, const Node* node, Picker* picker, Candidate move) noexcept nogil:
    if node.ply == 0 or node.best_score <= -PROVEN or not non_pawns(node.position, node.position.turn):
        return False
    return skips_noisy(tunables, node, picker, move) if move.noisy else skips_quiet(tunables, node, picker, move)


cdef inline bint may_be_singular(const State* state, const Node* node, Move move) noexcept nogil:
    return (
        move == node.entry.move
        and node.depth >= state.tunables.singular_depth + node.was_principal
        and node.entry.depth >= node.depth - state.tunables.singular_table_slack
        and node.entry.bound & AT_LEAST != 0
        and not is_proven(node.entry.score)
        and 0 < node.ply < 2 * state.root_depth
    )


cdef inline bint looks_singular(const State* state, const Node* node, Move move) noexcept nogil:
    """In a node too shallow for the test: the TT move cut off, though the static score says that no move should."""
    return (
        move == node.entry.move
        and node.cut_node
        and node.depth < state.tunables.singular_depth
        and node.entry.bound == AT_LEAST
        and node.frame.static_score != NO_SCORE
        and node.frame.static_score <= node.alpha - state.tunables.shallow_singular_margin
        and node.ply < 2 * state.root_depth
    )


cdef inline bint is_contented(const Tunables* tunables, const Node* node) noexcept nogil:
    """A move has just raised alpha. Another seldom does, so the rest are searched a ply less deeply."""
    return node.ply != 0 and 2 < node.depth < tunables.raised_alpha_depth and not is_proven(node.alpha)


cdef inline int late_move_reduction(
    const Tunables* tunables, const Node* node, Candidate move, bint noisy_tt_move, bint gives_check
) noexcept nogil:
    """Late move reductions (LMR): plies to take off a move that comes late, since the best move seldom does.

    A move with all else in its favour gains a ply instead.
    """
    cdef int reduction = move.reduction - move.history * tunables.reduction_history // ONE_PLY
    reduction += tunables.reduction_scout * (not node.principal) + tunables.reduction_cut_node * node.cut_node
    reduction += tunables.reduction_worsening * (not node.improving)
    reduction += tunables.reduction_noisy_tt_move * (noisy_tt_move and not move.noisy)
    reduction += tunables.reduction_busy_cutoffs * ((node.frame + 1).cutoffs > tunables.busy_cutoffs)
    reduction -= tunables.reduction_principal * node.was_principal + tunables.reduction_noisy * move.noisy
    reduction -= tunables.reduction_check * gives_check + tunables.reduction_killer * (move.move == node.frame.killer)
    if node.was_principal:
        reduction -= tunables.reduction_deep_entry * (node.entry.depth >= node.depth)
        reduction += tunables.reduction_low_entry * (node.entry.score <= node.alpha)
    return max(-1, reduction // ONE_PLY)


cdef inline bint skips_in_quiescence(const Tunables* tunables, Node* node, Move move) noexcept nogil:
    cdef int hope = node.frame.static_score + tunables.quiescence_futility
    if not node.position.checkers and target_of(move) != target_of((node.frame - 1).move) and not is_promotion(move):
        if node.move_count > tunables.quiescence_moves:
            return True
        if hope <= node.alpha and not see_reaches(node.position, move, 1):
            node.best_score = max(node.best_score, hope)
            return True
    return not see_reaches(node.position, move, -tunables.quiescence_see)
