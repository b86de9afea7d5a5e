"""The root's books: which moves may be searched, the nodes spent on each, and the best lines so far."""

from libc.string cimport memcpy

from engine.board.types cimport NO_MOVE, Move
from engine.search.scores cimport AT_LEAST, EXACT, PROVEN
from engine.search.state cimport Node, Root, State, Variation


cdef inline int root_index(const Root* root, Move move) noexcept nogil:
    """The move's place among those allowed; -1 if it is not, or if it already leads a better line."""
    cdef int index
    for index in range(root.slot):
        if root.current[index].moves[0] == move:
            return -1
    for index in range(root.move_count):
        if root.moves[index] == move:
            return index
    return -1


cdef inline Move root_tt_move(const Root* root, Move otherwise) noexcept nogil:
    """The move that has just failed high, or else the best one of the last depth that is still to be had."""
    cdef int index
    if root.current[root.slot].length:
        return root.current[root.slot].moves[0]
    for index in range(root.settled_count):
        if root_index(root, root.settled[index].moves[0]) >= 0:
            return root.settled[index].moves[0]
    return otherwise if otherwise != NO_MOVE and root_index(root, otherwise) >= 0 else NO_MOVE


cdef inline void record_variation(State* state, const Node* node, int score) noexcept nogil:
    cdef Variation* variation = &state.root.current[state.root.slot]
    variation.depth, variation.selective_depth = state.root_depth, state.selective_depth
    variation.score = score
    variation.bound = AT_LEAST if score >= node.beta else EXACT
    variation.length = node.frame.line_length
    memcpy(variation.moves, state.lists[0].line, variation.length * sizeof(Move))


cdef inline void settle(Root* root, int count) noexcept nogil:
    """Keep this depth's lines, best first: a later one can turn out better, since the search is not exact."""
    cdef int index, at
    for index in range(count):
        at = index
        while at and root.current[index].score > root.settled[at - 1].score:
            root.settled[at] = root.settled[at - 1]
            at -= 1
        root.settled[at] = root.current[index]
    root.settled_count = count


cdef inline void salvage(Root* root) noexcept nogil:
    """Keep what a depth that was cut off has proved. A loss is not proved until every move has been tried."""
    cdef const Variation* partial = &root.current[root.slot]
    cdef bint usable = partial.length != 0 and partial.score > -PROVEN
    if not root.settled_count:
        settle(root, root.slot + usable)
    elif root.wanted == 1 and usable and (partial.bound == EXACT or partial.moves[0] != root.settled[0].moves[0]):
        settle(root, 1)
