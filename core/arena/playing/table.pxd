cimport cython

from commune.core.arena.playing.players cimport Player
from commune.core.arena.playing.watch cimport Watch
from commune.core.cards.deal cimport Deal
from commune.core.game.engine cimport Engine

cpdef unsigned long long mix(unsigned long long digest, unsigned long long value) noexcept


@cython.final
cdef class Table:
    cdef object _variant, _referee
    cdef tuple _method_names
    cdef Watch _watch
    cdef bint _falls_back, _is_thinking
    cdef long long[::1] _thinking
    cdef int _kinds, _until_timed

    cdef Engine _engine
    cdef long long _game, _calls, _verdict_call
    cdef list _verdicts, _methods, _listeners, _remote
    cdef int _hands_told
    cdef int[23] _entrants
    cdef readonly int[23] faults
    cdef readonly list moves
    cdef readonly int decisions
    cdef readonly unsigned long long digest

    cpdef play(self, long long game, Engine engine, Deal deal, tuple lineup, dict players)
    cdef _seat(self, int seat, object player, Deal deal)
    cdef _decide(self)
    cdef int _play_on(self, Engine engine) except -1
    cdef inline object _think(self, int seat, object method, object view)
    cdef object _think_timed(self, int cell, object method, object view)
    cdef inline int _apply(self, object move) except -1
    cdef _tell(self)
    cdef inline bint _begin_call(self, int seat) except -1
    cdef _serve_verdict(self)
    cdef _charge(self, int seat, object error, bint is_fatal)
