"""Finds the families of games: ours, and those that installed packages register."""

import pkgutil
import warnings
from collections.abc import Iterator
from functools import cache
from typing import Any

from commune.core.bluff.family import Bluff
from commune.core.game.family import Family
from commune.core.game.variant import Variant
from commune.core.inputs.errors import InputError
from commune.core.inputs.installed import registered
from commune.core.poker.family import Poker

ENTRY_POINT_GROUP = "commune.games"
BUILT_IN: tuple[Family[Any], ...] = (Bluff(), Poker())


@cache
def installed_families() -> tuple[Family[Any], ...]:
    """A package that is broken, or that takes a name in use, is left out with a warning."""
    found = list(BUILT_IN)
    for name, target in sorted(registered(ENTRY_POINT_GROUP)):
        try:
            family = pkgutil.resolve_name(target)()
            if any(one.name == family.name or one.games.keys() & family.games for one in found):
                raise InputError("another family has its name, or one of its games.")
            found.append(family)
        except Exception as error:
            warnings.warn(f"The family {name} is left out: {error!r}", stacklevel=1)
    return tuple(found[len(BUILT_IN) :])


def families() -> Iterator[Family[Any]]:
    """Ours come first, so that a search which ends among them looks at no package."""
    yield from BUILT_IN
    yield from installed_families()


def family_of(variant: Variant) -> Family[Any]:
    for family in families():
        if family.name == variant.family:
            return family
    raise InputError(
        f'{variant.name}: no installed package registers "{variant.family}" in {ENTRY_POINT_GROUP}.'
    )


@cache
def decision_names() -> tuple[str, ...]:
    """The strategy methods of every game."""
    records = [record for family in families() for record in family.games.values()]
    return tuple(dict.fromkeys(name for record in records for name in record.decisions))
