"""Commune and Liars Cards: every bid, whether a pool makes it true, and the odds of that."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import combinations, permutations, product
from math import comb, prod

from tests.reference.cards import ACE, RANK_OF, SUITS, bid_text, deck, naturals, rank, run, without

# How many cards of each named rank a bid asks for.
COPIES = {
    "high": (1,),
    "pair": (2,),
    "two-pair": (2, 2),
    "trips": (3,),
    "full-house": (3, 2),
    "quads": (4,),
    "five": (5,),
    "six": (6,),
    "seven": (7,),
    "eight": (8,),
}


@dataclass(frozen=True, kw_only=True)
class PoolRules:
    """A pool game's options, named as in `--rule`. Vary one with `dataclasses.replace`."""

    ladder: str = "liars"  # or "commune"
    jokers: int = 0
    twos_wild: bool = False
    flush: str = "exact"  # or "top-card"
    max_cards: int = 5  # Commune's `lives` comes to the same thing
    cards: str = "up"  # or "down"
    opener: str = "rotate"  # or "loser"


def commune(*, jokers=2, lives=3):
    """Commune's rules. A player on their last token holds `lives` cards."""
    return PoolRules(
        ladder="commune", jokers=jokers, twos_wild=True, max_cards=lives, opener="loser"
    )


VARIANTS = {
    "commune": commune(),
    "liars-cards": PoolRules(),
    "liars-five-first": PoolRules(cards="down"),
    "liars-twos-wild": PoolRules(twos_wild=True),
}


@cache
def levels(rules):
    """Every bid's text and its level, counted from 0, lowest first. A raise is a higher level."""
    steps = [(name, ranks) for name in _categories(rules) for ranks in _namings(name, rules)]
    return {
        bid_text(name, ranks, suit): level
        for level, (name, ranks) in enumerate(steps)
        for suit in (SUITS if "flush" in name else [None])
    }


def is_true(bid, pool, rules):
    """Whether the pool holds the named cards, each wild filling one gap."""
    plain = _naturals(pool, rules)
    return _gaps(bid, plain) <= len(pool) - len(plain)


def odds(bid, hand, unseen, rules):
    """The chance that `hand` and `unseen` more cards make the bid true, over every such deal.

    Use it for up to three unseen cards, and `grouped_odds` for more.
    """
    deals = list(combinations(without(deck(rules.jokers), hand), unseen))
    return Fraction(sum(is_true(bid, [*hand, *deal], rules) for deal in deals), len(deals))


def grouped_odds(bid, hand, unseen, rules):
    """The same as `odds`, for any `unseen`: one deal stands for all its equivalents."""
    rest = without(deck(rules.jokers), hand)
    by_role = defaultdict(list)
    for card in rest:
        by_role[_role(card, bid, rules)].append(card)
    useless = len(by_role.pop("useless", []))
    groups = list(by_role.values())
    true_deals = 0
    for counts in product(*(range(min(len(group), unseen) + 1) for group in groups)):
        taken = list(zip(groups, counts, strict=True))
        deal = [card for group, count in taken for card in group[:count]]
        if len(deal) <= unseen and is_true(bid, [*hand, *deal], rules):
            ways = prod(comb(len(group), count) for group, count in taken)
            true_deals += ways * comb(useless, unseen - len(deal))
    return Fraction(true_deals, comb(len(rest), unseen))


def _categories(rules):
    start = ["high", "pair", "two-pair", "trips", "straight"]
    if rules.ladder == "commune":
        return [*start, "full-house", "quads", "five"]
    of_a_kind = ["five", "six", "seven", "eight"] if rules.twos_wild else []
    return [*start, "flush", "full-house", "quads", "straight-flush", *of_a_kind]


def _namings(category, rules):
    """The ranks that a bid of this category may name, weakest first."""
    ranks = range(3 if rules.twos_wild else 2, ACE + 1)
    tops = [top for top in range(5, ACE + 1) if set(run(top)) <= set(ranks)]
    if category in ("straight", "straight-flush"):
        return [(top,) for top in tops]
    if category == "flush" and rules.flush == "top-card":
        return [(top,) for top in ranks[4:]]
    if category == "flush":
        straights = [set(run(top)) for top in tops]
        return sorted(five for five in combinations(ranks[::-1], 5) if set(five) not in straights)
    if category == "two-pair":
        return sorted(combinations(ranks[::-1], 2))
    return sorted(permutations(ranks, len(COPIES[category])))


def _naturals(cards, rules):
    return naturals(cards, "2" if rules.twos_wild else None)


@cache
def _read(bid):
    """A bid's category, suit (or None) and the ranks it asks for, one entry a card."""
    category, *words = bid.split()
    suit = words.pop(0) if "flush" in category else None
    ranks = [RANK_OF[word] for word in words]
    if category in ("straight", "straight-flush"):
        ranks = run(ranks[0])
    elif category != "flush":
        copies = zip(ranks, COPIES[category], strict=True)
        ranks = [value for value, count in copies for _ in range(count)]
    return category, suit, tuple(ranks)


def _is_top_card_flush(bid):
    category, _, ranks = _read(bid)
    return category == "flush" and len(ranks) == 1


def _gaps(bid, plain):
    """How many cards the bid asks for that are not among these natural ones."""
    _, suit, wanted = _read(bid)
    held = [rank(card) for card in plain if suit in (None, card[1])]
    if _is_top_card_flush(bid):
        lower = sum(value < wanted[0] for value in held)
        return (wanted[0] not in held) + max(0, 4 - lower)
    return (Counter(wanted) - Counter(held)).total()


def _role(card, bid, rules):
    """What a card can do for a bid. Cards with the same role are interchangeable."""
    _, suit, wanted = _read(bid)
    if not _naturals([card], rules):
        return "wild"
    if suit not in (None, card[1]):
        return "useless"
    if rank(card) in wanted:
        return rank(card)
    return "lower" if _is_top_card_flush(bid) and rank(card) < wanted[0] else "useless"
