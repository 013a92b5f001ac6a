"""Writes and reads the run file's rows, each of which ends in a checksum."""

import sqlite3
import zlib
from collections.abc import Iterable, Sequence
from typing import Any


class Damaged(Exception):
    """The file's contents contradict each other."""


def _checksum(row: Iterable[object]) -> int:
    """The CRC-32 of a row's other values, each as bytes or as text."""
    crc = 0
    for value in row:
        crc = zlib.crc32(value if isinstance(value, bytes) else f"{value}\0".encode(), crc)
    return crc


def checked(row: Sequence[object] | None) -> Sequence[Any]:
    """A stored row's values, without its checksum."""
    if row is None or _checksum(row[:-1]) != row[-1]:
        raise Damaged("a row is missing or has been changed")
    return row[:-1]


def insert(database: sqlite3.Connection, table: str, rows: Sequence[Sequence[object]]) -> None:
    """A row replaces one that has the same key."""
    if rows:
        statement = f"INSERT OR REPLACE INTO {table} VALUES ({'?, ' * len(rows[0])}?)"
        database.executemany(statement, [(*row, _checksum(row)) for row in rows])
