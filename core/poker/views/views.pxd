cimport cython
from cpython.ref cimport Py_INCREF
from cpython.tuple cimport PyTuple_New, PyTuple_SET_ITEM

from commune.core.cards.stream cimport Key
from commune.core.poker.views.context cimport SeatContext
from commune.core.poker.views.log cimport Log, HandLog
from commune.core.poker.equity.percentiles cimport Percentiles

cdef int DEAD, DECLARED, STACK
cdef tuple DECK, DECLARES


cdef class PokerView:
    cdef SeatContext _context
    cdef unsigned long long _hole
    cdef Py_ssize_t _end
    cdef readonly int hand_number, round
    cdef readonly long long pot
    cdef long long _to_call, _least, _most  # A BetView's, but a freelist needs one size for all.
    cdef readonly object _ready_hand, _ready_board, _ready_pot
    cdef readonly object _ready_to_call, _ready_min_raise_to, _ready_max_raise_to

    cdef HandLog _hand_log(self)


@cython.final
cdef class BetView(PokerView):
    pass


@cython.final
cdef class DeclareView(PokerView):
    pass


@cython.final
cdef class DiscardView(PokerView):
    pass


cdef bint hand_was_read

cpdef tuple hand_of(PokerView view)
cpdef tuple board_of(PokerView view)
cpdef tuple unpack_hole(unsigned long long packed, int size)
