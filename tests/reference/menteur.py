"""Menteur: every bid, whether a five-card hand makes it true, and the odds of that."""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import combinations, combinations_with_replacement, permutations

from tests.reference.bluff import COPIES
from tests.reference.cards import RANK_OF, RANKS, bid_text, deck, naturals, rank, without
from tests.reference.ranking import CATEGORIES, STRAIGHT_TOPS, high_of, natural_high


@dataclass(frozen=True, kw_only=True)
class MenteurRules:
    """Menteur's options, named as in `--rule`."""

    kickers: bool = True
    truth: str = "contains"  # or "at-least"
    penalty_limit: int = 5


@cache
def levels(rules):
    """Every bid's text and its level, counted from 0, lowest first. No two share a level."""
    bids = set()
    for ranks in combinations_with_replacement(RANKS, 5):
        for suited in (False, True):
            category, *named = natural_high(ranks, suited)
            if not rules.kickers:
                named = named[: 2 if CATEGORIES[category] in ("two-pair", "full-house") else 1]
            bids.update((category, *named[:length]) for length in range(len(named) + 1))
    return {bid_text(CATEGORIES[bid[0]], bid[1:]): level for level, bid in enumerate(sorted(bids))}


def is_true(bid, hand, rules):
    """Whether five cards make the bid true under `rules.truth`."""
    return {"contains": contains, "at-least": at_least}[rules.truth](bid, hand)


def at_least(bid, hand):
    """Whether the hand's best reading ranks at or above the bid."""
    category, named = _read(bid)
    return high_of(hand) >= (CATEGORIES.index(category), *named)


def contains(bid, hand):
    """Whether the jokers can be given ranks that put the bid's shape and named cards in the hand.

    Only a flush's named ranks must be its highest. So A A K K 3 contains `two-pair K`, just as
    A K 9 5 3 contains `high K`.
    """
    plain = naturals(hand)
    suited = len({card[1] for card in plain}) == 1
    return _contains(bid, tuple(sorted(map(rank, plain))), suited)


def odds(bid, kept, rules, gone=()):
    """The chance that the bid is true of `kept` filled up to five cards, none of them in `gone`.

    It tries every draw, so keep two cards or more.
    """
    draws = list(combinations(without(deck(jokers=2), [*kept, *gone]), 5 - len(kept)))
    return Fraction(sum(is_true(bid, [*kept, *draw], rules) for draw in draws), len(draws))


@cache
def _read(bid):
    category, *words = bid.split()
    return category, tuple(RANK_OF[word] for word in words)


@cache
def _contains(bid, ranks, suited):
    category, named = _read(bid)
    if "flush" in category and not suited:
        return False
    meanings = combinations_with_replacement(RANKS, 5 - len(ranks))
    return any(_shows(category, named, ranks + meaning) for meaning in meanings)


def _shows(category, named, ranks):
    """Whether five natural ranks hold the category's shape with the named ranks in it."""
    if category in ("straight", "straight-flush"):
        top = STRAIGHT_TOPS.get(frozenset(ranks))
        return top is not None and named in ((), (top,))
    if category == "flush":
        return len(set(ranks)) == 5 and tuple(sorted(ranks, reverse=True)[: len(named)]) == named
    kickers = max(0, len(named) - len(COPIES[category]))
    sizes = COPIES[category] + (1,) * kickers
    held = Counter(ranks)
    unnamed = [value for value in held if value not in named]
    return any(
        all(held[value] >= size for value, size in zip(named + others, sizes, strict=True))
        for others in permutations(unnamed, len(sizes) - len(named))
    )
