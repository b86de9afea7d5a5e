"""A batch's positions as lists of the first layer's rows. A half is one side's view of one position.

Halves are sorted by king bucket, side and number of pieces, so that neighbours share weights, and loops end when the
processor expects them to.
"""

from libc.stdint cimport int32_t, uint8_t, uint16_t
from libc.string cimport memcpy, memset

from engine.board._bitboards cimport pop_square, rank_mask
from engine.board._position cimport Position, clear_position, king_square, occupancy, pieces_of
from engine.board.types cimport BLACK, KING, PAWN, WHITE, Bitboard
from engine.eval.nnue.features cimport (
    KING_SQUARES,
    MOST_PIECES,
    OUTPUT_BUCKETS,
    View,
    input_of,
    output_bucket,
    view_from,
)
from engine.eval.nnue.threats cimport MOST_THREAT_INPUTS, Attacks, ThreatChanges, find_attacks, list_threat_changes
from engine.native.system cimport popcount
from zermelo.training.datagen.records cimport Record, read_record


cdef extern from "products.h":
    enum:
        BLOCK "BLOCK_ROWS"  # halves that go through the hidden layer's weights together

cdef enum:
    MOST_ROWS = 1 + MOST_PIECES + MOST_THREAT_INPUTS
    HIDDEN_SETS = 2 * OUTPUT_BUCKETS  # by output bucket and side
    COUNTS = MOST_PIECES // OUTPUT_BUCKETS  # numbers of pieces in one output bucket
    SORT_KEYS = KING_SQUARES * HIDDEN_SETS * COUNTS

cdef struct Half:  # with no rows, it only fills a block
    Py_ssize_t first_row  # in the batch's list, where it has the biases, its pieces and then its threat inputs
    int32_t position
    uint16_t count
    uint8_t count_without_threats
    uint8_t king_bucket
    uint8_t hidden_set


cdef inline bint decode(
    const Record* record, const uint8_t* king_buckets, int first_threat, bint with_threats, Half* halves, uint16_t* rows
) noexcept nogil:
    """Complete two halves, of which the first has its position and first row. False if the record is no position."""
    cdef Position position, empty
    cdef Attacks attacks, no_attacks
    cdef ThreatChanges threats
    if not read_record(record, &position) or position.kinds[PAWN] & (rank_mask(0) | rank_mask(7)):
        return False
    if popcount(pieces_of(&position, KING, WHITE)) != 1 or popcount(pieces_of(&position, KING, BLACK)) != 1:
        return False
    cdef Bitboard squares = occupancy(&position)
    cdef int pieces = popcount(squares), side, square, at
    cdef uint16_t* own
    cdef View view
    for side in range(2):
        threats.views[side] = view_from(side, king_square(&position, side), king_buckets)
    threats.count = 0
    if with_threats:
        find_attacks(&position, &attacks)
        clear_position(&empty)
        memset(&no_attacks, 0, sizeof(Attacks))
        list_threat_changes(&empty, &no_attacks, &position, &attacks, squares, &threats)
    halves[0].count_without_threats = 1 + pieces
    halves[0].count = 1 + pieces + threats.count
    halves[1] = halves[0]
    halves[1].first_row += halves[0].count
    for side in range(2):
        view, squares = threats.views[side], occupancy(&position)
        halves[side].king_bucket, halves[side].hidden_set = view.king_bucket, 2 * output_bucket(pieces) + side
        own = rows + halves[side].first_row
        own[0] = first_threat - 1
        for at in range(1, 1 + pieces):
            square = pop_square(&squares)
            own[at] = input_of(view, position.squares[square], square)
        for at in range(threats.count):
            own[1 + pieces + at] = first_threat + threats.inputs[side][at]
    return True


cdef inline int sort_key(const Half* half) noexcept nogil:
    return (half.king_bucket * HIDDEN_SETS + half.hidden_set) * COUNTS + (half.count_without_threats - 2) % COUNTS


cdef inline int sort_halves(
    const Half* halves, const uint16_t* rows, Py_ssize_t count, Half* ordered, uint16_t* ordered_rows
) noexcept nogil:
    """A counting sort, which pads the halves of each set of weights to whole blocks. Returns the padded count."""
    cdef int starts[SORT_KEYS]
    cdef int total = 0, key
    cdef Py_ssize_t index, used = 0
    memset(starts, 0, sizeof(starts))
    for index in range(count):
        starts[sort_key(&halves[index])] += 1
    for key in range(SORT_KEYS):
        starts[key], total = total, total + starts[key]
        while (key + 1) % COUNTS == 0 and total % BLOCK:
            memset(&ordered[total], 0, sizeof(Half))
            ordered[total].hidden_set = key // COUNTS % HIDDEN_SETS
            total += 1
    for index in range(count):
        key = sort_key(&halves[index])
        ordered[starts[key]] = halves[index]
        starts[key] += 1
    for index in range(total):
        memcpy(ordered_rows + used, rows + ordered[index].first_row, ordered[index].count * sizeof(uint16_t))
        ordered[index].first_row = used
        used += ordered[index].count
    return total
