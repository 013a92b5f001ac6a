"""Which release this is, and whether its compiled modules are in use."""

import os
from functools import cache
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path


@cache
def version() -> str:
    from importlib import metadata  # Slow to import, and seldom needed.

    return metadata.version("commune-arena")


@cache
def is_compiled() -> bool:
    """Every module with C declarations has a built form beside it."""
    built = []
    for _, folders, files in os.walk(Path(__file__).parent):  # Every command waits for this.
        folders[:] = [name for name in folders if name != "__pycache__"]
        stems = [name.removesuffix(".pxd") for name in files if name.endswith(".pxd")]
        built += [any(stem + end in files for end in EXTENSION_SUFFIXES) for stem in stems]
    return bool(built) and all(built)
