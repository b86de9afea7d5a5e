"""Whether the side to move can mate at once, found without generating its moves. The mate solver spends its time here.

A mating move checks the king and covers each of its flight squares, so few targets are left to be tried.
"""

from engine.board._bitboards cimport advance, attacks_of, geometry, own_rank, pawn_cover, pop_square
from engine.board._movegen cimport count_moves, is_legal, legal_moves
from engine.board._position cimport (
    Position,
    diagonal_sliders,
    king_square,
    make_unhashed_move,
    occupancy,
    pieces_of,
    straight_sliders,
)
from engine.board.types cimport (
    BISHOP,
    CASTLING,
    EN_PASSANT,
    KNIGHT,
    MAX_MOVES,
    NO_SQUARE,
    PAWN,
    PLAIN,
    PROMOTION,
    QUEEN,
    Bitboard,
    Move,
    bit,
    flag_of,
    kind_of,
    move_of,
)


cdef struct Net:  # what a piece that leaves its square has to attack from its target
    Bitboard duties  # the enemy king and its flight squares, less those that the piece's leaving uncovers an attack on
    Bitboard occupied  # without that king and that piece


cdef inline bint move_mates(const Position* position, Move move) noexcept nogil:
    cdef Position after
    if not is_legal(position, move):
        return False
    make_unhashed_move(position, move, &after)
    return after.checkers != 0 and count_moves(&after) == 0


cdef inline bint piece_mates(
    const Position* position, Net net, int origin, Bitboard targets, int kind, int flag
) noexcept nogil:
    """Whether the piece mates by going to one of the targets, where it is of this kind."""
    cdef int square
    while net.duties and targets:
        square = pop_square(&net.duties)
        targets &= geometry.pawn[position.turn ^ 1][square] if kind == PAWN else attacks_of(kind, square, net.occupied)
    while targets:
        if move_mates(position, move_of(origin, pop_square(&targets), flag)):
            return True
    return False


cdef inline bint pawn_mates(const Position* position, Net net, int origin) noexcept nogil:
    cdef int us = position.turn
    cdef Bitboard empty = ~occupancy(position), targets = advance(us, bit(origin)) & empty
    targets |= advance(us, targets & own_rank(us, 2)) & empty | geometry.pawn[us][origin] & position.colours[us ^ 1]
    if not targets & own_rank(us, 7):
        return piece_mates(position, net, origin, targets, PAWN, PLAIN)
    # Where a new rook or bishop mates, a queen does too.
    return (
        piece_mates(position, net, origin, targets, QUEEN, PROMOTION + QUEEN)
        or piece_mates(position, net, origin, targets, KNIGHT, PROMOTION + KNIGHT)
    )


cdef inline bint double_move_mates(const Position* position) noexcept nogil:
    """Castling and en passant empty two squares, so they are simply tried."""
    cdef Move moves[MAX_MOVES]
    cdef int index
    if position.en_passant == NO_SQUARE and not position.castling_rooks & position.colours[position.turn]:
        return False
    for index in range(legal_moves(position, moves)):
        if flag_of(moves[index]) in (CASTLING, EN_PASSANT) and move_mates(position, moves[index]):
            return True
    return False


cdef inline bint mates_in_one(const Position* position) noexcept nogil:
    cdef int us = position.turn, king = king_square(position, us ^ 1), square, kind, behind
    cdef Bitboard ours = position.colours[us], occupied = occupancy(position) ^ bit(king)
    cdef Bitboard covered = pawn_cover(us, pieces_of(position, PAWN, us)), group, rays
    cdef Bitboard reach[64]
    cdef Bitboard blockers = 0  # our pieces that stand in the way of our sliders
    group = ours & ~position.kinds[PAWN]
    while group:
        square = pop_square(&group)
        kind = kind_of(position.squares[square])
        reach[square] = attacks_of(kind, square, occupied)
        covered |= reach[square]
        blockers |= reach[square] if BISHOP <= kind <= QUEEN else 0
    cdef Bitboard duties = bit(king) | geometry.king[king] & ~position.colours[us ^ 1] & ~covered
    cdef Net net
    group = ours
    while group:
        square = pop_square(&group)
        kind = kind_of(position.squares[square])
        net = Net(duties, occupied ^ bit(square))
        if blockers & bit(square):
            rays = ours & (
                geometry.diagonals[square] & diagonal_sliders(position)
                | geometry.straights[square] & straight_sliders(position)
            )
            while rays:
                behind = pop_square(&rays)
                if reach[behind] & bit(square) and geometry.line[behind][square] & duties:
                    net.duties &= ~attacks_of(kind_of(position.squares[behind]), behind, net.occupied)
        if kind == PAWN:
            if pawn_mates(position, net, square):
                return True
        elif piece_mates(position, net, square, reach[square] & ~ours, kind, PLAIN):
            return True
    return double_move_mates(position)
