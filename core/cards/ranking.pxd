cimport cython

from commune.core.cards.card cimport Card

cdef unsigned char[8192] COUNT
cdef unsigned short[6][8192] TOP
cdef unsigned short[8192] STRAIGHT_TOP
cdef unsigned short[8192] LOWEST_FIVE
cdef int[8192] FLUSH_VALUE
cdef int[8192] PAIRS_VALUE

cpdef unsigned long long card_bit(int code) noexcept
cpdef unsigned long long cards_of_ranks(unsigned int ranks) noexcept
cpdef unsigned int held(unsigned long long cards, int times) noexcept
cpdef int card_count(unsigned long long cards) noexcept
cpdef int category_of(int high) noexcept
cpdef int natural_high(unsigned long long cards) noexcept
cpdef int best_high(unsigned long long cards, int wilds) noexcept
cpdef int best_low(unsigned long long cards, int wilds) noexcept
cpdef int points_low(unsigned long long cards) noexcept
cpdef unsigned long long card_set(cards) except? 1
