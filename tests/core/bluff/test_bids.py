import pickle

import pytest

from commune.core.inputs.errors import InputError
from commune.core.variants import load_variant
from tests.core.bluff.settings import every_setting


@pytest.mark.parametrize(
    ("name", "options", "bids", "levels"),
    [
        ("commune", {}, 266, 266),
        ("liars-cards", {}, 5444, 1583),
        ("liars-twos-wild", {}, 3470, 1094),
        ("menteur", {}, 10029, 10029),
        ("menteur", {"kickers": False}, 357, 357),
    ],
)
def test_bid_counts_are_those_of_the_rules(name, options, bids, levels):
    ladder = load_variant(name, **options).bids
    assert (len(ladder), len({bid.level for bid in ladder})) == (bids, levels)


@every_setting
def test_bids_match_the_reference_and_round_trip(variant, reference, rules):
    assert [(str(bid), bid.level) for bid in variant.bids] == list(reference.levels(rules).items())
    for bid in variant.bids[:: 1 + len(variant.bids) // 400]:
        assert variant.parse_bid(str(bid)) is bid
        assert variant.parse_bid(f" {bid} ".upper()) is bid
        assert pickle.loads(pickle.dumps(bid)) is bid


@pytest.mark.parametrize("text", ["", "pair", "pair 2", "straight 6", "flush", "x", "two-pair K K"])
def test_what_is_no_bid_is_refused(text):
    with pytest.raises(InputError, match="bid"):
        load_variant("commune").parse_bid(text)


@pytest.mark.parametrize(
    ("name", "options", "reason"),
    [
        ("commune", {"lives": 28}, "need 56 cards"),
        ("commune", {"lives": 0}, "at least 1"),
        ("commune", {"jokers": 1}, "jokers"),
        ("liars-cards", {"lives": 2}, "max_cards"),
        ("liars-cards", {"max_cards": 7}, "need 56 cards"),
        ("menteur", {"penalty_limit": 0}, "from 1"),
    ],
)
def test_rules_that_cannot_work_are_refused(name, options, reason):
    with pytest.raises(InputError, match=reason):
        load_variant(name, **options).check_players(8)
