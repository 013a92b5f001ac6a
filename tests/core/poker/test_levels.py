from itertools import permutations
from math import prod

import pytest

from commune.core import CALL, FOLD, InputError, load_variant, make_view, raise_to
from commune.core.cards.deal import sample_deal
from commune.core.poker.equity import icm
from tests.cli.running import commune_json
from tests.libraries import pokerkit


def start(seats, name="holdem", **rules):
    variant = load_variant(name, **rules)
    return variant.start(seats, sample_deal(seats), variant.new_tally(seats))


def test_each_level_lasts_its_hands_and_the_last_one_stays():
    engine = start(3, levels="5/10, 15/40,25/50/5", level_hands=2, max_hands=8)
    while engine.actor >= 0:
        engine.apply(FOLD)
    posted = [
        [one.chips for one in engine.summary(hand).history if one.kind not in ("fold", "return")]
        for hand in range(8)
    ]
    assert posted == [[5, 10]] * 2 + [[15, 40]] * 2 + [[5, 5, 5, 25, 50]] * 4


@pytest.mark.parametrize(
    ("name", "levels", "limits"),
    [
        ("holdem", ["10/20", "15/50/5"], (50, None, None)),
        ("omaha-hi-lo", ["10/20", "15/50"], (50, 50, 100)),
        ("cincinnati", ["0/0/2", "0/0/6"], (3, 30, 60)),
    ],
)
def test_the_limits_follow_the_level(name, levels, limits):
    stakes = load_variant(name, levels=levels).stakes_at(1, 10_000)
    assert (stakes.min_bet, stakes.max_bet, stakes.late_max_bet) == limits


@pytest.mark.parametrize(
    ("rules", "reason"),
    [
        ({"levels": [10, 20]}, "a level is the small blind"),
        ({"levels": ["20/10"]}, "small blind comes first"),
        ({"levels": ["0/0"]}, "largest amount"),
        ({"levels": ["10/20", "5/10"]}, "lower than 10/20"),
        ({"levels": ["0/0/5", "5/10"]}, "every level has blinds"),
        ({"levels": ["10/20"], "growth": 2}, "growth would have no effect"),
        ({"levels": ["10/20"], "mode": "cash"}, "never rise"),
    ],
)
def test_levels_that_cannot_work_are_refused(rules, reason):
    with pytest.raises(InputError, match=reason):
        load_variant("holdem", **rules)


def test_a_level_may_be_a_list_as_the_blinds_are():
    assert load_variant("holdem", levels=[[10, 20], [25, 50, 5]]).levels == ("10/20", "25/50/5")


def test_the_bundled_sit_and_go_is_scored_by_prize():
    played = commune_json("run", "sit-and-go", "-s", "rock", "-s", "maniac", "-n", 6, "-j", 1)
    assert sum(row["prize"] for row in played["leaderboard"]) == pytest.approx(2 / 6)


def by_every_order(stacks, payouts):
    shares = [0.0] * len(stacks)
    for order in permutations(range(len(stacks))):
        chips = [stacks[seat] for seat in order]
        chance = prod(own / sum(chips[place:]) for place, own in enumerate(chips))
        for seat, prize in zip(order, payouts, strict=False):
            shares[seat] += chance * prize / sum(payouts)
    return shares


@pytest.mark.parametrize("payouts", [[], [65, 35], [50, 30, 20], [9, 7, 5, 3, 2, 1]])
def test_icm_is_the_mean_prize_over_every_order(payouts):
    stacks = [4000, 35, 2500, 900, 900, 1665]
    view = make_view(load_variant("holdem", payouts=payouts), "As Kd", stacks=stacks)
    assert view.icm() == pytest.approx(by_every_order(view.starting_stacks, payouts or [1]))
    assert view.icm(stacks[::-1]) == pytest.approx(by_every_order(stacks[::-1], payouts or [1]))
    if payouts:
        theirs = pokerkit.calculate_icm(payouts, view.starting_stacks)
        assert view.icm() == pytest.approx([prize / sum(payouts) for prize in theirs])


def test_a_large_table_is_sampled_close_to_the_count():
    stacks, payouts = [100 * (seat + 1) for seat in range(13)], [40, 25, 15, 12, 8]
    shares = start(13, stacks=stacks, payouts=payouts).view().icm()
    counted = icm._counted(stacks, [prize / 100 for prize in payouts])
    assert shares == pytest.approx(counted, abs=0.005)
    assert sum(shares) == pytest.approx(1)


def test_a_seat_that_is_out_keeps_the_prize_of_its_place():
    engine = start(4, payouts=[40, 30, 20, 10])
    assert engine.view().icm([4000, 4000, 0, 0]) == pytest.approx([0.35, 0.35, 0.15, 0.15])
    engine.forfeit(2)
    engine.apply(raise_to(100))
    engine.forfeit(0)
    while engine.hands < 2:
        assert [engine.view().icm()[seat] for seat in (2, 0)] == pytest.approx([0.1, 0.2])
        engine.apply(CALL)
    for stacks in ([1, 2], [0, 0, 0, 0], [0, -1, 0, 5], [5, 5, 5, 5], 7):
        with pytest.raises(InputError):
            engine.view().icm(stacks)
    with pytest.raises(InputError, match="cash"):
        start(2, mode="cash").view().icm()
