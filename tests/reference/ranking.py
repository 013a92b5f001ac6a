"""Hand values as tuples, by trying every five cards and every meaning of every wild.

A high is `(category, rank, rank, ...)`: an index into `CATEGORIES`, then each different rank in
order of weight (a straight gives only its top card). The greater tuple wins.
A low has the same form with the ace as 1. The smaller tuple wins, as with points.
Jokers are always wild; `wild` is the letter of a wild rank, such as "2".
"""

from collections import Counter
from functools import cache
from itertools import combinations, combinations_with_replacement

from tests.reference.cards import ACE, RANKS, naturals, rank, run

CATEGORIES = (
    "high",
    "pair",
    "two-pair",
    "trips",
    "straight",
    "flush",
    "full-house",
    "quads",
    "straight-flush",
    "five",
)
GROUPS = {
    (): "high",
    (2,): "pair",
    (2, 2): "two-pair",
    (3,): "trips",
    (3, 2): "full-house",
    (4,): "quads",
    (5,): "five",
}
STRAIGHT_TOPS = {frozenset(run(top)): top for top in range(5, ACE + 1)}


def best_high(cards, wild=None):
    """The best high among any number of cards. Under five play short, with fewer kickers."""
    return max(high_of(hand, wild) for hand in combinations(cards, min(5, len(cards))))


def best_low(cards, wild=None, qualifier=None):
    """The best ace-to-five low, or None with under five cards or none within the qualifier."""
    lows = (low_of(hand, wild, qualifier) for hand in combinations(cards, 5))
    return min(filter(None, lows), default=None)


def points(cards):
    """Use and Lose's low, as `(sum,)`: an ace is 1, a face 10, any other card its pips."""
    return (sum(1 if rank(card) == ACE else min(rank(card), 10) for card in cards),)


def high_of(hand, wild=None):
    """The high made by all of at most five cards."""
    plain = naturals(hand, wild)
    suited = len({card[1] for card in plain}) <= 1
    return _high_with_wilds(tuple(sorted(map(rank, plain))), len(hand) - len(plain), suited)


def low_of(hand, wild=None, qualifier=None):
    """The low made by all of these cards, or None if they are not five or do not qualify."""
    if len(hand) != 5:
        return None
    ranks = sorted(1 if rank(card) == ACE else rank(card) for card in naturals(hand, wild))
    low = _low_with_wilds(tuple(ranks))
    unpaired = CATEGORIES[low[0]] == "high"
    return low if qualifier is None or (unpaired and low[1] <= qualifier) else None


def natural_high(ranks, suited):
    """The high of at most five ranks, none of them wild."""
    if len(set(ranks)) == 5:
        top = STRAIGHT_TOPS.get(frozenset(ranks))
        if top:
            return (CATEGORIES.index("straight-flush" if suited else "straight"), top)
        if suited:
            return (CATEGORIES.index("flush"), *sorted(ranks, reverse=True))
    return _by_groups(ranks)


def _by_groups(ranks):
    """The value of some ranks when straights and flushes do not count."""
    counts = Counter(ranks)
    by_weight = sorted(counts, key=lambda value: (counts[value], value), reverse=True)
    groups = tuple(counts[value] for value in by_weight if counts[value] > 1)
    return (CATEGORIES.index(GROUPS[groups]), *by_weight)


@cache
def _high_with_wilds(ranks, wilds, suited):
    meanings = combinations_with_replacement(RANKS, wilds)
    return max(natural_high(ranks + meaning, suited) for meaning in meanings)


@cache
def _low_with_wilds(ranks):
    missing = [value for value in range(1, ACE) if value not in ranks]
    return _by_groups([*ranks, *missing[: 5 - len(ranks)]])
