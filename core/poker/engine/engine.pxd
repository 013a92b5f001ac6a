from commune.core.cards.deal cimport Deal
from commune.core.game.engine cimport Engine
from commune.core.game.tally cimport Tally
from commune.core.poker.engine.hand cimport Hand
from commune.core.poker.engine.pots cimport next_seat, several
from commune.core.poker.views.context cimport SeatContext
from commune.core.poker.views.making cimport bet_view, let_go_of_view, unpriced_view

cdef int BIG_BLIND, SMALL_BLIND, CAPPED_GAMES, GAME_OVER


cdef class PokerEngine(Engine):
    cdef readonly object rules
    cdef Deal _deal
    cdef Tally _tally
    cdef Hand _hand
    cdef object _archive, _stakes, _game
    cdef list _contexts, _games
    cdef bint _cash, _straddles
    cdef int _first_code, _deck_size, _next_change
    cdef int _in, _most_hands, _level_hands, _cards_needed, _button, _small, _big
    cdef long long _ante, _small_blind, _big_blind, _in_play
    cdef long long[23] _chips, _stacks, _stacks_before
    cdef int[23] _places

    cdef list _set_up_games(self, object rules)
    cdef int _change_game(self) except -1
    cpdef object view(self)
    cpdef long long apply(self, object move) except -1
    cpdef int place(self, int seat) except -1
    cpdef long long chips(self, int seat) except? -1
    cdef inline int _run(self) except -1
    cdef bint _next_hand(self) except -1
    cdef int _start_hand(self) except -1
    cdef inline int _keep_hole(self, SeatContext context, unsigned long long hole) except -1
    cdef int _set_stakes(self) except -1
    cdef void _move_button(self) noexcept
    cdef int _post(self) except -1
    cdef void _bank(self) noexcept
    cdef void _rank(self, int leaving, long long* chips) noexcept
    cdef inline int _count(self, int seats) noexcept
