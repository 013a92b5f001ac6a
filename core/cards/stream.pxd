cimport cython


@cython.final
cdef class Stream:
    cdef unsigned long long _a, _b, _c, _counter

    cpdef void restart(self, unsigned long long low, unsigned long long high, unsigned long long index) noexcept
    cpdef unsigned long long word(self) noexcept
    cpdef unsigned int below(self, unsigned int bound) noexcept
    cdef void shuffle(self, int* cards, int size, int needed) noexcept
    cpdef double fraction(self) noexcept


@cython.final
cdef class Key:
    cdef readonly unsigned long long low, high

    cpdef Stream stream(self, unsigned long long index)
