"""What other moves would have saved, in hands worked out on paper."""

import pytest

from tests.core.game.reviews import gains

KING_NINE = "Ks - - 9d"  # In Commune each seat has three places in the deck.
TWO_KINGS = "Ks - - Kd"


@pytest.mark.parametrize(("deck", "gain"), [(KING_NINE, 1), (TWO_KINGS, 0)])
def test_a_raise_is_weighed_against_a_challenge(deck, gain):
    found = gains("commune", deck, "pair K, pair A, challenge", 1)
    short = "2 cards" if gain else "1 card"
    assert found[f"raises over a pair that it is {short} short of", "challenge"] == gain
    assert found["raises over a pair at odds under 25%", "challenge"] == gain


def test_a_raise_that_won_gains_by_no_challenge():
    assert gains("commune", TWO_KINGS, "high K, pair K, challenge", 1) == {
        (f"raises over a high card{detail}", "challenge"): -1
        for detail in (
            "",
            " that it holds",
            *(f" at odds of {n}% or more" for n in (10, 25, 50, 75)),
        )
    }


@pytest.mark.parametrize(("deck", "gain"), [("9d - - Ks", 1), ("As - - Ks", -0.5)])
def test_a_true_raise_wins_unless_the_next_seat_has_one_too(deck, gain):
    """The challenge loses to the nine and beats the ace, which could have topped the king."""
    found = gains("commune", deck, "high 9, challenge", 1)
    assert found["challenges a high card", "raise"] == gain


def test_a_wild_bluff_is_weighed_against_the_likeliest_bid():
    found = gains("commune", KING_NINE, "pair 5, challenge", 0)
    situation = "opens with a pair that it is 2 cards short of when a much likelier bid is open"
    assert found[situation, "likeliest bid"] == 1


def test_accepting_a_lie_and_losing_costs_a_point():
    deck = "2c 5d 8h Js Kc 3d"
    moves = "trips 8, accept, discard 2c, trips 9, challenge"
    found = gains("menteur", deck, moves, 1)
    assert found["accepts trips as the first claim", "challenge"] == 1


def test_challenging_a_true_claim_gives_up_a_hand_that_already_beats_it():
    found = gains("menteur", "8c 8d 8h Js Kc", "pair 8, challenge", 1)
    assert found["challenges a pair as the first claim", "accept"] == pytest.approx(0.5)


def test_a_needless_lie_is_named():
    found = gains("menteur", "8c 8d 8h Js Kc", "quads 8, challenge", 0)
    assert found == {("needlessly bluffs quads", "true claim"): 0.5}
