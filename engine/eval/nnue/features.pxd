"""The network's inputs, which the engine and the trainer must agree on.

Each side sees the board from its own edge, mirrored so that its king is on files a to d. An input is a piece on a
square. There is a set of input weights for each king bucket, and of output weights by the number of pieces.
"""

from libc.stdint cimport uint8_t

from engine.board.types cimport file_of, rank_of, seen_by


cdef enum:
    INPUTS = 768
    KING_SQUARES = 32
    OUTPUT_BUCKETS = 8
    MOST_PIECES = 32

cdef struct View:
    int colour
    int flip  # turns a square into the one that this side sees
    int king_bucket


cdef inline View view_from(int colour, int king, const uint8_t* king_buckets) noexcept nogil:
    cdef int flip = seen_by(colour, 7 if file_of(king) > 3 else 0)
    return View(colour, flip, king_buckets[rank_of(king ^ flip) * 4 + file_of(king ^ flip)])


cdef inline int input_of(View view, int piece, int square) noexcept nogil:
    return view.king_bucket * INPUTS + (piece ^ view.colour) * 64 + (square ^ view.flip)


cdef inline int output_bucket(int pieces) noexcept nogil:
    return (pieces - 1) >> 2
