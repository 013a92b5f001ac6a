cimport cython

from commune.core.cards.stream cimport Key, Stream


@cython.final
cdef class Deal:
    cdef Key _key
    cdef tuple _stacked
    cdef readonly Stream stream
    cdef readonly tuple seat_keys
    cdef readonly int[54] cards

    cpdef shuffle(self, int hand, int size, int needed, int first=*)
