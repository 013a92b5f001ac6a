"""Which release this is, and whether its compiled modules are in use."""

from functools import cache
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path


@cache
def version() -> str:
    from importlib import metadata  # Slow to import, and seldom needed.

    return metadata.version("commune-arena")


def is_compiled() -> bool:
    """Every module with C declarations has a built form beside it."""
    declared = Path(__file__).parent.rglob("*.pxd")
    built = [any(path.with_suffix(end).exists() for end in EXTENSION_SUFFIXES) for path in declared]
    return bool(built) and all(built)
