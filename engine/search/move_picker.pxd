"""The move picker: a node's moves, likeliest first. Generation is staged, so an early cutoff saves most of it."""

from libc.limits cimport INT_MIN

from engine.board._bitboards cimport bishop_attacks, geometry, rook_attacks
from engine.board._movegen cimport find_threats, is_legal, legal_moves, noisy_moves, quiet_moves
from engine.board._position cimport (
    Position,
    captured_kind,
    is_noisy,
    key_after,
    king_square,
    moved_piece,
    moves_a_piece,
    occupancy,
)
from engine.board.see cimport see_reaches, see_value
from engine.board.types cimport (
    BISHOP,
    KING,
    KNIGHT,
    NO_MOVE,
    PAWN,
    QUEEN,
    ROOK,
    Bitboard,
    Move,
    is_promotion,
    kind_of,
    origin_of,
    path_of,
    target_of,
)
from engine.search._tt cimport tt_prefetch
from engine.search.history cimport capture_history, piece_to_of, quiet_history
from engine.search.state cimport Lists, Node, State


cdef enum Stage:
    TT_MOVE
    GENERATE_NOISY
    GOOD_NOISY
    KILLER
    GENERATE_QUIET
    QUIET
    BAD_NOISY
    UNORDERED

cdef enum:
    INDEX_RANGE = 512  # a rank is `score * INDEX_RANGE + index`, so the highest rank also says where its move is
    VICTIM_WEIGHT = 16
    ATTACKER_WEIGHT = 32
    LOSING = 1 << 28  # taken off the rank of a capture that loses material

cdef struct MovePicker:
    Stage stage
    Move tt_move  # tried first
    Move killer
    bint wants_quiet
    bint defers_losing
    int noisy_count
    int count
    int next_quiet  # its rank
    Move* moves
    int* ranks


cdef inline void prefetch_child(const State* state, const Node* node, Move move) noexcept nogil:
    """Prefetch the TT entry that a move leads to. A cache miss takes a good part of a node's time."""
    tt_prefetch(&state.tt, key_after(node.position, move))


cdef inline MovePicker new_move_picker(State* state, const Node* node, bint wants_quiet) noexcept nogil:
    cdef Move tt_move = node.tt_entry.move
    cdef bint wanted = tt_move != NO_MOVE and (wants_quiet or is_noisy(node.position, tt_move))
    if not (wanted and is_legal(node.position, tt_move)):
        tt_move = NO_MOVE
    cdef Move killer = node.frame.killer if node.frame.killer != tt_move else NO_MOVE
    cdef bint defers_losing = wants_quiet and node.depth > 0  # elsewhere the caller skips them anyway
    cdef Lists* lists = &state.lists[node.ply]
    return MovePicker(TT_MOVE, tt_move, killer, wants_quiet, defers_losing, 0, 0, 0, &lists.moves[0], &lists.ranks[0])


cdef inline int highest(const int* ranks, int start, int end) noexcept nogil:
    cdef int best = INT_MIN, index
    for index in range(start, end):
        best = max(best, ranks[index])
    return best


cdef inline Move take(MovePicker* picker, int rank) noexcept nogil:
    picker.ranks[rank & (INDEX_RANGE - 1)] = INT_MIN
    return picker.moves[rank & (INDEX_RANGE - 1)]


cdef inline void score_noisy_moves(State* state, const Node* node, MovePicker* picker) noexcept nogil:
    """The most valuable victim first, by the least valuable attacker (MVV-LVA), plus capture history."""
    cdef int index, score
    cdef Move move
    picker.count = picker.noisy_count = noisy_moves(node.position, picker.moves)
    for index in range(picker.count):
        move = picker.moves[index]
        prefetch_child(state, node, move)
        score = see_value(captured_kind(node.position, move)) + see_value(QUEEN) * is_promotion(move)
        score = score * VICTIM_WEIGHT - kind_of(moved_piece(node.position, move)) * ATTACKER_WEIGHT
        score += capture_history(state, node.position, move)[0]
        picker.ranks[index] = INT_MIN if move == picker.tt_move else score * INDEX_RANGE + index


cdef inline void find_check_squares(const Position* position, Bitboard* squares) noexcept nogil:
    """Where each kind of piece would check the enemy king."""
    cdef int king = king_square(position, position.turn ^ 1)
    squares[PAWN], squares[KNIGHT] = geometry.pawn[position.turn ^ 1][king], geometry.knight[king]
    squares[BISHOP], squares[ROOK] = bishop_attacks(king, occupancy(position)), rook_attacks(king, occupancy(position))
    squares[QUEEN], squares[KING] = squares[BISHOP] | squares[ROOK], 0


cdef inline bint checks_directly(const Node* node, Move move) noexcept nogil:
    return node.check_squares[kind_of(moved_piece(node.position, move))] >> target_of(move) & 1


cdef inline void score_quiet_moves(State* state, const Node* node, MovePicker* picker) noexcept nogil:
    """By history, with a bonus for a safe check, and for escaping a threat rather than walking into one."""
    cdef Bitboard threat
    cdef int index, score, escapes
    cdef Move move
    picker.count += quiet_moves(node.position, node.threatened, picker.moves + picker.noisy_count)
    for index in range(picker.noisy_count, picker.count):
        move = picker.moves[index]
        score = quiet_history(state, node, move) + (node.frame - 4).continuation[piece_to_of(node.position, move)] // 2
        threat = node.threatened_by_lesser[kind_of(moved_piece(node.position, move))]
        escapes = <int>(threat >> origin_of(move) & 1) - <int>(threat >> target_of(move) & 1)
        score += state.tunables.escape_bonus * escapes
        if checks_directly(node, move) and see_reaches(node.position, move, 0):
            score += state.tunables.safe_check_bonus
        picker.ranks[index] = INT_MIN if move in (picker.tt_move, picker.killer) else score * INDEX_RANGE + index


cdef inline void find_threats_and_checks(Node* node) noexcept nogil:
    """What a node must know before it picks quiet moves."""
    node.threatened = find_threats(node.position, node.threatened_by_lesser)
    find_check_squares(node.position, node.check_squares)


cdef inline void disable_move_ordering(const Node* node, MovePicker* picker) noexcept nogil:
    """Hand out the moves by their squares, to show what ordering is worth. Captures come first only by chance."""
    cdef int index
    cdef Move move
    picker.stage = UNORDERED
    picker.count = legal_moves(node.position, picker.moves)
    for index in range(picker.count):
        move = picker.moves[index]
        picker.ranks[index] = (1 if move == picker.tt_move else -path_of(move)) * INDEX_RANGE + index
        if not picker.wants_quiet and not is_noisy(node.position, move):
            picker.ranks[index] = INT_MIN


cdef inline Move next_good_noisy(State* state, const Node* node, MovePicker* picker) noexcept nogil:
    cdef int rank
    cdef Move move
    while True:
        rank = highest(picker.ranks, 0, picker.noisy_count)
        if rank < -LOSING // 2:
            return NO_MOVE
        move = take(picker, rank)
        if not picker.defers_losing or see_reaches(
            node.position, move, -(rank // INDEX_RANGE) // state.tunables.good_capture_divisor
        ):
            return move
        picker.ranks[rank & (INDEX_RANGE - 1)] = rank - LOSING


cdef inline void select_next_quiet(State* state, const Node* node, MovePicker* picker) noexcept nogil:
    """Quiet moves are chosen one ahead, so that each one's TT entry can be prefetched."""
    picker.next_quiet = highest(picker.ranks, picker.noisy_count, picker.count)
    if picker.next_quiet != INT_MIN:
        prefetch_child(state, node, picker.moves[picker.next_quiet & (INDEX_RANGE - 1)])


cdef inline Move next_move(State* state, const Node* node, MovePicker* picker) noexcept nogil:
    """The next legal move, or NO_MOVE. The caller may clear `wants_quiet` at any time."""
    cdef Move move
    cdef int rank
    if picker.stage == TT_MOVE:
        picker.stage = GENERATE_NOISY
        if picker.tt_move != NO_MOVE:
            return picker.tt_move
    if picker.stage == GENERATE_NOISY:
        if picker.wants_quiet and moves_a_piece(node.position, picker.killer):
            prefetch_child(state, node, picker.killer)
        score_noisy_moves(state, node, picker)
        picker.stage = GOOD_NOISY
    if picker.stage == GOOD_NOISY:
        move = next_good_noisy(state, node, picker)
        if move != NO_MOVE:
            return move
        picker.stage = KILLER
    if picker.stage < BAD_NOISY and not picker.wants_quiet:
        picker.stage = BAD_NOISY
    if picker.stage == KILLER:
        picker.stage = GENERATE_QUIET
        move = picker.killer
        if move != NO_MOVE and not is_noisy(node.position, move) and is_legal(node.position, move):
            return move
    if picker.stage == GENERATE_QUIET:
        score_quiet_moves(state, node, picker)
        select_next_quiet(state, node, picker)
        picker.stage = QUIET
    if picker.stage == QUIET:
        if picker.next_quiet != INT_MIN:
            move = take(picker, picker.next_quiet)
            select_next_quiet(state, node, picker)
            return move
        picker.stage = BAD_NOISY
    rank = highest(picker.ranks, 0, picker.count if picker.stage == UNORDERED else picker.noisy_count)
    return NO_MOVE if rank == INT_MIN else take(picker, rank)
