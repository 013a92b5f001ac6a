from commune.core.cards.ranking cimport (
    ALL_RANKS, BEST_LOW, BOTTOM, COUNT, FLUSH, FULL_HOUSE, HIGH_CARD, PAIR, QUADS, STRAIGHT,
    STRAIGHT_FLUSH, STRAIGHT_TOP, TOP, TRIPS, TWO_PAIR, ace_low, best_high, best_low, card_count,
    hand_value, held, straight_ranks, suit_ranks,
)

cpdef int two_and_three_high(
    unsigned long long hole, unsigned long long centre, unsigned long long wild
) noexcept
cpdef int two_and_three_low(
    unsigned long long hole, unsigned long long centre, unsigned long long wild, bint paired
) noexcept

cdef int _trips_or_better(unsigned long long hole, unsigned long long centre) noexcept
cdef int _two_pair_or_less(unsigned long long hole, unsigned long long centre) noexcept
cdef int _full_house(unsigned int trips, unsigned int pairs) noexcept
cdef int _suited(unsigned int hole, unsigned int centre) noexcept
cdef unsigned int _straight_top(unsigned int hole, unsigned int centre) noexcept
cdef int _unpaired_low(unsigned int hole, unsigned int centre) noexcept
cdef int _search(
    unsigned long long hole, unsigned long long centre, unsigned long long wild, bint low
) noexcept
cdef int _choose(
    unsigned long long chosen, int wilds, unsigned long long hole, int from_hole,
    unsigned long long centre, int from_centre, bint low,
) noexcept
