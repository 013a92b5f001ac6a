# cython: boundscheck=False, wraparound=False, initializedcheck=False
# cc: -O2
"""Counters of table and seat statistics, which many games add to."""

from array import array

import cython

from commune.core.inputs.records import require_between

MAX_SEATS = 23
MAX_COUNTERS = 10_000
MAX_ROWS = 100_000


class Tally:
    """`totals` holds the table's counters, then one row of seat counters for each strategy."""

    def __init__(self, table_counters: int, seat_counters: int, rows: int = MAX_SEATS) -> None:
        require_between("table_counters", table_counters, 0, MAX_COUNTERS)
        require_between("seat_counters", seat_counters, 0, MAX_COUNTERS)
        require_between("rows", rows, 1, MAX_ROWS)
        self.totals = array("q", bytes(8 * (table_counters + rows * seat_counters + 1)))
        self._cells = self.totals
        self._first_row = table_counters
        self._row_width, self._row_count = seat_counters, rows
        if not cython.compiled:
            self._rows = [0] * MAX_SEATS
        for seat in range(MAX_SEATS):
            self.seat(seat, min(seat, rows - 1))

    def seat(self, seat: cython.int, row: cython.int) -> None:
        """Credits that seat's play to that row from now on."""
        _check(seat, MAX_SEATS)
        _check(row, self._row_count)
        self._rows[seat] = self._first_row + row * self._row_width

    def count(self, counter: cython.int, amount: cython.longlong) -> None:
        _check(counter, self._first_row)
        self._count(counter, amount)

    def credit(self, seat: cython.int, counter: cython.int, amount: cython.longlong) -> None:
        _check(seat, MAX_SEATS)
        _check(counter, self._row_width)
        self._credit(seat, counter, amount)

    def _count(self, counter: cython.int, amount: cython.longlong) -> None:
        """This and the next check nothing. They are for compiled engines."""
        self._cells[counter] += amount

    def _credit(self, seat: cython.int, counter: cython.int, amount: cython.longlong) -> None:
        self._cells[self._rows[seat] + counter] += amount

    def table(self) -> list[int]:
        return list(self.totals[: self._first_row])

    def row(self, row: int) -> list[int]:
        start = self._first_row + row * self._row_width
        return list(self.totals[start : start + self._row_width])


def _check(index: cython.int, size: cython.int) -> None:
    if not 0 <= index < size:
        raise IndexError(f"a tally has no seat, row or counter {index}")
