"""Strategies that go by a name: the bundled ones, and those that installed packages register."""

import pkgutil
from functools import cache
from importlib import resources

from commune.core.inputs.errors import look_up, loosely

ENTRY_POINT_GROUP = "commune.strategies"


@cache
def bundled() -> dict[str, str]:
    """Each name, and the module that holds the strategy."""
    modules = pkgutil.iter_modules([str(resources.files("commune.strategies"))])
    return {module.name: f"commune.strategies.{module.name}" for module in modules}


@cache
def known_names() -> dict[str, str]:
    """Each name, and its `module` or `module:Class`. A package cannot replace a bundled name."""
    from importlib.metadata import entry_points  # Slow to import, and seldom needed.

    installed = {point.name: point.value for point in entry_points(group=ENTRY_POINT_GROUP)}
    return dict(sorted((installed | bundled()).items()))


def is_known_name(name: str) -> bool:
    return name in bundled() or loosely(name) in map(loosely, known_names())


def proper_name(name: str) -> str:
    if name in bundled():
        return name
    return look_up("strategy", name, {known: known for known in known_names()})


def target_of(name: str) -> str:
    return bundled().get(name) or known_names()[proper_name(name)]
