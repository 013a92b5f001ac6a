"""Creates a run file or reopens one, and adds finished chunks to it."""

import json
import os
import sqlite3
import sys
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from itertools import count
from pathlib import Path

from commune.core.arena.bots.cache import copies
from commune.core.arena.bots.files.inventory import is_run
from commune.core.arena.bots.tracing.reads import Reads, differences, hashed, merged
from commune.core.arena.measures.totals import Totals
from commune.core.arena.planning.plan import Batch, Plan
from commune.core.arena.process.locks import locked
from commune.core.arena.process.streams import KEPT_BYTES, RELAY
from commune.core.arena.runfile.folder import FOLDER
from commune.core.arena.runfile.opening import (
    SIDE_FILES,
    connect,
    is_busy,
)
from commune.core.arena.runfile.reader import StoredRun, open_run, read_durations
from commune.core.arena.runfile.rows import checked, insert
from commune.core.arena.runfile.shapes import batch_shape, entrant_shape, run_shape
from commune.core.arena.runfile.versions import FAULT_COLUMNS, PIECE_COLUMNS, migrate
from commune.core.arena.table import durations
from commune.core.arena.table.chunks import Chunk
from commune.core.arena.table.durations import Durations
from commune.core.inputs.errors import InputError, JobError
from commune.core.inputs.outputs import (
    check_output,
    is_filled,
    note_input,
    replacing,
    replacing_at_last,
)
from commune.core.inputs.records import plain
from commune.core.inputs.run_header import APPLICATION_ID, is_run_file
from commune.core.version import version

COMMIT_SECONDS = 0.5  # A commit waits for the disk, so a few chunks share one.
PATIENCE_MILLISECONDS = 50  # How long a commit waits for readers.
LAST_TRIES = 20


class RunWriter:
    def __init__(self, database: sqlite3.Connection, path: Path | None) -> None:
        self._database = database
        self.path = path
        self._committed_at = time.monotonic()
        self._durations: dict[int, Durations] = {}  # Since the last commit.
        self._stored: StoredRun | None = None

    def stored(self) -> StoredRun:
        self.commit()
        self._stored = StoredRun(self._database, self.path, self._stored)
        return self._stored

    def set_plan(self, plan: Plan, *, settled: bool = False) -> None:
        """Entrants and batches may be changed or added, and never taken away."""
        database, run = self._database, json.dumps(run_shape(plan))
        with self._changing():
            database.execute("DELETE FROM run")
            insert(database, "run", [(run, version(), int(settled))])
            entrants, batches = map(entrant_shape, plan.entrants), map(batch_shape, plan.batches)
            for table, shapes in (("entrants", entrants), ("batches", batches)):
                insert(database, table, list(enumerate(map(json.dumps, shapes))))
            for key in {one.source.copy for one in plan.entrants if one.source.copy}:
                if not self._has_file(key):
                    self._add_copy(key)
        self.commit()

    def set_batch(self, number: int, batch: Batch) -> None:
        """It is committed with its first games, or before them."""
        with self._changing():
            insert(self._database, "batches", [(number, json.dumps(batch_shape(batch)))])

    def _has_file(self, key: str) -> bool:
        return bool(self._database.execute("SELECT 1 FROM files WHERE hash = ?", (key,)).fetchone())

    def _add_copy(self, key: str) -> None:
        """From the cache. Versions share the files that they have in common."""
        for one in (key, *copies.manifest_of(key).files.values()):
            if not self._has_file(one):
                insert(self._database, "files", [(one, zlib.compress(copies.content_of(one), 1))])

    @contextmanager
    def _changing(self) -> Iterator[None]:
        with _disk_errors(self.path):
            try:
                yield
            except BaseException:
                self._database.rollback()  # Half a change must never be committed.
                raise

    def add(self, chunk: Chunk) -> None:
        pieces = [[getattr(piece, name) for name in PIECE_COLUMNS] for piece in chunk.pieces]
        faults = [[plain(getattr(one, name)) for name in FAULT_COLUMNS] for one in chunk.faults]
        with self._changing():
            insert(self._database, "chunks", [(chunk.start, chunk.stop, chunk.hashes)])
            insert(self._database, "pieces", [(chunk.start, *piece) for piece in pieces])
            insert(self._database, "faults", faults)
            self._add_measured(chunk.measured)
            corrections = [(chunk.start, *row) for row in chunk.corrections.items()]
            insert(self._database, "corrections", corrections)
            insert(self._database, "moves", list(chunk.moves.items()))
            for entrant, reads in chunk.reads.items():
                self.add_reads(entrant, hashed(reads))
            for (entrant, game), printed in chunk.prints.items():
                self._add_print(entrant, game, printed)
        self._durations = durations.merged([self._durations, chunk.durations])

    def _add_measured(self, measured: dict[int, Totals]) -> None:
        for setting, totals in measured.items():
            row = self._database.execute("SELECT * FROM measures WHERE setting = ?", (setting,))
            whole = Totals.unpacked(checked(old)[1]) if (old := row.fetchone()) else Totals()
            whole.add(totals)
            insert(self._database, "measures", [(setting, whole.packed())])

    def replace_measured(self, measured: dict[int, Totals]) -> None:
        """It is committed with the plan that has those measures."""
        with self._changing():
            self._database.execute("DELETE FROM measures")
            self._add_measured(measured)

    def _add_print(self, entrant: int, game: int, printed: bytes) -> None:
        query = "SELECT total(length(printed)) FROM prints WHERE entrant = ? AND game != ?"
        room = KEPT_BYTES - int(self._database.execute(query, (entrant, game)).fetchone()[0])
        if room > 0:
            insert(self._database, "prints", [(entrant, game, printed[:room])])

    def _add_durations(self) -> None:
        for entrant, new in self._durations.items():
            query = "SELECT * FROM durations WHERE entrant = ?"
            whole = sum(map(read_durations, self._database.execute(query, (entrant,))), new)
            insert(
                self._database, "durations", [(entrant, whole.longest, json.dumps(whole.counts))]
            )
        self._durations = {}

    def add_reads(self, entrant: int, reads: Reads) -> None:
        row = self._database.execute("SELECT * FROM entrants WHERE number = ?", (entrant,))
        shape = json.loads(checked(row.fetchone())[1])
        if shape["copy"]:  # It cannot change, but a league's next version is compared with it.
            is_version = shape["version"] and not shape["sent"]
            new = copies.originals_read(shape["copy"], reads) if is_version else {}
            known, shape["reads"] = shape["reads"], merged(shape["reads"], new)
            if shape["reads"] != known:
                insert(self._database, "entrants", [(entrant, json.dumps(shape))])
            return
        for path in reads:
            note_input(Path(path), f"a strategy's file, read by {shape['label']}")
        known, shape["reads"] = shape["reads"], merged(shape["reads"], reads)
        for path in differences(shape["reads"], reads):
            RELAY.show(
                f"{path} has changed since {shape['label']} first read it.\n".encode(
                    errors="replace"
                )
            )
        if shape["reads"] != known:
            insert(self._database, "entrants", [(entrant, json.dumps(shape))])

    def commit_if_due(self) -> None:
        if time.monotonic() - self._committed_at >= COMMIT_SECONDS:
            self.commit()

    def commit(self) -> None:
        """While a reader holds the file, the changes wait in memory for the next commit."""
        with self._changing():
            self._add_durations()
            _try_commit(self._database)
        self._committed_at = time.monotonic()


@contextmanager
def create_run(path: Path | None, plan: Plan, *, overwrite: bool = False) -> Iterator[RunWriter]:
    """Without a path, the run lives only until the block ends."""
    if path is None:
        with _disk_errors(path), closing(connect(None)) as database:
            yield _begin(database, plan)
        return
    if overwrite and not plan.league and is_filled(path) and not is_run(path):
        check_run_output(path, overwrite=True)
        with replacing_at_last(path) as draft, create_run(draft, plan) as writer:
            writer.path = path
            yield writer
        return
    with _sole_writer(path), _disk_errors(path):
        check_run_output(path, overwrite=overwrite)
        with replacing(path) as draft:
            with closing(connect(draft)) as database:
                _begin(database, plan)
            for ending in SIDE_FILES:  # They belong to the old run.
                Path(f"{path.resolve()}{ending}").unlink(missing_ok=True)
        note_input(path, "the run itself")
        with _writing(path) as writer:
            yield writer


def check_run_output(
    path: Path, *, overwrite: bool, advice: str = "go on with it by `commune resume`, "
) -> None:
    if path.exists() and not (path.is_file() or path.is_dir()):
        raise InputError(f"{path}: a run needs an ordinary file. To keep none, leave it out.")
    is_ours = path.is_file() and os.access(path, os.R_OK) and is_run_file(path)
    is_reserved = path.parent == FOLDER and not is_filled(path)  # By `new_run_path`.
    check_output(path, force=overwrite, advice=advice, is_ours=is_ours or is_reserved)


def _begin(database: sqlite3.Connection, plan: Plan) -> RunWriter:
    database.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    migrate(database)
    writer = RunWriter(database, None)
    writer.set_plan(plan)
    return writer


@contextmanager
def reopen_run(path: Path, on_wait: Callable[[], object] | None = None) -> Iterator[RunWriter]:
    """With `on_wait`, it calls that and waits its turn if another process is writing."""
    with open_run(path) as run:
        run.digest()  # Damage is better found before more games are played than after.
    with _sole_writer(path, on_wait), _disk_errors(path), _writing(path) as writer:
        yield writer


@contextmanager
def _writing(path: Path) -> Iterator[RunWriter]:
    """With a rollback journal: a write-ahead log needs shared memory, which network drives lack."""
    with closing(connect(path)) as database:
        database.execute("PRAGMA locking_mode = EXCLUSIVE")  # Opens such a log without it.
        database.execute("PRAGMA journal_mode = DELETE")
        database.execute("PRAGMA locking_mode = NORMAL")
        migrate(database)
        database.execute("PRAGMA synchronous = NORMAL")
        database.execute("PRAGMA cache_spill = OFF")  # So that only a commit needs readers gone.
        database.execute(f"PRAGMA busy_timeout = {PATIENCE_MILLISECONDS}")
        try:
            yield RunWriter(database, path)
        finally:
            _last_commit(database, path)


def _try_commit(database: sqlite3.Connection) -> bool:
    try:
        database.commit()
    except sqlite3.OperationalError as error:
        if not is_busy(error):
            raise
    return not database.in_transaction


def _last_commit(database: sqlite3.Connection, path: Path) -> None:
    """A reader that does not let go is left with the old file, and a new one takes its name.

    Windows cannot replace an open file, so there the run waits for the reader.
    """
    for tries in count(1):
        if _try_commit(database):
            return
        if tries == LAST_TRIES and sys.platform == "win32":
            RELAY.show(f"Waiting for another program to close {path}.\n".encode(errors="replace"))
        elif tries == LAST_TRIES:
            with replacing(path) as draft:
                draft.write_bytes(database.serialize())
                database.rollback()
            return


@contextmanager
def _sole_writer(path: Path, on_wait: Callable[[], object] | None = None) -> Iterator[None]:
    """The lock is on a file beside the run, since closing the run itself would undo SQLite's."""
    with ExitStack() as stack:
        try:
            path.resolve().parent.mkdir(parents=True, exist_ok=True)
            stack.enter_context(locked(Path(f"{path.resolve()}.lock"), on_wait))
        except BlockingIOError:
            raise InputError(f"{path}: another process is writing to this run.") from None
        except OSError as error:
            raise InputError(f"{path}: cannot be written: {error.strerror}.") from None
        yield


@contextmanager
def _disk_errors(path: Path | None) -> Iterator[None]:
    try:
        yield
    except sqlite3.OperationalError as error:
        advice = "Close the program that has it open." if is_busy(error) else "Is the disk full?"
        raise JobError(
            f"cannot write to {path or 'the temporary folder'}: {error}. {advice}"
        ) from None
