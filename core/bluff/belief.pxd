cimport cython

from commune.core.bluff.judge cimport PoolJudge, _chance
from commune.core.bluff.moves cimport Bid
from commune.core.bluff.needs cimport Need, count_cards
from commune.core.bluff.views cimport BidView
from commune.core.cards.stream cimport Stream


@cython.final
cdef class _Safest:
    cdef PoolJudge judge
    cdef unsigned long long cards, setting, ranks
    cdef int lowest, highest
    cdef double odds
    cdef unsigned long long[262144] memory

    cdef void hold(self, unsigned long long cards, int unseen) noexcept
    cdef double chance(self, Need need) noexcept
    cdef void find(self, int start) noexcept
    cdef void _work_out(self, int start) noexcept
    cdef void _search(self, Need need, int start) noexcept


@cython.final
cdef class _Bidder:
    cdef _Safest safest
    cdef int unseen
    cdef double lowest, highest, plausible, blind, wariness, doubt, spread

    cdef void hold(self, unsigned long long cards) noexcept
    cdef double challenge_chance(self, Bid bid) noexcept
    cdef double likelihood(self, _Heard heard) noexcept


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
    cdef int _count, _start, _unseen
    cdef unsigned long long _hand
    cdef unsigned long long[512] _pools, _next_hands
    cdef int[512] _tops

    cdef void _begin(self, BidView view, int samples)
    cdef void _add(self, _Range hands, bint is_next) noexcept
    cdef unsigned long long _probable_cards(self) noexcept
    cdef int _raise_outcome(self, int sample) noexcept
