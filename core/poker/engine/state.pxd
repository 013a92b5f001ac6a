cimport cython

from commune.core.cards.stream cimport Stream
from commune.core.game.state cimport State, stream_from
from commune.core.poker.engine.hand cimport Hand
from commune.core.poker.views.log cimport Log
from commune.core.poker.views.context cimport SeatContext
from commune.core.poker.views.making cimport bet_view, unpriced_view
from commune.core.poker.views.views cimport PokerView


@cython.final
cdef class _Start:
    cdef SeatContext context
    cdef Py_ssize_t end
    cdef unsigned long long hole
    cdef int seat, seats, hand_number, button, first_actor
    cdef object position, rules, stakes, known
    cdef tuple stacks
    cdef Hand spare
    cdef list forced, steps, deck, blanks


cdef class PokerState(State):
    cdef _Start _start
    cdef signed char[54] _deck
    cdef Hand _hand
    cdef list _contexts

    cdef State _same_deal(self)
    cdef int _start_engine(self) except -1
    cdef int _step(self, object move) except -1
    cdef object _random_move(self, Stream stream)
    cdef object _view(self)
    cdef object _key(self)
    cdef tuple _returns(self)


cdef int _deal(PokerState state, list blanks, unsigned long long taken, Stream stream) except -1
