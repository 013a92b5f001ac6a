"""A process between a worker and its parent, which logs each file that the worker's processes name.

It does nothing else, so that no strategy waits for it. To the parent it is the worker: it passes on
the signal that asks for a stack, and ends as the worker does.
"""

import faulthandler
import fcntl
import os
import resource
import select
import signal
import socket
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection, Pipe
from pathlib import Path
from stat import S_ISGID, S_ISUID
from typing import NoReturn

from attrs import define

from commune.core.arena.faults import NOBODY
from commune.core.arena.process.file_uses import Use
from commune.core.arena.process.heartbeat import SIZE, Position
from commune.core.arena.process.platforms.parent_death import kill_on_close
from commune.core.arena.process.platforms.posix import STACK_SIGNAL, memory_of
from commune.core.arena.process.platforms.seccomp import LIBRARY, Listener, hold_calls

ADOPT_ORPHANS = 36  # From <linux/prctl.h>. It stays their ancestor, and so may read their memory.
ENTRANT = Position._fields.index("entrant")
LINE = b"%d %d %s\0"  # As in a Named.
MOST_REMEMBERED = 100_000


def begin(log: str) -> None:
    """Called in a new worker. Returns in a fork of it, which is traced."""
    try:
        descriptor, (ours, theirs) = os.open(log, os.O_WRONLY | os.O_APPEND), socket.socketpair()
        LIBRARY.prctl(ADOPT_ORPHANS, 1, 0, 0, 0)
        worker = os.fork()
    except OSError:
        return
    if worker:
        theirs.close()
        _Witness(worker, descriptor).serve(socket.recv_fds(ours, 1, 1)[1])
    with ours, theirs:
        if (listener := hold_calls()) >= 0:
            socket.send_fds(theirs, [b" "], [listener])
            os.close(listener)
    os.access("/", os.F_OK)
    if not os.fstat(descriptor).st_size:  # The system has refused, or hides the names.
        os.write(descriptor, LINE % (NOBODY, Use.GIVE_UP, b""))
        os._exit(1)
    os.close(descriptor)


def drain(log: int) -> bytes:
    """The parent's side."""
    fcntl.flock(log, fcntl.LOCK_EX)
    lines = os.pread(log, os.fstat(log).st_size, 0)
    os.ftruncate(log, 0)
    fcntl.flock(log, fcntl.LOCK_UN)
    return lines


@define
class _Session:
    """A worker, a lane, a host and a program each lead one, which their children are in."""

    owner: int  # For good, if it began in an entrant's turn.
    heartbeat: "memoryview[int] | None" = None
    lifeline: Iterable[Connection] = ()


class _Witness:
    def __init__(self, worker: int, log: int) -> None:
        self._worker, self._log = worker, log
        self._sessions = {os.getpid(): _Session(NOBODY)}
        self._logged: set[bytes] = set()

    def serve(self, listeners: list[int]) -> NoReturn:
        faulthandler.disable()
        faulthandler.unregister(STACK_SIGNAL)
        woken, wake = os.pipe2(os.O_NONBLOCK)
        signal.set_wakeup_fd(wake, warn_on_full_buffer=False)
        signal.signal(STACK_SIGNAL, lambda *_: os.kill(self._worker, STACK_SIGNAL))
        signal.signal(signal.SIGTERM, lambda *_: self._end_all())
        signal.signal(signal.SIGCHLD, lambda *_: None)
        poll, serve = select.poll(), {one: Listener(one, self._note).serve for one in listeners}
        serve[woken] = partial(self._reap, woken)
        for descriptor in serve:
            poll.register(descriptor, select.POLLIN)
        os.write(wake, b" ")  # It may have ended already.
        while True:
            for descriptor, events in poll.poll():
                if events & select.POLLIN:
                    serve[descriptor]()
                else:
                    poll.unregister(descriptor)

    def _reap(self, woken: int) -> None:
        os.read(woken, 1)
        while (ended := os.waitpid(-1, os.WNOHANG))[0]:
            if ended[0] == self._worker:
                _end_with(os.waitstatus_to_exitcode(ended[1]))

    def _end_all(self) -> None:
        """An orphan's time would count for nobody, and in a container it may stay a zombie."""
        os.kill(self._worker, signal.SIGKILL)
        os.waitpid(self._worker, 0)
        os.killpg(0, signal.SIGKILL)

    def _note(self, thread: int, use: Use, name: bytes) -> None:
        entrant = self._whose(os.getsid(thread))
        if use is Use.NEW_SESSION:
            self._begin_session(thread, entrant)
        elif use is Use.RUN and _is_privileged(name):
            use = Use.GIVE_UP
        if name and (line := LINE % (entrant, use, name)) not in self._logged:
            if len(self._logged) >= MOST_REMEMBERED:
                self._logged.clear()
            self._logged.add(line)
            fcntl.flock(self._log, fcntl.LOCK_EX)
            os.write(self._log, line)
            fcntl.flock(self._log, fcntl.LOCK_UN)
        if use is Use.GIVE_UP:
            self._end_all()

    def _whose(self, leader: int) -> int:
        """In a worker or a lane, that is whoever has the turn."""
        if (session := self._sessions.get(leader)) is None:
            return NOBODY
        if session.owner == NOBODY and session.heartbeat is None:
            memory = memory_of(leader, SIZE)
            session.heartbeat = None if memory is None else memoryview(memory).cast("q")
        if session.heartbeat is None:
            return session.owner
        return session.heartbeat[ENTRANT]

    def _begin_session(self, leader: int, owner: int) -> None:
        """It ends with this process, without which even a daemon could never open a file again."""
        if leader in (os.getsid(leader), os.getpgid(leader)):  # The call is going to fail.
            return
        for other in [one for one in self._sessions if _is_over(one)]:
            del self._sessions[other]
        kill_on_close(lifeline := Pipe(duplex=False), leader)
        self._sessions[leader] = _Session(owner, lifeline=lifeline)


def _is_over(session: int) -> bool:
    """One that is about to begin has a leader, but no group yet."""
    for process in (session, -session):
        with suppress(ProcessLookupError):
            os.kill(process, 0)
            return False
    return True


def _is_privileged(program: bytes) -> bool:
    with suppress(OSError):
        mode = Path(os.fsdecode(program)).stat().st_mode
        return bool(mode & (S_ISUID | S_ISGID)) or "security.capability" in os.listxattr(program)
    return False


def _end_with(status: int) -> NoReturn:
    if status < 0:
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(OSError):  # SIGKILL has no handler.
            signal.signal(-status, signal.SIG_DFL)
        os.kill(os.getpid(), -status)
    os._exit(status)
