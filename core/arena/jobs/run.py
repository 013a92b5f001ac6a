"""A tournament, from its config to its result."""

from attrs import evolve

from commune.core.arena.jobs.playing import Director, Ending, Progress, play
from commune.core.arena.jobs.unchanged import require_same_run
from commune.core.arena.options import MAX_GAMES, Execution, OnFault
from commune.core.arena.results.records import Result
from commune.core.arena.runfile.writer import RunWriter
from commune.core.arena.table.chunks import Chunk
from commune.core.inputs.errors import InputError
from commune.core.inputs.records import require_between


def result_of(writer: RunWriter, *, all_versions: bool = False) -> Result:
    from commune.core.arena.results.summary import summarise  # NumPy, once the workers are gone.

    return summarise(writer.stored(), all_versions=all_versions)


class _Tournament(Director):
    """Ends at a fault or at a settled ranking, if it was asked to."""

    def __init__(self, writer: RunWriter) -> None:
        super().__init__(run := writer.stored())
        self._writer, self._settler = writer, None
        if run.plan.scoring.until_settled:
            from commune.core.arena.jobs.settling import Settler

            self._settler = Settler(run)

    def next_checkpoint(self, position: int) -> int:
        if self._settler is None:
            return super().next_checkpoint(position)
        return self._settler.next_checkpoint(position)

    def is_ended_by(self, chunk: Chunk) -> bool:
        if chunk.faults and self.plan.limits.on_fault is OnFault.ABORT:
            return True
        if self._settler is not None and self._settler.is_settled_by(chunk):
            self._writer.set_plan(self._writer.stored().plan, settled=True)
            return True
        return False


def play_tournament(writer: RunWriter, execution: Execution, progress: Progress | None) -> Ending:
    """STOPPED means that a fault aborted the run."""
    stored = writer.stored()
    if stored.is_complete:
        return Ending.FINISHED
    ending = play(writer, execution, _Tournament(writer), progress)
    return Ending.FINISHED if writer.stored().is_settled else ending


def prepare_to_resume(writer: RunWriter, games: int | None) -> None:
    """Checks that the run can go on as it began, and extends it to `games` a variant."""
    stored = writer.stored()
    plan = stored.plan
    if plan.duel:
        raise InputError("this is the record of a comparison. Run `commune compare` again.")
    if plan.league:
        raise InputError(f"this is a league. To go on: commune league play {stored.path}")
    if games is not None:
        require_between("games", games, 1, MAX_GAMES)
        schedule = stored.schedule
        if schedule.games_before(games * len(plan.settings)) < stored.games:
            raise InputError(
                f"-n is the new total for each variant, and this run has played over {games:,}."
            )
        plan = plan.with_games(games)
        if stored.is_settled:  # Given a total, it plays that many.
            plan = evolve(plan, scoring=evolve(plan.scoring, until_settled=False))
    if plan != stored.plan or not stored.is_complete:
        require_same_run(stored)
    if plan != stored.plan:
        writer.set_plan(plan)
