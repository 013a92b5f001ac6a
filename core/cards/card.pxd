cimport cython


@cython.final
cdef class Card:
    cdef readonly int code
    cdef readonly object rank, suit, is_joker
