"""Every variant and rule option, each beside the same rules for the reference."""

from dataclasses import replace

import pytest

from commune.core.variants import load_variant
from tests.reference import bluff, menteur

OPTIONS = [
    ("commune", {}),
    ("commune", {"jokers": 0, "lives": 5}),
    ("liars-cards", {}),
    ("liars-cards", {"flush": "top-card", "opener": "loser", "max_cards": 6}),
    ("liars-five-first", {}),
    ("liars-twos-wild", {}),
    ("liars-twos-wild", {"flush": "top-card", "cards": "down"}),
    ("menteur", {}),
    ("menteur", {"truth": "at-least", "penalty_limit": 2}),
    ("menteur", {"kickers": False}),
    ("menteur", {"kickers": False, "truth": "at-least"}),
]


def _setting(name, options):
    if name == "menteur":
        reference, rules = menteur, menteur.MenteurRules(**options)
    elif name == "commune":
        reference, rules = bluff, bluff.commune(**options)
    else:
        reference, rules = bluff, replace(bluff.VARIANTS[name], **options)
    label = ",".join([name, *(f"{key}={value}" for key, value in options.items())])
    return pytest.param(load_variant(name, **options), reference, rules, id=label)


def _each(options):
    return pytest.mark.parametrize("variant, reference, rules", [_setting(*o) for o in options])


every_setting = _each(OPTIONS)
pool_settings = _each([option for option in OPTIONS if option[0] != "menteur"])
menteur_settings = _each([option for option in OPTIONS if option[0] == "menteur"])


def texts(items):
    return [str(item) for item in items]
