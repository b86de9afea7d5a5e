"""How training games find moves without the teacher: a winning capture, a random move, or a few proposals."""

from libc.stdint cimport uint64_t

from engine._eval cimport evaluate
from engine.board._movegen cimport legal_moves, noisy_moves
from engine.board._position cimport Position, captured_kind, is_noisy, make_move, moved_piece
from engine.board.see cimport see_reaches, see_value
from engine.board.types cimport MAX_MOVES, NO_MOVE, Move, kind_of
from engine.eval.nnue.accumulators cimport Accumulators
from engine.search.scores cimport MATE
from zermelo.training.datagen.rng cimport below, chance


cdef enum:
    MOST_LINES = 8
    WILD_PERCENT = 50  # of proposals have one move that is wholly random
    MOVES_WEIGHED = 12  # at random, and any other captures. All of them would cost a third more, and teach no more.
    SETTLING_PLIES = 3
    RASH_PERCENT = 5  # of random moves that lose material are tried all the same
    CAPTURE_PERCENT = 10  # of random moves are drawn from the captures
    DRAWS = 6  # tries for a sound move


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


cdef inline Move random_move(uint64_t* seed, const Position* position) noexcept nogil:
    """Mostly one that loses nothing; NO_MOVE if there is none at all."""
    cdef Move moves[MAX_MOVES]
    cdef Move move = NO_MOVE
    cdef int count = noisy_moves(position, moves) if chance(seed, CAPTURE_PERCENT) else 0
    count = count or legal_moves(position, moves)
    for _ in range(DRAWS if count else 0):
        move = moves[below(seed, count)]
        if see_reaches(position, move, 0) or chance(seed, RASH_PERCENT):
            break
    return move


cdef inline int settled(Accumulators* proposer, Position* position, int ply, int alpha, int beta) noexcept nogil:
    """The score once sound captures are played out, for a few plies."""
    cdef Move moves[MAX_MOVES]
    cdef int best = evaluate(proposer, position, ply), index
    if best >= beta or ply >= SETTLING_PLIES:
        return best
    for index in range(noisy_moves(position, moves)):
        if best < beta and see_reaches(position, moves[index], 0):
            make_move(position, moves[index], position + 1)
            best = max(best, -settled(proposer, position + 1, ply + 1, -beta, -max(alpha, best)))
    return best


cdef inline int propose(
    uint64_t* seed, Accumulators* proposer, const Position* position, int noise, int wanted, Move* best
) noexcept nogil:
    """Write the moves that the teacher is to judge, and return their number."""
    cdef Move moves[MAX_MOVES]
    cdef Position line[SETTLING_PLIES + 2]
    cdef int scores[MOST_LINES + 1]
    cdef int count = legal_moves(position, moves), index, score, at, blur
    wanted = min(wanted, count)
    cdef int wild = below(seed, count) if chance(seed, WILD_PERCENT) else -1
    cdef int unweighed = MOVES_WEIGHED
    line[0] = position[0]
    for at in range(wanted):
        scores[at] = -MATE
    for index in range(count):
        if index != wild and not is_noisy(&line[0], moves[index]) and below(seed, count - index) >= unweighed:
            continue
        unweighed -= 1
        make_move(&line[0], moves[index], &line[1])
        blur = below(seed, noise)
        score = MATE if index == wild else blur - settled(proposer, &line[1], 1, -MATE, blur - scores[wanted - 1])
        at = wanted
        while at and score > scores[at - 1]:
            scores[at], best[at] = scores[at - 1], best[at - 1]
            at -= 1
        scores[at], best[at] = score, moves[index]
    return wanted
