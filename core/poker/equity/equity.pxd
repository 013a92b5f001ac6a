cimport cython
from cpython.exc cimport PyErr_CheckSignals

from commune.core.cards.ranking cimport ALL_RANKS, card_count, card_set, cards_of_ranks, single
from commune.core.cards.stream cimport Stream
from commune.core.poker.equity.holes cimport Listed, Sample
from commune.core.poker.equity.keeping cimport Discarding
from commune.core.poker.rules.judge cimport Judge
from commune.core.poker.equity.stock cimport Sevens, Stock
from commune.core.poker.equity.totals cimport Totals

cdef enum:
    BATCH = 1024
    MAX_REDEALS = 400
    MAX_DEAD_ENDS = 10000



@cython.final
cdef class Rollouts:
    cdef object _shape
    cdef readonly Totals totals
    cdef Sample _sample
    cdef Judge _now, _final
    cdef Stock _stock
    cdef Discarding _discarding
    cdef Stream _stream
    cdef list _lists
    cdef int _seats, _listed, _kept
    cdef bint _is_sevens, _has_fractions, _has_blanks
    cdef unsigned long long _deck, _face_up, _barred, _drawn
    cdef unsigned long long[12] _centre
    cdef unsigned long long[23] _exposed, _holes
    cdef int[23] _hidden, _least_high, _least_low
    cdef double[23] _fractions
    cdef double _weight

    cpdef void set_cards(self, hole, centre, exposed, gone, Stream stream) except *
    cdef void _check_stock(self, unsigned long long seen) except *
    cdef void _prepare_discards(self, int trials) except *
    cpdef void play(self, int trials) except *
    cdef int _turn_each(self, int place, int first, int loose, unsigned long long taken) except -1
    cdef int _play_judged(self, int trials) except -1
    cdef int _draw_listed(self) except -1
    cdef void _deal(self) noexcept
    cdef int _fill_blanks(self, int top) noexcept
    cdef unsigned long long _deal_hole(self, int seat, int top) noexcept
    cdef void _shuffle(self, int top, int stop, unsigned long long barred) noexcept
    cdef void _lay_centre(self) noexcept
    cdef void _measure_fractions(self) noexcept
