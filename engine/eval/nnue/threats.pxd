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
from engine.native.system cimport lowest_bit, popcount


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

cdef struct ThreatChanges:  # between two positions. Both sides gain and lose the same things, under other numbers.
    View views[2]
    int gained
    int count
    uint16_t inputs[2][2 * MOST_THREAT_INPUTS]  # for each of the views: those gained, and then those lost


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


cdef inline int threat_input(View view, int attacker, int victim, int square) noexcept nogil:
    cdef int kinds = KING * kind_of(attacker) + kind_of(victim), colours = 2 * colour_of(attacker) + colour_of(victim)
    return ((4 * kinds + colours) * 64 + square) ^ (3 * view.colour * 64 + view.flip)


cdef inline int pawn_number(View view, const Position* position, int square) noexcept nogil:
    """Pawns are counted file by file."""
    cdef int seen = square ^ view.flip, theirs = colour_of(position.squares[square]) ^ view.colour
    return file_of(seen) * PAWNS_ON_A_FILE + 2 * (rank_of(seen) - 1) + theirs


cdef inline int pawn_pair_input(View view, const Position* position, int square, int partner) noexcept nogil:
    cdef int one = pawn_number(view, position, square), other = pawn_number(view, position, partner)
    return THREATS + min(one, other) * PARTNERS + abs(one - other) - 1


cdef inline void list_pawn_pairs(const Position* position, Bitboard changed, ThreatChanges* changes) noexcept nogil:
    """Append those that have a pawn on a changed square."""
    cdef Bitboard pawns = position.kinds[PAWN], moved = pawns & changed, partners
    cdef int square, partner, side
    while moved:
        square = pop_square(&moved)
        pawns ^= bit(square)
        partners = file_mask(file_of(square))
        partners = pawns & (west(partners) | partners | east(partners))
        while partners:
            partner = pop_square(&partners)
            for side in range(2):
                changes.inputs[side][changes.count] = pawn_pair_input(changes.views[side], position, square, partner)
            changes.count += 1


cdef inline void list_threat_changes(
    const Position* old,
    const Attacks* old_attacks,
    const Position* new,
    const Attacks* attacks,
    Bitboard changed,
    ThreatChanges* changes,
) noexcept nogil:
    """Complete `changes`, which has its views. `changed` has the squares where the positions differ."""
    cdef Bitboard victims[2 * ATTACKERS]  # each attacker's new ones, and then each one's old ones
    cdef Bitboard pending = 0
    cdef int at, attacker, victim, square, side
    cdef bint is_lost
    changes.count = 0
    list_pawn_pairs(new, changed, changes)
    changes.gained = changes.count
    for attacker in range(ATTACKERS):
        victims[attacker] = attacks.victims[attacker] & (changed | ~old_attacks.victims[attacker])
        victims[ATTACKERS + attacker] = old_attacks.victims[attacker] & (changed | ~attacks.victims[attacker])
        changes.gained += popcount(victims[attacker])
    for at in range(2 * ATTACKERS):
        pending |= <Bitboard>(victims[at] != 0) << at
    # One loop over all of the victims, since the processor cannot foresee where a loop for each attacker would end.
    while pending:
        at = lowest_bit(pending)
        square = pop_square(&victims[at])
        pending ^= <Bitboard>(victims[at] == 0) << at
        is_lost = at >= ATTACKERS
        attacker, victim = at - ATTACKERS * is_lost, (old if is_lost else new).squares[square]
        for side in range(2):
            changes.inputs[side][changes.count] = threat_input(changes.views[side], attacker, victim, square)
        changes.count += 1
    list_pawn_pairs(old, changed, changes)
