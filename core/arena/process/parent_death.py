"""Ends a child, and all that it started, when its parent is gone.

When either end of a pipe closes, Linux can send SIGKILL to the owner of the other. The parent
holds both ends of such a pipe, the lifeline. So the child's process group dies when the parent
lets go or is itself killed, even if the child is stuck in C, and a strategy has no descriptor
that it could close to get free. The group also keeps a terminal's Ctrl-C for the parent alone.
"""

import fcntl
import os
import signal
from collections.abc import Sequence
from multiprocessing.connection import Connection

KERNEL_KILLS = hasattr(fcntl, "F_SETSIG")


def die_with_parent(lifeline: Sequence[Connection], *, is_python: bool) -> None:
    """Called in the child. Outside Linux, only Python can be told: others stay in its group."""
    if KERNEL_KILLS:
        if os.getsid(0) != os.getpid():  # A sandbox has started a session for it.
            os.setsid()
        for end in lifeline:
            fcntl.fcntl(end, fcntl.F_SETSIG, signal.SIGKILL)
            _signal_on_close(end)
    elif is_python:
        os.setsid()
        signal.signal(signal.SIGIO, lambda *_: os.killpg(0, signal.SIGKILL))
        _signal_on_close(lifeline[0])
        os.dup(lifeline[0].fileno())
    for end in lifeline:
        end.close()


def _signal_on_close(end: Connection) -> None:
    fcntl.fcntl(end, fcntl.F_SETOWN, -os.getpid())
    fcntl.fcntl(end, fcntl.F_SETFL, os.O_ASYNC)
