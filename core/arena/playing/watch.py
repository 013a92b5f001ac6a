# cython: boundscheck=False, wraparound=False, initializedcheck=False
"""A few shared numbers in which a worker says whose code it is running.

Writing them costs a decision a few nanoseconds. The parent reads them to time a call, and to
know whom to blame when the worker dies.
"""

from array import array
from typing import Any

import cython
from attrs import frozen

CELLS = 4  # The game, the call within it, the seat and the entrant.
NOBODY = -1
IMPORT = -1  # In place of a call's number.


@frozen
class Position:
    game: int
    call: int
    seat: int
    entrant: int


class Watch:
    def __init__(self, memory: Any = None) -> None:
        """`memory` is a buffer of CELLS 64-bit numbers. Without it nobody is watching."""
        cells = array("q", [0] * CELLS) if memory is None else memory
        self._cells = memoryview(cells).cast("B").cast("q")

    def game(self, game: cython.longlong) -> None:
        self._cells[0] = game

    def loading(self, seat: cython.int, entrant: cython.int) -> None:
        self.calling(IMPORT, seat, entrant)

    def calling(self, call: cython.longlong, seat: cython.int, entrant: cython.int) -> None:
        self._cells[1] = call
        self._cells[3] = entrant
        self._cells[2] = seat

    def returned(self) -> None:
        self._cells[2] = -1

    def position(self) -> Position:
        return Position(self._cells[0], self._cells[1], self._cells[2], self._cells[3])
