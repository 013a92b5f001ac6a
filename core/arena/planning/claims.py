"""The variants that one strategy claims to play, by the methods that it defines."""

from collections.abc import Mapping, Sequence
from typing import Any

from commune.core.arena.loading.entrants import Entrant
from commune.core.arena.planning.selection import (
    EVERY_FAMILY,
    check_rules,
    choose_variants,
    with_own_rules,
)
from commune.core.game.strategy import Strategy
from commune.core.game.variant import Variant
from commune.core.inputs.errors import InputError
from commune.core.variants import built_in_variants


def claimed_variants(
    entrant: Entrant,
    names: Sequence[Any] | None,
    rules: Mapping[str, Any] | None,
    players: int | None = None,
) -> list[Variant]:
    """A variant that it cannot play is refused if it was named, and otherwise left out."""
    choices = choose_variants(names or [EVERY_FAMILY])
    check_rules(choices, rules or {})
    claimed, refusals = [], []
    for choice in choices:
        variant = with_own_rules(choice.variant, rules or {})
        try:
            _require_playable(entrant, variant, players)
        except InputError as error:
            if choice.by_name:
                raise
            refusals.append(error)
        else:
            claimed.append(variant)
    if not claimed:
        raise refusals[0]
    return claimed


def _require_playable(entrant: Entrant, variant: Variant, players: int | None) -> None:
    if not entrant.plays(variant):
        raise _refusal(entrant, variant)
    if players is not None:
        variant.check_players(players)


def half_claims(entrant: Entrant) -> list[str]:
    """A notice for each game of which it defines some methods but not all."""
    notices = []
    for variant in {one.decisions: one for one in built_in_variants()}.values():
        own = [name for name in variant.decisions if not hasattr(Strategy, name)]
        if any(name in entrant.decisions for name in own) and not entrant.plays(variant):
            notices.append(str(_refusal(entrant, variant)))
    return notices


def _refusal(entrant: Entrant, variant: Variant) -> InputError:
    missing = ", ".join(name for name in variant.decisions if name not in entrant.decisions)
    return InputError(f"{entrant.label} does not play {variant.name}: it lacks {missing}.")
