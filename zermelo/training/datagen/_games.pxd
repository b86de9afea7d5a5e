from libc.stdint cimport uint8_t, uint32_t, uint64_t

from engine._eval cimport Evaluator
from engine.board._position cimport Position
from engine.board.types cimport Key, Move


cdef enum:
    MOST_LINES = 8
    FEWEST_PROPOSALS = 3
    REMEMBERED = 16  # plies within which a game may not repeat itself
    MATING = 30000

cdef struct Game:
    Position position
    Key recent[REMEMBERED]
    uint32_t number
    int plies
    int most_plies
    int score  # for the side to move
    int noise


cdef class Games:
    cdef uint64_t seed
    cdef uint32_t started
    cdef Evaluator evaluator
    cdef const uint64_t[:, ::1] starts
    cdef uint8_t[::1] records
    cdef readonly Py_ssize_t filled

    cdef bint is_full(self) noexcept
    cdef void record(self, const Game* game, const Position* position, int score) noexcept
    cdef void start(self, Game* game) noexcept
    cdef int settled(self, Position* position, int ply, int alpha, int beta) noexcept
    cdef int propose(self, const Game* game, int wanted, Move* best) noexcept
    cdef void go_on(self, Game* game, const Position* children, const int* scores, int count) noexcept
