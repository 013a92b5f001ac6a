"""A lock that one process holds at a time, and that its death releases."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Holds the file at `path` until the block ends. BlockingIOError if another process does."""
    with path.open("a") as held:
        fcntl.flock(held, fcntl.LOCK_EX | fcntl.LOCK_NB)
        if os.fstat(held.fileno()).st_nlink == 0:  # Its last holder has just removed it.
            raise BlockingIOError
        try:
            yield
        finally:
            with suppress(OSError):
                path.unlink()
