"""Where training games begin: a random opening, from the usual or a Chess960 array; an ending; a person's position."""

from libc.stdint cimport uint64_t

from engine.board._bitboards cimport pop_square
from engine.board._movegen cimport count_moves, legal_moves
from engine.board._position cimport (
    Position,
    attackers,
    clear_position,
    finish_setup,
    king_square,
    make_move,
    occupancy,
    pieces_of,
    place,
)
from engine.board.see cimport see_reaches, see_value
from engine.board.types cimport (
    BISHOP,
    KING,
    KNIGHT,
    MAX_MOVES,
    NO_KIND,
    NO_PIECE,
    PAWN,
    QUEEN,
    ROOK,
    Bitboard,
    Move,
    piece_of,
    seen_by,
)
from engine.native.system cimport highest_bit, lowest_bit
from zermelo.training.datagen.rng cimport below, between, chance


cdef enum:
    ENDING_PERCENT = 15  # of random starts
    FEWEST_RANDOM_PLIES = 4
    MOST_RANDOM_PLIES = 9
    SHUFFLED_PERCENT = 25  # start with the home ranks shuffled
    THINNED_PERCENT = 15  # start with pairs of pieces taken off
    THINNED_PIECE_PERCENT = 60
    THINNED_PAWN_PERCENT = 30
    RASH_PERCENT = 10  # of the random opening moves that lose more than a pawn are played all the same
    RESTART_PERCENT = 10
    UNLIKE_PERCENT = 35  # of an ending's pairs of pieces are of two kinds
    # The columns of a start: the six kinds' bitboards, White's, Black's, and then these
    CASTLING_COLUMN = 8
    TURN_COLUMN = 9
    START_COLUMNS = 10


cdef inline void set_out(uint64_t* seed, Position* position) noexcept nogil:
    cdef int[8] kinds = [ROOK, KNIGHT, BISHOP, QUEEN, KING, BISHOP, KNIGHT, ROOK]
    cdef bint shuffled = chance(seed, SHUFFLED_PERCENT), thinned = chance(seed, THINNED_PERCENT)
    cdef int colour, file, other
    cdef Bitboard rooks
    for file in range(8):
        if thinned and kinds[file] != KING and chance(seed, THINNED_PIECE_PERCENT):
            kinds[file] = NO_KIND
    clear_position(position)
    for colour in range(2):
        for file in range(8 if shuffled else 0):
            other = below(seed, file + 1)
            kinds[file], kinds[other] = kinds[other], kinds[file]
        for file in range(8):
            if kinds[file] != NO_KIND:
                place(position, piece_of(kinds[file], colour), seen_by(colour, file))
            # Pawns stay on the file of the kings, so that nobody starts in check.
            if not thinned or shuffled or file == 4 or chance(seed, 100 - THINNED_PAWN_PERCENT):
                place(position, piece_of(PAWN, colour), seen_by(colour, 8 + file))
        rooks = pieces_of(position, ROOK, colour)
        if rooks and (not shuffled or lowest_bit(rooks) < king_square(position, colour) < highest_bit(rooks)):
            position.castling_rooks |= rooks
    finish_setup(position)


cdef inline void random_opening(uint64_t* seed, Position* position) noexcept nogil:
    cdef Move moves[MAX_MOVES]
    cdef Move move
    cdef Position child
    cdef int plies = between(seed, FEWEST_RANDOM_PLIES, MOST_RANDOM_PLIES)
    set_out(seed, position)
    while plies:
        move = moves[below(seed, legal_moves(position, moves))]
        make_move(position, move, &child)
        if count_moves(&child) and (see_reaches(position, move, -see_value(PAWN)) or chance(seed, RASH_PERCENT)):
            position[0] = child
            plies -= 1
        elif chance(seed, RESTART_PERCENT):  # the way out of a position where no move will do
            set_out(seed, position)


cdef inline void drop(uint64_t* seed, Position* position, int kind, int colour) noexcept nogil:
    """Put a piece on an empty square, more likely near home."""
    cdef int square, first_rank = kind == PAWN
    while True:
        square = seen_by(colour, 8 * between(seed, first_rank, between(seed, 3, 7 - first_rank)) + below(seed, 8))
        if position.squares[square] == NO_PIECE:
            place(position, piece_of(kind, colour), square)
            return


cdef inline void random_ending(uint64_t* seed, Position* position) noexcept nogil:
    """Up to two pieces and six pawns a side, in about equal numbers."""
    cdef int colour, kind, pawns
    while True:
        clear_position(position)
        for _ in range(below(seed, 3)):
            kind = between(seed, KNIGHT, QUEEN)
            drop(seed, position, kind, 0)
            drop(seed, position, between(seed, PAWN, QUEEN) if chance(seed, UNLIKE_PERCENT) else kind, 1)
        pawns = below(seed, 5)
        for colour in range(2):
            drop(seed, position, KING, colour)
            for _ in range(pawns + below(seed, 3)):
                drop(seed, position, PAWN, colour)
        finish_setup(position)
        if not attackers(position, king_square(position, 1), occupancy(position)) & position.colours[0]:
            if count_moves(position):
                return


cdef inline void random_start(uint64_t* seed, Position* position) noexcept nogil:
    if chance(seed, ENDING_PERCENT):
        random_ending(seed, position)
    else:
        random_opening(seed, position)


cdef inline void write_start(uint64_t* start, const Position* position) noexcept nogil:
    cdef int column
    for column in range(CASTLING_COLUMN):
        start[column] = position.kinds[column] if column <= KING else position.colours[column - 6]
    start[CASTLING_COLUMN], start[TURN_COLUMN] = position.castling_rooks, position.turn


cdef inline void read_start(const uint64_t* start, Position* position) noexcept nogil:
    cdef Bitboard squares
    cdef int piece
    clear_position(position)
    for piece in range(NO_PIECE):
        squares = start[piece >> 1] & start[6 + (piece & 1)]
        while squares:
            place(position, piece, pop_square(&squares))
    position.castling_rooks, position.turn = start[CASTLING_COLUMN], <int>start[TURN_COLUMN]
    finish_setup(position)
