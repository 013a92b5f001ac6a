"""Has a plan's orders played on this machine, again after a fault until its blame is clear."""

from collections.abc import Iterable, Iterator
from functools import partial
from operator import methodcaller
from typing import Any, Protocol, TypeVar

from attrs import evolve

from commune.core.arena.bots.cache.revisions import checked_out
from commune.core.arena.planning.plan import Plan
from commune.core.arena.process.resources import stop_if_disk_is_full
from commune.core.arena.process.worker import Worker
from commune.core.arena.runner.blame import Blame
from commune.core.arena.runner.lanes import Lanes, Refusal, needs_lanes
from commune.core.arena.runner.scheduler import Scheduler, Steps, Task
from commune.core.arena.runner.tracing import Tracing
from commune.core.arena.table.blocks import BlockPlayer
from commune.core.arena.table.chunks import Chunk, Order
from commune.core.arena.table.lockstep import IN_LOCKSTEP

T = TypeVar("T")
Player = BlockPlayer | Lanes  # What a worker holds.


class WorkerPool(Protocol):
    """Somewhere to have a plan's orders played."""

    @property
    def size(self) -> int:
        """How many orders it can hold at once."""

    def wait_until_ready(self) -> None:
        """Raises JobError if it cannot be reached."""

    def submit(self, order: Order) -> None: ...

    def finished(self) -> list[Chunk]:
        """Waits a moment at most, and gives whatever is done."""

    def cancel(self) -> None:
        """Drops every order in flight."""

    def close(self) -> None: ...


def play_alone(pool: WorkerPool, order: Order) -> Chunk:
    """For a pool that has no other order in flight."""
    pool.submit(order)
    while not (chunks := pool.finished()):
        pass
    return chunks[0]


def with_revisions(plan: Plan) -> Plan:
    """Checked out, before play. A league's copies are many, so each waits until it is loaded."""
    entrants = [
        one if one.source.copy else evolve(one, source=checked_out(one.source))
        for one in plan.entrants
    ]
    return evolve(plan, entrants=tuple(entrants))


class LocalPool:
    def __init__(self, plan: Plan, jobs: int | None) -> None:
        plan = with_revisions(plan)
        self._has_lanes = needs_lanes(plan)
        player: type[Player] = Lanes if self._has_lanes else BlockPlayer
        scheduler = Scheduler[Player, Any](plan.limits, jobs, partial(player, plan))
        self._tracing = Tracing(plan, scheduler.workers)
        self._scheduler, self._plan = scheduler, plan
        self.size = len(scheduler.workers)
        self.cancel = scheduler.cancel
        self._shares = self._controls = True  # As in an order.
        self._stale: set[Worker[Player]] = set()  # Too used to set anybody apart from.
        self._blame = Blame(plan, partial(self._stale.update, scheduler.workers))

    def wait_until_ready(self) -> None:
        """This machine always is."""

    def submit(self, order: Order) -> None:
        self._scheduler.submit(partial(self.play_with_retries, order))

    def finished(self) -> list[Chunk]:
        return list(self._scheduler.finished().values())

    def close(self) -> None:
        self._scheduler.close(methodcaller("close") if self._has_lanes else None)
        self._tracing.close()

    def map(self, tasks: Iterable[Task[Player, T]]) -> Iterator[T]:
        """For tasks that do more in a worker than `play_with_retries` an order."""
        return self._scheduler.map(tasks)

    def play_with_retries(self, order: Order, worker: Worker[Player]) -> Steps[Player, Chunk]:
        if worker in self._stale:
            self._stale.remove(worker)
            worker.stop()
        order = evolve(order, shares=self._shares, controls=order.controls and self._controls)
        order = evolve(order, proven=self._blame.proven, apart=self._blame.apart)
        while not isinstance(outcome := (yield methodcaller("play", order)), Chunk):
            if outcome is Refusal.CANNOT_SHARE:
                worker.stop()
                order, self._shares = evolve(order, shares=False), False
                continue
            if outcome.step == IN_LOCKSTEP and outcome.game not in order.one_at_a_time:
                order = evolve(order, one_at_a_time=order.one_at_a_time | {outcome.game})
                self._blame.tell_of_lockstep_fault(outcome)
                continue
            order = self._blame.accuse(outcome, order)
        for fault in outcome.faults:
            stop_if_disk_is_full(fault.message + fault.stack)
        self._controls &= not outcome.unrepeated
        self._blame.settle(order, outcome)
        return self._tracing.completed(outcome, worker.trace)
