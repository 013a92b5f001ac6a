import random
from math import comb

import pytest

from commune.core.cards.card import parse_cards
from commune.core.variants import load_variant
from tests.core.bluff.settings import every_setting, menteur_settings, pool_settings, texts


def some_bids(variant, rng, each=1):
    for category in sorted({bid.category for bid in variant.bids}):
        alike = [bid for bid in variant.bids if bid.category is category]
        yield from [alike[0], *rng.choices(alike, k=each)]


def close_cards(variant, rng, count):
    """Cards from a few ranks or one suit, and wilds, so that high bids come true."""
    low = rng.randrange(2, 12)
    ranks = [card for card in variant.deck if low <= card.rank < low + 4 or variant.is_wild(card)]
    suit = [card for card in variant.deck if card.suit in (None, low % 4)]
    return rng.sample(rng.choice([ranks, suit, variant.deck]), count)


@pytest.mark.parametrize(
    ("hand", "true", "false"),
    [
        ("As Kd 9c 5h 3s", "high, high K, high A 9", "high Q"),
        ("5s 5d Ac Kh 3s", "pair 5 K", "pair 5 Q"),
        ("Ks Kd Kc Kh 2s", "trips K, pair", "two-pair, full-house"),
        ("Ks Kd 5c 5h Joker", "full-house K, full-house 5 K, two-pair K 5 A", "quads"),
        ("6h 7h 8h 9h Th", "straight, straight T, flush, straight-flush", "straight 9, flush 9"),
        ("Qc 9c 6c 3c Joker", "flush Q, flush Q J, flush A Q", "flush J, flush A K"),
    ],
)
def test_the_menteur_truth_table(hand, true, false):
    menteur, cards = load_variant("menteur"), parse_cards(hand)
    for bids, expected in ((true, True), (false, False)):
        for bid in bids.split(", "):
            assert menteur.is_true(menteur.parse_bid(bid), cards) is expected, bid


@every_setting
@pytest.mark.usefixtures("no_coverage")
def test_truth_and_the_best_bid_held_match_the_reference(variant, reference, rules):
    rng = random.Random(1)
    for _ in range(12):
        cards = close_cards(variant, rng, 5 if variant.name == "menteur" else rng.randrange(1, 13))
        true = [bid for bid in variant.bids if variant.is_true(bid, cards)]
        assert variant.best_held(cards) is true[-1]
        for bid in [*true[-20:], *rng.choices(true, k=10), *some_bids(variant, rng, 5)]:
            assert (bid in true) == reference.is_true(str(bid), texts(cards), rules), (bid, cards)


@pool_settings
@pytest.mark.usefixtures("no_coverage")
def test_pool_odds_match_the_reference(variant, reference, rules):
    rng = random.Random(2)
    for bid in some_bids(variant, rng):
        cards, unseen = close_cards(variant, rng, rng.randrange(6)), rng.randrange(30)
        expected = reference.grouped_odds(str(bid), texts(cards), unseen, rules)
        assert variant.odds(bid, cards, unseen) == float(expected)
        assert variant.odds(bid, cards, 1) == float(
            reference.odds(str(bid), texts(cards), 1, rules)
        )


@menteur_settings
def test_menteur_odds_match_brute_force(variant, reference, rules):
    rng = random.Random(3)
    for bid in some_bids(variant, rng):
        cards = close_cards(variant, rng, 5)
        kept = rng.choice([3, 4])
        expected = reference.odds(str(bid), texts(cards[:kept]), rules, texts(cards[kept:]))
        assert variant.odds(bid, cards[:kept], 5 - kept, cards[kept:]) == float(expected)


def test_fresh_menteur_odds_match_the_hand_frequencies_with_two_jokers():
    menteur, hands = load_variant("menteur", truth="at-least"), 0
    names = ["five", "straight-flush", "quads", "full-house", "flush", "straight", "trips"]
    for name, count in zip(names, [78, 624, 9360, 9360, 11388, 34704, 232968], strict=True):
        hands += count
        assert menteur.odds(menteur.parse_bid(name), [], 5) == hands / comb(54, 5)
