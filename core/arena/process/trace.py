"""The files that a worker's processes have named, as its parent learns of them.

Only Linux can tell. `platforms/witness.py` writes the log that is read here.
"""

import os
import sys
from collections.abc import Callable
from functools import partial

from commune.core.arena.process.file_uses import Named, Use


class Trace:
    """It lasts through the worker's restarts."""

    def __init__(self) -> None:
        self._named: list[Named] = []
        self._log = -1
        self._drain: Callable[[int], bytes]
        self.begin: Callable[[], None] | None = None  # For the worker to call, if it can be traced.
        self.sees_all = self._is_refused = False
        if sys.platform == "linux":  # These import ctypes, which is slow.
            from commune.core.arena.process.platforms import posix, seccomp, witness

            if seccomp.is_available():
                self._log, self._drain = posix.nameless_file("trace"), witness.drain
                log = f"/proc/{os.getpid()}/fd/{self._log}"
                self.begin = partial(witness.begin, log)

    def close(self) -> None:
        if self._log >= 0:
            os.close(self._log)
        self._log, self.begin = -1, None

    def take(self) -> list[Named]:
        """What is new since the last time."""
        self._read()
        named, self._named = self._named, []
        return named

    def gives_up(self) -> bool:
        """Whether the worker has just ended so as to go on untraced."""
        self._read()
        if self.begin is None or not self._is_refused:
            return False
        self.close()
        self.sees_all = False
        return True

    def _read(self) -> None:
        for line in self._drain(self._log).split(b"\0")[:-1] if self._log >= 0 else ():
            entrant, use, name = line.split(b" ", 2)
            self._named.append(Named(int(entrant), Use(int(use)), os.fsdecode(name)))
            self._is_refused |= self._named[-1].use is Use.GIVE_UP
            self.sees_all = True
