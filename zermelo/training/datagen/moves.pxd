"""How training games find moves without an evaluation: random ones that are mostly sound, and winning captures."""

from libc.stdint cimport uint64_t

from engine.board._movegen cimport legal_moves, noisy_moves
from engine.board._position cimport Position, captured_kind, is_noisy, make_move, moved_piece
from engine.board.see cimport see_reaches, see_value
from engine.board.types cimport MAX_MOVES, NO_MOVE, Move, kind_of
from engine.eval.material cimport material_units
from engine.search.scores cimport MATE
from zermelo.training.datagen.rng cimport below, chance


cdef enum:
    CAPTURE_DRAWS = 3  # so a capture is about this much likelier than a quiet move
    MOST_SETTLING_PLIES = 10
    RASH_PERCENT = 6  # of the moves that give away the piece that moves are tried all the same
    CARELESS_PERCENT = 18  # and of those that lose material in another way


cdef inline Move winning_capture(const Position* position, int least_gain) noexcept nogil:
    """Of the captures that gain so much by SEE, the one with the most valuable victim; or NO_MOVE."""
    cdef Move moves[MAX_MOVES]
    cdef Move best = NO_MOVE
    cdef int index, rank, best_rank = -MATE
    for index in range(noisy_moves(position, moves)):
        rank = see_value(captured_kind(position, moves[index])) - kind_of(moved_piece(position, moves[index]))
        if rank > best_rank and see_reaches(position, moves[index], least_gain):
            best, best_rank = moves[index], rank
    return best


cdef inline Move draw_move(uint64_t* seed, const Position* position, Move* moves, int* count) noexcept nogil:
    """Take one of the moves out of their list, which is not empty."""
    cdef int index = 0
    for _ in range(CAPTURE_DRAWS):
        index = below(seed, count[0])
        if is_noisy(position, moves[index]):
            break
    cdef Move move = moves[index]
    count[0] -= 1
    moves[index] = moves[count[0]]
    return move


cdef inline Move random_evasion(uint64_t* seed, const Position* position) noexcept nogil:
    """One that loses nothing if there is any; NO_MOVE after a mate."""
    cdef Move moves[MAX_MOVES]
    cdef Move move = NO_MOVE
    cdef int count = legal_moves(position, moves)
    while count and (move == NO_MOVE or not see_reaches(position, move, 0)):
        move = draw_move(seed, position, moves, &count)
    return move


cdef inline bint settle(uint64_t* seed, Position* position) noexcept nogil:
    """Play out checks and winning captures. False if that ends in no quiet position, as after a mate."""
    cdef Position before
    cdef Move move
    for _ in range(MOST_SETTLING_PLIES):
        move = winning_capture(position, 0 if position.checkers else 1)
        if move == NO_MOVE and position.checkers:
            move = random_evasion(seed, position)
        if move == NO_MOVE:
            return not position.checkers
        before = position[0]
        make_move(&before, move, position)
    return False


cdef inline int material_lead(const Position* position, int colour) noexcept nogil:
    return material_units(position, colour) - material_units(position, colour ^ 1)


cdef inline bint try_move(uint64_t* seed, const Position* position, Move move, Position* quiet) noexcept nogil:
    """Find the quiet position that a move leads to. False if there is none, and mostly if the move loses material."""
    cdef bint is_rash = not see_reaches(position, move, 0)
    if is_rash and not chance(seed, RASH_PERCENT):
        return False
    make_move(position, move, quiet)
    return settle(seed, quiet) and (
        is_rash
        or material_lead(quiet, position.turn) >= material_lead(position, position.turn)
        or chance(seed, CARELESS_PERCENT)
    )
