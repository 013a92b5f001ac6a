cimport cython

from commune.core.arena.bots.seats.seat cimport Seat
from commune.core.arena.process.heartbeat cimport Heartbeat
from commune.core.arena.table.open_game cimport OpenGame


@cython.final
cdef class LockstepGame(OpenGame):
    cdef readonly long long number
    cdef readonly list moves, times
    cdef readonly dict notes
    cdef tuple lineup
    cdef list _rngs
    cdef bint _keeps_notes

    cdef object rng(self)
    cdef int apply(self, object move, object nanoseconds) except -1
