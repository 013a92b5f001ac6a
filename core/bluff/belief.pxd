cimport cython

from commune.core.bluff.judge cimport PoolJudge, _chance
from commune.core.bluff.moves cimport Bid
from commune.core.bluff.needs cimport Need, count_cards
from commune.core.bluff.views cimport BidView
from commune.core.cards.stream cimport Stream


@cython.final
cdef class _Bidder:
    cdef PoolJudge judge
    cdef int unseen
    cdef double lowest, highest, plausible, blind, wariness, doubt, spread
    cdef unsigned long long cards, setting
    cdef int start, choice
    cdef double bar
    cdef bint tie_below, tie_above

    cdef void hold(self, unsigned long long cards) noexcept
    cdef double odds(self, Need need) noexcept
    cdef double challenge_chance(self, double odds, double safety) noexcept
    cdef double likelihood(self, _Heard heard) noexcept
    cdef bint _outdone(self, tuple needs) noexcept
    cdef void choose(self, int start) noexcept
    cdef void _seek(self, tuple needs, double ceiling) noexcept


@cython.final
cdef class _Heard:
    cdef Bid bid, over
    cdef double usual_help


@cython.final
cdef class _Range:
    cdef Stream stream
    cdef unsigned long long live
    cdef int size, count
    cdef unsigned long long[512] hands
    cdef double[512] fits

    cdef unsigned long long card_outside(self, unsigned long long taken) noexcept
    cdef unsigned long long filled(self, unsigned long long hand, unsigned long long taken) noexcept
    cdef void deal(self, int size) noexcept
    cdef void hear(self, _Bidder bidder, list bids)
    cdef void _resample(self, _Bidder bidder, _Heard heard) noexcept
    cdef void _vary(self, int sample, _Bidder bidder, list bids) noexcept


@cython.final
cdef class Belief:
    cdef PoolJudge _judge
    cdef _Bidder _next
    cdef int _count, _start, _room
    cdef unsigned long long[512] _pools, _next_hands
    cdef int[512] _tops, _asked, _replies
    cdef double[512] _safeties
    cdef int[16] _best, _best_hits

    cdef void _begin(self, BidView view, int samples)
    cdef void _add(self, _Range hands, bint is_next) noexcept
    cdef int _hits(self, Need need, int bar) noexcept
    cdef void _shortlist(self, tuple needs, int ceiling) noexcept
    cdef void _admit(self, int index, int hits) noexcept
    cdef Bid _reply(self, int sample, int start)
