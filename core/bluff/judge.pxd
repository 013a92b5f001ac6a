cimport cython

from commune.core.bluff.moves cimport Bid, moves_between
from commune.core.bluff.needs cimport Need, common_suits, count_cards

cdef long long[55][55] CHOOSE
cdef unsigned long long[65536] _cached_cases
cdef double[65536] _cached_odds
cdef int[1] _cache_load

cdef void _fill_choose() noexcept
cdef long long _ways(unsigned long long lacks, int wilds, int cards, int unseen) noexcept
cdef double _count(unsigned long long case) noexcept
cdef double _chance(unsigned long long case) noexcept
cdef bint _reaches(tuple needs, int floor, unsigned long long cards, int jokers, bint suited) noexcept


cdef class Judge:
    cdef readonly tuple bids, moves, moves_from
    cdef readonly unsigned long long deck, wilds
    cdef tuple _categories

    cpdef bint knows(self, object move) noexcept
    cpdef Bid checked(self, object bid)
    cpdef bint is_true(self, Bid bid, unsigned long long cards) except -1
    cpdef double odds(self, Bid bid, unsigned long long cards, int unseen, unsigned long long dead) except -1
    cpdef list odds_from(self, int start, unsigned long long cards, int unseen)
    cpdef list likeliest(self, int start, unsigned long long cards, int unseen, int count)
    cpdef list tied(self, int start, unsigned long long cards, int unseen, int count)
    cpdef Bid best_held(self, unsigned long long cards)


cdef class PoolJudge(Judge):
    cpdef bint is_true(self, Bid bid, unsigned long long cards) except -1
    cpdef double odds(self, Bid bid, unsigned long long cards, int unseen, unsigned long long dead) except -1
    cpdef list likeliest(self, int start, unsigned long long cards, int unseen, int count)
    cpdef Bid best_held(self, unsigned long long cards)
    cpdef list tied(self, int start, unsigned long long cards, int unseen, int count)
    cdef list _shortlist(self, int start, unsigned long long cards, int unseen, int count, bint only_ties)
    cdef unsigned long long _setting(self, unsigned long long cards, int unseen, unsigned long long dead) noexcept
    cdef int _highest_met(self, tuple needs, unsigned long long cards, int wilds) noexcept


@cython.final
cdef class _Shortlist:
    cdef unsigned long long cards, setting
    cdef int start, room, length
    cdef double bar
    cdef bint only_ties
    cdef int[16] indexes
    cdef double[16] chances

    cdef void search(self, tuple needs, double ceiling) noexcept
    cdef void _admit(self, int index, double chance) noexcept


cdef class MenteurJudge(Judge):
    cdef bint _at_least
    cdef list _fresh_odds, _fresh_order

    cpdef bint is_true(self, Bid bid, unsigned long long cards) except -1
    cpdef double odds(self, Bid bid, unsigned long long cards, int unseen, unsigned long long dead) except -1
    cpdef list likeliest(self, int start, unsigned long long cards, int unseen, int count)
    cpdef Bid best_held(self, unsigned long long cards)
    cpdef list odds_from(self, int start, unsigned long long cards, int unseen)
    cpdef double reach_odds(self, int index, unsigned long long cards, unsigned long long dead) except -1
    cdef int _best(self, unsigned long long cards, int jokers, bint suited) noexcept
    cdef void _list_true(self, tuple needs, _Census hand, int start, int count, list found)


@cython.final
cdef class _Census:
    cdef MenteurJudge judge
    cdef unsigned long long known, live
    cdef int jokers, floor
    cdef Need need
    cdef list counts
    cdef long long hits, joker_ways

    cdef double take(self, int unseen) except -1
    cdef void _draw(self, int rank, int unseen, unsigned long long cards, int suits, long long ways)
    cdef void _visit(self, unsigned long long cards, bint suited, long long ways)
    cdef void _credit(self, tuple needs, unsigned long long cards, bint suited, long long ways)
