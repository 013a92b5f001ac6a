"""Which variants a job plays, under which rules."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from attrs import evolve, frozen

from commune.core.arena.bots.entrants import Entrant
from commune.core.arena.options import Selection
from commune.core.families import BUILT_IN
from commune.core.game.house import HOUSE
from commune.core.game.strategies.strategy import Strategy
from commune.core.game.variant import Variant
from commune.core.inputs.errors import InputError, loosely, unknown
from commune.core.variants import (
    built_in_variants,
    every_option,
    find_variant,
    house_variants,
    idle_among,
    installed_variants,
    load_variant,
    refuse_idle,
    set_in_file,
    with_rules,
)

USUAL_VARIANT, USUAL_POKER = "commune", "holdem"
EVERY_FAMILY = "all"
OVERALL = "overall"  # Stands where a variant's name would, in CSV and JUnit.
GROUPS = (EVERY_FAMILY, *(family.name for family in BUILT_IN), HOUSE)


@frozen(kw_only=True)
class Choice:
    variant: Variant
    by_name: bool  # One that came with a group is skipped, not refused, if it cannot be played.
    passed_by: tuple[str, ...] = ()  # Rules of its own that this job means for other variants.
    own_rules: tuple[str, ...] = ()  # Those that the user's variant file sets.

    def has_rule(self, rule: str) -> bool:
        return has_rule(self.variant, rule) and loosely(rule) not in self.passed_by

    def under(self, rules: Mapping[str, object]) -> Variant:
        """Applies the rules that this variant has. The others are meant for other variants."""
        return with_rules(self.variant, {key: rules[key] for key in rules if self.has_rule(key)})


def choose_variants(names: Iterable[object]) -> list[Choice]:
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
    choices = sorted(chosen.values(), key=lambda one: (one.variant.family, one.variant.name))
    if any(one.variant.family == "bluff" and has_rule(one.variant, "jokers") for one in choices):
        # Poker once had no jokers, so such a job has always dealt them to the bluffing games alone.
        return [
            evolve(one, passed_by=("jokers",) * (one.variant.family == "poker")) for one in choices
        ]
    return choices


def default_choice(entrants: Sequence[Entrant], rules: Mapping[str, object]) -> Choice:
    """The first variant that the most of the user's own strategies play, and then of all."""
    starters = [one for one in entrants if one.error is None]
    own = [one for one in starters if not one.source.is_bundled]

    def players(variant: Variant) -> list[int]:
        return [
            sum(set(variant.decisions) <= set(one.decisions) for one in some)
            for some in (own, starters)
        ]

    best = load_variant(USUAL_VARIANT)
    if players(best)[1] < len(starters):
        others = [load_variant(USUAL_POKER), *built_in_variants(), *installed_variants()]
        best = max([best, *others], key=players)
    choice = Choice(variant=best, by_name=True)
    check_rules([choice], rules)
    return choice


def _expand(name: object) -> list[Choice]:
    if isinstance(name, Variant):
        return [Choice(variant=name, by_name=True)]
    if (group := str(name).strip().lower()) in GROUPS:
        members = [one for one in built_in_variants() if group in (EVERY_FAMILY, one.family)]
        members = house_variants() if group == HOUSE else members
        return [Choice(variant=variant, by_name=False) for variant in members]
    try:
        variant = find_variant(str(name), Path())
        return [Choice(variant=variant, by_name=True, own_rules=set_in_file(str(name), variant))]
    except InputError:
        if members := [one for one in installed_variants() if one.family == group]:
            return [Choice(variant=variant, by_name=False) for variant in members]
        raise


def rule_names(variant: Variant) -> list[str]:
    return [name for name in every_option(variant) if name not in variant.unused_rules]


def has_rule(variant: Variant, rule: str) -> bool:
    return loosely(rule) in map(loosely, rule_names(variant))


def check_rules(choices: Sequence[Choice], rules: Iterable[str]) -> None:
    for rule in rules:
        if not any(has_rule(choice.variant, rule) for choice in choices):
            raise unknown("rule", rule, [k for one in choices for k in rule_names(one.variant)])


def check_effects(
    asked: Selection, choices: Sequence[Choice], played: Sequence[Variant]
) -> list[str]:
    """Refuses a rule that matters in none of the variants as played, or gives a notice of it."""
    rules = [*asked.rules, *asked.sweep]
    refuse_idle([rule for rule in rules if rule not in asked.stored_rules], played)
    notices = list(idle_among(rules, played).values())
    for choice in choices:
        own = [one for one in played if one.name == choice.variant.name]
        notices += idle_among(choice.own_rules, own).values()
    return notices


def claimed_variants(
    entrant: Entrant, selection: Selection, notify: Callable[[str], object]
) -> list[Variant]:
    """Those that it has the methods for. Another is refused if it was named, or else left out."""
    choices = candidate_variants(selection, notify)
    claimed, refusals = [], []
    for choice in choices:
        variant = choice.under(selection.rules)
        try:
            entrant.require_fit(variant, selection.players)
            if not entrant.plays(variant):
                raise _refusal(entrant, variant)
            if selection.players is not None:
                variant.check_players(selection.players)
            claimed.append(variant)
        except InputError as error:
            if choice.by_name:
                raise
            refusals.append(error)
    if not claimed:  # Hold'em's reason is the one that another arena's bot can meet.
        raise next((one for one in refusals if "--rule" in str(one)), refusals[0])
    return claimed


def candidate_variants(
    selection: Selection, notify: Callable[[str], object] = lambda _: None
) -> list[Choice]:
    """For a job that tries a strategy in all that it plays, installed families included."""
    choices = choose_variants(selection.variants or [EVERY_FAMILY])
    if selection.variants is None:
        choices += [Choice(variant=variant, by_name=False) for variant in installed_variants()]
    check_rules(choices, selection.rules)
    possible = []
    for choice in () if selection.sweep else choices:  # A sweep is checked once it is planned.
        with suppress(InputError):
            possible.append(choice.under(selection.rules))
    for notice in check_effects(selection, choices, possible):
        notify(notice)
    return choices


def half_claims(entrant: Entrant) -> list[str]:
    """A notice for each game of which it defines some methods but not all."""
    notices = []
    for variant in {one.decisions: one for one in built_in_variants()}.values():
        own = [name for name in variant.decisions if not hasattr(Strategy, name)]
        if 0 < len(set(own) & set(entrant.decisions)) < len(own):
            notices.append(str(_refusal(entrant, variant)))
    return notices


def _refusal(entrant: Entrant, variant: Variant) -> InputError:
    missing = ", ".join(name for name in variant.decisions if name not in entrant.decisions)
    return InputError(f"{entrant.label} does not play {variant.name}: it lacks {missing}.")
