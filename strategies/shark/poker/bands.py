"""A scale of hand strength that serves every variant, cut into bands.

Picture a finished hand's rank as a standard normal score. The cards face up so far settle a part
of its variance, and the cards to come add the rest. That part is all that the picture needs to
know of a variant and a round. A range is a weight for each band of the score so far.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from math import erf, sqrt
from operator import mul
from statistics import NormalDist
from typing import Any

ByBand = Sequence[float]

NORMAL = NormalDist()

# The bands reach further up than down, since the big pots are played by the best hands.
SCORES = (-1.7, -1.0, -0.55, -0.15, 0.2, 0.55, 0.9, 1.25, 1.6, 2.0, 2.5)
_EDGES = (0, *(NORMAL.cdf((lower + upper) / 2) for lower, upper in pairwise(SCORES)), 1)
ANY_HAND = tuple(upper - lower for lower, upper in pairwise(_EDGES))

# These three are fitted to how widely equity varies in each round of the built-in variants.
SETTLED_BY_HOLE = 0.11
LATE_CARDS_MATTER = 1.6
LEFT_BY_LAST_CARD = {"last": 0.4, "cross": 0.65, "grid": 0.75}  # It is wild, or on every line.

# How closely each side of a split hand follows its overall strength. With a qualifier the
# high hand often takes both halves, which ties them closer.
SIDE_LOADING = 0.66
QUALIFIED_LOADING = 0.87


def chance_above(margin: float, spread: float) -> float:
    """The chance that a lead of `margin` survives normal noise of that spread."""
    return 0.5 + 0.5 * erf(margin / spread * 0.7071)


def score_of(chance: float) -> float:
    return NORMAL.inv_cdf(min(max(chance, 0.002), 0.998))


def weighted(weights: ByBand, values: ByBand) -> float:
    total: float = sum(map(mul, weights, values))
    return total


def narrowed(weights: ByBand, chances: ByBand) -> list[float]:
    """The part of a range that does something, given each band's chance of doing it."""
    return list(map(mul, weights, chances))


@lru_cache(maxsize=64)
def settled_by_round(rules: Any) -> tuple[float, ...]:
    """For each betting round, the part of a hand's final strength that is already known."""
    damping = LEFT_BY_LAST_CARD.get(rules.wild.value) or LEFT_BY_LAST_CARD.get(rules.layout.value)
    parts = []
    for betting_round in range(rules.rounds):
        turned = sum(rules.reveal[: betting_round + 1])
        if turned == rules.centre_size:
            parts.append(1.0)
        else:
            by_centre = (turned / rules.centre_size) ** LATE_CARDS_MATTER * (damping or 1)
            parts.append(SETTLED_BY_HOLE + (1 - SETTLED_BY_HOLE) * by_centre)
    return tuple(parts)


def loading_of(rules: Any) -> float:
    """How closely the strength that wins each half of the pot follows a hand's overall strength."""
    if rules.split.value == "none":
        return 1.0
    return QUALIFIED_LOADING if rules.qualifier else SIDE_LOADING


def crowding(settled: float) -> float:
    """The power to which a chance against each further opponent counts.

    With cards to come it is under 1, since a card that beats one of them may well beat them all.
    """
    return 0.55 + 0.45 * settled


@lru_cache(maxsize=1024)
def apparent_equities(settled: float, loading: float, opponents: int) -> ByBand:
    """What a hand in each band looks worth to its holder: its share against random hands."""
    known = settled * loading**2
    power = 1 + crowding(settled) * (opponents - 1)
    return tuple(chance_above(sqrt(known) * score, sqrt(2 - known)) ** power for score in SCORES)


def after_new_cards(weights: ByBand, was_settled: float, settled: float) -> list[float]:
    """Most cards leave a hand where it stood. The rest make it a new hand altogether."""
    kept = sqrt(was_settled / settled)
    return [kept * old + (1 - kept) * new for old, new in zip(weights, ANY_HAND, strict=True)]
