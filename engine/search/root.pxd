"""The root moves: which may be searched, the nodes spent on each, and the best lines so far."""

from libc.string cimport memcpy

from engine.board.types cimport NO_MOVE, Move
from engine.search.scores cimport EXACT, LOWER_BOUND, PROVEN
from engine.search.state cimport Node, Root, RootLine, State


cdef inline int root_index(const Root* root, Move move) noexcept nogil:
    """The move's place among those allowed; -1 if it is not, or if it already leads a better line."""
    cdef int index
    for index in range(root.pv_index):
        if root.current[index].moves[0] == move:
            return -1
    for index in range(root.move_count):
        if root.moves[index] == move:
            return index
    return -1


cdef inline Move root_tt_move(const Root* root, Move otherwise) noexcept nogil:
    """The move that has just failed high, or else the best one of the last depth that is still to be had."""
    cdef int index
    if root.current[root.pv_index].length:
        return root.current[root.pv_index].moves[0]
    for index in range(root.completed_count):
        if root_index(root, root.completed[index].moves[0]) >= 0:
            return root.completed[index].moves[0]
    return otherwise if otherwise != NO_MOVE and root_index(root, otherwise) >= 0 else NO_MOVE


cdef inline void record_root_line(State* state, const Node* node, int score) noexcept nogil:
    cdef RootLine* variation = &state.root.current[state.root.pv_index]
    variation.depth, variation.selective_depth = state.root_depth, state.selective_depth
    variation.score = score
    variation.bound = LOWER_BOUND if score >= node.beta else EXACT
    variation.length = node.frame.pv_length
    memcpy(variation.moves, state.lists[0].pv, variation.length * sizeof(Move))


cdef inline void complete_iteration(Root* root, int count) noexcept nogil:
    """Keep this depth's lines, best first: a later one can turn out better, since the search is not exact."""
    cdef int index, at
    for index in range(count):
        at = index
        while at and root.current[index].score > root.completed[at - 1].score:
            root.completed[at] = root.completed[at - 1]
            at -= 1
        root.completed[at] = root.current[index]
    root.completed_count = count


cdef inline void keep_partial_iteration(Root* root) noexcept nogil:
    """Keep what a stopped iteration has proved. A loss is not proved until every move has been tried."""
    cdef const RootLine* partial = &root.current[root.pv_index]
    cdef bint usable = partial.length != 0 and partial.score > -PROVEN
    if not root.completed_count:
        complete_iteration(root, root.pv_index + usable)
    elif root.multipv == 1 and usable and (partial.bound == EXACT or partial.moves[0] != root.completed[0].moves[0]):
        complete_iteration(root, 1)
