cimport cython

from commune.core.poker.views.log cimport Log
from commune.core.poker.engine.pots cimport Pots, next_seat

cdef int BET, BIG_BLIND, CALLED, CHECKED, FOLDED, RAISED, RETURNED


@cython.final
cdef class Betting:
    cdef Pots _pots
    cdef Log _log
    cdef bint _pot_limit, _half_bet_reopens
    cdef int _most_bets, _bets_left, _waiting
    cdef long long _full_raise, _max_raise, _counted
    cdef long long[23] bets, _faced
    cdef readonly long long level, to_call, min_raise_to, max_raise_to

    cpdef void open(self, long long min_bet, long long max_bet) noexcept
    cpdef int post(self, int kind, int seat, long long blind) except -1
    cpdef int straddle(self, int seat, long long blind) except -1
    cpdef int next_actor(self, int after) noexcept
    cdef bint _faces_a_bet(self, int seat) noexcept
    cdef inline void _price(self, int seat) noexcept
    cdef inline bint _may_raise(self, int seat) noexcept
    cdef inline bint _is_full(self, long long added) noexcept
    cpdef int fold(self, int seat) except -1
    cpdef int call(self, int seat) except -1
    cpdef int raise_to(self, int seat, long long total) except -1
    cpdef int close(self) except -1
