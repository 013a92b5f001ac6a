cimport cython

cdef void _check(int index, int size)


@cython.final
cdef class Tally:
    cdef readonly object totals
    cdef long long[::1] _cells
    cdef int _first_row, _row_width, _row_count
    cdef int[23] _rows

    cpdef void seat(self, int seat, int row)
    cdef void _count(self, int counter, long long amount) noexcept
    cdef void _credit(self, int seat, int counter, long long amount) noexcept
