"""The trainer's inner loops: positions into features, and the sparse layers, forward and backward."""

from libc.stdint cimport uint16_t

from engine._eval cimport Evaluator
from engine.board._board cimport Board
from engine.board.types cimport MAX_MOVES
from engine.human._features cimport ACTIVE_MOVE_FEATURES, ACTIVE_POSITION_FEATURES, move_features, position_features
from engine.human.root cimport Root, analyse_root

import numpy as np

from engine.eval.nnue._network import KERNELS, choose_kernel


cdef extern from "processor.h" nogil:
    """
    WIDEN(add_rows)
    """
    void add_rows_with(int instruction_set, void* job) noexcept

cdef struct Rows:
    float* table
    const uint16_t* indices  # for each row of `sums`, `active` rows of the table
    float* sums
    Py_ssize_t count
    Py_ssize_t active
    Py_ssize_t width
    bint into_table

cdef int instruction_set = KERNELS.index(choose_kernel())


cdef void add_rows "add_rows"(void* job) noexcept nogil:
    cdef Rows rows = (<Rows*>job)[0]
    cdef float* source
    cdef float* target
    cdef Py_ssize_t item, feature, column
    for item in range(rows.count):
        for feature in range(rows.active):
            source = rows.table + rows.indices[item * rows.active + feature] * rows.width
            target = rows.sums + item * rows.width
            if rows.into_table:
                source, target = target, source
            for column in range(rows.width):
                target[column] += source[column]


cdef void add(float[:, ::1] table, const uint16_t[:, ::1] indices, float[:, ::1] sums, bint into_table) except *:
    cdef Py_ssize_t count = indices.shape[0], width = table.shape[1]
    if sums.shape[0] != count or sums.shape[1] != width:
        raise ValueError("the shapes do not agree")
    cdef Rows rows
    if count:
        rows = Rows(&table[0, 0], &indices[0, 0], &sums[0, 0], count, indices.shape[1], width, into_table)
        add_rows_with(instruction_set, &rows)


def gather(table, indices, sums):
    """Add to each row of `sums` the rows of the table that its indices name."""
    add(table, indices, sums, False)
    return sums


def scatter(table, indices, sums):
    """Add each row of `sums` to the rows of the table that its indices name."""
    add(table, indices, sums, True)
    return table


def features_of(Evaluator evaluator not None, list examples):
    """For each (board at the start, the game's moves, ply, plies of history): the features of the position and of
    its moves, the number of moves, and which was played. The moves are legal."""
    positions = np.empty((len(examples), ACTIVE_POSITION_FEATURES), np.uint16)
    moves = np.empty((len(examples) * MAX_MOVES, ACTIVE_MOVE_FEATURES), np.uint16)
    counts, played = np.empty((2, len(examples)), np.intp)
    cdef uint16_t[:, ::1] of_positions = positions, of_moves = moves
    cdef const uint16_t[::1] game
    cdef Root root
    cdef Board board
    cdef int example, ply, history, index, row = 0
    for example, (board, game, ply, history) in enumerate(examples):
        board.length = 1
        for index in range(ply):
            board.play(game[index])
        analyse_root(&root, &evaluator.accumulators, board.now(), history)
        position_features(&root, board.first_ply + ply, &of_positions[example, 0])
        counts[example] = root.count
        for index in range(root.count):
            move_features(&root, &root.candidates[index], &of_moves[row, 0])
            if root.candidates[index].move == game[ply]:
                played[example] = row
            row += 1
    return positions, moves[:row].copy(), counts, played
