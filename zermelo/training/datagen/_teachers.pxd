from engine.board._position cimport Position


cdef class Teacher:
    cdef readonly str name

    cdef int label(self, const Position* position) except? -1
