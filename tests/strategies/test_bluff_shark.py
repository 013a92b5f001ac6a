import random
from collections import Counter

import pytest

from commune.core import ACCEPT, CHALLENGE, load_variant, parse_cards
from commune.strategies.shark import Shark
from commune.strategies.shark.menteur import hands
from commune.strategies.shark.menteur.profile import Profile as MenteurProfile
from commune.strategies.shark.pool.profile import Profile
from commune.strategies.shark.stakes import gain_from
from tests.core.bluff.situations import bid_view

LIARS, MENTEUR = load_variant("liars-cards"), load_variant("menteur")


def moves(view, times=40):
    """How often fresh sharks with different seeds make each move."""
    made = Counter()
    for seed in range(times):
        shark = Shark()
        shark.rng = random.Random(seed)
        made[str(getattr(shark, view.decision)(view))] += 1
    return made


def showdown(number, cards, claim):
    """A hand in which seat 1 opened so, holding those cards, and seat 0 challenged."""
    history = [{"seat": 1, "move": claim}, {"seat": 0, "move": "challenge"}]
    ending = {"loser": 1, "forfeited": None, "lives": [5, 5], "points": [0, 0]}
    return LIARS.summary_from_json(
        {"hand_number": number, "opener": 1, "history": history, "shown": [["3c"], cards]} | ending
    )


def menteur_view(decision, hand, history, seen):
    turns = [{"seat": 0, "move": move} for move in history]  # Seats follow from the opener.
    table = {"hand_number": 0, "dealer": 1, "opener": 0, "lives": [5, 5], "points": [0, 0]}
    own = {"hand": hand.split(), "unseen": 0 if hand else 5, "seen": [seen.split()]}
    return MENTEUR.view_from_json(
        {"decision": decision, "seat": 0, "history": turns} | table | own, ()
    )


def test_it_believes_a_truthful_seat_and_challenges_a_liar():
    def usual_answer(shown):
        earlier = [showdown(number, shown, "pair K") for number in range(6)]
        return moves(bid_view(LIARS, "Kd", (1, 2), ["pair K"], earlier)).most_common(1)[0][0]

    assert usual_answer(["Ks", "Kh"]) == "trips K"
    assert usual_answer(["7s", "5h"]) == "challenge"


def test_it_sometimes_opens_with_a_card_that_it_lacks():
    openings = moves(bid_view("commune", "5c", (1, 1), []), 100)
    assert 30 < openings["high 5"] < 95


@pytest.mark.parametrize("challenges", [True, False])
def test_a_profile_learns_whether_a_seat_challenges_close_calls(challenges):
    profile, cards, last = Profile(0.2, 0.25), parse_cards("9c 4d"), LIARS.parse_bid("high K")
    for _ in range(5):
        move = CHALLENGE if challenges else LIARS.parse_bid("high A")
        profile.watch(LIARS, cards, cards + parse_cards("2c 3c 5d 6d 8h"), last, move)
    habits = profile.habits()
    safety = LIARS.odds(LIARS.parse_bid("high A"), cards, 5)
    urge = habits.wariness * (1 - LIARS.odds(last, cards, 5)) + habits.doubt
    assert (urge > safety) == challenges


def test_knocking_a_rival_out_is_worth_more_than_denting_the_leader():
    assert gain_from((2, 1, 3), 0, 1) > 1 > gain_from((2, 1, 3), 0, 2)
    assert gain_from((2, 0, 3), 0, 2) == pytest.approx(1)


@pytest.mark.parametrize(
    "passed, answer", [("Kc Kd 9h 5s 2c", str(ACCEPT)), ("Qc Jd 9h 5s 2c", str(CHALLENGE))]
)
def test_in_menteur_it_remembers_the_hand_that_it_passed_on(passed, answer):
    view = menteur_view("respond", "", ["pair 3", "accept", "swap 1", "pair K"], passed)
    assert moves(view, 1) == {answer: 1}


def test_in_menteur_it_draws_to_a_flush_when_nothing_less_will_do():
    history = ["trips 3", "accept", "swap 0", "straight A", "accept"]
    hand = "2h 5h 9h Jh Kc"
    assert moves(menteur_view("draw", hand, history, hand), 1) == {"discard Kc": 1}


def test_in_menteur_it_finds_where_a_seat_stops_believing():
    profile, bid = MenteurProfile(), MENTEUR.parse_bid
    for _ in range(3):
        profile.saw_response(bid("pair 6"), challenged=False)
        profile.saw_response(bid("pair Q"), challenged=True)
    assert profile.challenge_chance(bid("pair 5")) < 0.15
    assert profile.challenge_chance(bid("pair K")) > 0.85


@pytest.mark.parametrize(
    "claim", ["pair 4", "two-pair K 4", "trips K", "full-house 9 K", "quads 7"]
)
@pytest.mark.parametrize("kept", ["", "Kc Kd", "Joker 9s"])
def test_the_cards_supposed_behind_a_claim_make_it_true(claim, kept):
    bid = MENTEUR.parse_bid(claim)
    cards = hands.bearing_out(bid, parse_cards(kept))
    assert MENTEUR.odds(bid, cards, 5 - len(cards)) == 1
