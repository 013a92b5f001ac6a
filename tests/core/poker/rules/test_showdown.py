import random
from itertools import combinations_with_replacement, product

import pytest

from commune.core.cards.card import parse_cards
from commune.core.poker.rules.ruling import Ground, Ruling, rule_on
from commune.core.poker.rules.showdown import BOTH, HIGH, LOW, Declare, Showdown
from commune.core.variants import load_variant
from tests.core.poker.shapes import RULES, random_deal, shape_of, texts
from tests.reference import poker as reference


def awarded(shape, entries, eligible):
    showdown = Showdown(shape)
    for seat, entry in enumerate(entries):
        showdown.enter(seat, *entry)
    showdown.award(eligible)
    return showdown


@pytest.mark.parametrize("both_ties", ["lose", "share"])
def test_every_three_way_declare_agrees_with_the_reference(both_ties):
    shape = load_variant("bingo", both_ties=both_ties)
    for entries in combinations_with_replacement(product(range(3), range(3), Declare), 3):
        showdown = awarded(shape, entries, 0b111)
        high, low = (
            tuple(seat for seat in range(3) if winners >> seat & 1)
            for winners in (showdown.high_winners, showdown.low_winners)
        )
        ruling = Ruling(ground=Ground.DECLARE, hands=entries, high_winners=high, low_winners=low)
        highs, lows, declares = zip(*entries, strict=True)
        lows = [-value if value else None for value in lows]
        assert ruling.shares == pytest.approx(
            reference.declared(highs, lows, texts(declares), both_ties)
        )


def test_each_pot_is_settled_among_its_own_seats():
    shape, entries = load_variant("bingo"), [(9, 1, HIGH), (5, 5, BOTH), (1, 2, LOW)]
    main, side, last = (awarded(shape, entries, seats) for seats in (0b111, 0b110, 0b100))
    assert (main.high_winners, main.low_winners, main.failed_both) == (0b001, 0b100, 0b010)
    assert (side.high_winners, side.low_winners, side.failed_both) == (0b010, 0b010, 0)
    assert last.high_winners | last.low_winners == 0b100


def test_a_seat_entered_again_keeps_nothing_of_its_last_hand():
    showdown = awarded(load_variant("bingo"), [(9, 9, BOTH), (1, 1, LOW)], 0b11)
    showdown.enter(0, 1, 0, None)
    showdown.enter(1, 2, 0, None)
    showdown.award(0b11)
    assert (showdown.high_winners, showdown.low_winners) == (0b10, 0)


@pytest.mark.parametrize("name", RULES)
@pytest.mark.usefixtures("no_coverage")
def test_showdowns_agree_with_the_reference(name):
    shape, rng = shape_of(name), random.Random(name)
    for _ in range(12):
        holes, centre = random_deal(shape, 3, rng)
        declares = rng.choices(list(Declare), k=3) if shape.has_declare else None
        expected = reference.shares(
            [texts(hole) for hole in holes],
            texts(shape.to_text_order(centre)),
            RULES[name],
            declares and texts(declares),
        )
        assert rule_on(shape, holes, centre, declares).shares == pytest.approx(expected)


@pytest.mark.parametrize(
    ("board", "holes", "shares"),
    [
        ("Qd Jd 9d Kc 6d", ["Qc 7d", "Ah 5d"], [1, 0]),
        ("6c Qc Ad 6s Ac", ["Td Js", "3s 3d"], [0.5, 0.5]),
        ("9c 7s 5h 5s 3c", ["Ks 8h", "Qs 4d"], [1, 0]),
    ],
)
def test_pots_that_other_engines_got_wrong(board, holes, shares):
    ruling = rule_on(load_variant("holdem"), list(map(parse_cards, holes)), parse_cards(board))
    assert ruling.shares == shares


@pytest.mark.parametrize(
    ("board", "shares"),
    [
        ("9c 2s 9d 3s", [1, 0, 0]),
        ("9c 2s 9d 3s 9h 4s 9s Ks Tc Qs", [1, 0, 0]),
        ("9c 2s 9d 4s 9h 3s", [0.5, 0.5, 0]),
    ],
)
def test_the_first_to_lose_every_hole_card_wins_gaguine(board, shares):
    holes = list(map(parse_cards, ["2c 2d 2h 3c", "3h 4c 4d 4h", "Ad Ah As Kc"]))
    ruling = rule_on(load_variant("gaguine", hole=4), holes, parse_cards(board))
    assert (ruling.ground, ruling.shares) == (Ground.GAGUINE, shares)


def test_padre_skips_the_declare_when_the_board_allows_no_low():
    holes = [parse_cards("Ac Ad 2c 3c 4c"), parse_cards("9c 9d 5c 6c 7d")]
    ruling = rule_on(load_variant("padre"), holes, parse_cards("Ks Kh Qs 2h 3h"), [LOW, HIGH])
    assert (ruling.ground, ruling.shares) == (Ground.NO_LOW_POSSIBLE, [1, 0])
