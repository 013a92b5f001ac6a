cimport cython

from commune.core.arena.table.table cimport Table, mix
from commune.core.cards.deal cimport Deal
from commune.core.game.engine cimport Engine
from commune.core.game.tally cimport Tally


@cython.final
cdef class Scoresheet:
    cdef object _setting, _variant, _meter, _luck
    cdef int _index, _seats
    cdef long long _first_block
    cdef Py_ssize_t _games
    cdef dict _rows, _columns
    cdef list _tallies
    cdef unsigned short[::1] _entrants
    cdef unsigned char[::1] _places
    cdef unsigned int[::1] _faults, _hands, _decisions
    cdef long long[::1] _chips
    cdef readonly Table table
    cdef readonly object stopwatch
    cdef public unsigned long long digest

    cpdef play(self, long long block, long long game, Deal deal, tuple lineup, dict bots)
    cdef int _write_seat(self, int seat, int entrant, int place, long long chips) except -1
    cdef Tally _tally(self, long long block)
    cdef _write(self, Engine engine, tuple lineup)
