# cython: boundscheck=False, wraparound=False, initializedcheck=False, infer_types=True
# cc: -O2
"""The append-only log of all that is public in a game, and the reading of one hand from it."""

from __future__ import annotations

from array import array
from typing import Any

import cython

from commune.core.cards.card import DECK, Card
from commune.core.poker.rules.entries import (
    ANTE,
    BUTTON,
    CENTRE,
    FOLDED,
    FORFEITED,
    RETURNED,
    STACK,
)
from commune.core.poker.rules.moves import Act, Action
from commune.core.poker.rules.stakes import Stakes

ACTS = tuple(Act)
SINGLES = tuple([(card,) for card in DECK])
_FIRST_BUFFER = array("q", [0] * 512)
_spare_buffers = cython.declare(list, [])  # type: ignore[var-annotated]


class Log:
    """Each entry is one integer: five bits each of kind, seat and round, then the value."""

    def __init__(self, seats: cython.int) -> None:
        self.seats = seats
        self.round = 0
        self.length = 0
        self._starts: list[int] = []
        self._stakes: list[Stakes] = []
        self._centre: tuple[Card, ...] = ()
        self.board: tuple[Card, ...] = ()  # The last that a view gave, and where in the game.
        self.board_hand = self.board_round = -1
        self._history: tuple[Action, ...] = ()
        self._totals: list[int] = []  # Each seat's, in the round that `_history` ends in.
        self._centre_start = self._centre_end = self._history_start = self._history_end = -1
        self._use(_spare_buffers.pop() if _spare_buffers else _FIRST_BUFFER[:])

    def __dealloc__(self) -> None:
        """Compiled only. The next log gets its room, since growing slows a long game by 4%."""
        if self._buffer is not None and not _spare_buffers:
            _spare_buffers.append(self._buffer)

    def clear(self) -> cython.int:
        """Only for a log that nothing reads."""
        self.length = 0
        self._centre_start = self._history_start = self.board_hand = -1
        del self._starts[:], self._stakes[:]
        return 0

    def open_hand(self, button: cython.int, stakes: Stakes) -> object:
        self._starts.append(self.length)
        self._stakes.append(stakes)
        self.round = 0
        return self.write(BUTTON, button, 0)

    def write(self, kind: cython.int, seat: cython.int, value: cython.longlong) -> cython.int:
        if self.length == self._room:
            self._use(self._buffer * 2)
        self._entries[self.length] = kind | seat << 5 | self.round << 10 | value << 15
        self.length += 1
        return 0

    def extend(self, entries: bytes) -> object:
        """Adds entries from another log's buffer."""
        count: cython.Py_ssize_t = len(entries) // 8
        while self.length + count > self._room:
            self._use(self._buffer * 2)
        memoryview(self._buffer).cast("B")[8 * self.length : 8 * (self.length + count)] = entries
        self.length += count
        return None

    def _use(self, buffer: Any) -> object:
        self._buffer = buffer
        self._entries = buffer
        self._room = len(buffer)
        return None

    def centre(self, start: cython.Py_ssize_t, end: cython.Py_ssize_t) -> tuple[Card, ...]:
        """Seats ask in turn as a hand goes on, so it reads on from where the last one asked."""
        if start != self._centre_start or end < self._centre_end:
            self._centre, self._centre_start, self._centre_end = (), start, start
        for index in range(self._centre_end, end):
            if _kind(self._entries[index]) == CENTRE:
                single: tuple[Card, ...] = SINGLES[_value(self._entries[index])]
                self._centre += single
        self._centre_end = end
        return self._centre

    def history(self, start: cython.Py_ssize_t, end: cython.Py_ssize_t) -> tuple[Action, ...]:
        """It too reads on from where the last seat asked."""
        if start != self._history_start or end < self._history_end:
            self._history, self._history_start, self._history_end = (), start, start
            self._totals_round = -1
        actions = []
        for index in range(self._history_end, end):
            entry: cython.longlong = self._entries[index]
            if _kind(entry) > FORFEITED:
                continue
            if _round(entry) != self._totals_round:
                self._totals_round, self._totals = _round(entry), [0] * self.seats
            seat: cython.int = _seat(entry)
            if _kind(entry) != ANTE:  # A returned ante does not take the total below nothing.
                self._totals[seat] = max(0, self._totals[seat] + _paid(entry))
            fields = (_round(entry), seat, ACTS[_kind(entry)], _paid(entry), self._totals[seat])
            actions.append(tuple.__new__(Action, fields))  # A third of the cost of Action(...).
        self._history, self._history_end = self._history + tuple(actions), end
        return self._history

    def hand_log(self, hand: cython.Py_ssize_t, end: cython.Py_ssize_t = -1) -> HandLog:
        """A hand as it stood when the log had that length, or all there is of it."""
        if not 0 <= hand < len(self._starts):
            raise IndexError(f"there is no hand {hand}")
        hand_log: HandLog = HandLog.__new__(HandLog)
        hand_log._log = self
        hand_log._start = self._starts[hand]
        hand_log._end = self._starts[hand + 1] if hand + 1 < len(self._starts) else self.length
        if 0 <= end < hand_log._end:
            hand_log._end = end
        hand_log.stakes = self._stakes[hand]
        return hand_log


class HandLog:
    """The entries of one hand up to some moment. Tuples have one item per seat unless said."""

    stakes: Stakes
    _log: Log
    _start: cython.Py_ssize_t
    _end: cython.Py_ssize_t

    def button(self) -> cython.int:
        return _seat(self._log._entries[self._start])

    def values(self, kind: cython.int) -> tuple[int, ...]:
        """The value of each seat's entry of that kind, or 0."""
        values = [0] * self._log.seats
        for index in range(self._start, self._end):
            entry: cython.longlong = self._log._entries[index]
            if _kind(entry) == kind:
                values[_seat(entry)] = _value(entry)
        return tuple(values)

    def seats_with(self, kind: cython.int) -> tuple[int, ...]:
        """The seats that the entries of that kind name, in the order written."""
        seats = []
        for index in range(self._start, self._end):
            if _kind(self._log._entries[index]) == kind:
                seats.append(_seat(self._log._entries[index]))
        return tuple(seats)

    def cards(self, kind: cython.int) -> tuple[tuple[Card, ...], ...]:
        cards: list[tuple[Card, ...]] = [()] * self._log.seats
        for index in range(self._start, self._end):
            entry: cython.longlong = self._log._entries[index]
            if _kind(entry) == kind:
                cards[_seat(entry)] += (DECK[_value(entry)],)
        return tuple(cards)

    def centre(self) -> tuple[Card, ...]:
        """The face-up centre cards, in the order they turned up."""
        return self._log.centre(self._start, self._end)

    def in_hand(self) -> tuple[int, ...]:
        """The seats that were dealt in and have neither folded nor forfeited."""
        live: cython.int = 0
        for index in range(self._start, self._end):
            entry: cython.longlong = self._log._entries[index]
            if _kind(entry) == STACK:
                live |= 1 << _seat(entry)
            elif _kind(entry) in (FOLDED, FORFEITED):
                live &= ~(1 << _seat(entry))
        seat: cython.int
        seats = []
        for seat in range(self._log.seats):
            if live >> seat & 1:
                seats.append(seat)
        return tuple(seats)

    def stacks(self) -> tuple[int, ...]:
        """The chips behind, before any winnings. A seat that forfeits has none."""
        stacks = [0] * self._log.seats
        for index in range(self._start, self._end):
            entry: cython.longlong = self._log._entries[index]
            if _kind(entry) == STACK:
                stacks[_seat(entry)] = _value(entry)
            elif _kind(entry) == FORFEITED:
                stacks[_seat(entry)] = 0
            elif _paid(entry):
                stacks[_seat(entry)] -= _paid(entry)
        return tuple(stacks)

    def bets(self, round: cython.int) -> tuple[int, ...]:
        bets = [0] * self._log.seats
        for index in range(self._start, self._end):
            entry: cython.longlong = self._log._entries[index]
            if _round(entry) == round and _kind(entry) != ANTE and _paid(entry):
                bets[_seat(entry)] += _paid(entry)
        return tuple(bets)

    def history(self) -> tuple[Action, ...]:
        """Every action, in order."""
        return self._log.history(self._start, self._end)


def _kind(entry: cython.longlong) -> cython.int:
    return entry & 31


def _seat(entry: cython.longlong) -> cython.int:
    return entry >> 5 & 31


def _round(entry: cython.longlong) -> cython.int:
    return entry >> 10 & 31


def _value(entry: cython.longlong) -> cython.longlong:
    return entry >> 15


def _paid(entry: cython.longlong) -> cython.longlong:
    """The chips that the entry moved from a stack to the pot."""
    if _kind(entry) == RETURNED:
        return -_value(entry)
    return _value(entry) if _kind(entry) < RETURNED else 0
