"""Ends a child, and all that it started, when its parent is gone.

When either end of a pipe closes, Linux can send SIGKILL to the owner of the other. The parent
holds both ends of such a pipe, the lifeline. So the child's process group dies when the parent
lets go or is itself killed, even if the child is stuck in C, and a strategy has no descriptor
that it could close to get free. The group also keeps a terminal's Ctrl-C for the parent alone.

Elsewhere a shell in the group reads the lifeline, and kills the group at its end.
"""

import fcntl
import os
import signal
from collections.abc import Sequence
from multiprocessing.connection import Connection

KERNEL_KILLS = hasattr(fcntl, "F_SETSIG")
WATCHER = ("/bin/sh", "-c", "read nothing; kill -9 0")


def die_with_parent(lifeline: Sequence[Connection]) -> None:
    """Called in the child."""
    if os.getsid(0) != os.getpid():  # A sandbox has started a session for it.
        os.setsid()
    if KERNEL_KILLS:
        for end in lifeline:
            fcntl.fcntl(end, fcntl.F_SETSIG, signal.SIGKILL)
            _signal_on_close(end)
    else:
        for end in lifeline:
            os.set_inheritable(end.fileno(), False)
        quiet = [(os.POSIX_SPAWN_OPEN, out, os.devnull, os.O_WRONLY, 0) for out in (1, 2)]
        actions = [(os.POSIX_SPAWN_DUP2, lifeline[0].fileno(), 0), *quiet]
        os.posix_spawn(WATCHER[0], WATCHER, {}, file_actions=actions)
    for end in lifeline:
        end.close()


def _signal_on_close(end: Connection) -> None:
    fcntl.fcntl(end, fcntl.F_SETOWN, -os.getpid())
    fcntl.fcntl(end, fcntl.F_SETFL, os.O_ASYNC)
