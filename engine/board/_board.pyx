"""A game as Python sees it. All checking happens here, at the border, so that the core can trust what it is given."""

from cpython.mem cimport PyMem_Free, PyMem_Realloc
from libc.string cimport memcpy

from engine.board._bitboards cimport own_rank, pop_square, rank_mask, several
from engine.board._movegen cimport count_moves, is_legal, legal_moves
from engine.board._notation cimport MAX_FEN_LENGTH, MAX_MOVE_LENGTH, read_move, write_fen, write_move
from engine.board._position cimport (
    attackers,
    clear_position,
    finish_setup,
    is_insufficient_material,
    is_noisy,
    king_square,
    make_move,
    make_null_move,
    pieces_of,
    occupancy,
    place,
)
from engine.board.see cimport see_reaches
from engine.board.types cimport (
    BLACK,
    FIFTY_MOVES,
    KING,
    MAX_MOVES,
    NO_MOVE,
    NO_SQUARE,
    PAWN,
    ROOK,
    WHITE,
    Bitboard,
    bit,
    forward,
    piece_of,
)
from engine.native.system cimport lowest_bit, popcount

from engine.board.fen import MAX_COUNTER, PositionError, Setup
from engine.errors import quoted

START_FEN = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"
FIFTY_MOVE_PLIES = FIFTY_MOVES
MAX_GAME_PLIES = 40_000  # twice what a file may hold, so that any game that is read can be played on

cdef tuple COLOUR_NAMES = ("White", "Black")

cdef enum:
    MOST_PIECES = 16


cdef void place_pieces(Position* position, const uint64_t* boards) except *:
    cdef int kind, colour
    cdef Bitboard group
    for kind in range(6):
        for colour in range(2):
            group = boards[kind] & boards[6 + colour]
            if group & occupancy(position):
                raise PositionError("two pieces stand on one square")
            while group:
                place(position, piece_of(kind, colour), pop_square(&group))


cdef void check_pieces(const Position* position) except *:
    cdef int colour, kings, waiting = position.turn ^ 1
    for colour in range(2):
        kings = popcount(pieces_of(position, KING, colour))
        if kings != 1:
            raise PositionError(f"{COLOUR_NAMES[colour]} has {f'{kings} kings' if kings else 'no king'}")
        if popcount(position.colours[colour]) > MOST_PIECES:
            raise PositionError(f"{COLOUR_NAMES[colour]} has more than {<int>MOST_PIECES} pieces")
    if position.kinds[PAWN] & (rank_mask(0) | rank_mask(7)):
        raise PositionError("a pawn stands on the first or last rank")
    if attackers(position, king_square(position, waiting), occupancy(position)) & position.colours[position.turn]:
        raise PositionError(f"{COLOUR_NAMES[waiting]} is in check but is not to move")


cdef Bitboard possible_castling(const Position* position, Bitboard claimed) noexcept:
    """The claimed rooks that share the home rank with their king, at most one on each side of him."""
    cdef Bitboard kept = 0, rooks, king, left, right
    cdef int colour
    for colour in range(2):
        king = pieces_of(position, KING, colour) & own_rank(colour, 0)
        rooks = claimed & pieces_of(position, ROOK, colour) & own_rank(colour, 0) if king else 0
        left, right = rooks & (king - 1), rooks & ~(king - 1)
        kept |= (0 if several(left) else left) | (0 if several(right) else right)
    return kept


cdef bint was_just_passed(const Position* position, int square) noexcept:
    """Whether the last move could have been a pawn's double step over this square."""
    cdef int us = position.turn
    return (
        0 <= square < NO_SQUARE
        and bit(square) & own_rank(us, 5) != 0
        and pieces_of(position, PAWN, us ^ 1) & bit(square - forward(us)) != 0
        and not occupancy(position) & (bit(square) | bit(square + forward(us)))
    )


cdef void set_up(
    Position* position, const uint64_t* boards, bint white_to_move, uint64_t castling_rooks, int en_passant
) except *:
    """Build a position from eight bitboards (pawns to kings, then White and Black), or raise PositionError."""
    clear_position(position)
    place_pieces(position, boards)
    position.turn = WHITE if white_to_move else BLACK
    check_pieces(position)
    position.castling_rooks = possible_castling(position, castling_rooks)
    if was_just_passed(position, en_passant):
        position.en_passant = en_passant
    finish_setup(position)


cdef class Board:
    """A position that can be searched, with the game that led to it. Moves are opaque integers."""

    def __cinit__(self):
        self.warnings = []
        self.reserve(2)
        self.length = 1

    def __init__(self, str fen=START_FEN, bint chess960=False):
        setup = Setup(fen, chess960)
        self._start(
            setup.kinds + setup.colours,
            setup.white_to_move,
            setup.castling_rooks,
            setup.en_passant,
            setup.halfmove_clock,
            setup.fullmove_number,
            chess960,
        )
        self.warnings = setup.warnings

    def __dealloc__(self):
        PyMem_Free(self.positions)

    @staticmethod
    def from_bitboards(
        bitboards, white_to_move, castling_rooks=0, en_passant=None, halfmove_clock=0, fullmove_number=1, chess960=False
    ):
        """A board from eight bitboards: pawns, knights, bishops, rooks, queens, kings, White's, Black's."""
        board = Board.__new__(Board)
        board._start(bitboards, white_to_move, castling_rooks, en_passant, halfmove_clock, fullmove_number, chess960)
        return board

    def _start(self, bitboards, white_to_move, castling_rooks, en_passant, halfmove_clock, fullmove_number, chess960):
        cdef uint64_t boards[8]
        cdef Position position
        boards = bitboards
        set_up(&position, boards, white_to_move, castling_rooks, NO_SQUARE if en_passant is None else en_passant)
        position.halfmove_clock = max(0, min(halfmove_clock, MAX_COUNTER))
        self.positions[0] = position
        self.length = 1
        self.first_ply = 2 * (max(1, min(fullmove_number, MAX_COUNTER)) - 1) + position.turn
        self.first_passed = NO_SQUARE if en_passant is None else en_passant
        self.chess960 = chess960

    cdef Position* now(self) noexcept nogil:
        return &self.positions[self.length - 1]

    cdef void reserve(self, int capacity) except *:
        cdef void* grown = PyMem_Realloc(self.positions, capacity * sizeof(Position))
        if not grown:
            raise MemoryError
        self.positions = <Position*>grown
        self.capacity = capacity

    cdef void play(self, Move move) except *:
        """Play a legal move, or pass for NO_MOVE."""
        if self.length > MAX_GAME_PLIES:
            raise PositionError(f"the game is longer than {MAX_GAME_PLIES} plies")
        if self.length == self.capacity:
            self.reserve(2 * self.capacity)
        if move == NO_MOVE:
            make_null_move(self.now(), self.now() + 1)
        else:
            make_move(self.now(), move, self.now() + 1)
        self.length += 1

    cdef Move checked(self, long move) except? 0:
        if move != <Move>move or not is_legal(self.now(), <Move>move):
            raise PositionError(f"move {move} is not legal in {self.fen()}")
        return <Move>move

    def copy(self):
        cdef Board twin = Board.__new__(Board)
        twin.reserve(self.length + 1)
        memcpy(twin.positions, self.positions, self.length * sizeof(Position))
        twin.length, twin.first_ply, twin.chess960 = self.length, self.first_ply, self.chess960
        twin.first_passed = self.first_passed
        return twin

    def fen(self):
        cdef char text[MAX_FEN_LENGTH]
        cdef int length = write_fen(self.now(), self.chess960, text)
        return f"{text[:length].decode('ascii')} {self.halfmove_clock} {self.ply // 2 + 1}"

    def legal_moves(self):
        cdef Move moves[MAX_MOVES]
        cdef int count = legal_moves(self.now(), moves)
        return [moves[index] for index in range(count)]

    def parse_move(self, str text):
        """The legal move that coordinates such as e2e4 or e7e8q name. Castling may be written either way."""
        cdef bytes letters = text.encode("ascii", "replace")
        cdef Move move = read_move(self.now(), letters, len(letters))
        if move == NO_MOVE:
            raise PositionError(f"{quoted(text)} is not a legal move in {self.fen()}")
        return move

    def move_text(self, Move move):
        """The coordinates of a move of this game, whether or not it is the next one."""
        cdef char text[MAX_MOVE_LENGTH]
        cdef int length = write_move(move & 0x7FFF, self.chess960, text)
        return text[:length].decode("ascii")

    def push(self, move):
        self.play(self.checked(move))

    def push_null(self):
        """Pass the turn, as analysts do to see a threat."""
        if self.in_check:
            raise PositionError(f"the side in check cannot pass in {self.fen()}")
        self.play(NO_MOVE)

    def pop(self):
        if self.length == 1:
            raise IndexError("there is no move to take back")
        self.length -= 1

    def is_noisy(self, move):
        """Whether the move is a capture or a promotion to a queen: one that quiescence searches."""
        return is_noisy(self.now(), self.checked(move))

    def see_reaches(self, move, int threshold):
        """Whether the captures that the move starts on its square net at least this many centipawns."""
        return see_reaches(self.now(), self.checked(move), threshold)

    def occurrences(self):
        """How often the present position has stood in this game, counting now."""
        cdef const Position* now = self.now()
        cdef int back, count = 0
        for back in range(0, now.reversible + 1, 2):
            count += (now - back).key == now.key
        return count

    def ending(self):
        """Why the game is over or can be claimed as a draw, or None."""
        if not count_moves(self.now()):
            return "checkmate" if self.in_check else "stalemate"
        if is_insufficient_material(self.now()):
            return "insufficient material"
        if self.now().halfmove_clock >= FIFTY_MOVES:
            return "fifty moves"
        return "threefold repetition" if self.occurrences() >= 3 else None

    @property
    def bitboards(self):
        """The eight bitboards that `from_bitboards` takes."""
        cdef const Position* now = self.now()
        return (*[now.kinds[kind] for kind in range(KING + 1)], now.colours[WHITE], now.colours[BLACK])

    @property
    def castling_rooks(self):
        return self.now().castling_rooks

    @property
    def en_passant(self):
        return None if self.now().en_passant == NO_SQUARE else self.now().en_passant

    @property
    def passed_square(self):
        """The square that a pawn's double step has just passed, whether or not a capture there is legal."""
        cdef const Position* now = self.now()
        cdef int square = self.first_passed, them = now.turn ^ 1
        cdef Bitboard left
        if self.length > 1:
            left = pieces_of(now - 1, PAWN, them) & ~now.kinds[PAWN]
            square = lowest_bit(left) + forward(them) if left else NO_SQUARE
            if not was_just_passed(now, square) or (now - 1).kinds[PAWN] & bit(square + forward(them)):
                return None
        return square if was_just_passed(now, square) else None

    @property
    def key(self):
        return self.now().key

    @property
    def white_to_move(self):
        return self.now().turn == WHITE

    @property
    def in_check(self):
        return self.now().checkers != 0

    @property
    def halfmove_clock(self):
        return self.now().halfmove_clock

    @property
    def ply(self):
        """Plies since the start of the game, by the move number."""
        return self.first_ply + self.length - 1

    @property
    def piece_count(self):
        return popcount(occupancy(self.now()))
