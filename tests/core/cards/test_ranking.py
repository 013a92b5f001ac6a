import random
from collections import Counter
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from commune.core.cards import naming, ranking
from commune.core.cards.card import DECK, JOKERS, parse_cards
from commune.core.cards.ranking import card_bit, card_set, rank_cards
from tests.core.cards.values import as_reference_high, as_reference_low
from tests.reference import ranking as reference

BITS = [card_bit(code) for code in range(52)]

# From high card up to five of a kind.
FIVE_CARDS = [1302540, 1098240, 123552, 54912, 10200, 5108, 3744, 624, 40, 0]
ONE_JOKER = [1302540, 1268088, 123552, 137280, 20532, 7804, 6552, 3120, 204, 13]
TWO_JOKERS = [1302540, 1437936, 123552, 232968, 34704, 11388, 9360, 9360, 624, 78]
TWOS_WILD = [799680, 1225008, 95040, 355080, 62232, 14472, 12672, 31552, 2552, 672]
SEVEN_CARDS = [23294460, 58627800, 31433400, 6461620, 6180020, 4047644, 3473184, 224848, 41584, 0]


def by_category(values):
    counts = [0] * 10
    for value, count in values.items():
        counts[ranking.category_of(value)] += count
    return counts


def wild_values(naturals, wilds_in_deck):
    values = Counter()
    for wilds in range(1, wilds_in_deck + 1):
        hands = map(sum, combinations(naturals, 5 - wilds))
        values.update(
            [ranking.best_high(hand, wilds) for hand in hands]
            * len(list(combinations(range(wilds_in_deck), wilds)))
        )
    return values


def natural_values(naturals):
    return Counter(map(ranking.natural_high, map(sum, combinations(naturals, 5))))


@pytest.fixture(scope="module")
def five_card_values():
    return natural_values(BITS)


def test_five_cards_have_the_published_frequencies_and_7462_values(five_card_values):
    assert by_category(five_card_values) == FIVE_CARDS
    assert len(five_card_values) == 7462


@pytest.mark.parametrize(("jokers", "expected"), [(1, ONE_JOKER), (2, TWO_JOKERS)])
def test_five_cards_with_jokers_have_the_exact_frequencies(five_card_values, jokers, expected):
    assert by_category(five_card_values + wild_values(BITS, jokers)) == expected


def test_five_cards_with_twos_wild_have_the_exact_frequencies():
    assert by_category(natural_values(BITS[4:]) + wild_values(BITS[4:], 4)) == TWOS_WILD


@pytest.mark.slow
def test_seven_cards_have_the_published_frequencies():
    values = Counter(map(ranking.natural_high, map(sum, combinations(BITS, 7))))
    assert by_category(values) == SEVEN_CARDS
    assert len(values) == 4824


# Few ranks make groups and paired lows common, and few suits make flushes so.
decks = st.sampled_from(
    [DECK[:52], DECK[:12], DECK[:8] + DECK[44:52], DECK[:52:2], DECK[:52:4], DECK[28:52]]
)


@st.composite
def hands(draw):
    wilds = draw(st.integers(0, 4))
    size = draw(st.integers(0, 10 - wilds))
    return draw(st.permutations(draw(decks)))[:size], wilds


@given(hands())
@settings(max_examples=250, derandomize=True, deadline=None)
def test_any_cards_and_wilds_make_the_hands_that_a_full_search_finds(hand):
    cards, wilds = hand
    texts = [*map(str, cards), *["Joker"] * wilds]
    high, low = ranking.best_high(card_set(cards), wilds), ranking.best_low(card_set(cards), wilds)
    assert as_reference_high(high) == reference.best_high(texts)
    assert as_reference_low(low) == reference.best_low(texts)


def test_values_are_in_the_order_of_the_hands():
    rng = random.Random(2)
    sets = [sum(rng.sample(BITS[: rng.choice([12, 52])], rng.randint(0, 7))) for _ in range(4000)]
    highs = sorted({ranking.natural_high(cards) for cards in sets})
    lows = sorted({ranking.best_low(cards, 0) for cards in sets} - {0}, reverse=True)
    for read, values in ((as_reference_high, highs), (as_reference_low, lows)):
        assert list(map(read, values)) == sorted(set(map(read, values)))


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("", "no cards"),
        ("Kd", "king high"),
        ("6c 6d Ah", "pair of sixes"),
        ("4d 8s 4h 7d 8c 7c 5c", "eights and sevens"),
        ("9c 9d Joker 2c 5h", "three nines"),
        ("As 2d 3c 4h 5s", "five-high straight"),
        ("Qs Kd Ac 2h 3s", "ace high"),
        ("Qc 9c 6c 3c Joker", "ace-high flush"),
        ("Kc Kd Kh 5c 5d 5h", "kings full of fives"),
        ("2c 2d 2h 2s Ac", "four twos"),
        ("9h Th Jh Qh Joker", "king-high straight flush"),
        ("Ac Ad Ah Joker Joker", "five aces"),
    ],
)
def test_hands_are_named_as_players_name_them(text, name):
    assert naming.high_name(rank_cards(parse_cards(text))) == name


@pytest.mark.parametrize(
    ("text", "wilds", "name"),
    [
        ("5c 4c 3c 2c Ac", 0, "5-4-3-2-A"),
        ("8c 4d 3c Ac", 1, "8-4-3-2-A"),
        ("Kc Kd Qc Qd 2c 3c", 0, "Q-Q-K-3-2"),
        ("Ac 2c 3c 4c", 0, "no low"),
    ],
)
def test_lows_are_named_from_the_top(text, wilds, name):
    assert naming.low_name(ranking.best_low(card_set(parse_cards(text)), wilds)) == name


@pytest.mark.parametrize(
    ("text", "name"), [("", "0 points"), ("Ac", "1 point"), ("Kc Qd Js Th 9c 9d", "58 points")]
)
def test_points_count_aces_as_one_and_faces_as_ten(text, name):
    assert naming.points_name(ranking.points_low(card_set(parse_cards(text)))) == name


@pytest.mark.parametrize(
    ("cards", "error"),
    [
        (["As"], TypeError),
        ([None], TypeError),
        (None, TypeError),
        ([DECK[0], DECK[0]], ValueError),
        (JOKERS * 3, ValueError),
    ],
)
def test_ranking_refuses_what_is_not_a_hand(cards, error):
    with pytest.raises(error):
        rank_cards(cards)
