import json
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from commune.core import CALL, HandCategory, load_variant, parse_cards
from commune.core.cards.deal import sample_deal
from commune.core.game.strategies.notes import NOTEPAD


def first_view(name="holdem"):
    rules = load_variant(name)
    return rules.start(2, sample_deal(2), rules.new_tally(2)).view()


def kept(*calls, name="holdem"):
    view = first_view(name)
    NOTEPAD.open(view)
    for values in calls:
        view.note(**values)
    return NOTEPAD.close()


@pytest.mark.parametrize("name", ["holdem", "commune", "menteur"])
def test_several_calls_make_one_note(name):
    note = kept({"equity": 0.41, "plan": "fold"}, {"plan": "bluff", "self": 1}, name=name)
    assert note == '{"equity": 0.41, "plan": "bluff", "self": 1}'


def test_a_decision_without_a_note_has_none():
    assert kept({"a": 1}) is not None
    assert kept() is None
    assert kept({}) is None


def test_only_the_view_being_decided_writes():
    real, imagined = first_view(), first_view()
    real.note(early=1)
    NOTEPAD.open(real)
    imagined.note(rollout=1)
    assert NOTEPAD.close() is None


def test_values_are_copied_as_they_stand():
    view, outs = first_view(), [1]
    NOTEPAD.open(view)
    view.note(outs=outs)
    outs.append(2)
    assert NOTEPAD.close() == '{"outs": [1]}'


def test_what_json_cannot_hold_becomes_text():
    class Unprintable:
        def __str__(self):
            raise ValueError

    values = {
        "numpy": [np.float32(0.5), np.int64(3), np.bool_(True), np.arange(2)],
        "ours": (CALL, HandCategory.PAIR, *parse_cards("As")),
        "odd": [float("nan"), Unprintable(), {1: "\ud800"}],
    }
    assert json.loads(kept(values)) == {
        "numpy": [0.5, 3, True, [0, 1]],
        "ours": ["call", "pair", "As"],
        "odd": [None, "<Unprintable>", {"1": "?"}],
    }


def test_a_note_that_is_too_long_says_so():
    note = json.loads(kept({f"key{number}": "x" * 10_000 for number in range(9)} | {"last": 1}))
    assert list(note) == ["key0", "key1", "key2", "key3", "...", "last"]
    assert note["key0"] == "x" * 197 + "..."


LEAVES = st.none() | st.integers() | st.floats() | st.text(max_size=400) | st.binary()


def nested(rng, leaves, keys, depth):
    """Hypothesis would take ten times as long to draw such a value itself."""
    if not depth or rng.random() < 0.4:
        return rng.choice(leaves)
    items = [nested(rng, leaves, keys, depth - 1) for _ in range(rng.randrange(6))]
    items *= rng.choice([1, 1, 1, 9])
    return items if rng.random() < 0.5 else {rng.choice(keys): item for item in items}


@given(st.lists(LEAVES, min_size=1), st.lists(st.text(), min_size=1), st.integers())
def test_any_note_is_one_short_line_of_strict_json(leaves, keys, seed):
    rng = Random(seed)
    for count in (1, 2, 3):
        calls = [{key: nested(rng, leaves, keys, rng.randrange(6)) for key in keys}]
        calls += [{rng.choice(keys): nested(rng, leaves, keys, 2)} for _ in range(count - 1)]
        note = kept(*calls)
        assert len(note) <= 1000 and note.splitlines() == [note]
        json.loads(note, parse_constant=pytest.fail)
