"""The inputs that relate two pieces: threats and pawn pairs. Both kinds are called threat inputs.

A threat is a kind of piece that attacks or defends another, with that other's kind and square. Kings are left out, and
two attackers of one kind make one threat. A pawn pair is two pawns, of either colour, on the same or neighbouring
files. A move changes only a few of each, and they do not depend on the king bucket.
"""

from libc.stdint cimport uint16_t

from engine.board._bitboards cimport attacks_of, east, file_mask, pawn_cover, pop_square, west
from engine.board._position cimport Position, occupancy, pieces_of
from engine.board.types cimport (
    BISHOP,
    KING,
    KNIGHT,
    PAWN,
    QUEEN,
    ROOK,
    Bitboard,
    bit,
    colour_of,
    file_of,
    kind_of,
    piece_of,
    rank_of,
)
from engine.eval.nnue.features cimport View
from engine.native.system cimport lowest_bit


cdef enum:
    ATTACKERS = 10  # the pieces other than kings
    THREATS = ATTACKERS * ATTACKERS * 64
    PAWNS_ON_A_FILE = 12  # two colours on six ranks
    PARTNERS = 2 * PAWNS_ON_A_FILE - 1  # the later pawns of the same file, and those of the next
    THREAT_INPUTS = THREATS + 8 * PAWNS_ON_A_FILE * PARTNERS
    MOST_THREATS = 30 * ATTACKERS
    MOST_PAWN_PAIRS = 30 * 29 // 2
    MOST_THREAT_INPUTS = MOST_THREATS + MOST_PAWN_PAIRS

cdef struct Attacks:
    Bitboard victims[ATTACKERS]  # by the attacking piece

cdef struct ThreatList:  # as White sees the board, so that one list serves both sides
    int threat_count
    int pair_count
    uint16_t threats[MOST_THREATS]
    uint16_t pawn_pairs[MOST_PAWN_PAIRS][2]  # each pawn is its colour * 64 + its square


cdef inline Bitboard cover(const Position* position, int kind, int colour) noexcept nogil:
    cdef Bitboard pieces = pieces_of(position, kind, colour), covered = 0
    while pieces:
        covered |= attacks_of(kind, pop_square(&pieces), occupancy(position))
    return covered


cdef inline void find_attacks(const Position* position, Attacks* attacks) noexcept nogil:
    cdef Bitboard victims = occupancy(position) & ~position.kinds[KING]
    cdef int colour
    for colour in range(2):
        attacks.victims[piece_of(PAWN, colour)] = victims & pawn_cover(colour, pieces_of(position, PAWN, colour))
        attacks.victims[piece_of(KNIGHT, colour)] = victims & cover(position, KNIGHT, colour)
        attacks.victims[piece_of(BISHOP, colour)] = victims & cover(position, BISHOP, colour)
        attacks.victims[piece_of(ROOK, colour)] = victims & cover(position, ROOK, colour)
        attacks.victims[piece_of(QUEEN, colour)] = victims & cover(position, QUEEN, colour)


cdef inline void list_threats(
    const Position* position, const Attacks* attacks, const Attacks* others, Bitboard changed, ThreatList* found
) noexcept nogil:
    """What `position` has and another position lacks, given the other's attacks and the squares where they differ."""
    cdef Bitboard fresh[ATTACKERS]
    cdef Bitboard attackers = 0, pawns = position.kinds[PAWN], moved = pawns & changed, partners
    cdef int count = 0, attacker, victim, square, other
    for attacker in range(ATTACKERS):
        fresh[attacker] = attacks.victims[attacker] & (changed | ~others.victims[attacker])
        attackers |= <Bitboard>(fresh[attacker] != 0) << attacker
    # One loop over all attackers' victims, since the processor cannot foresee where a loop for each would end.
    while attackers:
        attacker = lowest_bit(attackers)
        square = pop_square(&fresh[attacker])
        attackers ^= <Bitboard>(fresh[attacker] == 0) << attacker
        victim = position.squares[square]
        found.threats[count] = (
            (KING * kind_of(attacker) + kind_of(victim)) * 4 + colour_of(attacker) * 2 + colour_of(victim)
        ) * 64 + square
        count += 1
    found.threat_count, count = count, 0
    while moved:
        square = pop_square(&moved)
        pawns ^= bit(square)
        partners = file_mask(file_of(square))
        partners = pawns & (west(partners) | partners | east(partners))
        while partners:
            other = pop_square(&partners)
            found.pawn_pairs[count][0] = colour_of(position.squares[square]) * 64 + square
            found.pawn_pairs[count][1] = colour_of(position.squares[other]) * 64 + other
            count += 1
    found.pair_count = count


cdef inline int pawn_number(View view, int pawn) noexcept nogil:
    """Pawns are counted file by file."""
    cdef int square = pawn & 63 ^ view.flip
    return file_of(square) * PAWNS_ON_A_FILE + 2 * (rank_of(square) - 1) + (pawn >> 6 ^ view.colour)


cdef inline int threat_inputs(View view, const ThreatList* found, uint16_t* inputs) noexcept nogil:
    """Write the list's inputs as one side sees them, and return their number."""
    cdef int turned = view.colour * 3 * 64 + view.flip, at, one, other
    for at in range(found.threat_count):
        inputs[at] = found.threats[at] ^ turned
    for at in range(found.pair_count):
        one, other = pawn_number(view, found.pawn_pairs[at][0]), pawn_number(view, found.pawn_pairs[at][1])
        inputs[found.threat_count + at] = THREATS + min(one, other) * PARTNERS + abs(one - other) - 1
    return found.threat_count + found.pair_count
