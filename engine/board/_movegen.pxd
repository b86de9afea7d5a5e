from engine.board._position cimport Position
from engine.board.types cimport Bitboard, Move


cdef Bitboard find_threats(const Position* position, Bitboard* by_lesser) noexcept nogil
cdef int noisy_moves(const Position* position, Move* moves) noexcept nogil
cdef int quiet_moves(const Position* position, Bitboard threatened, Move* moves) noexcept nogil
cdef int legal_moves(const Position* position, Move* moves) noexcept nogil
cdef int count_moves(const Position* position) noexcept nogil
cdef bint is_legal(const Position* position, Move move) noexcept nogil
