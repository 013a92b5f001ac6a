"""Chooses where an entrant's code runs, and loads it there."""

from commune.core.arena.loading.entries import Kind
from commune.core.arena.planning.plan import Plan
from commune.core.arena.playing.players import LocalPlayer, Player
from commune.core.arena.playing.watch import Watch


def load_player(plan: Plan, entrant: int, watch: Watch | None = None) -> Player:
    """With the worker's `watch`, a remote strategy that hangs costs only its own process."""
    loading = plan.entrants[entrant]
    if loading.source.kind is not Kind.EXEC and not plan.isolate:
        return LocalPlayer(loading)

    from commune.core.arena.remote.peer import Clock  # Most runs never need these.
    from commune.core.arena.remote.players import IsolatedPlayer, ProgramPlayer

    clock = Clock(plan.limits, watch)
    if loading.source.kind is Kind.EXEC:
        return ProgramPlayer(loading, clock, isolate=plan.isolate)
    return IsolatedPlayer(loading, clock, [setting.variant for setting in plan.settings])
