"""The inside of a worker process: fences strategies in, then runs the tasks that it is sent."""

import faulthandler
import fcntl
import gc
import io
import multiprocessing
import os
import resource
import signal
import sys
import traceback
from collections import Counter
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, NoReturn

from attrs import frozen

from commune.core.arena.loading.neighbours import forget_files
from commune.core.arena.playing.faults import FaultKind, Foul, own_traceback
from commune.core.arena.playing.watch import NOBODY, Watch
from commune.core.arena.pool.limits import Limits
from commune.core.inputs.errors import JobError
from commune.core.inputs.files import MEGABYTE

OUT_OF_MEMORY = 121  # An exit status.
STACK_SIGNAL = signal.SIGUSR2
FLOOD_BYTES = MEGABYTE  # What one seat may print in one game.


@frozen
class Failure:
    """A task raised. No strategy is to blame, since their errors are caught nearer to them."""

    report: str


def serve(
    tasks: Connection, output: Connection, stacks: Connection, memory: Any, limits: Limits
) -> NoReturn:
    watch = Watch(memory)
    _die_with_parent()
    faulthandler.enable(stacks.fileno(), all_threads=False)
    faulthandler.register(STACK_SIGNAL, stacks.fileno(), all_threads=False)
    redirect_streams(output.fileno(), watch)
    limit_memory(limits.memory_limit)
    forget_files()
    gc.freeze()  # What came from the parent need not be searched, nor its pages copied.
    own_id, own_folder = os.getpid(), Path.cwd()
    try:
        while True:
            task = tasks.recv()
            try:
                result = task(watch)
            except MemoryError:
                raise
            except JobError as error:
                result = Failure(str(error))
            except Exception:
                result = Failure(f"{traceback.format_exc()}That is a bug in commune.")
            if os.getpid() != own_id:  # A strategy forked, and its copy must not answer.
                os._exit(0)
            watch.returned()
            os.chdir(own_folder)
            tasks.send(result)
    except MemoryError as error:
        with suppress(MemoryError):
            resource.setrlimit(resource.RLIMIT_DATA, (_hard_limit(), _hard_limit()))
            os.write(stacks.fileno(), own_traceback(error).encode())
        os._exit(OUT_OF_MEMORY)
    finally:
        os._exit(0)


def _die_with_parent() -> None:
    """Leads a process group that the kernel kills when the parent is gone, however it went.

    The parent holds a pipe open, and its closing raises a signal. That works even on a worker
    that is stuck in C. The group also keeps a terminal's Ctrl-C for the parent alone.
    """
    os.setsid()
    signal.set_wakeup_fd(-1)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    parent = multiprocessing.parent_process()
    assert parent is not None
    if hasattr(fcntl, "F_SETSIG"):
        fcntl.fcntl(parent.sentinel, fcntl.F_SETSIG, signal.SIGKILL)
    else:
        signal.signal(signal.SIGIO, lambda *_: os.killpg(0, signal.SIGKILL))
    fcntl.fcntl(parent.sentinel, fcntl.F_SETOWN, -os.getpid())
    fcntl.fcntl(parent.sentinel, fcntl.F_SETFL, os.O_ASYNC)
    if not parent.is_alive():
        os._exit(0)


def _hard_limit() -> int:
    return resource.getrlimit(resource.RLIMIT_DATA)[1]


def limit_memory(megabytes: int) -> None:
    """The allocation that crosses the limit fails, so the strategy that made it is known."""
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    statm = Path("/proc/self/statm")
    if megabytes and statm.exists():  # Only Linux enforces the limit.
        in_use = int(statm.read_text().split()[5]) * resource.getpagesize()
        limit, hard = in_use + megabytes * MEGABYTE, _hard_limit()
        if hard == resource.RLIM_INFINITY or limit < hard:
            resource.setrlimit(resource.RLIMIT_DATA, (limit, hard))


def redirect_streams(output: int, watch: Watch) -> None:
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(output, 1)
    os.dup2(output, 2)
    sys.stdin = io.TextIOWrapper(_NoInput())
    sys.stdout = sys.stderr = _SharedOutput(
        _Meter(watch), encoding="utf-8", errors="backslashreplace", write_through=True
    )


class _SharedOutput(io.TextIOWrapper):
    def close(self) -> None:
        """One strategy's tidiness must not make another's `print` raise."""


class _NoInput(io.BufferedIOBase):
    def readable(self) -> bool:
        return True

    def read1(self, size: int | None = -1, /) -> NoReturn:
        raise Foul(FaultKind.INPUT, "waited for keyboard input, and nobody is there")

    read = read1


class _Meter(io.BufferedIOBase):
    """Passes on what strategies print, and faults a seat that prints too much in one game."""

    name = "<stderr>"

    def __init__(self, watch: Watch) -> None:
        self._watch = watch
        self._game = 0
        self._printed: Counter[int] = Counter()

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 2

    def write(self, data: Any, /) -> int:
        position = self._watch.position()
        if position.game != self._game or position.call < 0:
            self._game = position.game
            self._printed.clear()
        self._printed[position.seat] += len(data)
        if self._printed[position.seat] > FLOOD_BYTES and position.seat != NOBODY:
            raise Foul(FaultKind.FLOOD, f"printed over {FLOOD_BYTES // MEGABYTE} MB in one game")
        os.write(2, data)
        return len(data)
