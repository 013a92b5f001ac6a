"""Brings a strategy back to a changed decision, in this process, under the debugger."""

import pdb
import traceback

from commune.core.arena.loading.entries import Kind
from commune.core.arena.planning.plan import Plan
from commune.core.arena.playing.watch import Watch
from commune.core.arena.snapshots.changes import Change
from commune.core.arena.snapshots.file import Snapshot
from commune.core.arena.snapshots.games import Game, Sitting
from commune.core.inputs.errors import InputError


def debug_change(plan: Plan, snapshot: Snapshot, change: Change) -> None:
    if plan.isolate or plan.entrants[0].source.kind is Kind.EXEC:
        raise InputError("--debug cannot enter a strategy that runs in a process of its own.")
    if change.move is None:
        raise InputError(f"--debug: game {change.game} has no changed decision to stop at.")
    section = [one for one in snapshot.sections if one.first_game <= change.game][-1]
    sitting = Sitting(Game(section, snapshot.seed, change.game))
    try:
        sitting.begin(plan, Watch())
        sitting.debug(change.move - 1)
    except (Exception, SystemExit) as error:
        traceback.print_exception(error)
        pdb.post_mortem(error.__traceback__)
