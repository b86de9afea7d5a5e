"""Forward pruning, reductions and extensions: which nodes and moves to skip, and which to search less or more deeply.

None of them may end in a claim of mate, so moves are skipped only once one has been found that is not mated.
"""

from libc.math cimport log

from engine.board._bitboards cimport several
from engine.board._movegen cimport count_moves
from engine.board._position cimport captured_kind, non_pawns
from engine.board.see cimport see_reaches, see_value
from engine.board.types cimport NO_MOVE, Move, is_promotion, target_of
from engine.search.move_picker cimport BAD_NOISY, QUIET, MovePicker, checks_directly
from engine.search.scores cimport LOWER_BOUND, NO_SCORE, PROVEN, is_proven
from engine.search.state cimport NO_PIECE_TO, ONE_PLY, REDUCTION_LIMIT, Frame, Node, State, eval_gain
from engine.search.tunables cimport Tunables


cdef struct Candidate:  # a move about to be searched
    Move move
    bint noisy
    int history
    int reduction  # the base LMR, from the depth and the move's number alone


cdef inline void fill_lmr_table(State* state) noexcept nogil:
    cdef int depth, number
    for depth in range(1, REDUCTION_LIMIT):
        for number in range(1, REDUCTION_LIMIT):
            state.reductions[depth][number] = <short>(
                state.tunables.reduction_base + state.tunables.reduction_slope * log(depth) * log(number)
            )


cdef inline int base_lmr(const State* state, const Node* node) noexcept nogil:
    return state.reductions[min(node.depth, REDUCTION_LIMIT - 1)][min(node.move_count, REDUCTION_LIMIT - 1)]


cdef inline bint is_improving(const Frame* frame) noexcept nogil:
    cdef int earlier = (frame - 2).static_eval if (frame - 2).static_eval != NO_SCORE else (frame - 4).static_eval
    return frame.static_eval != NO_SCORE and (earlier == NO_SCORE or frame.static_eval > earlier)


cdef inline bint opponent_worsening(const Frame* frame) noexcept nogil:
    """Whether the opponent's last move left them worse off than they stood before it."""
    return (frame - 1).static_eval != NO_SCORE and eval_gain(frame) > 0


cdef inline void find_hunter(const State* state, Node* node) noexcept nogil:
    """A side hunts for a mate when it is winning, or when the search gives it far more than the evaluation does."""
    cdef const Tunables* tunables = &state.tunables
    cdef int surprise = -state.root.surprise if node.ply & 1 else state.root.surprise
    node.hunts = node.alpha >= tunables.decided_score or surprise >= tunables.surprise_margin
    node.is_hunted = node.beta <= -tunables.decided_score or surprise <= -tunables.surprise_margin


cdef inline int hindsight_adjustment(const Tunables* tunables, const Node* node) noexcept nogil:
    """The move that led here was reduced before its effect was known. Now that it is, give or take a ply."""
    cdef const Frame* last = node.frame - 1
    if not last.reduction or last.static_eval == NO_SCORE:
        return 0
    cdef int our_gain = eval_gain(node.frame)
    if last.reduction >= tunables.hindsight_reduction and our_gain <= 0:
        return 1
    return -1 if node.depth >= 2 and our_gain > tunables.hindsight_margin else 0


cdef inline bint reverse_futility_prunes(const Tunables* tunables, const Node* node) noexcept nogil:
    """Reverse futility pruning (RFP): so far above beta that the few plies left will not bring us down."""
    cdef int margin = tunables.reverse_futility_margin * node.depth
    margin -= tunables.reverse_futility_improving * node.improving
    margin -= tunables.reverse_futility_worsening * opponent_worsening(node.frame)
    # A hunted side may be near a mate, which no margin measures.
    return (
        not node.tt_pv
        and node.depth <= (tunables.reverse_futility_lost_depth if node.is_hunted else tunables.reverse_futility_depth)
        and node.eval - margin >= node.beta
        and not is_proven(node.eval)
    )


cdef inline bint may_try_razoring(const Tunables* tunables, const Node* node) noexcept nogil:
    """Razoring: so far below alpha that only a capture could help. In a hunt a quiet mate could too."""
    cdef int futility_score = node.eval + tunables.razoring_base + tunables.razoring_margin * node.depth * node.depth
    return futility_score < node.alpha and not node.hunts


cdef inline bint may_try_null_move(const State* state, const Node* node) noexcept nogil:
    """For a side that is hunted, or has only pawns, zugzwang is too common for a null move to prove anything."""
    cdef const Tunables* tunables = &state.tunables
    return (
        node.depth >= tunables.null_move_depth
        and node.eval >= node.beta
        and not node.is_hunted
        and node.frame.static_eval
        >= node.beta + tunables.null_move_margin - tunables.null_move_margin_slope * node.depth
        and (node.frame - 1).piece_to != NO_PIECE_TO
        and node.ply >= state.null_move_min_ply
        and non_pawns(node.position, node.position.turn) != 0
    )


cdef inline bint needs_null_move_verification(const State* state, const Node* node) noexcept nogil:
    """Against zugzwang, a null move cutoff is verified in deep nodes, and sooner with only one non-pawn piece."""
    cdef bint one_piece = not several(non_pawns(node.position, node.position.turn))
    cdef int depth = state.tunables.null_move_zugzwang_depth if one_piece else state.tunables.null_move_verify_depth
    return node.depth >= depth and not state.null_move_min_ply


cdef inline int null_move_depth(const Tunables* tunables, const Node* node) noexcept nogil:
    cdef int reduction = (tunables.null_move_reduction + tunables.null_move_slope * node.depth) // ONE_PLY
    cdef int earned = min((node.eval - node.beta) // tunables.null_move_lead, tunables.null_move_lead_plies)
    if node.hunts:  # the question is then whether we mate, and a lead does not answer it
        earned = 0
    return node.depth - reduction - earned


cdef inline bint internal_iterative_reduction(const Tunables* tunables, const Node* node) noexcept nogil:
    """Internal iterative reduction (IIR): with no TT move the ordering is poor; a cheaper search will store one."""
    return node.depth >= tunables.iir_depth and node.tt_entry.move == NO_MOVE and (node.is_pv or node.cut_node)


cdef inline bint prunes_quiet(
    const Tunables* tunables, const Node* node, MovePicker* picker, Candidate move
) noexcept nogil:
    cdef int depth = max(0, node.depth - move.reduction // ONE_PLY + move.history // tunables.history_depth_divisor)
    # Late move pruning (LMP): after so many, the rest are unlikely to matter.
    if node.move_count >= (tunables.late_move_base + node.depth * node.depth) >> (not node.improving):
        picker.wants_quiet = False
    if checks_directly(node, move.move):  # forcing, like a capture
        return not see_reaches(node.position, move.move, -tunables.noisy_see_margin * node.depth)
    # History pruning: this move has seldom worked, and those after it even less.
    if node.depth <= tunables.history_pruning_depth and move.history < -tunables.history_pruning_margin * node.depth:
        picker.wants_quiet = False
        return True
    # Futility pruning: a quiet move will not make up this much.
    if (
        depth <= tunables.futility_depth
        and not node.position.checkers
        and node.alpha < PROVEN
        and node.frame.static_eval + tunables.futility_base + tunables.futility_margin * depth <= node.alpha
    ):
        picker.wants_quiet &= picker.stage != QUIET  # after a killer, the checks are still to come
        return True
    # SEE pruning: the move loses too much material.
    return not see_reaches(node.position, move.move, -tunables.quiet_see_margin * depth * depth)


cdef inline bint prunes_noisy(
    const Tunables* tunables, const Node* node, MovePicker* picker, Candidate move
) noexcept nogil:
    if picker.stage != BAD_NOISY:
        return False
    cdef int depth = max(0, node.depth - move.reduction // ONE_PLY)
    cdef int futility_score = tunables.capture_futility_base + tunables.capture_futility_margin * depth
    futility_score += see_value(captured_kind(node.position, move.move)) * tunables.capture_futility_victim
    if (
        depth <= tunables.futility_depth
        and not node.position.checkers
        and not checks_directly(node, move.move)
        and node.alpha < PROVEN
        and node.frame.static_eval + futility_score <= node.alpha
    ):
        return True
    cdef int see_margin = tunables.noisy_see_margin * node.depth + move.history // tunables.noisy_see_history
    return not see_reaches(node.position, move.move, -see_margin)


cdef inline bint prunes_move(
    const Tunables* tunables, const Node* node, MovePicker* picker, Candidate move
) noexcept nogil:
    if node.ply == 0 or node.best_score <= -PROVEN or not non_pawns(node.position, node.position.turn):
        return False
    if node.best_score < node.known.promised:  # the move that the bitbases promise is still to come
        return False
    return prunes_noisy(tunables, node, picker, move) if move.noisy else prunes_quiet(tunables, node, picker, move)


cdef inline bint may_try_singular_extension(const State* state, const Node* node, Move move) noexcept nogil:
    return (
        move == node.tt_entry.move
        and node.depth >= state.tunables.singular_depth + node.tt_pv
        and node.tt_entry.depth >= node.depth - state.tunables.singular_tt_depth_margin
        and node.tt_entry.bound & LOWER_BOUND != 0
        and not is_proven(node.tt_entry.score)
        and 0 < node.ply < 2 * state.root_depth
    )


cdef inline bint shallow_singular_extension(const State* state, const Node* node, Move move) noexcept nogil:
    """In a node too shallow for the test: the TT move cut off, though the evaluation says that no move should."""
    return (
        move == node.tt_entry.move
        and node.cut_node
        and node.depth < state.tunables.singular_depth
        and node.tt_entry.bound == LOWER_BOUND
        and node.frame.static_eval != NO_SCORE
        and node.frame.static_eval <= node.alpha - state.tunables.shallow_singular_margin
        and node.ply < 2 * state.root_depth
    )


cdef inline bint follows_proven_line(const Node* node, Move move) noexcept nogil:
    """Whether a search proved a result by this move. Quiescence would lose the line at its next quiet move."""
    cdef int score = node.tt_entry.score
    return move == node.tt_entry.move and node.tt_entry.depth > 0 and score != NO_SCORE and is_proven(score)


cdef inline bint reduces_after_alpha_raise(const Tunables* tunables, const Node* node) noexcept nogil:
    """A move has just raised alpha. Another seldom does, so the rest are searched a ply less deeply."""
    return node.ply != 0 and 2 < node.depth < tunables.raised_alpha_depth and not is_proven(node.alpha)


cdef inline int late_move_reduction(
    const Tunables* tunables, const Node* node, Candidate move, bint noisy_tt_move, bint gives_check
) noexcept nogil:
    """Late move reductions (LMR): plies to take off a move that comes late, since the best move seldom does.

    The move has been made. One with all else in its favour gains depth instead.
    """
    cdef int reduction = move.reduction - move.history * tunables.reduction_history // ONE_PLY
    reduction += tunables.reduction_non_pv * (not node.is_pv) + tunables.reduction_cut_node * node.cut_node
    reduction += tunables.reduction_worsening * (not node.improving)
    reduction += tunables.reduction_noisy_tt_move * (noisy_tt_move and not move.noisy)
    reduction += tunables.reduction_cutoff_count * ((node.frame + 1).cutoff_count > tunables.cutoff_count_threshold)
    reduction -= tunables.reduction_tt_pv * node.tt_pv + tunables.reduction_noisy * move.noisy
    reduction -= tunables.reduction_check * gives_check + tunables.reduction_killer * (move.move == node.frame.killer)
    if node.tt_pv:
        reduction -= tunables.reduction_deep_entry * (node.tt_entry.depth >= node.depth)
        reduction += tunables.reduction_low_entry * (node.tt_entry.score <= node.alpha)
    cdef int plies = max(-1, reduction // ONE_PLY)
    if node.hunts:  # the way to mate is by moves that leave few replies
        plies += 1 if count_moves(node.position + 1) > tunables.few_replies else -1
    return plies


cdef inline bint prunes_in_quiescence(const Tunables* tunables, Node* node, Move move) noexcept nogil:
    """Move count, futility (delta) and SEE pruning. Only the last applies to recaptures and promotions."""
    cdef int futility_score = node.frame.static_eval + tunables.quiescence_futility
    if not node.position.checkers and target_of(move) != target_of((node.frame - 1).move) and not is_promotion(move):
        if node.move_count > tunables.quiescence_moves:
            return True
        if futility_score <= node.alpha and not see_reaches(node.position, move, 1):
            node.best_score = max(node.best_score, futility_score)
            return True
    return not see_reaches(node.position, move, -tunables.quiescence_see)
