"""The Bradley-Terry fit: one strength per strategy from a matrix of pairwise wins."""

from collections.abc import Mapping
from functools import cached_property
from typing import TypeAlias

import attrs
import numpy as np
from numpy.typing import NDArray

from commune.core.ratings.intervals.scale import ELO_PER_LOGIT, expected_score
from commune.core.ratings.results.finishes import Floats, Integers

Anchor: TypeAlias = tuple[int, float] | None

MEAN_ELO = 1500.0
PRIOR_ELO = 500.0  # the standard deviation of the normal prior on every rating
PRIOR_PRECISION = (ELO_PER_LOGIT / PRIOR_ELO) ** 2
FAR_ELO = 600.0  # from the median. A rating beyond it rests on a few upsets, or on the prior.
NO_WINS = 1e-9
HOPELESS_LOSSES = 20  # Fewer, without a win, may be bad luck.
MAX_STEPS = 200
LONGEST_STEP = 1.0  # in logits; beyond it the curvature is no guide
CONVERGED = 1e-9


@attrs.frozen(kw_only=True, eq=False)
class Fit:
    wins: Floats  # [strategy, opponent]
    strengths: Floats  # in logits, only differences within a group count
    centre: NDArray[np.bool_]  # those whose mean is 1500, where a group has two or more of them
    scales: Floats = attrs.field()  # what each strategy's prior is multiplied by

    @scales.default
    def _unscaled(self) -> Floats:
        return np.ones(len(self.strengths))

    @cached_property
    def groups(self) -> Integers:
        return groups_of(self.wins)

    def together(self) -> Floats:
        """1 for each pair in the same group, else 0."""
        return np.asarray(self.groups[:, None] == self.groups, dtype=np.float64)

    def leads(self) -> Floats:
        """Each strategy's Elo over each other's in its group, else 0.

        Rounded, so that float noise cannot order strategies whose results are the same.
        """
        elos = ELO_PER_LOGIT * self.strengths
        leads: Floats = np.round(elos[:, None] - elos, 6) * self.together()
        return leads

    def never_wins(self) -> NDArray[np.bool_]:
        never: NDArray[np.bool_] = self.wins.sum(axis=1) <= NO_WINS
        return never

    def information(self) -> Floats:
        return information(self.wins, self.strengths, self.scales)

    def contrasts(self, anchor: Anchor) -> Floats:
        """The matrix that measures strengths from the anchor, or else from their group's centre."""
        together = self.together()
        central = together * self.centre
        together = np.where(central.sum(axis=1, keepdims=True) > 1, central, together)
        origins: Floats = together / together.sum(axis=1, keepdims=True)
        if anchor is not None:
            origins[self.groups == self.groups[anchor[0]]] = np.eye(len(origins))[anchor[0]]
        return np.eye(len(origins)) - origins

    def elos(self, anchor: Anchor) -> Floats:
        """The ratings; NaN for a strategy that met no other."""
        origins = np.full(len(self.groups), MEAN_ELO)
        if anchor is not None:
            origins[self.groups == self.groups[anchor[0]]] = anchor[1]
        elos = origins + ELO_PER_LOGIT * (self.contrasts(anchor) @ self.strengths)
        return np.where(self.together().sum(axis=1) > 1, elos, np.nan)


def fit(wins: Floats, scales: Floats) -> Fit:
    """The most probable strengths, by Newton's method."""
    strengths = np.zeros(len(wins))
    for _ in range(MAX_STEPS):
        slope = surprises(wins, strengths) - PRIOR_PRECISION * scales * strengths
        step = np.linalg.solve(information(wins, strengths, scales), slope)
        length = np.abs(step).max(initial=0)
        strengths = strengths + step / max(1, length / LONGEST_STEP)
        if length < CONVERGED:
            break
    return Fit(wins=wins, strengths=strengths, scales=scales, centre=scales > 0)


def centred(fit: Fit, present: NDArray[np.bool_], *, by_place: bool) -> Fit:
    """Leaves out of the mean those whose vague ratings would make everyone's vague.

    By places, even a weak strategy is rated well enough if it ever finishes ahead of another.
    """
    never, losses = fit.never_wins(), fit.wins.sum(axis=0) / fit.scales
    centre = present & ~(never & (losses >= HOPELESS_LOSSES))
    for group in () if by_place else set(fit.groups[centre & ~never].tolist()):
        members = centre & (fit.groups == group)
        winners = np.sort(fit.strengths[members & ~never])
        distances = np.abs(fit.strengths[members] - winners[len(winners) // 2])
        centre[members] = ELO_PER_LOGIT * distances < FAR_ELO
    return attrs.evolve(fit, centre=centre)


def surprises(wins: Floats, strengths: Floats) -> Floats:
    """Each strategy's wins less those its strength predicts. Leading axes are kept."""
    upsets = wins * expected_score(strengths[..., None, :] - strengths[..., :, None])
    excess: Floats = upsets.sum(axis=-1) - upsets.sum(axis=-2)
    return excess


def equal_weights(results: Mapping[int, float]) -> dict[int, float]:
    """Factors that give every variant with any results the same amount, and keep the total."""
    amounts = [amount for amount in results.values() if amount]
    share = sum(amounts) / max(len(amounts), 1)
    return {variant: share / amount if amount else 0.0 for variant, amount in results.items()}


def information(wins: Floats, strengths: Floats, scales: Floats) -> Floats:
    return laplacian((wins + wins.T) * spreads(strengths)) + np.diag(PRIOR_PRECISION * scales)


def spreads(strengths: Floats) -> Floats:
    """By pair, the variance of one result."""
    chances = expected_score(strengths[:, None] - strengths)
    return chances * chances.T


def laplacian(links: Floats) -> Floats:
    matrix: Floats = np.diag(links.sum(axis=1)) - links
    return matrix


def groups_of(wins: Floats) -> Integers:
    """The lowest strategy that each is linked to by a chain of meetings."""
    met = (wins + wins.T) > 0
    groups = np.arange(len(wins))
    while True:
        lowest = np.where(met, groups, groups[:, None]).min(axis=1, initial=len(wins))
        if np.array_equal(lowest, groups):
            return groups
        groups = lowest
