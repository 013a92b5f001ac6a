"""Chooses where an entrant's code runs, and loads it there."""

from commune.core.arena.planning.plan import Plan
from commune.core.arena.playing.players import LocalPlayer, Player
from commune.core.arena.playing.watch import Watch


def load_player(plan: Plan, entrant: int, watch: Watch | None = None) -> Player:
    return LocalPlayer(plan.entrants[entrant])
