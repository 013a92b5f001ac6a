"""A bid in words is read right or refused."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from commune.core.inputs.errors import InputError
from commune.core.variants import load_variant
from tests.core.bluff.spoken import spoken_forms

LADDERS = [
    ("commune", {}),
    ("liars-cards", {}),
    ("liars-five-first", {"flush": "top-card"}),
    ("liars-twos-wild", {}),
    ("menteur", {}),
]
SAID = {
    "liars-twos-wild": {
        "three kings": "trips K",
        "3 Kings": "trips K",
        "three king": "trips K",
        "3 K and 2 Q": "full-house K Q",
        "a pair of fives": "pair 5",
        "two 10's": "pair T",
        "10": "high T",
        "5 5": "pair 5",
        "an ace": "high A",
        "a king": "high K",
        "A 9": "high 9",
        "A high": "high A",
        "kings": "pair K",
        "king pair": "pair K",
        "threes and jacks": "two-pair J 3",
        "two pair, jacks over threes": "two-pair J 3",
        "fours full of queens": "full-house 4 Q",
        "full house K over 5s": "full-house K 5",
        "full house, two aces and three fours": "full-house 4 A",
        "fives over kings": "full-house 5 K",
        "KKK55": "full-house K 5",
        "full house 55KKK": "full-house K 5",
        "four of a kind, sixes": "quads 6",
        "five fours": "five 4",
        "a nine-high straight": "straight 9",
        "A-high straight": "straight A",
        "t j q k a straight": "straight A",
        "straight 5 6 7 8 9": "straight 9",
        "diamond flush 3 4 9 K A": "flush d A K 9 4 3",
        "royal flush in ♠": "straight-flush s A",
    },
    "menteur": {
        "a pair": "pair",
        "two pair": "two-pair",
        "a pair with kings": "pair K",
        "A trips": "trips A",
        "three kings with a 9": "trips K 9",
        "Three Kings With A 9": "trips K 9",
        "three kings with A 9": "trips K A 9",
        "three kings, a 9 and an ace": "trips K A 9",
        "four tens and one odd card": "quads T",
        "a pair of eights with three kickers": "pair 8",
        "a pair of eights with a four kicker": "pair 8 4",
        "pair of eights and fours": "two-pair 8 4",
        "three aces and fours": "full-house A 4",
        "ace high, pair of nines": "pair 9 A",
        "kings and fives, ace high": "two-pair K 5 A",
        "I have kings with a jack": "pair K J",
        "straight, ace to five": "straight 5",
    },
}


@pytest.mark.parametrize(
    ("name", "said", "bid"), [(name, *entry) for name in SAID for entry in SAID[name].items()]
)
def test_bids_are_read_as_people_say_them(name, said, bid):
    assert str(load_variant(name).parse_bid(said)) == bid


@pytest.mark.parametrize(("name", "options"), LADDERS)
@pytest.mark.usefixtures("no_coverage")
def test_every_bid_is_read_from_its_spoken_forms(name, options):
    variant, rng = load_variant(name, **options), random.Random(name)
    for bid in variant.bids:
        forms = spoken_forms(str(bid), rng)
        for said in forms if len(bid.ranks) < 4 else [rng.choice(forms)]:
            said = rng.choice([str, str.capitalize, str.upper, str.title])(said)
            assert variant.parse_bid(said) is bid, said


@pytest.mark.parametrize("name", ["commune", "liars-cards", "menteur"])
def test_a_bid_of_another_game_is_never_taken_for_one_of_this(name):
    variant, rng = load_variant(name), random.Random(name)
    others = {str(bid) for other, rules in LADDERS for bid in load_variant(other, **rules).bids}
    for text in rng.sample(sorted(others - set(map(str, variant.bids))), 500):
        for said in spoken_forms(text, rng):
            with pytest.raises(InputError, match="is not a bid in"):
                variant.parse_bid(said)


@pytest.mark.parametrize(
    "said",
    [
        "a pair with a king",  # Of what?
        "trips with an ace kicker",
        "kings up with an ace",
        "full house with a pair of fives",
        "pair of kings with a kicker",  # An ace, or any?
        "pair of nines, a 4",
        "A K",
        "A 9 flush",
        "three kings and two queen",
        "pair 9 and two kickers",
        "three kings and three queens",
        "pair of kings and a king",
        "three pair",
        "nine kings",
        "kings over fives",
        "2 3 4 5 7",
        "pair at 5",
        "straight from five",
        "straight five to ten",
        "flush five to nine",
        "royal flush, nine high",
        "a flush and a pair of kings",
        "straight and full house",
        "a high pair",
        "not a pair",
        "three kings " * 20,
    ],
)
def test_what_could_be_misread_is_refused(said):
    with pytest.raises(InputError, match="bid"):
        load_variant("menteur").parse_bid(said)


WORDS = "a A an one two 3 five K kings 5s pair pairs trips full house flush straight high card of"
WORDS += " kind and with over to from up kicker hearts royal , KK"


@settings(max_examples=500, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(WORDS.split()), max_size=7))
def test_any_words_are_refused_or_give_a_bid_that_keeps_the_kings(words):
    try:
        bid = load_variant("menteur").parse_bid(" ".join(words))
    except InputError:
        return
    assert (13 in bid.ranks) == bool({"K", "KK", "kings"} & set(words))
