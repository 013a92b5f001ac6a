"""Chooses where an entrant's code runs, and loads it there."""

from commune.core.arena.loading.classes import file_of, source_hash
from commune.core.arena.loading.entrants import Entrant
from commune.core.arena.loading.entries import Kind
from commune.core.arena.loading.neighbours import files_used_by
from commune.core.arena.planning.plan import Plan
from commune.core.arena.playing.players import LocalPlayer, Player
from commune.core.arena.playing.watch import Watch
from commune.core.inputs.errors import JobError


def load_player(plan: Plan, entrant: int, watch: Watch | None = None) -> Player:
    """With the worker's `watch`, a remote strategy that hangs costs only its own process."""
    loading = plan.entrants[entrant]
    _refuse_if_edited(loading)
    if loading.source.kind is not Kind.EXEC and not plan.isolate:
        return LocalPlayer(loading)

    from commune.core.arena.remote.peer import Clock  # Most runs never need these.
    from commune.core.arena.remote.players import IsolatedPlayer, ProgramPlayer

    clock = Clock(plan.limits, watch)
    if loading.source.kind is Kind.EXEC:
        return ProgramPlayer(loading, clock, isolate=plan.isolate)
    return IsolatedPlayer(loading, clock, [setting.variant for setting in plan.settings])


def _refuse_if_edited(entrant: Entrant) -> None:
    """A worker that starts late reads the files again, and must not mix two versions in a run."""
    if entrant.source.kind is not Kind.FILE:
        return
    if source_hash(files_used_by(file_of(entrant.source))) != entrant.source_hash:
        raise JobError(
            f"the source of {entrant.label} has changed since the job began. Put it back to go on."
        )
