"""What a position is worth to the side to move: by the network, or by the hand-written terms below.

Each term counts something on the board, and has one weight for the middlegame and one for the endgame, blended by the
material left. The score is linear in the weights, so the same code can add them up or report the counts for fitting.
"""

cimport cython
from cpython.memoryview cimport PyMemoryView_GET_BUFFER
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
from engine.native.system cimport free_aligned, highest_bit, lowest_bit, popcount
from engine.eval.nnue.accumulators cimport network_score, start_accumulators
from engine.eval.endgames.bare_king cimport bare_king_score
from engine.eval.endgames.bitbases cimport Bitbases
from engine.eval.endgames.duels cimport duel_score
from engine.eval.endgames.endings cimport has_few_pieces, held_to_bitbases, king_is_stalemated, textbook_score
from engine.eval.material cimport FULL_SCALE, winning_scale
from engine.eval.squares cimport ahead_of, beside, king_distance

from engine.eval.endgames.bitbase_file import map_bitbases
from engine.eval.hce.file import read_terms

ctypedef int32_t Pair  # endgame * 65536 + middlegame, so that one addition serves both


cdef struct Terms:
    Pair material[5]
    Pair bishop_pair[1]
    Pair placement[6 * 64]  # by kind and square, with the own king on the right half of the board
    Pair outpost[2]
    Pair bishop_pawns[1]  # own pawns on the bishop's colour
    Pair rook_file[2]  # half open, open
    Pair mobility[4 * 32]  # by kind and the number of safe squares
    Pair king_shelter[2 * 8]  # on or beside the king's file, by the rank of the nearest own pawn
    Pair king_storm[2 * 8]  # the nearest enemy pawn there, free or blocked
    Pair king_attackers[2 * 8]  # without or with a queen, by the non-pawn pieces that reach the king's ring
    Pair king_weak_squares[8]
    Pair safe_check[4]
    Pair doubled_pawn[1]
    Pair isolated_pawn[1]
    Pair supported_pawn[8]  # by rank, like the next three
    Pair pawn_phalanx[8]
    Pair passed_pawn[3 * 8]  # blocked, facing an attacked square, or free to advance
    Pair passer_own_king[8]  # for each step that the king is away
    Pair passer_enemy_king[8]
    Pair pawn_threat[5]  # by the kind attacked, like the next two
    Pair minor_threat[5]
    Pair rook_threat[5]
    Pair hanging[1]
    Pair pawn_push_threat[1]
    Pair tempo[1]


cdef struct Total:  # adds up the weights
    Pair sum

cdef struct Counts:  # records how often each weight applies to White and to Black
    int8_t* counts[2]

ctypedef fused Ledger:
    Total
    Counts

cdef struct Reach:  # the squares that one side attacks
    Bitboard by_kind[6]
    Bitboard once
    Bitboard twice
    int king_attackers

cdef Terms terms
cdef object mapped_bitbases = memoryview(map_bitbases(sizeof(Bitbases)))
cdef const Bitbases* bitbases = <const Bitbases*>PyMemoryView_GET_BUFFER(mapped_bitbases).buf
cdef int TERM_COUNT = sizeof(Terms) // sizeof(Pair)


cdef inline void add(Ledger* ledger, int colour, const Pair* weight, int count) noexcept nogil:
    if Ledger is Total:
        ledger.sum += weight[0] * (count if colour == WHITE else -count)
    else:
        ledger.counts[colour][weight - <const Pair*>&terms] += count


cdef inline int own_rank_of(int colour, int square) noexcept nogil:
    return rank_of(seen_by(colour, square))


cdef inline void extend(Reach* reach, int kind, Bitboard attacks) noexcept nogil:
    reach.by_kind[kind] |= attacks
    reach.twice |= reach.once & attacks
    reach.once |= attacks


cdef inline void material_and_placement(Ledger* ledger, const Position* position, int us) noexcept nogil:
    cdef int kind, square, flip = seen_by(us, 7 if file_of(king_square(position, us)) < 4 else 0)
    cdef Bitboard group = position.colours[us]
    for kind in range(KING):
        add(ledger, us, &terms.material[kind], popcount(pieces_of(position, kind, us)))
    add(ledger, us, terms.bishop_pair, several(pieces_of(position, BISHOP, us)))
    while group:
        square = pop_square(&group)
        add(ledger, us, &terms.placement[kind_of(position.squares[square]) * 64 + (square ^ flip)], 1)


cdef inline void piece_activity(Ledger* ledger, const Position* position, int us, Reach* reach) noexcept nogil:
    """Mobility and good squares. It also maps this side's attacks, for the terms that follow."""
    cdef Bitboard pawns = pieces_of(position, PAWN, us), their_pawns = pieces_of(position, PAWN, us ^ 1), group, attacks
    cdef Bitboard occupied = occupancy(position), ring = geometry.king[king_square(position, us ^ 1)]
    cdef Bitboard in_the_way = pawns & advance(us ^ 1, occupied) | pieces_of(position, KING, us)
    cdef Bitboard safe = ~(pawn_cover(us ^ 1, their_pawns) | in_the_way)
    cdef Bitboard outposts = pawn_cover(us, pawns) & ~beside(ahead_of(us ^ 1, their_pawns))
    cdef int kind, square
    memset(reach, 0, sizeof(Reach))
    extend(reach, PAWN, advance(us, west(pawns)))
    extend(reach, PAWN, advance(us, east(pawns)))
    extend(reach, KING, geometry.king[king_square(position, us)])
    for kind in range(KNIGHT, KING):
        group = pieces_of(position, kind, us)
        if kind <= BISHOP:
            add(ledger, us, &terms.outpost[kind - KNIGHT], popcount(group & outposts))
        while group:
            square = pop_square(&group)
            attacks = attacks_of(kind, square, occupied)
            extend(reach, kind, attacks)
            reach.king_attackers += attacks & ring != 0
            add(ledger, us, &terms.mobility[(kind - KNIGHT) * 32 + popcount(attacks & safe)], 1)
            if kind == BISHOP:
                attacks = dark_squares() if dark_squares() & bit(square) else ~dark_squares()
                add(ledger, us, terms.bishop_pawns, popcount(pawns & attacks))
            elif kind == ROOK and not pawns & file_mask(file_of(square)):
                add(ledger, us, &terms.rook_file[not their_pawns & file_mask(file_of(square))], 1)


cdef inline int nearest_rank(int us, Bitboard pawns) noexcept nogil:
    if not pawns:
        return 0
    return own_rank_of(us, lowest_bit(pawns) if us == WHITE else highest_bit(pawns))


cdef inline void king_cover(Ledger* ledger, const Position* position, int us) noexcept nogil:
    cdef int king = king_square(position, us), centre = min(max(file_of(king), 1), 6), file, shelter, storm
    cdef Bitboard in_front = ~ahead_of(us ^ 1, 0xFFULL << (king & 56)), pawns
    for file in range(centre - 1, centre + 2):
        pawns = position.kinds[PAWN] & file_mask(file) & in_front
        shelter = nearest_rank(us, pawns & position.colours[us])
        storm = nearest_rank(us, pawns & position.colours[us ^ 1])
        add(ledger, us, &terms.king_shelter[8 * (file != file_of(king)) + shelter], 1)
        add(ledger, us, &terms.king_storm[8 * (shelter != 0 and storm == shelter + 1) + storm], 1)


cdef inline void king_danger(Ledger* ledger, const Position* position, int us, const Reach* reach) noexcept nogil:
    cdef const Reach* theirs = &reach[us ^ 1]
    cdef int king = king_square(position, us), has_queen = pieces_of(position, QUEEN, us ^ 1) != 0, kind
    cdef Bitboard weak = theirs.once & ~reach[us].twice & (~reach[us].once | reach[us].by_kind[KING])
    cdef Bitboard safe = ~position.colours[us ^ 1] & (~reach[us].once | weak & theirs.twice)
    cdef Bitboard checks[4]
    checks[0] = geometry.knight[king]
    checks[1] = bishop_attacks(king, occupancy(position))
    checks[2] = rook_attacks(king, occupancy(position))
    checks[3] = checks[1] | checks[2]
    add(ledger, us, &terms.king_attackers[8 * has_queen + min(theirs.king_attackers, 7)], 1)
    add(ledger, us, &terms.king_weak_squares[min(popcount(weak & geometry.king[king]), 7)], has_queen)
    for kind in range(KNIGHT, KING):
        add(ledger, us, &terms.safe_check[kind - KNIGHT], checks[kind - KNIGHT] & theirs.by_kind[kind] & safe != 0)


cdef inline void pawn_structure(Ledger* ledger, const Position* position, int us) noexcept nogil:
    cdef Bitboard pawns = pieces_of(position, PAWN, us), front = ahead_of(us, pawns)
    cdef Bitboard supported = pawns & pawn_cover(us, pawns), abreast = pawns & west(pawns)
    add(ledger, us, terms.doubled_pawn, popcount(pawns & front))
    add(ledger, us, terms.isolated_pawn, popcount(pawns & ~beside(front | ahead_of(us ^ 1, front))))
    while supported:
        add(ledger, us, &terms.supported_pawn[own_rank_of(us, pop_square(&supported))], 1)
    while abreast:
        add(ledger, us, &terms.pawn_phalanx[own_rank_of(us, pop_square(&abreast))], 1)


cdef inline void passed_pawns(Ledger* ledger, const Position* position, int us, const Reach* reach) noexcept nogil:
    cdef Bitboard pawns = pieces_of(position, PAWN, us), opposed = ahead_of(us ^ 1, pieces_of(position, PAWN, us ^ 1))
    cdef Bitboard passers = pawns & ~(opposed | beside(opposed) | ahead_of(us ^ 1, pawns))
    cdef int stop, rank, freedom
    while passers:
        stop = pop_square(&passers) + forward(us)
        rank = own_rank_of(us, stop) - 1
        freedom = 0 if occupancy(position) & bit(stop) else 1 if reach[us ^ 1].once & bit(stop) else 2
        add(ledger, us, &terms.passed_pawn[8 * freedom + rank], 1)
        add(ledger, us, &terms.passer_own_king[rank], king_distance(king_square(position, us), stop))
        add(ledger, us, &terms.passer_enemy_king[rank], king_distance(king_square(position, us ^ 1), stop))


cdef inline void threats(Ledger* ledger, const Position* position, int us, const Reach* reach) noexcept nogil:
    cdef const Reach* ours = &reach[us]
    cdef const Reach* theirs = &reach[us ^ 1]
    cdef Bitboard victims
    cdef Bitboard pushes = advance(us, pieces_of(position, PAWN, us)) & ~occupancy(position) & ~theirs.by_kind[PAWN]
    cdef int kind
    for kind in range(KING):
        victims = pieces_of(position, kind, us ^ 1)
        add(ledger, us, &terms.pawn_threat[kind], popcount(victims & ours.by_kind[PAWN]))
        add(ledger, us, &terms.minor_threat[kind], popcount(victims & (ours.by_kind[KNIGHT] | ours.by_kind[BISHOP])))
        add(ledger, us, &terms.rook_threat[kind], popcount(victims & ours.by_kind[ROOK]))
    victims = position.colours[us ^ 1] & ~position.kinds[KING]
    add(ledger, us, terms.hanging, popcount(victims & ours.once & ~theirs.once))
    add(ledger, us, terms.pawn_push_threat, popcount(pawn_cover(us, pushes) & non_pawns(position, us ^ 1)))


cdef inline void one_side(Ledger* ledger, const Position* position, int us, const Reach* reach) noexcept nogil:
    material_and_placement(ledger, position, us)
    king_cover(ledger, position, us)
    king_danger(ledger, position, us, reach)
    pawn_structure(ledger, position, us)
    passed_pawns(ledger, position, us, reach)
    threats(ledger, position, us, reach)


cdef inline void all_terms(Ledger* ledger, const Position* position) noexcept nogil:
    cdef Reach reach[2]
    piece_activity(ledger, position, WHITE, &reach[WHITE])
    piece_activity(ledger, position, BLACK, &reach[BLACK])
    one_side(ledger, position, WHITE, reach)
    one_side(ledger, position, BLACK, reach)
    add(ledger, position.turn, terms.tempo, 1)


cdef inline int phase_of(const Position* position) noexcept nogil:
    """FULL_PHASE with all non-pawn pieces on the board, and 0 with none."""
    cdef int minors = popcount(position.kinds[KNIGHT] | position.kinds[BISHOP])
    return min(minors + 2 * popcount(position.kinds[ROOK]) + 4 * popcount(position.kinds[QUEEN]), <int>FULL_PHASE)


cdef int terms_score(const Position* position) noexcept nogil:
    cdef Total total = Total(0)
    all_terms(&total, position)
    cdef int middlegame = <int16_t>total.sum, endgame = <int16_t>((<uint32_t>total.sum + 0x8000U) >> 16)
    cdef int phase = phase_of(position)
    cdef int score = (middlegame * phase + endgame * (FULL_PHASE - phase)) * winning_scale(position)
    score //= FULL_PHASE * FULL_SCALE
    return score if position.turn == WHITE else -score


cdef inline int general_score(Accumulators* accumulators, const Position* position, int ply) noexcept nogil:
    return network_score(accumulators, position, ply) if accumulators.weights else terms_score(position)


cdef inline int slope_score(const Position* position, int us) noexcept nogil:
    """Our advantage if we are the stronger side of an ending that has a score of its own, and otherwise 0."""
    if several(position.colours[us ^ 1]):
        return duel_score(bitbases, position, us)
    return bare_king_score(bitbases, position, us)


cdef int ending_score(Accumulators* accumulators, const Position* position, int ply) noexcept nogil:
    if king_is_stalemated(position):
        return 0
    cdef int slope = slope_score(position, position.turn) - slope_score(position, position.turn ^ 1)
    return slope or textbook_score(bitbases, position, general_score(accumulators, position, ply))


cdef int evaluate(Accumulators* accumulators, const Position* position, int ply) noexcept nogil:
    """By the network if the accumulators have one. The line that led here lies just before `position` in memory."""
    cdef int score
    if has_few_pieces(position):
        score = ending_score(accumulators, position, ply)
    else:
        score = general_score(accumulators, position, ply)
    return max(-MAX_EVALUATION, min(score, <int>MAX_EVALUATION))


cdef int within_known(const Position* position, int score) noexcept nogil:
    return held_to_bitbases(bitbases, position, score)


cdef Blend count_terms(const Position* position, int8_t* counts) noexcept nogil:
    """Fill in how often each weight applies to White, and after those to Black."""
    cdef Counts ledger
    ledger.counts[WHITE], ledger.counts[BLACK] = counts, counts + TERM_COUNT
    memset(counts, 0, 2 * TERM_COUNT)
    all_terms(&ledger, position)
    cdef float scale = <float>winning_scale(position) / (FULL_PHASE * FULL_SCALE)
    return Blend(phase_of(position) * scale, (FULL_PHASE - phase_of(position)) * scale)


def term_counts(Board board not None):
    """White's counts, Black's counts, and the shares of the middlegame and the endgame weights."""
    cdef bytearray counts = bytearray(2 * TERM_COUNT)
    cdef Blend blend = count_terms(board.now(), <int8_t*><char*>counts)
    numbers = list(counts)
    return numbers[:TERM_COUNT], numbers[TERM_COUNT:], blend.middlegame, blend.endgame


@cython.final
cdef class Evaluator:
    """The evaluation by a network, or by the terms without one. It keeps accumulators, so each thread needs its own."""

    def __cinit__(self, Network network=None):
        self.network = network
        if network is not None and not start_accumulators(&self.accumulators, &network.weights):
            raise MemoryError

    def __dealloc__(self):
        free_aligned(self.accumulators.sums)

    def score(self, Board board not None):
        """The static score for the side to move, in the search's own units."""
        return evaluate(&self.accumulators, board.now(), 0)


cdef void load_terms() except *:
    cdef int index, middlegame, endgame
    for index, (middlegame, endgame) in enumerate(TERM_WEIGHTS):
        (<Pair*>&terms)[index] = endgame * 0x10000 + middlegame


TERM_SIZES = {name: len(pairs) for name, pairs in (<object>terms).items()}
TERM_WEIGHTS = read_terms(TERM_SIZES)
load_terms()
