"""One labelled position in 32 bytes. `shards.RECORD` is the same layout for numpy."""

from libc.stdint cimport int16_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memset

from engine.board._bitboards cimport pop_square
from engine.board._position cimport Position, clear_position, place
from engine.board.types cimport NO_PIECE, bit, seen_by


# The board is turned so that the side to move is White.
cdef struct Record:
    uint64_t occupied
    uint8_t pieces[16]  # a piece in each half byte, in the order of the squares, low half first
    int16_t score  # the teacher's centipawns for the side to move
    uint16_t reserved
    uint32_t game  # within its shard, so that whole games can be held out


cdef inline int recorded_piece(const Record* record, int index) noexcept nogil:
    return record.pieces[index >> 1] >> 4 * (index & 1) & 15


cdef inline void write_record(Record* record, const Position* position, int score, uint32_t game) noexcept nogil:
    cdef int square, piece, count = 0
    memset(record, 0, sizeof(Record))
    for square in range(64):
        piece = position.squares[seen_by(position.turn, square)]
        if piece != NO_PIECE:
            record.occupied |= bit(square)
            record.pieces[count >> 1] |= (piece ^ position.turn) << 4 * (count & 1)
            count += 1
    record.score = <int16_t>score
    record.game = game


cdef inline void read_record(const Record* record, Position* position) noexcept nogil:
    """Set out the pieces, with White to move: enough to evaluate, but not to search."""
    cdef uint64_t squares = record.occupied
    cdef int index = 0
    clear_position(position)
    while squares:
        place(position, recorded_piece(record, index), pop_square(&squares))
        index += 1
