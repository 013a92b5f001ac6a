import copy
import random
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from commune.core import (
    ACCEPT,
    CALL,
    Belief,
    DeclareView,
    Habits,
    IllegalMove,
    InputError,
    discard,
    load_variant,
    run,
)
from commune.core.cards.card import DECK
from commune.core.cards.deal import sample_deal
from commune.core.variants import built_in_variants
from tests.cli.running import write_bot
from tests.core.game.moves import any_move

SHORT = load_variant("holdem", stack=45, ante=10)
VARIANTS = st.sampled_from([*built_in_variants(), SHORT])
SEEDS = st.integers(0, 10**6)


def midgame(variant, seed, *, forfeits=False):
    rng = random.Random(seed)
    seats = rng.randint(2, 4)
    engine = variant.start(seats, sample_deal(seats, seed), variant.new_tally(seats))
    moves = []
    while engine.actor >= 0 and len(moves) < 60:
        moves.append(None if forfeits and rng.random() < 0.05 else any_move(engine.view(), rng))
        step(engine, moves[-1])
    engine = variant.start(seats, deal := sample_deal(seats, seed), variant.new_tally(seats))
    for move in moves[: rng.randrange(len(moves))]:
        step(engine, move)
    return engine, deal, rng


def step(engine, move):
    engine.forfeit(engine.seats - 1 - engine.actor) if move is None else engine.apply(move)


def true_cards(variant, engine, deal):
    view = engine.view()
    if variant.family == "poker":
        deck = [DECK[code] for code in engine.deck(view.hand_number)]
        holes = deck[variant.centre_size :]
        seats = [seat for seat in range(view.seats) if view.starting_stacks[seat]]
        hands = {seat: holes[seat * variant.hole :][: variant.hole] for seat in seats}
        return hands, deck[len(view.board) : variant.centre_size]
    hands = {at: " ".join(seat.cards) for at, seat in enumerate(engine.scene().seats)}
    if "draw" not in variant.decisions:
        return hands, ()
    drawn = 5 + sum(getattr(move, "count", 0) for _, move in view.history)
    same = sample_deal(engine.seats, deal.seat_keys[0].low)
    same.shuffle(view.hand_number, 54, 54)
    return hands, [DECK[code] for code in same.cards[drawn:54]]


def seen(view):
    data = view.to_json()
    data.pop("key", None)
    dead = [sorted(cards) for cards in data.get("dead_cards", ())]
    return data | {
        "hand": sorted(data["hand"]),
        "dead_cards": dead,
        "seen": data.get("seen", [])[-1:],
    }


@settings(max_examples=400)
@given(VARIANTS, SEEDS)
def test_with_the_true_cards_a_state_follows_the_real_game(variant, seed):
    engine, deal, rng = midgame(variant, seed)
    first = engine.view()
    if isinstance(first, DeclareView):  # Those before it have declared in secret.
        return
    state = first.sample_state(rng, *true_cards(variant, engine, deal))
    while state.seat is not None:
        if rng.random() < 0.3:
            state = state.copy()
        assert (state.seat, engine.hands) == (engine.actor, first.hand_number)
        real, sampled = seen(engine.view()), seen(state.view())
        assert real | {"seen": real["seen"] if real["hand"] else 0} == sampled | {
            "seen": sampled["seen"] if real["hand"] else 0
        }
        engine.apply(move := any_move(engine.view(), rng))
        state.apply(move)
    holdings = family_nets(variant, engine.summary(first.hand_number), engine.seats)
    assert list(state.returns) == holdings


def family_nets(variant, summary, seats):
    if variant.family == "bluff":
        return [-(seat == summary.loser) for seat in range(seats)]
    paid = [sum(one.chips for one in summary.history if one.seat == seat) for seat in range(seats)]
    return [won - chips for won, chips in zip(summary.winnings, paid, strict=True)]


@settings(max_examples=400)
@given(VARIANTS, SEEDS)
def test_a_sample_depends_on_the_view_alone_and_shows_that_view(variant, seed):
    view = midgame(variant, seed, forfeits=True)[0].view()
    twin = variant.view_from_json(view.to_json(), view.earlier_hands)
    states = [one.sample_state(random.Random(seed)) for one in (view, twin)]
    assert states[0].view().to_json() == view.to_json()
    assert states[0].view().earlier_hands == view.earlier_hands
    assert states[0].key() == view.sample_state(random.Random(seed + 1)).key()
    assert len({(one.play_out(random.Random(1)), one.key()) for one in states}) == 1


@given(VARIANTS, SEEDS)
def test_a_copy_is_independent_and_an_illegal_move_changes_nothing(variant, seed):
    engine, _, rng = midgame(variant, seed)
    state = engine.view().sample_state(rng)
    key, twins = state.key(), [state.copy(), copy.deepcopy(state)]
    with pytest.raises(IllegalMove):
        state.apply("nonsense")
    returns = twins[0].play_out(random.Random(2))
    assert state.key() == key != twins[0].key()
    assert state.play_out(random.Random(2)) == returns == twins[0].copy().returns
    assert twins[1].key() == key
    with pytest.raises(IllegalMove, match="over"):
        state.apply(CALL)


@pytest.mark.parametrize("name", ["commune", "liars-cards"])
def test_bids_are_true_as_often_as_their_odds_say(name):
    variant, rng = load_variant(name), random.Random(0)
    view = variant.new_state(4, rng).view()
    bid = min(view.legal_bids, key=lambda bid: abs(view.odds(bid) - 0.4))
    true = 0
    for _ in range(4000):
        state = view.sample_state(rng)
        state.apply(bid)
        state.apply(state.view().legal_moves[-1])
        true += state.returns[view.seat] == 0
    assert true / 4000 == pytest.approx(view.odds(bid), abs=0.03)


@pytest.mark.parametrize("name", ["holdem", "omaha-hi-lo", "good-vs-evil"])
def test_checking_down_wins_the_equity(name):
    variant, rng = load_variant(name), random.Random(3)
    variant = load_variant(name, showdown="cards-speak") if variant.has_declare else variant
    root = variant.new_state(3, rng)
    while root.view().round < 2:
        root.apply(CALL)
    view, share = root.view(), 0
    for _ in range(4000):
        state = view.sample_state(rng)
        while state.seat is not None:
            state.apply(CALL)
        share += state.returns[view.seat] / view.pot + 1 / 3
    assert share / 4000 == pytest.approx(view.equity(50_000), abs=0.03)


def test_menteur_remembers_the_cards_that_were_passed_on():
    rng = random.Random(0)
    root = load_variant("menteur").new_state(2, rng)
    passed = root.view().hand
    root.apply(root.view().min_bid)
    root.apply(ACCEPT)
    root.apply(discard(passed[:2]))
    root.apply(root.view().min_bid)
    kept = Counter()
    for _ in range(1500):
        state = root.view().sample_state(rng)
        state.apply(ACCEPT)
        both = set(state.view().hand) & set(passed)
        assert len(both) == 3 or any(card.is_joker for card in passed)
        kept.update(both)
    assert [kept[card] / 1500 for card in passed] == pytest.approx([0.6] * 5, abs=0.06)


def test_menteur_can_be_sampled_after_the_stock_has_run_out():
    rng = random.Random(1)
    state = load_variant("menteur").new_state(3, rng)
    for _ in range(90):
        view = state.view()
        assert view.sample_state(rng).view().to_json() == view.to_json()
        is_draw = view.decision == "draw"
        state.apply(discard(view.hand[:4]) if is_draw else view.legal_moves[0])


def test_a_belief_deals_the_bidder_what_it_bid_more_often():
    rng = random.Random(0)
    root = load_variant("commune").new_state(2, rng)
    root.apply(root.view().parse_bid("pair 9"))
    view = root.view()

    def nines(sample):
        states = [sample(rng) for _ in range(500)]
        for state in states:
            state.apply(view.min_bid)
        return sum(card.rank == 9 for state in states for card in state.view().hand)

    assert nines(Belief(view, Habits(), rng).sample_state) > 2 * nines(view.sample_state)


@pytest.mark.parametrize("name", ["commune", "menteur", "holdem"])
def test_cards_that_cannot_be_are_refused(name):
    view = load_variant(name).new_state(2, random.Random(5)).view()
    for hands in ({1 - view.seat: view.hand}, {7: "2c"}, {1 - view.seat: [3]}):
        with pytest.raises(InputError):
            view.sample_state(random.Random(0), hands)


def test_a_searching_bot_plays_the_same_when_isolated(tmp_path):
    body = """
    def bid(self, view):
        state = view.sample_state(self.rng)
        is_lucky = state.play_out(self.rng)[view.seat] >= 0
        if not hasattr(view, "legal_moves"):
            return CALL if is_lucky else FOLD
        return view.legal_moves[0 if is_lucky else -1]
    bet = respond = draw = claim = bid
    """
    field = [write_bot(tmp_path / "bot.py", body), "honest"]
    options = {"strategies": field, "variants": ["commune", "menteur", "gaguine"], "games": 4}
    results = [run(**options, jobs=1, isolate=isolate) for isolate in (False, True)]
    assert (results[0].digest, results[0].faults) == (results[1].digest, ())


@pytest.mark.parametrize("name", ["holdem", "iron-cross-hi-lo", "gaguine", "use-and-lose"])
def test_states_that_were_dropped_leave_no_trace_in_later_ones(name):
    view = load_variant(name).new_state(3, random.Random(0)).view()

    def played(seed):
        state = view.sample_state(random.Random(seed))
        state.apply(CALL)
        if seed % 3:
            state.play_out(random.Random(seed))
        return state

    dropped = view.sample_state(random.Random(0))
    dropped.apply(CALL)
    outlives, before = dropped.view(), dropped.view().to_json()
    del dropped
    kept = [played(seed) for seed in range(30)]
    assert [played(seed).key() for seed in range(30)] == [state.key() for state in kept]
    assert outlives.to_json() == before
