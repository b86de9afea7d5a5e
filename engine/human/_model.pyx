"""The model's forward pass: from a position and a rating to the chance of each legal move.

The rows of the position's features and of the rating are summed into an embedding, and so are those of each move. The
position's embedding shifts and gates the move's, and a hidden layer turns that into a logit. Softmax gives the chances.
"""

cimport cython
from libc.math cimport exp
from libc.stdint cimport int8_t, uint16_t
from libc.string cimport memcpy

from engine._eval cimport Evaluator
from engine.board._board cimport Board
from engine.board._movegen cimport count_moves
from engine.human._features cimport ACTIVE_MOVE_FEATURES, ACTIVE_POSITION_FEATURES, move_features, position_features
from engine.human.root cimport Root, analyse_root

from engine.human.file import rating_features
from engine.human.repertoire import with_repertoire


cdef enum:
    MAX_WIDTH = 512  # `file.MAX_WIDTH`
    EXTRAPOLATION = 400  # the trend from strong players to weak continues this far below the lowest rating learnt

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
    float units[MAX_WIDTH]


cdef inline void fill(Layer* layer, Matrix matrix, float number) noexcept:
    cdef int unit
    for unit in range(matrix.width):
        layer.units[unit] = number


cdef inline void add_row(Layer* layer, Matrix matrix, int row, float factor) noexcept:
    cdef const char* start = matrix.rows + row * (sizeof(float) + matrix.width)
    cdef const int8_t* numbers = <const int8_t*>(start + sizeof(float))
    cdef float scale
    cdef int unit
    memcpy(&scale, start, sizeof(float))
    scale *= factor
    for unit in range(matrix.width):
        layer.units[unit] += scale * numbers[unit]


cdef float move_logit(const Matrices* weights, const uint16_t* active, const Layer* shift, const Layer* gate) noexcept:
    cdef Layer embedding = shift[0], hidden, output
    cdef int index
    cdef float total = 0
    for index in range(ACTIVE_MOVE_FEATURES):
        add_row(&embedding, weights.move, active[index], 1)
    fill(&hidden, weights.hidden, 0)
    fill(&output, weights.output, 0)
    add_row(&hidden, weights.hidden_bias, 0, 1)
    add_row(&output, weights.output, 0, 1)
    for index in range(weights.move.width):
        if embedding.units[index] > 0:
            add_row(&hidden, weights.hidden, index, embedding.units[index] * gate.units[index])
    for index in range(weights.hidden.width):
        total += max(hidden.units[index], 0) * output.units[index]
    return total


cdef dict softmax(dict logits):
    highest = max(logits.values())
    odds = {move: exp(logit - highest) for move, logit in logits.items()}
    total = sum(odds.values())
    return {move: share / total for move, share in odds.items()}


@cython.final
cdef class Model:
    """It holds the GIL while it works, which is briefly, so threads can share one."""

    cdef Matrices weights
    cdef bytes memory, repertoire
    cdef Evaluator evaluator
    cdef readonly tuple ratings, calibration

    def __cinit__(self, file, network):
        cdef Matrix* matrices = <Matrix*>&self.weights
        cdef Py_ssize_t index, start = 0
        self.memory, self.ratings, self.evaluator = file.weights, file.ratings, Evaluator(network)
        self.repertoire, self.calibration = file.repertoire, file.calibration
        for index, (rows, width) in enumerate(file.widths.shapes().values()):
            matrices[index] = Matrix(<const char*>self.memory + start, width)
            start += rows * (sizeof(float) + width)

    def chances(self, Board board not None, rating):
        """Each legal move's chance, likeliest first. A rating out of range counts as the nearest within it."""
        if not count_moves(board.now()):
            return {}
        cdef Root root
        cdef uint16_t features[ACTIVE_MOVE_FEATURES]
        cdef Layer shift, gate
        cdef int index
        rating = max(self.ratings[0] - EXTRAPOLATION, min(rating, self.ratings[1]))
        analyse_root(&root, &self.evaluator.accumulators, board.now(), board.length - 1)
        self.embed_position(&root, board.first_ply + board.length - 1, rating_features(rating), &shift, &gate)
        logits = {}
        for index in range(root.count):
            move_features(&root, &root.candidates[index], features)
            logits[root.candidates[index].move] = move_logit(&self.weights, features, &shift, &gate)
        chances = with_repertoire(self.repertoire, board, rating, softmax(logits))
        return {move: chances[move] for move in sorted(chances, key=chances.get, reverse=True)}

    cdef void embed_position(self, const Root* root, int ply, tuple of_rating, Layer* shift, Layer* gate) except *:
        cdef const Matrices* weights = &self.weights
        cdef uint16_t features[ACTIVE_POSITION_FEATURES]
        cdef Layer embedding
        cdef int index
        position_features(root, ply, features)
        fill(&embedding, weights.position, 0)
        for index, value in enumerate(of_rating):
            add_row(&embedding, weights.rating, index, value)
        for index in range(ACTIVE_POSITION_FEATURES):
            add_row(&embedding, weights.position, features[index], 1)
        fill(shift, weights.shift, 0)
        fill(gate, weights.gate, 1)
        for index in range(weights.position.width):
            if embedding.units[index] > 0:
                add_row(shift, weights.shift, index, embedding.units[index])
                add_row(gate, weights.gate, index, embedding.units[index])
