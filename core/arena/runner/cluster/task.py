"""Plays an order on a Dask worker's machine, through a local pool of one.

A Dask worker has threads, and may not have children of `multiprocessing`. So the pool lives in an
agent: an interpreter started afresh, in which faults are handled exactly as on one machine.
"""

import os
import pickle
import threading
from collections.abc import Callable
from functools import partial
from operator import methodcaller
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from attrs import evolve, frozen

from commune.core.arena.bots.trials.probe import require_unchanged
from commune.core.arena.faults import Fault
from commune.core.arena.options import Limits
from commune.core.arena.process.streams import SHOWN_BYTES
from commune.core.arena.process.worker import PENDING, Worker, wait_for
from commune.core.arena.runner.cluster.bundle import require_same_play, unpack
from commune.core.arena.runner.pool import LocalPool, play_alone
from commune.core.arena.table.chunks import Chunk, Order
from commune.core.inputs.errors import JobError
from commune.core.version import version

IDLE_SECONDS = 5.0  # An agent with no order for so long is ended, and its files are removed.
ATTEMPTS = 3


@frozen(kw_only=True)
class Delivery:
    chunk: Chunk
    printed: bytes  # By the strategies.


def play_order(release: str, job: str, bundle: bytes, order: bytes) -> bytes:
    """Its arguments are plain, so that it can refuse another release before it reads them."""
    from distributed import Reschedule, get_worker

    check_release(version(), release)
    worker: Any = get_worker()
    key = worker.get_current_task()

    def check_wanted() -> None:
        """Dask cannot stop a thread, and an order may take for ever."""
        task = worker.state.tasks.get(key)
        if task is None or task.state == "cancelled" or worker.status.name in ("closing", "closed"):
            raise Reschedule

    agent = _take_idle(job) or _Agent(job, bundle, worker.local_directory)
    try:
        delivery = agent.play(pickle.loads(order), check_wanted)
    except BaseException:
        agent.dismiss()
        raise
    _keep_idle(agent)
    return pickle.dumps(delivery)


def check_release(found: str, wanted: str) -> None:
    if found != wanted:
        raise JobError(
            f"it has commune {found}, and this is {wanted}. Install the same version everywhere."
        )


class _Unpacked:
    """The agent's side."""

    def __init__(self, bundle: bytes, root: Path) -> None:
        unpacked = unpack(bundle, root)
        plan, self._folder = unpacked.plan, unpacked.folder
        os.chdir(self._folder)
        # Otherwise a library that this machine lacks would count as the strategy's fault.
        require_unchanged(plan.entrants, plan.limits)
        require_same_play(unpacked)
        self._pool = LocalPool(plan, 1)

    def play(self, order: Order) -> Chunk:
        os.chdir(self._folder)
        return play_alone(self._pool, order)


class _Agent:
    def __init__(self, job: str, bundle: bytes, scratch: str) -> None:
        self.job = job
        self._files = TemporaryDirectory(dir=scratch, ignore_cleanup_errors=True)
        self._root = Path(self._files.name).resolve()
        unlimited = Limits(move_timeout=0, memory_limit=0)
        self._worker = Worker(unlimited, partial(_Unpacked, bundle, self._root))
        self._worker.restart({"PYTHONHASHSEED": "0", **os.environ})

    def play(self, order: Order, check_wanted: Callable[[], None]) -> Delivery:
        printed, worker = bytearray(), self._worker
        worker.show = lambda data: printed.extend(data[: max(SHOWN_BYTES - len(printed), 0)])
        for _ in range(ATTEMPTS):
            worker.send(methodcaller("play", order))
            try:
                while (outcome := worker.outcome(wait_for([worker]))) is PENDING:
                    check_wanted()
            except JobError as error:
                raise JobError(self._as_at_home(str(error))) from None
            if not isinstance(outcome, Fault):
                faults = tuple(map(self._with_own_paths, outcome.faults))
                reads = {
                    entrant: {self._as_at_home(path): files[path] for path in files}
                    for entrant, files in outcome.reads.items()
                }
                missed = {
                    entrant: list(map(self._as_at_home, paths))
                    for entrant, paths in outcome.missed.items()
                }
                chunk = evolve(outcome, faults=faults, reads=reads, missed=missed)
                return Delivery(chunk=chunk, printed=bytes(printed))
        raise JobError(f"its game process died {ATTEMPTS} times in a row: {outcome.message}.")

    def _as_at_home(self, text: str) -> str:
        """Names the client's files, and not their copies."""
        return text.replace(str(self._root), "")

    def _with_own_paths(self, fault: Fault) -> Fault:
        cause, message, stack = map(self._as_at_home, (fault.cause, fault.message, fault.stack))
        return evolve(fault, cause=cause, message=message, stack=stack)

    def dismiss(self) -> None:
        self._worker.stop()
        self._files.cleanup()


_lock = threading.Lock()
_idle: dict[_Agent, threading.Timer] = {}


def _keep_idle(agent: _Agent) -> None:
    timer = threading.Timer(IDLE_SECONDS, _expire, [agent])
    timer.daemon = True
    with _lock:
        _idle[agent] = timer
    timer.start()


def _expire(agent: _Agent) -> None:
    with _lock:
        if _idle.get(agent) is not threading.current_thread():
            return
        del _idle[agent]
    agent.dismiss()


def _take_idle(job: str) -> _Agent | None:
    with _lock:
        agent = next((one for one in reversed(_idle) if one.job == job), None)
        if agent is not None:
            _idle.pop(agent).cancel()
    return agent
