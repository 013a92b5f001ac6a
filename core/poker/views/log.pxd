cimport cython

cdef int ANTE, BUTTON, CENTRE, FOLDED, FORFEITED, RETURNED, STACK
cdef tuple ACTS, DECK, SINGLES


@cython.final
cdef class Log:
    cdef int seats
    cdef public int round
    cdef Py_ssize_t length
    cdef Py_ssize_t _room
    cdef object _buffer
    cdef long long[::1] _entries
    cdef list _starts, _stakes, _totals
    cdef int board_hand, board_round, _totals_round
    cdef tuple board, _centre, _history
    cdef Py_ssize_t _centre_start, _centre_end, _history_start, _history_end

    cdef int clear(self) except -1
    cpdef open_hand(self, int button, object stakes)
    cpdef int write(self, int kind, int seat, long long value) except -1
    cpdef extend(self, bytes entries)
    cdef _use(self, object buffer)
    cdef tuple centre(self, Py_ssize_t start, Py_ssize_t end)
    cdef tuple history(self, Py_ssize_t start, Py_ssize_t end)
    cpdef HandLog hand_log(self, Py_ssize_t hand, Py_ssize_t end=*)


@cython.final
cdef class HandLog:
    cdef readonly object stakes
    cdef Log _log
    cdef Py_ssize_t _start, _end

    cpdef int button(self) noexcept
    cpdef tuple values(self, int kind)
    cpdef tuple seats_with(self, int kind)
    cpdef tuple cards(self, int kind)
    cpdef tuple centre(self)
    cpdef tuple in_hand(self)
    cpdef tuple stacks(self)
    cpdef tuple bets(self, int round)
    cpdef tuple history(self)


cdef int _kind(long long entry) noexcept
cdef int _seat(long long entry) noexcept
cdef int _round(long long entry) noexcept
cdef long long _value(long long entry) noexcept
cdef long long _paid(long long entry) noexcept
