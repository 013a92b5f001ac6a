"""A process between a worker and its parent, which logs each file that the worker's processes name.

It does nothing else, so that no strategy waits for it. To the parent it is the worker: it passes on
the signal that asks for a stack, and ends as the worker does.
"""

import ctypes
import faulthandler
import fcntl
import os
import resource
import signal
from contextlib import suppress
from pathlib import Path
from stat import S_ISGID, S_ISUID
from typing import NoReturn

from commune.core.arena.faults import NOBODY
from commune.core.arena.process.file_uses import DEVICE, Use
from commune.core.arena.process.heartbeat import SIZE, Position
from commune.core.arena.process.platforms.posix import STACK_SIGNAL, memory_of
from commune.core.arena.process.platforms.seccomp import LIBRARY, NONE, ONE, Calls, stop_at_files

# From <linux/ptrace.h>, <linux/wait.h> and <linux/prctl.h>.
SEIZE, GO_ON, STAY_STOPPED, THREADS_TOO, ADOPT_ORPHANS = 0x4206, 7, 0x4208, 0x40000000, 36
AT_A_CALL, AT_A_STOP = 7, 128
# It follows forks and threads. All end with it, since even a daemon could open no file afterwards.
OPTIONS = ctypes.c_long(0x80 | 0x2 | 0x4 | 0x8 | 0x100000)
ENTRANT = Position._fields.index("entrant")
BUBBLEWRAP = b"/bwrap"
LINE = b"%d %d %s\0"  # As in a Named.


def begin(log: str) -> None:
    """Called in a new worker. Returns in a fork of it, which is traced."""
    try:
        descriptor, (waiting, ready) = os.open(log, os.O_WRONLY | os.O_APPEND), os.pipe()
        worker = os.fork()
    except OSError:
        return
    if worker:
        LIBRARY.prctl(ADOPT_ORPHANS, ONE, NONE, NONE, NONE)
        LIBRARY.ptrace(SEIZE, worker, NONE, OPTIONS)
        os.close(ready)
        _Witness(worker, descriptor).serve()
    os.close(ready)
    os.read(waiting, 1)
    if not (stop_at_files() and os.access("/", os.F_OK)):  # The system refuses, or is debugging.
        os.write(descriptor, LINE % (NOBODY, Use.GIVE_UP, b""))
        os._exit(1)
    os.close(waiting)
    os.close(descriptor)


def drain(log: int) -> bytes:
    """The parent's side."""
    fcntl.flock(log, fcntl.LOCK_EX)
    lines = os.pread(log, os.fstat(log).st_size, 0)
    os.ftruncate(log, 0)
    fcntl.flock(log, fcntl.LOCK_UN)
    return lines


class _Witness:
    def __init__(self, worker: int, log: int) -> None:
        self._worker, self._log, self._calls = worker, log, Calls()
        self._logged: set[bytes] = set()
        # A worker, a lane, a host and a program each lead a session, which their children are in.
        # One that began in an entrant's turn is that entrant's. In any other, the turn decides.
        self._owners: dict[int, int] = {}
        self._heartbeats: dict[int, memoryview] = {}
        self._has_sandbox = False

    def serve(self) -> NoReturn:
        faulthandler.disable()
        faulthandler.unregister(STACK_SIGNAL)
        signal.signal(STACK_SIGNAL, lambda *_: os.kill(self._worker, STACK_SIGNAL))
        signal.signal(signal.SIGTERM, lambda *_: os.kill(self._worker, signal.SIGKILL))
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        while True:
            thread, status = os.waitpid(-1, THREADS_TOO)
            event, number = status >> 16, os.WSTOPSIG(status)
            if not os.WIFSTOPPED(status):
                self._heartbeats.pop(thread, None)
                if thread == self._worker:
                    _end_with(os.waitstatus_to_exitcode(status))
            elif event == AT_A_STOP and number != signal.SIGTRAP:
                LIBRARY.ptrace(STAY_STOPPED, thread, NONE, NONE)
            elif event != AT_A_CALL or self._allows(thread):
                LIBRARY.ptrace(GO_ON, thread, NONE, NONE if event else ctypes.c_long(number))

    def _allows(self, thread: int) -> bool:
        try:
            (use, name), session = self._calls.of(thread), os.getsid(thread)
        except OSError:  # A bad argument, which the call itself will refuse, or its end.
            return True
        if DEVICE.match(os.fsdecode(name)):  # Each lane opens some, and they are no bot's.
            return True
        entrant = self._whose(session)
        self._has_sandbox |= use is Use.RUN and name.endswith(BUBBLEWRAP)
        if use is Use.NEW_SESSION and thread != session:  # A leader's call will fail.
            self._owners = {one: self._owners[one] for one in self._owners if not _is_over(one)}
            self._owners[thread] = entrant
        elif use is Use.GIVE_UP or (use is Use.RUN and _is_privileged(name)):
            self._write(LINE % (entrant, Use.GIVE_UP, name))
            os.kill(self._worker, signal.SIGKILL)
            return False
        elif name and not (self._has_sandbox and _builds_a_sandbox(thread)):
            self._write(LINE % (entrant, use, name))
        return True

    def _write(self, line: bytes) -> None:
        if not os.fstat(self._log).st_size:  # The parent has taken them.
            self._logged.clear()
        if line not in self._logged:
            self._logged.add(line)
            fcntl.flock(self._log, fcntl.LOCK_EX)
            os.write(self._log, line)
            fcntl.flock(self._log, fcntl.LOCK_UN)

    def _whose(self, session: int) -> int:
        if (owner := self._owners.get(session, NOBODY)) != NOBODY:
            return owner
        if session not in self._heartbeats:
            if (memory := memory_of(session, SIZE)) is None:
                return NOBODY
            self._heartbeats[session] = memoryview(memory).cast("q")
        return self._heartbeats[session][ENTRANT]


def _is_over(session: int) -> bool:
    """One that is about to begin has a leader, but no group yet."""
    for process in (session, -session):
        with suppress(ProcessLookupError):
            os.kill(process, 0)
            return False
    return True


def _builds_a_sandbox(thread: int) -> bool:
    """Bubblewrap opens each file that it is to show, whether or not the bot will."""
    with suppress(OSError):
        return os.readlink(b"/proc/%d/exe" % thread).endswith(BUBBLEWRAP)  # noqa: PTH115
    return False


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
