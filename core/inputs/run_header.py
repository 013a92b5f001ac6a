"""Tells a run file by its first bytes."""

from pathlib import Path

from commune.core.inputs.outputs import peeking

APPLICATION_ID = int.from_bytes(b"Cmun")
SQLITE_HEADER = b"SQLite format 3\0"


def is_run_file(path: Path) -> bool:
    with peeking(path) as file:
        header = file.read(72)
    return header.startswith(SQLITE_HEADER) and int.from_bytes(header[68:]) == APPLICATION_ID
