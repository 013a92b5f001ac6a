cimport cython


@cython.final
cdef class Card:
    cdef readonly int code
    cdef readonly int rank
    cdef readonly object suit
    cdef readonly bint is_joker
