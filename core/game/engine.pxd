from cpython.ref cimport Py_REFCNT

cpdef bint is_spare(object view) noexcept


cdef class Engine:
    cdef readonly int seats
    cdef public int actor, decision, hands  # A plug-in's engine sets them from Python.

    cpdef object view(self)
    cpdef long long apply(self, object move) except -1
    cpdef int place(self, int seat) except -1
    cpdef long long chips(self, int seat) except? -1
