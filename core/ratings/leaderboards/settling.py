"""Decides when a ranking is settled, however often it is asked along the way."""

import math
from collections import defaultdict
from collections.abc import Sequence

import attrs
import numpy as np
from numpy.typing import NDArray

from commune.core.inputs.errors import InputError
from commune.core.ratings.intervals.scale import ELO_PER_LOGIT, MISS_RATE, expected_score
from commune.core.ratings.leaderboards.fit import laplacian, spreads
from commune.core.ratings.leaderboards.joint_fit import JointFit
from commune.core.ratings.leaderboards.uncertainty import Scatter, Uncertainty, of_differences
from commune.core.ratings.results.field import EVEN_FIELD, Field
from commune.core.ratings.results.finishes import BATCH_GAMES, Finishes, Floats
from commune.core.ratings.results.outcomes import Outcomes
from commune.core.ratings.results.pairings import paired

LEAST_BLOCKS = 20  # for each strategy; with fewer, the variance is too rough to stop on
TUNING_BLOCKS = 30  # the sequences are tightest at about ten times as many blocks
LEAST_SLOPE = 0.05 * 0.95  # Beyond a score of 5% or 95% the margin keeps its width in score.
MAX_WAITING_GAMES = 8 * BATCH_GAMES


@attrs.frozen(kw_only=True)
class Settlement:
    """Pairs are (higher rated, lower rated). A pair in neither list is told apart or never met."""

    settled: bool
    open_pairs: tuple[tuple[int, int], ...]
    tied_pairs: tuple[tuple[int, int], ...]


class Settling:
    """Follows the overall ranking. The answers depend on where it is checked, not on batching."""

    def __init__(self, *, strategies: int, margin: float, field: Field = EVEN_FIELD) -> None:
        if not 0 <= margin < math.inf:
            raise InputError(f"the tie margin is {margin:g}; it must be 0 Elo or more, as in 20.")
        self._strategies = strategies
        self._margin, self._field = margin, field
        self._waiting: list[Finishes] = []
        self._waiting_games = 0
        self._variants: dict[int, Outcomes] = defaultdict(lambda: Outcomes(strategies, field))
        # With a single pass, blocks are measured against the fit of the check before them.
        self._strengths = np.zeros(strategies)
        self._recent: dict[int, Scatter] = defaultdict(lambda: Scatter(self._strengths))
        self._scatters: dict[int, Floats] = defaultdict(lambda: np.zeros((strategies, strategies)))

    def feed(self, finishes: Finishes) -> None:
        self._waiting.append(finishes)
        self._waiting_games += len(finishes.block)
        if self._waiting_games >= MAX_WAITING_GAMES:
            self._take_in()

    def check(self) -> Settlement:
        """Settled once any two strategies of a group are told apart, or tied within the margin."""
        uncertainty = self._refit()
        # No number of a gauntlet's games shows how the pairs that it never seats would do.
        uncertainty = attrs.evolve(uncertainty, rings=np.zeros_like(uncertainty.rings))
        still_open, tied = undecided_pairs(uncertainty, self._margin, range(self._strategies))
        blocks = sum((sums.blocks_played for sums in self._variants.values()), np.zeros(len(tied)))
        enough = blocks.any() and blocks[blocks > 0].min() >= LEAST_BLOCKS
        return Settlement(
            settled=bool(enough and not still_open.any()),
            open_pairs=_listed(still_open),
            tied_pairs=_listed(tied),
        )

    def _take_in(self) -> None:
        for pairings in paired(self._waiting, self._strategies):
            self._variants[pairings.variant].add(pairings)
            if not self._variants[pairings.variant].is_cash:
                self._recent[pairings.variant].add(pairings)
        self._waiting, self._waiting_games = [], 0

    def _refit(self) -> Uncertainty:
        self._take_in()
        for variant, scatter in self._recent.items():
            self._scatters[variant] += scatter.centred()
        self._recent.clear()
        joint = JointFit(self._variants, self._strategies, self._field)
        self._strengths = joint.fit.strengths
        return joint.uncertainty(self._scatters)


def undecided_pairs(
    uncertainty: Uncertainty, margin: float, among: Sequence[int]
) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """By [higher rated, lower rated]: the pairs that are still open, and those that are tied."""
    leads = uncertainty.fit.leads()
    counts = np.isin(np.arange(len(leads)), among)
    pairs = np.triu(uncertainty.fit.together() * np.outer(counts, counts), 1) > 0
    errors = _sequence_reach(uncertainty, int(pairs.sum()))
    reach = errors * np.sqrt(uncertainty.gap_variances)
    pairs = (pairs & (leads >= 0)) | (pairs.T & (leads > 0))
    close = pairs & (leads <= reach)
    tied = close & (leads + reach < margin)
    centre = uncertainty.fit.centre
    if (far := close & ~tied & ~np.outer(centre, centre)).any():
        apart, alike = _by_scores(uncertainty, errors, margin)
        close &= ~(far & apart)
        tied |= far & ~apart & alike
    return close & ~tied, tied


def _by_scores(
    uncertainty: Uncertainty, errors: Floats, margin: float
) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """The pairs that are told apart, and those that are tied, by their scores against the centre.

    The order is that of the ratings. But a strategy that never wins has a score that is known to
    be near 0, where its rating has no lower limit.
    """
    fit = uncertainty.fit
    rivals = np.eye(len(fit.strengths)) - fit.contrasts(None)
    scores = (rivals * expected_score(fit.strengths[:, None] - fit.strengths)).sum(axis=1)
    slopes = laplacian(rivals * spreads(fit.strengths)) / ELO_PER_LOGIT
    reach = errors * np.sqrt(of_differences(slopes @ uncertainty.covariance @ slopes.T))
    leads = scores[:, None] - scores
    never_win = fit.never_wins()
    alike = (leads + reach < margin * LEAST_SLOPE / ELO_PER_LOGIT) | np.outer(never_win, never_win)
    return leads > reach, alike


def _listed(pairs: NDArray[np.bool_]) -> tuple[tuple[int, int], ...]:
    return tuple((upper, lower) for upper, lower in np.argwhere(pairs).tolist())


def _sequence_reach(uncertainty: Uncertainty, pairs: int) -> Floats:
    """In standard errors, how far each difference's confidence sequence reaches.

    It is Robbins's normal mixture.
    """
    miss_rate = MISS_RATE / max(pairs, 1)
    freedom = np.minimum.outer(uncertainty.freedom, uncertainty.freedom)
    age = freedom / TUNING_BLOCKS
    squared = (1 + 1 / age) * (np.log1p(age) - 2 * math.log(miss_rate))
    # Widened as Student's t widens a normal interval, since the variance is an estimate.
    reach: Floats = np.sqrt(freedom * np.expm1(np.minimum(squared / freedom, 50)))
    return reach
