"""The depth-first AND/OR search, which rules out each length in turn and so finds the shortest mate.

The attacker needs one move that wins, and the defender one that holds. Nearly all the work is showing that a move does
not mate, so what counts is to try first the defence that leaves the attacker the fewest moves.
"""

from libc.stdint cimport uint64_t

from engine.board._bitboards cimport several
from engine.board._movegen cimport count_moves, is_legal, legal_moves
from engine.board._position cimport Position, is_insufficient_material
from engine.board.types cimport NO_MOVE, Move
from engine.mate.in_one cimport mates_in_one
from engine.mate.proof cimport Entry, Ply, Proof, is_drawn, key_of, play, probe, settles, should_stop, store


cdef enum:
    INDEX_BITS = 9  # a rank holds the move's index in its low bits


cdef inline void update_killers(Ply* ply, Move move) noexcept nogil:
    if ply.killers[0] != move:
        ply.killers[1], ply.killers[0] = ply.killers[0], move


cdef inline int rank_moves(Proof* proof, Ply* ply, Move tt_move) noexcept nogil:
    """List the moves, each ranked by the replies that it leaves: the fewer, the smaller the tree below it."""
    cdef int count = legal_moves(&ply.position, ply.moves), index, cost
    cdef Move move
    for index in range(count):
        move = ply.moves[index]
        cost = 2 * count_moves(play(proof, ply, move)) + (move != tt_move)
        ply.ranks[index] = cost << INDEX_BITS | index
    return count


cdef inline Move pick(Ply* ply, int first, int count) noexcept nogil:
    cdef int index, best = first
    for index in range(first + 1, count):
        if ply.ranks[index] < ply.ranks[best]:
            best = index
    ply.ranks[first], ply.ranks[best] = ply.ranks[best], ply.ranks[first]
    return ply.moves[ply.ranks[first] & (1 << INDEX_BITS) - 1]


# The defender

cdef inline bint holds_last_move(Proof* proof, Ply* ply, Move move) noexcept nogil:
    cdef const Position* after = play(proof, ply, move)
    return not mates_in_one(after) or is_drawn(proof, after)


cdef inline bint loses_in_one(Proof* proof, Ply* ply) noexcept nogil:
    """Too cheap for the table or for ranking: a killer nearly always holds."""
    cdef int index, count
    cdef Move move
    for index in range(2):
        move = ply.killers[index]
        if is_legal(&ply.position, move) and holds_last_move(proof, ply, move):
            update_killers(ply, move)
            return False
    count = legal_moves(&ply.position, ply.moves)
    for index in range(count):
        move = ply.moves[index]
        if move != ply.killers[0] and move != ply.killers[1] and holds_last_move(proof, ply, move):
            update_killers(ply, move)
            return False
    return count != 0 or ply.position.checkers != 0


cdef inline bint loses(Proof* proof, Ply* ply, int moves) noexcept nogil:
    """Whether the defender, to move, is mated within so many more of the attacker's moves. False once stopped."""
    cdef const Position* position = &ply.position
    if moves == 0 or is_drawn(proof, position):
        return position.checkers != 0 and count_moves(position) == 0
    if moves == 1:
        return loses_in_one(proof, ply)
    cdef Entry entry = probe(proof, key_of(position, moves))
    if settles(entry, moves):
        return moves > entry.safe_for
    cdef uint64_t nodes_before = proof.nodes
    cdef int count = rank_moves(proof, ply, entry.defence), index
    cdef Move move
    if count == 0:
        return position.checkers != 0
    for index in range(count):
        move = pick(ply, index, count)
        if is_drawn(proof, play(proof, ply, move)) or not wins(proof, ply + 1, moves):
            if not proof.stopped:
                update_killers(ply, move)
                entry.defence, entry.safe_for = move, moves
                store(proof, entry, nodes_before)
            return False
    entry.mate_in = moves
    store(proof, entry, nodes_before)
    return True


# The attacker

cdef inline bint move_wins(Proof* proof, Ply* ply, Move move, int moves) noexcept nogil:
    play(proof, ply, move)
    if not loses(proof, ply + 1, moves - 1):
        return False
    update_killers(ply, move)
    return True


cdef inline bint some_move_wins(Proof* proof, Ply* ply, int moves) noexcept nogil:
    cdef int count, index
    if moves == 2:  # ranking would cost as much as the search
        if is_legal(&ply.position, ply.killers[0]) and move_wins(proof, ply, ply.killers[0], moves):
            return True
        count = legal_moves(&ply.position, ply.moves)
    else:
        count = rank_moves(proof, ply, NO_MOVE)
    for index in range(count):
        if move_wins(proof, ply, ply.moves[index] if moves == 2 else pick(ply, index, count), moves):
            return True
        if proof.stopped:
            break
    return False


cdef inline bint wins(Proof* proof, Ply* ply, int moves) noexcept nogil:
    """Whether the attacker, to move, mates within so many moves. False once stopped."""
    cdef const Position* position = &ply.position
    if should_stop(proof) or not several(position.colours[position.turn]) or is_insufficient_material(position):
        return False
    cdef Entry entry = probe(proof, key_of(position, moves))
    cdef uint64_t nodes_before = proof.nodes
    if settles(entry, moves):
        return moves > entry.safe_for
    if entry.safe_for == 0:
        if mates_in_one(position):
            return True
        entry.safe_for = 1
    # Internal iterative deepening: a poor defence is mated sooner, at a fraction of the cost.
    while not settles(entry, moves) and not proof.stopped:
        if some_move_wins(proof, ply, entry.safe_for + 1):
            entry.mate_in = entry.safe_for + 1
        elif not proof.stopped:
            entry.safe_for += 1
    store(proof, entry, nodes_before)
    return 0 < entry.mate_in <= moves
