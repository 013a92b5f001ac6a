from collections import Counter
from itertools import combinations
from random import Random

import numpy as np
import pytest

from commune.core import ACCEPT, CALL, CHALLENGE, FOLD, discard, load_variant, parse_cards, raise_to
from commune.core.bluff.tools.paired_deals import PairedDeals
from commune.core.cards.deal import sample_deal
from commune.core.families import family_of
from commune.core.variants import built_in_variants


def meter_of(variant):
    return family_of(variant).luck_meter(variant)


def by_the_cards(engine, view, rng):
    """Seat 0 plays on with good cards only, so that careless centring would favour it."""
    decision = view.rules.decisions[engine.decision]
    is_picky = view.seat == 0
    if decision == "bet":
        if is_picky and view.equity(4) * len(view.in_hand) < 1 and rng.random() < 0.5:
            return FOLD
        return raise_to(view.min_raise_to) if view.min_raise_to and rng.random() < 0.3 else CALL
    if decision == "draw":
        ranks = Counter(card.rank for card in view.hand)
        return discard([card for card in view.hand if ranks[card.rank] == 1][: rng.randrange(5)])
    if decision == "respond":
        return ACCEPT if view.min_bid is not None and rng.random() < 0.7 else CHALLENGE
    if decision in ("bid", "claim"):
        if is_picky and view.best_held is not None and view.best_held.beats(view.last_bid):
            return view.best_held
        return view.min_bid if decision == "claim" or view.last_bid is None else CHALLENGE
    return engine.passive_move()


def play(variant, seats, seed, policy=by_the_cards, stacked=(), forfeits=0.0):
    rng, moves = Random(seed), []
    engine = variant.start(seats, sample_deal(seats, seed, stacked), variant.new_tally(seats))
    while engine.actor >= 0:
        if rng.random() < forfeits:
            engine.forfeit(engine.actor)
        else:
            moves.append(policy(engine, engine.view(), rng))
            engine.apply(moves[-1])
    return engine, moves


def standard_errors_from_zero(variant, seats, games, **how):
    meter = meter_of(variant)
    terms = np.array([meter.terms(*play(variant, seats, seed, **how)) for seed in range(games)])
    assert terms.shape == (games, seats * meter.terms_per_seat)
    varying = terms[:, terms.std(axis=0) > 1e-9]
    assert np.abs(terms[:, terms.std(axis=0) <= 1e-9]).max(initial=0) < 1e-9
    assert varying.size
    return np.abs(varying.mean(axis=0)) / varying.std(axis=0) * games**0.5


@pytest.mark.parametrize("variant", built_in_variants(), ids=lambda variant: variant.name)
@pytest.mark.usefixtures("no_coverage")
def test_every_term_has_a_mean_of_zero(variant):
    if variant.family == "poker":
        variant = load_variant(variant.name, max_hands=8)
    assert standard_errors_from_zero(variant, 3, 300, forfeits=0.005).max() < 4


@pytest.mark.parametrize(
    ("name", "rules", "seats"),
    [
        ("holdem", {"stack": 60, "max_hands": 8}, 4),  # All-ins and side pots.
        ("holdem", {"mode": "cash", "hands": 1}, 23),  # The centre takes all but one card.
        ("holdem", {"hole": 5, "reveal": [0], "max_hands": 8}, 2),
        ("liars-cards", {"max_cards": 9, "cards": "down"}, 2),
        ("liars-cards", {"lowest_rank": 9, "wild_ranks": "J", "ladder": "high,trips,pair"}, 3),
        ("holdem", {"jokers": 2, "max_hands": 4}, 3),
        ("omaha-hi-lo", {"jokers": 1, "max_hands": 2}, 2),
        ("crazy-pineapple", {"max_hands": 1}, 2),
        ("short-deck", {"stacks": [90, 2000, 400], "straddle": True, "max_hands": 4}, 3),
        ("holdem", {"rotation": "double-board,short-deck", "hands_each": 1, "max_hands": 3}, 2),
    ],
)
def test_terms_have_a_mean_of_zero_under_unusual_rules(name, rules, seats):
    assert standard_errors_from_zero(load_variant(name, **rules), seats, 300).max() < 4.3


def test_a_bot_that_sees_the_river_would_show():
    def peek(engine, view, rng):
        deck = engine.deck(view.hand_number)
        pairs_the_centre = {code // 4 for code in deck[:5]} & {code // 4 for code in deck[5:7]}
        if view.seat == 0 and not pairs_the_centre:
            return FOLD
        return raise_to(view.min_raise_to) if view.seat == 1 and not view.to_call else CALL

    variant = load_variant("holdem", mode="cash", hands=8)
    assert standard_errors_from_zero(variant, 2, 300, policy=peek).max() > 8


def test_kings_that_crack_aces_all_in_owe_it_to_luck():
    def shove(engine, view, rng):
        return raise_to(view.max_raise_to) if view.max_raise_to else CALL

    variant = load_variant("holdem", mode="cash", hands=1)
    deck = parse_cards("Kc 7d 2c 9h 3s  Kh Ks  Ah As")
    engine, moves = play(variant, 2, 0, shove, [deck])
    terms = np.reshape(meter_of(variant).terms(engine, moves), (2, -1))
    assert engine.chips(0) == 2000
    # Kings win 17.4% of the time against aces of their own suits.
    assert terms[:, 0] == pytest.approx([4000 * 0.826, -4000 * 0.826], abs=200)


def test_menteur_is_measured_when_the_stock_runs_out():
    def swap_four(engine, view, rng):
        if engine.decision == 1:
            return discard(view.hand[:4])
        return view.min_bid if engine.decision else ACCEPT if len(view.history) < 60 else CHALLENGE

    variant = load_variant("menteur", penalty_limit=2)
    assert standard_errors_from_zero(variant, 2, 150, policy=swap_four).max() < 4


def side_of(cards, others):
    """Cards are (rank, suit), and a wild one has no rank."""
    held, elsewhere = (Counter(rank for rank, _ in one) for one in (cards, others))
    best = max(range(3), key=lambda rank: (held[rank], rank))
    return [len(cards), held[None], best, held[best], elsewhere[best]]


@pytest.mark.parametrize("counts", [(1, 1), (2, 3), (4, 1)])
def test_a_cell_has_the_chance_that_counting_every_deal_gives(counts):
    deck = {*((rank, suit) for rank in range(3) for suit in range(4)), (None, 0), (None, 1)}
    records = [
        [[1, 0, *side_of(first, second), 1, *side_of(second, first)]]
        for first in combinations(deck, counts[0])
        for second in combinations(deck - set(first), counts[1])
    ]
    hands = PairedDeals(3, 2, 4).hands(np.array(records, np.uint8))
    for cells, chances in zip(hands.cells[:, 0].T, hands.chances[:, 0].T, strict=True):
        assert np.allclose(chances, np.bincount(cells)[cells] / len(records), rtol=1e-9, atol=0)


@pytest.mark.parametrize("name", ["commune", "liars-cards"])
def test_dealt_hands_fall_in_their_cells_as_often_as_their_chances_say(name):
    variant = load_variant(name)
    meter = meter_of(variant)
    games = [play(variant, 3, seed, forfeits=0.01)[0] for seed in range(3000)]
    hands = meter.paired_hands(np.array([list(meter.record(game)) for game in games], np.uint8))
    errors = []
    for state in np.unique(hands.state[hands.state >= 0]):
        cells, chances = hands.cells[hands.state == state], hands.chances[hands.state == state]
        for column, stated in zip(cells.T, chances.T, strict=True):
            _, first, counts = np.unique(column, return_index=True, return_counts=True)
            expected = stated[first] * len(column)
            errors += list(
                ((counts - expected) ** 2 / expected / (1 - stated[first]))[expected > 20]
            )
    assert len(errors) > 100
    assert np.mean(errors) == pytest.approx(1, abs=0.3)

    paired = [
        hand for hand in map(games[0].summary, range(games[0].hands)) if 0 in map(len, hand.shown)
    ]
    assert hands.seats[0, : len(paired), 0].tolist() == [hand.opener for hand in paired]
    assert hands.first_won[0, : len(paired)].tolist() == [one.loser != one.opener for one in paired]
