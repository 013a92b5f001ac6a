cimport cython

from commune.core.bluff.judge cimport PoolJudge, _chance
from commune.core.bluff.moves cimport Bid
from commune.core.bluff.needs cimport Need, count_cards
from commune.core.bluff.views cimport BidView
from commune.core.cards.stream cimport Key, Stream

cdef bint _any_met(tuple needs, int start, unsigned long long cards, int wilds) noexcept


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
    cdef void _search(self, tuple needs, int start) noexcept


@cython.final
cdef class _Bidder:
    cdef _Safest safest
    cdef int unseen
    cdef double lowest, highest, plausible, blind, wariness, doubt, spread

    cdef void hold(self, unsigned long long cards) noexcept
    cdef double challenge_chance(self, Bid bid, double safety) noexcept
    cdef double likelihood(self, _Heard heard) noexcept


@cython.final
cdef class _Heard:
    cdef Bid bid, over
    cdef double blind_chance, usual_help


@cython.final
cdef class _Range:
    cdef _Bidder bidder
    cdef Stream stream
    cdef list bids
    cdef unsigned long long live
    cdef int size, count
    cdef unsigned long long[512] hands
    cdef double[512] fits, weights

    cdef unsigned long long card_outside(self, unsigned long long taken) noexcept
    cdef unsigned long long filled(self, unsigned long long hand, unsigned long long taken) noexcept
    cdef void deal(self, int size, int count) noexcept
    cdef void _deal_towards(self, Need need) noexcept
    cdef void shuffle(self) noexcept
    cdef void hear(self, Bid bid, Bid over)
    cdef void _resample(self, _Heard heard) noexcept
    cdef void _vary(self, int sample) noexcept


@cython.final
cdef class Belief:
    cdef PoolJudge _judge
    cdef BidView _view
    cdef tuple _history
    cdef dict _ranges
    cdef _Bidder _next
    cdef int _count
    cdef unsigned long long[512] _pools, _next_hands
    cdef int[512] _asked, _replies
    cdef double[512] _safeties

    cdef void _deal(self)
    cdef unsigned long long _probable_cards(self) noexcept
    cdef void _find_reply(self, int sample, int start) noexcept
    cdef int _raise_outcome(self, int sample) noexcept
