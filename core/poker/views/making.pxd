from commune.core.game.engine cimport is_spare
from commune.core.poker.views.context cimport SeatContext
from commune.core.poker.views.views cimport BetView, DeclareView, DiscardView, PokerView, board_of, hand_of, hand_was_read

cdef BetView _latest
cdef bint _reads_inline

cpdef BetView bet_view(
    SeatContext context, unsigned long long hole, int hand_number, int round, long long pot,
    long long to_call, long long least, long long most,
)
cpdef PokerView unpriced_view(
    SeatContext context, unsigned long long hole, int hand_number, int round, long long pot,
    bint discards,
)
cpdef int let_go_of_view() except -1
cdef BetView _replace(bint is_held)
cdef void _fill(
    PokerView view, SeatContext context, unsigned long long hole, int hand_number, int round, long long pot
) noexcept
cdef BetView _blank()
cdef int _make_ready(BetView view) except -1
