"""Strategies that go by a name: the bundled ones, and those that installed packages register."""

import pkgutil
from functools import cache
from importlib import resources
from pathlib import Path

from commune.core.inputs.errors import InputError, look_up, loosely
from commune.core.inputs.installed import registered

ENTRY_POINT_GROUP = "commune.strategies"


@cache
def bundled() -> dict[str, str]:
    """Each name, and the module that holds the strategy."""
    modules = pkgutil.iter_modules([str(resources.files("commune.strategies"))])
    return {module.name: f"commune.strategies.{module.name}" for module in modules}


@cache
def _installed() -> dict[str, str]:
    return dict(registered(ENTRY_POINT_GROUP))


def is_bundled(name: str) -> bool:
    return name in bundled()


@cache
def known_names() -> dict[str, str]:
    """Each name, and its `module` or `module:Class`."""
    return dict(sorted((_installed() | bundled()).items()))


def means_a_name(text: str, folder: Path) -> bool:
    """Whether the text is a strategy's name. It is refused if it could also be something else."""
    ours = [f"{at}:{name.title()}" for name, at in bundled().items() if name == loosely(text)]
    installed = [at for name, at in _installed().items() if loosely(name) == loosely(text)]
    meanings = [*ours, *installed]
    if meanings and any((folder / text).glob("**/*.py")):
        meanings.append(f"./{text}")
    if len(meanings) > 1:
        raise InputError(f'"{text}" means more than one strategy. Write {" or ".join(meanings)}.')
    return bool(meanings)


def proper_name(name: str) -> str:
    if is_bundled(name):
        return name
    return look_up("strategy", name, {known: known for known in known_names()})


def target_of(name: str) -> str:
    return bundled()[name] if is_bundled(name) else known_names()[proper_name(name)]
