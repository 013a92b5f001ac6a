"""Imports an entry in this process, and describes the strategies that it holds."""

import inspect
import math
from typing import Any

from attrs import astuple, evolve

from commune.core.arena.loading import classes
from commune.core.arena.loading.entrants import Entrant
from commune.core.arena.loading.entries import Entry, Kind, Source
from commune.core.arena.playing.faults import own_traceback
from commune.core.game.strategy import Strategy, checked_parameters, parameters_of
from commune.core.inputs.errors import InputError
from commune.core.inputs.records import plain


def examine(entry: Entry) -> list[Entrant] | str:
    """The entrants, or why there are none."""
    try:
        found = classes.strategies_in(entry.source)
        return [_describe(entry, name, strategy) for name, strategy in found.items()]
    except InputError as error:
        return str(error)
    except BaseException as error:
        return f"could not be imported:\n{own_traceback(error)}"


def _describe(entry: Entry, class_name: str, strategy: type[Strategy]) -> Entrant:
    declared = parameters_of(strategy).values()
    ranges = {one.name: tuple(map(float, astuple(one.range))) for one in declared if one.range}
    return Entrant(
        label="",
        source=evolve(entry.source, class_name=class_name),
        parameters=plain(checked_parameters(strategy, entry.parameters)),
        defaults={one.name: _storable(one.default) for one in declared},
        ranges={name: ends for name, ends in ranges.items() if all(map(math.isfinite, ends))},
        decisions=classes.decisions_of(strategy),
        about=inspect.cleandoc(strategy.__doc__ or "").partition("\n")[0],
        source_hash=classes.source_hash(classes.source_files(entry.source, strategy)),
    )


def _storable(default: Any) -> Any:
    """JSON has no infinity."""
    is_finite = not isinstance(default, float) or math.isfinite(default)
    return plain(default) if is_finite else str(default)


def require_importable(source: Source, feature: str) -> None:
    """Refuses a class that only a fork of this process could find."""
    is_local = source.location == "__main__" or "<locals>" in (source.class_name or "")
    if source.kind is Kind.MODULE and is_local:
        raise InputError(
            f"{feature} needs a class that another process can import. Define it at the top of a "
            "file of its own, and enter that file."
        )
