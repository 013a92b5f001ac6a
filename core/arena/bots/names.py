"""Strategies that go by a name: the bundled ones, and those that installed packages register."""

import pkgutil
from functools import cache
from importlib import resources

from commune.core.inputs.errors import look_up, loosely

ENTRY_POINT_GROUP = "commune.strategies"
# Users had these names before the bundled strategies did, so their folders and packages keep them.
YIELDING = {"expert"}


@cache
def bundled() -> dict[str, str]:
    """Each name, and the module that holds the strategy."""
    modules = pkgutil.iter_modules([str(resources.files("commune.strategies"))])
    return {module.name: f"commune.strategies.{module.name}" for module in modules}


@cache
def _installed() -> dict[str, str]:
    from importlib.metadata import entry_points  # Slow to import, and seldom needed.

    return {point.name: point.value for point in entry_points(group=ENTRY_POINT_GROUP)}


def _is_installed(name: str) -> bool:
    return loosely(name) in map(loosely, _installed())


def is_bundled(name: str) -> bool:
    """Whether the name means a bundled strategy on this machine."""
    return name in bundled() and not (name in YIELDING and _is_installed(name))


@cache
def known_names() -> dict[str, str]:
    """Each name, and its `module` or `module:Class`."""
    ours = {name: module for name, module in bundled().items() if is_bundled(name)}
    return dict(sorted((_installed() | ours).items()))


def hides_folder(name: str) -> bool:
    """Whether the name means a strategy even where a folder is called that."""
    return loosely(name) in bundled().keys() - YIELDING or _is_installed(name)


def proper_name(name: str) -> str:
    if is_bundled(name):
        return name
    return look_up("strategy", name, {known: known for known in known_names()})


def target_of(name: str) -> str:
    return bundled()[name] if is_bundled(name) else known_names()[proper_name(name)]
