"""A child that runs the functions it is sent, under the eye of its parent."""

import os
import signal
import time
import traceback
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from enum import Enum
from functools import cache, partial
from pathlib import Path
from typing import Any, Generic, Literal, TypeVar

from attrs import evolve

from commune.core.arena.faults import (
    NOBODY,
    Fault,
    FaultError,
    FaultKind,
    out_of_memory,
    own_traceback,
    timeout_after,
)
from commune.core.arena.options import Limits
from commune.core.arena.process.children import LAST_WORDS_SECONDS, LONGEST_TICK, TICK, Child
from commune.core.arena.process.heartbeat import HEARTBEAT, SIZE, Heartbeat, Position
from commune.core.arena.process.resources import limit_memory, stopping_on_shortage
from commune.core.arena.process.streams import RELAY
from commune.core.arena.process.system import (
    Ends,
    share_memory,
    shared_memory,
    start_python,
    wait_for_any,
)
from commune.core.arena.process.trace import Trace
from commune.core.inputs.errors import InputError, JobError

S = TypeVar("S")


class Waiting(Enum):
    PENDING = "pending"


PENDING: Literal[Waiting.PENDING] = Waiting.PENDING


class Worker(Generic[S]):
    """The process starts with the first call, and again after each fault.

    `set_up` runs once in each process, and what it makes is given to every call there.
    """

    def __init__(self, limits: Limits, set_up: Callable[[], S], trace: Trace | None = None) -> None:
        self.trace = trace
        self._environment: Mapping[str, str] | None = None
        self.show: Callable[[bytes], object] = RELAY.show
        self._limits, self._set_up = limits, set_up
        self._child: Child | None = None
        self._seen: Position | None = None
        self._seen_at = self._stuck_for = 0.0

    @property
    def is_running(self) -> bool:
        return self._child is not None

    def start(self) -> Child:
        """Unless it is running."""
        if self._child is None:
            begin_trace = self.trace.begin if self.trace else None
            serve = partial(_serve, self._limits, self._set_up, begin_trace)
            self._child = start_python(serve, self._environment)
            self._heartbeat = Heartbeat(share_memory(self._child, SIZE))
        return self._child

    def stop(self) -> None:
        child, self._child = self._child, None
        if child is not None:
            self.show(child.printed())
            if self.trace and self.trace.begin and child.process.status(0) is None:
                os.kill(child.process.pid, signal.SIGTERM)  # Its witness then collects it.
                child.process.status(LAST_WORDS_SECONDS)
            child.close()

    def restart(self, environment: Mapping[str, str] | None) -> None:
        """Given an environment, its processes from now on are interpreters started afresh."""
        self.stop()
        self._environment = environment

    def send(self, call: Callable[[S], object]) -> None:
        child, self._seen, self._call = self.start(), None, call
        with suppress(ConnectionError):  # It died while idle, which `outcome` will report.
            child.requests.send(call)

    def outcome(self, ready: set[object]) -> Any:
        """The call's result, the Fault that ended it, or PENDING. `ready` comes from `wait_for`."""
        child = self._child
        assert child is not None
        if child.output in ready:
            self.show(child.printed())
        if child.answers in ready:
            try:
                result = child.answers.recv()
            except (EOFError, OSError):
                return self._ended(child.ending())
            self.show(child.printed())
            if isinstance(result, JobError):
                raise result
            if isinstance(result, Fault):
                self.stop()
            return result
        if time.monotonic() - self._seen_at < TICK / 2:
            return PENDING
        return self._look(child) if child.process.status(0) is None else self._ended(child.ending())

    def _look(self, child: Child) -> Fault | Waiting:
        """In a game our own code is timed too, since a strategy's finaliser can run in it."""
        position, now = self._heartbeat.position(), time.monotonic()
        is_stuck = position == self._seen and (position.entrant != NOBODY or position.game > 0)
        waited = min(now - self._seen_at, LONGEST_TICK)
        self._stuck_for = self._stuck_for + waited if is_stuck else 0
        self._seen, self._seen_at = position, now
        is_move = position.entrant != NOBODY and not position.is_loading
        timeout = self._limits.move_timeout if is_move else self._limits.load_seconds
        if not timeout or self._stuck_for < timeout:
            return PENDING
        return self._ended(evolve(timeout_after(timeout), stack=child.stack()))

    def _ended(self, fault: Fault) -> Fault | Waiting:
        self.stop()
        if self.trace and self.trace.gives_up():
            self.send(self._call)
            return PENDING
        return _placed(fault, self._heartbeat.position())


def wait_for(workers: Iterable[Worker[Any]]) -> set[object]:
    return wait_for_any(filter(None, (worker._child for worker in workers)))


def unexplained(fault: Fault) -> JobError:
    """The error for a fault that no strategy is to blame for."""
    if fault.kind is FaultKind.EXCEPTION:
        return JobError(f"{fault.stack}That is a bug in commune.")
    return JobError(f"a worker died outside any strategy's turn: {fault.message}.")


def _placed(fault: Fault, at: Position) -> Fault:
    return evolve(fault, game=at.game, step=at.step, seat=at.seat, entrant=at.entrant)


def _serve(
    limits: Limits, set_up: Callable[[], S], begin_trace: Callable[[], None] | None, ends: Ends
) -> None:
    HEARTBEAT.share(shared_memory(ends, SIZE))
    if begin_trace:
        begin_trace()
    limit_memory(limits.memory_limit)
    own_id, own_folder, made = os.getpid(), Path.cwd(), cache(set_up)
    while True:
        call = ends.requests.recv()
        try:
            with stopping_on_shortage():
                result = call(made())
        except (InputError, JobError) as error:
            result = JobError(str(error))
        except FaultError as error:
            result = error.fault
        except MemoryError as error:
            limit_memory(0)
            fault = evolve(out_of_memory(limits.memory_limit), stack=own_traceback(error))
            result = _placed(fault, HEARTBEAT.position())
        except BaseException as error:  # Ours, or from a signal handler that a strategy has left.
            game = HEARTBEAT.position().game
            result = Fault(FaultKind.EXCEPTION, repr(error), traceback.format_exc(), game=game)
        if os.getpid() != own_id:  # A strategy forked, and its copy must not answer.
            return
        HEARTBEAT.returned()
        HEARTBEAT.game(0, 0)
        os.chdir(own_folder)
        ends.answers.send(result)
