"""What a traced process may do with a file."""

import re
from enum import IntEnum, auto
from typing import NamedTuple

DEVICE = re.compile(r"/proc/|/dev/(?!shm/)")  # People keep models in /dev/shm, for speed.


class Use(IntEnum):
    LOOK = auto()  # As by `stat`.
    LIST = auto()
    READ = auto()
    UPDATE = auto()  # Opened for both, as a database is even if it is only read.
    WRITE = auto()
    RUN = auto()
    GIVE_UP = auto()  # It cannot be traced, or needs what tracing forbids: a snap, a debugger.
    NEW_SESSION = auto()  # Of no file.


class Named(NamedTuple):
    entrant: int  # Or NOBODY.
    use: Use
    name: str  # It need not exist.
