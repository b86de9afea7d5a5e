"""The trainer's inner loops: positions into inputs, and sums of rows of weights, forward and back."""

from libc.math cimport sqrtf
from libc.stdint cimport uint16_t

from engine._eval cimport Evaluator
from engine.board._board cimport Board
from engine.board.types cimport MAX_MOVES
from engine.human._inputs cimport MOVE_FACTS, POSITION_FACTS, describe_move, describe_position
from engine.human.scene cimport Scene, take_in

import numpy as np

from engine.eval.nnue._network import KERNELS, choose_kernel


cdef extern from "processor.h" nogil:
    """
    WIDEN(gather_loops)
    WIDEN(scatter_loops)
    WIDEN(adam_loops)
    """
    void gather_loops_with(int instruction_set, void* job) noexcept
    void scatter_loops_with(int instruction_set, void* job) noexcept
    void adam_loops_with(int instruction_set, void* job) noexcept

cdef enum:
    TILE = 64  # a width is a multiple of this

cdef struct Rows:
    float* table
    const uint16_t* inputs
    float* sums
    Py_ssize_t count
    Py_ssize_t facts
    Py_ssize_t width

cdef struct Adam:
    float* weights
    float* gradient
    float* mean
    float* square
    Py_ssize_t size
    float rate
    float decay
    float correction

cdef int instruction_set = KERNELS.index(choose_kernel())


cdef void gather_loops "gather_loops"(void* job) noexcept nogil:
    cdef Rows rows = (<Rows*>job)[0]
    cdef float held[TILE]
    cdef float* row
    cdef Py_ssize_t item, tile, fact, lane
    for item in range(rows.count):
        for tile in range(rows.width // TILE):
            row = rows.sums + item * rows.width + tile * TILE
            for lane in range(TILE):
                held[lane] = row[lane]
            for fact in range(rows.facts):
                row = rows.table + rows.inputs[item * rows.facts + fact] * rows.width + tile * TILE
                for lane in range(TILE):
                    held[lane] += row[lane]
            row = rows.sums + item * rows.width + tile * TILE
            for lane in range(TILE):
                row[lane] = held[lane]


cdef void scatter_loops "scatter_loops"(void* job) noexcept nogil:
    cdef Rows rows = (<Rows*>job)[0]
    cdef float held[TILE]
    cdef float* row
    cdef Py_ssize_t item, tile, fact, lane
    for item in range(rows.count):
        for tile in range(rows.width // TILE):
            row = rows.sums + item * rows.width + tile * TILE
            for lane in range(TILE):
                held[lane] = row[lane]
            for fact in range(rows.facts):
                row = rows.table + rows.inputs[item * rows.facts + fact] * rows.width + tile * TILE
                for lane in range(TILE):
                    row[lane] += held[lane]


cdef void adam_loops "adam_loops"(void* job) noexcept nogil:
    cdef Adam adam = (<Adam*>job)[0]
    cdef float gradient, mean, square
    cdef Py_ssize_t at
    for at in range(adam.size):
        # The tiny addend keeps the averages of an unused row from decaying into denormal numbers, which are slow.
        gradient = adam.gradient[at] + <float>1e-15
        mean = adam.mean[at] + <float>0.1 * (gradient - adam.mean[at])
        square = adam.square[at] + <float>0.005 * (gradient * gradient - adam.square[at])
        adam.weights[at] -= adam.rate * (
            mean / (sqrtf(square * adam.correction) + <float>1e-6) + adam.decay * adam.weights[at]
        )
        adam.mean[at], adam.square[at], adam.gradient[at] = mean, square, 0


cdef Rows rows_of(float[:, ::1] table, const uint16_t[:, ::1] inputs, float[:, ::1] sums) except *:
    if table.shape[1] % TILE or sums.shape[1] != table.shape[1] or sums.shape[0] != inputs.shape[0]:
        raise ValueError("the shapes do not agree")
    return Rows(&table[0, 0], &inputs[0, 0], &sums[0, 0], inputs.shape[0], inputs.shape[1], table.shape[1])


def gather(table, inputs, sums):
    """Add to each row of `sums` the rows of the table that its inputs name."""
    cdef Rows rows = rows_of(table, inputs, sums)
    gather_loops_with(instruction_set, &rows)
    return sums


def scatter(table, inputs, sums):
    """Add each row of `sums` to the rows of the table that its inputs name."""
    cdef Rows rows = rows_of(table, inputs, sums)
    scatter_loops_with(instruction_set, &rows)
    return table


def adam_step(float[::1] weights, float[::1] gradient, float[::1] mean, float[::1] square, int step, rate, decay):
    """One step of AdamW, counted from 1, which leaves the gradient at zero."""
    cdef Adam adam = Adam(
        &weights[0], &gradient[0], &mean[0], &square[0], weights.shape[0], rate, decay, 1 / (1 - 0.995**step)
    )
    adam_loops_with(instruction_set, &adam)


def describe(Evaluator evaluator not None, list examples):
    """For each (board at the start, the game's moves, ply, plies remembered): the inputs of the position and of its
    moves, the number of moves, and which was played. The moves are legal."""
    positions = np.empty((len(examples), POSITION_FACTS), np.uint16)
    moves = np.empty((len(examples) * MAX_MOVES, MOVE_FACTS), np.uint16)
    counts, played = np.empty((2, len(examples)), np.intp)
    cdef uint16_t[:, ::1] position_inputs = positions, move_inputs = moves
    cdef const uint16_t[::1] game
    cdef Scene scene
    cdef Board board
    cdef int example, ply, remembered, index, row = 0
    for example, (board, game, ply, remembered) in enumerate(examples):
        board.length = 1
        for index in range(ply):
            board.play(game[index])
        take_in(&scene, &evaluator.accumulators, board.now(), min(ply, remembered))
        describe_position(&scene, board.first_ply + ply, &position_inputs[example, 0])
        counts[example] = scene.count
        for index in range(scene.count):
            describe_move(&scene, &scene.candidates[index], &move_inputs[row, 0])
            if scene.candidates[index].move == game[ply]:
                played[example] = row
            row += 1
    return positions, moves[:row].copy(), counts, played
