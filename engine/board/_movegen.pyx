"""Legal moves. One generator, specialised at compile time by the colour and by what becomes of the moves."""

from engine.board._bitboards cimport (
    advance,
    attacks_of,
    bishop_attacks,
    east,
    geometry,
    own_rank,
    pawn_cover,
    pop_square,
    rook_attacks,
    several,
    west,
)
from engine.board._position cimport (
    attackers,
    castled_king_square,
    castled_rook_square,
    diagonal_sliders,
    en_passant_is_legal,
    king_square,
    pieces_of,
    occupancy,
    straight_sliders,
)
from engine.board.types cimport (
    BISHOP,
    BLACK,
    CASTLING,
    EN_PASSANT,
    KING,
    KNIGHT,
    MAX_MOVES,
    NO_SQUARE,
    PAWN,
    PLAIN,
    PROMOTION,
    QUEEN,
    ROOK,
    WHITE,
    bit,
    flag_of,
    forward,
    kind_of,
    move_of,
    origin_of,
    target_of,
)
from engine.native.system cimport lowest_bit, popcount


cdef struct Noisy:  # stores captures and promotions to a queen
    Move* end

cdef struct Quiet:  # stores all the others
    Move* end

cdef struct Tally:  # counts every move and stores none
    int count

ctypedef fused Sink:
    Noisy
    Quiet
    Tally

cdef struct White:
    char unused

cdef struct Black:
    char unused

ctypedef fused Side:
    White
    Black


cdef inline int colour(const Side* _side) noexcept nogil:
    if Side is White:
        return WHITE
    else:
        return BLACK


cdef inline void emit_one(Sink* sink, Move move) noexcept nogil:
    if Sink is Tally:
        sink.count += 1
    else:
        sink.end[0] = move
        sink.end += 1


cdef inline void emit(Sink* sink, int origin, Bitboard targets) noexcept nogil:
    if Sink is Tally:
        sink.count += popcount(targets)
    else:
        while targets:
            emit_one(sink, move_of(origin, pop_square(&targets), PLAIN))


cdef inline void emit_pawns(Sink* sink, Bitboard targets, int stride, int flag) noexcept nogil:
    cdef int target
    if Sink is Tally:
        sink.count += popcount(targets)
    else:
        while targets:
            target = pop_square(&targets)
            emit_one(sink, move_of(target - stride, target, flag))


cdef inline void emit_promotions(Sink* sink, Bitboard targets, int stride) noexcept nogil:
    cdef int kind
    if Sink is not Quiet:
        emit_pawns(sink, targets, stride, PROMOTION + QUEEN)
    if Sink is not Noisy:
        for kind in range(KNIGHT, QUEEN):
            emit_pawns(sink, targets, stride, PROMOTION + kind)


cdef inline Bitboard threats_to(const Side* side, const Position* position, Bitboard* by_lesser) noexcept nogil:
    """Every square that the other side attacks. Unless `by_lesser` is NULL, fill it as `find_threats` says."""
    cdef int them = colour(side) ^ 1
    cdef Bitboard theirs = position.colours[them], group
    # Sliders see through our king, who cannot escape a check by stepping back along its line.
    cdef Bitboard occupied = occupancy(position) ^ pieces_of(position, KING, colour(side))
    cdef Bitboard by_pawns = pawn_cover(them, pieces_of(position, PAWN, them)), by_minors = by_pawns, threatened
    group = position.kinds[KNIGHT] & theirs
    while group:
        by_minors |= geometry.knight[pop_square(&group)]
    group = position.kinds[BISHOP] & theirs
    while group:
        by_minors |= bishop_attacks(pop_square(&group), occupied)
    threatened, group = by_minors, position.kinds[ROOK] & theirs
    while group:
        threatened |= rook_attacks(pop_square(&group), occupied)
    if by_lesser:
        by_lesser[PAWN] = by_lesser[KING] = 0
        by_lesser[KNIGHT] = by_lesser[BISHOP] = by_pawns
        by_lesser[ROOK], by_lesser[QUEEN] = by_minors, threatened
    group = position.kinds[QUEEN] & theirs
    while group:
        threatened |= attacks_of(QUEEN, pop_square(&group), occupied)
    return threatened | geometry.king[king_square(position, them)]


cdef inline void pawn_moves(
    const Side* side, Sink* sink, const Position* position, int king, Bitboard allowed
) noexcept nogil:
    cdef int us = colour(side), up = forward(us), origin
    cdef Bitboard pawns = pieces_of(position, PAWN, us), empty = ~occupancy(position), last_rank = own_rank(us, 7)
    cdef Bitboard free = pawns & ~position.pinned, pinned = pawns & position.pinned, line
    cdef Bitboard pushed = advance(us, free), to_west = west(pushed), to_east = east(pushed)
    while pinned:
        origin = pop_square(&pinned)
        line = geometry.line[king][origin]
        pushed |= bit(origin + up) & line
        to_west |= west(bit(origin + up)) & line
        to_east |= east(bit(origin + up)) & line
    pushed &= empty
    to_west &= position.colours[us ^ 1] & allowed
    to_east &= position.colours[us ^ 1] & allowed

    if Sink is not Noisy:
        emit_pawns(sink, pushed & allowed & ~last_rank, up, PLAIN)
        emit_pawns(sink, advance(us, pushed & own_rank(us, 2)) & empty & allowed, 2 * up, PLAIN)
    if Sink is not Quiet:
        emit_pawns(sink, to_west & ~last_rank, up - 1, PLAIN)
        emit_pawns(sink, to_east & ~last_rank, up + 1, PLAIN)
        if position.en_passant != NO_SQUARE:
            free = geometry.pawn[us ^ 1][position.en_passant] & pawns
            while free:
                origin = pop_square(&free)
                if en_passant_is_legal(position, origin, position.en_passant):
                    emit_one(sink, move_of(origin, position.en_passant, EN_PASSANT))
    if pawns & own_rank(us, 6):
        emit_promotions(sink, pushed & allowed & last_rank, up)
        emit_promotions(sink, to_west & last_rank, up - 1)
        emit_promotions(sink, to_east & last_rank, up + 1)


cdef inline void piece_moves(
    const Side* side, Sink* sink, const Position* position, int king, Bitboard targets
) noexcept nogil:
    cdef Bitboard occupied = occupancy(position), free = position.colours[colour(side)] & ~position.pinned, group
    cdef int origin
    group = position.kinds[KNIGHT] & free
    while group:
        origin = pop_square(&group)
        emit(sink, origin, geometry.knight[origin] & targets)
    group = diagonal_sliders(position) & free
    while group:
        origin = pop_square(&group)
        emit(sink, origin, bishop_attacks(origin, occupied) & targets)
    group = straight_sliders(position) & free
    while group:
        origin = pop_square(&group)
        emit(sink, origin, rook_attacks(origin, occupied) & targets)
    group = position.pinned & (diagonal_sliders(position) | straight_sliders(position))
    while group:
        origin = pop_square(&group)
        emit(
            sink,
            origin,
            attacks_of(kind_of(position.squares[origin]), origin, occupied) & geometry.line[king][origin] & targets,
        )


cdef inline void castling_moves(
    const Side* side, Sink* sink, const Position* position, int king, Bitboard threatened
) noexcept nogil:
    # In Chess960 the rook itself may be what shields the king.
    cdef Bitboard rooks = position.castling_rooks & own_rank(colour(side), 0) & ~position.pinned, walk, needed
    cdef int rook, king_end, rook_end
    while rooks:
        rook = pop_square(&rooks)
        king_end = castled_king_square(king, rook)
        rook_end = castled_rook_square(king, rook)
        walk = geometry.between[king][king_end] | bit(king_end)
        needed = (walk | geometry.between[rook][rook_end] | bit(rook_end)) & ~(bit(king) | bit(rook))
        if not (needed & occupancy(position) | walk & threatened):
            emit_one(sink, move_of(king, rook, CASTLING))


cdef inline Bitboard check_answers(const Position* position, int king) noexcept nogil:
    """Where a piece other than the king may go: anywhere, or in check only onto the checker or into its way."""
    if not position.checkers:
        return ~<Bitboard>0
    if several(position.checkers):
        return 0
    return position.checkers | geometry.between[king][lowest_bit(position.checkers)]


cdef inline bint king_may_enter(const Position* position, int king, int square) noexcept nogil:
    return not attackers(position, square, occupancy(position) ^ bit(king)) & position.colours[position.turn ^ 1]


cdef inline void generate(const Side* side, Sink* sink, const Position* position, Bitboard threatened) noexcept nogil:
    cdef int us = colour(side), king = king_square(position, us), square
    cdef Bitboard allowed = check_answers(position, king), targets, steps
    if Sink is Noisy:
        targets = position.colours[us ^ 1]
    elif Sink is Quiet:
        targets = ~occupancy(position)
    else:
        targets = ~position.colours[us]

    pawn_moves(side, sink, position, king, allowed)
    piece_moves(side, sink, position, king, targets & allowed)

    steps = geometry.king[king] & targets
    if Sink is Noisy:  # a king seldom has a capture, so asking square by square is cheaper than mapping all threats
        while steps:
            square = pop_square(&steps)
            if king_may_enter(position, king, square):
                emit_one(sink, move_of(king, square, PLAIN))
    else:
        if Sink is Tally:
            if not steps and not position.castling_rooks & geometry.king[king]:
                return
            threatened = threats_to(side, position, NULL)
        emit(sink, king, steps & ~threatened)
        if not position.checkers:
            castling_moves(side, sink, position, king, threatened)


cdef inline void generate_for_turn(Sink* sink, const Position* position, Bitboard threatened) noexcept nogil:
    if position.turn == WHITE:
        generate(<const White*>NULL, sink, position, threatened)
    else:
        generate(<const Black*>NULL, sink, position, threatened)


cdef Bitboard find_threats(const Position* position, Bitboard* by_lesser) noexcept nogil:
    """Every square that the side not to move attacks. `by_lesser` gets, by kind, those that a cheaper piece attacks."""
    if position.turn == WHITE:
        return threats_to(<const White*>NULL, position, by_lesser)
    return threats_to(<const Black*>NULL, position, by_lesser)


cdef int noisy_moves(const Position* position, Move* moves) noexcept nogil:
    cdef Noisy sink = Noisy(moves)
    generate_for_turn(&sink, position, 0)
    return <int>(sink.end - moves)


cdef int quiet_moves(const Position* position, Bitboard threatened, Move* moves) noexcept nogil:
    cdef Quiet sink = Quiet(moves)
    generate_for_turn(&sink, position, threatened)
    return <int>(sink.end - moves)


cdef int legal_moves(const Position* position, Move* moves) noexcept nogil:
    cdef int count = noisy_moves(position, moves)
    return count + quiet_moves(position, find_threats(position, NULL), moves + count)


cdef int count_moves(const Position* position) noexcept nogil:
    cdef Tally sink = Tally(0)
    generate_for_turn(&sink, position, 0)
    return sink.count


cdef bint is_generated(const Position* position, Move move) noexcept nogil:
    cdef Move moves[MAX_MOVES]
    cdef int index
    for index in range(legal_moves(position, moves)):
        if moves[index] == move:
            return True
    return False


cdef bint is_legal(const Position* position, Move move) noexcept nogil:
    """Judge any 16 bits: a killer or a move from the table may belong to another position."""
    cdef int us = position.turn, origin = origin_of(move), target = target_of(move), king = king_square(position, us)
    cdef int kind = kind_of(position.squares[origin])
    cdef Bitboard occupied = occupancy(position), reach
    if not position.colours[us] & bit(origin):
        return False
    if flag_of(move) != PLAIN:  # rare enough for the slow way
        return (kind == PAWN or kind == KING) and is_generated(position, move)
    if kind == PAWN:
        reach = advance(us, bit(origin)) & ~occupied
        reach |= advance(us, reach & own_rank(us, 2)) & ~occupied
        reach = (reach | geometry.pawn[us][origin] & occupied) & ~own_rank(us, 7)
    else:
        reach = attacks_of(kind, origin, occupied)
    if not reach & ~position.colours[us] & bit(target):
        return False
    if kind == KING:
        return king_may_enter(position, king, target)
    if position.pinned & bit(origin) and not geometry.line[king][origin] & bit(target):
        return False
    return check_answers(position, king) & bit(target) != 0
