"""Views and logs are used again for speed, which nobody who keeps one may notice."""

import pickle
import random

import pytest

from commune.core import CALL, FOLD, BetView, load_variant, raise_to
from commune.core.cards.deal import sample_deal


def read(view):
    prices = view.pot, view.to_call, view.min_raise_to, view.max_raise_to
    return view.hand, view.board, view.history, *prices


def views(rules, seed):
    engine, rng = rules.start(3, sample_deal(3, seed), rules.new_tally(3)), random.Random(seed)
    while engine.actor >= 0:
        yield engine.view()
        least = engine.view().min_raise_to
        engine.apply(rng.choice([FOLD, CALL, CALL, raise_to(least) if least else CALL]))


@pytest.mark.parametrize("name", ["holdem", "omaha"])
def test_a_kept_view_reads_as_one_that_was_read_at_once(name):
    rules = load_variant(name, mode="cash", hands=30, stack=100)
    at_once = [list(map(read, views(rules, seed))) for seed in range(4)]
    kept = [list(views(rules, seed)) for seed in range(2)]
    assert [list(map(read, views(rules, seed))) for seed in range(4)] == at_once
    assert [list(map(read, game)) for game in kept] == at_once[:2]
    for view in kept[0][:40]:
        copy = pickle.loads(pickle.dumps(view))
        assert isinstance(copy, BetView)
        assert read(copy) == read(view)
        assert view.pot == sum(action.chips for action in view.history)
