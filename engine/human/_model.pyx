"""The model's arithmetic: from a position's inputs and a rating to the chance of each legal move.

The position's inputs and the rating are summed into a picture of the scene. Each move's inputs are summed too; the
scene shifts that sum and weighs it, and one more layer turns it into the move's appeal. Softmax makes chances of those.
"""

cimport cython
from libc.math cimport exp
from libc.stdint cimport int8_t, uint16_t
from libc.string cimport memcpy

from engine._eval cimport Evaluator
from engine.board._board cimport Board
from engine.board._movegen cimport count_moves
from engine.board.types cimport MAX_MOVES
from engine.human._inputs cimport MOVE_FACTS, POSITION_FACTS, describe_move, describe_position
from engine.human.scene cimport Scene, take_in

from engine.human.file import rating_terms
from engine.human.repertoire import with_repertoire


cdef enum:
    WIDEST = 512  # `file.MAX_WIDTH`
    REACH_BELOW = 400  # the trend from strong players to weak is carried on this far below the lowest rating learnt

cdef struct Matrix:  # as in the file
    const char* rows
    int width

cdef struct Matrices:  # in the file's order
    Matrix rating
    Matrix position
    Matrix shift
    Matrix gate
    Matrix move
    Matrix hidden
    Matrix hidden_bias
    Matrix output

cdef struct Layer:
    float units[WIDEST]


cdef inline void fill(Layer* layer, Matrix matrix, float number) noexcept:
    cdef int unit
    for unit in range(matrix.width):
        layer.units[unit] = number


cdef inline void add_row(Layer* layer, Matrix matrix, int row, float times) noexcept:
    cdef const char* start = matrix.rows + row * (sizeof(float) + matrix.width)
    cdef const int8_t* numbers = <const int8_t*>(start + sizeof(float))
    cdef float scale
    cdef int unit
    memcpy(&scale, start, sizeof(float))
    scale *= times
    for unit in range(matrix.width):
        layer.units[unit] += scale * numbers[unit]


cdef float appeal(const Matrices* weights, const uint16_t* inputs, const Layer* shift, const Layer* gate) noexcept:
    cdef Layer seen = shift[0], hidden, output
    cdef int index
    cdef float total = 0
    for index in range(MOVE_FACTS):
        add_row(&seen, weights.move, inputs[index], 1)
    fill(&hidden, weights.hidden, 0)
    fill(&output, weights.output, 0)
    add_row(&hidden, weights.hidden_bias, 0, 1)
    add_row(&output, weights.output, 0, 1)
    for index in range(weights.move.width):
        if seen.units[index] > 0:
            add_row(&hidden, weights.hidden, index, seen.units[index] * gate.units[index])
    for index in range(weights.hidden.width):
        total += max(hidden.units[index], 0) * output.units[index]
    return total


@cython.final
cdef class Model:
    """It holds the GIL while it works, which is briefly, so threads can share one."""

    cdef Matrices weights
    cdef bytes memory, repertoire
    cdef Evaluator evaluator
    cdef readonly tuple ratings

    def __cinit__(self, file, network):
        cdef Matrix* matrices = <Matrix*>&self.weights
        cdef Py_ssize_t index, start = 0
        self.memory, self.ratings, self.evaluator = file.weights, file.ratings, Evaluator(network)
        self.repertoire = file.repertoire
        for index, (rows, width) in enumerate(file.widths.shapes().values()):
            matrices[index] = Matrix(<const char*>self.memory + start, width)
            start += rows * (sizeof(float) + width)

    def chances(self, Board board not None, rating):
        """Each legal move's chance, likeliest first. A rating out of reach counts as the nearest within it."""
        if not count_moves(board.now()):
            return {}
        cdef Scene scene
        cdef uint16_t inputs[MOVE_FACTS]
        cdef float appeals[MAX_MOVES]
        cdef Layer shift, gate
        cdef int index
        cdef double most = -1e30, total = 0
        rating = max(self.ratings[0] - REACH_BELOW, min(rating, self.ratings[1]))
        take_in(&scene, &self.evaluator.accumulators, board.now(), board.length - 1)
        self.size_up(&scene, board.first_ply + board.length - 1, rating_terms(rating), &shift, &gate)
        for index in range(scene.count):
            describe_move(&scene, &scene.candidates[index], inputs)
            appeals[index] = appeal(&self.weights, inputs, &shift, &gate)
            most = max(most, appeals[index])
        for index in range(scene.count):
            total += exp(appeals[index] - most)
        chances = {scene.candidates[index].move: exp(appeals[index] - most) / total for index in range(scene.count)}
        chances = with_repertoire(self.repertoire, board, rating, chances)
        return {move: chances[move] for move in sorted(chances, key=chances.get, reverse=True)}

    cdef void size_up(self, const Scene* scene, int ply, tuple terms, Layer* shift, Layer* gate) except *:
        cdef const Matrices* weights = &self.weights
        cdef uint16_t inputs[POSITION_FACTS]
        cdef Layer picture
        cdef int index
        describe_position(scene, ply, inputs)
        fill(&picture, weights.position, 0)
        for index, term in enumerate(terms):
            add_row(&picture, weights.rating, index, term)
        for index in range(POSITION_FACTS):
            add_row(&picture, weights.position, inputs[index], 1)
        fill(shift, weights.shift, 0)
        fill(gate, weights.gate, 1)
        for index in range(weights.position.width):
            if picture.units[index] > 0:
                add_row(shift, weights.shift, index, picture.units[index])
                add_row(gate, weights.gate, index, picture.units[index])
