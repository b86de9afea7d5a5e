"""What the solver's two searches share: the line being tried, the limits, and a table of what has been proved."""

from libc.stdint cimport UINT32_MAX, uint8_t, uint32_t, uint64_t

from engine.board._position cimport Position, make_move
from engine.board.types cimport FIFTY_MOVES, MAX_MOVES, MAX_PLY, NO_MOVE, Key, Move
from engine.search._clock cimport Signals, must_stop
from engine.native.system cimport microseconds, multiply_high


cdef enum:
    WAYS = 4
    POLL_NODES = 4096
    HEARTBEAT_MICROSECONDS = 50000

# Distances count the attacker's moves that are still to come.
cdef struct Entry:
    Key key
    uint32_t work  # the nodes that it took, so that cheap entries give way first
    Move defence  # with the defender to move: what held last
    uint8_t safe_for  # there is no mate within this many
    uint8_t mate_in  # there is one within this many; 0 if none is known

cdef struct Numbers:  # proof and disproof numbers, for the side to move; 0 is done, and infinity impossible
    double to_win
    double to_lose
    int mate_in  # once the attacker has won

cdef struct Estimate:  # the numbers of a position that is not yet solved
    Key key
    float to_win
    float to_lose

cdef struct Ply:
    Position position
    Move killers[2]  # what last won, or held, at this ply
    Move moves[MAX_MOVES]
    int ranks[MAX_MOVES]
    Numbers children[MAX_MOVES]

cdef struct Proof:
    uint64_t nodes
    uint64_t next_poll
    uint64_t node_limit
    uint64_t next_heartbeat
    bint stopped
    const Signals* signals
    void* owner
    void (*heartbeat)(void* owner) noexcept nogil  # the owner's chance to notice Ctrl-C
    Entry* entries
    Estimate* estimates
    uint64_t buckets  # of WAYS entries; there are as many estimates as buckets
    int repeated_count
    Key repeated[FIFTY_MOVES]  # positions that the game has had twice
    Ply plies[MAX_PLY + 1]


cdef inline Key key_of(const Position* position, int moves) noexcept nogil:
    """The fifty-move counter is part of a position only where it could run out in time."""
    if position.halfmove_clock + 2 * moves < FIFTY_MOVES:
        return position.key
    return position.key ^ <Key>(position.halfmove_clock + 1) * 0x9E3779B97F4A7C15ULL


cdef inline Entry* bucket_of(const Proof* proof, Key key) noexcept nogil:
    return proof.entries + WAYS * multiply_high(key, proof.buckets)


cdef inline Entry* slot_for(const Proof* proof, Key key) noexcept nogil:
    """The key's own, or else the one that costs least to lose."""
    cdef Entry* bucket = bucket_of(proof, key)
    cdef int way, cheapest = 0
    for way in range(WAYS):
        if bucket[way].key == key:
            return bucket + way
        if bucket[way].work < bucket[cheapest].work:
            cheapest = way
    return bucket + cheapest


cdef inline Entry probe(const Proof* proof, Key key) noexcept nogil:
    cdef const Entry* slot = slot_for(proof, key)
    return slot[0] if slot.key == key else Entry(key, 0, NO_MOVE, 0, 0)


cdef inline bint settles(Entry entry, int moves) noexcept nogil:
    return moves <= entry.safe_for or 0 < entry.mate_in <= moves


cdef inline void store(Proof* proof, Entry entry, uint64_t nodes_before) noexcept nogil:
    entry.work = <uint32_t>min(entry.work + proof.nodes - nodes_before, <uint64_t>UINT32_MAX)
    slot_for(proof, entry.key)[0] = entry


cdef inline const Position* play(Proof* proof, Ply* ply, Move move) noexcept nogil:
    proof.nodes += 1
    make_move(&ply.position, move, &ply[1].position)
    return &ply[1].position


cdef inline bint is_drawn(const Proof* proof, const Position* position) noexcept nogil:
    """A shortest mate never repeats a position of its own line, so only the game's repetitions count."""
    cdef int index
    for index in range(proof.repeated_count):
        if proof.repeated[index] == position.key:
            return True
    return position.halfmove_clock >= FIFTY_MOVES


cdef inline bint should_stop(Proof* proof) noexcept nogil:
    cdef uint64_t now
    if proof.nodes >= proof.next_poll and not proof.stopped:
        now = microseconds()
        proof.next_poll = min(proof.nodes + POLL_NODES, proof.node_limit)
        proof.stopped = proof.nodes >= proof.node_limit or must_stop(proof.signals, now)
        if now >= proof.next_heartbeat:
            proof.next_heartbeat = now + HEARTBEAT_MICROSECONDS
            proof.heartbeat(proof.owner)
    return proof.stopped
