# cc: -O2
"""A read-only sequence of legal moves, which shares a tuple and does not copy it."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import cython


@cython.no_gc
@cython.freelist(4)  # type: ignore[no-untyped-call]
@cython.cclass
class Window:
    """A read-only stretch of a tuple, which is not copied."""

    if TYPE_CHECKING:
        _moves: Sequence[object]
        _start: int
        _length: int

    def _at(self, position: cython.Py_ssize_t) -> object:
        return self._moves[self._start + position]

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, index: Any) -> object:
        if type(index) is slice:
            return tuple([self._at(place) for place in range(self._length)[index]])
        position: cython.Py_ssize_t = index
        if position < 0:
            position += self._length
        if not 0 <= position < self._length:
            raise IndexError(f"no move {index} among {self._length} legal moves")
        return self._at(position)

    def __iter__(self) -> Iterator[object]:
        return iter(self._moves[self._start : self._start + self._length])

    def index(self, move: object) -> int:
        return tuple(self).index(move)

    def count(self, move: object) -> int:
        return int(move in self)

    def __repr__(self) -> str:
        return f"<{self._length} moves: {self[0]} ... {self[-1]}>" if self else "<no moves>"


Sequence.register(Window)
