"""Plays a plan into its run file, until it is done or something says to stop."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from enum import Enum, auto
from typing import Any

from attrs import frozen

from commune.core.arena.cluster.address import check_address
from commune.core.arena.planning.plan import Plan
from commune.core.arena.playing.chunks import Chunk
from commune.core.arena.pool.dispatch import Dispatcher
from commune.core.arena.pool.limits import MAX_JOBS, default_jobs
from commune.core.arena.pool.local import LocalPool, Pool
from commune.core.arena.storage.writer import RunWriter
from commune.core.inputs.records import require_between

Progress = Callable[[int, int], object]  # Games played, and games planned.


class Ending(Enum):
    FINISHED = auto()
    STOPPED = auto()  # By whoever was reading the chunks.
    INTERRUPTED = auto()


@frozen(kw_only=True)
class Venue:
    """Where games are played. It never changes a result."""

    jobs: int | None = None
    cluster: str | None = None

    def __attrs_post_init__(self) -> None:
        if self.jobs is not None:
            require_between("jobs", self.jobs, 1, MAX_JOBS)
        if self.cluster is not None:
            check_address(self.cluster)

    def open_pool(self, plan: Plan) -> Pool:
        if self.cluster is None:
            return LocalPool(plan, self.jobs or default_jobs())

        from commune.core.arena.cluster.pool import ClusterPool  # Most runs never need it.

        return ClusterPool(plan, self.cluster)


def play(
    writer: RunWriter,
    venue: Venue,
    *,
    progress: Progress | None = None,
    should_stop: Callable[[Chunk], bool] | None = None,
    checkpoint: Callable[[int], int] | None = None,
) -> Ending:
    """Goes on from where the file ends. Every chunk that `should_stop` sees is already kept."""
    run = writer.stored()
    schedule, played = run.schedule, run.games
    planned = schedule.games_before(schedule.stop)
    with _noting_signals() as signals, closing(venue.open_pool(run.plan)) as pool:
        strikes = run.strikes(run.games + 1)
        dispatcher = Dispatcher(
            schedule, pool, start=run.stop, strikes=strikes, checkpoint=checkpoint
        )
        try:
            for chunk in dispatcher.chunks():
                if chunk is not None:
                    writer.add(chunk)
                    played = schedule.games_before(chunk.stop)
                    if should_stop is not None and should_stop(chunk):
                        return Ending.STOPPED
                elif signals:
                    return Ending.INTERRUPTED
                writer.commit_if_due()
                if progress is not None:
                    progress(played, planned)
        finally:
            writer.commit()
    return Ending.FINISHED


@contextmanager
def _noting_signals() -> Iterator[list[int]]:
    """Holds back Ctrl-C and SIGTERM, so that the run stops between two chunks."""
    signals: list[int] = []
    before: dict[signal.Signals, Any] = {}
    if threading.current_thread() is threading.main_thread():
        for number in (signal.SIGINT, signal.SIGTERM):
            before[number] = signal.signal(number, lambda caught, _: signals.append(caught))
    try:
        yield signals
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
