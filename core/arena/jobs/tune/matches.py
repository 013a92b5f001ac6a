"""Plays two settings of a strategy against the field, in the same seats on the same deals."""

from collections.abc import Callable, Mapping

import numpy as np
from attrs import evolve, frozen

from commune.core.arena.bots.entrants import Entrant
from commune.core.arena.jobs.playing import Ending, play, why_unrepeatable
from commune.core.arena.jobs.tune.study import Values
from commune.core.arena.options import Execution
from commune.core.arena.planning.plan import Plan
from commune.core.arena.results.columns import Games, stored_games
from commune.core.arena.results.duels import DuelTable, side_results
from commune.core.arena.results.records import FaultReport
from commune.core.arena.results.summary import fault_reports
from commune.core.arena.runfile.writer import create_run
from commune.core.ratings.intervals.fixed_sample import fixed_sample_estimate
from commune.core.ratings.intervals.scale import Estimate
from commune.core.ratings.results.finishes import Floats
from commune.core.ratings.results.payoffs import Score

SCORE_DIGITS = 9  # Drops the last bits, which depend on the order of a sum.


@frozen(kw_only=True)
class TrialResult:
    """How one of the two did."""

    blocks: list[Floats]  # By variant: its score in each block. See `_block_scores`.
    games: int
    entrants: tuple[Entrant, ...]  # All of the duel's, with the files that they read.
    has_faulted: bool
    faults: tuple[FaultReport, ...]  # Its own and the field's.
    notices: tuple[str, ...] = ()  # If the duel is not repeatable.

    @property
    def score(self) -> float | None:
        mean = np.mean([scores.mean() for scores in self.blocks])
        return None if self.has_faulted else round(float(mean), SCORE_DIGITS)

    def clipped(self) -> "TrialResult":
        return evolve(self, blocks=[scores.clip(0, 1) for scores in self.blocks])


def with_values(start: Entrant, values: Values) -> Entrant:
    changes = {name: value for name, value in values.items() if value != start.defaults[name]}
    return evolve(start, parameters=start.parameters | changes)


def play_pair(
    duel: Plan,
    rivals: Mapping[str, Values],
    execution: Execution,
    tick: Callable[[], object],
) -> list[TrialResult]:
    """`rivals` has the values of each of the two, under the label that its faults will bear."""
    start, _, *field = duel.entrants
    pair = [evolve(with_values(start, values), label=label) for label, values in rivals.items()]
    plan = evolve(duel, entrants=(*pair, *field))
    with create_run(None, plan) as writer:
        if play(writer, execution, progress=lambda *_: tick()) is Ending.INTERRUPTED:
            raise KeyboardInterrupt
        run = writer.stored()
        faults = fault_reports(run, run.games)
        variants = [
            np.hstack([_block_scores(games) for games in stored_games(run, index)])
            for index in range(len(plan.settings))
        ]
    return [
        TrialResult(
            blocks=[variant[side] for variant in variants],
            games=run.games // 2,
            entrants=run.plan.entrants,
            has_faulted=any(fault.strategy == own.label for fault in faults),
            faults=tuple(fault for fault in faults if fault.strategy != other.label),
            notices=why_unrepeatable(run.plan.notices),
        )
        for side, (own, other) in enumerate([pair, pair[::-1]])
    ]


def _block_scores(games: Games) -> Floats:
    """[side, block]: the mean payoff. Chips are put on a scale that can be averaged with wins."""
    means: Floats = np.mean(side_results(games), axis=2)
    is_cash = games.payoff.score is Score.CHIPS
    return 0.5 + means / (2 * games.payoff.chip_scale) if is_cash else means


def point_value(plan: Plan) -> float | None:
    """The big blinds per 100 hands in 0.01 of score, if that is the same in every variant."""
    measures = [DuelTable(plan, setting).cash for setting in plan.settings]
    values = {round(2 * one.scale / 100, SCORE_DIGITS) if one else None for one in measures}
    return values.pop() if len(values) == 1 else None


def gain_of(winner: TrialResult, start: TrialResult) -> Estimate:
    """The mean over variants of the paired difference in score, with its interval over blocks."""
    pairs = zip(winner.blocks, start.blocks, strict=True)
    return fixed_sample_estimate([ours - theirs for ours, theirs in pairs])
