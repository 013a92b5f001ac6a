cimport cython

from commune.core.cards.ranking cimport card_bit, card_count
from commune.core.cards.stream cimport Stream
from commune.core.poker.equity.stock cimport Stock
from commune.core.poker.rules.judge cimport Judge

cdef enum:
    RIVALS = 16
    SLOTS = 4099
    NO_LOW = 0x50000000


@cython.final
cdef class Discarding:
    cdef list _due, _later
    cdef unsigned long long[12] centre

    cdef void prepare(
        self, object shape, unsigned long long* centre, int turned, int trials, Stream stream
    ) except *
    cdef unsigned long long so_far(self, unsigned long long hole) noexcept
    cdef void finish(self, unsigned long long* holes, int seats, unsigned long long* centre) noexcept


@cython.final
cdef class Keeper:
    cdef list _runouts
    cdef Stock _deck, _holes
    cdef int _shown, _leaves, _size, _rivals, _top
    cdef bint _remembers
    cdef unsigned long long _best
    cdef double _best_score
    cdef unsigned long long[12] _centre
    cdef unsigned long long[SLOTS] _known
    cdef double[SLOTS] _scores

    cdef void look_at(self, unsigned long long* centre) noexcept
    cdef void deal_runouts(self, unsigned long long face_up) noexcept
    cdef unsigned long long _next_card(self) noexcept
    cdef unsigned long long keep(self, unsigned long long hole) noexcept
    cdef void _search(self, unsigned long long kept, unsigned long long rest, int more) noexcept
    cdef double _recall(self, unsigned long long kept) noexcept
    cdef double _score(self, unsigned long long kept) noexcept


@cython.final
cdef class Runout:
    cdef Judge judge
    cdef unsigned long long cards
    cdef int _sides
    cdef int[16 * RIVALS] _values

    cdef void seat(self, int rival, unsigned long long hole) noexcept
    cdef inline int points(self, unsigned long long hole, int rivals) noexcept
    cdef inline int _value(self, unsigned long long hole, int side) noexcept
