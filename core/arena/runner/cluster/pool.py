"""A pool whose orders are played on a Dask cluster.

All waiting on the network is done in a thread of its own, so that Ctrl-C never has to.
"""

import asyncio
import threading
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import closing, suppress

from commune.core.arena.planning.plan import Plan
from commune.core.arena.process.children import TICK
from commune.core.arena.process.streams import RELAY
from commune.core.arena.runner.cluster.bundle import pack
from commune.core.arena.runner.cluster.link import Link
from commune.core.arena.runner.cluster.task import Delivery
from commune.core.arena.table.chunks import Chunk, Order

ORDERS_PER_THREAD = 2  # One is played while the other travels.
CLOSING_SECONDS = 1.0


class ClusterPool:
    def __init__(self, plan: Plan, address: str) -> None:
        self._link = Link(address, pack(plan))
        RELAY.begin_job()
        self._orders: set[Future[Delivery]] = set()
        self._loop = asyncio.new_event_loop()
        self._closing = asyncio.Event()
        self._thread = threading.Thread(target=self._run_loop, daemon=True)
        self._thread.start()
        self._connection = asyncio.run_coroutine_threadsafe(self._link.keep(), self._loop)

    def _run_loop(self) -> None:
        with closing(self._link), asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._closing.wait())  # The runner then cancels what is left.

    @property
    def size(self) -> int:
        """At least one, since a cluster that grows on demand needs to see some."""
        return max(ORDERS_PER_THREAD * self._link.threads, 1)

    def wait_until_ready(self) -> None:
        while not self._link.is_connected:
            self.finished()
            wait([self._connection], TICK)

    def submit(self, order: Order) -> None:
        self._orders.add(asyncio.run_coroutine_threadsafe(self._link.play(order), self._loop))

    def finished(self) -> list[Chunk]:
        done, self._orders = wait(self._orders, TICK, FIRST_COMPLETED)
        if self._connection.done():
            self._connection.result()
        deliveries = [order.result() for order in done]
        for delivery in deliveries:
            RELAY.show(delivery.printed)
        return [delivery.chunk for delivery in deliveries]

    def cancel(self) -> None:
        while self._orders:
            self._orders.pop().cancel()

    def close(self) -> None:
        with suppress(RuntimeError):  # Closed before.
            self._loop.call_soon_threadsafe(self._closing.set)
        self._thread.join(CLOSING_SECONDS)
