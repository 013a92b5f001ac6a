"""Sees which of some files are opened, by any process, without slowing it. Linux only."""

import os
import struct
import sys
from collections.abc import Set
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

# From <sys/inotify.h>.
MODIFIED, OPENED, MOVED_IN, CREATED, OVERFLOWED, IS_FOLDER = 2, 32, 128, 256, 1 << 14, 1 << 30
EVENT = struct.Struct("iIII")


@cache
def _inotify(process: int) -> tuple[Any, int]:
    """The C library, and a descriptor for each process. It stays open, since closing is slow."""
    if sys.platform != "linux":
        return None, -1
    import ctypes  # Slow to import, and seldom needed.

    library = ctypes.CDLL(None)
    return library, library.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC)


class Watch:
    """One at a time."""

    def __init__(self, files: Set[Path]) -> None:
        self._library, self._descriptor = _inotify(os.getpid())
        self._files, self._folders = files, dict[int, Path]()
        self._opened, self._written = set[Path](), set[Path]()
        mask = MODIFIED | OPENED | MOVED_IN | CREATED
        for folder in {one.parent for one in files} if self._descriptor >= 0 else ():
            number = self._library.inotify_add_watch(self._descriptor, bytes(folder), mask)
            if number >= 0 or os.access(folder, os.R_OK):
                self._folders[number] = folder

    def files_read(self) -> set[Path] | None:
        """So far, apart from those that were written to. None if this system cannot tell."""
        if self._descriptor < 0 or -1 in self._folders:
            return None
        with suppress(BlockingIOError):
            while events := os.read(self._descriptor, 1 << 16):
                at = 0
                while at < len(events):
                    number, mask, _, length = EVENT.unpack_from(events, at)
                    at += EVENT.size + length
                    if mask & OVERFLOWED:
                        return None
                    if length and number in self._folders and not mask & IS_FOLDER:
                        name = os.fsdecode(events[at - length : at].rstrip(b"\0"))
                        if (path := self._folders[number] / name) in self._files:
                            (self._opened if mask & OPENED else self._written).add(path)
        return self._opened - self._written

    def close(self) -> None:
        for number in self._folders:
            self._library.inotify_rm_watch(self._descriptor, number)
