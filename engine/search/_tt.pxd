from libc.stdint cimport int16_t, uint64_t

from engine.board.types cimport NO_MOVE, Key, Move
from engine.native.system cimport multiply_high, prefetch, shared_load, shared_store
from engine.search.scores cimport EXACT, NO_BOUND, NO_SCORE, PROVEN


cdef enum:
    WAYS = 3
    CHECK_BITS = 21
    CHECK_MASK = (1 << CHECK_BITS) - 1
    AGES = 32
    DEPTH_OFFSET = 2  # a stored depth of 0 marks an empty entry
    UNSEARCHED = -1  # the depth of an entry that holds only a static evaluation
    AGE_COST = 4  # plies of depth that an entry is worth less for each search since its own
    REPLACEMENT_MARGIN = 4  # plies by which a result may be shallower than the one that it replaces

# Threads share these without locks. A word is never torn, but a check and its entry may come from different writes, so
# a TT move is tested before it is played.
cdef struct Cluster:
    uint64_t checks  # the low bits of each entry's key
    uint64_t entries[WAYS]  # from the low end: move 16, score 16, static eval 16, depth 8, bound 2, tt_pv 1, age 5

cdef struct TT:
    Cluster* first
    uint64_t count
    int age
    Key salt  # moves the entries of a search that scores positions in its own way to other clusters

cdef struct TTEntry:
    Move move
    int score
    int static_eval
    int depth
    int bound
    bint tt_pv  # whether the principal variation has run through this position


cdef class TranspositionTable:
    cdef TT clusters


cdef inline Cluster* cluster_of(const TT* tt, Key key) noexcept nogil:
    return tt.first + multiply_high(key ^ tt.salt, tt.count)


cdef inline void tt_prefetch(const TT* tt, Key key) noexcept nogil:
    prefetch(cluster_of(tt, key))


cdef inline int way_of(const Cluster* cluster, Key key) noexcept nogil:
    """Which entry belongs to the key; WAYS if none."""
    cdef uint64_t checks = shared_load(&cluster.checks)
    cdef int way
    for way in range(WAYS):
        if (checks >> CHECK_BITS * way ^ key) & CHECK_MASK == 0:
            return way
    return WAYS


cdef inline int stored_depth(uint64_t word) noexcept nogil:
    return <int>(word >> 48 & 255) - DEPTH_OFFSET


cdef inline int stored_age(uint64_t word) noexcept nogil:
    return <int>(word >> 59)


cdef inline int adjust_mate_score(int score, int plies) noexcept nogil:
    """A mate is stored by its distance from the position, since another line may reach that at another ply."""
    if score == NO_SCORE:
        return score
    return score + plies if score >= PROVEN else score - plies if score <= -PROVEN else score


cdef inline TTEntry tt_miss() noexcept nogil:
    return TTEntry(NO_MOVE, NO_SCORE, NO_SCORE, UNSEARCHED, NO_BOUND, False)


cdef inline TTEntry tt_probe(const TT* tt, Key key, int ply) noexcept nogil:
    cdef const Cluster* cluster = cluster_of(tt, key)
    cdef int way = way_of(cluster, key)
    cdef uint64_t word = shared_load(&cluster.entries[way]) if way < WAYS else 0
    if not word:
        return tt_miss()
    return TTEntry(
        <Move>word,
        adjust_mate_score(<int16_t>(word >> 16), -ply),
        <int16_t>(word >> 32),
        stored_depth(word),
        word >> 56 & 3,
        word >> 58 & 1,
    )


cdef inline int replacement_way(const Cluster* cluster, int age) noexcept nogil:
    cdef int way, worth, cheapest = 0, least = 256
    cdef uint64_t word
    for way in range(WAYS):
        word = shared_load(&cluster.entries[way])
        worth = stored_depth(word) - AGE_COST * ((age - stored_age(word)) & (AGES - 1)) if word else -256
        if worth < least:
            cheapest, least = way, worth
    return cheapest


cdef inline void tt_store(const TT* tt, Key key, int ply, TTEntry entry) noexcept nogil:
    cdef Cluster* cluster = cluster_of(tt, key)
    cdef int way = way_of(cluster, key)
    cdef uint64_t old
    if way == WAYS:
        way = replacement_way(cluster, tt.age)
        old = shared_load(&cluster.checks)
        shared_store(&cluster.checks, old ^ ((old >> CHECK_BITS * way ^ key) & CHECK_MASK) << CHECK_BITS * way)
    else:
        old = shared_load(&cluster.entries[way])
        if entry.move == NO_MOVE:
            entry.move = <Move>old
        if (
            entry.bound != EXACT
            and stored_age(old) == tt.age
            and entry.depth + REPLACEMENT_MARGIN + 2 * entry.tt_pv <= stored_depth(old)
        ):
            shared_store(&cluster.entries[way], old >> 16 << 16 | entry.move)
            return
    shared_store(
        &cluster.entries[way],
        entry.move
        | <uint64_t>(adjust_mate_score(entry.score, ply) & 0xFFFF) << 16
        | <uint64_t>(entry.static_eval & 0xFFFF) << 32
        | <uint64_t>(entry.depth + DEPTH_OFFSET | entry.bound << 8 | entry.tt_pv << 10 | tt.age << 11) << 48,
    )
