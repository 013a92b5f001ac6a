"""The antes, blinds and bet limits of one hand."""

import re
from collections.abc import Iterable
from enum import Enum
from typing import NamedTuple

from attrs import astuple, frozen

from commune.core.inputs.errors import InputError


class Limit(Enum):
    NONE = "none"
    POT = "pot"
    FIXED = "fixed"
    SPREAD = "spread"


@frozen(kw_only=True, cache_hash=True)
class Stakes:
    """The forced bets, 0 where there are none, and the least and most that a raise may add.

    The late sizes hold in the rounds from `rules.first_late_round` on.
    No-limit and pot-limit games have no `max_bet`.
    """

    ante: int
    small_blind: int
    big_blind: int
    min_bet: int
    max_bet: int | None
    late_min_bet: int
    late_max_bet: int | None

    @property
    def unit(self) -> int:
        """The big blind, or the ante in a game without blinds."""
        return self.big_blind or self.ante

    def __str__(self) -> str:
        parts = [f"ante {self.ante}"] if self.ante else []
        if self.big_blind:
            parts.append(f"blinds {self.small_blind}/{self.big_blind}")
        return ", ".join(parts)


class Level(NamedTuple):
    small_blind: int
    big_blind: int
    ante: int = 0

    def __str__(self) -> str:
        return "/".join(map(str, self if self.ante else self[:2]))


def read_level(text: str) -> Level:
    if not re.fullmatch(r"[0-9]{1,12}( ?/ ?[0-9]{1,12}){1,2}", text):
        raise InputError(
            'a level is the small blind, the big blind and any ante, such as "10/20" or '
            f'"25/50/5", not "{text[:40]}".'
        )
    return Level(*map(int, text.split("/")))


def levels_in(given: Iterable[object]) -> tuple[str, ...]:
    """Each is text or a list. On the command line, commas part them, and "none" is no level."""
    texts = ("/".join(map(str, one)) if isinstance(one, list | tuple) else one for one in given)
    parts = (part.strip("[]\"' ") for text in texts for part in str(text).split(","))
    return tuple(str(read_level(part)) for part in parts if part and part.lower() != "none")


def multiplied(stakes: Stakes, factor: float, most: int) -> Stakes:
    """Every amount times `factor`, to the nearest chip (halves go up) and at most `most`."""
    amounts = [chips and min(int(chips * factor + 0.5), most) for chips in astuple(stakes)]
    return Stakes(**dict(zip(_AMOUNTS, amounts, strict=True)))


_AMOUNTS = tuple(field.name for field in Stakes.__attrs_attrs__)
