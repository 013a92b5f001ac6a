import random

import pytest

from commune.core import load_variant
from commune.core.cards.deal import sample_deal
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
