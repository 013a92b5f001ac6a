cimport cython

from commune.core.cards.card cimport Card

cdef enum:
    HIGH_CARD, PAIR, TWO_PAIR, TRIPS, STRAIGHT, FLUSH, FULL_HOUSE, QUADS, STRAIGHT_FLUSH, FIVE

cdef enum:
    ALL_RANKS = 0x1FFF
    SHORT_FLUSH = 0xDFFF
    BEST_LOW = 0x40000000

cdef unsigned char[8192] COUNT
cdef unsigned short[6][8192] TOP
cdef unsigned short[6][8192] BOTTOM
cdef unsigned short[8192] STRAIGHT_TOP
cdef int[8192] SUITED_VALUE

cpdef unsigned long long card_bit(int code) noexcept
cpdef unsigned long long single(card) except 0
cpdef unsigned long long card_set(cards) except? 1
cpdef unsigned long long cards_of_ranks(unsigned int ranks) noexcept
cpdef unsigned int suit_ranks(unsigned long long cards, int suit) noexcept
cpdef unsigned int held(unsigned long long cards, int times) noexcept
cpdef int card_count(unsigned long long cards) noexcept
cpdef unsigned int ace_low(unsigned int ranks) noexcept
cpdef unsigned int straight_ranks(unsigned int top) noexcept
cpdef int hand_value(int category, unsigned int major, unsigned int minor) noexcept
cpdef int category_of(int value) noexcept

cpdef int natural_high(unsigned long long cards) noexcept
cpdef int short_high(unsigned long long cards) noexcept
cpdef int best_high(unsigned long long cards, int wilds) noexcept
cpdef int best_low(unsigned long long cards, int wilds) noexcept
cpdef int points_low(unsigned long long cards) noexcept

cdef int _trips_or_better(unsigned long long cards) noexcept
cdef int _wild_groups(unsigned long long cards, int wilds) noexcept
cdef int _wild_suited(unsigned int ranks, int wilds) noexcept
cdef unsigned int _wild_straight_top(unsigned int ranks, int wilds) noexcept
cdef int _paired_low(unsigned long long cards, unsigned int ranks) noexcept
cdef void _fill_tables() noexcept
