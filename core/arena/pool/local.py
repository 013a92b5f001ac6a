"""A pool of workers on this machine that finishes every order, whatever the strategies do.

The standard pools hang or break when a worker is killed, so this one watches its own.
"""

from collections import Counter
from collections.abc import Generator
from functools import partial
from typing import Protocol

from attrs import evolve

from commune.core.arena.planning.plan import Plan
from commune.core.arena.playing.blocks import BlockPlayer
from commune.core.arena.playing.chunks import Chunk, Order
from commune.core.arena.playing.faults import FaultKind, Verdict
from commune.core.arena.playing.watch import NOBODY, Watch
from commune.core.arena.pool.worker import PENDING, Death, Relay, Worker, wait_for
from commune.core.inputs.errors import JobError

UNEXPLAINED_DEATHS = 3

Attempts = Generator[Order, Chunk | Death, Chunk]


class Pool(Protocol):
    """Somewhere to have a plan's orders played."""

    @property
    def size(self) -> int:
        """How many orders it can hold at once."""

    def submit(self, order: Order) -> None: ...

    def finished(self) -> list[Chunk]:
        """Waits a moment at most, and gives whatever is done."""

    def cancel(self) -> None:
        """Drops every order in flight."""

    def close(self) -> None: ...


class LocalPool:
    def __init__(self, plan: Plan, jobs: int) -> None:
        relay = Relay()
        self.size = jobs
        self._plan = plan
        self._workers = [Worker(plan.limits, relay) for _ in range(jobs)]
        self._busy: dict[Worker, Attempts] = {}

    def submit(self, order: Order) -> None:
        worker = next(worker for worker in self._workers if worker not in self._busy)
        self._busy[worker] = attempts = _see_through(order)
        self._send(worker, next(attempts))

    def _send(self, worker: Worker, order: Order) -> None:
        worker.send(partial(_play, order, None if worker.is_running else self._plan))

    def finished(self) -> list[Chunk]:
        chunks = []
        ready = wait_for(self._busy)
        for worker, attempts in list(self._busy.items()):
            if (outcome := worker.outcome(ready)) is not PENDING:
                try:
                    self._send(worker, attempts.send(outcome))
                except StopIteration as end:
                    chunks.append(end.value)
                    del self._busy[worker]
        return chunks

    def cancel(self) -> None:
        while self._busy:
            self._busy.popitem()[0].stop()

    def close(self) -> None:
        for worker in self._workers:
            worker.stop()


def _see_through(order: Order) -> Attempts:
    """Plays the order again after each death, with a verdict in place of the fatal call.

    A crash or a memory fault may come from what an earlier game left behind, so an entrant is
    blamed only when it happens again, in the fresh worker that replaced the dead one.
    """
    deaths: Counter[int] = Counter()
    while isinstance(outcome := (yield order), Death):
        at = outcome.position
        suspect = NOBODY if at.seat == NOBODY else at.entrant
        deaths[suspect] += 1
        if deaths[NOBODY] >= UNEXPLAINED_DEATHS:
            raise JobError(f"workers keep dying outside any strategy's turn: {outcome.message}.")
        if suspect != NOBODY and (outcome.kind is FaultKind.TIMEOUT or deaths[suspect] > 1):
            verdict = Verdict(
                game=at.game,
                call=at.call,
                seat=at.seat,
                kind=outcome.kind,
                message=outcome.message,
                stack=outcome.stack,
            )
            order = evolve(order, verdicts=(*order.verdicts, verdict))
    return outcome


_player: BlockPlayer  # In a worker: made from the plan that comes with its first order.


def _play(order: Order, plan: Plan | None, watch: Watch) -> Chunk:
    global _player
    if plan is not None:
        _player = BlockPlayer(plan, watch)
    return _player.play(order)
