"""Imports a source and finds its strategies. This runs a user's code, so workers call it."""

import importlib
import inspect
import random
import sys
from collections.abc import Mapping
from functools import reduce
from pathlib import Path
from types import ModuleType

from commune.core.arena.bots.local.revision_context import StrategyInContext, revision_context
from commune.core.arena.bots.seats.seat import LocalBot
from commune.core.arena.bots.sources.dialects import adapted_strategies
from commune.core.arena.bots.sources.entries import LIVE_CLASSES, Kind, Source, file_of
from commune.core.arena.bots.sources.names import target_of
from commune.core.arena.bots.tracing.importer import bound_names, import_file
from commune.core.arena.bots.tracing.reads import READS
from commune.core.cards.stream import Key
from commune.core.families import decision_names
from commune.core.game.strategies.strategy import Strategy
from commune.core.game.variant import Variant
from commune.core.inputs.errors import InputError, unknown


def _import(source: Source) -> tuple[ModuleType, str | None]:
    if not source.is_bundled:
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
    """The class that the source names, or else all that it makes and that play something."""
    if not source.is_bundled:
        READS.listen()
    if source.revision is None and (
        live := LIVE_CLASSES.get((source.location, source.class_name or ""))
    ):
        return {str(source.class_name): live}
    if source.dialect is not None:
        random.seed(0)
        return adapted_strategies(source, file_of(source) if source.kind is Kind.FILE else Path())
    module, class_name = _import(source)
    if class_name is not None:
        return {class_name: _named(module, class_name)}
    made = _classes_made_in(module)
    made = {name: value for name, value in made.items() if not inspect.isabstract(value)}
    found = {name: value for name, value in made.items() if _is_strategy(value) and _decides(value)}
    if public := {name: value for name, value in found.items() if not name.startswith("_")}:
        return public
    for name in found:
        raise InputError(f"holds no strategy: {name} is private. Name it, or drop its underscore.")
    for name, value in made.items():
        _refuse_near_miss(name, value)
    return {}


def _classes_made_in(module: ModuleType) -> dict[str, type]:
    """By a class statement, a decorator or a factory. A class with several names gets its own."""
    file = Path(module.__file__ or "")
    imported = bound_names(file)[1] if file.suffix.lower() == ".py" else set()
    names: dict[type, str] = {}
    for name, value in vars(module).items():
        if isinstance(value, type) and name not in imported:
            home = sys.modules.get(value.__module__)
            is_theirs = home is not module and any(
                value is one for one in vars(home or type).values()
            )
            if not is_theirs and (value not in names or name == value.__name__):
                names[value] = name
    return {name: value for value, name in names.items()}


def sole_strategies(source: Source) -> dict[str, type[Strategy]]:
    """For a source that was named alone: those that it spells out, or else makes or re-exports."""
    found = strategies_in(source)
    if source.class_name is not None or source.dialect or source.kind is not Kind.FILE:
        return found
    defined = bound_names(file_of(source))[0]
    offered = {
        name: value
        for name, value in vars(_import(source)[0]).items()
        if _is_strategy(value) and _decides(value) and not value.__module__.startswith("commune.")
    }
    return {name: found[name] for name in found if name in defined} or found or offered


def _decides(candidate: type) -> bool:
    return bool(set(decisions_of(candidate)) - set(decisions_of(Strategy)))


def _refuse_near_miss(name: str, candidate: type) -> None:
    """Taking such a file for a helper would drop an entrant without a word."""
    if name.startswith("_"):
        return
    if _is_strategy(candidate):
        raise InputError(
            f"holds no strategy: {name} defines none of {', '.join(decision_names())}."
        )
    if set(decisions_of(candidate)) - {"draw", "discard"}:  # Many a helper does those.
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


def local_bot(
    entrant: int, source: Source, parameters: Mapping[str, object], *, is_alone: bool = False
) -> LocalBot:
    """Changes into the bot's folder once, and not for each call, if it is the only bot here."""
    if is_alone and source.own_folder is not None:
        revision_context(source).__enter__()
    elif source.checkout is not None:
        return _RevisionBot(entrant, source, parameters)
    return LocalBot(entrant, load_class(source), parameters)


class _RevisionBot(LocalBot):
    def __init__(self, entrant: int, source: Source, parameters: Mapping[str, object]) -> None:
        self._context = revision_context(source)
        with self._context:
            super().__init__(entrant, load_class(source), parameters)

    def new_strategy(self, variant: Variant, seat: int, key: Key) -> object:
        with self._context:
            return StrategyInContext(super().new_strategy(variant, seat, key), self._context)
