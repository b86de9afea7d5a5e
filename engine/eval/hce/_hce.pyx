"""The hand-crafted evaluation (HCE).

Each term counts something on the board, and has one weight for the middlegame and one for the endgame, tapered by the
material left. The score is linear in the weights, so the same code can add them up or trace the counts for tuning.
"""

from libc.stdint cimport int16_t, int32_t, uint32_t
from libc.string cimport memset

from engine.board._bitboards cimport (
    advance,
    attacks_of,
    bishop_attacks,
    dark_squares,
    east,
    file_mask,
    geometry,
    pawn_cover,
    pop_square,
    rook_attacks,
    several,
    west,
)
from engine.board._board cimport Board
from engine.board._position cimport king_square, non_pawns, occupancy, pieces_of
from engine.board.types cimport (
    BISHOP,
    BLACK,
    KING,
    KNIGHT,
    PAWN,
    QUEEN,
    ROOK,
    WHITE,
    Bitboard,
    bit,
    file_of,
    forward,
    kind_of,
    rank_of,
    seen_by,
)
from engine.eval.material cimport FULL_SCALE, winning_scale
from engine.eval.squares cimport ahead_of, beside, king_distance
from engine.native.system cimport highest_bit, lowest_bit, popcount

from engine.eval.hce.file import read_terms

cdef enum:
    FULL_PHASE = 24

ctypedef int32_t PackedScore  # endgame * 65536 + middlegame, so that one addition serves both


cdef struct Terms:
    PackedScore material[5]
    PackedScore bishop_pair[1]
    PackedScore placement[6 * 64]  # piece-square tables (PST), with the own king on the right half of the board
    PackedScore outpost[2]
    PackedScore bishop_pawns[1]  # own pawns on the bishop's colour
    PackedScore rook_file[2]  # half open, open
    PackedScore mobility[4 * 32]  # by kind and the number of safe squares
    PackedScore king_shelter[2 * 8]  # on or beside the king's file, by the rank of the nearest own pawn
    PackedScore king_storm[2 * 8]  # the nearest enemy pawn there, free or blocked
    PackedScore king_attackers[2 * 8]  # without or with a queen, by the non-pawn pieces that reach the king's ring
    PackedScore king_weak_squares[8]
    PackedScore safe_check[4]
    PackedScore doubled_pawn[1]
    PackedScore isolated_pawn[1]
    PackedScore supported_pawn[8]  # by rank, like the next three
    PackedScore pawn_phalanx[8]
    PackedScore passed_pawn[3 * 8]  # blocked, facing an attacked square, or free to advance
    PackedScore passer_own_king[8]  # for each step that the king is away
    PackedScore passer_enemy_king[8]
    PackedScore pawn_threat[5]  # by the kind attacked, like the next two
    PackedScore minor_threat[5]
    PackedScore rook_threat[5]
    PackedScore hanging[1]
    PackedScore pawn_push_threat[1]
    PackedScore tempo[1]


cdef struct Total:  # adds up the weights
    PackedScore sum

cdef struct Trace:  # records how often each weight applies to White and to Black
    int8_t* counts[2]

ctypedef fused Sink:
    Total
    Trace

cdef struct Attacks:  # the squares that one side attacks
    Bitboard by_kind[6]
    Bitboard once
    Bitboard twice
    int king_attackers

cdef Terms terms
cdef int TERM_COUNT = sizeof(Terms) // sizeof(PackedScore)


cdef inline void add(Sink* sink, int colour, const PackedScore* weight, int count) noexcept nogil:
    if Sink is Total:
        sink.sum += weight[0] * (count if colour == WHITE else -count)
    else:
        sink.counts[colour][weight - <const PackedScore*>&terms] += count


cdef inline int own_rank_of(int colour, int square) noexcept nogil:
    return rank_of(seen_by(colour, square))


cdef inline void add_attacks(Attacks* attacked, int kind, Bitboard attacks) noexcept nogil:
    attacked.by_kind[kind] |= attacks
    attacked.twice |= attacked.once & attacks
    attacked.once |= attacks


cdef inline void material_and_placement(Sink* sink, const Position* position, int us) noexcept nogil:
    cdef int kind, square, flip = seen_by(us, 7 if file_of(king_square(position, us)) < 4 else 0)
    cdef Bitboard group = position.colours[us]
    for kind in range(KING):
        add(sink, us, &terms.material[kind], popcount(pieces_of(position, kind, us)))
    add(sink, us, terms.bishop_pair, several(pieces_of(position, BISHOP, us)))
    while group:
        square = pop_square(&group)
        add(sink, us, &terms.placement[kind_of(position.squares[square]) * 64 + (square ^ flip)], 1)


cdef inline void piece_activity(Sink* sink, const Position* position, int us, Attacks* attacked) noexcept nogil:
    """Mobility and good squares. It also maps this side's attacks, for the terms that follow."""
    cdef Bitboard pawns = pieces_of(position, PAWN, us), their_pawns = pieces_of(position, PAWN, us ^ 1), group, attacks
    cdef Bitboard occupied = occupancy(position), ring = geometry.king[king_square(position, us ^ 1)]
    cdef Bitboard in_the_way = pawns & advance(us ^ 1, occupied) | pieces_of(position, KING, us)
    cdef Bitboard safe = ~(pawn_cover(us ^ 1, their_pawns) | in_the_way)
    cdef Bitboard outposts = pawn_cover(us, pawns) & ~beside(ahead_of(us ^ 1, their_pawns))
    cdef int kind, square
    memset(attacked, 0, sizeof(Attacks))
    add_attacks(attacked, PAWN, advance(us, west(pawns)))
    add_attacks(attacked, PAWN, advance(us, east(pawns)))
    add_attacks(attacked, KING, geometry.king[king_square(position, us)])
    for kind in range(KNIGHT, KING):
        group = pieces_of(position, kind, us)
        if kind <= BISHOP:
            add(sink, us, &terms.outpost[kind - KNIGHT], popcount(group & outposts))
        while group:
            square = pop_square(&group)
            attacks = attacks_of(kind, square, occupied)
            add_attacks(attacked, kind, attacks)
            attacked.king_attackers += attacks & ring != 0
            add(sink, us, &terms.mobility[(kind - KNIGHT) * 32 + popcount(attacks & safe)], 1)
            if kind == BISHOP:
                attacks = dark_squares() if dark_squares() & bit(square) else ~dark_squares()
                add(sink, us, terms.bishop_pawns, popcount(pawns & attacks))
            elif kind == ROOK and not pawns & file_mask(file_of(square)):
                add(sink, us, &terms.rook_file[not their_pawns & file_mask(file_of(square))], 1)


cdef inline int nearest_rank(int us, Bitboard pawns) noexcept nogil:
    if not pawns:
        return 0
    return own_rank_of(us, lowest_bit(pawns) if us == WHITE else highest_bit(pawns))


cdef inline void pawn_shelter(Sink* sink, const Position* position, int us) noexcept nogil:
    cdef int king = king_square(position, us), centre = min(max(file_of(king), 1), 6), file, shelter, storm
    cdef Bitboard in_front = ~ahead_of(us ^ 1, 0xFFULL << (king & 56)), pawns
    for file in range(centre - 1, centre + 2):
        pawns = position.kinds[PAWN] & file_mask(file) & in_front
        shelter = nearest_rank(us, pawns & position.colours[us])
        storm = nearest_rank(us, pawns & position.colours[us ^ 1])
        add(sink, us, &terms.king_shelter[8 * (file != file_of(king)) + shelter], 1)
        add(sink, us, &terms.king_storm[8 * (shelter != 0 and storm == shelter + 1) + storm], 1)


cdef inline void king_safety(Sink* sink, const Position* position, int us, const Attacks* attacked) noexcept nogil:
    cdef const Attacks* theirs = &attacked[us ^ 1]
    cdef int king = king_square(position, us), has_queen = pieces_of(position, QUEEN, us ^ 1) != 0, kind
    cdef Bitboard weak = theirs.once & ~attacked[us].twice & (~attacked[us].once | attacked[us].by_kind[KING])
    cdef Bitboard safe = ~position.colours[us ^ 1] & (~attacked[us].once | weak & theirs.twice)
    cdef Bitboard checks[4]
    checks[0] = geometry.knight[king]
    checks[1] = bishop_attacks(king, occupancy(position))
    checks[2] = rook_attacks(king, occupancy(position))
    checks[3] = checks[1] | checks[2]
    add(sink, us, &terms.king_attackers[8 * has_queen + min(theirs.king_attackers, 7)], 1)
    add(sink, us, &terms.king_weak_squares[min(popcount(weak & geometry.king[king]), 7)], has_queen)
    for kind in range(KNIGHT, KING):
        add(sink, us, &terms.safe_check[kind - KNIGHT], checks[kind - KNIGHT] & theirs.by_kind[kind] & safe != 0)


cdef inline void pawn_structure(Sink* sink, const Position* position, int us) noexcept nogil:
    cdef Bitboard pawns = pieces_of(position, PAWN, us), front = ahead_of(us, pawns)
    cdef Bitboard supported = pawns & pawn_cover(us, pawns), phalanx = pawns & west(pawns)
    add(sink, us, terms.doubled_pawn, popcount(pawns & front))
    add(sink, us, terms.isolated_pawn, popcount(pawns & ~beside(front | ahead_of(us ^ 1, front))))
    while supported:
        add(sink, us, &terms.supported_pawn[own_rank_of(us, pop_square(&supported))], 1)
    while phalanx:
        add(sink, us, &terms.pawn_phalanx[own_rank_of(us, pop_square(&phalanx))], 1)


cdef inline void passed_pawns(Sink* sink, const Position* position, int us, const Attacks* attacked) noexcept nogil:
    cdef Bitboard pawns = pieces_of(position, PAWN, us), opposed = ahead_of(us ^ 1, pieces_of(position, PAWN, us ^ 1))
    cdef Bitboard passers = pawns & ~(opposed | beside(opposed) | ahead_of(us ^ 1, pawns))
    cdef int stop, rank, freedom
    while passers:
        stop = pop_square(&passers) + forward(us)
        rank = own_rank_of(us, stop) - 1
        freedom = 0 if occupancy(position) & bit(stop) else 1 if attacked[us ^ 1].once & bit(stop) else 2
        add(sink, us, &terms.passed_pawn[8 * freedom + rank], 1)
        add(sink, us, &terms.passer_own_king[rank], king_distance(king_square(position, us), stop))
        add(sink, us, &terms.passer_enemy_king[rank], king_distance(king_square(position, us ^ 1), stop))


cdef inline void threats(Sink* sink, const Position* position, int us, const Attacks* attacked) noexcept nogil:
    cdef const Attacks* ours = &attacked[us]
    cdef const Attacks* theirs = &attacked[us ^ 1]
    cdef Bitboard victims
    cdef Bitboard pushes = advance(us, pieces_of(position, PAWN, us)) & ~occupancy(position) & ~theirs.by_kind[PAWN]
    cdef int kind
    for kind in range(KING):
        victims = pieces_of(position, kind, us ^ 1)
        add(sink, us, &terms.pawn_threat[kind], popcount(victims & ours.by_kind[PAWN]))
        add(sink, us, &terms.minor_threat[kind], popcount(victims & (ours.by_kind[KNIGHT] | ours.by_kind[BISHOP])))
        add(sink, us, &terms.rook_threat[kind], popcount(victims & ours.by_kind[ROOK]))
    victims = position.colours[us ^ 1] & ~position.kinds[KING]
    add(sink, us, terms.hanging, popcount(victims & ours.once & ~theirs.once))
    add(sink, us, terms.pawn_push_threat, popcount(pawn_cover(us, pushes) & non_pawns(position, us ^ 1)))


cdef inline void one_side(Sink* sink, const Position* position, int us, const Attacks* attacked) noexcept nogil:
    material_and_placement(sink, position, us)
    pawn_shelter(sink, position, us)
    king_safety(sink, position, us, attacked)
    pawn_structure(sink, position, us)
    passed_pawns(sink, position, us, attacked)
    threats(sink, position, us, attacked)


cdef inline void all_terms(Sink* sink, const Position* position) noexcept nogil:
    cdef Attacks attacked[2]
    piece_activity(sink, position, WHITE, &attacked[WHITE])
    piece_activity(sink, position, BLACK, &attacked[BLACK])
    one_side(sink, position, WHITE, attacked)
    one_side(sink, position, BLACK, attacked)
    add(sink, position.turn, terms.tempo, 1)


cdef inline int phase_of(const Position* position) noexcept nogil:
    """FULL_PHASE with all non-pawn pieces on the board, and 0 with none."""
    cdef int minors = popcount(position.kinds[KNIGHT] | position.kinds[BISHOP])
    return min(minors + 2 * popcount(position.kinds[ROOK]) + 4 * popcount(position.kinds[QUEEN]), <int>FULL_PHASE)


cdef int hce_score(const Position* position) noexcept nogil:
    cdef Total total = Total(0)
    all_terms(&total, position)
    cdef int middlegame = <int16_t>total.sum, endgame = <int16_t>((<uint32_t>total.sum + 0x8000U) >> 16)
    cdef int phase = phase_of(position)
    cdef int score = (middlegame * phase + endgame * (FULL_PHASE - phase)) * winning_scale(position)
    score //= FULL_PHASE * FULL_SCALE
    return score if position.turn == WHITE else -score


cdef Taper trace_terms(const Position* position, int8_t* counts) noexcept nogil:
    """Fill in how often each weight applies to White, and after those to Black."""
    cdef Trace sink
    sink.counts[WHITE], sink.counts[BLACK] = counts, counts + TERM_COUNT
    memset(counts, 0, 2 * TERM_COUNT)
    all_terms(&sink, position)
    cdef float scale = <float>winning_scale(position) / (FULL_PHASE * FULL_SCALE)
    return Taper(phase_of(position) * scale, (FULL_PHASE - phase_of(position)) * scale)


def term_counts(Board board not None):
    """White's counts, Black's counts, and the shares of the middlegame and the endgame weights."""
    cdef bytearray counts = bytearray(2 * TERM_COUNT)
    cdef Taper taper = trace_terms(board.now(), <int8_t*><char*>counts)
    numbers = list(counts)
    return numbers[:TERM_COUNT], numbers[TERM_COUNT:], taper.middlegame, taper.endgame


cdef void load_terms() except *:
    cdef int index, middlegame, endgame
    for index, (middlegame, endgame) in enumerate(TERM_WEIGHTS):
        (<PackedScore*>&terms)[index] = endgame * 0x10000 + middlegame


TERM_SIZES = {name: len(pairs) for name, pairs in (<object>terms).items()}
TERM_WEIGHTS = read_terms(TERM_SIZES)
load_terms()
