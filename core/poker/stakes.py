"""The antes, blinds and bet limits of one hand."""

from enum import Enum

from attrs import astuple, frozen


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


def multiplied(stakes: Stakes, factor: float, most: int) -> Stakes:
    """Every amount times `factor`, to the nearest chip (halves go up) and at most `most`."""
    amounts = [chips and min(int(chips * factor + 0.5), most) for chips in astuple(stakes)]
    return Stakes(**dict(zip(_AMOUNTS, amounts, strict=True)))


_AMOUNTS = tuple(field.name for field in Stakes.__attrs_attrs__)
