"""The search: quiescence, alpha-beta and iterative deepening, in that order.

Scores are for the side to move, so a child's score is negated (negamax). `zermelo/textbook` has the same ideas in plain
Python, and `engine/search` the detail of each step named here.
"""

from libc.stdint cimport uint64_t
from libc.string cimport memcpy

from engine._eval cimport evaluate, within_known
from engine.board._movegen cimport count_moves
from engine.board._position cimport is_noisy, make_move, make_null_move, moves_a_piece
from engine.board.see cimport see_reaches
from engine.board.types cimport MAX_PLY, NO_MOVE, Move
from engine.search._clock cimport Progress, thought_enough
from engine.search._table cimport UNSEARCHED, Entry, no_entry, prefetch_entry, probe, store
from engine.search.history cimport (
    correction,
    piece_to_of,
    learn_correction,
    learn_from_cutoff,
    learn_from_fail_low,
    learn_from_static_score,
    learn_from_table,
    noisy_cell,
    prefetch_corrections,
    quiet_cell,
    quiet_history,
    teach_continuations,
)
from engine.search.keeping cimport keeping_bonus
from engine.search.outcomes cimport can_repeat, is_draw, tablebase_score
from engine.search.picker cimport Picker, expect, forgo_ordering, next_move, start_picking, survey
from engine.search.root cimport record_variation, root_tt_move, root_index, salvage, settle
from engine.search.scores cimport (
    AT_LEAST,
    AT_MOST,
    DRAW,
    EXACT,
    INFINITE,
    MATE,
    NO_BOUND,
    NO_SCORE,
    PER_SEE_UNIT,
    PROVEN,
    bound_passes,
    is_proven,
)
from engine.search.selectivity cimport (
    Candidate,
    depth_after_pass,
    fails_high_on_static_score,
    fears_zugzwang,
    hindsight,
    is_contented,
    is_improving,
    is_worth_passing,
    is_worth_razoring,
    lacks_guidance,
    late_move_reduction,
    lateness,
    looks_singular,
    may_be_singular,
    skips_in_quiescence,
    skips_move,
)
from engine.search.state cimport GAME_KEYS, NO_PIECE_TO, TRIED_LIMIT, Node, Root, Tried, frame_at
from engine.search.watch cimport DEPTH_DONE, MOVE_BEGUN, WINDOW_MISSED, poll, tell
from engine.eval.endgames.bitbases cimport has_four_pieces
from engine.eval.endgames.endings cimport is_fine_grained


# The search is compiled twice from this text. Exhaustive makes no bets, so its score is the minimax score; it also
# obeys the switches, which therefore cost the selective search nothing.
cdef struct Selective:
    char unused

cdef struct Exhaustive:
    char unused

ctypedef fused Mode:
    Selective
    Exhaustive

cdef enum:
    MAX_DEPTH = MAX_PLY - 10  # leaves room for extensions in the table's byte
    MATE_CONFIRMATION = 8  # plies beyond a mate's length, after which a search on the clock stops looking for a shorter
    SIXTEENTHS = 16


# Steps that quiescence and alpha-beta share

cdef inline void open_node(State* state, Node* node, int ply, int depth, int alpha, int beta) noexcept nogil:
    node.position, node.frame = &state.positions[ply], frame_at(state, ply)
    node.ply, node.depth, node.alpha, node.beta = ply, min(depth, <int>MAX_DEPTH), alpha, beta
    node.principal = beta - alpha > 1
    node.best_score, node.best_move, node.move_count = -INFINITE, NO_MOVE, 0
    node.frame.line_length = 0
    if node.principal:
        state.selective_depth = max(state.selective_depth, ply)
    if state.nodes >= state.next_poll:
        poll(state)


cdef inline int score_by_the_rules(const Mode* _mode, State* state, Node* node) noexcept nogil:
    """The score of a node that needs no search, or else NO_SCORE. It may narrow the window."""
    if state.stopped or node.ply >= MAX_PLY or is_draw(state, node.position, node.ply):
        return DRAW
    if Mode is Exhaustive:  # the selective search saves this count, and so overlooks a stalemate at its horizon
        if not count_moves(node.position):
            return node.ply - MATE if node.position.checkers else DRAW
    else:
        if node.alpha < DRAW and can_repeat(node.position, node.ply):
            if node.beta <= DRAW:
                return DRAW
            node.alpha = DRAW - 1  # so that the repetition itself is still found, and shown in the line
    # Mate distance pruning: nothing here can beat a mate that is nearer the root.
    node.alpha, node.beta = max(node.alpha, node.ply - MATE), min(node.beta, MATE - node.ply - 1)
    return node.alpha if node.alpha >= node.beta else NO_SCORE


cdef inline int held_to_known(const Mode* _mode, const Node* node, int score) noexcept nogil:
    """In an ending that is solved, a search may grade the result, but not overturn it."""
    if Mode is Selective:
        if has_four_pieces(node.position) and node.ply and node.excluded == NO_MOVE:
            return within_known(node.position, score)
    return score


cdef inline bint table_decides(const Mode* _mode, State* state, Node* node) noexcept nogil:
    """Probe the transposition table (TT). The principal variation (PV) is always searched, to come out whole."""
    cdef bint deep_enough
    node.entry = probe(&state.table, node.position.key, node.ply)
    if Mode is Selective:
        deep_enough = node.entry.depth >= node.depth
    else:
        if not state.switches.table:
            node.entry = no_entry()
        deep_enough = node.entry.depth == node.depth
    node.was_principal = node.principal or node.entry.principal
    cdef bint decides = (
        deep_enough
        and not node.principal
        and bound_passes(node.entry.bound, node.entry.score, node.beta)
        and node.position.halfmove_clock < state.tunables.table_halfmove_limit  # the key does not know the counter
    )
    if not decides and moves_a_piece(node.position, node.entry.move):
        expect(state, node, node.entry.move)
    return decides


cdef inline void remember(State* state, const Node* node, Move move, int score, int depth, int bound) noexcept nogil:
    cdef Entry entry = Entry(move, score, node.raw_score, depth, bound, node.was_principal)
    store(&state.table, node.position.key, node.ply, entry)


cdef inline void judge_statically(const Mode* _mode, State* state, Node* node) noexcept nogil:
    """Set the node's raw score, static score and estimate. A position in check has none."""
    cdef int score, fade = state.tunables.fifty_move_fade
    if node.position.checkers:
        node.raw_score = node.frame.static_score = node.estimate = NO_SCORE
        return
    node.raw_score = node.entry.static_score
    if node.raw_score == NO_SCORE:
        node.raw_score = evaluate(state.accumulators, node.position, node.ply)
    score = node.raw_score
    if Mode is Selective:
        if not is_fine_grained(node.position, score):
            score = score * (fade - min(node.position.halfmove_clock, fade)) // fade
            score += correction(state, node.position, node.frame)
            if state.keeping.worth:
                score += keeping_bonus(state.keeping, node.position)
    node.frame.static_score = node.estimate = score
    if Mode is Selective:
        if not is_proven(node.entry.score) and bound_passes(node.entry.bound, node.entry.score, score):
            node.estimate = node.entry.score


cdef inline Picker pick_moves(const Mode* _mode, State* state, const Node* node, bint wants_quiet) noexcept nogil:
    cdef Picker picker = start_picking(state, node, wants_quiet)
    if Mode is Exhaustive:
        if not state.switches.capture_order:
            forgo_ordering(node, &picker)
    return picker


cdef inline void note_move(State* state, const Node* node, Move move, int piece_to) noexcept nogil:
    node.frame.move, node.frame.piece_to = move, piece_to
    node.frame.continuation = state.histories.continuation[piece_to]
    node.frame.quiet_history = NULL
    node.frame.reduction = 0
    state.keys[GAME_KEYS + node.ply + 1] = state.positions[node.ply + 1].key
    state.nodes += 1
    prefetch_entry(&state.table, state.positions[node.ply + 1].key)
    prefetch_corrections(state, node.position + 1, node.frame + 1)


cdef inline void play(State* state, const Node* node, Move move) noexcept nogil:
    make_move(node.position, move, &state.positions[node.ply + 1])
    note_move(state, node, move, piece_to_of(node.position, move))


cdef inline bint cuts_off(State* state, Node* node, Move move, int score) noexcept nogil:
    """Take in a move's score. True if it is so good that the opponent will avoid this position."""
    cdef int length
    node.best_score = max(node.best_score, score)
    if score <= node.alpha:
        return False
    node.best_move = move
    if node.principal:
        length = (node.frame + 1).line_length
        state.lists[node.ply].line[0] = move
        memcpy(&state.lists[node.ply].line[1], state.lists[node.ply + 1].line, length * sizeof(Move))
        node.frame.line_length = length + 1
    if score >= node.beta:
        return True
    node.alpha = score
    return False


cdef inline int bound_of(const Node* node) noexcept nogil:
    return AT_LEAST if node.best_score >= node.beta else EXACT if node.best_move != NO_MOVE else AT_MOST


cdef inline int toward_beta(const Mode* _mode, const Node* node, int score, int trust) noexcept nogil:
    """A score above beta overstates its case, the more so the less it was searched. A trust of 1 goes halfway."""
    if Mode is Selective:
        if score > node.beta and not is_proven(score) and not is_proven(node.beta):
            return (score * trust + node.beta) // (trust + 1)
    return score


# Quiescence

cdef int quiescence(const Mode* mode, State* state, int ply, int alpha, int beta) noexcept nogil:
    """Play out captures until the position is quiet, so that no score is taken in the middle of an exchange."""
    cdef Node node
    open_node(state, &node, ply, 0, alpha, beta)
    cdef int score = score_by_the_rules(mode, state, &node)
    if score != NO_SCORE:
        return score
    if table_decides(mode, state, &node):
        return node.entry.score
    node.was_principal = node.entry.principal
    judge_statically(mode, state, &node)

    cdef bint in_check = node.position.checkers != 0
    if in_check:
        survey(&node)
    else:
        # Standing pat: nobody has to capture, so the static score is a floor.
        node.best_score = node.estimate
        if node.estimate >= node.beta:
            if node.entry.static_score == NO_SCORE:
                remember(state, &node, NO_MOVE, NO_SCORE, UNSEARCHED, NO_BOUND)
            return toward_beta(mode, &node, node.estimate, 1)
        node.alpha = max(node.alpha, node.estimate)

    cdef Picker picker = pick_moves(mode, state, &node, in_check)
    cdef Move move
    while (move := next_move(state, &node, &picker)) != NO_MOVE:
        node.move_count += 1
        if Mode is Selective:
            if node.best_score > -PROVEN:
                picker.wants_quiet = False  # one quiet way out of check is enough
                if skips_in_quiescence(&state.tunables, &node, move):
                    continue
        play(state, &node, move)
        score = -quiescence(mode, state, ply + 1, -node.beta, -node.alpha)
        if state.stopped:
            return 0
        if cuts_off(state, &node, move, score):
            break

    if in_check and node.move_count == 0:
        return ply - MATE
    score = toward_beta(mode, &node, node.best_score, 1)
    remember(state, &node, node.best_move, score, 0, AT_LEAST if score >= node.beta else AT_MOST)
    return score


cdef inline int score_at_horizon(const Mode* mode, State* state, int ply, int alpha, int beta) noexcept nogil:
    cdef Node node
    cdef int score
    if Mode is Exhaustive:
        if not state.switches.quiescence:
            open_node(state, &node, ply, 0, alpha, beta)
            score = score_by_the_rules(mode, state, &node)
            return score if score != NO_SCORE else evaluate(state.accumulators, node.position, ply)
    return quiescence(mode, state, ply, alpha, beta)


# Shortcuts that need a search of their own

cdef inline int scout(const Mode* mode, State* state, const Node* node, int depth, int goal, bint cut) noexcept nogil:
    """Search the move just played with a null window, which only tells whether its score reaches `goal`."""
    return -alpha_beta(mode, state, node.ply + 1, depth, -goal, 1 - goal, cut, NO_MOVE)


cdef inline int null_move_score(const Mode* mode, State* state, const Node* node) noexcept nogil:
    """Null move pruning (NMP): if we could pass and still reach beta, a real move will too. NO_SCORE if not."""
    cdef int depth = depth_after_pass(&state.tunables, node), verified
    make_null_move(node.position, &state.positions[node.ply + 1])
    note_move(state, node, NO_MOVE, NO_PIECE_TO)
    cdef int score = scout(mode, state, node, depth, node.beta, False)
    if score < node.beta:
        return NO_SCORE
    if fears_zugzwang(state, node):
        state.no_null_move_before = node.ply + 1 + max(depth, 0) * state.tunables.null_move_ban_percent // 100
        verified = alpha_beta(mode, state, node.ply, depth, node.alpha, node.beta, False, NO_MOVE)
        state.no_null_move_before = 0
        if verified < node.beta:
            return NO_SCORE
    return node.beta if is_proven(score) else score


cdef inline int probcut_score(const Mode* mode, State* state, const Node* node) noexcept nogil:
    """ProbCut: a capture far above beta in a shallow search would reach it in a deep one. NO_SCORE if none is."""
    cdef int goal = node.beta + state.tunables.probcut_margin - state.tunables.probcut_improving * node.improving
    cdef int depth = node.depth - state.tunables.probcut_reduction, score
    if goal >= PROVEN or (node.entry.score != NO_SCORE and node.entry.score < goal):
        return NO_SCORE
    cdef Picker picker = pick_moves(mode, state, node, False)
    cdef Move move
    while (move := next_move(state, node, &picker)) != NO_MOVE:
        if not see_reaches(node.position, move, (goal - node.frame.static_score) // PER_SEE_UNIT):
            continue
        play(state, node, move)
        score = scout(mode, state, node, 0, goal, False)
        if score >= goal and depth > 0:
            score = scout(mode, state, node, depth, goal, not node.cut_node)
        if state.stopped:
            break
        if score >= goal:
            remember(state, node, move, score, depth + 1, AT_LEAST)
            return score if is_proven(score) else score - (goal - node.beta)
    return NO_SCORE


cdef inline int forward_pruning_score(const Mode* mode, State* state, const Node* node) noexcept nogil:
    """A score that spares the node its full search, or NO_SCORE."""
    cdef int score = NO_SCORE
    if node.principal or node.position.checkers or node.excluded != NO_MOVE or is_proven(node.beta):
        return NO_SCORE
    if fails_high_on_static_score(&state.tunables, node):
        return toward_beta(mode, node, node.estimate, 1)
    if is_worth_razoring(&state.tunables, node):
        score = quiescence(mode, state, node.ply, node.alpha, node.beta)
        return score if score <= node.alpha else NO_SCORE
    if node.cut_node and is_worth_passing(state, node):
        score = null_move_score(mode, state, node)
    if score == NO_SCORE and not state.stopped and node.depth >= state.tunables.probcut_depth:
        score = probcut_score(mode, state, node)
    return score


cdef inline int singular_extension(const Mode* mode, State* state, Node* node, Candidate tt_move) noexcept nogil:
    """Search the node without its TT move. If all the others fall well short, that one deserves more plies.

    If instead another reaches beta too, the node has two refutations, and is cut off by its score (multi-cut).
    """
    cdef int margin = node.depth * state.tunables.singular_margin * (1 + (node.was_principal and not node.principal))
    cdef int goal = max(node.entry.score - margin // SIXTEENTHS, 1 - PROVEN)
    cdef int depth = (node.depth - 1) // 2
    cdef int score = alpha_beta(mode, state, node.ply, depth, goal - 1, goal, node.cut_node, tt_move.move)
    if score < goal:
        if node.principal or score >= goal - state.tunables.double_extension_margin:
            return 1
        return 2 + (not tt_move.noisy and score < goal - state.tunables.triple_extension_margin)
    if score >= node.beta and not node.principal and not is_proven(score):
        node.best_score = score
    return -state.tunables.negative_extension if node.entry.score >= node.beta or node.cut_node else 0


# Alpha-beta

cdef inline int reduced_scout(
    const Mode* mode, State* state, const Node* node, Candidate move, int* depth, bint noisy_tt_move
) noexcept nogil:
    """Scout a late move at less depth, and again at full depth only if it surprises us. The result may alter that."""
    cdef bint gives_check = (node.position + 1).checkers != 0
    cdef int plies = late_move_reduction(&state.tunables, node, move, noisy_tt_move, gives_check)
    cdef int reduced = max(1, depth[0] - plies)
    node.frame.reduction = max(0, depth[0] - reduced)
    cdef int score = scout(mode, state, node, reduced, node.alpha + 1, True)
    node.frame.reduction = 0
    if score > node.alpha and reduced < depth[0]:
        if node.ply:
            depth[0] += score > node.best_score + state.tunables.deeper_margin + state.tunables.deeper_slope * depth[0]
            depth[0] -= score < node.best_score + state.tunables.shallower_margin
        if reduced < depth[0]:
            score = scout(mode, state, node, depth[0], node.alpha + 1, not node.cut_node)
        if score > node.alpha and not move.noisy:
            teach_continuations(node.frame, node.frame.piece_to, state.tunables.history_surprise_bonus)
    return score


cdef inline int search_move(
    const Mode* mode, State* state, const Node* node, Candidate move, int depth, bint noisy_tt_move
) noexcept nogil:
    """Principal variation search (PVS): the first move is presumed best, so the others need only be shown worse."""
    cdef bint scouts = node.move_count > 1 or not node.principal, reduces = False
    cdef int score
    play(state, node, move.move)
    if not move.noisy:
        node.frame.quiet_history = quiet_cell(state, node, move.move)
    if Mode is Selective:
        reduces = node.depth >= 2 and node.move_count > 1 + (node.ply == 0)
    else:
        scouts = scouts and state.switches.windows
    if scouts:
        if reduces:
            score = reduced_scout(mode, state, node, move, &depth, noisy_tt_move)
        else:
            score = scout(mode, state, node, depth, node.alpha + 1, not node.cut_node)
        if not node.principal or score <= node.alpha:
            return score
    return -alpha_beta(mode, state, node.ply + 1, depth, -node.beta, -node.alpha, False, NO_MOVE)


cdef inline int search_root_move(const Mode* mode, State* state, const Node* node, Candidate move) noexcept nogil:
    cdef uint64_t nodes_before = state.nodes
    tell(state, MOVE_BEGUN, move.move, node.move_count + state.root.slot)
    cdef int score = search_move(mode, state, node, move, node.depth - 1, False)
    state.root.nodes[root_index(&state.root, move.move)] += state.nodes - nodes_before
    return score


cdef inline Candidate consider(State* state, const Node* node, Move move) noexcept nogil:
    cdef bint noisy = is_noisy(node.position, move)
    cdef int history = noisy_cell(state, node.position, move)[0] if noisy else quiet_history(state, node, move)
    return Candidate(move, noisy, history, lateness(state, node))


cdef inline bint search_moves(const Mode* mode, State* state, Node* node, Tried* tried) noexcept nogil:
    """Try the moves until one cuts off. False if the node ended early, with a best score not worth storing."""
    cdef Picker picker = pick_moves(mode, state, node, True)
    cdef bint noisy_tt_move = picker.tt_move != NO_MOVE and is_noisy(node.position, picker.tt_move), cut
    cdef Candidate candidate
    cdef Move move
    cdef int extension, score
    while (move := next_move(state, node, &picker)) != NO_MOVE:
        if move == node.excluded or (node.ply == 0 and root_index(&state.root, move) < 0):
            continue
        node.move_count += 1
        candidate, extension = consider(state, node, move), 0
        if Mode is Selective:
            if skips_move(&state.tunables, node, &picker, candidate):
                continue
            if may_be_singular(state, node, move) and node.move_count == 1:
                extension = singular_extension(mode, state, node, candidate)
                if node.best_score >= node.beta or state.stopped:
                    return False
            else:
                extension = looks_singular(state, node, move)
        if node.ply == 0:
            score = search_root_move(mode, state, node, candidate)
        else:
            score = search_move(mode, state, node, candidate, node.depth - 1 + extension, noisy_tt_move)
        if state.stopped:
            return False
        cut = cuts_off(state, node, move, score)
        if node.ply == 0 and node.best_move == move:
            record_variation(state, node, score)
        if cut:
            break
        if Mode is Selective:
            node.depth -= node.best_move == move and is_contented(&state.tunables, node)
        if node.best_move != move and tried.count < TRIED_LIMIT:
            tried.moves[tried.count] = move
            tried.count += 1
    return True


cdef inline void learn(const Mode* _mode, State* state, const Node* node, const Tried* tried) noexcept nogil:
    if Mode is Exhaustive:
        if not state.switches.killers:
            return
    if node.best_score >= node.beta:
        node.frame.cutoffs += 1
        learn_from_cutoff(state, node, tried)
    elif node.best_move == NO_MOVE:
        learn_from_fail_low(state, node)
    if Mode is Selective:
        if node.excluded == NO_MOVE:
            learn_correction(state, node, bound_of(node))


cdef int alpha_beta(
    const Mode* mode, State* state, int ply, int depth, int alpha, int beta, bint cut_node, Move excluded
) noexcept nogil:
    """The score of the position at `ply`: exact if it lies between alpha and beta, and otherwise a bound."""
    if depth <= 0:
        return score_at_horizon(mode, state, ply, alpha, beta)
    cdef Node node
    open_node(state, &node, ply, depth, alpha, beta)
    node.cut_node, node.excluded = cut_node, excluded
    cdef int score = score_by_the_rules(mode, state, &node) if ply else NO_SCORE
    if score != NO_SCORE:
        return score

    if table_decides(mode, state, &node) and ply and excluded == NO_MOVE:
        if Mode is Selective:
            learn_from_table(state, &node)
        return node.entry.score
    if ply == 0:
        node.entry.move = root_tt_move(&state.root, node.entry.move)
    elif state.tablebase_pieces and excluded == NO_MOVE:
        score = tablebase_score(state, node.position, ply)
        if score != NO_SCORE:
            node.raw_score = node.entry.static_score
            remember(state, &node, NO_MOVE, score, node.depth, EXACT)
            return score
    if (score := held_to_known(mode, &node, -INFINITE)) >= node.beta:
        return score
    if (score := held_to_known(mode, &node, INFINITE)) <= node.alpha:
        return score

    judge_statically(mode, state, &node)
    node.improving = is_improving(node.frame)
    (node.frame + 1).killer, (node.frame + 2).cutoffs = NO_MOVE, 0
    if Mode is Selective:
        if not node.position.checkers and excluded == NO_MOVE:
            if node.entry.static_score == NO_SCORE:
                remember(state, &node, NO_MOVE, NO_SCORE, UNSEARCHED, NO_BOUND)
            learn_from_static_score(state, &node)
            node.depth += hindsight(&state.tunables, &node)
        score = forward_pruning_score(mode, state, &node)
        if score != NO_SCORE or state.stopped:
            return score
        node.depth -= ply > 0 and lacks_guidance(&state.tunables, &node)

    cdef Tried tried
    tried.count = 0
    survey(&node)
    if not search_moves(mode, state, &node, &tried):
        return node.best_score
    if node.move_count == 0:
        if excluded != NO_MOVE:
            return alpha
        return ply - MATE if node.position.checkers else DRAW

    if ply:
        node.best_score = held_to_known(mode, &node, toward_beta(mode, &node, node.best_score, node.depth))
    learn(mode, state, &node, &tried)
    if excluded == NO_MOVE and (ply or (state.root.whole and state.root.slot == 0)):  # only with no move left out
        remember(state, &node, node.best_move, node.best_score, node.depth, bound_of(&node))
    return node.best_score


# Iterative deepening

cdef void aspiration(const Mode* mode, State* state) noexcept nogil:
    """Search one line within a narrow window around its last score, which cuts more, and widen it on a miss."""
    cdef Root* root = &state.root
    cdef int alpha = -INFINITE, beta = INFINITE, depth = state.root_depth, width = state.tunables.aspiration_window
    cdef bint narrows = depth >= state.tunables.aspiration_depth
    cdef int score
    if Mode is Exhaustive:
        narrows = narrows and state.switches.windows
    if narrows:
        score = root.settled[root.slot].score
        alpha, beta = max(score - width, -INFINITE), min(score + width, <int>INFINITE)
    while True:
        score = alpha_beta(mode, state, 0, depth, alpha, beta, False, NO_MOVE)
        if state.stopped or alpha < score < beta:
            return
        if score <= alpha:
            root.current[root.slot].length = 0
            alpha, beta, depth = max(score - width, -INFINITE), (alpha + beta) // 2 + 1, state.root_depth
        else:
            beta = min(score + width, <int>INFINITE)
            if Mode is Selective:  # a move that keeps failing high is best anyway, so find out how good at less cost
                depth -= depth > 1 and not is_proven(score)
        tell(state, WINDOW_MISSED, AT_MOST if root.current[root.slot].length == 0 else AT_LEAST, score)
        width += 1 + width * state.tunables.aspiration_growth // 100


cdef bint search_depth(State* state, bint pruning) noexcept nogil:
    """Search each wanted line at the root's depth, each without the first moves of those before it."""
    cdef Root* root = &state.root
    cdef int slot
    for slot in range(root.wanted):
        root.slot, state.selective_depth = slot, 1
        root.current[slot].length = 0
        if pruning:
            aspiration(<const Selective*>NULL, state)
        else:
            aspiration(<const Exhaustive*>NULL, state)
        if state.stopped:
            salvage(root)
            return False
    root.slot = 0
    settle(root, root.wanted)
    return True


cdef Progress progress(const State* state, int stable_depths, int score_drop) noexcept nogil:
    cdef const Root* root = &state.root
    cdef bint decided = root.move_count == 1 or state.root_depth >= MATE - root.settled[0].score + MATE_CONFIRMATION
    cdef double effort = <double>root.nodes[root_index(root, root.settled[0].moves[0])] / state.nodes
    return Progress(state.root_depth, decided, effort, stable_depths, score_drop)


cdef void iterative_deepening(State* state, int last_depth, bint pruning) noexcept nogil:
    """Search one ply deeper each time. There is always a move to give, and each depth orders the moves of the next."""
    cdef const Root* root = &state.root
    cdef Move last_best = NO_MOVE
    cdef int stable_depths = 0, usual_score = 0, score, depth
    for depth in range(1, min(last_depth, <int>MAX_DEPTH) + 1):
        state.root_depth = depth
        if not search_depth(state, pruning):
            return
        tell(state, DEPTH_DONE, 0, 0)
        score = root.settled[0].score
        stable_depths = stable_depths + 1 if root.settled[0].moves[0] == last_best else 0
        usual_score = score if depth == 1 else usual_score
        poll(state)
        if state.stopped:
            return
        if thought_enough(state.signals, &state.tunables, progress(state, stable_depths, usual_score - score)):
            return
        last_best, usual_score = root.settled[0].moves[0], (usual_score + score) // 2
