"""Ties a process group's life to a pipe that its worker holds.

When either end of a pipe closes, Linux can send SIGKILL to the owner of the other. The worker
holds both ends, so the group dies when the worker lets go or is itself killed, and the strategy
has no descriptor that it could close to get free. On other systems a child stays in the worker's
group, which dies with the run.
"""

import fcntl
import os
import signal
from collections.abc import Iterable

HAS_OWN_GROUP = hasattr(fcntl, "F_SETSIG")


def new_tether() -> tuple[int, int]:
    return os.pipe()


def tie(tether: Iterable[int]) -> None:
    """Called in the child, which must then close its copies of the two ends."""
    if HAS_OWN_GROUP:
        os.setsid()
        for end in tether:
            fcntl.fcntl(end, fcntl.F_SETSIG, signal.SIGKILL)
            fcntl.fcntl(end, fcntl.F_SETOWN, -os.getpid())
            fcntl.fcntl(end, fcntl.F_SETFL, os.O_ASYNC)


def close_all(descriptors: Iterable[int]) -> None:
    for descriptor in descriptors:
        os.close(descriptor)
