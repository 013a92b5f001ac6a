"""The layout of a run file, and opening one without trusting it."""

import sqlite3
import zlib
from collections.abc import Iterable, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from commune.core.inputs.errors import InputError

FORMAT = 1
APPLICATION_ID = int.from_bytes(b"Cmun")
SQLITE_HEADER = b"SQLite format 3\0"
BUSY_SECONDS = 60

SCHEMA = f"""
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT};
CREATE TABLE run (plan TEXT, version TEXT, settled INTEGER, checksum INTEGER);
CREATE TABLE chunks (start INTEGER PRIMARY KEY, stop INTEGER, hashes BLOB, checksum INTEGER);
CREATE TABLE pieces (start INTEGER, setting INTEGER, first_block INTEGER, entrants BLOB,
    places BLOB, faults BLOB, chips BLOB, hands BLOB, decisions BLOB, counters BLOB, thinking BLOB,
    checksum INTEGER);
CREATE TABLE faults (game INTEGER, step INTEGER, seat INTEGER, entrant INTEGER, kind TEXT,
    cause TEXT, message TEXT, stack TEXT, checksum INTEGER);
CREATE INDEX faults_by_game ON faults (game);
CREATE TABLE moves (game INTEGER PRIMARY KEY, moves BLOB, checksum INTEGER);
"""


class Damaged(Exception):
    """The file's contents contradict each other."""


def checksum(row: Iterable[Any]) -> int:
    """What ends every row: the CRC-32 of its other values, each as bytes or as text."""
    crc = 0
    for value in row:
        crc = zlib.crc32(value if isinstance(value, bytes) else f"{value}\0".encode(), crc)
    return crc


def checked(row: Sequence[Any] | None) -> Sequence[Any]:
    """A stored row's values, without its checksum."""
    if row is None or checksum(row[:-1]) != row[-1]:
        raise Damaged("a row is missing or has been changed")
    return row[:-1]


def connect(path: Path | None) -> sqlite3.Connection:
    """To an existing file, or without a path to a scratch file that vanishes when closed."""
    # Even a reader asks for write access, to roll back a write that a kill cut short.
    target = "" if path is None else f"{path.resolve().as_uri()}?mode=rw"
    database = sqlite3.connect(target, uri=True, timeout=BUSY_SECONDS)
    database.execute("PRAGMA trusted_schema = OFF")
    return database


def check_header(path: Path) -> None:
    try:
        with path.open("rb") as file:
            header = file.read(len(SQLITE_HEADER))
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}.") from None
    if header != SQLITE_HEADER:
        raise InputError(f"{path}: not a commune run file.")


def check_schema(database: sqlite3.Connection, path: Path) -> None:
    """Nothing but our own tables may be there: a view or a trigger would be a stranger's code."""
    if database.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        raise InputError(f"{path}: an SQLite database, but not a commune run file.")
    version = database.execute("PRAGMA user_version").fetchone()[0]
    if version > FORMAT:
        raise InputError(
            f"{path}: has format {version}, and this release reads up to {FORMAT}. Upgrade commune."
        )
    with closing(sqlite3.connect(":memory:")) as fresh:
        fresh.executescript(SCHEMA)
        if _layout(database) != _layout(fresh):
            raise sqlite3.DatabaseError("its tables have been changed")
    if database.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
        raise sqlite3.DatabaseError("its pages do not add up")


def _layout(database: sqlite3.Connection) -> set[tuple[str]]:
    return set(database.execute("SELECT sql FROM sqlite_master WHERE name NOT LIKE 'sqlite_stat%'"))
