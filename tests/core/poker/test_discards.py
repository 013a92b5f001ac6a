import json
from itertools import combinations
from pathlib import Path
from random import Random
from statistics import fmean

import pytest

from commune.core import (
    CALL,
    DiscardView,
    IllegalMove,
    InputError,
    Strategy,
    discard,
    load_variant,
    make_view,
    parse_cards,
    raise_to,
)
from commune.core.cards.card import DECK, cards_text
from commune.core.cards.deal import sample_deal
from commune.core.cards.stream import Key
from commune.core.poker.equity.equity import estimate_equity
from commune.core.poker.rules.best_hand import best_hand
from commune.core.poker.tools.check_down import hole_in
from tests.cli.running import commune, commune_json
from tests.core.game.moves import any_move
from tests.reference import ranking

TWICE = {"hole": 6, "discards": [2, 0, 1, 1], "split": "low"}
EARLY = {"hole": 5, "discards": [1, 0, 0, 0]}
GAMES = [("pineapple", {}), ("crazy-pineapple", {}), ("holdem", TWICE)]


def start(variant, seats, seed=0, stacked=()):
    return variant.start(seats, sample_deal(seats, seed, stacked), variant.new_tally(seats))


@pytest.mark.parametrize(("name", "board"), [("pineapple", 0), ("crazy-pineapple", 3)])
def test_seats_that_are_all_in_discard_too_and_only_the_kept_cards_play(name, board):
    variant = load_variant(name, mode="cash", hands=1, stack=600)
    for seed in range(40):
        engine, rng, kept = start(variant, 3, seed), Random(seed), {}
        engine.apply(raise_to(600))
        engine.apply(CALL)
        engine.apply(CALL)
        for seat in range(3):
            view = engine.view()
            assert (view.seat, len(view.board), view.to_discard) == (seat, board, 1)
            gone = rng.choice(view.hand)
            kept[seat] = tuple(card for card in view.hand if card is not gone)
            engine.apply(discard([gone]))
        summary = engine.summary(0)
        assert summary.shown == tuple(kept.values())
        sevens = [list(map(str, cards + summary.board)) for cards in kept.values()]
        values = [max(ranking.high_of(five) for five in combinations(one, 5)) for one in sevens]
        share = 1800 // values.count(max(values))
        assert summary.winnings == tuple(share * (value == max(values)) for value in values)


@pytest.mark.parametrize(("name", "rules"), GAMES)
@pytest.mark.parametrize("seed", range(6))
def test_no_rival_learns_a_discard_and_no_sample_deals_it_again(name, rules, seed):
    variant, rng = (
        load_variant(name, **rules, max_hands=4, stacks=[90, 400, 400, 900]),
        Random(seed),
    )
    engine, gone = start(variant, 4, seed), {}
    while engine.actor >= 0:
        view = engine.view()
        own = gone.get((view.hand_number, view.seat), [])
        assert set(view.discarded) == set(own)
        assert set(view.hand) == set(hole_in(variant, engine.deck(engine.hands), view.seat)) - {
            *own
        }
        told = json.dumps(view.to_json() | {"key": ""}) + repr(engine.scene(view.seat))
        for (hand, seat), cards in gone.items():
            if hand == view.hand_number and seat != view.seat:
                assert not [card for card in cards if f'"{card}"' in told or f"'{card}'" in told]
        state = variant.view_from_json(view.to_json(), view.earlier_hands).sample_state(rng)
        assert state.view().to_json() == view.to_json()
        while state.seat is not None:
            seen = state.view()
            assert not {*seen.hand, *seen.board} & {*own}
            state.apply(any_move(seen, rng))
        assert sum(state.returns) == 0
        if rng.random() < 0.03:
            engine.forfeit(rng.randrange(4))
            continue
        move = any_move(view, rng)
        if isinstance(view, DiscardView):
            gone[view.hand_number, view.seat] = [*own, *move.cards]
        engine.apply(move)
    for (hand, _), cards in gone.items():
        assert not [
            one for one in cards if f'"{one}"' in json.dumps(engine.summary(hand).to_json())
        ]


def test_a_wrong_discard_changes_nothing():
    variant = load_variant("pineapple")
    engine = start(variant, 2, stacked=[variant.stack_deck(2, 0, "As Kd 2c", "")])
    engine.apply(CALL)
    engine.apply(CALL)
    for move in (CALL, discard(), discard("3c"), discard("As Kd"), "2c"):
        with pytest.raises(IllegalMove, match="discard 1 of As Kd 2c"):
            engine.apply(move)
    assert engine.passive_move() == discard("2c")
    assert engine.view().parse_move("The deuce is useless.\nMove: discard the 2c") == discard("2c")
    assert variant.public_text("discard 2c") == "discards"


@pytest.mark.parametrize(
    ("name", "hand", "board", "gone"),
    [
        ("pineapple", "As 7d Ah", "", "7d"),
        ("pineapple", "2c Ks Qs", "", "2c"),
        ("crazy-pineapple", "As 7d 8d", "9d Td Jd", "As"),
    ],
)
def test_the_default_keeps_the_cards_with_most_equity(name, hand, board, gone):
    view = make_view(name, hand, board=board, decision="discard")
    assert Strategy().discard(view) == discard(gone)


def test_equity_knows_that_a_discard_is_gone():
    board = "Ah Qd 9c 5s 3d"
    view = make_view("pineapple", "Ks Kd Ac", board=board)
    assert (view.hand, view.discarded) == (parse_cards("Ks Kd"), parse_cards("Ac"))
    assert view.equity(ranges="AA,QJs") == pytest.approx(3 / 4)  # One pair of aces is left.
    words = ("equity", "-v", "pineapple", "--hand", "Ks Kd", "--board", board, "--gone", "Ac")
    assert view.equity(40_000) == pytest.approx(commune_json(*words)["equity"], abs=0.01)


@pytest.mark.parametrize("discards", [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 0, 1]])
def test_equity_matches_a_count_of_every_hole_that_a_rival_could_have_chosen_from(discards):
    """A rival with any two cards would leave these nines about 75%."""
    holdem, board = load_variant("holdem"), parse_cards("Kh 9h 8d 2c 3s")
    variant = load_variant("pineapple", discards=discards)
    view = make_view(variant, "9s Ad 5c", board=cards_text(board))
    known = board[: sum(holdem.reveal[: discards.index(1) + 1])]
    unseen = [card for card in DECK[:52] if card not in (*board, *view.hand, *view.discarded)]
    promise, result = {}, {}
    mine = best_hand(holdem, parse_cards("9s Ad"), board).value
    for two in combinations(unseen, 2):
        promise[two] = estimate_equity(holdem, two, known, 1, 3000, Key().stream(0)).share
        theirs = best_hand(holdem, two, board).value
        result[two] = (mine > theirs) + (mine == theirs) / 2
    kept = [max(combinations(three, 2), key=promise.get) for three in combinations(unseen, 3)]
    assert view.equity(20_000) == pytest.approx(fmean(map(result.get, kept)), abs=0.015)


@pytest.mark.parametrize(("name", "rules"), [*GAMES, ("double-board", EARLY)])
def test_the_equities_of_random_holes_average_a_fair_share(name, rules):
    variant, rng = load_variant(name, **rules), Random(0)
    holes = [rng.sample(DECK[:52], variant.hole) for _ in range(400)]
    shares = [
        estimate_equity(variant, hole, (), 2, 5, Key().stream(number)).share
        for number, hole in enumerate(holes)
    ]
    assert fmean(shares) == pytest.approx(1 / 3, abs=0.025)


def test_known_hands_discard_on_the_flop_that_comes():
    """The aces always stay, so only the other hand's choice differs from Hold'em's 81%."""
    hands = ("--hand", "As Ah", "--hand", "Kd Kc 7s", "--trials", 5000)
    equities = commune_json("equity", "-v", "crazy-pineapple", *hands)["equities"]
    assert sum(equities) == pytest.approx(1) and 0.76 < equities[0] < 0.83


def test_three_cards_never_play_together():
    view = make_view("crazy-pineapple", "Ks Qs Js", board="9s 2s 2d", decision="discard")
    assert str(view.best_hand.category) == "pair"
    assert view.equity() < 0.9
    hands = ("equity", "-v", "crazy-pineapple", "--hand", "As 7d 8d")
    assert commune_json(*hands, "--board", "9d Td Jd", "--trials", 99)["hand"] == "7d 8d"
    assert "cannot be exact" in commune(*hands, "--exact", status=2).stderr


def test_a_seats_replay_hides_rivals_discards():
    options = ("-v", "pineapple", "-s", "caller", "-n", 1, "-j", 1, "--rule", "max_hands=1")
    commune("run", *options, "-p", 2, "--out", Path("run.db"))
    told = commune("replay", "run.db", 1, "--seat", 0).stdout
    assert (told.count(": discard "), told.count(": discards")) == (1, 1)


@pytest.mark.parametrize(
    ("name", "rules", "reason"),
    [
        ("holdem", {"discards": [1]}, "each of the 4 betting rounds"),
        ("holdem", {"discards": [1, 1, 0, 0]}, "must leave some"),
        ("omaha", {"discards": [3, 0, 0, 0]}, "after the discards"),
        ("gaguine", {"discards": [1, 0, 0, 0, 0, 0]}, "face up"),
    ],
)
def test_discards_that_cannot_work_are_refused(name, rules, reason):
    with pytest.raises(InputError, match=reason):
        load_variant(name, **rules)
