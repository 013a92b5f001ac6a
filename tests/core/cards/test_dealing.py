import pickle
from collections import Counter

import numpy as np
import pytest

from commune.core import InputError, parse_cards
from commune.core.cards.card import DECK, cards_text
from commune.core.cards.deal import sample_deal
from commune.core.cards.stream import Key, keys_in, parse_key
from tests.libraries import stats


def test_the_stream_is_sfc64_as_numpy_has_it():
    low, high, index = 2**64 - 3, 0x0123456789ABCDEF, 77
    theirs = np.random.SFC64()
    state = np.array([low, high, index, 1], dtype=np.uint64)
    theirs.state = theirs.state | {"state": {"state": state}}
    stream = Key(low, high).stream(index)
    assert [stream.word() for _ in range(50)] == theirs.random_raw(62)[12:].tolist()


def test_keys_are_little_endian_and_round_trip_as_text():
    (key,) = keys_in(bytes(range(16)))
    assert str(key) == bytes(range(16))[::-1].hex()
    assert (parse_key(str(key)).low, parse_key(str(key)).high) == (key.low, key.high)


def test_every_card_is_as_likely_at_every_place():
    deal, seen = sample_deal(2), Counter()
    for hand in range(5400):
        deal.shuffle(hand, 54, 54)
        assert sorted(deal.cards) == list(range(54))
        seen.update((place, deal.cards[place]) for place in (0, 1, 27, 53))
    assert len(seen) == 4 * 54
    assert stats.chisquare(list(seen.values())).pvalue > 0.01


def test_a_short_shuffle_is_the_start_of_a_long_one():
    short, long = sample_deal(2, 5), sample_deal(2, 5)
    short.shuffle(3, 52, 7)
    long.shuffle(3, 52, 52)
    assert short.cards[:7] == long.cards[:7]


def test_a_stacked_deck_keeps_its_cards_and_fills_the_gaps():
    ace, king = parse_cards("As Kd")
    deal = sample_deal(2, stacked=[[ace, None, king]])
    deal.shuffle(0, 52, 52)
    assert (deal.cards[0], deal.cards[2]) == (ace.code, king.code)
    assert sorted(deal.cards[:52]) == list(range(52))


@pytest.mark.parametrize("text", ["As Td Joker", "AsTdJoker", "a♠, 10D joker", "A♠️ 10♦ JOKER"])
def test_cards_are_read_as_people_write_them(text):
    assert cards_text(parse_cards(text)) == "As Td Joker"


@pytest.mark.parametrize("text", ["As As", "1s", "Ax", "Joker Joker Joker"])
def test_impossible_cards_are_refused(text):
    with pytest.raises(InputError):
        parse_cards(text)


def test_a_card_is_read_only_and_exists_once():
    with pytest.raises(AttributeError):
        DECK[0].rank = 14
    assert pickle.loads(pickle.dumps(DECK[7])) is DECK[7]
