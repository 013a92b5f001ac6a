import random
from collections import Counter
from itertools import combinations, combinations_with_replacement
from math import comb, prod

import pytest

from commune.core.cards.card import DECK, cards_text, parse_cards
from commune.core.cards.naming import BEST_LOW, Category
from commune.core.cards.ranking import card_count, card_set, natural_high
from commune.core.cards.two_and_three import two_and_three_high
from commune.core.poker.equity.percentiles import Percentiles
from commune.core.poker.rules.best_hand import best_hand, judge_of
from commune.core.poker.rules.showdown import HIGH, LOW
from commune.core.variants import load_variant
from tests.core.cards.values import as_reference_high, as_reference_low
from tests.core.poker.shapes import RULES, random_deal, shape_of, texts
from tests.reference import poker as reference
from tests.reference import ranking as reference_ranking


def check_against_reference(name, deals):
    shape, rules, rng = shape_of(name), RULES[name], random.Random(name)
    for _ in range(deals):
        (hole,), centre = random_deal(shape, 1, rng)
        best, written = best_hand(shape, hole, centre), texts(shape.to_text_order(centre))
        high, low = (side(texts(hole), written, rules) for side in (reference.high, reference.low))
        wild = reference.wild_rank(written, rules)
        assert as_reference_high(best.value) == high
        assert reference_ranking.high_of(texts(best.cards), wild) == high
        if rules.low == "points":
            assert (BEST_LOW - best.low_value,) == low
            assert reference_ranking.points(texts(best.low_cards)) == low
        else:
            assert as_reference_low(best.low_value) == low
            assert reference_ranking.low_of(texts(best.low_cards), wild) == low
        if rules.low and rules.layout != "good-evil":
            allowed = reference.centre_allows_low(written, rules)
            assert judge_of(shape, centre).low_possible() == allowed


@pytest.mark.parametrize("name", RULES)
@pytest.mark.usefixtures("no_coverage")
def test_best_hands_agree_with_the_reference(name):
    check_against_reference(name, 40)


@pytest.mark.slow
@pytest.mark.parametrize("name", RULES)
def test_many_best_hands_agree_with_the_reference(name):
    check_against_reference(name, 2000)


def test_two_and_three_is_the_best_of_every_choice():
    rng = random.Random(3)
    for _ in range(8000):
        deck = rng.choice([DECK[:52], DECK[:16], DECK[:24], DECK[:52:2], DECK[:20] + DECK[48:52]])
        size = rng.randint(2, 6)
        dealt = [card_set([card]) for card in rng.sample(deck, size + rng.randint(3, 7))]
        hole, centre = dealt[:size], dealt[size:]
        twos, threes = (list(map(sum, combinations(*of))) for of in ((hole, 2), (centre, 3)))
        best = max(natural_high(two | three) for two in twos for three in threes)
        assert two_and_three_high(sum(hole), sum(centre), 0) == best


def test_omaha_uses_exactly_two_hole_cards():
    best = best_hand(
        load_variant("omaha"), parse_cards("Ks 8c Js 5c"), parse_cards("3s 5h Qs Qd 9h")
    )
    assert [card.rank for card in best.cards] == [12, 12, 5, 5, 13]
    assert (best.category, best.name) == (Category.TWO_PAIR, "queens and fives")


@pytest.mark.parametrize(
    ("variant", "hole", "centre", "name", "making"),
    [
        ("omaha", "As Ad Ah Kc", "", "pair of aces", "As Ad"),
        ("utah", "7s 7d 2h 9c Kc", "7h 3c", "three sevens", "7s 7d 7h Kc 9c"),
        ("utah", "As Ks 2h Js Ts", "7h 3c 4d 8d 2d", "ace-high straight flush", "As Ks 2h Js Ts"),
        ("lamebrain-pete", "7s Kd Kh 9c 2c", "7h Ac", "four kings", "Kd Kh 7h 7s Ac"),
        ("iron-cross", "As Ks 2h 5d 9c", "Ah Ad", "pair of aces", "As Ah Ks 9c 5d"),
        ("good-vs-evil", "As Ad 2h 2d 9c", "2s Ah 9d 2c", "pair of nines", "9c 9d"),
    ],
)
def test_the_best_hand_so_far_uses_only_what_is_up(variant, hole, centre, name, making):
    best = best_hand(load_variant(variant), parse_cards(hole), parse_cards(centre))
    assert (best.name, cards_text(best.cards)) == (name, making)


def test_1561728_boards_allow_an_eight_low():
    shape, boards = load_variant("padre"), 0
    for ranks in map(Counter, combinations_with_replacement(range(13), 5)):
        if max(ranks.values()) <= 4:
            board = [DECK[4 * rank + suit] for rank in ranks for suit in range(ranks[rank])]
            ways = prod(comb(4, count) for count in ranks.values())
            boards += ways * judge_of(shape, board).low_possible()
    assert boards == 1_561_728


@pytest.mark.slow
def test_good_versus_evil_leaves_short_and_empty_hands_as_often_as_counted():
    shape, rng, deals = load_variant("good-vs-evil"), random.Random(4), 400_000
    short = empty = 0
    for _ in range(deals):
        dealt = rng.sample(DECK[:52], 15)
        judge = judge_of(shape, dealt[5:])
        live = judge.live(card_set(dealt[:5]))
        short += card_count(live | judge.lines()[0]) < 5
        empty += not live
    assert short / deals == pytest.approx(0.0235, abs=0.001)
    assert empty / deals == pytest.approx(0.00112, abs=0.0002)


@pytest.mark.parametrize(
    ("variant", "hole", "centre", "side"),
    [
        ("iron-cross-hi-lo", "Ac 2d 3h 4s 6c", "Kd Qh 9s 9c Jd", LOW),
        ("iron-cross-hi-lo", "Kc Ks Kh Qs 6c", "Kd 2h 9s 7c Jd", HIGH),
        ("padre", "Kc Qs Jh 9s 9d", "2d 3h 7s Tc 5d", HIGH),
        ("use-and-lose", "Kc Ks Qh Qs Ac", "2d Kh 9s Qc 7d 3c 4h 3d 8s 3h", LOW),
    ],
)
def test_the_default_declare_takes_the_plainly_stronger_side(variant, hole, centre, side):
    percentiles = Percentiles(load_variant(variant))
    assert percentiles.stronger_side(parse_cards(hole), parse_cards(centre)) is side
