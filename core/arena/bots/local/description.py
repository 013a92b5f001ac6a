"""Imports an entry in this process, and describes the strategies that it holds."""

import inspect
import math
import os
import typing
from enum import Enum

from attrs import evolve

from commune.core.arena.bots.entrants import Declared, Entrant
from commune.core.arena.bots.local.classes import decisions_of, sole_strategies, strategies_in
from commune.core.arena.bots.local.fingerprints import class_fingerprint, file_fingerprint
from commune.core.arena.bots.local.revision_context import revision_context
from commune.core.arena.bots.seats.preloading import preload
from commune.core.arena.bots.sources.dialects import adapter_of
from commune.core.arena.bots.sources.entries import Entry, Kind, file_of
from commune.core.arena.bots.tracing.reads import READS
from commune.core.arena.faults import own_traceback
from commune.core.arena.process.sandbox import INSIDE
from commune.core.families import decision_names
from commune.core.game.strategies.strategy import (
    Parameter,
    Strategy,
    checked_parameters,
    parameters_of,
)
from commune.core.inputs.errors import InputError
from commune.core.inputs.records import plain

JOBS_STARTED: list[bool] = []  # By the import that is being probed, which then lacks a main guard.


def describe_entry(entry: Entry, *, is_in_folder: bool) -> list[Entrant] | str:
    """The entrants, or why there are none."""
    try:
        source, JOBS_STARTED[:] = entry.source, []
        with revision_context(source):
            if source.dialect == "pokerbots" and INSIDE not in os.environ:  # Or it has been built.
                adapter_of(source).build(file_of(source))
            found = (strategies_in if is_in_folder else sole_strategies)(source)
            entrants = [_describe(entry, *one) for one in found.items()]
            starts_a_job = bool(JOBS_STARTED)
            for strategy in found.values():
                _try_preloading(strategy, entry)
        if source.kind is Kind.FILE:
            entrants = [evolve(one, fingerprint=file_fingerprint(source)) for one in entrants]
        reads = READS.take().get(0, {})
        READS.forget()
        return [evolve(one, reads=reads, starts_a_job=starts_a_job) for one in entrants]
    except InputError as error:
        return str(error)
    except BaseException as error:
        return f"could not be imported:\n{own_traceback(error)}"


def describe_bundled(entry: Entry) -> list[Entrant]:
    """This runs no code of a user's, so any process may call it."""
    return [_describe(entry, *one) for one in strategies_in(entry.source).items()]


def _try_preloading(strategy: type[Strategy], entry: Entry) -> None:
    given = checked_parameters(strategy, entry.parameters)
    try:
        preload(strategy, given)
    except Exception as error:
        raise InputError(
            f"could not be loaded: a @preloaded method of {strategy.__name__} failed.\n"
            f"{own_traceback(error)}"
        ) from None


def _describe(entry: Entry, class_name: str, strategy: type[Strategy]) -> Entrant:
    return Entrant(
        label="",
        source=evolve(entry.source, class_name=class_name),
        parameters=plain(checked_parameters(strategy, entry.parameters)),
        declared=tuple(_declared(one, strategy) for one in parameters_of(strategy).values()),
        decisions=decisions_of(strategy),
        about=inspect.cleandoc(strategy.__doc__ or "").partition("\n")[0],
        fingerprint="" if entry.source.kind is Kind.FILE else class_fingerprint(strategy),
    )


def _declared(parameter: Parameter, strategy: type[Strategy]) -> Declared:
    """JSON has no infinity."""
    name, default, limits = parameter.name, parameter.default, parameter.range
    hints = (parameter.hint, *typing.get_args(parameter.hint))  # Also those of `float | None`.
    owner = next(one for one in strategy.__mro__ if name in inspect.get_annotations(one))
    is_finite = not isinstance(default, float) or math.isfinite(default)
    return Declared(
        name=name,
        default=plain(default) if is_finite else str(default),
        kind="float" if float in hints else "integer" if int in hints else "choice",
        low=float(limits.low) if limits and math.isfinite(limits.low) else None,
        high=float(limits.high) if limits and math.isfinite(limits.high) else None,
        choices=_choices(parameter.hint),
        decisions=tuple(
            decision
            for decision in decision_names()
            if getattr(owner, decision, None) not in (None, getattr(Strategy, decision, None))
        ),
    )


def _choices(hint: object) -> tuple[object, ...]:
    if hint is bool:
        return False, True
    if hint is type(None):
        return (None,)
    if typing.get_origin(hint) is typing.Literal:
        return tuple(map(plain, typing.get_args(hint)))
    if isinstance(hint, type) and issubclass(hint, Enum):
        return tuple(member.value for member in hint)
    return tuple(choice for part in typing.get_args(hint) for choice in _choices(part))
