cimport cython
from cpython.exc cimport PyErr_CheckSignals

from commune.core.cards.ranking cimport card_count, card_set, single
from commune.core.cards.stream cimport Stream
from commune.core.poker.judge cimport Judge
from commune.core.poker.stock cimport Sevens, Stock

cdef enum:
    SAMPLE = 128
    BATCH = 1024
    MAX_REDEALS = 400
    GAGUINE = 0x50000000


@cython.final
cdef class Sample:
    cdef int size, least_high, least_low
    cdef int[SAMPLE] _highs, _lows, _best_highs, _best_lows

    cdef void add(self, int high, int low) noexcept
    cdef void cut(self, double fraction) noexcept
    cdef int _cut_at(self, int depth) noexcept


@cython.final
cdef class Rollouts:
    cdef Sample _sample
    cdef Judge _now, _final
    cdef Stock _stock
    cdef int _opponents
    cdef bint _is_sevens, _has_ranges
    cdef unsigned long long _hole, _face_up, _barred
    cdef unsigned long long[12] _centre
    cdef unsigned long long[22] _exposed, _holes
    cdef int[22] _hidden, _least_high, _least_low
    cdef double[22] _ranges
    cdef double _share, _high, _low, _scoop

    cdef void set_cards(self, hole, centre, exposed, gone, Stream stream) except *
    cdef void _check_stock(self, unsigned long long seen) except *
    cdef play(self, int trials)
    cdef void _play_judged(self, int trials) noexcept
    cdef void _deal(self) noexcept
    cdef unsigned long long _deal_hole(self, int opponent, int top) noexcept
    cdef void _settle(self) noexcept
    cdef int _value(self, unsigned long long hole, bint low) noexcept
    cdef void _measure_ranges(self) noexcept


cdef void _insert(int* ordered, int count, int value) noexcept
