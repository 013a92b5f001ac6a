"""Has Linux hold up each call that names a file, until another process has read the name.

See seccomp_unotify(2). It needs Linux 5.5, and fails under a supervisor that does the same.
"""

import ctypes
import fcntl
import os
import re
import struct
import sys
from collections.abc import Callable
from contextlib import suppress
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
    "stat": Call(4, None, Use.LOOK),
    "access": Call(21, None, Use.LOOK),
    "faccessat": Call(269, 48, Use.LOOK, name=1),
    "faccessat2": Call(439, 439, Use.LOOK, name=1),
    "newfstatat": Call(262, 79, Use.LOOK, name=1, flags=3),
    "statx": Call(332, 291, Use.LOOK, name=1, flags=2),
}
MACHINES = {"x86_64": (0xC000003E, 317), "aarch64": (0xC00000B7, 277)}  # Its mark, and `seccomp`.
# From <linux/seccomp.h>, <linux/filter.h>, <linux/prctl.h> and <fcntl.h>.
AT_FDCWD, NO_NEW_PRIVILEGES, SET_FILTER, CONTINUE = -100, 38, 1, 1
FSTAT_OR_LSTAT = 0x1000 | 0x100  # As flags. Neither is how a program asks whether a file is there.
KEEP_SPECULATION, NEW_LISTENER, IGNORE_SIGNALS, ON_ONE_CORE = 4, 8, 32, 1
LOAD, IF_EQUAL, IF_SET, RETURN, ALLOW, NOTIFY = 0x20, 0x15, 0x45, 0x06, 0x7FFF0000, 0x7FC00000
RECEIVE, SEND, SET_FLAGS = 0xC0502100, 0xC0182101, 0x40082104
HELD, REPLY, STEP = struct.Struct("QI4xi12x6Q"), struct.Struct("Q12xI"), struct.Struct("HBBI")
SPAN, BLANK = struct.Struct("PN"), bytes(HELD.size)
ONE, NONE = ctypes.c_long(1), ctypes.c_long(0)
PAGE, USUAL_NAME = 4096, 256
WRITING = os.O_WRONLY | os.O_TRUNC | os.O_EXCL | os.O_APPEND
LIBRARY = ctypes.CDLL(None)


def is_available() -> bool:
    is_recent = [*map(int, re.findall(r"\d+", os.uname().release)[:2])] >= [5, 5]
    return is_recent and sys.maxsize > 2**32 and os.uname().machine in MACHINES


def _by_number() -> dict[int, Call]:
    numbered = {getattr(call, os.uname().machine): call for call in CALLS.values()}
    return {number: call for number, call in numbered.items() if number is not None}


def hold_calls() -> int:
    """In this process and all that it starts. Gives the listener's descriptor, or else -1.

    None of them can gain privileges from now on, nor name a file once the listener is closed.
    """
    mark, seccomp = MACHINES[os.uname().machine]
    allow, notify = (RETURN, 0, 0, ALLOW), (RETURN, 0, 0, NOTIFY)
    steps = [(LOAD, 0, 0, 4), (IF_EQUAL, 1, 0, mark), allow, (LOAD, 0, 0, 0)]
    for number, call in _by_number().items():
        then = [notify]
        if call.use is Use.LOOK and call.flags:
            then[:0] = [(LOAD, 0, 0, 16 + 8 * call.flags), (IF_SET, 0, 1, FSTAT_OR_LSTAT), allow]
        steps += [(IF_EQUAL, 0, len(then), number), *then]
    code = ctypes.create_string_buffer(b"".join(STEP.pack(*step) for step in [*steps, allow]))
    program = struct.pack("HP", len(steps) + 1, ctypes.addressof(code))
    LIBRARY.prctl(NO_NEW_PRIVILEGES, 1, 0, 0, 0)
    for recent in (IGNORE_SIGNALS, 0):  # That came with Linux 5.19.
        flags = KEEP_SPECULATION | NEW_LISTENER | recent
        if (listener := LIBRARY.syscall(seccomp, SET_FILTER, flags, program)) >= 0:
            break
    return int(listener)


class Listener:
    """On most systems only an ancestor of a process may read names from its memory.

    A strategy waits for each `serve`, so nothing is made there that can be made once.
    """

    def __init__(self, descriptor: int, note: Callable[[int, Use, bytes], None]) -> None:
        """`note` is given the thread, and the absolute name if that could be read."""
        self._descriptor, self._note, self._calls = descriptor, note, _by_number()
        self._page = ctypes.create_string_buffer(PAGE)
        self._here = SPAN.pack(ctypes.addressof(self._page), PAGE)
        with suppress(OSError):  # That is quicker, and came with Linux 6.6.
            fcntl.ioctl(descriptor, SET_FLAGS, ON_ONE_CORE)

    def serve(self) -> None:
        """One call, unless a signal has ended it."""
        try:
            held = fcntl.ioctl(self._descriptor, RECEIVE, BLANK)
        except OSError:
            return
        number, thread, kind, *arguments = HELD.unpack(held)
        _, _, use, name, flags = self._calls[kind]
        if flags and use is Use.READ:
            use = _use_of(arguments[flags] & 0xFFFFFFFF)
        try:
            text = b"" if use is Use.NEW_SESSION else self._text_at(thread, arguments[name])
            if text and not text.startswith(b"/"):
                has_folder = name and self._calls[kind] is not CALLS["rename"]
                folder = ctypes.c_int(arguments[name - 1]).value if has_folder else AT_FDCWD
                base = b"cwd" if folder == AT_FDCWD else b"fd/%d" % folder
                text = os.readlink(b"/proc/%d/%s" % (thread, base)) + b"/" + text  # noqa: PTH115
            self._note(thread, use, text)
        except OSError:  # A bad argument, which the call itself will refuse, or its end.
            pass
        with suppress(OSError):
            fcntl.ioctl(self._descriptor, SEND, REPLY.pack(number, CONTINUE))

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
        return Use.LOOK
    return Use.WRITE if flags & WRITING else Use.UPDATE if flags & os.O_RDWR else Use.READ
