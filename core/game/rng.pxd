from cpython.object cimport Py_TYPE

from commune.core.cards.stream cimport Key, Stream
from commune.core.game.window cimport Window

cdef Stream _stream_of(object rng)
cpdef object seat_random(Key key)
