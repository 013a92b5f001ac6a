"""Starts a child process with its pipes, and ends it. Every child is started here."""

import faulthandler
import gc
import multiprocessing
import os
import re
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path
from typing import NamedTuple, NoReturn, Protocol

from commune.core.arena.faults import OUR_FILES, Fault, FaultKind, printable
from commune.core.arena.process.heartbeat import HEARTBEAT
from commune.core.arena.process.parent_death import die_with_parent
from commune.core.arena.process.resources import allow_open_files, limit_memory
from commune.core.arena.process.streams import redirect_streams
from commune.core.inputs.errors import InputError
from commune.core.inputs.files import MEGABYTE

TICK = 0.05  # Seconds between looks at a child.
LONGEST_TICK = 0.5  # A longer gap means that the run was suspended, which is no strategy's fault.
LAST_WORDS_SECONDS = 1.0  # How long an ending process gets to leave a status or a stack.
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
        die_with_parent(self[-2:], is_python=True)
        signal.set_wakeup_fd(-1)
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        faulthandler.enable(self.stacks.fileno(), all_threads=False)
        faulthandler.register(STACK_SIGNAL, self.stacks.fileno(), all_threads=False)
        os.write(self.stacks.fileno(), b"\n")  # A sign that it got this far.
        HEARTBEAT.share(None)
        redirect_streams(self.output.fileno())
        self.output.close()
        gc.freeze()  # What came from the parent need not be searched, nor its pages copied.


class Process(Protocol):
    @property
    def pid(self) -> int: ...

    def status(self, patience: float) -> int | None:
        """The exit status, negative for a signal, or None if it does not end in so many seconds."""

    def ask_for_stack(self) -> None:
        """Has Python write where it is."""

    def kill(self) -> None:
        """With whatever it started."""


class Child:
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

    @property
    def is_open(self) -> bool:
        return not self.answers.closed

    def printed(self) -> bytes:
        return _drain(self.output)

    def ending(self) -> Fault:
        """Why a child that has stopped answering did so."""
        status = self.process.status(LAST_WORDS_SECONDS)
        if status is None:
            message = "stopped talking to the arena"
        elif status < 0:
            message = f"killed its process: {signal.strsignal(-status)}"
        else:
            message = f"ended its process with status {status}"
        dump = _drain(self._stacks)
        if isinstance(self.process, _Multiprocess) and status == 1 and not dump:
            raise InputError(
                "a worker could not start, since it ran your script again as it imported it. "
                'Put the code that starts the job under `if __name__ == "__main__":`.'
            )
        return Fault(FaultKind.CRASH, message, _as_traceback(dump))

    def stack(self) -> str:
        """Where a Python child is stuck."""
        _drain(self._stacks)
        self.process.ask_for_stack()
        if self._stacks.poll(LAST_WORDS_SECONDS):
            time.sleep(0.02)  # The stack comes in many small writes.
        return _as_traceback(_drain(self._stacks))

    def close(self) -> None:
        if self.is_open:
            self.process.kill()
            self._hang_up()

    def _hang_up(self) -> None:
        for end in (*self._lifeline, self.requests, self.answers, self.output, self._stacks):
            end.close()


def _drain(pipe: Connection) -> bytes:
    try:
        return os.read(pipe.fileno(), MEGABYTE)
    except BlockingIOError:
        return b""


def _as_traceback(dump: bytes) -> str:
    """What faulthandler wrote, innermost call last, and cut where our own code called in."""
    frames: list[str] = []
    for frame, file in re.findall(r'(  File "(.*)", line .*)', dump.decode(errors="replace")):
        if not file.startswith(OUR_FILES):
            frames.append(frame)
        elif frames or file == __file__:
            break
    lines = ["Traceback (most recent call last):", *reversed(frames)]
    return printable("\n".join(lines)) if frames else ""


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
        self._process = subprocess.Popen(
            words,
            stdin=subprocess.DEVNULL if passed else ends.requests.fileno(),
            stdout=ends.output.fileno() if passed else ends.answers.fileno(),
            stderr=ends.output.fileno(),
            cwd=folder,
            env=environment,
            pass_fds=passed,
            preexec_fn=None if passed else partial(_enter_program, ends),
        )
        self.pid = self._process.pid

    def status(self, patience: float) -> int | None:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(patience)
        return self._process.returncode

    def kill(self) -> None:
        if self._process.returncode is None:  # Otherwise its id may be another's by now.
            _kill_group(self.pid)
        self._process.kill()
        self._process.wait()


def _enter_program(ends: Ends) -> None:
    die_with_parent(ends[-2:], is_python=False)
    limit_memory(0)  # Runtimes reserve far more than they use, so the peer measures the use.


class _Multiprocess(_OwnChild):
    def __init__(self, target: Callable[[Ends], object], ends: Ends) -> None:
        """By the program's own choice if it made one. Otherwise a fork where that is safe."""
        chosen = multiprocessing.get_start_method(allow_none=True)
        usual = "fork" if sys.platform == "linux" else "spawn"
        method = os.environ.get("COMMUNE_START_METHOD") or chosen or usual
        new_process = multiprocessing.get_context(method).Process  # type: ignore[attr-defined]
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
    return Child(lambda ends: _Command(words, ends, environment, folder), is_python=False)


def start_python(
    target: Callable[[Ends], object],
    environment: Mapping[str, str] | None,
    sandbox: Sequence[str] = (),
) -> Child:
    """Runs `target` in a child. Given an environment, that is an interpreter started afresh."""
    if environment is None:
        return Child(partial(_Multiprocess, target))
    path = os.pathsep.join(str(Path(folder).absolute()) for folder in sys.path)

    def start(ends: Ends) -> Process:
        words = [*sandbox, sys.executable, "-P", "-c", FRESH_START, *map(str, ends.descriptors())]
        return _Command(words, ends, {**environment, "PYTHONPATH": path}, passed=ends.descriptors())

    child = Child(start)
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
