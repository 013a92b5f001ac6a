import copy
import random
import sys
from collections import Counter
from typing import Annotated, ClassVar, Literal

import pytest

from commune.core import InputError, Range, Strategy
from commune.core.cards.stream import Key
from commune.core.game.strategies.rng import seat_random
from commune.core.game.strategies.strategy import parameters_of
from tests.libraries import stats


class Tuned(Strategy):
    doubt: Annotated[float, Range(0, 1)] = 0.4
    depth: "int" = 2
    mood: Literal["calm", "wild"] = "calm"
    bold: bool = False
    table: ClassVar[dict] = {}
    seen: "NotImported" = None  # noqa: F821
    _private: int = 1


def test_parameters_are_the_annotated_settings():
    assert list(parameters_of(Tuned)) == ["doubt", "depth", "mood", "bold"]


def test_text_becomes_the_declared_type():
    bot = Tuned(Doubt="1", depth="3", mood="WILD", bold="yes")
    assert (bot.doubt, bot.depth, bot.mood, bot.bold) == (1.0, 3, "wild", True)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"doubt": 2}, "from 0 to 1"),
        ({"doubt": "nan"}, "finite"),
        ({"depth": 2.5}, "whole number"),
        ({"depth": True}, "whole number"),
        ({"dobt": 1}, 'Did you mean "doubt"'),
    ],
)
def test_a_bad_parameter_is_explained(given, message):
    with pytest.raises(InputError, match=message):
        Tuned(**given)


def draws(rng):
    cards = list(range(9))
    rng.shuffle(cards)
    numbers = rng.random(), rng.gauss(), rng.randint(1, 10**30), rng.randbytes(3)
    return cards, numbers, rng.sample(range(99), 3), rng.choices("abc", k=3), rng.choice("xyz")


def test_a_seats_generator_is_a_whole_random_that_its_key_decides():
    rng = seat_random(Key(1, 2))
    assert isinstance(rng, random.Random)
    assert draws(rng) == draws(seat_random(Key(1, 2))) != draws(seat_random(Key(1, 3)))
    twin = copy.deepcopy(rng)
    assert draws(twin) == draws(rng)
    rng.seed(5)
    twin.seed(5)
    assert draws(twin) == draws(rng)


@pytest.mark.parametrize("bits", [0, 1, 7, 64, 65, 128, 200])
def test_random_bits_fill_their_width(bits):
    rng = seat_random(Key(bits, 0))
    assert max(rng.getrandbits(bits) for _ in range(64)).bit_length() == bits


def test_choice_is_uniform():
    rng = seat_random(Key())
    counts = Counter(rng.choice(range(7)) for _ in range(7000))
    assert len(counts) == 7
    assert stats.chisquare(list(counts.values())).pvalue > 0.01
    with pytest.raises(IndexError):
        rng.choice([])


@pytest.mark.skipif(sys.version_info < (3, 14), reason="annotations are evaluated at once")
def test_a_bare_annotation_may_name_what_only_a_type_checker_imports():
    class Lazy(Strategy):
        seen: list[NotImported] | None = None  # noqa: F821
        doubt: Annotated[float, Range(0, 1)] = 0.4

    assert list(parameters_of(Lazy)) == ["doubt"]
    with pytest.raises(InputError, match="from 0 to 1"):
        Lazy(doubt=2)
