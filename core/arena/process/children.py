"""A child process as its parent holds it, on any system. `system.py` starts one."""

import faulthandler
import gc
import os
import re
import signal
import sys
import time
from collections.abc import Callable, Mapping
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, Protocol

from commune.core.arena.faults import OUR_FILES, Fault, FaultKind, printable
from commune.core.arena.process.heartbeat import HEARTBEAT
from commune.core.arena.process.streams import redirect_streams
from commune.core.inputs.errors import InputError

TICK = 0.05  # Seconds between looks at a child.
LONGEST_TICK = 0.5  # A longer gap means that the run was suspended, which is no strategy's fault.
LAST_WORDS_SECONDS = 1.0  # How long an ending process gets to leave a status or a stack.
READ_SIZE = 1 << 16  # All that a pipe holds.
STARTERS = str(Path(__file__).with_name("platforms"))


class Process(Protocol):
    @property
    def pid(self) -> int: ...

    def status(self, patience: float) -> int | None:
        """The exit status, negative for a signal, or None if it does not end in so many seconds."""

    def ask_for_stack(self) -> None:
        """Has Python write where it is."""

    def kill(self) -> None:
        """With whatever it started."""


class Line(Protocol):
    """A child's channels, for use without blocking."""

    read: Callable[[], bytes]
    write: Callable[[bytes], int]

    def wait(self, milliseconds: float) -> tuple[bool, bool]:
        """Whether it has printed, and whether it has answered."""


class Child:
    """For Python, `requests` and `answers` are one socket."""

    process: Process
    requests: Connection
    answers: Connection
    output: Any
    _stacks: Any  # Where Python writes its stack as it crashes, or when asked.
    is_python: bool
    imports_main = False  # Then it may have run the user's script again.

    def line(self) -> Line:
        raise NotImplementedError

    def _drain(self, pipe: Any) -> bytes:
        raise NotImplementedError

    def _hang_up(self) -> None:
        raise NotImplementedError

    @property
    def is_open(self) -> bool:
        return not self.answers.closed

    def printed(self) -> bytes:
        return self._drain(self.output)

    def ending(self) -> Fault:
        """Why a child that has stopped answering did so."""
        status = self.process.status(LAST_WORDS_SECONDS)
        if status is None:
            message = "stopped talking to the arena"
        elif status < 0:
            message = f"killed its process: {signal.strsignal(-status)}"
        else:
            message = f"ended its process with status {status}"
        dump = self._drain(self._stacks)
        if self.imports_main and status == 1 and not dump:
            raise InputError(
                "a worker could not start, since it ran your script again as it imported it. "
                'Put the code that starts the job under `if __name__ == "__main__":`.'
            )
        return Fault(FaultKind.CRASH, message, _as_traceback(dump))

    def stack(self) -> str:
        """Where a Python child is stuck."""
        self._drain(self._stacks)
        self.process.ask_for_stack()
        if self._stacks.poll(LAST_WORDS_SECONDS):
            time.sleep(0.02)  # The stack comes in many small writes.
        return _as_traceback(self._drain(self._stacks))

    def close(self) -> None:
        if self.is_open:
            self.process.kill()
            self._hang_up()


def with_our_imports(
    target: Callable[[Any], object], environment: Mapping[str, str]
) -> tuple[Callable[[Any], object], dict[str, str]]:
    """For a new interpreter. What it starts may be another Python, and gets the user's own path."""
    path = os.pathsep.join(str(Path(folder).absolute()) for folder in sys.path)
    restoring = partial(_with_path, os.environ.get("PYTHONPATH"), target)
    return restoring, {**environment, "PYTHONPATH": path}


def _with_path(path: str | None, target: Callable[[Any], object], ends: object) -> None:
    del os.environ["PYTHONPATH"]
    os.environ.update({"PYTHONPATH": path} if path else {})
    target(ends)


def settle_in(output: int, stacks: int) -> None:
    """Called in a Python child, before any strategy's code."""
    faulthandler.enable(stacks, all_threads=False)
    os.write(stacks, b"\n")  # A sign that it got this far.
    HEARTBEAT.share(None)
    redirect_streams(output)
    gc.freeze()  # What came from the parent need not be searched, nor its pages copied.


def _as_traceback(dump: bytes) -> str:
    """What faulthandler wrote, innermost call last, and cut where our own code called in."""
    frames: list[str] = []
    main_thread = dump.decode(errors="replace").strip().rpartition("\n\nThread ")[2]
    for frame, file in re.findall(r'(  File "(.*)", line .*)', main_thread):
        if not file.startswith(OUR_FILES):
            frames.append(frame)
        elif frames or file.startswith(STARTERS):
            break
    lines = ["Traceback (most recent call last):", *reversed(frames)]
    return printable("\n".join(lines)) if frames else ""
