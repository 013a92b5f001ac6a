cdef class Window:
    cdef tuple _moves
    cdef Py_ssize_t _start, _length

    cdef object _at(self, Py_ssize_t position)
