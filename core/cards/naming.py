"""Puts the value of a high or low hand into words."""

from enum import IntEnum

from commune.core.cards.card import rank_letter
from commune.core.cards.ranking import category_of

BEST_LOW = 0x40000000
RANK_WORDS = (
    *("two", "three", "four", "five", "six", "seven", "eight"),
    *("nine", "ten", "jack", "queen", "king", "ace"),
)


class Category(IntEnum):
    """The kinds of poker hand, from the weakest."""

    HIGH_CARD = 0
    PAIR = 1
    TWO_PAIR = 2
    THREE_OF_A_KIND = 3
    STRAIGHT = 4
    FLUSH = 5
    FULL_HOUSE = 6
    FOUR_OF_A_KIND = 7
    STRAIGHT_FLUSH = 8
    FIVE_OF_A_KIND = 9

    def __str__(self) -> str:
        return self.name.lower().replace("_", " ")


CATEGORIES = tuple(Category)
STRAIGHTS = (Category.STRAIGHT, Category.STRAIGHT_FLUSH)
# How many cards each naming rank stands for, and each lesser one. Otherwise it is one.
COPIES = {
    Category.PAIR: (2, 1),
    Category.TWO_PAIR: (2, 1),
    Category.THREE_OF_A_KIND: (3, 1),
    Category.FULL_HOUSE: (3, 2),
    Category.FOUR_OF_A_KIND: (4, 1),
    Category.FIVE_OF_A_KIND: (5, 1),
}
NAMES = {
    Category.HIGH_CARD: "{top} high",
    Category.PAIR: "pair of {first}",
    Category.TWO_PAIR: "{first} and {second}",
    Category.THREE_OF_A_KIND: "three {first}",
    Category.STRAIGHT: "{top}-high straight",
    Category.FLUSH: "{top}-high flush",
    Category.FULL_HOUSE: "{first} full of {second}",
    Category.FOUR_OF_A_KIND: "four {first}",
    Category.STRAIGHT_FLUSH: "{top}-high straight flush",
    Category.FIVE_OF_A_KIND: "five {first}",
}


def high_category(value: int) -> Category:
    return CATEGORIES[category_of(value)]


def high_ranks(value: int) -> tuple[int, ...]:
    """The rank of each card of a high hand, in order of weight. The ace is always 14."""
    category = high_category(value)
    major, minor = _ranks_in(value >> 13), _ranks_in(value)
    if category is Category.FLUSH:
        return tuple(minor)
    if category in STRAIGHTS:
        return tuple(rank if rank > 1 else 14 for rank in range(major[0], major[0] - 5, -1))
    groups = zip((major, minor), COPIES.get(category, (1, 1)), strict=True)
    return tuple(rank for ranks, copies in groups for rank in ranks for _ in range(copies))


def low_ranks(value: int) -> tuple[int, ...]:
    """The rank of each card of an ace-to-five low, in order of weight. The ace is always 14."""
    # A low is laid out as a high hand is, but with each rank one place up and the ace first.
    return tuple(rank - 1 if rank > 2 else 14 for rank in high_ranks(BEST_LOW - value))


def high_name(value: int) -> str:
    """Such as "eights and sevens" or "queen-high flush"."""
    ranks = high_ranks(value)
    if not ranks:
        return "no cards"
    second = next((rank for rank in ranks if rank != ranks[0]), ranks[0])
    return NAMES[high_category(value)].format(
        top=RANK_WORDS[ranks[0] - 2], first=_plural(ranks[0]), second=_plural(second)
    )


def low_name(value: int) -> str:
    """Such as "7-5-4-2-A"."""
    return "-".join(map(rank_letter, low_ranks(value))) if value else "no low"


def points_name(value: int) -> str:
    points = BEST_LOW - value
    return "1 point" if points == 1 else f"{points} points"


def _ranks_in(bits: int) -> list[int]:
    return [rank for rank in range(14, 1, -1) if bits >> (rank - 2) & 1]


def _plural(rank: int) -> str:
    return "sixes" if rank == 6 else f"{RANK_WORDS[rank - 2]}s"
