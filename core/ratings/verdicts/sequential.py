"""The sequential test of a candidate against a baseline, over one setting or several."""

import math
from collections.abc import Iterable, Mapping

import attrs
import numpy as np
from numpy.typing import ArrayLike

from commune.core.ratings.intervals.scale import Estimate
from commune.core.ratings.verdicts.anytime import AnytimeElo, AnytimeMean
from commune.core.ratings.verdicts.bounds import BETTER, NO_REGRESSION, Bounds
from commune.core.ratings.verdicts.capital import Trial
from commune.core.ratings.verdicts.evidence import (
    Evidence,
    MoneyEvidence,
    OddsEvidence,
    PooledEvidence,
    Verdict,
    verdict_of,
)
from commune.core.ratings.verdicts.money import Cash

__all__ = ["BETTER", "NO_REGRESSION", "Bounds", "SequentialTest", "Verdict"]

ROUNDING = 1e-9


class SequentialTest:
    """Reads blocks in schedule order, and stops at the first that settles the question.

    Every setting must pass `bounds`. With `better` and several settings it is their pooled score
    that must, while each passes bounds of the same width that end at 0. Those in `cash` are
    scored in big blinds per 100 hands.
    """

    def __init__(
        self,
        bounds: Bounds,
        *,
        variants: int = 1,
        better: bool = False,
        is_adjusted: bool = False,
        cash: Mapping[int, Cash] | None = None,
    ) -> None:
        self.verdict, self.blocks, self.has_ended = Verdict.UNDECIDED, 0, False
        self.is_pooled = is_pooled = better and variants > 1
        whole = attrs.evolve(bounds, beta=bounds.beta / 2) if is_pooled else bounds
        each = whole.for_no_regression() if is_pooled else whole
        self.each = attrs.evolve(each, beta=each.beta / variants)  # The bounds of each setting.
        self.settings: list[Evidence] = [
            MoneyEvidence(self.each, cash[index])
            if cash and index in cash
            else OddsEvidence(self.each, is_adjusted=is_adjusted)
            for index in range(variants)
        ]
        self._pooled = PooledEvidence(whole, self.settings) if is_pooled else None
        self._trials = [one.trial for one in (*self.settings, self._pooled) if one]
        self._blocks_per_step = 1

    def feed(
        self,
        variants: ArrayLike,
        scores: ArrayLike,
        baseline: ArrayLike | None = None,
        reaches: ArrayLike = 0.0,
        diverged: ArrayLike = False,
    ) -> int:
        """Takes each block's setting and mean score, and says how many of the blocks it read.

        That is all of them unless the test ended; `blocks` is the total. Without `baseline`,
        `scores` are the candidate's against it. With it, both are scores against a field.
        A block has `diverged` if the two did not make the same moves in it.

        In a test that `is_adjusted`, a block's scores may lie outside 0 to 1 by its reach. That is
        at most 1, is fixed by earlier blocks, and changes only after an even number of a setting's.
        """
        before = self.blocks
        columns = np.broadcast_arrays(variants, scores, np.asarray(baseline), reaches, diverged)
        for block in zip(*(column.tolist() for column in columns), strict=True):
            if self.has_ended:
                break
            self._read(*block)
        return self.blocks - before

    def _read(
        self, index: int, ours: float, theirs: float | None, reach: float, diverged: bool
    ) -> None:
        setting, pooled = self.settings[index], self._pooled
        is_tied = theirs is not None and abs(ours - theirs) < ROUNDING
        setting.is_level = is_tied and (setting.is_level or not setting.blocks)
        self.blocks, setting.blocks = self.blocks + 1, setting.blocks + 1
        if diverged:
            setting.note_divergence()
            if pooled and isinstance(pooled.trial, Trial):
                pooled.trial.stop_adding_draws()
        if (step := setting.read(ours, theirs, reach)) is None:
            self._blocks_per_step = 2
        elif pooled:
            pooled.add(index, step)
        verdicts = [one.verdict for one in self.settings]
        is_blind = any(one.is_inseparable for one in self.settings)
        if pooled:
            verdicts.append(Verdict.UNDECIDED if is_blind else verdict_of(pooled.trial))
        self.verdict = together(verdicts)
        is_stuck = is_blind and all(
            one.is_hopeless or one.verdict is Verdict.PASS for one in self.settings
        )
        self.has_ended = is_stuck or self.verdict is not Verdict.UNDECIDED

    def variant_verdict(self, *settings: int) -> Verdict:
        return together(self.settings[index].verdict for index in settings)

    def estimate(self, *settings: int) -> Estimate:
        """The candidate's Elo over the baseline, in the blocks of those settings or of all."""
        chosen = [self.settings[index] for index in settings] or self.settings
        elos = [one.elo for one in chosen if isinstance(one, OddsEvidence)]
        if len(elos) == len(chosen):
            return AnytimeElo.estimate(*elos)
        return AnytimeMean.estimate(*(one.linear_elo for one in chosen))

    def win_rate(self, *settings: int) -> Estimate | None:
        """Its lead in big blinds per 100 hands, in those that are played for cash."""
        chosen = [self.settings[index] for index in settings] or self.settings
        rates = [one.rate for one in chosen if isinstance(one, MoneyEvidence)]
        return AnytimeMean.estimate(*rates) if rates else None

    def progress(self) -> float:
        """Where the test stands, from -1 (fail) to 1 (pass)."""
        if self.verdict is not Verdict.UNDECIDED:
            return 1.0 if self.verdict is Verdict.PASS else -1.0
        passing = min(1.0 if trial.passed else trial.passing.progress() for trial in self._trials)
        failing: float = max(trial.failing.progress() for trial in self._trials)
        return passing if passing >= failing else -failing

    def blocks_needed(self) -> int | None:
        """Roughly how many more blocks of each setting a verdict would take, if any would do."""
        if self.verdict is not Verdict.UNDECIDED:
            return 0
        if any(one.is_inseparable for one in self.settings):
            return None
        all_end = max(trial.steps_needed() for trial in self._trials if not trial.passed)
        steps = min(all_end, *(trial.failing.steps_to_goal() for trial in self._trials))
        return self._blocks_per_step * max(math.ceil(steps), 1) if steps < math.inf else None


def together(verdicts: Iterable[Verdict]) -> Verdict:
    given = set(verdicts)
    return next(one for one in (Verdict.FAIL, Verdict.UNDECIDED, Verdict.PASS) if one in given)
