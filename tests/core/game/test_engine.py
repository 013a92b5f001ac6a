import random

import pytest

from commune.core import CALL, load_variant, raise_to
from commune.core.cards.deal import sample_deal
from commune.core.game.engine import IllegalMove
from commune.strategies.random import Random


@pytest.mark.parametrize("name", ["commune", "menteur", "holdem", "iron-cross-hi-lo"])
@pytest.mark.parametrize(
    "hold", [lambda view: view, lambda view: view.to_json], ids=["itself", "method"]
)
def test_a_view_that_is_held_is_never_filled_again_though_others_are_dropped(name, hold):
    variant, bot, rng, kept = load_variant(name), Random(), random.Random(0), []
    for seed in range(3):
        engine = variant.start(4, sample_deal(4, seed), variant.new_tally(4))
        while engine.actor >= 0:
            view = engine.view()
            if rng.random() < 0.4:
                kept.append((hold(view), view.to_json()))
            engine.apply(getattr(bot, variant.decisions[engine.decision])(view))
            del view
    assert len(kept) > 10
    for held, data in kept:
        assert getattr(held, "to_json", held)() == data


def refuse(*_):
    raise SystemExit


class Nameless(type):
    __name__ = property(refuse)


class Hostile(metaclass=Nameless):
    __repr__ = __str__ = __eq__ = __hash__ = __bool__ = __index__ = __getattribute__ = refuse


class Unprintable:
    def __repr__(self):
        return "\ud800" * 10**6


def non_moves():
    hollow = type(raise_to(1)).__new__(type(raise_to(1)))
    return [Hostile(), [Hostile()], Unprintable(), 10**5000, raise_to(10**5000), hollow, None]


@pytest.mark.parametrize("name", ["commune", "menteur", "holdem", "iron-cross-hi-lo"])
def test_anything_but_a_move_is_illegal_and_changes_nothing(name):
    variant, bot, decisions = load_variant(name), Random(), set()
    for seed in range(3):
        engine = variant.start(3, sample_deal(3, seed), tally := variant.new_tally(3))
        while engine.actor >= 0 and engine.hands < 8:
            before = engine.view().to_json(), list(tally.totals)
            for index in range(len(odd := non_moves())):
                with pytest.raises(IllegalMove) as refusal:
                    engine.apply(odd[index])
                assert len(str(refusal.value).encode()) < 250
            assert (engine.view().to_json(), list(tally.totals)) == before
            decisions.add(decision := variant.decisions[engine.decision])
            is_bet = decision == "bet"
            engine.apply(CALL if is_bet else getattr(bot, decision)(engine.view()))
    assert decisions == set(variant.decisions) - ({"declare"} if name == "holdem" else set())
