"""The search: quiescence, alpha-beta and iterative deepening, in that order.

Scores are for the side to move, so a child's score is negated (negamax). `zermelo/textbook` has the same ideas in plain
Python, and `engine/search` the detail of each step named here.
"""

from libc.stdint cimport uint64_t
from libc.string cimport memcpy

from engine._eval cimport evaluate
from engine.board._movegen cimport count_moves
from engine.board._position cimport Position, is_noisy, make_move, make_null_move, moves_a_piece
from engine.board.see cimport see_reaches
from engine.board.types cimport MAX_PLY, NO_MOVE, Key, Move, next_random
from engine.eval.endgames._bitbases cimport in_bitbases
from engine.eval.endgames._endgames cimport ScoreRange, bitbase_range, is_endgame_score
from engine.search._clock cimport Progress, soft_limit_reached
from engine.search._tt cimport UNSEARCHED, TTEntry, tt_miss, tt_prefetch, tt_probe, tt_store
from engine.search.correction cimport correction_history, prefetch_corrections, update_correction_history
from engine.search.history cimport (
    butterfly_entry,
    capture_history,
    piece_to_of,
    quiet_history,
    update_continuation_history,
    update_history_from_eval,
    update_history_on_cutoff,
    update_history_on_fail_low,
    update_history_on_tt_cutoff,
)
from engine.search.move_picker cimport (
    MovePicker,
    disable_move_ordering,
    find_threats_and_checks,
    new_move_picker,
    next_move,
    prefetch_child,
)
from engine.search.outcomes cimport has_upcoming_repetition, is_draw, tablebase_score
from engine.search.piece_bonus cimport piece_bonus_score
from engine.search.polling cimport ASPIRATION_FAILED, CURRENT_MOVE, ITERATION_DONE, poll, report
from engine.search.pruning cimport (
    Candidate,
    base_lmr,
    find_hunter,
    follows_proven_line,
    hindsight_adjustment,
    internal_iterative_reduction,
    is_improving,
    late_move_reduction,
    may_try_null_move,
    may_try_razoring,
    may_try_singular_extension,
    needs_null_move_verification,
    null_move_depth,
    prunes_in_quiescence,
    prunes_move,
    reduces_after_alpha_raise,
    reverse_futility_prunes,
    shallow_singular_extension,
)
from engine.search.root cimport complete_iteration, keep_partial_iteration, record_root_line, root_index, root_tt_move
from engine.search.scores cimport (
    DRAW,
    EXACT,
    INFINITE,
    LOWER_BOUND,
    MATE,
    NO_BOUND,
    NO_SCORE,
    PER_SEE_UNIT,
    PROVEN,
    UPPER_BOUND,
    bound_passes,
    is_proven,
)
from engine.search.state cimport GAME_KEYS, MAX_SEARCHED_MOVES, NO_PIECE_TO, Node, Root, SearchedMoves, frame_at


# The search is compiled twice from this text. Exhaustive has no forward pruning, so it gives the minimax score; it also
# obeys the switches, which therefore cost the selective search nothing.
cdef struct Selective:
    char unused

cdef struct Exhaustive:
    char unused

ctypedef fused Mode:
    Selective
    Exhaustive

cdef enum:
    MAX_DEPTH = MAX_PLY - 10  # leaves room for extensions in the TT entry's depth byte
    MATE_CONFIRMATION = 8  # plies beyond a mate's length, after which a search on the clock stops looking for a shorter
    SIXTEENTHS = 16


# Steps that quiescence and alpha-beta share

cdef inline void init_node(State* state, Node* node, int ply, int depth, int alpha, int beta) noexcept nogil:
    node.position, node.frame = &state.positions[ply], frame_at(state, ply)
    node.ply, node.depth, node.alpha, node.beta = ply, min(depth, <int>MAX_DEPTH), alpha, beta
    node.is_pv = beta - alpha > 1
    node.best_score, node.best_move, node.move_count = -INFINITE, NO_MOVE, 0
    node.known = ScoreRange(-INFINITE, INFINITE, -INFINITE)
    node.frame.pv_length = 0
    if node.is_pv:
        state.selective_depth = max(state.selective_depth, ply)
    if state.nodes >= state.next_poll:
        poll(state)


cdef inline int terminal_score(const Mode* _mode, State* state, Node* node) noexcept nogil:
    """The score of a node that needs no search, or else NO_SCORE. It may narrow the window."""
    if state.stopped or node.ply >= MAX_PLY or is_draw(state, node.position, node.ply):
        return DRAW
    if Mode is Exhaustive:  # the selective search saves this count, and so overlooks a stalemate at its horizon
        if not count_moves(node.position):
            return node.ply - MATE if node.position.checkers else DRAW
    else:
        if node.alpha < DRAW and has_upcoming_repetition(node.position, node.ply):
            if node.beta <= DRAW:
                return DRAW
            node.alpha = DRAW - 1  # so that the repetition itself is still found, and shown in the line
    # Mate distance pruning: nothing here can beat a mate that is nearer the root.
    node.alpha, node.beta = max(node.alpha, node.ply - MATE), min(node.beta, MATE - node.ply - 1)
    return node.alpha if node.alpha >= node.beta else NO_SCORE


cdef inline void probe_bitbases(const Mode* _mode, const State* state, Node* node) noexcept nogil:
    """In a solved ending the search goes on, to find the mate or the best try, but it cannot change the result."""
    if Mode is Selective:
        if in_bitbases(node.position):
            node.known = bitbase_range(node.position, state.root.has_repeated and node.position.reversible >= node.ply)


cdef inline int within_known(const Node* node, int score) noexcept nogil:
    return max(node.known.lowest, min(score, node.known.highest))


cdef inline int known_cutoff(const Node* node) noexcept nogil:
    """A bound, if every score that the known result allows lies outside the window. Otherwise NO_SCORE."""
    if node.known.lowest >= node.beta:
        return node.known.lowest
    return node.known.highest if node.known.highest <= node.alpha else NO_SCORE


cdef inline Key tt_key(const State* state, const Position* position) noexcept nogil:
    """Close to a draw by the fifty-move rule a score depends on the halfmove clock, so the key does too."""
    cdef uint64_t seed = position.halfmove_clock
    if position.halfmove_clock < state.tunables.table_halfmove_limit:
        return position.key
    return position.key ^ next_random(&seed)


cdef inline bint probe_for_tt_cutoff(const Mode* _mode, State* state, Node* node) noexcept nogil:
    """Probe the transposition table (TT). The principal variation (PV) is always searched, to come out whole."""
    cdef bint deep_enough
    node.tt_entry = tt_probe(&state.tt, tt_key(state, node.position), node.ply)
    if Mode is Selective:
        if in_bitbases(node.position) and within_known(node, node.tt_entry.score) != node.tt_entry.score:
            node.tt_entry.score, node.tt_entry.bound = NO_SCORE, NO_BOUND  # it is from another halfmove clock
        deep_enough = node.tt_entry.depth >= node.depth
    else:
        if not state.switches.table:
            node.tt_entry = tt_miss()
        deep_enough = node.tt_entry.depth == node.depth
    node.tt_pv = node.is_pv or node.tt_entry.tt_pv
    cdef bint decides = (
        deep_enough and not node.is_pv and bound_passes(node.tt_entry.bound, node.tt_entry.score, node.beta)
    )
    if not decides and moves_a_piece(node.position, node.tt_entry.move):
        prefetch_child(state, node, node.tt_entry.move)
    return decides


cdef inline void store_node(State* state, const Node* node, Move move, int score, int depth, int bound) noexcept nogil:
    cdef TTEntry entry = TTEntry(move, score, node.raw_eval, depth, bound, node.tt_pv)
    tt_store(&state.tt, tt_key(state, node.position), node.ply, entry)


cdef inline void evaluate_node(const Mode* _mode, State* state, Node* node) noexcept nogil:
    """Set the node's raw, corrected and TT-adjusted evaluations. A position in check has none."""
    cdef int score, fade = state.tunables.fifty_move_fade
    if node.position.checkers:
        node.raw_eval = node.frame.static_eval = node.eval = NO_SCORE
        return
    node.raw_eval = node.tt_entry.static_eval
    if node.raw_eval == NO_SCORE or in_bitbases(node.position):  # there it depends on the halfmove clock
        node.raw_eval = evaluate(state.accumulators, node.position, node.ply)
    score = node.raw_eval
    if Mode is Selective:
        if not is_endgame_score(node.position, score):
            score = score * (fade - min(node.position.halfmove_clock, fade)) // fade
            score += correction_history(state, node.position, node.frame)
            if state.piece_bonus.worth:
                score += piece_bonus_score(state.piece_bonus, node.position)
    node.frame.static_eval = node.eval = score
    if Mode is Selective:
        if not is_proven(node.tt_entry.score) and bound_passes(node.tt_entry.bound, node.tt_entry.score, score):
            node.eval = node.tt_entry.score


cdef inline MovePicker pick_moves(const Mode* _mode, State* state, const Node* node, bint wants_quiet) noexcept nogil:
    cdef MovePicker picker = new_move_picker(state, node, wants_quiet)
    if Mode is Exhaustive:
        if not state.switches.capture_order:
            disable_move_ordering(node, &picker)
    return picker


cdef inline void push_move(State* state, const Node* node, Move move, int piece_to) noexcept nogil:
    node.frame.move, node.frame.piece_to = move, piece_to
    node.frame.continuation = state.histories.continuation[piece_to]
    node.frame.quiet_history = NULL
    node.frame.reduction = 0
    state.keys[GAME_KEYS + node.ply + 1] = state.positions[node.ply + 1].key
    state.nodes += 1
    tt_prefetch(&state.tt, state.positions[node.ply + 1].key)
    prefetch_corrections(state, node.position + 1, node.frame + 1)


cdef inline void play(State* state, const Node* node, Move move) noexcept nogil:
    make_move(node.position, move, &state.positions[node.ply + 1])
    push_move(state, node, move, piece_to_of(node.position, move))


cdef inline bint update_best(State* state, Node* node, Move move, int score) noexcept nogil:
    """Update the best score, alpha and the PV. True on a beta cutoff: the opponent will avoid this position."""
    cdef int length
    node.best_score = max(node.best_score, score)
    if score <= node.alpha:
        return False
    node.best_move = move
    if node.is_pv:
        length = (node.frame + 1).pv_length
        state.lists[node.ply].pv[0] = move
        memcpy(&state.lists[node.ply].pv[1], state.lists[node.ply + 1].pv, length * sizeof(Move))
        node.frame.pv_length = length + 1
    if score >= node.beta:
        return True
    node.alpha = score
    return False


cdef inline int bound_of(const Node* node) noexcept nogil:
    return LOWER_BOUND if node.best_score >= node.beta else EXACT if node.best_move != NO_MOVE else UPPER_BOUND


cdef inline int blend_with_beta(const Mode* _mode, const Node* node, int score, int weight) noexcept nogil:
    """A fail-high score tends to be too high, the more so at low depth. A weight of 1 goes halfway to beta."""
    if Mode is Selective:
        if score > node.beta and not is_proven(score) and not is_proven(node.beta):
            return (score * weight + node.beta) // (weight + 1)
    return score


# Quiescence

cdef int quiescence(const Mode* mode, State* state, int ply, int alpha, int beta) noexcept nogil:
    """Play out captures until the position is quiet, so that no score is taken in the middle of an exchange."""
    cdef Node node
    init_node(state, &node, ply, 0, alpha, beta)
    cdef int score = terminal_score(mode, state, &node)
    if score != NO_SCORE:
        return score
    probe_bitbases(mode, state, &node)
    if (score := known_cutoff(&node)) != NO_SCORE:
        return score
    if probe_for_tt_cutoff(mode, state, &node):
        return node.tt_entry.score
    node.tt_pv = node.tt_entry.tt_pv
    evaluate_node(mode, state, &node)

    cdef bint in_check = node.position.checkers != 0
    if in_check:
        find_threats_and_checks(&node)
    else:
        # Stand pat: nobody has to capture, so the static evaluation is a lower bound.
        node.best_score = node.eval
        if node.eval >= node.beta:
            if node.tt_entry.static_eval == NO_SCORE:
                store_node(state, &node, NO_MOVE, NO_SCORE, UNSEARCHED, NO_BOUND)
            return blend_with_beta(mode, &node, node.eval, 1)
        node.alpha = max(node.alpha, node.eval)

    cdef MovePicker picker = pick_moves(mode, state, &node, in_check)
    cdef Move move
    while (move := next_move(state, &node, &picker)) != NO_MOVE:
        node.move_count += 1
        if Mode is Selective:
            if node.best_score > -PROVEN:
                picker.wants_quiet = False  # one quiet way out of check is enough
                if prunes_in_quiescence(&state.tunables, &node, move):
                    continue
        play(state, &node, move)
        score = -quiescence(mode, state, ply + 1, -node.beta, -node.alpha)
        if state.stopped:
            return 0
        if update_best(state, &node, move, score):
            break

    if in_check and node.move_count == 0:
        return ply - MATE
    score = within_known(&node, blend_with_beta(mode, &node, node.best_score, 1))
    store_node(state, &node, node.best_move, score, 0, LOWER_BOUND if score >= node.beta else UPPER_BOUND)
    return score


cdef inline int score_at_horizon(const Mode* mode, State* state, int ply, int alpha, int beta) noexcept nogil:
    cdef Node node
    cdef int score
    if Mode is Exhaustive:
        if not state.switches.quiescence:
            init_node(state, &node, ply, 0, alpha, beta)
            score = terminal_score(mode, state, &node)
            return score if score != NO_SCORE else evaluate(state.accumulators, node.position, ply)
    return quiescence(mode, state, ply, alpha, beta)


# Pruning and extensions that need a search of their own

cdef inline int null_window_search(
    const Mode* mode, State* state, const Node* node, int depth, int target_beta, bint cut
) noexcept nogil:
    """Search the move just played with a null window, which only tells if its score reaches `target_beta`."""
    return -alpha_beta(mode, state, node.ply + 1, depth, -target_beta, 1 - target_beta, cut, NO_MOVE)


cdef inline int null_move_score(const Mode* mode, State* state, const Node* node) noexcept nogil:
    """Null move pruning (NMP): if we could pass and still reach beta, a real move will too. NO_SCORE if not."""
    cdef int depth = null_move_depth(&state.tunables, node), verified
    make_null_move(node.position, &state.positions[node.ply + 1])
    push_move(state, node, NO_MOVE, NO_PIECE_TO)
    cdef int score = null_window_search(mode, state, node, depth, node.beta, False)
    if score < node.beta:
        return NO_SCORE
    if needs_null_move_verification(state, node):
        state.null_move_min_ply = node.ply + 1 + max(depth, 0) * state.tunables.null_move_ban_percent // 100
        verified = alpha_beta(mode, state, node.ply, depth, node.alpha, node.beta, False, NO_MOVE)
        state.null_move_min_ply = 0
        if verified < node.beta:
            return NO_SCORE
    return node.beta if is_proven(score) else score


cdef inline int probcut_score(const Mode* mode, State* state, const Node* node) noexcept nogil:
    """ProbCut: a capture far above beta in a shallow search would reach it in a deep one. NO_SCORE if none is."""
    cdef int target_beta = node.beta + state.tunables.probcut_margin - state.tunables.probcut_improving * node.improving
    cdef int depth = node.depth - state.tunables.probcut_reduction, score
    if target_beta >= PROVEN or (node.tt_entry.score != NO_SCORE and node.tt_entry.score < target_beta):
        return NO_SCORE
    cdef MovePicker picker = pick_moves(mode, state, node, False)
    cdef Move move
    while (move := next_move(state, node, &picker)) != NO_MOVE:
        if not see_reaches(node.position, move, (target_beta - node.frame.static_eval) // PER_SEE_UNIT):
            continue
        play(state, node, move)
        score = null_window_search(mode, state, node, 0, target_beta, False)
        if score >= target_beta and depth > 0:
            score = null_window_search(mode, state, node, depth, target_beta, not node.cut_node)
        if state.stopped:
            break
        if score >= target_beta:
            store_node(state, node, move, score, depth + 1, LOWER_BOUND)
            return score if is_proven(score) else score - (target_beta - node.beta)
    return NO_SCORE


cdef inline int forward_pruning_score(const Mode* mode, State* state, const Node* node) noexcept nogil:
    """A score that spares the node its full search, or NO_SCORE."""
    cdef int score = NO_SCORE
    if node.is_pv or node.position.checkers or node.excluded != NO_MOVE or is_proven(node.beta):
        return NO_SCORE
    if reverse_futility_prunes(&state.tunables, node):
        return blend_with_beta(mode, node, node.eval, 1)
    if may_try_razoring(&state.tunables, node):
        score = quiescence(mode, state, node.ply, node.alpha, node.beta)
        return score if score <= node.alpha else NO_SCORE
    if node.cut_node and may_try_null_move(state, node):
        score = null_move_score(mode, state, node)
    if score == NO_SCORE and not state.stopped and node.depth >= state.tunables.probcut_depth:
        score = probcut_score(mode, state, node)
    return score


cdef inline int singular_extension(const Mode* mode, State* state, Node* node, Candidate tt_move) noexcept nogil:
    """Search the node without its TT move. If all the others fail low by a margin, it is singular, and is extended.

    If instead another reaches beta too, the node has two refutations, and is cut off by its score (multi-cut).
    """
    cdef int margin = node.depth * state.tunables.singular_margin * (1 + (node.tt_pv and not node.is_pv))
    cdef int target_beta = max(node.tt_entry.score - margin // SIXTEENTHS, 1 - PROVEN)
    cdef int depth = (node.depth - 1) // 2
    cdef int score = alpha_beta(mode, state, node.ply, depth, target_beta - 1, target_beta, node.cut_node, tt_move.move)
    if score < target_beta:
        if node.is_pv or score >= target_beta - state.tunables.double_extension_margin:
            return 1
        return 2 + (not tt_move.noisy and score < target_beta - state.tunables.triple_extension_margin)
    if score >= node.beta and not node.is_pv and not is_proven(score):
        node.best_score = score
    return -state.tunables.negative_extension if node.tt_entry.score >= node.beta or node.cut_node else 0


# Alpha-beta

cdef inline int lmr_search(
    const Mode* mode, State* state, const Node* node, Candidate move, int* depth, bint noisy_tt_move
) noexcept nogil:
    """Search a late move at reduced depth, and re-search it only if it beats alpha. Its score may change `depth`."""
    cdef bint gives_check = (node.position + 1).checkers != 0
    cdef int plies = late_move_reduction(&state.tunables, node, move, noisy_tt_move, gives_check)
    cdef int reduced = max(1, depth[0] - plies)
    node.frame.reduction = max(0, depth[0] - reduced)
    cdef int score = null_window_search(mode, state, node, reduced, node.alpha + 1, True)
    node.frame.reduction = 0
    if score > node.alpha and reduced < depth[0]:
        if node.ply:
            depth[0] += score > node.best_score + state.tunables.deeper_margin + state.tunables.deeper_slope * depth[0]
            depth[0] -= score < node.best_score + state.tunables.shallower_margin
        if reduced < depth[0]:
            score = null_window_search(mode, state, node, depth[0], node.alpha + 1, not node.cut_node)
        if score > node.alpha and not move.noisy:
            update_continuation_history(node.frame, node.frame.piece_to, state.tunables.history_post_lmr_bonus)
    return score


cdef inline int search_move(
    const Mode* mode, State* state, const Node* node, Candidate move, int depth, bint noisy_tt_move
) noexcept nogil:
    """Principal variation search (PVS): the first move is presumed best, so the others need only be shown worse."""
    cdef bint null_window_first = node.move_count > 1 or not node.is_pv, reduces = False
    cdef int score
    play(state, node, move.move)
    if not move.noisy:
        node.frame.quiet_history = butterfly_entry(state, node, move.move)
    if Mode is Selective:
        reduces = node.depth >= 2 and node.move_count > 1 + (node.ply == 0)
    else:
        null_window_first = null_window_first and state.switches.windows
    if null_window_first:
        if reduces:
            score = lmr_search(mode, state, node, move, &depth, noisy_tt_move)
        else:
            score = null_window_search(mode, state, node, depth, node.alpha + 1, not node.cut_node)
        if not node.is_pv or score <= node.alpha:
            return score
    if Mode is Selective:
        if follows_proven_line(node, move.move):
            depth = max(depth, 1)
    return -alpha_beta(mode, state, node.ply + 1, depth, -node.beta, -node.alpha, False, NO_MOVE)


cdef inline int search_root_move(const Mode* mode, State* state, const Node* node, Candidate move) noexcept nogil:
    cdef uint64_t nodes_before = state.nodes
    report(state, CURRENT_MOVE, move.move, node.move_count + state.root.pv_index)
    cdef int score = search_move(mode, state, node, move, node.depth - 1, False)
    state.root.nodes[root_index(&state.root, move.move)] += state.nodes - nodes_before
    return score


cdef inline Candidate candidate_of(State* state, const Node* node, Move move) noexcept nogil:
    cdef bint noisy = is_noisy(node.position, move)
    cdef int history = capture_history(state, node.position, move)[0] if noisy else quiet_history(state, node, move)
    return Candidate(move, noisy, history, base_lmr(state, node))


cdef inline bint search_moves(const Mode* mode, State* state, Node* node, SearchedMoves* searched) noexcept nogil:
    """Try the moves until one cuts off. False if the node ended early, with a best score not worth storing."""
    cdef MovePicker picker = pick_moves(mode, state, node, True)
    cdef bint noisy_tt_move = picker.tt_move != NO_MOVE and is_noisy(node.position, picker.tt_move), cut
    cdef Candidate candidate
    cdef Move move
    cdef int extension, score
    while (move := next_move(state, node, &picker)) != NO_MOVE:
        if move == node.excluded or (node.ply == 0 and root_index(&state.root, move) < 0):
            continue
        node.move_count += 1
        candidate, extension = candidate_of(state, node, move), 0
        if Mode is Selective:
            if prunes_move(&state.tunables, node, &picker, candidate):
                continue
            if may_try_singular_extension(state, node, move) and node.move_count == 1:
                extension = singular_extension(mode, state, node, candidate)
                if node.best_score >= node.beta or state.stopped:
                    return False
            else:
                extension = shallow_singular_extension(state, node, move)
        if node.ply == 0:
            score = search_root_move(mode, state, node, candidate)
        else:
            score = search_move(mode, state, node, candidate, node.depth - 1 + extension, noisy_tt_move)
        if state.stopped:
            return False
        cut = update_best(state, node, move, score)
        if node.ply == 0 and node.best_move == move:
            record_root_line(state, node, score)
        if cut:
            break
        if Mode is Selective:
            node.depth -= node.best_move == move and reduces_after_alpha_raise(&state.tunables, node)
        if node.best_move != move and searched.count < MAX_SEARCHED_MOVES:
            searched.moves[searched.count] = move
            searched.count += 1
    return True


cdef inline void update_histories(
    const Mode* _mode, State* state, const Node* node, const SearchedMoves* searched
) noexcept nogil:
    if Mode is Exhaustive:
        if not state.switches.killers:
            return
    if node.best_score >= node.beta:
        node.frame.cutoff_count += 1
        update_history_on_cutoff(state, node, searched)
    elif node.best_move == NO_MOVE:
        update_history_on_fail_low(state, node)
    if Mode is Selective:
        if node.excluded == NO_MOVE:
            update_correction_history(state, node, bound_of(node))


cdef int alpha_beta(
    const Mode* mode, State* state, int ply, int depth, int alpha, int beta, bint cut_node, Move excluded
) noexcept nogil:
    """The score of the position at `ply`: exact if it lies between alpha and beta, and otherwise a bound."""
    if depth <= 0:
        return score_at_horizon(mode, state, ply, alpha, beta)
    cdef Node node
    init_node(state, &node, ply, depth, alpha, beta)
    node.cut_node, node.excluded = cut_node, excluded
    cdef int score = terminal_score(mode, state, &node) if ply else NO_SCORE
    if score != NO_SCORE:
        return score

    if ply and excluded == NO_MOVE:
        probe_bitbases(mode, state, &node)
    if probe_for_tt_cutoff(mode, state, &node) and ply and excluded == NO_MOVE:
        if Mode is Selective:
            update_history_on_tt_cutoff(state, &node)
        return node.tt_entry.score
    if ply == 0:
        node.tt_entry.move = root_tt_move(&state.root, node.tt_entry.move)
    elif state.tablebase_pieces and depth >= state.tablebase_depth and excluded == NO_MOVE:
        score = tablebase_score(state, node.position, ply)
        if score != NO_SCORE:
            node.raw_eval = node.tt_entry.static_eval
            store_node(state, &node, NO_MOVE, score, node.depth, EXACT)
            return score
    if (score := known_cutoff(&node)) != NO_SCORE:
        return score

    evaluate_node(mode, state, &node)
    node.improving = is_improving(node.frame)
    find_hunter(state, &node)
    (node.frame + 1).killer, (node.frame + 2).cutoff_count = NO_MOVE, 0
    if Mode is Selective:
        if not node.position.checkers and excluded == NO_MOVE:
            if node.tt_entry.static_eval == NO_SCORE:
                store_node(state, &node, NO_MOVE, NO_SCORE, UNSEARCHED, NO_BOUND)
            update_history_from_eval(state, &node)
            node.depth += hindsight_adjustment(&state.tunables, &node)
        score = forward_pruning_score(mode, state, &node)
        if score != NO_SCORE or state.stopped:
            return within_known(&node, score)
        node.depth -= ply > 0 and internal_iterative_reduction(&state.tunables, &node)

    cdef SearchedMoves searched
    searched.count = 0
    find_threats_and_checks(&node)
    if not search_moves(mode, state, &node, &searched):
        return node.best_score
    if node.move_count == 0:
        if excluded != NO_MOVE:
            return alpha
        return ply - MATE if node.position.checkers else DRAW

    if ply:
        node.best_score = within_known(&node, blend_with_beta(mode, &node, node.best_score, node.depth))
    update_histories(mode, state, &node, &searched)
    # A search that left a move out has not found the position's score.
    if excluded == NO_MOVE and (ply or (state.root.has_all_moves and state.root.pv_index == 0)):
        store_node(state, &node, node.best_move, node.best_score, node.depth, bound_of(&node))
    return node.best_score


# Iterative deepening

cdef void aspiration_search(const Mode* mode, State* state) noexcept nogil:
    """Search one line within a narrow window around its last score, and widen the window on a fail high or low."""
    cdef Root* root = &state.root
    cdef int alpha = -INFINITE, beta = INFINITE, depth = state.root_depth, width = state.tunables.aspiration_window
    cdef bint narrows = depth >= state.tunables.aspiration_depth
    cdef int score
    if Mode is Exhaustive:
        narrows = narrows and state.switches.windows
    if narrows:
        score = root.completed[root.pv_index].score
        if Mode is Selective:
            # Such a score grows from depth to depth until it is a mate, and a narrow window would fail on each step.
            if abs(score) >= state.tunables.decided_score:
                width += abs(score) * state.tunables.aspiration_decided_percent // 100
        alpha, beta = max(score - width, -INFINITE), min(score + width, <int>INFINITE)
    while True:
        score = alpha_beta(mode, state, 0, depth, alpha, beta, False, NO_MOVE)
        if state.stopped or alpha < score < beta:
            return
        if score <= alpha:
            root.current[root.pv_index].length = 0
            alpha, beta, depth = max(score - width, -INFINITE), (alpha + beta) // 2 + 1, state.root_depth
        else:
            beta = min(score + width, <int>INFINITE)
            if Mode is Selective:  # a move that keeps failing high is best anyway, so find out how good at less cost
                depth -= depth > 1 and not is_proven(score)
        report(state, ASPIRATION_FAILED, LOWER_BOUND if root.current[root.pv_index].length else UPPER_BOUND, score)
        width += 1 + width * state.tunables.aspiration_growth // 100


cdef bint search_iteration(State* state, bint pruning) noexcept nogil:
    """Search each MultiPV line at the root's depth, each without the first moves of those before it."""
    cdef Root* root = &state.root
    cdef int pv_index
    for pv_index in range(root.multipv):
        root.pv_index, state.selective_depth = pv_index, 1
        root.current[pv_index].length = 0
        if pruning:
            aspiration_search(<const Selective*>NULL, state)
        else:
            aspiration_search(<const Exhaustive*>NULL, state)
        if state.stopped:
            keep_partial_iteration(root)
            return False
    root.pv_index = 0
    complete_iteration(root, root.multipv)
    return True


cdef Progress progress(const State* state, int stable_depths, int score_drop) noexcept nogil:
    cdef const Root* root = &state.root
    cdef bint decided = root.move_count == 1 or state.root_depth >= MATE - root.completed[0].score + MATE_CONFIRMATION
    cdef double best_move_node_share = <double>root.nodes[root_index(root, root.completed[0].moves[0])] / state.nodes
    return Progress(state.root_depth, decided, best_move_node_share, stable_depths, score_drop)


cdef void iterative_deepening(State* state, int last_depth, bint pruning) noexcept nogil:
    """Search one ply deeper each time. There is always a move to give, and each depth orders the moves of the next."""
    cdef Root* root = &state.root
    cdef Move last_best = NO_MOVE
    cdef int stable_depths = 0, first_score = 0, average_score = 0, score, depth
    root.surprise = 0
    for depth in range(1, min(last_depth, <int>MAX_DEPTH) + 1):
        state.root_depth = depth
        if not search_iteration(state, pruning):
            return
        report(state, ITERATION_DONE, 0, 0)
        score = root.completed[0].score
        stable_depths = stable_depths + 1 if root.completed[0].moves[0] == last_best else 0
        if depth == 1:
            first_score = average_score = score
        root.surprise = score - first_score
        poll(state)
        if state.stopped:
            return
        if soft_limit_reached(state.signals, &state.tunables, progress(state, stable_depths, average_score - score)):
            return
        last_best, average_score = root.completed[0].moves[0], (average_score + score) // 2
