import pytest

from commune.core import InputError
from commune.core.arena.jobs.tune.proposals import propose
from tests.core.arena.jobs.tune.bots import tuning

VARIED = """\
import enum
from typing import Annotated, Literal
from commune.core import CALL, CHALLENGE, Range, Strategy

class Mood(enum.Enum):
    CALM = "calm"
    WILD = "wild"

class Pool(Strategy):
    pool_doubt: Annotated[float, Range(0, 1)] = 0
    pool_depth: Annotated[int, Range(0.5, 4.5)] = 2
    def bid(self, view): return CHALLENGE if view.last_bid else view.min_bid

class Poker(Strategy):
    poker_value: Annotated[float, Range(-5, 5)] = 1.0
    def bet(self, view): return CALL

class Bot(Pool, Poker):
    bold: bool = False
    mood: Mood = Mood.CALM
    style: Literal["a", "b", 3] | None = None
    unbounded: float = 1.0
    name: str = "x"
"""
EVERYWHERE = {"bold": "False/True", "mood": "calm/wild", "style": "a/b/3/None"}


def space(text="bot.py:Bot", parameters=(), **options):
    search = tuning(text, VARIED, search={"parameters": parameters}, **options)
    return {one.name: one.text() for one in search.space}


def test_searches_what_is_declared_for_the_variants_played():
    assert space() == EVERYWHERE | {"pool_doubt": "0..1", "pool_depth": "1..4"}
    assert space(variants=["padre"]) == EVERYWHERE | {"poker_value": "-5..5"}


def test_a_given_value_is_not_searched():
    assert space("bot.py:Bot,pool_depth=3", ["pool_*"]) == {"pool_doubt": "0..1"}


def test_a_range_can_be_narrowed_or_supplied():
    asked = ["Pool-Doubt=0.25..0.5", "unbounded=-1..2", "poker_value"]
    wanted = {"pool_doubt": "0.25..0.5", "unbounded": "-1..2", "poker_value": "-5..5"}
    assert space(parameters=asked) == wanted


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ("pool_dobt", 'Did you mean "pool_doubt"'),
        ("x*", "matches none of"),
        ("unbounded", "unbounded=LOW..HIGH"),
        ("name", "Make it a Literal"),
        ("bold=0..1", "only a number"),
        ("pool_doubt=0..2", "from 0 to 1"),
        ("pool_doubt=0.5", "expected LOW..HIGH"),
        ("pool_doubt=0.5..0.5", "must be below"),
        ("pool_depth=1..2.5", "whole number"),
        ("mood", "stays fixed"),
    ],
)
def test_refuses_what_cannot_be_searched(asked, message):
    with pytest.raises(InputError, match=message):
        space("bot.py:Bot,mood=wild", [asked])


def test_refuses_a_strategy_with_nothing_to_search():
    with pytest.raises(InputError, match="no parameters to tune"):
        tuning("caller")
    with pytest.raises(InputError, match="no parameter left"):
        tuning("bot.py,care=1,idle=1")


def test_proposals_cover_each_kind_and_can_be_entered():
    search = tuning("bot.py:Bot", VARIED)
    proposals = propose(search.space, [], seed=1, count=40)
    seen = {name: {values[name] for values in proposals} for name in proposals[0]}
    assert seen["pool_depth"] == {1, 2, 3, 4}
    assert seen["style"] == {"a", "b", 3, None}
    assert seen["bold"] == {False, True}
    assert all(0 <= value <= 1 and value == round(value, 3) for value in seen["pool_doubt"])
    for values in proposals[:4]:
        text = "bot.py:Bot" + "".join(f",{name}={value}" for name, value in values.items())
        entered = tuning(text, VARIED, search={"parameters": ["poker_value"]})
        assert entered.plan.entrants[0].parameters == values
