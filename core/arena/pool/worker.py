"""One worker process, seen from the parent: sends it a task, and sees how that ends."""

import multiprocessing
import os
import re
import signal
import sys
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Any, Self, TypeVar

from attrs import frozen

from commune.core.arena.playing.faults import LONGEST_TRACEBACK, MACHINERY, FaultKind, printable
from commune.core.arena.playing.watch import CELLS, IMPORT, NOBODY, Position, Watch
from commune.core.arena.pool import child
from commune.core.arena.pool.limits import Limits
from commune.core.inputs.errors import JobError
from commune.core.inputs.files import MEGABYTE

T = TypeVar("T")

TICK = 0.05  # Seconds between looks at the watch.
LONGEST_TICK = 0.5  # A longer gap means that the run was suspended, which is no strategy's fault.
PENDING: Any = object()


@frozen(kw_only=True)
class Death:
    position: Position
    kind: FaultKind
    message: str
    stack: str


class Relay:
    """Shows what strategies print on standard error, up to a limit for the whole job."""

    def __init__(self) -> None:
        self._left = MEGABYTE // 4

    def show(self, data: bytes) -> None:
        if self._left > 0:
            text = data[: self._left].decode(errors="replace")
            self._left -= len(data)
            cut = "\n[The rest of what the strategies print is not shown.]\n"
            sys.stderr.write(text if self._left > 0 else text + cut)


def _context() -> Any:
    """The program's own choice if it made one. Otherwise fork where that is safe: it is quick."""
    chosen = multiprocessing.get_start_method(allow_none=True)
    usual = "fork" if sys.platform == "linux" else "spawn"
    return multiprocessing.get_context(os.environ.get("COMMUNE_START_METHOD") or chosen or usual)


class Worker:
    """The process starts with the first task, and again after each death."""

    def __init__(self, limits: Limits, relay: Relay | None = None) -> None:
        self._limits = limits
        self._relay = relay or Relay()
        self._process: BaseProcess | None = None
        self._seen: Position | None = None
        self._seen_at = self._stuck_for = 0.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    @property
    def is_running(self) -> bool:
        return self._process is not None

    def _start(self) -> None:
        context = _context()
        memory = context.RawArray("q", CELLS)
        self._memory, self._watch = memory, Watch(memory)
        self._watch.returned()
        self._tasks, tasks = context.Pipe()
        self._output, output = context.Pipe(duplex=False)
        self._stacks, stacks = context.Pipe(duplex=False)
        process = context.Process(
            target=child.serve, args=(tasks, output, stacks, memory, self._limits)
        )
        process.start()
        self._process = process
        for end in (tasks, output, stacks):
            end.close()
        for end in (self._output, self._stacks):
            os.set_blocking(end.fileno(), False)

    def stop(self) -> None:
        """Kills the worker and whatever it started."""
        process, self._process = self._process, None
        if process is not None and process.pid is not None:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
            process.kill()
            process.join()
            process.close()
            self._relay.show(_drain(self._output))
            for end in (self._tasks, self._output, self._stacks):
                end.close()

    def send(self, task: Callable[[Watch], Any]) -> None:
        if self._process is None:
            self._start()
        self._seen = None
        with suppress(ConnectionError):  # It died while idle, which `outcome` will report.
            self._tasks.send(task)

    def call(self, task: Callable[[Watch], T]) -> T | Death:
        self.send(task)
        while (outcome := self.outcome(wait_for([self]))) is PENDING:
            pass
        return outcome  # type: ignore[no-any-return]

    def channels(self) -> list[Connection]:
        return [self._tasks, self._output]

    def outcome(self, ready: set[Any]) -> Any:
        """The task's result, a Death, or PENDING. `ready` comes from `wait_for`."""
        assert self._process is not None
        if self._output in ready:
            self._relay.show(_drain(self._output))
        if self._tasks in ready:
            try:
                result = self._tasks.recv()
            except (EOFError, OSError):
                return self._died()
            if isinstance(result, child.Failure):
                raise JobError(result.report)
            return result
        if time.monotonic() - self._seen_at < TICK / 2:
            return PENDING
        return self._look() if self._process.is_alive() else self._died()

    def _look(self) -> Any:
        position, now = self._watch.position(), time.monotonic()
        is_stuck = position == self._seen and position.seat != NOBODY
        self._stuck_for = (
            self._stuck_for + min(now - self._seen_at, LONGEST_TICK) if is_stuck else 0
        )
        self._seen, self._seen_at = position, now
        limits = self._limits
        timeout = limits.import_timeout if position.call == IMPORT else limits.move_timeout
        if not timeout or self._stuck_for < timeout:
            return PENDING
        assert self._process is not None and self._process.pid is not None
        os.kill(self._process.pid, child.STACK_SIGNAL)
        if self._stacks.poll(0.5):
            time.sleep(0.02)  # The stack comes in many small writes.
        return self._death(position, FaultKind.TIMEOUT, f"did not answer within {timeout:g} s")

    def _died(self) -> Death:
        assert self._process is not None
        self._process.join(1)
        status, position = self._process.exitcode, self._watch.position()
        if status == child.OUT_OF_MEMORY:
            limit = self._limits.memory_limit
            message = f"used more than {limit:,} MB of memory" if limit else "ran out of memory"
            return self._death(position, FaultKind.MEMORY, message)
        if status is None:
            message = "closed its worker's pipes"
        elif status < 0:
            message = f"killed its process: {signal.strsignal(-status)}"
        else:
            message = f"ended its process with status {status}"
        return self._death(position, FaultKind.CRASH, message)

    def _death(self, position: Position, kind: FaultKind, message: str) -> Death:
        stack = own_frames(_drain(self._stacks).decode(errors="replace"))
        self.stop()
        return Death(position=position, kind=kind, message=message, stack=stack)


def wait_for(workers: Iterable[Worker]) -> set[Any]:
    return set(wait([channel for worker in workers for channel in worker.channels()], TICK))


def _drain(pipe: Connection) -> bytes:
    try:
        return os.read(pipe.fileno(), MEGABYTE)
    except BlockingIOError:
        return b""


def own_frames(dump: str) -> str:
    """A faulthandler dump, turned to read like a traceback and cut where the arena begins."""
    if "most recent call first" not in dump:
        return printable(dump[-LONGEST_TRACEBACK:])
    frames: list[str] = []
    for line in re.findall(r'  File ".*', dump):
        if not line.removeprefix('  File "').startswith(MACHINERY):
            frames.append(line)
        elif frames or "pool" in line:
            break
    return printable("\n".join(["Traceback (most recent call last):", *reversed(frames)]))
