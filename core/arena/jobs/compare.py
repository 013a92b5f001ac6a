"""The sequential test of a candidate against a baseline, fed with blocks as they are played."""

import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

import numpy as np
from attrs import evolve

from commune.core.arena.bots.sources.entries import read_entry
from commune.core.arena.bots.tracing.reads import ABSENT, VARIABLE, WRITTEN
from commune.core.arena.bots.trials.proofs import require_held
from commune.core.arena.faults import Fault
from commune.core.arena.jobs.compare_result import Comparison, TableComparison, VariantComparison
from commune.core.arena.jobs.playing import Director, Ending, new_run, play
from commune.core.arena.options import Execution
from commune.core.arena.planning.config import read_options
from commune.core.arena.planning.duels import (
    is_larger_table,
    plan_comparison,
    with_luck_measured,
    without_table,
)
from commune.core.arena.planning.plan import BASELINE, CANDIDATE, Plan
from commune.core.arena.planning.table_sizes import read_sizes
from commune.core.arena.results.columns import Games
from commune.core.arena.results.duels import DuelTable, has_field
from commune.core.arena.results.summary import fault_reports
from commune.core.arena.runfile.writer import RunWriter
from commune.core.arena.table.chunks import Chunk
from commune.core.inputs.errors import InputError
from commune.core.ratings.verdicts.bounds import Bounds
from commune.core.ratings.verdicts.duplicate_saving import DuplicateSaving
from commune.core.ratings.verdicts.money import ELO_PER_SCALE
from commune.core.ratings.verdicts.sequential import SequentialTest, Verdict

DEFAULT_CAP = 50_000
FAULT = "fault"
TRIAL_BLOCKS = 8  # A baseline that faults so soon at a larger table was not written for one.
OPTIONS = (
    "variants",
    "players",
    "games",
    "rules",
    "seed",
    "score",
    "adjust_luck",
    "record",
    "out",
    "force",
    "cluster",
)


def prepare(
    candidate: object,
    baseline: object,
    field: object,
    bounds: Bounds,
    options: Mapping[str, object],
) -> tuple[Plan, Execution]:
    config = read_options("compare", {**options, "players": None}, OPTIONS)
    given = [candidate, baseline, *(field if isinstance(field, list | tuple) else [field])]
    entries = tuple(read_entry(one, Path()) for one in given)
    games = config.selection.games or DEFAULT_CAP
    config = evolve(config, selection=evolve(config.selection, strategies=entries, games=games))
    plan = plan_comparison(config, read_sizes(options.get("players")))
    for variant in [one.variant for one in plan.settings if bounds.rates]:
        if variant.chip_unit is None:
            raise InputError(
                f"rate0 and rate1 are for cash games, and {variant.name} is not one. "
                "Give the bounds in Elo, or in poker add --rule mode=cash."
            )
    plan = with_luck_measured(plan) if options.get("adjust_luck") is None else plan
    return plan, config.execution


def play_comparison(
    plan: Plan,
    execution: Execution,
    bounds: Bounds,
    *,
    better: bool,
    open_run: Callable[[Plan, Execution], AbstractContextManager[RunWriter]] = new_run,
    progress: Callable[[float, int, int], object] = lambda *_: None,
    notify: Callable[[str], object] = lambda _: None,
) -> tuple[Comparison, Path | None, Ending]:
    """Starts again without any larger table that the baseline proves unable to play.

    `progress` is told where the test stands, and the games played and planned.
    """
    while True:
        with open_run(plan, execution) as writer:
            duel = Duel(writer, bounds, better=better)
            ending = duel.play(execution, progress)
            if (fewer := duel.plan_that_the_baseline_plays()) is None:
                return duel.result(), writer.path, ending
        notify(fewer.notices[-1])
        plan, open_run = fewer, new_run
        if writer.path is not None:
            writer.path.resolve().unlink()
            execution = evolve(execution, out=str(writer.path))


class Duel(Director):
    def __init__(self, writer: RunWriter, bounds: Bounds, *, better: bool) -> None:
        super().__init__(run := writer.stored())
        self._writer, self._bounds = writer, bounds
        self._tables = [DuelTable(run.plan, setting) for setting in run.plan.settings]
        self.test = SequentialTest(
            bounds,
            variants=len(self._tables),
            better=better,
            is_adjusted=run.plan.scoring.adjust_luck,
            cash={index: one.cash for index, one in enumerate(self._tables) if one.cash},
        )
        self._by_variant: dict[str, list[int]] = {}
        for index, setting in enumerate(run.plan.settings):
            self._by_variant.setdefault(setting.variant.name, []).append(index)
        self._saving = DuplicateSaving()
        self._stop = 0  # The test has read the blocks before this position.
        self._faults: list[Fault] = []  # Those of the block that ended it.
        self._adjusted: set[int] = set()  # The settings from which some luck was taken.

    @property
    def games(self) -> int:
        return self.schedule.games_before(self._stop)

    def play(self, execution: Execution, progress: Callable[[float, int, int], object]) -> Ending:
        def report(played: int, planned: int) -> None:
            progress(self.test.progress(), played, planned)

        return play(self._writer, execution, self, report)

    def stop_within(self, chunk: Chunk) -> int | None:
        """Feeds the test in schedule order, up to its end or to anybody's fault."""
        schedule = self.schedule
        faulty = schedule.block_of(min(one.game for one in chunk.faults)) if chunk.faults else None
        pieces = [Games(piece, self.plan, schedule) for piece in chunk.pieces]
        scored = [self._tables[one.index].score(one, schedule, chunk.move_hashes) for one in pieces]
        blocks = np.sort(np.concatenate([rows for rows, _ in scored]), order="position")
        blocks = blocks[blocks["position"] < (faulty.position if faulty else chunk.stop)]
        theirs = blocks["theirs"] if has_field(self.plan.settings[0]) else None
        if read := self.test.feed(
            blocks["setting"], blocks["ours"], theirs, blocks["reach"], blocks["diverged"]
        ):
            self._stop = int(blocks["position"][read - 1]) + 1
        self._adjusted.update(blocks[:read]["setting"][blocks[:read]["is_adjusted"]].tolist())
        for games, (rows, sides) in zip(pieces, scored, strict=True):
            if (seen := rows["position"] < self._stop).any():
                self._saving.add(games.index, *(side[seen] for side in sides))
        if faulty and not self.test.has_ended:
            self._faults = [fault for fault in chunk.faults if fault.game in faulty.games]
            self._stop = faulty.position + 1
        return self._stop if self._faults or self.test.has_ended else None

    def plan_that_the_baseline_plays(self) -> Plan | None:
        for fault in [one for one in self._faults if one.entrant == BASELINE]:
            block, label = self.schedule.block_of(fault.game), self.plan.entrants[BASELINE].label
            setting = self.plan.settings[block.setting]
            if block.number < TRIAL_BLOCKS and is_larger_table(self.plan, setting):
                reason = f"{label} cannot play it ({fault.kind.value}: {fault.message})."
                return without_table(self.plan, setting, reason)
        return None

    def result(self) -> Comparison:
        plan, test, bounds = self.plan, self.test, self._bounds
        blocks = None if self._faults else test.blocks_needed()
        whole = self._figures(range(len(plan.settings)))
        whole["verdict"] = FAULT if self._faults else test.verdict.value
        return Comparison(
            **whole,
            candidate=plan.entrants[CANDIDATE].label,
            baseline=plan.entrants[BASELINE].label,
            elo0=None if bounds.rates else bounds.elo0,
            elo1=None if bounds.rates else bounds.elo1,
            rate0=bounds.rates[0] if bounds.rates else None,
            rate1=bounds.rates[1] if bounds.rates else None,
            games_needed=blocks * sum(self.schedule.sizes) if blocks else None,
            variants={
                name: VariantComparison(**self._figures(own), tables=tuple(map(self._table, own)))
                for name, own in self._by_variant.items()
            },
            faults=fault_reports(self._writer.stored(), self.games),
            notices=self._writer.stored().plan.notices,
            warning=self._warning(whole["same_moves"]),
        )

    def _warning(self, same_moves: bool) -> str | None:
        rivals = self._writer.stored().plan.entrants[:2]
        for rival, other in (rivals, rivals[::-1]):
            require_held(rival, other)
        files = [
            (one.fingerprint, set(one.reads.values()) - {WRITTEN, ABSENT, VARIABLE})
            for one in rivals
        ]
        if not same_moves or files[0] == files[1]:
            return None
        return (
            f"The files of {rivals[0].label} and {rivals[1].label} differ, yet every block came "
            "out the same. If the change was meant to alter play, these games never reached it."
        )

    def _table(self, index: int) -> TableComparison:
        (low, high), cash = self.test.each.ends, self._tables[index].cash
        bounds: dict[str, Any] = {"elo0": low, "elo1": high, "rate0": None, "rate1": None}
        if cash is not None:
            per_elo = cash.scale / ELO_PER_SCALE
            elo, rate = (1 / per_elo, 1) if self._bounds.rates else (1, per_elo)
            bounds |= {"elo0": low * elo, "elo1": high * elo}
            bounds |= {"rate0": low * rate, "rate1": high * rate}
        return TableComparison(**self._figures([index]) | bounds)

    def _deciding(self, settings: Sequence[int]) -> list[int]:
        """Each variant's weakest table: a mean over sizes could hide the loss that fails it."""
        test = self.test
        if test.is_pooled and test.variant_verdict(*settings) is not Verdict.FAIL:
            return list(settings)

        def strength(index: int) -> tuple[bool, float]:
            return test.variant_verdict(index) is not Verdict.FAIL, test.estimate(index).value

        shown = ([index for index in own if index in settings] for own in self._by_variant.values())
        return [min(own, key=strength) if own[1:] else own[0] for own in shown if own]

    def _figures(self, settings: Sequence[int]) -> dict[str, Any]:
        test, saving = self.test, self._saving.factor(*settings)
        shown = self._deciding(settings)
        elo, rate = test.estimate(*shown), test.win_rate(*shown)
        sizes = {self.plan.settings[index].players for index in shown}
        evidence = [test.settings[index] for index in settings]
        is_alike = not self._faults and not any(one.diverged for one in evidence)
        return {
            "verdict": test.variant_verdict(*settings).value,
            "games": sum(self.schedule.games_of(index, 0, self._stop) for index in settings),
            "players": sizes.pop() if len(sizes) == 1 else None,
            "elo": elo.value,
            "elo_low": elo.low,
            "elo_high": elo.high,
            "win_rate": rate and rate.value,
            "win_rate_low": rate and rate.low,
            "win_rate_high": rate and rate.high,
            "duplicate_saving": None if saving is None or math.isinf(saving) else round(saving, 4),
            "adjust_luck": not self._adjusted.isdisjoint(settings),
            "same_moves": is_alike and any(one.blocks for one in evidence),
            "inseparable": any(one.is_inseparable for one in evidence),
        }
