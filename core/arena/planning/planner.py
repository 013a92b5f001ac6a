"""Resolves a config into a plan, and refuses whatever cannot work before any game starts."""

import math
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from commune.core.arena.bots.entrants import Entrant, in_seating_order
from commune.core.arena.bots.sources.entries import Entry, lent
from commune.core.arena.bots.trials.probe import probe
from commune.core.arena.bots.trials.proofs import prove
from commune.core.arena.measures.files import read_measures
from commune.core.arena.options import Config
from commune.core.arena.planning.keys import RANDOM_SEED, read_seed
from commune.core.arena.planning.plan import SWEEP_FOLDS, Batch, Plan, Setting
from commune.core.arena.planning.sweeps import Point, grid, own_values
from commune.core.arena.planning.table_sizes import LONE_TABLE, smallest_table, table_against
from commune.core.arena.planning.variants import (
    USUAL_VARIANT,
    Choice,
    check_effects,
    check_rules,
    choose_variants,
    default_choice,
)
from commune.core.families import family_of
from commune.core.game.variant import Variant
from commune.core.inputs.errors import InputError, located, look_up, loosely
from commune.core.inputs.records import convert

DEFAULT_VARIANTS = (USUAL_VARIANT,)
DEFAULT_GAMES = 1000
DEFAULT_SETTLING_CAP = 100_000
MEAN_ELO = 1500.0


def plan_run(config: Config, taken: Sequence[Entrant] = ()) -> Plan:
    """`taken` are the config's submissions, as the roll call left them."""
    if not (config.selection.strategies or taken):
        raise InputError("name at least one strategy, as in: -s odds -s honest -s my_bot.py")
    return _Planner(config, taken, duel=False).plan()


def plan_duel(config: Config, *, at_smallest_table: bool = False) -> Plan:
    """The config's first two strategies are the candidate and the baseline."""
    for entry in config.selection.strategies[:2]:
        entry.refuse_folder("compare")
    return _Planner(config, (), duel=True, at_smallest_table=at_smallest_table).plan()


def read_anchor(text: str, labels: Sequence[str]) -> tuple[int, float]:
    """`LABEL` or `LABEL=ELO`, as the label's index and its rating."""
    label, elo = split_anchor(text, labels)
    with located("anchor"):
        return look_up("strategy", label, {name: at for at, name in enumerate(labels)}), elo


def split_anchor(text: str, labels: Sequence[str]) -> tuple[str, float]:
    label, _, elo = ("", "", "") if text in labels else text.rpartition("=")
    with located("anchor"):
        return (label, convert(elo, float)) if label else (text, MEAN_ELO)


class _Planner:
    def __init__(
        self,
        config: Config,
        taken: Sequence[Entrant],
        *,
        duel: bool,
        at_smallest_table: bool = False,
    ) -> None:
        self._at_smallest_table = at_smallest_table
        self._config, self._asked, self._duel = config, config.selection, duel
        self._seed = read_seed(self._asked.seed or 0)
        self._choices = choose_variants(self._asked.variants or ())
        if self._choices:
            check_rules(self._choices, self._asked.rules)
        entries = lent(self._asked.strategies, self._asked.share)
        probed = probe(entries, config.limits, strict=self._asked.strict, taken=taken)
        rivals = 2 if duel else 0
        self._entrants = probed[:rivals] + in_seating_order(probed[rivals:])
        self._starters = [at for at, one in enumerate(self._entrants) if one.error is None]
        if not self._choices:
            # A variant that an earlier revision played must not be lost unseen.
            earlier = [one for one in self._entrants[1:rivals] if one.source.revision]
            self._choices = [default_choice(earlier or self._entrants, self._asked.rules)]
        self._gauntlet = self._read_gauntlet()
        self._skipped: list[str] = []
        self._sitting_out: dict[str, dict[str, None]] = {}

    def plan(self) -> Plan:
        config, asked = self._config, self._asked
        if not self._starters:
            first = self._entrants[0]
            raise InputError(f"no strategy could start. {first.label}: {first.error}")
        settings = self._settings()
        idle = check_effects(asked, self._choices, [one.variant for one in settings])
        plan = Plan(
            entrants=tuple(self._entrants),
            settings=settings,
            batches=(Batch(stop=self._games(settings)),),
            seed=self._seed,
            secret_seed=loosely(str(asked.seed)) == RANDOM_SEED,
            duel=self._duel,
            gauntlet=self._gauntlet,
            limits=config.limits,
            scoring=asked.scoring,
            record=config.execution.record,
            measures=read_measures(asked.measures, config.limits),
            folds=SWEEP_FOLDS if asked.sweep else 1,
            notices=(*idle, *self._notices()),
            folder=str(Path.cwd()),
        )
        seated = {plan.entrants[one].label for setting in settings for one in setting.field}
        for label in [label for label in plan.labels if asked.strict and label not in seated]:
            raise InputError(
                f"{label} plays none of these variants, and --strict leaves nobody out."
            )
        if plan.scoring.anchor is not None:
            read_anchor(plan.scoring.anchor, plan.labels)
        if plan.scoring.until_settled and all(len(setting.field) == 1 for setting in settings):
            raise InputError("until_settled needs at least two strategies to rank.")
        prove(plan.entrants, plan.tables, plan.limits, is_guarded=plan.duel)
        return plan

    def _read_gauntlet(self) -> str | None:
        if self._asked.gauntlet is None:
            return None
        with located("gauntlet"):
            if self._duel:
                raise InputError("a comparison seats its candidate and baseline already.")
            labels = {one.label: one.label for one in self._entrants}
            return look_up("strategy", self._asked.gauntlet, labels)

    def _settings(self) -> tuple[Setting, ...]:
        settings: dict[str, Setting] = {}
        points = grid(self._asked.sweep, self._choices, self._entrants)
        for choice in self._choices:
            self._refuse_lost_variant(choice)
            for point in points:
                values = [f"{key}={value}" for key, value in own_values(point, choice).items()]
                name = " ".join([choice.variant.name, *values])
                try:
                    settings[name] = self._setting(name, choice, point)
                except InputError as error:
                    reason = str(error).removeprefix(f"{choice.variant.name}: ")
                    if choice.by_name and not self._asked.sweep:
                        raise InputError(f"{name}: {reason}") from None
                    self._skipped.append(f"{name} is skipped: {reason}")
        if not settings:
            raise InputError(f"nothing can be played. {self._skipped[0]}")
        return tuple(settings.values())

    def _refuse_lost_variant(self, choice: Choice) -> None:
        """Skipping a variant that only the baseline plays would hide the worst of regressions."""
        variant = choice.variant
        with suppress(InputError):  # Another arena's bot may play it only under these rules.
            variant = choice.under(self._asked.rules)
        if self._duel and self._entrants[1].plays(variant) > self._entrants[0].plays(variant):
            raise InputError(
                f"{variant.name}: the baseline plays it and the candidate does not. "
                "Name the variants to compare with -v."
            )

    def _setting(self, name: str, choice: Choice, point: Point) -> Setting:
        variant = choice.under(self._asked.rules | point.rules)
        for index in self._starters if choice.by_name and variant.family == "poker" else ():
            self._entrants[index].require_fit(variant)
        field = self._field(variant)
        asked = self._asked.players if point.players is None else point.players
        players = self._default_players(variant, field) if asked is None else asked
        variant.check_players(players)
        variant.check_payouts(players)
        for index in field:
            if self._entrants[index].plays(variant):
                self._entrants[index].require_fit(variant, players)
        if self._asked.scoring.adjust_luck:
            family_of(variant).luck_meter(variant)  # A family that has none says so.
        for index in sorted(set(self._starters) - set(field)):
            self._sitting_out.setdefault(self._entrants[index].label, {})[variant.name] = None
        return Setting(
            name=name,
            variant=variant,
            players=players,
            field=tuple(self._with_parameters(index, point) for index in field),
            swept=own_values(point, choice),
        )

    def _field(self, variant: Variant) -> list[int]:
        field = [index for index in self._starters if self._entrants[index].plays(variant)]
        needs = f"It needs the methods {', '.join(variant.decisions)}."
        if self._duel and field[:2] != [0, 1]:
            absent = self._entrants[1 if 0 in field else 0].label
            raise InputError(f"{absent} does not play it. {needs}")
        if self._duel and len(field) == 2 < len(self._starters):
            raise InputError(f"none of the field plays it. {needs}")
        if self._gauntlet not in (None, *(self._entrants[index].label for index in field)):
            raise InputError(f"{self._gauntlet} does not play it. {needs}")
        if self._gauntlet is not None and len(field) == 1:
            raise InputError(f"{self._gauntlet} has no opponent in it. Name some by -s.")
        if not field:
            raise InputError(f"no strategy plays it. {needs}")
        return self._starters if self._asked.sitting_out == "forfeit" else field

    def _default_players(self, variant: Variant, field: Sequence[int]) -> int:
        if self._at_smallest_table:
            return smallest_table(variant)
        opponents = max(len(field) - 2, 1) if self._duel else len(field) - 1
        return table_against(variant, opponents or LONE_TABLE - 1)

    def _with_parameters(self, index: int, point: Point) -> int:
        """The index of that entrant as the sweep's point sets it up."""
        base = self._entrants[index]
        if base.label not in point.parameters:
            return index
        parameters = base.parameters | point.parameters[base.label]
        entry = Entry(source=base.source, text=base.label, label=base.label, parameters=parameters)
        (entrant,) = probe([entry], self._config.limits)
        if entrant not in self._entrants:
            self._entrants.append(entrant)
        return self._entrants.index(entrant)

    def _games(self, settings: Sequence[Setting]) -> int:
        asked = self._asked
        if asked.games_per_strategy is not None:
            own = self._gauntlet is not None  # It has one seat, and the rest share the others.
            waits = max(max((len(one.field) - own) / (one.players - own), 1) for one in settings)
            return math.ceil(round(asked.games_per_strategy * waits, 6))
        return asked.games or (
            DEFAULT_SETTLING_CAP if asked.scoring.until_settled else DEFAULT_GAMES
        )

    def _notices(self) -> tuple[str, ...]:
        absences = [
            f"{label} sits out {', '.join(variants)}: it lacks their methods."
            for label, variants in self._sitting_out.items()
        ]
        failures = [
            f"{one.label} {'is refused' if one.sent else 'did not start'}."
            for one in self._entrants
            if one.error
        ]
        unguarded = [notice for one in self._entrants for notice in one.guard_notices()]
        return tuple(dict.fromkeys([*self._skipped, *absences, *failures, *unguarded]))
