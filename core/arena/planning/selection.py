"""Which variants a job plays, under which rules."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from attrs import evolve, frozen

from commune.core.game.variant import Variant
from commune.core.inputs.errors import InputError, loosely, unknown
from commune.core.variants import built_in_variants, find_variant, rule_options, with_rules

EVERY_FAMILY = "all"
OVERALL = "overall"  # Stands where a variant's name would, in CSV and JUnit.
GROUPS = (EVERY_FAMILY, "bluff", "poker")


@frozen(kw_only=True)
class Choice:
    variant: Variant
    by_name: bool  # One that came with a group is skipped, not refused, if it cannot be played.


def choose_variants(names: Iterable[Any]) -> list[Choice]:
    """In an order that does not depend on how they were listed."""
    chosen: dict[str, Choice] = {}
    for choice in [choice for name in names for choice in _expand(name)]:
        if choice.variant.name == OVERALL:
            raise InputError(
                f'"{OVERALL}" is the name of the leaderboard of all variants. '
                'Give the variant another name = "..." in its file.'
            )
        earlier = chosen.setdefault(choice.variant.name, choice)
        if earlier.variant != choice.variant:
            raise InputError(
                f'two different variants are called "{choice.variant.name}". '
                'Give one another name = "..." in its file.'
            )
        chosen[choice.variant.name] = evolve(choice, by_name=choice.by_name or earlier.by_name)
    return sorted(chosen.values(), key=lambda choice: (choice.variant.family, choice.variant.name))


def _expand(name: Any) -> list[Choice]:
    if isinstance(name, Variant):
        return [Choice(variant=name, by_name=True)]
    if (group := str(name).strip().lower()) in GROUPS:
        members = [one for one in built_in_variants() if group in (EVERY_FAMILY, one.family)]
        return [Choice(variant=variant, by_name=False) for variant in members]
    return [Choice(variant=find_variant(str(name), Path()), by_name=True)]


def rule_names(variant: Variant) -> list[str]:
    return [name for name in rule_options(variant) if name not in variant.unused_rules]


def has_rule(variant: Variant, rule: str) -> bool:
    return loosely(rule) in map(loosely, rule_names(variant))


def check_rules(choices: Sequence[Choice], rules: Iterable[str]) -> None:
    for rule in rules:
        if not any(has_rule(choice.variant, rule) for choice in choices):
            raise unknown("rule", rule, [k for one in choices for k in rule_names(one.variant)])


def with_own_rules(variant: Variant, rules: Mapping[str, Any]) -> Variant:
    """Applies the rules that this variant has. The others are meant for other variants."""
    return with_rules(variant, {key: rules[key] for key in rules if has_rule(variant, key)})
