"""How often each term of the HCE applies to labelled positions."""

from libc.stdint cimport int8_t, uint8_t

from engine.board._position cimport Position
from engine.eval.hce._hce cimport Taper, trace_terms
from zermelo.training.datagen.records cimport Record, read_record

import numpy as np

from engine.eval.hce._hce import TERM_WEIGHTS


def count_records(const uint8_t[::1] records):
    """For each record, the counts of the side to move less the other's, and the middlegame's and endgame's shares."""
    cdef Py_ssize_t size = records.shape[0] // sizeof(Record), terms = len(TERM_WEIGHTS), row, term
    cdef int8_t[:, ::1] differences = np.empty((size, terms), np.int8)
    cdef float[:, ::1] tapers = np.empty((size, 2), np.float32)
    cdef int8_t[::1] counts = np.empty(2 * terms, np.int8)
    cdef Position position
    cdef Taper taper
    with nogil:
        for row in range(size):
            read_record(<const Record*>&records[0] + row, &position)
            taper = trace_terms(&position, &counts[0])
            tapers[row, 0], tapers[row, 1] = taper.middlegame, taper.endgame
            for term in range(terms):
                differences[row, term] = counts[term] - counts[terms + term]
    return np.asarray(differences), np.asarray(tapers)
