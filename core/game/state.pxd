from commune.core.cards.stream cimport Stream


cpdef Stream stream_from(object rng)


cdef class State:
    cdef readonly object seat
    cdef list _moves
    cdef bint _has_engine

    cdef State _begin(self, int seat)
    cdef int _catch_up(self) except -1
    cdef State _same_deal(self)
    cdef int _start_engine(self) except -1
    cdef int _step(self, object move) except -1
    cdef object _random_move(self, Stream stream)
    cdef object _view(self)
    cdef object _key(self)
    cdef tuple _returns(self)
