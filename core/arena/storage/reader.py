"""Reads a run file, a page at a time, as it stood when it was opened."""

import hashlib
import json
import sqlite3
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, groupby
from pathlib import Path
from typing import Any

import attrs

from commune.core.arena.planning.keys import RANDOM_SEED
from commune.core.arena.planning.plan import plan_from_json, relocated
from commune.core.arena.planning.schedule import Schedule
from commune.core.arena.playing.chunks import Piece, unpack_moves
from commune.core.arena.playing.faults import STRIKE_KINDS, Fault, FaultKind
from commune.core.arena.storage.schema import Damaged as Damaged
from commune.core.arena.storage.schema import check_header, check_schema, checked, connect
from commune.core.inputs.errors import InputError

PAGE = 16  # Rows read at once. Short reads never keep a writer waiting.
HASH_BYTES = 8
PIECE_FIELDS = tuple(attrs.fields_dict(Piece))
FAULT_FIELDS = tuple(attrs.fields_dict(Fault))


@contextmanager
def open_run(path: Path) -> Iterator["StoredRun"]:
    """Any sign of damage while the run is open becomes an InputError."""
    check_header(path)
    database = None
    try:
        database = connect(path)
        database.execute("PRAGMA query_only = ON")
        check_schema(database, path)
        yield StoredRun(database, path)
    except (sqlite3.DatabaseError, zlib.error, Damaged, UnicodeDecodeError) as error:
        raise InputError(f"{path}: this run file is damaged: {error}.") from None
    finally:
        if database is not None:
            database.close()


class StoredRun:
    """`stop` is the first position of the schedule that has not been played."""

    def __init__(self, database: sqlite3.Connection, path: Path | None) -> None:
        self._database = database
        self.path = path
        text, self.version, settled = checked(database.execute("SELECT * FROM run").fetchone())
        try:
            self.plan = relocated(plan_from_json(json.loads(text)))
            self.schedule = Schedule(self.plan)
        except (ValueError, TypeError, KeyError, AttributeError) as error:
            raise Damaged(f"its plan cannot be read ({error})") from None
        self.is_settled = bool(settled)
        self.stop: int = database.execute("SELECT ifnull(max(stop), 0) FROM chunks").fetchone()[0]
        self.games = self.schedule.games_before(self.stop)

    @property
    def is_complete(self) -> bool:
        """A comparison stops when it chooses to, and is never resumed."""
        planned = self.schedule.games_before(self.schedule.stop)
        return self.is_settled or self.plan.duel or self.games >= planned

    @property
    def seed_text(self) -> str:
        """Whoever knew a random seed before the end could know the cards still to come."""
        is_hidden = self.plan.secret_seed and not self.is_complete
        return RANDOM_SEED if is_hidden else str(self.plan.seed)

    def _rows(self, table: str) -> Iterator[Any]:
        last = -1
        query = f"SELECT rowid, * FROM {table} WHERE rowid > ? AND start < ? ORDER BY rowid"
        while rows := self._database.execute(f"{query} LIMIT {PAGE}", (last, self.stop)).fetchall():
            yield from (checked(row[1:]) for row in rows)
            last = rows[-1][0]

    def digest(self) -> str:
        """SHA-256 of the blocks' hashes, in schedule order."""
        digest, expected = hashlib.sha256(), 0
        for start, stop, hashes in self._rows("chunks"):
            if start != expected:
                raise Damaged("some of its blocks are missing")
            digest.update(hashes)
            expected = stop
        return digest.hexdigest()

    def block_hash(self, position: int) -> bytes:
        query = "SELECT * FROM chunks WHERE start <= ? ORDER BY start DESC LIMIT 1"
        start, _, hashes = checked(self._database.execute(query, (position,)).fetchone())
        at = HASH_BYTES * self.schedule.count_blocks(start, position)
        return bytes(hashes[at : at + HASH_BYTES])

    def chunk_pieces(self) -> Iterator[list[Piece]]:
        """The pieces of each chunk in turn."""
        for _, chunk in groupby(self._rows("pieces"), key=lambda row: row[0]):
            yield [Piece(**dict(zip(PIECE_FIELDS, row[1:], strict=True))) for row in chunk]

    def pieces(self) -> Iterator[Piece]:
        return chain.from_iterable(self.chunk_pieces())

    def faults_in(self, game: int) -> list[Fault]:
        rows = self._database.execute("SELECT * FROM faults WHERE game = ? ORDER BY rowid", (game,))
        return list(map(_fault, rows))

    def fault_groups(self, last_game: int) -> list[tuple[Fault, int]]:
        """The first fault of each entrant, kind and cause, and the number of games that had one."""
        query = """SELECT faults.*, games FROM faults JOIN (
            SELECT min(rowid) AS first, count(DISTINCT game) AS games FROM faults WHERE game <= ?
            GROUP BY entrant, kind, cause) ON faults.rowid = first ORDER BY first"""
        return [(_fault(row[:-1]), row[-1]) for row in self._database.execute(query, (last_game,))]

    def strikes(self, before_game: int) -> Counter[int]:
        kinds = [kind.value for kind in STRIKE_KINDS]
        marks = ", ".join("?" * len(kinds))
        query = f"SELECT entrant FROM faults WHERE game < ? AND kind IN ({marks})"
        return Counter(row[0] for row in self._database.execute(query, (before_game, *kinds)))

    def moves(self, game: int) -> list[str] | None:
        row = self._database.execute("SELECT * FROM moves WHERE game = ?", (game,)).fetchone()
        return None if row is None else unpack_moves(checked(row)[1])


def _fault(row: Any) -> Fault:
    values = dict(zip(FAULT_FIELDS, checked(row), strict=True))
    values["kind"] = FaultKind(values["kind"])
    return Fault(**values)
