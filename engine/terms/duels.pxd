"""One piece against a lesser piece or a pawn. Material says nothing here, and the kings' squares decide.

Where a rule can only count, it gives a margin, in tenths of a move: the win is likelier than not above zero. A search
would hide behind the edge of a yes or no, whereas a margin leads it to the positions that settle the matter.
"""

from engine.board._bitboards cimport attacks_of, dark_squares, geometry, pop_square
from engine.board._position cimport Position, king_square, occupancy
from engine.board.types cimport BLACK, KING, KNIGHT, PAWN, QUEEN, ROOK, Bitboard, bit, file_of, kind_of, rank_of
from engine.native.system cimport lowest_bit, popcount
from engine.terms.bare_king cimport squeeze
from engine.terms.squares cimport ahead_of, around, king_distance, remoteness, turning


cdef enum:
    DUEL_PIECES = 4
    QUEEN_WIN = 1000
    PER_STEP_TO_PAWN = 8
    IN_THE_BALANCE = 280  # the score for no margin, and half of that for the widest
    CLEAR_MARGIN = 12  # which is halfway from there to either end

cdef enum:
    C2 = 10
    D2 = 11
    E2 = 12
    B3 = 17

cdef struct Race:  # a piece against a pawn, turned so that the pawn runs down one of the files a to d
    int king
    int piece
    int pawn
    int escort  # the pawn's king
    int queening
    bint our_move  # the piece's side is ours


cdef inline Race race_of(const Position* position, int us, int piece, int pawn) noexcept nogil:
    cdef int turned = turning(us, pawn), king = king_square(position, us), escort = king_square(position, us ^ 1)
    pawn ^= turned
    return Race(king ^ turned, piece ^ turned, pawn, escort ^ turned, file_of(pawn), position.turn == us)


cdef inline int score_of_margin(int margin) noexcept nogil:
    return IN_THE_BALANCE + IN_THE_BALANCE * margin // (abs(margin) + CLEAR_MARGIN)


cdef inline bint king_helps_queen(Race race) noexcept nogil:
    """Whether our king is near enough to win the pawn, or to mate as it queens."""
    if race.queening == 0:
        return min(king_distance(race.king, B3), king_distance(race.king, C2)) <= 2
    if file_of(race.escort) < race.queening or (race.escort == race.queening and not race.our_move):
        return min(king_distance(race.king, B3), king_distance(race.king, D2)) <= 1
    # On the long side the escort must step in front of its pawn to reach the corner, which gives us a move.
    return min(king_distance(race.king, B3), king_distance(race.king, E2)) <= 2


cdef inline bint holds_against_queen(Race race) noexcept nogil:
    """A rook's or bishop's pawn on the seventh draws by stalemate, if the queen cannot get in front of it."""
    cdef Bitboard posts  # where the escort holds with us to move
    if race.queening == 0:
        posts = 0x0607  # a1 to c1, b2 and c2
    elif race.queening == 2:
        posts = 0x071B1F  # a1 to e1, a2 to e2, and a3 to c3
    else:
        return False
    cdef Bitboard reach = attacks_of(QUEEN, race.piece, bit(race.pawn) | bit(race.king))
    if king_helps_queen(race):
        return False
    if rank_of(race.pawn) == 2 and not race.our_move:
        return posts & bit(race.escort) != 0 and king_distance(race.escort, race.pawn - 8) == 1
    if rank_of(race.pawn) > 1:
        return False
    if not race.our_move:  # or a step to one on the first two ranks, if the queen allows it
        posts |= around(posts & 0xFFFF & ~reach)
    if king_distance(race.escort, race.queening) > 1:
        if race.piece == race.queening or (race.our_move and reach & bit(race.queening)):
            return False
    return posts & bit(race.escort) != 0


cdef inline int queen_against_pawn(Race race) noexcept nogil:
    cdef int closeness = PER_STEP_TO_PAWN * (8 - king_distance(race.king, race.pawn))
    return closeness if holds_against_queen(race) else QUEEN_WIN + closeness


cdef inline int rook_against_pawn(Race race) noexcept nogil:
    """A race of the kings to the queening square, in which the escort must also find the moves for its pawn."""
    cdef int theirs = rank_of(race.pawn) + king_distance(race.escort, race.queening)
    cdef int margin = 10 * (theirs - king_distance(race.king, race.queening) + race.our_move) - 7
    # The rook takes a pawn that has run ahead of its escort, or whose escort it cuts off on the fifth rank.
    margin += 15 * max(king_distance(race.escort, race.pawn) + race.our_move - 2, 0)
    margin += 20 * (rank_of(race.escort) + race.our_move > 5)
    # An escort in front of its pawn has a move to lose, and a rook on the pawn's file has one less to make.
    margin += 12 * (race.escort == race.pawn - 8) + 10 * (file_of(race.piece) == race.queening)
    # Shouldering: the escort keeps off a king that comes from its own side of the pawn.
    if (file_of(race.king) - race.queening) * (file_of(race.escort) - race.queening) > 0:
        margin -= 10 * (rank_of(race.escort) <= rank_of(race.king))
    return score_of_margin(margin - 2 * king_distance(race.king, race.pawn))


cdef inline int rook_against_knight(int king, int rook, int prey, int knight, bint our_move) noexcept nogil:
    """A draw while the knight can rejoin its king. With our king between the two, it is hunted down."""
    cdef Bitboard by_king = geometry.king[king], by_rook = attacks_of(ROOK, rook, bit(king) | bit(prey))
    cdef Bitboard unsafe = (by_king | by_rook) & ~geometry.king[prey] | by_king & by_rook | bit(prey)
    cdef Bitboard flights = geometry.knight[knight] & ~unsafe
    cdef int margin = 20 * our_move - 6 * min(popcount(flights), 3) - 18, way_home = 7
    while flights:
        way_home = min(way_home, king_distance(pop_square(&flights), prey))
    cdef int off_middle = max(  # in half squares
        abs(2 * file_of(king) - file_of(prey) - file_of(knight)),
        abs(2 * rank_of(king) - rank_of(prey) - rank_of(knight)),
    )
    return score_of_margin(margin + 7 * way_home - 5 * off_middle + 6 * remoteness(prey) - 3 * remoteness(king))


cdef inline int rook_against_bishop(int king, int prey, int bishop) noexcept nogil:
    """A draw, unless the king is caught near a corner of its bishop's colour."""
    cdef int file = file_of(prey), rank = rank_of(prey)
    cdef int danger = abs(file + rank - 7 if bit(bishop) & dark_squares() else file - rank)
    cdef int margin = 4 * remoteness(prey) + 2 * danger - 8 * king_distance(king, prey) - 45
    if king_distance(king, prey) == 2 and danger >= 6:  # in that corner, or beside it
        margin += 35 if danger == 7 else 18
    return score_of_margin(margin)


cdef inline int pawn_against_knight(Race race) noexcept nogil:
    """For the pawn's side: it must outrun both the king and the knight, which is clumsiest beside a rook's pawn."""
    cdef Bitboard knight_moves = geometry.knight[race.piece]
    cdef Bitboard posts = geometry.knight[race.queening] | geometry.knight[race.queening + 8]
    cdef int steps = rank_of(race.pawn)
    cdef int lead = min(king_distance(race.king, race.queening) - race.our_move - steps, 2)
    cdef int margin = 11 * lead - 22 * steps - 24 * race.our_move + 15 * (race.queening == 0)
    margin += (30 if knight_moves & posts else 52) - 2 * king_distance(race.escort, race.queening)
    if ahead_of(BLACK, bit(race.pawn)) & (knight_moves | bit(race.piece) | bit(race.king)):
        margin = min(margin, 0) - 40
    return score_of_margin(margin)


cdef inline int duel_score(const Position* position, int us) noexcept nogil:
    """Our advantage if we are the side that may win such an ending, and otherwise 0."""
    cdef Bitboard ours = position.colours[us] & ~position.kinds[KING]
    if popcount(occupancy(position)) != DUEL_PIECES or popcount(ours) != 1:
        return 0
    cdef int piece = lowest_bit(ours), other = lowest_bit(position.colours[us ^ 1] & ~position.kinds[KING])
    cdef int kind = kind_of(position.squares[piece]), against = kind_of(position.squares[other])
    cdef int king = king_square(position, us), prey = king_square(position, us ^ 1)
    if kind == PAWN and against == KNIGHT:
        return pawn_against_knight(race_of(position, us ^ 1, other, piece))
    if kind < ROOK or kind <= against:
        return 0
    if against == PAWN:
        if kind == QUEEN:
            return queen_against_pawn(race_of(position, us, piece, other))
        return rook_against_pawn(race_of(position, us, piece, other))
    if kind == QUEEN:
        return QUEEN_WIN + squeeze(position, us)
    if against == KNIGHT:
        return rook_against_knight(king, piece, prey, other, position.turn == us)
    return rook_against_bishop(king, prey, other)
