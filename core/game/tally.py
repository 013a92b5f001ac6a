# cython: boundscheck=False, wraparound=False, initializedcheck=False
# cc: -O2
"""The counters behind the statistics, shared by many games so that none is copied per game."""

from array import array

import cython

MAX_SEATS = 23


class Tally:
    """`totals` holds the table's counters, then one row of seat counters for each strategy."""

    def __init__(self, table_counters: int, seat_counters: int, rows: int = MAX_SEATS) -> None:
        self.totals = array("q", bytes(8 * (table_counters + rows * seat_counters + 1)))
        self._cells = self.totals
        self._first_row = table_counters
        self._row_width = seat_counters
        if not cython.compiled:
            self._rows = [0] * MAX_SEATS
        for seat in range(MAX_SEATS):
            self.seat(seat, min(seat, rows - 1))

    def seat(self, seat: cython.int, row: cython.int) -> None:
        """Credits that seat's play to that row from now on."""
        self._rows[seat] = self._first_row + row * self._row_width

    def count(self, counter: cython.int, amount: cython.longlong) -> None:
        self._cells[counter] += amount

    def credit(self, seat: cython.int, counter: cython.int, amount: cython.longlong) -> None:
        self._cells[self._rows[seat] + counter] += amount

    def table(self) -> list[int]:
        return list(self.totals[: self._first_row])

    def row(self, row: int) -> list[int]:
        start = self._first_row + row * self._row_width
        return list(self.totals[start : start + self._row_width])
