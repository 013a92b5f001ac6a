"""Starts and ends children on Linux and macOS."""

import faulthandler
import mmap
import multiprocessing
import os
import select
import signal
import socket
import sys
import tempfile
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from multiprocessing import connection
from multiprocessing.connection import Connection
from multiprocessing.reduction import recvfds, sendfds
from pathlib import Path
from subprocess import DEVNULL, Popen, TimeoutExpired
from typing import NamedTuple, NoReturn

from commune.core.arena.process.children import (
    READ_SIZE,
    TICK,
    Child,
    Process,
    settle_in,
    with_our_imports,
)
from commune.core.arena.process.platforms.parent_death import die_with_parent
from commune.core.arena.process.resources import (
    allow_open_files,
    limit_memory,
    stopping_on_shortage,
)
from commune.core.inputs.files import MEGABYTE

STACK_SIGNAL = signal.SIGUSR2
FRESH_START = f"from {__name__} import start_afresh; start_afresh()"


class Ends(NamedTuple):
    """The child's ends of its pipes. For Python, the first two are one socket."""

    requests: Connection
    answers: Connection
    output: Connection
    stacks: Connection  # Where Python writes its stack as it crashes, or when asked.
    lifeline_in: Connection
    lifeline_out: Connection

    def descriptors(self) -> list[int]:
        return [end.fileno() for end in self[1:]]

    @classmethod
    def of_python(cls, descriptors: Sequence[int]) -> "Ends":
        ends: list[Connection] = [Connection(descriptor) for descriptor in descriptors]
        return cls(ends[0], *ends)

    def take_over(self) -> None:
        """Called in a Python child, before any strategy's code."""
        die_with_parent(self[-2:])
        signal.set_wakeup_fd(-1)
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        faulthandler.register(STACK_SIGNAL, self.stacks.fileno(), all_threads=False)
        settle_in(self.output.fileno(), self.stacks.fileno())
        self.output.close()


class _Line:
    def __init__(self, child: Child) -> None:
        requests, answers = child.requests.fileno(), child.answers.fileno()
        self._output, self._poll = child.output.fileno(), select.poll()
        for descriptor in (self._output, answers):
            self._poll.register(descriptor, select.POLLIN)
        for descriptor in (requests, answers):
            os.set_blocking(descriptor, False)
        self.read: Callable[[], bytes] = partial(os.read, answers, READ_SIZE)
        self.write: Callable[[bytes], int] = partial(os.write, requests)

    def wait(self, milliseconds: float) -> tuple[bool, bool]:
        has_printed = has_answered = False
        for descriptor, events in self._poll.poll(milliseconds):
            if descriptor != self._output:
                has_answered = True
            elif events & select.POLLIN and not events & select.POLLHUP:
                has_printed = True
            else:  # It has closed its output, which is read this once more.
                has_printed = True
                self._poll.unregister(descriptor)
        return has_printed, has_answered


class PipedChild(Child):
    @stopping_on_shortage()
    def __init__(self, start: Callable[[Ends], Process], *, is_python: bool = True) -> None:
        allow_open_files()
        pipe = partial(multiprocessing.Pipe, duplex=False)
        if is_python:
            self.answers, answers = self.requests, requests = multiprocessing.Pipe()
        else:
            (requests, self.requests), (self.answers, answers) = pipe(), pipe()
        (self.output, output), (self._stacks, stacks), self._lifeline = pipe(), pipe(), pipe()
        self.is_python = is_python
        ends = Ends(requests, answers, output, stacks, *self._lifeline)
        try:
            self.process = start(ends)
        except BaseException:
            self._hang_up()
            raise
        finally:
            for end in ends[:-2]:
                end.close()
        for end in (self.output, self._stacks):
            os.set_blocking(end.fileno(), False)
        self.imports_main = isinstance(self.process, _Multiprocess)

    def line(self) -> _Line:
        return _Line(self)

    def _drain(self, pipe: Connection) -> bytes:
        try:
            return os.read(pipe.fileno(), MEGABYTE)
        except BlockingIOError:
            return b""

    def _hang_up(self) -> None:
        for end in (*self._lifeline, self.requests, self.answers, self.output, self._stacks):
            end.close()


def wait_for_any(children: Iterable[Child]) -> set[object]:
    """The channels that can be read, after a moment at most."""
    return set(
        connection.wait([end for one in children for end in (one.answers, one.output)], TICK)
    )


@stopping_on_shortage()
def share_memory(child: Child, size: int) -> mmap.mmap:
    """The child takes it with `shared_memory`."""
    name = f"heartbeat {child.process.pid}"
    with open(nameless_file(name), "r+b") as file, _socket_of(child.requests) as channel:
        file.truncate(size)
        with suppress(ConnectionError):
            sendfds(channel, [file.fileno()])
        return mmap.mmap(file.fileno(), size)


def shared_memory(ends: Ends, size: int) -> mmap.mmap:
    with _socket_of(ends.requests) as channel:
        return mmap.mmap(recvfds(channel, 1)[0], size)


def memory_of(child: int, size: int) -> mmap.mmap | None:
    """What its parent shares with it, if anything, for a third process to read. On Linux."""
    with suppress(OSError):
        for link in reversed(list(os.scandir(f"/proc/{child}/fd"))):  # It is among the latest.
            with suppress(OSError):
                if f"heartbeat {child} " in os.readlink(link):  # noqa: PTH115
                    with open(link, "rb") as file:  # noqa: PTH123
                        return mmap.mmap(file.fileno(), size, access=mmap.ACCESS_READ)
    return None


def nameless_file(label: str) -> int:
    """In memory, except on macOS and with conda's Python. /proc shows the label and a space."""
    if hasattr(os, "memfd_create"):
        return os.memfd_create(label)
    descriptor, path = tempfile.mkstemp(prefix=f"{label} ")
    Path(path).unlink()
    return descriptor


def _socket_of(end: Connection) -> socket.socket:
    return socket.socket(fileno=os.dup(end.fileno()))


def _kill_group(pid: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(pid, signal.SIGKILL)


class _OwnChild:
    pid: int

    def ask_for_stack(self) -> None:
        with suppress(ProcessLookupError):
            os.kill(self.pid, STACK_SIGNAL)


class _Command(_OwnChild):
    def __init__(
        self,
        words: Sequence[str],
        ends: Ends,
        environment: Mapping[str, str] | None,
        folder: str | None = None,
        passed: Sequence[int] = (),
    ) -> None:
        """A new program, which shares no memory with this one. Python is `passed` its pipes."""
        self._process = Popen(
            words,
            stdin=DEVNULL if passed else ends.requests.fileno(),
            stdout=ends.output.fileno() if passed else ends.answers.fileno(),
            stderr=ends.output.fileno(),
            cwd=folder,
            env=environment,
            pass_fds=passed,
            preexec_fn=None if passed else partial(_enter_program, ends),
        )
        self.pid = self._process.pid

    def status(self, patience: float) -> int | None:
        with suppress(TimeoutExpired):
            self._process.wait(patience)
        return self._process.returncode

    def kill(self) -> None:
        if self._process.returncode is None:  # Otherwise its id may be another's by now.
            _kill_group(self.pid)
        self._process.kill()
        self._process.wait()


def _enter_program(ends: Ends) -> None:
    die_with_parent(ends[-2:])
    limit_memory(0)  # Runtimes reserve far more than they use, so the peer measures the use.


def start_method() -> str:
    """The program's own choice if it made one. Otherwise a fork where that is safe."""
    given = multiprocessing.get_start_method(allow_none=True)
    is_chosen = given in multiprocessing.get_all_start_methods()[1:]  # Any lock sets the first.
    usual = "fork" if sys.platform == "linux" else "spawn"
    return os.environ.get("COMMUNE_START_METHOD") or (given if given and is_chosen else usual)


class _Multiprocess(_OwnChild):
    def __init__(self, target: Callable[[Ends], object], ends: Ends) -> None:
        new_process = multiprocessing.get_context(start_method()).Process  # type: ignore[attr-defined]
        self._process = new_process(target=_run, args=(target, ends))
        self._process.start()
        self.pid = self._process.pid

    def status(self, patience: float) -> int | None:
        self._process.join(patience)
        status: int | None = self._process.exitcode
        return status

    def kill(self) -> None:
        _kill_group(self.pid)
        self._process.kill()
        self._process.join()
        self._process.close()


def start_program(
    command: str, folder: str | None, environment: Mapping[str, str] | None, sandbox: Sequence[str]
) -> Child:
    words = [*sandbox, "/bin/sh", "-c", command]
    return PipedChild(lambda ends: _Command(words, ends, environment, folder), is_python=False)


def start_python(
    target: Callable[[Ends], object],
    environment: Mapping[str, str] | None,
    sandbox: Sequence[str] = (),
) -> Child:
    """Runs `target` in a child. Given an environment, that is an interpreter started afresh."""
    if environment is None:
        return PipedChild(partial(_Multiprocess, target))
    target, variables = with_our_imports(target, environment)

    def start(ends: Ends) -> Process:
        words = [*sandbox, sys.executable, "-P", "-c", FRESH_START, *map(str, ends.descriptors())]
        return _Command(words, ends, variables, passed=ends.descriptors())

    child = PipedChild(start)
    with suppress(ConnectionError):  # Whoever waits for its answer learns how it ended.
        child.requests.send(target)
    return child


def start_afresh() -> NoReturn:
    ends = Ends.of_python([int(word) for word in sys.argv[1:]])
    for descriptor in ends.descriptors():
        os.set_inheritable(descriptor, False)
    _run(lambda ends: ends.requests.recv()(ends), ends)


def _run(target: Callable[[Ends], object], ends: Ends) -> NoReturn:
    try:
        ends.take_over()
        target(ends)
    finally:
        os._exit(0)
