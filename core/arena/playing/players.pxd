cimport cython

from commune.core.cards.stream cimport Key
from commune.core.game.rng cimport seat_random


cdef class Player:
    cdef readonly bint listens, is_remote

    cpdef object sit(self, object variant, int seat, Key key)


@cython.final
cdef class LocalPlayer(Player):
    cdef object _strategy
    cdef tuple _parameters
    cdef dict _keywords
    cdef bint _has_init
