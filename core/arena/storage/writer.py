"""Creates a run file or reopens one, and adds finished chunks to it."""

import fcntl
import json
import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from commune.core.arena.planning.plan import Plan, plan_to_json
from commune.core.arena.playing.chunks import Chunk
from commune.core.arena.storage.reader import FAULT_FIELDS, PIECE_FIELDS, StoredRun, open_run
from commune.core.arena.storage.schema import SCHEMA, checksum, connect
from commune.core.inputs.errors import InputError, JobError
from commune.core.inputs.records import plain
from commune.core.version import version

COMMIT_SECONDS = 0.5  # A commit waits for the disk, so a few chunks share one.


class RunWriter:
    def __init__(self, database: sqlite3.Connection, path: Path | None) -> None:
        self._database = database
        self.path = path
        self._committed_at = time.monotonic()

    def stored(self) -> StoredRun:
        self.commit()
        return StoredRun(self._database, self.path)

    def set_plan(self, plan: Plan, *, settled: bool = False) -> None:
        with self._changing():
            self._database.execute("DELETE FROM run")
            self._insert("run", [(json.dumps(plan_to_json(plan)), version(), int(settled))])
        self.commit()

    @contextmanager
    def _changing(self) -> Iterator[None]:
        with _disk_errors(self.path):
            try:
                yield
            except BaseException:
                self._database.rollback()  # Half a change must never be committed.
                raise

    def add(self, chunk: Chunk) -> None:
        with self._changing():
            self._add(chunk)

    def _add(self, chunk: Chunk) -> None:
        self._insert("chunks", [(chunk.start, chunk.stop, chunk.hashes)])
        pieces = [(chunk.start, *(getattr(p, name) for name in PIECE_FIELDS)) for p in chunk.pieces]
        self._insert("pieces", pieces)
        faults = [tuple(plain(getattr(f, name)) for name in FAULT_FIELDS) for f in chunk.faults]
        self._insert("faults", faults)
        self._insert("moves", list(chunk.moves.items()))

    def _insert(self, table: str, rows: list[tuple[object, ...]]) -> None:
        if rows:
            marks = ", ".join("?" * len(rows[0]))
            summed = [(*row, checksum(row)) for row in rows]
            self._database.executemany(f"INSERT INTO {table} VALUES ({marks}, ?)", summed)

    def commit_if_due(self) -> None:
        if time.monotonic() - self._committed_at >= COMMIT_SECONDS:
            self.commit()

    def commit(self) -> None:
        with self._changing():
            self._database.commit()
        self._committed_at = time.monotonic()


@contextmanager
def create_run(path: Path | None, plan: Plan, *, overwrite: bool = False) -> Iterator[RunWriter]:
    """Without a path, the run lives only until the block ends."""
    with ExitStack() as stack:
        if path is not None:
            if any(one.source.location == str(path.resolve()) for one in plan.entrants):
                raise InputError(f"{path} is a strategy of this run. Choose another name.")
            stack.enter_context(_sole_writer(path))
            _create_empty(path, overwrite)
        stack.enter_context(_disk_errors(path))
        database = stack.enter_context(closing(connect(path)))
        writer = RunWriter(database, path)
        try:
            database.executescript(f"BEGIN; {SCHEMA}")
            writer.set_plan(plan)
        except BaseException:
            if path is not None:  # Half a header would only block the next try.
                path.unlink()
            raise
        yield writer


@contextmanager
def reopen_run(path: Path) -> Iterator[RunWriter]:
    with open_run(path) as run:
        run.digest()  # Damage is better found before more games are played than after.
    with _sole_writer(path), _disk_errors(path), closing(connect(path)) as database:
        yield RunWriter(database, path)


def _create_empty(path: Path, overwrite: bool) -> None:
    try:
        if overwrite:
            path.unlink(missing_ok=True)
        path.touch(exist_ok=False)
        Path(f"{path}-journal").unlink(missing_ok=True)
    except FileExistsError:
        raise InputError(
            f"{path} exists. Choose another name, go on with it by `commune resume`, "
            "or replace it with --force."
        ) from None
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}.") from None


@contextmanager
def _sole_writer(path: Path) -> Iterator[None]:
    """The lock is on a file beside the run, since closing the run itself would undo SQLite's."""
    lock = Path(f"{path.resolve()}.lock")
    with ExitStack() as stack:
        try:
            lock.parent.mkdir(parents=True, exist_ok=True)
            held = stack.enter_context(lock.open("a"))
            fcntl.flock(held, fcntl.LOCK_EX | fcntl.LOCK_NB)
            if os.fstat(held.fileno()).st_nlink == 0:  # Its last holder has just removed it.
                raise BlockingIOError
        except BlockingIOError:
            raise InputError(f"{path}: another process is writing to this run.") from None
        except OSError as error:
            raise InputError(f"{path}: cannot be written: {error.strerror}.") from None
        try:
            yield
        finally:
            with suppress(OSError):
                lock.unlink()


@contextmanager
def _disk_errors(path: Path | None) -> Iterator[None]:
    try:
        yield
    except sqlite3.OperationalError as error:
        where = path or "the temporary folder"
        raise JobError(f"cannot write to {where}: {error}. Is the disk full?") from None
