"""What runs in a Dask worker's thread: hands an order to a steward, and waits for the answer."""

import multiprocessing
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from commune.core.arena.pool.worker import TICK
from commune.core.inputs.errors import JobError
from commune.core.version import version

IDLE_SECONDS = 5.0  # A steward with no order for so long is sent away, with its files.
ATTEMPTS = 3
STEWARD = "from commune.core.arena.cluster.steward import main; main()"


def play_order(release: str, job: str, luggage: bytes, order: bytes) -> bytes:
    """Every release must keep this name and these plain arguments, to be able to refuse another."""
    from distributed import Reschedule, get_worker

    check_release(version(), release)
    worker: Any = get_worker()
    key = worker.get_current_task()

    def check_wanted() -> None:
        """Dask cannot stop a thread, and an order may take for ever."""
        task = worker.state.tasks.get(key)
        if task is None or task.state == "cancelled" or worker.status.name in ("closing", "closed"):
            raise Reschedule

    for _ in range(ATTEMPTS):
        with suppress(EOFError, ConnectionError):
            steward = _take_idle(job) or _Steward(job, luggage, worker.local_directory)
            return steward.play(order, check_wanted)
    raise JobError(f"its game process died {ATTEMPTS} times in a row. See that worker's log.")


def check_release(found: str, wanted: str) -> None:
    if found != wanted:
        raise JobError(
            f"it has commune {found}, and this is {wanted}. Install the same version everywhere."
        )


class _Steward:
    def __init__(self, job: str, luggage: bytes, scratch: str) -> None:
        self.job = job
        self._luggage: bytes | None = luggage
        self._channel, far_end = multiprocessing.Pipe()
        with far_end:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-c", STEWARD, scratch],
                stdin=far_end.fileno(),
                env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
                start_new_session=True,
            )

    def play(self, order: bytes, check_wanted: Callable[[], None]) -> bytes:
        try:
            answer = self._ask(order, check_wanted)
            if isinstance(error := pickle.loads(answer), JobError):
                raise error
        except BaseException:
            self.dismiss()
            raise
        _keep_idle(self)
        return answer

    def _ask(self, order: bytes, check_wanted: Callable[[], None]) -> bytes:
        if self._luggage is not None:
            self._channel.send_bytes(self._luggage)
            self._luggage = None
        self._channel.send_bytes(order)
        while not self._channel.poll(TICK):
            check_wanted()
        return self._channel.recv_bytes()

    def dismiss(self) -> None:
        self._channel.close()
        try:
            self._process.wait(1)
        except subprocess.TimeoutExpired:
            self._process.terminate()
            self._process.wait()


_lock = threading.Lock()
_idle: dict[_Steward, threading.Timer] = {}


def _keep_idle(steward: _Steward) -> None:
    timer = threading.Timer(IDLE_SECONDS, _expire, [steward])
    timer.daemon = True
    with _lock:
        _idle[steward] = timer
    timer.start()


def _expire(steward: _Steward) -> None:
    with _lock:
        if _idle.get(steward) is not threading.current_thread():
            return
        del _idle[steward]
    steward.dismiss()


def _take_idle(job: str) -> _Steward | None:
    with _lock:
        steward = next((one for one in reversed(_idle) if one.job == job), None)
        if steward is not None:
            _idle.pop(steward).cancel()
    return steward
