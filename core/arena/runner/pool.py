"""Has a plan's orders played on this machine, and finds out whom each fault belongs to.

A worker gives up on an order when it dies, or meets a fault that a rival may have caused. The
order is then played again in a fresh worker, with the accused in a process of its own for that
block. There it plays the same moves, and whatever it does wrong is its own doing.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from operator import methodcaller
from typing import Any, Protocol, TypeVar

from attrs import evolve

from commune.core.arena.bots.cache.revisions import checked_out
from commune.core.arena.bots.entrants import Entrant
from commune.core.arena.bots.files.inventory import ready_to_play
from commune.core.arena.bots.trials.nearby import files_to_watch
from commune.core.arena.faults import NOBODY, Fault, FaultKind
from commune.core.arena.measures.measurer import blame_measure
from commune.core.arena.options import Limits
from commune.core.arena.planning.plan import Plan
from commune.core.arena.process.resources import stop_if_disk_is_full
from commune.core.arena.process.streams import RELAY
from commune.core.arena.process.worker import Worker, unexplained
from commune.core.arena.runner.lanes import Lanes, Refusal, needs_lanes
from commune.core.arena.runner.scheduler import Scheduler, Steps, Task
from commune.core.arena.table.blocks import BlockPlayer
from commune.core.arena.table.chunks import Chunk, Order
from commune.core.arena.table.lockstep import IN_LOCKSTEP

T = TypeVar("T")
Player = BlockPlayer | Lanes  # What a worker holds.
MAX_RETRIALS = 3  # Of one entrant in one order. After that it plays the whole order apart.
MAX_ACQUITTALS = 2  # After which something is breaking it, and it plays the rest of the job apart.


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


def _ready(entrant: Entrant, limits: Limits) -> Entrant:
    """A league's copies are many, so each waits until it is loaded."""
    if files_to_watch(entrant):
        return evolve(entrant, source=ready_to_play(entrant.source, limits))
    return entrant if entrant.source.copy else evolve(entrant, source=checked_out(entrant.source))


class LocalPool:
    def __init__(self, plan: Plan, jobs: int | None) -> None:
        plan = evolve(plan, entrants=tuple(_ready(one, plan.limits) for one in plan.entrants))
        self._has_lanes = needs_lanes(plan)
        player: type[Player] = Lanes if self._has_lanes else BlockPlayer
        scheduler = Scheduler[Player, Any](plan.limits, jobs, partial(player, plan))
        self._scheduler, self._plan = scheduler, plan
        self.size = len(scheduler.workers)
        self.cancel = scheduler.cancel
        self._shares = self._controls = True  # As in an order.
        self._proven: frozenset[tuple[int, FaultKind, str]] = frozenset()
        self._failed_in_lockstep: set[int] = set()
        self._acquittals: Counter[int] = Counter()
        self._apart: frozenset[int] = frozenset()
        self._stale: set[Worker[Player]] = set()  # Too used to set anybody apart from.

    def wait_until_ready(self) -> None:
        """This machine always is."""

    def submit(self, order: Order) -> None:
        self._scheduler.submit(partial(self.play_with_retries, order))

    def finished(self) -> list[Chunk]:
        return list(self._scheduler.finished().values())

    def close(self) -> None:
        self._scheduler.close(methodcaller("close") if self._has_lanes else None)

    def map(self, tasks: Iterable[Task[Player, T]]) -> Iterator[T]:
        """For tasks that do more in a worker than `play_with_retries` an order."""
        return self._scheduler.map(tasks)

    def play_with_retries(self, order: Order, worker: Worker[Player]) -> Steps[Player, Chunk]:
        if worker in self._stale:
            self._stale.remove(worker)
            worker.stop()
        order = evolve(order, shares=self._shares, controls=order.controls and self._controls)
        order = evolve(order, proven=self._proven, apart=self._apart)
        while not isinstance(outcome := (yield methodcaller("play", order)), Chunk):
            if outcome is Refusal.CANNOT_SHARE:
                worker.stop()
                order, self._shares = evolve(order, shares=False), False
                continue
            if outcome.step == IN_LOCKSTEP and outcome.game not in order.one_at_a_time:
                order = evolve(order, one_at_a_time=order.one_at_a_time | {outcome.game})
                self._tell_of_lockstep_fault(outcome)
                continue
            order = self._after(outcome, order)
            if (
                self._plan.record
                and outcome.is_strike
                and outcome.entrant not in (NOBODY, *self._apart)
            ):
                self._keep_apart(outcome.entrant)  # A rival's moves may be costly to ask for twice.
        for fault in outcome.faults:
            stop_if_disk_is_full(fault.message + fault.stack)
        self._controls &= not outcome.unrepeated
        self._proven |= {fault.signature for fault in outcome.faults}
        counted = {(fault.entrant, fault.kind) for fault in outcome.faults}
        accused = {(fault.entrant, fault.kind): fault for fault in reversed(order.retrials)}
        # A lane may have met the fault in a game that, in the end, was never played.
        benched = self._plan.limits.benched(order.after(outcome).strikes)
        for (entrant, kind), fault in accused.items() if outcome.stop == order.stop else ():
            if (entrant, kind) not in counted and entrant not in benched:
                self._acquit(fault)
        return outcome

    def _after(self, fault: Fault, order: Order) -> Order:
        """The order to try next."""
        blame_measure(fault, self._plan.measures)
        everyone = frozenset(range(len(self._plan.entrants)))
        if order.apart == everyone:
            if fault.entrant == NOBODY or fault in order.rulings:
                raise unexplained(fault)
            return evolve(order, rulings=(*order.rulings, fault))
        earlier = [one.game for one in order.retrials if one.entrant == fault.entrant]
        retrials = (*order.retrials, fault)
        if fault.entrant == NOBODY or fault.entrant in order.apart or fault.game in earlier:
            # It was not in the worker, so something else there is to blame.
            return evolve(order, retrials=retrials, apart=everyone if earlier else order.apart)
        apart = order.apart | {fault.entrant} if len(earlier) >= MAX_RETRIALS else order.apart
        return evolve(order, retrials=retrials, apart=apart)

    def _tell_of_lockstep_fault(self, fault: Fault) -> None:
        """A fault that comes only in batches would otherwise show as nothing but a slow run."""
        if fault.entrant != NOBODY and fault.entrant not in self._failed_in_lockstep:
            self._failed_in_lockstep.add(fault.entrant)
            label = self._plan.entrants[fault.entrant].label
            text = f"Some games are played again one at a time, which is slower, since {label} "
            text += f"failed while a policy played them in batches: {fault.message}"
            RELAY.show(f"{text}\n".encode())

    def _keep_apart(self, entrant: int) -> None:
        self._apart, self._stale = self._apart | {entrant}, set(self._scheduler.workers)

    def _acquit(self, fault: Fault) -> None:
        if fault.entrant == NOBODY or fault.entrant in self._apart:
            return
        self._acquittals[fault.entrant] += 1
        label = self._plan.entrants[fault.entrant].label
        text = f"Not counted, since it did not recur when {label} had a process to itself: "
        text += f"{fault.kind.value} in game {fault.game} ({fault.message})."
        if self._acquittals[fault.entrant] >= MAX_ACQUITTALS:
            self._keep_apart(fault.entrant)
            text += " It keeps that process from now on, which is slower."
        RELAY.show(f"{text}\n".encode())
