"""The sequential test of a candidate against a baseline, over one variant or several."""

import math
from enum import Enum

import attrs
import numpy as np
from numpy.typing import ArrayLike

from commune.core.inputs.errors import InputError
from commune.core.ratings.anytime import AnytimeElo
from commune.core.ratings.betting import Trial
from commune.core.ratings.finishes import Floats
from commune.core.ratings.scale import Estimate

WIDEST_BOUND = 1000.0
CLOSEST_BOUNDS = 0.01


class Verdict(Enum):
    PASS = "pass"
    FAIL = "fail"
    UNDECIDED = "undecided"


@attrs.frozen(kw_only=True)
class Bounds:
    """At `elo0` or below a pass has a chance of at most `alpha`; from `elo1` up, a fail `beta`."""

    elo0: float = -10.0
    elo1: float = 0.0
    alpha: float = 0.05
    beta: float = 0.05

    def __attrs_post_init__(self) -> None:
        for name, elo in (("elo0", self.elo0), ("elo1", self.elo1)):
            if not abs(elo) <= WIDEST_BOUND:
                raise InputError(f"{name} is {elo:g}; it must be within {WIDEST_BOUND:g} of 0.")
        if self.elo1 - self.elo0 < CLOSEST_BOUNDS:
            raise InputError(
                f"elo0 ({self.elo0:g}) must be below elo1 ({self.elo1:g}) by {CLOSEST_BOUNDS} "
                "or more, as in -10 and 0."
            )
        for name, rate in (("alpha", self.alpha), ("beta", self.beta)):
            if not 0 < rate < 0.5:
                raise InputError(f"{name} is {rate:g}; it must lie between 0 and 0.5, as in 0.05.")


NO_REGRESSION = Bounds()
BETTER = Bounds(elo0=0.0, elo1=10.0)


class SequentialTest:
    """Reads blocks in schedule order, and stops at the first that settles the question.

    Every variant must pass `bounds`. With `better` and several variants it is their pooled score
    that must, while each variant passes bounds of the same width that end at 0.
    """

    def __init__(
        self, bounds: Bounds, *, variants: int = 1, better: bool = False, is_adjusted: bool = False
    ) -> None:
        self.verdict = Verdict.UNDECIDED
        self.blocks = 0
        elo0, elo1, alpha, beta = attrs.astuple(bounds)
        self._pooled: Trial | None = None
        if better and variants > 1:
            beta /= 2
            self._pooled = Trial(elo0, elo1, alpha, beta)
            elo0, elo1 = elo0 - elo1, 0.0
        self._each = [Trial(elo0, elo1, alpha, beta / variants) for _ in range(variants)]
        self._trials = [*self._each, self._pooled] if self._pooled else self._each
        self._elos = [AnytimeElo(is_adjusted=is_adjusted) for _ in range(variants)]
        self._pooled_elo = AnytimeElo(is_adjusted=is_adjusted) if variants > 1 else self._elos[0]
        self._round: dict[int, tuple[float, float, int]] = {}
        self._round_reach = 0.0
        self._unpaired: dict[int, tuple[float, float]] = {}
        self._blocks_per_step = 1

    def feed(
        self,
        variants: ArrayLike,
        scores: ArrayLike,
        baseline: ArrayLike | None = None,
        reaches: ArrayLike = 0.0,
    ) -> int:
        """Takes each block's variant and mean score, and says how many of the blocks it read.

        That is all of them unless a verdict fell; `blocks` is the total. Heads-up, `scores` are
        the candidate's against the baseline. With `baseline`, both are scores against a field.

        In a test that `is_adjusted`, a block's scores may lie outside 0 to 1 by its reach. That is
        at most 1, is fixed by earlier blocks, and changes only after an even number of a variant's.
        """
        margins = np.broadcast_to(np.asarray(reaches, dtype=np.float64), np.shape(scores))
        ours = _checked(scores, margins)
        theirs = ours if baseline is None else _checked(baseline, margins)
        self._blocks_per_step = 1 if baseline is None else 2
        before = self.blocks
        blocks = zip(np.asarray(variants).tolist(), ours, theirs, margins.tolist(), strict=True)
        for variant, score, other, reach in blocks:
            if self.verdict is not Verdict.UNDECIDED:
                break
            self.blocks += 1
            if baseline is None:
                self._observe(variant, score, 1 - score, None, reach)
            else:
                self._pair_up(variant, score, other, reach)
        return self.blocks - before

    def variant_verdict(self, variant: int) -> Verdict:
        return _verdict([self._each[variant]])

    def estimate(self, variant: int | None = None) -> Estimate:
        """The candidate's Elo over the baseline, pooled or in one variant. Always finite."""
        return (self._pooled_elo if variant is None else self._elos[variant]).estimate()

    def progress(self) -> float:
        """Where the test stands, from -1 (fail) to 1 (pass)."""
        if self.verdict is not Verdict.UNDECIDED:
            return 1.0 if self.verdict is Verdict.PASS else -1.0
        passing = min(1.0 if trial.passed else trial.passing.progress() for trial in self._trials)
        failing = max(trial.failing.progress() for trial in self._trials)
        return passing if passing >= failing else -failing

    def blocks_needed(self) -> int:
        """Roughly how many more blocks of each variant a verdict would take."""
        if self.verdict is not Verdict.UNDECIDED:
            return 0
        all_end = max(trial.steps_needed() for trial in self._trials if not trial.passed)
        one_fails = min(trial.failing.steps_to_goal() for trial in self._trials)
        return self._blocks_per_step * max(math.ceil(min(all_end, one_fails)), 1)

    def _pair_up(self, variant: int, ours: float, theirs: float, reach: float) -> None:
        """A difference of logits is the log of c(1 - b) / b(1 - c), for mean scores c and b.

        Taking c and b from two independent blocks estimates both products without bias. Doing it
        both ways round keeps the luck that each block's two sides share out of their difference.
        """
        if variant not in self._unpaired:
            self._unpaired[variant] = (ours, theirs)
            return
        ours_before, theirs_before = self._unpaired.pop(variant)
        won = (ours * (1 - theirs_before) + ours_before * (1 - theirs)) / 2
        lost = (theirs * (1 - ours_before) + theirs_before * (1 - ours)) / 2
        self._observe(variant, won, lost, (ours - theirs) * (ours_before - theirs_before), reach)

    def _observe(
        self, variant: int, won: float, lost: float, leads: float | None, reach: float
    ) -> None:
        self._each[variant].add(won, lost, leads, reach)
        self._elos[variant].add(won, lost, reach)
        if len(self._each) > 1:
            self._round_reach = max(self._round_reach, reach)
            self._pool(variant, won, lost)
        self.verdict = _verdict(self._trials)

    def _pool(self, variant: int, won: float, lost: float) -> None:
        """Once every variant has been heard from, their means make one pooled observation."""
        won_before, lost_before, count = self._round.get(variant, (0.0, 0.0, 0))
        self._round[variant] = (won_before + won, lost_before + lost, count + 1)
        if len(self._round) < len(self._each):
            return
        won = sum(wins / count for wins, _, count in self._round.values()) / len(self._round)
        lost = sum(losses / count for _, losses, count in self._round.values()) / len(self._round)
        self._round.clear()
        reach, self._round_reach = self._round_reach, 0.0
        self._pooled_elo.add(won, lost, reach)
        if self._pooled:
            products = reach * (1 + reach)  # How far those of two blocks' scores can reach.
            self._pooled.add(won, lost, None, reach if self._blocks_per_step == 1 else products)


def _verdict(trials: list[Trial]) -> Verdict:
    verdict = Verdict.PASS
    for trial in trials:
        if trial.failed:
            return Verdict.FAIL
        if not trial.passed:
            verdict = Verdict.UNDECIDED
    return verdict


def _checked(scores: ArrayLike, reaches: Floats) -> list[float]:
    given = np.asarray(scores, dtype=np.float64)
    if not ((-reaches <= given) & (given <= 1 + reaches)).all():
        raise ValueError("block scores must lie between 0 and 1")
    values: list[float] = given.tolist()
    return values
