cimport cython


@cython.final
cdef class Tally:
    cdef readonly object totals
    cdef long long[::1] _cells
    cdef int _first_row, _row_width
    cdef int[23] _rows

    cpdef void seat(self, int seat, int row) noexcept
    cpdef void count(self, int counter, long long amount) noexcept
    cpdef void credit(self, int seat, int counter, long long amount) noexcept
