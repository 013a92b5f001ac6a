"""The games of a mixed variant, each as it is played at that table."""

from collections.abc import Callable
from typing import Any

from attrs import evolve

from commune.core.inputs.errors import InputError, located

FINDER: list[Callable[[str], Any]] = []  # `variants.py`, which sits above us, puts its own here.
OF_THE_TABLE = ("stack", "stacks", "mode", "growth", "level_hands", "max_hands", "hands")
IN_CHIPS = ("ante", "min_bet", "max_bet", "late_max_bet")


def games_of(mix: Any) -> tuple[Any, ...]:
    with located("rotation"):
        return tuple(_at_table(FINDER[0](name), mix) for name in mix.rotation)


def _at_table(game: Any, mix: Any) -> Any:
    """Its stakes bear the same ratio to the starting stack as when it is played alone."""
    if game.family != mix.family or game.rotation:
        raise InputError(f"{game.name} is not a single game of poker.")

    def scaled(chips: int | None) -> int | None:
        return chips and max(1, round(chips * mix.stack / game.stack))

    table = {name: getattr(mix, name) for name in OF_THE_TABLE}
    stakes = {name: scaled(getattr(game, name)) for name in IN_CHIPS}
    return evolve(game, **table, **stakes, blinds=tuple(map(scaled, game.blinds)))
