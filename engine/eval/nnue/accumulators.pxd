"""The first layer's sums along the line being searched.

A move changes two to four pieces and a few threats, so a position's sums are its parent's plus and minus a few rows of
weights. They are worked out only for positions that are evaluated. When a king crosses into another king bucket every
input changes, so the sums last seen in each bucket are kept (a Finny table), and brought up to date instead.
"""

from libc.stdint cimport int16_t, int32_t, int64_t, uint16_t
from libc.string cimport memcpy, memset

from engine.board._bitboards cimport pop_square
from engine.board._position cimport Position, clear_position, king_square, occupancy
from engine.board.types cimport BLACK, KING, MAX_PLY, WHITE, Bitboard, Key
from engine.eval.nnue.threats cimport Attacks, ThreatChanges, find_attacks, list_threat_changes
from engine.native.kernels cimport FIRST_HIDDEN, FIRST_SUM_BITS
from engine.native.system cimport allocate_aligned, popcount
from engine.eval.nnue._network cimport Weights
from engine.eval.nnue.features cimport KING_SQUARES, MOST_PIECES, View, input_of, output_bucket, view_from


cdef enum:
    SCRELU_ONE = 255 * 255 * 64  # a version 1 network's output for 1.0

cdef struct FinnyEntry:
    Position position
    Attacks attacks
    int16_t* sums

cdef struct Accumulators:
    const Weights* weights
    int16_t* sums  # for each ply, White's and then Black's
    Key keys[MAX_PLY + 1]  # the position that each ply's sums belong to
    Attacks attacks[MAX_PLY + 1]
    FinnyEntry finny[2][2][KING_SQUARES]  # by colour, mirroring and king bucket

cdef struct Difference:  # between two positions
    const Position* old
    const Position* new
    Bitboard squares
    ThreatChanges threats


cdef inline bint start_accumulators(Accumulators* stack, const Weights* weights) noexcept nogil:
    """False if memory is short. The caller frees `sums`."""
    cdef int width = weights.width, entries = 4 * weights.king_bucket_count, index
    cdef FinnyEntry* entry
    memset(stack, 0, sizeof(Accumulators))
    stack.weights = weights
    stack.sums = <int16_t*>allocate_aligned((2 * (MAX_PLY + 1) + entries) * width * sizeof(int16_t))
    if not stack.sums:
        return False
    for index in range(entries):
        entry = &stack.finny[index & 1][index >> 1 & 1][index >> 2]
        entry.sums = stack.sums + (2 * (MAX_PLY + 1) + index) * width
        clear_position(&entry.position)
        memcpy(entry.sums, weights.input_biases, width * sizeof(int16_t))
    return True


cdef inline int16_t* sums_at(const Accumulators* stack, int ply, int colour) noexcept nogil:
    return stack.sums + (2 * ply + colour) * stack.weights.width


cdef inline Bitboard changed_squares(const Position* old, const Position* new) noexcept nogil:
    cdef Bitboard changed = old.colours[WHITE] ^ new.colours[WHITE] | old.colours[BLACK] ^ new.colours[BLACK]
    cdef int kind
    for kind in range(KING + 1):
        changed |= old.kinds[kind] ^ new.kinds[kind]
    return changed


cdef inline void compare(
    const Weights* weights,
    const Position* old,
    const Attacks* old_attacks,
    const Position* new,
    const Attacks* attacks,
    Difference* difference,
) noexcept nogil:
    """The caller has set the views of `difference.threats`."""
    difference.old, difference.new, difference.squares = old, new, changed_squares(old, new)
    if weights.threat_width:
        list_threat_changes(old, old_attacks, new, attacks, difference.squares, &difference.threats)


cdef inline int piece_rows(
    const Weights* weights, View view, const Position* position, Bitboard squares, const void** rows
) noexcept nogil:
    cdef int count = 0, row_bytes = weights.width << (not weights.weight_step), square
    squares &= occupancy(position)
    while squares:
        square = pop_square(&squares)
        rows[count] = weights.inputs + input_of(view, position.squares[square], square) * row_bytes
        count += 1
    return count


cdef inline void update(
    const Weights* weights, View view, const Difference* difference, const int16_t* old_sums, int16_t* sums
) noexcept nogil:
    """Turn the old position's sums into the new one's."""
    cdef const void* added[MOST_PIECES]
    cdef const void* removed[MOST_PIECES]
    cdef const uint16_t* threats = difference.threats.inputs[view.colour]
    cdef int additions = piece_rows(weights, view, difference.new, difference.squares, added)
    cdef int removals = piece_rows(weights, view, difference.old, difference.squares, removed)
    weights.kernels.update_pieces(
        sums, old_sums, added, additions, removed, removals, weights.width, weights.weight_step
    )
    if weights.threat_width:
        additions, removals = difference.threats.gained, difference.threats.count - difference.threats.gained
        weights.kernels.update_threats(
            sums, weights.width // 2, weights.threats, weights.threat_width // 2, threats, additions, removals
        )


cdef inline const int16_t* refresh(
    Accumulators* stack, View view, const Position* position, const Attacks* attacks
) noexcept nogil:
    """One side's sums for any position, good until the next call for that side."""
    cdef FinnyEntry* entry = &stack.finny[view.colour][view.flip & 1][view.king_bucket]
    cdef const int16_t* old_sums = entry.sums
    cdef Difference difference
    if popcount(changed_squares(&entry.position, position)) > popcount(occupancy(position)):
        clear_position(&entry.position)  # the empty board is nearer
        memset(&entry.attacks, 0, sizeof(Attacks))
        old_sums = stack.weights.input_biases
    difference.threats.views[WHITE] = difference.threats.views[BLACK] = view
    compare(stack.weights, &entry.position, &entry.attacks, position, attacks, &difference)
    update(stack.weights, view, &difference, old_sums, entry.sums)
    entry.position, entry.attacks = position[0], attacks[0]
    return entry.sums


cdef inline void accumulate(Accumulators* stack, const Position* position, int ply) noexcept nogil:
    """Work out this ply's sums from the nearest earlier ply that has its own."""
    cdef const Weights* weights = stack.weights
    cdef Attacks* attacks = &stack.attacks[ply]
    cdef int back = 1, colour
    cdef View view, earlier
    cdef Difference difference
    while back <= ply and stack.keys[ply - back] != (position - back).key:
        back += 1
    if weights.threat_width:
        find_attacks(position, attacks)
    for colour in range(2):
        difference.threats.views[colour] = view_from(colour, king_square(position, colour), weights.king_buckets)
    if back <= ply:
        compare(weights, position - back, attacks - back, position, attacks, &difference)
    for colour in range(2):
        view = difference.threats.views[colour]
        if back <= ply:
            earlier = view_from(colour, king_square(position - back, colour), weights.king_buckets)
            if earlier.flip == view.flip and earlier.king_bucket == view.king_bucket:
                update(weights, view, &difference, sums_at(stack, ply - back, colour), sums_at(stack, ply, colour))
                continue
        memcpy(sums_at(stack, ply, colour), refresh(stack, view, position, attacks), weights.width * sizeof(int16_t))
    stack.keys[ply] = position.key


cdef inline int network_score(Accumulators* stack, const Position* position, int ply) noexcept nogil:
    """For the side to move. The `ply` positions of the line that led here lie just before `position` in memory."""
    cdef const Weights* weights = stack.weights
    cdef int bucket = output_bucket(popcount(occupancy(position))), level
    # The parent first, since this position's siblings will want it too.
    for level in range(max(ply - 1, 0), ply + 1):
        if stack.keys[level] != (position - (ply - level)).key:
            accumulate(stack, position - (ply - level), level)
    cdef const int16_t* ours = sums_at(stack, ply, position.turn)
    cdef const int16_t* theirs = sums_at(stack, ply, position.turn ^ 1)
    cdef int32_t first_sums[FIRST_HIDDEN]
    cdef int64_t total
    cdef int width = weights.width
    if not weights.heads:
        total = weights.kernels.screlu_output(ours, theirs, weights.outputs + bucket * 2 * width, width)
        return <int>((total + weights.output_biases[bucket]) // (SCRELU_ONE // weights.score_scale))
    weights.kernels.first_hidden(ours, theirs, weights.first_hidden + bucket * FIRST_HIDDEN * width, width, first_sums)
    total = weights.kernels.head_output(&weights.heads[bucket], first_sums)
    return <int>(total * weights.score_scale // (1 << FIRST_SUM_BITS))
