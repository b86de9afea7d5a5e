"""One labelled position in 32 bytes. `shards.RECORD` is the same layout for numpy."""

from libc.stdint cimport int16_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memset

from engine.board._bitboards cimport pop_square
from engine.board._position cimport Position, clear_position, occupancy, place
from engine.board.types cimport NO_PIECE, bit, seen_by
from engine.eval.nnue.features cimport MOST_PIECES


# The board is turned so that the side to move is White.
cdef struct Record:
    uint64_t occupied
    uint8_t pieces[16]  # a piece in each half byte, in the order of the squares, low half first
    int16_t score  # the teacher's centipawns for the side to move
    uint16_t reserved
    uint32_t game  # within its shard, so that whole games can be held out


cdef inline void write_record(Record* record, const Position* position, int score, uint32_t game) noexcept nogil:
    cdef uint64_t squares = occupancy(position)
    cdef int count = 0, piece
    memset(record, 0, sizeof(Record))
    while squares:
        record.occupied |= bit(seen_by(position.turn, pop_square(&squares)))
    squares = record.occupied
    while squares:
        piece = position.squares[seen_by(position.turn, pop_square(&squares))] ^ position.turn
        record.pieces[count >> 1] |= piece << 4 * (count & 1)
        count += 1
    record.score = <int16_t>score
    record.game = game


cdef inline bint read_record(const Record* record, Position* position) noexcept nogil:
    """Set out the pieces, with White to move: enough to evaluate, but not to search. False if they are no pieces."""
    cdef uint64_t squares = record.occupied
    cdef int index = 0, piece
    clear_position(position)
    while squares and index < MOST_PIECES:
        piece = record.pieces[index >> 1] >> 4 * (index & 1) & 15
        if piece >= NO_PIECE:
            return False
        place(position, piece, pop_square(&squares))
        index += 1
    return not squares
