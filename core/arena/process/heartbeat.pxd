cimport cython


@cython.final
cdef class Heartbeat:
    cdef long long[::1] _cells

    cpdef void game(self, long long game, long long step) noexcept
    cpdef void calling(self, int seat, int entrant) noexcept
    cpdef void returned(self) noexcept
