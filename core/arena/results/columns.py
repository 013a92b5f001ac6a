"""Unpacks a stored piece into NumPy arrays."""

import zlib
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from commune.core.arena.planning.plan import Plan
from commune.core.arena.planning.schedule import Schedule
from commune.core.arena.runfile.reader import StoredRun
from commune.core.arena.table.chunks import COLUMNS, Piece
from commune.core.ratings.finishes import Finishes


class Games:
    """A piece's games. Its columns have a row per game, and some a column per seat."""

    def __init__(self, piece: Piece, plan: Plan, schedule: Schedule) -> None:
        self._piece, self._plan = piece, plan
        self.index, self.setting = piece.setting, plan.settings[piece.setting]
        self.block_size = schedule.sizes[piece.setting]
        self.entrants = self.by_seat("entrants")
        self.block = piece.first_block + np.arange(len(self.entrants)) // self.block_size

    def column(self, name: str, *shape: int) -> NDArray[Any]:
        data = zlib.decompress(getattr(self._piece, name))
        return np.frombuffer(data, dtype=f"<{COLUMNS[name]}").reshape(shape or -1)

    def by_seat(self, name: str) -> NDArray[Any]:
        return self.column(name, -1, self.setting.players)

    def finishes(self) -> Finishes:
        """With each entrant as the index of its label."""
        rows = np.array(self._plan.rows)[self.entrants]
        return Finishes(self.index, self.block, rows, self.by_seat("places"), self.by_seat("chips"))


def stored_games(run: StoredRun) -> Iterator[Games]:
    return (Games(piece, run.plan, run.schedule) for piece in run.pieces())


def stored_finishes(run: StoredRun, setting: int | None = None) -> Iterator[Finishes]:
    pieces = run.pieces() if setting is None else run.pieces_of(setting)
    return (Games(piece, run.plan, run.schedule).finishes() for piece in pieces)
