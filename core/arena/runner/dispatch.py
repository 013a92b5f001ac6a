"""Cuts the schedule into orders, and hands on their results in schedule order."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping

from commune.core.arena.planning.schedule import Schedule
from commune.core.arena.planning.windows import window_at
from commune.core.arena.runner.pool import WorkerPool
from commune.core.arena.runner.scheduler import WAITING_PER_WORKER
from commune.core.arena.table.chunks import Chunk, Order

CHUNK_SECONDS = 0.2  # Long enough to hide the messages, short enough to lose little on a stop.
SECONDS_PER_SETTING = 0.004  # A chunk has a piece for each, which must be worth its overhead.
FASTEST_GROWTH = 8


class Dispatcher:
    def __init__(
        self,
        schedule: Schedule,
        pool: WorkerPool,
        *,
        start: int,
        strikes: Mapping[int, int],
        checkpoint: Callable[[int], int],
    ) -> None:
        """`checkpoint` gives the next position after a given one at which a chunk must end."""
        self._schedule, self._pool, self._checkpoint = schedule, pool, checkpoint
        self._strikes = Counter(strikes)
        self._handed_on = self._ordered = start
        self._orders: dict[int, Order] = {}  # By start: in flight, or done and waiting its turn.
        self._done: dict[int, Chunk] = {}
        self._size = 1.0  # In positions.
        self._has_lockstep = False

    def chunks(self) -> Iterator[Chunk | None]:
        """Each chunk in turn, and None a few times a second while there is none."""
        while self._handed_on < self._schedule.stop:
            self._fill()
            for chunk in self._pool.finished():
                self._done[chunk.start] = chunk
                self._resize(chunk)
            self._fill()  # Before the caller takes its time over a chunk.
            yield None
            while self._handed_on in self._done:
                yield self._take_next()

    def _fill(self) -> None:
        pool, stop = self._pool, self._schedule.stop
        while (
            self._ordered < stop
            and len(self._orders) - len(self._done) < pool.size
            and len(self._orders) < pool.size * WAITING_PER_WORKER
        ):
            start = self._ordered
            size = self._size
            if pool.size > 1:  # Orders shrink towards the end, so that all workers finish together.
                size = min(size, max((stop - start) / pool.size, size / 8))
            end = self._schedule.next_block(self._schedule.next_block(start) + max(int(size), 1))
            batch = self._schedule.batch_at(start)
            if self._has_lockstep:  # A window that is cut in two may be played by two workers.
                window = window_at(end - 1, len(self._schedule.sizes), batch)
                end = self._schedule.next_block(max(end, window.stop))
            self._ordered = min(end, self._checkpoint(start), self._schedule.stop_of(batch))
            order = Order(start=start, stop=self._ordered, batch=batch, strikes=dict(self._strikes))
            self._orders[start] = order
            pool.submit(order)

    def _resize(self, chunk: Chunk) -> None:
        self._has_lockstep |= chunk.has_lockstep
        length = chunk.stop - chunk.start
        seconds = max(CHUNK_SECONDS, SECONDS_PER_SETTING * len(self._schedule.sizes))
        seconds = max(seconds, chunk.worthwhile_seconds)
        fitting = length * seconds / max(chunk.seconds, 1e-6)
        self._size = min(fitting, max(self._size, length * FASTEST_GROWTH))

    def _take_next(self) -> Chunk | None:
        order, chunk = self._orders.pop(self._handed_on), self._done.pop(self._handed_on)
        strikes = self._strikes + chunk.strikes()
        benched = self._schedule.limits.benched
        newly_benched = benched(strikes) - benched(self._strikes)
        # The worker did not know of strikes from orders that ran beside its own.
        if any(order.strikes.get(one, 0) != self._strikes[one] for one in newly_benched):
            self._start_again()
            return None
        self._strikes, self._handed_on = strikes, chunk.stop
        if newly_benched or chunk.stop < order.stop:
            self._start_again()
        return chunk

    def _start_again(self) -> None:
        self._pool.cancel()
        self._orders.clear()
        self._done.clear()
        self._ordered = self._handed_on
