"""Brings a strategy back to one decision of a stored game, in this process, under the debugger."""

import pdb
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from commune.core.arena.loading.admission import readmit
from commune.core.arena.loading.entries import Kind
from commune.core.arena.playing.faults import FaultKind
from commune.core.arena.playing.players import LocalPlayer
from commune.core.arena.results.playback import Playback, Step
from commune.core.arena.storage.reader import StoredRun
from commune.core.inputs.errors import InputError


def debug(run: StoredRun, make_playback: Callable[[], Playback], number: int | None) -> None:
    """Stops at the start of move `number`, or without one at the game's first fault."""
    playback = make_playback()
    fault = None
    if number is None:
        if not playback.faults:
            raise InputError(f"game {playback.game} has no fault. Name a move, as in --debug 12.")
        fault = playback.faults[0]
        number, seat = fault.step + 1, fault.seat
    else:
        steps = [event for event in make_playback().events() if isinstance(event, Step)]
        if not 1 <= number <= len(steps):
            raise InputError(f"game {playback.game} has moves 1 to {len(steps)}, not {number}.")
        seat = steps[number - 1].seat
    entrant = run.plan.entrants[playback.lineup[seat]]
    if entrant.source.kind is Kind.EXEC:
        raise InputError(f"{entrant.label} is another program, which this debugger cannot enter.")
    readmit([entrant], run.plan.limits)
    raised = fault is not None and fault.kind in (FaultKind.EXCEPTION, FaultKind.EXIT)
    try:
        _play_up_to(playback, LocalPlayer(entrant), seat, number, _call if raised else pdb.runcall)
    except (Exception, SystemExit) as error:
        traceback.print_exception(error)
        pdb.post_mortem(error.__traceback__)


def _call(method: Callable[..., object], *arguments: Any) -> object:
    return method(*arguments)


def _play_up_to(
    playback: Playback, player: LocalPlayer, seat: int, number: int, enter: Callable[..., Any]
) -> None:
    """The strategy makes its earlier decisions again, so that its state and `rng` are as then."""
    engine, variant = playback.engine, playback.setting.variant
    sitting = (variant, seat, playback.deal.seat_keys[seat])
    ends_at_once = number == 1 and engine.actor != seat  # So the fault was in `__init__`.
    bot = enter(player.sit, *sitting) if ends_at_once else player.sit(*sitting)
    for event in playback.events():
        if not isinstance(event, Step):
            bot.hand_ended(event)
        elif engine.actor == seat and (event.decision or event.number == number):
            method = getattr(bot, variant.decisions[engine.decision])
            if event.number == number:
                enter(method, engine.view())
            else:
                with suppress(Exception):  # It raised then too, and a passive move was played.
                    method(engine.view())
        if isinstance(event, Step) and event.number == number:
            return
