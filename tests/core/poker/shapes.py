"""Shapes for tests, built from the reference's rules and so without the variant files."""

from dataclasses import replace

from attrs import frozen

from commune.core.cards.card import parse_cards
from commune.core.inputs.records import build
from commune.core.poker.shape import Shape
from tests.reference.poker import VARIANTS

REVEALS = {
    "row": [0, 1, 1, 1, 1, 1],
    "cross": [0, 1, 1, 1, 1, 1],
    "grid": [4, 1, 1, 1, 1, 1],
    "good-evil": [0, 2, 2, 2, 2, 2],
}
RULES = VARIANTS | {
    "fiery-cross-hi-lo": replace(VARIANTS["fiery-cross"], low="any"),
    "wild-omaha": replace(VARIANTS["omaha-hi-lo"], wild="lowest"),
    "wild-bingo": replace(VARIANTS["bingo"], wild="last", low="eight"),
    "omaha-any-low": replace(VARIANTS["omaha"], low="any"),
    "omaha-cross": replace(VARIANTS["padre"], layout="cross", wild="middle", low="any"),
    "short-good-evil": replace(VARIANTS["gaguine"], hole=2, low="eight"),
    "holdem-points": replace(VARIANTS["holdem"], low="points"),
    "bingo-shared-ties": replace(VARIANTS["bingo"], both_ties="share"),
}


@frozen(kw_only=True)
class CardsOnly(Shape):
    """A shape with no game to play."""


CardsOnly.__abstractmethods__ = frozenset()


def shape_with(**keys):
    return build(CardsOnly, {"name": "test", **keys})


def shape_of(name):
    rules = RULES[name]
    return shape_with(
        hole=rules.hole,
        layout=rules.layout,
        reveal=REVEALS[rules.layout],
        combine="two-and-three" if rules.two_plus_three else "any",
        wild={None: "none", "middle": "last"}.get(rules.wild, rules.wild),
        split={None: "none", "points": "points"}.get(rules.low, "low"),
        qualifier=8 if rules.low == "eight" else None,
        both_ties=rules.both_ties,
        gaguine=rules.empty_hand_wins,
    )


def cards(texts):
    """Cards from text, or from the reference's list of texts."""
    return parse_cards(texts if isinstance(texts, str) else " ".join(texts))
