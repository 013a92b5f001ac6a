cimport cython

from commune.core.cards.ranking cimport (
    best_high, best_low, card_bit, card_count, card_set, cards_of_ranks, held, natural_high,
    points_low,
)


# Judge(shape). A hole is a card set: the `|` of `card_bit(code)` over its cards.
@cython.final
cdef class Judge:
    cdef readonly int turned
    cdef readonly unsigned long long dead, wild  # All the cards of the dead and the wild ranks.

    cpdef void clear(self) noexcept
    cpdef void turn(self, int code) noexcept
    cpdef int high(self, unsigned long long hole) noexcept  # Greater is better.
    cpdef int low(self, unsigned long long hole) noexcept  # Greater is better; 0 is no low.
    cpdef unsigned long long live(self, unsigned long long hole) noexcept
    cpdef bint low_possible(self) noexcept
