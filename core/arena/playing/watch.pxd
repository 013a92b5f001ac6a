cimport cython


@cython.final
cdef class Watch:
    cdef long long[::1] _cells

    cpdef void game(self, long long game) noexcept
    cpdef void loading(self, int seat, int entrant) noexcept
    cpdef void calling(self, long long call, int seat, int entrant) noexcept
    cpdef void returned(self) noexcept
