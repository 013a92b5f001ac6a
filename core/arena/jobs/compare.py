"""The sequential test of a candidate against a baseline, fed with blocks as they are played."""

import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from attrs import evolve, frozen

from commune.core.arena.bots.entries import read_entry
from commune.core.arena.bots.reads import ABSENT, WRITTEN
from commune.core.arena.jobs.playing import Ending, Progress, new_run, play
from commune.core.arena.options import Config, Execution
from commune.core.arena.planning.config import read_options
from commune.core.arena.planning.plan import BASELINE, CANDIDATE
from commune.core.arena.planning.planner import plan_duel
from commune.core.arena.results.columns import Games
from commune.core.arena.results.duels import block_scores, side_results
from commune.core.arena.results.records import FORMAT, FaultReport
from commune.core.arena.results.summary import fault_reports
from commune.core.arena.runfile.writer import RunWriter
from commune.core.arena.runner.files import files_lacking
from commune.core.arena.table.chunks import Chunk
from commune.core.inputs.outputs import guarding_inputs
from commune.core.inputs.records import plain
from commune.core.ratings.finishes import Floats
from commune.core.ratings.luck import DuelLuck
from commune.core.ratings.scores import DuplicateSaving
from commune.core.ratings.sequential import BETTER, NO_REGRESSION, Bounds, SequentialTest, Verdict

DEFAULT_CAP = 50_000
FAULT = "fault"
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


@frozen(kw_only=True)
class VariantComparison:
    verdict: str  # "pass", "fail" or "undecided".
    games: int
    elo: float  # The candidate's over the baseline's. The interval is valid after stopping.
    elo_low: float | None
    elo_high: float | None
    # How many times more games independent deals would need. None if no luck was left to measure.
    duplicate_saving: float | None


@frozen(kw_only=True)
class Comparison(VariantComparison):
    """Its verdict is "fault" if the candidate or the baseline committed one."""

    candidate: str
    baseline: str
    elo0: float
    elo1: float
    games_needed: int | None  # A rough count of further games, when undecided.
    variants: dict[str, VariantComparison]
    faults: tuple[FaultReport, ...]
    notices: tuple[str, ...]
    adjust_luck: bool = False
    warning: str | None = None

    def to_json(self) -> dict[str, Any]:
        return {"format": FORMAT, **plain(self)}


@guarding_inputs()
def compare(
    candidate: object,
    baseline: object,
    *,
    field: object = (),
    better: bool = False,
    elo0: float | None = None,
    elo1: float | None = None,
    alpha: float | None = None,
    beta: float | None = None,
    out: str | Path | None = None,
    force: bool = False,
    cluster: str | None = None,
    **options: object,
) -> Comparison:
    """Tests a candidate against a baseline, as `commune compare` does.

    `field` holds the opponents, if not heads-up. `options` are those of `run` that say what
    is played and how: variants, players, games (the cap), rules, seed, jobs, score,
    adjust_luck and the limits.
    """
    bounds = read_bounds(better, elo0=elo0, elo1=elo1, alpha=alpha, beta=beta)
    options |= {"out": out, "force": force, "cluster": cluster}
    config = duel_config(candidate, baseline, field, options)
    with new_run(plan_duel(config), config.execution) as writer:
        duel = Duel(writer, bounds, better=better)
        if duel.play(config.execution) is Ending.INTERRUPTED:
            raise KeyboardInterrupt
        return duel.result()


def read_bounds(better: bool, **given: float | None) -> Bounds:
    changes = {name: value for name, value in given.items() if value is not None}
    return evolve(BETTER if better else NO_REGRESSION, **changes)


def duel_config(
    candidate: object, baseline: object, field: object, options: Mapping[str, object]
) -> Config:
    config = read_options("compare", options, OPTIONS)
    given = [candidate, baseline, *(field if isinstance(field, list | tuple) else [field])]
    entries = tuple(read_entry(one, Path()) for one in given)
    games = config.selection.games or DEFAULT_CAP
    return evolve(config, selection=evolve(config.selection, strategies=entries, games=games))


class Duel:
    def __init__(self, writer: RunWriter, bounds: Bounds, *, better: bool) -> None:
        run = writer.stored()
        self._writer, self._plan, self._schedule = writer, run.plan, run.schedule
        self._bounds = bounds
        variants, is_adjusted = len(run.plan.settings), run.plan.scoring.adjust_luck
        self.test = SequentialTest(
            bounds, variants=variants, better=better, is_adjusted=is_adjusted
        )
        self._luck = [DuelLuck() if is_adjusted else None for _ in range(variants)]
        self._saving = DuplicateSaving()
        self._stop = 0  # The test has read the blocks before this position.
        self._faulted = self._has_differed = False

    @property
    def games(self) -> int:
        return self._schedule.games_before(self._stop)

    def play(self, execution: Execution, progress: Progress | None = None) -> Ending:
        return play(self._writer, execution, progress=progress, stop_within=self._read)

    def _read(self, chunk: Chunk) -> int | None:
        """Feeds the test in schedule order, up to its verdict or to a rival's fault."""
        pieces = [Games(piece, self._plan, self._schedule) for piece in chunk.pieces]
        faulty = [fault.game for fault in chunk.faults if fault.entrant in (CANDIDATE, BASELINE)]
        stop = self._schedule.block_of(min(faulty)).position if faulty else chunk.stop
        scored = [
            (games, self._positions(games), side_results(games, self._plan)) for games in pieces
        ]
        blocks = np.vstack([block_scores(*one, self._luck[one[0].index]) for one in scored])
        blocks = blocks[np.argsort(blocks[:, 0])]
        blocks = blocks[blocks[:, 0] < stop]
        baseline = None if len(self._plan.settings[0].field) == 2 else blocks[:, 3]
        if read := self.test.feed(blocks[:, 1].astype(int), blocks[:, 2], baseline, blocks[:, 4]):
            self._stop = int(blocks[read - 1, 0]) + 1
        for games, positions, sides in scored:
            if (seen := positions < self._stop).any():
                self._saving.add(games.index, *(side[seen] for side in sides))
                as_played = block_scores(games, positions, sides)[seen]
                self._has_differed |= bool((as_played[:, 2] != as_played[:, 3]).any())
        if faulty and self.test.verdict is Verdict.UNDECIDED:
            self._faulted, self._stop = True, stop + 1
        has_ended = self._faulted or self.test.verdict is not Verdict.UNDECIDED
        return self._stop if has_ended else None

    def _positions(self, games: Games) -> Floats:
        numbers = games.block[:: games.block_size].tolist()
        return np.array([self._schedule.position_of(games.index, block) for block in numbers])

    def result(self) -> Comparison:
        plan, test = self._plan, self.test
        verdict = FAULT if self._faulted else test.verdict.value
        is_open = verdict == Verdict.UNDECIDED.value
        return Comparison(
            **self._figures(None),
            verdict=verdict,
            games=self.games,
            candidate=plan.entrants[CANDIDATE].label,
            baseline=plan.entrants[BASELINE].label,
            elo0=self._bounds.elo0,
            elo1=self._bounds.elo1,
            games_needed=test.blocks_needed() * sum(self._schedule.sizes) if is_open else None,
            variants={
                setting.name: VariantComparison(
                    **self._figures(index),
                    verdict=test.variant_verdict(index).value,
                    games=self._schedule.games_of(index, 0, self._stop),
                )
                for index, setting in enumerate(plan.settings)
            },
            faults=fault_reports(self._writer.stored(), self.games),
            notices=plan.notices,
            adjust_luck=plan.scoring.adjust_luck,
            warning=self._warning(),
        )

    def _warning(self) -> str | None:
        rivals = self._writer.stored().plan.entrants[:2]
        for rival, other in (rivals, rivals[::-1]):
            if lacking := files_lacking(rival, other):
                return (
                    f"{rival.label} played without {lacking[0]}, which its code names and "
                    f"{other.label} read. If it belongs to that revision, commit it there."
                )
        files = [(one.fingerprint, set(one.reads.values()) - {WRITTEN, ABSENT}) for one in rivals]
        if self._has_differed or self._faulted or not self.games or files[0] == files[1]:
            return None
        return (
            f"The files of {rivals[0].label} and {rivals[1].label} differ, yet every block came "
            "out the same. If the change was meant to alter play, these games never reached it."
        )

    def _figures(self, variant: int | None) -> dict[str, Any]:
        estimate, saving = self.test.estimate(variant), self._saving.factor(variant)
        return {
            "elo": estimate.value,
            "elo_low": estimate.low,
            "elo_high": estimate.high,
            "duplicate_saving": None if saving is None or math.isinf(saving) else round(saving, 4),
        }
