"""Starts and ends children on Windows.

Only sockets can be waited for, so Python is passed one, and threads join a program's pipes to
others. What a child prints is peeked at. There is no fork, so every Python is a new interpreter.
"""

import faulthandler
import mmap
import multiprocessing
import os
import secrets
import select
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from multiprocessing import spawn
from multiprocessing.connection import Connection
from typing import Any, NamedTuple, NoReturn

from commune.core.arena.process.children import READ_SIZE, TICK, Child, settle_in, with_our_imports
from commune.core.arena.process.resources import stopping_on_shortage
from commune.core.inputs.files import MEGABYTE

assert sys.platform == "win32"

import _winapi  # noqa: E402
import msvcrt  # noqa: E402

import psutil  # noqa: E402

from commune.core.arena.process.platforms.windows_jobs import Job  # noqa: E402

FRESH_START = f"from {__name__} import start_afresh; start_afresh()"
SUSPENDED = 0x4  # Until it is in its job. A group of its own keeps Ctrl-C for the parent alone.
FLAGS = SUSPENDED | subprocess.CREATE_NEW_PROCESS_GROUP


class Ends(NamedTuple):
    """A Python child's end of its socket, twice."""

    requests: Connection
    answers: Connection


class _Socket(Connection):
    def __init__(self, end: socket.socket) -> None:
        super().__init__(end.fileno())
        self.socket = end
        end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    def _close(self) -> None:
        self.socket.close()


class _Pipe:
    """Our end is read without blocking. `far` is the child's."""

    def __init__(self) -> None:
        self._handle, far = _winapi.CreatePipe(None, MEGABYTE)
        self.far = msvcrt.open_osfhandle(far, os.O_WRONLY)

    def waiting(self) -> int:
        try:
            return int(_winapi.PeekNamedPipe(self._handle, 0)[0])
        except OSError:
            return 0

    def poll(self, seconds: float) -> bool:
        deadline = time.monotonic() + seconds
        while not self.waiting() and time.monotonic() < deadline:
            time.sleep(0.005)
        return self.waiting() > 0

    def read(self) -> bytes:
        return bytes(_winapi.ReadFile(self._handle, size)[0]) if (size := self.waiting()) else b""

    def close(self) -> None:
        _winapi.CloseHandle(self._handle)
        self._handle = 0


class _Command:
    def __init__(self, command: str | Sequence[str], **options: Any) -> None:
        self.popen = subprocess.Popen(command, creationflags=FLAGS, bufsize=0, **options)
        self.pid = self.popen.pid
        try:
            self._job = Job(int(self.popen._handle))
            psutil.Process(self.pid).resume()
        except BaseException:
            self.popen.kill()
            raise

    def status(self, patience: float) -> int | None:
        with suppress(subprocess.TimeoutExpired):
            self.popen.wait(patience)
        return self.popen.returncode

    def ask_for_stack(self) -> None:
        with suppress(OSError):
            self.popen.stdin.write(b"?")

    def kill(self) -> None:
        self._job.end()
        self.popen.wait()


class _Line:
    def __init__(self, child: Any) -> None:
        self._answers, self._output = child.answers.socket, child.output
        for end in (child.requests, child.answers):
            end.socket.setblocking(False)
        self.read, self.write = partial(self._answers.recv, READ_SIZE), child.requests.socket.send

    def wait(self, milliseconds: float) -> tuple[bool, bool]:
        ready = select.select([self._answers], [], [], milliseconds / 1000)[0]
        return self._output.waiting() > 0, bool(ready)


class _Child(Child):
    def __init__(self, *, is_python: bool) -> None:
        self.is_python, self.output, self._stacks = is_python, _Pipe(), _Pipe()

    @stopping_on_shortage()
    def begin(self, command: str | Sequence[str], **options: Any) -> subprocess.Popen[bytes]:
        try:
            self.process = process = _Command(
                command, stdin=subprocess.PIPE, stderr=self.output.far, **options
            )
        except BaseException:
            self._hang_up()
            raise
        finally:
            os.close(self.output.far)
            os.close(self._stacks.far)
        return process.popen

    def line(self) -> _Line:
        return _Line(self)

    def _drain(self, pipe: _Pipe) -> bytes:
        return pipe.read()

    def _hang_up(self) -> None:
        for end in (self.requests, self.answers, self.output, self._stacks):
            end.close()


def _pump(read: Callable[[int], bytes], write: Callable[[bytes], object], *ends: Any) -> None:
    def pump() -> None:
        with suppress(OSError, ValueError):
            while data := read(READ_SIZE):
                write(data)
        for end in ends:
            with suppress(OSError):
                end.close()

    threading.Thread(target=pump, daemon=True).start()


def start_program(
    command: str, folder: str | None, environment: Mapping[str, str] | None, _: Sequence[str]
) -> Child:
    child = _Child(is_python=False)
    (requests, inward), (answers, outward) = socket.socketpair(), socket.socketpair()
    child.requests, child.answers = _Socket(requests), _Socket(answers)
    popen = child.begin(command, shell=True, stdout=subprocess.PIPE, cwd=folder, env=environment)
    outward.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    _pump(inward.recv, popen.stdin.write, inward, popen.stdin)
    _pump(popen.stdout.read, outward.sendall, outward, popen.stdout)
    return child


def start_python(
    target: Callable[[Any], object], environment: Mapping[str, str] | None, _: Sequence[str] = ()
) -> Child:
    """Runs `target` in a child. Given no environment, it imports the user's script first."""
    script = None if environment is not None else spawn.get_preparation_data("commune")
    target, variables = with_our_imports(target, os.environ if environment is None else environment)
    child, (ours, theirs) = _Child(is_python=True), socket.socketpair()
    child.requests = child.answers = _Socket(ours)
    child.imports_main = script is not None
    os.set_handle_inheritable(stacks := msvcrt.get_osfhandle(child._stacks.far), True)
    # A virtual environment's python.exe only starts the real one, which must be our own child.
    variables["__PYVENV_LAUNCHER__"] = sys.executable
    with theirs:
        popen = child.begin(
            [sys._base_executable, "-P", "-c", FRESH_START, str(stacks)],
            stdout=child.output.far,
            env=variables,
            startupinfo=subprocess.STARTUPINFO(lpAttributeList={"handle_list": [stacks]}),
        )
        popen.stdin.write(theirs.share(popen.pid))
    with suppress(ConnectionError):  # Whoever waits for its answer learns how it ended.
        child.requests.send(script and script | {"authkey": bytes(script["authkey"])})
        child.requests.send(target)
    return child


def start_afresh() -> NoReturn:
    os.set_handle_inheritable(handle := int(sys.argv[1]), False)
    stacks, questions = msvcrt.open_osfhandle(handle, os.O_WRONLY), os.dup(0)
    channel = _Socket(socket.fromshare(os.read(questions, READ_SIZE)))
    if script := channel.recv():
        process = multiprocessing.current_process()
        process._inheriting = True  # So that a script with no main guard fails, and does not recur.
        spawn.prepare(script)
        del process._inheriting
    try:
        settle_in(os.dup(2), stacks)
        threading.Thread(target=_give_stacks, args=(questions, stacks), daemon=True).start()
        channel.recv()(Ends(channel, channel))
    finally:
        os._exit(0)


def _give_stacks(questions: int, stacks: int) -> None:
    while os.read(questions, 1):
        faulthandler.dump_traceback(stacks)


def wait_for_any(children: Iterable[Child]) -> set[object]:
    """The channels that can be read, after a moment at most."""
    if not (children := list(children)):
        time.sleep(TICK)
        return set()
    ready = select.select([one.answers for one in children], [], [], TICK)[0]
    return {*ready, *(one.output for one in children if one.output.waiting())}


def share_memory(child: Child, size: int) -> mmap.mmap:
    """The child takes it with `shared_memory`."""
    memory = mmap.mmap(-1, size, tagname=(name := f"commune-{secrets.token_hex(16)}"))
    with suppress(ConnectionError):
        child.requests.send(name)
    return memory


def shared_memory(ends: Ends, size: int) -> mmap.mmap:
    return mmap.mmap(-1, size, tagname=ends.requests.recv())
