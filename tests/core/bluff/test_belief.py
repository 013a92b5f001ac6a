import random
from itertools import combinations
from statistics import mean

import pytest

from commune.core import Belief, Habits, InputError, load_variant, parse_cards
from tests.core.bluff.situations import bid_view

BLIND = Habits(lowest=0, highest=0, plausible=0, blind=1)
NEVER_CHALLENGES = {"doubt": -9, "spread": 0.1}
LOWEST = Habits(lowest=1, highest=0, plausible=0, blind=0, **NEVER_CHALLENGES)
HIGHEST = Habits(lowest=0, highest=1, plausible=0, blind=0, **NEVER_CHALLENGES)


def mean_odds(view, habits, text):
    bid = view.parse_bid(text)
    return mean(Belief(view, habits, random.Random(seed), 512).odds(bid) for seed in range(12))


@pytest.mark.parametrize("name", ["commune", "liars-cards", "liars-twos-wild"])
@pytest.mark.parametrize("counts", [(2, 3), (2, 3, 1, 3)])
def test_blind_bids_leave_the_exact_odds_as_they_are(name, counts):
    view = bid_view(name, "9c Kd", counts, ["high 9", "pair Q", "two-pair Q 9"][-len(counts) + 1 :])
    for text in ("high Q", "pair 9", "pair Q", "two-pair Q 9", "straight K"):
        assert mean_odds(view, BLIND, text) == pytest.approx(view.odds(text), abs=0.025)


@pytest.mark.parametrize("bids", [["high 7"], ["high 7", "high K", "pair 7"]])
def test_it_agrees_with_listing_every_hand_that_would_have_bid_so(bids):
    view = bid_view("commune", "9c Kd", (2, 2), bids)
    rules, made = view.rules, [None, *map(view.parse_bid, bids)]
    hands = [
        hand
        for hand in combinations(view.unseen_cards, 2)
        if all(
            rules.likeliest_raises(made[turn], hand, 2) == [made[turn + 1]]
            for turn in range(0, len(bids), 2)
        )
    ]
    for text in ("high 6", "high A", "pair 7", "pair 9"):
        exact = mean(rules.is_true(view.parse_bid(text), hand + view.hand) for hand in hands)
        assert mean_odds(view, LOWEST, text) == pytest.approx(exact, abs=0.03)


def test_a_rare_claim_is_believed_from_a_truthful_seat_only():
    view = bid_view("liars-cards", "9c Kd", (2, 5), ["two-pair J 3"])
    assert Belief(view, HIGHEST, random.Random(0), 64).odds(view.last_bid) > 0.95
    assert Belief(view, BLIND, random.Random(0), 64).odds(view.last_bid) < 0.05


def test_each_seat_is_read_by_its_own_habits():
    view = bid_view("liars-cards", "4c", (1, 1, 1), ["high 9", "high Q"])
    assert mean_odds(view, [BLIND, LOWEST, BLIND], "high 9") > 0.95
    assert mean_odds(view, [BLIND, LOWEST, BLIND], "high Q") < 0.15


def test_likely_raises_build_on_what_was_heard():
    view = bid_view("liars-cards", "9c Kd", (2, 2), ["pair 9"])
    raises = Belief(view, HIGHEST, random.Random(0)).likely_raises()
    assert str(raises[0]) == "trips 9"
    assert all(bid.beats(view.last_bid) for bid in raises)


def test_a_forecast_follows_the_one_hand_that_fits():
    view = bid_view("liars-cards", "9c", (1, 1), ["high 9"])
    belief = Belief(view, LOWEST, random.Random(0))
    assert belief.forecast(view.parse_bid("high A")).topped == 1  # With "pair 9".
    assert belief.forecast(view.parse_bid("pair 9")).overbid == 1
    doubter = Belief(view, LOWEST._replace(wariness=1, doubt=-0.5), random.Random(0))
    assert doubter.forecast(view.parse_bid("pair 9")).upheld == 1
    assert doubter.forecast(view.parse_bid("pair T")).caught == 1


def test_forecasts_sum_to_one_in_any_order():
    view = bid_view("commune", "9c Kd 2s", (3, 3, 2), ["pair 5", "pair J"])
    bids = view.legal_bids[::9] + view.legal_bids[-1:]
    rising, falling = (Belief(view, Habits(), random.Random(3)) for _ in range(2))
    forecasts = [rising.forecast(bid) for bid in bids]
    assert forecasts == [falling.forecast(bid) for bid in reversed(bids)][::-1]
    assert [sum(forecast) for forecast in forecasts] == pytest.approx([1] * len(bids))


def test_an_update_takes_in_the_new_bids():
    bids = ["high 4", "high 9", "high Q"]
    belief = Belief(bid_view("liars-cards", "9c", (1, 2), bids[:1]), LOWEST, random.Random(0), 512)
    view = bid_view("liars-cards", "9c", (1, 2), bids)
    assert belief.odds(view.last_bid) < 0.2
    belief.update(view)
    assert belief.odds(view.last_bid) > 0.95
    for other in (("9d", (1, 2), bids), ("9c", (1, 2), ["high 5"])):
        with pytest.raises(InputError, match="one seat through one hand"):
            belief.update(bid_view("liars-cards", *other))


def test_a_deck_that_is_dealt_out_leaves_no_doubt():
    rules = load_variant("liars-cards", max_cards=26)
    view = bid_view(rules, " ".join(map(str, rules.deck[:26])), (26, 26), ["quads A"])
    belief = Belief(view, Habits(), random.Random(0), 8)
    assert belief.odds(view.last_bid) == belief.odds(belief.likely_raises()[0]) == 1


@pytest.mark.parametrize(
    "change, message",
    [
        ({"view": None}, "the view that bid"),
        ({"habits": [Habits()]}, "a list of 2"),
        ({"habits": [Habits(), 3]}, "expected Habits"),
        ({"habits": Habits(lowest=-0.1)}, "0 or more"),
        ({"habits": Habits(blind=0.9)}, "at most 1"),
        ({"habits": Habits(spread=0)}, "spread"),
        ({"samples": 0}, "samples"),
        ({"samples": 513}, "samples"),
    ],
)
def test_bad_arguments_are_explained(change, message):
    view = bid_view("commune", "9c", (1, 1), ["high 4"])
    with pytest.raises(InputError, match=message):
        Belief(**{"view": view, "habits": Habits(), "rng": random.Random(0)} | change)


def test_likeliest_raises_for_assumed_cards_are_those_of_a_seat_that_holds_them():
    view = bid_view("liars-cards", "9c Tc Jc", (3, 5), ["flush d A K 9 4 2"])
    assert view.rules.likeliest_raises(view.last_bid, view.hand, 5, 7) == view.likeliest_raises(7)


def test_menteur_raise_odds_count_the_outs():
    rules = load_variant("menteur")
    kept, last = parse_cards("Kc Kd 5h 5s"), rules.parse_bid("straight A")
    assert rules.raise_odds(last, kept) == 6 / 50  # Two kings, two fives and two jokers.
    assert rules.raise_odds(last, kept, parse_cards("Kh 2c")) == 5 / 48
    with pytest.raises(InputError, match="number of cards"):
        rules.raise_odds(last, rules.deck[:6])
