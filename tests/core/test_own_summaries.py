"""A strategy is told its own seat and cards with each summary, and nobody else's."""

import json
import random
from functools import cache
from pathlib import Path

import pytest

from commune.core import CALL, FOLD, load_variant, make_view, raise_to, run
from commune.core.cards.deal import sample_deal
from tests.cli.running import write_bot


def any_move(view, rng):
    if hasattr(view, "legal_moves"):
        return rng.choice([view.legal_moves[0], view.legal_moves[-1]])
    if not hasattr(view, "to_call"):
        return view.stronger_side()
    raises = [view.min_raise_to, view.max_raise_to] if view.min_raise_to else []
    return rng.choice([FOLD, CALL, CALL, *map(raise_to, raises)])


def start(name, seats):
    variant = load_variant(name)
    if variant.family == "poker":
        variant = load_variant(name, max_hands=20)
    return variant.start(seats, sample_deal(seats), variant.new_tally(seats))


@pytest.mark.parametrize("name", ["holdem", "gaguine", "omaha-hi-lo", "commune", "menteur"])
def test_a_summary_has_the_cards_that_the_seat_held_and_differs_in_nothing_else(name):
    engine, rng, checked = start(name, 5), random.Random(1), 0
    told = cache(lambda number, seat: engine.summary_for(number, seat).to_json())
    while engine.actor >= 0:
        view, hand, table = engine.view(), engine.hands, engine.scene()
        for number, earlier in enumerate(view.earlier_hands):
            assert earlier.to_json() == told(number, view.seat)
        engine.apply(any_move(view, rng))
        for seat in range(5) if engine.hands > hand else ():
            own, public = engine.summary_for(hand, seat), engine.summary(hand)
            assert (public.seat, public.hand) == (None, ())
            cards = [str(card) for card in own.hand]
            assert own.to_json() == public.to_json() | {"seat": seat, "hand": cards}
            if table.seats[seat].cards:  # A seat that has folded has none on the table.
                assert sorted(cards) == sorted(table.seats[seat].cards)
                checked += 1
    assert checked > 3


TELLER = """
def bet(self, view):
    self.write(view.hand_number, view.seat, view.hand, view.pots)
    for one in view.earlier_hands:
        self.write(one.hand_number, one.seat, one.hand)
    return self.rng.choice([FOLD, CALL, raise_to(view.max_raise_to) if view.max_raise_to else CALL])

def hand_ended(self, summary):
    self.write(summary.hand_number, summary.seat, summary.hand)

def write(self, *values):
    import json
    with open("told", "a") as file:
        print(json.dumps(values, default=str), file=file)
"""


def test_an_isolated_strategy_is_told_the_same_and_of_folded_hands_too():
    bot, told = write_bot(Path("teller.py"), TELLER), []
    for isolate in (False, True):
        options = {"players": 3, "games": 1, "jobs": 1, "rules": {"max_hands": 6}}
        result = run(strategies=[bot, "caller"], variants=["holdem"], isolate=isolate, **options)
        assert not result.faults
        told.append([json.loads(line) for line in Path("told").read_text().splitlines()])
        Path("told").unlink()
    assert told[0] == told[1]
    held = {(hand, seat): cards for hand, seat, cards, *pots in told[0] if pots}
    heard = [line for line in told[0] if len(line) == 3 and tuple(line[:2]) in held]
    assert heard
    assert all(held[hand, seat] == cards for hand, seat, cards in heard)


@pytest.mark.parametrize(
    ("stacks", "moves", "pots"),
    [
        ([500] * 3, "raise 60", [(90, (0, 1, 2))]),
        ([500, 500, 100], "raise 100", [(130, (0, 1, 2))]),
        ([500, 500, 100], "raise 100, raise 300", [(220, (0, 1, 2)), (200, (0, 1))]),
        (
            [900, 900, 100, 300],
            "raise 100, raise 300, raise 500",
            [(320, (0, 1, 2, 3)), (400, (0, 1, 3)), (200, (0, 1))],
        ),
        ([900, 900, 100, 100], "raise 100, call, fold", [(230, (1, 2, 3))]),
    ],
)
def test_each_all_in_closes_a_pot(stacks, moves, pots):
    view = make_view("holdem", "As Kd", stacks=stacks, moves=moves)
    assert list(view.pots) == pots
    assert view.to_json()["pots"] == [{"chips": chips, "seats": list(who)} for chips, who in pots]
