"""Sees every file that a worker opens, and whatever it starts: programs and C libraries too.

The worker has the kernel hold up each call that opens a file, until its parent has read the name
and let the call go on. See seccomp_unotify(2). That would charge a busy parent's delays to the bot,
so it is not used in play. It needs Linux 5.5, and fails under a supervisor that does the same.
"""

import os
import re
import select
import signal
import socket
import struct
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import closing, suppress
from functools import cache, partial
from pathlib import Path
from stat import S_ISGID, S_ISUID
from typing import Any, NamedTuple, TypeVar

from commune.core.arena.faults import Fault
from commune.core.arena.options import Limits
from commune.core.arena.process.children import TICK
from commune.core.arena.process.worker import PENDING, Worker, wait_for

T = TypeVar("T")


class Machine(NamedTuple):
    arch: int
    seccomp: int
    openat: int
    execve: int
    open: int | None


MACHINES = {
    "x86_64": Machine(arch=0xC000003E, seccomp=317, openat=257, execve=59, open=2),
    "aarch64": Machine(arch=0xC00000B7, seccomp=277, openat=56, execve=221, open=None),
}
# From <linux/seccomp.h>, <linux/filter.h>, <linux/prctl.h> and <fcntl.h>.
OPENAT2, AT_FDCWD, NO_NEW_PRIVILEGES, SET_FILTER, NEW_LISTENER, CONTINUE = 437, -100, 38, 1, 8, 1
LOAD, JUMP_IF_EQUAL, RETURN, ALLOW, NOTIFY = 0x20, 0x15, 0x06, 0x7FFF0000, 0x7FC00000
RECEIVE, SEND = 0xC0502100, 0xC0182101
CALL, REPLY, STEP = struct.Struct("QI4xi12x3Q24x"), struct.Struct("Q12xI"), struct.Struct("HBBI")
PAGE = 4096


@cache
def _kernel() -> tuple[Any, Machine] | None:
    """With ctypes, which is slow to import and seldom needed."""
    if sys.platform != "linux" or sys.maxsize < 2**32 or os.uname().machine not in MACHINES:
        return None
    import ctypes

    is_recent = [*map(int, re.findall(r"\d+", os.uname().release)[:2])] >= [5, 5]
    return (ctypes, MACHINES[os.uname().machine]) if is_recent else None


def traced(limits: Limits, call: Callable[[], T]) -> tuple[T | Fault, "Tracer"]:
    """Makes the call in a worker, whose prints are dropped.

    A traced program cannot gain privileges, as a snap must. Then the call is made again, untraced.
    """
    for is_wanted in (True, False):
        with closing(tracer := Tracer(is_wanted=is_wanted)):
            worker = Worker(limits, partial(_report_opens, tracer.address))
            worker.show = len
            try:
                worker.send(partial(_make, call))
                while (outcome := worker.outcome(tracer.wait_for(worker))) is PENDING:
                    pass
            finally:
                worker.stop()
        if not any(map(_is_privileged, tracer.programs)):
            break
    return outcome, tracer


def _make(call: Callable[[], T], _: None) -> T:
    return call()


def _is_privileged(program: str) -> bool:
    with suppress(OSError):
        mode = Path(program).stat().st_mode
        return bool(mode & (S_ISUID | S_ISGID)) or "security.capability" in os.listxattr(program)
    return False


def _birth_of(process: int) -> bytes | None:
    """Tells it from a later process with the same id."""
    with suppress(OSError):
        return Path(f"/proc/{process}/stat").read_bytes().rpartition(b")")[2].split()[19]
    return None


def _report_opens(address: bytes | None) -> None:
    """The worker's side. From now on it cannot open a file unless the tracer there is waiting."""
    if address is None or (kernel := _kernel()) is None:
        return
    ctypes, machine = kernel
    calls = [one for one in (machine.open, machine.openat, OPENAT2, machine.execve) if one]
    steps = [(LOAD, 0, 0, 4), (JUMP_IF_EQUAL, 0, len(calls) + 1, machine.arch), (LOAD, 0, 0, 0)]
    steps += [(JUMP_IF_EQUAL, len(calls) - at, 0, call) for at, call in enumerate(calls)]
    steps += [(RETURN, 0, 0, ALLOW), (RETURN, 0, 0, NOTIFY)]
    code = ctypes.create_string_buffer(b"".join(STEP.pack(*step) for step in steps))
    program, library = struct.pack("HP", len(steps), ctypes.addressof(code)), ctypes.CDLL(None)
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as door:
        door.connect(address)
        library.prctl(NO_NEW_PRIVILEGES, 1, 0, 0, 0)
        if (listener := library.syscall(machine.seccomp, SET_FILTER, NEW_LISTENER, program)) >= 0:
            socket.send_fds(door, [b" "], [listener])
            os.close(listener)


class Tracer:
    """The parent's side."""

    def __init__(self, *, is_wanted: bool) -> None:
        self.address: bytes | None = None
        self.flags: dict[str, int] = defaultdict(int)  # By each name that was opened, or tried.
        self.programs: set[str] = set()
        self.has_seen_all = False
        self.began, self._listener, self._births = time.time(), -1, dict[int, bytes | None]()
        if is_wanted and (kernel := _kernel()):
            self._ctypes, self._machine = kernel
            self._library, self._page = kernel[0].CDLL(None), kernel[0].create_string_buffer(PAGE)
            self._door = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
            self._door.bind("")
            self.address = self._door.getsockname()

    def close(self) -> None:
        """A daemon that was started meanwhile is ended, since it could never open a file again."""
        for process, birth in self._births.items():
            if birth and birth == _birth_of(process):
                with suppress(OSError):
                    os.kill(process, signal.SIGKILL)
        if self.address is not None:
            self._door.close()
        if self._listener >= 0:
            os.close(self._listener)

    def wait_for(self, worker: Worker[Any]) -> set[object]:
        """In place of the workers' own `wait_for`."""
        if self.address is None:
            return wait_for([worker])
        child, poll, end = worker.start(), select.poll(), time.monotonic() + TICK
        channels = {one.fileno(): one for one in (child.answers, child.output)}
        for one in (*channels, self._door if self._listener < 0 else self._listener):
            poll.register(one, select.POLLIN)
        while (left := end - time.monotonic()) > 0 and (events := dict(poll.poll(1000 * left))):
            if self._door.fileno() in events:
                self._listener, self.has_seen_all = socket.recv_fds(self._door, 1, 1)[1][0], True
                break
            if events.get(self._listener, 0) & select.POLLIN:
                self._serve()
            if events.keys() & channels.keys():
                return {channels[one] for one in channels if one in events}
        return set()

    def _serve(self) -> None:
        call = self._ctypes.create_string_buffer(CALL.size)
        if self._library.ioctl(self._listener, self._ctypes.c_ulong(RECEIVE), call) < 0:
            return  # A signal has ended the call.
        number, process, kind, *arguments = CALL.unpack(call.raw)
        if process not in self._births:
            self._births[process] = _birth_of(process)
        if kind not in (self._machine.openat, OPENAT2):
            arguments = [AT_FDCWD, *arguments]
        with suppress(OSError):  # A bad argument, which the call itself will refuse.
            name = self._text_at(process, arguments[1])
            if name and not name.startswith("/"):
                folder = self._ctypes.c_int(arguments[0]).value
                base = "cwd" if folder == AT_FDCWD else f"fd/{folder}"
                name = f"{os.readlink(f'/proc/{process}/{base}')}/{name}"  # noqa: PTH115
            if kind == self._machine.execve:
                self.programs.add(name)
            self.flags[name] |= 0 if kind in (self._machine.execve, OPENAT2) else arguments[2]
        self._library.ioctl(
            self._listener, self._ctypes.c_ulong(SEND), REPLY.pack(number, CONTINUE)
        )

    def _text_at(self, process: int, address: int) -> str:
        """Page by page, since the next may not exist."""
        text, long = b"", self._ctypes.c_long
        while b"\0" not in text and len(text) < PAGE:
            size = PAGE - (address + len(text)) % PAGE
            here = struct.pack("PN", self._ctypes.addressof(self._page), size)
            there = struct.pack("PN", address + len(text), size)
            if self._library.process_vm_readv(process, here, long(1), there, long(1), long(0)) < 0:
                self.has_seen_all &= bool(self.flags)  # If the first fails, it is not allowed.
                raise OSError
            text += self._page[:size]
        return os.fsdecode(text.partition(b"\0")[0])
