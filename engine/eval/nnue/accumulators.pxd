"""The first layer's sums along the line being searched.

A move changes two to four inputs, so a position's sums are its parent's plus and minus a few rows of weights. They are
worked out only for positions that are evaluated. When a king crosses into another king bucket every input changes, so
the sums last seen in each bucket are kept (a Finny table), and brought up to date instead.
"""

from libc.stdint cimport int16_t, int32_t, int64_t
from libc.string cimport memcpy, memset

from engine.board._bitboards cimport pop_square
from engine.board._position cimport Position, clear_position, king_square, occupancy
from engine.board.types cimport BLACK, KING, MAX_PLY, WHITE, Bitboard, Key
from engine.native.kernels cimport FIRST_HIDDEN, FIRST_SUM_BITS
from engine.native.system cimport allocate_aligned, popcount
from engine.eval.nnue._network cimport Weights
from engine.eval.nnue.features cimport KING_SQUARES, MOST_PIECES, View, input_of, output_bucket, view_from


cdef enum:
    SCRELU_ONE = 255 * 255 * 64  # a version 1 network's output for 1.0

cdef struct Remembered:
    Position position
    int16_t* sums

cdef struct Accumulators:
    const Weights* weights
    int16_t* sums  # for each ply, White's and then Black's
    Key keys[MAX_PLY + 1]  # the position that each ply's sums belong to
    Remembered remembered[2][2][KING_SQUARES]  # by colour, mirroring and king bucket


cdef inline bint start_accumulators(Accumulators* stack, const Weights* weights) noexcept nogil:
    """False if memory is short. The caller frees `sums`."""
    cdef int width = weights.width, remembered = 4 * weights.king_bucket_count, index
    cdef Remembered* entry
    memset(stack, 0, sizeof(Accumulators))
    stack.weights = weights
    stack.sums = <int16_t*>allocate_aligned((2 * (MAX_PLY + 1) + remembered) * width * sizeof(int16_t))
    if not stack.sums:
        return False
    for index in range(remembered):
        entry = &stack.remembered[index & 1][index >> 1 & 1][index >> 2]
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


cdef inline void carry_over(
    const Weights* weights, View view, const Position* old, const int16_t* old_sums, const Position* new, int16_t* sums
) noexcept nogil:
    """Turn one position's sums into another's by the difference between their boards."""
    cdef const int16_t* added[MOST_PIECES]
    cdef const int16_t* removed[MOST_PIECES]
    cdef Bitboard changed = changed_squares(old, new)
    cdef Bitboard come = changed & occupancy(new), gone = changed & occupancy(old)
    cdef int additions = 0, removals = 0, square
    while come:
        square = pop_square(&come)
        added[additions] = weights.inputs + input_of(view, new.squares[square], square) * weights.width
        additions += 1
    while gone:
        square = pop_square(&gone)
        removed[removals] = weights.inputs + input_of(view, old.squares[square], square) * weights.width
        removals += 1
    weights.kernels.update(sums, old_sums, added, additions, removed, removals, weights.width)


cdef inline const int16_t* refresh(Accumulators* stack, View view, const Position* position) noexcept nogil:
    """One side's sums for any position, good until the next call for that side."""
    cdef Remembered* entry = &stack.remembered[view.colour][view.flip & 1][view.king_bucket]
    cdef const int16_t* old_sums = entry.sums
    if popcount(changed_squares(&entry.position, position)) > popcount(occupancy(position)):
        clear_position(&entry.position)  # the empty board is nearer
        old_sums = stack.weights.input_biases
    carry_over(stack.weights, view, &entry.position, old_sums, position, entry.sums)
    entry.position = position[0]
    return entry.sums


cdef inline void accumulate(Accumulators* stack, const Position* position, int ply) noexcept nogil:
    """Work out this ply's sums from the nearest earlier ply that has its own."""
    cdef int back = 1, colour
    cdef View view, earlier
    while back <= ply and stack.keys[ply - back] != (position - back).key:
        back += 1
    for colour in range(2):
        view = view_from(colour, king_square(position, colour), stack.weights.king_buckets)
        if back <= ply:
            earlier = view_from(colour, king_square(position - back, colour), stack.weights.king_buckets)
            if earlier.flip == view.flip and earlier.king_bucket == view.king_bucket:
                carry_over(
                    stack.weights,
                    view,
                    position - back,
                    sums_at(stack, ply - back, colour),
                    position,
                    sums_at(stack, ply, colour),
                )
                continue
        memcpy(sums_at(stack, ply, colour), refresh(stack, view, position), stack.weights.width * sizeof(int16_t))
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
