"""Plays a plan into its run file, until it is done or something says to stop."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, closing
from enum import Enum, auto
from pathlib import Path

from attrs import evolve

from commune.core.arena.bots.trials.guard import Guard
from commune.core.arena.options import Execution
from commune.core.arena.planning.plan import Plan
from commune.core.arena.planning.schedule import Schedule
from commune.core.arena.process.interrupts import noting_interrupts
from commune.core.arena.process.streams import RELAY
from commune.core.arena.runfile.reader import StoredRun
from commune.core.arena.runfile.writer import RunWriter, check_run_output, create_run
from commune.core.arena.runner.dispatch import Dispatcher
from commune.core.arena.runner.pool import LocalPool, WorkerPool, play_alone, with_revisions
from commune.core.arena.runner.reuse import reusing
from commune.core.arena.table.chunks import Chunk, Order

Progress = Callable[[int, int], object]  # Games played, and games planned.
IDLE_SECONDS, IDLE_SHARE = 3.0, 0.9
UNREPEATABLE = "This run is not repeatable: "


class Ending(Enum):
    FINISHED = auto()
    STOPPED = auto()  # By the director.
    INTERRUPTED = auto()


class _Idleness:
    """Suggests more jobs, once, when the strategies mostly wait."""

    def __init__(self, *, is_of_use: bool) -> None:
        self._is_of_use, self._seconds, self._idle = is_of_use, 0.0, 0.0

    def note(self, chunk: Chunk) -> None:
        self._seconds, self._idle = self._seconds + chunk.seconds, self._idle + chunk.idle_seconds
        if self._is_of_use and self._idle > max(IDLE_SECONDS, IDLE_SHARE * self._seconds):
            self._is_of_use = False
            RELAY.show(
                b"The workers mostly wait. More --jobs, such as -j 32, would overlap that.\n"
            )


def open_pool(plan: Plan, execution: Execution) -> closing[WorkerPool]:
    if execution.cluster is None:
        return closing(reusing(LocalPool(plan, execution.jobs), plan))
    from commune.core.arena.runner.cluster.pool import ClusterPool  # Most runs never need it.

    return closing(reusing(ClusterPool(plan, execution.cluster), plan))


def new_run(plan: Plan, execution: Execution) -> AbstractContextManager[RunWriter]:
    out = None if execution.out is None else Path(execution.out)
    if out is not None and out.exists() and out.stat().st_size and execution.cluster is not None:
        check_run_output(out, overwrite=execution.force)
        with open_pool(plan, execution) as pool:  # The old run stays unless the new one can start.
            pool.wait_until_ready()
    return create_run(out, plan, overwrite=execution.force)


class Director:
    """Chooses what `play` plays next, and reads what comes back. This one plays the whole plan."""

    def __init__(self, run: StoredRun) -> None:
        self.plan, self.schedule = run.plan, run.schedule
        self.position = run.stop  # Where the file ends.
        self.strikes = run.strikes(run.games + 1)
        self.ending = Ending.FINISHED  # For when it has nothing more to play.

    def schedules(self) -> Iterator[Schedule]:
        """Each is played from `position` to its end before the next is asked for."""
        yield self.schedule

    def next_checkpoint(self, position: int) -> int:
        """The next position at which a chunk must end."""
        return sys.maxsize

    def stop_within(self, chunk: Chunk) -> int | None:
        """Sees each chunk before it is kept, and may give a position at which the run ends."""
        return None

    def is_ended_by(self, chunk: Chunk) -> bool:
        """Sees each chunk once it is kept."""
        return False

    def progress(self) -> tuple[int, int]:
        games_before = self.schedule.games_before
        return games_before(self.position), games_before(self.schedule.stop)


def play(
    writer: RunWriter,
    execution: Execution,
    director: Director | None = None,
    progress: Progress | None = None,
) -> Ending:
    """The one loop of runs, comparisons and leagues. It goes on from where the file ends."""
    director = director or Director(writer.stored())
    idleness = _Idleness(is_of_use=execution.jobs is None and execution.cluster is None)
    plan = with_revisions(director.plan)
    guard = Guard(plan.entrants, plan.tables, plan.limits, is_far=execution.cluster is not None)
    with noting_interrupts() as interrupts, open_pool(plan, execution) as pool:
        try:
            for chunk in _chunks(director, pool):
                if chunk is not None:
                    guard.check(chunk.reads, chunk.missed, chunk.faults)
                    _note_unrepeatable(writer, chunk)
                    if (stop := director.stop_within(chunk)) is not None:
                        writer.add(_cut(chunk, stop, writer, pool))
                        return Ending.STOPPED
                    writer.add(chunk)
                    idleness.note(chunk)
                    director.position = chunk.stop
                    director.strikes += chunk.strikes()
                    if director.is_ended_by(chunk):
                        return Ending.STOPPED
                elif interrupts:
                    return Ending.INTERRUPTED
                writer.commit_if_due()
                if progress is not None:
                    progress(*director.progress())
        finally:
            writer.commit()
    return director.ending


def _chunks(director: Director, pool: WorkerPool) -> Iterator[Chunk | None]:
    for schedule in director.schedules():
        yield from Dispatcher(
            schedule,
            pool,
            start=director.position,
            strikes=director.strikes,
            checkpoint=director.next_checkpoint,
        ).chunks()


def _note_unrepeatable(writer: RunWriter, chunk: Chunk) -> None:
    """Adds to the stored plan's notices, once for each strategy."""
    for entrant, game in chunk.unrepeated.items():
        plan = writer.stored().plan
        if not is_known_to_vary(plan, entrant):
            why = "It learns across games, or draws numbers that no seed decides."
            notice = f"{_who(plan, entrant)}{game} was played again in another process. {why}"
            writer.set_plan(evolve(plan, notices=(*plan.notices, notice)))


def _who(plan: Plan, entrant: int) -> str:
    return f"{UNREPEATABLE}{plan.entrants[entrant].label} made another move when game "


def is_known_to_vary(plan: Plan, entrant: int) -> bool:
    return any(notice.startswith(_who(plan, entrant)) for notice in plan.notices)


def why_unrepeatable(notices: Iterable[str]) -> tuple[str, ...]:
    """These come in play, after the rest have been shown."""
    return tuple(notice for notice in notices if notice.startswith(UNREPEATABLE))


def _cut(chunk: Chunk, stop: int, writer: RunWriter, pool: WorkerPool) -> Chunk:
    """A chunk's length depends on the machine. Its counters cannot be cut, so it is replayed."""
    run = writer.stored()
    if run.schedule.count_blocks(stop, chunk.stop) == 0:
        return chunk
    pool.cancel()
    strikes, batch = dict(run.strikes(run.games + 1)), run.schedule.batch_at(chunk.start)
    shorter = play_alone(pool, Order(start=chunk.start, stop=stop, batch=batch, strikes=strikes))
    return shorter if chunk.hashes.startswith(shorter.hashes) else chunk  # Else not repeatable.
