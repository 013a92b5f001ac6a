"""Imports a source and finds its strategies. This runs a user's code, so workers call it."""

import importlib
import random
import sys
from functools import reduce
from pathlib import Path
from types import ModuleType

from commune.core.arena.bots.entries import LIVE_CLASSES, Kind, Source
from commune.core.arena.bots.names import target_of
from commune.core.arena.bots.neighbours import import_file
from commune.core.arena.bots.revisions import file_at
from commune.core.families import decision_names
from commune.core.game.strategy import Strategy
from commune.core.inputs.errors import InputError, unknown


def file_of(source: Source) -> Path:
    path = Path(source.location)
    return path if source.revision is None else file_at(path, source.revision)


def _import(source: Source) -> tuple[ModuleType, str | None]:
    random.seed(0)  # What a module draws as it is imported must be the same in every worker.
    if source.kind is Kind.FILE:
        return import_file(file_of(source)), source.class_name
    if source.kind is Kind.NAME:
        module, _, class_name = target_of(source.location).partition(":")
        return importlib.import_module(module), class_name or source.class_name
    if source.folder is not None and source.folder not in sys.path:
        sys.path.append(source.folder)
    return importlib.import_module(source.location), source.class_name


def decisions_of(strategy: type) -> tuple[str, ...]:
    return tuple(name for name in decision_names() if callable(getattr(strategy, name, None)))


def strategies_in(source: Source) -> dict[str, type[Strategy]]:
    """The class that the source names, or else all that it defines and that play something."""
    if live := LIVE_CLASSES.get((source.location, source.class_name or "")):
        return {str(source.class_name): live}
    module, class_name = _import(source)
    if class_name is not None:
        return {class_name: _named(module, class_name)}
    own = {
        name: value
        for name, value in vars(module).items()
        if isinstance(value, type) and value.__module__ == module.__name__
        if name == value.__name__ and not name.startswith("_")
    }
    found = {name: value for name, value in own.items() if _is_strategy(value) and _decides(value)}
    for name, value in own.items() if not found else ():
        _refuse_near_miss(name, value)
    return found


def _decides(candidate: type) -> bool:
    return bool(set(decisions_of(candidate)) - set(decisions_of(Strategy)))


def _refuse_near_miss(name: str, candidate: type) -> None:
    """Taking such a file for a helper would drop an entrant without a word."""
    if _is_strategy(candidate):
        raise InputError(
            f"holds no strategy: {name} defines none of {', '.join(decision_names())}."
        )
    if set(decisions_of(candidate)) - {"draw"}:  # Many a helper draws something.
        raise InputError(f"holds no strategy: {name} must subclass commune.core.Strategy.")


def _is_strategy(value: object) -> bool:
    return isinstance(value, type) and issubclass(value, Strategy) and value is not Strategy


def _named(module: ModuleType, class_name: str) -> type[Strategy]:
    try:
        found = reduce(getattr, class_name.split("."), module)
    except AttributeError:
        known = [name for name, value in vars(module).items() if _is_strategy(value)]
        raise unknown("class", class_name, known) from None
    if not _is_strategy(found):
        raise InputError(f"{class_name} is not a subclass of commune.core.Strategy.")
    return found  # type: ignore[return-value]


def load_class(source: Source) -> type[Strategy]:
    """The class of a source that names one, as every entrant's does."""
    (strategy,) = strategies_in(source).values()
    return strategy
