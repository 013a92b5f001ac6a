cimport cython

from commune.core.cards.stream cimport Key
from commune.core.poker.equity.percentiles cimport Percentiles
from commune.core.poker.views.log cimport Log


@cython.final
cdef class SeatContext:
    cdef int seat, hole_size, first_hand
    cdef Key key
    cdef Log log
    cdef Percentiles percentiles
    cdef bytearray dealt
    cdef tuple cards
    cdef unsigned long long packed
    cdef object rules, archive, best, _own
    cdef SeatContext _real

    cdef SeatContext beside(self, int seat, Log log, int hand)
    cdef tuple earlier(self, int hand)
    cpdef object own_archive(self)
