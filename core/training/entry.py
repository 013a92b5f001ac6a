"""`env()`, which makes a PettingZoo environment if the [rl] extra is installed."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from commune.core.game.variant import Variant
from commune.core.inputs.errors import located, missing_extra
from commune.core.inputs.records import convert
from commune.core.variants import load_variant, refuse_idle, with_rules

if TYPE_CHECKING:
    from commune.core.training.environment import Environment


def env(
    variant: str | Path | Variant = "commune",
    *,
    players: int = 2,
    render_mode: str | None = None,
    **rules: object,
) -> "Environment":
    """A PettingZoo AEC environment for a variant: a name, a file or a record.

    `rules` change its rule options, as in `env("holdem", mode="cash", hands=1)`.
    """
    try:
        from commune.core.training.environment import Environment
    except ModuleNotFoundError:
        raise missing_extra("the training environment", "rl") from None
    return Environment(*read_setting(variant, players, rules), render_mode)


def read_setting(
    variant: str | Path | Variant, players: object, rules: Mapping[str, object]
) -> tuple[Variant, int]:
    """The variant under those rules, and a table size that it allows."""
    loaded = with_rules(variant if isinstance(variant, Variant) else load_variant(variant), rules)
    refuse_idle(rules, [loaded])
    with located("players"):
        seats: int = convert(players, int)
    loaded.check_players(seats)
    loaded.check_payouts(seats)
    return loaded, seats
