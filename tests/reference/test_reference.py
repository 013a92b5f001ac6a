"""The reference agrees with published counts and with cases worked out from the rules."""

from collections import Counter
from dataclasses import replace
from fractions import Fraction
from itertools import combinations_with_replacement
from math import comb, prod

import pytest

from tests.reference import bluff, menteur, poker
from tests.reference.bluff import PoolRules, commune
from tests.reference.cards import JOKER, RANK_OF, SUITS
from tests.reference.menteur import MenteurRules
from tests.reference.ranking import CATEGORIES, best_high, best_low, high_of
from tests.reference.referee import MenteurReferee, PoolReferee, Swap


def five_card_hands(letters, wilds):
    """One hand of each kind that five cards can be, with how many hands are like it."""
    for used in range(min(wilds, 5) + 1):
        for ranks in combinations_with_replacement(letters, 5 - used):
            ways = prod(comb(4, count) for count in Counter(ranks).values())
            suited = 4 if len(set(ranks)) == len(ranks) else 0
            one_suit = [letter + "s" for letter in ranks]
            mixed = [letter + SUITS[i % 4] for i, letter in enumerate(ranks)]
            for cards, count in ((one_suit, suited), (mixed, ways - suited)):
                if count:
                    yield cards + [JOKER] * used, count * comb(wilds, used)


@pytest.mark.parametrize(
    ("letters", "wilds", "expected"),
    [
        (RANK_OF, 0, [1302540, 1098240, 123552, 54912, 10200, 5108, 3744, 624, 40, 0]),
        (RANK_OF, 1, [1302540, 1268088, 123552, 137280, 20532, 7804, 6552, 3120, 204, 13]),
        (RANK_OF, 2, [1302540, 1437936, 123552, 232968, 34704, 11388, 9360, 9360, 624, 78]),
        (
            "3456789TJQKA",
            4,
            [799680, 1225008, 95040, 355080, 62232, 14472, 12672, 31552, 2552, 672],
        ),
    ],
)
def test_five_card_frequencies(letters, wilds, expected):
    counts = [0] * len(CATEGORIES)
    for hand, count in five_card_hands(letters, wilds):
        counts[high_of(hand)[0]] += count
    assert counts == expected


def test_five_cards_have_7462_values():
    assert len({high_of(hand) for hand, _ in five_card_hands(RANK_OF, 0)}) == 7462


def test_boards_that_allow_an_eight_low():
    rules = replace(poker.VARIANTS["padre"], hole=2)
    boards = five_card_hands(RANK_OF, 0)
    assert sum(n for board, n in boards if poker.centre_allows_low(board, rules)) == 1_561_728


@pytest.mark.parametrize(
    ("levels", "rules", "bids", "steps"),
    [
        (bluff.levels, commune(), 266, 266),
        (bluff.levels, PoolRules(), 5444, 1583),
        (bluff.levels, PoolRules(twos_wild=True), 3470, 1094),
        (bluff.levels, PoolRules(flush="top-card"), 5444 - 4 * (1277 - 9), 1583 - (1277 - 9)),
        (menteur.levels, MenteurRules(), 10029, 10029),
        (menteur.levels, MenteurRules(kickers=False), 357, 357),
    ],
)
def test_numbers_of_bids_and_levels(levels, rules, bids, steps):
    assert (len(levels(rules)), len(set(levels(rules).values()))) == (bids, steps)


@pytest.mark.parametrize(
    ("hand", "true", "false"),
    [
        ("As Kd 9c 5h 3s", "high, high K, high A 9", "high Q"),
        ("5s 5d Ac Kh 3s", "pair 5 K", "pair 5 Q"),
        ("Ks Kd Kc Kh 2s", "trips K, pair", "two-pair, full-house, straight"),
        ("Ks Kd 5c 5h Joker", "full-house K, full-house 5 K, two-pair K 5 A", "quads"),
        ("6h 7h 8h 9h Th", "straight, straight T, flush, straight-flush", "straight 9, flush 9"),
        ("Qc 9c 6c 3c Joker", "flush Q, flush Q J, flush A Q", "flush J, flush A K"),
    ],
)
def test_what_a_menteur_hand_contains(hand, true, false):
    assert all(menteur.contains(bid, hand.split()) for bid in true.split(", "))
    assert not any(menteur.contains(bid, hand.split()) for bid in false.split(", "))


def test_at_least_accepts_any_lower_bid():
    hand = ["Ks", "Kd", "Kc", "Kh", "2s"]
    assert menteur.at_least("straight", hand)
    assert menteur.at_least("quads K 2", hand)
    assert not menteur.at_least("quads K 3", hand)


def test_a_wild_fills_one_gap():
    assert bluff.is_true("full-house K 5", ["Ks", "Kd", "5c", "2h", "Joker"], commune())
    assert not bluff.is_true("two-pair K 5", ["Ks", "5c", "2h", "9d"], commune())


def test_odds_of_pairing_a_king():
    assert bluff.odds("pair K", ["Ks"], 1, commune()) == Fraction(3 + 4 + 2, 53)


@pytest.mark.parametrize("rules", [commune(), PoolRules(twos_wild=True, flush="top-card")])
def test_grouping_deals_does_not_change_the_odds(rules):
    hand = ["9h", "7h", "7s", "2h"]
    for bid in list(bluff.levels(rules))[::7]:
        assert bluff.grouped_odds(bid, hand, 2, rules) == bluff.odds(bid, hand, 2, rules)


def test_commune_opener_looks_back_past_a_player_who_is_out():
    game = PoolReferee(commune(lives=2), 3)
    assert game.play_hand([["Ks"], ["4d"], ["5d"]], ["high K", "challenge"]) == 1
    assert game.play_hand([["Ks"], ["4d", "4s"], ["5d"]], ["pair 4", "challenge"]) == 2
    assert game.play_hand([["Ks"], ["4d", "4s"], ["5d", "6d"]], ["five A", "challenge"]) == 2
    assert (game.opener, game.card_counts) == (1, [1, 2, 0])
    assert game.play_hand([["Ks"], ["4d", "4s"], []], ["high 3", "forfeit"]) is None
    assert game.places == [2, 1, 3]


def test_another_suit_is_no_raise():
    moves = ["straight-flush c 9", "straight-flush s 9", "challenge"]
    with pytest.raises(ValueError, match="does not beat"):
        PoolReferee(PoolRules(), 2).play_hand([["Ks"], ["4d"]], moves)


def test_menteur_judges_the_hand_after_the_swap_and_shares_places():
    game = MenteurReferee(MenteurRules(penalty_limit=1), 3)
    moves = ["high", "accept", Swap(["3s"], ["Ad"]), "pair A", "challenge"]
    assert game.play_hand(["As", "Kd", "9c", "5h", "3s"], moves) == 2
    assert game.places == [1, 1, 3]


def test_short_hands_and_lows():
    assert best_high([]) < best_high(["Ks", "Kd"]) < best_high(["Kc", "Kh", "2d"])
    assert best_low(["As", "2s", "3s", "4s", "5s", "Kd"]) == (0, 5, 4, 3, 2, 1)
    assert best_low(["As", "3d", "7s", "9c", "9d"], wild="9") == (0, 7, 4, 3, 2, 1)
    assert best_low(["As", "2s", "3s", "4s", "9s"], qualifier=8) is None


@pytest.mark.parametrize(
    ("variant", "hole", "centre", "category", "ranks"),
    [
        ("holdem", "7c 5c", "4d 8s 4h 7d 8c", "two-pair", (8, 7, 5)),
        ("omaha", "Ks 8c Js 5c", "3s 5h Qs Qd 9h", "two-pair", (12, 5, 13)),
        ("lamebrain-pete", "Ks Kd 3c 8h 9d", "As 3d Kc Kh 6s", "five", (13,)),
        ("utah", "Ah 9h 6h 4h Qs", "2c 3d 8s Kd Jc", "flush", (14, 13, 9, 6, 4)),
        ("iron-cross", "Ks 2d 4c 7h 9d", "Kd Kc Kh Qs Js", "trips", (13, 11, 9)),
        ("bingo", "Ks 2d 4c 7h 9d", "2s 3s Kd 5d Kc 8s Kh Js Qs", "quads", (13, 9)),
        ("good-vs-evil", "Ks Kd 2c 3c 4c", "2d 3d As 4d 5s 2h 6s 5d 4s 6d", "pair", (13, 14)),
    ],
)
def test_each_layout_makes_its_high(variant, hole, centre, category, ranks):
    found = poker.high(hole.split(), centre.split(), poker.VARIANTS[variant])
    assert found == (CATEGORIES.index(category), *ranks)


@pytest.mark.parametrize(
    ("centre", "holes", "expected"),
    [
        ("Qd Jd 9d Kc 6d", ["Qc 7d", "Ah 5d"], [1, 0]),
        ("6c Qc Ad 6s Ac", ["Td Js", "3s 3d"], [0.5, 0.5]),
        ("9c 7s 5h 5s 3c", ["Ks 8h", "Qs 4d"], [1, 0]),
    ],
)
def test_holdem_showdowns(centre, holes, expected):
    holes = [hole.split() for hole in holes]
    assert poker.shares(holes, centre.split(), poker.VARIANTS["holdem"]) == expected


@pytest.mark.parametrize(
    ("highs", "lows", "declares", "both_ties", "expected"),
    [
        ([9, 5, 1], [1, 2, 3], "both high low", "lose", [1, 0, 0]),
        ([9, 5, 1], [3, 2, 3], "both high low", "lose", [0, 0.5, 0.5]),
        ([9, 5, 1], [3, 2, 3], "both high low", "share", [0.75, 0, 0.25]),
        ([9, 5], [1, None], "high low", "lose", [1, 0]),
        ([9, 5], [2, 1], "both both", "lose", [0.5, 0.5]),
        ([9], [None], "low", "lose", [1]),
    ],
)
def test_declares(highs, lows, declares, both_ties, expected):
    assert poker.declared(highs, lows, declares.split(), both_ties) == expected
