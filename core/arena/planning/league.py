"""A league's plan: how it begins, and how entrants join it and leave it."""

import re
from enum import Enum

from attrs import evolve

from commune.core.arena.bots.entrants import Entrant, State
from commune.core.arena.options import Config, OnFault
from commune.core.arena.planning.keys import RANDOM_SEED, read_seed
from commune.core.arena.planning.plan import Plan, Setting
from commune.core.arena.planning.planner import DEFAULT_VARIANTS, split_anchor
from commune.core.arena.planning.variants import check_effects, check_rules, choose_variants
from commune.core.families import family_of
from commune.core.inputs.errors import InputError, located, look_up, loosely

DEFAULT_SEATS = 2
MAX_VERSIONS = 2000  # The rating fit holds a few numbers for every pair.


class Change(Enum):
    ADDED = "added"
    UNCHANGED = "unchanged"
    RETURNED = "returned"
    RETIRED = "retired"


def plan_league(config: Config) -> tuple[Plan, list[str]]:
    """With no entrants yet. Also gives the notices for whoever made it."""
    asked = config.selection
    for option, is_given in {
        "sweep": asked.sweep,
        "measures": asked.measures,
        "gauntlet": asked.gauntlet,
        "from_run": asked.from_run,
        'sitting_out = "forfeit"': asked.sitting_out == "forfeit",
        'on_fault = "abort"': config.limits.on_fault is OnFault.ABORT,
    }.items():
        if is_given:
            raise InputError(f"a league takes no {option}. Leave it out.")
    choices = choose_variants(asked.variants or DEFAULT_VARIANTS)
    check_rules(choices, asked.rules)
    settings, notices, players = [], [], asked.players or DEFAULT_SEATS
    for choice in choices:
        name = choice.variant.name
        try:
            variant = choice.under(asked.rules)
            variant.check_players(players)
            variant.check_payouts(players)
            settings.append(Setting(name=name, variant=variant, players=players, field=()))
        except InputError as error:
            if choice.by_name:
                raise
            notices.append(f"{name} is skipped: {str(error).removeprefix(f'{name}: ')}")
    if not settings:
        raise InputError(f"nothing can be played. {notices[0]}")
    notices += check_effects(asked, choices, [one.variant for one in settings])
    if asked.games or asked.games_per_strategy:
        notices.append("A league has no set length. Give the games to `commune league play -n`.")
    if asked.scoring.anchor is not None:
        split_anchor(asked.scoring.anchor, [])
    plan = Plan(
        entrants=(),
        settings=tuple(settings),
        batches=(),
        seed=read_seed(asked.seed or 0),
        secret_seed=loosely(str(asked.seed)) == RANDOM_SEED,
        league=True,
        limits=config.limits,
        scoring=evolve(asked.scoring, until_settled=True),
        record=config.execution.record,
    )
    check_scoring(plan)
    return plan, notices


def check_scoring(plan: Plan) -> None:
    for setting in plan.settings if plan.scoring.adjust_luck else ():
        with located(setting.name):
            family_of(setting.variant).luck_meter(setting.variant)  # One that has none says so.


def check_joining(plan: Plan, entrant: Entrant) -> None:
    if re.search(r" \(v\d+\)$", entrant.label):
        raise InputError(f'the label "{entrant.label}" would pass for an old version of another.')
    for setting in plan.settings:
        if entrant.plays(setting.variant) or len(plan.settings) == 1:
            entrant.require_fit(setting.variant, setting.players)
    if not any(entrant.plays(setting.variant) for setting in plan.settings):
        variant = plan.settings[0].variant
        raise InputError(
            f"{entrant.label} plays none of this league's variants. "
            f"{variant.name} needs the methods {', '.join(variant.decisions)}."
        )


def joined(plan: Plan, entrant: Entrant) -> tuple[Plan, Change]:
    """The entrant comes as a first version."""
    assert entrant.version is not None
    version = entrant.version
    if entrant.label in plan.labels:
        index = plan.labels.index(entrant.label)
        last = plan.entrants[index].version
        assert last is not None
        if last.identity == version.identity:
            change = Change.RETURNED if last.state is State.RETIRED else Change.UNCHANGED
            if entrant.source.copy != plan.entrants[index].source.copy and not entrant.sent:
                renewed = evolve(entrant, version=last)  # With other data, which no game has read.
                before, after = plan.entrants[:index], plan.entrants[index + 1 :]
                plan = evolve(plan, entrants=(*before, renewed, *after))
            return _with_state(plan, index, State.ACTIVE), change
        plan, version = _replaced(plan, index), evolve(version, number=last.number + 1)
    if len(plan.entrants) >= MAX_VERSIONS:
        raise InputError(f"a league holds at most {MAX_VERSIONS:,} versions in all.")
    settings = tuple(
        evolve(one, field=(*one.field, len(plan.entrants))) if entrant.plays(one.variant) else one
        for one in plan.settings
    )
    entrants = (*plan.entrants, evolve(entrant, version=version))
    return evolve(plan, entrants=entrants, settings=settings), Change.ADDED


def retired(plan: Plan, label: str) -> tuple[Plan, int]:
    """Also gives the entrant's index."""
    latest = {one.name: index for index, one in enumerate(plan.entrants)}
    index = look_up("strategy", label, latest)
    return _with_state(plan, index, State.RETIRED), index


def _replaced(plan: Plan, index: int) -> Plan:
    """An anchor stays with the version that it was set on, or the scale would move."""
    before, plan = plan.labels, _with_state(plan, index, State.REPLACED)
    if plan.scoring.anchor is not None:
        label, elo = split_anchor(plan.scoring.anchor, before)
        if loosely(label) == loosely(before[index]):
            return evolve(plan, scoring=evolve(plan.scoring, anchor=f"{plan.labels[index]}={elo}"))
    return plan


def _with_state(plan: Plan, index: int, state: State) -> Plan:
    entrants = list(plan.entrants)
    old = entrants[index]
    assert old.version is not None
    version = evolve(old.version, state=state)
    entrants[index] = evolve(old, label=old.name + version.suffix, version=version)
    return evolve(plan, entrants=tuple(entrants))
