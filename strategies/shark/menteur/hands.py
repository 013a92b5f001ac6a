"""What a sensible player keeps of a Menteur hand, and what a claim says is in it."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from commune.core import Bid, BidCategory, Card, parse_cards

Cards = tuple[Card, ...]

ACE = 14
OF_RANK = {
    rank: parse_cards(" ".join(letter + suit for suit in "cdhs"))
    for rank, letter in enumerate("23456789TJQKA", start=2)
}
JOKERS = parse_cards("Joker Joker")
SETS = {
    BidCategory.HIGH: (1,),
    BidCategory.PAIR: (2,),
    BidCategory.TWO_PAIR: (2, 2),
    BidCategory.TRIPS: (3,),
    BidCategory.FULL_HOUSE: (3, 2),
    BidCategory.QUADS: (4,),
    BidCategory.FIVE: (4,),
}


def by_worth(cards: Sequence[Card]) -> Cards:
    """Jokers, then sets, then single cards from the top down: the order in which they are kept."""
    ranks = [card.rank for card in cards]
    return tuple(sorted(cards, key=lambda c: (not c.is_joker, -ranks.count(c.rank), -c.rank)))


def backbone(cards: Sequence[Card]) -> Cards:
    """The jokers and sets of a hand or, without a set, its jokers and its top card."""
    ranks = [card.rank for card in cards if not card.is_joker]
    in_sets = sum([ranks.count(rank) > 1 for rank in ranks])
    return by_worth(cards)[: min(4, len(cards) - len(ranks) + (in_sets or 1))]


def kept_for(claim: Bid, cards: Cards, count: int) -> Cards:
    """Which of those cards a player kept, who kept that many and then made the claim."""
    ordered = by_worth(cards)
    if claim.category in (BidCategory.FLUSH, BidCategory.STRAIGHT_FLUSH):
        suits = [card.suit for card in cards]
        ordered = tuple(sorted(ordered, key=lambda c: (not c.is_joker, -suits.count(c.suit))))
    elif claim.category is BidCategory.STRAIGHT and claim.ranks:
        top = claim.ranks[0]
        ordered = tuple(sorted(ordered, key=lambda c: not (c.is_joker or 0 <= top - c.rank < 5)))
    return ordered[:count]


def bearing_out(claim: Bid, kept: Cards) -> Cards:
    """The kept cards with enough others to make up the claim's sets."""
    sizes = SETS.get(claim.category, ())
    spare = [card.rank for card in by_worth(kept) if not card.is_joker]
    ranks = dict.fromkeys([*claim.ranks[: len(sizes)], *spare, 8, 7])  # Middling, if not named.
    jokers = [card for card in kept if card.is_joker]
    cards, wild = list(jokers), len(jokers)
    for rank, size in zip(ranks, sizes, strict=False):
        held = [card for card in kept if card.rank == rank]
        covered = min(wild, max(0, size - len(held)))
        wild -= covered
        others = [card for card in OF_RANK[rank] if card not in held]
        cards += held + others[: max(0, size - len(held) - covered)]
    return tuple(dict.fromkeys([*cards, *kept]))[:5]


def chance_to_beat(rules: Any, claim: Bid, cards: Cards) -> float:
    """The chance that whoever takes those cards and draws to them can raise truthfully."""
    if len(cards) == 5 and rules.best_held(cards).beats(claim):
        return 1.0
    return raise_chance(rules, claim, backbone(cards))


def raise_chance(rules: Any, claim: Bid, kept: Cards) -> float:
    """Like `rules.raise_odds`, but a big draw ignores suits and low kickers, to be remembered."""
    if len(kept) > 2:
        chance: float = rules.raise_odds(claim, kept)
        return chance
    ranks = tuple([card.rank for card in kept])
    named = 2 if claim.category is BidCategory.HIGH or len(kept) == 2 else 1
    return _chance_from_ranks(rules, _shortened(rules, claim, named), ranks)


@lru_cache(maxsize=1 << 15)
def _shortened(rules: Any, claim: Bid, ranks: int) -> Bid:
    """The claim without its ranks after the first few. That is the nearest such one below it."""
    level = claim.level
    while len(rules.bids[level].ranks) > ranks:
        level -= 1
    shorter: Bid = rules.bids[level]
    return shorter


@lru_cache(maxsize=1 << 15)
def _chance_from_ranks(rules: Any, claim: Bid, ranks: tuple[int, ...]) -> float:
    cards = [OF_RANK.get(rank, JOKERS)[place] for place, rank in enumerate(ranks)]
    chance: float = rules.raise_odds(claim, cards)
    return chance


def height(claim: Bid) -> float:
    """The category, plus a fraction for the first rank: "pair 8" is about 1.5."""
    return claim.category + (claim.ranks[0] - 1 if claim.ranks else 0) / ACE
