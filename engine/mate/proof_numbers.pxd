"""Depth-first proof-number search (df-pn) for a mate within so many moves, which need not be the shortest.

It follows the lines that leave the defender the fewest replies to be answered, and so finds a long mate well before
every shorter one could be ruled out.
"""

from libc.math cimport INFINITY
from libc.stdint cimport uint64_t

from engine.board._movegen cimport count_moves, legal_moves
from engine.board._position cimport Position
from engine.board.types cimport Key
from engine.mate.depth_first cimport loses, wins
from engine.mate.proof cimport (
    Entry, Estimate, Numbers, Ply, Proof, is_drawn, key_of, play, probe, settles, should_stop, store
)
from engine.native.system cimport multiply_high


cdef enum:
    SHALLOW = 2  # a mate this short is cheaper to find depth first
    # The best child is followed until it looks this much worse than the next, or the two would take turns too often.
    THRESHOLD_PERCENT = 150


cdef inline Numbers solved(bint attacking, bint mates, int mate_in) noexcept nogil:
    return Numbers(0, INFINITY, mate_in) if attacking == mates else Numbers(INFINITY, 0, mate_in)


cdef inline Key estimate_key(const Position* position, int moves) noexcept nogil:
    return position.key ^ <Key>moves * 0xBF58476D1CE4E5B9ULL


cdef inline Numbers look_up(const Proof* proof, const Position* position, int moves, bint attacking) noexcept nogil:
    """What the tables say, or else that one move would win and all would have to fail."""
    cdef Key key = estimate_key(position, moves)
    cdef const Estimate* estimate = proof.estimates + multiply_high(key, proof.buckets)
    cdef Entry entry = probe(proof, key_of(position, moves))
    if moves and settles(entry, moves) and not is_drawn(proof, position):
        return solved(attacking, moves > entry.safe_for, entry.mate_in)
    if estimate.key == key:
        return Numbers(estimate.to_win, estimate.to_lose, 0)
    return Numbers(1, max(1, count_moves(position)), 0)


cdef inline void store_numbers(
    Proof* proof, const Position* position, int moves, bint attacking, Numbers numbers, uint64_t nodes_before
) noexcept nogil:
    cdef Key key = estimate_key(position, moves)
    cdef Entry entry
    if numbers.to_win and numbers.to_lose:  # capped, since infinity would pass for a proof
        proof.estimates[multiply_high(key, proof.buckets)] = Estimate(
            key, <float>min(numbers.to_win, 1e30), <float>min(numbers.to_lose, 1e30)
        )
        return
    entry = probe(proof, key_of(position, moves))
    if (numbers.to_win == 0) == attacking:
        entry.mate_in = numbers.mate_in
    else:
        entry.safe_for = moves
    store(proof, entry, nodes_before)


cdef inline Numbers explore(
    Proof* proof, Ply* ply, int count, int moves, bint attacking, double win_limit, double lose_limit
) noexcept nogil:
    """Work on the most promising of the ply's moves until a number reaches its limit. The best is left first."""
    cdef Numbers* children = ply.children
    cdef Numbers numbers
    cdef double second
    cdef int index, best, left = moves - attacking
    for index in range(count):
        children[index] = look_up(proof, play(proof, ply, ply.moves[index]), left, not attacking)
    while True:
        numbers, second, best = Numbers(INFINITY, 0, 0), INFINITY, 0
        for index in range(count):
            numbers.to_lose += children[index].to_win
            numbers.mate_in = max(numbers.mate_in, children[index].mate_in)
            if children[index].to_lose < numbers.to_win:
                second, numbers.to_win, best = numbers.to_win, children[index].to_lose, index
            else:
                second = min(second, children[index].to_lose)
        if numbers.to_win >= win_limit or numbers.to_lose >= lose_limit or should_stop(proof):
            break
        play(proof, ply, ply.moves[best])
        children[best] = descend(
            proof,
            ply + 1,
            left,
            not attacking,
            (lose_limit - numbers.to_lose + children[best].to_win) * 1.001,  # or rounding could stall it
            min(win_limit, second * THRESHOLD_PERCENT / 100 + 1),
        )
    if attacking:
        numbers.mate_in = children[best].mate_in + 1
    ply.moves[0], ply.moves[best] = ply.moves[best], ply.moves[0]
    return numbers


cdef inline Numbers descend(
    Proof* proof, Ply* ply, int moves, bint attacking, double win_limit, double lose_limit
) noexcept nogil:
    """The numbers of the ply's position. Once the proof is stopped they mean nothing, and are not kept."""
    cdef uint64_t nodes_before = proof.nodes
    cdef int count, length
    if attacking:
        if is_drawn(proof, &ply.position):
            return solved(True, False, 0)
        for length in range(1, min(moves, <int>SHALLOW) + 1):
            if wins(proof, ply, length):
                return solved(True, True, length)
        if moves <= SHALLOW:
            return solved(True, False, 0)
    count = legal_moves(&ply.position, ply.moves)
    if not attacking and (not count or moves < SHALLOW or is_drawn(proof, &ply.position)):
        return solved(False, loses(proof, ply, moves), moves if count else 0)
    cdef Numbers numbers = explore(proof, ply, count, moves, attacking, win_limit, lose_limit)
    if not proof.stopped:
        store_numbers(proof, &ply.position, moves, attacking, numbers, nodes_before)
    return numbers
