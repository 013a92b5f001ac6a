"""Has Linux stop a process at each call that names a file, for its tracer to read the name.

See SECCOMP_RET_TRACE in seccomp(2), and ptrace(2). The other way, seccomp_unotify(2), lets a signal
end the wait: a bot with a timer would then be told that its files do not exist.
"""

import ctypes
import os
import re
import struct
import sys
from functools import cache
from typing import NamedTuple

from commune.core.arena.process.file_uses import Use


class Call(NamedTuple):
    x86_64: int
    aarch64: int | None
    use: Use
    name: int = 0  # The argument that has it. As a rule, one before it is the folder.
    flags: int | None = None


CALLS = {
    "open": Call(2, None, Use.READ, flags=1),
    "openat": Call(257, 56, Use.READ, name=1, flags=2),
    "openat2": Call(437, 437, Use.READ, name=1),
    "creat": Call(85, None, Use.WRITE),
    "rename": Call(82, None, Use.WRITE, name=1),
    "renameat": Call(264, 38, Use.WRITE, name=3),
    "renameat2": Call(316, 276, Use.WRITE, name=3),
    "execve": Call(59, 221, Use.RUN),
    "setsid": Call(112, 157, Use.NEW_SESSION),
    "ptrace": Call(101, 117, Use.GIVE_UP),
    "clone": Call(56, 220, Use.GIVE_UP, flags=0),  # If it is to be untraced, as a leak checker's.
    "stat": Call(4, None, Use.LOOK),
    "access": Call(21, None, Use.LOOK),
    "faccessat": Call(269, 48, Use.LOOK, name=1),
    "faccessat2": Call(439, 439, Use.LOOK, name=1),
    "newfstatat": Call(262, 79, Use.LOOK, name=1, flags=3),
    "statx": Call(332, 291, Use.LOOK, name=1, flags=2),
}
MACHINES = {"x86_64": (0xC000003E, 317), "aarch64": (0xC00000B7, 277)}  # Its mark, and `seccomp`.
# From <linux/seccomp.h>, <linux/filter.h>, <linux/prctl.h>, <linux/ptrace.h> and <fcntl.h>.
AT_FDCWD, NO_NEW_PRIVILEGES, SET_FILTER, KEEP_SPECULATION = -100, 38, 1, 4
UNTRACED, FSTAT_OR_LSTAT = 0x800000, 0x1000 | 0x100
LOAD, IF_EQUAL, IF_SET, RETURN, ALLOW, STOP = 0x20, 0x15, 0x45, 0x06, 0x7FFF0000, 0x7FF00000
GET_CALL = 0x420E
STOPPED_AT, STEP, SPAN = struct.Struct("24x7Q"), struct.Struct("HBBI"), struct.Struct("PN")
PAGE, USUAL_NAME = 4096, 256
WRITING = os.O_WRONLY | os.O_TRUNC | os.O_EXCL | os.O_APPEND
LIBRARY = ctypes.CDLL(None)
ONE, NONE = ctypes.c_long(1), ctypes.c_long(0)


def is_available() -> bool:
    is_recent = [*map(int, re.findall(r"\d+", os.uname().release)[:2])] >= [5, 3]
    return is_recent and sys.maxsize > 2**32 and os.uname().machine in MACHINES


def _by_number() -> dict[int, Call]:
    numbered = {getattr(call, os.uname().machine): call for call in CALLS.values()}
    return {number: call for number, call in numbered.items() if number is not None}


def stop_at_files() -> bool:
    """In this process and all that it starts.

    None of them can gain privileges from now on, nor name a file while it has no tracer.
    """
    mark, seccomp = MACHINES[os.uname().machine]
    allow, stop = (RETURN, 0, 0, ALLOW), (RETURN, 0, 0, STOP)
    steps = [(LOAD, 0, 0, 4), (IF_EQUAL, 1, 0, mark), allow, (LOAD, 0, 0, 0)]
    for number, call in _by_number().items():
        then, flags = [stop], (LOAD, 0, 0, 16 + 8 * (call.flags or 0))
        if call.flags is not None and call.use is Use.LOOK:  # Those two are many, and seek nothing.
            then = [flags, (IF_SET, 0, 1, FSTAT_OR_LSTAT), allow, stop]
        elif call.flags is not None and call.use is Use.GIVE_UP:
            then = [flags, (IF_SET, 0, 1, UNTRACED), stop, allow]
        steps += [(IF_EQUAL, 0, len(then), number), *then]
    code = ctypes.create_string_buffer(b"".join(STEP.pack(*step) for step in [*steps, allow]))
    LIBRARY.prctl(NO_NEW_PRIVILEGES, ONE, NONE, NONE, NONE)
    program = struct.pack("HP", len(steps) + 1, ctypes.addressof(code))
    return not LIBRARY.syscall(seccomp, SET_FILTER, KEEP_SPECULATION, program)


class Calls:
    """The tracer's side. A strategy waits for it, so nothing is made twice."""

    def __init__(self) -> None:
        self._calls, self._page = _by_number(), ctypes.create_string_buffer(PAGE)
        self._here, self._size = SPAN.pack(ctypes.addressof(self._page), PAGE), ctypes.c_long(PAGE)

    def of(self, thread: int) -> tuple[Use, bytes]:
        """The one at which it has stopped, with an absolute name. OSError if that is not known."""
        if LIBRARY.ptrace(GET_CALL, thread, self._size, self._page) < 0:
            raise ProcessLookupError
        number, *arguments = STOPPED_AT.unpack_from(self._page)
        call = self._calls.get(number)
        if call is None:  # The process has a filter of its own.
            raise OSError
        if call.use in (Use.NEW_SESSION, Use.GIVE_UP):
            return call.use, b""
        name = self._text_at(thread, arguments[call.name])
        if name and not name.startswith(b"/"):
            has_folder = call.name and call is not CALLS["rename"]
            folder = ctypes.c_int(arguments[call.name - 1]).value if has_folder else AT_FDCWD
            base = b"cwd" if folder == AT_FDCWD else b"fd/%d" % folder
            name = os.readlink(b"/proc/%d/%s" % (thread, base)) + b"/" + name  # noqa: PTH115
        is_open = call.flags and call.use is Use.READ
        return _use_of(arguments[call.flags or 0] & 0xFFFFFFFF) if is_open else call.use, name

    def _text_at(self, thread: int, address: int) -> bytes:
        """Page by page, since the next may not exist."""
        text = b""
        while len(text) < PAGE:
            size = min(PAGE - (address + len(text)) % PAGE, USUAL_NAME)
            there = SPAN.pack(address + len(text), size)
            if LIBRARY.process_vm_readv(thread, self._here, ONE, there, ONE, NONE) < 0:
                raise OSError
            text += (part := self._page.value[:size])
            if len(part) < size:
                break
        return text


@cache
def _use_of(flags: int) -> Use:
    if flags & (os.O_DIRECTORY | os.O_PATH):
        return Use.LOOK if flags & os.O_PATH else Use.LIST
    return Use.WRITE if flags & WRITING else Use.UPDATE if flags & os.O_RDWR else Use.READ
