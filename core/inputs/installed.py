"""The entry points of installed packages, which are read once for all their groups."""

from functools import cache
from typing import Any


def registered(group: str) -> list[tuple[str, str]]:
    """Each name, and its `module` or `module:attribute`."""
    return [(point.name, point.value) for point in _entry_points().select(group=group)]


@cache
def _entry_points() -> Any:
    from importlib.metadata import entry_points  # Slow to import, and seldom needed.

    return entry_points()
