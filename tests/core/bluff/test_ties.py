import random

import pytest

from commune.core import load_variant
from commune.core.cards.deal import sample_deal


@pytest.mark.parametrize("name", ["commune", "liars-five-first", "liars-twos-wild", "menteur"])
def test_tied_raises_are_the_first_with_the_best_odds(name):
    variant, rng, longest = load_variant(name), random.Random(0), 0
    engine = variant.start(4, sample_deal(4), variant.new_tally(4))
    while engine.actor >= 0:
        view = engine.view()
        odds = view.legal_odds()
        best = max(odds, default=0)
        ties = [bid for bid, chance in zip(view.legal_bids, odds, strict=True) if chance == best]
        for count in (0, 1, 3, 16, 40):
            assert view.likeliest_raises(count, tied=True) == ties[:count]
        longest = max(longest, len(ties))
        engine.apply(rng.choice(view.legal_moves))
    assert longest > 3
