# cython: boundscheck=False, wraparound=False, initializedcheck=False
# cc: -O2
"""A few shared numbers in which a worker says whose code it is running.

Writing them costs a decision a few nanoseconds. The parent reads them to time a call, and to
know whom to blame when the worker dies.
"""

from mmap import mmap
from typing import NamedTuple

import cython

from commune.core.arena.faults import NOBODY


class Position(NamedTuple):
    game: int  # Not above 0 where our own code may take as long as it needs.
    step: int
    beats: int
    seat: int
    entrant: int
    is_loading: int


SIZE = 8 * len(Position._fields)


class Heartbeat:
    """Its cells are a Position's fields, in order."""

    def __init__(self, memory: mmap | None = None) -> None:
        self.share(memory)

    def share(self, memory: mmap | None) -> None:
        """Starts afresh, in SIZE bytes that another process may read."""
        self._cells = memoryview(bytearray(SIZE) if memory is None else memory).cast("q")
        self._cells[3] = self._cells[4] = NOBODY

    def game(self, game: cython.longlong, step: cython.longlong) -> None:
        self._cells[0] = game
        self._cells[1] = step

    def beat(self) -> None:
        """Starts the parent's clock again."""
        self._cells[2] += 1

    def calling(self, seat: cython.int, entrant: cython.int) -> None:
        self._cells[2] += 1
        self._cells[3] = seat
        self._cells[4] = entrant

    def loading(self, entrant: cython.int) -> None:
        self._cells[5] = 1
        self.calling(0, entrant)

    def returned(self) -> None:
        self._cells[3] = self._cells[4] = -1
        self._cells[5] = 0

    def position(self) -> Position:
        return Position(*[self._cells[cell] for cell in range(6)])


HEARTBEAT = Heartbeat()  # This process's own.
