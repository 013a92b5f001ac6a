"""Runs errands side by side: jobs of several steps, each of which depends on the one before."""

from collections import deque
from collections.abc import Callable, Generator, Mapping, Sequence
from typing import Any, TypeVar

from commune.core.arena.playing.watch import NOBODY, Watch
from commune.core.arena.pool.limits import MAX_JOBS, Limits, default_jobs
from commune.core.arena.pool.worker import PENDING, Death, Worker, wait_for
from commune.core.inputs.errors import JobError
from commune.core.inputs.records import build, require_between

T = TypeVar("T")

# It yields a worker and a task for it, and is sent the task's result or the worker's Death.
Errand = Generator[tuple[Worker, Callable[[Watch], Any]], Any, T]


def count_jobs(jobs: int | None) -> int:
    if jobs is None:
        return default_jobs()
    require_between("jobs", jobs, 1, MAX_JOBS)
    return jobs


def given_limits(options: Mapping[str, Any]) -> Limits:
    """An option of None is not given."""
    given = {name: value for name, value in options.items() if value is not None}
    return build(Limits, given, kind="option")


def run_errands(errands: Sequence[Errand[T]], jobs: int) -> list[T]:
    """What each errand returns, in the order given. A Death always has a strategy to blame."""
    waiting = deque(range(len(errands)))
    busy: dict[Worker, int] = {}
    results: dict[int, T] = {}

    def advance(index: int, outcome: Any) -> None:
        if isinstance(outcome, Death) and outcome.position.seat == NOBODY:
            raise JobError(f"a worker died outside any strategy's turn: {outcome.message}.")
        try:
            worker, task = errands[index].send(outcome)
        except StopIteration as end:
            results[index] = end.value
        else:
            worker.send(task)
            busy[worker] = index

    try:
        while waiting or busy:
            while waiting and len(busy) < jobs:
                advance(waiting.popleft(), None)
            ready = wait_for(busy) if busy else set()
            for worker in list(busy):
                if (outcome := worker.outcome(ready)) is not PENDING:
                    advance(busy.pop(worker), outcome)
    finally:
        for errand in errands:
            errand.close()
    return [results[index] for index in range(len(errands))]
