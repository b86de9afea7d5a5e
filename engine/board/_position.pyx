"""A position, its hash keys, and how a move changes them."""

from libc.stdint cimport uint64_t
from libc.string cimport memset

from engine.board._bitboards cimport own_rank
from engine.board.types cimport (
    NO_SQUARE,
    bit,
    colour_of,
    file_of,
    forward,
    is_promotion,
    next_random,
    piece_of,
    promoted_kind,
)


# Perft has no use for keys. Specialising on these two types gives it the same code with the hashing compiled out.
cdef struct Hashed:
    char unused

cdef struct Unhashed:
    char unused

ctypedef fused Hashing:
    Hashed
    Unhashed

cdef Zobrist zobrist


cdef void fill_zobrist() noexcept nogil:
    cdef uint64_t seed = 1913  # the year of Zermelo's theorem
    cdef Key* keys = <Key*>&zobrist
    cdef size_t index
    for index in range(sizeof(Zobrist) // sizeof(Key)):
        keys[index] = next_random(&seed)


fill_zobrist()


cdef inline void toggle(const Hashing* _mode, Position* position, int piece, int square) noexcept nogil:
    """Put a piece on the bitboards and in the keys, or take it off."""
    cdef Key key, pawn_part
    position.kinds[kind_of(piece)] ^= bit(square)
    position.colours[colour_of(piece)] ^= bit(square)
    if Hashing is Hashed:
        key = zobrist.pieces[piece][square]
        pawn_part = key if kind_of(piece) == PAWN else 0
        position.key ^= key
        position.pawn_key ^= pawn_part
        position.piece_keys[colour_of(piece)] ^= <uint32_t>(key ^ pawn_part)


cdef inline void put(const Hashing* mode, Position* position, int piece, int square) noexcept nogil:
    toggle(mode, position, piece, square)
    position.squares[square] = piece


cdef inline void lift(const Hashing* mode, Position* position, int piece, int square) noexcept nogil:
    toggle(mode, position, piece, square)
    position.squares[square] = NO_PIECE


cdef inline void find_checks_and_pins(Position* position) noexcept nogil:
    cdef int us = position.turn, king = king_square(position, us), sniper
    cdef Bitboard theirs = position.colours[us ^ 1], occupied = occupancy(position), between, pinned = 0
    cdef Bitboard checkers = theirs & (
        geometry.pawn[us][king] & position.kinds[PAWN] | geometry.knight[king] & position.kinds[KNIGHT]
    )
    cdef Bitboard snipers = theirs & (
        geometry.diagonals[king] & diagonal_sliders(position) | geometry.straights[king] & straight_sliders(position)
    )
    while snipers:
        sniper = pop_square(&snipers)
        between = geometry.between[king][sniper] & occupied
        checkers |= 0 if between else bit(sniper)
        pinned |= 0 if several(between) else between
    position.checkers = checkers
    position.pinned = pinned & ~theirs


cdef bint en_passant_is_legal(const Position* position, int origin, int target) noexcept nogil:
    """Two pieces leave one rank at once, which no pin shows, so play it out on the occupancy."""
    cdef int us = position.turn
    cdef Bitboard occupied = occupancy(position) ^ bit(origin) ^ bit(target) ^ bit(target - forward(us))
    return not attackers(position, king_square(position, us), occupied) & occupied & position.colours[us ^ 1]


cdef void offer_en_passant(Position* position, int target) noexcept nogil:
    """Record the square only when the capture is legal, so that equal positions get equal keys."""
    cdef Bitboard capturers = geometry.pawn[position.turn ^ 1][target] & pieces_of(position, PAWN, position.turn)
    while capturers:
        if en_passant_is_legal(position, pop_square(&capturers), target):
            position.en_passant = target
            position.key ^= zobrist.en_passant[file_of(target)]
            return


cdef inline void hash_castling_rooks(Position* position, Bitboard rooks) noexcept nogil:
    while rooks:
        position.key ^= zobrist.castling_rook[pop_square(&rooks)]


cdef inline void pass_turn(const Position* before, Position* after) noexcept nogil:
    after[0] = before[0]
    after.turn = before.turn ^ 1
    after.key ^= zobrist.black_to_move
    after.halfmove_clock += 1
    after.reversible += 1
    if before.en_passant != NO_SQUARE:
        after.key ^= zobrist.en_passant[file_of(before.en_passant)]
        after.en_passant = NO_SQUARE


cdef inline void play(const Hashing* mode, const Position* before, Move move, Position* after) noexcept nogil:
    cdef int us = before.turn, origin = origin_of(move), target = target_of(move)
    cdef int piece = before.squares[origin], victim = before.squares[target]
    cdef Bitboard lost_rights = bit(origin) | bit(target) | (own_rank(us, 0) if kind_of(piece) == KING else 0)
    pass_turn(before, after)
    lift(mode, after, piece, origin)

    if flag_of(move) == CASTLING:
        lift(mode, after, victim, target)
        put(mode, after, piece, castled_king_square(origin, target))
        put(mode, after, victim, castled_rook_square(origin, target))
    else:
        if victim != NO_PIECE:
            toggle(mode, after, victim, target)
            after.halfmove_clock = after.reversible = 0
        put(mode, after, piece_of(promoted_kind(move), us) if is_promotion(move) else piece, target)
        if kind_of(piece) == PAWN:
            after.halfmove_clock = after.reversible = 0
            if flag_of(move) == EN_PASSANT:
                lift(mode, after, piece ^ 1, target - forward(us))
            elif origin ^ target == 16 and geometry.pawn[us][target ^ 8] & pieces_of(before, PAWN, us ^ 1):
                offer_en_passant(after, target ^ 8)

    lost_rights &= before.castling_rooks
    after.castling_rooks ^= lost_rights
    if Hashing is Hashed:
        hash_castling_rooks(after, lost_rights)
    find_checks_and_pins(after)


cdef void make_move(const Position* before, Move move, Position* after) noexcept nogil:
    """Write the position after a legal move. `after` must not be `before`."""
    play(<const Hashed*>NULL, before, move, after)


cdef void make_unhashed_move(const Position* before, Move move, Position* after) noexcept nogil:
    """As `make_move`, but the keys come out meaningless."""
    play(<const Unhashed*>NULL, before, move, after)


cdef void make_null_move(const Position* before, Position* after) noexcept nogil:
    pass_turn(before, after)
    after.reversible = 0  # a line with a pass in it repeats nothing
    find_checks_and_pins(after)


cdef void clear_position(Position* position) noexcept nogil:
    memset(position, 0, sizeof(Position))
    memset(position.squares, NO_PIECE, 64)
    position.en_passant = NO_SQUARE


cdef void place(Position* position, int piece, int square) noexcept nogil:
    put(<const Hashed*>NULL, position, piece, square)


cdef void finish_setup(Position* position) noexcept nogil:
    """Complete a position whose pieces, turn, castling rooks and en passant square have been entered."""
    cdef int target = position.en_passant
    if position.turn == BLACK:
        position.key ^= zobrist.black_to_move
    hash_castling_rooks(position, position.castling_rooks)
    position.en_passant = NO_SQUARE
    if target != NO_SQUARE:
        offer_en_passant(position, target)
    find_checks_and_pins(position)
