"""`expert`: where its network plays, what it makes of a bully, and that it beats plain bots."""

import random
from collections import Counter

import numpy as np
import pytest

from commune.core import CALL, FOLD, load_variant, raise_to
from commune.strategies.expert import Expert
from commune.strategies.expert.network import BITS, pick
from commune.strategies.expert.poker.bullies import Bullies
from commune.strategies.shark import Shark
from tests.core.bluff.situations import bid_view
from tests.core.poker.tables import play, start
from tests.strategies.test_bluff_ladder import win_share

BOARD = "Ah Kh 7h 2c 9d"


def bids(strategy, view):
    made = []
    for seed in range(30):
        bot = strategy()
        bot.rng = random.Random(seed)
        made.append(bot.bid(view))
    return made


@pytest.mark.parametrize(
    ("variant", "rules", "seats", "is_trained"),
    [
        ("commune", {}, 2, True),
        ("commune", {}, 6, True),
        ("liars-twos-wild", {}, 3, True),
        ("commune", {}, 7, False),
        ("liars-cards", {}, 4, False),
        ("commune", {"jokers": 0}, 2, False),
        ("commune", {"lives": 4}, 2, False),
    ],
)
def test_the_network_plays_only_what_it_was_trained_for(variant, rules, seats, is_trained):
    view = bid_view(load_variant(variant, **rules), "5c 9d", (2,) * seats, [])
    assert (bids(Expert, view) != bids(Shark, view)) == is_trained


def test_it_challenges_a_wild_bid_but_not_one_that_it_holds():
    wild = bid_view("commune", "5c", (1, 2), ["trips K"])
    assert set(map(str, bids(Expert, wild))) == {"challenge"}
    held = bid_view("commune", "5c 5d", (2, 2), ["pair 5"])
    assert "challenge" not in map(str, bids(Expert, held))


def test_a_move_is_drawn_in_proportion_to_e_to_its_score():
    scores, rng = np.array([0, 1, -9]) << BITS, random.Random(1)
    drawn = Counter(pick(scores, rng) for _ in range(4000))
    assert drawn[1] / drawn[0] == pytest.approx(np.e, rel=0.1)
    assert drawn[2] == 0


@pytest.mark.parametrize(
    ("script", "is_bully"),
    [("c 40 c  40 c  40", True), ("c 40 c  40", False), ("c 40 c  40 c  c 40 120", False)],
)
def test_a_bully_has_raised_three_times_and_never_checked(script, is_bully):
    engine = play(start("holdem", 2, (BOARD,)), script)
    assert Bullies().are_all_of(engine.view()) == is_bully


@pytest.mark.parametrize(("hole", "move"), [("Qh Jh", CALL), ("4s 3d", FOLD)])
def test_it_waits_for_a_hand_against_a_bully(hole, move):
    engine = play(start("holdem", 2, (BOARD, "8c 8d", hole)), "c 40 c  40 c")
    engine.apply(raise_to(engine.view().max_raise_to))
    assert Expert().bet(engine.view()) is move


@pytest.mark.parametrize(
    ("variant", "lower", "games"),
    [("commune", "odds", 100), ("holdem", "benchmarks.ladder:MostRaise", 60)],
)
def test_it_beats_plain_bots_clearly(variant, lower, games):
    assert win_share(variant, "expert", lower, games) > 0.6
