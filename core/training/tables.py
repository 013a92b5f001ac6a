# cython: wraparound=False, initializedcheck=False, infer_types=True
# cc: -O2
"""The loop that steps many games at once, and deals a new one wherever one ends."""

from __future__ import annotations

from collections.abc import Sequence
from random import Random
from typing import Any

import cython
import numpy as np

from commune.core.cards.deal import Deal, sample_deal
from commune.core.cards.stream import Key
from commune.core.game.engine import Engine
from commune.core.game.tools.encoding import Encoding, Rows
from commune.core.game.variant import Variant

# A step takes so many tables through each of its stages, so that their waits for memory overlap.
STRIDE = cython.declare(cython.Py_ssize_t, 32)


class Tables:
    """Its arrays have a row for each table, and each step overwrites them.

    `seats` has the seat that is to act. Where a game has just `ended`, `places` and `chips` have
    its result.
    """

    def __init__(
        self,
        variant: Variant,
        encoding: Encoding,
        count: int,
        players: cython.int,
        opponents: Any,
    ) -> None:
        """`opponents` is None, or has the methods `sit` and `play` of vector.py's Opponents."""
        self._variant, self._encoding, self._players = variant, encoding, players
        self._tally, self._opponents = variant.new_tally(1), opponents
        self.seats, self.ended = np.zeros(count, np.int64), np.zeros(count, np.bool_)
        self.places, self.chips = np.zeros((2, count, players), np.int64)
        self._seats, self._ended = self.seats, self.ended.view(np.uint8)
        self._places, self._chips = self.places, self.chips

    def reset(self, generators: Sequence[Random]) -> Rows:
        """Each table draws the seeds of its games from its own generator, as `env()` does."""
        self._draws = [generator.getrandbits for generator in generators]
        self._engines: list[Any] = [None] * len(generators)
        self._deals: list[Any] = [None] * len(generators)
        rows: Rows = Rows(self._encoding, len(generators))
        for table in range(len(self._engines)):
            self._write(self._begin(table), rows, table)
        return self._keep(rows)

    def view(self, table: int) -> Any:
        """None for a game that ended before any action was wanted."""
        engine: Engine = self._engines[table]
        return engine.view() if engine.actor >= 0 else None

    def first_illegal(self, actions: Any) -> int | None:
        """The first table whose mask does not allow its action."""
        for table in range(len(self._engines)):
            action: cython.longlong = int(actions[table])
            if not 0 <= action < self._encoding.actions:
                return table
            bit: cython.longlong = table * self._encoding.actions + action
            if not self._legal[bit >> 3] & 1 << (bit & 7):
                return table
        return None

    def step(self, actions: Any) -> Rows:
        """The actions must be legal."""
        rows: Rows = Rows(self._encoding, len(self._engines))
        count: cython.Py_ssize_t = len(self._engines)
        moves: list[object] = [None] * STRIDE
        first: cython.Py_ssize_t = 0
        while first < count:
            stop: cython.Py_ssize_t = min(first + STRIDE, count)
            for table in range(first, stop):
                engine: Engine = self._engines[table]
                if engine.actor >= 0:  # Each view is let go at once, so that it is filled again.
                    moves[table - first] = self._encoding._move(engine.view(), int(actions[table]))
            for table in range(first, stop):
                self._apply(table, moves[table - first])
            for table in range(first, stop):
                self._write(self._engines[table], rows, table)
            first = stop
        return self._keep(rows)

    def _apply(self, table: cython.Py_ssize_t, move: object) -> cython.int:
        engine: Engine = self._engines[table]
        if engine.actor >= 0:
            engine.apply(move)
            if self._opponents is not None:
                self._opponents.play(table)
        self._ended[table] = engine.actor < 0
        if engine.actor < 0:
            for seat in range(self._players):
                self._places[table, seat] = engine.place(seat)
                self._chips[table, seat] = engine.chips(seat)
            self._begin(table)
        return 0

    def _begin(self, table: cython.Py_ssize_t) -> Engine:
        seed = self._draws[table](64)
        engine: Engine = self._engines[table]
        deal: Deal = self._deals[table]
        if engine is not None and self._opponents is None:  # Nobody can have kept a view.
            deal._key = Key(seed, 0)
            if engine.restart():
                return engine
        else:
            deal = self._deals[table] = sample_deal(self._players, seed)
        engine = self._engines[table] = self._variant.start(self._players, deal, self._tally)
        if self._opponents is not None:
            self._seats[table] = self._opponents.sit(table, engine, deal)
            self._opponents.play(table)
        return engine

    def _write(self, engine: Engine, rows: Rows, table: cython.Py_ssize_t) -> cython.int:
        if engine.actor >= 0:
            self._seats[table] = engine.actor
            return self._encoding.write(engine.view(), rows, table)
        # The game needed no action. It still takes a step, so that its reward is not lost.
        if self._opponents is None:
            self._seats[table] = 0
        rows.masks[table] = 1
        return 0

    def _keep(self, rows: Rows) -> Rows:
        """The caller may write on its masks. Bits are quicker to keep than a copy of Menteur's."""
        self._legal = np.packbits(rows.masks, bitorder="little").tobytes()
        return rows
