"""Rates the outcomes of one variant, or of several that each weigh the same."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property

import numpy as np

from commune.core.ratings.intervals.scale import ELO_PER_LOGIT, expected_score
from commune.core.ratings.leaderboards.fit import (
    Fit,
    centred,
    equal_weights,
    fit,
    groups_of,
    laplacian,
    spreads,
)
from commune.core.ratings.leaderboards.uncertainty import Scatter, Uncertainty, for_rings, sandwich
from commune.core.ratings.results.balance import Batches, balanced
from commune.core.ratings.results.field import Draw, Field
from commune.core.ratings.results.finishes import Floats
from commune.core.ratings.results.outcomes import Outcomes
from commune.core.ratings.results.pairings import Pairings
from commune.core.ratings.results.payoffs import Score
from commune.core.ratings.results.winnings import per_seat


class JointFit:
    """Cash alone is rated in proportion to the money won. Anything else is one fit to pairwise
    wins, in which a cash variant stands for the wins that its own ratings predict.
    """

    def __init__(self, variants: Mapping[int, Outcomes], strategies: int, field: Field) -> None:
        self._variants, self._field, self._strategies = variants, field, strategies
        self._nothing = np.zeros((strategies, strategies))
        self.cash = {number: one for number, one in variants.items() if one.is_cash}
        forfeits = self._forfeits_by_variant()
        self.weights = equal_weights(
            {
                number: float(one.wins.sum() + forfeits.get(number, np.zeros(1)).sum())
                for number, one in variants.items()
            }
        )
        self._forfeits = self._sum(forfeits)
        self._is_cash = len(self.cash) == len(variants) > 0 and not self._forfeits.any()
        # The weight of a strategy's usual block. The prior and the imagined blocks keep in step.
        sums = np.zeros((2, strategies))
        for one in variants.values():
            sums += one.weight_squared, one.weight
        self._scales = np.where(sums[1] > 0, per_seat(*sums), 1)

    def _sum(self, by_variant: Mapping[int, Floats]) -> Floats:
        return sum((self.weights[one] * by_variant[one] for one in by_variant), self._nothing)

    def _forfeits_by_variant(self) -> dict[int, Floats]:
        """Who sits out a variant loses it to all who play it, so that sitting out cannot pay."""
        absent = {one: list(self._field.absent.get(one, ())) for one in self._variants}
        if len(absent) == 1 or not any(absent.values()):
            return {}
        groups = groups_of(sum((one.wins for one in self._variants.values()), self._nothing))
        rivals = (groups[:, None] == groups) & ~np.eye(len(groups), dtype=bool)
        rivals[list(self._field.retired)] = rivals[:, list(self._field.retired)] = False
        forfeits = {}
        for number, outcomes in self._variants.items():
            out, results = np.isin(np.arange(len(groups)), absent[number]), outcomes.results()
            met = results[rivals & (results > 0)]
            usual = met.mean() if len(met) else outcomes.blocks
            winners = np.where(out, 0.5, outcomes.blocks_played > 0)
            forfeits[number] = usual * np.outer(winners, out) * rivals
        return forfeits

    @cached_property
    def fit(self) -> Fit:
        wins = {number: one.wins for number, one in self._variants.items() if not one.is_cash}
        sums = {one: np.array([e.winnings.chips, e.winnings.seats]) for one, e in self.cash.items()}
        return self.fit_to(self._sum(wins), sums)

    def fit_to(self, wins: Floats, money: Mapping[int, Floats], share: float = 1.0) -> Fit:
        """To that share of the games: their weighted wins, and by variant any chips and seats."""
        wins, strengths = wins + share * self._forfeits, []
        for number, (chips, seats) in money.items():
            outcomes = self.cash[number]
            strengths.append(per_seat(chips, seats) / outcomes.payoff.chip_scale)
            results = share * self.weights[number] * outcomes.results()
            chances = expected_score(strengths[-1][:, None] - strengths[-1])
            wins = wins + results * chances * np.outer(seats > 0, seats > 0)
        present = ~np.isin(np.arange(self._strategies), self._field.retired)
        if self._is_cash:
            return Fit(wins=wins, strengths=np.mean(strengths, axis=0), centre=present)
        by_place = all(one.payoff.score is Score.PLACE for one in self._variants.values())
        return centred(fit(wins, self._scales), present, by_place=by_place)

    def scatters(self) -> dict[int, Scatter]:
        """To be given the blocks again. Cash has no need of that."""
        return {one: Scatter(self.fit.strengths) for one in self._variants if one not in self.cash}

    def uncertainty(self, scatters: Mapping[int, Floats]) -> Uncertainty:
        blocks = [one.blocks for one in self._variants.values()]
        played = self._effective_blocks()
        # A strategy's degrees of freedom are its blocks, less its part in the variants' means.
        kept = 1 - sum(count > 1 for count in blocks) / max(sum(blocks), 1)
        freedom = np.maximum(played * kept + 1e-6, 1).astype(np.intp)
        covariances = {
            number: one.winnings.covariance() / one.payoff.chip_scale**2
            for number, one in self.cash.items()
        }
        if self._is_cash:
            luck = sum(covariances.values(), self._nothing) / len(covariances) ** 2
        else:
            scatters = dict(scatters)
            for number, one in self.cash.items():
                slopes = laplacian(one.results() * spreads(_strengths(one)))
                scatters[number] = slopes @ covariances[number] @ slopes
            scatter = sum(
                (self.weights[one] ** 2 * scatters[one] for one in scatters), self._nothing
            )
            luck = sandwich(self.fit, scatter, played, sum(blocks))
        return Uncertainty(
            fit=self.fit,
            luck=ELO_PER_LOGIT**2 * luck,
            rings=ELO_PER_LOGIT**2 * self._rings(),
            freedom=freedom,
        )

    def _effective_blocks(self) -> Floats:
        """How many blocks of equal weight each strategy's blocks are worth; at least 1."""
        amounts, squares = np.zeros((2, self._strategies))
        for number, outcomes in self._variants.items():
            results = self.weights[number] * outcomes.results().sum(axis=1)
            amounts += results
            squares += results**2 / np.maximum(outcomes.effective_blocks(), 1)
        return np.maximum(per_seat(amounts**2, squares), 1)

    def _rings(self) -> Floats:
        """The covariance, in logits, that comes of pairs having met more or less than evenly."""
        if self._field.draw is Draw.EVEN or not self._variants:
            return self._nothing
        if self._is_cash:
            variances = sum(map(_money_rings, self.cash.values()), np.zeros(self._strategies))
            return np.diag(variances) / len(self.cash) ** 2
        even = self._sum({number: one.even_results() for number, one in self._variants.items()})
        shares = np.max([one.ring_shares() for one in self._variants.values()], axis=0)
        even = (even + self._forfeits + self._forfeits.T) * self.fit.together()
        return for_rings(self.fit, even, shares)


def _strengths(outcomes: Outcomes) -> Floats:
    return outcomes.winnings.means() / outcomes.payoff.chip_scale


def _money_rings(outcomes: Outcomes) -> Floats:
    """A mean over the wrong mix of opponents is off by as much as pairs' results vary."""
    results, even = outcomes.results(), outcomes.even_results()
    leads = per_seat(outcomes.wins - outcomes.wins.T, results)[results > 0]
    variance = float(np.mean(leads**2)) if len(leads) else 0.0
    mixes = [per_seat(one, one.sum(axis=1, keepdims=True)) for one in (results, even)]
    variances: Floats = variance * ((mixes[0] - mixes[1]) ** 2).sum(axis=1)
    return variances


def gather(batches: Iterable[Pairings], strategies: int, field: Field) -> dict[int, Outcomes]:
    """Each variant's, in order of their numbers."""
    variants: dict[int, Outcomes] = defaultdict(lambda: Outcomes(strategies, field))
    for pairings in batches:
        variants[pairings.variant].add(pairings)
    return dict(sorted(variants.items()))


def weighted(batches: Batches, strategies: int, field: Field) -> Batches:
    return balanced(batches, strategies, field.retired) if field.draw is Draw.LEAGUE else batches


def assess(joints: Iterable[JointFit], batches: Batches) -> list[Uncertainty]:
    """Each fit's ratings and their covariance, from one more pass over the blocks."""
    scatters = {joint: joint.scatters() for joint in joints}
    if any(scatters[joint] and joint.fit.wins.any() for joint in scatters):
        for pairings in batches():
            for own in scatters.values():
                if pairings.variant in own:
                    own[pairings.variant].add(pairings)
    return [
        joint.uncertainty({variant: own.pop(variant).centred() for variant in list(own)})
        for joint, own in scatters.items()
    ]
