"""A plan: everything that decides a run's games, resolved, and as the run file keeps it."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import attrs
from attrs import frozen

from commune.core.arena.loading.entrants import Entrant
from commune.core.arena.loading.entries import Kind, Source
from commune.core.arena.playing.faults import OnFault
from commune.core.arena.pool.limits import Limits
from commune.core.game.variant import Variant
from commune.core.inputs.records import build, plain
from commune.core.variants import variant_from_json, variant_to_json

SWEEP_FOLDS = 32


@frozen(kw_only=True)
class Setting:
    """One variant at one table size with one field. A run has one per variant, a sweep more."""

    name: str
    variant: Variant
    players: int
    field: tuple[int, ...]  # Indexes into the plan's entrants.
    swept: dict[str, Any] = attrs.field(factory=dict)
    # The variant's counters when the run began, so that a later release can read them by name.
    table_counters: tuple[str, ...] = attrs.field()
    seat_counters: tuple[str, ...] = attrs.field()

    @table_counters.default
    def _table_counters(self) -> tuple[str, ...]:
        return self.variant.table_counters

    @seat_counters.default
    def _seat_counters(self) -> tuple[str, ...]:
        return self.variant.seat_counters


@frozen(kw_only=True)
class Plan:
    entrants: tuple[Entrant, ...]
    settings: tuple[Setting, ...]
    games: int  # Per setting, before rounding up to whole blocks.
    seed: int = 0
    secret_seed: bool = False  # It was drawn at random, and is shown once the run is complete.
    # In a duel the first two of each field are the candidate and the baseline.
    duel: bool = False
    on_fault: OnFault = OnFault.FORFEIT
    limits: Limits = attrs.field(factory=Limits)
    record: bool = False
    isolate: bool = False
    # A block's counters go to fold `block % folds`. Sweeps get their intervals from folds.
    folds: int = 1
    score: str = "place"
    anchor: str | None = None
    settle_margin: float | None = None  # In Elo, if the run stops once the ranking is decided.
    notices: tuple[str, ...] = ()
    folder: str | None = None  # The working folder in which it was made.

    @cached_property
    def labels(self) -> list[str]:
        """The leaderboard's rows. In a sweep of a parameter, several entrants share a label."""
        return list(dict.fromkeys(entrant.label for entrant in self.entrants))

    @cached_property
    def rows(self) -> list[int]:
        """Each entrant's index among the labels."""
        indexes = {label: row for row, label in enumerate(self.labels)}
        return [indexes[entrant.label] for entrant in self.entrants]

    @property
    def is_sweep(self) -> bool:
        return any(setting.swept for setting in self.settings)


def relocated(plan: Plan) -> Plan:
    """If the plan's folder has since been moved to the working one, its paths move along."""

    def moved(old: str) -> str:
        if plan.folder is None or Path(old).exists() or not Path(old).is_relative_to(plan.folder):
            return old
        new = Path.cwd() / Path(old).relative_to(plan.folder)
        return str(new) if new.exists() else old

    def moved_source(source: Source) -> Source:
        if source.kind is Kind.FILE:
            return attrs.evolve(source, location=moved(source.location))
        return attrs.evolve(source, folder=source.folder and moved(source.folder))

    entrants = [attrs.evolve(one, source=moved_source(one.source)) for one in plan.entrants]
    folder = plan.folder and moved(plan.folder)
    return attrs.evolve(plan, entrants=tuple(entrants), folder=folder)


def plan_to_json(plan: Plan) -> dict[str, Any]:
    data: dict[str, Any] = plain(plan)
    for stored, setting in zip(data["settings"], plan.settings, strict=True):
        stored["variant"] = variant_to_json(setting.variant)
    return data


def plan_from_json(data: Mapping[str, Any]) -> Plan:
    settings = [one | {"variant": variant_from_json(one["variant"])} for one in data["settings"]]
    return build(Plan, {**data, "settings": settings})
