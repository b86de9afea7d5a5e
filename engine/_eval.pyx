"""What a position is worth to the side to move: by NNUE, the hand-crafted evaluation (HCE) or an endgame rule."""

cimport cython

from engine.board._board cimport Board
from engine.eval.endgames._endgames cimport NO_RULE, bound_by_rules, has_few_pieces, specialised_score
from engine.eval.hce._hce cimport hce_score
from engine.eval.nnue.accumulators cimport network_score, start_accumulators
from engine.native.system cimport free_aligned


cdef enum:
    MAX_EVALUATION = 20000  # below every proven result


cdef inline int general_score(Accumulators* accumulators, const Position* position, int ply) noexcept nogil:
    return network_score(accumulators, position, ply) if accumulators.weights else hce_score(position)


cdef int evaluate(Accumulators* accumulators, const Position* position, int ply) noexcept nogil:
    """By the network if the accumulators have one. The line that led here lies just before `position` in memory."""
    cdef int score
    if not has_few_pieces(position):
        score = general_score(accumulators, position, ply)
    elif (score := specialised_score(position)) == NO_RULE:
        score = bound_by_rules(position, general_score(accumulators, position, ply))
    return max(-MAX_EVALUATION, min(score, <int>MAX_EVALUATION))


@cython.final
cdef class Evaluator:
    """The evaluation by a network, or by the HCE without one. It keeps accumulators, so each thread needs its own."""

    def __cinit__(self, Network network=None):
        self.network = network
        if network is not None and not start_accumulators(&self.accumulators, &network.weights):
            raise MemoryError

    def __dealloc__(self):
        free_aligned(self.accumulators.sums)

    def score(self, Board board not None):
        """The static evaluation for the side to move, in the search's own units."""
        return evaluate(&self.accumulators, board.now(), 0)
