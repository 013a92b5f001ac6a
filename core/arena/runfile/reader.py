"""Reads a run file, a page at a time, as it stood when it was opened."""

import hashlib
import json
import sqlite3
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import chain, groupby
from pathlib import Path
from typing import Any

from commune.core.arena.bots.cache import copies
from commune.core.arena.bots.entrants import Entrant
from commune.core.arena.bots.files.inventory import protect_files
from commune.core.arena.faults import STRIKE_KINDS, Fault, FaultKind, printable
from commune.core.arena.measures.totals import Totals
from commune.core.arena.planning.keys import RANDOM_SEED
from commune.core.arena.planning.plan import Plan
from commune.core.arena.planning.schedule import Schedule
from commune.core.arena.runfile.opening import reading
from commune.core.arena.runfile.rows import Damaged, checked
from commune.core.arena.runfile.shapes import read_plan
from commune.core.arena.runfile.versions import FAULT_COLUMNS, PIECE_COLUMNS
from commune.core.arena.table.chunks import Piece, unpack_moves
from commune.core.arena.table.durations import Durations
from commune.core.inputs.errors import InputError
from commune.core.inputs.files import MEGABYTE

PAGE = 16  # Rows read at once. Short reads never keep a writer waiting.
HASH_BYTES = 8


@contextmanager
def open_run(path: Path) -> Iterator["StoredRun"]:
    with reading(path) as database:
        run = StoredRun(database, path)
        protect_files(run.plan.entrants)
        yield run


class StoredRun:
    """`stop` is the first position of the schedule that has not been played."""

    def __init__(
        self, database: sqlite3.Connection, path: Path | None, earlier: "StoredRun | None" = None
    ) -> None:
        """A plan is slow to read, so that of an `earlier` look is kept unless it has changed."""
        self._database = database
        self.path = path
        self._chunk: Sequence[Any] = (0, 0, b"")  # The last one whose hashes were read.
        with _one_moment(database):
            text, self.version, settled = checked(database.execute("SELECT * FROM run").fetchone())
            self.stop: int = database.execute("SELECT max(stop) FROM chunks").fetchone()[0] or 0
            shapes = [self._numbered(table) for table in ("entrants", "batches")]
            self._measured = database.execute("SELECT * FROM measures").fetchall()
        self._texts: tuple[object, ...] = (text, *shapes)
        try:
            if earlier is not None and earlier._texts == self._texts:
                self.plan: Plan = earlier.plan
            else:
                entrants, batches = ([json.loads(one) for one in texts] for texts in shapes)
                self.plan = read_plan(json.loads(text), entrants, batches)
            self.schedule = Schedule(self.plan)
        except InputError as error:  # Such as a game whose package is not installed here.
            raise InputError(f"{path}: {error}") from None
        except (ValueError, TypeError, KeyError, AttributeError) as error:
            raise Damaged(f"its plan cannot be read ({error})") from None
        self.is_settled = bool(settled)
        self.games = self.schedule.games_before(self.stop)
        seated = {entrant for setting in self.plan.settings for entrant in setting.field}
        is_overrun = self.games > self.schedule.games_before(self.schedule.stop)
        if is_overrun or not seated <= set(range(len(self.plan.entrants))):
            raise Damaged("some of its entrants or batches are missing")

    @property
    def is_complete(self) -> bool:
        """A comparison stops when it chooses to, and is never resumed. A league has no end."""
        planned = self.schedule.games_before(self.schedule.stop)
        return self.is_settled or self.plan.duel or self.plan.league or self.games >= planned

    @property
    def seed_text(self) -> str:
        """Whoever knew a random seed before the end could know the cards still to come."""
        is_hidden = self.plan.secret_seed and (self.plan.league or not self.is_complete)
        return RANDOM_SEED if is_hidden else str(self.plan.seed)

    def _numbered(self, table: str) -> list[str]:
        rows = list(map(checked, self._database.execute(f"SELECT * FROM {table} ORDER BY number")))
        if [number for number, _ in rows] != list(range(len(rows))):
            raise Damaged(f"some of its {table} are missing")
        return [text for _, text in rows]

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
        if not self._chunk[0] <= position < self._chunk[1]:
            query = "SELECT * FROM chunks WHERE start <= ? ORDER BY start DESC LIMIT 1"
            self._chunk = checked(self._database.execute(query, (position,)).fetchone())
        start, _, hashes = self._chunk
        at = HASH_BYTES * self.schedule.count_blocks(start, position)
        return bytes(hashes[at : at + HASH_BYTES])

    def chunk_pieces(self) -> Iterator[list[Piece]]:
        """The pieces of each chunk in turn."""
        for _, chunk in groupby(self._rows("pieces"), key=lambda row: row[0]):
            yield list(map(_piece, chunk))

    def pieces(self) -> Iterator[Piece]:
        return chain.from_iterable(self.chunk_pieces())

    def pieces_of(self, setting: int) -> Iterator[Piece]:
        for rowid in self._rowids.get(setting, ()):
            row = self._database.execute("SELECT * FROM pieces WHERE rowid = ?", (rowid,))
            yield _piece(checked(row.fetchone()))

    @cached_property
    def _rowids(self) -> dict[int, list[int]]:
        """Of each setting's pieces, so that a sweep need not read them all for every setting."""
        rowids = defaultdict(list)
        query = "SELECT setting, rowid FROM pieces WHERE start < ? ORDER BY rowid"
        for setting, rowid in self._database.execute(query, (self.stop,)):
            rowids[setting].append(rowid)
        return rowids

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
        query = f"SELECT entrant FROM faults WHERE game < ? AND kind IN ({_marks(kinds)})"
        return Counter(row[0] for row in self._database.execute(query, (before_game, *kinds)))

    def next_strike(self, from_game: int) -> int:
        """The first game from there on that had one, or else a game beyond the last."""
        kinds = [kind.value for kind in STRIKE_KINDS]
        query = f"SELECT min(game) FROM faults WHERE game >= ? AND kind IN ({_marks(kinds)})"
        return self._database.execute(query, (from_game, *kinds)).fetchone()[0] or self.games + 1

    @cached_property
    def measured(self) -> dict[int, Totals]:
        """What the plan's measures gave, by setting."""
        return {setting: Totals.unpacked(sums) for setting, sums in map(checked, self._measured)}

    def durations(self) -> dict[int, Durations]:
        """By entrant."""
        rows = self._database.execute("SELECT * FROM durations").fetchall()
        return {row[0]: read_durations(row) for row in rows}

    def corrections(self) -> Counter[str]:
        """By label."""
        counts: Counter[str] = Counter()
        for _, entrant, moves in self._rows("corrections"):
            counts[self.plan.entrants[entrant].label] += moves
        return counts

    def prints(self, entrant: int) -> dict[int, str]:
        """The start of what it printed, by game. What it printed as it loaded is under 0."""
        query = "SELECT * FROM prints WHERE entrant = ? ORDER BY game"
        rows = map(checked, self._database.execute(query, (entrant,)))
        return {game: printable(printed.decode(errors="replace")) for _, game, printed in rows}

    def fetch_copies(self, entrants: Iterable[Entrant]) -> None:
        """Puts the files that it keeps of these in the cache, from where they are played."""
        for key in {entrant.source.copy for entrant in entrants if entrant.source.copy}:
            self._fetch(key)
            for content in copies.manifest_of(key).files.values():
                self._fetch(content)

    def _fetch(self, key: str) -> None:
        if not copies.is_kept(key):
            row = self._database.execute("SELECT * FROM files WHERE hash = ?", (key,)).fetchone()
            most = copies.MAX_MEGABYTES * MEGABYTE
            if copies.keep(zlib.decompressobj().decompress(checked(row)[1], most)) != key:
                raise Damaged("one of its strategies' files has been changed")

    def moves(self, game: int) -> list[str] | None:
        """Each with any note."""
        return None if (packed := self.packed_moves(game)) is None else unpack_moves(packed)

    def packed_moves(self, game: int) -> bytes | None:
        row = self._database.execute("SELECT * FROM moves WHERE game = ?", (game,)).fetchone()
        return None if row is None else bytes(checked(row)[1])

    def games_with_rows(self, first: int, last: int) -> set[int]:
        """Those that have moves or faults."""
        part = "SELECT game FROM {} WHERE game BETWEEN :first AND :last"
        query = " UNION ".join(map(part.format, ("moves", "faults")))
        return {game for (game,) in self._database.execute(query, {"first": first, "last": last})}


@contextmanager
def _one_moment(database: sqlite3.Connection) -> Iterator[None]:
    """A writer may be adding to the file. Unlike BEGIN, this nests in the writer's own changes."""
    database.execute("SAVEPOINT reading")
    try:
        yield
    finally:
        database.execute("RELEASE reading")


def read_durations(row: Sequence[object]) -> Durations:
    _, longest, counts = checked(row)
    return Durations(longest, Counter({int(key): n for key, n in json.loads(counts).items()}))


def _marks(values: Sequence[object]) -> str:
    return ", ".join("?" * len(values))


def _piece(row: Sequence[Any]) -> Piece:
    return Piece(**dict(zip(PIECE_COLUMNS, row[1:], strict=True)))


def _fault(row: Sequence[object]) -> Fault:
    values = dict(zip(FAULT_COLUMNS, checked(row), strict=True))
    values["kind"] = FaultKind(values["kind"])
    return Fault(**values)
