import random

import pytest

from commune.core import CALL, DeclareView, InputError, load_variant, make_view, parse_cards
from commune.core.cards.card import cards_text
from commune.core.cards.deal import sample_deal
from commune.core.variants import built_in_variants


def some_move(view, rng):
    if isinstance(view, DeclareView):
        return view.stronger_side()
    if hasattr(view, "to_call"):
        raises = view.min_raise_to and rng.random() < 0.2
        return view.rules.parse_move("min", view) if raises else CALL
    return rng.choice([move for move in view.legal_moves if str(move) != "challenge"][:9] or [None])


def own_part(view):
    """Chance fills in the other seats' cards, and a Menteur seat's earlier looks."""
    return {
        key: value for key, value in view.to_json().items() if key not in ("seen", "dead_cards")
    }


@pytest.mark.parametrize("players", [2, 3])
@pytest.mark.parametrize("variant", built_in_variants(), ids=lambda variant: variant.name)
def test_every_decision_of_a_first_hand_equals_the_engines(variant, players):
    engine = variant.start(players, sample_deal(players), variant.new_tally(players))
    rng, moves = random.Random(players), []
    while not engine.hands and len(moves) < 30:
        view = engine.view()
        board = variant.to_text_order(view.board) if variant.family == "poker" else ()
        made = make_view(
            variant, cards_text(view.hand), board=cards_text(board), moves=moves, players=players
        )
        assert (type(made), own_part(made)) == (type(view), own_part(view))
        if (move := some_move(view, rng)) is None:
            break
        engine.apply(move)
        moves.append(move)
    assert len(moves) > 2


def test_card_counts_give_the_lives_and_the_odds():
    view = make_view("liars-cards", "Ks Kd", moves="three kings", card_counts=[0, 1, 2])
    assert (view.seat, view.last_bidder, view.lives) == (2, 1, (0, 5, 4))
    assert view.odds(view.last_bid) == pytest.approx(2 / 50)


def test_a_swap_in_menteur_is_given_by_its_count():
    view = make_view("menteur", "As Ad 3c 4c Joker", moves="pair, accept, swap 2", lives=[5, 1])
    assert (view.decision, view.points, view.history[-1].move.count) == ("claim", (0, 4), 2)
    assert view.hand == parse_cards("3c 4c Ad As Joker")


def test_uneven_stacks_make_a_short_all_in():
    view = make_view("holdem", "As Kd", moves="raise 100, all-in, call", stacks=[130, 900, 900])
    assert (view.seat, view.pot, view.to_call, view.min_raise_to) == (2, 360, 30, None)


def test_checks_and_calls_can_be_left_out():
    flop = make_view("holdem", "As Kd", board="2c 7d Kh", moves="..., bet 40")
    assert (flop.round, flop.pot, flop.to_call) == (1, 80, 40)
    declare = make_view("padre", "As 2d 3c 9h 9s", board="4c 5d 8h Kh Qs", decision="declare")
    assert isinstance(declare, DeclareView) and declare.best_hand.low_value


@pytest.mark.parametrize(
    ("variant", "hand", "more", "message"),
    [
        ("commune", "As Kd", {}, "holds 1 card, but the hand has 2"),
        ("commune", "As", {"moves": "pair 5, pair 4"}, 'move 2, "pair 4": .*not a legal move'),
        ("commune", "As", {"moves": "pair 5, challenge"}, "ends the hand"),
        ("commune", "As", {"lives": [3, 4]}, "lives must be from 0 to 3"),
        ("commune", "As", {"lives": [3, 0]}, "two seats must still be in"),
        ("commune", "As", {"lives": [3, 3], "players": 3}, "lives has 2 seats"),
        ("commune", "As", {"stacks": [9, 9]}, "has no stacks"),
        ("liars-cards", "Joker", {}, "without jokers"),
        ("menteur", "As", {}, "five cards, not 1"),
        ("menteur", "", {"moves": "pair", "decision": "draw"}, 'is "respond", not "draw"'),
        ("holdem", "As", {}, "has 2 cards, not 1"),
        ("holdem", "As Kd", {"board": "As 2c 3c"}, "given twice"),
        ("holdem", "As Kd", {"moves": "raise 21"}, r"raise to 40\.\.2000"),
        ("holdem", "As Kd", {"moves": "fold"}, "the hand is over"),
        ("holdem", "As Kd", {"moves": "call, check"}, "3 centre cards are face up"),
        ("holdem", "As Kd", {"decision": "declare"}, "no declare"),
    ],
)
def test_an_impossible_situation_is_explained(variant, hand, more, message):
    with pytest.raises(InputError, match=f"{variant}: .*{message}"):
        make_view(load_variant(variant), hand, **more)
