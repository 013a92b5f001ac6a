"""Plays a plan into its run file, until it is done or something says to stop."""

from collections.abc import Callable
from contextlib import AbstractContextManager, closing
from enum import Enum, auto
from pathlib import Path

from commune.core.arena.options import Execution
from commune.core.arena.planning.plan import Plan
from commune.core.arena.process.interrupts import noting_interrupts
from commune.core.arena.runfile.writer import RunWriter, create_run
from commune.core.arena.runner.dispatch import Dispatcher
from commune.core.arena.runner.pool import LocalPool, Pool
from commune.core.arena.table.chunks import Chunk

Progress = Callable[[int, int], object]  # Games played, and games planned.


class Ending(Enum):
    FINISHED = auto()
    STOPPED = auto()  # By whoever was reading the chunks.
    INTERRUPTED = auto()


def open_pool(plan: Plan, execution: Execution) -> closing[Pool]:
    if execution.cluster is None:
        return closing(LocalPool(plan, execution.jobs))
    from commune.core.arena.runner.cluster.pool import ClusterPool  # Most runs never need it.

    return closing(ClusterPool(plan, execution.cluster))


def new_run(plan: Plan, execution: Execution) -> AbstractContextManager[RunWriter]:
    out = None if execution.out is None else Path(execution.out)
    return create_run(out, plan, overwrite=execution.force)


def play(
    writer: RunWriter,
    execution: Execution,
    *,
    progress: Progress | None = None,
    should_stop: Callable[[Chunk], bool] | None = None,
    checkpoint: Callable[[int], int] | None = None,
) -> Ending:
    """Goes on from where the file ends. Every chunk that `should_stop` sees is already kept."""
    run = writer.stored()
    schedule, played = run.schedule, run.games
    planned = schedule.games_before(schedule.stop)
    with noting_interrupts() as interrupts, open_pool(run.plan, execution) as pool:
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
                elif interrupts:
                    return Ending.INTERRUPTED
                writer.commit_if_due()
                if progress is not None:
                    progress(played, planned)
        finally:
            writer.commit()
    return Ending.FINISHED
