"""Attack tables. A slider's attacks are found by one multiplication that hashes the blockers without a clash."""

from libc.string cimport memset

from engine.board.types cimport BLACK, bit, file_of, next_random, rank_of
from engine.native.system cimport popcount

from engine.board.magics import BISHOP_MAGICS, ROOK_MAGICS

cdef enum:
    SLIDER_ENTRIES = 5248 + 102400  # every arrangement of blockers, for bishops and for rooks
    MOST_ARRANGEMENTS = 4096

cdef Geometry geometry
cdef Bitboard slider_attacks[SLIDER_ENTRIES]


cdef Bitboard step(int square, int files, int ranks) noexcept nogil:
    cdef int file = file_of(square) + files, rank = rank_of(square) + ranks
    return bit(rank * 8 + file) if 0 <= file < 8 and 0 <= rank < 8 else 0


cdef Bitboard walk_rays(int square, Bitboard occupied, bint diagonal) noexcept nogil:
    """A slider's attacks, found square by square."""
    cdef Bitboard attacks = 0, reached
    cdef int files = 1, ranks = diagonal, _turn
    for _turn in range(4):
        reached = step(square, files, ranks)
        while reached:
            attacks |= reached
            reached = 0 if reached & occupied else step(lowest_bit(reached), files, ranks)
        files, ranks = -ranks, files
    return attacks


cdef Slider slider_at(int square, bint diagonal, Bitboard* attacks) noexcept nogil:
    # A piece at the end of a ray blocks nothing.
    cdef Bitboard edges = (rank_mask(0) | rank_mask(7)) & ~rank_mask(rank_of(square))
    edges |= (file_mask(0) | file_mask(7)) & ~file_mask(file_of(square))
    cdef Bitboard blockers = walk_rays(square, 0, diagonal) & ~edges
    return Slider(blockers, 0, attacks, 64 - popcount(blockers))


cdef bint fill_slider(Slider* slider, int square, bint diagonal) noexcept nogil:
    """Enter each arrangement of blockers in an empty table. False if two clash, so that the number is not magic."""
    cdef Bitboard occupied = 0, attacks
    cdef Bitboard* entry
    while True:
        attacks = walk_rays(square, occupied, diagonal)
        entry = &slider.attacks[occupied * slider.magic >> slider.shift]
        if entry[0] and entry[0] != attacks:
            return False
        entry[0] = attacks
        occupied = (occupied - slider.blockers) & slider.blockers
        if not occupied:
            return True


def find_magic(int square, bint diagonal):
    """Try sparse random numbers, from a fixed seed, until one is magic for this square."""
    cdef Bitboard attacks[MOST_ARRANGEMENTS]
    cdef Slider slider = slider_at(square & 63, diagonal, attacks)
    cdef uint64_t seed = square
    while True:
        slider.magic = next_random(&seed) & next_random(&seed) & next_random(&seed)
        memset(attacks, 0, sizeof(Bitboard) << 64 - slider.shift)
        if fill_slider(&slider, square & 63, diagonal):
            return slider.magic


cdef void fill_sliders():
    cdef Bitboard* unused = slider_attacks
    cdef Slider* slider
    cdef int square, diagonal
    for diagonal in range(2):
        for square in range(64):
            slider = &geometry.bishop[square] if diagonal else &geometry.rook[square]
            slider[0] = slider_at(square, diagonal, unused)
            slider.magic = (BISHOP_MAGICS if diagonal else ROOK_MAGICS)[square]
            fill_slider(slider, square, diagonal)
            unused += 1 << popcount(slider.blockers)


cdef void fill_steppers(int square) noexcept nogil:
    cdef int files, ranks
    geometry.pawn[WHITE][square] = pawn_cover(WHITE, bit(square))
    geometry.pawn[BLACK][square] = pawn_cover(BLACK, bit(square))
    for files in range(-2, 3):
        for ranks in range(-2, 3):
            if files * files + ranks * ranks == 5:
                geometry.knight[square] |= step(square, files, ranks)
            elif 1 <= files * files + ranks * ranks <= 2:
                geometry.king[square] |= step(square, files, ranks)


cdef void fill_lines(int square) noexcept nogil:
    cdef int other, kind
    geometry.diagonals[square] = bishop_attacks(square, 0)
    geometry.straights[square] = rook_attacks(square, 0)
    for other in range(64):
        for kind in range(BISHOP, QUEEN):
            if attacks_of(kind, square, 0) & bit(other):
                geometry.line[square][other] = (
                    attacks_of(kind, square, 0) & attacks_of(kind, other, 0) | bit(square) | bit(other)
                )
                geometry.between[square][other] = (
                    attacks_of(kind, square, bit(other)) & attacks_of(kind, other, bit(square))
                )


cdef void fill_geometry():
    cdef int square
    fill_sliders()
    for square in range(64):
        fill_steppers(square)
        fill_lines(square)


fill_geometry()
